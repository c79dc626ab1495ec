//! What is asked, as a function call and as a command line.

use std::collections::BTreeMap;

use serde::Serialize;

/// Schemas, tools, arguments and configs are JSON text.
#[derive(Clone, Debug, Serialize)]
#[serde(tag = "function", rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Request {
    Recover {
        text: String,
        schema: Option<String>,
        effort: &'static str,
        allow_guesses: bool,
    },
    Validate {
        text: String,
        schema: String,
    },
    RecoverToolCalls {
        text: String,
        tools: String,
        stop: &'static str,
    },
    RepairToolCall {
        name: String,
        text: String,
        tools: String,
    },
    /// Recovers the calls of `text`, and writes them in `format`.
    EmitToolCalls {
        text: String,
        tools: String,
        format: String,
    },
    Call {
        tool: String,
        arguments: String,
        config: Option<String>,
    },
}

#[derive(Debug, Serialize)]
pub struct Command {
    pub arguments: Vec<String>,
    pub stdin: String,
    pub files: BTreeMap<&'static str, String>,
}

impl Request {
    /// The nearest command line, with its output for programs or for people.
    pub fn command(&self, is_json: bool) -> Command {
        let (mut arguments, mut files) = (Vec::<&str>::new(), BTreeMap::new());
        let mut file = |flag: &'static str, text: &String| {
            let name = &flag[2..];
            files.insert(name, text.clone());
            [flag, name]
        };
        let wrapped;
        let stdin = match self {
            Self::Recover { text, schema, effort, allow_guesses } => {
                arguments.extend(["decode", "--effort", effort]);
                arguments.extend(allow_guesses.then_some("--allow-guesses"));
                arguments.extend(schema.iter().flat_map(|schema| file("--schema", schema)));
                text
            }
            Self::Validate { text, schema } => {
                arguments.push("validate");
                arguments.extend(file("--schema", schema));
                text
            }
            Self::RecoverToolCalls { text, tools, stop } => {
                arguments.extend(["recover-tool-calls", "--stop", stop]);
                arguments.extend(file("--tools", tools));
                text
            }
            Self::RepairToolCall { name, text, tools } => {
                arguments.push("recover-tool-calls");
                arguments.extend(file("--tools", tools));
                wrapped = format!("<function={name}>{text}</function>");
                &wrapped
            }
            Self::EmitToolCalls { text, tools, format } => {
                arguments.extend(["recover-tool-calls", "--emit", format]);
                arguments.extend(file("--tools", tools));
                text
            }
            Self::Call { tool, arguments: json, config } => {
                arguments.extend(["call", tool]);
                arguments.extend(config.iter().flat_map(|config| ["--config", config]));
                json
            }
        };
        arguments.extend((is_json && !matches!(self, Self::EmitToolCalls { .. })).then_some("--json"));
        Command { arguments: arguments.into_iter().map(Into::into).collect(), stdin: stdin.clone(), files }
    }
}
