//! Answers as text, and comparing them.

use std::fmt::Debug;

use serde_json::Value as Json;
use trueup::json::{Document, Kind, Value};
use wasmtime::{Result, ensure};

/// A function's result in the one spelling that every host's types can be brought to: keys sorted, no empty
/// `disabled`, and no `value` or `arguments`, which only repeat the exact `json`. A receipt stays one string.
pub fn of_function(json: &str) -> String {
    spell(Document::parse(json).unwrap_or_else(|error| panic!("{error}: {json}")).root())
}

fn spell(value: Value<'_>) -> String {
    match value.kind() {
        Kind::String => Json::from(value.text()).to_string(),
        Kind::Array => format!("[{}]", value.items().map(spell).collect::<Vec<_>>().join(",")),
        Kind::Object => {
            let is_kept = |(key, member): &(Value<'_>, Value<'_>)| match &*key.text() {
                "value" | "arguments" => false,
                "disabled" => member.items().next().is_some(),
                _ => true,
            };
            let members = value.members().filter(is_kept);
            let mut members: Vec<_> =
                members.map(|(key, member)| format!("{}:{}", spell(key), spell(member))).collect();
            members.sort();
            format!("{{{}}}", members.join(","))
        }
        _ => value.to_json(),
    }
}

/// All that a run of the command shows.
pub fn of_command(exit: i32, stdout: &[u8], stderr: &[u8]) -> String {
    format!("exit {exit}, stdout {}, stderr {}", stdout.escape_ascii(), stderr.escape_ascii())
}

/// A report on each answer that is not the expected one.
pub fn differences<Q: Debug>(questions: &[Q], expected: &[String], found: &[String]) -> Result<Vec<String>> {
    ensure!(found.len() == questions.len(), "{} answers came for {} requests", found.len(), questions.len());
    let pairs =
        questions.iter().zip(expected.iter().zip(found)).filter(|(_, (expected, found))| expected != found);
    let report = |(question, (expected, found)): (&Q, (&String, &String))| {
        let same = expected.chars().zip(found.chars()).take_while(|(a, b)| a == b).count();
        let near = |answer: &str| answer.chars().skip(same.saturating_sub(100)).take(300).collect::<String>();
        format!("  asked  {question:?}\n  native {}\n  found  {}", near(expected), near(found))
    };
    Ok(pairs.map(report).collect())
}
