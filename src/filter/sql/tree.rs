//! The compiled form of an expression.
//!
//! A run of operators is a list, so the tree is only as deep as the nesting, which the parser limits.

use regex::Regex;

use super::Scalar;
use super::functions::Function;

#[derive(Clone, Debug)]
pub(super) enum Node {
    Literal(Scalar<'static>),
    Attribute(String),
    Exists(String),
    Not(Box<Node>),
    Negate(Box<Node>),
    Call(Function, Vec<Node>),
    /// A value and the steps applied to it, from left to right.
    Chain(Box<Node>, Vec<Step>),
    /// Operands joined by `AND`, `OR` and `XOR`. As in the official grammar, and so in Vanus, these share
    /// one precedence and group from the right: `a AND b OR c` is `a AND (b OR c)`.
    Logic(Box<Node>, Vec<(Connective, Node)>),
}

#[derive(Clone, Debug)]
pub(super) enum Step {
    Binary(Operator, Node),
    Like { negated: bool, pattern: Regex },
    In { negated: bool, set: Vec<Node> },
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Connective {
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Operator {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}
