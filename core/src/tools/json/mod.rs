//! The tools for JSON text. None of them changes a number, or the order or repeats of keys.

mod diff;
mod format;
pub(super) mod indent;
mod query;

pub(super) use diff::DIFF;
pub(super) use format::{FORMAT, MINIFY, VALIDATE};
pub(super) use query::QUERY;

use super::registry::malformed_at;
use crate::Result;
use crate::json::{Document, SyntaxError};

/// Parses the argument called `name`.
pub(super) fn parse<'a>(name: &str, text: &'a str) -> Result<Document<'a>> {
    Document::parse(text).map_err(|fault| match fault {
        SyntaxError::Malformed { message, position } => {
            malformed_at(&format!("{name} is not JSON: {message}"), text, position.offset)
        }
        SyntaxError::Limit(error) => error,
    })
}
