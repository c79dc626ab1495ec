//! Dates, times and durations (RFC 3339).

use super::split_digits;
use crate::schema::uri::cut;

/// The numbers of a text such as `2024-02-29`, where each has exactly its width in digits.
fn fields<const N: usize>(text: &str, separator: char, widths: [usize; N]) -> Option<[i32; N]> {
    let mut parts = text.split(separator);
    let mut numbers = [0; N];
    for (number, width) in numbers.iter_mut().zip(widths) {
        *number = parts
            .next()
            .filter(|part| part.len() == width && split_digits(part).1.is_empty())?
            .parse()
            .ok()?;
    }
    parts.next().is_none().then_some(numbers)
}

pub(super) fn is_date(text: &str) -> bool {
    let Some([year, month @ 1..=12, day]) = fields(text, '-', [4, 2, 2]) else { return false };
    let days = match month {
        2 => 28 + i32::from(year % 4 == 0 && (year % 100 != 0 || year % 400 == 0)),
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    };
    (1..=days).contains(&day)
}

pub(super) fn is_time(text: &str) -> bool {
    let Some((clock, rest)) = text.split_at_checked(8) else { return false };
    let Some([hour @ ..24, minute @ ..60, second]) = fields(clock, ':', [2; 3]) else { return false };
    let zone = match rest.strip_prefix('.').map(split_digits) {
        Some(("", _)) => return false,
        Some((_, zone)) => zone,
        None => rest,
    };
    let offset = match zone.split_at_checked(1).map(|(sign, rest)| (sign, rest, fields(rest, ':', [2; 2]))) {
        Some(("Z" | "z", "", _)) => 0,
        Some(("+", _, Some([hours @ ..24, minutes @ ..60]))) => hours * 60 + minutes,
        Some(("-", _, Some([hours @ ..24, minutes @ ..60]))) => -(hours * 60 + minutes),
        _ => return false,
    };
    // A leap second ends the last minute of a day in UTC.
    second < 60 || second == 60 && (hour * 60 + minute - offset + 1) % (24 * 60) == 0
}

pub(super) fn is_date_time(text: &str) -> bool {
    text.split_once(['T', 't']).is_some_and(|(date, time)| is_date(date) && is_time(time))
}

pub(super) fn is_duration(text: &str) -> bool {
    match text.strip_prefix('P').map(|rest| cut(rest, 'T')) {
        Some((date, None)) => has_units(date, "W") || has_units(date, "YMD"),
        Some((date, Some(time))) => (date.is_empty() || has_units(date, "YMD")) && has_units(time, "HMS"),
        None => false,
    }
}

/// Whether a text is numbers with units that are a run of `order`, none left out in between.
fn has_units(mut text: &str, order: &str) -> bool {
    let mut units = String::new();
    while !text.is_empty() {
        let (digits, rest) = split_digits(text);
        let (false, Some((unit, rest))) = (digits.is_empty(), rest.split_at_checked(1)) else { return false };
        units.push_str(unit);
        text = rest;
    }
    !units.is_empty() && order.contains(&units)
}
