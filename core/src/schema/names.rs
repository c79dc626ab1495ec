//! A list of byte strings that can be searched quickly: property names, or the members of an enum.

use std::cmp::Ordering;

use crate::json::Value;
use crate::sort::sort_by;

/// Up to this many names, looking at each is quicker than a binary search.
const SHORT: usize = 8;

#[derive(Debug, Default)]
pub(super) struct Names {
    bytes: Vec<u8>,
    /// Where each name lies in `bytes`.
    spans: Vec<[u32; 2]>,
    /// The indices in order of name; empty for a short list.
    sorted: Vec<u32>,
}

impl Names {
    /// Appends the name that `write` spells. Call [`Self::sort`] before the next search.
    pub(super) fn push_with(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.bytes.len() as u32;
        write(&mut self.bytes);
        self.spans.push([start, self.bytes.len() as u32]);
    }

    pub(super) fn push(&mut self, name: &[u8]) {
        self.push_with(|bytes| bytes.extend_from_slice(name));
    }

    pub(super) fn sort(&mut self) {
        if self.spans.len() > SHORT {
            self.sorted = self.order();
        }
    }

    fn order(&self) -> Vec<u32> {
        let mut order: Vec<u32> = (0..self.spans.len() as u32).collect();
        sort_by(&mut order, |&a, &b| compare(self.get(a as usize), self.get(b as usize)));
        order
    }

    #[inline]
    fn get(&self, index: usize) -> &[u8] {
        let [start, end] = self.spans[index];
        &self.bytes[start as usize..end as usize]
    }

    /// The index of a name. `hint` is tried first, and may be out of range.
    #[inline(always)]
    pub(super) fn find(&self, name: &[u8], hint: usize) -> Option<usize> {
        if hint < self.spans.len() && same(self.get(hint), name) { Some(hint) } else { self.search(name) }
    }

    /// As [`Self::find`], for the text of a string.
    #[inline(always)]
    pub(super) fn find_text(&self, string: Value<'_>, hint: usize) -> Option<usize> {
        if string.is_escaped() {
            self.search_escaped(string)
        } else {
            self.find(string.spelling_bytes(), hint)
        }
    }

    #[cold]
    fn search_escaped(&self, string: Value<'_>) -> Option<usize> {
        self.search(&string.text_bytes())
    }

    #[inline(never)]
    pub(super) fn search(&self, name: &[u8]) -> Option<usize> {
        if self.sorted.is_empty() {
            return (0..self.spans.len()).find(|&index| same(self.get(index), name));
        }
        let place = self.sorted.binary_search_by(|&index| compare(self.get(index as usize), name));
        place.ok().map(|place| self.sorted[place] as usize)
    }

    /// The first name that repeats an earlier one, as the earlier index and its own.
    pub(super) fn first_repeat(&self) -> Option<(usize, usize)> {
        let order = self.order();
        let neighbours = order.windows(2).map(|pair| (pair[0] as usize, pair[1] as usize));
        neighbours.filter(|&(a, b)| same(self.get(a), self.get(b))).min_by_key(|&(_, later)| later)
    }
}

fn compare(a: &[u8], b: &[u8]) -> Ordering {
    a.len().cmp(&b.len()).then_with(|| a.cmp(b))
}

/// As `==`, which in WebAssembly is a call to a loop over bytes. Most names take two loads instead.
#[inline(always)]
fn same(a: &[u8], b: &[u8]) -> bool {
    fn same_ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    a.len() == b.len()
        && match a.len() {
            2..4 => same_ends::<2>(a, b),
            4..8 => same_ends::<4>(a, b),
            8..=16 => same_ends::<8>(a, b),
            _ => a == b,
        }
}
