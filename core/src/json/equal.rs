//! Equality of JSON values: numbers by value, strings by text, objects whatever their members' order.

use std::borrow::Cow;

use super::{Decimal, Kind, Value, string};
use crate::sort::sort;

impl<'a> Value<'a> {
    /// Whether two values, of any documents, are the same JSON value. Of repeated keys the last counts.
    pub fn equals(self, other: Value<'_>) -> bool {
        match self.kind() {
            kind if kind != other.kind() => false,
            Kind::Array | Kind::Object => self.identity() == other.identity(),
            Kind::Number => Decimal::parse(self.spelling()) == Decimal::parse(other.spelling()),
            _ => self.text_bytes() == other.text_bytes(),
        }
    }

    /// Bytes that two values share exactly when they are [equal](Self::equals): a key to sort or hash by.
    pub(crate) fn identity(self) -> Vec<u8> {
        let mut out = Vec::new();
        self.write_identity(&mut out);
        out
    }

    /// Appends the [identity](Self::identity).
    pub(crate) fn write_identity(self, out: &mut Vec<u8>) {
        // No UTF-8 holds this byte.
        const END: u8 = 0xff;
        out.push(self.kind() as u8);
        match self.kind() {
            Kind::Array => self.items().for_each(|item| item.write_identity(out)),
            Kind::Object => {
                for (key, value) in self.distinct_members() {
                    out.push(Kind::String as u8);
                    out.extend_from_slice(&key);
                    out.push(END);
                    value.write_identity(out);
                }
            }
            Kind::Number => {
                let number = Decimal::parse(self.spelling());
                out.extend(number.digits());
                out.push(if number.is_negative() { b'-' } else { b'+' });
                out.extend_from_slice(itoa::Buffer::new().format(number.scale()).as_bytes());
            }
            _ => out.extend_from_slice(&self.text_bytes()),
        }
        out.push(END);
    }

    /// An object's members in an order that only their keys decide, with only the last of each repeated key.
    pub(crate) fn distinct_members(self) -> Vec<(Cow<'a, [u8]>, Self)> {
        let members: Vec<_> = self.members().collect();
        let mut keys: Vec<_> =
            members.iter().enumerate().map(|(at, (key, _))| (key.text_bytes(), at)).collect();
        sort(&mut keys);
        keys.reverse();
        keys.dedup_by(|a, b| a.0 == b.0);
        keys.into_iter().map(|(key, at)| (key, members[at].1)).collect()
    }

    /// The bytes of [`text`](Self::text), except that each lone surrogate keeps three bytes of its own.
    #[inline]
    pub(crate) fn text_bytes(self) -> Cow<'a, [u8]> {
        if self.is_escaped() {
            unescape_exactly(self.spelling()).into()
        } else {
            self.spelling_bytes().into()
        }
    }
}

fn unescape_exactly(mut spelling: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(spelling.len());
    while let Some(backslash) = spelling.find('\\') {
        let (plain, escaped) = spelling.split_at(backslash);
        bytes.extend_from_slice(plain.as_bytes());
        let (character, len) = string::decode_escape(escaped);
        if let Some(character) = character {
            bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes());
        } else if let Ok(unit) = u16::from_str_radix(&escaped[2..len], 16) {
            bytes.extend([0xed, 0x80 | (unit >> 6 & 0x3f) as u8, 0x80 | (unit & 0x3f) as u8]);
        }
        spelling = &escaped[len..];
    }
    bytes.extend_from_slice(spelling.as_bytes());
    bytes
}
