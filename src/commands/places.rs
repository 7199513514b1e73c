//! Commands that put, move and remove whole values.

use foldhash::HashSet;

use super::argument::{At, Found};
use super::{Cause, Outcome, Setback};
use crate::binding::{Place, Scope, Spot};
use crate::json::Value;
use crate::path::{Path, Purpose, Root};

commands! {
    "Places"

    /// Writes a value to a place that is absent or null. Objects on the way to it are created.
    #[example(["$.data.user.role", "guest"], {"id": 1} => {"id": 1, "user": {"role": "guest"}})]
    #[example(["$.data.id", 2], {"id": 1} => {"id": 1})]
    Vanus fn create(_, #[New] target: (), value: Value) { value }

    /// Writes a value to a place, whether or not it exists.
    #[example(["$.data.items[*].sold", true], {"items": [{"sold": false}, {}]} => {"items": [{"sold": true}, {"sold": true}]})]
    Further fn set(_, #[Target] target: (), value: Value) { value }

    /// Replaces a value that is present.
    #[example(["$.data.state", "$.data.next"], {"state": "new", "next": "paid"} => {"state": "paid", "next": "paid"})]
    Vanus fn replace(_, #[Replace] path: (), value: Value) { value }

    /// Copies a value to a place that is absent or null.
    #[example(["$.data.id", "$.data.key"], {"id": 7} => {"id": 7, "key": 7})]
    Vanus fn duplicate(_, #[Source] source: Value, #[New] target: ()) { source }

    /// Moves a value to a place that is absent or null. An attribute that an event must have is copied.
    #[example(["$.data.user.id", "$.data.user_id"], {"user": {"id": 7}} => {"user": {}, "user_id": 7})]
    Vanus act move(scope, #[Take] source: Found, #[Destination] target: At) { relocate(scope, source, target.0)? }

    /// The same as `move`.
    #[example(["$.data.fname", "$.data.first_name"], {"fname": "Ada"} => {"first_name": "Ada"})]
    Vanus act rename(scope, #[Take] source: Found, #[Destination] target: At) { relocate(scope, source, target.0)? }

    /// Removes each place that the path matches. Deleting the whole payload leaves `{}`.
    #[example(["$.data.debug"], {"id": 1, "debug": null} => {"id": 1})]
    #[example(["$.data.items[?@.qty == 0]"], {"items": [{"qty": 0}, {"qty": 2}]} => {"items": [{"qty": 2}]})]
    Vanus act delete(scope, #[Remove] path: At) { delete(scope, path.0)? }

    /// Writes a rendered template to a place. It is JSON if it starts with `{`, `[` or `"`, and otherwise text.
    #[example(["$.data.line", "<$.data.qty> x <$.data.sku>"], {"qty": 2, "sku": "tea"} => {"qty": 2, "sku": "tea", "line": "2 x tea"})]
    Further fn render(_, #[Target] target: (), #[Template] template: Value) { template }
}

fn delete(scope: &mut Scope<'_>, place: &Place) -> Outcome {
    let was_present = if let Root::Attribute(attribute) = &place.path.root {
        let was_present =
            scope.event.remove_attribute(attribute).map_err(|error| Cause::from(error).blaming(0))?;
        scope.record(place, was_present);
        was_present
    } else if place.path.is_whole_payload() && scope.frame.is_none() {
        scope.event.set_payload(Value::EMPTY_OBJECT);
        true
    } else {
        let spot = scope.select(place, Purpose::Write)?;
        spot.clone().for_each(|position| scope.remove(scope.matches[position]));
        scope.matches.truncate(spot.start);
        !spot.is_empty()
    };
    if was_present { Ok(()) } else { Err(Setback::Needless("there is nothing to delete")) }
}

fn relocate(scope: &mut Scope<'_>, Found(source, value): Found<'_>, target: &Place) -> Outcome {
    let base = scope.matches.len();
    let sources =
        if source.path.root == Root::Data { scope.select(source, Purpose::Write)? } else { base..base };
    let (mut outcome, mut is_written) = (Ok(()), false);
    let mut targets = scope.targets(&target.path);
    while let Some(place) = targets.next(scope) {
        match place.and_then(|place| scope.write(place, true, value)) {
            Ok(()) => is_written = true,
            Err(error) => outcome = Err(Setback::of_write(error, 1)),
        }
    }
    if is_written {
        if let Some(attribute) = source.path.attribute() {
            // One that cannot be removed has been copied.
            _ = scope.event.remove_attribute(attribute);
        } else if target.path.may_lie_within(&source.path) {
            outcome = outcome.and(vacate_around(scope, sources, &target.path, value));
        } else {
            sources.for_each(|position| scope.remove(scope.matches[position]));
        }
    }
    scope.matches.truncate(base);
    outcome
}

/// Removes the sources of a move, but for any that the value has moved into. If it has moved to one place, such
/// a source is left with nothing else in it.
#[cold]
fn vacate_around(scope: &mut Scope<'_>, sources: Spot, target: &Path, value: Value) -> Outcome {
    let Some(data) = scope.data() else { return Ok(()) };
    let mut holders = HashSet::default();
    for position in scope.search(data, &target.segments, Purpose::Write)? {
        let way = scope.event.document.lineage(scope.matches[position]);
        way.take_while(|&node| holders.insert(node)).for_each(drop);
    }
    let (holding, others): (Vec<_>, Vec<_>) =
        scope.matches[sources].iter().partition(|&node| holders.contains(node));
    if target.is_singular() && !holding.is_empty() {
        holding.into_iter().for_each(|node| scope.document().set(node, Value::NULL));
        scope.write_data(&target.segments, false, value).map_err(|error| Setback::of_write(error, 1))?;
    }
    others.into_iter().for_each(|node| scope.remove(node));
    Ok(())
}
