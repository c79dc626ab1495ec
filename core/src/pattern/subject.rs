//! Reading UTF-8 text in the units that a pattern sees.

use std::ops::Range;

use super::case;
use super::first::END;
use super::tree::Assertion;

#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub bytes: &'a [u8],
    pub unicode: bool,
}

impl Subject<'_> {
    /// The byte at an offset, or [`END`].
    #[inline(always)]
    pub fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(END)
    }

    /// Whether a unit starts here, or the text ends.
    #[inline(always)]
    pub fn is_boundary(&self, at: usize) -> bool {
        self.byte(at) & 0xc0 != 0x80 || !self.unicode && at >= 2 && self.bytes[at - 2] >= 0xf0
    }

    /// The unit at a boundary, and where it ends.
    #[inline(always)]
    pub fn after(&self, at: usize) -> Option<(u32, usize)> {
        let lead = *self.bytes.get(at)?;
        Some(if lead < 0x80 { (lead.into(), at + 1) } else { self.decode(lead.into(), at) })
    }

    #[inline]
    fn decode(&self, lead: u32, at: usize) -> (u32, usize) {
        let bits = |offset: usize| u32::from(self.byte(at + offset) & 0x3f);
        match lead {
            ..0xc0 => (0xdc00 | (lead & 0xf) << 6 | bits(1), at + 2),
            0xc0..0xe0 => ((lead & 0x1f) << 6 | bits(1), at + 2),
            0xe0..0xf0 => ((lead & 0xf) << 12 | bits(1) << 6 | bits(2), at + 3),
            _ => {
                let point = (lead & 0x7) << 18 | bits(1) << 12 | bits(2) << 6 | bits(3);
                if self.unicode { (point, at + 4) } else { (0xd7c0 + (point >> 10), at + 2) }
            }
        }
    }

    /// The unit that ends at a boundary, and where it starts.
    #[inline]
    pub fn before(&self, at: usize) -> Option<(u32, usize)> {
        if let byte @ ..0x80 = *self.bytes.get(at.checked_sub(1)?)? {
            return Some((byte.into(), at - 1));
        }
        let start = (0..at).rfind(|&start| self.is_boundary(start))?;
        Some((self.after(start)?.0, start))
    }

    #[inline(always)]
    pub fn step(&self, at: usize, backward: bool) -> Option<(u32, usize)> {
        if backward { self.before(at) } else { self.after(at) }
    }

    #[inline(always)]
    pub fn holds(&self, assertion: Assertion, at: usize) -> bool {
        let ends_line = |(unit, _)| matches!(unit, 0xa | 0xd | 0x2028 | 0x2029);
        match assertion {
            Assertion::TextStart => at == 0,
            Assertion::TextEnd => at == self.bytes.len(),
            Assertion::LineStart => self.before(at).is_none_or(ends_line),
            Assertion::LineEnd => self.after(at).is_none_or(ends_line),
            Assertion::WordBoundary { negated, ignore_case } => {
                self.is_word(self.before(at), ignore_case)
                    ^ self.is_word(self.after(at), ignore_case)
                    ^ negated
            }
        }
    }

    #[inline(always)]
    fn is_word(&self, unit: Option<(u32, usize)>, ignore_case: bool) -> bool {
        match unit {
            Some((0x30..=0x39 | 0x41..=0x5a | 0x5f | 0x61..=0x7a, _)) => true,
            // The long s and the Kelvin sign fold to ASCII letters.
            Some((0x17f | 0x212a, _)) => self.unicode && ignore_case,
            _ => false,
        }
    }

    /// Reads the units between `start` and `end` once more from `at`: where that ends, or how far it got.
    pub fn repeat(
        &self,
        Range { start, end }: Range<usize>,
        mut at: usize,
        ignore_case: bool,
        backward: bool,
    ) -> Result<usize, usize> {
        let (mut from, to) = if backward { (end, start) } else { (start, end) };
        while from != to {
            let (wanted, found) = self.step(from, backward).zip(self.step(at, backward)).ok_or(at)?;
            if wanted.0 != found.0 && !(ignore_case && case::same(wanted.0, found.0, self.unicode)) {
                return Err(at);
            }
            (from, at) = (wanted.1, found.1);
        }
        Ok(at)
    }
}
