use super::{ASSERT_FORMATS, Command, DRAFT, INPUT, JSON, Outcome, SCHEMA, Session, Syntax};
use crate::flags::Given;
use crate::report::{self, Exit};

pub(super) const COMMAND: Command = Command {
    name: "validate",
    summary: "Check that a text is strict JSON and fits a schema",
    run: |parser, session| session.with(parser, &SYNTAX, validate),
};

const SYNTAX: Syntax<'_> = Syntax {
    about: "Check that a text is strict JSON and fits a schema. Nothing is repaired.

`valid` or `invalid` goes to standard output, and the reasons to standard error.",
    usage: "validate --schema FILE [FLAGS] [FILE]",
    flags: &[SCHEMA, INPUT, DRAFT, ASSERT_FORMATS, JSON],
    most_operands: 1,
};

fn validate(given: &Given, session: &mut Session<'_>) -> Outcome {
    let schema = session.read_schema(given.require("schema")?, given)?;
    let source = session.io.read_text(given.input()?)?;
    let validation = schema.validate(&source.text)?;
    if session.is_json {
        session.io.print_json(&validation)?;
    } else {
        session.io.tell(&report::problems("error", &validation.errors, &source));
        session.io.write(if validation.valid { "valid\n" } else { "invalid\n" })?;
    }
    Ok(if validation.valid { Exit::Success } else { Exit::Refused })
}
