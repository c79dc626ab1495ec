//! The schemas and tools that were compiled last, for hosts whose callers pass the same text with every call.

use std::cell::RefCell;

use crate::calls::Toolset;
use crate::{Result, Schema};

const KEPT: usize = 16;
/// Longer texts push out all the others.
const KEPT_BYTES: usize = 1 << 20;

type Recent<T> = RefCell<Vec<(String, T)>>;

thread_local! {
    static SCHEMAS: Recent<Schema> = RefCell::default();
    static TOOLSETS: Recent<Toolset> = RefCell::default();
}

/// As [`Schema::compile`].
pub fn schema(text: &str) -> Result<Schema> {
    SCHEMAS.with(|recent| remembered(recent, text, Schema::compile))
}

/// As [`Toolset::compile`].
pub fn toolset(text: &str) -> Result<Toolset> {
    TOOLSETS.with(|recent| remembered(recent, text, Toolset::compile))
}

fn remembered<T: Clone>(recent: &Recent<T>, text: &str, compile: fn(&str) -> Result<T>) -> Result<T> {
    let mut recent = recent.borrow_mut();
    if let Some((_, compiled)) = recent.iter().find(|(known, _)| known == text) {
        return Ok(compiled.clone());
    }
    let (compiled, mut bytes) = (compile(text)?, text.len());
    recent.truncate(KEPT - 1);
    recent.retain(|(known, _)| {
        bytes += known.len();
        bytes <= KEPT_BYTES
    });
    recent.insert(0, (text.into(), compiled.clone()));
    Ok(compiled)
}
