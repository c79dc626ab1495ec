//! Plans in relation to one another: in sequence, side by side, and past a change.

use std::ops::Range;

use super::diff::{changed_lines, changed_words};
use super::lines::{line_end, line_start};
use super::plan::reversed;
use super::{Digest, Edit, Plan, in_order, landings};
use crate::{Error, ErrorCode, Position, Result};

/// Within changed lines, less than this in common between two changes is taken for chance.
const LEAST_COMMON_BYTES: usize = 32;

impl Plan {
    /// One plan for `source` that does what this one and then `next` do. Edits that do not meet stay apart.
    pub fn compose(&self, next: &Self, source: &str) -> Result<Self> {
        let middle = self.apply(source)?;
        let result = next.apply(&middle)?;
        // Both of these are edits of the text in the middle.
        let sides = [&reversed(source, &self.edits), &next.edits];
        let mut all: Vec<_> =
            (0..2).flat_map(|side| sides[side].iter().map(move |edit| (edit, side))).collect();
        all.sort_by_key(|(edit, _)| edit.start);
        let (mut all, mut edits) = (all.into_iter().peekable(), Vec::new());
        // How far the middle has been read, and the same place in the source and in the result.
        let (mut read, mut ends) = (0, [0, 0]);
        while let Some(&(first, _)) = all.peek() {
            let starts = ends.map(|end| end + (first.start - read));
            let (mut gone, mut come) = ([0, 0], [0, 0]);
            read = first.start;
            while let Some((edit, side)) = all.next_if(|(edit, _)| edit.start <= read) {
                read = read.max(edit.end);
                gone[side] += edit.range().len();
                come[side] += edit.replacement.len();
            }
            ends = [0, 1].map(|side| starts[side] + (read - first.start) + come[side] - gone[side]);
            let edit = Edit::new(starts[0]..ends[0], &result[starts[1]..ends[1]]);
            edits.extend(Some(edit).filter(|edit| source[edit.range()] != edit.replacement));
        }
        Ok(Self { source: self.source, edits })
    }

    /// For two plans of one text: this one as it applies after `other`, and `other` as it applies after this
    /// one. Both ways lead to the same text. Plans that overlap, or that insert at the same place, are refused
    /// with [`ErrorCode::EditConflict`].
    pub fn commute(&self, other: &Self, source: &str) -> Result<(Self, Self)> {
        let past = |plan: &Self, first: &Self| -> Result<Self> {
            let text = first.apply(source)?;
            let zones: Vec<_> = first.edits.iter().map(Edit::range).collect();
            let edits = moved(&plan.edits, &first.edits, &zones, source)?;
            Ok(Self { source: Digest::of(text), edits })
        };
        self.check(source)?;
        Ok((past(self, other)?, past(other, self)?))
    }

    /// This plan, which was made for `old`, as a plan for `new`. It is refused with
    /// [`ErrorCode::EditConflict`] if what it edits has changed, or if its place has become unsure.
    pub fn rebase(&self, old: &str, new: &str) -> Result<Self> {
        self.check(old)?;
        let changes: Vec<_> =
            changed_lines(old, new).iter().flat_map(|lines| sure_changes(old, lines)).collect();
        let zones: Vec<_> = (0..changes.len()).map(|index| zone(old, &changes, index)).collect();
        Ok(Self { source: Digest::of(new), edits: moved(&self.edits, &changes, &zones, old)? })
    }
}

/// The changes within some lines, joined where only a little lies between them.
fn sure_changes(old: &str, lines: &Edit) -> Vec<Edit> {
    let mut changes: Vec<Edit> = Vec::new();
    for change in changed_words(old, lines) {
        match changes.last_mut() {
            Some(last) if change.start - last.end < LEAST_COMMON_BYTES => {
                last.replacement.extend([&old[last.end..change.start], &change.replacement]);
                last.end = change.end;
            }
            _ => changes.push(change),
        }
    }
    changes
}

/// What a change puts in doubt. Within a line that is also the character on either side. Lines that came or
/// went next to equal lines could as well have been those.
fn zone(old: &str, changes: &[Edit], index: usize) -> Range<usize> {
    let Edit { start, end, ref replacement } = changes[index];
    let is_edge = |offset: usize| offset == 0 || old.as_bytes()[offset - 1] == b'\n';
    let block = if start == end { replacement } else { &old[start..end] };
    if !(is_edge(start) && is_edge(end) && block.ends_with('\n')) {
        return start - usize::from(!is_edge(start))..end + usize::from(start == end || !is_edge(end));
    }
    if start != end && !replacement.is_empty() {
        return start..end;
    }
    let floor = index.checked_sub(1).map_or(0, |previous| changes[previous].end);
    let ceiling = changes.get(index + 1).map_or(old.len(), |next| next.start);
    let is_same = |(one, other): &(u8, u8)| one == other;
    let up = old[floor..start].bytes().rev().zip(block.bytes().rev().cycle()).take_while(is_same).count();
    let down = old[end..ceiling].bytes().zip(block.bytes().cycle()).take_while(is_same).count();
    let top = if is_edge(start - up) { start - up } else { line_end(old, start - up) + 1 };
    top..line_start(old, end + down)
}

/// `edits` with the offsets that they have after `changes`, unless one meets the zone of a change.
fn moved(edits: &[Edit], changes: &[Edit], zones: &[Range<usize>], source: &str) -> Result<Vec<Edit>> {
    for zone in zones {
        let near = edits[edits.partition_point(|edit| edit.end < zone.start)..].iter();
        let clashes = |edit: &&Edit| edit.start < zone.end && zone.start < edit.end || edit.range() == *zone;
        if let Some(edit) = near.take_while(|edit| edit.start <= zone.end).find(clashes) {
            let line = Position::of(source, edit.start).line;
            let message = format!("the edit at line {line} meets another change; make the plan again");
            return Err(Error::new(ErrorCode::EditConflict, message).with_number("line", line));
        }
    }
    let mut changes = changes.iter().zip(landings(changes)).peekable();
    let (mut old_end, mut new_end) = (0, 0);
    let shifted = |edit: &Edit| {
        while let Some((change, landing)) = changes.next_if(|(change, _)| change.end <= edit.start) {
            (old_end, new_end) = (change.end, landing.end);
        }
        let start = new_end + (edit.start - old_end);
        Edit::new(start..start + edit.range().len(), &*edit.replacement)
    };
    in_order(edits.iter().map(shifted).collect())
}
