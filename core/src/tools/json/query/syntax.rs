//! A parsed, well-typed query.

use crate::json::Document;

pub(super) struct Query {
    /// For a query from `$`, its offset in the path, under which its nodes are remembered.
    pub absolute: Option<usize>,
    pub segments: Vec<Segment>,
}

pub(super) struct Segment {
    pub descends: bool,
    pub selectors: Vec<Selector>,
}

pub(super) enum Selector {
    Name(String),
    Wildcard,
    Index(i64),
    Slice { start: Option<i64>, end: Option<i64>, step: i64 },
    Filter(Test),
}

/// An expression that is true or false.
pub(super) enum Test {
    Any(Vec<Test>),
    All(Vec<Test>),
    Not(Box<Test>),
    Exists(Query),
    Compare(Box<[Operand; 2]>, Comparison),
    /// `match`, of the whole text, or `search`.
    Matches {
        text_and_pattern: Box<[Operand; 2]>,
        whole: bool,
    },
}

#[derive(Clone, Copy)]
pub(super) enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

/// An expression that is one value or nothing.
pub(super) enum Operand {
    Literal(Box<Document<'static>>),
    /// A singular query, or the function `value`.
    Only(Query),
    Count(Query),
    Length(Box<Operand>),
}

impl Query {
    pub fn is_singular(&self) -> bool {
        self.segments.iter().all(|segment| {
            !segment.descends && matches!(segment.selectors[..], [Selector::Name(_) | Selector::Index(_)])
        })
    }
}
