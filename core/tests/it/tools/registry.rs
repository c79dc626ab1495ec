//! What all tools share: declarations, files, limits, the receipt and the manual.

use std::fs;

use serde_json::{Value, json};
use trueup::tools::{self, Config, FileRequest, Handed};
use trueup::{ErrorCode, Schema};

use super::try_call;

#[test]
fn the_manual_is_current() {
    let (path, manual) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tools.md"), tools::manual().unwrap());
    if std::env::var_os("BLESS").is_some() {
        fs::write(path, &manual).unwrap();
    }
    assert!(fs::read_to_string(path).unwrap() == manual, "run `BLESS=1 cargo test manual`");
}

#[test]
fn every_example_fits_its_schemas() {
    for tool in tools::list() {
        let receipt = tool.call(tool.example(), &[], &Config::default()).unwrap().to_json();
        let example = tool.example().to_owned();
        for (schema, text) in [
            (tool.input_schema(false), &example),
            (tool.input_schema(true), &example),
            (tool.output_schema(), &receipt),
        ] {
            assert_eq!(Schema::compile(&schema).unwrap().validate(text).unwrap().errors, [], "{tool:?}");
        }
    }
    let listed: Vec<Value> = serde_json::from_str(&tools::list_json()).unwrap();
    assert_eq!(listed.len(), tools::list().count());
}

#[test]
fn a_model_pays_little_for_the_default_tools() {
    let offered = Config::for_model().offered();
    let size = |(name, tool): &(String, &tools::Tool)| {
        name.len() + tool.description().len() + tool.input_schema(true).len()
    };
    let total: usize = offered.iter().map(size).sum();
    println!("{} tools take {total} bytes", offered.len());
    assert!(total <= 16_000, "{total} bytes");
}

#[test]
fn a_config_is_read_from_json() {
    let config = Config::for_model()
        .with_json(r#"{"maxMatches": 0, "maxRecords": 5, "toolPrefix": "x", "only": ["hash_text"]}"#);
    let config = config.unwrap();
    assert_eq!((config.max_matches, config.max_records), (1000, 5));
    assert_eq!(config.offered().into_iter().map(|(name, _)| name).collect::<Vec<_>>(), ["x__hash_text"]);
    for bad in [r#"{"maxMatch": 1}"#, r#"{"maxMatches": -1}"#, r#"{"only": ["nope"]}"#] {
        assert_eq!(
            Config::default().with_json(bad).unwrap_err().code(),
            ErrorCode::UnsupportedOption,
            "{bad}"
        );
    }
}

#[test]
fn the_view_has_a_footer_only_when_needed() {
    let view = |name, arguments, config| {
        tools::call(name, arguments, &Config::default().with_json(config).unwrap()).unwrap().view()
    };
    assert_eq!(view("hex_encode", r#"{"text": "a"}"#, "{}"), "{\n  \"hex\": \"61\",\n  \"bytes\": 1\n}");
    assert_eq!(
        view("json_minify", r#"{"text": "[ \"世界\" ]"}"#, r#"{"maxOutputBytes": 6}"#),
        "[\"世\n\n[bounded] input=12B output=5B\n[note] the text was cut after 5 of 10 bytes (maxOutputBytes)"
    );
}

#[test]
fn handing_text_over_and_taking_it_apart_changes_nothing() {
    for tool in tools::list() {
        let config = Config::default();
        let whole = tool.call(tool.example(), &[], &config).unwrap();
        let mut arguments: Value = serde_json::from_str(tool.example()).unwrap();
        let take = |name| Some((name, arguments.as_object_mut()?.remove(name)?));
        let texts: Vec<_> = tool.texts().filter_map(take).collect();
        let handed: Vec<_> =
            texts.iter().map(|(name, text)| (*name, Handed::Text(text.as_str().unwrap()))).collect();
        let split = tool.call(&arguments.to_string(), &handed, &config).unwrap().split();
        let mut receipt: Value = serde_json::from_str(&split.receipt).unwrap();
        match (split.text, split.member) {
            (Some(text), Some(member)) => receipt["result"][member] = text.into(),
            (Some(text), None) => receipt["result"] = text.into(),
            (None, _) => {}
        }
        assert_eq!(receipt, serde_json::from_str::<Value>(&whole.to_json()).unwrap(), "{tool:?}");
        assert_eq!(whole.meta().bytes_out, whole.as_text().map_or(whole.result_json().len(), str::len));
    }
}

#[test]
fn files_stand_in_for_text() {
    let config = Config::for_model();
    let (diff, hash) = (tools::find("text_diff").unwrap(), tools::find("hex_encode").unwrap());
    let arguments = r#"{"left_file": "a.txt", "right": "b\n"}"#;
    assert_eq!(diff.files(arguments).unwrap(), [FileRequest { input: "left", path: "a.txt".into() }]);
    let with = |input, bytes| diff.call(arguments, &[(input, Handed::File(bytes))], &config);
    let large = "b\n".repeat(200_000);
    assert_eq!(with("left", large.as_bytes()).unwrap().meta().bytes_in, 400_002);
    assert_eq!(with("left", b"\xff").unwrap_err().code(), ErrorCode::MalformedText);
    assert_eq!(with("right", b"a").unwrap_err().code(), ErrorCode::InvalidArgs);
    assert_eq!(diff.call(arguments, &[], &config).unwrap_err().code(), ErrorCode::UnsupportedOption);

    let encode = |bytes| hash.call(r#"{"file": "a.bin"}"#, &[("text", Handed::File(bytes))], &config);
    assert_eq!(encode(b"\xff\0").unwrap().result_json(), r#"{"hex":"ff00","bytes":2}"#);
    assert_eq!(encode(&vec![0; (16 << 20) + 1]).unwrap_err().code(), ErrorCode::InputTooLarge);
}

#[test]
fn jobs_that_would_grow_without_end_are_refused() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let level = |n: usize| format!("a{n}: &a{n} [{}]\n", format!("*a{},", n - 1).repeat(9));
    let bomb = format!("a0: &a0 x\n{}", (1..12).map(level).collect::<String>());
    let slow_strings = json!(vec!["a".repeat(17) + "!"; 1000]).to_string();
    let refusals = [
        ("yaml_to_json", json!({"text": bomb}), ErrorCode::WorkLimit),
        ("yaml_to_json", json!({"text": nested(5000)}), ErrorCode::NestingTooDeep),
        ("yaml_to_json", json!({"text": "- ".repeat(5000)}), ErrorCode::NestingTooDeep),
        ("yaml_to_json", json!({"text": "? ".repeat(200) + "a"}), ErrorCode::WorkLimit),
        ("json_format", json!({"text": nested(257)}), ErrorCode::NestingTooDeep),
        ("json_query", json!({"text": nested(256), "path": "$..*..*..*..*..*..x"}), ErrorCode::WorkLimit),
        (
            "json_query",
            json!({"text": "1", "path": format!("$[?{}", "(".repeat(5000))}),
            ErrorCode::UnsupportedOption,
        ),
        (
            "json_query",
            json!({"text": slow_strings, "path": "$[?match(@, '(a+)+')]"}),
            ErrorCode::PatternLimit,
        ),
        (
            "hex_encode",
            json!({"text": "a".repeat(20_000), "separator": " ".repeat(20_000)}),
            ErrorCode::WorkLimit,
        ),
        (
            "regex_replace",
            json!({"text": "a".repeat(30_000), "pattern": "", "replacement": "$`"}),
            ErrorCode::WorkLimit,
        ),
    ];
    for (tool, arguments, code) in refusals {
        assert_eq!(try_call(tool, arguments).map_err(|error| error.code()), Err(code), "{tool}");
    }
}
