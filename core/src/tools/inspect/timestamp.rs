//! Between Unix time and ISO 8601.

use super::instant::{Instant, NANOS_PER_SECOND, spell};
use crate::Result;
use crate::json::{Decimal, scan};
use crate::tools::registry::{Call, Integer, Line, choice, malformed, record, tool};

tool! {
    /// Convert between Unix time and ISO 8601.
    ///
    /// `auto` reads a number as milliseconds from 1e11, microseconds from 1e14 and nanoseconds from 1e17. A date
    /// without an offset is UTC. The ISO forms keep nanoseconds, and the epoch values are rounded down. `weekday`
    /// and `leap_year` are those of UTC, and `breakdown` splits the distance from 1970. Years run from -9999 to 9999.
    TIMESTAMP = timestamp_convert(Convert {
        value: Line,
        unit: Unit = "auto",
        /// For iso_offset
        offset_minutes: Integer<-840, 840> = 0,
    });
    read_only: true,
    example: r#"{"value": "1700000000123", "offset_minutes": 330}"#,
}

choice! {
    Unit {
        Seconds = "s",
        Milliseconds = "ms",
        Microseconds = "us",
        Nanoseconds = "ns",
        Auto = "auto",
    }
}

record! {
    struct Converted<'a> {
        input: &'a str,
        unit: &'static str,
        iso_utc: String,
        iso_offset: String,
        offset_minutes: i32,
        epoch_seconds: i64,
        epoch_millis: i64,
        weekday: &'static str,
        leap_year: bool,
        breakdown: Breakdown,
    }

    struct Breakdown {
        days: i64,
        hours: i64,
        minutes: i64,
        seconds: i64,
        milliseconds: i64,
    }
}

const WEEKDAYS: [&str; 7] = ["Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday"];

fn timestamp_convert<'a>(
    Convert { value, unit, offset_minutes }: Convert<'a>,
    call: &mut Call<'_>,
) -> Result<Converted<'a>> {
    let input = value.trim();
    let number = input.strip_prefix('+').unwrap_or(input);
    let (instant, unit) = if scan::is_number(number) {
        if unit == Unit::Auto
            && number.len() == "20260301".len()
            && number.parse::<jiff::civil::Date>().is_ok()
        {
            call.note("value was read as Unix time; write a date with hyphens");
        }
        from_number(Decimal::parse(number), unit)
    } else {
        (Some(Instant::parse("value", input, call)?), "iso8601")
    };
    let times =
        instant.and_then(|instant| Some((instant, instant.local(0)?, instant.local(offset_minutes)?)));
    let (Instant(nanos), utc, local) = times
        .ok_or_else(|| malformed(format!("value, read as {unit}, is outside the years -9999 to 9999")))?;
    let epoch_millis = nanos.div_euclid(NANOS_PER_SECOND / 1000) as i64;
    let (sign, minutes, millis) =
        (if offset_minutes < 0 { '-' } else { '+' }, offset_minutes.abs(), epoch_millis.abs());
    Ok(Converted {
        input,
        unit,
        iso_utc: spell(utc) + "Z",
        iso_offset: format!("{}{sign}{:02}:{:02}", spell(local), minutes / 60, minutes % 60),
        offset_minutes,
        epoch_seconds: epoch_millis.div_euclid(1000),
        epoch_millis,
        weekday: WEEKDAYS[utc.weekday().to_monday_zero_offset() as usize],
        leap_year: utc.date().in_leap_year(),
        breakdown: Breakdown {
            days: millis / 86_400_000,
            hours: millis / 3_600_000 % 24,
            minutes: millis / 60_000 % 60,
            seconds: millis / 1000 % 60,
            milliseconds: millis % 1000,
        },
    })
}

fn from_number(number: Decimal<'_>, unit: Unit) -> (Option<Instant>, &'static str) {
    let whole_digits = if number.is_zero() { 0 } else { number.digit_count() as i64 + number.scale() };
    let (name, unit_digits) = match (unit, whole_digits) {
        (Unit::Seconds, _) | (Unit::Auto, ..=11) => ("s", 9),
        (Unit::Milliseconds, _) | (Unit::Auto, 12..=14) => ("ms", 6),
        (Unit::Microseconds, _) | (Unit::Auto, 15..=17) => ("us", 3),
        (Unit::Nanoseconds | Unit::Auto, _) => ("ns", 0),
    };
    (Instant::from_number(number, unit_digits), name)
}
