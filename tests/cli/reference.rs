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

#[test]
fn help_fits_a_screen() {
    for tool in ["", "check", "explain", "trace", "test", "commands"] {
        let words: Vec<_> = [tool, "--help"].into_iter().filter(|word| !word.is_empty()).collect();
        let help = Sandbox::new().run(&words, "").stdout;
        assert!((5..=45).contains(&help.lines().count()), "{help}");
        assert!(help.lines().all(|line| line.chars().count() <= 80), "{help}");
    }
}

#[test]
fn the_manual_page() {
    let page = Sandbox::new().run(&["man"], "").stdout;
    insta::assert_snapshot!(page.replace(env!("CARGO_PKG_VERSION"), "[version]"));
}

#[test]
fn completions_know_options_and_commands() {
    for (shell, word) in [("bash", "render_array"), ("zsh", "render_array"), ("fish", "max-event-size")] {
        let script = Sandbox::new().run(&["completions", shell], "").stdout;
        assert!(script.contains("vanus") && script.contains(word), "{shell}");
    }
}

#[test]
fn the_schema_outside_the_command_table() {
    let mut schema: serde_json::Value =
        serde_json::from_str(&Sandbox::new().run(&["schema"], "").stdout).unwrap();
    schema["definitions"]["command"].take();
    insta::assert_snapshot!(format!("{schema:#}"));
}
