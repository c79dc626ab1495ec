//! The reference of all tools, in Markdown.

use std::fmt::Write;

use super::{Config, Tool};
use crate::Result;
use crate::tools::{FILES, GROUPS};

/// The text of `docs/tools.md`. Every example that needs no root is run.
pub fn manual() -> Result<String> {
    let mut out = String::from(include_str!("manual.md"));
    let (mut library, mut model) = (Config::default(), Config::for_model());
    out.push_str("\n| Key | Library and command line | Hosts that feed a model |\n| --- | --- | --- |\n");
    for ((key, large), (_, small)) in library.limits().into_iter().zip(model.limits()) {
        let large = if *large == usize::MAX { "none".into() } else { large.to_string() };
        _ = writeln!(out, "| `{key}` | {large} | {small} |");
    }
    for group in GROUPS {
        _ = writeln!(out, "\n## {}", group.title);
        for tool in group.tools {
            describe(tool, &mut out);
            let output = tool.call(tool.example, &[], &Config::default())?;
            _ = writeln!(out, "\n```text\n{}\n```", output.view());
        }
    }
    out.push_str("\n## Files\n\nThese are offered only under a root: see [files.md](files.md).\n");
    FILES.tools.iter().for_each(|tool| describe(tool, &mut out));
    Ok(out)
}

fn describe(tool: &Tool, out: &mut String) {
    _ = writeln!(out, "\n### `{}`\n", tool.name);
    tool.doc.lines().for_each(|line| _ = writeln!(out, "{}", line.strip_prefix(' ').unwrap_or(line)));
    out.push_str("\n| Argument | Takes | Default | Notes |\n| --- | --- | --- | --- |\n");
    for parameter in tool.parameters {
        let absent = if parameter.required { "required" } else { "" };
        let default = parameter.default_json().map_or(absent.into(), |json| format!("`{json}`"));
        let file = parameter.file_name().map_or(String::new(), |name| format!(", or `{name}`"));
        let allowed = parameter.allowed().replace('\\', r"\\").replace('|', r"\|");
        _ = writeln!(out, "| `{}`{file} | {allowed} | {default} | {} |", parameter.name, parameter.about);
    }
    _ = writeln!(out, "\n```json\n{}\n```", tool.example);
}
