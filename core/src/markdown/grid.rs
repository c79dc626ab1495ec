//! A table as its author wrote it, and the edits that write it back changed.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use super::lines::{line_end, next_line, trimmed};
use super::{Alignment, Block, Kind, Outline};
use crate::Result;
use crate::edit::{Edit, Plan};

/// Where the line of dashes stands among a table's lines.
pub(super) const DASHES: usize = 1;

/// One line of a table, as it is written.
#[derive(Clone, PartialEq)]
pub(super) struct Line {
    /// With their padding. An end of the line that has no bar counts as a space.
    pub cells: Vec<String>,
    pub opens: bool,
    pub closes: bool,
}

impl Line {
    fn read(written: &str) -> Self {
        let (opens, closes) = (written.starts_with('|'), written.ends_with('|') && !written.ends_with(r"\|"));
        let inner = written.get(usize::from(opens)..written.len() - usize::from(closes)).unwrap_or_default();
        let mut cells = vec![String::from(if opens { "" } else { " " })];
        for (at, piece) in inner.split('|').enumerate() {
            match cells.last_mut() {
                Some(cell) if at == 0 => cell.push_str(piece),
                Some(cell) if cell.ends_with('\\') => cell.extend(["|", piece]),
                _ => cells.push(piece.into()),
            }
        }
        cells.last_mut().filter(|_| !closes).into_iter().for_each(|cell| cell.push(' '));
        Self { cells, opens, closes }
    }

    /// A row may leave out its last cells.
    pub fn reach(&mut self, count: usize) {
        self.cells.resize(count.max(self.cells.len()), " ".into());
    }

    fn spell(&self, with_bars: bool) -> String {
        let is_blank = |cell: Option<&String>| cell.is_none_or(|cell| cell.trim_ascii().is_empty());
        let opens = self.opens || with_bars || is_blank(self.cells.first());
        let closes = self.closes || with_bars || is_blank(self.cells.last());
        let mut out = String::from(if opens { "|" } else { "" });
        for cell in &self.cells {
            // A backslash would escape the bar.
            out.extend([cell.as_str(), if cell.ends_with('\\') { " |" } else { "|" }]);
        }
        out[..out.len() - usize::from(!closes)].trim_ascii().into()
    }
}

/// A table that is being changed.
pub(super) struct Grid<'a> {
    outline: &'a Outline<'a>,
    table: usize,
    pub alignments: Vec<Alignment>,
    pub lines: Vec<Line>,
    /// The lines as they were, and where.
    old: Vec<(Line, Range<usize>)>,
    /// What the author puts between a bar and a text.
    pub padding: &'static str,
    /// Whether the bars stand below each other.
    pub is_aligned: bool,
}

impl<'a> Grid<'a> {
    pub fn read(outline: &'a Outline<'a>, table: usize) -> Result<Self> {
        let Some(block @ Block { kind: Kind::Table(alignments), .. }) = outline.blocks.get(table) else {
            return Err(outline.not_a(table, "a table"));
        };
        let source = outline.source;
        let mut spans: Vec<_> = block.rows.iter().map(|row| row.span.clone()).collect();
        let below = next_line(source, block.span.start);
        let start = source.len() - source[below..].trim_start_matches([' ', '\t', '>']).len();
        spans.insert(DASHES.min(spans.len()), trimmed(source, start..line_end(source, start)));
        let lines: Vec<_> = spans.iter().map(|span| Line::read(&source[span.clone()])).collect();
        let widths = |line: &Line| line.cells.iter().map(|cell| cell.width()).collect::<Vec<_>>();
        let header = widths(&lines[0]);
        Ok(Self {
            outline,
            table,
            alignments: alignments.clone(),
            old: lines.iter().cloned().zip(spans).collect(),
            padding: if lines[0].cells.iter().any(|cell| cell.starts_with(' ')) { " " } else { "" },
            is_aligned: lines.iter().all(|line| widths(line) == header),
            lines,
        })
    }

    pub fn columns(&self) -> usize {
        self.alignments.len()
    }

    pub fn body_rows(&self) -> usize {
        self.lines.len().saturating_sub(2)
    }

    /// Between the bars of a column, if they stand below each other.
    pub fn width(&self, column: usize) -> usize {
        self.lines[0].cells.get(column).filter(|_| self.is_aligned).map_or(0, |cell| cell.width())
    }

    pub fn padded(&self, text: &str, width: usize) -> String {
        let cell = if text.is_empty() { " ".into() } else { format!("{0}{text}{0}", self.padding) };
        format!("{cell}{}", " ".repeat(width.saturating_sub(cell.width())))
    }

    pub fn plan(&self) -> Result<Plan> {
        let mut expected = self.outline.prints();
        let rows = self.lines.iter().enumerate().filter(|(index, _)| *index != DASHES);
        let cells = rows.flat_map(|(_, line)| {
            (0..self.columns()).map(|column| Cow::from(line.cells.get(column).map_or("", String::as_str)))
        });
        (expected[self.table].kind, expected[self.table].parts) =
            (Kind::Table(self.alignments.clone()), cells.collect());
        // Without its outer bars a line may read as a list item, a heading or mere text.
        let checked = |with_bars| self.outline.checked(self.edits(with_bars), &expected);
        checked(false).or_else(|_| checked(true))
    }

    /// Either one line has come or gone, or lines have changed in place.
    fn edits(&self, with_bars: bool) -> Vec<Edit> {
        let (outline, pairs) = (self.outline, self.old.iter().zip(&self.lines));
        let same = pairs.clone().take_while(|((old, _), new)| old == *new).count();
        let end_before = |index: usize| line_end(outline.source, self.old[index - 1].1.end);
        match self.lines.len().cmp(&self.old.len()) {
            Ordering::Greater => {
                let (at, dashes) = (end_before(same), self.old[DASHES].1.start);
                let margin = &outline.source[outline.line_start(dashes)..dashes];
                vec![Edit::new(
                    at..at,
                    [outline.eol(at), margin, &self.lines[same].spell(with_bars)].concat(),
                )]
            }
            Ordering::Less => vec![Edit::new(end_before(same)..end_before(same + 1), "")],
            Ordering::Equal => {
                let changed = pairs.filter(|((old, _), new)| old != *new);
                changed.map(|((_, span), new)| Edit::new(span.clone(), new.spell(with_bars))).collect()
            }
        }
    }
}
