//! An example of a schema, as a tool.

use super::recovery::{EffortName, json_text};
use super::registry::{Call, Json, Optional, Raw, choice, record, shaped, tool};
use crate::limits::WITNESS_STEPS;
use crate::{Result, Schema, SchemaOptions, Witness};

shaped! {
    Resources: Object, "an object of schemas by their URIs", r#""type":"object""#;
}

tool! {
    /// Make an example that fits a JSON Schema, or prove that there is none.
    ///
    /// A `witness` has been validated. `unsatisfiable` comes with a `refutation`, and `exhausted` proves nothing.
    GENERATE = generate_json_witness(Generate {
        schema: Json,
        /// The schemas that references lead to
        resources: Option<Resources>,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"schema": {"required": ["code"], "properties": {"code": {"type": "string", "pattern": "^[A-Z]{2}-\\d+$"}}}}"#,
}

choice! {
    Outcome {
        Witness = "witness",
        Unsatisfiable = "unsatisfiable",
        Exhausted = "exhausted",
    }
}

record! {
    struct Generated {
        outcome: Outcome,
        witness: Optional<Raw>,
        json: Optional<String>,
        refutation: Optional<String>,
    }
}

fn generate_json_witness(
    Generate { schema, resources, effort }: Generate<'_>,
    _: &mut Call<'_>,
) -> Result<Generated> {
    let texts = resources
        .into_iter()
        .flat_map(|it| it.members())
        .map(|(uri, schema)| Ok((uri.text(), json_text(schema)?)));
    let texts = texts.collect::<Result<Vec<_>>>()?;
    let resources: Vec<_> = texts.iter().map(|(uri, text)| (&**uri, &**text)).collect();
    let schema = Schema::compile_with(
        &json_text(schema)?,
        &SchemaOptions { resources: &resources, ..Default::default() },
    )?;
    let steps = WITNESS_STEPS / 64 * [1, 8, 64, 256, 1024][effort as usize];
    let (outcome, json, refutation) = match schema.witness_within(steps) {
        Witness::Found(json) => (Outcome::Witness, Some(json), None),
        Witness::Unsatisfiable(reason) => (Outcome::Unsatisfiable, None, Some(reason)),
        Witness::Exhausted => (Outcome::Exhausted, None, None),
    };
    Ok(Generated {
        outcome,
        witness: Optional(json.clone().map(Raw)),
        json: Optional(json),
        refutation: Optional(refutation),
    })
}
