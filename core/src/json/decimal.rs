//! Exact arithmetic on the digits of a JSON number, in time proportional to its text.

use std::cmp::Ordering;

use super::scan;

/// Far beyond any count of digits, and far enough from overflow to add one.
const MAX_EXPONENT: i64 = 1_000_000_000_000_000_000;

/// The value of a JSON number: `0.DIGITS` times ten to the `magnitude`. `1.0`, `1` and `10e-1` are equal.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Decimal<'a> {
    negative: bool,
    /// The significant digits before and after the point. Together they neither start nor end with 0.
    digits: [&'a [u8]; 2],
    magnitude: i64,
}

impl<'a> Decimal<'a> {
    pub(crate) const ZERO: Self = Self { negative: false, digits: [&[], &[]], magnitude: 0 };

    /// The value of a valid JSON number. An exponent beyond ±10^18 counts as that bound.
    pub(crate) fn parse(text: &'a str) -> Self {
        let negative = text.starts_with('-');
        let bytes = &text.as_bytes()[usize::from(negative)..];
        let (whole, rest) = bytes.split_at(scan::digits_end(bytes, 0));
        let rest = rest.strip_prefix(b".").unwrap_or(rest);
        let (fraction, exponent) = rest.split_at(scan::digits_end(rest, 0));

        let (whole, fraction) = (without_leading_zeros(whole), without_trailing_zeros(fraction));
        let (digits, point) = match (whole, fraction) {
            ([], []) => return Self::ZERO,
            (_, []) => ([without_trailing_zeros(whole), &[][..]], whole.len() as i64),
            ([], _) => {
                let significant = without_leading_zeros(fraction);
                ([significant, &[][..]], significant.len() as i64 - fraction.len() as i64)
            }
            _ => ([whole, fraction], whole.len() as i64),
        };
        Self { negative, digits, magnitude: point + parse_exponent(exponent) }
    }

    /// The value of a number written as at most 18 digits and perhaps a sign: the quick, common case.
    #[inline]
    pub(crate) fn small_integer(text: &[u8]) -> Option<i64> {
        let digits = text.strip_prefix(b"-").unwrap_or(text);
        if digits.len() > 18 {
            return None;
        }
        let push = |sum: i64, digit: &u8| digit.is_ascii_digit().then(|| sum * 10 + i64::from(digit - b'0'));
        let size = digits.iter().try_fold(0, push)?;
        Some(if digits.len() < text.len() { -size } else { size })
    }

    pub(crate) fn is_zero(self) -> bool {
        self.digits[0].is_empty()
    }

    pub(crate) fn is_negative(self) -> bool {
        self.negative
    }

    pub(crate) fn is_integer(self) -> bool {
        self.scale() >= 0
    }

    /// The significant digits, in ASCII.
    pub(crate) fn digits(self) -> impl Iterator<Item = u8> + 'a {
        self.digits[0].iter().chain(self.digits[1]).copied()
    }

    pub(crate) fn digit_count(self) -> usize {
        self.digits[0].len() + self.digits[1].len()
    }

    /// The power of ten by which the significant digits, read as an integer, are multiplied.
    pub(crate) fn scale(self) -> i64 {
        self.magnitude - self.digit_count() as i64
    }

    /// The value of an integer that is not negative, or `u32::MAX` if it is larger than that.
    pub(crate) fn to_count(self) -> Option<u32> {
        let digits = self.digits().chain(std::iter::repeat_n(b'0', self.scale().clamp(0, 10) as usize));
        let push = |sum: u32, digit: u8| sum.saturating_mul(10).saturating_add(u32::from(digit - b'0'));
        (self.is_integer() && !self.negative).then(|| digits.fold(0, push))
    }

    /// Whether this is a whole number of times `divisor`. The cost is the product of their digit counts.
    pub(crate) fn is_multiple_of(self, divisor: Decimal<'_>) -> bool {
        let shift = self.scale() - divisor.scale();
        if self.is_zero() || divisor.is_zero() || shift < 0 {
            return self.is_zero();
        }
        // More zeros only bring more twos and fives, and a divisor has under four of them for each digit.
        let zeros = shift.min(4 * divisor.digit_count() as i64) as usize;
        let dividend = self.digits().chain(std::iter::repeat_n(b'0', zeros)).map(|digit| digit - b'0');
        let divisor_digits = divisor.digits().map(|digit| digit - b'0');
        if divisor.digit_count() > 18 {
            return divides(&std::iter::once(0).chain(divisor_digits).collect::<Vec<_>>(), dividend);
        }
        let divisor = divisor_digits.fold(0, |sum, digit| sum * 10 + u64::from(digit));
        dividend.fold(0, |rest, digit| (rest * 10 + u64::from(digit)) % divisor) == 0
    }

    fn sign(self) -> i8 {
        if self.negative { -1 } else { i8::from(!self.is_zero()) }
    }
}

/// Long division. The divisor starts with a spare 0, so that it is as wide as any remainder.
fn divides(divisor: &[u8], dividend: impl Iterator<Item = u8>) -> bool {
    let mut rest = vec![0; divisor.len()];
    for digit in dividend {
        rest.remove(0);
        rest.push(digit);
        while rest.as_slice() >= divisor {
            let mut borrow = 0;
            for (digit, taken) in rest.iter_mut().zip(divisor).rev() {
                let difference = *digit + 10 - taken - borrow;
                (*digit, borrow) = (difference % 10, u8::from(difference < 10));
            }
        }
    }
    rest.iter().all(|&digit| digit == 0)
}

fn without_leading_zeros(mut digits: &[u8]) -> &[u8] {
    while let [b'0', rest @ ..] = digits {
        digits = rest;
    }
    digits
}

fn without_trailing_zeros(mut digits: &[u8]) -> &[u8] {
    while let [rest @ .., b'0'] = digits {
        digits = rest;
    }
    digits
}

/// The value of `e-12` and the like, or 0 for no text.
fn parse_exponent(text: &[u8]) -> i64 {
    let push = |sum: i64, digit: &u8| sum.saturating_mul(10).saturating_add(i64::from(digit - b'0'));
    let size = text.iter().filter(|byte| byte.is_ascii_digit()).fold(0, push).min(MAX_EXPONENT);
    if text.get(1) == Some(&b'-') { -size } else { size }
}

impl Ord for Decimal<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.sign().cmp(&other.sign()).then_with(|| {
            let by_size =
                self.magnitude.cmp(&other.magnitude).then_with(|| self.digits().cmp(other.digits()));
            if self.negative { by_size.reverse() } else { by_size }
        })
    }
}

impl PartialOrd for Decimal<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Decimal<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Decimal<'_> {}

#[cfg(test)]
mod tests {
    use super::Decimal;

    #[test]
    fn orders_by_exact_value() {
        let rising = ["-1e400", "-2.5", "-1e-400", "0", "0.05", "0.1", "1", "9007199254740992.5", "1e400"];
        assert!(rising.map(Decimal::parse).is_sorted_by(|a, b| a < b));
        for (a, b) in [("1", "10e-1"), ("-0.0", "0e9"), ("120", "1.20E+2"), ("0.012", "12e-3")] {
            assert_eq!(Decimal::parse(a), Decimal::parse(b));
        }
    }

    #[test]
    fn divides_exactly() {
        for (value, divisor, expected) in [
            ("19.99", "0.01", true),
            ("19.995", "0.01", false),
            ("1e999999999999", "1024", true),
            ("1e999999999999", "3", false),
            ("-86419752308641975230861", "12345678901234567890123", true),
            ("86419752308641975230862", "12345678901234567890123", false),
        ] {
            assert_eq!(Decimal::parse(value).is_multiple_of(Decimal::parse(divisor)), expected, "{value}");
        }
    }
}
