//! Finds where two JSON values differ, by path.

use foldhash::HashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

use super::document::Document;
use super::node::{Kind, NodeId};
use super::string::as_str;

/// One place that differs. A side is `None` where the place does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    /// The place, as JSONPath.
    pub path: String,
    /// The JSON that was there.
    pub before: Option<String>,
    /// The JSON that is there now.
    pub after: Option<String>,
}

/// The smallest places at which two JSON texts differ, with paths that start from `root`.
/// Member order plays no part. Text that is not JSON differs as a whole.
pub fn differences(root: &str, before: &str, after: &str) -> Vec<Change> {
    let mut document = Document::new(Document::MAX_LIMIT);
    let mut changes = Vec::new();
    match (document.parse(before.as_bytes()), document.parse(after.as_bytes())) {
        _ if before == after => {}
        (old @ Some(_), new @ Some(_)) => compare(&document, root, old, new, &mut changes),
        _ => {
            changes.push(Change { path: root.into(), before: Some(before.into()), after: Some(after.into()) })
        }
    }
    changes
}

fn compare(
    document: &Document,
    path: &str,
    old: Option<NodeId>,
    new: Option<NodeId>,
    changes: &mut Vec<Change>,
) {
    let json = |id| document.unedited(id).map_or("", |value| as_str(document.json(value)));
    match old.zip(new).map(|(old, new)| (old, new, document.kind(old), document.kind(new))) {
        Some((old, new, ..)) if json(old) == json(new) => {}
        Some((old, new, Kind::Object, Kind::Object)) => {
            let (old, new) = (document.visible_children(old), document.visible_children(new));
            let mut unpaired: HashMap<_, _> = new.iter().map(|&id| (document.name(id), id)).collect();
            let mut pairs: Vec<_> =
                old.iter().map(|&id| (id, Some(id), unpaired.remove(&document.name(id)))).collect();
            pairs.extend(
                new.iter().filter_map(|&id| Some((id, None, Some(unpaired.remove(&document.name(id))?)))),
            );
            for (member, old, new) in pairs {
                compare(document, &super::member_path(path, &document.name(member)), old, new, changes);
            }
        }
        Some((old, new, Kind::Array, Kind::Array)) => {
            let (old, new) = (document.children(old), document.children(new));
            // Aligning the elements shows a removal as one change, not as a shift of all that follows.
            let texts = |ids: &[NodeId]| ids.iter().map(|&id| json(id)).collect::<Vec<_>>();
            let runs = if old.len() == new.len() {
                vec![(DiffTag::Replace, 0..old.len(), 0..new.len())]
            } else {
                let operations = capture_diff_slices(Algorithm::Myers, &texts(old), &texts(new));
                operations.iter().map(|operation| operation.as_tag_tuple()).collect()
            };
            for (_, old_run, new_run) in runs.into_iter().filter(|run| run.0 != DiffTag::Equal) {
                for step in 0..old_run.len().max(new_run.len()) {
                    let (from, to) = (old_run.clone().nth(step), new_run.clone().nth(step));
                    let path = format!("{path}[{}]", to.or(from).unwrap_or_default());
                    compare(document, &path, from.map(|at| old[at]), to.map(|at| new[at]), changes);
                }
            }
        }
        _ => {
            let text = |id: Option<NodeId>| id.map(|id| json(id).to_owned());
            changes.push(Change { path: path.to_owned(), before: text(old), after: text(new) });
        }
    }
}
