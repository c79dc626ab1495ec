//! A diff lands exactly, or is refused.

use serde_json::{Value, json};
use trueup::edit::{DiffOptions, apply_diff, plan_diff};
use trueup::tools::{self, Config};

/// `other` is tried as a diff, and as the text that a real diff leads to.
pub fn check(source: &str, other: &str) {
    land(source, other, DiffOptions::default());
    let arguments = json!({"left": source, "right": other, "context": other.len() % 4}).to_string();
    let answer = tools::call("text_diff", &arguments, &Config::default()).unwrap().result_json();
    let answer: Value = serde_json::from_str(&answer).unwrap();
    let diff = answer["diff"].as_str().unwrap();
    if source != other {
        let trusting = DiffOptions { trust_line_numbers: true, ..Default::default() };
        // A hunk that shows none of the file's line endings takes them over, and a byte-order mark stays in front.
        let plain = |text: &str| text.replace(|c| matches!(c, '\r' | '\u{feff}') && source.contains(c), "");
        let is_right = |text: String| plain(&text) == plain(other);
        assert!(land(source, diff, trusting).is_some_and(is_right), "{diff:?}");
        assert!(land(source, diff, DiffOptions::default()).is_none_or(is_right), "{diff:?}");
    }
}

/// The text that the diff resolves to, having checked that every plan gives its text and can be undone.
fn land(source: &str, diff: &str, options: DiffOptions) -> Option<String> {
    let (plans, texts) =
        (plan_diff(source, diff, &options).ok()?, apply_diff(source, diff, &options).unwrap());
    assert_eq!((plans.status, plans.candidates.len()), (texts.status, texts.candidates.len()));
    for (plan, text) in plans.candidates.iter().zip(&texts.candidates) {
        assert_eq!(&plan.apply(source).unwrap(), text);
        assert_eq!(plan.invert(source).unwrap().apply(text).unwrap(), source);
    }
    texts.resolved()
}
