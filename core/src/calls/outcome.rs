//! What recovering tool calls gives.

use std::ops::Range;

use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::DisabledTool;
use crate::Repair;
use crate::recover::Verbatim;

/// A model's turn, taken apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Turn {
    /// The calls that are safe to run, in order.
    pub calls: Vec<ToolCall>,
    /// The attempts that are not.
    pub rejected: Vec<Rejection>,
    /// The text for the reader, without markup or reasoning.
    pub content: String,
    /// The text of the reasoning blocks.
    pub reasoning: String,
    /// The declarations that could not be used.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub disabled: Vec<DisabledTool>,
}

/// A whole call to a declared tool, with arguments that fit its schema.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ToolCall {
    /// The model's own id, or else one derived from the text, in the shape that the dialect demands.
    pub id: String,
    /// The name as it was declared.
    pub name: String,
    /// The arguments as exact JSON: the model's own bytes where they needed no repair.
    pub json: String,
    /// The id of the dialect, or `provider` for a call that the provider had split out.
    pub dialect: String,
    /// What was changed.
    pub repairs: Vec<Repair>,
    /// Where the call stands in the text. It is empty for a call that was split out.
    pub span: Range<usize>,
}

impl Serialize for ToolCall {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut call = serializer.serialize_struct("ToolCall", 7)?;
        call.serialize_field("id", &self.id)?;
        call.serialize_field("name", &self.name)?;
        call.serialize_field("arguments", &Verbatim(&self.json))?;
        call.serialize_field("json", &self.json)?;
        call.serialize_field("dialect", &self.dialect)?;
        call.serialize_field("repairs", &self.repairs)?;
        call.serialize_field("span", &self.span)?;
        call.end()
    }
}

/// A call that must not run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Rejection {
    /// The tool's name, as far as it could be read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The id that the provider gave the call, which the tool's result must quote.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Why, for programs.
    pub reason: Reason,
    /// Why, in words that the model can act on.
    pub message: String,
    /// Where the attempt stands in the text.
    pub span: Range<usize>,
}

impl std::fmt::Display for Rejection {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Rejection {}

/// Why a call must not run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The text stops inside it.
    CutOff,
    /// Its markup cannot be read.
    Malformed,
    /// No declared tool has its name.
    UnknownTool,
    /// Its tool's declaration cannot be used.
    DisabledTool,
    /// Its arguments do not fit the tool's schema.
    InvalidArguments,
    /// Its arguments can be read in several ways.
    Ambiguous,
    /// The request's tool choice does not allow it, or demands a call that the turn lacks.
    ToolChoice,
    /// Its dialect is not among those allowed.
    Dialect,
}

impl Reason {
    /// The name that hosts show.
    pub fn name(self) -> &'static str {
        [
            "cut_off",
            "malformed",
            "unknown_tool",
            "disabled_tool",
            "invalid_arguments",
            "ambiguous",
            "tool_choice",
            "dialect",
        ][self as usize]
    }
}
