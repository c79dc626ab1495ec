//! The limits on what callers pass in. Passing one is an [`Error`], never a wrong answer.

use crate::{Error, ErrorCode, Result};

/// The longest text that is read, in bytes of UTF-8.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The deepest nesting of arrays and objects. It keeps every recursion within a WebAssembly stack.
pub const MAX_DEPTH: usize = 256;

pub(crate) fn check_input_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    let message = format!("the input is {bytes} bytes and the limit is {MAX_INPUT_BYTES}; no work was done");
    Err(Error::new(ErrorCode::InputTooLarge, message))
}

pub(crate) fn too_deep() -> Error {
    Error::new(
        ErrorCode::NestingTooDeep,
        format!("arrays and objects nest deeper than the limit of {MAX_DEPTH}"),
    )
}
