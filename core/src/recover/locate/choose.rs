//! Choosing among the pieces of a text that could each be the answer.

use super::prose::Rank;
use crate::recover::judge::{Judge, Verdict, distinct};
use crate::{Problem, Recovery, Result, Status};

/// More rival answers than this are not listed.
const MAX_RIVALS: usize = 64;

/// The best-placed answers so far.
#[derive(Default)]
pub(super) struct Shortlist<'a> {
    /// Whether they look like the schema's values, and how they stand in the text.
    standing: Option<(bool, Rank)>,
    /// Those with at least one reading.
    readable: Vec<Recovery<'a>>,
    /// The last one, if it has none or is cut off: whatever came before, this was to be the answer.
    spoiler: Option<Verdict<'a>>,
}

impl<'a> Shortlist<'a> {
    pub(super) fn add(&mut self, resembles_schema: bool, rank: Rank, verdict: Verdict<'a>) {
        let is_cut =
            matches!(&verdict, Verdict::Settled(recovery) if recovery.status() == Status::Incomplete);
        // Where an answer is cut off there is no telling how it would have stood.
        let rank = self.standing.filter(|_| is_cut).map_or(rank, |(_, best)| best.max(rank));
        let standing = Some((resembles_schema, rank));
        if standing < self.standing {
            return;
        }
        if standing > self.standing {
            *self = Self { standing, ..Self::default() };
        }
        match verdict {
            Verdict::Settled(recovery)
                if matches!(recovery.status(), Status::Resolved | Status::Ambiguous) =>
            {
                self.spoiler = None;
                let is_repeat = self
                    .readable
                    .last()
                    .is_some_and(|last| last.json().is_some() && last.json() == recovery.json());
                if !is_repeat && self.readable.len() < MAX_RIVALS {
                    self.readable.push(recovery);
                }
            }
            _ if !resembles_schema && !is_cut && !self.readable.is_empty() => {}
            verdict => self.spoiler = Some(verdict),
        }
    }

    pub(super) fn rank(&self) -> Option<Rank> {
        self.standing.map(|(_, rank)| rank)
    }

    /// Whether the last piece was JSON that could not be read.
    pub(super) fn is_misread(&self) -> bool {
        matches!(self.spoiler, Some(Verdict::Misread(_)))
    }

    pub(super) fn has_likely_answer(&self) -> bool {
        self.standing.is_some_and(|(resembles_schema, _)| resembles_schema)
    }

    /// Takes back the answers so far, since what follows shows that the last one ended too soon.
    pub(super) fn spoil(&mut self, verdict: Verdict<'a>) {
        self.spoiler = Some(verdict);
    }

    pub(super) fn decide(
        mut self,
        judge: &Judge<'a, '_>,
        nothing_found: impl FnOnce() -> Problem,
    ) -> Result<Recovery<'a>> {
        if let Some(spoiler) = self.spoiler {
            return judge.explain(spoiler);
        }
        let recovery = match self.readable.len() {
            0 => Recovery::unresolved(nothing_found()),
            1 => self.readable.remove(0),
            _ => {
                let mut readings = distinct(self.readable.into_iter().flat_map(|recovery| match recovery {
                    Recovery::Resolved(reading) => vec![reading],
                    Recovery::Unsettled(unsettled) => unsettled.candidates,
                }));
                match readings.len() {
                    1 => Recovery::Resolved(readings.remove(0)),
                    _ => {
                        let problem = Problem::new(
                            "ambiguous",
                            "the text holds several different values; give only one",
                        );
                        Recovery::unsettled(Status::Ambiguous, readings, vec![problem])
                    }
                }
            }
        };
        judge.explain(Verdict::Settled(recovery))
    }
}
