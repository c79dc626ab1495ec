//! The strict parser and equality.

use trueup::json::Document;

use crate::random::Random;
use crate::suites;

#[test]
fn parsing_suite() {
    let Some(suite) = suites::locate("json-parsing") else { return };
    let (mut accepted, mut rejected) = (0, 0);
    for path in suites::files(&suite.join("test_parsing")) {
        let name = path.file_name().unwrap().to_string_lossy();
        let parses = std::fs::read_to_string(&path).is_ok_and(|text| Document::parse(&text).is_ok());
        if name.starts_with("y_") {
            assert!(parses, "{name}");
            accepted += 1;
        } else if name.starts_with("n_") {
            assert!(!parses, "{name}");
            rejected += 1;
        }
    }
    assert_eq!((accepted, rejected), (95, 186));
}

#[test]
fn agrees_with_serde_json_on_random_tokens() {
    let tokens = ["[", "]", "{", "}", ",", ":", "\"a\"", "\"\\n\"", "\"", "1", "0", "-", ".5", "null", " "];
    let mut random = Random::new(1);
    for _ in 0..50_000 {
        let body: String = (0..random.below(7)).map(|_| *random.pick(&tokens)).collect();
        let text = if random.one_in(2) { format!("[{body}]") } else { format!("{{\"k\":{body}}}") };
        let expected = serde_json::from_str::<serde_json::Value>(&text).is_ok();
        assert_eq!(Document::parse(&text).is_ok(), expected, "{text}");
    }
}

#[test]
fn equality_ignores_spelling_and_order() {
    for (a, b, expected) in [
        (r#"{"a":[1.0,-0],"\u0062":"é"}"#, r#"{"b":"\u00e9","a":[10e-1,0]}"#, true),
        (r#"{"a":1,"a":2}"#, r#"{"a":2}"#, true),
        ("[9007199254740993]", "[9007199254740992]", false),
        (r#""\ud800""#, r#""\uD800""#, true),
        (r#""\ud800""#, r#""\ud801""#, false),
        (r#"["\ud800"]"#, r#"["\ufffd"]"#, false),
        ("[[],1]", "[[1]]", false),
        ("[1]", "[-1]", false),
    ] {
        let (left, right) = (Document::parse(a).unwrap(), Document::parse(b).unwrap());
        assert_eq!(left.root().equals(right.root()), expected, "{a} and {b}");
    }
}
