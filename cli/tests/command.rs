//! The native command, as a user runs it. The harness holds the other hosts to the same bytes.

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::{Value, json};

const SCHEMA: &str = "tests/files/schema.json";
const TOOLS: &str = "tests/files/tools.json";
const CALL: &str = r#"<tool_call>{"name": "get_tide", "arguments": {"port": "Vigo"}}</tool_call>"#;

fn start(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_trueup"));
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn finish(mut child: Child, stdin: impl AsRef<[u8]>) -> (i32, String, String) {
    // A command that fails early does not read its input.
    _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    (output.status.code().unwrap(), stdout, stderr)
}

/// The exit code, standard output and standard error.
fn run(arguments: &[&str], stdin: impl AsRef<[u8]>) -> (i32, String, String) {
    finish(start(arguments), stdin)
}

fn run_json(arguments: &[&str], stdin: &str) -> (i32, Value) {
    let (exit, stdout, _) = run(arguments, stdin);
    (exit, serde_json::from_str(&stdout).unwrap())
}

#[test]
fn decode_prints_the_json_and_tells_the_changes_apart() {
    let (exit, stdout, stderr) = run(&["decode", "--schema", SCHEMA], "Sure: {days: '2', extra: 1}");
    assert_eq!((exit, &*stdout), (0, "{\"days\":2}\n"));
    assert!(stderr.contains("repaired: ") && stderr.contains("lost: "), "{stderr}");
    let (.., quiet) = run(&["decode", "--quiet", "--schema", SCHEMA], "Sure: {days: '2', extra: 1}");
    assert!(quiet.starts_with("lost: ") && quiet.lines().count() == 1, "{quiet}");
    assert_eq!(run(&["decode"], "\u{feff}[1.0]\r\n").1, "[1.0]\n");
}

#[test]
fn nothing_unsure_reaches_the_pipe() {
    for (text, expected) in [(r#"{"days": 2, "#, 3), (r#"{"days": "many"}"#, 4)] {
        let (exit, stdout, stderr) = run(&["decode", "--schema", SCHEMA], text);
        assert_eq!((exit, &*stdout, stderr.is_empty()), (expected, "", false));
    }
    let (exit, result) = run_json(&["decode", "--json"], "[1, 2, ");
    assert_eq!((exit, &result["status"]), (3, &json!("incomplete")));
}

#[test]
fn an_error_shows_its_line_with_a_caret() {
    let (exit, stdout, stderr) =
        run(&["validate", "--schema", SCHEMA], "{\r\n\t\"port\": \"厦门\", \"days\": 1.5\r\n}");
    assert_eq!((exit, &*stdout), (4, "invalid\n"));
    let lines =
        [" --> <stdin>:2:24", "2 |  \"port\": \"厦门\", \"days\": 1.5", "  |                          ^"];
    assert_eq!(stderr.lines().skip(1).collect::<Vec<_>>(), lines);
    let (exit, _, stderr) = run(&["call", "json_minify", "--file", "-"], format!("[{}x]", "1,".repeat(9999)));
    assert!(exit == 1 && stderr.contains("1,x]\n") && stderr.len() < 400, "{stderr}");
}

#[test]
fn text_never_reaches_the_terminal_as_a_command() {
    let (.., stderr) = run(&["validate", "--schema", SCHEMA], "{\u{1b}[2J}");
    assert!(stderr.contains("[2J") && !stderr.contains('\u{1b}'), "{stderr}");
}

#[test]
fn tool_calls_are_printed_or_emitted() {
    let (exit, turn) = run_json(&["recover-tool-calls", "--tools", TOOLS, "--id-start", "4"], CALL);
    assert_eq!((exit, &turn["calls"][0]["id"]), (0, &json!("call_4")));
    let (exit, calls) = run_json(&["recover-tool-calls", "--tools", TOOLS, "--emit", "openai"], CALL);
    assert_eq!((exit, &calls[0]["function"]["name"]), (0, &json!("get_tide")));
    assert_eq!(run(&["recover-tool-calls", "--tools", TOOLS], &CALL[..58]).0, 3);
    assert_eq!(run(&["recover-tool-calls", "--tools", TOOLS, "--tool-choice", "none"], CALL).0, 4);
}

#[test]
fn a_tool_takes_json_or_flags() {
    let receipt =
        run(&["call", "json_format"], r#"{"text": "{\"b\":1,\"a\":2}", "sort_keys": true, "indent": 1}"#);
    assert!(receipt.1.starts_with(r#"{"result":"{\n \"a\": 2"#), "{receipt:?}");
    assert_eq!(run(&["call", "json_format", "--sort-keys", "--indent=1"], r#"{"b":1,"a":2}"#), receipt);
    assert_eq!(
        run(&["call", "json_format", "--text", r#"{"b":1,"a":2}"#, "--sort_keys", "--indent", "1"], ""),
        receipt
    );
    assert_eq!(run(&["call", "base64_encode", "--file", "-", "--plain"], b"\xff\xfe\0").1, "//4A");
    let (_, hashed) = run_json(&["call", "hash_text", "--algorithm", "md5"], "a");
    assert_eq!(hashed["result"]["digest"], "0cc175b9c0f1b6a831c399e269772661");
    let (_, diff) = run_json(&["call", "json_diff", "--left-file", SCHEMA], "{}");
    assert_eq!(diff["result"]["equal"], false);
    let (_, decoded) =
        run_json(&["call", "decode_json", "--plain", "--schema", &format!("@{SCHEMA}")], "{days: '2'}");
    assert_eq!(decoded["value"], json!({ "days": 2 }));
}

#[test]
fn arguments_in_json_cannot_name_a_file() {
    let (exit, result) = run_json(&["call", "hash_text", "--json"], &json!({ "file": SCHEMA }).to_string());
    assert_eq!((exit, &result["error"]["code"]), (1, &json!("UNSUPPORTED_OPTION")));
}

#[test]
fn every_tool_is_listed_and_has_help_in_which_no_flag_hides_another() {
    let (_, listed, _) = run(&["tools"], "");
    for tool in run_json(&["tools", "--json"], "").1.as_array().unwrap() {
        let name = tool["name"].as_str().unwrap();
        let (exit, help, _) = run(&["call", name, "--help"], "");
        let flags: Vec<_> =
            help.lines().filter_map(|line| line.strip_prefix("  --")?.split(' ').next()).collect();
        assert!(exit == 0 && listed.contains(name) && flags.len() > 3, "{help}");
        assert_eq!(flags.iter().collect::<std::collections::BTreeSet<_>>().len(), flags.len(), "{help}");
    }
}

#[test]
fn misuse_names_its_cause() {
    for (arguments, stdin, cause) in [
        (&[][..], &b""[..], "Usage: trueup"),
        (&["decod"], b"", "the commands are decode,"),
        (&["mcp"], b"", "npx trueup mcp"),
        (&["decode", "--shema", "x"], b"", "the flags are --schema,"),
        (&["decode", "--effort", "high"], b"", "maximum"),
        (&["decode", "missing.json"], b"", "cannot read missing.json: there is no such file"),
        (&["decode", "tests"], b"", "it is a folder"),
        (&["decode", "--schema", "-"], b"{}", "only one file"),
        (&["decode", "--schema", "-", SCHEMA], b"{\"type\" 1}", "1 | {\"type\" 1}\n  |         ^"),
        (&["decode"], b"\xff\xfe{\0}\0", "not UTF-8"),
        (&["validate"], b"", "--schema is required"),
        (&["call", "json_format", "--indent", "99"], b"1", "an integer from"),
    ] {
        let (exit, stdout, stderr) = run(arguments, stdin);
        assert!(exit == 1 && stdout.is_empty() && stderr.contains(cause), "{arguments:?}: {stderr}");
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let mut child = start(&["decode"]);
    drop((child.stdout.take(), child.stderr.take()));
    assert_eq!(finish(child, "[1,]").0, 0);
}

#[test]
#[cfg(unix)]
fn the_examples_in_the_manual_print_what_it_says() {
    let blocks: Vec<_> = include_str!("../../docs/cli.md").split("```console\n$ ").skip(1).collect();
    assert!(!blocks.is_empty());
    for block in blocks {
        let (line, expected) = block.split("```").next().unwrap().split_once('\n').unwrap();
        let script = format!("trueup() {{ \"$0\" \"$@\"; }}; {line} 2>&1");
        let output =
            Command::new("sh").args(["-c", &script, env!("CARGO_BIN_EXE_trueup")]).current_dir("..").output();
        assert_eq!(String::from_utf8(output.unwrap().stdout).unwrap().trim_end(), expected.trim_end());
    }
}

#[test]
fn match_prints_only_a_sure_candidate() {
    assert_eq!(run(&["match", "getForcast", "get_alerts", "get_forecast"], "").1, "get_forecast\n");
    for (query, expected) in [("contet", 3), ("zebra", 4)] {
        let (exit, stdout, _) = run(&["match", query, "content", "context"], "");
        assert_eq!((exit, &*stdout), (expected, ""));
    }
}
