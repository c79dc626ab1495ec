//! The rules for tool calls, over the real calls in every dialect.

use trueup::ErrorCode;
use trueup::calls::{
    Dialects, ToolCall, Toolset, Turn, emit_tool_calls, recover_tool_calls, repair_tool_call,
};

use crate::cases::same_json;
use crate::real_calls::{self, RealCall};
use crate::rules::streams::check_turn;

const SAVE_NOTE: &str =
    r#"{"name": "save_note", "input_schema": {"properties": {"text": {"type": "string"}}}}"#;

struct Sample<'a> {
    real: &'a RealCall,
    tools: &'a Toolset,
    dialect: &'a str,
    text: &'a str,
}

impl Sample<'_> {
    fn recover(&self, text: &str) -> Turn {
        recover_tool_calls(text, self.tools, &Default::default()).unwrap()
    }
}

fn call_of(name: &str, json: String) -> ToolCall {
    ToolCall { name: name.into(), json, ..Default::default() }
}

/// Checks every `step`th pair of a real call and a dialect that can spell it, and says how many could not be spelled.
fn check_samples(step: usize, mut check: impl FnMut(&Sample<'_>) -> Result<(), String>) -> usize {
    let (dialects, mut failures, mut unspellable, mut count) = (Dialects::default(), Vec::new(), 0, 0);
    for real in real_calls::load().unwrap_or_default() {
        let (name, schema) = (real.field("name"), real.field("schema"));
        let tools =
            &Toolset::compile(&format!(r#"[{{"name": {name:?}, "input_schema": {schema:?}}}, {SAVE_NOTE}]"#))
                .unwrap();
        for dialect in dialects.all().map(|dialect| dialect.id.as_str()) {
            count += 1;
            if count % step != 0 {
                continue;
            }
            match emit_tool_calls(
                &[call_of(&name.text(), real.arguments().to_json())],
                dialect,
                Some(tools),
                &Default::default(),
            ) {
                Ok(text) => failures.extend(
                    check(&Sample { real: &real, tools, dialect, text: &text })
                        .err()
                        .map(|why| format!("{dialect}: {why}")),
                ),
                Err(error) if error.code() == ErrorCode::Unspellable => {
                    println!("{error} {:?}", real.arguments());
                    unspellable += 1;
                }
                Err(error) => panic!("{error}"),
            }
        }
    }
    assert!(
        failures.is_empty(),
        "{}\n{} failures",
        failures[..failures.len().min(5)].join("\n"),
        failures.len()
    );
    unspellable
}

#[test]
fn emitting_and_recovering_is_the_identity() {
    let unspellable = check_samples(1, |sample| {
        let call = call_of(&sample.real.field("name").text(), sample.real.arguments().to_json());
        let twice = emit_tool_calls(
            &[call.clone(), call.clone()],
            sample.dialect,
            Some(sample.tools),
            &Default::default(),
        )
        .unwrap();
        [(sample.text, 1), (&*twice, 2)].into_iter().try_for_each(|(text, count)| {
            let turn = sample.recover(text);
            let is_same = |read: &ToolCall| {
                read.name == call.name
                    && same_json(&read.json, sample.real.arguments())
                    && read.repairs.is_empty()
            };
            let is_clean = turn.rejected.is_empty() && turn.content.is_empty() && turn.calls.len() == count;
            if is_clean && turn.calls.iter().all(is_same) {
                Ok(())
            } else {
                Err(format!("{text:?} gave {turn:?}"))
            }
        })
    });
    // Emitting refuses whatever does not read back, so the identity alone would hold for any reader.
    assert!(unspellable <= 6, "{unspellable} calls could not be spelled");
}

#[test]
fn a_cut_inside_the_arguments_never_offers_the_call() {
    check_samples(7, |sample| {
        let last_value =
            sample.real.arguments().members().map(|(_, value)| value).filter(|value| !value.is_container());
        let values_end = last_value
            .filter_map(|value| Some(sample.text.find(value.spelling())? + value.spelling().len()))
            .max()
            .unwrap_or(0);
        sample.text.char_indices().try_for_each(|(end, _)| {
            match &sample.recover(&sample.text[..end]).calls[..] {
                [] => Ok(()),
                [call] if end > values_end && same_json(&call.json, sample.real.arguments()) => Ok(()),
                calls => Err(format!("{:?} gave {calls:?}", &sample.text[..end])),
            }
        })
    });
}

#[test]
fn a_call_that_is_only_shown_is_never_offered() {
    check_samples(7, |Sample { text, tools, .. }| {
        let quoted = serde_json::to_string(text).unwrap();
        [
            format!("The format is:\n\n````\n{text}\n````\n\nDoes that help?"),
            format!("Here is what I received:\n```json\n{text}\n```"),
            format!("Calls look like this:\n```\n{text}\n```"),
            format!("Let me show you.\n~~~text\n{text}\n~~~\n"),
            format!("<think>\nI could send\n{text}\n</think>\n"),
            format!("{text}\n</think>\nWhat do you need?"),
            format!("[THINK]{text}[/THINK]Done."),
            format!("It printed:\n> {}", text.replace('\n', "\n> ")),
            format!("{{\"log\": {quoted}}}"),
            format!("For example:\n{text}"),
        ]
        .into_iter()
        .try_for_each(|shown| {
            match recover_tool_calls(&shown, tools, &Default::default()).unwrap().calls.pop() {
                Some(call) => Err(format!("{shown:?} gave {}", call.name)),
                None => Ok(()),
            }
        })
    });
}

#[test]
fn a_call_inside_a_value_is_never_offered() {
    let dialects = Dialects::default();
    check_samples(97, |sample| {
        let note = serde_json::json!({ "text": format!("See:\n{}\nEnd.", sample.text) });
        dialects.all().try_for_each(|outer| {
            // Written without the check that would refuse a value which holds its own closing marker.
            let frame = emit_tool_calls(
                &[call_of("save_note", r#"{"text": "PLACE\nHOLDER"}"#.into())],
                &outer.id,
                None,
                &Default::default(),
            )
            .unwrap();
            let raw = note["text"].as_str().unwrap();
            let escape = |text: &str| {
                serde_json::to_string(text).map(|quoted| quoted[1..quoted.len() - 1].to_owned()).unwrap()
            };
            let text = frame
                .replace("PLACE\nHOLDER", raw)
                .replace("PLACE\\\\nHOLDER", &escape(&escape(raw)))
                .replace("PLACE\\nHOLDER", &escape(raw));
            match &sample.recover(&text).calls[..] {
                [] => Ok(()),
                [call] if serde_json::from_str::<serde_json::Value>(&call.json).unwrap() == note => Ok(()),
                calls => Err(format!("{text:?} gave {calls:?}")),
            }
        })
    });
}

#[test]
fn any_chunking_ends_in_the_whole_text_result() {
    check_samples(5, |sample| {
        let text = format!("<think>Hmm… 🤔</think>I will look that up.\n{}", sample.text);
        let (turn, is_start) = check_turn(&text, sample.tools).unwrap();
        if is_start && turn.calls.len() == 1 { Ok(()) } else { Err(format!("{text:?} gave {turn:?}")) }
    });
}

#[test]
fn a_correct_split_call_comes_back_byte_for_byte() {
    check_samples(31, |sample| {
        let arguments = format!(
            " {}\n",
            serde_json::to_string_pretty(
                &serde_json::from_str::<serde_json::Value>(&sample.real.arguments().to_json()).unwrap()
            )
            .unwrap()
        );
        let call = repair_tool_call(
            "id_1",
            &sample.real.field("name").text(),
            &arguments,
            sample.tools,
            &Default::default(),
        )
        .unwrap()
        .unwrap();
        if (&*call.id, &*call.json, call.repairs.len()) == ("id_1", &*arguments, 0) {
            Ok(())
        } else {
            Err(format!("{call:?}"))
        }
    });
}
