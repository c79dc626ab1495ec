//! Weighing the readings of one piece of text.

use super::doubt::{Doubt, Leaning};
use super::effort::Budget;
use super::fit::{Care, Fitter, Licence};
use super::guide::Guide;
use super::read::{Cut, Draft, Misread, Opening, Setting, Stop, review_escapes};
use super::receipt::{Log, Rule};
use super::source::{Passage, Source};
use super::{Reading, RecoverOptions, Recovery, Status, duplicates};
use crate::json::{Document, Kind};
use crate::schema::{Compiled, Coverage, Validator};
use crate::{Problem, Result, limits};

/// Everything that one recovery has in hand.
pub(crate) struct Judge<'a, 'o> {
    pub(crate) text: &'a str,
    pub(crate) options: RecoverOptions<'o>,
    care: Care,
    pub(crate) budget: &'o Budget,
}

/// A draft after one pass of fitting.
struct Attempt<'a> {
    draft: Draft<'a>,
    is_valid: bool,
    objection: Option<(Problem, usize)>,
}

/// What one piece of text comes to.
pub(crate) enum Verdict<'a> {
    Settled(Recovery<'a>),
    /// It does not fit. Saying where takes time, so that waits until this verdict is the one to report.
    Unfit(Box<Unfit<'a>>),
    Misread(Misread),
}

pub(crate) struct Unfit<'a>(Attempt<'a>);

impl<'a, 'o> Judge<'a, 'o> {
    pub(crate) fn new(text: &'a str, options: &RecoverOptions<'o>, care: Care, budget: &'o Budget) -> Self {
        Self { text, options: *options, care, budget }
    }

    pub(crate) fn compiled(&self) -> Option<&'o Compiled> {
        self.options.schema.map(|schema| schema.compiled())
    }

    pub(crate) fn guide(&self) -> Guide<'o> {
        self.compiled().map(|schema| Guide::new(schema, [schema.root])).unwrap_or_default()
    }

    pub(crate) fn new_log(&self) -> Log {
        Log::new(self.options.every_repair)
    }

    /// With no repairs at all.
    pub(super) fn exactly(&self) -> Result<Recovery<'a>> {
        let document = match Document::parse(self.text) {
            Ok(document) => document,
            Err(error) => return Ok(Recovery::unresolved(error.into_problem()?)),
        };
        let span = document.root().span();
        let draft = Draft { document, log: self.new_log(), span: span.clone(), cut: None, is_json: true };
        if !self.fits(&draft)? {
            return self.explain(Verdict::Unfit(Box::new(Unfit(Attempt {
                draft,
                is_valid: false,
                objection: None,
            }))));
        }
        let passage = Passage { bounds: span, opening: Opening::Value, setting: Setting::default() };
        self.explain(self.weigh(&passage, draft, Leaning::default(), &self.new_log())?)
    }

    /// Reads a source and weighs its readings.
    pub(crate) fn settle(&self, source: &dyn Source<'a>) -> Result<Recovery<'a>> {
        let mut leaning = Leaning::default();
        self.explain(match source.read(self, &mut leaning) {
            Ok(draft) => self.weigh(source, draft, leaning, &self.new_log())?,
            Err(misread) => Verdict::Misread(misread),
        })
    }

    /// Weighs a first draft against the other readings of its source. `framing` holds the repairs that
    /// finding it took.
    pub(crate) fn weigh(
        &self,
        source: &dyn Source<'a>,
        draft: Draft<'a>,
        mut leaning: Leaning,
        framing: &Log,
    ) -> Result<Verdict<'a>> {
        let first = self.attempt(draft, &mut leaning, framing, false)?;
        if first.is_valid && !leaning.has_doubts() && first.draft.cut.is_none() {
            return Ok(Verdict::Settled(Recovery::Resolved(self.reading(first.draft))));
        }
        let again = |mut leaning: Leaning, may_invent: bool| match source.read(self, &mut leaning) {
            Ok(draft) if self.budget.spend(draft.span.len()) => {
                self.attempt(draft, &mut leaning, framing, may_invent).map(Some)
            }
            _ => Ok(None),
        };
        let mut rivals = Vec::new();
        let is_cut_for_good = first.draft.cut.is_some() && !leaning.has_met(Doubt::Closer);
        for (doubt, other) in leaning.alternatives().filter(|_| !is_cut_for_good) {
            let rival = again(other, false)?.filter(|Attempt { draft, is_valid, .. }| {
                let unread = self.text.get(draft.span.end..first.draft.span.end).unwrap_or_default();
                *is_valid && draft.cut.is_none() && !unread.contains(char::is_alphanumeric)
            });
            rivals.extend(rival.map(|rival| (doubt, self.finish(rival.draft))));
        }
        let mut readings: Vec<_> = rivals.iter().map(|(_, reading)| reading.clone()).collect();
        match first {
            Attempt { draft: Draft { cut: Some(_), .. }, .. } if rivals.is_empty() => {
                return self.incomplete(first).map(Verdict::Settled);
            }
            Attempt { is_valid: true, draft: Draft { cut: None, .. }, .. } => {
                readings.insert(0, self.finish(first.draft))
            }
            _ if rivals.iter().any(|(_, rival)| !rival.is_invented) => {}
            _ => {
                let guess = if self.options.allow_guesses { again(Leaning::default(), true)? } else { None };
                let guess = guess.filter(|guess| guess.is_valid).map(|guess| self.reading(guess.draft));
                let guess = guess
                    .or(readings.pop().filter(|_| self.options.allow_guesses).map(|rival| rival.reading));
                let unfit = Verdict::Unfit(Box::new(Unfit(first)));
                return Ok(match guess {
                    Some(guess) => Verdict::Settled(self.best_guess(guess, unfit)?),
                    None => unfit,
                });
            }
        }
        let least = readings.iter().map(|reading| reading.bracket_repairs).min();
        readings.retain(|reading| Some(reading.bracket_repairs) == least);
        let mut readings = distinct(readings.into_iter().map(|finished| finished.reading));
        Ok(Verdict::Settled(if readings.len() == 1 {
            Recovery::Resolved(readings.remove(0))
        } else {
            let mut advice: Vec<_> = rivals.iter().map(|(doubt, _)| doubt.advice()).collect();
            advice.dedup();
            Recovery::unsettled(
                Status::Ambiguous,
                readings,
                advice.into_iter().map(|advice| Problem::new("ambiguous", advice)).collect(),
            )
        }))
    }

    fn attempt(
        &self,
        mut draft: Draft<'a>,
        leaning: &mut Leaning,
        framing: &Log,
        may_invent: bool,
    ) -> Result<Attempt<'a>> {
        if !framing.is_empty() {
            draft.log.absorb(framing);
        }
        let is_intact = draft.log.is_empty();
        review_escapes(self.text, draft.span.clone(), &mut draft.document, leaning, &mut draft.log);
        let (is_valid, coverage) = self.check(&draft)?;
        if is_valid && (coverage == Coverage::Whole || is_intact && self.care == Care::Answer) {
            return Ok(Attempt { draft, is_valid: true, objection: None });
        }
        let repairs = draft.log.total();
        duplicates::settle_all(&mut draft.document, leaning, &mut draft.log);
        let mut objection = None;
        if let Some(schema) = self.compiled().filter(|_| !is_valid || coverage == Coverage::Partial) {
            let licence = Licence { care: self.care, is_cut: draft.cut.is_some(), may_invent };
            objection =
                Fitter::new(schema, &mut draft.document, &mut draft.log, leaning, self.budget, licence)
                    .fit_root(schema.root)?;
        }
        let is_still_valid = is_valid && draft.log.total() == repairs;
        Ok(Attempt {
            is_valid: objection.is_none() && (is_still_valid || self.fits(&draft)?),
            draft,
            objection,
        })
    }

    fn fits(&self, draft: &Draft<'_>) -> Result<bool> {
        self.check(draft).map(|(is_valid, _)| is_valid)
    }

    /// Whether a draft fits the schema, and how far the schema accounts for its keys.
    fn check(&self, draft: &Draft<'_>) -> Result<(bool, Coverage)> {
        let Some(schema) = self.compiled() else { return Ok((true, Coverage::Partial)) };
        let mut validator = Validator::new(schema);
        let is_valid = validator.is_valid(schema.root, draft.document.root());
        validator.finish().map(|()| (is_valid, validator.coverage(draft.document.node_count())))
    }

    fn reading(&self, draft: Draft<'a>) -> Reading<'a> {
        let root = draft.document.root();
        let json = if draft.is_json && draft.log.is_empty() {
            self.text[draft.span].into()
        } else {
            root.to_json().into()
        };
        Reading { json, repairs: if draft.log.is_empty() { Vec::new() } else { draft.log.receipt(root) } }
    }

    fn finish(&self, draft: Draft<'a>) -> Finished<'a> {
        let bracket_repairs = draft.log.count(&[Rule::MissingBracket, Rule::ExtraBracket]);
        Finished {
            bracket_repairs,
            is_invented: draft.log.count(&[Rule::Invented]) > 0,
            reading: self.reading(draft),
        }
    }

    /// What had arrived, and before it, if that does not fit, the same without its unfinished last part.
    fn incomplete(&self, attempt: Attempt<'a>) -> Result<Recovery<'a>> {
        let Attempt { mut draft, is_valid, .. } = attempt;
        let Some(Cut { at, open, in_value }) = draft.cut.take() else {
            unreachable!("only cut drafts are incomplete")
        };
        let message = match open.is_empty() && at < self.text.len() && !in_value {
            true => "a part is left out; write the value in full",
            false => "the text is cut off before the value ends; send the whole value",
        };
        let errors = vec![self.place(Problem::new("incomplete", message), at)];
        let ends_empty = !in_value
            && open.len() > 1
            && open.last().is_some_and(|&id| draft.document.first_child(id).is_none());
        let mut candidates = Vec::new();
        if (!is_valid || ends_empty) && self.budget.spend(draft.span.len()) {
            let mut whole_parts = draft.clone();
            for &id in open.iter().rev().skip(usize::from(!in_value)).take(4) {
                let mut children = whole_parts.document.children(id);
                let per_entry = if whole_parts.document.value(id).kind() == Kind::Object { 2 } else { 1 };
                if children.len() <= per_entry && Some(&id) == open.first() || children.is_empty() {
                    break;
                }
                children.truncate(children.len() - per_entry);
                whole_parts.document.set_children(id, children);
                if self.fits(&whole_parts)? {
                    candidates.push(self.reading(whole_parts));
                    break;
                }
            }
        }
        candidates.insert(if is_valid { 0 } else { candidates.len() }, self.reading(draft));
        Ok(Recovery::unsettled(Status::Incomplete, candidates, errors))
    }

    fn best_guess(&self, guess: Reading<'a>, unfit: Verdict<'a>) -> Result<Recovery<'a>> {
        self.budget.spend(self.text.len());
        Ok(match self.explain(unfit)? {
            Recovery::Unsettled(unsettled) => {
                Recovery::unsettled(Status::BestGuess, vec![guess], unsettled.errors)
            }
            resolved => resolved,
        })
    }

    /// The verdict as a result, with the reasons if it is a refusal.
    pub(crate) fn explain(&self, verdict: Verdict<'a>) -> Result<Recovery<'a>> {
        let errors = match verdict {
            Verdict::Misread(Misread { stop: Stop::TooDeep, .. }) => return Err(limits::too_deep()),
            _ if self.budget.is_spent() => vec![self.out_of_work()],
            Verdict::Settled(recovery) => return Ok(recovery),
            Verdict::Misread(misread) => vec![self.describe(misread)],
            Verdict::Unfit(unfit) => {
                let Attempt { draft, objection, .. } = unfit.0;
                self.count_lines_to(draft.span.end);
                let violations =
                    self.options.schema.map(|schema| schema.violations(draft.document.root(), self.text));
                let violations = violations.transpose()?.unwrap_or_default();
                objection
                    .map(|(problem, at)| problem.at(self.text, at))
                    .into_iter()
                    .chain(violations)
                    .collect()
            }
        };
        Ok(Recovery::unsettled(Status::Unresolved, Vec::new(), errors))
    }

    pub(crate) fn out_of_work(&self) -> Problem {
        let effort = self.options.effort.name();
        Problem::new(
            "effort",
            format!(
                "the work allowed at effort \"{effort}\" ran out; a reading may exist, and more effort may find it"
            ),
        )
    }

    pub(crate) fn describe(&self, misread: Misread) -> Problem {
        let expected = if let Stop::Expected(expected) = misread.stop { expected } else { "more text" };
        let found: String = self.text[misread.at..].chars().take_while(|&c| c != '\n').take(24).collect();
        self.place(Problem::new("syntax", format!("expected {expected}, found {found:?}")), misread.at)
    }

    fn place(&self, problem: Problem, at: usize) -> Problem {
        self.count_lines_to(at);
        problem.at(self.text, at)
    }

    /// Saying where a problem is reads the text up to there, and a text may have thousands.
    fn count_lines_to(&self, at: usize) {
        self.budget.spend(at / 32);
    }
}

#[derive(Clone)]
struct Finished<'a> {
    reading: Reading<'a>,
    bracket_repairs: u32,
    is_invented: bool,
}

/// The readings that differ as values.
pub(super) fn distinct<'a>(readings: impl Iterator<Item = Reading<'a>>) -> Vec<Reading<'a>> {
    let mut readings: Vec<_> = readings.collect();
    if readings.len() > 1 {
        let mut seen = std::collections::BTreeSet::new();
        let identity = |json: &str| {
            Document::parse(json).map_or_else(|_| json.into(), |document| document.root().identity())
        };
        readings.retain(|reading| seen.insert(identity(&reading.json)));
    }
    readings
}
