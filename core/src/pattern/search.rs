//! Finding the places where a match can start, and going from match to match.

use std::ops::Range;

use memchr::memmem::Finder;

use super::compile::{Instruction, Run};
use super::first::{ByteSet, END, First};
use super::machine::{Allowance, Exhausted, Machine, UNSET};
use super::subject::Subject;
use super::tree::{Assertion, Tree, UNBOUNDED};
use super::{Pattern, parse};
use crate::{Error, ErrorCode, Result, limits};

/// Where a match can start.
#[derive(Clone, Debug)]
pub(super) enum Start {
    /// Only where the search does.
    Here,
    Line,
    Prefix(Box<Finder<'static>>),
    FewBytes([u8; 3]),
    Bytes(Box<[bool; 256]>),
}

impl Start {
    pub fn of(tree: &Tree, code: &[Instruction]) -> Self {
        if tree.flags.sticky || tree.root.starts_with(Assertion::TextStart) {
            return Self::Here;
        }
        if tree.root.starts_with(Assertion::LineStart) {
            return Self::Line;
        }
        if let Some(Instruction::Literal { bytes, .. }) = code.get(opening_len(code)) {
            return Self::Prefix(Box::new(Finder::new(bytes).into_owned()));
        }
        let first = First::of(&tree.root).then(ByteSet::ALL);
        match (0..=END).filter(|&byte| first.contains(byte)).take(4).collect::<Vec<_>>()[..] {
            ref few @ [one, ..] if few.len() <= 3 && !first.contains(END) => {
                Self::FewBytes(std::array::from_fn(|index| few.get(index).copied().unwrap_or(one)))
            }
            _ => Self::Bytes(Box::new(std::array::from_fn(|byte| first.contains(byte as u8)))),
        }
    }

    /// The first offset from `from` on that is worth an attempt.
    #[inline]
    fn find(&self, bytes: &[u8], from: usize) -> Option<usize> {
        let rest = bytes.get(from..)?;
        let skipped = match self {
            Self::Here => 0,
            // The last bytes of U+2028 and U+2029 are A8 and A9.
            Self::Line => match from.checked_sub(1) {
                Some(before) => {
                    bytes[before..].iter().position(|byte| matches!(byte, 0xa | 0xd | 0xa8 | 0xa9))?
                }
                None => 0,
            },
            Self::Prefix(prefix) => prefix.find(rest)?,
            &Self::FewBytes([one, two, three]) => memchr::memchr3(one, two, three, rest)?,
            Self::Bytes(table) => {
                let at_end = table[usize::from(END)].then_some(rest.len());
                rest.iter().position(|&byte| table[usize::from(byte)]).or(at_end)?
            }
        };
        Some(from + skipped)
    }
}

/// How many instructions come before the first that takes text or branches. Those are checked without being
/// counted, so only a few are.
fn opening_len(code: &[Instruction]) -> usize {
    code.iter().take(8).take_while(|it| matches!(it, Instruction::Save(_) | Instruction::Assert(_))).count()
}

/// The matches of a pattern in a text, from left to right.
pub struct Matches<'a> {
    pattern: &'a Pattern,
    machine: Machine<'a>,
    /// Beyond the text once the search is over.
    from: usize,
}

impl<'a> Matches<'a> {
    pub(super) fn new(
        pattern: &'a Pattern,
        text: &'a str,
        records_groups: bool,
        allowance: Allowance,
    ) -> Result<Self> {
        limits::check_input_size(text.len())?;
        let subject = Subject { bytes: text.as_bytes(), unicode: pattern.tree.flags.unicode };
        Ok(Self {
            pattern,
            machine: Machine::new(&pattern.program, subject, records_groups, allowance),
            from: 0,
        })
    }

    pub(super) fn allowance_left(&self) -> Allowance {
        self.machine.allowance_left()
    }

    /// The next match, if there is one. Fails past the bound on work.
    pub fn next_match(&mut self) -> Result<Option<Match<'_>>> {
        let from = std::mem::replace(&mut self.from, usize::MAX);
        let Some(Range { start, end }) = self.search(from).map_err(|_| self.runaway())? else {
            return Ok(None);
        };
        self.from =
            if end > start { end } else { self.machine.subject.after(end).map_or(end + 1, |unit| unit.1) };
        let slots = &mut self.machine.slots[..2 * (self.pattern.group_count() + 1)];
        (slots[0], slots[1]) = (start as u32, end as u32);
        Ok(Some(Match { slots }))
    }

    fn search(&mut self, mut from: usize) -> Result<Option<Range<usize>>, Exhausted> {
        let (starts, subject) = (&self.pattern.program.start, self.machine.subject);
        let (opening, leading_run) = self.opening();
        while let Some(start) = starts.find(subject.bytes, from) {
            from = start + 1;
            let fails = |it: &Instruction| matches!(*it, Instruction::Assert(assertion) if !subject.holds(assertion, start));
            if !subject.is_boundary(start) || opening.iter().any(fails) {
                if matches!(starts, Start::Here) {
                    break;
                }
                continue;
            }
            if let Some(end) = self.machine.attempt(start)? {
                return Ok(Some(start..end));
            }
            if matches!(starts, Start::Here) {
                break;
            }
            if let Some(run) = leading_run {
                from = self.machine.take_many(run, start, UNBOUNDED).0 + 1;
            }
        }
        Ok(None)
    }

    /// The first instructions, which take no text, and the unbounded run after them, as in `\b\w+@`. When an
    /// attempt fails past its assertions, one further along that run could only try the same ends again.
    #[inline]
    fn opening(&self) -> (&'a [Instruction], Option<&'a Run>) {
        let program = &self.pattern.program;
        let (opening, rest) = program.instructions.split_at(opening_len(&program.instructions));
        match rest.first() {
            Some(Instruction::Run(run)) if run.extra == UNBOUNDED && !program.has_backreference => {
                (opening, Some(run))
            }
            _ => (opening, None),
        }
    }

    #[cold]
    fn runaway(&self) -> Error {
        let (pattern, bytes) = (parse::quoted(self.pattern.source()), self.machine.subject.bytes.len());
        let message = format!(
            "the pattern {pattern} backtracks too much on this text of {bytes} bytes; \
             avoid repeats that can match the same text in many ways, such as (a+)+"
        );
        Error::new(ErrorCode::PatternLimit, message)
    }
}

/// One match and its groups, as ranges of bytes.
#[derive(Clone, Copy, Debug)]
pub struct Match<'a> {
    slots: &'a [u32],
}

impl Match<'_> {
    /// The whole match.
    pub fn range(self) -> Range<usize> {
        self.slots[0] as usize..self.slots[1] as usize
    }

    /// What a group matched, unless it took no part. Group 0 is the whole match.
    pub fn group(self, number: usize) -> Option<Range<usize>> {
        let &[start, end] = self.slots.as_chunks().0.get(number)?;
        (end != UNSET).then_some(start as usize..end as usize)
    }

    /// What the one of these groups that took part matched.
    pub fn one_of(self, numbers: &[usize]) -> Option<Range<usize>> {
        numbers.iter().find_map(|&number| self.group(number))
    }
}
