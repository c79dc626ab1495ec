//! After a miss: the place that was probably meant, and the first line in which it differs.

use std::collections::BTreeMap;

use super::distance::closest;
use super::lines::{range_in, without_ending};
use super::loose::Stripped;
use super::{Nearest, Outcome};
use crate::recover::Budget;
use crate::{Effort, Problem};

/// The characters of the old text that are searched for when none of its lines is in the source.
const PROBE_CHARS: usize = 192;
const QUOTED_BYTES: usize = 160;

/// The refusal of `what`, whose old text is `wanted`.
pub(super) fn miss<T>(source: &str, wanted: &str, what: &str) -> Outcome<T> {
    let (stripped, wanted) = (Stripped::new(source), Stripped::new(without_ending(wanted)));
    let Some(first) = by_lines(&stripped, &wanted).or_else(|| by_characters(&stripped, &wanted)) else {
        return Outcome::refused(Problem::new(
            "not_found",
            format!("{what} is not in the source, nor anything like it"),
        ));
    };
    let lines = &stripped.lines[first..stripped.lines.len().min(first + wanted.lines.len())];
    let (start, end) = (range_in(source, lines[0]).start, range_in(source, lines[lines.len() - 1]).end);
    let pairs = || wanted.lines.iter().zip(lines);
    let (written, found) = pairs()
        .find(|(written, found)| written.trim_ascii() != found.trim_ascii())
        .or_else(|| pairs().find(|(written, found)| written.trim_ascii_end() != found.trim_ascii_end()))
        .unwrap_or((&wanted.lines[0], &lines[0]));
    let message = format!(
        "{what} is not in the source; the nearest place starts at line {}, and has {} in place of {}",
        first + 1,
        quoted(found),
        quoted(written),
    );
    let problem = Problem::new("not_found", message).at(source, range_in(source, found).start);
    let end = source.floor_char_boundary(end.min(start + 2 * wanted.text.len() + 4096));
    let nearest = Nearest { start, end, line: first + 1, text: source[start..end].into() };
    Outcome { nearest: Some(nearest), ..Outcome::refused(problem) }
}

/// Each line that both have votes, by its length, for where the old text would start.
fn by_lines(source: &Stripped<'_>, wanted: &Stripped<'_>) -> Option<usize> {
    let indexes: BTreeMap<_, _> = wanted.lines.iter().map(|line| line.trim_ascii()).zip(0..).collect();
    let mut votes = vec![0; source.lines.len()];
    for (number, line) in source.lines.iter().map(|line| line.trim_ascii()).enumerate() {
        if let Some(first) = indexes.get(line).and_then(|&index| number.checked_sub(index)) {
            votes[first] += line.len();
        }
    }
    let (first, &most) = votes.iter().enumerate().rev().max_by_key(|(_, votes)| **votes)?;
    (most * 3 > wanted.text.len()).then_some(first)
}

fn by_characters(source: &Stripped<'_>, wanted: &Stripped<'_>) -> Option<usize> {
    let probe: String = wanted.text.chars().take(PROBE_CHARS).collect();
    let budget = Budget::new(Effort::Standard, source.text.len());
    let closest = closest(&source.text, &probe, probe.chars().count() / 2, 1, &budget)?;
    Some(source.locate(closest.places[0].start).0)
}

fn quoted(line: &str) -> String {
    let line = without_ending(line);
    let shown = &line[..line.floor_char_boundary(QUOTED_BYTES)];
    format!("`{shown}{}`", if shown.len() < line.len() { "…" } else { "" })
}
