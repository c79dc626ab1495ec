//! Seeded requests: the cases with damage, and each tool's arguments varied by its schema.

use serde_json::Value as Json;
use trueup::Effort;
use trueup::calls::Dialects;
use trueup::json::{Document, Kind, Value};
use trueup::tools::{self, Tool};

use crate::random::Random;
use crate::request::Request;

/// What hosts are likeliest to disagree on: wide and odd characters, escapes, and numbers at the edges of
/// 32 bits, 64 bits and doubles.
const FRAGMENTS: &[&str] = &[
    "\"",
    "'",
    "\\",
    ",",
    ":",
    "{",
    "}",
    "[",
    "]",
    "<",
    ">",
    "#",
    "-",
    "*",
    "%",
    " ",
    "\n",
    "\r\n",
    "\t",
    "\0",
    "é",
    "e\u{301}",
    "ß",
    "İ",
    "中",
    "😀",
    "“",
    "\u{feff}",
    "\u{2028}",
    "\u{fffd}",
    "\\u00e9",
    "\\ud83d",
    "null",
    "True",
    "```",
    "</think>",
    "</tool_call>",
];
const NUMBERS: &[&str] = &[
    "0",
    "-0",
    "1",
    "-1",
    "2",
    "0.1",
    "2.5",
    "255",
    "2147483648",
    "4294967296",
    "4294967297",
    "9007199254740993",
    "18446744073709551616",
    "1e21",
    "1e400",
    "5e-324",
];

/// `count` requests, half of them for the tools, which take turns.
pub fn requests(cases: &[Request], count: usize, seed: u64) -> Vec<Request> {
    let mut generator = Generator(Random::new(seed));
    let texts: Vec<_> = cases.iter().filter(|case| !matches!(case, Request::Call { .. })).collect();
    let tools: Vec<_> = tools::list().map(|tool| Samples::of(tool, cases)).collect();
    let request = |index: usize| match index % 2 {
        0 => generator.call(&tools[index / 2 % tools.len()]),
        _ => {
            let case = *generator.0.pick(&texts);
            generator.variant(case)
        }
    };
    (0..count).map(request).collect()
}

/// A tool's schema, and the arguments of its example and of its cases.
struct Samples {
    name: &'static str,
    schema: Document<'static>,
    arguments: Vec<Document<'static>>,
}

impl Samples {
    fn of(tool: &Tool, cases: &[Request]) -> Self {
        let parsed = |json: &str| Document::parse(json).ok().map(Document::into_owned);
        let own = cases.iter().filter_map(|case| match case {
            Request::Call { tool: name, arguments, .. } if name == tool.name() => Some(arguments.as_str()),
            _ => None,
        });
        let arguments = own.chain([tool.example()]).filter_map(parsed).collect();
        Self {
            name: tool.name(),
            schema: parsed(&tool.input_schema(false)).expect("a schema is JSON"),
            arguments,
        }
    }
}

struct Generator(Random);

impl Generator {
    fn variant(&mut self, case: &Request) -> Request {
        match case.clone() {
            Request::Recover { text, schema: Some(schema), .. } if self.0.one_in(4) => {
                let recovery = trueup::recover(&text, &Default::default());
                let json = recovery.as_ref().ok().and_then(|recovery| recovery.json()).unwrap_or(&text);
                Request::Validate { text: self.varied_text(json), schema: self.seldom_varied(schema) }
            }
            Request::Recover { text, schema, .. } => Request::Recover {
                text: self.damaged(&text),
                schema: schema.map(|schema| self.seldom_varied(schema)),
                effort: self.0.pick(&Effort::ALL).name(),
                allow_guesses: self.0.one_in(2),
            },
            Request::RecoverToolCalls { text, tools, .. } => self.turn(&text, tools),
            other => other,
        }
    }

    fn turn(&mut self, text: &str, tools: String) -> Request {
        let turn = trueup::calls::Toolset::compile(&tools)
            .and_then(|tools| trueup::calls::recover_tool_calls(text, &tools, &Default::default()));
        match (self.0.below(5), turn.ok().and_then(|mut turn| turn.calls.pop())) {
            (0, Some(call)) => {
                let name = if self.0.one_in(4) { self.damaged(&call.name) } else { call.name };
                Request::RepairToolCall { name, text: self.damaged(&call.json), tools }
            }
            (1, Some(_)) => {
                let dialects = Dialects::default();
                let ids = dialects.all().map(|dialect| dialect.id.as_str());
                let formats: Vec<_> = ids.chain(["openai", "anthropic"]).collect();
                Request::EmitToolCalls { text: text.into(), tools, format: self.0.pick(&formats).to_string() }
            }
            _ => Request::RecoverToolCalls {
                text: self.damaged(text),
                tools: self.seldom_varied(tools),
                stop: self.0.pick::<&str>(&["unknown", "stop", "length"]),
            },
        }
    }

    fn call(&mut self, tool: &Samples) -> Request {
        let sample = self.0.pick(&tool.arguments).root();
        let mut members = Vec::new();
        for (key, schema) in tool.schema.root().get("properties").into_iter().flat_map(Value::members) {
            let value = match sample.get(&key.text()) {
                Some(value) if self.0.one_in(2) => Some(value.to_json()),
                Some(value) => Some(self.fitting(schema).unwrap_or_else(|| self.varied(value))),
                None if self.0.one_in(2) => self.fitting(schema),
                None => self.0.pick(&tool.arguments).root().get(&key.text()).map(Value::to_json),
            };
            members.extend(value.map(|value| format!("{}:{value}", key.to_json())));
        }
        let arguments = format!("{{{}}}", members.join(","));
        let limit = ["maxOutputBytes", "maxInputBytes", "maxMatches"][self.0.below(3)];
        Request::Call {
            tool: tool.name.into(),
            arguments: if self.0.one_in(12) { self.damaged(&arguments) } else { arguments },
            config: self
                .0
                .one_in(10)
                .then(|| format!(r#"{{"{limit}":{}}}"#, self.0.pick(&[1, 7, 40, 1u64 << 32]))),
        }
    }

    /// A value from the schema alone, if that says enough. Now and then it is just out of range.
    fn fitting(&mut self, schema: Value<'_>) -> Option<String> {
        if let Some(members) = schema.get("enum") {
            return Some(self.0.pick(&members.items().collect::<Vec<_>>()).to_json());
        }
        let bound = |key| schema.get(key)?.spelling().parse::<i64>().ok();
        match (&*schema.get("type")?.text(), bound("minimum").zip(bound("maximum"))) {
            ("boolean", _) => Some(self.0.one_in(2).to_string()),
            (_, Some((_, max))) if self.0.one_in(8) => Some((max + self.0.below(2) as i64).to_string()),
            (_, Some((min, max))) => {
                Some((min + self.0.below((max - min).min(40) as usize + 1) as i64).to_string())
            }
            _ => None,
        }
    }

    fn seldom_varied(&mut self, json: String) -> String {
        if self.0.one_in(10) { self.varied_text(&json) } else { json }
    }

    fn varied_text(&mut self, text: &str) -> String {
        match Document::parse(text) {
            Ok(document) if !self.0.one_in(4) => self.varied(document.root()),
            _ => self.damaged(text),
        }
    }

    /// The same JSON with one of its scalars changed. JSON inside a string mostly stays JSON.
    fn varied(&mut self, value: Value<'_>) -> String {
        let parts: Vec<_> = value.items().chain(value.members().map(|(_, member)| member)).collect();
        match value.kind() {
            Kind::String => Json::from(self.varied_text(&value.text())).to_string(),
            _ if parts.is_empty() => self.0.pick(NUMBERS).to_string(),
            kind => {
                let chosen = self.0.below(parts.len());
                let mut parts: Vec<_> = (parts.into_iter().enumerate())
                    .map(|(index, part)| if index == chosen { self.varied(part) } else { part.to_json() })
                    .collect();
                for ((key, _), part) in value.members().zip(&mut parts) {
                    *part = format!("{}:{part}", key.to_json());
                }
                if kind == Kind::Array {
                    format!("[{}]", parts.join(","))
                } else {
                    format!("{{{}}}", parts.join(","))
                }
            }
        }
    }

    /// The text after one or two random edits.
    fn damaged(&mut self, text: &str) -> String {
        let mut text = text.to_owned();
        for _ in 0..=self.0.below(2) {
            let start = text.floor_char_boundary(self.0.below(text.len() + 1));
            let end = text.floor_char_boundary(start + self.0.below(8));
            match self.0.below(10) {
                0 => text.truncate(start),
                1 | 2 => text.replace_range(start..end, ""),
                3 | 4 => text.insert_str(start, &text[start..end].repeat(1 + self.0.below(3))),
                5 => text.insert_str(start, self.0.pick::<&str>(NUMBERS)),
                _ => text.insert_str(start, self.0.pick::<&str>(FRAGMENTS)),
            }
        }
        text
    }
}
