//! The edits in `tests/cases/markdown.jsonl`. Each has `tool` and `arguments`, and then the edited `text`
//! or the `code` of the refusal.

use serde_json::Value;

use super::{HABITS, edited};

const CASES: &str = include_str!("../../../../tests/cases/markdown.jsonl");

#[test]
fn every_edit_gives_its_text_however_the_file_was_saved() {
    let mut failures = Vec::new();
    for (line, habit) in CASES.lines().flat_map(|line| HABITS.map(|habit| (line, habit))) {
        let case: Value = serde_json::from_str(line).unwrap();
        let source = habit(case["arguments"]["source"].as_str().unwrap());
        let tool = case["tool"].as_str().unwrap().trim_start_matches("plan_markdown_");
        let found = edited(tool, &source, case["arguments"].clone());
        let expected = case["text"].as_str().map(habit).ok_or(case["code"].as_str());
        if found.clone().map_err(|error| Some(error.code().as_str())) != expected {
            failures.push(format!("{line}\n  {source:?} gave {found:?}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
