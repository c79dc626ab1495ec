//! Writes the core's results into a reply. `npm/src` reads each in the same order.

use trueup::calls::{DisabledTool, Rejection, Released, ToolCall, Turn};
use trueup::{Change, Error, ErrorField, Problem, Reading, Recovery, Repair};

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

pub(crate) fn change(reply: &mut Reply, change: Change) {
    reply.flag(matches!(change, Change::Append(_)));
    match change {
        Change::Append(text) => reply.text(&text),
        Change::Put { depth, key, json, replaces } => {
            reply.number(depth);
            reply.optional_text(key.as_deref());
            reply.flag(replaces);
            json_and_value(reply, json);
        }
    }
}

/// `text` is the model's text, which the spans are into.
pub(crate) fn turn(reply: &mut Reply, turn: Turn, text: &str) {
    reply.list(turn.calls, tool_call);
    reply.list(turn.rejected, rejection);
    reply.settle_offsets(text);
    reply.owned_text(turn.content);
    reply.owned_text(turn.reasoning);
    reply.list(&turn.disabled, disabled_tool);
}

pub(crate) fn tool_call(reply: &mut Reply, call: ToolCall) {
    json_and_value(reply, call.json);
    for text in [&call.id, &call.name, &call.dialect] {
        reply.text(text);
    }
    reply.list(&call.repairs, repair);
    reply.offset(call.span.start);
    reply.offset(call.span.end);
}

pub(crate) fn rejection(reply: &mut Reply, rejection: Rejection) {
    reply.optional_text(rejection.name.as_deref());
    reply.optional_text(rejection.id.as_deref());
    reply.text(rejection.reason.name());
    reply.text(&rejection.message);
    reply.offset(rejection.span.start);
    reply.offset(rejection.span.end);
}

pub(crate) fn disabled_tool(reply: &mut Reply, tool: &DisabledTool) {
    reply.optional_text(tool.name.as_deref());
    reply.text(&tool.message);
}

pub(crate) fn released(reply: &mut Reply, released: &Released) {
    reply.text(&released.content);
    reply.text(&released.reasoning);
    reply.flag(released.starts_over);
}

fn json_and_value(reply: &mut Reply, json: String) {
    let quoted = big_integers::quoted(&json);
    reply.owned_text(json);
    value(reply, quoted);
}
