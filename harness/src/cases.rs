//! The case files as requests. What they expect is for other tests to check.

use std::fs;
use std::path::Path;

use trueup::json::{Document, Value};
use trueup::tools;
use wasmtime::{Result, ensure, format_err};

use crate::request::Request;

/// A request for each line of every `.jsonl` file in `folder`.
pub fn load(folder: &Path) -> Result<Vec<Request>> {
    let mut paths = fs::read_dir(folder)?.map(|file| Ok(file?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "jsonl"));
    paths.sort();
    let mut requests = Vec::new();
    for path in paths {
        for line in fs::read_to_string(&path)?.lines() {
            let request = request_of(Document::parse(line)?.root());
            requests.push(
                request
                    .ok_or_else(|| format_err!("{} has a case of no known form: {line}", path.display()))?,
            );
        }
    }
    Ok(requests)
}

fn request_of(case: Value<'_>) -> Option<Request> {
    let text = |key| case.get(key).map(|value| value.text().into_owned());
    let json = |key| case.get(key).map(Value::to_json);
    Some(if let Some(tool) = text("tool") {
        // Arguments that are not JSON stand in a string.
        let arguments = case.get("arguments")?;
        let arguments = arguments.as_str().map_or_else(|| arguments.to_json(), Into::into);
        Request::Call { tool, arguments, config: json("config") }
    } else if let Some(tools) = json("tools") {
        Request::RecoverToolCalls { text: text("input")?, tools, stop: "unknown" }
    } else {
        Request::Recover {
            text: text("input")?,
            schema: json("schema"),
            effort: "standard",
            allow_guesses: false,
        }
    })
}

pub fn check_every_tool_has_one(cases: &[Request]) -> Result<()> {
    let has_case =
        |name: &&str| cases.iter().any(|case| matches!(case, Request::Call { tool, .. } if tool == name));
    let missing: Vec<_> = tools::list().map(|tool| tool.name()).filter(|name| !has_case(name)).collect();
    ensure!(missing.is_empty(), "tests/cases has no case for {}", missing.join(", "));
    Ok(())
}
