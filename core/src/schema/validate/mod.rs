//! Checking a value against a subschema.
//!
//! Each keyword is written once and calls [`Validator::fail`]. A quiet check stops there. An explaining
//! one notes a problem and goes on.

mod applicators;
mod containers;
mod marks;
mod scalars;
mod unions;

use std::collections::HashMap;

use self::marks::Marks;
use super::compiled::PatternId;
use super::messages::{self, Fault};
use super::{Compiled, Form, Node, SchemaId};
use crate::json::{Kind, NodeId, Value, pointer};
use crate::limits::{MAX_PROBLEMS, MAX_VALIDATION_DEPTH, VALIDATION_STEPS, VALIDATION_STEPS_PER_BYTE};
use crate::pattern::Allowance;
use crate::{Error, ErrorCode, Position, Problem, Result};

/// A verdict that took fewer steps than this is cheaper to reach again than to remember.
const WORTH_REMEMBERING: u64 = 64;

/// The check is over: the value is invalid, or enough has been said about it.
struct Stop;

type Flow = Result<(), Stop>;

/// The members or items of the value that some keyword has evaluated, where an `unevaluated*` will ask.
type Seen<'m> = Option<&'m mut Marks>;

/// Where a value stands in its container.
#[derive(Clone, Copy)]
enum Step<'v> {
    Key(Value<'v>),
    Index(usize),
}

/// How much a valid value leaves for repairs to look at.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Coverage {
    /// Nothing: every key is declared, and none is repeated.
    Whole,
    /// The keys of a map, which may be repeated.
    ButForRepeats,
    Partial,
}

/// Checks values against the subschemas of one schema. Making one allocates nothing.
///
/// Once a limit is passed every value reads as invalid, so call [`Self::finish`] before using a verdict.
pub(crate) struct Validator<'s> {
    schema: &'s Compiled,
    passed_limit: Option<Error>,
    /// Shared by every match, so that many strings cannot each run to just under the bound.
    allowance: Allowance,
    depth: usize,
    steps: u64,
    /// How many more steps may go into costly branching subschemas.
    costly_steps_left: i64,
    /// Costly verdicts of branching subschemas, without which nested unions take exponential time.
    verdicts: Option<HashMap<(SchemaId, NodeId), bool>>,
    /// Values are mostly met in order, so one after this cannot be among the verdicts.
    last_remembered: Option<NodeId>,
    /// Visits on behalf of the innermost `unevaluated*`, which a remembered verdict cannot stand in for.
    marking_visits: usize,
    /// How many keys and values were reached through `properties` and `items`, each once. None after a
    /// subschema that may visit a value twice.
    covered: Option<usize>,
    /// Some of those keys were a map's, which declares none, and so may be repeats.
    has_map: bool,
    explaining: bool,
    /// Each with the offset of its value.
    problems: Vec<(usize, Problem)>,
}

impl<'s> Validator<'s> {
    #[inline]
    pub(crate) fn new(schema: &'s Compiled) -> Self {
        Self {
            schema,
            passed_limit: None,
            allowance: Allowance::default(),
            depth: 0,
            steps: 0,
            costly_steps_left: VALIDATION_STEPS,
            verdicts: None,
            last_remembered: None,
            marking_visits: 0,
            covered: Some(0),
            has_map: false,
            explaining: false,
            problems: Vec::new(),
        }
    }

    /// Whether a value fits a subschema. Nothing is remembered from one call to the next.
    #[inline]
    pub(crate) fn is_valid(&mut self, id: SchemaId, value: Value<'_>) -> bool {
        let node = &self.schema[id];
        let fits = if node.form == Form::TypeOnly { node.types.admits(value) } else { self.run(id, value) };
        fits && self.passed_limit.is_none()
    }

    /// Why a value does not fit a subschema: the first [`MAX_PROBLEMS`] reasons, in the order of `source`,
    /// the text that the value's spans refer to. Instance paths start at `value`.
    pub(crate) fn violations(&mut self, id: SchemaId, value: Value<'_>, source: &str) -> Vec<Problem> {
        self.explaining = true;
        self.run(id, value);
        self.explaining = false;
        // They are few, and a sort for each type of item adds up in the WebAssembly module.
        let mut found: Vec<(usize, Problem)> = Vec::new();
        for entry in self.problems.drain(..) {
            found.insert(found.partition_point(|earlier| earlier.0 <= entry.0), entry);
        }
        let mut problems = Vec::new();
        let mut at = Position::of(source, 0);
        for (offset, problem) in found {
            let further = Position::of(&source[at.offset..], offset - at.offset);
            let column = if further.line == 1 { at.column + further.column - 1 } else { further.column };
            at = Position { offset: at.offset + further.offset, line: at.line + further.line - 1, column };
            let problem = Problem { position: Some(at), ..problem };
            if !problems.contains(&problem) {
                problems.push(problem);
            }
        }
        problems
    }

    /// What the one check so far has accounted for, in a document of this many nodes.
    pub(crate) fn coverage(&self, node_count: usize) -> Coverage {
        match self.covered.is_some_and(|inner| inner + 1 == node_count) {
            false => Coverage::Partial,
            true if self.has_map => Coverage::ButForRepeats,
            true => Coverage::Whole,
        }
    }

    #[inline(always)]
    fn cover(&mut self, nodes: usize) {
        self.covered = self.covered.map(|covered| covered + nodes);
    }

    /// Whether a pattern of the schema matches somewhere in `text`.
    pub(crate) fn matches(&mut self, id: PatternId, text: &str) -> bool {
        let pattern = &self.schema.patterns[id.0 as usize];
        self.passed_limit.is_none()
            && pattern.is_match_within(text, &mut self.allowance).unwrap_or_else(|error| {
                self.give_up(
                    error.code(),
                    format!("the schema's pattern {} was stopped: {error}", pattern.source()),
                );
                false
            })
    }

    /// The limit that a check has passed, if any has.
    #[inline]
    pub(crate) fn finish(&self) -> Result<()> {
        self.passed_limit.clone().map_or(Ok(()), Err)
    }

    fn run(&mut self, id: SchemaId, value: Value<'_>) -> bool {
        self.costly_steps_left += value.span().len() as i64 * VALIDATION_STEPS_PER_BYTE;
        let fits = self.check(id, value, None).is_ok();
        if self.last_remembered.take().is_some() {
            self.verdicts = None;
        }
        fits
    }

    #[inline]
    fn check(&mut self, id: SchemaId, value: Value<'_>, seen: Seen<'_>) -> Flow {
        let node = &self.schema[id];
        self.steps += 1;
        if !node.types.admits(value) {
            return self.fail(node, value, Fault::Type(node.types));
        }
        match node.form {
            Form::TypeOnly => Ok(()),
            Form::Plain | Form::Constrained => self.own_keywords(node, value, seen),
            Form::Branching if seen.is_some() => self.branch(node, value, seen),
            Form::Branching => self.branch_once(id, value),
        }
    }

    /// The keywords that apply no other subschema to the value itself.
    #[inline(always)]
    fn own_keywords(&mut self, node: &Node, value: Value<'_>, seen: Seen<'_>) -> Flow {
        if let Some(rare) = &node.rare {
            self.constraints(node, rare, value)?;
        }
        match value.kind() {
            Kind::Object => self.deeper(|this| this.members(node, value, seen)),
            Kind::Array => self.deeper(|this| this.items(node, value, seen)),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn branch_once(&mut self, id: SchemaId, value: Value<'_>) -> Flow {
        let node = &self.schema[id];
        if value.is_container() && !node.rare.as_ref().is_some_and(|rare| rare.is_sole_union) {
            self.covered = None;
        }
        if self.explaining {
            return if self.fits(id, value, None) { Ok(()) } else { self.branch(node, value, None) };
        }
        if let Some(fits) = self.recall(id, value) {
            return if fits { Ok(()) } else { Err(Stop) };
        }
        let start = self.steps;
        let flow = self.branch(node, value, None);
        if self.steps - start >= WORTH_REMEMBERING {
            self.remember(id, value, flow.is_ok());
            // From now on it costs one step, so what holds it is not remembered for its sake.
            self.costly_steps_left -= (self.steps - start) as i64;
            self.steps = start;
            if self.costly_steps_left < 0 {
                return Err(self.give_up(
                    ErrorCode::WorkLimit,
                    "the schema takes too many steps for a value of this size".into(),
                ));
            }
        }
        flow
    }

    #[inline]
    fn recall(&self, id: SchemaId, value: Value<'_>) -> Option<bool> {
        self.last_remembered.filter(|&last| value.id() <= last)?;
        self.verdicts.as_ref()?.get(&(id, value.id())).copied()
    }

    #[inline(never)]
    fn remember(&mut self, id: SchemaId, value: Value<'_>, fits: bool) {
        self.verdicts.get_or_insert_default().insert((id, value.id()), fits);
        self.last_remembered = self.last_remembered.max(Some(value.id()));
    }

    /// A quiet check, whose failure is not in itself a problem. What it evaluates counts only if it fits.
    fn fits(&mut self, id: SchemaId, value: Value<'_>, seen: Seen<'_>) -> bool {
        let (explaining, covered) = (std::mem::take(&mut self.explaining), self.covered);
        let mut own = Marks::default();
        let fits = self.check(id, value, seen.is_some().then_some(&mut own)).is_ok();
        if let (true, Some(seen)) = (fits, seen) {
            seen.add_all(&own);
        }
        self.explaining = explaining;
        self.covered = if fits { self.covered } else { covered };
        fits
    }

    /// Settles most members and items without a call.
    #[inline(always)]
    fn plainly_fits(&self, id: SchemaId, value: Value<'_>) -> bool {
        let node = &self.schema[id];
        node.form == Form::TypeOnly && node.types.admits(value)
    }

    /// Checks a member's value or an item.
    #[inline(always)]
    fn part(&mut self, id: SchemaId, value: Value<'_>, step: Step<'_>) -> Flow {
        let before = self.problems.len();
        let flow = self.check(id, value, None);
        if self.problems.len() > before {
            self.place_under(step, before);
        }
        flow
    }

    /// Puts a step in front of the paths of the problems from `first` on. Paths are built on the way back
    /// from a problem, so that valid values pay nothing for them.
    #[cold]
    fn place_under(&mut self, step: Step<'_>, first: usize) {
        let mut prefix = String::new();
        match step {
            Step::Key(key) => pointer::push_key(&mut prefix, &key.text()),
            Step::Index(index) => pointer::push_index(&mut prefix, index),
        }
        // A huge key is not copied into a hundred paths.
        self.problems.truncate(first + 1 + (1 << 16) / prefix.len());
        for (_, problem) in &mut self.problems[first..] {
            problem.instance_path.insert_str(0, &prefix);
        }
    }

    #[inline(always)]
    fn deeper(&mut self, check: impl FnOnce(&mut Self) -> Flow) -> Flow {
        if self.depth == MAX_VALIDATION_DEPTH {
            return Err(self.too_deep());
        }
        self.depth += 1;
        let flow = check(self);
        self.depth -= 1;
        flow
    }

    #[inline]
    fn fail(&mut self, node: &Node, value: Value<'_>, fault: Fault<'_>) -> Flow {
        if self.explaining { self.note(node, value, &fault) } else { Err(Stop) }
    }

    /// As [`Self::fail`], for a member or an item of the value that `node` applies to.
    #[cold]
    fn fail_at(&mut self, node: &Node, value: Value<'_>, step: Step<'_>, fault: Fault<'_>) -> Flow {
        let before = self.problems.len();
        let flow = self.fail(node, value, fault);
        if self.problems.len() > before {
            self.place_under(step, before);
        }
        flow
    }

    #[cold]
    fn note(&mut self, node: &Node, value: Value<'_>, fault: &Fault<'_>) -> Flow {
        self.problems.push((value.span().start, messages::problem(self.schema, node, value, fault)));
        if self.problems.len() < MAX_PROBLEMS { Ok(()) } else { Err(Stop) }
    }

    #[cold]
    fn too_deep(&mut self) -> Stop {
        let message =
            format!("the value and its subschemas together nest deeper than {MAX_VALIDATION_DEPTH}");
        self.give_up(ErrorCode::NestingTooDeep, message)
    }

    #[cold]
    fn give_up(&mut self, code: ErrorCode, message: String) -> Stop {
        self.passed_limit.get_or_insert_with(|| Error::new(code, message));
        Stop
    }
}
