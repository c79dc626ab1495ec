//! The `type` keyword, as a set.

use std::ops::{BitAnd, BitOr};

use crate::json::{Decimal, Kind, Value};

/// A set of JSON types. [`Self::NUMBER`] contains [`Self::INTEGER`], so `&` and `|` do what they should.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Types(u8);

impl Types {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const NULL: Self = Self::of(Kind::Null);
    pub(crate) const BOOLEAN: Self = Self::of(Kind::Boolean);
    pub(crate) const INTEGER: Self = Self(1 << 6);
    pub(crate) const NUMBER: Self = Self::of(Kind::Number);
    pub(crate) const STRING: Self = Self::of(Kind::String);
    pub(crate) const ARRAY: Self = Self::of(Kind::Array);
    pub(crate) const OBJECT: Self = Self::of(Kind::Object);
    pub(crate) const ALL: Self = Self(0x7f);

    const NAMED: [(&str, Self); 7] = [
        ("string", Self::STRING),
        ("object", Self::OBJECT),
        ("array", Self::ARRAY),
        ("number", Self::NUMBER),
        ("integer", Self::INTEGER),
        ("boolean", Self::BOOLEAN),
        ("null", Self::NULL),
    ];

    /// Every value of a kind.
    pub(crate) const fn of(kind: Kind) -> Self {
        Self(1 << kind as u8 | if matches!(kind, Kind::Number) { Self::INTEGER.0 } else { 0 })
    }

    pub(super) fn named(name: &str) -> Option<Self> {
        Self::NAMED.iter().find(|(known, _)| *known == name).map(|&(_, types)| types)
    }

    pub(crate) fn names(self) -> impl Iterator<Item = &'static str> {
        let shown =
            move |types| self.contains(types) && (types != Self::INTEGER || !self.contains(Self::NUMBER));
        Self::NAMED.into_iter().filter(move |&(_, types)| shown(types)).map(|(name, _)| name)
    }

    /// The rest of the set. Numbers without integers are fractions, which only [`Self::allows`] tells apart.
    pub(crate) fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    /// Whether all of `other` is in the set.
    #[inline]
    pub(crate) fn contains(self, other: Self) -> bool {
        self & other == other
    }

    /// Whether some values of a kind are in the set.
    #[inline]
    pub(crate) fn allows(self, kind: Kind) -> bool {
        self & Self::of(kind) != Self::NONE
    }

    /// Whether a value is of one of the types. `1.0` is an integer.
    #[inline(always)]
    pub(crate) fn admits(self, value: Value<'_>) -> bool {
        self.0 >> value.kind() as u8 & 1 != 0
            || value.kind() == Kind::Number && self.contains(Self::INTEGER) && is_integer(value)
    }
}

#[inline(never)]
fn is_integer(number: Value<'_>) -> bool {
    number.spelling_bytes().iter().skip(1).all(u8::is_ascii_digit)
        || Decimal::parse(number.spelling()).is_integer()
}

impl BitAnd for Types {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl BitOr for Types {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
