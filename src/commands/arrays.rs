//! Commands that measure arrays, or make something of each element.

use super::argument::{At, Opened, Tree, Unrendered};
use super::{Cause, Outcome, Setback};
use crate::binding::{Reference, Scope};
use crate::json::{Kind, Name, NodeId, Number, Value};
use crate::path::{self, Path, Segment, Selector};

commands! {
    "Arrays"

    /// Writes the number of characters in a string, elements in an array, or members in an object.
    #[example(["$.data.count", "$.data.tags"], {"tags": ["a", "b"]} => {"tags": ["a", "b"], "count": 2})]
    Vanus fn length(cx, #[Target] target: (), value: Opened) {
        let length = match cx.document.kind(value.0) {
            Kind::String => cx.document.unedited(value.0).map_or(0, |text| cx.document.text(text).chars().count()),
            Kind::Array | Kind::Object => cx.document.visible_children(value.0).len(),
            found => Err(Cause::Type { wanted: "a string, an array or an object", found }.blaming(1))?,
        };
        Number::Integer(length as i128)
    }

    /// Writes an array that has the text once for each element of the source. In the text, `<@.name>` is
    /// a member of the element, and `<@>` is the element itself.
    #[example(["$.data.items", "$.data.items", "<@.qty> x <@.sku>"], {"items": [{"qty": 2, "sku": "tea"}]} => {"items": ["2 x tea"]})]
    Vanus act render_array(scope, #[Target] target: (), #[Source] source: Tree, #[ElementTemplate] text: Unrendered) {
        let (array, outer) = (source.0, scope.frame);
        let count = if scope.document().kind(array) == Kind::Array { scope.document().children(array).len() } else { 0 };
        if count == 0 {
            Err(Setback::Skipped("the source has no elements"))?;
        }
        let mut read = |scope: &mut Scope<'_>, reference: &Reference| scope.read(reference).filter(|value| value.kind() != Kind::Null);
        let rendered = scope.build(|scope, out| out.array(|out| {
            for position in 0..count {
                scope.frame = Some(scope.document().children(array)[position]);
                text.0.render_into(scope, out, &mut read);
            }
        }));
        scope.frame = outer;
        rendered
    }

    /// Copies each element to a member of its own: `prefix-0`, `prefix-1` and so on.
    #[example(["$.data.tags", "$.data.tag"], {"tags": ["a", "b"]} => {"tags": ["a", "b"], "tag-0": "a", "tag-1": "b"})]
    Vanus act unfold_array(scope, #[Source] source: Opened, #[Prefix] prefix: At) { unfold(scope, source.0, &prefix.0.path)? }
}

fn unfold(scope: &mut Scope<'_>, list: NodeId, prefix: &Path) -> Outcome {
    let document = scope.document();
    let elements = match document.kind(list) {
        Kind::Array => document.children(list),
        Kind::Object => return Err(Cause::Type { wanted: "an array", found: Kind::Object }.blaming(0)),
        _ => &[list],
    };
    let values: Vec<Value> = elements.iter().filter_map(|&element| document.unedited(element)).collect();
    let (last, way) = prefix.segments.split_last().ok_or(Cause::NOT_A_MEMBER.blaming(1))?;
    let Some(Selector::Name(stem)) = last.singular() else { return Err(Cause::NOT_A_MEMBER.blaming(1)) };
    let stem: &str = stem;
    let Some(&first) = values.first() else { return Ok(()) };
    // Writing the first makes the way. The rest go straight into the object, or each would search it anew.
    let steps = [way, &[Segment::child(Selector::name(&format!("{stem}-0")))]].concat();
    scope.write_data(&steps, false, first).map_err(|error| Setback::of_write(error, 1))?;
    let Some(object) = scope.data().and_then(|data| path::get(scope.document(), data, way)) else {
        return Ok(());
    };
    let (document, mut is_written, mut name) =
        (scope.document(), vec![false; values.len()], format!("{stem}-"));
    for position in 0..document.open(object).len() {
        let member = document.children(object)[position];
        let index = document.name(member).strip_prefix(&name).and_then(|digits| {
            digits
                .parse::<usize>()
                .ok()
                .filter(|index| *index < values.len() && itoa::Buffer::new().format(*index) == digits)
        });
        if let Some(index) = index {
            document.set(member, values[index]);
            is_written[index] = true;
        }
    }
    for index in (0..values.len()).filter(|&index| !is_written[index]) {
        name.replace_range(stem.len() + 1.., itoa::Buffer::new().format(index));
        document.append(object, Some(&Name::new(&name)), values[index]);
    }
    Ok(())
}
