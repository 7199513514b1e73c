//! Parsers for single tokens, each of which skips the white space before it, and the errors they raise.

use std::collections::BTreeSet;
use std::ops::Range;

use winnow::ascii::multispace0;
use winnow::combinator::{alt, opt, preceded, repeat};
use winnow::error::{ErrMode, ParserError};
use winnow::prelude::*;
use winnow::stream::{LocatingSlice, Location, Stateful};
use winnow::token::{any, none_of, one_of, take_while};

use super::SqlError;

pub(super) type Input<'a> = Stateful<LocatingSlice<&'a str>, State>;
pub(super) type Failure = ErrMode<SqlError>;
pub(super) type Parsed<T> = Result<T, Failure>;

#[derive(Debug, Default)]
pub(super) struct State {
    pub depth: usize,
    pub attributes: BTreeSet<String>,
}

/// What a parser gives when it merely does not apply. [`required`] puts a message in its place.
impl ParserError<Input<'_>> for SqlError {
    type Inner = Self;

    fn from_input(input: &Input) -> Self {
        let position = input.current_token_start();
        Self { range: position..position, message: String::new() }
    }

    fn into_inner(self) -> Result<Self, Self> {
        Ok(self)
    }
}

/// An error that ends the parse.
pub(super) fn fault(range: Range<usize>, message: impl Into<String>) -> Failure {
    ErrMode::Cut(SqlError { range, message: message.into() })
}

/// Ends the parse, pointing at the next token, where `parser` does not apply.
pub(super) fn required<'a, T>(
    expected: &'static str,
    mut parser: impl Parser<Input<'a>, T, Failure>,
) -> impl Parser<Input<'a>, T, Failure> {
    move |input: &mut Input<'a>| match opt(parser.by_ref()).parse_next(input)? {
        Some(value) => Ok(value),
        None => {
            let (_, range) = token(opt(alt((word.void(), any.void())))).parse_next(input)?;
            Err(fault(range, format!("expected {expected}")))
        }
    }
}

/// Gives what `parser` finds after any white space, and where it is.
pub(super) fn token<'a, T>(
    parser: impl Parser<Input<'a>, T, Failure>,
) -> impl Parser<Input<'a>, (T, Range<usize>), Failure> {
    preceded(multispace0, parser.with_span())
}

pub(super) fn word<'a>(input: &mut Input<'a>) -> Parsed<&'a str> {
    take_while(1.., |c: char| c.is_ascii_alphanumeric() || c == '_').parse_next(input)
}

/// Gives the place of a keyword, in any letter case, or of a run of punctuation.
pub(super) fn symbol<'a>(text: &'static str) -> impl Parser<Input<'a>, Range<usize>, Failure> {
    let whole = alt((word, text)).verify(move |found: &str| found.eq_ignore_ascii_case(text));
    token(whole).map(|(_, range)| range)
}

/// The sign belongs to the literal, or the least integer could not be written.
pub(super) fn integer(input: &mut Input) -> Parsed<i32> {
    let digits = word.verify(|word: &str| word.bytes().all(|byte| byte.is_ascii_digit()));
    let (text, range) = token((opt(one_of(['+', '-'])), digits).take()).parse_next(input)?;
    text.parse().map_err(|_| fault(range, "an integer must fit in 32 bits"))
}

/// A backslash escapes only the quote. Before all else it stays, for `LIKE` to read.
pub(super) fn string(input: &mut Input) -> Parsed<String> {
    let (quote, opening) = token(one_of(['\'', '"'])).parse_next(input)?;
    let piece =
        alt((preceded(one_of(['\\', quote]), quote.take()), ('\\', any).take(), none_of(quote).take()));
    let text = repeat(0.., piece).fold(String::new, |text, piece| text + piece).parse_next(input)?;
    opt(quote).parse_next(input)?.map(|_| text).ok_or_else(|| fault(opening, "this string is never closed"))
}
