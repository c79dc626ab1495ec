//! Placing the hunks of a diff by their text. Their numbers only rank places that are equally good.

use std::collections::BTreeMap;

use super::hunks::{self, Hunk, Sign};
use super::indent::{Likeness, Shift, TOO_SHALLOW};
use super::lines::{
    BYTE_ORDER_MARK, ending_of, indentation, range_in, with_endings, without_ending, without_mark,
};
use super::nearest::miss;
use super::{Edit, Outcome, Plan, in_order, splice};
use crate::limits::{MAX_RIVAL_EDITS, check_input_size};
use crate::recover::Budget;
use crate::{Effort, Problem, Result, Status};

/// How [`plan_diff`] places hunks.
#[derive(Clone, Copy, Debug, Default)]
pub struct DiffOptions {
    /// For a diff that a program made: a hunk that fits at its stated line goes there, even if it fits elsewhere
    /// too or has no context.
    pub trust_line_numbers: bool,
    /// [`Effort::Exact`] overlooks no white space. Hunks still move.
    pub effort: Effort,
}

/// Plans what a unified diff of one file does to `source`.
pub fn plan_diff(source: &str, patch: &str, options: &DiffOptions) -> Result<Outcome<Plan>> {
    Ok(place(source, patch, options)?.bound_to(source))
}

/// The texts that the plans of [`plan_diff`] give, without the cost of a digest.
pub fn apply_diff(source: &str, patch: &str, options: &DiffOptions) -> Result<Outcome<String>> {
    Ok(place(source, patch, options)?.map(|edits| splice(source, &edits)))
}

/// What weighing a place's white space counts as, beside its lines.
const WEIGHING_UNITS: usize = 128;

type Placed = Outcome<Vec<Edit>>;

struct Source<'a> {
    text: &'a str,
    lines: Vec<&'a str>,
}

fn place(text: &str, patch: &str, options: &DiffOptions) -> Result<Placed> {
    check_input_size(text.len().max(patch.len()))?;
    let hunks = match hunks::parse(patch) {
        Ok(hunks) => hunks,
        Err(problem) => return Ok(Outcome::refused(problem)),
    };
    let knows_mark =
        hunks.iter().any(|hunk| hunk.old.first().is_some_and(|it| it.starts_with(BYTE_ORDER_MARK)));
    let source = Source { text, lines: with_endings(if knows_mark { text } else { without_mark(text) }) };
    let (index, budget) = (source.index(&hunks), Budget::new(options.effort, text.len() + patch.len()));
    let mut places = Vec::with_capacity(hunks.len());
    for (number, hunk) in (1..).zip(&hunks) {
        let found = source.places(hunk, &index, options, &budget);
        if budget.is_spent() {
            return Ok(Outcome::out_of_effort());
        } else if found.is_empty() && hunk.old.is_empty() {
            let message = format!("hunk {number} has no context, and no line number within the source");
            return Ok(Outcome::refused(Problem::new("not_found", message)));
        } else if found.is_empty() {
            let old: Vec<_> = hunk.old.iter().map(|line| without_ending(line)).collect();
            return Ok(miss(text, &old.join("\n"), &format!("the old text of hunk {number}")));
        }
        places.push(found);
    }
    Ok(source.choose(&hunks, keep_in_order(&hunks, &places).unwrap_or(places), options))
}

/// The places that leave room for all other hunks in the order of the diff, unless there is no such order.
fn keep_in_order(hunks: &[Hunk<'_>], places: &[Vec<usize>]) -> Option<Vec<Vec<usize>>> {
    let (mut places, mut floor, mut ceiling) = (places.to_vec(), 0, usize::MAX);
    for (hunk, places) in hunks.iter().zip(&mut places) {
        places.retain(|&start| start >= floor);
        floor = places.first()? + hunk.old.len();
    }
    for (hunk, places) in hunks.iter().zip(&mut places).rev() {
        places.retain(|&start| start + hunk.old.len() <= ceiling);
        ceiling = *places.last()?;
    }
    Some(places)
}

/// A quick hash of a line without the white space around it.
#[inline]
fn sketch(line: &str) -> u64 {
    let line = line.trim_ascii().as_bytes();
    let mix = |hash: u64, word: u64| (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let (words, rest) = line.as_chunks();
    let last = match line.last_chunk() {
        Some(last) => u64::from_le_bytes(*last),
        None => rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)),
    };
    words.iter().fold(mix(0, last), |hash, word| mix(hash, u64::from_le_bytes(*word)))
}

/// The lines of the source by their sketch. One that only shares a sketch is turned down when it is compared.
type Index = BTreeMap<u64, Vec<usize>>;

impl Source<'_> {
    /// Where each old line of the hunks may occur.
    fn index(&self, hunks: &[Hunk<'_>]) -> Index {
        let wanted = hunks.iter().flat_map(|hunk| &hunk.old);
        let mut index: Index = wanted.map(|line| (sketch(line), Vec::new())).collect();
        // It spares most lines a look-up.
        let (mut may_be_wanted, slot) = (vec![false; 1 << 15], |sketch: u64| (sketch >> 49) as usize);
        index.keys().for_each(|&sketch| may_be_wanted[slot(sketch)] = true);
        for (number, sketch) in self.lines.iter().copied().map(sketch).enumerate() {
            if may_be_wanted[slot(sketch)]
                && let Some(numbers) = index.get_mut(&sketch)
            {
                numbers.push(number);
            }
        }
        index
    }

    /// The lines at which a hunk fits best, in order.
    fn places(&self, hunk: &Hunk<'_>, index: &Index, options: &DiffOptions, budget: &Budget) -> Vec<usize> {
        let worst = if options.effort == Effort::Exact { Likeness::Exact } else { Likeness::Indentation };
        let fit = |start| self.fit(hunk, start, budget).filter(|likeness| *likeness <= worst);
        let occurrences = hunk.old.iter().map(|line| &index[&sketch(line)]).enumerate();
        let rarest = occurrences.min_by_key(|(_, numbers)| numbers.len());
        let stated = if self.lines.is_empty() { Some(0) } else { hunk.stated };
        let stated =
            stated.filter(|&start| (options.trust_line_numbers || rarest.is_none()) && fit(start).is_some());
        let (None, Some((offset, numbers))) = (stated, rarest) else { return stated.into_iter().collect() };
        let (mut best, mut places) = (worst, Vec::new());
        let starts = numbers.iter().filter_map(|number| number.checked_sub(offset));
        for start in starts.take_while(|_| budget.spend(1)) {
            let Some(likeness) = fit(start).filter(|likeness| *likeness <= best) else { continue };
            if likeness < best {
                (best, places) = (likeness, Vec::new());
            }
            places.push(start);
        }
        places
    }

    /// How well a hunk fits at a line, if it has its text. It pays for what it reads, and would write.
    fn fit(&self, hunk: &Hunk<'_>, start: usize, budget: &Budget) -> Option<Likeness> {
        let (found, after) = self.lines.get(start..)?.split_at_checked(hunk.old.len())?;
        let is_same = |(old, line): (&&str, &&str)| {
            budget.spend(4 + old.len().max(line.len()) / 8) && old.trim_ascii() == line.trim_ascii()
        };
        if hunk.ends_the_file && !after.is_empty() || !hunk.old.iter().zip(found).all(is_same) {
            return None;
        }
        let texts = hunk.lines.iter().map(|line| line.text).chain(found.iter().copied());
        budget.spend(WEIGHING_UNITS + texts.map(|text| 4 + indentation(text).len()).sum::<usize>());
        let (likeness, shift) = self.weigh(hunk, start)?;
        budget.spend(shift.growth(hunk.lines.len() - hunk.old.len()));
        Some(likeness)
    }

    /// What must be overlooked at a line where the hunk has its text.
    fn weigh(&self, hunk: &Hunk<'_>, start: usize) -> Option<(Likeness, Shift)> {
        let pairs = hunk.old.iter().copied().zip(self.lines[start..].iter().copied());
        let likeness = |(old, line): (&str, &str)| match Likeness::of_ends(old, line) {
            // The last line of a diff often lacks its ending, and so says nothing about the source's.
            Likeness::LineEndings if !(hunk.ends_the_file || old.ends_with('\n') && line.ends_with('\n')) => {
                Likeness::Exact
            }
            likeness => likeness,
        };
        let ends = pairs.clone().map(likeness).fold(Likeness::Exact, Likeness::max);
        let added = hunk.lines.iter().filter(|line| line.sign == Sign::Added).map(|line| line.text);
        let shift = Shift::between(&pairs.collect::<Vec<_>>(), added)?;
        Some((if shift.is_none() { ends } else { Likeness::Indentation }, shift))
    }

    fn choose(&self, hunks: &[Hunk<'_>], mut places: Vec<Vec<usize>>, options: &DiffOptions) -> Placed {
        for (hunk, places) in hunks.iter().zip(&mut places) {
            places.sort_by_key(|start| start.abs_diff(hunk.stated.unwrap_or(0)));
            places.truncate(MAX_RIVAL_EDITS);
        }
        let mut starts: Vec<_> = places.iter().map(|places| places[0]).collect();
        let Some(tied) = places.iter().position(|places| places.len() > 1) else {
            let mut outcome = self.land(hunks, &starts);
            let is_blind = |hunk: &Hunk<'_>| hunk.old.is_empty() && !self.lines.is_empty();
            if let Some(blind) = hunks.iter().position(is_blind).filter(|_| !options.trust_line_numbers)
                && outcome.status == Status::Resolved
            {
                let message = format!("hunk {} has no context, so only its line number places it", blind + 1);
                outcome.status = Status::BestGuess;
                outcome.errors.push(Problem::new("guess", message).at(self.text, self.offset(starts[blind])));
            }
            return outcome;
        };
        let lines: Vec<_> = places[tied].iter().map(|start| (start + 1).to_string()).collect();
        let message = format!("hunk {} fits at lines {}; give it more context", tied + 1, lines.join(", "));
        let problem = Problem::new("ambiguous", message).at(self.text, self.offset(starts[tied]));
        let rival = |&start: &usize| {
            starts[tied] = start;
            self.land(hunks, &starts).resolved()
        };
        Outcome::new(Status::Ambiguous, places[tied].iter().filter_map(rival).collect(), vec![problem])
    }

    /// The edits of the hunks at these lines.
    fn land(&self, hunks: &[Hunk<'_>], starts: &[usize]) -> Placed {
        let (mut outcome, mut edits) = (Outcome::of(Vec::new()), Vec::new());
        for (number, (hunk, &start)) in (1..).zip(hunks.iter().zip(starts)) {
            let Some(likeness) = self.write_edits(hunk, start, &mut edits) else {
                let problem = Problem::new("indentation", format!("in hunk {number}, {TOO_SHALLOW}"));
                return Outcome::refused(problem.at(self.text, self.offset(start)));
            };
            likeness.report(&mut outcome);
            if let Some(stated) = hunk.stated.filter(|&stated| stated != start) {
                outcome.report(
                    "relocated",
                    format!("hunk {number} is at line {}, not {}", start + 1, stated + 1),
                );
            }
        }
        edits.sort_by_key(|edit| (edit.start, edit.end));
        let is_repeated = edits.windows(2).any(|pair| pair[0].range() == pair[1].range());
        match in_order(edits) {
            Ok(edits) if !is_repeated => Outcome { candidates: vec![edits], ..outcome },
            _ => Outcome::refused(Problem::new("patch", "two hunks of the diff change the same lines")),
        }
    }

    /// One edit for each run of changed lines, so that context keeps its bytes.
    fn write_edits(&self, hunk: &Hunk<'_>, mut at: usize, edits: &mut Vec<Edit>) -> Option<Likeness> {
        let (likeness, shift) = self.weigh(hunk, at)?;
        let shows_endings =
            self.text.is_empty() || hunk.old.iter().any(|line| line.ends_with('\n')) || hunk.ends_the_file;
        let adds_crlf =
            || hunk.lines.iter().any(|line| line.sign == Sign::Added && line.text.ends_with("\r\n"));
        let is_verbatim =
            hunk.has_own_endings && likeness == Likeness::Exact && (shows_endings || adds_crlf());
        let knows_the_end = hunk.lines.iter().any(|line| line.is_unended && line.sign == Sign::Removed);
        for run in
            hunk.lines.chunk_by(|one, next| (one.sign == Sign::Context) == (next.sign == Sign::Context))
        {
            let (start, ending) = (self.offset(at), self.ending(at));
            at += run.iter().filter(|line| line.sign != Sign::Added).count();
            if run[0].sign == Sign::Context {
                continue;
            }
            let (end, mut text) = (self.offset(at), String::new());
            for line in run.iter().filter(|line| line.sign == Sign::Added) {
                if line.is_unended || is_verbatim && line.text.ends_with('\n') {
                    shift.write(line.text, &mut text)?;
                } else {
                    shift.write(without_ending(line.text), &mut text)?;
                    text.push_str(ending);
                }
            }
            // A source without a final line ending stays so, unless the diff speaks of that.
            let is_unended =
                end == self.text.len() && self.lines.last().is_some_and(|it| !it.ends_with('\n'));
            if is_unended && !knows_the_end {
                text = [if start == end { ending } else { "" }, without_ending(&text)].concat();
            }
            edits.push(Edit::new(start..end, text));
        }
        Some(likeness)
    }

    /// The ending of a line, or else of the last one that has any.
    fn ending(&self, line: usize) -> &'static str {
        self.lines[..self.lines.len().min(line + 1)].iter().copied().rev().find_map(ending_of).unwrap_or("\n")
    }

    fn offset(&self, line: usize) -> usize {
        self.lines.get(line).map_or(self.text.len(), |line| range_in(self.text, line).start)
    }
}
