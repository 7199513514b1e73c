//! What a script's text uses, so that its engine is fitted with only that.

use std::collections::BTreeSet;

use rhai::{AST, ASTFlags, ASTNode, Expr, FnCallExpr, ImmutableString, Position, Stmt};

#[derive(Default)]
pub(super) struct Survey {
    /// The names after a dot that are not called.
    pub properties: BTreeSet<ImmutableString>,
    /// The functions, methods and operators that are called.
    pub calls: BTreeSet<ImmutableString>,
    pub throws: Vec<Position>,
    /// Whether some `+=` has more than a literal to its right.
    pub may_append_handles: bool,
}

impl Survey {
    pub fn of(ast: &AST) -> Self {
        let mut survey = Self::default();
        walk(ast, |node| match node {
            ASTNode::Expr(Expr::Property(parts, _)) => _ = survey.properties.insert(parts.2.clone()),
            ASTNode::Stmt(Stmt::Return(_, flags, position)) if flags.contains(ASTFlags::BREAK) => {
                survey.throws.push(*position)
            }
            ASTNode::Stmt(Stmt::Assignment(parts)) => {
                survey.may_append_handles |= parts.0.is_op_assignment() && !parts.1.rhs.is_constant()
            }
            _ => survey.calls.extend(call(node).map(|(call, ..)| call.name.clone())),
        });
        survey
    }
}

/// Visits every statement and expression.
pub(super) fn walk(ast: &AST, mut visit: impl FnMut(ASTNode<'_>)) {
    ast.walk(&mut |path| {
        path.last().copied().into_iter().for_each(&mut visit);
        true
    });
}

/// The call that a node is, its position, and whether it is written as a method.
pub(super) fn call(node: ASTNode<'_>) -> Option<(&FnCallExpr, Position, bool)> {
    match node {
        ASTNode::Stmt(Stmt::FnCall(call, position)) | ASTNode::Expr(Expr::FnCall(call, position)) => {
            Some((call, *position, false))
        }
        ASTNode::Expr(Expr::MethodCall(call, position)) => Some((call, *position, true)),
        _ => None,
    }
}
