//! Edits of tables.

use unicode_width::UnicodeWidthStr;

use super::bounds::check_repeats;
use super::grid::{DASHES, Grid, Line};
use super::{Alignment, Outline, invalid};
use crate::Result;
use crate::edit::Plan;

impl Outline<'_> {
    /// Replaces the inline Markdown of a cell. Row 0 is the header.
    pub fn set_cell(&self, table: usize, row: usize, column: usize, markdown: &str) -> Result<Plan> {
        let (mut grid, text) = (Grid::read(self, table)?, cell_text(markdown)?);
        check_index("row", row, grid.lines.len() - 1)?;
        check_index("column", column, grid.columns())?;
        let (cell, line) = (grid.padded(&text, grid.width(column)), row + usize::from(row > 0));
        grid.lines[line].reach(column + 1);
        let old = &mut grid.lines[line].cells[column];
        *old = if grid.is_aligned || old.trim_ascii().is_empty() {
            cell
        } else {
            old.replacen(old.trim_ascii(), &text, 1)
        };
        grid.plan()
    }

    /// Inserts a row, empty without `cells`. Index 0 is the first row below the header, and `None` the end.
    pub fn insert_row(&self, table: usize, index: Option<usize>, cells: Option<&[&str]>) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        let index = check_index("index", index.unwrap_or(grid.body_rows()), grid.body_rows() + 1)?;
        let texts = cell_texts(cells, grid.columns(), "columns")?;
        let cells =
            texts.iter().enumerate().map(|(column, text)| grid.padded(text, grid.width(column))).collect();
        let Line { opens, closes, .. } = grid.lines[0];
        grid.lines.insert(index + 2, Line { cells, opens, closes });
        grid.plan()
    }

    /// Removes a row. Index 0 is the first row below the header.
    pub fn remove_row(&self, table: usize, index: usize) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        grid.lines.remove(check_index("index", index, grid.body_rows())? + 2);
        grid.plan()
    }

    /// Moves a row so that it has the index `to`. Index 0 is the first row below the header.
    pub fn move_row(&self, table: usize, index: usize, to: usize) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        check_index("to", to, grid.body_rows())?;
        let line = grid.lines.remove(check_index("index", index, grid.body_rows())? + 2);
        grid.lines.insert(to + 2, line);
        grid.plan()
    }

    /// Inserts a column, at the end without `index`. `cells` has one text for each row below the header.
    pub fn insert_column(
        &self,
        table: usize,
        index: Option<usize>,
        header: &str,
        alignment: Alignment,
        cells: Option<&[&str]>,
    ) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        let index = check_index("index", index.unwrap_or(grid.columns()), grid.columns() + 1)?;
        let mut texts = cell_texts(cells, grid.body_rows(), "rows below the header")?;
        texts.insert(0, cell_text(header)?);
        let width =
            if grid.is_aligned { texts.iter().map(|text| text.width()).fold(3, usize::max) } else { 0 };
        check_repeats(width, grid.lines.len())?;
        texts.insert(DASHES, dashes(alignment, width.max(3)));
        let cells: Vec<_> =
            texts.iter().map(|text| grid.padded(text, width + 2 * grid.padding.len())).collect();
        for (line, cell) in grid.lines.iter_mut().zip(cells) {
            line.reach(index);
            line.cells.insert(index, cell);
        }
        grid.alignments.insert(index, alignment);
        grid.plan()
    }

    /// Removes a column.
    pub fn remove_column(&self, table: usize, index: usize) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        grid.alignments.remove(check_index("index", index, grid.columns())?);
        if grid.alignments.is_empty() {
            return Err(invalid("a table must keep one column"));
        }
        for line in grid.lines.iter_mut().filter(|line| index < line.cells.len()) {
            line.cells.remove(index);
            line.reach(1);
        }
        grid.plan()
    }

    /// Aligns a column.
    pub fn align_column(&self, table: usize, index: usize, alignment: Alignment) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        check_index("index", index, grid.columns())?;
        grid.alignments[index] = alignment;
        grid.lines[DASHES].reach(index + 1);
        let cell = &mut grid.lines[DASHES].cells[index];
        *cell = cell.replacen(cell.trim_ascii(), &dashes(alignment, cell.trim_ascii().len()), 1);
        grid.plan()
    }

    /// Moves a column so that it has the index `to`.
    pub fn move_column(&self, table: usize, index: usize, to: usize) -> Result<Plan> {
        let mut grid = Grid::read(self, table)?;
        check_index("to", to, grid.columns())?;
        let alignment = grid.alignments.remove(check_index("index", index, grid.columns())?);
        grid.alignments.insert(to, alignment);
        for line in grid.lines.iter_mut().filter(|_| index != to) {
            line.reach(index.max(to) + 1);
            let cell = line.cells.remove(index);
            line.cells.insert(to, cell);
        }
        grid.plan()
    }
}

fn check_index(name: &str, index: usize, count: usize) -> Result<usize> {
    match count {
        _ if index < count => Ok(index),
        0 => Err(invalid("the table has no rows below its header")),
        _ => Err(invalid(format!("{name} is {index}, but in this table it must be from 0 to {}", count - 1))),
    }
}

/// With each bar escaped, so that it stays one cell.
fn cell_text(markdown: &str) -> Result<String> {
    match markdown.trim_ascii() {
        text if text.contains(['\n', '\r']) => {
            Err(invalid("a cell must be one line; write <br> for a break"))
        }
        text => Ok(text.replace(r"\|", "|").replace('|', r"\|")),
    }
}

fn cell_texts(cells: Option<&[&str]>, count: usize, of: &str) -> Result<Vec<String>> {
    match cells {
        None => Ok(vec![String::new(); count]),
        Some(cells) if cells.len() == count => cells.iter().map(|cell| cell_text(cell)).collect(),
        Some(cells) => {
            Err(invalid(format!("cells has {} texts, but the table has {count} {of}", cells.len())))
        }
    }
}

fn dashes(alignment: Alignment, width: usize) -> String {
    let (left, right) = match alignment {
        Alignment::None => ("", ""),
        Alignment::Left => (":", ""),
        Alignment::Center => (":", ":"),
        Alignment::Right => ("", ":"),
    };
    format!("{left}{}{right}", "-".repeat(width.saturating_sub(left.len() + right.len()).max(1)))
}
