//! A schema's verdicts agree with those of its negation, with its witness and with recovery.

use trueup::{Schema, SchemaOptions, Witness};

use super::parse;

pub fn check(text: &str, instance: &str) {
    let resources = [("urn:subject", text)];
    let options = SchemaOptions { resources: &resources, assert_formats: true, draft: None };
    let Ok(schema) = Schema::compile_with(text, &SchemaOptions { resources: &[], ..options }) else { return };
    let verdict = |schema: &Schema, json: &str| schema.validate(json).ok().map(|it| it.valid);
    super::recovery::check(instance, Some(&schema));

    let is_valid = verdict(&schema, instance);
    match schema.witness_within(1 << 14) {
        Witness::Found(json) => assert_eq!(verdict(&schema, &json), Some(true), "the witness {json}"),
        Witness::Unsatisfiable(why) => assert_ne!(is_valid, Some(true), "{why}"),
        Witness::Exhausted => {}
    }
    let Some(is_valid) = is_valid.filter(|_| trueup::json::Document::parse(instance).is_ok()) else { return };
    assert_eq!(verdict(&schema, &parse(instance).root().to_json()), Some(is_valid), "white space counts");
    for (around, expected) in [
        (r#"{"not": {"$ref": "urn:subject"}}"#, !is_valid),
        (r#"{"oneOf": [{"$ref": "urn:subject"}, true]}"#, !is_valid),
        (r#"{"anyOf": [false, {"$ref": "urn:subject"}], "unevaluatedProperties": true}"#, is_valid),
    ] {
        let found = Schema::compile_with(around, &options).ok().and_then(|around| verdict(&around, instance));
        assert!(found.is_none_or(|found| found == expected), "{around} disagrees");
    }
}
