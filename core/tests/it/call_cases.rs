//! Models' turns with model-labelled calls.

use trueup::calls::{Toolset, recover_tool_calls};
use trueup::json::Value;

use crate::cases::{check_all, same_json};
use crate::rules::streams::check_turn;

fn tools_of(case: Value<'_>) -> Toolset {
    Toolset::compile(&case.get("tools").unwrap().to_json()).unwrap()
}

#[test]
fn every_case_gives_its_calls_and_no_other() {
    check_all("tool-calls", |case| {
        let turn =
            recover_tool_calls(&case.get("input").unwrap().text(), &tools_of(case), &Default::default())
                .unwrap();
        let expected: Vec<_> = case.get("expect").unwrap().get("calls").unwrap().items().collect();
        let mut rest = expected.iter();
        let is_sound = turn.calls.iter().all(|call| {
            rest.any(|wanted| {
                wanted.get("name").unwrap().text() == call.name
                    && same_json(&call.json, wanted.get("arguments").unwrap())
            })
        });
        let kind = case.get("kind").unwrap().text();
        let calls: Vec<_> = turn.calls.iter().map(|call| (&call.name, &call.json, &call.dialect)).collect();
        let found = format!(
            "{calls:?} {:?} content {:?}",
            turn.rejected.iter().map(|why| &why.message).collect::<Vec<_>>(),
            turn.content
        );
        let is_refusal = ["truncated", "unknown", "invalid"].iter().any(|word| kind.starts_with(word));
        let is_clean = kind.starts_with("clean");
        let dialect = case.get("dialect").unwrap().text();
        match () {
            () if !is_sound => Err(format!("WRONG {found}")),
            () if turn.calls.len() < expected.len() => Err(format!("missed {found}")),
            () if is_refusal && turn.rejected.is_empty() => Err(format!("unreported {found}")),
            () if !expected.is_empty() && !is_refusal && !turn.rejected.is_empty() && is_clean => {
                Err(format!("spurious {found}"))
            }
            () if is_clean
                && ["</", "<|", "<｜", "[e~[", "\"name\"", "tool_c"]
                    .iter()
                    .any(|markup| turn.content.contains(markup)) =>
            {
                Err(format!("markup in content {found}"))
            }
            () if is_clean && turn.calls.iter().any(|call| call.dialect != dialect) => {
                Err(format!("not {dialect}: {found}"))
            }
            () => Ok(()),
        }
    });
}

#[test]
fn a_stream_releases_only_what_the_whole_text_gives() {
    check_all("tool-calls", |case| {
        let input = case.get("input").unwrap().text();
        // Each ending cuts the text into other pieces.
        (0..8).try_for_each(|blanks| match check_turn(&format!("{input}{:blanks$}", ""), &tools_of(case)) {
            Some((_, true)) => Ok(()),
            _ => Err("released other text".into()),
        })
    });
}
