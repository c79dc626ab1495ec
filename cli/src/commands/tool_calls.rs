use serde_json::{Value, json};
use trueup::calls::{self, CallOptions, Dialects, Reason, Toolset, Turn};

use super::{Command, EFFORT, EVERY_REPAIR, INPUT, JSON, Outcome, QUIET, Session, Syntax, reported};
use crate::flags::{Flag, Given};
use crate::host::Source;
use crate::report::{self, Exit, Failure};

pub(super) const COMMAND: Command = Command {
    name: "recover-tool-calls",
    summary: "Read the tool calls out of a model's raw output",
    run: |parser, session| session.with(parser, &SYNTAX, recover),
};

const SYNTAX: Syntax<'_> = Syntax {
    about: "Read the tool calls out of a model's raw output, in any dialect. Nothing is run.

{calls, rejected, content, reasoning} goes to standard output, or with --emit only the calls. The exit code
is 0 if nothing was rejected, 3 if only some calls were or one was cut off or ambiguous, and otherwise 4.",
    usage: "recover-tool-calls --tools FILE [FLAGS] [FILE]",
    flags: &[
        Flag::new("tools", "FILE", "A JSON array of OpenAI, Anthropic or MCP declarations"),
        INPUT,
        Flag::new("emit", "FORMAT", "Print the calls as openai, anthropic or in a dialect"),
        Flag::new("stop", "REASON", "The provider's stop reason, such as length"),
        Flag::new("tool-choice", "CHOICE", "auto, none, required, or the request's tool_choice as JSON"),
        Flag::new("dialects", "IDS", "Accept only these dialects, with commas between them").repeated(),
        Flag::new("custom-dialects", "FILE", "A JSON array of more dialects"),
        Flag::new("starts-in-reasoning", "", "The prompt opened a reasoning block"),
        Flag::new("id-prefix", "TEXT", "Number the calls, with this before each number"),
        Flag::new("id-start", "N", "Number the calls from here"),
        EFFORT,
        QUIET,
        JSON,
        EVERY_REPAIR,
    ],
    most_operands: 1,
};

fn recover(given: &Given, session: &mut Session<'_>) -> Outcome {
    if session.is_json && given.get("emit").is_some() {
        return Err(Failure::usage("give either --json or --emit, not both"));
    }
    let declarations = session.io.read_text(given.require("tools")?)?;
    let tools =
        Toolset::compile(&declarations.text).map_err(|error| Failure::in_json(error, &declarations))?;
    let options = options(given, session)?;
    let source = session.io.read_text(given.input()?)?;
    let turn = calls::recover_tool_calls(&source.text, &tools, &options)?;
    if !session.is_json {
        session.io.tell(&remarks(&turn, given, &source));
    }
    match given.get("emit") {
        Some(format) => {
            session.io.print(calls::emit_tool_calls(&turn.calls, format, Some(&tools), &options)?)?
        }
        None => session.io.print_json(&turn)?,
    }
    let is_unsure = turn.rejected.iter().any(|it| matches!(it.reason, Reason::CutOff | Reason::Ambiguous));
    Ok(match turn.rejected.is_empty() {
        true => Exit::Success,
        false if is_unsure || !turn.calls.is_empty() => Exit::Unsure,
        false => Exit::Refused,
    })
}

fn options(given: &Given, session: &mut Session<'_>) -> Result<CallOptions, Failure> {
    let json_or_word = |text: &str| serde_json::from_str::<Value>(text).unwrap_or_else(|_| text.into());
    let dialects: Vec<_> = given.all("dialects").flat_map(|ids| ids.split(',')).map(str::trim).collect();
    let (prefix, start) = (given.get("id-prefix"), given.get("id-start").map(json_or_word));
    let ids = prefix.is_some() || start.is_some();
    let options = json!({
        "stop": given.get("stop").map(json_or_word),
        "toolChoice": given.get("tool-choice").map(json_or_word),
        "dialects": Some(dialects).filter(|ids| !ids.is_empty()),
        "startsInReasoning": given.is_on("starts-in-reasoning"),
        "ids": ids.then(|| json!({ "prefix": prefix.unwrap_or("call_"), "start": start.unwrap_or(0.into()) })),
        "effort": given.get("effort"),
        "everyRepair": given.is_on("every-repair"),
    });
    let mut options = CallOptions::from_json(&options.to_string())?;
    if let Some(path) = given.get("custom-dialects") {
        let source = session.io.read_text(path)?;
        let dialects = Dialects::with_json(source.text.trim_start_matches('\u{feff}'));
        options.custom_dialects = Some(dialects.map_err(|error| Failure::in_json(error, &source))?);
    }
    Ok(options)
}

fn remarks(turn: &Turn, given: &Given, source: &Source) -> String {
    let disabled = report::first_few(&turn.disabled, |tool| {
        report::line("disabled", &format!("{}: {}", tool.name.as_deref().unwrap_or("a tool"), tool.message))
    });
    let repairs: Vec<_> = turn.calls.iter().map(|call| reported(&call.repairs, given)).collect();
    let repairs: Vec<_> = repairs.into_iter().filter(|repairs| !repairs.is_empty()).collect();
    let rejected = report::first_few(&turn.rejected, |rejection| {
        let place = (!rejection.span.is_empty()).then(|| report::excerpt(source, rejection.span.start));
        report::line(&format!("rejected[{}]", rejection.reason.name()), &rejection.message)
            + &place.unwrap_or_default()
    });
    disabled + &report::first_few(&repairs, |repairs| report::repairs(repairs, source)) + &rejected
}
