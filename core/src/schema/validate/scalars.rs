//! The keywords that need no subschema: choices, and the bounds of numbers and strings.

use std::cmp::Ordering;

use super::{Flow, Validator};
use crate::json::{Decimal, Kind, Value};
use crate::schema::compiled::{Bounds, NumberRule, NumberTest};
use crate::schema::messages::{Counted, Fault};
use crate::schema::{Node, Rare};

impl Validator<'_> {
    pub(super) fn constraints(&mut self, node: &Node, rare: &Rare, value: Value<'_>) -> Flow {
        if let Some(choices) = rare.choices.iter().find(|choices| !choices.contains(value)) {
            return self.fail(node, value, Fault::Choices(choices.keyword, &choices.members));
        }
        match value.kind() {
            Kind::Number if !rare.number_rules.is_empty() => self.number(node, &rare.number_rules, value),
            Kind::String => self.string(node, rare, value),
            Kind::Array => self.array_constraints(node, rare, value),
            Kind::Object => self.object_constraints(node, rare, value),
            _ => Ok(()),
        }
    }

    fn number(&mut self, node: &Node, rules: &[NumberRule], value: Value<'_>) -> Flow {
        let small = Decimal::small_integer(value.spelling_bytes());
        for rule in rules {
            let holds = match small.zip(rule.small) {
                Some((number, operand)) => rule.test.holds(|| number.cmp(&operand), || number % operand == 0),
                None => {
                    let (number, operand) = (Decimal::parse(value.spelling()), Decimal::parse(&rule.operand));
                    rule.test.holds(|| number.cmp(&operand), || number.is_multiple_of(operand))
                }
            };
            if !holds {
                self.fail(node, value, Fault::Number(rule))?;
            }
        }
        Ok(())
    }

    fn string(&mut self, node: &Node, rare: &Rare, value: Value<'_>) -> Flow {
        // A character takes from one byte to the twelve of an escaped pair, which mostly settles its length.
        let bytes = value.spelling_bytes().len();
        if !(rare.length.contains(bytes) && rare.length.contains(bytes.div_ceil(12))) {
            self.count(node, value, Counted::Characters, rare.length, value.text().chars().count())?;
        }
        if let Some(pattern) = rare.pattern.filter(|&pattern| !self.matches(pattern, &value.text())) {
            self.fail(node, value, Fault::Pattern(pattern))?;
        }
        if rare.format_check.is_some_and(|check| !check(&value.text())) {
            self.fail(node, value, Fault::Format(rare.format.as_deref().unwrap_or_default()))?;
        }
        Ok(())
    }

    pub(super) fn count(
        &mut self,
        node: &Node,
        value: Value<'_>,
        what: Counted,
        bounds: Bounds,
        count: usize,
    ) -> Flow {
        if bounds.contains(count) {
            Ok(())
        } else {
            self.fail(node, value, Fault::Count(what, bounds, count))
        }
    }
}

impl NumberTest {
    #[inline]
    fn holds(self, compare: impl FnOnce() -> Ordering, divides: impl FnOnce() -> bool) -> bool {
        if self == Self::MultipleOf {
            return divides();
        }
        match compare() {
            Ordering::Less => matches!(self, Self::Maximum | Self::ExclusiveMaximum),
            Ordering::Equal => matches!(self, Self::Minimum | Self::Maximum),
            Ordering::Greater => matches!(self, Self::Minimum | Self::ExclusiveMinimum),
        }
    }
}
