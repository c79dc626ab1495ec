//! What little English the matcher needs.

use std::sync::LazyLock;

/// Common words that lie within a slip of another word, in alphabetical order. Whoever wrote one of
/// these meant it.
static WORDS: LazyLock<Vec<&str>> =
    LazyLock::new(|| include_str!("words.txt").split_ascii_whitespace().collect());

/// British spellings and their American counterparts.
const SPELLINGS: [(&str, &str); 12] = [
    ("our", "or"),
    ("ise", "ize"),
    ("isa", "iza"),
    ("yse", "yze"),
    ("ence", "ense"),
    ("tre", "ter"),
    ("ogue", "og"),
    ("lled", "led"),
    ("lling", "ling"),
    ("amme", "am"),
    ("grey", "gray"),
    ("inium", "inum"),
];

/// Whether `word`, or the word that it is a regular form of, is an English word in its own right.
pub(super) fn is_word(word: &str) -> bool {
    let known = |stem: &str| WORDS.binary_search(&stem).is_ok();
    let stem_before = |ending| word.strip_suffix(ending).filter(|stem| stem.len() >= 4);
    known(word)
        || word.strip_suffix('s').is_some_and(known)
        || ["ed", "ing", "er"].into_iter().filter_map(stem_before).any(|stem| {
            // A short stem doubles its last consonant, so `shiped` and `planing` prove nothing.
            let doubles =
                matches!(stem.as_bytes(), [.., a, b, c] if !is_vowel(*a) && is_vowel(*b) && !is_vowel(*c));
            known(stem) && !doubles || known(&format!("{stem}e"))
        })
}

/// Whether a word of two letters only joins others, as no unit or code does.
pub(super) fn is_joint(word: &str) -> bool {
    matches!(word, "by" | "of" | "to")
}

/// Whether `word` may be a letter in front of a noun that takes one, as in `ctime`, `pvalue` or `kbytes`.
pub(super) fn has_letter_prefix(word: &str) -> bool {
    const NOUNS: &str = "axis bit byte col coord dir frame gram hertz id key label lib lim max meter min name norm \
        path pos row score size sql stat test tick time type val value var watt zip";
    let tail = word.get(1..).unwrap_or_default();
    !is_word(word) && NOUNS.split(' ').any(|noun| tail == noun || tail.strip_suffix('s') == Some(noun))
}

/// Whether a word has three letters in a row, counting its two ends, that no known word has.
pub(super) fn is_unspeakable(word: &str) -> bool {
    fn triples(word: &str) -> impl Iterator<Item = usize> {
        let letters = word.bytes().map(|byte| usize::from(byte & 31)).chain([0]);
        letters.scan(0, |triple, letter| {
            *triple = (*triple << 5 | letter) & 0x7fff;
            Some(*triple)
        })
    }
    static KNOWN: LazyLock<Vec<bool>> = LazyLock::new(|| {
        let mut known = vec![false; 1 << 15];
        WORDS.iter().flat_map(|word| triples(word)).for_each(|triple| known[triple] = true);
        known
    });
    triples(word).any(|triple| !KNOWN[triple])
}

fn is_vowel(letter: u8) -> bool {
    b"aeiou".contains(&letter)
}

/// Whether two spellings are of one word: singular and plural, or British and American.
pub(super) fn are_variants(a: &str, b: &str) -> bool {
    let is_plural = |one: &str, many: &str| {
        one.len() >= 3
            && !["http", "ftp", "new", "wss", "ldap", "redis", "imap", "smtp", "window"].contains(&one)
            && many.strip_prefix(one).is_some_and(|ending| ending == "s")
    };
    let is_american = |british: &str, american: &str| {
        SPELLINGS.iter().any(|&(from, to)| {
            (british.len() > 4 || british == from)
                && british.contains(from)
                && british.replacen(from, to, 1) == american
        })
    };
    is_plural(a, b) || is_plural(b, a) || is_american(a, b) || is_american(b, a)
}

#[test]
fn the_words_are_in_order() {
    assert!(WORDS.is_sorted());
}
