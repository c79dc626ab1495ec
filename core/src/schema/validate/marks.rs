//! A set of small indices that allocates only past the first 64.

#[derive(Default)]
pub(super) struct Marks {
    first: u64,
    rest: Vec<u64>,
}

impl Marks {
    /// Adds an index, and says whether it is new.
    #[inline]
    pub(super) fn insert(&mut self, index: usize) -> bool {
        let word = if index < 64 { &mut self.first } else { self.later_word(index / 64 - 1) };
        let bit = 1 << (index % 64);
        std::mem::replace(word, *word | bit) & bit == 0
    }

    #[cold]
    fn later_word(&mut self, at: usize) -> &mut u64 {
        self.rest.resize(self.rest.len().max(at + 1), 0);
        &mut self.rest[at]
    }

    pub(super) fn contains(&self, index: usize) -> bool {
        let word = if index < 64 { Some(&self.first) } else { self.rest.get(index / 64 - 1) };
        word.is_some_and(|word| word >> (index % 64) & 1 != 0)
    }

    pub(super) fn add_all(&mut self, other: &Self) {
        self.first |= other.first;
        for (at, word) in other.rest.iter().enumerate() {
            *self.later_word(at) |= word;
        }
    }
}
