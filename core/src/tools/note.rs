//! Telling a model how its call was repaired.

use crate::Rule;

/// More would cost the model more than it teaches.
const MAX_RULES: usize = 4;
const MAX_PATH_BYTES: usize = 40;

/// One short line from the rule of each repair, and the JSON Pointer of its first place.
///
/// ```
/// use trueup::{Rule, tools::repair_note};
///
/// let note = repair_note([(Rule::ExtraComma, ""), (Rule::KeySpelling, "/limit")]);
/// assert_eq!(note, "This call was repaired: removed a comma; mended the spelling of a key (/limit).");
/// ```
pub fn repair_note<'a>(repairs: impl IntoIterator<Item = (Rule, &'a str)>) -> String {
    let mut repairs: Vec<_> = repairs.into_iter().collect();
    // A loss is what the model most needs to hear of.
    repairs = [true, false]
        .iter()
        .flat_map(|&lossy| repairs.iter().copied().filter(move |(rule, _)| rule.is_lossy() == lossy))
        .collect();
    let mut clauses: Vec<_> =
        repairs.iter().take(MAX_RULES).map(|&(rule, path)| clause(rule, path)).collect();
    if repairs.len() > MAX_RULES {
        clauses.push(format!("and {} more", repairs.len() - MAX_RULES));
    }
    match clauses.is_empty() {
        true => "This call was repaired.".into(),
        false => format!("This call was repaired: {}.", clauses.join("; ")),
    }
}

fn clause(rule: Rule, path: &str) -> String {
    let (initial, rest) = rule.description().trim_end_matches('.').split_at(1);
    let clause = initial.to_ascii_lowercase() + rest;
    let is_shown = (1..=MAX_PATH_BYTES).contains(&path.len()) && !path.contains(char::is_control);
    if is_shown { format!("{clause} ({path})") } else { clause }
}
