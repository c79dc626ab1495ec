//! Writes the core's results into a reply. `npm/src/results.ts` reads each in the same order.

use trueup::{Error, ErrorField, Problem};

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

/// What `JSON.parse` needs to give an exact value: the result of [`crate::big_integers::quoted`].
pub(crate) fn value(reply: &mut Reply, quoted: Option<String>) {
    reply.flag(quoted.is_some());
    if let Some(quoted) = quoted {
        reply.owned_text(quoted);
    }
}
