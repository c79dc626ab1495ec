//! Recovering tool calls from a model's raw output, whole or streamed, in any dialect.
//!
//! [`scanner`] sorts the text, [`openers`] recognises calls by the rows of [`dialect`], [`body`] reads
//! them, and [`vet`] puts their arguments through the recovery engine and decides what may run.

mod arguments;
mod body;
mod dialect;
mod dialect_json;
mod emit;
mod events;
mod forms;
mod framing;
mod ids;
mod loose;
mod openers;
mod options;
mod outcome;
mod quoting;
mod scanner;
mod stream;
mod template;
mod thinking;
mod toolset;
mod unmarked;
mod vet;

pub use dialect::{Body, Dialect, Dialects};
pub use emit::emit_tool_calls;
pub use options::{CallOptions, Numbering, StopReason, ToolChoice};
pub use outcome::{Reason, Rejection, ToolCall, Turn};
pub use stream::{Released, ToolCallStream};
pub use toolset::{DisabledTool, Toolset};

use self::body::{Context, Flaw};
use self::scanner::{Progress, Scanner};
use self::vet::Vetted;
use crate::recover::Budget;
use crate::{RecoverOptions, Result, limits};

/// Takes a model's turn apart into calls that are safe to run, attempts that are not, content and
/// reasoning. The dialect is detected.
///
/// ```
/// use trueup::calls::{Toolset, recover_tool_calls};
///
/// let tools = Toolset::compile(r#"[{ "name": "get_forecast", "input_schema": {
///     "properties": { "city": { "type": "string" }, "days": { "type": "integer" } } } }]"#)?;
/// let text = "One moment.\n<tool_call>getForecast<arg_key>days</arg_key><arg_value>2</arg_value></tool_call>";
///
/// let turn = recover_tool_calls(text, &tools, &Default::default())?;
/// assert_eq!((&*turn.calls[0].name, &*turn.calls[0].json), ("get_forecast", r#"{"days":2}"#));
/// assert_eq!(turn.content, "One moment.\n");
/// # Ok::<(), trueup::Error>(())
/// ```
pub fn recover_tool_calls(text: &str, tools: &Toolset, options: &CallOptions) -> Result<Turn> {
    check_dialects(options)?;
    let (mut turn, vetted) = scan_and_vet(text, tools, options)?;
    vet::conclude(&mut turn, vetted, || ids::seed(text), tools, options);
    Ok(turn)
}

/// Repairs a call that the provider has already split out. Correct arguments come back byte for byte,
/// and so does the id; an empty one is replaced.
pub fn repair_tool_call(
    id: &str,
    name: &str,
    arguments: &str,
    tools: &Toolset,
    options: &CallOptions,
) -> Result<Result<ToolCall, Rejection>> {
    let mut vetted = vet_split_call(id, name, arguments, true, tools, options)?;
    if let Some(call) = vetted.as_mut().ok().filter(|call| call.id.is_empty()) {
        call.id = ids::derive(None, ids::seed(arguments) ^ ids::seed(name), name, 0);
    }
    Ok(vetted)
}

fn check_dialects(options: &CallOptions) -> Result<()> {
    options.dialects.iter().flatten().try_for_each(|id| options.table().find(id).map(drop))
}

fn scan_and_vet(text: &str, tools: &Toolset, options: &CallOptions) -> Result<(Turn, Vec<Vetted>)> {
    limits::check_input_size(text.len())?;
    let (budget, mut progress) = (Budget::new(options.effort, text.len()), Progress::new(options));
    let context =
        Context { text, tools, options, table: options.table(), budget: &budget, is_pending: false };
    let vetted = Scanner::run(context, &mut progress)?
        .into_iter()
        .map(|attempt| context.vet(attempt))
        .collect::<Result<_>>()?;
    Ok((Turn { content: progress.content, reasoning: progress.reasoning, ..Turn::default() }, vetted))
}

fn vet_split_call(
    id: &str,
    name: &str,
    text: &str,
    is_last: bool,
    tools: &Toolset,
    options: &CallOptions,
) -> Result<Vetted> {
    let recover = |tool| arguments::recover_text(text, tool, options);
    let checked = match is_last && options.stop == StopReason::CutOff && text.trim().is_empty() {
        true => Err(Flaw::cut_off()),
        false => vet::check(tools, options, name, &(0..0), is_last, recover)?,
    };
    Ok(checked.map(|call| ToolCall { id: id.into(), dialect: "provider".into(), ..call }).map_err(|flaw| {
        vet::rejection(tools, Some(name), Some(id.to_owned()).filter(|id| !id.is_empty()), 0..0, flaw)
    }))
}

impl CallOptions {
    fn for_arguments<'t>(&self, tool: Option<&'t toolset::Tool>) -> RecoverOptions<'t> {
        let schema = tool.and_then(|tool| tool.schema.as_ref().ok());
        RecoverOptions { schema, effort: self.effort, allow_guesses: false, every_repair: self.every_repair }
    }
}
