//! Host names (RFC 1123), with the international labels of IDNA2008 (RFC 5890 to 5893).
//!
//! The tables of IDNA would outweigh the whole validator. Permitted characters are derived from the
//! Unicode properties that are at hand, as RFC 5892 does, and scripts are told by their blocks.

use crate::unicode::{compose, is_combining_mark, is_in};

const MAX_NAME_BYTES: usize = 253;
const MAX_LABEL_BYTES: usize = 63;
const ACE_PREFIX: &str = "xn--";

pub(super) fn is_hostname(text: &str) -> bool {
    if text.len() > 4 * MAX_NAME_BYTES {
        return false;
    }
    let labels: Option<Vec<_>> = text.split(['.', '。', '．', '｡']).map(read_label).collect();
    labels.is_some_and(|labels| {
        let has_right_to_left =
            labels.iter().flat_map(|(label, _)| label).any(|&c| is_right_to_left(c) || is_arabic_digit(c));
        labels.iter().map(|(_, bytes)| bytes + 1).sum::<usize>() - 1 <= MAX_NAME_BYTES
            && (!has_right_to_left || labels.iter().all(|(label, _)| keeps_bidi_rule(label)))
    })
}

/// The characters of a valid label, and the length of its ASCII form.
fn read_label(text: &str) -> Option<(Vec<char>, usize)> {
    let text = text.to_ascii_lowercase();
    let label = match text.strip_prefix(ACE_PREFIX) {
        Some(encoded) => {
            decode(encoded).filter(|label| !label.iter().all(char::is_ascii) && encode(label) == encoded)?
        }
        None => text.chars().collect(),
    };
    let ascii = label.iter().all(char::is_ascii);
    let bytes = if ascii { label.len() } else { ACE_PREFIX.len() + encode(&label).len() };
    let fits = label.first().is_some_and(|&first| first != '-' && !is_combining_mark(first))
        && label.last() != Some(&'-')
        && (ascii
            || label.get(2..4) != Some(&['-', '-'])
                && compose(label.iter().copied()).chars().count() == label.len())
        && (0..label.len()).all(|at| is_permitted(&label, at));
    (fits && bytes <= MAX_LABEL_BYTES).then_some((label, bytes))
}

/// RFC 5892: the exceptions, the contextual rules, and then letters, digits and marks that are stable.
fn is_permitted(label: &[char], at: usize) -> bool {
    let (before, after) = (&label[..at], &label[at + 1..]);
    let follows_virama = before.last().is_some_and(|&c| !c.is_ascii() && is_in(c, "ccc", "Virama"));
    let joins = |c: Option<&char>| c.is_some_and(|c| matches!(c, '\u{620}'..='\u{8ff}') && c.is_alphabetic());
    match label[at] {
        c if c.is_ascii() => c.is_ascii_alphanumeric() || c == '-',
        'ß' | 'ς' | '\u{6fd}' | '\u{6fe}' | '\u{f0b}' | '〇' => true,
        '\u{640}' | '\u{7fa}' | '\u{302e}' | '\u{302f}' | '\u{3031}'..='\u{3035}' | '\u{303b}' => false,
        '\u{34f}' | '\u{1100}'..='\u{11ff}' | '\u{20d0}'..='\u{20ff}' | '\u{fe00}'..='\u{fe0f}' => false,
        '·' => before.last() == Some(&'l') && after.first() == Some(&'l'),
        '\u{375}' => matches!(after.first(), Some('\u{370}'..='\u{3ff}' | '\u{1f00}'..='\u{1fff}')),
        '\u{5f3}' | '\u{5f4}' => matches!(before.last(), Some('\u{591}'..='\u{5f4}')),
        '・' => label
            .iter()
            .any(|c| matches!(c, 'ぁ'..='ヺ' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}')),
        '\u{660}'..='\u{669}' => !label.iter().any(|c| matches!(c, '\u{6f0}'..='\u{6f9}')),
        '\u{200d}' => follows_virama,
        '\u{200c}' => {
            let is_base = |c: &&char| !is_combining_mark(**c);
            follows_virama || joins(before.iter().rfind(is_base)) && joins(after.iter().find(is_base))
        }
        c => {
            (c.is_alphanumeric() || is_combining_mark(c))
                && !is_in(c, "binary", "Changes_When_NFKC_Casefolded")
        }
    }
}

fn is_arabic_digit(c: char) -> bool {
    matches!(c, '\u{660}'..='\u{669}')
}

fn is_right_to_left(c: char) -> bool {
    matches!(c, '\u{590}'..='\u{8ff}' | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
        && !c.is_numeric()
        && !is_combining_mark(c)
}

/// RFC 5893: a label runs one way, starts with a letter, and does not mix the two kinds of digit.
fn keeps_bidi_rule(label: &[char]) -> bool {
    let has = |test: fn(char) -> bool| label.iter().any(|&c| test(c));
    if !is_right_to_left(label[0]) {
        return label[0].is_alphabetic() && !has(|c| is_right_to_left(c) || is_arabic_digit(c));
    }
    let mixes_digits = has(is_arabic_digit) && has(|c| c.is_ascii_digit());
    !mixes_digits && !has(|c| c.is_alphabetic() && !is_right_to_left(c) && !is_combining_mark(c))
}

// Punycode (RFC 3492).

const DIGITS: &[u8; 36] = b"abcdefghijklmnopqrstuvwxyz0123456789";

/// The thresholds of the digits of one variable-length number.
fn thresholds(bias: u32) -> impl Iterator<Item = u32> {
    (1..).map(move |place: u32| (place * 36).saturating_sub(bias).clamp(1, 26))
}

fn adapt(delta: u32, count: u32, first: bool) -> u32 {
    let mut delta = delta / if first { 700 } else { 2 };
    delta += delta / count;
    let mut bias = 0;
    while delta > 455 {
        (delta, bias) = (delta / 35, bias + 36);
    }
    bias + 36 * delta / (delta + 38)
}

fn decode(encoded: &str) -> Option<Vec<char>> {
    let (basic, deltas) = encoded.rsplit_once('-').unwrap_or(("", encoded));
    let mut label: Vec<char> = basic.chars().collect();
    let mut digits = deltas.bytes();
    let (mut code, mut at, mut bias) = (128_u32, 0_u32, 72);
    while digits.len() > 0 {
        let (start, mut weight) = (at, 1_u32);
        for threshold in thresholds(bias) {
            let byte = digits.next()?;
            let digit = DIGITS.iter().position(|&digit| digit == byte)? as u32;
            at = at.checked_add(digit.checked_mul(weight)?)?;
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(36 - threshold)?;
        }
        let count = label.len() as u32 + 1;
        bias = adapt(at - start, count, start == 0);
        code = code.checked_add(at / count)?;
        label.insert((at % count) as usize, char::from_u32(code)?);
        at = at % count + 1;
    }
    Some(label)
}

fn encode(label: &[char]) -> String {
    let mut encoded: String = label.iter().filter(|c| c.is_ascii()).collect();
    let basic = encoded.len() as u32;
    if basic > 0 {
        encoded.push('-');
    }
    let (mut code, mut delta, mut bias, mut done) = (128, 0, 72, basic);
    while let Some(next) = label.iter().map(|&c| c as u32).filter(|&c| c >= code).min() {
        delta += (next - code) * (done + 1);
        for &c in label {
            delta += u32::from((c as u32) < next);
            if c as u32 == next {
                write_number(delta, bias, &mut encoded);
                (bias, delta, done) = (adapt(delta, done + 1, done == basic), 0, done + 1);
            }
        }
        (delta, code) = (delta + 1, next + 1);
    }
    encoded
}

fn write_number(mut number: u32, bias: u32, out: &mut String) {
    for threshold in thresholds(bias) {
        if number < threshold {
            break;
        }
        out.push(DIGITS[(threshold + (number - threshold) % (36 - threshold)) as usize].into());
        number = (number - threshold) / (36 - threshold);
    }
    out.push(DIGITS[number as usize].into());
}
