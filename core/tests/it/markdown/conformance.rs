//! The examples of the CommonMark and GFM specifications.

use serde_json::{Value, json};
use trueup::markdown::Outline;

use super::{HABITS, call, edited};
use crate::suites;

fn examples(suite: &str) -> Option<Vec<Value>> {
    let text = std::fs::read_to_string(suites::locate(suite)?.join("examples.jsonl")).unwrap();
    Some(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

fn assert_rendered(examples: &[Value], dialect: &str) {
    let failure = |(example, habit): (&Value, fn(&str) -> String)| {
        let source = habit(example["markdown"].as_str().unwrap());
        let html = call("render_markdown", &source, json!({"dialect": dialect, "raw": true})).unwrap();
        (html != example["html"]).then(|| format!("{source:?} gave {html} in {example}"))
    };
    let saved = examples.iter().flat_map(|example| HABITS.map(|habit| (example, habit)));
    let failures: Vec<_> = saved.filter_map(failure).collect();
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn every_commonmark_example_renders_exactly() {
    let Some(examples) = examples("commonmark") else { return };
    assert_eq!(examples.len(), 652);
    assert_rendered(&examples, "commonmark");
}

#[test]
fn every_gfm_extension_example_renders_exactly() {
    let Some(mut examples) = examples("gfm") else { return };
    examples.retain(|example| example.get("extensions").is_some());
    assert_eq!(examples.len(), 24);
    assert_rendered(&examples, "gfm");
}

#[test]
fn every_definition_in_the_examples_can_be_inlined() {
    for example in examples("commonmark").unwrap_or_default() {
        let source = example["markdown"].as_str().unwrap();
        let outline = Outline::parse(source).unwrap();
        for (block, _) in outline.definitions() {
            let text =
                edited("structure", source, json!({"op": "reference_remove", "path": outline.path(block)}));
            let text = text.unwrap_or_else(|error| panic!("{source:?}: {error}"));
            let html = call("render_markdown", &text, json!({"dialect": "commonmark", "raw": true})).unwrap();
            assert_eq!(html, example["html"], "{text:?}");
        }
    }
}
