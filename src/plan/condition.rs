//! The condition of `if`.

use super::operand::prepare;
use crate::binding::{Binder, Need, Reference, Scope, Usage};
use crate::commands::{Cause, Preparation, Prepare, Relation};
use crate::json::{Kind, Value, printable};
use crate::path::{Obstacle, Root};
use crate::pattern::Pattern;
use crate::spec::Item;

#[derive(Debug)]
pub struct Condition {
    left: Reference,
    test: Test,
    /// Whether masks depend on it, so that its paths follow their rules.
    guards_masks: bool,
}

#[derive(Debug)]
enum Test {
    Exists(bool),
    Compare(Relation, Reference),
    Contains(Reference),
    Matches(Pattern),
}

impl Condition {
    /// The operators that stand between two sides.
    pub fn operators() -> Vec<String> {
        [Relation::choices(), vec!["contains".to_owned(), "matches".to_owned()]].concat()
    }

    /// The tests that follow a path.
    pub const TESTS: [&str; 2] = ["exists", "missing"];

    pub(super) fn compile(item: &Item, guards_masks: bool, binder: &mut Binder<'_>) -> Option<Self> {
        let Some([left, operator, rest @ ..]) = item.as_array().filter(|parts| parts.len() <= 3) else {
            let hint = r#"for example ["$.data.qty", ">", 0] or ["$.data.email", "exists"]"#;
            binder
                .diagnostics
                .error(&item.location, "a condition is [left, op, right] or [path, test]")
                .hint(hint);
            return None;
        };
        // A misspelt side would quietly switch the masks off.
        let need = if guards_masks { Need::Required } else { Need::Expected };
        let side = |item: &Item, binder: &mut Binder<'_>| binder.reference(item, Usage::Test, Some(need));
        if !rest.is_empty() && left.as_text().is_some_and(|text| text.value.trim() == "@") {
            let warning =
                binder.diagnostics.warning(&left.location, "a lone `@` is a constant here, not a path");
            warning.hint("did you mean `$.data`?");
        }
        let word = operator.to_literal();
        let (left, test) = match (&*word.text(), rest.first()) {
            (test @ ("exists" | "missing"), None) => {
                let is_variable = left.as_text().is_some_and(|text| text.value.trim().starts_with('<'));
                // Absence is what the test is for, and worth a word only if it kept masks from ever running.
                let need = (test == "exists" && guards_masks).then_some(Need::Expected);
                let left = if is_variable {
                    binder.reference(left, Usage::Test, need)
                } else {
                    binder
                        .path(left)
                        .and_then(|path| binder.place(path, &left.location, need))
                        .map(Reference::Path)
                };
                (left, Some(Test::Exists(test == "exists")))
            }
            ("contains", Some(right)) => (side(left, binder), side(right, binder).map(Test::Contains)),
            ("matches", Some(right)) => (side(left, binder), Self::pattern(right, binder).map(Test::Matches)),
            (_, Some(right)) if let Ok(relation) = Relation::from_spec(&word) => {
                (side(left, binder), side(right, binder).map(|right| Test::Compare(relation, right)))
            }
            (unknown, right) => {
                let known =
                    if right.is_some() { Self::operators() } else { Self::TESTS.map(String::from).into() };
                let error = binder.diagnostics.error(
                    &operator.location,
                    format!("`{}` is not a known operator here", printable(unknown)),
                );
                error.hint(format!("it takes `{}`", known.join("`, `")));
                return None;
            }
        };
        Some(Self { left: left?, test: test?, guards_masks })
    }

    fn pattern(item: &Item, binder: &mut Binder<'_>) -> Option<Pattern> {
        let Reference::Constant(regex) = binder.reference(item, Usage::Test, None)? else {
            binder
                .diagnostics
                .error(&item.location, "the regex of `matches` must be a constant, or come from --arg");
            return None;
        };
        let prepared: Box<dyn std::any::Any> =
            prepare(Preparation::of::<Pattern>(), regex, &item.location, binder)?;
        prepared.downcast().ok().map(|pattern| *pattern)
    }

    /// What it reads.
    pub fn references(&self) -> impl Iterator<Item = &Reference> {
        std::iter::once(&self.left).chain(match &self.test {
            Test::Compare(_, right) | Test::Contains(right) => Some(right),
            Test::Exists(_) | Test::Matches(_) => None,
        })
    }

    pub(super) fn holds(&self, scope: &mut Scope<'_>) -> Result<bool, Cause> {
        if let (Test::Exists(wanted), Reference::Path(place)) = (&self.test, &self.left)
            && scope.names_opaque_payload(&place.path)
        {
            scope.record(place, true);
            return Ok(*wanted);
        }
        let left = self.read(&self.left, scope)?;
        let right = self.references().nth(1).map(|right| self.read(right, scope)).transpose()?.flatten();
        let document = scope.document();
        Ok(match (&self.test, left, right) {
            (Test::Exists(wanted), ..) => {
                // A variable holds null where its path was absent.
                let exists = left.is_some_and(|left| self.left.path().is_some() || left.kind() != Kind::Null);
                exists == *wanted
            }
            (Test::Compare(relation, _), Some(left), Some(right)) => {
                relation.between(document, left, right)?
            }
            (Test::Compare(relation, _), ..) => *relation == Relation::Unequal,
            (Test::Matches(pattern), Some(left), _) => pattern.is_match(&document.text(left)),
            (Test::Contains(_), Some(left), Some(right)) if left.kind() == Kind::Array => {
                let array = document.add(left);
                document.open(array);
                let mut elements =
                    document.children(array).iter().filter_map(|&element| document.unedited(element));
                elements.any(|element| Relation::Equal.between(document, element, right) == Ok(true))
            }
            (Test::Contains(_), Some(left), Some(right)) => {
                document.text(left).contains(&*document.text(right))
            }
            (Test::Matches(_) | Test::Contains(_), ..) => false,
        })
    }

    fn read(&self, reference: &Reference, scope: &mut Scope<'_>) -> Result<Option<Value>, Obstacle> {
        match reference {
            Reference::Path(place) if self.guards_masks && place.path.root == Root::Data => {
                scope.read_as_mask(place)
            }
            _ => Ok(scope.read(reference)),
        }
    }
}
