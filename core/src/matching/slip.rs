//! Telling a spelling mistake from another word.

use super::{fold, words};
use crate::unicode::{decompose, is_combining_mark};

/// No slip is further than this from the name that was meant.
pub(super) const MAX_EDITS: usize = 2;

/// Whether `written` can only be a misspelling of `meant`.
pub(crate) fn slip(written: &str, meant: &str) -> bool {
    let (written_words, meant_words) = (split_words(written), split_words(meant));
    let name_len = fold(meant).len();
    let is_proper = meant.starts_with(char::is_uppercase) && meant.contains(char::is_lowercase);
    let is_code = name_len <= 4 && !meant.contains(char::is_lowercase);
    if is_code || !same_digits(written, meant) {
        return false;
    }
    if written_words.len() != meant_words.len() {
        // The words run together on one side, so a stray letter could be a word of its own: `table_a`.
        let has_short_word = |words: &[String]| words.iter().any(|word| word.len() < 3);
        return written_words.len().min(meant_words.len()) == 1
            && !has_short_word(&written_words)
            && !has_short_word(&meant_words)
            && !meant_words
                .iter()
                .any(|word| words::is_word(&remainder(&fold(written), word, &meant_words)))
            && word_slip(&fold(written), &fold(meant), name_len, is_proper);
    }
    let mut differing = written_words.iter().zip(&meant_words).filter(|(a, b)| a != b);
    differing.next().is_some_and(|(a, b)| word_slip(a, b, name_len, is_proper)) && differing.next().is_none()
}

/// What stands in `written` in place of `word`, if the other words of the name are all there.
fn remainder(written: &str, word: &String, words: &[String]) -> String {
    let at = words.iter().position(|other| std::ptr::eq(other, word)).unwrap_or_default();
    let rest = written.strip_prefix(&words[..at].concat());
    rest.and_then(|rest| rest.strip_suffix(&words[at + 1..].concat())).unwrap_or_default().to_owned()
}

fn same_digits(a: &str, b: &str) -> bool {
    a.chars().filter(|c| c.is_numeric()).eq(b.chars().filter(|c| c.is_numeric()))
}

/// The words of a name in any casing convention, in lower case.
pub(crate) fn split_words(name: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut after_lower = false;
    for character in name.chars() {
        let is_separator = character.is_whitespace() || "_-.:/".contains(character);
        if is_separator || after_lower && character.is_uppercase() {
            words.push(String::new());
        }
        if let Some(word) = words.last_mut().filter(|_| !is_separator) {
            word.extend(character.to_lowercase());
        }
        after_lower = character.is_lowercase();
    }
    words.retain(|word| !word.is_empty());
    words
}

fn word_slip(written: &str, meant: &str, name_len: usize, is_proper: bool) -> bool {
    let unaccented =
        |word: &str| decompose(word).chars().filter(|&c| !is_combining_mark(c)).collect::<String>();
    let (written, meant) = (unaccented(written), unaccented(meant));
    // In other scripts one character is a word, and among symbols each has a meaning.
    if ![&written, &meant].iter().all(|word| word.bytes().all(|byte| byte.is_ascii_alphanumeric())) {
        return false;
    }
    if written == meant || words::are_variants(&written, &meant) {
        return true;
    }
    if words::is_word(&written) || meant.len() < 3 || name_len < 4 {
        return false;
    }
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    let prefix = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (written_rest, meant_rest) = (&written[prefix..], &meant[prefix..]);
    let suffix = written_rest.iter().rev().zip(meant_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    // The front of a word is where English negates it, and where a different word most often differs.
    let at_front = prefix == 0;
    match (&written_rest[..written_rest.len() - suffix], &meant_rest[..meant_rest.len() - suffix]) {
        ([a, b], [c, d]) if a == d && b == c => true,
        ([], [lost]) => name_len >= 5 && !(at_front && (*lost == b'a' || is_proper)),
        ([extra], []) => prefix > 0 && (!is_proper || written[prefix - 1] == *extra || suffix > 0),
        ([a], [b]) => !at_front && name_len >= 5 && (!is_proper || sounds_alike(*a, *b)),
        _ => meant.len() >= 8 && sound(written) == sound(meant),
    }
}

fn sounds_alike(a: u8, b: u8) -> bool {
    [&b"aeiouy"[..], b"ck", b"csz"].iter().any(|group| group.contains(&a) && group.contains(&b))
}

/// A word without what spelling most often gets wrong: doubled letters, a silent h and the inner vowels'
/// exact choice. The first five letters' vowels are kept, since `inter` and `intra` differ there.
fn sound(word: &[u8]) -> Vec<u8> {
    let mut sound: Vec<u8> = word.iter().copied().filter(|&letter| letter != b'h').collect();
    sound.dedup();
    let inner = sound.len().saturating_sub(1);
    for letter in sound.iter_mut().take(inner).skip(5).filter(|letter| b"aeiouy".contains(letter)) {
        *letter = b'a';
    }
    sound
}
