//! What a caller knows about a turn.

use super::Dialects;
use crate::json::{Document, Kind, Value};
use crate::{Effort, Error, ErrorCode, Result};

/// How tool calls are recovered.
#[derive(Clone, Debug, Default)]
pub struct CallOptions {
    /// Why the model stopped.
    pub stop: StopReason,
    /// The ids of the dialects whose calls are accepted. By default all are.
    pub dialects: Option<Vec<String>>,
    /// The dialects to look for, if there are more than the built-in ones.
    pub custom_dialects: Option<Dialects>,
    /// Which calls the request allowed.
    pub tool_choice: ToolChoice,
    /// The prompt opened a reasoning block, so the text starts inside it.
    pub starts_in_reasoning: bool,
    /// Number the calls with this prefix, in place of the model's ids and derived ones.
    pub ids: Option<Numbering>,
    /// How hard to try.
    pub effort: Effort,
    /// Whether receipts list every place of each repair.
    pub every_repair: bool,
}

/// Ids such as `call_7`, `call_8`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Numbering {
    /// What stands before the number.
    pub prefix: String,
    /// The first call's number.
    pub start: u32,
}

impl Numbering {
    fn from_json(ids: Value<'_>) -> Option<Self> {
        let mut numbering = (ids.kind() == Kind::Object).then(Self::default)?;
        for (key, value) in ids.members() {
            match key.spelling() {
                "prefix" => numbering.prefix = value.as_str()?.into(),
                "start" => numbering.start = value.as_number()?.parse().ok()?,
                _ => return None,
            }
        }
        Some(numbering)
    }
}

/// Why a model stopped, as far as it bears on whether its last call is whole.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum StopReason {
    /// The provider did not say.
    #[default]
    Unknown,
    /// The model ended its turn. Providers say this of cut-off turns too, so it proves little.
    Finished,
    /// It ran out of tokens, or a filter stopped it.
    CutOff,
}

impl StopReason {
    /// The meaning of an OpenAI or Anthropic stop reason.
    pub fn named(name: &str) -> Option<Self> {
        match name.replace('-', "_").as_str() {
            "stop" | "tool_calls" | "function_call" | "end_turn" | "tool_use" | "stop_sequence"
            | "completed" => Some(Self::Finished),
            "length"
            | "max_tokens"
            | "max_output_tokens"
            | "content_filter"
            | "refusal"
            | "incomplete"
            | "model_context_window_exceeded"
            | "error"
            | "failed" => Some(Self::CutOff),
            "unknown" | "other" | "pause_turn" => Some(Self::Unknown),
            _ => None,
        }
    }
}

/// Which calls a request allowed.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolChoice {
    /// The only tools that may be called. `Some` of none allows no call.
    pub only: Option<Vec<String>>,
    /// The turn must have a call.
    pub is_required: bool,
    /// It may have no more than one.
    pub is_single: bool,
}

impl ToolChoice {
    /// From OpenAI's or Anthropic's `tool_choice`.
    fn from_json(choice: Value<'_>) -> Option<Self> {
        let name_in = |value: Value<'_>| {
            Some(
                value
                    .get("function")
                    .unwrap_or(value)
                    .get("name")
                    .or(value.get("toolName"))?
                    .text()
                    .into_owned(),
            )
        };
        let is_single = choice.get("disable_parallel_tool_use").and_then(Value::as_bool) == Some(true);
        let (only, is_required) = match &*choice.get("type").unwrap_or(choice).as_str()? {
            "auto" => (None, false),
            "none" => (Some(Vec::new()), false),
            "required" | "any" => (None, true),
            "function" | "tool" => (Some(vec![name_in(choice)?]), true),
            "allowed_tools" => {
                let allowed = choice.get("allowed_tools").unwrap_or(choice);
                let is_required = allowed.get("mode").is_some_and(|mode| mode.text() == "required");
                (Some(allowed.get("tools")?.items().filter_map(name_in).collect()), is_required)
            }
            _ => return None,
        };
        Some(Self { only, is_required, is_single })
    }
}

impl CallOptions {
    /// From a JSON object with the keys that the npm package takes, such as `toolChoice`.
    pub fn from_json(text: &str) -> Result<Self> {
        let document = Document::parse(text)
            .map_err(|error| unsupported(format!("the options are not JSON: {error}")))?;
        let mut options = Self::default();
        for (key, value) in document.root().members().filter(|(_, value)| value.kind() != Kind::Null) {
            options.set(&key.text(), value)?;
        }
        Ok(options)
    }

    pub(crate) fn set(&mut self, key: &str, value: Value<'_>) -> Result<()> {
        let must_be = |what: &str| unsupported(format!("{key} must be {what}, not {}", value.to_json()));
        let flag = || value.as_bool().ok_or_else(|| must_be("true or false"));
        match key {
            "stop" if value.get("stop_sequence").is_some() => self.stop = StopReason::Finished,
            "stop" => {
                self.stop = StopReason::named(&value.text())
                    .ok_or_else(|| must_be("a provider's stop reason, such as \"stop\" or \"length\""))?
            }
            "dialects" if value.kind() == Kind::Array => {
                self.dialects = Some(value.items().map(|id| id.text().into()).collect())
            }
            "dialects" => return Err(must_be("an array of ids")),
            "customDialects" => self.custom_dialects = Some(Dialects::with_json(&value.to_json())?),
            "toolChoice" => {
                self.tool_choice = ToolChoice::from_json(value)
                    .ok_or_else(|| must_be("\"auto\", \"none\", \"required\" or a named tool"))?
            }
            "startsInReasoning" => self.starts_in_reasoning = flag()?,
            "ids" => {
                self.ids = Some(Numbering::from_json(value).ok_or_else(|| must_be("{ prefix, start }"))?)
            }
            "effort" => self.effort = value.text().parse()?,
            "everyRepair" => self.every_repair = flag()?,
            _ => {
                let known = "tools, stop, dialects, customDialects, toolChoice, startsInReasoning, ids, effort, everyRepair";
                return Err(unsupported(format!("unknown option {key:?}; the options are {known}")));
            }
        }
        Ok(())
    }

    pub(super) fn table(&self) -> &super::dialect::Table {
        self.custom_dialects.as_ref().unwrap_or(Dialects::built_in()).table()
    }
}

fn unsupported(message: String) -> Error {
    Error::new(ErrorCode::UnsupportedOption, message)
}
