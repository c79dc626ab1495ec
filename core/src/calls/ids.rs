//! Ids for calls that have none. They follow from the text alone, so every host gives the same.

use super::Dialect;

const DEFAULT_SHAPE: &str = "call_{random:24}";
const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// A quick hash that is the same on every host. It only has to keep ids apart.
pub(super) fn seed(text: &str) -> u64 {
    let (words, rest) = text.as_bytes().as_chunks::<8>();
    let words =
        words.iter().map(|word| u64::from_le_bytes(*word)).chain(rest.iter().map(|&byte| byte.into()));
    words.fold(text.len() as u64, |hash, word| {
        (hash ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29)
    })
}

fn shape(dialect: Option<&Dialect>) -> &str {
    dialect.and_then(|dialect| dialect.ids.as_deref()).unwrap_or(DEFAULT_SHAPE)
}

/// The text before a shape's random part, that part's length, and the text after it.
fn split(shape: &str) -> (&str, usize, &str) {
    let parts = shape.split_once("{random:").and_then(|(before, rest)| Some((before, rest.split_once('}')?)));
    parts.map_or((shape, 0, ""), |(before, (len, after))| (before, len.parse().unwrap_or(0).min(64), after))
}

pub(super) fn derive(dialect: Option<&Dialect>, seed: u64, name: &str, index: usize) -> String {
    let (before, len, after) = split(shape(dialect));
    let mut state = seed ^ (index as u64).wrapping_mul(0xd1b5_4a32_d192_ed03);
    let mut id = String::with_capacity(before.len() + len + after.len());
    id.push_str(before);
    for _ in 0..len {
        state = (state ^ state >> 31).wrapping_mul(0x5851_f42d_4c95_7f2d).wrapping_add(0x1405_7b7e_f767_814f);
        id.push(ALPHABET[(((state >> 32) * 62) >> 32) as usize] as char);
    }
    id.push_str(after);
    if id.contains('{') { id.replace("{index}", &index.to_string()).replace("{name}", name) } else { id }
}

/// Whether an id can be written as it is in a dialect.
pub(super) fn fits(dialect: &Dialect, id: &str, name: &str) -> bool {
    let is_plain = |part: &str| {
        !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(&byte))
    };
    match split(shape(Some(dialect))) {
        // A shape with no prefix is what a template checks for; a prefix is only a custom.
        ("", len @ 1.., "") => id.len() == len && id.bytes().all(|byte| byte.is_ascii_alphanumeric()),
        (_, 1.., _) => is_plain(id) && id.len() <= 40,
        (shape, ..) => {
            let before_index = shape.replace("{index}", "").replace("{name}", name);
            id.strip_prefix(&before_index).is_some_and(|index| index.parse::<u32>().is_ok())
        }
    }
}
