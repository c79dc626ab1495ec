//! What follows a backslash in a pattern.

use super::parse::{Parsed, Parser};
use super::property;
use super::set::{CharSet, DIGITS, SPACES, WORD};
use crate::unicode::is_in;

/// What can stand in a class.
pub(super) enum Member {
    Unit(u32),
    Set(CharSet),
}

impl Member {
    pub fn add_to(&self, ranges: &mut Vec<(u32, u32)>) {
        match self {
            Self::Unit(unit) => ranges.push((*unit, *unit)),
            Self::Set(set) => ranges.extend(set.ranges()),
        }
    }
}

const BAD_ESCAPE: &str = "this escape is not allowed under the u flag";

impl Parser<'_> {
    /// The groups that `\1` or `\k<name>` refers to, if one of those comes next.
    pub(super) fn backreference(&mut self) -> Parsed<Option<Vec<usize>>> {
        let start = self.at;
        if self.peek() != Some('\\') || !self.rest()[1..].starts_with(|c| matches!(c, '1'..='9' | 'k')) {
            return Ok(None);
        }
        self.has_references = true;
        self.at += 1;
        if let Some(number) = self.decimal() {
            let exists = self.known.as_ref().is_none_or(|groups| number as usize <= groups.count);
            return match exists {
                true => Ok(Some(vec![number as usize])),
                false if self.flags.unicode => Err("there is no group with this number"),
                false => Ok(self.rewind(start)),
            };
        }
        if !self.k_is_reference() {
            return Ok(self.rewind(start));
        }
        if !self.eat("k<") {
            return Err(r"\k goes on with <name>");
        }
        let name = self.group_name()?;
        let numbers = self.known.as_ref().map_or(Some(vec![0]), |groups| groups.names.get(&name).cloned());
        numbers.map(Some).ok_or("there is no group with this name")
    }

    fn k_is_reference(&self) -> bool {
        self.flags.unicode || self.known.as_ref().is_some_and(|groups| !groups.names.is_empty())
    }

    /// A name and the `>` after it.
    pub(super) fn group_name(&mut self) -> Parsed<String> {
        let mut name = String::new();
        while name.is_empty() || !self.eat(">") {
            let next = if self.eat(r"\u") {
                self.code_point_escape().and_then(char::from_u32)
            } else {
                self.peek().inspect(|c| self.at += c.len_utf8())
            };
            let allowed = |&c: &char| match c {
                '$' | '_' => true,
                _ if c.is_ascii() => c.is_ascii_alphabetic() || !name.is_empty() && c.is_ascii_digit(),
                _ if name.is_empty() => is_in(c, "binary", "ID_Start"),
                _ => is_in(c, "binary", "ID_Continue"),
            };
            name.push(next.filter(allowed).ok_or("a group's name is an identifier, and ends with '>'")?);
        }
        Ok(name)
    }

    /// Any other escape, after its backslash.
    pub(super) fn escape(&mut self, in_class: bool) -> Parsed<Member> {
        let letter = self.peek().ok_or("the pattern ends with a backslash")?;
        let set = match letter.to_ascii_lowercase() {
            'd' => CharSet::new(DIGITS),
            's' => CharSet::new(SPACES),
            'w' => self.in_any_case(CharSet::new(WORD)),
            'p' if self.flags.unicode => self.property()?,
            _ => return self.unit_escape(letter, in_class).map(Member::Unit),
        };
        self.at += 1;
        Ok(Member::Set(if letter.is_ascii_uppercase() { set.complement() } else { set }))
    }

    /// Reads `p{…}` up to its closing brace.
    fn property(&mut self) -> Parsed<CharSet> {
        let braced = self.rest()[1..].strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (name, _) = braced.ok_or(r"\p goes on with {name}")?;
        let set = property::lookup(name).ok_or("there is no such Unicode property")?;
        self.at += "p{".len() + name.len();
        Ok(set)
    }

    fn unit_escape(&mut self, letter: char, in_class: bool) -> Parsed<u32> {
        let (start, unicode) = (self.at, self.flags.unicode);
        let itself = self.next_unit().unwrap_or_default();
        let after = self.at;
        let meaning = match letter {
            'b' => Some(0x8),
            't' => Some(0x9),
            'n' => Some(0xa),
            'v' => Some(0xb),
            'f' => Some(0xc),
            'r' => Some(0xd),
            'x' => self.digits(16, 2),
            'u' if unicode => self.code_point_escape(),
            'u' => self.digits(16, 4),
            'c' => match self.peek() {
                Some('a'..='z' | 'A'..='Z') => self.next_unit().map(|unit| unit % 32),
                Some('0'..='9' | '_') if in_class && !unicode => self.next_unit().map(|unit| unit % 32),
                _ if unicode => None,
                _ => self.rewind(start).or(Some('\\' as u32)),
            },
            '0' if !matches!(self.peek(), Some('0'..='9')) => Some(0),
            '0'..='7' if !unicode => {
                self.at = start;
                (1..=if letter < '4' { 3 } else { 2 }).rev().find_map(|count| self.digits(8, count))
            }
            'k' if self.k_is_reference() => return Err(r"\k cannot stand in a class"),
            _ => (r"^$\.*+?()[]{}|/".contains(letter) || in_class && letter == '-').then_some(itself),
        };
        self.has_references |= letter == 'k';
        meaning.or_else(|| self.rewind(after)).or((!unicode).then_some(itself)).ok_or(BAD_ESCAPE)
    }

    /// After `\u`: `{…}`, four digits, or two such escapes that make a surrogate pair.
    fn code_point_escape(&mut self) -> Option<u32> {
        if self.eat("{") {
            let value = self.digits(16, self.rest().find('}')?)?;
            return (self.eat("}") && value <= char::MAX as u32).then_some(value);
        }
        let first = self.digits(16, 4)?;
        let after = self.at;
        if (0xd800..0xdc00).contains(&first)
            && self.eat(r"\u")
            && let Some(low @ 0xdc00..0xe000) = self.digits(16, 4)
        {
            return Some(0x10000 + ((first - 0xd800) << 10) + (low - 0xdc00));
        }
        self.at = after;
        Some(first)
    }

    /// Exactly `count` digits, or else nothing is read.
    fn digits(&mut self, radix: u32, count: usize) -> Option<u32> {
        let digits = self.rest().get(..count).filter(|digits| !digits.starts_with('+'))?;
        u32::from_str_radix(digits, radix).ok().inspect(|_| self.at += count)
    }
}
