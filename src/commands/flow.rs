//! Commands that steer other commands, or decide the event's fate. The plan runs them as its own nodes.

use super::Flow;
use super::argument::Rest;

commands! {
    "Flow"

    /// Runs commands on each element of an array. Inside, `$.data` is the element and `@.name` a member of it,
    /// while attributes and variables are still the event's. A lone string, number or boolean becomes an array of one.
    #[example(["$.data.items", ["math_mul", "@.sum", "@.qty", "@.cents"]], {"items": [{"qty": 2, "cents": 150}]} =>
        {"items": [{"qty": 2, "cents": 150, "sum": 300}]})]
    Vanus flow array_foreach(_, #[Select] path: (), #[Command] command: Rest<()>) { Flow::ForEach }

    /// Runs commands on the JSON that a string holds, and stores it as a string again. Inside, `$.data` is
    /// that JSON. An object or array is edited as it is.
    #[example(["$.data.body", ["delete", "@.token"]], {"body": "{\"id\": 1, \"token\": \"t\"}"} => {"body": "{\"id\":1}"})]
    Guarded flow within_json(_, #[Select] path: (), #[Command] command: Rest<()>) { Flow::WithinJson }

    /// Runs commands if a condition holds. The condition is `[left, op, right]`, with `==`, `!=`, `<`, `<=`, `>`,
    /// `>=`, `contains` or `matches`, or else `[path, "exists"]` or `[path, "missing"]`. A number is compared
    /// by its exact value, also with a string that spells one, and null equals only null. All else is equal if its
    /// text is. Two strings are ordered as numbers if both spell one, and otherwise by their characters. `contains`
    /// finds an element in an array, or else text in text. If a side is absent, only `!=` holds.
    #[example([["$.data.qty", ">", 9], ["set", "$.data.bulk", true]], {"qty": 12} => {"qty": 12, "bulk": true})]
    Further flow if(_, #[Condition] condition: (), #[Command] command: Rest<()>) { Flow::If }

    /// Leaves the event out of the output. That is no error.
    #[example([], {"level": "debug"} =>)]
    Further flow drop(_) { Flow::Drop }

    /// Makes an event of each element of an array, with the element in the array's place. Each `id` gains `-0`,
    /// `-1` and so on, and later commands run on each event. It cannot stand inside another command.
    #[example(event ["$.data.item"], {"id": "7", "data": {"item": ["tea", "jam"]}} =>
        {"id": "7-0", "data": {"item": "tea"}}, {"id": "7-1", "data": {"item": "jam"}})]
    Further flow explode(_, #[Select] path: ()) { Flow::Explode }

    /// Runs the `fn apply(event)` of a Rhai script, which edits the event in place. The script is the name of a
    /// file, relative to the spec, or `{"source": "..."}`.
    #[example([{"source": "fn apply(event) { for user in event.data.users { user.name = user.name.sub_string(0, 1); } }"}],
        {"users": [{"name": "Ada", "hours": 20.0}]} => {"users": [{"name": "A", "hours": 20.0}]})]
    Guarded flow script(_, script: ()) { Flow::Script }
}
