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
    usage: "tools [--json] [--root DIR]",
    flags: &[
        Flag::new("json", "", "Print their declarations, with the schemas of arguments and results"),
        Flag::new("root", "DIR", "List the file tools too"),
    ],
    most_operands: 0,
};

fn list(given: &Given, session: &mut Session<'_>) -> Outcome {
    let groups = GROUPS.iter().chain(given.get("root").map(|_| &tools::FILES));
    if session.is_json {
        return session.io.print(tools::groups_json(groups)).map(|()| Exit::Success);
    }
    let section = |group: &Group| {
        let rows = group.tools.iter().map(|tool| (tool.name().into(), tool.description()));
        format!("{}:\n{}", group.title, flags::table(rows))
    };
    session.show(&groups.map(section).collect::<Vec<_>>().join("\n"))
}
