//! Writes the core's results into a reply. `npm/src/results.ts` reads each in the same order.

use trueup::{Error, ErrorField, Problem, Reading, Recovery, Repair};

use crate::big_integers;
use crate::reply::Reply;

pub(crate) fn error(reply: &mut Reply, error: &Error) {
    reply.text(error.code().as_str());
    reply.text(error.message());
    reply.list(error.fields(), |reply, (name, value)| {
        reply.text(name);
        reply.flag(matches!(value, ErrorField::Text(_)));
        match value {
            ErrorField::Text(text) => reply.text(text),
            ErrorField::Number(number) => reply.number(*number),
        }
    });
}

pub(crate) fn problem(reply: &mut Reply, problem: &Problem) {
    for text in [problem.keyword, &problem.message, &problem.instance_path, &problem.schema_path] {
        reply.text(text);
    }
    reply.flag(problem.position.is_some());
    if let Some(position) = problem.position {
        reply.position(position);
    }
}

/// What `JSON.parse` needs to give an exact value: the result of [`big_integers::quoted`].
pub(crate) fn value(reply: &mut Reply, quoted: Option<String>) {
    reply.flag(quoted.is_some());
    if let Some(quoted) = quoted {
        reply.owned_text(quoted);
    }
}

pub(crate) fn recovery(reply: &mut Reply, recovery: Recovery<'_>, input: &str) {
    reply.flag(matches!(recovery, Recovery::Resolved(_)));
    match recovery {
        Recovery::Resolved(resolved) => reading(reply, resolved, input),
        Recovery::Unsettled(unsettled) => {
            reply.text(unsettled.status.name());
            reply.list(unsettled.candidates, |reply, candidate| reading(reply, candidate, input));
            reply.list(&unsettled.errors, problem);
        }
    }
}

pub(crate) fn reading(reply: &mut Reply, reading: Reading<'_>, input: &str) {
    let quoted = big_integers::quoted(&reading.json);
    // JSON that the input holds as it is does not cross again: JavaScript is told what to cut from each end.
    let start = (reading.json.as_ptr() as usize).wrapping_sub(input.as_ptr() as usize);
    let is_in_input = start < input.len();
    reply.flag(is_in_input);
    if is_in_input {
        reply.length(&input[..start]);
        reply.length(&input[start + reading.json.len()..]);
    } else {
        reply.owned_text(reading.json.into_owned());
    }
    value(reply, quoted);
    reply.list(&reading.repairs, repair);
}

pub(crate) fn repair(reply: &mut Reply, repair: &Repair) {
    reply.number(repair.rule as usize);
    reply.number(repair.count);
    reply.flag(repair.lossy);
    reply.list(&repair.places, |reply, place| {
        reply.offset(place.start);
        reply.offset(place.end);
        reply.text(&place.path);
    });
}
