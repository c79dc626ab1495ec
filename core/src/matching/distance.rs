//! Edit distances from one query to many names, a machine word at a time (Myers 1999, Hyyrö 2003).

/// A longer query is measured by its last characters, where names and paths differ most.
const WINDOW: usize = u64::BITS as usize;

/// Where each character stands in the query, as bits.
pub(super) struct Positions {
    ascii: [u64; 128],
    others: Vec<(char, u64)>,
    len: usize,
}

/// Insertions, deletions, substitutions and swaps of neighbours between the query and a name.
pub(super) struct Distances {
    pub(super) whole: usize,
    /// To the nearest part of the name.
    pub(super) part: usize,
    pub(super) name_len: usize,
}

/// One column of the table of distances, as the differences between its cells.
struct Column {
    rises: u64,
    falls: u64,
    diagonal: u64,
    distance: usize,
}

impl Column {
    /// `skipping` is what it costs to pass over a character in front of the match.
    #[inline(always)]
    fn advance(&mut self, matches: u64, matched_before: u64, last: u64, skipping: u64) {
        let swaps = (!self.diagonal & matches) << 1 & matched_before;
        self.diagonal =
            ((matches & self.rises).wrapping_add(self.rises) ^ self.rises) | matches | self.falls | swaps;
        let (up, down) = (self.falls | !(self.diagonal | self.rises), self.diagonal & self.rises);
        self.distance = self.distance + usize::from(up & last != 0) - usize::from(down & last != 0);
        let (up, down) = (up << 1 | skipping, down << 1);
        (self.rises, self.falls) = (down | !(self.diagonal | up), up & self.diagonal);
    }
}

impl Positions {
    pub(super) fn new(query: &str) -> Self {
        let mut positions = Self { ascii: [0; _], others: Vec::new(), len: 0 };
        for character in tail(query).chars() {
            let bit = 1 << positions.len;
            match positions.ascii.get_mut(character as usize) {
                Some(bits) => *bits |= bit,
                None => positions.others.push((character, bit)),
            }
            positions.len += 1;
        }
        positions
    }

    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// Whether the distances are those of the ends alone.
    pub(super) fn is_windowed(&self) -> bool {
        self.len == WINDOW
    }

    #[inline]
    fn of(&self, character: char) -> u64 {
        let rare = || self.others.iter().filter(|(other, _)| *other == character).map(|(_, bit)| bit).sum();
        self.ascii.get(character as usize).copied().unwrap_or_else(rare)
    }

    pub(super) fn distances(&self, name: &str) -> Distances {
        let name = if self.is_windowed() { tail(name) } else { name };
        let Some(last) = self.len.checked_sub(1).map(|index| 1 << index) else {
            return Distances { whole: name.chars().count(), part: 0, name_len: name.chars().count() };
        };
        let [mut whole, mut part] =
            [(); 2].map(|()| Column { rises: !0, falls: 0, diagonal: 0, distance: self.len });
        let (mut before, mut least, mut name_len) = (0, self.len, 0);
        for character in name.chars() {
            let matches = self.of(character);
            whole.advance(matches, before, last, 1);
            part.advance(matches, before, last, 0);
            (before, least, name_len) = (matches, least.min(part.distance), name_len + 1);
        }
        Distances { whole: whole.distance, part: least, name_len }
    }
}

fn tail(text: &str) -> &str {
    &text[text.char_indices().nth_back(WINDOW - 1).map_or(0, |(at, _)| at)..]
}

#[test]
fn agrees_with_the_plain_algorithm() {
    let word = |number: usize| -> String {
        (0..number % 7).map(|place| ['a', 'b', 'é'][number / 7 / 3_usize.pow(place as u32) % 3]).collect()
    };
    for (query, name) in (0..400).flat_map(|a| (0..200).map(move |b| (word(a * 13), word(b * 29)))) {
        let distances = Positions::new(&query).distances(&name);
        assert_eq!(distances.whole, strsim::osa_distance(&query, &name), "{query} and {name}");
        assert_eq!(distances.part == 0, name.contains(&query), "{query} in {name}");
    }
}
