//! Models' turns with model-labelled calls.

use trueup::Schema;
use trueup::calls::{CallOptions, ToolCallStream, Toolset, Turn, recover_tool_calls};
use trueup::json::{Document, Value};

use crate::cases::{check_all, rounds, same_json};
use crate::random::Random;
use crate::recovery_properties::mangle;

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

/// Pushes a text in random pieces, and checks what was released against the end.
pub fn stream_in_pieces(text: &str, tools: &Toolset, random: &mut Random) -> Result<Turn, String> {
    let mut stream = ToolCallStream::new(tools, CallOptions::default()).unwrap();
    let (mut content, mut reasoning, mut rest) = (String::new(), String::new(), text);
    let longest = *random.pick(&[1, 4, 30]);
    while !rest.is_empty() {
        let chunk;
        (chunk, rest) = rest.split_at(rest.ceil_char_boundary((1 + random.below(longest)).min(rest.len())));
        let released = stream.push(chunk).unwrap();
        if released.starts_over {
            (content, reasoning) = Default::default();
        }
        content += &released.content;
        reasoning += &released.reasoning;
    }
    let turn = stream.end(None).unwrap();
    if turn.content.starts_with(&content) && turn.reasoning.starts_with(&reasoning) {
        return Ok(turn);
    }
    Err(format!("released {content:?} and {reasoning:?} of {:?} and {:?}", turn.content, turn.reasoning))
}

#[test]
fn a_stream_releases_only_what_the_whole_text_gives() {
    check_all("tool-calls", |case| {
        let (input, tools) = (case.get("input").unwrap().text(), tools_of(case));
        let whole = recover_tool_calls(&input, &tools, &Default::default()).unwrap();
        let mut random = Random::new(3);
        (0..8).try_for_each(|_| {
            if stream_in_pieces(&input, &tools, &mut random)? == whole {
                Ok(())
            } else {
                Err("differs".into())
            }
        })
    });
}

#[test]
fn whatever_is_offered_fits_its_tool() {
    check_all("tool-calls", |case| {
        let (input, tools) = (case.get("input").unwrap().text(), tools_of(case));
        let declared: Vec<_> =
            case.get("tools").unwrap().items().map(|tool| tool.get("function").unwrap_or(tool)).collect();
        let mut random = Random::new(input.len() as u64);
        (0..rounds(60)).try_for_each(|_| {
            let text = mangle(&input, &mut random);
            let run = std::panic::AssertUnwindSafe(|| {
                let _ = stream_in_pieces(&text, &tools, &mut random);
                recover_tool_calls(&text, &tools, &Default::default()).unwrap()
            });
            let turn = std::panic::catch_unwind(run).map_err(|_| format!("panicked on {text:?}"))?;
            let is_sound = turn.calls.iter().all(|call| {
                let tool =
                    declared.iter().find(|tool| tool.get("name").unwrap().text() == call.name).unwrap();
                let schema =
                    ["parameters", "input_schema", "inputSchema"].iter().find_map(|key| tool.get(key));
                let mut spans = call
                    .repairs
                    .iter()
                    .flat_map(|repair| &repair.places)
                    .map(|place| place.start..place.end)
                    .chain([call.span.clone()]);
                Document::parse(&call.json).is_ok()
                    && schema.is_none_or(|schema| {
                        Schema::compile(&schema.to_json()).unwrap().validate(&call.json).unwrap().valid
                    })
                    && spans.all(|span| text.get(span).is_some())
            });
            if is_sound { Ok(()) } else { Err(format!("{:?} from {text:?}", turn.calls)) }
        })
    });
}
