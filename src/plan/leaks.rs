//! Refuses to write out a variable that holds a value from before its mask.

use std::collections::BTreeMap;

use crate::binding::{Bindings, Mask};
use crate::diagnostic::{Diagnostics, Location};
use crate::json::printable;
use crate::path::Path;

/// A place whose value a command takes elsewhere, with both paths as seen from the event.
pub(super) struct Move {
    pub from: Path,
    pub to: Path,
}

/// `outputs` are the uses of variables whose values may reach the output.
pub(super) fn check(
    bindings: &Bindings,
    moves: &[Move],
    outputs: &[(usize, Location)],
    diagnostics: &mut Diagnostics,
) {
    if bindings.masks.is_empty() {
        return;
    }
    let (masks, mut verdicts) = (Masks::new(&bindings.masks), foldhash::HashMap::default());
    for (position, location) in outputs {
        let variable = &bindings.variables[*position];
        let Some(path) = variable.source.path() else { continue };
        let verdict = || {
            masks
                .reaching(path)
                .or_else(|| destinations(path, moves).iter().find_map(|moved| masks.reaching(moved)))
        };
        if let Some(mask) = verdicts.entry(position).or_insert_with(verdict) {
            let message = format!(
                "the variable `{}` holds `{path}` from before the mask at {}, so it may leak",
                printable(&variable.name),
                mask.location,
            );
            diagnostics.error(location, message).hint(match mask.may_reach(path) {
                true => format!("use the path itself, `{path}`, which is read after the mask"),
                false => "use the path that it is moved to, which is read after the mask".to_owned(),
            });
        }
    }
}

/// Where the moves may take what lies at a path. Each adds one place at most, which holds all that it carries.
fn destinations(path: &Path, moves: &[Move]) -> Vec<Path> {
    let mut found: Vec<Path> = Vec::new();
    for Move { from, to } in moves {
        let carried: Vec<_> =
            found.iter().chain([path]).filter(|place| place.may_overlap(from)).take(2).collect();
        found.extend(match carried[..] {
            [] => None,
            [only] => Some(only.after_move(from, to)),
            _ => Some(to.clone()),
        });
    }
    found
}

/// Masks by the stems of their paths, so that a long spec does not compare each with every variable.
struct Masks<'a>(BTreeMap<Vec<String>, Vec<&'a Mask>>);

impl<'a> Masks<'a> {
    fn new(masks: &'a [Mask]) -> Self {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        masks.iter().for_each(|mask| by_stem.entry(mask.path.stem()).or_default().push(mask));
        Self(by_stem)
    }

    fn reaching(&self, path: &Path) -> Option<&'a Mask> {
        let stem = path.stem();
        let above = (0..stem.len()).filter_map(|length| self.0.get(&stem[..length]));
        let below = self.0.range(stem.clone()..).take_while(|(other, _)| other.starts_with(&stem));
        above.chain(below.map(|(_, masks)| masks)).flatten().copied().find(|mask| mask.may_reach(path))
    }
}
