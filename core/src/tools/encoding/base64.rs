//! Base64 in both alphabets (RFC 4648).

use base64_simd::{STANDARD, URL_SAFE_NO_PAD};
use hex_simd::AsciiCase;

use super::as_text;
use crate::Result;
use crate::edit::lines::without_mark;
use crate::tools::registry::{Body, Bytes, Call, Text, choice, malformed_at, record, tool};

choice! {
    Alphabet {
        Standard = "standard",
        UrlSafe = "url_safe",
    }
}

tool! {
    /// Encode text as Base64.
    ///
    /// The URL-safe alphabet is written without padding.
    BASE64_ENCODE = base64_encode(Encode {
        text: Bytes,
        url_safe: bool = false,
    });
    read_only: true,
    example: r#"{"text": "héllo?"}"#,
}

record! {
    struct Encoded {
        base64: Body,
        alphabet: Alphabet,
        bytes_in: usize,
    }
}

fn base64_encode(Encode { text, url_safe }: Encode<'_>, _: &mut Call<'_>) -> Result<Encoded> {
    let (codec, alphabet) =
        if url_safe { (URL_SAFE_NO_PAD, Alphabet::UrlSafe) } else { (STANDARD, Alphabet::Standard) };
    Ok(Encoded { base64: Body(codec.encode_to_string(text)), alphabet, bytes_in: text.len() })
}

tool! {
    /// Decode Base64 of either alphabet to text.
    ///
    /// White space is ignored and padding is optional. The text shows which alphabet it uses; `url_safe` settles
    /// `alphabet` for unpadded text that fits both. `hex_preview` has the first 32 bytes.
    BASE64_DECODE = base64_decode(Decode {
        text: Text,
        url_safe: bool = false,
    });
    read_only: true,
    example: r#"{"text": "aMOpbGxvPw=="}"#,
}

record! {
    struct Decoded {
        text: Body,
        bytes: usize,
        valid_utf8: bool,
        alphabet: Alphabet,
        hex_preview: String,
    }
}

fn base64_decode(Decode { text, url_safe }: Decode<'_>, call: &mut Call<'_>) -> Result<Decoded> {
    let (decoded, mut alphabet) = decode_either_alphabet("text", text)?;
    if url_safe && decoded.len() % 3 != 0 && !text.contains(['=', '+', '/']) {
        alphabet = Alphabet::UrlSafe;
    }
    let (bytes, preview) = (decoded.len(), &decoded[..decoded.len().min(32)]);
    let hex_preview = hex_simd::encode_to_string(preview, AsciiCase::Lower);
    let (text, valid_utf8) = as_text(decoded, call);
    Ok(Decoded { text, bytes, valid_utf8, alphabet, hex_preview })
}

/// Decodes the argument called `name`.
pub(in crate::tools) fn decode_either_alphabet(name: &str, whole: &str) -> Result<(Vec<u8>, Alphabet)> {
    let text = without_mark(whole);
    if let Ok(bytes) = base64_simd::forgiving_decode_to_vec(text.as_bytes()) {
        return Ok((bytes, Alphabet::Standard));
    }
    let standard = text.replace('-', "+").replace('_', "/");
    match base64_simd::forgiving_decode_to_vec(standard.as_bytes()) {
        Ok(bytes) if !text.contains(['+', '/']) => Ok((bytes, Alphabet::UrlSafe)),
        outcome => {
            let digits = standard.trim_end_matches(|c: char| c == '=' || c.is_ascii_whitespace());
            let is_foreign =
                |c: char| !c.is_ascii_alphanumeric() && !c.is_ascii_whitespace() && c != '+' && c != '/';
            let (problem, offset) = match digits.find(is_foreign) {
                Some(offset) => ("this character does not belong in it", offset),
                None if outcome.is_ok() => ("it mixes the two alphabets", text.find(['-', '_']).unwrap_or(0)),
                None => ("its length or its padding is wrong, so it may be cut off", digits.len()),
            };
            Err(malformed_at(
                &format!("{name} is not Base64: {problem}"),
                whole,
                whole.len() - text.len() + offset,
            ))
        }
    }
}
