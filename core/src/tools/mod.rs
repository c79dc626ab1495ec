//! Exact, offline tools. Each is declared once; schemas, dispatch and the manual follow from [`GROUPS`].
//!
//! ```
//! use trueup::tools::{self, Config};
//!
//! let output = tools::call("json_minify", r#"{"text": "[1.0, 2]"}"#, &Config::default())?;
//! assert_eq!(output.view(), "[1.0,2]");
//! # Ok::<(), trueup::Error>(())
//! ```

mod calls;
mod data;
mod edit;
mod encoding;
mod files;
mod helper;
mod inspect;
mod json;
mod markdown;
mod matching;
mod note;
mod recovery;
mod registry;
mod text;
mod witness;

pub use note::repair_note;
pub use registry::{Config, FileRequest, Group, Handed, Meta, Output, Split, Tool, manual};

use crate::Result;

/// Every tool, under the headings of the manual.
pub static GROUPS: &[Group] = &[
    Group {
        title: "JSON",
        is_default: true,
        tools: &[&json::FORMAT, &json::MINIFY, &json::VALIDATE, &json::QUERY, &json::DIFF],
    },
    Group {
        title: "Text",
        is_default: true,
        tools: &[&text::STATS, &text::LINES, &text::CASE, &text::DIFF, &text::FIND, &text::REPLACE],
    },
    Group {
        title: "Data",
        is_default: true,
        tools: &[&data::YAML_TO_JSON, &data::JSON_TO_YAML, &data::CSV_TO_JSON, &data::JSON_TO_CSV],
    },
    Group {
        title: "Encoding",
        is_default: true,
        tools: &[
            &encoding::BASE64_ENCODE,
            &encoding::BASE64_DECODE,
            &encoding::HEX_ENCODE,
            &encoding::HEX_DECODE,
            &encoding::URL_ENCODE,
            &encoding::URL_DECODE,
            &encoding::URL_INSPECT,
            &encoding::HASH,
        ],
    },
    Group {
        title: "Inspection",
        is_default: true,
        tools: &[
            &inspect::UNICODE,
            &inspect::NUMBER_BASE,
            &inspect::COLOR,
            &inspect::CIDR,
            &inspect::JWT,
            &inspect::TIMESTAMP,
        ],
    },
    Group { title: "Recovery", is_default: true, tools: &[&recovery::DECODE, &recovery::VALIDATE] },
    Group { title: "Tool calls", is_default: false, tools: &[&calls::RECOVER] },
    Group {
        title: "Matching",
        is_default: false,
        tools: &[
            &matching::RANK,
            &matching::RESOLVE,
            &matching::PATHS,
            &matching::EMBEDDINGS,
            &matching::INTENT,
        ],
    },
    Group { title: "Witnesses", is_default: false, tools: &[&witness::GENERATE] },
    Group { title: "Model helper", is_default: false, tools: &[&helper::PREPARE, &helper::COMPLETE] },
    Group {
        title: "Edits",
        is_default: false,
        tools: &[&edit::REPLACEMENT, &edit::DIFF, &edit::APPLY_DIFF, &edit::APPLY, &edit::INSPECT],
    },
    Group {
        title: "Markdown",
        is_default: false,
        tools: &[
            &markdown::RENDER,
            &markdown::INSPECT,
            &markdown::CONTEXT,
            &markdown::SECTION,
            &markdown::LIST_ITEM,
            &markdown::TASK,
            &markdown::TABLE_CELL,
            &markdown::TABLE_ROW,
            &markdown::TABLE_COLUMN,
            &markdown::REFERENCE,
            &markdown::STRUCTURE,
        ],
    },
];

/// The tools that need a [root](Tool::call_under). They are not among the [`GROUPS`].
pub static FILES: Group = Group {
    title: "Files",
    is_default: false,
    tools: &[&files::READ, &files::APPLY, &files::COMMIT, &files::UNDO, &files::RECOVER],
};

/// Every tool.
pub fn list() -> impl Iterator<Item = &'static Tool> {
    GROUPS.iter().flat_map(|group| group.tools).copied()
}

/// Every tool as a JSON array of [declarations](Tool::declaration), each with its `group` and an `example`.
pub fn list_json() -> String {
    groups_json(GROUPS)
}

/// The tools of some groups, as [`list_json`] gives them.
pub fn groups_json<'a>(groups: impl IntoIterator<Item = &'a Group>) -> String {
    let entry = |group: &Group, tool: &Tool| {
        let declaration = tool.declaration(tool.name(), false);
        let members = declaration.strip_suffix('}').unwrap_or_default();
        format!(r#"{members},"group":"{}","example":{}}}"#, group.title, tool.example())
    };
    let declarations: Vec<_> =
        groups.into_iter().flat_map(|group| group.tools.iter().map(|tool| entry(group, tool))).collect();
    format!("[{}]", declarations.join(","))
}

/// The tool of this name.
pub fn find(name: &str) -> Result<&'static Tool> {
    list().find(|tool| tool.name() == name).ok_or_else(|| {
        registry::unsupported("name", &format!("there is no tool {name:?}"), list().map(Tool::name))
    })
}

/// Runs a tool. `arguments` is a JSON object, which is repaired where that has a single reading.
pub fn call(name: &str, arguments: &str, config: &Config) -> Result<Output> {
    find(name)?.call(arguments, &[], config)
}
