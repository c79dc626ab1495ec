//! What is wrong with a text or a value, and where.

use std::fmt;

use serde::Serialize;

/// One thing that is wrong with a text or a value, in words that a model can act on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Problem {
    /// The schema keyword that failed, or another short, stable name such as `syntax`.
    pub keyword: &'static str,
    /// What was expected and what was found.
    pub message: String,
    /// The JSON Pointer of the value concerned.
    pub instance_path: String,
    /// The JSON Pointer of the schema keyword that failed; empty where no schema is concerned.
    pub schema_path: String,
    /// Where in the text, when that is known.
    #[serde(flatten)]
    pub position: Option<Position>,
}

impl Problem {
    /// A problem with the text as a whole.
    pub(crate) fn new(keyword: &'static str, message: impl Into<String>) -> Self {
        let (instance_path, schema_path) = Default::default();
        Self { keyword, message: message.into(), instance_path, schema_path, position: None }
    }

    pub(crate) fn at(self, text: &str, offset: usize) -> Self {
        Self { position: Some(Position::of(text, offset)), ..self }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.instance_path.is_empty() {
            write!(f, "{}: ", self.instance_path)?;
        }
        f.write_str(&self.message)?;
        match self.position {
            Some(Position { line, column, .. }) => write!(f, " (line {line}, column {column})"),
            None => Ok(()),
        }
    }
}

/// A place in a text.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Position {
    /// Bytes from the start of the text.
    pub offset: usize,
    /// Counted from 1. A line ends with a line feed.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
}

impl Position {
    /// The place of a byte offset. This reads the text up to there, so it is worked out only on request.
    pub fn of(text: &str, offset: usize) -> Self {
        let before = &text[..text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let line = memchr::memchr_iter(b'\n', before.as_bytes()).count() + 1;
        Self { offset: before.len(), line, column: before[line_start..].chars().count() + 1 }
    }
}
