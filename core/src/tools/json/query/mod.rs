//! JSONPath (RFC 9535), over exact JSON and with our bounded patterns.

mod evaluate;
mod parse;
mod regexp;
mod syntax;

use std::fmt::Write;

use crate::Result;
use crate::tools::registry::{Call, List, Raw, Str, Text, record, tool};
use evaluate::{Evaluator, Step};

tool! {
    /// Select values from JSON with a JSONPath query (RFC 9535).
    ///
    /// All of the standard works: slices, unions, descendants, filters, and the functions `length`, `count`,
    /// `value`, `match` and `search`. The last two also take ECMAScript's additions to I-Regexp, such as `\d`.
    /// Numbers compare by their exact value. Each `path` of the result is a query for that value alone: `$.a[0]`,
    /// with brackets around any key that is not a plain name, or `$['a'][0]` with `normalized_paths`.
    QUERY = json_query(Query {
        text: Text,
        /// Such as $.items[?@.price < 10].name
        path: Str,
        normalized_paths: bool = false,
    });
    read_only: true,
    example: r#"{"text": "{\"items\":[{\"n\":\"a\",\"price\":5},{\"n\":\"b\",\"price\":50}]}", "path": "$.items[?@.price < 10].n"}"#,
}

record! {
    struct Hit {
        path: String,
        value: Raw,
    }
}

fn json_query(Query { text, path, normalized_paths }: Query<'_>, call: &mut Call<'_>) -> Result<List<Hit>> {
    let query = parse::parse(path)?;
    let document = super::parse("text", text)?;
    let mut evaluator = Evaluator::new(document.root());
    let mut hits = List::new();
    evaluator.select(&query.segments, document.root(), &mut |steps, value| {
        if hits.len() == call.config.max_matches {
            call.clip_list("matches", hits.len(), "maxMatches");
            return Ok(false);
        }
        hits.push(Hit { path: spell(steps, normalized_paths), value: Raw(value.to_json()) }).map(|()| true)
    })?;
    if let Some(error) = evaluator.regexps.first_invalid {
        call.note(format!("{error}; as the standard asks, it matches nothing"));
    }
    Ok(hits)
}

fn spell(steps: &[Step<'_>], normalized: bool) -> String {
    let mut path = String::with_capacity(48);
    path.push('$');
    for step in steps {
        match step {
            Step::Index(index) => path.extend(["[", itoa::Buffer::new().format(*index), "]"]),
            Step::Key(key) => push_key(&key.text(), normalized, &mut path),
        }
    }
    path
}

fn push_key(key: &str, normalized: bool, path: &mut String) {
    if !normalized && !key.is_empty() && parse::shorthand_len(key) == key.len() {
        return path.extend([".", key]);
    }
    path.push_str("['");
    for c in key.chars() {
        match c {
            '\'' | '\\' => path.extend(['\\', c]),
            '\u{8}' => path.push_str(r"\b"),
            '\u{c}' => path.push_str(r"\f"),
            '\n' | '\r' | '\t' => path.extend(c.escape_default()),
            ..' ' => _ = write!(path, r"\u{:04x}", c as u32),
            _ => path.push(c),
        }
    }
    path.push_str("']");
}
