//! Finds the faults that a script shows before it meets an event.

use rhai::{AST, ASTFlags, Engine, Expr, FnCallExpr, Position, Scope, Stmt};

use super::{APPLY, CLOSE, Fault, INIT, Interpreter, Script, closures, lost_writes, meter, survey};
use crate::diagnostic::{Diagnostic, Diagnostics, closest};
use crate::pseudonym;

/// Functions that are part of Rhai's syntax, and so in none of its packages.
const BUILT_IN: [&str; 6] = ["call", "curry", "type_of", "is_def_fn", "is_def_var", "is_shared"];

/// Says whether the script keeps state, unless it cannot run at all.
pub(super) fn check(script: &Script, diagnostics: &mut Diagnostics) -> Option<bool> {
    let mut checker = Checker { script, diagnostics };
    let mut parser = meter::limited_engine(script.max_event_size);
    let ast = checker.parse(&parser, &Scope::new())?;
    let constants = checker.constants(&ast)?;
    checker.parse(parser.set_strict_variables(true), &constants)?;
    checker.entry_points(&ast);
    let interpreter = Interpreter::new(script).map_err(|fault| checker.report(fault)).ok()?;
    let mut functions = interpreter.function_names();
    functions.extend(ast.iter_functions().map(|function| function.name.to_owned()));
    functions.extend(BUILT_IN.map(str::to_owned));
    functions.sort_unstable();
    survey::walk(&ast, |node| {
        if let Some((call, position, is_method)) = survey::call(node) {
            checker.call(call, position, is_method, &functions, &ast);
        }
    });
    closures::check(script, &ast, diagnostics);
    lost_writes::check(script, &ast, diagnostics);
    Some(defines(&ast, INIT) || defines(&ast, CLOSE))
}

pub(super) fn defines(ast: &AST, name: &str) -> bool {
    ast.iter_functions().any(|function| function.name == name)
}

struct Checker<'a> {
    script: &'a Script,
    diagnostics: &'a mut Diagnostics,
}

impl Checker<'_> {
    fn error(&mut self, position: Position, message: impl Into<String>) -> &mut Diagnostic {
        self.diagnostics.error(&self.script.locate(position), message)
    }

    fn report(&mut self, fault: Fault) {
        self.diagnostics.error(&fault.location, fault.cause);
    }

    fn parse(&mut self, parser: &Engine, constants: &Scope<'_>) -> Option<AST> {
        let parsed = parser.compile_with_scope(constants, &self.script.text.value);
        parsed.map_err(|error| self.report(Fault::of_syntax(self.script, &error))).ok()
    }

    /// The names of the constants, which are all that may stand beside functions.
    fn constants(&mut self, ast: &AST) -> Option<Scope<'static>> {
        let mut names = Scope::new();
        for statement in ast.statements() {
            match statement {
                Stmt::Var(parts, flags, _) if flags.contains(ASTFlags::CONSTANT) => {
                    names.push_constant(parts.0.as_str(), ());
                }
                Stmt::Noop(_) => {}
                _ => {
                    self.error(statement.position(), "only `fn` and `const` may stand outside a function")
                        .hint(
                            "edit events in `fn apply(event)`, and start state as `this.name` in `fn init()`",
                        );
                    return None;
                }
            }
        }
        Some(names)
    }

    fn entry_points(&mut self, ast: &AST) {
        let has_apply = defines(ast, APPLY);
        let mut has_suggested_apply = false;
        for function in ast.iter_fn_def() {
            let (name, position) = (function.name.as_str(), function.body.start_position());
            let Some(entry) = closest(name, [INIT, APPLY, CLOSE]) else { continue };
            let parameter = if entry == APPLY { "event" } else { "" };
            let hint = format!("write it as `fn {entry}({parameter})`");
            if name == entry && function.params.len() != usize::from(entry == APPLY) {
                self.error(position, format!("`{entry}` has the wrong number of parameters")).hint(hint);
            } else if entry == APPLY && !has_apply {
                has_suggested_apply = true;
                self.error(position, format!("the script has `{name}`, but no `apply`")).hint(hint);
            } else if !defines(ast, entry) && self.script.text.value.matches(name).count() == 1 {
                let message = format!("`{name}` is never called");
                self.diagnostics.warning(&self.script.locate(position), message).suggest(name, [entry]);
            }
        }
        if !has_apply && !has_suggested_apply {
            self.error(Position::NONE, "the script has no `apply`").hint("add `fn apply(event) { ... }`");
        }
    }

    fn call(&mut self, call: &FnCallExpr, position: Position, is_method: bool, known: &[String], ast: &AST) {
        let name = call.name.as_str();
        if call.op_token.is_some() || !rhai::is_valid_identifier(name) {
            return;
        }
        let location = || self.script.locate(position);
        if known.binary_search_by(|known| known.as_str().cmp(name)).is_err() {
            // A method may yet be a closure that a map holds.
            let report = if is_method { Diagnostics::warning } else { Diagnostics::error };
            report(self.diagnostics, &location(), format!("unknown function `{name}`"))
                .suggest(name, known.iter().map(String::as_str));
        } else if matches!(name, "hash" | "fake") && !defines(ast, name) {
            if self.script.key.is_none() {
                self.error(position, format!("`{name}` needs a key, or its results could be guessed"))
                    .hint("set CETR_KEY, or pass --key-file");
            }
            if let Some(Expr::StringConstant(kind, position)) = call.args.get(usize::from(!is_method))
                && pseudonym::Kind::from_name(kind).is_none()
            {
                let kinds = pseudonym::Kind::NAMES;
                self.error(*position, "not a known kind")
                    .hint(format!("the kinds are {}", kinds.join(", ")))
                    .suggest(kind, kinds.iter().copied());
            }
        }
    }
}
