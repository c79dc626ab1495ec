//! The buffer that JavaScript writes a call's text into, as UTF-8.

use std::cell::RefCell;

use trueup::Error;
use trueup::limits::MAX_INPUT_BYTES;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;

thread_local! {
    static BUFFER: RefCell<Vec<u8>> = const { RefCell::new(Vec::new()) };
}

/// Makes room for `capacity` bytes and says where, or gives null past the limit. The place holds until
/// more room is asked for.
#[wasm_bindgen]
pub fn reserve_input(capacity: usize) -> *mut u8 {
    if capacity > MAX_INPUT_BYTES {
        return std::ptr::null_mut();
    }
    BUFFER.with_borrow_mut(|buffer| {
        // Freed first, so that the old and the new never take room together.
        *buffer = Vec::new();
        buffer.reserve_exact(capacity);
        buffer.as_mut_ptr()
    })
}

/// The error for an input that there is no room for.
#[wasm_bindgen]
pub fn refuse_input(bytes: usize) -> *const u32 {
    answer(0, |_, _| Err(Error::too_large("the input", bytes, MAX_INPUT_BYTES)))
}

/// Whether the input holds U+FFFD, which is what an encoder makes of a lone surrogate. Looking here is ten
/// times quicker than `isWellFormed`.
#[wasm_bindgen]
pub fn input_has_replacement(len: usize) -> bool {
    with(len, |text| memchr::memmem::find(text.as_bytes(), "\u{fffd}".as_bytes()).is_some())
}

/// Lends the `len` bytes that were just written.
pub(crate) fn with<T>(len: usize, read: impl FnOnce(&str) -> T) -> T {
    BUFFER.with_borrow(|buffer| read(written(buffer, len)))
}

/// The text that the host's encoder has just written into a buffer's spare room.
pub(crate) fn written(buffer: &Vec<u8>, len: usize) -> &str {
    // SAFETY: the host's own UTF-8 encoder has just written the bytes.
    #[allow(unsafe_code)]
    unsafe {
        str::from_utf8_unchecked(written_bytes(buffer, len))
    }
}

/// The `len` bytes that the host has just written into a buffer's spare room.
pub(crate) fn written_bytes(buffer: &Vec<u8>, len: usize) -> &[u8] {
    assert!(len <= buffer.capacity());
    // SAFETY: the bytes are within the buffer, and the host has just written them.
    #[allow(unsafe_code)]
    unsafe {
        std::slice::from_raw_parts(buffer.as_ptr(), len)
    }
}
