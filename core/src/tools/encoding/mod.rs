//! Encodings, URLs and digests.

mod base64;
mod hash;
mod hex;
mod percent;
mod url;

pub(super) use base64::{BASE64_DECODE, BASE64_ENCODE, decode_either_alphabet};
pub(super) use hash::HASH;
pub(super) use hex::{HEX_DECODE, HEX_ENCODE};
pub(super) use percent::{URL_DECODE, URL_ENCODE};
pub(super) use url::URL_INSPECT;

use super::registry::{Body, Call};

/// Decoded bytes as text, and whether they were UTF-8.
fn as_text(bytes: Vec<u8>, call: &mut Call<'_>) -> (Body, bool) {
    match String::from_utf8(bytes) {
        Ok(text) => (Body(text), true),
        Err(fault) => {
            call.note("the bytes are not UTF-8, so text has U+FFFD in place of some");
            (Body(String::from_utf8_lossy(fault.as_bytes()).into()), false)
        }
    }
}
