//! Evaluates a compiled expression. `None` is an error: a missing attribute, a bad cast or bad arithmetic.

use super::Scalar::{self, Boolean, Integer};
use super::tree::{Connective, Node, Operator, Step};

impl Node {
    pub(super) fn evaluate<'a>(
        &'a self,
        attribute: &impl Fn(&str) -> Option<Scalar<'a>>,
    ) -> Option<Scalar<'a>> {
        match self {
            Self::Literal(value) => Some(value.borrowed()),
            Self::Attribute(name) => attribute(name),
            Self::Exists(name) => Some(Boolean(attribute(name).is_some())),
            Self::Not(operand) => Some(Boolean(!operand.evaluate(attribute)?.to_boolean()?)),
            Self::Negate(operand) => operand.evaluate(attribute)?.to_integer()?.checked_neg().map(Integer),
            Self::Call(function, arguments) => {
                function.call(arguments.iter().map(|node| node.evaluate(attribute)))
            }
            Self::Chain(first, steps) => {
                steps.iter().try_fold(first.evaluate(attribute)?, |value, step| step.apply(value, attribute))
            }
            Self::Logic(first, rest) => {
                // Each connective either settles the result or leaves it to the rest, which `XOR` may invert.
                let mut inverted = false;
                let mut value = first.evaluate(attribute)?.to_boolean()?;
                for (connective, operand) in rest {
                    match (connective, value) {
                        (Connective::And, false) | (Connective::Or, true) => break,
                        (Connective::Xor, true) => inverted = !inverted,
                        _ => {}
                    }
                    value = operand.evaluate(attribute)?.to_boolean()?;
                }
                Some(Boolean(value != inverted))
            }
        }
    }
}

impl Step {
    fn apply<'a>(
        &'a self,
        left: Scalar<'a>,
        attribute: &impl Fn(&str) -> Option<Scalar<'a>>,
    ) -> Option<Scalar<'a>> {
        match self {
            Self::Binary(operator, right) => operator.apply(&left, &right.evaluate(attribute)?),
            Self::Like { negated, pattern } => Some(Boolean(pattern.is_match(&left.into_text()) != *negated)),
            Self::In { negated, set } => {
                for member in set {
                    if member.evaluate(attribute)?.equals(&left)? {
                        return Some(Boolean(!negated));
                    }
                }
                Some(Boolean(*negated))
            }
        }
    }
}

impl Operator {
    fn apply<'a>(self, left: &Scalar<'a>, right: &Scalar<'a>) -> Option<Scalar<'a>> {
        let integers = || left.to_integer().zip(right.to_integer());
        let calculate = |operation: fn(i32, i32) -> Option<i32>| {
            integers().and_then(|(left, right)| operation(left, right)).map(Integer)
        };
        let compare =
            |holds: fn(&i32, &i32) -> bool| integers().map(|(left, right)| Boolean(holds(&left, &right)));
        match self {
            Self::Multiply => calculate(i32::checked_mul),
            Self::Divide => calculate(i32::checked_div),
            Self::Remainder => calculate(|left, right| (right != 0).then(|| left.wrapping_rem(right))),
            Self::Add => calculate(i32::checked_add),
            Self::Subtract => calculate(i32::checked_sub),
            Self::Equal => left.equals(right).map(Boolean),
            Self::NotEqual => left.equals(right).map(|equal| Boolean(!equal)),
            Self::Less => compare(i32::lt),
            Self::LessOrEqual => compare(i32::le),
            Self::Greater => compare(i32::gt),
            Self::GreaterOrEqual => compare(i32::ge),
        }
    }
}
