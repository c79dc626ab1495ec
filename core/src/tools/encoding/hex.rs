//! Bytes as pairs of hexadecimal digits.

use hex_simd::AsciiCase;

use super::as_text;
use crate::Result;
use crate::tools::registry::{Body, Bytes, Call, Str, Text, check_result_size, malformed_at, record, tool};

tool! {
    /// Encode text as hexadecimal bytes.
    HEX_ENCODE = hex_encode(Encode {
        text: Bytes,
        upper: bool = false,
        separator: Str = "",
    });
    read_only: true,
    example: r#"{"text": "hé", "separator": " "}"#,
}

record! {
    struct Encoded {
        hex: Body,
        bytes: usize,
    }
}

fn hex_encode(Encode { text, upper, separator }: Encode<'_>, _: &mut Call<'_>) -> Result<Encoded> {
    check_result_size(text.len().saturating_mul(2 + separator.len()))?;
    let mut hex = hex_simd::encode_to_string(text, if upper { AsciiCase::Upper } else { AsciiCase::Lower });
    if !separator.is_empty() {
        hex = (0..text.len()).flat_map(|index| [separator, &hex[2 * index..][..2]]).skip(1).collect();
    }
    Ok(Encoded { hex: Body(hex), bytes: text.len() })
}

tool! {
    /// Decode hexadecimal bytes to text.
    ///
    /// White space, the marks `:` `,` `_` `-` and `0x` in front of digits are ignored.
    HEX_DECODE = hex_decode(Decode {
        text: Text,
    });
    read_only: true,
    example: r#"{"text": "68:c3:a9"}"#,
}

record! {
    struct Decoded {
        text: Body,
        bytes: usize,
        valid_utf8: bool,
    }
}

fn hex_decode(Decode { text }: Decode<'_>, call: &mut Call<'_>) -> Result<Decoded> {
    let decoded = hex_simd::decode_to_vec(text.trim_end()).or_else(|_| decode_separated(text))?;
    let bytes = decoded.len();
    let (text, valid_utf8) = as_text(decoded, call);
    Ok(Decoded { text, bytes, valid_utf8 })
}

fn decode_separated(text: &str) -> Result<Vec<u8>> {
    let fault = |problem, offset| malformed_at(&format!("text is not hexadecimal: {problem}"), text, offset);
    let (mut bytes, mut high, mut in_group) = (Vec::with_capacity(text.len() / 2), None, false);
    let mut chars = text.char_indices().peekable();
    while let Some((offset, c)) = chars.next() {
        let is_prefix =
            c == '0' && !in_group && chars.next_if(|(_, next)| matches!(next, 'x' | 'X')).is_some();
        in_group = c.is_ascii_hexdigit();
        match (c.to_digit(16), high) {
            (_, Some((_, lone))) if is_prefix => return Err(fault("this digit has no partner", lone)),
            _ if is_prefix || c.is_whitespace() || matches!(c, ':' | ',' | '_' | '-' | '\u{feff}') => {}
            (Some(digit), None) => high = Some((digit, offset)),
            (Some(digit), Some((first, _))) => {
                bytes.push((first << 4 | digit) as u8);
                high = None;
            }
            (None, _) => return Err(fault("this character does not belong in it", offset)),
        }
    }
    high.map_or(Ok(bytes), |(_, offset)| Err(fault("the number of digits is odd", offset)))
}
