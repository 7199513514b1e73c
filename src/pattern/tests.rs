//! Patterns and replacements against the results that Go's rules give.

use super::*;

fn replaced(pattern: &Pattern, text: &str, replacement: &str) -> String {
    let mut result = String::new();
    pattern.replace(text, &Replacement::new(replacement), |piece| result.push_str(piece));
    result
}

#[test]
fn reads_go_syntax() {
    for (pattern, text, expected) in [
        (r"\d", "7٧", "#٧"),
        (r"[\D]", "7٧", "7#"),
        (r"[^\W\d]", "aé1_", "#é1#"),
        (r"\s", " \u{b}\u{a0}", "#\u{b}\u{a0}"),
        (r"\bt", "été at", "é#é at"),
        (r"\B", "aé", "aé#"),
        (r"\<i\>\_\ ", "<i>_ i", "#i"),
        ("{x}|a{,2}|b{01}|c{1,2,}|d{", "{x} a{,2} b{01} c{1,2,} d{", "# # # # #"),
        ("a{2}b{1,}c{0,1}?", "aabbc", "#c"),
        ("[[a]", "[a]", "##]"),
        ("[]a]|[^]a-z]", "]b1", "#b#"),
        ("[a&&b~~]", "a&~c", "###c"),
        (r"[+--]|[\d-z]|[a-]", ",5yza", "##y##"),
        ("[[:upper:][:^ascii:]]", "aBé", "a##"),
        ("[:alpha:]", "ab:", "#b#"),
        (r"\Qa.*\E+|\Q(", "a.** (", "# #"),
        (r"\101\0\x42\x{e9}\1234", "A\0BéS4", "#"),
        (r"\pL\PL", "é1", "#"),
        (r"\p{^Greek}", "aβ", "#β"),
        (r"[\P{^Greek}]", "aβ", "a#"),
        (r"[a-\x{D800}]|\x{DFFF}", "aA", "#A"),
        ("(?ii)a(?i-i:b)(?)", "Ab AB", "# AB"),
        ("a$", "a\na", "a\n#"),
        ("a*", "baaé", "#b#é#"),
        ("", "", "#"),
    ] {
        assert_eq!(replaced(&Pattern::new(pattern).unwrap(), text, "#"), expected, "{pattern}");
    }
}

#[test]
fn refuses_what_go_refuses() {
    for (pattern, cause) in [
        ("(", "unclosed group"),
        ("[a", "unclosed character class"),
        ("*", "missing expression"),
        ("a*+", "cannot follow another"),
        ("a{1001}", "at most 1000"),
        ("(?=a)", "look-ahead"),
        ("(?x)a", "flags"),
        ("(?P<a b>)", "name"),
        (r"(a)\1", "backreferences"),
        (r"\u0041", "unknown escape"),
        (r"\x{110000}", "code point"),
        (r"\p{Elvish}", "not found"),
        ("[[:vowel:]]", "unknown class"),
        ("[z-a]", "backwards"),
        ("\\", "backslash"),
    ] {
        let message = Pattern::new(pattern).unwrap_err().to_string();
        assert!(message.contains(cause) && !message.contains('\n'), "{pattern}: {message}");
    }
}

#[test]
fn expands_references() {
    let pattern = Pattern::new("(?P<word>a)(b)?|(?<word>c)(?P<2nd>d)").unwrap();
    for (replacement, expected) in [
        ("[$0]", "[ab] [cd]"),
        ("$2$1", "ba "),
        ("$1x|${1}x", "|ax |x"),
        ("$word${2nd}", "a cd"),
        ("$01$9$none", " "),
        ("$$1 $ ${1 ${}", "$1 $ ${1 ${} $1 $ ${1 ${}"),
    ] {
        assert_eq!(replaced(&pattern, "ab cd", replacement), expected, "{replacement}");
    }
}

#[test]
fn finds_addresses_in_prose() {
    let email = Pattern::email().unwrap();
    for (text, expected) in [
        ("Write to ann.lee+news@mail.example.org.", "Write to #."),
        ("<o'brien@example.ie>, 'bo@example.com'", "<#>, '#'"),
        ("zoë@bücher.example или иван@пример.рф", "# или #"),
        (r#""Ann Lee"@example.com root@[192.0.2.1]"#, "# #"),
        ("@ann installed left-pad@1.3.0", "@ann installed left-pad@1.3.0"),
    ] {
        assert_eq!(replaced(&email, text, "#"), expected);
    }
}
