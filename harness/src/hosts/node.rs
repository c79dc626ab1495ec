//! The npm package in Node, through `node.mjs`.

use std::io::Seek;
use std::path::Path;
use std::process::{self, Stdio};

use wasmtime::{Result, ensure};

use crate::answer;
use crate::request::{Command, Request};

/// The answers of its functions, and those of its command.
pub fn answers(
    dist: &Path,
    requests: &[Request],
    commands: &[Command],
) -> Result<(Vec<String>, Vec<String>)> {
    let mut input = tempfile::tempfile()?;
    std::io::Write::write_all(&mut input, &serde_json::to_vec(&(requests, commands))?)?;
    input.rewind()?;
    let script = crate::root().join("harness/src/hosts/node.mjs");
    let output =
        process::Command::new("node").arg(script).arg(dist).stdin(input).stderr(Stdio::inherit()).output()?;
    ensure!(output.status.success(), "node ended with {}", output.status);
    let (results, runs): (Vec<String>, Vec<(i32, String, String)>) = serde_json::from_slice(&output.stdout)?;
    Ok((
        results.iter().map(|json| answer::of_function(json)).collect(),
        runs.iter()
            .map(|(exit, out, err)| answer::of_command(*exit, out.as_bytes(), err.as_bytes()))
            .collect(),
    ))
}
