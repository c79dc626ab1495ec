//! Points in time, exact to the nanosecond, without a clock or a time zone.

use jiff::SignedDuration;
use jiff::civil::{Date, DateTime, Time};
use jiff::fmt::temporal::Pieces;

use crate::Result;
use crate::json::Decimal;
use crate::tools::registry::{Call, malformed};

const EPOCH: DateTime = Date::constant(1970, 1, 1).at(0, 0, 0, 0);
const SECONDS_PER_DAY: i32 = 86_400;
pub(super) const NANOS_PER_SECOND: i128 = 1_000_000_000;

/// Nanoseconds since 1970 began in UTC.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Instant(pub i128);

impl Instant {
    /// A number of units of `10^unit_digits` nanoseconds, rounded down. None if it is absurdly large.
    pub fn from_number(number: Decimal<'_>, unit_digits: i64) -> Option<Self> {
        let whole_digits = number.digit_count() as i64 + number.scale() + unit_digits;
        let whole_digits =
            if number.is_zero() { 0 } else { Some(whole_digits.max(0)).filter(|&it| it <= 30)? as usize };
        let digits = number.digits().chain(std::iter::repeat(b'0')).take(whole_digits);
        let nanos = digits.fold(0, |nanos, digit| nanos * 10 + i128::from(digit - b'0'));
        Some(Self(if number.is_negative() {
            -nanos - i128::from(number.digit_count() > whole_digits)
        } else {
            nanos
        }))
    }

    /// The argument called `name`, in ISO 8601.
    pub fn parse(name: &str, text: &str, call: &mut Call<'_>) -> Result<Self> {
        let pieces = Pieces::parse(text).map_err(|fault| {
            malformed(format!("{name} is not an ISO 8601 time, such as 2026-03-01T12:00:00Z: {fault}"))
        })?;
        if names_leap_second(text, pieces.time()) {
            return Err(malformed(format!("{name} is a leap second, which Unix time does not count")));
        }
        let offset = match pieces.to_numeric_offset() {
            Some(offset) if offset.seconds().abs() >= SECONDS_PER_DAY => {
                return Err(malformed(format!("{name} has an offset of a day or more")));
            }
            Some(offset) => offset.seconds(),
            None if pieces.time_zone_annotation().is_some() => {
                return Err(malformed(format!(
                    "{name} needs an offset such as +01:00; zone names are not looked up"
                )));
            }
            None => {
                call.note(format!("{name} has no offset, so it was read as UTC"));
                0
            }
        };
        let local = pieces.date().to_datetime(pieces.time().unwrap_or(Time::MIN));
        Ok(Self(local.duration_since(EPOCH).as_nanos() - i128::from(offset) * NANOS_PER_SECOND))
    }

    /// The date and time at an offset from UTC, within the years -9999 to 9999.
    pub fn local(self, offset_minutes: i32) -> Option<DateTime> {
        let seconds = self.0.div_euclid(NANOS_PER_SECOND) + i128::from(offset_minutes) * 60;
        let nanos = self.0.rem_euclid(NANOS_PER_SECOND) as i32;
        EPOCH.checked_add(SignedDuration::new(seconds.try_into().ok()?, nanos)).ok()
    }

    /// ISO 8601 in UTC.
    pub fn utc(self) -> Option<String> {
        self.local(0).map(|time| spell(time) + "Z")
    }
}

/// The parser reads second 60 as 59, so only the text can tell them apart.
fn names_leap_second(text: &str, time: Option<Time>) -> bool {
    let clock = text.split_once(['T', 't', ' ']).map_or("", |(_, clock)| clock);
    let tens_of_seconds = clock.bytes().filter(u8::is_ascii_digit).nth(4);
    time.is_some_and(|time| time.second() == 59) && tens_of_seconds == Some(b'6')
}

/// With milliseconds, or with as many more digits as it takes to lose nothing.
pub(super) fn spell(time: DateTime) -> String {
    let digits = if time.nanosecond() != 0 {
        9
    } else if time.microsecond() != 0 {
        6
    } else {
        3
    };
    format!("{time:.digits$}")
}
