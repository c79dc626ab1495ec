//! Replacing a snippet: exactly, then whatever its white space, then within an edit distance.

use std::borrow::Cow;

use memchr::memmem::Finder;

use super::distance::closest;
use super::indent::{Likeness, TOO_SHALLOW};
use super::lines::{ended_with, ending_at, without_mark};
use super::loose::{Fit, Stripped, fit};
use super::nearest::miss;
use super::{Edit, Outcome, Plan};
use crate::limits::{MAX_EDIT_DISTANCE, MAX_RIVAL_EDITS, check_input_size};
use crate::recover::Budget;
use crate::{Effort, Error, ErrorCode, Position, Problem, Result, Status};

/// How far [`plan_replacement`] looks.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReplaceOptions {
    /// The characters in which a guess may differ, beside white space at the ends of lines. It is at most 64,
    /// and counts for at most half of the needle. With 0 there are no guesses.
    pub max_edits: usize,
    /// [`Effort::Exact`] takes only the needle itself.
    pub effort: Effort,
}

/// Plans to put `replacement` in the one place of `source` that `needle` stands for.
pub fn plan_replacement(
    source: &str,
    needle: &str,
    replacement: &str,
    options: &ReplaceOptions,
) -> Result<Outcome<Plan>> {
    [source, needle, replacement].iter().try_for_each(|text| check_input_size(text.len()))?;
    if needle.is_empty() && !source.is_empty() {
        let message = "needle is empty; to insert text, replace a neighbouring line with itself and the text";
        return Err(Error::new(ErrorCode::InvalidArgs, message).with_text("option", "needle"));
    }
    if options.max_edits > MAX_EDIT_DISTANCE {
        let message = format!("max_edits cannot be more than {MAX_EDIT_DISTANCE}");
        return Err(Error::new(ErrorCode::UnsupportedOption, message).with_text("option", "max_edits"));
    }
    let outcome = exactly(source, needle, replacement, options.effort)
        .or_else(|| loosely(source, needle, replacement, options))
        .unwrap_or_else(|| miss(source, needle, "the needle"));
    let effective =
        |edit: Edit| if source[edit.range()] == edit.replacement { Vec::new() } else { vec![edit] };
    Ok(outcome.map(effective).bound_to(source))
}

/// The offsets of all occurrences, those that overlap included.
fn occurrences<'a>(text: &'a str, needle: &'a str) -> impl Iterator<Item = usize> + 'a {
    let (finder, mut from) = (Finder::new(needle), 0);
    std::iter::from_fn(move || {
        let start = from + finder.find(text.as_bytes().get(from..)?)?;
        from = start + 1;
        Some(start)
    })
}

fn exactly(source: &str, needle: &str, replacement: &str, effort: Effort) -> Option<Outcome<Edit>> {
    let mut is_converted = false;
    let edit = |start: usize| {
        let splits_ending = needle.starts_with('\n') && source[..start].ends_with('\r');
        // A needle with the source's own line endings shows that those of the replacement are meant.
        if effort == Effort::Exact || needle.contains('\n') && !splits_ending {
            return Edit::new(start..start + needle.len(), replacement);
        }
        let replacement = ended_with(replacement, ending_at(source, start));
        is_converted |= matches!(replacement, Cow::Owned(_));
        Edit::new(start - usize::from(splits_ending)..start + needle.len(), replacement)
    };
    let mut outcome = choose(source, occurrences(source, needle).take(MAX_RIVAL_EDITS).map(edit).collect())?;
    if is_converted {
        Likeness::LineEndings.report(&mut outcome);
    }
    Some(outcome)
}

fn loosely(source: &str, needle: &str, replacement: &str, options: &ReplaceOptions) -> Option<Outcome<Edit>> {
    if options.effort == Effort::Exact || without_mark(needle).trim_ascii().is_empty() {
        return None;
    }
    let budget = Budget::new(options.effort, source.len() + needle.len() + replacement.len());
    let needle_len = needle.len();
    let (stripped, needle) = (Stripped::new(source).ended(), Stripped::new(needle));
    let mut fits: Vec<Fit> = Vec::new();
    for start in occurrences(&stripped.text, &needle.text) {
        let found = start..start + needle.text.len();
        if !budget.spend(needle_len + replacement.len() + stripped.padding(&found)) {
            return Some(Outcome::out_of_effort());
        }
        let Some(fit) = fit(&stripped, found, &needle, replacement, false) else {
            continue;
        };
        fits.retain(|known| known.likeness <= fit.likeness);
        if fits.len() < MAX_RIVAL_EDITS && fits.iter().all(|known| known.likeness == fit.likeness) {
            fits.push(fit);
        }
    }
    if fits.is_empty() && options.max_edits > 0 {
        return guess(source, &stripped, &needle, replacement, options.max_edits, &budget);
    }
    let mut outcome = choose_fit(source, &fits, replacement, &budget)?;
    fits[0].likeness.report(&mut outcome);
    Some(outcome)
}

fn guess(
    source: &str,
    stripped: &Stripped<'_>,
    needle: &Stripped<'_>,
    replacement: &str,
    max_edits: usize,
    budget: &Budget,
) -> Option<Outcome<Edit>> {
    let bound = max_edits.min(needle.text.trim_ascii().chars().count() / 2);
    let closest = closest(&stripped.text, &needle.text, bound, MAX_RIVAL_EDITS, budget);
    if budget.is_spent() {
        return Some(Outcome::out_of_effort());
    }
    let closest = closest?;
    let fits = closest.places.into_iter().filter_map(|place| fit(stripped, place, needle, replacement, true));
    let fits: Vec<_> = fits.collect();
    let mut outcome = choose_fit(source, &fits, replacement, budget)?;
    let difference = match closest.distance {
        0 => "in its white space, or is part of a longer word".into(),
        1 => "in 1 character".into(),
        distance => format!("in {distance} characters"),
    };
    let message = format!("the place differs from the needle {difference}");
    if outcome.status == Status::Resolved {
        outcome.status = Status::BestGuess;
        outcome.errors.push(Problem::new("guess", &message).at(source, fits[0].range.start));
    }
    outcome.report("edit_distance", message);
    if fits[0].likeness == Likeness::Indentation {
        Likeness::Indentation.report(&mut outcome);
    }
    Some(outcome)
}

fn choose_fit(source: &str, fits: &[Fit], replacement: &str, budget: &Budget) -> Option<Outcome<Edit>> {
    let lines = replacement.lines().count();
    if !fits.iter().all(|fit| budget.spend(fit.shift.growth(lines))) {
        return Some(Outcome::out_of_effort());
    }
    match fits.iter().map(|fit| fit.edit(source, replacement)).collect() {
        Some(edits) => choose(source, edits),
        None => {
            Some(Outcome::refused(Problem::new("indentation", TOO_SHALLOW).at(source, fits[0].range.start)))
        }
    }
}

/// One place is the answer, and more are a tie.
fn choose(source: &str, edits: Vec<Edit>) -> Option<Outcome<Edit>> {
    if edits.len() < 2 {
        return edits.into_iter().next().map(Outcome::of);
    }
    let lines: Vec<_> = edits.iter().map(|edit| Position::of(source, edit.start).line.to_string()).collect();
    let more = if edits.len() == MAX_RIVAL_EDITS { " and perhaps more" } else { "" };
    let message =
        format!("the needle fits at lines {}{more}; add text that only one place has", lines.join(", "));
    let problem = Problem::new("ambiguous", message).at(source, edits[0].start);
    Some(Outcome::new(Status::Ambiguous, edits, vec![problem]))
}
