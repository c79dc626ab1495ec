//! Lines, their endings and the white space around them.

use std::borrow::Cow;
use std::ops::Range;

use wide::u8x16;

pub(crate) const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The lines of a text, each with its ending.
pub(crate) fn with_endings(text: &str) -> Vec<&str> {
    let (mut lines, mut start) = (Vec::with_capacity(text.len() / 32 + 1), 0);
    // One pass over blocks, which is quicker than a search that starts again for each line.
    let blocks = text.as_bytes().as_chunks::<16>().0;
    for (index, block) in blocks.iter().enumerate() {
        let mut feeds = u8x16::from_array(*block).simd_eq(u8x16::splat(b'\n')).to_bitmask();
        while feeds != 0 {
            let end = index * 16 + feeds.trailing_zeros() as usize + 1;
            lines.push(&text[std::mem::replace(&mut start, end)..end]);
            feeds &= feeds - 1;
        }
    }
    lines.extend(text[start..].split_inclusive('\n'));
    lines
}

/// Where `part`, which is a slice of `text`, stands in it.
pub(crate) fn range_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

pub(crate) fn without_mark(text: &str) -> &str {
    text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text)
}

/// The length of the text's byte-order mark, or 0.
pub(crate) fn mark_len(text: &str) -> usize {
    text.len() - without_mark(text).len()
}

pub(crate) fn without_ending(line: &str) -> &str {
    line.strip_suffix('\n').map_or(line, |line| line.strip_suffix('\r').unwrap_or(line))
}

pub(crate) fn indentation(line: &str) -> &str {
    &line[..line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t')).count()]
}

pub(crate) fn line_start(text: &str, offset: usize) -> usize {
    memchr::memrchr(b'\n', &text.as_bytes()[..offset]).map_or(0, |newline| newline + 1)
}

/// The offset of the line feed that ends the line at `offset`, or of the end of the text.
pub(crate) fn line_end(text: &str, offset: usize) -> usize {
    memchr::memchr(b'\n', &text.as_bytes()[offset..]).map_or(text.len(), |distance| offset + distance)
}

/// The ending of the line at `offset`, or else of the line before.
pub(crate) fn ending_at(text: &str, offset: usize) -> Option<&'static str> {
    let newline = Some(line_end(text, offset)).filter(|&end| end < text.len());
    let newline = newline.or_else(|| line_start(text, offset).checked_sub(1))?;
    ending_of(&text[..=newline])
}

pub(crate) fn ending_of(line: &str) -> Option<&'static str> {
    ["\r\n", "\n"].into_iter().find(|ending| line.ends_with(ending))
}

/// The text with each of its lines ended by `ending`, if there is one.
pub(crate) fn ended_with<'a>(text: &'a str, ending: Option<&str>) -> Cow<'a, str> {
    let Some(ending) = ending else { return text.into() };
    let ended = |line: &'a str| [without_ending(line), if line.ends_with('\n') { ending } else { "" }];
    let converted: String = text.split_inclusive('\n').flat_map(ended).collect();
    if converted == text { text.into() } else { converted.into() }
}

pub(crate) fn is_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// Whether `offset` is between two characters of one word.
pub(crate) fn splits_word(text: &str, offset: usize) -> bool {
    text[..offset].ends_with(is_word) && text[offset..].starts_with(is_word)
}
