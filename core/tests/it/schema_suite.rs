//! The JSON Schema Test Suite. Cases stay text throughout, since some numbers do not fit a double.

use std::path::Path;

use trueup::json::Document;
use trueup::{Draft, Schema, SchemaOptions};

use crate::suites;

/// The optional files in which some cases do not pass. docs/conformance.md has the reasons.
const EXCEPTIONS: &[&str] = &[
    "draft2020-12/optional/cross-draft.json",
    "draft7/optional/cross-draft.json",
    "draft7/optional/content.json",
];

#[derive(Debug, Default, PartialEq)]
struct Tally {
    passed: usize,
    excepted: usize,
}

/// Visits the name and the text of each file that lies directly in one folder of each draft.
fn each_file(folder: &str, mut visit: impl FnMut(&str, &str, &SchemaOptions<'_>)) -> Option<()> {
    let suite = suites::locate("json-schema")?;
    let name_in =
        |folder: &Path, path: &Path| path.strip_prefix(folder).unwrap().to_string_lossy().replace('\\', "/");
    let read = |path: &Path| std::fs::read_to_string(path).unwrap();
    let remotes = suite.join("remotes");
    let remote = |path: &Path| (format!("http://localhost:1234/{}", name_in(&remotes, path)), read(path));
    let remotes: Vec<_> = suites::files(&remotes).iter().map(|path| remote(path)).collect();
    let resources: Vec<_> = remotes.iter().map(|(uri, text)| (uri.as_str(), text.as_str())).collect();

    for (name, draft) in [("draft2020-12", Draft::Draft2020_12), ("draft7", Draft::Draft07)] {
        let options = SchemaOptions {
            resources: &resources,
            draft: Some(draft),
            assert_formats: folder.ends_with("format"),
        };
        let folder = suite.join("tests").join(name).join(folder);
        for path in suites::files(&folder).iter().filter(|path| path.parent() == Some(&folder)) {
            visit(&name_in(&suite.join("tests"), path), &read(path), &options);
        }
    }
    Some(())
}

fn run(folder: &str) -> Option<Tally> {
    let (mut tally, mut surprises) = (Tally::default(), Vec::new());
    each_file(folder, |name, text, options| {
        for (case, passed) in run_file(text, options) {
            let case = format!("{name}: {case}");
            match (passed, EXCEPTIONS.iter().any(|start| case.starts_with(start))) {
                (true, _) => tally.passed += 1,
                (false, true) => tally.excepted += 1,
                (false, false) => surprises.push(case),
            }
        }
    })?;
    assert!(surprises.is_empty(), "{}", surprises.join("\n"));
    Some(tally)
}

fn run_file(text: &str, options: &SchemaOptions<'_>) -> Vec<(String, bool)> {
    let mut results = Vec::new();
    for group in Document::parse(text).unwrap().root().items() {
        let schema = Schema::compile_with(&group.get("schema").unwrap().to_json(), options);
        for case in group.get("tests").unwrap().items() {
            let data = case.get("data").unwrap().to_json();
            let verdict = schema.clone().and_then(|schema| schema.validate(&data)).map(|result| result.valid);
            let [group_name, case_name] = [group, case].map(|value| value.get("description").unwrap().text());
            let passed = verdict == Ok(case.get("valid").unwrap().as_bool().unwrap());
            results.push((format!("{group_name}: {case_name}: {data} gave {verdict:?}"), passed));
        }
    }
    results
}

#[test]
fn required_cases() {
    let Some(tally) = run("") else { return };
    assert_eq!(tally, Tally { passed: 2226, excepted: 0 });
}

#[test]
fn optional_cases() {
    let Some(tally) = run("optional") else { return };
    assert_eq!(tally, Tally { passed: 273, excepted: 7 });
}

#[test]
fn format_cases() {
    let Some(tally) = run("optional/format") else { return };
    assert_eq!(tally, Tally { passed: 1440, excepted: 0 });
}

#[test]
fn schemas_with_a_valid_instance_have_a_witness() {
    let (mut satisfiable, mut found) = (0, 0);
    for folder in ["", "optional", "optional/format"] {
        each_file(folder, |_, text, options| {
            for group in Document::parse(text).unwrap().root().items() {
                let text = group.get("schema").unwrap().to_json();
                let has_instance = group
                    .get("tests")
                    .unwrap()
                    .items()
                    .any(|case| case.get("valid").unwrap().as_bool().unwrap());
                if let (true, Ok(schema)) = (has_instance, Schema::compile_with(&text, options)) {
                    satisfiable += 1;
                    found += usize::from(crate::witness::is_found(&schema, &text));
                }
            }
        });
    }
    println!("{found} of {satisfiable}");
    assert!(found * 100 >= satisfiable * 95);
}
