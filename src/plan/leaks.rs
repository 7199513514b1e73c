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
    /// How many masks run before it, and so do not meet the value in its new place.
    pub earlier_masks: usize,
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
        let verdict = || places(path, moves).iter().find_map(|(place, first)| masks.reaching(place, *first));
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

/// A path, and wherever the moves may take what lies there, each with the first mask that can meet it.
fn places(path: &Path, moves: &[Move]) -> Vec<(Path, usize)> {
    /// Past this many, the whole target stands for them, or each move could double their number.
    const MOST_CARRIED: usize = 8;
    let mut found = vec![(path.clone(), 0)];
    for Move { from, to, earlier_masks } in moves {
        let carried = found.iter().filter(|(place, _)| place.may_overlap(from)).take(MOST_CARRIED + 1);
        let mut moved: Vec<_> = carried.map(|(place, _)| place.after_move(from, to)).collect();
        if moved.len() > MOST_CARRIED {
            moved = vec![to.clone()];
        }
        found.extend(moved.into_iter().map(|place| (place, *earlier_masks)));
    }
    found
}

/// Masks by the stems of their paths, so that a long spec does not compare each with every variable.
struct Masks<'a> {
    all: &'a [Mask],
    by_stem: BTreeMap<Vec<String>, Vec<usize>>,
}

impl<'a> Masks<'a> {
    fn new(all: &'a [Mask]) -> Self {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        all.iter()
            .enumerate()
            .for_each(|(position, mask)| by_stem.entry(mask.path.stem()).or_default().push(position));
        Self { all, by_stem }
    }

    /// A mask, from the `first` on, that may reach the path.
    fn reaching(&self, path: &Path, first: usize) -> Option<&'a Mask> {
        let stem = path.stem();
        let above = (0..stem.len()).filter_map(|length| self.by_stem.get(&stem[..length]));
        let below = self.by_stem.range(stem.clone()..).take_while(|(other, _)| other.starts_with(&stem));
        let positions = above
            .chain(below.map(|(_, positions)| positions))
            .flatten()
            .filter(|&&position| position >= first);
        positions.map(|&position| &self.all[position]).find(|mask| mask.may_reach(path))
    }
}
