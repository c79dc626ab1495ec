//! What an attempt to place or check an edit gives.

use super::{Digest, Edit, Plan};
use crate::{Problem, Status};

/// The plans or texts that an edit can stand for, and how sure that is.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome<T> {
    /// `Resolved`, `BestGuess`, `Ambiguous` or `Unresolved`.
    pub status: Status,
    /// One for an answer or a guess, and several for a tie, the likeliest first.
    pub candidates: Vec<T>,
    /// What had to be overlooked or changed.
    pub repairs: Vec<Adjustment>,
    /// Why it is not resolved, in words that a model can act on.
    pub errors: Vec<Problem>,
    /// After a miss, the place that looks most like what was asked for.
    pub nearest: Option<Nearest>,
}

/// One kind of difference between an edit as it was written and as it lands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Adjustment {
    /// A short, stable name, such as `indentation`.
    pub rule: &'static str,
    /// How often it was needed.
    pub count: usize,
    /// The first time, in words.
    pub message: String,
}

/// Whole lines of the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Nearest {
    /// In bytes.
    pub start: usize,
    /// In bytes, and not included.
    pub end: usize,
    /// The first of them, counted from 1.
    pub line: usize,
    /// Exactly as they stand.
    pub text: String,
}

impl<T> Outcome<T> {
    /// The answer, if it is sure.
    pub fn resolved(mut self) -> Option<T> {
        self.take_resolved()
    }

    pub(crate) fn take_resolved(&mut self) -> Option<T> {
        self.candidates.pop_if(|_| self.status == Status::Resolved)
    }

    pub(crate) fn of(candidate: T) -> Self {
        Self::new(Status::Resolved, vec![candidate], Vec::new())
    }

    pub(crate) fn refused(problem: Problem) -> Self {
        Self::new(Status::Unresolved, Vec::new(), vec![problem])
    }

    pub(crate) fn out_of_effort() -> Self {
        Self::refused(Problem::new(
            "effort",
            "the search ran out of effort; a higher effort may find the place",
        ))
    }

    pub(crate) fn new(status: Status, candidates: Vec<T>, errors: Vec<Problem>) -> Self {
        Self { status, candidates, repairs: Vec::new(), errors, nearest: None }
    }

    pub(crate) fn report(&mut self, rule: &'static str, message: impl Into<String>) {
        match self.repairs.iter_mut().find(|known| known.rule == rule) {
            Some(known) => known.count += 1,
            None => self.repairs.push(Adjustment { rule, count: 1, message: message.into() }),
        }
    }

    pub(crate) fn map<U>(self, convert: impl FnMut(T) -> U) -> Outcome<U> {
        let Self { status, candidates, repairs, errors, nearest } = self;
        Outcome {
            status,
            candidates: candidates.into_iter().map(convert).collect(),
            repairs,
            errors,
            nearest,
        }
    }
}

impl Outcome<Vec<Edit>> {
    /// Binds each candidate's edits, which are in order, to `source`.
    pub(super) fn bound_to(self, source: &str) -> Outcome<Plan> {
        let mut digest = None;
        self.map(|edits| Plan { source: *digest.get_or_insert_with(|| Digest::of(source)), edits })
    }
}
