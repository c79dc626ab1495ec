//! One run of a tool: its limits, its notes and its errors.

use std::borrow::Borrow;

use super::{Answer, Body, Config, Meta, Output, Writer, utf16_place};
use crate::files::Root;
use crate::limits::MAX_RESULT_BYTES;
use crate::{Error, ErrorCode, Result};

pub(in crate::tools) struct Call<'a> {
    pub config: &'a Config,
    /// The folder of the file tools.
    pub root: Option<&'a Root<'a>>,
    pub meta: Meta,
    /// Whether the input came from a file, which has a limit of its own.
    pub reads_file: bool,
    /// Whether `bytesOut` is 0 whatever the result.
    pub is_silent: bool,
    is_text_cut: bool,
}

impl<'a> Call<'a> {
    pub(super) fn new(config: &'a Config) -> Self {
        Self {
            config,
            root: None,
            meta: Meta::default(),
            reads_file: false,
            is_silent: false,
            is_text_cut: false,
        }
    }

    /// Tells the caller something about the result, once.
    pub fn note(&mut self, note: impl AsRef<str>) {
        if !self.meta.notes.iter().any(|known| known == note.as_ref()) {
            self.meta.notes.push(note.as_ref().into());
        }
    }

    /// Marks a list as holding only the first `limit` of its `entries`, by the config's `key`.
    pub fn clip_list(&mut self, entries: &str, limit: usize, key: &str) {
        self.meta.truncated = true;
        self.note(format!("only the first {limit} {entries} are given ({key})"));
    }

    /// The text, cut at a code point and marked if it is longer than the config allows.
    pub fn clip_text(&mut self, mut text: String) -> Body {
        let (len, limit) = (text.len(), self.config.max_output_bytes);
        if len > limit {
            text.truncate(text.floor_char_boundary(limit));
            (self.meta.truncated, self.is_text_cut) = (true, true);
            self.note(format!("the text was cut after {} of {len} bytes (maxOutputBytes)", text.len()));
        }
        Body(text)
    }

    pub fn finish(self, answer: impl Answer) -> Result<Output> {
        let mut result = Writer::default();
        result.json.reserve(256);
        answer.write(&mut result);
        self.measure(result)
    }

    fn measure(mut self, result: Writer) -> Result<Output> {
        let (len, limit) = (if self.is_silent { 0 } else { result.size() }, self.config.max_output_bytes);
        check_result_size(len)?;
        if len > limit && !self.is_text_cut {
            self.meta.truncated = true;
            self.note(format!(
                "the result is whole, but its {len} bytes are more than {limit} (maxOutputBytes)"
            ));
        }
        Ok(Output { result, meta: Meta { bytes_out: len, ..self.meta } })
    }
}

/// Stops a result that grows out of all proportion, before it takes the host's memory.
#[inline]
pub(in crate::tools) fn check_result_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_RESULT_BYTES {
        return Ok(());
    }
    let message = format!("the result would be longer than the limit of {MAX_RESULT_BYTES} bytes");
    Err(Error::new(ErrorCode::WorkLimit, message).with_number("limitBytes", MAX_RESULT_BYTES))
}

#[cold]
pub(in crate::tools) fn malformed(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::MalformedText, message)
}

/// The error for a fault at a byte offset of `text`.
#[cold]
pub(in crate::tools) fn malformed_at(message: &str, text: &str, offset: usize) -> Error {
    let [line, column, position] = utf16_place(text, offset);
    malformed(format!("{message} (line {line}, column {column})"))
        .with_number("position", position)
        .with_number("line", line)
        .with_number("column", column)
}

#[cold]
pub(in crate::tools) fn unsupported(
    option: &str,
    problem: &str,
    allowed: impl IntoIterator<Item: Borrow<str>>,
) -> Error {
    let allowed = allowed.into_iter().collect::<Vec<_>>().join(", ");
    Error::new(ErrorCode::UnsupportedOption, format!("{problem}; allowed: {allowed}"))
        .with_text("option", option)
}
