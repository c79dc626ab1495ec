//! Between the core's types and the world's.

use std::collections::BTreeMap;
use std::ops::Range;

use trueup::{Status, calls, tools};

use crate::world::{
    DisabledTool, Error, Place, PlainCall, Problem, Reading, Recovery, Rejection, Repair, Span, Tool,
    ToolCall, Turn, Unsettled, Validation,
};

pub(crate) fn all<T>(items: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    items.into_iter().map(Into::into).collect()
}

macro_rules! conversions {
    ($($from:ty => $to:ty: |$value:ident| $body:expr;)+) => {$(
        impl From<$from> for $to {
            fn from($value: $from) -> Self {
                $body
            }
        }
    )+};
}

conversions! {
    trueup::Error => Error: |it| Self {
        code: it.code().as_str().into(),
        message: it.message().into(),
        fields: serde_json::to_string(&it.fields().iter().cloned().collect::<BTreeMap<_, _>>())
            .expect("names and scalars serialise"),
    };
    trueup::Recovery<'_> => Recovery: |it| match it {
        trueup::Recovery::Resolved(reading) => Self::Resolved(reading.into()),
        trueup::Recovery::Unsettled(it) => {
            let unsettled = Unsettled { candidates: all(it.candidates), errors: all(it.errors) };
            match it.status {
                Status::Incomplete => Self::Incomplete(unsettled),
                Status::Ambiguous => Self::Ambiguous(unsettled),
                Status::BestGuess => Self::BestGuess(unsettled),
                Status::Unresolved | Status::Resolved => Self::Unresolved(unsettled),
            }
        }
    };
    trueup::Reading<'_> => Reading: |it| Self { json: it.json.into(), repairs: all(it.repairs) };
    trueup::Repair => Repair: |it| Self {
        rule: it.rule.name().into(),
        count: it.count as u32,
        lossy: it.lossy,
        places: all(it.places),
    };
    trueup::Place => Place: |it| Self { start: it.start as u32, end: it.end as u32, path: it.path };
    trueup::Problem => Problem: |it| Self {
        keyword: it.keyword.into(),
        message: it.message,
        instance_path: it.instance_path,
        schema_path: it.schema_path,
        offset: it.position.map(|at| at.offset as u32),
        line: it.position.map(|at| at.line as u32),
        column: it.position.map(|at| at.column as u32),
    };
    trueup::Validation => Validation: |it| Self { valid: it.valid, errors: all(it.errors) };
    calls::Turn => Turn: |it| Self {
        calls: all(it.calls),
        rejected: all(it.rejected),
        content: it.content,
        reasoning: it.reasoning,
        disabled: all(it.disabled),
    };
    calls::ToolCall => ToolCall: |it| Self {
        id: it.id,
        name: it.name,
        json: it.json,
        dialect: it.dialect,
        repairs: all(it.repairs),
        span: it.span.into(),
    };
    calls::Rejection => Rejection: |it| Self {
        name: it.name,
        id: it.id,
        reason: it.reason.name().into(),
        message: it.message,
        span: it.span.into(),
    };
    Range<usize> => Span: |it| Self { start: it.start as u32, end: it.end as u32 };
    calls::DisabledTool => DisabledTool: |it| Self { name: it.name, message: it.message };
    PlainCall => calls::ToolCall: |it| Self {
        id: it.id.unwrap_or_default(),
        name: it.name,
        json: it.arguments,
        ..Self::default()
    };
    &tools::Tool => Tool: |it| Self {
        name: it.name().into(),
        description: it.description(),
        input_schema: it.input_schema(false),
        output_schema: it.output_schema(),
        read_only: it.is_read_only(),
    };
}
