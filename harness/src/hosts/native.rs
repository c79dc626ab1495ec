//! Native code, which the others are held to.

use std::io::{self, ErrorKind};

use serde::Serialize;
use serde_json::json;
use trueup::calls::{self, CallOptions, StopReason, Toolset};
use trueup::files::{Access, Disk, Kind};
use trueup::tools::{self, Config};
use trueup::{RecoverOptions, Result, Schema};

use crate::answer;
use crate::request::{Command, Request};

pub fn functions(requests: &[Request]) -> Vec<String> {
    let outcome = |request| function(request).unwrap_or_else(|error| json!({ "error": error }).to_string());
    requests.iter().map(|request| answer::of_function(&outcome(request))).collect()
}

fn function(request: &Request) -> Result<String> {
    let usual = CallOptions::default();
    Ok(match request {
        Request::Recover { text, schema, effort, allow_guesses } => {
            let schema = schema.as_deref().map(Schema::compile).transpose()?;
            let (schema, effort, allow_guesses) = (schema.as_ref(), effort.parse()?, *allow_guesses);
            to_json(trueup::recover(
                text,
                &RecoverOptions { schema, effort, allow_guesses, ..Default::default() },
            )?)
        }
        Request::Validate { text, schema } => to_json(Schema::compile(schema)?.validate(text)?),
        Request::RecoverToolCalls { text, tools, stop } => {
            let options = CallOptions { stop: StopReason::named(stop).unwrap_or_default(), ..usual };
            to_json(calls::recover_tool_calls(text, &Toolset::compile(tools)?, &options)?)
        }
        Request::RepairToolCall { name, text, tools } => {
            match calls::repair_tool_call("", name, text, &Toolset::compile(tools)?, &usual)? {
                Ok(call) => format!(r#"{{"status":"resolved",{}"#, &to_json(call)[1..]),
                Err(rejection) => format!(r#"{{"status":"rejected",{}"#, &to_json(rejection)[1..]),
            }
        }
        Request::EmitToolCalls { text, tools, format } => {
            let tools = Toolset::compile(tools)?;
            let turn = calls::recover_tool_calls(text, &tools, &usual)?;
            to_json(calls::emit_tool_calls(&turn.calls, format, Some(&tools), &usual)?)
        }
        Request::Call { tool, arguments, config } => {
            let config = Config::default().with_json(config.as_deref().unwrap_or("{}"))?;
            to_json(tools::call(tool, arguments, &config)?.to_json())
        }
    })
}

fn to_json(result: impl Serialize) -> String {
    serde_json::to_string(&result).expect("a result serialises")
}

pub fn commands(commands: &[Command]) -> Vec<String> {
    let run = |command| {
        let mut host = Memory { command, stdout: String::new(), stderr: String::new() };
        let exit = trueup_cli::run(&command.arguments, &mut host);
        answer::of_command(exit.into(), host.stdout.as_bytes(), host.stderr.as_bytes())
    };
    commands.iter().map(run).collect()
}

struct Memory<'a> {
    command: &'a Command,
    stdout: String,
    stderr: String,
}

impl trueup_cli::Host for Memory<'_> {
    fn read_stdin(&mut self, _: usize) -> io::Result<Vec<u8>> {
        Ok(self.command.stdin.clone().into())
    }

    fn read_file(&mut self, path: &str, _: usize) -> io::Result<Vec<u8>> {
        Ok(self.command.files.get(path).ok_or(ErrorKind::NotFound)?.clone().into())
    }

    fn write_stdout(&mut self, text: &str) -> io::Result<()> {
        self.stdout += text;
        Ok(())
    }

    fn write_stderr(&mut self, text: &str) -> io::Result<()> {
        self.stderr += text;
        Ok(())
    }
}

/// The compared commands are pure, so there is no folder to edit.
impl Disk for Memory<'_> {
    fn kind(&self, _: &str) -> io::Result<Kind> {
        Err(ErrorKind::Unsupported.into())
    }

    fn read(&self, _: &str, _: usize) -> io::Result<Vec<u8>> {
        Err(ErrorKind::Unsupported.into())
    }

    fn create(&self, _: &str, _: &str, _: Access<'_>) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn rename(&self, _: &str, _: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn remove(&self, _: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn make_folder(&self, _: &str, _: Access<'_>) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn list(&self, _: &str) -> io::Result<Vec<String>> {
        Err(ErrorKind::Unsupported.into())
    }

    fn sync_folder(&self, _: &str) -> io::Result<()> {
        Err(ErrorKind::Unsupported.into())
    }

    fn now(&self) -> u64 {
        0
    }

    fn pause(&self, _: u64) {}

    fn process(&self) -> Option<(String, u32)> {
        None
    }

    fn is_running(&self, _: u32) -> bool {
        false
    }
}
