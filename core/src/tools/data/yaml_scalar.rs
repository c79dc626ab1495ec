//! What a scalar means under YAML 1.2's core schema, with numbers kept exact.

use std::borrow::Cow;

use num_bigint::BigUint;

use crate::json::scan;
use crate::limits::MAX_RADIX_DIGITS;

pub(super) enum Scalar<'a> {
    Null,
    Boolean(bool),
    /// As JSON spells it.
    Number(Cow<'a, str>),
    /// Infinity or not-a-number, which JSON lacks.
    NotFinite,
    /// An integer in another base, with too many digits to convert.
    TooLong,
    Text,
}

#[inline]
pub(super) fn resolve(plain: &str) -> Scalar<'_> {
    match plain {
        "" | "~" | "null" | "Null" | "NULL" => Scalar::Null,
        "true" | "True" | "TRUE" => Scalar::Boolean(true),
        "false" | "False" | "FALSE" => Scalar::Boolean(false),
        _ if !matches!(plain.as_bytes()[0], b'0'..=b'9' | b'-' | b'+' | b'.') => Scalar::Text,
        _ if scan::is_number(plain) => Scalar::Number(plain.into()),
        ".nan" | ".NaN" | ".NAN" => Scalar::NotFinite,
        _ if matches!(unsigned(plain), ".inf" | ".Inf" | ".INF") => Scalar::NotFinite,
        _ => in_other_base(plain)
            .or_else(|| Some(Scalar::Number(decimal(plain)?.into())))
            .unwrap_or(Scalar::Text),
    }
}

/// Whether this is an integer such as `0755`, which YAML 1.1 reads as octal.
pub(super) fn has_leading_zero(plain: &str) -> bool {
    matches!(unsigned(plain).as_bytes(), [b'0', rest @ ..] if !rest.is_empty() && rest.iter().all(u8::is_ascii_digit))
}

fn unsigned(plain: &str) -> &str {
    plain.strip_prefix(['-', '+']).unwrap_or(plain)
}

fn in_other_base(plain: &str) -> Option<Scalar<'_>> {
    let (digits, radix) = plain.strip_prefix("0x").zip(Some(16)).or(plain.strip_prefix("0o").zip(Some(8)))?;
    digits.chars().all(|digit| digit.is_digit(radix)).then_some(())?;
    if digits.len() > MAX_RADIX_DIGITS {
        return Some(Scalar::TooLong);
    }
    Some(Scalar::Number(BigUint::parse_bytes(digits.as_bytes(), radix)?.to_string().into()))
}

/// YAML also allows a plus sign, leading zeros, and a point with digits on one side only.
fn decimal(plain: &str) -> Option<String> {
    let number = unsigned(plain);
    let (mantissa, exponent) = number.split_at(number.find(['e', 'E']).unwrap_or(number.len()));
    let (whole, fraction) =
        mantissa.split_once('.').map_or((mantissa, None), |parts| (parts.0, Some(parts.1)));
    let digits = || whole.bytes().chain(fraction.unwrap_or_default().bytes());
    if digits().next().is_none() || !digits().all(|digit| digit.is_ascii_digit()) {
        return None;
    }
    let sign = if plain.starts_with('-') { "-" } else { "" };
    let (point, fraction) = fraction.map_or(("", ""), |digits| (".", or_zero(digits)));
    let json = [sign, or_zero(whole.trim_start_matches('0')), point, fraction, exponent].concat();
    scan::is_number(&json).then_some(json)
}

fn or_zero(digits: &str) -> &str {
    if digits.is_empty() { "0" } else { digits }
}
