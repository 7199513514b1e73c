//! Reads `<name>` and `<$path>`, wherever in a template they stand.

use crate::binding::{Binder, Need, Reference, Usage};
use crate::json::printable;
use crate::path::Path;
use crate::spec::Text;

const BRACKET_HINT: &str =
    r"`<` opens `<name>` or `<$.path>`; for the bracket itself write `\<`, which in JSON is `\\<`";

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-' | '.')
}

/// Reads the placeholder whose `<` is at `open`, and gives the offset to go on from. A fault is reported,
/// and gives no reference.
pub(super) fn parse(text: &Text, open: usize, binder: &mut Binder<'_>) -> (Option<Reference>, usize) {
    let (start, rest) = (open + 1, &text.value[open + 1..]);
    let is_path = rest.starts_with(['$', '@'])
        && (Path::is_meant(rest) || rest[1..].starts_with(|c: char| c == '>' || c.is_ascii_whitespace()));
    let (path, end) = if is_path {
        let Some((path, range)) = binder.path_in_template(text, start) else { return (None, start) };
        (Some(path), range.end)
    } else {
        let name = rest.strip_prefix('$').unwrap_or(rest).trim_start_matches(is_name_character);
        (None, text.value.len() - name.len())
    };
    if end == start || !text.value[end..].starts_with('>') {
        let message = if end == start {
            "`<` does not open a placeholder here"
        } else {
            "expected `>` to close this placeholder"
        };
        let hint = if is_path {
            "a name with other characters goes in brackets, as in `<$.data['a b']>`"
        } else {
            BRACKET_HINT
        };
        binder.diagnostics.error(&text.locate(open..end), message).hint(hint);
        return (None, end);
    }
    let (name, location) = (&text.value[start..end], text.locate(open..end + 1));
    let reference = match path {
        Some(path) => binder.place(path, &location, Some(Need::Expected)).map(Reference::Path),
        None => Some(binder.variable(name, &location, Usage::Output)),
    };
    (reference, end + 1)
}

/// Early releases of Vanus wrote placeholders as `${name}`.
pub(super) fn warn_of_old_syntax(text: &Text, binder: &mut Binder<'_>) {
    for (open, _) in text.value.match_indices("${") {
        let inner = &text.value[open + 2..];
        let name = &inner[..inner.len()
            - inner.strip_prefix('$').unwrap_or(inner).trim_start_matches(is_name_character).len()];
        if !name.is_empty() && inner[name.len()..].starts_with('}') {
            let (location, name) = (text.locate(open..open + name.len() + 3), printable(name));
            let warning = binder
                .diagnostics
                .warning(&location, format!("`${{{name}}}` is plain text, not a placeholder"));
            warning.hint(format!("did you mean `<{name}>`?"));
        }
    }
}
