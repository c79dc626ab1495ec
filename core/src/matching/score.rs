//! How alike a query and a name are, out of 10,000. The tiers lie a default margin apart.

use super::distance::Positions;
use super::fold::{fold, fold_into};
use super::slip::{MAX_EDITS, slip, words_of};
use crate::limits::MAX_QUERY_BYTES;
use crate::{Error, Result};

pub(super) const EXACT: u32 = 10_000;
/// Only case, separators or padding differ.
pub(super) const SAME: u32 = 9_900;
const SLIP: u32 = 9_400;
pub(super) const DOUBLE_SLIP: u32 = 8_800;
/// One edit away, but perhaps another word.
const NEIGHBOUR: u32 = 8_300;
/// The most for any other likeness.
const ALIKE: u32 = 7_800;

/// A query, ready to be compared with many names without allocating.
pub(super) struct Query<'a> {
    text: &'a str,
    folded: String,
    positions: Positions,
    words: Vec<&'a str>,
    letters: usize,
    soundex: Option<[u8; 4]>,
    /// The name that is being compared, folded.
    name: String,
}

#[derive(Clone, Copy)]
pub(super) struct Likeness {
    pub(super) score: u32,
    /// The edits between the folded forms, if they are few enough for a slip.
    pub(super) edits: Option<usize>,
}

impl<'a> Query<'a> {
    pub(super) fn new(text: &'a str, english_phonetics: bool) -> Result<Self> {
        if text.len() > MAX_QUERY_BYTES {
            return Err(Error::too_large("the query", text.len(), MAX_QUERY_BYTES));
        }
        let (folded, words) = (fold(text), words_of(text).collect::<Vec<_>>());
        let (positions, soundex) = (Positions::new(&folded), soundex(&folded).filter(|_| english_phonetics));
        let letters = words.iter().map(|word| word.len()).sum();
        Ok(Self { text, folded, positions, words, letters, soundex, name: String::new() })
    }

    pub(super) fn likeness(&mut self, name: &str) -> Likeness {
        fold_into(name, &mut self.name);
        if self.name == self.folded {
            return Likeness { score: if name == self.text { EXACT } else { SAME }, edits: Some(0) };
        }
        let (distances, len) = (self.positions.distances(&self.name), self.positions.len());
        let edits = match self.positions.is_windowed() {
            true if distances.whole <= 2 * MAX_EDITS
                && self.name.len().abs_diff(self.folded.len()) <= 4 * MAX_EDITS =>
            {
                strsim::osa_distance(&self.folded, &self.name)
            }
            true => usize::MAX,
            false => distances.whole,
        };
        let longer = len.max(distances.name_len);
        let score = if edits <= MAX_EDITS && slip(self.text, name) {
            if edits == 1 { SLIP } else { DOUBLE_SLIP }
        } else if edits == 1 && longer > 2 {
            NEIGHBOUR
        } else {
            let spelling = share(ALIKE, longer - distances.whole, longer);
            // A part counts for more, the more of the name it is.
            let part = share(
                ALIKE * 2 / 3 + share(ALIKE / 4, len, longer),
                len.saturating_sub(2 * distances.part),
                len,
            );
            let score = spelling.max(part).max(self.shared_words(name, ALIKE));
            if self.sounds_like(&self.name) { score + (ALIKE - score) / 8 } else { score }
        };
        Likeness { score, edits: (edits <= MAX_EDITS).then_some(edits) }
    }

    /// The share of `whole` for the letters of both that lie in common words, in any order.
    pub(super) fn shared_words(&self, name: &str, whole: u32) -> u32 {
        let (mut shared, mut letters, mut taken) = (0, self.letters, 0_u64);
        for word in words_of(name) {
            letters += word.len();
            let is_twin =
                |&(index, own): &(usize, &&str)| own.eq_ignore_ascii_case(word) && taken >> index & 1 == 0;
            if let Some((index, _)) = self.words.iter().take(64).enumerate().find(is_twin) {
                (shared, taken) = (shared + 2 * word.len(), taken | 1 << index);
            }
        }
        share(whole, shared, letters)
    }

    pub(super) fn sounds_like(&self, folded: &str) -> bool {
        self.soundex
            .is_some_and(|own| folded.as_bytes().first() == Some(&own[0]) && soundex(folded) == Some(own))
    }
}

pub(super) fn share(whole: u32, part: usize, of: usize) -> u32 {
    (u64::from(whole) * part as u64).checked_div(of as u64).unwrap_or(0) as u32
}

/// American Soundex, of a folded name that has only English letters.
fn soundex(name: &str) -> Option<[u8; 4]> {
    let digit = |letter: u8| b"0123012-02245501262301-202"[usize::from(letter - b'a')];
    let first = name.bytes().next().filter(|_| name.bytes().all(|byte| byte.is_ascii_lowercase()))?;
    let (mut code, mut len, mut last) = ([first, b'0', b'0', b'0'], 1, digit(first));
    for next in name.bytes().skip(1).map(digit).filter(|&next| next != b'-') {
        if next != last && next != b'0' && len < code.len() {
            (code[len], len) = (next, len + 1);
        }
        last = next;
    }
    Some(code)
}

#[test]
fn soundex_gives_the_published_codes() {
    for (name, code) in
        [("robert", b"r163"), ("ashcraft", b"a261"), ("tymczak", b"t522"), ("pfister", b"p236")]
    {
        assert_eq!(soundex(name), Some(*code), "{name}");
    }
}
