//! Numbers and literals as other languages and people write them.

use std::borrow::Cow;

use super::token::is_word_character;
use crate::json::{Kind, scan};
use crate::matching::narrow;

/// Up to the first space or punctuation that can follow a value.
pub(super) fn first_word(text: &str) -> &str {
    let is_part = |c: char| matches!(c, '+' | '-' | '.' | '_' | '−' | '．' | '－') || is_word_character(c);
    &text[..text.find(|c| !is_part(c)).unwrap_or(text.len())]
}

pub(super) fn starts_with_scalar(text: &str) -> bool {
    // A glance is enough, and may be taken at every quote or chunk.
    scalar(first_word(&text[..text.floor_char_boundary(64)])).is_some()
}

/// The kind and the JSON spelling of a literal or a number.
pub(crate) fn scalar(word: &str) -> Option<(Kind, Cow<'_, str>)> {
    literal(word)
        .map(|(kind, json)| (kind, json.into()))
        .or_else(|| Some((Kind::Number, loose_number(word)?)))
}

/// `true`, `false` or `null` as JSON, Python, JavaScript or Ruby write it, in any case.
pub(crate) fn literal(word: &str) -> Option<(Kind, &'static str)> {
    let is = |name: &str| word.eq_ignore_ascii_case(name);
    if is("true") {
        Some((Kind::Boolean, "true"))
    } else if is("false") {
        Some((Kind::Boolean, "false"))
    } else {
        (is("null") || matches!(word, "None" | "nil" | "undefined")).then_some((Kind::Null, "null"))
    }
}

/// The JSON spelling of a number as Python or JavaScript write it, or in full-width digits.
pub(crate) fn loose_number(word: &str) -> Option<Cow<'_, str>> {
    if scan::is_number(word) {
        return Some(word.into());
    }
    if !word.starts_with(|c: char| c.is_numeric() || "+-.−－".contains(c))
        || word.contains("__")
        || word.ends_with('_')
    {
        return None;
    }
    let plain: String = word.chars().filter(|&c| c != '_').map(narrow).collect();
    let (sign, digits) = plain
        .strip_prefix('-')
        .map_or(("", plain.strip_prefix('+').unwrap_or(&plain)), |digits| ("-", digits));
    let radix = [("0x", 16), ("0X", 16), ("0o", 8), ("0b", 2)]
        .into_iter()
        .find(|(prefix, _)| digits.starts_with(prefix));
    if let Some((_, radix)) = radix {
        let value = u128::from_str_radix(&digits[2..], radix).ok().filter(|_| !digits.contains('+'))?;
        return Some(format!("{sign}{value}").into());
    }
    let is_integer = |digits: &&str| digits.bytes().all(|byte| byte.is_ascii_digit());
    let digits = digits.strip_suffix(['n', '.']).filter(is_integer).unwrap_or(digits);
    let zero = if digits.starts_with('.') { "0" } else { "" };
    let number = format!("{sign}{zero}{}", digits.replacen(".e", "e", 1));
    (scan::is_number(&number) && !digits.starts_with('-')).then_some(number.into())
}

/// A number with commas between its thousands. A single group, as in `1,204`, could be a decimal comma,
/// and so counts only where the number must be whole.
pub(crate) fn grouped_number(text: &str, must_be_whole: bool) -> Option<String> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, ""));
    let (first, groups) = whole.split_once(',')?;
    let is_clear = groups.contains(',') || !fraction.is_empty() || must_be_whole && !groups.ends_with("0000");
    let is_grouped =
        first.trim_start_matches('-').len() <= 3 && groups.split(',').all(|group| group.len() == 3);
    let number = text.replace(',', "");
    (is_clear && is_grouped && !fraction.contains(',') && scan::is_number(&number)).then_some(number)
}

/// Whether more characters could make a number or a literal of `text`.
pub(super) fn could_begin_scalar(text: &str) -> bool {
    let begins = |word: &&str| word.get(..text.len()).is_some_and(|start| start.eq_ignore_ascii_case(text));
    ["true", "false", "null", "None", "undefined"].iter().any(begins)
        || loose_number(&format!("{text}0")).is_some()
}
