//! Lines, and the edits that put blocks between them or take blocks out, in the document's own habits.

use std::ops::Range;

use super::Outline;
use super::bounds::check_repeats;
use crate::Result;
use crate::edit::Edit;
use crate::edit::lines::{mark_len, without_mark};

/// Before the line ending.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |len| at + len)
}

pub(super) fn next_line(text: &str, at: usize) -> usize {
    let end = line_end(text, at);
    text.len().min(end + if text[end..].starts_with("\r\n") { 2 } else { 1 })
}

/// Without their endings. A final ending adds an empty line.
pub(super) fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    text.split("\r\n").flat_map(|piece| piece.split(['\n', '\r']))
}

pub(super) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let kept = text[range.clone()].trim_ascii_end();
    range.start + kept.len() - kept.trim_ascii_start().len()..range.start + kept.len()
}

/// Blocks that a caller gave, without a byte-order mark and the blank lines around them.
pub(super) fn fragment(text: &str) -> &str {
    let text = without_mark(text).trim_ascii_end();
    let space = &text[..text.len() - text.trim_ascii_start().len()];
    &text[space.rfind(['\n', '\r']).map_or(0, |at| at + 1)..]
}

/// The column after `text`, which starts in `column`.
pub(super) fn advance(column: usize, text: &str) -> usize {
    text.chars().fold(column, |column, c| if c == '\t' { column / 4 * 4 + 4 } else { column + 1 })
}

/// What makes a line continue the containers that `lead` opens or continues.
pub(super) fn margin_for(lead: &str) -> String {
    lead.chars().map(|c| if matches!(c, '>' | '\t') { c } else { ' ' }).collect()
}

impl Outline<'_> {
    pub(super) fn line_start(&self, at: usize) -> usize {
        let first = mark_len(self.source);
        memchr::memrchr2(b'\n', b'\r', &self.source.as_bytes()[..at]).map_or(first, |end| end + 1)
    }

    /// The ending of the line at `at`, or else of the one before.
    pub(super) fn eol(&self, at: usize) -> &str {
        let (end, before) = (line_end(self.source, at), &self.source[..self.line_start(at)]);
        match &self.source[end..next_line(self.source, end)] {
            "" => ["\r\n", "\r"].into_iter().find(|eol| before.ends_with(eol)).unwrap_or("\n"),
            eol => eol,
        }
    }

    /// What stands before a block on its first line.
    pub(super) fn lead(&self, block: usize) -> &str {
        let start = self.blocks[block].span.start;
        &self.source[self.line_start(start)..start]
    }

    /// What starts a line of a block beside this one.
    pub(super) fn margin(&self, block: usize) -> String {
        if self.blocks[block].parent.is_none() { String::new() } else { margin_for(self.lead(block)) }
    }

    /// The end of a block's last line.
    pub(super) fn end_of(&self, block: usize) -> usize {
        line_end(self.source, self.blocks[block].span.end)
    }

    /// The blank lines between a block and a later one.
    pub(super) fn gap(&self, one: usize, other: usize) -> usize {
        let between = self.source.get(self.end_of(one)..self.blocks[other].span.start).unwrap_or_default();
        split_lines(between).count().saturating_sub(2)
    }

    /// `text` with the document's line endings, and `margin` before each line but the first.
    pub(super) fn indented(&self, text: &str, margin: &str, at: usize) -> Result<String> {
        check_repeats(margin.len(), split_lines(text).count())?;
        let (eol, mut lines) = (self.eol(at), split_lines(text));
        let mut out = String::from(lines.next().unwrap_or_default());
        for line in lines {
            out.extend([eol, if line.is_empty() { margin.trim_end() } else { margin }, line]);
        }
        Ok(out)
    }

    /// Takes out the siblings from `first` to `last`, with the smaller of the gaps on either side.
    pub(super) fn removal(&self, first: usize, last: usize) -> Edit {
        let (start, lead) = (self.blocks[first].span.start, self.lead(first));
        let range = match (self.previous_sibling(first), self.next_sibling(last)) {
            (Some(previous), next)
                if next.is_none_or(|it| self.gap(previous, first) < self.gap(last, it)) =>
            {
                self.end_of(previous)..self.end_of(last)
            }
            (_, Some(next)) if margin_for(lead) == lead => {
                start - lead.len()..self.line_start(self.blocks[next].span.start)
            }
            // The line opens an item too, which the next block takes over.
            (_, Some(next)) => start..self.blocks[next].span.start,
            _ if self.blocks[first].parent.is_none() => {
                start - lead.len()..next_line(self.source, self.end_of(last))
            }
            _ => start - (lead.len() - lead.trim_end().len())..self.end_of(last),
        };
        Edit::new(range, "")
    }

    /// Puts blocks after `sibling`, or into a document that has none, with a blank line on either side.
    pub(super) fn insertion_after(&self, sibling: Option<usize>, text: &str, margin: &str) -> Result<Edit> {
        let Some(sibling) = sibling else {
            let end = self.source.len();
            return Ok(Edit::new(
                self.line_start(end)..end,
                self.indented(&format!("{text}\n"), margin, end)?,
            ));
        };
        let is_crowded = self.next_sibling(sibling).is_some_and(|next| self.gap(sibling, next) == 0);
        let (at, after) = (self.end_of(sibling), if is_crowded { "\n" } else { "" });
        Ok(Edit::new(at..at, self.indented(&format!("\n\n{text}{after}"), margin, at)?))
    }

    /// Puts `text` where a block starts, and the block after `separator`.
    pub(super) fn insertion_before(
        &self,
        block: usize,
        text: &str,
        separator: &str,
        margin: &str,
    ) -> Result<Edit> {
        let at = self.blocks[block].span.start;
        let mut lines = self.indented(&format!("{text}{separator}"), margin, at)?;
        lines.push_str(&margin[margin.trim_end().len()..]);
        Ok(Edit::new(at..at, lines))
    }
}
