//! Dialects as JSON. Deriving this from serde would add its parser, a twentieth of the recovery module.

use super::dialect::invalid;
use super::{Body, Dialect};
use crate::Result;
use crate::json::{Document, Kind, Value};

/// The key whose value is unknown or of the wrong type.
type Parsed<'v, T> = std::result::Result<T, Value<'v>>;

pub(super) fn parse_rows(text: &str) -> Result<Vec<Dialect>> {
    let document = Document::parse(text).ok().filter(|document| document.root().kind() == Kind::Array);
    let document = document.ok_or_else(|| invalid("", "dialects must be a JSON array"))?;
    let explain = |row: Value<'_>, key: Value<'_>| {
        invalid(
            &row.get("id").map(Value::text).unwrap_or_default(),
            &format!("{key:?} is unknown or has a value of the wrong type"),
        )
    };
    document.root().items().map(|row| dialect(row).map_err(|key| explain(row, key))).collect()
}

fn dialect(row: Value<'_>) -> Parsed<'_, Dialect> {
    let mut dialect = Dialect::default();
    for (key, value) in row.members().filter(|(_, value)| value.kind() != Kind::Null) {
        match key.spelling() {
            "id" => dialect.id = text(key, value)?,
            "sectionOpen" => dialect.section_open = texts(key, value)?,
            "sectionClose" => dialect.section_close = texts(key, value)?,
            "open" => dialect.open = texts(key, value)?,
            "close" => dialect.close = texts(key, value)?,
            "stripped" => dialect.stripped = texts(key, value)?,
            "list" => dialect.list = Some(text(key, value)?),
            "separator" => dialect.separator = text(key, value)?,
            "ids" => dialect.ids = Some(text(key, value)?),
            "body" if value.spelling() == "python" => dialect.body = Body::Python,
            "body" => {
                dialect.body =
                    value.members().next().ok_or(key).and_then(|(family, fields)| body(family, fields))?
            }
            _ => return Err(key),
        }
    }
    Ok(dialect)
}

fn body<'v>(family: Value<'v>, fields: Value<'v>) -> Parsed<'v, Body> {
    let mut body = match family.spelling() {
        "envelope" => Body::Envelope { call: String::new() },
        "object" => Body::Object { string_token: None },
        "tagged" => Body::Tagged { open: Vec::new(), close: Vec::new(), item_key: None, escapes_keys: false },
        _ => return Err(family),
    };
    for (key, value) in fields.members().filter(|(_, value)| value.kind() != Kind::Null) {
        match (key.spelling(), &mut body) {
            ("call", Body::Envelope { call }) => *call = text(key, value)?,
            ("stringToken", Body::Object { string_token }) => *string_token = Some(text(key, value)?),
            ("open", Body::Tagged { open, .. }) => *open = texts(key, value)?,
            ("close", Body::Tagged { close, .. }) => *close = texts(key, value)?,
            ("itemKey", Body::Tagged { item_key, .. }) => *item_key = Some(text(key, value)?),
            ("escapesKeys", Body::Tagged { escapes_keys, .. }) => {
                *escapes_keys = value.as_bool().ok_or(key)?
            }
            _ => return Err(key),
        }
    }
    Ok(body)
}

fn text<'v>(key: Value<'v>, value: Value<'v>) -> Parsed<'v, String> {
    value.as_str().map(String::from).ok_or(key)
}

fn texts<'v>(key: Value<'v>, value: Value<'v>) -> Parsed<'v, Vec<String>> {
    if value.kind() == Kind::Array { value.items().map(|item| text(key, item)).collect() } else { Err(key) }
}
