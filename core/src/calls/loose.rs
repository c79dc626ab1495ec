//! Comparing a marker with a text while case, spaces, underscores, quotes and bars do not count.

use super::template::{Likeness, Miss};

/// No more than this is passed over between two characters of a marker.
const MAX_GAP: usize = 256;

/// A namespace that may stand before any tag's name.
const TAG_PREFIX: &[u8] = concat!("antml", ":").as_bytes();

/// The length of the character that `text` starts with, if that does not count.
#[inline(always)]
fn soft_len(text: &[u8]) -> Option<usize> {
    match text.first()? {
        b' ' | b'\n' | b'\r' | b'\t' | b'_' | b'-' | b'"' | b'\'' | b'|' | b'\\' => Some(1),
        0xc2 | 0xe2 | 0xef => {
            let wide = ["｜", "▁", "‖", "¦", "│", "∣", "“", "”"];
            wide.into_iter().find(|soft| text.starts_with(soft.as_bytes())).map(str::len)
        }
        _ => None,
    }
}

#[inline(always)]
fn soft_end(text: &[u8], start: usize) -> usize {
    let mut at = start;
    while let Some(len) = soft_len(&text[at..]).filter(|_| at < start + MAX_GAP) {
        at += len;
    }
    at
}

/// The length of what stands before a name and is no part of it.
pub(super) fn padding_len(text: &[u8]) -> usize {
    let end = soft_end(text, 0);
    text[..end].iter().position(|byte| matches!(byte, b'_' | b'-')).unwrap_or(end)
}

/// The first three bytes of a marker that count. Zero stands for any.
pub(super) type Lead = [u8; 3];

#[inline]
pub(super) fn lead(text: &str) -> Lead {
    let (bytes, mut lead, mut at) = (text.as_bytes(), [0; 3], 0);
    for slot in &mut lead {
        let Some(byte) = bytes.get(at) else { break };
        (*slot, at) = (byte.to_ascii_lowercase(), soft_end(bytes, at + 1));
    }
    match lead {
        [b'<', b'a', b'n' | 0] => [b'<', 0, 0],
        [b'<', b'/', b'a'] => [b'<', b'/', 0],
        lead => lead,
    }
}

/// How much of `text` a marker's literal part matches, and how closely.
pub(super) fn loose_match(text: &[u8], literal: &[u8], is_first: bool) -> Result<(usize, Likeness), Miss> {
    let (mut end, mut wanted) = (0, soft_end(literal, 0));
    while let Some(next_wanted) = literal.get(wanted).map(u8::to_ascii_lowercase) {
        let at = if is_first && end == 0 { 0 } else { soft_end(text, end) };
        let byte = text.get(at).ok_or(Miss::Partial)?.to_ascii_lowercase();
        let is_after_call =
            || text[..end].last_chunk::<4>().is_some_and(|word| word.eq_ignore_ascii_case(b"call"));
        let may_be_prefix = byte == b'a' && matches!(text[..end].last(), Some(b'<' | b'/'));
        if may_be_prefix && TAG_PREFIX.starts_with(&text[at..text.len().min(at + TAG_PREFIX.len())]) {
            end = Some(at + TAG_PREFIX.len()).filter(|&end| end <= text.len()).ok_or(Miss::Partial)?;
        } else if byte == next_wanted {
            (end, wanted) = (at + 1, soft_end(literal, wanted + 1));
        } else if next_wanted == b's' && is_after_call() {
            // `call` and `calls` stand for each other.
            wanted = soft_end(literal, wanted + 1);
        } else if byte == b's' && is_after_call() {
            end = at + 1;
        } else {
            return Err(Miss::No);
        }
    }
    let is_visible = |byte: &&u8| !byte.is_ascii_whitespace();
    let only_spacing_differs = text[..end].iter().filter(is_visible).eq(literal.iter().filter(is_visible));
    Ok((end, if only_spacing_differs { Likeness::OtherSpacing } else { Likeness::Loose }))
}
