//! Commands that reshape objects.

use foldhash::{HashMap, HashSet};

use super::argument::{Lent, Rest, Text, Tree};
use super::outcome::require;
use super::{Cause, Setback};
use crate::binding::Scope;
use crate::json::{Builder, Document, Kind, MAX_DEPTH, Name, NodeId, Value};

commands! {
    "Objects"

    /// Turns nested objects into one, whose keys are joined by the separator or by `.`. Keys that collide fail.
    #[example(["$.data"], {"user": {"id": 1, "tags": [{"a": 1}]}} => {"user.id": 1, "user.tags": [{"a": 1}]})]
    Further fn flatten(cx, #[Edit] path: Tree, separator: Text = ".") {
        let mut flattener = Flattener { document: cx.document, separator: &separator, key: String::new(), keys: HashSet::default() };
        let object = expect_object(cx.document, path)?;
        cx.out.object(|out| flattener.members(object, out))?
    }

    /// Turns an object whose keys are joined by the separator, or by `.`, into nested ones. Keys that collide fail.
    #[example(["$.data", "_"], {"user_id": 1, "user_name": "Ada"} => {"user": {"id": 1, "name": "Ada"}})]
    Further fn unflatten(cx, #[Edit] path: Tree, separator: Text = ".") {
        require(!separator.is_empty(), "the separator must not be empty")?;
        unflatten(cx.document, expect_object(cx.document, path)?, &separator, cx.out)?
    }

    /// Removes each member that is null, at any depth. Null elements of arrays stay.
    #[example(["$.data"], {"a": null, "b": [null, {"c": null}]} => {"b": [null, {}]})]
    Further act drop_nulls(scope, #[Edit] path: Lent) {
        drop_nulls(scope.document(), path.0);
        scope.document().value(path.0)
    }

    /// Turns a Debezium change into the payload that Vanus's MongoDB sink takes. The arguments are the
    /// names and values of the row's key, in turn, and the attribute `iodebeziumop` says what the change is.
    #[example(event ["id", "$.data.id"], {"iodebeziumop": "u", "data": {"id": 7, "qty": 2}} =>
        {"iodebeziumop": "u", "data": {"updates": [{"filter": {"id": 7}, "update": {"$set": {"qty": 2}}}]}})]
    #[with(takes_pairs = true)]
    Vanus act debezium_convert_to_mongodb_sink(scope, key_and_value: Rest<Value>) {
        convert_change(scope, &key_and_value.each(()).collect::<Result<Vec<_>, _>>()?)?
    }
}

const COLLISION: Cause = Cause::Value("two keys collide");

fn expect_object(document: &Document, Tree(node): Tree) -> Result<NodeId, Setback> {
    match document.kind(node) {
        Kind::Object => Ok(node),
        found => Err(Cause::Type { wanted: "an object", found }.blaming(0)),
    }
}

struct Flattener<'a> {
    document: &'a Document,
    separator: &'a str,
    key: String,
    keys: HashSet<String>,
}

impl Flattener<'_> {
    fn members(&mut self, object: NodeId, out: &mut Builder) -> Result<(), Cause> {
        let (document, prefix) = (self.document, self.key.len());
        for &member in document.visible_children(object).iter() {
            if out.overflowed() {
                break;
            }
            self.key.replace_range(prefix.., &document.name(member));
            if document.kind(member) == Kind::Object && !document.children(member).is_empty() {
                self.key.push_str(self.separator);
                self.members(member, out)?;
            } else if self.keys.insert(self.key.clone()) {
                out.key(&self.key).node(document, member);
            } else {
                return Err(COLLISION);
            }
        }
        Ok(())
    }
}

/// A part of a key: either more parts follow it, or a member's value does.
#[derive(Default)]
struct Branch<'a> {
    name: &'a str,
    branches: Vec<usize>,
    member: Option<NodeId>,
}

fn unflatten(document: &Document, object: NodeId, separator: &str, out: &mut Builder) -> Result<(), Cause> {
    fn write(document: &Document, all: &[Branch<'_>], branch: &Branch<'_>, out: &mut Builder) {
        match branch.member {
            Some(member) => out.node(document, member),
            None => out.object(|out| {
                branch.branches.iter().for_each(|&at| write(document, all, &all[at], out.key(all[at].name)))
            }),
        }
    }
    let members: Vec<_> =
        document.visible_children(object).iter().map(|&id| (id, document.name(id))).collect();
    let (mut all, mut positions) = (vec![Branch::default()], HashMap::default());
    for (member, key) in &members {
        // One level too many is enough to have the event refused.
        let leaf = key.splitn(MAX_DEPTH + 1, separator).fold(0, |parent, name| {
            *positions.entry((parent, name)).or_insert_with(|| {
                let position = all.len();
                all[parent].branches.push(position);
                all.push(Branch { name, ..Branch::default() });
                position
            })
        });
        all[leaf].member = Some(*member);
    }
    if all.iter().any(|branch| branch.member.is_some() && !branch.branches.is_empty()) {
        return Err(COLLISION);
    }
    write(document, &all, &all[0], out);
    Ok(())
}

fn drop_nulls(document: &mut Document, node: NodeId) {
    if !document.kind(node).is_container() || document.is_nameless(node) {
        return;
    }
    let (count, is_object) = (document.open(node).len(), document.kind(node) == Kind::Object);
    let is_null = |document: &Document, id| is_object && document.kind(id) == Kind::Null;
    if document.children(node).iter().take(count).any(|&child| is_null(document, child)) {
        // Removing a null would uncover an earlier member of the same name.
        if let std::borrow::Cow::Owned(visible) = document.visible_children(node) {
            let visible: HashSet<_> = visible.into_iter().collect();
            let hidden: Vec<_> =
                document.children(node).iter().copied().filter(|id| !visible.contains(id)).collect();
            hidden.into_iter().for_each(|member| document.remove(member));
        }
    }
    for position in 0..count {
        let child = document.children(node)[position];
        if is_null(document, child) { document.remove(child) } else { drop_nulls(document, child) }
    }
}

fn convert_change(scope: &mut Scope<'_>, keys_and_values: &[Value]) -> Result<(), Setback> {
    let operation = scope
        .event
        .attribute(const { &Name::ignoring_case("iodebeziumop") })
        .ok_or(Cause::Value("the attribute `iodebeziumop` is absent"))?;
    let row = scope.data().unwrap_or_else(|| scope.document().add(Value::NULL));
    let document = scope.document();
    document.open(row);
    let keys = keys_and_values.as_chunks::<2>().0;
    let filter = |document: &Document, out: &mut Builder| {
        out.key("filter").object(|out| {
            keys.iter().for_each(|&[key, value]| out.key(&document.text(key)).value(document, value))
        });
    };
    let update = |document: &Document, out: &mut Builder| {
        filter(document, out);
        let is_key = |member| keys.iter().any(|&[key, _]| document.name(member) == document.text(key));
        let changes = document.children(row).iter().filter(|&&member| !is_key(member));
        out.key("update").object(|out| {
            out.key("$set").object(|out| {
                changes.for_each(|&member| out.raw_key(document.key_json(member)).node(document, member))
            });
        });
    };
    type Entry<'a> = &'a dyn Fn(&Document, &mut Builder);
    let (list, entry): (_, Entry<'_>) = match (&*document.text(operation), document.kind(row)) {
        ("c" | "r", _) => ("inserts", &|document, out| out.node(document, row)),
        ("d", _) => ("deletes", &|document, out| out.object(|out| filter(document, out))),
        ("u", Kind::Object) => ("updates", &|document, out| out.object(|out| update(document, out))),
        ("u", found) => Err(Cause::Type { wanted: "an object as the payload", found })?,
        _ => Err(Cause::Value("the attribute `iodebeziumop` is none of c, r, u and d"))?,
    };
    let change =
        document.build(|document, out| out.object(|out| out.key(list).array(|out| entry(document, out))));
    if scope.opaque_payload().is_some() {
        Err(crate::path::Obstacle::OpaquePayload)?;
    }
    scope.write_data(&[], false, change).map_err(|error| Setback::of_write(error, 0))
}
