//! Commands that rewrite text.

use super::argument::{Opened, Rest, Text};
use super::slices::split;
use super::{Cause, Prepare};
use crate::json::{Builder, Kind, Literal, StringBuilder};
use crate::pattern::{Pattern, Replacement};

commands! {
    "Text"

    /// Converts text to upper case.
    #[example(["$.data.city"], {"city": "Gießen"} => {"city": "GIESSEN"})]
    Vanus fn upper_case(cx, #[Edit] path: Text) { change_case(cx.out, &path, <[u8]>::make_ascii_uppercase, str::to_uppercase) }

    /// Converts text to lower case.
    #[example(["$.data.tags[*]"], {"tags": ["NEW", "Été"]} => {"tags": ["new", "été"]})]
    Vanus fn lower_case(cx, #[Edit] path: Text) { change_case(cx.out, &path, <[u8]>::make_ascii_lowercase, str::to_lowercase) }

    /// Converts the first character to upper case.
    #[example(["$.data.note"], {"note": "back at noon"} => {"note": "Back at noon"})]
    Vanus fn capitalize_sentence(cx, #[Edit] path: Text) { cx.out.text(|out| capitalize(&path, out)) }

    /// Converts the first character of each word to upper case. Words end at white space.
    #[example(["$.data.name"], {"name": "mary-ann de vries"} => {"name": "Mary-ann De Vries"})]
    Vanus fn capitalize_word(cx, #[Edit] path: Text) {
        cx.out.text(|out| path.split_inclusive(char::is_whitespace).for_each(|word| capitalize(word, out)))
    }

    /// Puts text before a value.
    #[example(["$.data.id", "order-"], {"id": 7} => {"id": "order-7"})]
    Vanus fn add_prefix(cx, #[Edit] path: Text, prefix: Text) { cx.concatenate([&prefix, &path]) }

    /// Puts text after a value.
    #[example(["$.data.file", ".csv"], {"file": "sales"} => {"file": "sales.csv"})]
    Vanus fn add_suffix(cx, #[Edit] path: Text, suffix: Text) { cx.concatenate([&path, &suffix]) }

    /// Removes the white space at both ends.
    #[example(["$.data.name"], {"name": "  Ada Stone\n"} => {"name": "Ada Stone"})]
    Further fn trim(_, #[Edit] path: Text) { path.trim() }

    /// Joins strings, numbers and the elements of arrays, with a separator between them.
    #[example(["$.data.key", "/", "$.data.year", "$.data.tags"], {"year": 2024, "tags": ["a", "b"]} => {"year": 2024, "tags": ["a", "b"], "key": "2024/a/b"})]
    Vanus fn join(cx, #[Target] target: (), separator: Text, value: Rest<Opened>) {
        let document = cx.document;
        cx.out.text(|out| {
            for (position, part) in value.each(document).enumerate() {
                let Opened(part) = part?;
                let pieces = match document.kind(part) {
                    Kind::Array => document.children(part),
                    Kind::String | Kind::Number => &[part],
                    found => return Err(Cause::Type { wanted: "a string, a number or an array", found }.blaming(position + 2)),
                };
                out.push(if position == 0 { "" } else { &separator });
                for (position, piece) in pieces.iter().filter_map(|&piece| document.unedited(piece)).enumerate() {
                    out.push(if position == 0 { "" } else { &separator });
                    out.push_value(document, piece);
                }
            }
            Ok(())
        })?
    }

    /// Replaces every occurrence of some text.
    #[example(["$.data.path", "\\", "/"], {"path": "a\\b\\c"} => {"path": "a/b/c"})]
    Vanus fn replace_string(cx, #[Edit] path: Text, old: Text, new: Text) {
        cx.out.text(|out| {
            for (position, kept) in split(&path, &old).enumerate() {
                out.push(if position == 0 { "" } else { &new });
                out.push(kept);
            }
        })
    }

    /// Replaces every match of a regex in Go's syntax. In a replacement that the spec gives, `$1` and
    /// `${name}` stand for groups; one that comes from the event is taken as it is.
    #[example(["$.data.name", "(\\w+), (\\w+)", "$2 $1"], {"name": "Stone, Ada"} => {"name": "Ada Stone"})]
    Vanus fn replace_with_regex(cx, #[Edit] path: Text, regex: &Pattern, new: &Replacement) {
        cx.out.text(|out| regex.replace(&path, new, |piece| out.push(piece)))
    }
}

fn change_case(out: &mut Builder, text: &str, ascii: fn(&mut [u8]), unicode: fn(&str) -> String) {
    if text.is_ascii() { out.text(|out| out.push_ascii(text, ascii)) } else { out.string(&unicode(text)) }
}

fn capitalize(text: &str, out: &mut StringBuilder<'_>) {
    let mut characters = text.chars();
    for capital in characters.next().into_iter().flat_map(char::to_uppercase) {
        out.push(capital.encode_utf8(&mut [0; 4]));
    }
    out.push(characters.as_str());
}

impl Prepare for Pattern {
    const REFUSAL: &'static str = "not a valid regex";

    fn from_spec(regex: &Literal) -> Result<Self, Option<String>> {
        Self::new(&regex.text()).map_err(|error| Some(error.to_string()))
    }
}

impl Prepare for Replacement {
    const REFUSAL: &'static str = "not a valid replacement";

    fn from_spec(text: &Literal) -> Result<Self, Option<String>> {
        Ok(Self::new(&text.text()))
    }

    /// Text from an event is never a template.
    fn from_event(text: &Literal) -> Option<Self> {
        Some(Self::new(&text.text().replace('$', "$$")))
    }
}
