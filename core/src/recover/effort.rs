//! How much work a recovery may do. Work is counted, never timed, so that results repeat.

use std::cell::Cell;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::{Error, ErrorCode};

/// How hard to try. More effort can turn `unresolved` into an answer, and never changes an answer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Effort {
    /// No repairs: the text must be valid JSON that fits the schema.
    Exact,
    /// Repairs that need little search.
    Quick,
    /// Enough for all but contrived input.
    #[default]
    Standard,
    /// Eight times the work of `Standard`.
    Deep,
    /// Eight times the work of `Deep`.
    Maximum,
}

impl Effort {
    /// Every effort, from the least.
    pub const ALL: [Self; 5] = [Self::Exact, Self::Quick, Self::Standard, Self::Deep, Self::Maximum];

    /// The name that hosts use.
    pub fn name(self) -> &'static str {
        ["exact", "quick", "standard", "deep", "maximum"][self as usize]
    }
}

impl FromStr for Effort {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|effort| effort.name() == name).ok_or_else(|| {
            let allowed = Self::ALL.map(Self::name).join(", ");
            Error::new(ErrorCode::UnsupportedOption, format!("effort must be one of {allowed}, not {name:?}"))
        })
    }
}

/// What is left of the work allowed. A unit is about one byte read, or read again.
#[derive(Debug)]
pub(crate) struct Budget(Cell<i64>);

impl Budget {
    pub(crate) fn new(effort: Effort, text_len: usize) -> Self {
        let (per_byte, allowance) = match effort {
            Effort::Exact | Effort::Quick => (4, 1 << 12),
            Effort::Standard => (32, 1 << 20),
            Effort::Deep => (256, 1 << 23),
            Effort::Maximum => (2048, 1 << 26),
        };
        Self(Cell::new(per_byte * text_len as i64 + allowance))
    }

    /// Counts work, and says whether there was enough left for it.
    #[inline]
    pub(crate) fn spend(&self, units: usize) -> bool {
        self.0.set(self.0.get() - units as i64);
        !self.is_spent()
    }

    #[inline]
    pub(crate) fn is_spent(&self) -> bool {
        self.0.get() < 0
    }
}

/// How much a stream may read again. What is unsettled is read afresh with each piece, which would take
/// quadratic time if nothing held it in proportion to what has arrived.
#[derive(Debug)]
pub(crate) struct Allowance(i64);

impl Default for Allowance {
    fn default() -> Self {
        Self(1 << 15)
    }
}

impl Allowance {
    /// How many units of work each byte that arrives pays for.
    const RATE: i64 = 12;
    /// So little work on one piece is always allowed.
    const FREE: i64 = 128;

    /// The budget for another look at the text, unless earlier ones have used up what has been earned.
    pub(crate) fn grant(&mut self, arrived: usize, unsettled: usize) -> Option<Budget> {
        self.0 += arrived as i64 * Self::RATE;
        let budget = (self.0 >= 0).then(|| Budget::new(Effort::Standard, unsettled))?;
        self.0 -= budget.0.get() + unsettled as i64;
        Some(budget)
    }

    /// Takes back what is left of a granted budget.
    pub(crate) fn settle(&mut self, budget: &Budget) {
        self.0 = (self.0 + budget.0.get() + Self::FREE).min(1 << 15);
    }
}
