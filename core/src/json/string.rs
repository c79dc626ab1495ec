//! Between a string's text and its JSON spelling.

use super::scan;

/// Appends the JSON spelling of `text`, without quotes.
pub(crate) fn escape(text: &str, out: &mut String) {
    let mut at = 0;
    out.reserve(text.len() + text.len() / 8);
    loop {
        let stop = at + copy_plain(&text[at..], out);
        let Some(&byte) = text.as_bytes().get(stop) else { return };
        escape_byte(byte, out);
        at = stop + 1;
    }
}

/// Appends a text up to the first byte that needs an escape, and says how long that part is. It is copied block
/// by block as it is scanned, since a copy of any other size is a call into the host.
#[inline(always)]
#[allow(unsafe_code)]
pub(crate) fn copy_plain(text: &str, out: &mut String) -> usize {
    if out.capacity() - out.len() < text.len() {
        out.reserve(text.len());
    }
    let (bytes, mut len) = (text.as_bytes(), 0);
    // SAFETY: there is room for all of the text, each byte is written at its own offset in that room, and
    // what is kept ends before an ASCII byte or with the text.
    unsafe {
        let out = out.as_mut_vec();
        let room = out.as_mut_ptr().add(out.len());
        loop {
            let Some(block) = bytes[len..].first_chunk::<16>() else {
                let end = scan::plain_end(bytes, len);
                room.add(len).copy_from_nonoverlapping(bytes[len..].as_ptr(), end - len);
                len = end;
                break;
            };
            room.add(len).cast::<[u8; 16]>().write(*block);
            let stops = scan::stops_in(block, b'"');
            if stops != 0 {
                len += stops.trailing_zeros() as usize;
                break;
            }
            len += 16;
        }
        out.set_len(out.len() + len);
    }
    len
}

/// Appends the escape for a quote, a backslash or a control character.
#[inline(always)]
pub(crate) fn escape_byte(byte: u8, out: &mut String) {
    let letter = match byte {
        b'"' | b'\\' => byte,
        b'\n' => b'n',
        b'\r' => b'r',
        b'\t' => b't',
        _ => return escape_by_number(byte, out),
    };
    push_escape(letter, out);
}

/// Appends a backslash and an ASCII letter.
#[inline(always)]
pub(crate) fn push_escape(letter: u8, out: &mut String) {
    if out.capacity() - out.len() < 2 {
        out.reserve(2);
    }
    // SAFETY: there is room for both bytes, and both are ASCII.
    #[allow(unsafe_code)]
    unsafe {
        let out = out.as_mut_vec();
        out.as_mut_ptr().add(out.len()).cast::<[u8; 2]>().write([b'\\', letter & 0x7f]);
        out.set_len(out.len() + 2);
    }
}

#[cold]
fn escape_by_number(byte: u8, out: &mut String) {
    out.push_str("\\u00");
    out.extend([byte >> 4, byte & 0xf].map(|digit| b"0123456789abcdef"[digit as usize] as char));
}

/// Appends `text` as a JSON string, quotes included.
pub(crate) fn write_quoted(text: &str, out: &mut String) {
    out.push('"');
    escape(text, out);
    out.push('"');
}

/// The text that a valid JSON spelling stands for. A lone surrogate becomes U+FFFD.
pub(crate) fn unescape(spelling: &str) -> String {
    let mut text = String::with_capacity(spelling.len());
    let mut rest = spelling;
    loop {
        let escaped = &rest[copy_plain(rest, &mut text)..];
        if escaped.is_empty() {
            return text;
        }
        let (character, len) = decode_escape(escaped);
        text.push(character.unwrap_or(char::REPLACEMENT_CHARACTER));
        rest = &escaped[len..];
    }
}

/// The character of the valid escape that `escaped` starts with, none for a lone surrogate, and the
/// length of that escape.
pub(crate) fn decode_escape(escaped: &str) -> (Option<char>, usize) {
    let unit = |at: usize| u16::from_str_radix(escaped.get(at..at + 6)?.strip_prefix("\\u")?, 16).ok();
    let character = match escaped.as_bytes()[1] {
        b'b' => '\u{8}',
        b'f' => '\u{c}',
        b'n' => '\n',
        b'r' => '\r',
        b't' => '\t',
        b'u' => {
            let decoded = char::decode_utf16([0, 6].into_iter().map_while(unit)).next().and_then(Result::ok);
            return (decoded, 6 * decoded.map_or(1, char::len_utf16));
        }
        other => other as char,
    };
    (Some(character), 2)
}
