//! Which characters the `i` flag takes for the same.

use std::sync::OnceLock;

use crate::sort::sort;
use crate::unicode::ranges;

use super::set::CharSet;

/// The set with every unit added that differs from one of its own only in case.
pub(super) fn close(set: &CharSet, unicode: bool) -> CharSet {
    let mut ranges = set.ranges().to_vec();
    for &(low, high) in set.ranges() {
        let others = pairs_from(low, unicode).take_while(|pair| pair.0 <= high).map(|pair| pair.1);
        ranges.extend(others.filter(|other| !(low..=high).contains(other)).map(|other| (other, other)));
    }
    CharSet::new(ranges)
}

pub(super) fn same(one: u32, other: u32, unicode: bool) -> bool {
    one == other || pairs_from(one, unicode).take_while(|pair| pair.0 == one).any(|pair| pair.1 == other)
}

/// The ordered pairs of units that differ only in case, from `unit` on.
fn pairs_from(unit: u32, unicode: bool) -> impl Iterator<Item = &'static (u32, u32)> {
    static TABLES: [OnceLock<Vec<(u32, u32)>>; 2] = [OnceLock::new(), OnceLock::new()];
    let pairs = TABLES[usize::from(unicode)].get_or_init(|| pairs(if unicode { folded } else { upper }));
    pairs[pairs.partition_point(|pair| pair.0 < unit)..].iter()
}

fn pairs(canonical: fn(char) -> u32) -> Vec<(u32, u32)> {
    let cased = ranges("binary", "Changes_When_Casemapped")
        .into_iter()
        .flatten()
        .flat_map(|(first, last)| first..=last);
    let mut keyed: Vec<_> = cased.filter_map(char::from_u32).map(|c| (canonical(c), c as u32)).collect();
    sort(&mut keyed);
    let mut pairs = Vec::new();
    for class in keyed.chunk_by(|one, other| one.0 == other.0) {
        for one in class {
            pairs.extend(class.iter().filter(|other| *other != one).map(|other| (one.1, other.1)));
        }
    }
    sort(&mut pairs);
    pairs
}

/// Without `u`: the upper case, unless that is longer or leads into ASCII.
fn upper(c: char) -> u32 {
    let upper = only(c.to_uppercase()).filter(|upper| c.len_utf16() == 1 && upper.is_ascii() == c.is_ascii());
    upper.unwrap_or(c) as u32
}

/// With `u`: one member of the class that simple case folding puts `c` in.
fn folded(c: char) -> u32 {
    match c {
        // Dotless i folds only in Turkish, and three characters fold to twins that have no one-letter capital.
        '\u{131}' => 0x131,
        '\u{1fd3}' => 0x390,
        '\u{1fe3}' => 0x3b0,
        '\u{fb05}' => 0xfb06,
        _ => {
            let upper = only(c.to_uppercase()).unwrap_or(c);
            only(upper.to_lowercase()).unwrap_or(upper) as u32
        }
    }
}

fn only(mut chars: impl ExactSizeIterator<Item = char>) -> Option<char> {
    if chars.len() == 1 { chars.next() } else { None }
}
