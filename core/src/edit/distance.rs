//! Approximate search by Myers' bit-parallel edit distance, in blocks of 64 characters.

use std::ops::Range;

use super::lines::splits_word;
use crate::recover::Budget;

/// The places of a text that are closest to a needle.
pub(super) struct Closest {
    /// In characters inserted, removed or replaced.
    pub distance: usize,
    pub places: Vec<Range<usize>>,
}

/// Up to `most` places, if any is within `bound`. They mean nothing once the budget is spent.
pub(super) fn closest(
    text: &str,
    needle: &str,
    bound: usize,
    most: usize,
    budget: &Budget,
) -> Option<Closest> {
    let (mut distance, mut ends) = (bound, Vec::<Vec<usize>>::new());
    let characters =
        text.char_indices().map(|(offset, character)| (offset + character.len_utf8(), character));
    Pattern::new(needle.chars(), budget)?.scan(characters, bound, false, budget, |end, found| {
        if found < distance {
            (distance, ends) = (found, Vec::new());
        }
        let places = ends.len();
        match ends.last_mut() {
            _ if found > distance => {}
            // Ends that are so close are one place, with its last characters read in another way.
            Some(place) if text[place[0]..end].chars().nth(2 * distance).is_none() => place.push(end),
            _ if places < most => ends.push(vec![end]),
            _ => {}
        }
    });
    let backwards = Pattern::new(needle.chars().rev(), budget)?;
    let place = |ends: Vec<usize>| {
        let last = |end: usize| text[..end].chars().next_back();
        let end =
            ends.into_iter().max_by_key(|&end| neatness(text, end, last(end), needle.chars().next_back()))?;
        let (before, mut starts) =
            (text[..end].char_indices().rev().take(backwards.len + distance), Vec::new());
        backwards.scan(before, distance, true, budget, |start, _| starts.push(start));
        let first = |start: usize| text[start..].chars().next();
        Some(
            starts
                .into_iter()
                .max_by_key(|&start| neatness(text, start, first(start), needle.chars().next()))?
                ..end,
        )
    };
    let places: Vec<_> = ends.into_iter().filter_map(place).collect();
    (!places.is_empty()).then_some(Closest { distance, places })
}

/// Among equally distant edges of a place, the best takes no stray white space and cuts no word.
fn neatness(text: &str, edge: usize, inside: Option<char>, wanted: Option<char>) -> [bool; 3] {
    let is_space = |character: Option<char>| character.is_some_and(char::is_whitespace);
    [is_space(inside) == is_space(wanted), !splits_word(text, edge), inside == wanted]
}

struct Pattern {
    len: usize,
    /// Its characters beyond ASCII, in order.
    others: Vec<char>,
    /// For each of ASCII, `others` and the rest, a row of blocks with a bit set where the pattern has it.
    rows: Vec<u64>,
}

/// Part of a column of the table of distances, as the steps up and down from each cell to the next.
#[derive(Clone, Copy)]
struct Block {
    up: u64,
    down: u64,
    /// The distance in its last cell.
    distance: usize,
}

impl Pattern {
    fn new(characters: impl Iterator<Item = char> + Clone, budget: &Budget) -> Option<Self> {
        let mut others: Vec<_> = characters.clone().filter(|character| !character.is_ascii()).collect();
        others.sort_unstable();
        others.dedup();
        let len = characters.clone().count();
        let words = (129 + others.len()).checked_mul(len.div_ceil(64))?;
        if len == 0 || !budget.spend(words.saturating_mul(8)) {
            return None;
        }
        let mut pattern = Self { len, others, rows: vec![0; words] };
        for (index, character) in characters.enumerate() {
            let row = pattern.row(character);
            pattern.rows[row + index / 64] |= 1 << (index % 64);
        }
        Some(pattern)
    }

    #[inline]
    fn row(&self, character: char) -> usize {
        let other = || 128 + self.others.binary_search(&character).unwrap_or(self.others.len());
        (if character.is_ascii() { character as usize } else { other() }) * self.len.div_ceil(64)
    }

    /// Tells the offset and the distance of each match within `bound`. Only the blocks that can still hold one
    /// are worked out, so a long pattern costs little more than a short one.
    fn scan(
        &self,
        text: impl Iterator<Item = (usize, char)>,
        bound: usize,
        is_anchored: bool,
        budget: &Budget,
        mut found: impl FnMut(usize, usize),
    ) {
        let count = self.len.div_ceil(64);
        let height = |index: usize| (self.len - index * 64).min(64);
        let fresh = |index: usize, above: usize| Block { up: !0, down: 0, distance: above + height(index) };
        let mut blocks: Vec<_> =
            (0..count.min(bound / 64 + 1)).map(|index| fresh(index, index * 64)).collect();
        for (offset, character) in text {
            let (row, last) = (&self.rows[self.row(character)..], blocks[blocks.len() - 1].distance);
            if last <= bound && blocks.len() < count {
                blocks.push(fresh(blocks.len(), last));
            }
            let mut carry = (u64::from(is_anchored), 0);
            for (index, block) in blocks.iter_mut().enumerate() {
                carry = block.advance(row[index], carry, height(index) - 1);
            }
            if !budget.spend(blocks.len()) {
                return;
            }
            while blocks.len() > 1 && blocks[blocks.len() - 1].distance >= bound + 64 {
                blocks.pop();
            }
            if let Some(block) = blocks.get(count - 1).filter(|block| block.distance <= bound) {
                found(offset, block.distance);
            }
        }
    }
}

impl Block {
    /// Moves on by one character. The carry says whether the cell above, and then its own last cell, went up or
    /// down.
    #[inline]
    fn advance(&mut self, equal: u64, (carry_up, carry_down): (u64, u64), last: usize) -> (u64, u64) {
        let (vertical, equal) = (equal | self.down, equal | carry_down);
        let horizontal = ((equal & self.up).wrapping_add(self.up) ^ self.up) | equal;
        let (rises, falls) = (self.down | !(horizontal | self.up), self.up & horizontal);
        let carry = (rises >> last & 1, falls >> last & 1);
        self.distance = self.distance + carry.0 as usize - carry.1 as usize;
        let (rises, falls) = (rises << 1 | carry_up, falls << 1 | carry_down);
        (self.up, self.down) = (falls | !(vertical | rises), rises & vertical);
        carry
    }
}
