//! Splitting CSV into cells. The csv crate takes an unclosed quote to the end of the file in silence, and
//! does not say which cells were quoted, so this is ours.

use std::borrow::Cow;

use crate::json::scan;
use crate::limits::MAX_COLUMNS;
use crate::tools::registry::{choice, malformed_at};
use crate::{Error, ErrorCode, Result};

choice! {
    Delimiter {
        Auto = "auto",
        Comma = ",",
        Semicolon = ";",
        Tab = "\t" | "tab" | "\\t",
        Pipe = "|",
    }
}

impl Delimiter {
    pub(super) const ALL: [Self; 4] = [Self::Comma, Self::Pipe, Self::Semicolon, Self::Tab];

    pub(super) fn byte(self) -> u8 {
        b",,;\t|"[self as usize]
    }
}

#[derive(Clone, Default)]
pub(super) struct Row<'a> {
    pub cells: Vec<Cow<'a, str>>,
    /// Whether rows without content came right before it.
    pub follows_gap: bool,
    /// Whether text followed a closing quote, as it does under the wrong delimiter.
    pub has_stray_quote: bool,
    /// Whether a delimiter had text right after it, without a space.
    pub is_tight: bool,
}

impl Row<'_> {
    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.cells.iter().map(|cell| cell.trim()).filter(|cell| !cell.is_empty())
    }
}

#[derive(Clone)]
pub(super) struct Rows<'a> {
    text: &'a str,
    at: usize,
    delimiter: u8,
    /// The rows passed over that had delimiters but no content.
    pub empty_rows: usize,
    /// Whether a space after a delimiter belongs to it, as in a typed list.
    pub skips_space: bool,
}

impl<'a> Rows<'a> {
    pub fn new(text: &'a str, at: usize, delimiter: u8) -> Self {
        Self { text, at, delimiter, empty_rows: 0, skips_space: false }
    }

    /// Reads the next row that has content. False at the end of the text.
    pub fn read(&mut self, row: &mut Row<'a>) -> Result<bool> {
        row.follows_gap = false;
        while self.at < self.text.len() {
            let starts_quoted = self.byte(self.at) == Some(b'"');
            self.read_cells(row)?;
            // A lone `""` is how a one-column file spells an empty value.
            if row.filled().next().is_some() || starts_quoted && row.cells.len() == 1 {
                return Ok(true);
            }
            self.empty_rows += usize::from(row.cells.len() > 1);
            row.follows_gap = true;
        }
        Ok(false)
    }

    fn byte(&self, at: usize) -> Option<u8> {
        self.text.as_bytes().get(at).copied()
    }

    fn read_cells(&mut self, row: &mut Row<'a>) -> Result<()> {
        row.cells.clear();
        (row.has_stray_quote, row.is_tight) = (false, false);
        loop {
            let cell = self.cell(&mut row.has_stray_quote)?;
            row.cells.push(cell);
            let ending = self.byte(self.at);
            self.at += 1 + usize::from(ending == Some(b'\r') && self.byte(self.at + 1) == Some(b'\n'));
            if ending != Some(self.delimiter) {
                return Ok(());
            }
            if row.cells.len() == MAX_COLUMNS {
                let message = format!("a row has more cells than the limit of {MAX_COLUMNS}");
                return Err(Error::new(ErrorCode::WorkLimit, message));
            }
            match self.byte(self.at) {
                Some(b' ') => self.at += usize::from(self.skips_space),
                None | Some(b'\n' | b'\r') => {}
                Some(_) => row.is_tight = true,
            }
        }
    }

    fn spaces_end(&self, at: usize) -> usize {
        at + self.text.as_bytes()[at..].iter().take_while(|&&byte| byte == b' ').count()
    }

    #[inline]
    fn cell(&mut self, has_stray_quote: &mut bool) -> Result<Cow<'a, str>> {
        let (start, bytes) = (self.at, self.text.as_bytes());
        let opening = self.spaces_end(start);
        let ends_cell = |byte: u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
        let mut from = start;
        if self.byte(opening) == Some(b'"') {
            let closing = self.closing_quote(opening)?;
            let (inside, end) = (&self.text[opening + 1..closing], self.spaces_end(closing + 1));
            if self.byte(end).is_none_or(ends_cell) {
                self.at = end;
                return Ok(if inside.contains('"') {
                    inside.replace("\"\"", "\"").into()
                } else {
                    inside.into()
                });
            }
            // Across lines, this is a quote that was never closed and has swallowed other rows.
            if inside.contains(['\n', '\r']) {
                return Err(self.unclosed(opening));
            }
            (*has_stray_quote, from) = (true, closing);
        }
        self.at = scan::plain_end_or(bytes, from, self.delimiter);
        while self.byte(self.at).is_some_and(|byte| !ends_cell(byte)) {
            self.at = scan::plain_end_or(bytes, self.at + 1, self.delimiter);
        }
        Ok(self.text[start..self.at].into())
    }

    fn closing_quote(&self, opening: usize) -> Result<usize> {
        let mut at = opening + 1;
        loop {
            at += memchr::memchr(b'"', &self.text.as_bytes()[at..]).ok_or_else(|| self.unclosed(opening))?;
            if self.byte(at + 1) != Some(b'"') {
                return Ok(at);
            }
            at += 2;
        }
    }

    fn unclosed(&self, opening: usize) -> Error {
        malformed_at("text is not CSV: this quote is not closed", self.text, opening)
    }
}
