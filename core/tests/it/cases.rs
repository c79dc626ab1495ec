//! The case files in `tests/cases`.

use std::path::Path;

use trueup::json::{Document, Value};

/// Cases that are refused although their label has an answer. None of them may turn wrong.
const KNOWN_MISSES: [(&str, &str); 6] = [
    // A stray quote before an item reads as the start of a stringified one.
    ("recovery", "report-066"),
    // `footware` is two edits from `footwear`.
    ("recovery", "report-083"),
    // Prose that ends in `"}` looks like the tail of the value.
    ("recovery", "trap-023"),
    // A sentence with a comma, for a list, may be one item or two.
    ("recovery", "trap-086"),
    // No key is moved for a tool that changes things.
    ("tool-calls", "trap-060"),
    // `\b` running into a word is ambiguous by rule.
    ("tool-calls", "trap-080"),
];

/// Runs `check` on each case of every file whose name starts with `prefix`, and fails with all that it
/// finds wrong.
pub fn check_all(prefix: &str, check: impl Fn(Value<'_>) -> Result<(), String>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/cases");
    let (mut total, mut failures) = (0, Vec::new());
    for path in crate::suites::files(&folder) {
        if !path.file_name().unwrap().to_str().unwrap().starts_with(prefix) {
            continue;
        }
        for line in std::fs::read_to_string(&path).unwrap().lines() {
            let document = Document::parse(line).unwrap();
            let case = document.root();
            total += 1;
            let is_excused = |why: &str| {
                why.starts_with("missed")
                    && KNOWN_MISSES
                        .iter()
                        .any(|&(file, id)| file == prefix && case.get("id").unwrap().text() == id)
            };
            if let Err(why) = check(case)
                && !is_excused(&why)
            {
                let field = |name| case.get(name).unwrap();
                failures.push(format!(
                    "{} {why}\n  input  {:?}\n  expect {:?}",
                    field("id").text(),
                    field("input"),
                    field("expect")
                ));
            }
        }
    }
    assert!(total > 0, "no cases start with {prefix}");
    assert!(failures.is_empty(), "{}\n{} of {total} cases failed", failures.join("\n"), failures.len());
}

pub fn same_json(json: &str, expected: Value<'_>) -> bool {
    Document::parse(json).unwrap().root().equals(expected)
}

/// How often a seeded property tries. `TRUEUP_ROUNDS=100` makes a long run a hundred times as thorough.
pub fn rounds(usual: usize) -> usize {
    usual * std::env::var("TRUEUP_ROUNDS").map_or(1, |factor| factor.parse().unwrap())
}
