//! Telling a spelling mistake from another word.

use super::{fold, words};
use crate::unicode::{decompose, is_combining_mark};

/// No slip is further than this from the name that was meant.
pub(super) const MAX_EDITS: usize = 2;

/// From this many characters on, a name is unlikely to come within a letter of another by chance.
const LONG_NAME: usize = 10;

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
        // A separator was lost or hit. A stray letter could be a word of its own: `table_a`.
        let is_stray = |word: &String| word.len() < 3 && !meant_words.contains(word);
        let folded = fold(written);
        let readings = || {
            (0..meant_words.len())
                .filter_map(|at| Some((remainder(&folded, at, &meant_words)?, &meant_words[at])))
        };
        return !written_words.iter().any(is_stray)
            && !readings().any(|(word, _)| words::is_word(word))
            && readings().any(|(word, meant)| word_slip(word, meant, name_len, is_proper));
    }
    let mut differing = written_words.iter().zip(&meant_words).filter(|(a, b)| a != b);
    differing.next().is_some_and(|(a, b)| word_slip(a, b, name_len, is_proper)) && differing.next().is_none()
}

/// What stands in `written` in place of one of the words, if the others are all there.
fn remainder<'a>(written: &'a str, at: usize, words: &[String]) -> Option<&'a str> {
    let rest = words[..at].iter().try_fold(written, |rest, word| rest.strip_prefix(word.as_str()))?;
    words[at + 1..].iter().try_rfold(rest, |rest, word| rest.strip_suffix(word.as_str()))
}

fn same_digits(a: &str, b: &str) -> bool {
    a.chars().filter(|c| c.is_numeric()).eq(b.chars().filter(|c| c.is_numeric()))
}

/// The words of a name in any casing convention.
pub(super) fn words_of(mut rest: &str) -> impl Iterator<Item = &str> {
    let is_separator =
        |character: char| character.is_whitespace() || matches!(character, '_' | '-' | '.' | ':' | '/');
    std::iter::from_fn(move || {
        let (word, mut after_lower) = (rest.trim_start_matches(is_separator), false);
        let end = word.find(|character: char| {
            is_separator(character)
                || std::mem::replace(&mut after_lower, character.is_lowercase()) && character.is_uppercase()
        });
        let (word, after) = word.split_at(end.unwrap_or(word.len()));
        rest = after;
        Some(word).filter(|word| !word.is_empty())
    })
}

fn split_words(name: &str) -> Vec<String> {
    words_of(name).map(|word| word.chars().flat_map(char::to_lowercase).collect()).collect()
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
    if words::is_word(&written)
        || name_len < 4
        || meant.len() < 3 && !(words::is_joint(&meant) && name_len >= LONG_NAME)
    {
        return false;
    }
    // Codes and numerals lie close together: `http` and `https`, `int32` and `uint32`, `ii` and `iii`.
    let is_code = |word: &str| {
        word.contains(|c: char| c.is_ascii_digit()) && word.len() <= 6
            || word.bytes().all(|byte| b"ivx".contains(&byte))
    };
    let is_short_code = name_len <= 5
        && words::is_unspeakable(&meant)
        && written.len().max(meant.len()) > 4
        && !words::is_word(&meant);
    if is_code(&meant) || is_short_code {
        return false;
    }
    // The bolder edits need more evidence: a spelling that English does not have, or a long name.
    let is_evident = !is_proper && (name_len >= LONG_NAME || words::is_unspeakable(&written));
    let may_change_front =
        is_evident && ![&written, &meant].iter().any(|word| words::has_letter_prefix(word));
    let (written, meant) = (written.as_bytes(), meant.as_bytes());
    let prefix = written.iter().zip(meant).take_while(|(a, b)| a == b).count();
    let (written_rest, meant_rest) = (&written[prefix..], &meant[prefix..]);
    let suffix = written_rest.iter().rev().zip(meant_rest.iter().rev()).take_while(|(a, b)| a == b).count();
    // The front of a word is where English negates it, and where a different word most often differs.
    let at_front = prefix == 0;
    match (&written_rest[..written_rest.len() - suffix], &meant_rest[..meant_rest.len() - suffix]) {
        ([a, b], [c, d]) if a == d && b == c => true,
        ([], [lost]) => {
            (name_len >= 5 || is_evident && !at_front) && !(at_front && (*lost == b'a' || is_proper))
        }
        ([extra], []) if at_front => may_change_front && !b"aexyz".contains(extra),
        ([a], [b]) if at_front => {
            may_change_front
                && ![&b"aeiou"[..], b"xyz"].iter().any(|group| group.contains(a) && group.contains(b))
        }
        ([extra], []) => !is_proper || written[prefix - 1] == *extra || suffix > 0,
        ([a], [b]) => (name_len >= 5 || is_evident) && (!is_proper || sounds_alike(*a, *b)),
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
