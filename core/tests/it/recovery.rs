//! Statuses, efforts, receipts, limits and the stream.

use serde_json::{Value, json};
use trueup::{
    Effort, ErrorCode, RecoverOptions, Recovery, RecoveryStream, Rule, Schema, Status, Unsettled, recover,
};

use crate::damage::damage;
use crate::random::Random;
use crate::rules::streams::{Partial, check_value};

fn unsettled(text: &str, options: &RecoverOptions<'_>) -> Unsettled<'static> {
    match recover(text, options).unwrap().into_owned() {
        Recovery::Unsettled(unsettled) => unsettled,
        Recovery::Resolved(reading) => panic!("{text} was resolved as {}", reading.json),
    }
}

fn candidates(unsettled: &Unsettled<'_>) -> Vec<String> {
    unsettled.candidates.iter().map(|reading| reading.json.to_string()).collect()
}

#[test]
fn the_receipt_groups_repairs_and_says_where() {
    let schema = Schema::compile(
        r#"{"properties": {"sizes": {"items": {"type": "integer"}}, "a/b": {"type": "string"}}}"#,
    )
    .unwrap();
    let text = r#"{"sizes": ["1", "2", "3", "4",], "a/b": null}"#;
    let receipt =
        |every_repair| match recover(text, &RecoverOptions { every_repair, ..(&schema).into() }).unwrap() {
            Recovery::Resolved(reading) => reading.repairs,
            other => panic!("{other:?}"),
        };
    let summary: Vec<_> = receipt(false)
        .iter()
        .map(|repair| {
            let places: Vec<_> = repair
                .places
                .iter()
                .map(|place| format!("{} {}", place.path, &text[place.start..place.end]))
                .collect();
            (repair.rule, repair.count, repair.lossy, places.join(" | "))
        })
        .collect();
    assert_eq!(
        summary,
        [
            (Rule::Type, 4, false, r#"/sizes/0 "1" | /sizes/1 "2" | /sizes/2 "3""#.into()),
            (Rule::ExtraComma, 1, false, "/sizes ,".into()),
            (Rule::DroppedNull, 1, true, r#"/a~1b "a/b": null"#.into()),
        ]
    );
    assert_eq!(receipt(true)[0].places.len(), 4);
}

#[test]
fn rival_readings_are_all_listed() {
    for (text, readings) in [
        (r#"{"a": "\beta"}"#, &[r#"{"a": "\beta"}"#, r#"{"a":"\\beta"}"#][..]),
        (r#"{"a": 1, "a": 2, "a": 3,}"#, &[r#"{"a":3}"#, r#"{"a":2}"#, r#"{"a":1}"#]),
        ("```\n{\"a\": {\"b\": 1, \"c\": 2}\n```", &[r#"{"a":{"b":1,"c":2}}"#, r#"{"a":{"b":1},"c":2}"#]),
        (r#"Either {"a": 1} or {"a": 2}."#, &[r#"{"a":1}"#, r#"{"a":2}"#]),
    ] {
        let outcome = unsettled(text, &Default::default());
        assert_eq!(
            (outcome.status, candidates(&outcome)),
            (Status::Ambiguous, readings.iter().map(|&json| json.into()).collect())
        );
    }
}

#[test]
fn a_guess_is_offered_only_when_asked_for() {
    let schema =
        Schema::compile(r#"{"properties": {"a": {}, "unit": {"enum": ["m", "ft"]}}, "required": ["unit"]}"#)
            .unwrap();
    assert_eq!(unsettled(r#"{"a": 1}"#, &(&schema).into()).status, Status::Unresolved);
    let guess = unsettled(r#"{"a": 1}"#, &RecoverOptions { allow_guesses: true, ..(&schema).into() });
    assert_eq!((guess.status, candidates(&guess)), (Status::BestGuess, vec![r#"{"a":1,"unit":"m"}"#.into()]));
}

#[test]
fn exact_makes_no_repair_and_running_out_says_so() {
    let with = |effort| RecoverOptions { effort, ..Default::default() };
    assert_eq!(
        unsettled("[1,]", &with(Effort::Exact)).to_string(),
        "expected a value, found ']' (line 1, column 4)"
    );
    assert_eq!(recover(" [1] ", &with(Effort::Exact)).unwrap().json(), Some("[1]"));
    let repeats = format!(
        "{{{} \"b\": \"{}\",}}",
        (0..8).map(|n| format!("\"a\": {n},")).collect::<String>(),
        "x".repeat(10_000)
    );
    assert_eq!(unsettled(&repeats, &with(Effort::Quick)).errors[0].keyword, "effort");
    assert_eq!(unsettled(&repeats, &with(Effort::Standard)).status, Status::Ambiguous);
}

#[test]
fn nesting_works_up_to_the_limit_and_is_refused_beyond() {
    let schema =
        Schema::compile(r##"{"anyOf": [{"type": "integer"}, {"type": "array", "items": {"$ref": "#"}}]}"##)
            .unwrap();
    let nested = |depth: usize, core: &str| ["[".repeat(depth), core.into(), "]".repeat(depth)].concat();
    assert_eq!(recover(&nested(256, "'7',"), &(&schema).into()).unwrap().json(), Some(&*nested(256, "7")));
    for text in [nested(257, "7"), "[".repeat(100_000), "{a:".repeat(100_000)] {
        assert_eq!(recover(&text, &Default::default()).unwrap_err().code(), ErrorCode::NestingTooDeep);
    }
}

#[test]
fn the_partial_value_follows_each_piece() {
    let (mut stream, mut partial) = (RecoveryStream::new(&Default::default()), Partial::default());
    for (piece, value) in [
        ("<think>{\"no\": 1}</think>See [1]: ", Value::Null),
        ("{\"a\": [1", json!({"a": [1]})),
        ("2, 'x\\", json!({"a": [12, "x"]})),
        ("ny'], b: tr", json!({"a": [12, "x\ny"]})),
        ("ue} Done.", json!({"a": [12, "x\ny"], "b": true})),
    ] {
        stream.push(piece).unwrap().into_iter().for_each(|change| partial.apply(change));
        assert_eq!(partial.root, value, "after {piece}");
    }
}

#[test]
fn the_partial_value_ends_as_the_whole_text_reads() {
    let mut random = Random::new(5);
    let mut differing = Vec::new();
    for call in crate::real_calls::load().unwrap_or_default() {
        let damaged = (0..3)
            .map(|_| damage(call.arguments(), call.field("schema"), &mut random).text)
            .collect::<Vec<_>>();
        for text in damaged.into_iter().chain([call.arguments().to_json()]) {
            let (partial, recovery) =
                (check_value(&text, None), recover(&text, &Default::default()).unwrap());
            if recovery.json().is_some_and(|json| serde_json::from_str::<Value>(json).unwrap() != partial) {
                differing.push(format!("{text:?}\n  showed {partial}"));
            }
        }
    }
    // Until the text ends, a string may yet prove to hold the damage after it, and is shown so.
    assert!(differing.len() <= 2, "of 2,400: {}", differing.join("\n"));
}

#[test]
fn unions_that_nest_are_mended_without_trying_every_way() {
    let link = |side: &str| {
        let properties = json!({"next": {"$ref": "#"}, side: {"type": "integer"}});
        json!({"type": "object", "properties": properties, "required": ["next", side]})
    };
    let schema = json!({"anyOf": [link("left"), link("right"), {"type": "null"}]}).to_string();
    let chain =
        |value: &str| r#"{"next":"#.repeat(40) + "null" + &format!(r#","right":{value}}}"#).repeat(40);
    let text = chain("\"1\"");
    assert_eq!(
        recover(&text, &(&Schema::compile(&schema).unwrap()).into()).unwrap().json(),
        Some(&*chain("1"))
    );
}

#[test]
fn a_thousand_records_may_each_lack_a_bracket() {
    let text = format!("[{}]", r#"{"a": [1}, "#.repeat(1000));
    let expected = json!(vec![json!({"a": [1]}); 1000]).to_string();
    assert_eq!(recover(&text, &Default::default()).unwrap().json(), Some(&*expected));
}
