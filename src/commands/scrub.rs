//! Replaces the matches of a regex in every string under a node.

use std::ops::Range;
use std::sync::LazyLock;

use crate::json::{Document, Kind, Name, NodeId, unescape};
use crate::pattern::{Pattern, PatternError};

/// A string, a number or a word, in text that is known to be JSON.
static TOKEN: LazyLock<Result<Pattern, PatternError>> =
    LazyLock::new(|| Pattern::new(r#""(?:[^"\\]|\\.)*"|[-+.\w]+"#));

pub(super) struct Scrubber<'a> {
    pub document: &'a mut Document,
    pub pattern: &'a Pattern,
    pub replacement: &'a str,
}

impl Scrubber<'_> {
    /// JSON in a string is scrubbed token by token, so that it stays JSON and no escape hides a match. Its keys
    /// and numbers are text of that string, so they are scrubbed too.
    pub fn scrub(&mut self, node: NodeId, is_in_string: bool) {
        match (self.document.kind(node), self.document.embedded(node)) {
            (Kind::String, Some(container)) if !self.matches_only_across_tokens(node) => {
                self.scrub_children(container, true)
            }
            (Kind::String, _) => self.scrub_text(node),
            (Kind::Number, _) if is_in_string => self.scrub_text(node),
            (_, Some(container)) => self.scrub_children(container, is_in_string),
            (_, None) => {}
        }
    }

    fn scrub_children(&mut self, container: NodeId, is_in_string: bool) {
        if !is_in_string && self.document.is_nameless(container) {
            return;
        }
        for position in 0..self.document.open(container).len() {
            let child = self.document.children(container)[position];
            if is_in_string
                && self.document.kind(container) == Kind::Object
                && let Some(name) = self.scrubbed(&self.document.name(child))
            {
                self.document.rename(child, &Name::new(&name));
            }
            self.scrub(child, is_in_string);
        }
    }

    /// Whether the JSON in a string has a match that touches no token with a match of its own. A regex such as
    /// `"pin":"\d+"` is meant for the string's text, while `http\S+` merely runs on past the end of its token.
    fn matches_only_across_tokens(&mut self, string: NodeId) -> bool {
        let (value, Ok(token)) = (self.document.value(string), &*TOKEN) else { return false };
        let text = self.document.text(value);
        let has_match = |token: &Range<usize>| match &text[token.clone()] {
            string if string.starts_with('"') => self.pattern.is_match(&unescape(string.as_bytes())),
            scalar => self.pattern.is_match(scalar),
        };
        let mut matching_tokens = token.matches(&text).filter(has_match).peekable();
        let spans_tokens =
            |found: &Range<usize>| text[found.clone()].contains(['"', ':', ',', '[', ']', '{', '}']);
        self.pattern.matches(&text).filter(spans_tokens).any(|found| {
            while matching_tokens.next_if(|token| token.end <= found.start).is_some() {}
            matching_tokens.peek().is_none_or(|token| token.start >= found.end)
        })
    }

    fn scrub_text(&mut self, node: NodeId) {
        let value = self.document.value(node);
        let text = match value.kind() {
            Kind::Number => self.document.json_text(value).into(),
            _ => self.document.text(value),
        };
        if let Some(text) = self.scrubbed(&text) {
            let value = self.document.store_string(&text);
            self.document.set(node, value);
        }
    }

    fn scrubbed(&self, text: &str) -> Option<String> {
        (self.document.breach().is_none() && self.pattern.is_match(text)).then(|| {
            let mut scrubbed = String::new();
            // Past the limit the event is refused, so the rest need not be built.
            let push = |piece: &str| {
                scrubbed.push_str(if scrubbed.len() > self.document.limit() { "" } else { piece })
            };
            self.pattern.replace_literally(text, self.replacement, push);
            scrubbed
        })
    }
}
