//! The reader's quick lane: a run of entries that have no fault and leave no doubt.

use super::Reader;
use crate::json::{Kind, scan};

impl Reader<'_, '_> {
    /// Reads entries of the innermost container for as long as each is a strict scalar that plainly ends.
    /// It takes none that [`Reader::step`] would read differently.
    #[inline]
    pub(super) fn pass_plain_entries(&mut self) {
        let (bytes, mut end) = (self.bytes, self.state.at);
        let Some(top) = self.state.frames.last_mut() else { return };
        let (mut frame, document) = (*top, &mut self.document);
        let is_object = frame.kind == Kind::Object;
        let string_end =
            |at: usize| Some(scan::plain_end(bytes, at + 1)).filter(|&close| bytes.get(close) == Some(&b'"'));
        while frame.last.is_none() || bytes.get(end) == Some(&b',') {
            let mut at = scan::space_end(bytes, end + usize::from(frame.last.is_some()));
            let mut key = at..at;
            if is_object {
                let close = (bytes.get(at) == Some(&b'"')).then(|| string_end(at)).flatten();
                let Some(close) = close.filter(|close| bytes.get(close + 1) == Some(&b':')) else { break };
                key.end = close + 1;
                at = scan::space_end(bytes, close + 2);
            }
            let scalar = match bytes.get(at) {
                Some(b'"') => string_end(at)
                    .filter(|&close| string_plainly_ends(bytes, close, frame.closer))
                    .map(|close| (Kind::String, close + 1)),
                _ => scan::unquoted_scalar(bytes, at)
                    .filter(|&(_, end)| token_plainly_ends(bytes, end, is_object)),
            };
            let Some((kind, scalar_end)) = scalar else { break };
            if is_object {
                let key = document.add_string(key, 1, false);
                document.attach(&mut frame.children, key);
                frame.key = Some(key);
            }
            let value = if kind == Kind::String {
                document.add_string(at..scalar_end, 1, false)
            } else {
                document.add(kind, at..scalar_end)
            };
            document.attach(&mut frame.children, value);
            self.state.has_quotes |= is_object || kind == Kind::String;
            (frame.last, end) = (Some(value), scalar_end);
        }
        (*top, self.state.at) = (frame, end);
    }
}

/// The quick way to see that a string's first quote ends it: no quotation opens right after a word.
#[inline(always)]
pub(super) fn string_plainly_ends(bytes: &[u8], close: usize, closer: u8) -> bool {
    let before = bytes[close - 1];
    let is_after_word = before.is_ascii_alphabetic() || !before.is_ascii() || before == b'.';
    match bytes.get(close + 1..close + 4) {
        Some(after) if is_quoted_comma(after) => false,
        Some([b',' | b'\n', ..]) if is_after_word => bytes[close] == b'"' || bytes[close + 1] == b',',
        Some([b',', b'"' | b'\n', _] | [b',', b' ', b'"']) => before.is_ascii_digit(),
        Some(&[first, b',' | b'\n' | b'}' | b']', _]) => {
            first == closer && (is_after_word || before.is_ascii_digit())
        }
        _ => false,
    }
}

/// Whether the text after a quote makes it the start of `","` in some code, as in `awk -F","`.
#[inline(always)]
pub(super) fn is_quoted_comma(after: &[u8]) -> bool {
    matches!(after, [b',', b'"', b' ' | b')' | b';' | b'\'', ..])
}

#[inline(always)]
pub(super) fn token_plainly_ends(bytes: &[u8], end: usize, is_in_object: bool) -> bool {
    match bytes[end..] {
        // In an object, `1,204,500` may be one number.
        [b',', next, ..] => !next.is_ascii_digit() || !is_in_object,
        [b'}' | b']' | b'\n' | b'\r', ..] => true,
        _ => false,
    }
}
