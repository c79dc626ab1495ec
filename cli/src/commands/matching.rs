use serde_json::json;
use trueup::Status;
use trueup::matching::{self, Candidate, Match};

use super::{Command, JSON, Outcome, Session, Syntax};
use crate::flags::Given;
use crate::report::{self, Exit, Failure};

pub(super) const COMMAND: Command = Command {
    name: "match",
    summary: "Pick the candidate that a misspelled name means",
    run: |parser, session| session.with(parser, &SYNTAX, pick),
};

const SYNTAX: Syntax<'_> = Syntax {
    about: "Pick the candidate that a misspelled name means.

It goes to standard output if that is sure. Otherwise the nearest go to standard error.",
    usage: "match [FLAGS] QUERY CANDIDATE...",
    flags: &[JSON],
    most_operands: usize::MAX,
};

fn pick(given: &Given, session: &mut Session<'_>) -> Outcome {
    let Some((query, names)) = given.operands.split_first().filter(|(_, names)| !names.is_empty()) else {
        return Err(Failure::usage("a query and at least one candidate must follow match"));
    };
    let candidates: Vec<_> = names.iter().map(|name| Candidate::from(&**name)).collect();
    let resolution = matching::resolve(query, &candidates, &Default::default())?;
    let (status, ranked) = (resolution.status, &resolution.ranked);
    if session.is_json {
        let describe = |it: &Match| json!({"id": names[it.index], "score": it.score, "signals": it.signals, "text": names[it.index]});
        let alternatives = ranked.iter().skip(usize::from(status == Status::Resolved)).map(describe);
        let mut result = json!({"alternatives": Vec::from_iter(alternatives), "status": status});
        if let Some(value) = resolution.resolved() {
            result["value"] = describe(value);
        }
        session.io.print_json(&result)?;
    } else if let Some(value) = resolution.resolved() {
        session.io.print(names[value.index].clone())?;
    } else {
        session.io.tell(&report::line(status.name(), &format!("no candidate is sure to be {query:?}")));
        let line = |it: &Match| report::line("near", &format!("{} ({})", names[it.index], it.score));
        session.io.tell(&report::first_few(ranked, line));
    }
    Ok(match status {
        Status::Resolved => Exit::Success,
        Status::Unresolved => Exit::Refused,
        _ => Exit::Unsure,
    })
}
