//! Holding an edit to the syntax errors that it brings in, and mending its punctuation.

use std::collections::BTreeSet;
use std::ops::Range;

use super::{Inspection, Issue, Language, inspect};
use crate::edit::lines::{ending_at, indentation, line_end, line_start, splits_word};
use crate::edit::{Applied, Digest, Edit, Outcome, Plan, landings, splice};
use crate::limits::{MAX_PROBLEMS, MAX_RIVAL_EDITS};
use crate::{Effort, Position, Problem, Result, Status};

/// Applies a plan to `source`, after a rebase if it was made for `earlier` instead.
///
/// With a language, a plan that brings in a syntax error is refused. But if exactly one change of punctuation
/// within its edits leaves no such error, that is made and reported.
pub fn apply_edit(
    source: &str,
    plan: &Plan,
    earlier: Option<&str>,
    language: Option<Language>,
    effort: Effort,
) -> Result<Outcome<Applied>> {
    let earlier = earlier.filter(|_| plan.source() != Digest::of(source));
    let rebased = earlier.map(|earlier| plan.rebase(earlier, source)).transpose()?;
    let plan = rebased.as_ref().unwrap_or(plan);
    let applied = plan.apply_reversibly(source)?;
    let mut outcome = match language {
        None => Outcome::of(applied),
        Some(language) => check_edits(source, plan.edits(), language, effort)?.map(|text| {
            let inverse =
                if text == applied.text { applied.inverse.clone() } else { Plan::diff(&text, source) };
            Applied { text, inverse }
        }),
    };
    if rebased.is_some() {
        outcome.report("rebased", "the plan was moved past other changes");
    }
    Ok(outcome)
}

fn check_edits(source: &str, edits: &[Edit], language: Language, effort: Effort) -> Result<Outcome<String>> {
    let text = splice(source, edits);
    let after = inspect(&text, language)?;
    if after.issues.is_empty() {
        return Ok(Outcome::of(text));
    }
    let known = Known::new(inspect(source, language)?, edits);
    let brought = known.brought(&after, |offset| offset);
    if brought.is_empty() {
        let mut outcome = match known.horizon.and_then(|horizon| sound_rest(source, horizon, edits, language))
        {
            Some((start, rest)) => check_edits(&rest, edits, language, effort)?
                .map(|it| [&source[..start], &it[start..]].concat()),
            None => Outcome::of(text),
        };
        outcome.report("earlier_errors", "the code had syntax errors before, which can hide new ones");
        return Ok(outcome);
    }
    let problem = |issue: &&Issue| Problem::new("syntax", &issue.message).at(&text, issue.range.start);
    let mut errors: Vec<_> = brought.iter().take(MAX_PROBLEMS).map(problem).collect();
    // Each attempt parses the whole text again.
    let most =
        ([0u64, 8 << 20, 64 << 20, 512 << 20, 4 << 30][effort as usize] / (text.len() as u64 + 256)) as usize;
    let attempts: Vec<_> = attempts(&text, &known.regions, &brought).take(most + 1).collect();
    if attempts.len() > most {
        errors.push(Problem::new("effort", "no repair was tried; a higher effort may find one"));
        return Ok(Outcome::new(Status::Unresolved, Vec::new(), errors));
    }
    let mut repairs: Vec<(Edit, String)> = Vec::new();
    for attempt in attempts {
        let mended = splice(&text, std::slice::from_ref(&attempt));
        let unmoved = |offset: usize| match offset.checked_sub(attempt.start + attempt.replacement.len()) {
            Some(past) => attempt.end + past,
            None => offset.min(attempt.start),
        };
        let is_sound = |found: Inspection| {
            found.issues.len() <= known.count && known.brought(&found, unmoved).is_empty()
        };
        // To undo the edit is not to repair it.
        if mended != source
            && repairs.iter().all(|it| it.1 != mended)
            && inspect(&mended, language).is_ok_and(is_sound)
        {
            repairs.push((attempt, mended));
        }
        if repairs.len() == MAX_RIVAL_EDITS {
            break;
        }
    }
    if let [(Edit { start, end, replacement }, _)] = &repairs[..] {
        let Position { line, column, .. } = Position::of(&text, *start);
        let (new, old) = (replacement.trim(), &text[*start..*end]);
        let change =
            if old.is_empty() { format!("`{new}` was added") } else { format!("`{old}` became `{new}`") };
        let mut outcome = Outcome::of(repairs.remove(0).1);
        outcome.report("punctuation", format!("{change} at line {line}, column {column}"));
        return Ok(outcome);
    }
    let status = if repairs.is_empty() { Status::Unresolved } else { Status::Ambiguous };
    Ok(Outcome::new(status, repairs.into_iter().map(|(_, mended)| mended).collect(), errors))
}

/// Where a parser gave up before the edits, the code from the last top-level statement before them may be sound on
/// its own. This gives its start, and `source` with all before that blanked, so that places stay the same.
fn sound_rest(source: &str, horizon: usize, edits: &[Edit], language: Language) -> Option<(usize, String)> {
    let between = source.get(horizon..edits.first()?.start)?;
    let mut starts = between.rmatch_indices('\n').map(|(newline, _)| horizon + newline + 1);
    let start = starts.find(|&start| source[start..].starts_with(char::is_alphabetic))?;
    let blanks = source[..start].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
    let rest = blanks.collect::<String>() + &source[start..];
    inspect(&rest, language).is_ok_and(|found| found.issues.is_empty()).then_some((start, rest))
}

/// The errors from before the edit, at their places in the edited text.
struct Known {
    regions: Vec<Range<usize>>,
    /// An error within a region stands at the region's start.
    issues: BTreeSet<(usize, String)>,
    count: usize,
    /// Where the parser gave up, if it did.
    horizon: Option<usize>,
}

impl Known {
    fn new(before: Inspection, edits: &[Edit]) -> Self {
        let regions: Vec<_> = landings(edits).collect();
        let moved = |offset: usize| match edits.partition_point(|edit| edit.start <= offset).checked_sub(1) {
            Some(last) if offset < edits[last].end => regions[last].start,
            Some(last) => regions[last].end + (offset - edits[last].end),
            None => offset,
        };
        let horizon =
            before.issues.last().filter(|_| before.is_partial).map(|issue| moved(issue.range.start));
        let count = before.issues.len();
        let issues =
            before.issues.into_iter().map(|issue| (moved(issue.range.start), issue.message)).collect();
        Self { regions, issues, count, horizon }
    }

    /// The issues that are the edit's fault. One outside it may only have been hidden by an error that it mends.
    fn brought<'a>(&self, after: &'a Inspection, unmoved: impl Fn(usize) -> usize) -> Vec<&'a Issue> {
        let has_more = after.issues.len() > self.count;
        let is_brought = |issue: &&Issue| {
            let offset = unmoved(issue.range.start);
            let region = self.regions.get(self.regions.partition_point(|region| region.end < offset));
            let region = region.filter(|region| region.start <= offset);
            let was_at = |offset| self.issues.contains(&(offset, issue.message.clone()));
            let is_known = was_at(offset) || !has_more && region.is_some_and(|region| was_at(region.start));
            !is_known && (region.is_some() || self.horizon.map_or(has_more, |horizon| offset < horizon))
        };
        after.issues.iter().filter(is_brought).collect()
    }
}

/// Every repair within the regions: a tag renamed, or a mark added after a token. All places are tried, not just
/// the one that the parser names, since `f(a, b` may be `f(a), b`.
fn attempts<'a>(
    text: &'a str,
    regions: &'a [Range<usize>],
    issues: &'a [&Issue],
) -> impl Iterator<Item = Edit> {
    let tags = issues.iter().filter_map(|issue| Some((issue.range.clone(), issue.opening_tag.clone()?)));
    let renames = tags.flat_map(|(closing, opening)| {
        [Edit::new(closing.clone(), &text[opening.clone()]), Edit::new(opening, &text[closing])]
    });
    let is_inside =
        |edit: &Edit| regions.iter().any(|region| region.start <= edit.start && edit.end <= region.end);
    let last = line_end(text, issues[issues.len() - 1].range.end);
    let places = regions.iter().flat_map(move |region| region.start..=region.end.min(last)).filter(|&at| {
        text.is_char_boundary(at)
            && !splits_word(text, at)
            && text[..at].ends_with(|it: char| !it.is_whitespace())
    });
    let marks = places.flat_map(|at| {
        let marks = [";", ":", ",", ")", "]"].map(String::from).into_iter().chain(brace(text, at));
        marks.map(move |mark| Edit::new(at..at, mark))
    });
    renames.filter(is_inside).chain(marks)
}

/// A closing brace as it would be written here: beside its opener, or else on a line of its own.
fn brace(text: &str, at: usize) -> Option<String> {
    let (start, end) = (line_start(text, at), line_end(text, at));
    let line = &text[start..at];
    if line.matches('{').count() > line.matches('}').count() {
        return Some("}".into());
    }
    let mut above = text[..start].lines().rev().filter(|it| !it.trim().is_empty()).map(indentation);
    let outer = || above.find(|it| it.len() < indentation(line).len()).unwrap_or_default();
    text[at..end]
        .trim()
        .is_empty()
        .then(outer)
        .map(|outer| [ending_at(text, at).unwrap_or("\n"), outer, "}"].concat())
}
