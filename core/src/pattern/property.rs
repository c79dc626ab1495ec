//! The sets that `\p{…}` names.

use super::set::CharSet;
use crate::unicode::ranges;

/// The set for the text between the braces, spelled exactly as ECMAScript asks.
pub(super) fn lookup(expression: &str) -> Option<CharSet> {
    let set = |kind, name| Some(CharSet::new(ranges(kind, name)?.collect::<Vec<_>>()));
    match expression.split_once('=') {
        Some(("General_Category" | "gc", name)) => set("gc", name),
        Some(("Script" | "sc", name)) => set("sc", name),
        Some(("Script_Extensions" | "scx", name)) => set("scx", name),
        Some(_) => None,
        None => match expression {
            "Any" => Some(CharSet::default().complement()),
            "ASCII" => Some(CharSet::new([(0, 0x7f)])),
            "Assigned" => Some(set("gc", "Unassigned")?.complement()),
            name => set("gc", name).or_else(|| set("binary", name)),
        },
    }
}
