//! Numbers within bounds and on a grid, in exact fixed-point arithmetic.

use super::case::{Case, Fact};
use super::{Miss, Outcome, Search, Target, impossible};
use crate::json::{Decimal, Kind};
use crate::schema::Types;
use crate::schema::compiled::NumberTest;

/// Places beyond those of any operand, so that there is room between two exclusive bounds.
const SPARE_PLACES: i64 = 3;
/// Leaves room in an `i128` for sums.
const MAX_DIGITS: i64 = 36;
const TRIES: usize = 24;

/// The numbers that may fit, counted in units of the last place.
struct Range {
    one: i128,
    places: usize,
    least: Option<i128>,
    most: Option<i128>,
    /// What all of them are multiples of.
    step: Option<i128>,
}

impl Search<'_> {
    pub(super) fn number(&mut self, case: &Case<'_>, target: Target<'_>) -> Outcome {
        let own = case.rares().flat_map(|rare| &rare.number_rules).map(|rule| (rule.test, &*rule.operand));
        let assumed = case.facts.iter().filter_map(|fact| match fact {
            Fact::Number(test, operand) => Some((*test, *operand)),
            _ => None,
        });
        let rules: Vec<_> = own.chain(assumed).collect();
        let is_whole = !case.types.without(Types::INTEGER).allows(Kind::Number);
        let Some(range) = Range::of(&rules, is_whole) else {
            let mut plain =
                ["0", "1", "-1"].into_iter().chain(rules.iter().map(|rule| rule.1)).map(String::from);
            return self.first_fitting(&mut plain, target)?.ok_or(Miss::Unknown);
        };
        let finest = range.step.unwrap_or(1);
        let coarser = [range.one, range.one / 2, range.one / 10].map(|step| least_multiple(step, finest));
        for step in coarser.into_iter().flatten().filter(|&step| step != finest).chain([finest]) {
            let first = range.least.map_or(i128::MIN / 4, |least| -(-least).div_euclid(step));
            let last = range.most.map_or(i128::MAX / 4, |most| most.div_euclid(step));
            let (start, taken) = (first.max(last.min(0)), target.taken.len() as i128);
            // Earlier items of a unique array have taken the nearest.
            let offsets =
                [taken].into_iter().chain((0..TRIES as i128 + taken).flat_map(|away| [away, -away - 1]));
            let counts = offsets.map(|offset| start + offset).filter(|count| (first..=last).contains(count));
            let mut values =
                counts.filter_map(|count| count.checked_mul(step)).map(|units| range.spell(units));
            if let Some(json) = self.first_fitting(&mut values, target)? {
                return Ok(json);
            }
            let has_tried_all = last - first < if range.step.is_some() { TRIES as i128 } else { 1 };
            if step == finest && has_tried_all && first.max(last).checked_mul(step).is_some() {
                return impossible("no number within its bounds fits");
            }
        }
        Err(Miss::Unknown)
    }
}

impl Range {
    /// None where the operands have too many digits.
    fn of(rules: &[(NumberTest, &str)], is_whole: bool) -> Option<Self> {
        let places = rules.iter().map(|(_, operand)| -Decimal::parse(operand).scale()).fold(0, i64::max)
            + SPARE_PLACES;
        let units = |operand: &str| {
            let number = Decimal::parse(operand);
            let zeros = number.scale() + places;
            (zeros + number.digit_count() as i64 <= MAX_DIGITS).then(|| {
                let digits = number.digits().fold(0, |sum, digit| sum * 10 + i128::from(digit - b'0'));
                digits * 10_i128.pow(zeros as u32) * if number.is_negative() { -1 } else { 1 }
            })
        };
        let one = units("1")?;
        let mut range =
            Self { one, places: places as usize, least: None, most: None, step: is_whole.then_some(one) };
        for &(test, operand) in rules {
            let units = units(operand)?;
            let mut at_most =
                |units: i128| range.most = Some(range.most.map_or(units, |most| most.min(units)));
            match test {
                NumberTest::Minimum => range.least = range.least.max(Some(units)),
                NumberTest::ExclusiveMinimum => range.least = range.least.max(Some(units + 1)),
                NumberTest::Maximum => at_most(units),
                NumberTest::ExclusiveMaximum => at_most(units - 1),
                NumberTest::MultipleOf => range.step = Some(least_multiple(range.step.unwrap_or(1), units)?),
            }
        }
        Some(range)
    }

    fn spell(&self, units: i128) -> String {
        let (sign, size, places) = (if units < 0 { "-" } else { "" }, units.abs(), self.places);
        let text = format!("{sign}{}.{:0places$}", size / self.one, size % self.one);
        text.trim_end_matches('0').trim_end_matches('.').into()
    }
}

fn least_multiple(a: i128, b: i128) -> Option<i128> {
    let (mut divisor, mut rest) = (a, b);
    while rest != 0 {
        (divisor, rest) = (rest, divisor % rest);
    }
    (a / divisor).checked_mul(b).filter(|&multiple| multiple > 0)
}
