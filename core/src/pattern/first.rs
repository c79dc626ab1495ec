//! Which byte must come next for a part of a pattern to match. Knowing it saves most backtracking.

use std::ops::{BitAnd, BitOr};

use super::set::CharSet;
use super::tree::{Assertion, Node};

/// Stands for the end of the text. UTF-8 has no such byte.
pub(super) const END: u8 = 0xff;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct ByteSet([u64; 4]);

impl ByteSet {
    pub const NONE: Self = Self([0; 4]);
    pub const ALL: Self = Self([u64::MAX; 4]);

    fn of(bytes: impl IntoIterator<Item = u8>) -> Self {
        let mut set = Self::NONE;
        bytes.into_iter().for_each(|byte| set.0[usize::from(byte >> 6)] |= 1 << (byte & 63));
        set
    }

    /// The bytes that a unit of `set` can start with.
    pub fn leading(set: &CharSet) -> Self {
        let lead = |unit: u32| match unit {
            ..0x80 => unit as u8,
            0x80..0x800 => 0xc0 | (unit >> 6) as u8,
            0x800..0x10000 => 0xe0 | (unit >> 12) as u8,
            _ => 0xf0 | (unit >> 18) as u8,
        };
        set.ranges().iter().fold(Self::NONE, |bytes, &(low, high)| {
            let has_surrogates = low < 0xe000 && high >= 0xd800;
            let halves =
                if has_surrogates { Self::span(0x80, 0xbf) | Self::span(0xf0, 0xf4) } else { Self::NONE };
            bytes | halves | Self::span(lead(low), lead(high))
        })
    }

    fn span(low: u8, high: u8) -> Self {
        let below = |end: u32, word: usize| !u64::MAX.unbounded_shl(end.saturating_sub(64 * word as u32));
        Self(std::array::from_fn(|word| below(u32::from(high) + 1, word) & !below(low.into(), word)))
    }

    #[inline(always)]
    pub fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 != 0
    }
}

impl BitOr for ByteSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl BitAnd for ByteSet {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

/// The next bytes with which a node can match, going forward. Both sets may be too large, never too small.
#[derive(Clone, Copy)]
pub(super) struct First {
    /// When it takes some text.
    pub taking: ByteSet,
    /// When it takes none.
    passing: ByteSet,
}

impl First {
    const EMPTY: Self = Self { taking: ByteSet::NONE, passing: ByteSet::ALL };
    const NEVER: Self = Self { taking: ByteSet::NONE, passing: ByteSet::NONE };
    pub const UNKNOWN: Self = Self { taking: ByteSet::ALL, passing: ByteSet::ALL };

    pub fn of(node: &Node) -> Self {
        let passing = |passing| Self { passing, ..Self::NEVER };
        match node {
            Node::Literal(text) => Self { taking: ByteSet::of(text.bytes().take(1)), ..Self::NEVER },
            Node::Set(set) => Self { taking: ByteSet::leading(set), ..Self::NEVER },
            Node::Sequence(nodes) => {
                let mut first = Self::EMPTY;
                for next in nodes.iter().map(Self::of) {
                    first = Self { taking: first.then(next.taking), passing: first.passing & next.passing };
                    if first.passing == ByteSet::NONE {
                        break;
                    }
                }
                first
            }
            Node::Alternatives(nodes) => nodes.iter().map(Self::of).fold(Self::NEVER, Self::or),
            Node::Group(_, body) => Self::of(body),
            Node::Repeat(repeat) if repeat.min == 0 => Self::of(&repeat.body).or(Self::EMPTY),
            Node::Repeat(repeat) => Self::of(&repeat.body),
            Node::Assertion(Assertion::TextEnd) => passing(ByteSet::of([END])),
            Node::Assertion(Assertion::LineEnd) => passing(ByteSet::of([END, b'\n', b'\r', 0xe2])),
            Node::Look { behind: false, negated: false, body } => passing(Self::of(body).then(ByteSet::ALL)),
            Node::Assertion(_) | Node::Look { .. } => Self::EMPTY,
            Node::Backreference { .. } => Self::UNKNOWN,
        }
    }

    fn or(self, other: Self) -> Self {
        Self { taking: self.taking | other.taking, passing: self.passing | other.passing }
    }

    /// The next bytes with which the node can match when what follows it needs one of `follow`.
    pub fn then(self, follow: ByteSet) -> ByteSet {
        self.taking | self.passing & follow
    }
}
