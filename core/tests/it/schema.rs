//! What schemas say when a value does not fit, which schemas are refused, and what stays quick.

use trueup::limits::{MAX_DEPTH, MAX_PROBLEMS};
use trueup::{ErrorCode, Schema, SchemaOptions};

/// Each violation as `instance path | schema path | message`.
fn explain(schema: &str, value: &str) -> String {
    let errors = Schema::compile(schema).unwrap().validate(value).unwrap().errors;
    let lines = errors
        .iter()
        .map(|error| format!("{} | {} | {}", error.instance_path, error.schema_path, error.message));
    lines.collect::<Vec<_>>().join("\n")
}

const SHAPES: &str = r##"{"oneOf": [{"$ref": "#/$defs/circle"}, {"$ref": "#/$defs/square"}], "$defs": {
    "circle": {"type": "object", "properties": {"kind": {"const": "circle"}, "radius": {"type": "number"}}, "required": ["kind", "radius"]},
    "square": {"type": "object", "properties": {"kind": {"const": "square"}, "side": {"type": "number"}}, "required": ["kind", "side"]}}}"##;

#[test]
#[rustfmt::skip]
fn messages() {
    for (schema, value, expected) in [
        (r#"{"items":{"type":["integer","null"]}}"#, "[1.0,2.5]", "/1 | /items/type | expected an integer or null, found the number 2.5"),
        (r#"{"properties":{"a/b":{"enum":["x","y",1]}}}"#, r#"{"a/b":"z"}"#, r#"/a~1b | /properties/a~1b/enum | expected "x", "y" or 1, found the string "z""#),
        (r#"{"properties":{"a":{"type":"string"}},"required":["a"]}"#, "{}", r#" | /required | the required property "a" (a string) is missing"#),
        (r#"{"properties":{"a":{},"b":{}},"additionalProperties":false}"#, r#"{"c":1}"#, r#"/c | /additionalProperties | the property "c" is not allowed; expected "a" or "b""#),
        (r#"{"properties":{"a":{"maximum":18446744073709551616}}}"#, r#"{"a":18446744073709551617,"a":1}"#, "/a | /properties/a/maximum | expected at most 18446744073709551616, found 18446744073709551617"),
        (r#"{"required":["a","b"]}"#, r#"{"a":1,"a":2}"#, r#" | /required | the required property "b" is missing"#),
        (r#"{"minLength":2}"#, r#""\ud83d\ude00""#, " | /minLength | expected at least 2 characters, found 1"),
        (r#"{"uniqueItems":true}"#, "[1,2,1.0]", " | /uniqueItems | expected unique items, but items 0 and 2 are equal"),
        (r#"{"items":[{}],"additionalItems":false}"#, "[1,2]", "/1 | /additionalItems | no item is allowed at this place in the array"),
        (r#"{"propertyNames":{"pattern":"^\\_"}}"#, r#"{"a":1}"#, r#"/a | /propertyNames/pattern | in the property's name: expected a match for /^\_/, found the string "a""#),
        (r#"{"anyOf":[{"type":"string"},{"type":"null"}]}"#, "[]", " | /anyOf | expected a string or null, found an array"),
        (r#"{"anyOf":[{"type":"string","maxLength":1},{"type":"null"}]}"#, r#""ab""#, " | /anyOf/0/maxLength | expected at most 1 character, found 2"),
        (SHAPES, r#"{"kind":"square","side":"2"}"#, r#"/side | /$defs/square/properties/side/type | expected a number, found the string "2""#),
        (SHAPES, r#"{"kind":"oval"}"#, r#"/kind | /oneOf | expected "circle" or "square", found the string "oval""#),
        (SHAPES, r#"{"side":2}"#, " | /oneOf | fits none of the 2 alternatives; the closest is oneOf/1, whose problems follow\n | /$defs/square/required | the required property \"kind\" (\"square\") is missing"),
        ("true", "[1,]", " |  | expected a value, found ']'"),
    ] {
        assert_eq!(explain(schema, value), expected);
    }
}

#[test]
fn violations_have_positions_and_a_bound() {
    let schema = Schema::compile(r#"{"items":{"type":"string"}}"#).unwrap();
    let errors = schema.validate("[\"é\", 1, 2,\n 3]").unwrap().errors;
    let places: Vec<_> =
        errors.iter().filter_map(|error| error.position).map(|at| (at.offset, at.line, at.column)).collect();
    assert_eq!(places, [(7, 1, 7), (10, 1, 10), (14, 2, 2)]);
    assert_eq!(schema.validate(&format!("[{}0]", "0,".repeat(9999))).unwrap().errors.len(), MAX_PROBLEMS);
}

#[test]
#[rustfmt::skip]
fn bad_schemas_are_refused() {
    use ErrorCode::*;
    for (schema, code, words) in [
        ("{", InvalidSchema, "the schema is not JSON"),
        (r#"{"properties":{"a":{"type":"str"}}}"#, InvalidSchema, "at #/properties/a/type: expected string, number"),
        (r#"{"required":true}"#, InvalidSchema, "at #/required: expected an array, found true"),
        (r#"{"multipleOf":0}"#, InvalidSchema, "a number above 0"),
        (r#"{"pattern":"("}"#, InvalidPattern, "the pattern at #/pattern"),
        (r#"{"$schema":"http://json-schema.org/draft-04/schema#"}"#, UnsupportedDraft, "use JSON Schema 2020-12 or draft-07"),
        (r#"{"$ref":"other.json"}"#, UnresolvedRef, "nothing is fetched"),
        (r##"{"$ref":"#"}"##, RefCycle, "refers back to itself"),
        (r##"{"anyOf":[{"type":"null"},{"not":{"$ref":"#"}}]}"##, RefCycle, "refers back to itself"),
    ] {
        let error = Schema::compile(schema).unwrap_err();
        assert!(error.code() == code && error.message().contains(words), "{schema}: {error:?}");
    }
}

#[test]
fn what_real_tool_schemas_hold_is_accepted() {
    for draft in ["http://json-schema.org/draft-07/schema", "https://json-schema.org/draft/2020-12/schema#"] {
        let schema = format!(
            r#"{{"$schema":"{draft}","x-order":[],"type":"integer","default":"none","format":"int32"}}"#
        );
        let schema =
            Schema::compile_with(&schema, &SchemaOptions { assert_formats: true, ..Default::default() })
                .unwrap();
        assert!(schema.validate("1").unwrap().valid && !schema.validate("\"1\"").unwrap().valid);
    }
}

/// A schema whose every level refers to the next one twice.
fn diamonds(keyword: &str, beside: &str) -> Schema {
    let level = |n| {
        format!(r##""d{n}":{{"{keyword}":[{{"$ref":"#/$defs/d{0}"}},{{"$ref":"#/$defs/d{0}"}}]}},"##, n + 1)
    };
    let levels: String = (0..50).map(level).collect();
    Schema::compile(&format!(
        r##"{{{beside}"$ref":"#/$defs/d0","$defs":{{{levels}"d50":{{"type":"object"}}}}}}"##
    ))
    .unwrap()
}

#[test]
fn diamonds_are_not_exponential() {
    for keyword in ["allOf", "anyOf"] {
        assert!(diamonds(keyword, "").validate("{}").unwrap().valid);
        let errors = diamonds(keyword, "").validate("1").unwrap().errors;
        assert_eq!(errors.last().unwrap().message, "expected an object, found the number 1");
    }
    let marking = diamonds("allOf", r#""unevaluatedProperties":false,"#);
    assert_eq!(marking.validate("{}").unwrap_err().code(), ErrorCode::WorkLimit);
}

#[test]
fn a_huge_schema_over_many_values_is_refused() {
    let rules: Vec<_> = (0..20_000).map(|n| format!(r#"{{"minimum":-{n}}}"#)).collect();
    let schema = Schema::compile(&format!(r#"{{"items":{{"allOf":[{}]}}}}"#, rules.join(","))).unwrap();
    assert!(schema.validate("[1,1,1]").unwrap().valid);
    let error = schema.validate(&format!("[{}1]", "1,".repeat(5_000))).unwrap_err();
    assert_eq!(error.code(), ErrorCode::WorkLimit);
}

#[test]
fn nested_unions_are_not_exponential() {
    let branch = |op| {
        format!(r##"{{"properties":{{"of":{{"$ref":"#"}},"op":{{"const":"{op}"}}}},"required":["op"]}}"##)
    };
    let schema = Schema::compile(&format!(r#"{{"oneOf":[{},{}]}}"#, branch("a"), branch("b"))).unwrap();
    let nested = |op| {
        format!(
            r#"{}{{"op":"{op}"}}{}"#,
            r#"{"of":"#.repeat(MAX_DEPTH - 1),
            r#","op":"b"}"#.repeat(MAX_DEPTH - 1)
        )
    };
    assert!(schema.validate(&nested("a")).unwrap().valid);
    let errors = schema.validate(&nested("c")).unwrap().errors;
    assert_eq!(errors[0].instance_path, "/of".repeat(MAX_DEPTH - 1) + "/op");
}

#[test]
fn wide_schemas_and_values_are_not_quadratic() {
    let each = |spell: fn(usize) -> String| (0..60_000).map(spell).collect::<Vec<_>>().join(",");
    let names = each(|n| format!("\"k{n}\""));
    let schema = format!(
        r#"{{"properties":{{{}}},"required":[{names}],"items":{{"enum":[{names}]}},"uniqueItems":true}}"#,
        each(|n| format!("\"k{n}\":true"))
    );
    let schema = Schema::compile(&schema).unwrap();
    assert!(schema.validate(&format!("[{names}]")).unwrap().valid);
    assert!(schema.validate(&format!("{{{}}}", each(|n| format!("\"k{}\":0", 59_999 - n)))).unwrap().valid);
    assert_eq!(
        schema.validate(&format!("{{{}}}", each(|n| format!("\"k{}\":0", n + 1)))).unwrap().errors.len(),
        1
    );
}

#[test]
fn a_runaway_pattern_is_an_error_even_under_not() {
    let schema = Schema::compile(r#"{"not":{"pattern":"^(a+)+\\1$"}}"#).unwrap();
    assert_eq!(
        schema.validate(&format!("\"{}!\"", "a".repeat(5000))).unwrap_err().code(),
        ErrorCode::PatternLimit
    );
    assert!(schema.validate("\"b\"").unwrap().valid);
}

#[test]
fn a_schema_can_be_shared_between_threads() {
    let schema = Schema::compile(r#"{"pattern":"^a"}"#).unwrap();
    assert!(
        std::thread::scope(|scope| scope.spawn(|| schema.validate("\"a\"")).join()).unwrap().unwrap().valid
    );
}

#[test]
fn a_large_union_judges_as_its_branches_do() {
    let tagged = |n| format!(r#"{{"properties": {{"kind": {{"const": "k{n}"}}}}, "required": ["kind"]}}"#);
    let keyed = |n| format!(r#"{{"type": "object", "required": ["kind", "key{n}"]}}"#);
    let others = [r#"{"type": "object", "maxProperties": 0}"#.to_owned()];
    let branches: Vec<_> = (0..10).map(tagged).chain((0..10).map(keyed)).chain(others).collect();
    let fits = |schema: &str, value: &str| Schema::compile(schema).unwrap().validate(value).unwrap().valid;
    for (value, count) in [
        (r#"{"kind": "k7"}"#, 1),
        (r#"{"k\u0069nd": "\u006b7", "kind": "k7"}"#, 1),
        (r#"{"kind": "k7", "kind": "k8"}"#, 0),
        (r#"{"kind": "k7", "key3": 1}"#, 2),
        (r#"{"kind": 7, "key3": 1}"#, 1),
        (r#"{"key3": 1}"#, 0),
        ("{}", 1),
        ("[]", 10),
    ] {
        assert_eq!(branches.iter().filter(|branch| fits(branch, value)).count(), count, "{value}");
        for (keyword, expected) in [("anyOf", count > 0), ("oneOf", count == 1)] {
            assert_eq!(
                fits(&format!(r#"{{"{keyword}": [{}]}}"#, branches.join(",")), value),
                expected,
                "{value}"
            );
        }
    }
}
