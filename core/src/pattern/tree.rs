//! A parsed pattern. The flags `i`, `m` and `s` are already worked into its nodes.

use std::ops::Range;

use super::set::CharSet;

/// The `max` of a repeat that has none.
pub(crate) const UNBOUNDED: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Flags {
    pub ignore_case: bool,
    pub multiline: bool,
    pub dot_all: bool,
    pub unicode: bool,
    pub sticky: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Tree {
    pub root: Node,
    pub flags: Flags,
    pub group_count: usize,
    pub names: Vec<(String, Vec<usize>)>,
}

/// A "unit" is a code point under the `u` flag, and a UTF-16 code unit without it.
#[derive(Clone, Debug)]
pub(crate) enum Node {
    /// Exactly this text.
    Literal(String),
    /// One unit of the set.
    Set(CharSet),
    Sequence(Vec<Node>),
    Alternatives(Vec<Node>),
    /// A capturing group, numbered from 1.
    Group(usize, Box<Node>),
    Repeat(Box<Repeat>),
    Assertion(Assertion),
    Look {
        behind: bool,
        negated: bool,
        body: Box<Node>,
    },
    Backreference {
        group: usize,
        ignore_case: bool,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub body: Node,
    pub min: u32,
    pub max: u32,
    pub greedy: bool,
    /// The groups inside the body, which every round starts without.
    pub groups: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Assertion {
    TextStart,
    TextEnd,
    LineStart,
    LineEnd,
    WordBoundary { negated: bool, ignore_case: bool },
}

impl Node {
    /// Whether some match of this node may be empty.
    pub(crate) fn may_be_empty(&self) -> bool {
        match self {
            Self::Literal(_) | Self::Set(_) => false,
            Self::Sequence(nodes) => nodes.iter().all(Self::may_be_empty),
            Self::Alternatives(nodes) => nodes.iter().any(Self::may_be_empty),
            Self::Group(_, body) => body.may_be_empty(),
            Self::Repeat(repeat) => repeat.min == 0 || repeat.body.may_be_empty(),
            Self::Assertion(_) | Self::Look { .. } | Self::Backreference { .. } => true,
        }
    }

    /// Whether every match begins with this assertion.
    pub(crate) fn starts_with(&self, assertion: Assertion) -> bool {
        match self {
            Self::Assertion(own) => *own == assertion,
            Self::Sequence(nodes) => nodes.first().is_some_and(|node| node.starts_with(assertion)),
            Self::Alternatives(nodes) => nodes.iter().all(|node| node.starts_with(assertion)),
            Self::Group(_, body) => body.starts_with(assertion),
            _ => false,
        }
    }
}
