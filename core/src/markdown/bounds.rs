//! The limits of a document: those that keep the parser's work in proportion, and those on its events.

use pulldown_cmark::{Event, Tag, TagEnd};

use crate::limits::{MARKDOWN_BASE_REFERENCE_BYTES, MAX_DEPTH, MAX_MARKDOWN_BYTES, MAX_MISSING_CELLS};
use crate::{Error, ErrorCode, Result};

pub(super) fn check_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_MARKDOWN_BYTES {
        return Ok(());
    }
    Err(Error::too_large("the document", bytes, MAX_MARKDOWN_BYTES))
}

/// Refuses an edit that repeats some bytes so often that the document would be too long, before it is written.
pub(super) fn check_repeats(bytes: usize, times: usize) -> Result<()> {
    if bytes.saturating_mul(times) <= MAX_MARKDOWN_BYTES {
        return Ok(());
    }
    let message = format!("the edited document would be longer than the limit of {MAX_MARKDOWN_BYTES} bytes");
    Err(Error::new(ErrorCode::WorkLimit, message))
}

/// Refuses what the parser would spend far too much on before its first event.
pub(super) fn check_lines(source: &str) -> Result<()> {
    // The columns of what may be an open table, and the cells that the rows so far leave out.
    let (mut columns, mut missing) = (0_usize, 0);
    for line in source.split('\n') {
        if line.len() > 8 * MAX_DEPTH && opens_too_many(line) {
            return Err(too_deep());
        }
        let row = line.trim_start_matches([' ', '\t', '>']).trim_ascii_end();
        if row.is_empty() {
            columns = 0;
        } else if columns > 0 {
            missing += columns.saturating_sub(cells(row));
        }
        if row.bytes().all(|byte| b"|-: \t".contains(&byte)) && row.contains('-') {
            columns = columns.max(cells(row));
        }
        if missing >= MAX_MISSING_CELLS {
            let message = format!("the short rows of tables leave out {MAX_MISSING_CELLS} cells or more");
            return Err(Error::new(ErrorCode::WorkLimit, message));
        }
    }
    Ok(())
}

/// Every blank line after a line of list markers takes a step for each of them.
fn opens_too_many(line: &str) -> bool {
    let is_marker = |word: &&str| {
        let rest = word.trim_start_matches(|c: char| c == '>' || c.is_ascii_digit());
        matches!(rest, "" | "-" | "+" | "*" | "." | ")") && !word.ends_with(|c: char| c.is_ascii_digit())
    };
    let is_rule = |mark| line.chars().all(|c| c == mark || c.is_whitespace());
    line.split_ascii_whitespace().take_while(is_marker).count() > 4 * MAX_DEPTH
        && !is_rule('-')
        && !is_rule('*')
}

/// One more than the bars between a row's ends that are not escaped.
fn cells(row: &str) -> usize {
    let inner = &row.as_bytes()[..row.len() - 1];
    1 + inner.array_windows().filter(|&&[before, byte]| byte == b'|' && before != b'\\').count()
}

/// Holds a document to the limits as its events pass.
pub(super) struct Bounds {
    depth: usize,
    /// When this runs out the parser leaves references unlinked, and does not say so.
    reference_bytes: usize,
}

impl Bounds {
    pub fn new(source_len: usize) -> Self {
        Self { depth: 0, reference_bytes: source_len.max(MARKDOWN_BASE_REFERENCE_BYTES) }
    }

    #[inline]
    pub fn count(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Start(Tag::BlockQuote(_) | Tag::Item) if self.depth == MAX_DEPTH => return Err(too_deep()),
            Event::Start(Tag::BlockQuote(_) | Tag::Item) => self.depth += 1,
            Event::End(TagEnd::BlockQuote(_) | TagEnd::Item) => self.depth -= 1,
            Event::Start(Tag::Link { id, dest_url, title, .. } | Tag::Image { id, dest_url, title, .. })
                if !id.is_empty() =>
            {
                self.reference_bytes = self.reference_bytes.saturating_sub(dest_url.len() + title.len());
                if self.reference_bytes == 0 {
                    let message = "the reference links stand for more text than the whole document has";
                    return Err(Error::new(ErrorCode::WorkLimit, message));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

fn too_deep() -> Error {
    Error::new(
        ErrorCode::NestingTooDeep,
        format!("lists and quotes nest deeper than the limit of {MAX_DEPTH}"),
    )
}
