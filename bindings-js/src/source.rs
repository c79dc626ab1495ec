//! The exact text of a part of some JSON, for hosts whose own parser would round its numbers.

use trueup::json::{Document, Kind, SyntaxError};
use trueup::{Error, ErrorCode};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;

/// Where a value starts and ends, if it is there. The input is a JSON Pointer, a line break and the JSON.
#[wasm_bindgen]
pub fn source_at(len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let (pointer, json) = request.split_once('\n').unwrap_or_default();
        let document = Document::parse(json).map_err(|fault| match fault {
            SyntaxError::Limit(error) => error,
            fault => Error::new(ErrorCode::MalformedText, fault.to_string()),
        })?;
        let found = pointer.split('/').skip(1).try_fold(document.root(), |value, token| match value.kind() {
            Kind::Array => value.items().nth(token.parse().ok()?),
            _ => value.get(&token.replace("~1", "/").replace("~0", "~")),
        });
        reply.flag(found.is_some());
        if let Some(span) = found.map(|value| value.span()) {
            [span.start, span.end].into_iter().for_each(|offset| reply.offset(pointer.len() + 1 + offset));
        }
        Ok(())
    })
}
