//! The pages that cetr generates.

use crate::sandbox::Sandbox;

#[test]
fn the_page_of_commands_is_current() {
    let generated = Sandbox::new().run(&["commands", "--markdown"], "").stdout;
    assert!(
        generated.lines().eq(include_str!("../../docs/commands.md").lines()),
        "docs/commands.md is stale; run `cargo run -- commands --markdown > docs/commands.md`"
    );
}
