//! Syntax checks of source code, and edits that are held to them.

mod checked;
mod depth;
mod javascript;
mod python;
mod rust;

use std::ops::Range;

pub use checked::apply_edit;

use crate::edit::lines::without_mark;
use crate::limits::MAX_CODE_BYTES;
use crate::{Error, Result};

/// A language that can be checked.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// Python 3.
    Python,
    /// Rust.
    Rust,
    /// JavaScript with JSX, as a module or a script.
    JavaScript,
    /// TypeScript.
    TypeScript,
    /// TypeScript with JSX.
    Tsx,
    /// A TypeScript declaration file.
    Declarations,
}

impl Language {
    /// The language that a file's name shows.
    pub fn of_path(path: &str) -> Option<Self> {
        let path = path.to_ascii_lowercase();
        Some(match path.rsplit_once('.')? {
            (_, "py" | "pyi") => Self::Python,
            (_, "rs") => Self::Rust,
            (_, "js" | "jsx" | "mjs" | "cjs") => Self::JavaScript,
            (stem, "ts" | "mts" | "cts") if stem.ends_with(".d") => Self::Declarations,
            (_, "ts" | "mts" | "cts") => Self::TypeScript,
            (_, "tsx") => Self::Tsx,
            _ => return None,
        })
    }

    /// The name of the crate that parses it.
    pub fn parser(self) -> &'static str {
        match self {
            Self::Python => "ruff_python_parser",
            Self::Rust => "ra_ap_parser",
            _ => "oxc_parser",
        }
    }
}

/// What a parser made of a text. All ranges count bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inspection {
    /// The syntax errors, in order. Valid code has none.
    pub issues: Vec<Issue>,
    /// The declarations, in order.
    pub symbols: Vec<Symbol>,
    /// Whether the parser gave up at the last issue, so that the rest is unchecked.
    pub is_partial: bool,
}

/// A syntax error.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Issue {
    /// In the parser's words.
    pub message: String,
    /// Where it is.
    pub range: Range<usize>,
    /// The name of the opening tag, for a closing one that does not match it.
    opening_tag: Option<Range<usize>>,
}

/// A declaration.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symbol {
    /// Its own name, without that of what holds it.
    pub name: String,
    /// Such as `function`, `method` or `class`.
    pub kind: &'static str,
    /// All of it.
    pub range: Range<usize>,
}

/// Parses `source`. Code that nests too deeply for a WebAssembly stack is refused before that.
pub fn inspect(source: &str, language: Language) -> Result<Inspection> {
    if source.len() > MAX_CODE_BYTES {
        return Err(Error::too_large("the code", source.len(), MAX_CODE_BYTES));
    }
    let code = without_mark(source);
    let mut found = match language {
        Language::Python => python::inspect(code),
        Language::Rust => rust::inspect(code),
        _ => javascript::inspect(code, language),
    }?;
    let placed = |offset: usize| source.floor_char_boundary(offset + source.len() - code.len());
    let of_issues = found.issues.iter_mut().flat_map(|it| it.opening_tag.iter_mut().chain([&mut it.range]));
    for range in of_issues.chain(found.symbols.iter_mut().map(|symbol| &mut symbol.range)) {
        *range = placed(range.start)..placed(range.end);
    }
    found.issues.sort_by_key(|issue| issue.range.start);
    Ok(found)
}

impl Issue {
    fn new(message: impl ToString, range: Range<usize>) -> Self {
        Self { message: message.to_string(), range, opening_tag: None }
    }
}
