//! Finds the integers that `JSON.parse` would round, so that JavaScript can make them `bigint`s.

use std::ops::Range;

use trueup::json::{Document, Value};

/// 2^53. A double holds every integer up to it.
const LARGEST_EXACT: &str = "9007199254740992";

/// The same JSON with each big integer as a string of its digits, or `None` if it has none.
pub(crate) fn quoted(json: &str) -> Option<String> {
    if !may_have_any(json.as_bytes()) {
        return None;
    }
    let mut found = Vec::new();
    collect(Document::parse(json).ok()?.root(), &mut found);
    let (mut quoted, mut copied) = (String::new(), 0);
    for (span, digits) in found {
        quoted.extend([&json[copied..span.start], "\"", &json[span.start..][..digits], "\""]);
        copied = span.end;
    }
    (copied > 0).then(|| quoted + &json[copied..])
}

/// Whether 16 digits in a row start a token. Such a run covers one of the blocks of 8 that are looked at.
fn may_have_any(json: &[u8]) -> bool {
    let all_digits =
        |block: &[u8; 8]| u64::from_le_bytes(*block) & 0xf0f0_f0f0_f0f0_f0f0 == 0x3030_3030_3030_3030;
    json.as_chunks().0.iter().enumerate().filter(|(_, block)| all_digits(block)).any(|(index, _)| {
        // A run that starts further back has been judged at an earlier block.
        let digits_before =
            json[..index * 8].iter().rev().take(8).take_while(|byte| byte.is_ascii_digit()).count();
        let (before, run) = json.split_at(index * 8 - digits_before);
        before.last().is_none_or(|byte| b":,[- \t\r\n".contains(byte))
            && run.first_chunk::<16>().is_some_and(|run| run.iter().all(u8::is_ascii_digit))
    })
}

/// The span of each big integer, and its length without a fraction of zeros.
fn collect(value: Value<'_>, found: &mut Vec<(Range<usize>, usize)>) {
    if let Some(number) = value.as_number() {
        let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
        let digits = whole.trim_start_matches('-');
        let is_integer =
            digits.bytes().all(|byte| byte.is_ascii_digit()) && fraction.bytes().all(|byte| byte == b'0');
        if is_integer && (digits.len(), digits) > (LARGEST_EXACT.len(), LARGEST_EXACT) {
            found.push((value.span(), whole.len()));
        }
    }
    value.items().chain(value.members().map(|(_, member)| member)).for_each(|part| collect(part, found));
}
