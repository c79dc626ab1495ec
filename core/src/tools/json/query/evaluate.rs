//! Running a query depth first, so that no list of nodes is built and the work can stop at any point.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use super::regexp::Regexps;
use super::syntax::{Comparison, Operand, Query, Segment, Selector, Test};
use crate::json::{Decimal, Kind, Value};
use crate::limits::{BASE_EXPANSION, EXPANSION_PER_BYTE, MAX_DEPTH};
use crate::{Error, ErrorCode, Result};

#[derive(Clone, Copy)]
pub(super) enum Step<'a> {
    Key(Value<'a>),
    Index(usize),
}

/// Receives a node and the way to it, and says whether it wants more.
type Visit<'v, 'a> = &'v mut dyn FnMut(&[Step<'a>], Value<'a>) -> Result<bool>;

/// The value of an operand.
#[derive(Clone, Copy)]
enum Term<'a> {
    Nothing,
    Json(Value<'a>),
    Count(usize),
}

/// What compiling one byte of a pattern counts as, in steps.
const STEPS_PER_PATTERN_BYTE: usize = 16;

pub(super) struct Evaluator<'a> {
    root: Value<'a>,
    steps: Vec<Step<'a>>,
    work_left: u64,
    /// A query from `$` inside a filter finds the same for every node that is tested.
    remembered: BTreeMap<usize, (usize, Option<Value<'a>>)>,
    pub regexps: Regexps,
}

impl<'a> Evaluator<'a> {
    pub fn new(root: Value<'a>) -> Self {
        let work_left = BASE_EXPANSION + EXPANSION_PER_BYTE * root.span().len() as u64;
        Self { root, steps: Vec::new(), work_left, remembered: BTreeMap::new(), regexps: Regexps::default() }
    }

    fn charge(&mut self, work: usize) -> Result<()> {
        let left = self.work_left.checked_sub(work as u64).filter(|_| self.steps.len() <= 2 * MAX_DEPTH);
        let message = "the query visits the same values too often; use fewer '..' segments or nested filters";
        self.work_left = left.ok_or_else(|| Error::new(ErrorCode::WorkLimit, message))?;
        Ok(())
    }

    /// Visits what the segments select from `node`. False once the visitor wants no more.
    pub fn select(&mut self, segments: &'a [Segment], node: Value<'a>, visit: Visit<'_, 'a>) -> Result<bool> {
        self.charge(1)?;
        let Some((segment, rest)) = segments.split_first() else { return visit(&self.steps, node) };
        if !node.is_container() {
            return Ok(true);
        }
        for selector in &segment.selectors {
            if !self.apply(selector, rest, node, visit)? {
                return Ok(false);
            }
        }
        if segment.descends { self.enter(children(node), segments, visit) } else { Ok(true) }
    }

    fn enter(
        &mut self,
        children: impl IntoIterator<Item = (Step<'a>, Value<'a>)>,
        segments: &'a [Segment],
        visit: Visit<'_, 'a>,
    ) -> Result<bool> {
        for (step, child) in children {
            self.steps.push(step);
            let wants_more = self.select(segments, child, visit)?;
            self.steps.pop();
            if !wants_more {
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn apply(
        &mut self,
        selector: &'a Selector,
        rest: &'a [Segment],
        node: Value<'a>,
        visit: Visit<'_, 'a>,
    ) -> Result<bool> {
        match *selector {
            Selector::Name(ref name) => {
                let (mut found, mut passed) = (None, 1);
                for (key, value) in node.members() {
                    passed += 1;
                    if *key.text_bytes() == *name.as_bytes() {
                        found = Some((Step::Key(key), value));
                    }
                }
                self.charge(passed)?;
                self.enter(found, rest, visit)
            }
            Selector::Wildcard => self.enter(children(node), rest, visit),
            Selector::Index(index) => {
                let len = node.items().count();
                self.charge(len + 1)?;
                let index = usize::try_from(if index < 0 { index + len as i64 } else { index }).ok();
                self.enter(
                    index.and_then(|index| Some((Step::Index(index), node.items().nth(index)?))),
                    rest,
                    visit,
                )
            }
            Selector::Slice { start, end, step } => {
                let items: Vec<_> = node.items().collect();
                self.charge(items.len() + 1)?;
                let chosen =
                    slice(items.len(), start, end, step).map(|index| (Step::Index(index), items[index]));
                self.enter(chosen, rest, visit)
            }
            Selector::Filter(ref test) => {
                for child in children(node) {
                    self.steps.push(child.0);
                    let passes = self.holds(test, child.1)?;
                    self.steps.pop();
                    if passes && !self.enter(Some(child), rest, visit)? {
                        return Ok(false);
                    }
                }
                Ok(true)
            }
        }
    }

    fn holds(&mut self, test: &'a Test, node: Value<'a>) -> Result<bool> {
        self.charge(1)?;
        Ok(match test {
            Test::Any(tests) | Test::All(tests) => {
                let deciding = matches!(test, Test::Any(_));
                for test in tests {
                    if self.holds(test, node)? == deciding {
                        return Ok(deciding);
                    }
                }
                !deciding
            }
            Test::Not(test) => !self.holds(test, node)?,
            Test::Exists(query) => self.count(query, node, 1)?.0 > 0,
            Test::Compare(operands, comparison) => {
                let (left, right) = (self.term(&operands[0], node)?, self.term(&operands[1], node)?);
                compare(left, right, *comparison)
            }
            Test::Matches { text_and_pattern, whole } => {
                let text = self.term(&text_and_pattern[0], node)?.string();
                let Some((text, source)) = text.zip(self.term(&text_and_pattern[1], node)?.string()) else {
                    return Ok(false);
                };
                let source = source.text();
                if !self.regexps.is_compiled(&source, *whole) {
                    self.charge(source.len() * STEPS_PER_PATTERN_BYTE)?;
                }
                self.regexps.is_match(&source, *whole, &text.text())?
            }
        })
    }

    /// How many nodes a query finds, up to `enough`, and the last of those.
    fn count(
        &mut self,
        query: &'a Query,
        node: Value<'a>,
        enough: usize,
    ) -> Result<(usize, Option<Value<'a>>)> {
        if let Some(known) = query.absolute.and_then(|id| self.remembered.get(&id)) {
            return Ok(*known);
        }
        let mut found = (0, None);
        self.select(
            &query.segments,
            if query.absolute.is_some() { self.root } else { node },
            &mut |_, value| {
                found = (found.0 + 1, Some(value));
                Ok(found.0 < enough)
            },
        )?;
        self.remembered.extend(query.absolute.map(|id| (id, found)));
        Ok(found)
    }

    fn term(&mut self, operand: &'a Operand, node: Value<'a>) -> Result<Term<'a>> {
        let term = match operand {
            Operand::Literal(literal) => Term::Json(literal.root()),
            Operand::Count(query) => Term::Count(self.count(query, node, usize::MAX)?.0),
            Operand::Only(query) => match self.count(query, node, 2)? {
                (1, Some(value)) => Term::Json(value),
                _ => Term::Nothing,
            },
            Operand::Length(operand) => match self.term(operand, node)? {
                Term::Json(value) if value.kind() == Kind::String => {
                    Term::Count(value.text().chars().count())
                }
                Term::Json(value) if value.is_container() => Term::Count(children(value).count()),
                _ => Term::Nothing,
            },
        };
        if let Term::Json(value) = term {
            self.charge(value.span().len() / 8)?;
        }
        Ok(term)
    }
}

fn children(node: Value<'_>) -> impl Iterator<Item = (Step<'_>, Value<'_>)> {
    let members = node.members().map(|(key, value)| (Step::Key(key), value));
    members.chain(node.items().enumerate().map(|(index, item)| (Step::Index(index), item)))
}

fn slice(len: usize, start: Option<i64>, end: Option<i64>, step: i64) -> impl Iterator<Item = usize> {
    let len = len as i64;
    let (first, beyond) = if step < 0 { (len - 1, -1) } else { (0, len) };
    let place = |index: i64| {
        (if index < 0 { index + len } else { index }).clamp(first.min(beyond), first.max(beyond))
    };
    let (start, end) = (start.map_or(first, place), end.map_or(beyond, place));
    let indexes = std::iter::successors(Some(start), move |index| Some(index + step));
    indexes.take_while(move |index| (end - index) * step.signum() > 0).map(|index| index as usize)
}

impl<'a> Term<'a> {
    fn string(self) -> Option<Value<'a>> {
        if let Self::Json(value) = self {
            Some(value).filter(|value| value.kind() == Kind::String)
        } else {
            None
        }
    }

    fn number<'b>(&'b self, buffer: &'b mut itoa::Buffer) -> Option<Decimal<'b>> {
        match self {
            Self::Nothing => None,
            Self::Json(value) => value.as_number().map(Decimal::parse),
            Self::Count(count) => Some(Decimal::parse(buffer.format(*count))),
        }
    }
}

fn compare(left: Term<'_>, right: Term<'_>, comparison: Comparison) -> bool {
    let (mut one, mut other) = (itoa::Buffer::new(), itoa::Buffer::new());
    let order = match (left.number(&mut one).zip(right.number(&mut other)), left.string().zip(right.string()))
    {
        (Some((left, right)), _) => Some(left.cmp(&right)),
        (_, Some((left, right))) => Some(left.text_bytes().cmp(&right.text_bytes())),
        _ => match (left, right) {
            (Term::Nothing, Term::Nothing) => Some(Ordering::Equal),
            (Term::Json(left), Term::Json(right)) => left.equals(right).then_some(Ordering::Equal),
            _ => None,
        },
    };
    match comparison {
        Comparison::Equal => order.is_some_and(Ordering::is_eq),
        Comparison::NotEqual => !order.is_some_and(Ordering::is_eq),
        Comparison::Less => order.is_some_and(Ordering::is_lt),
        Comparison::LessOrEqual => order.is_some_and(Ordering::is_le),
        Comparison::Greater => order.is_some_and(Ordering::is_gt),
        Comparison::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
    }
}
