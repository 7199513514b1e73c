//! Refuses to write out a variable that holds a value from before its mask.

use std::collections::BTreeMap;

use crate::binding::{Bindings, Mask};
use crate::diagnostic::{Diagnostics, Location};
use crate::json::printable;
use crate::path::Path;

/// `outputs` are the uses of variables whose values may reach the output.
pub(super) fn check(bindings: &Bindings, outputs: &[(usize, Location)], diagnostics: &mut Diagnostics) {
    let (masks, mut verdicts) = (Masks::new(&bindings.masks), foldhash::HashMap::default());
    for (position, location) in outputs {
        let variable = &bindings.variables[*position];
        let Some(path) = variable.source.path() else { continue };
        if let Some(mask) = verdicts.entry(position).or_insert_with(|| masks.reaching(path)) {
            let message = format!(
                "the variable `{}` holds `{path}` from before the mask at {}, so it may leak",
                printable(&variable.name),
                mask.location,
            );
            diagnostics
                .error(location, message)
                .hint(format!("use the path itself, `{path}`, which is read after the mask"));
        }
    }
}

/// Masks by the stems of their paths, so that a long spec does not compare each with every variable.
struct Masks<'a>(BTreeMap<Vec<&'a str>, Vec<&'a Mask>>);

impl<'a> Masks<'a> {
    fn new(masks: &'a [Mask]) -> Self {
        let mut by_stem = BTreeMap::<_, Vec<_>>::new();
        masks.iter().for_each(|mask| by_stem.entry(mask.path.stem()).or_default().push(mask));
        Self(by_stem)
    }

    fn reaching(&self, path: &'a Path) -> Option<&'a Mask> {
        let stem = path.stem();
        let above = (0..stem.len()).filter_map(|length| self.0.get(&stem[..length]));
        let below = self.0.range(stem.clone()..).take_while(|(other, _)| other.starts_with(&stem));
        above.chain(below.map(|(_, masks)| masks)).flatten().copied().find(|mask| mask.may_reach(path))
    }
}
