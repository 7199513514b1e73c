//! Refuses code that looks like a mask, but that Rhai would silently apply to a copy of a string or number.

use foldhash::HashSet;
use rhai::{AST, ASTNode, Expr, FnCallExpr, ImmutableString, Position, ScriptFuncPayload, Stmt};

use super::{Script, survey};
use crate::diagnostic::Diagnostics;

/// Rhai's methods that change a string where it is, and give nothing.
const IN_PLACE: [&str; 5] = ["trim", "replace", "crop", "make_upper", "make_lower"];
/// Those that do the same to arrays or maps too, and so are no mistake on a variable that holds a live one.
const IN_PLACE_ON_ANY: [&str; 8] =
    ["append", "clear", "insert", "pad", "push", "reverse", "sort", "truncate"];

pub(super) fn check(script: &Script, ast: &AST, diagnostics: &mut Diagnostics) {
    let mut checker = Checker { script, ast, diagnostics };
    checker.changed_parameters();
    survey::walk(ast, |node| checker.used_results(node));
    let setters = setters_of_this(ast);
    survey::walk(ast, |node| {
        checker.changed_loop_variable(node);
        checker.setter_on_copy(node, &setters);
        checker.edit_called_as_function(node);
    });
}

/// Each of its rules refuses one way to lose a write.
struct Checker<'a> {
    script: &'a Script,
    ast: &'a AST,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn changed_parameters(&mut self) {
        // A closure's parameters include the variables that it captures, which it can change.
        let captured = captured_variables(self.ast);
        for function in self.ast.iter_fn_def() {
            let ScriptFuncPayload::Statements(body) = &function.body;
            let is_copy = |target: &Expr| {
                variable(target)
                    .is_some_and(|name| function.params.contains(name) && !captured.contains(name))
            };
            let is_lost = |last: &&Stmt| !is_compound(last) && changes(last, is_copy);
            for last in endings(body.statements()).into_iter().filter(is_lost) {
                let hint = "return the new value, and assign that".to_owned();
                self.refuse(
                    last.position(),
                    "this changes a parameter, which is only a copy".to_owned(),
                    hint,
                );
            }
        }
    }

    fn used_results(&mut self, node: ASTNode<'_>) {
        for (call, position) in used_values(node).into_iter().filter_map(last_call) {
            if self.is_builtin(call, &IN_PLACE) || self.is_builtin(call, &IN_PLACE_ON_ANY) {
                let message = format!("`{}` changes a value where it is, and gives null", call.name);
                let hint = format!("call it alone, as in `event.data.name.{}(...);`", call.name);
                self.refuse(position, message, hint);
            }
        }
    }

    fn changed_loop_variable(&mut self, node: ASTNode<'_>) {
        let ASTNode::Stmt(Stmt::For(parts, _)) = node else { return };
        let name = &parts.0.name;
        let is_lost = |last: &&Stmt| changes(last, |target| variable(target) == Some(name));
        for last in endings(parts.2.body.statements()).into_iter().filter(is_lost) {
            let message = format!("this changes the variable `{name}`, and not the element");
            let hint = format!("write `for ({name}, i) in list {{ list[i] = ... }}`");
            self.refuse(last.position(), message, hint);
        }
    }

    fn setter_on_copy(&mut self, node: ASTNode<'_>, setters: &HashSet<&str>) {
        if let ASTNode::Expr(Expr::Dot(parts, ..)) = node
            && !matches!(parts.lhs, Expr::Variable(..) | Expr::ThisPtr(_))
            && let Expr::MethodCall(call, position) = &parts.rhs
            && setters.contains(call.name.as_str())
        {
            let message = format!("`{}` changes `this`, which here may be only a copy", call.name);
            self.refuse(*position, message, "have it return the new value, and assign that".to_owned());
        }
    }

    fn edit_called_as_function(&mut self, node: ASTNode<'_>) {
        if let Some((call, position, false)) = survey::call(node)
            && self.is_builtin(call, &IN_PLACE)
            && matches!(call.args.first(), Some(Expr::Dot(..) | Expr::Index(..)))
        {
            let hint = format!("call it as a method, as in `event.data.name.{}(...);`", call.name);
            self.refuse(position, format!("`{}` would change only a copy", call.name), hint);
        }
    }

    /// Whether the call is to one of these, and not to a function of that name that the script defines.
    fn is_builtin(&self, call: &FnCallExpr, names: &[&str]) -> bool {
        names.contains(&call.name.as_str()) && !super::check::defines(self.ast, &call.name)
    }

    fn refuse(&mut self, position: Position, message: String, hint: String) {
        self.diagnostics.error(&self.script.locate(position), message).hint(hint);
    }
}

fn variable(expression: &Expr) -> Option<&ImmutableString> {
    match expression {
        Expr::Variable(variable, ..) => Some(&variable.1),
        _ => None,
    }
}

/// The expressions whose values a node stores or passes on.
fn used_values(node: ASTNode<'_>) -> Vec<&Expr> {
    match node {
        ASTNode::Stmt(Stmt::Assignment(parts)) => vec![&parts.1.rhs],
        ASTNode::Stmt(Stmt::Var(parts, ..)) => vec![&parts.1],
        _ => survey::call(node).into_iter().flat_map(|(call, ..)| &call.args).collect(),
    }
}

fn captured_variables(ast: &AST) -> HashSet<ImmutableString> {
    let mut names = HashSet::default();
    survey::walk(ast, |node| {
        if let ASTNode::Stmt(Stmt::Share(variables)) = node {
            names.extend(variables.iter().map(|(variable, _)| variable.name.clone()));
        }
    });
    names
}

/// An assignment such as `+=` can add to a live array or map.
fn is_compound(statement: &Stmt) -> bool {
    matches!(statement, Stmt::Assignment(parts) if parts.0.is_op_assignment())
}

/// The script's functions that change the value which they are called on, and not a place under it.
fn setters_of_this(ast: &AST) -> HashSet<&str> {
    let setters = ast.iter_fn_def().filter(|function| {
        let ScriptFuncPayload::Statements(body) = &function.body;
        let is_this = |target: &Expr| matches!(target, Expr::ThisPtr(_));
        let mut is_harmless =
            |path: &[ASTNode]| !matches!(path.last(), Some(ASTNode::Stmt(statement)) if changes(statement, is_this));
        !body.statements().iter().all(|statement| statement.walk(&mut Vec::new(), &mut is_harmless))
    });
    setters.map(|function| function.name.as_str()).collect()
}

/// Whether a statement assigns to the target, or edits it as a string.
fn changes(statement: &Stmt, is_target: impl Fn(&Expr) -> bool) -> bool {
    match statement {
        Stmt::Assignment(parts) => is_target(&parts.1.lhs),
        Stmt::Expr(expression) => matches!(&**expression, Expr::Dot(parts, ..) if is_target(&parts.lhs)
            && matches!(&parts.rhs, Expr::MethodCall(call, _) if IN_PLACE.contains(&call.name.as_str()))),
        _ => false,
    }
}

/// The statements that a block can end on.
fn endings(block: &[Stmt]) -> Vec<&Stmt> {
    match block.last() {
        Some(Stmt::If(parts, _)) => {
            [endings(parts.body.statements()), endings(parts.branch.statements())].concat()
        }
        Some(Stmt::Block(block)) => endings(block.statements()),
        last => last.into_iter().collect(),
    }
}

/// The method that ends a chain such as `a.b[0].trim()`.
fn last_call(expression: &Expr) -> Option<(&FnCallExpr, Position)> {
    match expression {
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => last_call(&parts.rhs),
        Expr::MethodCall(call, position) => Some((call, *position)),
        _ => None,
    }
}
