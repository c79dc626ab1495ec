//! The limits on what callers pass in. Passing one is an [`Error`], never a wrong answer.

use crate::{Error, ErrorCode, Result};

/// The longest text that is read, in bytes of UTF-8.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The deepest nesting of arrays and objects. It keeps every recursion within a WebAssembly stack.
pub const MAX_DEPTH: usize = 256;

/// The longest regular expression, in bytes.
pub const MAX_PATTERN_BYTES: usize = 256 << 10;

/// The deepest nesting of groups in a regular expression.
pub const MAX_PATTERN_DEPTH: usize = 100;

/// The most ranges of characters that the class escapes of one regular expression may stand for.
/// `\p{L}` is about 700.
pub const MAX_PATTERN_RANGES: usize = 200_000;

/// The steps that a regular expression may take on any text.
pub const PATTERN_BASE_STEPS: usize = 4_000_000;

/// The further steps for each byte of the text. A long pattern gets up to 1,024 more, one per instruction.
pub const PATTERN_STEPS_PER_BYTE: usize = 64;

/// The choices that a regular expression may keep open, or one for every two bytes of a longer text.
pub const PATTERN_BASE_FRAMES: usize = 4 << 20;

pub(crate) fn check_input_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    Err(Error::too_large("the input", bytes, MAX_INPUT_BYTES))
}

pub(crate) fn too_deep() -> Error {
    Error::new(
        ErrorCode::NestingTooDeep,
        format!("arrays and objects nest deeper than the limit of {MAX_DEPTH}"),
    )
}
