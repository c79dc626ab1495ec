//! The tools for plain text.

mod case;
mod diff;
mod lines;
mod regex;
mod replace;
mod stats;

use std::cmp::Ordering;

pub(super) use case::CASE;
pub(super) use diff::DIFF;
pub(super) use lines::LINES;
pub(super) use regex::FIND;
pub(super) use replace::REPLACE;
pub(super) use stats::STATS;

/// The order in which JavaScript sorts strings: by UTF-16 unit.
pub(super) fn utf16_order(one: &str, other: &str) -> Ordering {
    // It is the order of bytes, except that U+E000 to U+FFFF come after the surrogates.
    let rank = |byte: u8| if matches!(byte, 0xee | 0xef) { byte + 0x10 } else { byte };
    let difference = one.bytes().zip(other.bytes()).find(|(one, other)| one != other);
    difference.map_or(one.len().cmp(&other.len()), |(one, other)| rank(one).cmp(&rank(other)))
}
