//! Writing text and addresses into HTML.

use std::fmt::Write;

use wide::u8x16;

pub(super) fn write_text(mut text: &str, out: &mut String) {
    while let Some(at) = find_special(text.as_bytes()) {
        out.push_str(&text[..at]);
        out.push_str(match text.as_bytes()[at] {
            b'&' => "&amp;",
            b'<' => "&lt;",
            b'>' => "&gt;",
            _ => "&quot;",
        });
        text = &text[at + 1..];
    }
    out.push_str(text);
}

#[inline]
fn find_special(bytes: &[u8]) -> Option<usize> {
    let (blocks, rest) = bytes.as_chunks::<16>();
    for (index, block) in blocks.iter().enumerate() {
        let is = |byte| u8x16::from_array(*block).simd_eq(u8x16::splat(byte));
        let stops = (is(b'&') | is(b'<') | is(b'>') | is(b'"')).to_bitmask();
        if stops != 0 {
            return Some(index * 16 + stops.trailing_zeros() as usize);
        }
    }
    rest.iter().position(|byte| matches!(byte, b'&' | b'<' | b'>' | b'"')).map(|at| blocks.len() * 16 + at)
}

/// White space and control characters are percent-encoded, so a browser cannot skip them to find a scheme.
pub(super) fn write_url(url: &str, out: &mut String) {
    for byte in url.bytes() {
        match byte {
            b'&' => out.push_str("&amp;"),
            b'\'' => out.push_str("&#x27;"),
            b'!' | b'#'..=b';' | b'=' | b'?'..=b'Z' | b'_' | b'a'..=b'z' | b'~' => out.push(byte.into()),
            _ => _ = write!(out, "%{byte:02X}"),
        }
    }
}

/// Whether following the address could run a script or read a local file.
pub(super) fn is_dangerous(url: &str, is_image: bool) -> bool {
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| starts_with_any_case(url, prefix));
    is(&["javascript:", "vbscript:", "file:", "data:"])
        && !(is_image && is(&["data:image/png", "data:image/gif", "data:image/jpeg", "data:image/webp"]))
}

/// Writes raw HTML, less the tags after which a browser would read the rest of the page differently.
pub(super) fn write_filtered(html: &str, out: &mut String) {
    const TAGS: [&str; 9] =
        ["title", "textarea", "style", "xmp", "iframe", "noembed", "noframes", "script", "plaintext"];
    let mut pieces = html.split('<');
    out.push_str(pieces.next().unwrap_or_default());
    for piece in pieces {
        let name = piece.strip_prefix('/').unwrap_or(piece);
        let ends_name = |byte: &u8| byte.is_ascii_whitespace() || matches!(byte, b'>' | b'/');
        let is_named = |tag: &&str| {
            starts_with_any_case(name, tag) && name.as_bytes().get(tag.len()).is_some_and(ends_name)
        };
        out.push_str(if TAGS.iter().any(is_named) { "&lt;" } else { "<" });
        out.push_str(piece);
    }
}

fn starts_with_any_case(text: &str, prefix: &str) -> bool {
    text.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
}
