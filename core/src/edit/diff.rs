//! What differs between two texts: lines first, and then the words within them.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::lines::{self, BYTE_ORDER_MARK, is_word, range_in, with_endings, without_ending, without_mark};
use super::{Digest, Edit, Plan};
use crate::limits::MAX_DIFF_LINES;

/// The lines, or words, of the old text that give way to those of the new.
pub(crate) struct LineChange {
    pub removed: Range<usize>,
    pub added: Range<usize>,
}

impl Plan {
    /// The plan that turns `old` into `new`, with a separate, minimal edit for each difference.
    pub fn diff(old: &str, new: &str) -> Self {
        let words = changed_lines(old, new).into_iter().flat_map(|lines| changed_words(old, &lines));
        Self { source: Digest::of(old), edits: words.map(|edit| edit.trimmed(old)).collect() }
    }
}

/// The changes, and whether there were so many lines that they were lumped into one.
pub(crate) fn line_changes(before: &[&str], after: &[&str]) -> (Vec<LineChange>, bool) {
    let is_same = |(one, other): &(&&str, &&str)| one == other;
    let start = before.iter().zip(after).take_while(is_same).count();
    let tail = before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(is_same).count();
    let (removed, added) = (start..before.len() - tail, start..after.len() - tail);
    if removed.len() + added.len() > MAX_DIFF_LINES {
        let coarse = !removed.is_empty() && !added.is_empty();
        return (vec![LineChange { removed, added }], coarse);
    }
    let mut input = InternedInput::default();
    input.reserve(removed.len() as u32, added.len() as u32);
    input.update_before(before[removed].iter().copied());
    input.update_after(after[added].iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let placed = |lines: Range<u32>| start + lines.start as usize..start + lines.end as usize;
    let change =
        |hunk: imara_diff::Hunk| LineChange { removed: placed(hunk.before), added: placed(hunk.after) };
    (diff.hunks().map(change).collect(), false)
}

/// The edits of whole lines that turn `old` into `new`.
pub(crate) fn changed_lines(old: &str, new: &str) -> Vec<Edit> {
    changed_pieces(old, &with_endings(old), &with_endings(new), 0)
}

/// One edit of `old` as edits of whole words and single other characters.
pub(super) fn changed_words(old: &str, edit: &Edit) -> Vec<Edit> {
    if edit.start == edit.end || edit.replacement.is_empty() {
        return vec![edit.clone()];
    }
    changed_pieces(old, &words(&old[edit.range()]), &words(&edit.replacement), edit.start)
}

/// `before` are slices of `old` that follow one another from `start`.
fn changed_pieces(old: &str, before: &[&str], after: &[&str], start: usize) -> Vec<Edit> {
    let offset = |index: usize| index.checked_sub(1).map_or(start, |last| range_in(old, before[last]).end);
    let edit = |LineChange { removed, added }| {
        Edit::new(offset(removed.start)..offset(removed.end), after[added].concat())
    };
    line_changes(before, after).0.into_iter().map(edit).collect()
}

fn words(mut text: &str) -> Vec<&str> {
    let next = || {
        let first = text.chars().next()?;
        let word = text.find(|character| !is_word(character)).unwrap_or(text.len());
        let piece;
        (piece, text) = text.split_at(word.max(first.len_utf8()));
        Some(piece)
    };
    std::iter::from_fn(next).collect()
}

/// `new` with the byte-order mark and the line endings of `old`. A line that both have keeps its own ending,
/// and any other takes that of its place.
pub(crate) fn in_style_of(old: &str, new: &str) -> String {
    let mut styled = String::from(if old.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { "" });
    let new = if styled.is_empty() { new } else { without_mark(new) };
    let (feeds, pairs) = (old.matches('\n').count(), old.matches("\r\n").count());
    if pairs == 0 || pairs == feeds {
        return styled + &lines::ended_with(new, lines::ending_at(old, 0));
    }
    let (before, after) = (with_endings(without_mark(old)), with_endings(new));
    let [bare_before, bare_after] =
        [&before, &after].map(|lines| lines.iter().copied().map(without_ending).collect::<Vec<_>>());
    let (changes, _) = line_changes(&bare_before, &bare_after);
    let mut changes = changes.into_iter().peekable();
    let mut twin = 0;
    for (index, line) in after.iter().enumerate() {
        if let Some(passed) = changes.next_if(|change| change.added.end <= index) {
            twin = passed.removed.end;
        }
        let model = range_in(old, before[twin.min(before.len() - 1)]);
        styled.push_str(&lines::ended_with(line, lines::ending_at(old, model.start)));
        twin += usize::from(changes.peek().is_none_or(|change| index < change.added.start));
    }
    styled
}
