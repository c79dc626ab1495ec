//! Plans for the cells, rows and columns of a table.

use std::borrow::Cow;

use super::{Index, index, needed, only};
use crate::Result;
use crate::edit::Plan;
use crate::markdown::{Alignment, Outline};
use crate::tools::registry::{Call, Indexes, Str, Strings, Text, choice, tool};

choice! {
    Align {
        None = "none",
        Left = "left",
        Center = "center",
        Right = "right",
    }
}

impl Align {
    pub(super) fn of(alignment: Alignment) -> Self {
        [Self::None, Self::Left, Self::Center, Self::Right][alignment as usize]
    }

    fn alignment(self) -> Alignment {
        [Alignment::None, Alignment::Left, Alignment::Center, Alignment::Right][self as usize]
    }
}

tool! {
    /// Plan to replace a cell of a Markdown table. The result is a plan for apply_edit.
    TABLE_CELL = plan_markdown_table_cell(Cell {
        source: Text,
        /// Of the table, from inspect_markdown
        path: Indexes,
        /// 0 is the header
        row: Index,
        /// From 0
        column: Index,
        /// One line; its bars are escaped for you
        markdown: Str,
    });
    read_only: true,
    example: r#"{"source": "| Port |\n| - |\n| Vigo |\n", "path": [0], "row": 1, "column": 0, "markdown": "Brest"}"#,
}

fn plan_markdown_table_cell(
    Cell { source, path, row, column, markdown }: Cell<'_>,
    _: &mut Call<'_>,
) -> Result<Plan> {
    let outline = Outline::parse(source)?;
    outline.set_cell(outline.find(&path)?, index(row), index(column), markdown)
}

tool! {
    /// Plan to insert or remove a row of a Markdown table. The result is a plan for apply_edit.
    TABLE_ROW = plan_markdown_table_row(Row {
        source: Text,
        /// Of the table, from inspect_markdown
        path: Indexes,
        action: RowAction,
        /// 0 is the first row below the header; insert defaults to the end
        index: Option<Index>,
        /// One for each column
        cells: Option<Strings>,
    });
    read_only: true,
    example: r#"{"source": "| Port |\n| - |\n", "path": [0], "action": "insert", "cells": ["Vigo"]}"#,
}

choice! {
    RowAction {
        Insert = "insert",
        Remove = "remove",
    }
}

fn plan_markdown_table_row(row: Row<'_>, _: &mut Call<'_>) -> Result<Plan> {
    let outline = Outline::parse(row.source)?;
    let (table, at) = (outline.find(&row.path)?, row.index.map(index));
    match row.action {
        RowAction::Insert => outline.insert_row(table, at, row.cells.as_deref().map(texts).as_deref()),
        RowAction::Remove => {
            only(&[], &[("cells", row.cells.is_some())])?;
            outline.remove_row(table, needed("index", at)?)
        }
    }
}

tool! {
    /// Plan to insert, remove or align a column of a Markdown table. The result is a plan for apply_edit.
    TABLE_COLUMN = plan_markdown_table_column(Column {
        source: Text,
        /// Of the table, from inspect_markdown
        path: Indexes,
        action: ColumnAction,
        /// From 0; insert defaults to the end
        index: Option<Index>,
        header: Option<Str>,
        alignment: Option<Align>,
        /// One for each row below the header
        cells: Option<Strings>,
    });
    read_only: true,
    example: r#"{"source": "| Port |\n| --- |\n", "path": [0], "action": "align", "index": 0, "alignment": "right"}"#,
}

choice! {
    ColumnAction {
        Insert = "insert",
        Remove = "remove",
        Align = "align",
    }
}

fn plan_markdown_table_column(column: Column<'_>, _: &mut Call<'_>) -> Result<Plan> {
    let outline = Outline::parse(column.source)?;
    let (table, at) = (outline.find(&column.path)?, column.index.map(index));
    let (header, alignment) = (column.header, column.alignment.map(Align::alignment));
    let cells = column.cells.as_deref().map(texts);
    let given =
        [("header", header.is_some()), ("alignment", alignment.is_some()), ("cells", cells.is_some())];
    match column.action {
        ColumnAction::Insert => {
            let (header, alignment) = (needed("header", header)?, alignment.unwrap_or(Alignment::None));
            outline.insert_column(table, at, header, alignment, cells.as_deref())
        }
        ColumnAction::Remove => {
            only(&[], &given)?;
            outline.remove_column(table, needed("index", at)?)
        }
        ColumnAction::Align => {
            only(&["alignment"], &given)?;
            outline.align_column(table, needed("index", at)?, needed("alignment", alignment)?)
        }
    }
}

fn texts<'a>(cells: &'a [Cow<'_, str>]) -> Vec<&'a str> {
    cells.iter().map(|cell| &**cell).collect()
}
