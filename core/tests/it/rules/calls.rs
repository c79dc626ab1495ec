//! Only whole, valid calls that were meant are offered.

use std::collections::{BTreeMap, BTreeSet};

use trueup::calls::{Dialects, ToolCall, Toolset, emit_tool_calls, recover_tool_calls, repair_tool_call};
use trueup::json::Value;
use trueup::{Rule, Schema};

use super::{cut, is_same, parse, random_for};
use crate::random::Random;

const GUESSES: [Rule; 5] =
    [Rule::ToolNameSpelling, Rule::KeySpelling, Rule::EnumSpelling, Rule::MovedKey, Rule::ConflictingKey];

/// Tools, and each one's schema and whether it is read-only, as read without the toolset.
pub struct Declared {
    pub tools: Toolset,
    by_name: BTreeMap<String, (Option<Schema>, bool)>,
}

impl Declared {
    pub fn new(declarations: Value<'_>) -> Self {
        let read = |declaration: Value<'_>| {
            let tool = declaration.get("function").unwrap_or(declaration);
            let schema = ["parameters", "input_schema", "inputSchema"].iter().find_map(|key| tool.get(key));
            let written = declaration.to_json();
            (
                tool.get("name").unwrap().text().into(),
                (
                    schema.and_then(|schema| Schema::compile(&schema.to_json()).ok()),
                    written.contains(r#""effects":"read_only""#)
                        || written.contains(r#""readOnlyHint":true"#),
                ),
            )
        };
        let tools = Toolset::compile(&declarations.to_json()).unwrap();
        Self { tools, by_name: declarations.items().map(read).collect() }
    }

    fn calls_in(&self, text: &str) -> Vec<ToolCall> {
        recover_tool_calls(text, &self.tools, &Default::default()).map(|turn| turn.calls).unwrap_or_default()
    }
}

pub fn check(text: &str, declared: &Declared) {
    let Ok(turn) = recover_tool_calls(text, &declared.tools, &Default::default()) else { return };
    assert!(turn.rejected.iter().all(|why| text.get(why.span.clone()).is_some() && !why.message.is_empty()));
    assert!(turn.calls.windows(2).all(|pair| pair[0].span.end <= pair[1].span.start), "calls overlap");
    assert_eq!(turn.calls.iter().map(|call| &call.id).collect::<BTreeSet<_>>().len(), turn.calls.len());
    for call in &turn.calls {
        let (schema, is_read_only) = &declared.by_name[&call.name];
        parse(&call.json);
        assert!(schema.as_ref().is_none_or(|schema| schema.validate(&call.json).unwrap().valid), "{call:?}");
        assert!(text.get(call.span.clone()).is_some());
        for repair in &call.repairs {
            assert!(
                repair.places.iter().all(|place| text.get(place.start..place.end).is_some()),
                "{repair:?}"
            );
            assert!(![Rule::CutOff, Rule::Invented].contains(&repair.rule), "{call:?}");
            assert!(*is_read_only || !GUESSES.contains(&repair.rule), "{call:?}");
        }
        let again = repair_tool_call("id", &call.name, &call.json, &declared.tools, &Default::default());
        assert_eq!(again.unwrap().map(|again| again.json), Ok(call.json.clone()), "repairing it again");
    }
    let Some(call) = turn.calls.first() else { return };
    if !text.contains("</think") {
        assert_eq!(declared.calls_in(&format!("<think>\n{text}\n</think>\n")), [], "in reasoning");
    }
    check_cut(call, declared, &mut random_for(text));
}

/// Written in any dialect and cut anywhere, a call is offered whole or not at all.
fn check_cut(call: &ToolCall, declared: &Declared, random: &mut Random) {
    let dialects = Dialects::default();
    let dialect = *random.pick(&dialects.all().collect::<Vec<_>>());
    let written =
        emit_tool_calls(std::slice::from_ref(call), &dialect.id, Some(&declared.tools), &Default::default());
    let Ok(written) = written else { return };
    // A cut right after a closing marker in a tagged value cannot be told from the end of a damaged call.
    let is_own_marker = |prefix: &&str| call.json.contains('>') && prefix.trim_end().ends_with('>');
    for prefix in [(); 4].map(|()| cut(&written, random)).into_iter().filter(|prefix| !is_own_marker(prefix))
    {
        for read in declared.calls_in(prefix) {
            assert!(read.name == call.name && is_same(&read.json, &call.json), "{prefix:?} gave {read:?}");
        }
    }
}
