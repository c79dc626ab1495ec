//! The options of tool-call recovery, its messages, emitting and provider streams.

use serde_json::json;
use trueup::calls::{
    CallOptions, Reason, ToolCall, ToolCallStream, Toolset, Turn, emit_tool_calls, recover_tool_calls,
    repair_tool_call,
};
use trueup::{ErrorCode, Rule};

const TOOLS: &str = r#"[
  {"type": "function", "effects": "read_only", "function": {"name": "get_forecast", "parameters":
    {"type": "object", "properties": {"city": {"type": "string"}, "max_days": {"type": "integer"}}, "required": ["city"]}}},
  {"name": "write_file", "input_schema": {"type": "object", "required": ["path"], "properties":
    {"path": {"type": "string"}, "content": {"type": "string"}, "mode": {"enum": ["append", "replace"]}}}},
  {"name": "list_files", "annotations": {"readOnlyHint": true}, "inputSchema": {"type": "object"}}
]"#;
const FORECAST: &str = r#"<tool_call>{"name": "get_forecast", "arguments": {"city": "Turku"}}</tool_call>"#;

fn tools() -> Toolset {
    Toolset::compile(TOOLS).unwrap()
}

fn recover(text: &str, options: serde_json::Value) -> Turn {
    recover_tool_calls(text, &tools(), &CallOptions::from_json(&options.to_string()).unwrap()).unwrap()
}

fn summary(turn: &Turn) -> Vec<String> {
    let calls = turn.calls.iter().map(|call| format!("{}{}", call.name, call.json));
    calls.chain(turn.rejected.iter().map(|rejection| rejection.reason.name().into())).collect()
}

fn repair(name: &str, arguments: &str) -> Result<String, String> {
    let repaired = repair_tool_call("", name, arguments, &tools(), &Default::default()).unwrap();
    repaired.map(|call| format!("{}{}", call.name, call.json)).map_err(|rejection| rejection.message)
}

#[test]
fn a_tool_that_changes_things_gets_no_spelling_guess() {
    assert_eq!(
        repair("get_forcast", r#"{"city": "Turku", "max_dyas": "2"}"#).unwrap(),
        r#"get_forecast{"city":"Turku","max_days":2}"#
    );
    assert_eq!(
        repair("WriteFile", "{Path: 'a', mode: 'APPEND'}").unwrap(),
        r#"write_file{"path":"a","mode":"append"}"#
    );
    assert_eq!(
        repair("wirte_file", "{}").unwrap_err(),
        r#"there is no tool named "wirte_file"; the nearest is "write_file""#
    );
    assert_eq!(
        repair("write_file", r#"{"path": "a", "contnet": "b"}"#).unwrap_err(),
        r#"the call to write_file has invalid arguments: unknown property "contnet"; did you mean "content"?"#
    );
    assert!(repair("write_file", r#"{"path": "a", "mode": "apend"}"#).unwrap_err().contains(r#""append""#));
    assert!(repair("write_file", "{}").unwrap_err().contains(r#""path""#));
}

#[test]
fn a_key_that_the_tool_would_ignore_is_renamed() {
    assert_eq!(
        repair("get_forecast", r#"{"city": "Turku", "maxDays": 2}"#).unwrap(),
        r#"get_forecast{"city":"Turku","max_days":2}"#
    );
}

#[test]
fn split_arguments_with_two_readings_or_no_end_are_refused() {
    for arguments in
        [r#"{"path": "a"}{"path": "b"}"#, r#"{"path": "a", "path": "b"}"#, r#"{"path": "C:\tools\bin"}"#]
    {
        assert!(repair("write_file", arguments).unwrap_err().contains("several ways"), "{arguments}");
    }
    assert!(repair("write_file", r#"{"path": "a", "content": "b""#).unwrap_err().contains("cut off"));
    assert_eq!(repair("write_file", r#"{"path": "a"}{"path": "a"}"#).unwrap(), r#"write_file{"path":"a"}"#);
    assert_eq!(repair("list_files", "").unwrap(), "list_files{}");
}

#[test]
fn one_bad_declaration_disables_only_its_tool() {
    let tools = Toolset::compile(
        &TOOLS.replace(r#""inputSchema": {"type": "object"}"#, r#""inputSchema": {"type": "dict"}"#),
    )
    .unwrap();
    let turn = recover_tool_calls(
        &format!("{FORECAST}<tool_call>list_files</tool_call>"),
        &tools,
        &Default::default(),
    )
    .unwrap();
    assert_eq!(summary(&turn), [r#"get_forecast{"city": "Turku"}"#, "disabled_tool"]);
    assert_eq!(turn.disabled[0].name.as_deref(), Some("list_files"));
}

#[test]
fn the_tool_choice_is_honoured() {
    let two = format!("{FORECAST}<tool_call>list_files</tool_call>");
    assert_eq!(summary(&recover(&two, json!({"toolChoice": "none"}))), ["tool_choice", "tool_choice"]);
    for named in [
        json!({"type": "function", "function": {"name": "list_files"}}),
        json!({"type": "tool", "name": "list_files"}),
    ] {
        assert_eq!(summary(&recover(&two, json!({"toolChoice": named}))), ["list_files{}", "tool_choice"]);
    }
    assert_eq!(
        recover(&two, json!({"toolChoice": {"type": "auto", "disable_parallel_tool_use": true}})).calls.len(),
        1
    );
    assert_eq!(summary(&recover("No need.", json!({"toolChoice": "required"}))), ["tool_choice"]);
}

#[test]
fn a_dialect_that_is_not_allowed_is_rejected_and_not_left_as_content() {
    assert_eq!(recover(FORECAST, json!({"dialects": ["hermes.v1"]})).calls.len(), 1);
    let turn = recover(FORECAST, json!({"dialects": ["harmony"]}));
    assert_eq!((summary(&turn), &*turn.content), (vec!["dialect".into()], ""));
    let unknown = CallOptions::from_json(r#"{"dialects": ["hermez"]}"#).unwrap();
    assert_eq!(recover_tool_calls("", &tools(), &unknown).unwrap_err().code(), ErrorCode::UnsupportedOption);
}

#[test]
fn the_stop_reason_never_completes_a_call_that_could_go_on() {
    let unclosed = "<tool_call>get_forecast<arg_key>city</arg_key><arg_value>Turku</arg_value>";
    assert_eq!(summary(&recover(unclosed, json!({"stop": "stop"}))), ["cut_off"]);
    let full = format!("{unclosed}<arg_key>max_days</arg_key><arg_value>2</arg_value>");
    assert_eq!(recover(&full, json!({"stop": "stop"})).calls.len(), 1);
    assert_eq!(summary(&recover(&full, json!({"stop": "length"}))), ["cut_off"]);
    assert_eq!(recover(FORECAST, json!({"stop": "length"})).calls.len(), 1);
}

#[test]
fn reasoning_is_kept_apart() {
    let turn = recover(&format!("Maybe {FORECAST}</think>Sunny."), json!({}));
    assert_eq!(
        (turn.calls.len(), &*turn.content, turn.reasoning.starts_with("Maybe <tool")),
        (0, "Sunny.", true)
    );
    let turn = recover("Still thinking", json!({"startsInReasoning": true}));
    assert_eq!((&*turn.content, &*turn.reasoning), ("", "Still thinking"));
}

#[test]
fn text_without_markup_comes_back_as_it_is() {
    for text in [
        "",
        " \n",
        "a < b [1] {x}: </s> `y`\n",
        "Use the <tool_call> tag.",
        "{\"name\": \"Ada\"}",
        "get_forecast is slow. <b>Hi</b>",
    ] {
        assert_eq!(recover(text, json!({})), Turn { content: text.into(), ..Turn::default() });
    }
}

#[test]
fn markup_that_cannot_be_read_is_never_content() {
    for text in [
        "<|tool_calls_section_begin|>{}",
        "<tool_call>\n???\n</tool_call>",
        "[TOOL_CALLS]get_forecast[ARGS]Turku",
    ] {
        let turn = recover(text, json!({}));
        assert_eq!((summary(&turn), &*turn.content), (vec!["malformed".into()], ""), "{text}");
    }
}

#[test]
fn calls_without_markers_do_not_run_if_text_follows_them() {
    let bare = r#"{"name": "list_files", "arguments": {}}"#;
    assert_eq!(recover(&format!("{bare}\n{bare}"), json!({})).calls.len(), 2);
    assert_eq!(recover(&format!("{bare}\n{bare}\nare two ways to ask."), json!({})).calls.len(), 0);
}

#[test]
fn repairs_of_markup_and_names_are_in_the_receipt() {
    let turn = recover(
        "<toolcall>{\"name\": \"functions.get_forecast\", \"arguments\": {city: \"Turku\"}}</toolcall>",
        json!({}),
    );
    let rules: Vec<_> = turn.calls[0].repairs.iter().map(|repair| repair.rule).collect();
    assert_eq!(rules, [Rule::Markup, Rule::ToolNameForm, Rule::MissingQuote]);
}

#[test]
fn damage_inside_the_arguments_is_not_put_down_to_the_markup() {
    let turn = recover(&FORECAST.replace("\"}}", "\",}}"), json!({}));
    assert_eq!(
        turn.calls[0].repairs.iter().map(|repair| repair.rule).collect::<Vec<_>>(),
        [Rule::ExtraComma]
    );
}

#[test]
fn arguments_beside_the_name_need_no_opening_brace() {
    let turn = recover("<tool_call>\"name\": \"get_forecast\", \"city\": \"Turku\"}</tool_call>", json!({}));
    assert_eq!(summary(&turn), [r#"get_forecast{"city":"Turku"}"#]);
}

#[test]
fn exact_offers_no_repaired_call() {
    assert_eq!(recover(FORECAST, json!({"effort": "exact"})).calls.len(), 1);
    for (from, to) in [
        ("\"city\"", "city"),
        ("\"name\"", "name"),
        ("get_forecast", "getForecast"),
        ("<tool_call>", "<toolcall>"),
    ] {
        let turn = recover(&FORECAST.replace(from, to), json!({"effort": "exact"}));
        assert_eq!((turn.calls.len(), turn.rejected.len()), (0, 1), "{to}");
    }
}

#[test]
fn a_caller_can_add_a_dialect() {
    let dialect = json!({"id": "at", "open": ["@@{name}\n"], "close": ["@@end"], "separator": "\n",
        "body": {"tagged": {"open": ["<<{key}>>"], "close": ["<<end>>\n"]}}});
    let options = json!({"customDialects": [dialect]});
    let text = "@@get_forecast\n<<city>>Turku<<end>>\n<<max_days>>2<<end>>\n@@end";
    let turn = recover(text, options.clone());
    assert_eq!(
        (summary(&turn), &*turn.calls[0].dialect),
        (vec![r#"get_forecast{"city":"Turku","max_days":2}"#.into()], "at")
    );
    assert_eq!(
        emit_tool_calls(&turn.calls, "at", None, &CallOptions::from_json(&options.to_string()).unwrap())
            .unwrap(),
        text
    );
    let error =
        CallOptions::from_json(r#"{"customDialects": [{"id": "x", "open": ["@"], "body": {"object": {}}}]}"#)
            .unwrap_err();
    assert_eq!(error.message(), r#"the dialect "x" cannot be used: every form of `open` must hold {name}"#);
}

#[test]
fn ids_have_the_shape_that_the_dialect_demands() {
    let calls = recover(&[FORECAST, FORECAST].concat(), json!({})).calls;
    assert!(calls[0].id.starts_with("call_") && calls[0].id != calls[1].id);
    let ids = |format: &str| -> Vec<_> {
        let text = emit_tool_calls(&calls, format, None, &Default::default()).unwrap();
        recover(&text, json!({})).calls.into_iter().map(|call| call.id).collect()
    };
    assert!(ids("mistral-v3").iter().all(|id| id.len() == 9 && id.chars().all(char::is_alphanumeric)));
    assert_eq!(ids("kimi-k2"), ["functions.get_forecast:0", "functions.get_forecast:1"]);
    assert_eq!(ids("cohere-command"), ["0", "1"]);
    assert_eq!(ids("openai"), [&*calls[0].id, &*calls[1].id]);
    assert_eq!(recover(FORECAST, json!({"ids": {"prefix": "c", "start": 7}})).calls[0].id, "c7");
}

#[test]
fn a_value_that_a_dialect_cannot_spell_is_refused() {
    let emit = |format: &str, arguments: serde_json::Value| {
        let call = ToolCall { name: "f".into(), json: arguments.to_string(), ..Default::default() };
        emit_tool_calls(&[call], format, None, &Default::default()).map_err(|error| error.code())
    };
    assert_eq!(emit("anthropic-xml", json!({"a": "x</parameter>\n</invoke>"})), Err(ErrorCode::Unspellable));
    assert_eq!(emit("gemma4", json!({"a": "<|\"|>"})), Err(ErrorCode::Unspellable));
    assert_eq!(emit("pythonic", json!({"a b": 1})), Err(ErrorCode::Unspellable));
    assert_eq!(emit("pythonic", json!({"a": [true, null]})).unwrap(), "[f(a=[True, None])]");
}

#[test]
fn a_stream_holds_back_only_what_may_be_markup() {
    let mut stream = ToolCallStream::new(&tools(), Default::default()).unwrap();
    let pieces = ["Let me ", "see, 1 <", " 2. <tool", "_call>list_files</tool", "_call>", " Done"];
    assert_eq!(
        pieces.map(|piece| stream.push(piece).unwrap().content),
        ["Let me ", "see, 1 ", "< 2. ", "", "", " Done"]
    );
    assert_eq!(summary(&stream.end(None).unwrap()), ["list_files{}"]);
}

fn from_events(events: &[serde_json::Value]) -> Turn {
    let mut stream = ToolCallStream::new(&tools(), Default::default()).unwrap();
    for event in events {
        stream.push_event(&format!("data: {event}")).unwrap();
    }
    stream.push_event("data: [DONE]").unwrap();
    stream.end(None).unwrap()
}

#[test]
fn chat_events_are_assembled_despite_their_oddities() {
    let entry = |index: Option<u8>, id: &str, name: &str, arguments: &str| json!({"index": index, "id": id, "function": {"name": name, "arguments": arguments}});
    let (head, tail, whole) = (r#"{"city":"Tur"#, r#"ku"}"#, r#"{"city":"Turku"}"#);
    let second = |index| entry(index, "b", "list_files", "{}");
    let streams = [
        vec![
            entry(Some(0), "a", "get_forecast", ""),
            entry(Some(0), "", "", head),
            second(Some(1)),
            entry(Some(0), "", "", tail),
        ],
        vec![entry(None, "a", "get_forecast", head), entry(None, "", "", tail), second(None)],
        vec![entry(Some(0), "a", "get_forecast", head), entry(Some(0), "", "", tail), second(Some(0))],
        vec![entry(Some(0), "a", "get_forecast", head), entry(Some(1), "", "", tail), second(Some(2))],
        vec![
            entry(Some(0), "a", "get_forecast", head),
            entry(Some(0), "a", "get_forecast", whole),
            entry(Some(0), "a", "get_forecast", whole),
            second(Some(1)),
        ],
    ];
    for entries in streams {
        let chunk = |entries: &[serde_json::Value]| json!({"choices": [{"index": 0, "delta": {"tool_calls": entries}}]});
        for events in [entries.chunks(1).map(chunk).collect(), vec![chunk(&entries)]] {
            let turn = from_events(&events);
            assert_eq!(
                summary(&turn),
                [format!("get_forecast{whole}"), "list_files{}".into()],
                "{entries:?}"
            );
            assert_eq!([&turn.calls[0].id, &turn.calls[1].id], ["a", "b"]);
        }
    }
    let cut = json!({"choices": [{"delta": {"tool_calls": [entry(Some(0), "a", "get_forecast", head)]}, "finish_reason": "tool_calls"}]});
    let rejection = &from_events(&[cut]).rejected[0];
    assert_eq!((rejection.reason, rejection.id.as_deref()), (Reason::CutOff, Some("a")));
}

#[test]
fn responses_events_are_assembled() {
    let item = |arguments: &str, status: &str| json!({"type": "function_call", "id": "fc_1", "call_id": "call_1", "name": "get_forecast", "arguments": arguments, "status": status});
    let events = |status: &str| {
        from_events(&[
            json!({"type": "response.output_text.delta", "delta": "Looking."}),
            json!({"type": "response.output_item.added", "output_index": 1, "item": item("", "in_progress")}),
            json!({"type": "response.function_call_arguments.delta", "item_id": "fc_1", "delta": "{\"city\":\"Turku\"}"}),
            json!({"type": "response.function_call_arguments.done", "item_id": "fc_1", "arguments": "{\"city\":\"Turku\"}"}),
            json!({"type": "response.output_item.done", "output_index": 1, "item": item("{\"city\":\"Turku\"}", status)}),
        ])
    };
    let turn = events("completed");
    assert_eq!(
        (&*turn.calls[0].id, &*turn.calls[0].json, &*turn.content),
        ("call_1", r#"{"city":"Turku"}"#, "Looking.")
    );
    assert_eq!(summary(&events("incomplete")), ["cut_off"]);
}

#[test]
fn anthropic_events_are_assembled() {
    let start = |index: u8, name: &str| json!({"type": "content_block_start", "index": index, "content_block": {"type": "tool_use", "id": name, "name": name, "input": {}}});
    let events = |stop_reason: &str| {
        from_events(&[
            json!({"type": "content_block_delta", "index": 0, "delta": {"type": "thinking_delta", "thinking": "Hmm."}}),
            start(1, "get_forecast"),
            json!({"type": "content_block_delta", "index": 1, "delta": {"type": "input_json_delta", "partial_json": "{\"city\":\"Turku\",}"}}),
            json!({"type": "content_block_stop", "index": 1}),
            start(2, "list_files"),
            json!({"type": "content_block_stop", "index": 2}),
            json!({"type": "message_delta", "delta": {"stop_reason": stop_reason}}),
        ])
    };
    assert_eq!(summary(&events("tool_use")), [r#"get_forecast{"city":"Turku"}"#, "list_files{}"]);
    assert_eq!(summary(&events("max_tokens")), [r#"get_forecast{"city":"Turku"}"#, "cut_off"]);
    assert_eq!(events("tool_use").reasoning, "Hmm.");
}

#[test]
fn a_repeated_id_is_replaced_by_one_that_no_other_call_has() {
    let call = "<|tool_call_begin|>functions.ping:1<|tool_call_argument_begin|>{}<|tool_call_end|>";
    let tools = Toolset::compile(r#"[{"name": "ping"}]"#).unwrap();
    let turn = recover_tool_calls(&call.repeat(3), &tools, &Default::default()).unwrap();
    let ids: Vec<_> = turn.calls.iter().map(|call| &*call.id).collect();
    assert_eq!(ids, ["functions.ping:1", "functions.ping:2", "functions.ping:3"]);
}
