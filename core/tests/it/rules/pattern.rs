//! No shortcut in the search for a pattern changes what it matches.

use std::ops::Range;

use trueup::pattern::Pattern;

/// The groups of each match, or nothing past the bound on work.
fn matches(pattern: &Pattern, text: &str) -> Option<Vec<Vec<Option<Range<usize>>>>> {
    let (mut matches, mut all) = (pattern.matches(text).ok()?, Vec::new());
    while let Some(found) = matches.next_match().ok()? {
        all.push((0..=pattern.group_count()).map(|number| found.group(number)).collect());
    }
    Some(all)
}

pub fn check(source: &str, flags: &str, text: &str) {
    let Ok(pattern) = Pattern::new(source, flags) else { return };
    let Some(found) = matches(&pattern, text) else { return };
    assert!(pattern.is_match(text).ok().is_none_or(|is_match| is_match != found.is_empty()));
    let wholes: Vec<_> = found.iter().map(|groups| groups[0].clone().unwrap()).collect();
    assert!(wholes.windows(2).all(|pair| pair[0].end <= pair[1].start), "matches overlap");
    for group in found.iter().flatten().flatten() {
        assert!(group.start <= group.end && group.end <= text.len());
        assert!(!flags.contains('u') || text.get(group.clone()).is_some(), "{group:?} splits a character");
    }
    for disguised in [format!("(?:(?=)|(?!))(?:{source})"), format!("(?:(?!)|{source}){{1}}(?<=)")] {
        let same = Pattern::new(&disguised, flags).ok().and_then(|pattern| matches(&pattern, text));
        assert!(same.as_ref().is_none_or(|same| *same == found), "{disguised}: {same:?}, not {found:?}");
    }
}
