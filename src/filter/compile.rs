//! Checks a filter as a spec gives it, and compiles it.

use super::{Comparison, Filter, Subject, sql};
use crate::binding::Binder;
use crate::event::Attribute;
use crate::json::{Kind, printable};
use crate::path::Path;
use crate::spec::{Item, Text};

const DIALECTS: [&str; 8] = ["exact", "prefix", "suffix", "not", "all", "any", "sql", "ce_sql"];

impl Filter {
    /// Faults go to the binder, and leave their part of the filter out.
    pub fn compile(item: &Item, binder: &mut Binder<'_>) -> Self {
        let Some(dialects) = item.as_object() else {
            let error = binder
                .diagnostics
                .error(&item.location, format!("a filter is an object, not {}", item.kind()));
            error.hint(r#"for example {"exact": {"type": "com.example.created"}}"#);
            return Self::All(Vec::new());
        };
        let mut parts = Vec::new();
        // A listing of a subscription spells out the dialects that it does not use.
        for (dialect, body) in
            dialects.iter().filter(|(dialect, body)| !is_unused(dialect, body, dialects.len() == 1))
        {
            match dialect.value.as_str() {
                "exact" => parts.extend(comparisons(body, Comparison::Exact, binder)),
                "prefix" => parts.extend(comparisons(body, Comparison::Prefix, binder)),
                "suffix" => parts.extend(comparisons(body, Comparison::Suffix, binder)),
                "not" => parts.push(Self::Not(Box::new(Self::compile(body, binder)))),
                "all" => parts.push(Self::All(list(body, binder))),
                "any" => parts.push(Self::Any(list(body, binder))),
                "sql" | "ce_sql" => parts.extend(expression(body, binder).map(Self::Sql)),
                "cel" => {
                    let error =
                        binder.diagnostics.error(&dialect.location, "`cel` filters are not supported");
                    error.hint("use `exact`, `prefix`, `suffix` or `sql`, or the `if` and `drop` commands");
                }
                other => {
                    let error = binder
                        .diagnostics
                        .error(&dialect.location, format!("unknown filter `{}`", printable(other)));
                    error.hint(format!("the filters are {}", DIALECTS.join(", "))).suggest(other, DIALECTS);
                }
            }
        }
        if parts.len() == 1 { parts.swap_remove(0) } else { Self::All(parts) }
    }
}

fn is_unused(dialect: &Text, body: &Item, is_alone: bool) -> bool {
    let is_empty = match dialect.value.as_str() {
        "sql" | "ce_sql" | "cel" => !is_alone && body.as_text().is_some_and(|text| text.value.is_empty()),
        "not" => body.as_object().is_some_and(<[_]>::is_empty),
        "any" => body.as_array().is_some_and(<[_]>::is_empty),
        _ => false,
    };
    is_empty || body.kind() == Kind::Null
}

fn list(body: &Item, binder: &mut Binder<'_>) -> Vec<Filter> {
    if body.as_array().is_none() {
        binder
            .diagnostics
            .error(&body.location, format!("expected an array of filters, not {}", body.kind()));
    }
    body.as_array().unwrap_or_default().iter().map(|item| Filter::compile(item, binder)).collect()
}

fn comparisons(body: &Item, comparison: Comparison, binder: &mut Binder<'_>) -> Vec<Filter> {
    if body.as_object().is_none() {
        binder
            .diagnostics
            .error(&body.location, format!("expected an object from names to text, not {}", body.kind()));
    }
    let entry = |(name, value): &(Text, Item)| {
        let (subject, text) = (subject(name, binder), value.to_literal().text().into_owned());
        if text.is_empty() || value.kind() == Kind::Null || value.kind().is_container() {
            binder.diagnostics.error(&value.location, "a filter's value must be text that is not empty");
        }
        Some(Filter::Text { subject: subject?, comparison, text })
    };
    body.as_object().unwrap_or_default().iter().filter_map(entry).collect()
}

fn subject(name: &Text, binder: &mut Binder<'_>) -> Option<Subject> {
    if name.value.is_empty() {
        binder.diagnostics.error(&name.location, "a filter's name must not be empty");
        return None;
    }
    if name.value.strip_prefix("data").is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '['])) {
        let path = Path::parse(&format!("$.{}", name.value));
        return path
            .map_err(|error| binder.diagnostics.error(&name.location, error.message).hint = error.hint)
            .ok()
            .map(Subject::Payload);
    }
    if name.value.contains(['.', '$']) {
        let bare = name.value.trim_start_matches(['$', '.']);
        let meant = if bare == name.value { format!("data.{bare}") } else { bare.to_owned() };
        let warning = binder
            .diagnostics
            .warning(&name.location, "this is read as the name of an attribute, not as a path");
        warning.hint(format!("did you mean `{}`?", printable(&meant)));
    }
    let attribute = Attribute::new(&name.value);
    binder.check_known(attribute.name(), &name.location)?;
    Some(Subject::Attribute(attribute.name().clone()))
}

fn expression(body: &Item, binder: &mut Binder<'_>) -> Option<sql::Expression> {
    let Some(text) = body.as_text() else {
        binder
            .diagnostics
            .error(&body.location, format!("expected a CloudEvents SQL expression, not {}", body.kind()));
        return None;
    };
    let parsed = sql::Expression::parse(&text.value);
    let expression = parsed
        .map_err(|error| _ = binder.diagnostics.error(&text.locate(error.range), error.message))
        .ok()?;
    for name in expression.attributes() {
        binder.check_known(name, &text.location)?;
    }
    Some(expression)
}
