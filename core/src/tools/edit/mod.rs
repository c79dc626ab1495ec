//! Edits of text and code as tools.

mod code;
mod plan;
mod text;

pub(super) use code::INSPECT;
pub(super) use plan::earlier;
pub(super) use text::{APPLY, APPLY_DIFF, DIFF, Fault, REPLACEMENT, Repaired, faults, repairs};
