//! Markdown: the specifications, edits by example, and their properties.

mod conformance;
mod edits;
mod properties;
mod reading;

use serde_json::Value;
use trueup::Result;
use trueup::edit::Plan;
use trueup::tools::{self, Config};

fn call(tool: &str, source: &str, mut arguments: Value) -> Result<Value> {
    arguments["source"] = source.into();
    let output = tools::call(tool, &arguments.to_string(), &Config::default())?;
    Ok(serde_json::from_str(&output.result_json()).unwrap())
}

/// The text after the plan of `plan_markdown_TOOL`, which must undo exactly.
fn edited(tool: &str, source: &str, arguments: Value) -> Result<String> {
    let plan: Plan =
        serde_json::from_value(call(&format!("plan_markdown_{tool}"), source, arguments)?).unwrap();
    let applied = plan.apply_reversibly(source).unwrap();
    assert_eq!(applied.inverse.apply(&applied.text).unwrap(), source);
    Ok(applied.text)
}

/// The ways in which people save the same text.
const HABITS: [fn(&str) -> String; 5] = [
    |text| text.into(),
    |text| text.replace('\n', "\r\n"),
    |text| text.replace('\n', "\r"),
    |text| format!("\u{feff}{text}"),
    |text| text.strip_suffix('\n').unwrap_or(text).into(),
];
