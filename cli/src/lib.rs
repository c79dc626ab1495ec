//! The `trueup` command, written once over a [`Host`]. It runs natively, under WASI and in Node.

mod commands;
mod flags;
mod host;
mod report;

use std::ffi::OsString;

use lexopt::{Arg, Parser, ValueExt};

use crate::commands::{COMMANDS, Session};
pub use crate::host::Host;
use crate::host::Io;
use crate::report::{Exit, Failure};

/// The commands that `npm/src/bin.ts` runs before this one is reached.
const NODE_COMMANDS: [(&str, &str); 2] = [
    ("mcp", "Serve the tools over MCP (npx trueup only)"),
    ("serve", "Serve recovery over HTTP (npx trueup only)"),
];

/// Runs the command on its arguments, without the program's name, and returns the exit code.
pub fn run(arguments: impl IntoIterator<Item: Into<OsString>>, host: &mut dyn Host) -> u8 {
    let mut session = Session { io: Io::new(host), is_json: false, command: String::new() };
    let exit = dispatch(Parser::from_args(arguments), &mut session).unwrap_or_else(|failure| {
        if !session.is_json || session.io.print_json(&failure.to_json()).is_err() {
            session.io.tell(&failure.to_text());
            if failure.is_usage() {
                session.io.tell(&format!("See `trueup {}--help`.\n", session.command));
            }
        }
        Exit::Failure
    });
    exit as u8
}

fn dispatch(mut parser: Parser, session: &mut Session<'_>) -> Result<Exit, Failure> {
    let name = match parser.next()? {
        Some(Arg::Value(name)) => name.string()?,
        Some(Arg::Short('h') | Arg::Long("help")) => return session.show(&help()),
        Some(Arg::Short('V') | Arg::Long("version")) => {
            return session.show(concat!("trueup ", env!("CARGO_PKG_VERSION"), "\n"));
        }
        Some(other) => return Err(other.unexpected().into()),
        None => {
            session.io.tell(&help());
            return Ok(Exit::Failure);
        }
    };
    if name == "help" {
        return dispatch(Parser::from_args(parser.raw_args()?.chain(["--help".into()])), session);
    }
    if NODE_COMMANDS.iter().any(|(known, _)| *known == name) {
        return Err(Failure::usage(format!("{name} needs Node: run `npx trueup {name}`")));
    }
    let Some(command) = COMMANDS.iter().find(|command| command.name == name) else {
        let known: Vec<_> = COMMANDS.iter().map(|command| command.name).collect();
        return Err(Failure::usage(format!(
            "there is no command {name:?}; the commands are {}",
            known.join(", ")
        )));
    };
    session.command = name + " ";
    (command.run)(parser, session)
}

fn help() -> String {
    let own = COMMANDS.iter().map(|command| (command.name, command.summary));
    let commands = flags::table(own.chain(NODE_COMMANDS).map(|(name, about)| (name.into(), about.into())));
    format!(
        "Turns a language model's almost-right output into what it meant, and refuses when it cannot know.

Usage: trueup COMMAND [FLAGS]

Commands:
{commands}
Exit codes: 0 resolved, 1 usage or I/O, 3 ambiguous, incomplete or guessed, 4 unresolved or invalid.
`trueup COMMAND --help` says more, and `trueup --version` gives the version.
"
    )
}
