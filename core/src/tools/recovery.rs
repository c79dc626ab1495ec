//! Recovery and validation as tools.

use std::borrow::Cow;

use super::registry::{
    Call, Json, Optional, Raw, Text, choice, exact_text, record, tool, utf16_len, utf16_place,
};
use crate::json::{Kind, Value};
use crate::{
    Effort, Error, ErrorCode, Problem, Reading, RecoverOptions, Recovery, Repair, Result, Schema,
    SchemaOptions, recent,
};

tool! {
    /// Recover the JSON that a damaged text was meant to be, fitted to a schema if given.
    ///
    /// The result is that of `recover`. Only the status `resolved` has a `value`, its exact `json` and its
    /// `repairs`. The others are `incomplete`, `ambiguous`, `best_guess` and `unresolved`, with `candidates` and
    /// `errors`.
    DECODE = decode_json(Decode {
        input: Text,
        /// A JSON Schema
        schema: Option<Json>,
        effort: EffortName = "standard",
        allow_guesses: bool = false,
    });
    read_only: true,
    example: r#"{"input": "{days: 2}", "schema": {"properties": {"days": {"type": "integer"}}}}"#,
}

choice! {
    /// In the order of [`Effort::ALL`].
    EffortName {
        Exact = "exact",
        Quick = "quick",
        Standard = "standard",
        Deep = "deep",
        Maximum = "maximum",
    }
}

record! {
    pub(super) struct Decoded {
        status: &'static str,
        value: Optional<Raw>,
        json: Optional<String>,
        repairs: Optional<Vec<Change>>,
        candidates: Optional<Vec<Candidate>>,
        errors: Optional<Vec<Fault>>,
    }

    pub(super) struct Candidate {
        value: Raw,
        json: String,
        repairs: Vec<Change>,
    }

    /// A [`Repair`], with its places in UTF-16 units.
    pub(super) struct Change {
        rule: &'static str,
        count: usize,
        lossy: bool,
        places: Vec<Span>,
    }

    pub(super) struct Span {
        start: usize,
        end: usize,
        path: String,
    }

    /// A [`Problem`], with its place in UTF-16 units.
    pub(super) struct Fault {
        keyword: &'static str,
        message: String,
        instance_path as "instancePath": String,
        schema_path as "schemaPath": String,
        offset: Optional<usize>,
        line: Optional<usize>,
        column: Optional<usize>,
    }
}

impl Candidate {
    fn of(Reading { json, repairs }: Reading<'_>, text: &str) -> Self {
        let repairs = repairs.into_iter().map(|repair| Change::of(repair, text)).collect();
        Self { value: Raw(json.to_string()), json: json.into_owned(), repairs }
    }
}

impl Change {
    fn of(repair: Repair, text: &str) -> Self {
        Self::measured(repair, |offset| utf16_len(&text.as_bytes()[..offset.min(text.len())]))
    }

    pub(super) fn measured(
        Repair { rule, count, lossy, places }: Repair,
        units: impl Fn(usize) -> usize,
    ) -> Self {
        let spans =
            places.into_iter().map(|it| Span { start: units(it.start), end: units(it.end), path: it.path });
        Self { rule: rule.name(), count, lossy, places: spans.collect() }
    }
}

impl Fault {
    /// Without the text that the caller gave, a place would mean nothing.
    fn of(
        Problem { keyword, message, instance_path, schema_path, position }: Problem,
        text: Option<&str>,
    ) -> Self {
        let place = text.zip(position).map(|(text, position)| utf16_place(text, position.offset));
        let [line, column, offset] = [0, 1, 2].map(|index| Optional(place.map(|place| place[index])));
        Self { keyword, message, instance_path, schema_path, offset, line, column }
    }
}

fn decode_json(
    Decode { input, schema, effort, allow_guesses }: Decode<'_>,
    _: &mut Call<'_>,
) -> Result<Decoded> {
    let schema = schema
        .filter(|schema| schema.kind() != Kind::Null)
        .map(|schema| compile(schema, false))
        .transpose()?;
    let effort = Effort::ALL[effort as usize];
    let recovery = crate::recover(
        input,
        &RecoverOptions { schema: schema.as_ref(), effort, allow_guesses, ..Default::default() },
    )?;
    Ok(decoded(recovery, input))
}

pub(super) fn decoded(recovery: Recovery<'_>, input: &str) -> Decoded {
    let status = recovery.status().name();
    let (value, json, repairs, candidates, errors) = match recovery {
        Recovery::Resolved(reading) => {
            let Candidate { value, json, repairs } = Candidate::of(reading, input);
            (Some(value), Some(json), Some(repairs), None, None)
        }
        Recovery::Unsettled(unsettled) => {
            let candidates = unsettled.candidates.into_iter().map(|reading| Candidate::of(reading, input));
            let errors = unsettled.errors.into_iter().map(|problem| Fault::of(problem, Some(input)));
            (None, None, None, Some(candidates.collect()), Some(errors.collect()))
        }
    };
    Decoded {
        status,
        value: Optional(value),
        json: Optional(json),
        repairs: Optional(repairs),
        candidates: Optional(candidates),
        errors: Optional(errors),
    }
}

tool! {
    /// Validate a value (instance) or JSON text (input) against a JSON Schema.
    ///
    /// Exactly one of the two is needed, and nothing is repaired. Violations in `input` have a line and a column.
    VALIDATE = validate_json(Validate {
        schema: Json,
        instance: Option<Json>,
        input: Option<Text>,
        assert_formats: bool = false,
    });
    read_only: true,
    example: r#"{"schema": {"properties": {"days": {"maximum": 7}}}, "instance": {"days": 9}}"#,
}

record! {
    struct Verdict {
        valid: bool,
        violations: Vec<Fault>,
    }
}

fn validate_json(
    Validate { schema, instance, input, assert_formats }: Validate<'_>,
    call: &mut Call<'_>,
) -> Result<Verdict> {
    let schema = compile(schema, assert_formats)?;
    // Models that must fill in every argument give null for the one that they do not use.
    let validation = match (instance.filter(|value| input.is_none() || value.kind() != Kind::Null), input) {
        (Some(instance), None) => {
            let json = instance.to_json();
            call.meta.bytes_in = json.len();
            schema.validate(&json)?
        }
        (None, Some(input)) => schema.validate(input)?,
        _ => {
            let message = "exactly one of instance and input is required";
            return Err(Error::new(ErrorCode::InvalidArgs, message).with_text("option", "instance"));
        }
    };
    let violations = validation.errors.into_iter().map(|problem| Fault::of(problem, input)).collect();
    Ok(Verdict { valid: validation.valid, violations })
}

fn compile(schema: Value<'_>, assert_formats: bool) -> Result<Schema> {
    let text = json_text(schema)?;
    match assert_formats {
        true => Schema::compile_with(&text, &SchemaOptions { assert_formats, ..Default::default() }),
        false => recent::schema(&text),
    }
}

/// JSON that was given as a value or as its text.
pub(super) fn json_text(value: Value<'_>) -> Result<Cow<'_, str>> {
    if value.kind() == Kind::String { exact_text(value) } else { Ok(value.to_json().into()) }
}
