//! Finding the table in a file as spreadsheets save it: its delimiter, and its header below any titles.

use std::ops::Range;

use super::csv_rows::{Delimiter, Row, Rows};
use crate::edit::lines::{mark_len, range_in, without_mark};
use crate::tools::registry::Call;

/// How many rows are looked at.
const SAMPLE: usize = 40;

/// The rows of the text, after any byte-order mark, code fence and `sep=` line, and their delimiter.
pub(super) fn rows<'a>(text: &'a str, asked: Delimiter, call: &mut Call<'_>) -> (Rows<'a>, u8) {
    let table = within_fence(text).inspect(|_| call.note("the code fence around the table was left out"));
    let Range { mut start, end } = table.unwrap_or(mark_len(text)..text.len());
    let text = &text[..end];
    let first_line = text[start..].split(['\n', '\r']).next().unwrap_or_default();
    let declared = declared_delimiter(first_line).inspect(|_| start += first_line.len());
    let delimiter = match asked {
        Delimiter::Auto => declared.unwrap_or_else(|| detect(text, start, call)),
        _ => asked.byte(),
    };
    (Rows::new(text, start, delimiter), delimiter)
}

/// The lines inside a code fence, if that is all of the text.
fn within_fence(text: &str) -> Option<Range<usize>> {
    let (language, rest) = without_mark(text).trim_ascii().strip_prefix("```")?.split_once('\n')?;
    let inside = rest.strip_suffix("```").filter(|inside| inside.ends_with('\n'))?;
    language.trim_ascii().bytes().all(|byte| byte.is_ascii_alphabetic()).then(|| range_in(text, inside))
}

fn declared_delimiter(line: &str) -> Option<u8> {
    let (name, value) = line.trim_matches('"').split_once('=')?;
    let (&delimiter, padding) = value.as_bytes().split_first()?;
    let is_padding = padding.iter().all(|&byte| byte == delimiter);
    (name.eq_ignore_ascii_case("sep") && delimiter.is_ascii() && is_padding).then_some(delimiter)
}

pub(super) fn sample<'a>(mut rows: Rows<'a>) -> Vec<Row<'a>> {
    let next = || {
        let mut row = Row::default();
        rows.read(&mut row).ok()?.then_some(row)
    };
    std::iter::from_fn(next).take(SAMPLE).collect()
}

/// The delimiter under which the most rows have the same width; of several, the one with more columns.
fn detect(text: &str, start: usize, call: &mut Call<'_>) -> u8 {
    let fits =
        Delimiter::ALL.map(Delimiter::byte).map(|byte| Some((fit(Rows::new(text, start, byte))?, byte)));
    let Some((best, delimiter)) = fits.into_iter().flatten().max_by_key(|(fit, _)| *fit) else { return b',' };
    let is_rival =
        |(other, _): &&(Fit, u8)| (other.even_rows, other.split_rows) == (best.even_rows, best.split_rows);
    if fits.iter().flatten().filter(is_rival).count() > 1 {
        let delimiter = char::from(delimiter);
        call.note(format!(
            "more than one delimiter fits; {delimiter:?} was taken, and delimiter sets another"
        ));
    }
    delimiter
}

/// How well a delimiter splits the first rows, weightiest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Fit {
    even_rows: usize,
    split_rows: usize,
    width: usize,
}

fn fit(rows: Rows<'_>) -> Option<Fit> {
    let widths: Vec<_> =
        sample(rows).iter().map(|row| if row.has_stray_quote { 1 } else { row.cells.len() }).collect();
    let table = &widths[widths.iter().position(|&width| width > 1)?..];
    let split = || table.iter().copied().filter(|&width| width > 1);
    let (even_rows, width) =
        split().map(|width| (split().filter(|&other| other == width).count(), width)).max()?;
    // Marks in a few cells of a single column do not make a table.
    let is_table = table.len() == widths.len() || even_rows > 1 && 2 * split().count() > table.len();
    is_table.then(|| Fit { split_rows: split().count(), even_rows, width })
}

/// How many rows stand above the header. A title has a single cell, or is narrower than the header and set
/// apart from it by an empty row.
pub(super) fn title_rows(sample: &[Row<'_>]) -> usize {
    let is_header_below_titles = |&index: &usize| {
        let (header, width) = (&sample[index], sample[index].filled().count());
        let gap = sample[1..=index].iter().rposition(|row| row.follows_gap).map_or(0, |before| before + 1);
        let is_title = |(above, row): (usize, &Row<'_>)| {
            let is_lone = row.filled().count() == 1 && !row.cells[0].trim().is_empty();
            let is_comment = row.cells[0].starts_with("# ") && row.cells.len() != header.cells.len();
            is_lone || is_comment || above < gap && row.filled().count() < width
        };
        let is_full = width >= 2 && sample[index + 1..].iter().all(|row| row.filled().count() < 2 * width);
        let has_names = !header.filled().any(is_numeric)
            || header.follows_gap
            || width > 2 && !is_numeric(&header.cells[0]);
        is_full
            && has_names
            && !header.cells[0].starts_with("# ")
            && sample[..index].iter().enumerate().all(is_title)
    };
    let candidates = (1..sample.len().saturating_sub(1)).filter(is_header_below_titles);
    // Of several, the first of the widest: a row such as `Exported,today` may look like a header too.
    candidates.rev().max_by_key(|&index| sample[index].filled().count()).unwrap_or(0)
}

/// Whether the table was typed as `a, b, c`.
pub(super) fn is_spaced(table: &[Row<'_>]) -> bool {
    table.first().is_some_and(|first| first.filled().count() > 1) && table.iter().all(|row| !row.is_tight)
}

/// Whether a cell is a number, a date or the like, which seldom names a column.
pub(super) fn is_numeric(cell: &str) -> bool {
    cell.contains(|c: char| c.is_ascii_digit()) && !cell.contains(char::is_alphabetic)
}
