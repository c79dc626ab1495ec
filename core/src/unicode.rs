//! The Unicode data that recovery and validation need, from the tables that `build.rs` packs.

use std::sync::LazyLock;

const INDEX: &str = include_str!(concat!(env!("OUT_DIR"), "/properties.txt"));
const SETS: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/properties.bin"));

/// Each character that is canonically a base and one mark, followed by those two, in order.
static COMPOSITES: LazyLock<Vec<[char; 3]>> = LazyLock::new(|| {
    let mut characters = include_str!(concat!(env!("OUT_DIR"), "/composites.txt")).chars();
    std::iter::from_fn(|| Some([characters.next()?, characters.next()?, characters.next()?])).collect()
});

static MARKS: LazyLock<Vec<(u32, u32)>> =
    LazyLock::new(|| ranges("gc", "Mark").into_iter().flatten().collect());

/// The ranges of a set, each with its first and last code point. The kinds are `gc`, `sc`, `scx`, `binary`
/// and `ccc`.
pub(crate) fn ranges(kind: &str, name: &str) -> Option<impl Iterator<Item = (u32, u32)> + use<>> {
    let mut end = 0;
    let packed = INDEX.lines().find_map(|line| {
        let mut words = line.split(' ');
        let len: usize = words.next()?.parse().ok()?;
        end += len;
        (words.next()? == kind && words.any(|word| word == name)).then(|| &SETS[end - len..end])
    })?;
    let mut boundaries = packed.split_inclusive(|byte| *byte < 0x80).scan(0, |boundary, digits| {
        *boundary += digits.iter().rfold(0, |distance, digit| distance << 7 | u32::from(digit & 0x7f));
        Some(*boundary)
    });
    Some(std::iter::from_fn(move || Some((boundaries.next()?, boundaries.next()? - 1))))
}

/// Whether a character is in a set. It reads the whole set, so it is for occasional use.
pub(crate) fn is_in(character: char, kind: &str, name: &str) -> bool {
    ranges(kind, name).into_iter().flatten().any(|(first, last)| (first..=last).contains(&character.into()))
}

pub(crate) fn is_combining_mark(character: char) -> bool {
    let holder = |code: u32| {
        MARKS.get(MARKS.partition_point(|&(_, last)| last < code)).filter(|&&(first, _)| first <= code)
    };
    !character.is_ascii() && holder(character.into()).is_some()
}

/// A text with each accented character split into its base and its marks.
pub(crate) fn decompose(text: &str) -> String {
    fn push(character: char, out: &mut String) {
        let found = (!character.is_ascii())
            .then(|| COMPOSITES.binary_search_by_key(&character, |[whole, ..]| *whole));
        match found.and_then(Result::ok).map(|at| COMPOSITES[at]) {
            Some([_, base, mark]) => {
                push(base, out);
                out.push(mark);
            }
            None => out.push(character),
        }
    }
    let mut out = String::with_capacity(text.len());
    text.chars().for_each(|character| push(character, &mut out));
    out
}

/// A text with each mark joined to the character before it, where the two have a character of their own.
pub(crate) fn compose(characters: impl Iterator<Item = char>) -> String {
    characters.fold(String::new(), |mut out, next| {
        let base = out.chars().next_back().filter(|_| is_combining_mark(next));
        let whole =
            base.and_then(|base| COMPOSITES.iter().find(|[_, own, mark]| (*own, *mark) == (base, next)));
        if whole.is_some() {
            out.pop();
        }
        out.push(whole.map_or(next, |[whole, ..]| *whole));
        out
    })
}

#[test]
fn accents_come_apart_and_together() {
    assert_eq!(decompose("éệが中"), "e\u{301}e\u{323}\u{302}か\u{3099}中");
    assert_eq!(compose(decompose("éệが中").chars()), "éệが中");
}
