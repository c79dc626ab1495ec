//! Between a string's text and its JSON spelling.

use super::scan;

/// Appends the JSON spelling of `text`, without quotes.
pub(crate) fn escape(text: &str, out: &mut String) {
    let mut at = 0;
    loop {
        let stop = scan::plain_end(text.as_bytes(), at);
        out.push_str(&text[at..stop]);
        let Some(&byte) = text.as_bytes().get(stop) else { return };
        escape_byte(byte, out);
        at = stop + 1;
    }
}

/// Appends the escape for a quote, a backslash or a control character.
#[inline]
pub(crate) fn escape_byte(byte: u8, out: &mut String) {
    out.push('\\');
    match byte {
        b'"' | b'\\' => out.push(byte as char),
        b'\n' => out.push('n'),
        b'\r' => out.push('r'),
        b'\t' => out.push('t'),
        _ => {
            out.push_str("u00");
            out.extend([byte >> 4, byte & 0xf].map(|digit| b"0123456789abcdef"[digit as usize] as char));
        }
    }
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
        let (plain, escaped) = rest.split_at(scan::plain_end(rest.as_bytes(), 0));
        text.push_str(plain);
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
