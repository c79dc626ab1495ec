//! The bounds of the pattern engine. Its meaning is compared with V8's in `tools/v8.rs`.

use trueup::pattern::{Allowance, Pattern};
use trueup::{ErrorCode, ErrorField};

fn is_match(pattern: &str, text: &str) -> Result<bool, ErrorCode> {
    Pattern::new(pattern, "u").and_then(|pattern| pattern.is_match(text)).map_err(|error| error.code())
}

#[test]
fn a_runaway_is_refused_and_the_next_call_works() {
    let text = "a".repeat(40) + "!";
    for pattern in ["^(a+)+$", "^(a|a)*$", "^(a*)*\\1$", "(?=(a+)+b)", "(?:){4000000000}"] {
        assert_eq!(is_match(pattern, &text), Err(ErrorCode::PatternLimit), "{pattern}");
    }
    assert_eq!(is_match("^(a+)+$", "aaaa"), Ok(true));
}

#[test]
fn texts_that_share_an_allowance_cannot_each_use_all_of_it() {
    let (pattern, text) = (Pattern::new("^(a+)+$", "").unwrap(), "a".repeat(16) + "!");
    assert_eq!(pattern.is_match(&text), Ok(false));
    let mut allowance = Allowance::default();
    assert!((0..1000).any(|_| pattern.is_match_within(&text, &mut allowance).is_err()));
}

#[test]
fn counted_repeats_are_not_unrolled() {
    let text = "a".repeat(1_000_000);
    assert_eq!(is_match("^a{1000000}$", &text), Ok(true));
    assert_eq!(is_match("^a{1000001}$", &text), Ok(false));
    assert_eq!(is_match("^((a{100}){100}){100}$", &text), Ok(true));
}

#[test]
fn ordinary_patterns_work_on_the_largest_input() {
    let text = "Word".repeat(16 << 20);
    assert_eq!(is_match("^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$", &text), Ok(true));
    assert_eq!(is_match(r"\w+@", &text), Ok(false));
    assert_eq!(is_match(".*needle", &text), Ok(false));
}

#[test]
fn an_invalid_pattern_says_where() {
    let error = Pattern::new("😀a**", "u").unwrap_err();
    assert_eq!(error.code(), ErrorCode::InvalidPattern);
    assert_eq!(error.fields(), [("position", ErrorField::Number(4))]);
    assert_eq!(Pattern::new("a", "ii").unwrap_err().code(), ErrorCode::UnsupportedOption);
}

#[test]
fn oversized_patterns_are_refused() {
    let nested = |depth| "(".repeat(depth) + "a" + &")".repeat(depth);
    assert_eq!(is_match(&nested(100), "a"), Ok(true));
    assert_eq!(is_match(&nested(50_000), "a"), Err(ErrorCode::InvalidPattern));
    assert_eq!(is_match(&r"\p{L}".repeat(1000), "a"), Err(ErrorCode::InvalidPattern));
    assert_eq!(is_match(&"a".repeat(300_000), "a"), Err(ErrorCode::InputTooLarge));
}
