//! Recovering tool calls as a tool.

use std::ops::Range;

use super::recovery::{Change, EffortName};
use super::registry::{
    Call, Json, Optional, Raw, Str, Strings, Text, exact_text, record, tool, unsupported, utf16_len,
};
use crate::calls::{self, CallOptions, Rejection, ToolCall, Toolset};
use crate::json::{Document, Kind, Value};
use crate::{Effort, Result, matching, recent};

tool! {
    /// Read the tool calls out of a model's raw output, in any dialect, and repair them. Runs nothing.
    ///
    /// The result is that of `recoverToolCalls`: `calls` has only what is safe to run. `verdict` is `run` if
    /// there is such a call, `no_calls` if none was attempted, and otherwise `ambiguous` or `nothing_usable`.
    /// `emitted` is an array for `openai` and `anthropic`, and text for a dialect.
    RECOVER = recover_tool_calls(Recover {
        output: Text,
        /// OpenAI, Anthropic or MCP declarations
        tools: Json,
        /// Tool name to "read-only" or "mutating"
        effects: Option<Json>,
        /// The provider's stop reason
        stop: Option<Json>,
        /// In OpenAI's or Anthropic's form
        tool_choice: Option<Json>,
        /// Ids of the dialects to accept; all by default
        dialects: Option<Strings>,
        /// More dialects, as data
        custom_dialects: Option<Json>,
        starts_in_reasoning: bool = false,
        /// {prefix, start} to number the calls
        ids: Option<Json>,
        /// Also write the calls as openai, anthropic or a dialect
        emit: Option<Str>,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"output": "<tool_call>{name: 'get_tide', arguments: {days: '2'}}</tool_call>", "tools": [{"name": "get_tide", "input_schema": {"properties": {"days": {"type": "integer"}}}}]}"#,
}

record! {
    struct Turn {
        verdict: &'static str,
        calls: Vec<Offered>,
        rejected: Vec<Refused>,
        content: String,
        reasoning: String,
        disabled: Optional<Vec<Disabled>>,
        emitted: Optional<Raw>,
    }

    struct Offered {
        id: String,
        name: String,
        arguments: Raw,
        json: String,
        dialect: String,
        repairs: Vec<Change>,
        span: Span,
    }

    struct Refused {
        name: Optional<String>,
        id: Optional<String>,
        reason: &'static str,
        message: String,
        span: Span,
    }

    struct Disabled {
        name: Optional<String>,
        message: String,
    }

    struct Span {
        start: usize,
        end: usize,
    }
}

fn recover_tool_calls(arguments: Recover<'_>, _: &mut Call<'_>) -> Result<Turn> {
    let (tools, options) = (toolset(&arguments)?, options(&arguments)?);
    let turn = calls::recover_tool_calls(arguments.output, &tools, &options)?;
    let emit = |format: &str| {
        let text = calls::emit_tool_calls(&turn.calls, format, Some(&tools), &options)?;
        Ok(if matches!(format, "openai" | "anthropic") { compact(&text) } else { quoted(&text) })
    };
    let emitted = Optional(arguments.emit.map(emit).transpose()?);
    let verdict = verdict(&turn);
    let ruler = Ruler::new(arguments.output);
    let offered = |ToolCall { id, name, json, dialect, repairs, span }| {
        let repairs = repairs.into_iter().map(|repair| Change::measured(repair, |at| ruler.units(at)));
        let (arguments, repairs, span) = (compact(&json), repairs.collect(), ruler.span(span));
        Offered { id, name, arguments, json, dialect, repairs, span }
    };
    let refused = |Rejection { name, id, reason, message, span }| {
        let (name, id) = (Optional(name), Optional(id));
        Refused { name, id, reason: reason.name(), message, span: ruler.span(span) }
    };
    let disabled: Vec<_> = turn
        .disabled
        .into_iter()
        .map(|it| Disabled { name: Optional(it.name), message: it.message })
        .collect();
    Ok(Turn {
        verdict,
        calls: turn.calls.into_iter().map(offered).collect(),
        rejected: turn.rejected.into_iter().map(refused).collect(),
        content: turn.content,
        reasoning: turn.reasoning,
        disabled: Optional(Some(disabled).filter(|disabled| !disabled.is_empty())),
        emitted,
    })
}

fn verdict(turn: &calls::Turn) -> &'static str {
    match (&*turn.calls, &*turn.rejected) {
        ([_, ..], _) => "run",
        (_, []) => "no_calls",
        (_, rejected) if rejected.iter().any(|it| it.reason == calls::Reason::Ambiguous) => "ambiguous",
        _ => "nothing_usable",
    }
}

fn options(arguments: &Recover<'_>) -> Result<CallOptions> {
    let mut options = CallOptions {
        dialects: arguments.dialects.as_ref().map(|ids| ids.iter().map(ToString::to_string).collect()),
        starts_in_reasoning: arguments.starts_in_reasoning,
        effort: Effort::ALL[arguments.effort as usize],
        ..CallOptions::default()
    };
    let &Recover { stop, tool_choice, custom_dialects, ids, .. } = arguments;
    let given =
        [("stop", stop), ("toolChoice", tool_choice), ("customDialects", custom_dialects), ("ids", ids)];
    for (key, value) in given {
        present(value).map(|value| options.set(key, value)).transpose()?;
    }
    Ok(options)
}

/// The declarations, given as a value or as its text, with `effects` in place of their own.
fn toolset(&Recover { tools, effects, .. }: &Recover<'_>) -> Result<Toolset> {
    let text = if tools.kind() == Kind::String { exact_text(tools)? } else { tools.to_json().into() };
    let (Some(effects), Ok(document)) = (present(effects), Document::parse(&text)) else {
        return recent::toolset(&text);
    };
    let declarations = document.root().get("tools").unwrap_or(document.root());
    let names: Vec<_> = declarations.items().filter_map(name_of).collect();
    if effects.kind() != Kind::Object {
        return Err(unsupported("effects", "effects must be an object", [r#"{"NAME": "read-only"}"#]));
    }
    for (name, effect) in effects.members().map(|(name, effect)| (name.text(), effect.text())) {
        if !names.iter().any(|known| *known == name) {
            return Err(unsupported("effects", &format!("effects names {name:?}, which is no tool"), names));
        }
        if !EFFECTS.iter().any(|known| matching::same_name(&effect, known)) {
            return Err(unsupported(
                "effects",
                &format!("the effect of {name} cannot be {effect:?}"),
                EFFECTS,
            ));
        }
    }
    let with_effect = |declaration: Value<'_>| {
        let Some(effect) = name_of(declaration).and_then(|name| effects.get(&name)) else {
            return declaration.to_json();
        };
        let others = declaration.members().filter(|(key, _)| key.text() != "effects");
        let others: String =
            others.map(|(key, value)| format!(",{}:{}", key.to_json(), value.to_json())).collect();
        format!(r#"{{"effects":{}{others}}}"#, effect.to_json())
    };
    match declarations.kind() {
        Kind::Array => recent::toolset(&format!(
            "[{}]",
            declarations.items().map(with_effect).collect::<Vec<_>>().join(",")
        )),
        _ => recent::toolset(&text),
    }
}

const EFFECTS: [&str; 2] = ["read-only", "mutating"];

fn name_of(declaration: Value<'_>) -> Option<String> {
    Some(declaration.get("function").unwrap_or(declaration).get("name")?.as_str()?.into_owned())
}

/// Models that must fill in every argument give null for those that they do not use.
fn present(value: Option<Value<'_>>) -> Option<Value<'_>> {
    value.filter(|value| value.kind() != Kind::Null)
}

fn compact(json: &str) -> Raw {
    Raw(Document::parse(json).map_or_else(|_| json.into(), |document| document.root().to_json()))
}

fn quoted(text: &str) -> Raw {
    let mut json = String::new();
    crate::json::string::write_quoted(text, &mut json);
    Raw(json)
}

/// Turns byte offsets into UTF-16 units without counting from the start each time.
struct Ruler<'a> {
    text: &'a [u8],
    /// The units before each block.
    marks: Vec<usize>,
}

impl<'a> Ruler<'a> {
    const BLOCK: usize = 256;

    fn new(text: &'a str) -> Self {
        let mut marks = vec![0];
        for block in text.as_bytes().chunks(Self::BLOCK) {
            marks.push(marks[marks.len() - 1] + utf16_len(block));
        }
        Self { text: text.as_bytes(), marks }
    }

    fn units(&self, offset: usize) -> usize {
        let offset = offset.min(self.text.len());
        let block = offset / Self::BLOCK;
        self.marks[block] + utf16_len(&self.text[block * Self::BLOCK..offset])
    }

    fn span(&self, span: Range<usize>) -> Span {
        Span { start: self.units(span.start), end: self.units(span.end) }
    }
}
