//! Keeps a closure that captures variables from being stored.
//!
//! Rhai's limits do not look inside one, so a loop could chain closures until freeing them overflows the stack.
//! And one that is stored in what it captures is never freed.

use foldhash::HashSet;
use rhai::{AST, ASTNode, Expr, Position, Stmt};

use super::{Script, check, survey};
use crate::diagnostic::Diagnostics;

/// Rhai's functions that call a closure and do not keep it. With `curry`, one closure captures another.
const CALLERS: &str = "all call curry dedup drain filter find find_map for_each index_of map order_by reduce \
    reduce_rev retain some sort sort_by zip";

pub(super) fn check(script: &Script, ast: &AST, diagnostics: &mut Diagnostics) {
    let mut named = HashSet::default();
    let mut refuse = |position: Position| {
        diagnostics
            .error(&script.locate(position), "a closure that captures variables cannot be stored or returned")
            .hint("pass it to a method such as `map`, or name it with `let` and use `.call(...)`");
    };
    ast.walk(&mut |path| {
        if let [outer @ .., node] = path
            && let Some((call, position, _)) = survey::call(*node)
            && call.name == "curry"
        {
            let is_wrapper =
                |node: &&ASTNode| matches!(node, ASTNode::Expr(Expr::Stmt(_)) | ASTNode::Stmt(Stmt::Expr(_)));
            match outer.iter().rev().find(|node| !is_wrapper(node)) {
                Some(ASTNode::Stmt(Stmt::Var(parts, ..))) => _ = named.insert(parts.0.name.clone()),
                Some(&user) if only_calls(user, ast) => {}
                _ => refuse(position),
            }
        }
        true
    });
    ast.walk(&mut |path| {
        if let [outer @ .., ASTNode::Expr(Expr::Variable(variable, _, position))] = path
            && named.contains(&variable.1)
            && !outer
                .last()
                .is_some_and(|&user| matches!(user, ASTNode::Expr(Expr::Dot(..))) || only_calls(user, ast))
        {
            refuse(*position);
        }
        true
    });
}

fn only_calls(user: ASTNode<'_>, ast: &AST) -> bool {
    survey::call(user).is_some_and(|(call, ..)| {
        CALLERS.split(' ').any(|name| call.name == name) && !check::defines(ast, &call.name)
    })
}
