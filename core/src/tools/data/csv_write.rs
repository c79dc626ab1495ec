//! From an array of objects or arrays to CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;
use std::collections::BTreeMap;

use super::csv_rows::Delimiter;
use crate::Result;
use crate::json::{Kind, Value, scan};
use crate::tools::json::parse;
use crate::tools::registry::{
    Body, Call, Strings, Text, check_result_size, choice, exact_text, malformed_at, record, tool,
};

tool! {
    /// Convert a JSON array of objects or arrays to CSV.
    ///
    /// Columns are in the order in which keys first appear, or are `column_N` for arrays; `columns` picks and
    /// orders keys, or names the positions. There is always a header and no final line ending. `null` is empty, and
    /// a nested value is compact JSON. A string that a spreadsheet would run as a formula gets a `'` in front and a
    /// note, unless `escape_formulas` is false. `eol` is spelled with backslashes, or as the characters themselves.
    JSON_TO_CSV = json_to_csv(Convert {
        text: Text,
        delimiter: Delimiter = "auto",
        eol: LineEnding = "\\n",
        columns: Option<Strings>,
        escape_formulas: bool = true,
    });
    read_only: true,
    example: r#"{"text": "[{\"id\":1,\"note\":\"a, b\"},{\"id\":2,\"note\":\"=1+1\"}]"}"#,
}

choice! {
    LineEnding {
        Lf = "\\n" | "\n",
        Crlf = "\\r\\n" | "\r\n",
    }
}

record! {
    struct Sheet {
        csv: Body,
        columns: Vec<String>,
        row_count: usize,
    }
}

fn json_to_csv(arguments: Convert<'_>, call: &mut Call<'_>) -> Result<Sheet> {
    let Convert { text, delimiter, eol, columns, escape_formulas } = arguments;
    let document = parse("text", text)?;
    let rows = document.root();
    check_rows(rows, text)?;
    let columns = Columns::of(rows, columns.filter(|names| !names.is_empty()), call)?;
    // Each cell has a delimiter or a line ending, and rows with keys of their own make for very many.
    check_result_size(
        rows.items().take(call.config.max_records).count().saturating_mul(columns.names.len()),
    )?;
    let out = String::with_capacity(text.len());
    let mut is_special = [false; 256];
    [b'"', b'\n', b'\r', b';', b'\t', delimiter.byte()]
        .iter()
        .for_each(|&byte| is_special[usize::from(byte)] = true);
    let mut cells = Cells {
        out,
        is_special,
        delimiter: delimiter.byte(),
        is_alone: columns.names.len() == 1,
        escape_formulas,
        formulas: 0,
    };
    for (index, name) in columns.names.iter().enumerate() {
        cells.begin(index);
        cells.text(name);
    }
    let (mut row_count, mut values) = (0, vec![None; columns.names.len()]);
    for row in rows.items() {
        if row_count == call.config.max_records {
            call.clip_list("rows", row_count, "maxRecords");
            break;
        }
        columns.spread(row, &mut values, call);
        cells.out.push_str(if eol == LineEnding::Lf { "\n" } else { "\r\n" });
        for (index, &source) in columns.sources.iter().enumerate() {
            cells.begin(index);
            cells.value(values[source])?;
            check_result_size(cells.out.len())?;
        }
        row_count += 1;
    }
    if cells.formulas > 0 {
        let count = cells.formulas;
        call.note(format!(
            "cells that a spreadsheet would run as formulas have a ' in front: {count} (escape_formulas)"
        ));
    }
    let columns = columns.names.into_iter().map(Cow::into_owned).collect();
    Ok(Sheet { csv: call.clip_text(cells.out), columns, row_count })
}

fn check_rows(rows: Value<'_>, text: &str) -> Result<()> {
    let first = rows.items().next().map(Value::kind);
    let misfit = rows.items().find(|row| !row.is_container() || Some(row.kind()) != first);
    misfit.or((rows.kind() != Kind::Array).then_some(rows)).map_or(Ok(()), |misfit| {
        let message =
            format!("text must be an array of objects or an array of arrays; found {}", misfit.kind().name());
        Err(malformed_at(&message, text, misfit.span().start))
    })
}

struct Columns<'a> {
    names: Vec<Cow<'a, str>>,
    by_name: BTreeMap<Cow<'a, str>, usize>,
    /// For each column, the one whose value it shows: itself, unless a key was asked for twice.
    sources: Vec<usize>,
}

impl<'a> Columns<'a> {
    fn of(rows: Value<'a>, asked: Option<Vec<Cow<'a, str>>>, call: &mut Call<'_>) -> Result<Self> {
        let mut found = Self { names: Vec::new(), by_name: BTreeMap::new(), sources: Vec::new() };
        for (position, (key, _)) in rows.items().flat_map(|row| row.members().enumerate()) {
            let key = exact_text(key)?;
            if found.index(position, &key).is_none() {
                found.push(key);
            }
        }
        let widest = rows.items().map(|row| row.items().count()).max().unwrap_or(0);
        let Some(asked) = asked else {
            (1..=widest).for_each(|number| found.push(format!("column_{number}").into()));
            return Ok(found);
        };
        if let Some(name) =
            asked.iter().find(|name| !found.names.is_empty() && !found.by_name.contains_key(*name))
        {
            call.note(format!("no row has the key {name:?}, so its column is empty"));
        }
        if widest > asked.len() {
            call.note(format!(
                "rows have up to {widest} items, and only the first {} are given",
                asked.len()
            ));
        }
        let mut columns = Self { names: Vec::new(), by_name: BTreeMap::new(), sources: Vec::new() };
        asked.into_iter().for_each(|name| columns.push(name));
        if widest > 0 {
            columns.sources = (0..columns.names.len()).collect();
        }
        Ok(columns)
    }

    fn push(&mut self, name: Cow<'a, str>) {
        self.sources.push(*self.by_name.entry(name.clone()).or_insert(self.names.len()));
        self.names.push(name);
    }

    /// The column of a key. Rows mostly have their keys in the same order, so its position is tried first.
    #[inline]
    fn index(&self, position: usize, key: &str) -> Option<usize> {
        let is_in_place = self.names.get(position).is_some_and(|name| name == key);
        if is_in_place { Some(self.sources[position]) } else { self.by_name.get(key).copied() }
    }

    /// Puts a row's values under their columns.
    fn spread(&self, row: Value<'a>, values: &mut [Option<Value<'a>>], call: &mut Call<'_>) {
        values.fill(None);
        values.iter_mut().zip(row.items()).for_each(|(value, item)| *value = Some(item));
        for (position, (key, value)) in row.members().enumerate() {
            if self.index(position, &key.text()).is_some_and(|index| values[index].replace(value).is_some()) {
                call.note("a row repeats a key; its last value is given");
            }
        }
    }
}

struct Cells {
    out: String,
    delimiter: u8,
    /// The bytes that need quotes. Other delimiters do too: a spreadsheet that splits at them could find a
    /// formula behind one.
    is_special: [bool; 256],
    /// In a single column, an empty cell would be an empty line, and any delimiter could pass for the file's.
    is_alone: bool,
    escape_formulas: bool,
    formulas: usize,
}

impl Cells {
    fn begin(&mut self, column: usize) {
        if column > 0 {
            self.out.push(self.delimiter.into());
        }
    }

    fn value(&mut self, value: Option<Value<'_>>) -> Result<()> {
        match value.filter(|value| value.kind() != Kind::Null) {
            None => self.text(""),
            Some(value) if value.is_container() => self.text(&value.to_json()),
            Some(value) if value.kind() == Kind::String => self.text(&exact_text(value)?),
            Some(value) => self.out.push_str(value.spelling()),
        }
        Ok(())
    }

    fn text(&mut self, text: &str) {
        let needs_quotes = text.bytes().any(|byte| self.is_special[usize::from(byte)])
            || text.starts_with([' ', '\u{feff}'])
            || self.is_alone && (text.trim().is_empty() || text.contains([',', '|']));
        let quote = needs_quotes.then_some('"');
        self.out.extend(quote);
        if self.escape_formulas && is_formula(text) {
            self.formulas += 1;
            self.out.push('\'');
        }
        match needs_quotes && text.contains('"') {
            true => self.out.push_str(&text.replace('"', "\"\"")),
            false => self.out.push_str(text),
        }
        self.out.extend(quote);
    }
}

#[inline]
fn is_formula(text: &str) -> bool {
    if text.as_bytes().first().is_none_or(u8::is_ascii_alphanumeric) {
        return false;
    }
    let starts_one = text.starts_with(['\t', '\r'])
        || text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts_one && !scan::is_number(text)
}
