//! Integers of any size, between bases.

use num_bigint::BigUint;

use crate::limits::MAX_RADIX_DIGITS;
use crate::tools::registry::{Call, Line, Str, malformed_at, record, tool, unsupported};
use crate::{Error, Result};

tool! {
    /// Convert an integer of any size between bases 2 to 36.
    ///
    /// Under `auto`, `0x`, `0o` and `0b` choose the base, which is otherwise 10. A sign and `_` between digits are
    /// allowed. The result is in lower case.
    NUMBER_BASE = number_base(Convert {
        text: Line,
        from: Str = "auto",
        to: Str = "10",
    });
    read_only: true,
    example: r#"{"text": "0xFFFFFFFFFFFFFFFF", "to": "36"}"#,
}

record! {
    struct Converted<'a> {
        value: String,
        from: &'a str,
        to: &'a str,
        negative: bool,
        decimal: String,
    }
}

fn number_base<'a>(Convert { text, from, to }: Convert<'a>, _: &mut Call<'_>) -> Result<Converted<'a>> {
    if text.len() > MAX_RADIX_DIGITS {
        return Err(Error::too_large("text", text.len(), MAX_RADIX_DIGITS));
    }
    let asked = (from != "auto").then(|| radix("from", from, "auto, or 2 to 36")).transpose()?;
    let target = radix("to", to, "2 to 36")?;
    let signed = text.trim();
    let unsigned = signed.strip_prefix(['-', '+']).unwrap_or(signed);
    let prefixed = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    };
    let source = asked.or(prefixed).unwrap_or(10);
    let digits = if prefixed == Some(source) { &unsigned[2..] } else { unsigned };
    let foreign = digits.find(|c: char| !c.is_digit(source) && c != '_');
    let number =
        BigUint::parse_bytes(digits.as_bytes(), source).filter(|_| foreign.is_none()).ok_or_else(|| {
            let offset = text.trim_end().len() - digits.len() + foreign.unwrap_or(0);
            malformed_at(&format!("text is not an integer: expected a digit of base {source}"), text, offset)
        })?;
    let negative = signed.starts_with('-') && number != BigUint::ZERO;
    let spell = |radix| [if negative { "-" } else { "" }, &number.to_str_radix(radix)].concat();
    Ok(Converted { value: spell(target), from, to, negative, decimal: spell(10) })
}

fn radix(option: &str, text: &str, allowed: &str) -> Result<u32> {
    let radix = text.parse().ok().filter(|radix| (2..=36).contains(radix));
    radix.ok_or_else(|| unsupported(option, &format!("{option} cannot be {text:?}"), [allowed]))
}
