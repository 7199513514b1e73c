//! Commands that mask personal data.

use super::argument::{At, Lent, Rest, Text};
use super::scrub::Scrubber;
use super::{Ambient, Cause, Outcome, Prepare, Setback};
use crate::binding::Scope;
use crate::json::{Document, Kind, Literal, NodeId, Value};
use crate::path::Purpose;
use crate::pattern::Pattern;
use crate::pseudonym::{self, Key};

commands! {
    "Masks"

    /// Replaces any value but null by `"REDACTED"`, or by `value`.
    #[example(["$.data..email"], {"user": {"email": "ada@corp.test"}, "raw": "{\"email\":\"x\"}"} =>
        {"user": {"email": "REDACTED"}, "raw": "{\"email\":\"REDACTED\"}"})]
    Mask fn redact(_, #[Edit] path: (), value: Value = "REDACTED") { value }

    /// Replaces characters by `*`, but for the first and last few. Text that is no longer than what would be
    /// kept is masked whole.
    #[example(["$.data.card", 0, 4], {"card": "4000123412341234"} => {"card": "************1234"})]
    #[with(takes_pairs = true)]
    Mask fn mask(cx, #[Edit] path: Text, keep_first: usize = 0, keep_last: usize = 0) {
        const STARS: &str = "********************************";
        let length = path.chars().count();
        let (first, last) = if keep_first.saturating_add(keep_last) < length { (keep_first, keep_last) } else { (0, 0) };
        let offset = |count| path.char_indices().nth(count).map_or(path.len(), |(offset, _)| offset);
        cx.out.text(|out| {
            out.push(&path[..offset(first)]);
            (first..length - last).step_by(STARS.len()).for_each(|at| out.push(&STARS[..STARS.len().min(length - last - at)]));
            out.push(&path[offset(length - last)..]);
        })
    }

    /// Replaces text by its HMAC-SHA-256 under the key, in hexadecimal.
    #[example(["$.data.id"], {"id": 7} => {"id": "2dd88d0c5166778476350619634b96cef42e959eb49ff97f6bff15c7188fa65d"})]
    #[with(needs_key = true)]
    Mask fn hash(cx, #[Edit] path: Text) { cx.out.string(str::from_utf8(&key(cx.ambient)?.hash(&path)).unwrap_or_default()) }

    /// Replaces a value by one that looks real. Under one key, the same value, or the same `by`, always gives the
    /// same one. The kind is `first_name`, `last_name`, `name`, `phone`, `date`, `email`, `shape`, or an array
    /// of candidates.
    #[example(["$.data.name", "name"], {"name": "Ada Stone"} => {"name": "Ahmed Lindberg"})]
    #[example(["$.data.account", "shape"], {"account": "NO-4471-x"} => {"account": "KT-1467-m"})]
    #[with(needs_key = true)]
    Mask fn fake(cx, #[Edit] path: Value, kind: &Fake, #[Test] by: Option<Text>) {
        let key = key(cx.ambient)?;
        match kind {
            Fake::Choice(choices) => cx.out.raw(choices[key.choose(&by.unwrap_or_else(|| cx.document.text(path)), choices.len())].json().as_bytes()),
            &Fake::Kind(kind) => key.fake_value(kind, cx.document, path, by.as_deref(), cx.out).map_err(|error| Cause::from(error).blaming(0))?,
        }
    }

    /// Replaces each match of a regex by `REDACTED`, or by `text`, in every string at or under the path. The regex
    /// may be the word `email`, for an address whose domain has a dot and ends in a name. A string that holds JSON
    /// stays JSON, unless the regex matches only across its tokens.
    #[example(["$.data", "email"], {"notes": ["ask ada@corp.test."]} => {"notes": ["ask REDACTED."]})]
    Mask act scrub(scope, #[Edit] path: Lent, regex: &Needle, text: Value = "REDACTED") {
        let document = scope.document();
        let replacement = document.text(text).into_owned();
        Scrubber { document, pattern: &regex.0, replacement: &replacement }.scrub(path.0, false);
        document.value(path.0)
    }

    /// Removes all of the payload but these places and the way to them.
    #[example(["$.data.id", "$.data.items[*].sku"], {"id": 1, "user": "ada", "items": [{"sku": "tea", "to": "Oslo"}]} =>
        {"id": 1, "items": [{"sku": "tea"}]})]
    Mask act keep(scope, #[Select] path: Rest<At>) {
        let base = scope.matches.len();
        let outcome = keep(scope, &path);
        scope.matches.truncate(base);
        outcome?
    }
}

fn key(ambient: &Ambient) -> Result<&Key, Cause> {
    ambient.key.as_ref().ok_or(Cause::Value("there is no key"))
}

#[derive(Clone, Debug)]
enum Fake {
    Kind(pseudonym::Kind),
    /// Never empty.
    Choice(Vec<Literal>),
}

impl Prepare for Fake {
    const REFUSAL: &'static str = "not a known kind, or an array of values";

    fn from_spec(kind: &Literal) -> Result<Self, Option<String>> {
        match kind.kind() {
            Kind::Array if kind.json() != "[]" => {
                Ok(Self::Choice(kind.children().into_iter().map(|(_, choice)| choice).collect()))
            }
            _ => pseudonym::Kind::from_name(&kind.text()).map(Self::Kind).ok_or(None),
        }
    }

    fn choices() -> Vec<String> {
        pseudonym::Kind::NAMES.iter().map(|&name| name.to_owned()).collect()
    }
}

/// A regex, or the word `email`.
#[derive(Clone, Debug)]
struct Needle(Pattern);

impl Prepare for Needle {
    const REFUSAL: &'static str = Pattern::REFUSAL;

    fn from_spec(regex: &Literal) -> Result<Self, Option<String>> {
        if regex.text() == "email" { Pattern::email().map_err(|_| None) } else { Pattern::from_spec(regex) }
            .map(Self)
    }
}

fn keep<'a>(scope: &mut Scope<'_>, paths: &Rest<'a, At<'a>>) -> Outcome {
    let base = scope.matches.len();
    for (position, path) in paths.each(()).enumerate() {
        let At(place) = path?;
        if scope.meets_tombstone(&place.path) {
            return Err(Setback::TOMBSTONE);
        }
        scope.select(place, Purpose::Mask).map_err(|obstacle| Cause::from(obstacle).blaming(position))?;
    }
    let Some(data) = scope.data() else { return Ok(()) };
    let (document, kept_end) = (&mut scope.event.document, scope.matches.len());
    for position in base..kept_end {
        // Neighbours share most of their way, which is listed only for the first.
        let neighbour = (position > base).then(|| scope.matches[position - 1]);
        let mut listed = neighbour.into_iter().flat_map(|node| document.lineage(node)).skip(1);
        let way = document.lineage(scope.matches[position]).take_while(|&node| node != data).skip(1);
        scope.matches.extend(way.take_while(|&node| listed.next() != Some(node)));
    }
    let (kept, way) = scope.matches[base..].split_at_mut(kept_end - base);
    kept.sort_unstable();
    way.sort_unstable();
    prune(document, data, kept, way);
    Ok(())
}

fn prune(document: &mut Document, node: NodeId, kept: &[NodeId], way: &[NodeId]) {
    if kept.binary_search(&node).is_ok() {
        return;
    }
    // Only a block's element can be a scalar here, and none of it was asked for.
    let Some(container) = document.embedded(node) else { return document.set(node, Value::NULL) };
    for position in 0..document.open(container).len() {
        let child = document.children(container)[position];
        if way.binary_search(&child).is_ok() {
            prune(document, child, kept, way);
        } else if kept.binary_search(&child).is_err() {
            document.remove(child);
        }
    }
}
