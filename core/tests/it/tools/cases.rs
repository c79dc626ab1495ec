//! The cases in `tests/cases/tools.jsonl`. Each has `tool` and `arguments`, perhaps a `config`, and then what is
//! expected: some of the `error`, or some of the `result` with `truncated` and words of each of its `notes`.

use trueup::json::{Document, Kind, Value};
use trueup::tools::{self, Config};

const CASES: &str = include_str!("../../../../tests/cases/tools.jsonl");

/// Whether `found` is `expected`, but for members that `expected` leaves out.
fn includes(found: Value<'_>, expected: Value<'_>) -> bool {
    match expected.kind() {
        kind if kind != found.kind() => false,
        Kind::Object => expected
            .members()
            .all(|(key, value)| found.get(&key.text()).is_some_and(|it| includes(it, value))),
        Kind::Array => {
            found.items().count() == expected.items().count()
                && found.items().zip(expected.items()).all(|(found, expected)| includes(found, expected))
        }
        _ => found.equals(expected),
    }
}

fn check(line: &str) -> Result<(), String> {
    let case = Document::parse(line).unwrap();
    let member = |name| case.root().get(name);
    let config = Config::default().with_json(&member("config").map_or("{}".into(), Value::to_json)).unwrap();
    let outcome =
        tools::call(&member("tool").unwrap().text(), &member("arguments").unwrap().to_json(), &config);
    let (found, expected) = match &outcome {
        Ok(output) => (output.result_json(), member("result")),
        Err(error) => (serde_json::to_string(error).unwrap(), member("error")),
    };
    let meta = outcome.map(|output| output.meta().clone()).unwrap_or_default();
    let notes: Vec<_> = member("notes").into_iter().flat_map(Value::items).map(Value::text).collect();
    let passes = expected.is_some_and(|expected| includes(Document::parse(&found).unwrap().root(), expected))
        && meta.truncated == member("truncated").is_some()
        && meta.notes.len() == notes.len()
        && meta.notes.iter().zip(notes).all(|(note, words)| note.contains(&*words));
    if passes { Ok(()) } else { Err(format!("{line}\n  gave {found} {meta:?}")) }
}

#[test]
fn every_case_gives_what_it_expects() {
    let failures: Vec<_> = CASES.lines().filter_map(|line| check(line).err()).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
