//! Expressions against one event, and the faults that the parser reports.

use super::*;

fn passes(text: &str) -> bool {
    Expression::parse(text).unwrap().passes(&|name| match name {
        "type" => Some(Scalar::String("shop.order.paid".into())),
        "city" => Some(Scalar::String("Zürich".into())),
        "retries" => Some(Scalar::Integer(3)),
        "2fa" => Some(Scalar::Boolean(true)),
        _ => None,
    })
}

#[test]
fn true_expressions_pass() {
    for text in [
        "TYPE = 'shop.order.paid' and 2fa",
        "retries-1 = 2 AND 20 - 6 - 2 * retries = +8 AND -7 / 2 = -3 AND -7 % 2 = -1",
        "-2147483648 % -1 = 0",
        "retries = '3' AND '03' = retries AND '10' > '9'",
        "NOT EXISTS region AND EXISTS city",
        "2fa OR region = 'eu'",
        "NOT (FALSE AND FALSE OR TRUE)",
        "TRUE XOR TRUE XOR TRUE",
        "type LIKE 'shop.%' AND city LIKE 'Z_rich' AND type NOT LIKE 'shop_'",
        r"'5%.*' LIKE '_\%.*' AND 'a.b' LIKE 'a.%' AND 'a\' NOT LIKE ' LIKE '%'",
        "retries IN (1, '3') AND city NOT IN ('Bern')",
        r#"'it''s' = "it's" AND 'it\'s' = "it's" AND '' = """#,
        "LENGTH(city) = 6 AND LEFT(city, 2) = 'Zü' AND right(UPPER(city), 5) = 'ÜRICH'",
        "SUBSTRING(city, -5, 2) = 'ür' AND SUBSTRING(city, 6) = 'h' AND SUBSTRING(city, 0) = ''",
        "CONCAT_WS('/', retries, 2fa, TRIM(' x ')) = '3/true/x' AND CONCAT() = ''",
        "BOOL(retries) AND INT('-4') = -ABS(4)",
    ] {
        assert!(passes(text), "{text}");
    }
}

#[test]
fn an_error_passes_neither_way() {
    for text in [
        "region = 'eu'",
        "region = 'eu' OR TRUE",
        "1 / 0 = 0",
        "2147483647 + 1 > 0",
        "- -2147483648 > 0",
        "city > 1",
        "retries",
        "LEFT(city, -1) = city",
        "SUBSTRING(city, 7) = ''",
    ] {
        assert!(!passes(text) && !passes(&format!("NOT ({text})")), "{text}");
    }
    assert!(!passes("'true'"));
}

#[test]
fn faults_point_at_their_cause() {
    for (text, at, message) in [
        ("", "", "expected a value"),
        ("a = AND b", "AND", "expected a value"),
        ("a é", "é", "expected an operator"),
        ("(a", "", "expected an operator or `)`"),
        ("a IN ()", ")", "expected a value"),
        ("a NOT b", "b", "expected `LIKE` or `IN`"),
        ("a LIKE b", "b", "expected a pattern in quotes"),
        ("a = 'b", "'", "this string is never closed"),
        ("a = 2147483648", "2147483648", "an integer must fit in 32 bits"),
        ("trace_id = 1", "trace_id", "an attribute's name holds only letters and digits"),
        ("lenght(a)", "lenght", "unknown function `lenght`; did you mean `LENGTH`?"),
        ("now()", "now", "unknown function `now`"),
        ("substring(a)", "substring", "`SUBSTRING` takes 2 or 3 arguments, not 1"),
    ] {
        let error = Expression::parse(text).unwrap_err();
        assert_eq!((&text[error.range], error.message.as_str()), (at, message), "{text}");
    }
}

#[test]
fn nesting_is_limited() {
    for (open, close) in [("(", ")"), ("NOT ", ""), ("BOOL(", ")"), ("TRUE AND 1 = 1 * TRUE IN (", ")")] {
        let nest = |depth| format!("{}TRUE{}", open.repeat(depth), close.repeat(depth));
        assert!(passes(&nest(64)));
        assert!(Expression::parse(&nest(65)).unwrap_err().message.contains("nested"));
    }
}

#[test]
fn flat_chains_are_not_limited() {
    assert!(passes(&format!("{}2fa", "retries = 0 OR ".repeat(10_000))));
    assert!(passes(&format!("0{} = 10000", " + 1".repeat(10_000))));
    assert!(passes(&format!("TRUE{}", " IN (TRUE)".repeat(10_000))));
}

#[test]
fn work_is_never_exponential() {
    assert!(!passes(&format!("'{}' LIKE '{}b'", "a".repeat(500), "%a".repeat(50))));
    assert!(!passes(&format!("{}'x'{} != ''", "CONCAT_WS(".repeat(60), ", 1, 2, 3)".repeat(60))));
}

#[test]
fn lists_its_attributes() {
    let expression = Expression::parse("Type = LOWER(source) OR EXISTS region OR type = 'id'").unwrap();
    assert_eq!(expression.attributes(), ["region", "source", "type"]);
}
