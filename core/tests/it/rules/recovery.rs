//! The rules of repair.

use trueup::json::Document;
use trueup::{Effort, Reading, RecoverOptions, Recovery, Rule, Schema, Status, recover};

use super::{cut, has_repeated_key, is_same, parse, random_for};
use crate::damage::{Damaged, respell};

/// Repairs that touch only the punctuation between values and around them.
const PUNCTUATION: [Rule; 11] = [
    Rule::Sequence,
    Rule::Punctuation,
    Rule::ExtraComma,
    Rule::MissingComma,
    Rule::MissingColon,
    Rule::ExtraBracket,
    Rule::MissingBracket,
    Rule::Quotes,
    Rule::MissingQuote,
    Rule::InnerQuote,
    Rule::Concatenation,
];

pub fn check(text: &str, schema: Option<&Schema>) {
    let options = RecoverOptions { schema, allow_guesses: true, every_repair: true, ..Default::default() };
    let Ok(recovery) = recover(text, &options) else { return };
    let fits = |json: &str| schema.is_none_or(|schema| schema.validate(json).is_ok_and(|it| it.valid));
    let readings = match &recovery {
        Recovery::Resolved(reading) => std::slice::from_ref(reading),
        Recovery::Unsettled(unsettled) => {
            assert!(!unsettled.errors.is_empty(), "no reason is given");
            assert!(unsettled.status != Status::Ambiguous || unsettled.candidates.len() > 1, "no rival");
            &unsettled.candidates
        }
    };
    for Reading { json, repairs } in readings {
        parse(json);
        assert!(recovery.status() == Status::Incomplete || fits(json), "{json} does not fit");
        for place in repairs.iter().flat_map(|repair| &repair.places) {
            assert!(text.get(place.start..place.end).is_some(), "{place:?} is not in the text");
        }
    }
    if let Ok(document) = Document::parse(text) {
        let may_have_lookalike = text.contains("\\b") || text.contains("\\f");
        let is_unchanged = recovery.json() == Some(&text[document.root().span()]);
        assert!(is_unchanged || may_have_lookalike || !fits(text), "valid JSON became {recovery:?}");
        if document.root().is_container() {
            let prefix = cut(&text[..document.root().span().end], &mut random_for(text));
            assert_eq!(recover(prefix, &options).unwrap().json(), None, "{prefix:?} is cut off");
        }
    }
    let Recovery::Resolved(reading) = &recovery else { return };
    check_receipt(text, reading);
    check_respelled(&reading.json);
    assert_eq!(
        recover(&reading.json, &options).unwrap(),
        Recovery::Resolved(Reading { json: reading.json.clone(), repairs: Vec::new() }),
        "recovering it again changed it"
    );
    let quick = recover(text, &RecoverOptions { effort: Effort::Quick, ..options }).unwrap();
    assert!(quick.json().is_none_or(|json| json == reading.json), "effort changed the answer");
    if !text.contains("</") {
        let reasoning = format!("<think>\n{text}\n</think>\n");
        assert_eq!(recover(&reasoning, &options).unwrap().json(), None, "reasoning is no answer");
    }
}

/// Written as JavaScript or Python would, a value comes back as it is, whatever its strings hold, and never if it is cut. Says whether it
/// was resolved.
pub fn check_respelled(json: &str) -> bool {
    let document = parse(json);
    let value = document.root();
    // In damaged text `C:\temp` is a path, and a lone surrogate has no other spelling.
    let is_exempt = [":\\", "\\ud", "\\uD"].iter().any(|part| json.contains(part));
    if !value.is_container() || has_repeated_key(value) || is_exempt {
        return false;
    }
    let random = &mut random_for(json);
    let Damaged { text, json: written, .. } = respell(value, random);
    let prefix = cut(&text[..written.end], random);
    let found = recover(prefix, &Default::default()).ok();
    // `["a”]` reads as a quote of the wrong kind.
    let seems_closed = prefix.trim_end_matches([']', '}', ' ']).ends_with(['"', '\'', '“', '”', '’', '＂']);
    assert!(seems_closed || found.as_ref().and_then(Recovery::json).is_none(), "{prefix}\n gave {found:?}");
    let Ok(recovery) = recover(&text, &Default::default()) else { return false };
    recovery.json().inspect(|found| assert!(is_same(found, json), "{text}\n gave {found}")).is_some()
}

/// Whatever changed is on the receipt, and mending punctuation neither drops nor invents a letter or a digit.
fn check_receipt(text: &str, Reading { json, repairs }: &Reading<'_>) {
    let is_as_written = text.trim_start_matches('\u{feff}').trim_ascii() == json;
    assert!(is_as_written || !repairs.is_empty(), "{json} has no receipt");
    assert!(repairs.iter().all(|repair| repair.rule != Rule::Invented && repair.rule != Rule::CutOff));
    let letters = |text: &str| {
        let mut letters: Vec<_> = text.chars().filter(|c| c.is_alphanumeric()).collect();
        letters.sort_unstable();
        letters
    };
    let has_escapes = text.contains('\\') || json.contains('\\');
    let has_string_prefix = ["u'", "u\"", "r'", "r\""].iter().any(|prefix| text.contains(prefix));
    if repairs.iter().all(|repair| PUNCTUATION.contains(&repair.rule)) && !has_escapes && !has_string_prefix {
        assert!(letters(text) == letters(json), "{json} has other content");
    }
}
