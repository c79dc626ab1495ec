use trueup::tools::{self, GROUPS, Group};

use super::{Command, Outcome, Session, Syntax};
use crate::flags::{self, Flag, Given};
use crate::report::Exit;

pub(super) const COMMAND: Command = Command {
    name: "tools",
    summary: "List the tools",
    run: |parser, session| session.with(parser, &SYNTAX, list),
};

const SYNTAX: Syntax<'_> = Syntax {
    about: "List the tools. `trueup call TOOL --help` has the flags of one.",
    usage: "tools [--json]",
    flags: &[Flag::new("json", "", "Print their declarations, with the schemas of arguments and results")],
    most_operands: 0,
};

fn list(_: &Given, session: &mut Session<'_>) -> Outcome {
    if session.is_json {
        return session.io.print(tools::list_json()).map(|()| Exit::Success);
    }
    let section = |group: &Group| {
        let rows = group.tools.iter().map(|tool| (tool.name().into(), tool.description()));
        format!("{}:\n{}", group.title, flags::table(rows))
    };
    session.show(&GROUPS.iter().map(section).collect::<Vec<_>>().join("\n"))
}
