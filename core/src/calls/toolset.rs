//! The tools that a model may call, from OpenAI, Anthropic or MCP declarations.

use std::sync::Arc;

use serde::Serialize;

use super::template::Miss;
use crate::json::{Document, Kind, Value};
use crate::matching::{self, FoldedNames, Pick};
use crate::recover::{Care, Rule};
use crate::sort::sort_by;
use crate::{Error, ErrorCode, Result, Schema};

/// What servers and models put in front of a name.
const NAME_PREFIXES: [&str; 10] = [
    "functions.",
    "function.",
    "functions/",
    "functions:",
    "functions_",
    "tools.",
    "tool.",
    "tool:",
    "default_api.",
    "default_api:",
];

/// Where declarations have the schema of their arguments.
const SCHEMA_KEYS: [&str; 4] = ["parameters", "input_schema", "inputSchema", "parametersJsonSchema"];

/// Declared tools, compiled once. Clones share them, and threads can too.
#[derive(Clone, Debug)]
pub struct Toolset(Arc<Tools>);

#[derive(Debug)]
struct Tools {
    /// In the order of their names.
    list: Vec<Tool>,
    folded: FoldedNames,
    disabled: Vec<DisabledTool>,
}

#[derive(Debug)]
pub(super) struct Tool {
    pub(super) name: String,
    /// Its schema, or why it cannot be called.
    pub(super) schema: Result<Schema, String>,
    pub(super) care: Care,
}

/// A declaration that cannot be used. The other tools work all the same.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DisabledTool {
    /// The tool's name, if the declaration has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What is wrong with it.
    pub message: String,
}

impl Toolset {
    /// Compiles the JSON text of an array of declarations, or of an object that has one under `tools`.
    ///
    /// A tool is taken to change things unless it has `"effects": "read_only"` or MCP's `readOnlyHint`.
    pub fn compile(text: &str) -> Result<Self> {
        let misuse = |why: String| {
            Error::new(ErrorCode::InvalidArgs, format!("tools must be a JSON array of declarations: {why}"))
        };
        let document = Document::parse(text).map_err(|error| misuse(error.to_string()))?;
        let declarations = document.root().get("tools").unwrap_or(document.root());
        if declarations.kind() != Kind::Array {
            return Err(misuse(format!("found {}", declarations.kind().name())));
        }
        let (mut list, mut disabled) = (Vec::new(), Vec::new());
        for (index, declaration) in declarations.items().enumerate() {
            match Tool::declared(declaration) {
                Some(tool) => list.push((tool, declaration)),
                None => disabled
                    .push(DisabledTool { name: None, message: format!("declaration {index} has no name") }),
            }
        }
        sort_by(&mut list, |a, b| a.0.name.cmp(&b.0.name));
        list.dedup_by(|later, earlier| {
            let is_repeat = later.0.name == earlier.0.name;
            if is_repeat && !later.1.equals(earlier.1) {
                earlier.0.schema = Err("it is declared twice, differently".into());
            }
            is_repeat
        });
        let list: Vec<_> = list.into_iter().map(|(tool, _)| tool).collect();
        let broken = list.iter().filter_map(|tool| Some((&tool.name, tool.schema.as_ref().err()?)));
        disabled.extend(
            broken.map(|(name, why)| DisabledTool { name: Some(name.clone()), message: why.clone() }),
        );
        let folded = FoldedNames::new(list.iter().map(|tool| &tool.name).enumerate());
        Ok(Self(Arc::new(Tools { list, folded, disabled })))
    }

    /// The declarations that cannot be used.
    pub fn disabled(&self) -> &[DisabledTool] {
        &self.0.disabled
    }

    pub(super) fn get(&self, name: &str) -> Option<&Tool> {
        self.0
            .list
            .binary_search_by(|tool| tool.name.as_str().cmp(name))
            .ok()
            .map(|index| &self.0.list[index])
    }

    /// The length of the longest declared name that `text` starts with.
    pub(super) fn name_at_start(&self, text: &str, is_pending: bool) -> Result<usize, Miss> {
        let (list, mut start) = (&self.0.list, text.as_bytes());
        let after = |start: &[u8]| list.partition_point(|tool| tool.name.as_bytes().iter().le(start));
        if is_pending
            && list[after(start).saturating_sub(1)..].iter().take(2).any(|it| it.name.starts_with(text))
        {
            return Err(Miss::Partial);
        }
        // Any name that the text starts with is the last one before it in order, or a start of that one.
        loop {
            let name = list[..after(start)].last().ok_or(Miss::No)?.name.as_bytes();
            match name.iter().zip(start).take_while(|(one, other)| one == other).count() {
                shared if shared == name.len() => return Ok(shared),
                shared => start = &start[..shared],
            }
        }
    }

    /// The tool that a model meant by `written`, and the repair that this takes.
    pub(super) fn resolve<'t>(&'t self, written: &str) -> Option<(&'t Tool, Option<Rule>)> {
        if let Some(tool) = self.get(written) {
            return Some((tool, None));
        }
        let (list, name) = (&self.0.list, bare_name(written));
        let same = |name: &str| -> Pick<&'t Tool> {
            self.0
                .folded
                .candidates(name)
                .map(|index| &list[index])
                .filter(|tool| matching::same_name(name, &tool.name))
                .collect()
        };
        let is_read_only = |tool: &&Tool| tool.care == Care::ReadOnly;
        // An unknown namespace may be another system, so only a tool that changes nothing can do without it.
        let searches: [&dyn Fn() -> Pick<&'t Tool>; 5] = [
            &|| self.get(name).into_iter().collect(),
            &|| same(written),
            &|| same(name),
            &|| list.iter().filter(|tool| matching::same_name(name, last_segment(&tool.name))).collect(),
            &|| self.get(last_segment(name)).filter(is_read_only).into_iter().collect(),
        ];
        match searches.iter().map(|search| search()).find(|pick| !matches!(pick, Pick::None)) {
            Some(Pick::One(tool)) => Some((tool, Some(Rule::ToolNameForm))),
            Some(_) => None,
            None => match matching::misspelled(name, list.iter().map(|tool| (tool, &tool.name))) {
                Pick::One(tool) if is_read_only(&tool) => Some((tool, Some(Rule::ToolNameSpelling))),
                _ => None,
            },
        }
    }

    /// What to tell a model that called a tool which does not exist.
    pub(super) fn unknown(&self, written: &str) -> String {
        let names = || self.0.list.iter().filter(|tool| tool.schema.is_ok()).map(|tool| tool.name.as_str());
        let written: String = written.chars().take(128).collect();
        let help = match matching::nearest(bare_name(&written), names()) {
            Some(nearest) => format!("the nearest is {nearest:?}"),
            None if names().next().is_none() => "no tools are available".into(),
            None => format!(
                "the tools are {}{}",
                names().take(20).collect::<Vec<_>>().join(", "),
                if names().count() > 20 { ", …" } else { "" }
            ),
        };
        format!("there is no tool named {written:?}; {help}")
    }
}

impl Tool {
    fn declared(declaration: Value<'_>) -> Option<Self> {
        let function = declaration.get("function").unwrap_or(declaration);
        let name = function.get("name")?.as_str().filter(|name| !name.is_empty())?.into_owned();
        let schema =
            SCHEMA_KEYS.iter().find_map(|key| function.get(key)).filter(|schema| schema.kind() != Kind::Null);
        let schema = Schema::compile(&schema.map_or_else(|| r#"{"type":"object"}"#.into(), Value::to_json));
        let effects = declaration.get("effects").or(function.get("effects")).map(Value::text);
        let hint =
            declaration.get("annotations").and_then(|annotations| annotations.get("readOnlyHint")?.as_bool());
        let is_read_only =
            effects.map_or(hint == Some(true), |effects| matching::same_name(&effects, "read_only"));
        let schema = schema.map_err(|error| format!("its schema cannot be used: {error}"));
        Some(Self { name, schema, care: if is_read_only { Care::ReadOnly } else { Care::Mutating } })
    }
}

/// A name without the tokens, prefixes and counters that get stuck to it.
fn bare_name(written: &str) -> &str {
    let name = written.split(['<', '(', '\n']).next().unwrap_or_default().trim_matches([' ', '"', '\'', '`']);
    let name = NAME_PREFIXES.iter().fold(name, |name, prefix| name.strip_prefix(prefix).unwrap_or(name));
    let name = name.strip_suffix(".call").unwrap_or(name);
    name.rsplit_once(':')
        .filter(|(_, counter)| counter.bytes().all(|byte| byte.is_ascii_digit()))
        .map_or(name, |(name, _)| name)
}

/// `get-page` of `mcp__wiki__get-page` or `wiki.get-page`.
fn last_segment(name: &str) -> &str {
    let name = name.rsplit("__").next().unwrap_or(name);
    name.rsplit(['.', '/', ':']).next().unwrap_or(name)
}
