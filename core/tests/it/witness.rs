//! Witnesses for real schemas, and seeded ones against a search by brute force.

use std::collections::BTreeSet;

use trueup::{Schema, Witness};

use crate::random::Random;
use crate::real_calls;

/// Whether a schema that some value fits gets a witness. A wrong witness or a proof fails the test.
pub fn is_found(schema: &Schema, text: &str) -> bool {
    match schema.witness() {
        Witness::Found(json) => assert!(schema.validate(&json).unwrap().valid, "{json} for {text}"),
        Witness::Unsatisfiable(reason) => panic!("{text} was refuted: {reason}"),
        Witness::Exhausted => {
            println!("exhausted: {text}");
            return false;
        }
    }
    true
}

#[test]
fn every_real_tool_has_a_witness() {
    let Some(calls) = real_calls::load() else { return };
    let schemas: BTreeSet<_> = calls.iter().map(|call| call.field("schema").to_json()).collect();
    println!("{} schemas", schemas.len());
    assert!(schemas.iter().all(|text| is_found(&Schema::compile(text).unwrap(), text)));
}

fn seeded(random: &mut Random, depth: usize) -> String {
    const LEAVES: &str = r#""type":"integer" "type":"number" "type":"string" "type":"array" "type":"object" "type":["null","boolean"] "minimum":1 "exclusiveMaximum":2 "multipleOf":0.5 "multipleOf":2 "minLength":1 "maxLength":1 "pattern":"^b" "minItems":2 "maxItems":1 "uniqueItems":true "minContains":2 "maxContains":1 "required":["a"] "minProperties":1 "maxProperties":1 "enum":[1,"a",null] "const":[] "dependentRequired":{"a":["b"]}"#;
    const HOLDERS: &str = r##""not":@ "not":@ "allOf":[@,@] "anyOf":[@,@] "oneOf":[@,@] "if":@,"then":@,"else":@ "items":@ "prefixItems":[@] "contains":@ "properties":{"a":@} "additionalProperties":@ "propertyNames":@ "patternProperties":{"^b":@} "dependentSchemas":{"a":@} "unevaluatedProperties":@ "unevaluatedItems":@ "properties":{"b":{"$ref":"#"}},"required":["b"]"##;
    let mut keywords = Vec::new();
    for _ in 0..=random.below(3) {
        let list: Vec<_> = if depth == 0 || random.one_in(2) { LEAVES } else { HOLDERS }.split(' ').collect();
        let mut keyword = random.pick(&list).to_string();
        while keyword.contains('@') {
            keyword = keyword.replacen('@', &seeded(random, depth - 1), 1);
        }
        keywords.push(keyword);
    }
    format!("{{{}}}", keywords.join(","))
}

#[test]
fn a_schema_that_a_value_fits_is_never_refuted() {
    let scalars =
        ["null", "true", "false", "0", "1", "2", "1.5", "0.25", r#""""#, r#""a""#, r#""bb""#, "[]", "{}"];
    let holders = ["@", "[@]", "[@,@]", "[1,@]", r#"{"a":@}"#, r#"{"b":@}"#, r#"{"a":1,"b":@}"#];
    let values: Vec<_> =
        holders.iter().flat_map(|holder| scalars.map(|it| holder.replace('@', it))).collect();
    let (mut random, mut satisfiable, mut found) = (Random::new(6), 0, 0);
    for _ in 0..6000 {
        let kind = *random.pick(&["number", "string", "array", "object"]);
        let text =
            format!(r#"{{"type":"{kind}","allOf":[{},{}]}}"#, seeded(&mut random, 2), seeded(&mut random, 2));
        let Ok(schema) = Schema::compile(&text) else { continue };
        if values.iter().any(|value| schema.validate(value).unwrap().valid) {
            satisfiable += 1;
            found += usize::from(is_found(&schema, &text));
        }
    }
    println!("{found} of {satisfiable}");
    assert!(satisfiable > 2000 && found * 100 >= satisfiable * 97);
}
