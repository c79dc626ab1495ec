//! Measuring text in the UTF-16 units that results report.

use crate::Position;

/// The line, the column and the position of a byte offset, in UTF-16 units.
pub(in crate::tools) fn utf16_place(text: &str, offset: usize) -> [usize; 3] {
    let Position { offset, line, .. } = Position::of(text, offset);
    let before = &text[..offset];
    [
        line,
        utf16_len(before.rsplit('\n').next().unwrap_or_default().as_bytes()) + 1,
        utf16_len(before.as_bytes()),
    ]
}

/// The length of UTF-8 in UTF-16 units.
pub(in crate::tools) fn utf16_len(bytes: &[u8]) -> usize {
    count_bytes(bytes, |byte| byte & 0xc0 != 0x80) + count_bytes(bytes, |byte| byte >= 0xf0)
}

/// Counts in blocks whose sums fit a byte, which compiles to vector code.
#[inline]
pub(in crate::tools) fn count_bytes(bytes: &[u8], counts: impl Fn(u8) -> bool) -> usize {
    let in_block = |block: &[u8]| block.iter().fold(0u8, |sum, &byte| sum + u8::from(counts(byte)));
    bytes.chunks(240).map(|block| usize::from(in_block(block))).sum()
}
