//! The tokens of strict JSON, shared by the strict parser and the tolerant reader.

use wide::u8x16;

use super::Kind;

/// The offset of the first quote, backslash or control character from `at` on, or the length.
#[inline(always)]
pub(crate) fn plain_end(bytes: &[u8], at: usize) -> usize {
    plain_end_or(bytes, at, b'"')
}

/// As [`plain_end`], but stops at `other` too.
#[inline(always)]
pub(crate) fn plain_end_or(bytes: &[u8], mut at: usize, other: u8) -> usize {
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk::<16>) {
        let stops = stops_in(block, other);
        if stops != 0 {
            return at + stops.trailing_zeros() as usize;
        }
        at += 16;
    }
    while bytes.get(at).is_some_and(|&byte| byte >= 0x20 && byte != b'"' && byte != b'\\' && byte != other) {
        at += 1;
    }
    at
}

/// A bit for each byte of a block at which [`plain_end_or`] stops.
#[inline(always)]
pub(super) fn stops_in(block: &[u8; 16], other: u8) -> u32 {
    let block = u8x16::from_array(*block);
    let is = |byte| block.simd_eq(u8x16::splat(byte));
    let control = block.min(u8x16::splat(0x1f)).simd_eq(block);
    (is(b'"') | is(b'\\') | is(other) | control).to_bitmask()
}

/// The offset of the first byte from `at` on that is not JSON's white space.
#[inline(always)]
pub(crate) fn space_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(|&byte| byte <= b' ' && matches!(byte, b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

#[inline(always)]
pub(crate) fn digits_end(bytes: &[u8], mut at: usize) -> usize {
    while bytes.get(at).is_some_and(u8::is_ascii_digit) {
        at += 1;
    }
    at
}

/// The end of the number that starts at `at`, or else the offset where a digit is missing.
#[inline(always)]
pub(crate) fn number_end(bytes: &[u8], mut at: usize) -> Result<usize, usize> {
    let some_digits = |at| Some(digits_end(bytes, at)).filter(|&end| end > at).ok_or(at);
    at += usize::from(bytes.get(at) == Some(&b'-'));
    at = if bytes.get(at) == Some(&b'0') { at + 1 } else { some_digits(at)? };
    if bytes.get(at) == Some(&b'.') {
        at = some_digits(at + 1)?;
    }
    if let Some(b'e' | b'E') = bytes.get(at) {
        at = some_digits(at + 1 + usize::from(matches!(bytes.get(at + 1), Some(b'+' | b'-'))))?;
    }
    Ok(at)
}

/// The number or literal at `at`, and where it ends.
#[inline(always)]
pub(crate) fn unquoted_scalar(bytes: &[u8], at: usize) -> Option<(Kind, usize)> {
    match bytes.get(at..)? {
        [b't', b'r', b'u', b'e', ..] => Some((Kind::Boolean, at + 4)),
        [b'f', b'a', b'l', b's', b'e', ..] => Some((Kind::Boolean, at + 5)),
        [b'n', b'u', b'l', b'l', ..] => Some((Kind::Null, at + 4)),
        _ => number_end(bytes, at).ok().map(|end| (Kind::Number, end)),
    }
}

/// Whether all of `text` is one JSON number.
pub(crate) fn is_number(text: &str) -> bool {
    number_end(text.as_bytes(), 0) == Ok(text.len())
}

/// The length of the escape whose backslash is at `at`, if JSON allows it.
#[inline(always)]
pub(crate) fn escape_len(bytes: &[u8], at: usize) -> Option<usize> {
    match bytes.get(at + 1)? {
        b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' => Some(2),
        b'u' => bytes.get(at + 2..at + 6)?.iter().all(u8::is_ascii_hexdigit).then_some(6),
        _ => None,
    }
}
