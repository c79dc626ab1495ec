//! From CSV to records, losing no cell.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use super::csv_layout::{self, is_numeric};
use super::csv_rows::{Delimiter, Row, Rows};
use crate::Result;
use crate::json::string::{escape, write_quoted};
use crate::tools::registry::{Call, List, Optional, Text, check_result_size, record, tool};

tool! {
    /// Parse CSV or TSV into records of strings.
    ///
    /// It reads files as spreadsheets save them, and loses no cell:
    ///
    /// - A byte-order mark, a code fence and a `sep=` line are understood, and rows without content are passed over.
    /// - Cells keep their spaces, unless every delimiter has one after it.
    /// - Title rows above the header come back in `preamble`. Where the header or the delimiter is in doubt, a note
    ///   says so, and `has_header: false` gives every row as it stands.
    /// - A repeated name gets a number (`id_2`), and a column without one is `column_N`. Empty, nameless columns at
    ///   the right edge are left out.
    /// - Short rows are filled with empty strings. `ragged_rows` counts the rows narrower than the widest, and
    ///   `row_count` includes the header.
    /// - A quote that is never closed is an error.
    CSV_TO_JSON = csv_to_json(Convert {
        text: Text,
        delimiter: Delimiter = "auto",
        has_header: bool = true,
    });
    read_only: true,
    example: r#"{"text": "Prices 2026;\n;\nitem;price\nTea;1,50\n"}"#,
}

record! {
    struct Table<'a> {
        columns: Vec<String>,
        records: List<BTreeMap<&'a str, &'a str>>,
        row_count: usize,
        ragged_rows: usize,
        delimiter: char,
        preamble: Optional<Vec<Vec<Cow<'a, str>>>>,
    }
}

fn csv_to_json<'a>(
    Convert { text, delimiter, has_header }: Convert<'a>,
    call: &mut Call<'_>,
) -> Result<Table<'a>> {
    if memchr::memchr(0, text.as_bytes()).is_some() {
        call.note("the text has NUL characters; if it is UTF-16, save it as UTF-8");
    }
    let (mut rows, delimiter) = csv_layout::rows(text, delimiter, call);
    let (mut row, mut preamble) = (Row::default(), Vec::new());
    let sample = csv_layout::sample(rows.clone());
    let titles = if has_header { csv_layout::title_rows(&sample) } else { 0 };
    if csv_layout::is_spaced(&sample[titles..]) {
        rows.skips_space = true;
        call.note("every delimiter has a space after it, which was left out of the cells");
    }
    while preamble.len() < titles && rows.read(&mut row)? {
        preamble.push(row.cells.clone());
    }
    let shape = Shape::of(rows.clone(), call)?;
    let header = if has_header && rows.read(&mut row)? { row.clone() } else { Row::default() };
    note_header(&header, titles, shape.width, has_header, call);
    let columns = column_names(&header, shape.width, call);

    let openings: Vec<_> = columns.iter().enumerate().map(|(index, name)| opening(index, name)).collect();
    // Every record has every name, however short its row.
    let listed = shape.row_count.saturating_sub(has_header.into()).min(call.config.max_records);
    check_result_size(listed.saturating_mul(openings.iter().map(String::len).sum()))?;
    let mut records = List::new();
    while rows.read(&mut row)? {
        if records.len() == call.config.max_records {
            call.clip_list("records", records.len(), "maxRecords");
            break;
        }
        if row.cells == header.cells {
            call.note("a row repeats the header; it was kept as a record");
        }
        records.push_with(|out| {
            for (index, opening) in openings.iter().enumerate() {
                out.json.push_str(opening);
                escape(row.cells.get(index).map_or("", |cell| cell), &mut out.json);
            }
            out.json.push_str("\"}");
        })?;
    }
    let Shape { row_count, ragged_rows, .. } = shape;
    let preamble = Optional((titles > 0).then_some(preamble));
    Ok(Table { columns, records, row_count, ragged_rows, delimiter: delimiter.into(), preamble })
}

/// The JSON between one cell's text and the next one's.
fn opening(index: usize, name: &str) -> String {
    let mut json = String::from(if index == 0 { "{" } else { "\"," });
    write_quoted(name, &mut json);
    json + ":\""
}

/// What a first pass over the table finds.
struct Shape {
    /// Up to the last column with any content.
    width: usize,
    row_count: usize,
    ragged_rows: usize,
}

impl Shape {
    fn of(mut rows: Rows<'_>, call: &mut Call<'_>) -> Result<Self> {
        let (mut row, mut width, mut rows_by_width) = (Row::default(), 0, BTreeMap::<usize, usize>::new());
        rows.empty_rows = 0;
        while rows.read(&mut row)? {
            width = width.max(row.cells.iter().rposition(|cell| !cell.is_empty()).unwrap_or(0) + 1);
            *rows_by_width.entry(row.cells.len()).or_default() += 1;
            if row.has_stray_quote {
                call.note(
                    "a cell has text after its closing quote; it was kept as it stands, quotes included",
                );
            }
        }
        let ragged_rows = rows_by_width.range(..width).map(|(_, count)| count).sum();
        if ragged_rows > 0 {
            call.note(format!(
                "rows with fewer than {width} cells were filled with empty strings: {ragged_rows}"
            ));
        }
        if rows.empty_rows > 0 {
            call.note(format!("rows of empty cells were passed over: {}", rows.empty_rows));
        }
        Ok(Self { width, row_count: rows_by_width.values().sum(), ragged_rows })
    }
}

fn note_header(header: &Row<'_>, titles: usize, width: usize, has_header: bool, call: &mut Call<'_>) {
    const WAY_OUT: &str = "has_header: false gives every row as it stands";
    if !has_header {
        call.note("there is no header, so the columns are numbered");
    } else if titles > 0 {
        call.note(format!(
            "rows above the header were taken for titles and are in preamble: {titles}; {WAY_OUT}"
        ));
    } else if header.filled().any(is_numeric) || 2 * header.filled().count() <= width && width > 1 {
        call.note(format!(
            "the first row was taken for the header, but it may be data or a title; {WAY_OUT}"
        ));
    }
}

/// A distinct name for each column.
fn column_names(header: &Row<'_>, width: usize, call: &mut Call<'_>) -> Vec<String> {
    let in_header: BTreeSet<&str> = header.cells.iter().map(|name| &**name).collect();
    let mut uses = BTreeMap::<String, usize>::new();
    let name = |index: usize| {
        let given = header.cells.get(index).filter(|name| !name.trim().is_empty());
        let stem = given.map_or_else(|| format!("column_{}", index + 1), |name| name.to_string());
        let count = uses.entry(stem.clone()).or_default();
        loop {
            *count += 1;
            let name = if *count == 1 { stem.clone() } else { format!("{stem}_{count}") };
            if *count == 1 && given.is_some() || !in_header.contains(&*name) {
                if *count > 1 {
                    call.note("a column's name is repeated, so the later ones are numbered");
                }
                return name;
            }
        }
    };
    (0..width).map(name).collect()
}
