//! What the reader is told, and what it gives back.

use std::ops::Range;

use crate::json::{Document, Kind, NodeId};
use crate::recover::receipt::Log;
use crate::schema::{Compiled, SchemaId};

/// What the end of the text says about a value that is still open there.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum TextEnd {
    /// The text just stops, so the value was cut off.
    #[default]
    Abrupt,
    /// A closing fence or marker stands there, so the value ended on purpose.
    Deliberate,
    /// More text may come, so nothing that looks at the end is settled.
    Pending,
}

/// What the reader knows besides the text.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Setting<'s> {
    pub(crate) schema: Option<(&'s Compiled, SchemaId)>,
    pub(crate) end: TextEnd,
    /// The value stands between quotes, so a quote may follow it.
    pub(crate) in_quotes: bool,
    /// A token that opens and closes strings which have no escapes, as Gemma's `<|"|>` does.
    pub(crate) raw_quote: Option<&'s str>,
    /// The text is code, where a bare word is a variable and has no value to recover.
    pub(crate) is_code: bool,
}

/// How the outermost value begins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Opening {
    /// As any value does.
    Value,
    /// With its first entry: the opening bracket is lost.
    Lost(Kind),
    /// With the first of several arrays or objects in a row, as in JSON Lines.
    Sequence,
    /// With the parenthesis of a call's keyword arguments.
    Arguments,
}

/// Why reading stopped before the value was whole.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    CutOff,
    /// What was expected at the reader's offset.
    Expected(&'static &'static str),
    TooDeep,
    OutOfWork,
}

/// A value as it was read, before the schema is applied.
#[derive(Clone, Debug)]
pub(crate) struct Draft<'a> {
    pub(crate) document: Document<'a>,
    pub(crate) log: Log,
    pub(crate) span: Range<usize>,
    pub(crate) cut: Option<Cut>,
    /// Its text is strict JSON for this very value.
    pub(crate) is_json: bool,
}

/// Where a value was cut off or elided.
#[derive(Clone, Debug)]
pub(crate) struct Cut {
    pub(crate) at: usize,
    /// The containers that were open there, outermost first. None where a part was only elided.
    pub(crate) open: Vec<NodeId>,
    /// The innermost one's last value is itself unfinished.
    pub(crate) in_value: bool,
}

/// A text that could not be read.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Misread {
    pub(crate) stop: Stop,
    pub(crate) at: usize,
    /// How many containers were open.
    pub(crate) depth: usize,
    /// Enough was read to be sure that this is meant as JSON, and is no brace in prose.
    pub(crate) was_json: bool,
}
