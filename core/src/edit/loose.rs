//! Finding a snippet when the white space at the ends of lines is left aside.

use std::ops::Range;

use super::Edit;
use super::indent::{Likeness, Shift};
use super::lines::{ended_with, ending_at, indentation, range_in, splits_word, without_ending, without_mark};

/// A text whose lines have lost the white space at both ends.
pub(super) struct Stripped<'a> {
    original: &'a str,
    pub text: String,
    /// The original lines with their endings. The last has none, and may be empty.
    pub lines: Vec<&'a str>,
    /// Where each starts in `text`.
    starts: Vec<usize>,
}

impl<'a> Stripped<'a> {
    pub fn new(original: &'a str) -> Self {
        let mut lines = super::lines::with_endings(without_mark(original));
        if lines.last().is_none_or(|last| last.ends_with('\n')) {
            lines.push(&original[original.len()..]);
        }
        let (mut text, mut starts) =
            (String::with_capacity(original.len() + 1), Vec::with_capacity(lines.len()));
        for line in &lines {
            starts.push(text.len());
            text.extend([line.trim_ascii(), "\n"]);
        }
        text.pop();
        Self { original, text, lines, starts }
    }

    /// Supplies a missing final line ending, which a snippet may well have.
    pub fn ended(mut self) -> Self {
        if self.lines.last().is_some_and(|last| !last.is_empty()) {
            self.text.push('\n');
            self.starts.push(self.text.len());
            self.lines.push(&self.original[self.original.len()..]);
        }
        self
    }

    /// The line at an offset of `text`, and how far into its stripped form that is.
    pub fn locate(&self, offset: usize) -> (usize, usize) {
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        (line, offset - self.starts[line])
    }

    /// How much white space was taken from the lines that a range of `text` touches.
    pub fn padding(&self, range: &Range<usize>) -> usize {
        let before = |line: usize| match self.lines.get(line) {
            Some(original) => range_in(self.original, original).start.saturating_sub(self.starts[line]),
            None => self.original.len().saturating_sub(self.text.len()),
        };
        before(self.locate(range.end).0 + 1).saturating_sub(before(self.locate(range.start).0))
    }
}

/// A place in the source, and how the snippet differs from it.
pub(super) struct Fit {
    pub range: Range<usize>,
    pub likeness: Likeness,
    pub shift: Shift,
    /// Whether the place starts after its line's indentation, so that the first new line needs none.
    starts_inside: bool,
    /// Whether the snippet ends with a line ending where the source just ends.
    lacks_ending: bool,
}

/// Where `found`, a range of the stripped source, lies in the original. Unless it `is_guess`, it must have the
/// needle's indentation but for one shift, and must not cut a word.
pub(super) fn fit(
    source: &Stripped<'_>,
    found: Range<usize>,
    needle: &Stripped<'_>,
    replacement: &str,
    is_guess: bool,
) -> Option<Fit> {
    let ((first, column), (last, end_column)) = (source.locate(found.start), source.locate(found.end));
    let (original, lines) = (source.original, &source.lines[first..=last]);
    let (head, tail) = (needle.lines[0], needle.lines[needle.lines.len() - 1]);
    let mut pairs: Vec<_> = needle.lines.iter().copied().zip(lines.iter().copied()).collect();
    let ends = pairs[..pairs.len() - 1].iter().map(|(written, found)| Likeness::of_ends(written, found));
    let mut likeness = ends.fold(Likeness::LineEndings, Likeness::max);
    if lines.len() != needle.lines.len() {
        pairs.truncate(1);
    }

    let shift_of = |pairs| Shift::between(pairs, replacement.lines());
    let is_inside = column > 0 || head.trim_ascii().is_empty();
    let (shift, starts_inside) = match shift_of(&pairs[usize::from(is_inside)..]) {
        Some(shift) => (shift, is_inside),
        // The snippet was copied from its first word on.
        None if indentation(head).is_empty() && shift_of(&pairs[1..]).is_some_and(|it| it.is_none()) => {
            (Shift::default(), true)
        }
        None if is_guess => (shift_of(&pairs[..usize::from(!is_inside)]).unwrap_or_default(), is_inside),
        None => return None,
    };
    if !shift.is_none() {
        likeness = Likeness::Indentation;
    }

    let text_of = |line: &str| range_in(original, line.trim_ascii_end().trim_ascii_start());
    let (first_line, last_line) = (lines[0], lines[lines.len() - 1]);
    let start = if !starts_inside {
        range_in(original, first_line).start
    } else if head.trim_ascii().is_empty() && column == first_line.trim_ascii().len() {
        let bare = without_ending(first_line);
        range_in(original, bare.strip_suffix(without_ending(head)).unwrap_or(bare)).end
    } else {
        let start = text_of(first_line).start + column;
        let has_space = original[..start].ends_with(indentation(head));
        (has_space || is_guess).then(|| start - if has_space { indentation(head).len() } else { 0 })?
    };
    let (end, space) = match end_column {
        0 if tail.is_empty() || !tail.trim_ascii().is_empty() => {
            (range_in(original, last_line).start, "".into())
        }
        0 => (range_in(original, last_line).start, shift.indent(tail)?),
        _ => (text_of(last_line).start + end_column, tail[tail.trim_ascii_end().len()..].into()),
    };
    let end = if original[end..].starts_with(&space) {
        end + space.len()
    } else if is_guess || end_column == last_line.trim_ascii().len() {
        likeness = likeness.max(Likeness::TrailingSpace);
        end
    } else {
        return None;
    };
    let lacks_ending = last_line.is_empty() && !original.ends_with('\n');
    let is_whole = is_guess || !(splits_word(original, start) || splits_word(original, end));
    (is_whole && start <= end).then_some(Fit {
        range: start..end,
        likeness,
        shift,
        starts_inside,
        lacks_ending,
    })
}

impl Fit {
    /// The edit, unless the replacement cannot be shifted as far left as the snippet was.
    pub fn edit(&self, source: &str, replacement: &str) -> Option<Edit> {
        let replacement = if self.range.start > 0 { without_mark(replacement) } else { replacement };
        let replacement = if self.lacks_ending { without_ending(replacement) } else { replacement };
        let replacement = ended_with(replacement, ending_at(source, self.range.start));
        let mut text = String::with_capacity(replacement.len());
        for (index, line) in replacement.split_inclusive('\n').enumerate() {
            if index == 0 && self.starts_inside {
                text.push_str(line);
            } else if line == indentation(line) && !source[self.range.end..].starts_with(['\r', '\n']) {
                // It is the indentation of the text that follows.
                text.push_str(&self.shift.indent(line)?);
            } else {
                self.shift.write(line, &mut text)?;
            }
        }
        Some(Edit::new(self.range.clone(), text))
    }
}
