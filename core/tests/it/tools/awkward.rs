//! Input that is made to multiply a tool's work or its result. Each is answered rightly, or refused.

use serde_json::{Value, json};
use trueup::ErrorCode;
use trueup::limits::{MAX_CODE_TOKENS, MAX_MARKDOWN_BLOCKS, MAX_MARKDOWN_BYTES, MAX_RADIX_DIGITS};

use super::{call, try_call};

fn refusal(tool: &str, arguments: Value) -> Option<ErrorCode> {
    try_call(tool, arguments).err().map(|error| error.code())
}

fn numbered(count: usize, piece: impl Fn(usize) -> String) -> String {
    (0..count).map(piece).collect()
}

#[test]
fn work_out_of_proportion_is_refused() {
    let short_rows = "|a".repeat(400) + "\n" + &"|-".repeat(400) + "\n" + &"x\n".repeat(400) + "\n";
    let table = "|a|\n|-|\n".to_owned() + &"|1|\n".repeat(9000);
    let merges = "{<<: ".repeat(250) + "{a: " + &"b".repeat(100_000) + &"}".repeat(251);
    let cases = [
        ("render_markdown", json!({"source": short_rows.repeat(2)})),
        ("inspect_markdown", json!({"source": "#\n".repeat(MAX_MARKDOWN_BLOCKS + 1)})),
        (
            "plan_markdown_table_column",
            json!({"source": table, "path": [0], "action": "insert", "header": "h".repeat(1000)}),
        ),
        (
            "plan_markdown_structure",
            json!({
                "source": "[a]: /b\n\n".to_owned() + &"[a] ".repeat(10_000),
                "op": "reference_relabel", "label": "a", "new_label": "b".repeat(900),
            }),
        ),
        (
            "plan_markdown_list_item",
            json!({
                "source": "- ".repeat(200) + "a",
                "path": vec![0; 400], "action": "after", "body": "b\n".repeat(30_000),
            }),
        ),
        ("csv_to_json", json!({"text": "a".repeat(30_000) + &"\n1".repeat(10_000)})),
        (
            "json_to_csv",
            json!({"text": format!("[{}{{}}]", numbered(20_000, |at| format!("{{\"{at}\":1}},")))}),
        ),
        ("unicode_inspect", json!({"text": "a".repeat(3_000_000)})),
        ("yaml_to_json", json!({"text": merges})),
        (
            "yaml_to_json",
            json!({"text": format!("%TAG !a! {}\n---\n{}", "b".repeat(10_000), "- !a!c 1\n".repeat(1000))}),
        ),
        ("inspect_code", json!({"source": ";".repeat(MAX_CODE_TOKENS + 1), "language": "python"})),
        ("inspect_code", json!({"source": ";".repeat(MAX_CODE_TOKENS + 1), "language": "js"})),
    ];
    for (index, (tool, arguments)) in cases.into_iter().enumerate() {
        assert_eq!(refusal(tool, arguments), Some(ErrorCode::WorkLimit), "case {index}, of {tool}");
    }
    assert_eq!(refusal("render_markdown", json!({"source": short_rows})), None);
}

#[test]
fn text_past_a_limit_of_its_own_is_refused() {
    let cases = [
        ("render_markdown", json!({"source": "a".repeat(MAX_MARKDOWN_BYTES + 1)})),
        ("yaml_to_json", json!({"text": format!("0x{}", "f".repeat(MAX_RADIX_DIGITS + 1))})),
    ];
    for (tool, arguments) in cases {
        assert_eq!(refusal(tool, arguments), Some(ErrorCode::InputTooLarge), "{tool}");
    }
}

#[test]
fn white_space_counts_towards_the_effort_of_an_edit() {
    let (margin, lines) = (" ".repeat(20_000), |line: &str| line.repeat(10_000));
    let cases = [
        (
            "apply_diff",
            json!({"source": format!("{margin}a\n"), "patch": format!("@@\n a\n{}", lines("+b\n"))}),
        ),
        ("apply_diff", json!({"source": format!("a{margin}\n"), "patch": lines("@@\n-a\n+b\n")})),
        (
            "plan_replacement",
            json!({"source": format!("{margin}a\n{margin}b\n"), "needle": "a\nb", "replacement": lines("b\n")}),
        ),
        (
            "plan_replacement",
            json!({"source": margin.clone() + &lines("ab "), "needle": "b a\t", "replacement": ""}),
        ),
    ];
    for (tool, arguments) in cases {
        assert_eq!(call(tool, arguments)["errors"][0]["keyword"], "effort", "{tool}");
    }
}

#[test]
fn thousands_of_hunks_land_in_repetitive_code() {
    let function = |at: usize, body: &str| format!("fn f{at}() {{\n    start();\n    {body}\n}}\n\n");
    let [left, right] = ["old();", "new();"].map(|body| numbered(5000, |at| function(at, body)));
    let patch = &call("text_diff", json!({"left": left, "right": right, "context": 1}))["diff"];
    let trusted = json!({"source": left, "patch": patch, "trust_line_numbers": true});
    assert_eq!(call("apply_diff", trusted)["text"], right);
    let patch = numbered(5000, |at| format!("@@\n fn f{at}() {{\n     start();\n-    old();\n+    new();\n"));
    assert_eq!(call("apply_diff", json!({"source": left, "patch": patch}))["text"], right);
}

#[test]
fn texts_that_share_only_blank_lines_are_compared() {
    let [left, right] = ["a", "b"].map(|side| numbered(100_000, |at| format!("{side}{at}\n\n")));
    let diff = call("text_diff", json!({"left": left, "right": right}));
    assert_eq!((&diff["removed"], &diff["unchanged"]), (&json!(100_000), &json!(100_000)));
}

#[test]
fn no_run_of_python_tokens_exhausts_the_stack() {
    let tokens: Vec<_> =
        "a 1 ( ) [ ] { } - ~ * ** . , : := = < | @ ; \n not and in if else elif for lambda await async \
        yield from with def class match case try del f'{ or*a"
            .split(' ')
            .collect();
    let length = if crate::cases::rounds(1) > 1 { 3 } else { 2 };
    let check = move || {
        for number in 0..tokens.len().pow(length) {
            let run = numbered(length as usize, |at| {
                format!("{} ", tokens[number / tokens.len().pow(at as u32) % tokens.len()])
            });
            let code = refusal("inspect_code", json!({"source": run.repeat(1500), "language": "python"}));
            assert!(matches!(code, None | Some(ErrorCode::NestingTooDeep)), "{run}");
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(check).unwrap().join().unwrap();
    for term in ["lambda a, b: -a, ", "not a and ", "-a + ", "a is not b or "] {
        let source = format!("x = [{}1]", term.repeat(500));
        assert_eq!(
            call("inspect_code", json!({"source": source, "language": "python"}))["valid"],
            true,
            "{term}"
        );
    }
}
