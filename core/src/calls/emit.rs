//! Writing calls in a dialect.

use super::dialect::{Body, Row};
use super::forms::Forms;
use super::template::Slot;
use super::{CallOptions, ToolCall, Toolset, ids, recover_tool_calls};
use crate::json::{Document, Kind, Value, string};
use crate::sort::{sort, sort_by};
use crate::{Error, ErrorCode, Result};

/// Writes calls as a model of some dialect would. Only their `id`, `name` and `json` count.
///
/// `format` is a dialect's id, or `openai` for a JSON array of `tool_calls`, or `anthropic` for a JSON
/// array of `tool_use` blocks. An id is kept if it has the shape that the dialect demands, and derived
/// from the calls if not.
///
/// The text is read back, and refused if that does not give the same calls: a tagged value cannot hold
/// its own closing tag, for one. With `tools` it is read back by their schemas, as its reader will.
pub fn emit_tool_calls(
    calls: &[ToolCall],
    format: &str,
    tools: Option<&Toolset>,
    options: &CallOptions,
) -> Result<String> {
    let (id, list) = match format {
        "openai" => ("openai-tool-calls", Some("[{calls}]")),
        "anthropic" => ("anthropic-tool-use", Some("[{calls}]")),
        id => (id, None),
    };
    let table = options.table();
    let row = &table.rows[table.find(id)?];
    let seed = calls.iter().fold(0, |seed: u64, call| {
        seed.rotate_left(7) ^ ids::seed(&call.name) ^ ids::seed(&call.json).rotate_left(3)
    });
    let mut written = Vec::new();
    for (index, call) in calls.iter().enumerate() {
        let arguments =
            Document::parse(&call.json).ok().filter(|arguments| arguments.root().kind() == Kind::Object);
        let arguments = arguments.ok_or_else(|| {
            Error::new(
                ErrorCode::InvalidArgs,
                format!("the arguments of {} are not a JSON object", call.name),
            )
        })?;
        let id = if ids::fits(&row.dialect, &call.id, &call.name) {
            call.id.clone()
        } else {
            ids::derive(Some(&row.dialect), seed, &call.name, index)
        };
        let text = Writer { row, name: &call.name, id: &id, index }
            .call(arguments.root(), list.is_some() || row.dialect.list.is_some());
        // JSON can spell anything.
        if list.is_none() {
            check_spelling(
                row,
                call,
                arguments.root(),
                &join(row, None, std::slice::from_ref(&text)),
                tools,
                options,
            )?;
        }
        written.push(text);
    }
    Ok(if written.is_empty() && list.is_none() { String::new() } else { join(row, list, &written) })
}

fn join(row: &Row, list: Option<&str>, calls: &[String]) -> String {
    if let Some(list) = list {
        return list.replace("{calls}", &calls.join(", "));
    }
    let (calls, mut out) = (calls.join(&row.dialect.separator), String::new());
    let write = |forms: &Forms, out: &mut String| {
        forms.usual().into_iter().for_each(|usual| usual.write(out, &|_, _| {}))
    };
    write(&row.section_open, &mut out);
    match &row.dialect.list {
        Some(list) => {
            write(&row.open, &mut out);
            out += &list.replace("{calls}", &calls);
            write(&row.close, &mut out);
        }
        None => out += &calls,
    }
    write(&row.section_close, &mut out);
    out
}

fn check_spelling(
    row: &Row,
    call: &ToolCall,
    arguments: Value<'_>,
    text: &str,
    tools: Option<&Toolset>,
    options: &CallOptions,
) -> Result<()> {
    let own;
    let tools = match tools.filter(|tools| tools.get(&call.name).is_some()) {
        Some(tools) => tools,
        None => {
            let mut declaration = String::from("[{\"name\":");
            string::write_quoted(&call.name, &mut declaration);
            declaration += ",\"parameters\":";
            write_schema(arguments, &mut declaration);
            own = Toolset::compile(&(declaration + "}]"))?;
            &own
        }
    };
    let options = CallOptions { custom_dialects: options.custom_dialects.clone(), ..CallOptions::default() };
    let turn = recover_tool_calls(text, tools, &options)?;
    let is_same = |read: &ToolCall| {
        read.name == call.name && Document::parse(&read.json).is_ok_and(|read| read.root().equals(arguments))
    };
    let is_identifier = |key: &str| {
        key.chars().all(|c| c.is_alphanumeric() || c == '_') && !key.starts_with(char::is_numeric)
    };
    let is_code =
        row.dialect.body != Body::Python || arguments.members().all(|(key, _)| is_identifier(&key.text()));
    if matches!(&turn.calls[..], [read] if is_same(read)) && turn.content.is_empty() && is_code {
        return Ok(());
    }
    let why = turn
        .rejected
        .first()
        .map_or("its reader would not get the same call", |rejection| &rejection.message);
    Err(Error::new(
        ErrorCode::Unspellable,
        format!("{} cannot spell the call to {}: {why}", row.dialect.id, call.name),
    ))
}

/// A schema that gives each part of a value the type that it has.
fn write_schema(value: Value<'_>, out: &mut String) {
    *out += &format!("{{\"type\":\"{}\",\"properties\":{{", value.kind().name());
    write_each(value.members(), ",", out, |(key, inner), out| {
        key.write_json(out);
        out.push(':');
        write_schema(inner, out);
    });
    out.push('}');
    if value.items().next().is_some() {
        *out += ",\"items\":{\"anyOf\":[";
        let mut schemas: Vec<_> = value
            .items()
            .map(|item| {
                let mut schema = String::new();
                write_schema(item, &mut schema);
                schema
            })
            .collect();
        sort(&mut schemas);
        schemas.dedup();
        *out += &schemas.join(",");
        *out += "]}";
    }
    out.push('}');
}

fn write_each<T>(
    entries: impl Iterator<Item = T>,
    separator: &str,
    out: &mut String,
    mut write: impl FnMut(T, &mut String),
) {
    for (index, entry) in entries.enumerate() {
        if index > 0 {
            out.push_str(separator);
        }
        write(entry, out);
    }
}

struct Writer<'a> {
    row: &'a Row,
    name: &'a str,
    id: &'a str,
    index: usize,
}

impl Writer<'_> {
    fn call(&self, arguments: Value<'_>, is_listed: bool) -> String {
        let mut out = String::new();
        if !is_listed {
            self.marker(&self.row.open, "", arguments, &mut out);
        }
        match &self.row.dialect.body {
            Body::Envelope { call } => self.envelope(call, arguments, &mut out),
            Body::Object { string_token: None } => arguments.write_json(&mut out),
            Body::Object { string_token: Some(token) } => write_with_token(arguments, token, &mut out),
            Body::Tagged { item_key, .. } => self.tags(arguments, item_key.as_deref(), &mut out),
            Body::Python => {
                out += self.name;
                out.push('(');
                write_each(arguments.members(), ", ", &mut out, |(key, value), out| {
                    *out += &key.text();
                    out.push('=');
                    write_python(value, out);
                });
                out.push(')');
            }
        }
        if !is_listed {
            self.marker(&self.row.close, "", arguments, &mut out);
        }
        out
    }

    fn marker(&self, forms: &Forms, key: &str, value: Value<'_>, out: &mut String) {
        let own_index = self.id.rsplit_once(':').map(|(_, index)| index.to_owned());
        let fill = |slot, out: &mut String| match slot {
            Slot::Name => *out += self.name,
            Slot::Id => *out += self.id,
            Slot::Index => *out += &own_index.clone().unwrap_or_else(|| self.index.to_string()),
            Slot::Ordinal => *out += &(self.index + 1).to_string(),
            Slot::Key if matches!(self.row.dialect.body, Body::Tagged { escapes_keys: true, .. }) => {
                *out += &key.replace('&', "&amp;").replace('"', "&quot;")
            }
            Slot::Key => *out += key,
            Slot::Type => *out += value.kind().name(),
            Slot::IsString => *out += &(value.kind() == Kind::String).to_string(),
            Slot::Word | Slot::Tag => {}
        };
        forms.usual().into_iter().for_each(|usual| usual.write(out, &fill));
    }

    fn envelope(&self, template: &str, arguments: Value<'_>, out: &mut String) {
        let mut parts = template.split("\"{");
        *out += parts.next().unwrap_or_default();
        for part in parts {
            match part.split_once("}\"") {
                Some(("name", _)) => string::write_quoted(self.name, out),
                Some(("id", _)) => string::write_quoted(self.id, out),
                Some(("arguments", _)) => arguments.write_json(out),
                Some(("arguments_text", _)) => string::write_quoted(&arguments.to_json(), out),
                _ => {
                    *out += &format!("\"{{{part}");
                    continue;
                }
            }
            *out += part.split_once("}\"").map_or("", |(_, rest)| rest);
        }
    }

    fn tags(&self, container: Value<'_>, item_key: Option<&str>, out: &mut String) {
        let members = container.members().map(|(key, value)| (key.text(), value));
        for (key, value) in
            members.chain(container.items().map(|item| (item_key.unwrap_or_default().into(), item)))
        {
            self.marker(&self.row.value_open, &key, value, out);
            match value.as_str() {
                Some(text) => *out += &text,
                None if value.is_container() && item_key.is_some() => self.tags(value, item_key, out),
                None => value.write_json(out),
            }
            self.marker(&self.row.value_close, &key, value, out);
        }
    }
}

fn write_with_token(value: Value<'_>, token: &str, out: &mut String) {
    match value.kind() {
        Kind::String => *out += &[token, &value.text(), token].concat(),
        Kind::Array => {
            out.push('[');
            write_each(value.items(), ",", out, |item, out| write_with_token(item, token, out));
            out.push(']');
        }
        Kind::Object => {
            let mut members: Vec<_> = value.members().collect();
            sort_by(&mut members, |a, b| a.0.text().cmp(&b.0.text()));
            out.push('{');
            write_each(members.into_iter(), ",", out, |(key, inner), out| {
                match key.text() {
                    word if !word.is_empty()
                        && word.chars().all(|c| c.is_alphanumeric() || "_-.".contains(c)) =>
                    {
                        *out += &word
                    }
                    _ => write_with_token(key, token, out),
                }
                out.push(':');
                write_with_token(inner, token, out);
            });
            out.push('}');
        }
        _ => *out += value.spelling(),
    }
}

fn write_python(value: Value<'_>, out: &mut String) {
    match value.kind() {
        Kind::Null => *out += "None",
        Kind::Boolean => *out += if value.as_bool() == Some(true) { "True" } else { "False" },
        Kind::Number => *out += value.spelling(),
        // Python has JSON's escapes, but for `\/` and pairs of surrogates.
        Kind::String => string::write_quoted(&value.text(), out),
        Kind::Array => {
            out.push('[');
            write_each(value.items(), ", ", out, write_python);
            out.push(']');
        }
        Kind::Object => {
            out.push('{');
            write_each(value.members(), ", ", out, |(key, inner), out| {
                write_python(key, out);
                *out += ": ";
                write_python(inner, out);
            });
            out.push('}');
        }
    }
}
