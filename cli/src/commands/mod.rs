//! The commands. Dispatch and the help follow from [`COMMANDS`].

mod call;
mod decode;
mod matching;
mod tool_calls;
mod tools;
mod validate;

use lexopt::Parser;
use trueup::{Schema, SchemaOptions};

use crate::flags::{self, Flag, Given};
use crate::host::Io;
use crate::report::{Exit, Failure};

pub(crate) static COMMANDS: &[Command] = &[
    decode::COMMAND,
    validate::COMMAND,
    matching::COMMAND,
    tool_calls::COMMAND,
    call::COMMAND,
    tools::COMMAND,
];

pub(crate) struct Command {
    pub(crate) name: &'static str,
    pub(crate) summary: &'static str,
    pub(crate) run: fn(Parser, &mut Session<'_>) -> Outcome,
}

type Outcome = Result<Exit, Failure>;

/// What a command takes, and its help.
struct Syntax<'a> {
    about: &'a str,
    usage: &'a str,
    flags: &'a [Flag],
    most_operands: usize,
}

pub(crate) struct Session<'a> {
    pub(crate) io: Io<'a>,
    /// Whether `--json` was given, so that an error is JSON too.
    pub(crate) is_json: bool,
    /// The words that lead to the help, each with a space after it.
    pub(crate) command: String,
}

impl Session<'_> {
    pub(crate) fn show(&mut self, text: &str) -> Outcome {
        self.io.write(text).map(|()| Exit::Success)
    }

    /// Reads the arguments and does the job, unless they ask for help.
    fn with(
        &mut self,
        parser: Parser,
        syntax: &Syntax<'_>,
        job: impl FnOnce(&Given, &mut Self) -> Outcome,
    ) -> Outcome {
        let given = Given::parse(parser, syntax.flags, syntax.most_operands)?;
        if given.wants_help {
            return self.show(&flags::help(syntax.about, syntax.usage, syntax.flags));
        }
        self.is_json = given.is_on("json");
        job(&given, self)
    }

    fn read_schema(&mut self, path: &str, given: &Given) -> Result<Schema, Failure> {
        let source = self.io.read_text(path)?;
        let options = SchemaOptions {
            draft: given.get("draft").map(str::parse).transpose()?,
            assert_formats: given.is_on("assert-formats"),
            ..SchemaOptions::default()
        };
        Schema::compile_with(&source.text, &options).map_err(|error| Failure::in_json(error, &source))
    }
}

const INPUT: Flag = Flag::new("input", "FILE", "The same as FILE; standard input by default");
const SCHEMA: Flag = Flag::new("schema", "FILE", "The JSON Schema that the value must fit");
const DRAFT: Flag = Flag::new("draft", "DRAFT", "2020-12 or draft-07, for a schema with no $schema");
const ASSERT_FORMATS: Flag =
    Flag::new("assert-formats", "", "Hold strings to the format that the schema names");
const EFFORT: Flag = Flag::new("effort", "LEVEL", "exact, quick, standard (the default), deep or maximum");
const EVERY_REPAIR: Flag = Flag::new("every-repair", "", "List the place of every repair in the result");
const QUIET: Flag = Flag::new("quiet", "", "Do not report repairs, except those that lose something");
const JSON: Flag = Flag::new("json", "", "Print the whole result, or the error, as JSON, and nothing else");

/// The repairs that are to be reported.
fn reported(repairs: &[trueup::Repair], given: &Given) -> Vec<trueup::Repair> {
    repairs.iter().filter(|repair| repair.lossy || !given.is_on("quiet")).cloned().collect()
}
