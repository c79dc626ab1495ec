//! The parts of a document.

use std::ops::Range;

/// One block. Ranges count bytes of UTF-8.
#[derive(Clone, Debug)]
pub struct Block {
    /// What it is.
    pub kind: Kind,
    /// From its first character to its last, without the line ending.
    pub span: Range<usize>,
    /// The index of the block that holds it.
    pub parent: Option<usize>,
    /// Its place among its parent's children.
    pub place: usize,
    /// The words of a heading, without markup, or the text of a code block.
    pub text: String,
    pub(super) depth: usize,
    /// The index of the first block that follows it and its descendants.
    pub(super) next: usize,
    /// The inline Markdown of a heading or a paragraph, or the mark between the brackets of a task.
    pub(super) content: Range<usize>,
    /// Of a table, from the header on, without the line of dashes.
    pub(super) rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(super) struct Row {
    pub span: Range<usize>,
    /// One for each column.
    pub cells: Vec<Range<usize>>,
}

impl Block {
    /// The rows of a table below its header.
    pub fn body_rows(&self) -> usize {
        self.rows.len().saturating_sub(1)
    }
}

/// The kinds of [`Block`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// YAML between two lines of `---`, at the very start.
    FrontMatter,
    /// A heading of a level from 1 to 6.
    Heading(u8),
    /// A paragraph, also in a tight list.
    Paragraph,
    /// A block quote.
    Quote,
    /// A code block, with the info string of its fence.
    Code(String),
    /// Raw HTML.
    Html,
    /// A thematic break.
    Rule,
    /// A list, with its first number if it is ordered.
    List(Option<u64>),
    /// A list item, and whether it is ticked if it is a task.
    Item(Option<bool>),
    /// A table, with the alignment of each column.
    Table(Vec<Alignment>),
    /// A link reference definition.
    Definition(Box<Definition>),
}

impl Kind {
    /// Its name in results and messages.
    pub fn name(&self) -> &'static str {
        match self {
            Self::FrontMatter => "front_matter",
            Self::Heading(_) => "heading",
            Self::Paragraph => "paragraph",
            Self::Quote => "quote",
            Self::Code(_) => "code",
            Self::Html => "html",
            Self::Rule => "rule",
            Self::List(_) => "list",
            Self::Item(_) => "item",
            Self::Table(_) => "table",
            Self::Definition(_) => "definition",
        }
    }
}

/// How a column of a table is aligned.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// `---`
    None,
    /// `:--`
    Left,
    /// `:-:`
    Center,
    /// `--:`
    Right,
}

/// What `[label]: destination "title"` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Definition {
    /// As it is written, with each run of white space as one space.
    pub label: String,
    /// With escapes and entities decoded.
    pub destination: String,
    /// Decoded too. Empty if there is none.
    pub title: String,
}
