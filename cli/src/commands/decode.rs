use trueup::{Reading, RecoverOptions, Recovery, Status};

use super::{
    ASSERT_FORMATS, Command, DRAFT, EFFORT, EVERY_REPAIR, INPUT, JSON, Outcome, QUIET, SCHEMA, Session,
    Syntax, reported,
};
use crate::flags::{Flag, Given};
use crate::report::{self, Exit};

pub(super) const COMMAND: Command = Command {
    name: "decode",
    summary: "Recover the JSON that a damaged text was meant to be",
    run: |parser, session| session.with(parser, &SYNTAX, decode),
};

const SYNTAX: Syntax<'_> = Syntax {
    about: "Recover the JSON that a damaged text was meant to be.

The JSON goes to standard output, and only if there is one sure reading. What was changed, or why there is
no such reading, goes to standard error.",
    usage: "decode [FLAGS] [FILE]",
    flags: &[
        SCHEMA,
        INPUT,
        EFFORT,
        Flag::new("allow-guesses", "", "Report a reading that fits only with something invented"),
        DRAFT,
        ASSERT_FORMATS,
        QUIET,
        JSON,
        EVERY_REPAIR,
    ],
    most_operands: 1,
};

fn decode(given: &Given, session: &mut Session<'_>) -> Outcome {
    let schema = given.get("schema").map(|path| session.read_schema(path, given)).transpose()?;
    let options = RecoverOptions {
        schema: schema.as_ref(),
        effort: given.get("effort").map(str::parse).transpose()?.unwrap_or_default(),
        allow_guesses: given.is_on("allow-guesses"),
        every_repair: given.is_on("every-repair"),
    };
    let source = session.io.read_text(given.input()?)?;
    let recovery = trueup::recover(&source.text, &options)?;
    match &recovery {
        _ if session.is_json => session.io.print_json(&recovery)?,
        Recovery::Resolved(reading) => {
            session.io.tell(&report::repairs(&reported(&reading.repairs, given), &source));
            session.io.print(reading.json.trim().into())?;
        }
        Recovery::Unsettled(unsettled) => {
            session.io.tell(&report::problems(unsettled.status.name(), &unsettled.errors, &source));
            session.io.tell(&report::first_few(&unsettled.candidates, candidate));
        }
    }
    Ok(match recovery.status() {
        Status::Resolved => Exit::Success,
        Status::Incomplete | Status::Ambiguous | Status::BestGuess => Exit::Unsure,
        Status::Unresolved => Exit::Refused,
    })
}

fn candidate(Reading { json, .. }: &Reading<'_>) -> String {
    let json = json.trim();
    match json.char_indices().nth(200) {
        Some((end, _)) => report::line("candidate", &format!("{}… (--json has all of it)", &json[..end])),
        None => report::line("candidate", json),
    }
}
