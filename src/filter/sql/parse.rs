//! The grammar, from the operators that bind most loosely down to single values.

use std::ops::Range;

use regex::Regex;
use winnow::combinator::{alt, eof, fail, opt, preceded, repeat, separated, terminated};
use winnow::error::ErrMode;
use winnow::prelude::*;
use winnow::stream::LocatingSlice;

use super::functions::Function;
use super::tokens::{Failure, Input, Parsed, State, fault, integer, required, string, symbol, token, word};
use super::tree::{Connective, Node, Operator, Step};
use super::{Expression, Scalar, SqlError};

const DEEPEST_NESTING: usize = 64;
const KEYWORDS: [&str; 9] = ["and", "exists", "false", "in", "like", "not", "or", "true", "xor"];

const CONNECTIVES: &[(&str, Connective)] =
    &[("AND", Connective::And), ("OR", Connective::Or), ("XOR", Connective::Xor)];

/// The binary operators by level, loosest first. A spelling comes before any that is a prefix of it.
const LEVELS: &[&[(&str, Operator)]] = &[
    &[
        ("=", Operator::Equal),
        ("!=", Operator::NotEqual),
        ("<>", Operator::NotEqual),
        ("<=", Operator::LessOrEqual),
        (">=", Operator::GreaterOrEqual),
        ("<", Operator::Less),
        (">", Operator::Greater),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide), ("%", Operator::Remainder)],
];

pub(super) fn parse(text: &str) -> Result<Expression, SqlError> {
    let mut input = Input { input: LocatingSlice::new(text), state: State::default() };
    match terminated(expression, required("an operator", token(eof))).parse_next(&mut input) {
        Ok(root) => Ok(Expression { root, attributes: input.state.attributes.into_iter().collect() }),
        Err(ErrMode::Cut(error) | ErrMode::Backtrack(error)) => Err(error),
        Err(ErrMode::Incomplete(_)) => {
            Err(SqlError { range: text.len()..text.len(), message: "the expression ends too soon".into() })
        }
    }
}

fn expression(input: &mut Input) -> Parsed<Node> {
    let first = binary(LEVELS).parse_next(input)?;
    let rest: Vec<_> = repeat(0.., (operator(CONNECTIVES), binary(LEVELS))).parse_next(input)?;
    Ok(if rest.is_empty() { first } else { Node::Logic(first.into(), rest) })
}

fn binary<'a>(levels: &'static [&[(&str, Operator)]]) -> impl Parser<Input<'a>, Node, Failure> {
    move |input: &mut Input<'a>| {
        let Some((operators, tighter)) = levels.split_first() else {
            return chain(unary, like_or_in).parse_next(input);
        };
        let step =
            (operator(operators), binary(tighter)).map(|(operator, right)| Step::Binary(operator, right));
        chain(binary(tighter), step).parse_next(input)
    }
}

fn chain<'a>(
    first: impl Parser<Input<'a>, Node, Failure>,
    step: impl Parser<Input<'a>, Step, Failure>,
) -> impl Parser<Input<'a>, Node, Failure> {
    (first, repeat(0.., step)).map(
        |(first, steps): (Node, Vec<_>)| {
            if steps.is_empty() { first } else { Node::Chain(first.into(), steps) }
        },
    )
}

fn operator<'a, T: Copy>(table: &'static [(&str, T)]) -> impl Parser<Input<'a>, T, Failure> {
    move |input: &mut Input<'a>| {
        for &(spelling, operator) in table {
            if opt(symbol(spelling)).parse_next(input)?.is_some() {
                return Ok(operator);
            }
        }
        fail(input)
    }
}

fn like_or_in(input: &mut Input) -> Parsed<Step> {
    let negated = opt(symbol("NOT")).parse_next(input)?.is_some();
    let like = preceded(symbol("LIKE"), like_pattern).map(|pattern| Step::Like { negated, pattern });
    let set = preceded(symbol("IN"), required("`(`", list(1))).map(|set| Step::In { negated, set });
    let mut step = alt((like, set));
    if negated { required("`LIKE` or `IN`", step).parse_next(input) } else { step.parse_next(input) }
}

/// Compiles the pattern to a regex, which matches in linear time however many `%` it holds.
fn like_pattern(input: &mut Input) -> Parsed<Regex> {
    let (pattern, range) = required("a pattern in quotes", token(string)).parse_next(input)?;
    let mut regex = String::from("(?s)^");
    let mut characters = pattern.chars().peekable();
    while let Some(character) = characters.next() {
        match character {
            '%' => regex.push_str(".*"),
            '_' => regex.push('.'),
            _ => {
                let escaped = characters.next_if(|next| character == '\\' && matches!(next, '%' | '_'));
                regex.push_str(&regex::escape(escaped.unwrap_or(character).encode_utf8(&mut [0; 4])));
            }
        }
    }
    // Without its last `.*`, a prefix test need not read the rest of the text.
    let regex = regex.strip_suffix(".*").map_or_else(|| format!("{regex}$"), String::from);
    Regex::new(&regex).map_err(|_| fault(range, "the pattern is too long"))
}

fn unary(input: &mut Input) -> Parsed<Node> {
    if let Some(value) = opt(literal).parse_next(input)? {
        Ok(Node::Literal(value))
    } else if let Some(range) = opt(symbol("NOT")).parse_next(input)? {
        Ok(Node::Not(nested(range, unary, input)?.into()))
    } else if let Some(range) = opt(symbol("-")).parse_next(input)? {
        Ok(Node::Negate(nested(range, unary, input)?.into()))
    } else if let Some(range) = opt(symbol("(")).parse_next(input)? {
        nested(range, terminated(expression, required("an operator or `)`", symbol(")"))), input)
    } else if opt(symbol("EXISTS")).parse_next(input)?.is_some() {
        required("the name of an attribute", attribute).map(Node::Exists).parse_next(input)
    } else {
        required("a value", alt((call, attribute.map(Node::Attribute)))).parse_next(input)
    }
}

fn literal(input: &mut Input) -> Parsed<Scalar<'static>> {
    alt((
        integer.map(Scalar::Integer),
        string.map(|text| Scalar::String(text.into())),
        operator(&[("TRUE", true), ("FALSE", false)]).map(Scalar::Boolean),
    ))
    .parse_next(input)
}

fn call(input: &mut Input) -> Parsed<Node> {
    let ((name, range), arguments) = (token(name), list(0)).parse_next(input)?;
    let function = Function::resolve(name, arguments.len()).map_err(|message| fault(range, message))?;
    Ok(Node::Call(function, arguments))
}

fn attribute(input: &mut Input) -> Parsed<String> {
    let (name, range) = token(name).parse_next(input)?;
    if name.contains('_') {
        return Err(fault(range, "an attribute's name holds only letters and digits"));
    }
    let name = name.to_ascii_lowercase();
    input.state.attributes.insert(name.clone());
    Ok(name)
}

fn name<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    word.verify(|word: &str| !KEYWORDS.iter().any(|keyword| keyword.eq_ignore_ascii_case(word)))
        .parse_next(input)
}

/// Parses `(a, b, ...)` with at least `fewest` members.
fn list<'a>(fewest: usize) -> impl Parser<Input<'a>, Vec<Node>, Failure> {
    move |input: &mut Input<'a>| {
        let range = symbol("(").parse_next(input)?;
        if fewest == 0 && opt(symbol(")")).parse_next(input)?.is_some() {
            return Ok(Vec::new());
        }
        let members = separated(1.., expression, symbol(","));
        nested(range, terminated(members, required("`,` or `)`", symbol(")"))), input)
    }
}

/// Every cycle in the grammar passes through here, which bounds the recursion of parser and evaluator.
fn nested<'a, T>(
    opening: Range<usize>,
    mut parser: impl Parser<Input<'a>, T, Failure>,
    input: &mut Input<'a>,
) -> Parsed<T> {
    if input.state.depth == DEEPEST_NESTING {
        return Err(fault(opening, format!("the expression is nested more than {DEEPEST_NESTING} deep")));
    }
    input.state.depth += 1;
    let result = parser.parse_next(input);
    input.state.depth -= 1;
    result
}
