//! The sets that `\p{…}` names.

use std::ops::RangeInclusive;

use icu_properties::props::{GeneralCategory, GeneralCategoryGroup, Script};
use icu_properties::script::ScriptWithExtensions;
use icu_properties::{CodePointMapData, CodePointSetData, PropertyParser};

use super::set::CharSet;

/// The set for the text between the braces, spelled exactly as ECMAScript asks.
pub(super) fn lookup(expression: &str) -> Option<CharSet> {
    let script = |name| PropertyParser::<Script>::new().get_strict(name);
    match expression.split_once('=') {
        Some(("General_Category" | "gc", name)) => category(name),
        Some(("Script" | "sc", name)) => {
            Some(collect(&mut CodePointMapData::<Script>::new().iter_ranges_for_value(script(name)?)))
        }
        Some(("Script_Extensions" | "scx", name)) => {
            Some(collect(&mut ScriptWithExtensions::new().get_script_extensions_ranges(script(name)?)))
        }
        Some(_) => None,
        None => category(expression).or_else(|| binary(expression)),
    }
}

fn category(name: &str) -> Option<CharSet> {
    let group = PropertyParser::<GeneralCategoryGroup>::new().get_strict(name)?;
    Some(collect(&mut CodePointMapData::<GeneralCategory>::new().iter_ranges_for_group(group)))
}

fn binary(name: &str) -> Option<CharSet> {
    match name {
        "Any" => Some(CharSet::default().complement()),
        "ASCII" => Some(CharSet::new([(0, 0x7f)])),
        "Assigned" => Some(category("Unassigned")?.complement()),
        "space" => binary("White_Space"),
        _ => Some(collect(&mut CodePointSetData::new_for_ecma262(name.as_bytes())?.iter_ranges())),
    }
}

fn collect(ranges: &mut dyn Iterator<Item = RangeInclusive<u32>>) -> CharSet {
    CharSet::new(ranges.map(RangeInclusive::into_inner).collect::<Vec<_>>())
}
