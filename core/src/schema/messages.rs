//! What a violation says: what was expected and what was found, in words that a model can act on.

use super::compiled::{Bounds, NumberRule, NumberTest, PatternId};
use super::resources::pointer_to;
use super::{Compiled, Constant, Node, Property, SchemaId, Types};
use crate::Problem;
use crate::json::{Kind, Value, pointer, string};

/// The most bytes of a value, and the most members of a list, that a message quotes.
const MAX_QUOTED: usize = 120;
const MAX_LISTED: usize = 40;

/// A keyword that a value does not satisfy. A `&'static str` is the keyword, where several share a fault.
#[derive(Clone, Copy)]
pub(super) enum Fault<'a> {
    Type(Types),
    Choices(&'static str, &'a [Constant]),
    Number(&'a NumberRule),
    Pattern(PatternId),
    Format(&'a str),
    Count(Counted, Bounds, usize),
    Missing(&'a Property),
    Dependency { key: Value<'a>, name: Value<'a> },
    Forbidden(&'static str),
    ExtraItem(&'static str),
    Repeat(usize, usize),
    Not(SchemaId),
    UnionType(&'static str, Types),
    NoneFits { keyword: &'static str, count: usize, closest: usize },
    SeveralFit(usize, usize),
}

#[derive(Clone, Copy)]
pub(super) enum Counted {
    Characters,
    Items,
    Properties,
    /// Items that fit the subschema of `contains`.
    Matches(SchemaId),
}

/// The problem that a fault of `value` against `node` is, without its instance path and position.
pub(super) fn problem(schema: &Compiled, node: &Node, value: Value<'_>, fault: &Fault<'_>) -> Problem {
    let (keyword, message) = words(schema, node, value, fault);
    let Some(source) = node.source else { return Problem::new(keyword, message) };
    let (uri, document) = &schema.documents[source.document as usize];
    let written = schema.value(source);
    let mut schema_path = pointer_to(document, written);
    // A keyword that was written under an older name keeps that name in the path.
    let older = match keyword {
        "dependentRequired" if written.get(keyword).is_none() => "dependencies",
        "prefixItems" if written.get(keyword).is_none() => "items",
        "items" if written.get(keyword).is_some_and(|items| items.kind() == Kind::Array) => "additionalItems",
        _ => keyword,
    };
    pointer::push_key(&mut schema_path, older);
    if !uri.is_empty() {
        schema_path = format!("{uri}#{schema_path}");
    }
    Problem { schema_path, ..Problem::new(older, message) }
}

fn words(schema: &Compiled, node: &Node, value: Value<'_>, fault: &Fault<'_>) -> (&'static str, String) {
    let expected = |what: String| format!("expected {what}, found {}", describe(value));
    match *fault {
        Fault::Type(Types::NONE) => ("false", "no value is allowed here".into()),
        Fault::UnionType(keyword, Types::NONE) | Fault::Choices(keyword, []) => {
            (keyword, "no value is allowed here".into())
        }
        Fault::Type(types) => ("type", expected(type_names(types))),
        Fault::UnionType(keyword, types) => (keyword, expected(type_names(types))),
        Fault::Choices(keyword, members) => (keyword, expected(choices(schema, members))),
        Fault::Number(rule) => {
            let (keyword, relation) = match rule.test {
                NumberTest::Minimum => ("minimum", "at least"),
                NumberTest::Maximum => ("maximum", "at most"),
                NumberTest::ExclusiveMinimum => ("exclusiveMinimum", "more than"),
                NumberTest::ExclusiveMaximum => ("exclusiveMaximum", "less than"),
                NumberTest::MultipleOf => ("multipleOf", "a multiple of"),
            };
            (keyword, format!("expected {relation} {}, found {}", shorten(&rule.operand), quote(value)))
        }
        Fault::Pattern(id) => {
            ("pattern", expected(format!("a match for /{}/", schema.patterns[id.0 as usize].source())))
        }
        Fault::Format(name) => ("format", expected(format!("the format {name}"))),
        Fault::Count(what, bounds, count) => miscount(schema, node, what, bounds, count),
        Fault::Missing(property) => {
            let (name, wanted) = (quote_name(&property.name), &schema[property.schema]);
            let hint = match wanted.rare.as_ref().and_then(|rare| rare.choices.first()) {
                Some(allowed) => format!(" ({})", choices(schema, &allowed.members)),
                None if matches!(wanted.types, Types::ALL | Types::NONE) => String::new(),
                None => format!(" ({})", type_names(wanted.types)),
            };
            ("required", format!("the required property {name}{hint} is missing"))
        }
        Fault::Dependency { key, name } => (
            "dependentRequired",
            format!("the property {} is missing, and {} needs it", quote(name), quote(key)),
        ),
        Fault::Forbidden(keyword) => {
            let allowed =
                if keyword == "additionalProperties" { allowed_properties(schema, node) } else { None };
            (keyword, format!("the property {} is not allowed{}", quote(value), allowed.unwrap_or_default()))
        }
        Fault::ExtraItem(keyword) => (keyword, "no item is allowed at this place in the array".into()),
        Fault::Repeat(first, second) => {
            ("uniqueItems", format!("expected unique items, but items {first} and {second} are equal"))
        }
        Fault::Not(id) => {
            ("not", expected(format!("a value that does not fit {}", quote_schema(schema, id))))
        }
        Fault::NoneFits { keyword, count, closest } => (
            keyword,
            format!(
                "fits none of the {count} alternatives; the closest is {keyword}/{closest}, whose problems follow"
            ),
        ),
        Fault::SeveralFit(first, second) => {
            ("oneOf", format!("must fit exactly one alternative, but fits oneOf/{first} and oneOf/{second}"))
        }
    }
}

fn miscount(
    schema: &Compiled,
    node: &Node,
    what: Counted,
    bounds: Bounds,
    count: usize,
) -> (&'static str, String) {
    let has_min_contains = node.rare.as_ref().is_some_and(|rare| rare.min_contains.is_some());
    let ([min, max], [one, many]) = match what {
        Counted::Characters => (["minLength", "maxLength"], ["character", "characters"]),
        Counted::Items => (["minItems", "maxItems"], ["item", "items"]),
        Counted::Properties => (["minProperties", "maxProperties"], ["property", "properties"]),
        Counted::Matches(_) if has_min_contains => (["minContains", "maxContains"], ["item", "items"]),
        Counted::Matches(_) => (["contains", "maxContains"], ["item", "items"]),
    };
    let (keyword, relation, bound) = if count < bounds.min as usize {
        (min, "at least", bounds.min)
    } else {
        (max, "at most", bounds.max)
    };
    let noun = if bound == 1 { one } else { many };
    let fitting = match what {
        Counted::Matches(id) => format!(" fitting {}", quote_schema(schema, id)),
        _ => String::new(),
    };
    (keyword, format!("expected {relation} {bound} {noun}{fitting}, found {count}"))
}

fn allowed_properties(schema: &Compiled, node: &Node) -> Option<String> {
    let declared = node
        .properties
        .list
        .iter()
        .filter(|property| property.declared && property.schema != SchemaId::NEVER);
    let patterns = node.rare.iter().flat_map(|rare| &rare.pattern_properties);
    let patterns =
        patterns.map(|(id, _)| format!("a match for /{}/", schema.patterns[id.0 as usize].source()));
    let allowed = list(&mut declared.map(|property| quote_name(&property.name)).chain(patterns));
    (!allowed.is_empty()).then(|| format!("; expected {allowed}"))
}

fn type_names(types: Types) -> String {
    list(&mut types.names().map(|name| match name {
        "null" => name.into(),
        "object" | "array" | "integer" => format!("an {name}"),
        _ => format!("a {name}"),
    }))
}

fn choices(schema: &Compiled, members: &[Constant]) -> String {
    list(&mut members.iter().map(|&member| quote(schema.value(member))))
}

/// `a, b or c`, cut short if it is long.
fn list(members: &mut dyn Iterator<Item = String>) -> String {
    let mut shown: Vec<_> = members.take(MAX_LISTED + 1).collect();
    if let Some(excess) = shown.get_mut(MAX_LISTED) {
        *excess = "another that the schema lists".into();
    }
    match &shown[..] {
        [first @ .., last] if !first.is_empty() => format!("{} or {last}", first.join(", ")),
        _ => shown.concat(),
    }
}

/// A value in a few words, such as `the string "x"` or `an array`.
pub(super) fn describe(value: Value<'_>) -> String {
    match value.kind() {
        Kind::Null | Kind::Boolean => quote(value),
        Kind::Number | Kind::String => format!("the {} {}", value.kind().name(), quote(value)),
        Kind::Array | Kind::Object => format!("an {}", value.kind().name()),
    }
}

fn quote(value: Value<'_>) -> String {
    match value.kind() {
        Kind::String => format!("\"{}\"", shorten(value.spelling())),
        Kind::Array | Kind::Object => shorten(&value.to_json()),
        _ => shorten(value.spelling()),
    }
}

fn quote_name(name: &str) -> String {
    let mut quoted = String::new();
    string::write_quoted(&shorten(name), &mut quoted);
    quoted
}

fn quote_schema(schema: &Compiled, id: SchemaId) -> String {
    schema[id].source.map_or_else(|| (id == SchemaId::ANY).to_string(), |source| quote(schema.value(source)))
}

fn shorten(text: &str) -> String {
    if text.len() <= MAX_QUOTED {
        text.into()
    } else {
        format!("{}…", &text[..text.floor_char_boundary(MAX_QUOTED)])
    }
}
