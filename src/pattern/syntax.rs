//! Translates Go's regex syntax into that of the `regex` crate.
//!
//! The two look alike, but each gives a meaning to text that the other takes literally. So nothing is
//! passed through unread: every literal is decoded, then written as a code point.

use super::PatternError;

type Result<T> = std::result::Result<T, PatternError>;

const MOST_REPEATS: u32 = 1000;
const FLAGS: &str = "imsU";
const POSIX_CLASSES: [&str; 14] = [
    "alnum", "alpha", "ascii", "blank", "cntrl", "digit", "graph", "lower", "print", "punct", "space",
    "upper", "word", "xdigit",
];

/// Gives the translated pattern, in which no group has a name, and each name with its group's number.
pub(super) fn translate(pattern: &str) -> Result<(String, Vec<(String, usize)>)> {
    let mut translator = Translator { rest: pattern, ..Translator::default() };
    while !translator.rest.is_empty() {
        translator.item()?;
    }
    Ok((translator.out, translator.names))
}

fn refuse<T>(cause: impl Into<String>) -> Result<T> {
    Err(PatternError(cause.into()))
}

#[derive(Default)]
struct Translator<'a> {
    rest: &'a str,
    out: String,
    groups: usize,
    names: Vec<(String, usize)>,
}

impl<'a> Translator<'a> {
    fn item(&mut self) -> Result<()> {
        if let Some(operator) = self.repetition()? {
            self.out.push_str(operator);
            if self.eat("?") {
                self.out.push('?');
            }
            if self.repetition()?.is_some() {
                return refuse("a repetition cannot follow another; put the first in a group");
            }
        } else if self.eat("(") {
            self.group()?;
        } else if self.eat("[") {
            self.class()?;
        } else if self.eat(r"\Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.out.push_str(&regex::escape(quoted));
            self.rest = rest;
        } else if let Some(operator) = self.eat_any(&[")", "|", ".", "^", "$", r"\A", r"\z"]) {
            self.out.push_str(operator);
        } else if let Some(boundary) = self.eat_any(&[r"\b", r"\B"]) {
            self.out.extend(["(?-u:", boundary, ")"]);
        } else if !self.escaped_class()? {
            let code = self.literal()?;
            self.out.extend(["[", &range(code, code), "]"]);
        }
        Ok(())
    }

    /// Takes `*`, `+`, `?`, `{n}`, `{n,}` or `{n,m}`. Any other `{` is a literal.
    fn repetition(&mut self) -> Result<Option<&'a str>> {
        let start = self.rest;
        if !self.eat("{") {
            return Ok(self.eat_any(&["*", "+", "?"]));
        }
        let counts = self.take_while(|c| c.is_ascii_digit() || c == ',');
        let counts = || counts.strip_suffix(',').filter(|n| !n.contains(',')).unwrap_or(counts).split(',');
        let is_count = |count: &str| count == "0" || count.starts_with(|c| c != '0');
        if !(self.eat("}") && counts().count() <= 2 && counts().all(is_count)) {
            self.rest = start;
            return Ok(None);
        }
        if !counts().all(|count| count.parse().is_ok_and(|count: u32| count <= MOST_REPEATS)) {
            return refuse(format!("a repeat count may be at most {MOST_REPEATS}"));
        }
        Ok(start.strip_suffix(self.rest))
    }

    fn group(&mut self) -> Result<()> {
        if self.eat_any(&["?=", "?!", "?<=", "?<!"]).is_some() {
            return refuse("look-ahead and look-behind are not supported");
        }
        if self.eat_any(&["?P<", "?<"]).is_some() {
            let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
            if name.is_empty() || !self.eat(">") {
                return refuse("a group's name takes letters, digits and `_`, and ends with `>`");
            }
            self.names.push((name.into(), self.groups + 1));
        } else if self.eat("?") {
            return self.flags();
        }
        self.groups += 1;
        self.out.push('(');
        Ok(())
    }

    fn flags(&mut self) -> Result<()> {
        let set = self.take_while(|c| FLAGS.contains(c));
        let cleared = self.eat("-").then(|| self.take_while(|c| FLAGS.contains(c)));
        let Some(end) = self.eat_any(&[":", ")"]).filter(|_| cleared != Some("")) else {
            return refuse("`(?` takes the flags `i`, `m`, `s` and `U`, and then `:` or `)`");
        };
        // Go lets a flag appear twice, and the last one counts.
        let cleared = cleared.unwrap_or_default();
        let mut flags: String = FLAGS.chars().filter(|&c| set.contains(c) && !cleared.contains(c)).collect();
        if !cleared.is_empty() {
            flags.push('-');
            flags.extend(FLAGS.chars().filter(|&c| cleared.contains(c)));
        }
        if !flags.is_empty() || end == ":" {
            self.out.extend(["(?", &flags, end]);
        }
        Ok(())
    }

    fn class(&mut self) -> Result<()> {
        let open = if self.eat("^") { "[^" } else { "[" };
        self.out.push_str(open);
        // The first member is read before looking for the end, so that a leading `]` is a literal.
        loop {
            if !self.posix_class()? && !self.escaped_class()? {
                let first = self.literal()?;
                let last =
                    if !self.rest.starts_with("-]") && self.eat("-") { self.literal()? } else { first };
                if last < first {
                    return refuse("a range in a character class runs backwards");
                }
                self.out.push_str(&range(first, last));
            }
            if self.eat("]") {
                self.out.push(']');
                return Ok(());
            }
        }
    }

    /// Translates `[:name:]` or `[:^name:]`, if one comes next.
    fn posix_class(&mut self) -> Result<bool> {
        let start = self.rest;
        let Some(open) = self.eat_any(&["[:^", "[:"]) else { return Ok(false) };
        let name = self.take_while(char::is_alphanumeric);
        if !self.eat(":]") {
            self.rest = start;
            return Ok(false);
        }
        if !POSIX_CLASSES.contains(&name) {
            return refuse(format!("unknown class `[:{name}:]`"));
        }
        self.out.extend([open, name, ":]"]);
        Ok(true)
    }

    /// Translates an escape such as `\d` or `\pL`, if one comes next, to a form that also fits in a class.
    fn escaped_class(&mut self) -> Result<bool> {
        let Some(escape) = self.eat_any(&[r"\d", r"\D", r"\s", r"\S", r"\w", r"\W", r"\p", r"\P"]) else {
            return Ok(false);
        };
        let mut negated = escape.ends_with(char::is_uppercase);
        let members = match escape {
            r"\d" | r"\D" => "0-9",
            r"\s" | r"\S" => r"\t\n\f\r ",
            r"\w" | r"\W" => "0-9A-Za-z_",
            _ if self.eat("{") => {
                negated ^= self.eat("^");
                let name = self.take_while(|c| c.is_ascii_alphanumeric() || c == '_');
                if !self.eat("}") {
                    return refuse(r"`\p{` takes the name of a script or category, and then `}`");
                }
                &format!(r"\p{{{name}}}")
            }
            _ => match self.next_if(|c| c.is_ascii_alphabetic()) {
                Some(category) => &format!(r"\p{category}"),
                None => return refuse(r"`\p` takes a letter, or a name in braces"),
            },
        };
        self.out.extend([if negated { "[^" } else { "[" }, members, "]"]);
        Ok(true)
    }

    /// Takes one character, plain or escaped, and gives its code point.
    fn literal(&mut self) -> Result<u32> {
        let Some(character) = self.next_if(|_| true) else { return refuse("unclosed character class") };
        if character != '\\' {
            return Ok(character.into());
        }
        let start = self.rest;
        match self.digits(8, 3) {
            (code, length) if length > 1 || start.starts_with('0') => return Ok(code),
            (_, 1) => return refuse("backreferences are not supported"),
            _ => {}
        }
        Ok(match self.next_if(|_| true) {
            Some('a') => 0x07,
            Some('t') => 0x09,
            Some('n') => 0x0A,
            Some('v') => 0x0B,
            Some('f') => 0x0C,
            Some('r') => 0x0D,
            Some('x') => self.hexadecimal()?,
            Some(symbol) if symbol.is_ascii() && !symbol.is_ascii_alphanumeric() => symbol.into(),
            Some(other) => return refuse(format!(r"unknown escape `\{}`", other.escape_debug())),
            None => return refuse("the pattern ends with a backslash"),
        })
    }

    fn hexadecimal(&mut self) -> Result<u32> {
        let braced = self.eat("{");
        match self.digits(16, if braced { 8 } else { 2 }) {
            (code @ ..=0x10_FFFF, 1..) if braced && self.eat("}") => Ok(code),
            (code, 2) if !braced => Ok(code),
            _ => refuse(r"`\x` takes two hexadecimal digits, or a code point in braces"),
        }
    }

    /// Takes up to `most` digits, and gives their value and how many they were.
    fn digits(&mut self, radix: u32, most: usize) -> (u32, usize) {
        std::iter::from_fn(|| self.next_if(|c| c.is_digit(radix))?.to_digit(radix))
            .take(most)
            .fold((0, 0), |(value, length), digit| (value * radix + digit, length + 1))
    }

    fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    fn eat_any(&mut self, prefixes: &[&'static str]) -> Option<&'static str> {
        prefixes.iter().copied().find(|prefix| self.eat(prefix))
    }

    fn next_if(&mut self, accept: impl Fn(char) -> bool) -> Option<char> {
        let mut characters = self.rest.chars();
        characters.next().filter(|&c| accept(c)).inspect(|_| self.rest = characters.as_str())
    }

    fn take_while(&mut self, accept: impl Fn(char) -> bool) -> &'a str {
        let (taken, rest) = self.rest.split_at(self.rest.find(|c| !accept(c)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }
}

/// Writes a member of a class. Go lets it name surrogates, which no text holds and `regex` refuses.
fn range(first: u32, last: u32) -> String {
    let first = char::from_u32(first).map_or(0xE000, u32::from);
    let last = char::from_u32(last).map_or(0xD7FF, u32::from);
    if first <= last { format!(r"\x{{{first:X}}}-\x{{{last:X}}}") } else { r"\P{Any}".into() }
}
