//! Seeded properties: what one tool writes, its partner reads back, and no input makes a tool panic.

use serde_json::{Map, Value, json};
use trueup::Schema;
use trueup::tools::{self, Config};

use super::{call, is_same_json};
use crate::random::Random;

const ROUNDS: usize = 2000;

const PIECES: &[&str] = &[
    "a", "Zed", " ", " ", "\n", "\n", "\r\n", "\r", "\t", "\0", "\"", "'", "\\", ",", ";", "|", ":", ": ",
    " #", "-", "- ", "---", "...", "?", "*", "&", "!", "%", "%41", "+", "=", "@", "<<", "[", "]", "{", "}",
    "/", ".", "_", "0", "1", "0x1F", "1e3", "null", "true", "no", "~", ".inf", "é", "世", "😀", "\u{85}",
    "\u{a0}", "\u{2028}", "\u{feff}",
];

fn text(random: &mut Random) -> String {
    (0..random.below(6)).map(|_| *random.pick(PIECES)).collect()
}

fn json_text(random: &mut Random, depth: usize) -> String {
    let entries = random.below(4);
    match random.below(if depth == 0 { 3 } else { 6 }) {
        0 => {
            random.pick(&["null", "true", "-0", "1.50", "1e400", "-2E-3", "18446744073709551617"]).to_string()
        }
        1 | 2 => json!(text(random)).to_string(),
        3 => {
            format!("[{}]", (0..entries).map(|_| json_text(random, depth - 1)).collect::<Vec<_>>().join(","))
        }
        _ => {
            let keys: std::collections::BTreeSet<_> = (0..entries).map(|_| text(random)).collect();
            let member = |key| format!("{}:{}", json!(key), json_text(random, depth - 1));
            format!("{{{}}}", keys.into_iter().rev().map(member).collect::<Vec<_>>().join(","))
        }
    }
}

#[test]
fn encodings() {
    let mut random = Random::new(1);
    for _ in 0..ROUNDS {
        let text = text(&mut random);
        let encoded = call("base64_encode", json!({"text": text, "url_safe": random.one_in(2)}));
        assert_eq!(call("base64_decode", json!({"text": encoded["base64"]}))["text"], text);
        let digest = call("hash_text", json!({"text": text}));
        assert_eq!(call("hash_text", json!({"base64": encoded["base64"]})), digest);

        let separator = random.pick(&["", " ", ":", ", 0x"]);
        let encoded =
            call("hex_encode", json!({"text": text, "upper": random.one_in(2), "separator": separator}));
        assert_eq!(call("hex_decode", json!({"text": encoded["hex"]}))["text"], text);

        let mode = *random.pick(&["component", "form", "path", "full"]);
        let encoded = call("url_encode", json!({"text": text, "mode": mode}));
        let decoded =
            call("url_decode", json!({"text": encoded["encoded"], "plus_as_space": mode == "form"}));
        assert_eq!(decoded, json!({"text": text, "invalid_sequences": 0}));
    }
}

#[test]
fn json_layouts_and_yaml() {
    let mut random = Random::new(2);
    for _ in 0..5 * ROUNDS {
        let text = json_text(&mut random, 3);
        let formatted = call("json_format", json!({"text": text, "indent": random.below(11)}));
        assert_eq!(call("json_minify", json!({"text": formatted})), text);
        let sorted = call("json_format", json!({"text": text, "sort_keys": true}));
        assert!(is_same_json(sorted.as_str().unwrap(), &text));

        let yaml = call("json_to_yaml", json!({"text": text, "indent": 1 + random.below(8)}));
        let back = call("yaml_to_json", json!({"text": yaml, "indent": 0}));
        assert_eq!(back, text, "through {yaml}");

        let other =
            if random.one_in(2) { json_text(&mut random, 2) } else { sorted.as_str().unwrap().into() };
        let arguments = json!({"left": text, "right": other}).to_string();
        let diff = tools::call("json_diff", &arguments, &Config::default()).unwrap().result_json();
        assert_eq!(diff.ends_with(r#""equal":true}"#), is_same_json(&text, &other));
    }
}

#[test]
fn csv() {
    let mut random = Random::new(3);
    for _ in 0..ROUNDS {
        let width = 1 + random.below(4);
        let names: Vec<_> = (0..width).map(|index| format!("{}c{index}", text(&mut random))).collect();
        let row =
            |_| names.iter().map(|name| (name.clone(), json!(text(&mut random)))).collect::<Map<_, _>>();
        let mut rows: Vec<_> = (0..4).map(row).collect();
        // A row without content is not a record.
        rows.retain(|row| width == 1 || row.values().any(|cell| !cell.as_str().unwrap().trim().is_empty()));
        let (delimiter, eol) = (random.pick(&[",", ";", "\t", "|"]), random.pick(&["\\n", "\\r\\n"]));
        let text = json!(rows).to_string();
        let arguments = json!({"text": text, "delimiter": delimiter, "eol": eol, "escape_formulas": false});
        let csv = &call("json_to_csv", arguments)["csv"];
        let back = call("csv_to_json", json!({"text": csv, "delimiter": delimiter}));
        assert_eq!(back["records"], json!(rows), "through {csv}");
    }
}

/// Applies a unified diff, trusting every number in it.
fn apply(diff: &str, left: &str) -> String {
    let (old, mut new, mut at) = (left.split_inclusive('\n').collect::<Vec<_>>(), Vec::new(), 0);
    let mut lines = diff.split_inclusive('\n').peekable();
    while let Some(line) = lines.next() {
        let is_last = lines.next_if(|next| next.starts_with('\\')).is_some();
        let content = &line[1..line.len() - usize::from(is_last)];
        if line.starts_with('@') {
            let numbers: Vec<usize> =
                line.split([' ', ',', '-', '+']).filter_map(|it| it.parse().ok()).collect();
            let start = numbers[0] - usize::from(numbers[1] > 0);
            new.extend(&old[std::mem::replace(&mut at, start)..start]);
            assert_eq!(new.len(), numbers[2] - usize::from(numbers[3] > 0));
            continue;
        }
        if !line.starts_with('+') {
            assert_eq!(old[at], content);
            at += 1;
        }
        new.extend((!line.starts_with('-')).then_some(content));
    }
    [new.concat(), old[at..].concat()].concat()
}

#[test]
fn a_diff_turns_the_left_side_into_the_right() {
    let mut random = Random::new(4);
    let lines = ["a\n", "b\n", "c\n", "a\r\n", "\n", "d"];
    for _ in 0..ROUNDS {
        let left: Vec<_> = (0..random.below(30)).map(|_| *random.pick(&lines)).collect();
        let edit = |line| {
            if random.one_in(6) { random.pick(&lines).repeat(random.below(3)) } else { String::from(line) }
        };
        let (right, left) = (left.iter().copied().map(edit).collect::<String>(), left.concat());
        let result = call("text_diff", json!({"left": left, "right": right, "context": random.below(4)}));
        assert_eq!(apply(result["diff"].as_str().unwrap(), &left), right);
    }
}

#[test]
fn numbers_colours_and_times() {
    let mut random = Random::new(5);
    for _ in 0..ROUNDS {
        let number =
            format!("-{}{}", 1 + random.below(9), random.below(1 << 30).to_string().repeat(random.below(9)));
        let base = (2 + random.below(35)).to_string();
        let converted = call("number_base", json!({"text": number, "to": base}));
        assert_eq!(call("number_base", json!({"text": converted["value"], "from": base}))["value"], number);

        let hex = format!("#{:06x}", random.below(1 << 24));
        let color = call("color_convert", json!({"text": hex}));
        for form in ["rgb", "hsl"] {
            assert_eq!(call("color_convert", json!({"text": color[form]}))["hex"], hex);
        }

        let millis = (random.below(1 << 24) as i64 - (1 << 23)) * 16_777_259;
        let offset = random.below(1681) as i64 - 840;
        let time = call(
            "timestamp_convert",
            json!({"value": millis.to_string(), "unit": "ms", "offset_minutes": offset}),
        );
        for form in ["iso_utc", "iso_offset"] {
            assert_eq!(call("timestamp_convert", json!({"value": time[form]}))["epoch_millis"], millis);
        }
    }
}

#[test]
fn damaged_examples_give_an_error_or_a_result_that_fits_the_schema() {
    let mut random = Random::new(6);
    for tool in tools::list() {
        let schema = Schema::compile(&tool.output_schema()).unwrap();
        for _ in 0..ROUNDS / 2 {
            let mut arguments: Map<String, Value> = serde_json::from_str(tool.example()).unwrap();
            for value in arguments.values_mut() {
                if let (Value::String(example), true) = (value, random.one_in(2)) {
                    let mut ends =
                        [0, 0].map(|_| example.floor_char_boundary(random.below(example.len() + 1)));
                    ends.sort();
                    example.replace_range(ends[0]..ends[random.below(2)], &text(&mut random));
                }
            }
            if let Ok(output) = tool.call(&json!(arguments).to_string(), &[], &Config::default()) {
                assert_eq!(schema.validate(&output.to_json()).unwrap().errors, [], "{tool:?} {arguments:?}");
            }
        }
    }
}
