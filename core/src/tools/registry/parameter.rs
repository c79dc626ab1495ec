//! The types of arguments: their schemas, their checks, and the Rust values that a tool receives.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use super::{malformed, unsupported};
use crate::json::string::write_quoted;
use crate::json::{Decimal, Document, Kind, Value};
use crate::{Error, ErrorCode, Result};

pub(in crate::tools) struct Parameter {
    pub name: &'static str,
    pub about: &'static str,
    pub form: Form,
    /// Without quotes.
    pub default: Option<&'static str>,
    pub required: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::tools) enum Form {
    Text,
    Bytes,
    Line,
    Str,
    Strings,
    Indexes,
    Boolean,
    Integer(i32, i32),
    /// The names of each member: the one in the schema, then other ways to write it.
    Choice(&'static [&'static [&'static str]]),
    Json,
    /// A number that need not be whole.
    Number,
    /// A container that the tool reads itself: its kind, the keywords of its schema, and those in words.
    Shaped(Kind, &'static str, &'static str),
}

impl Form {
    pub fn is_main(self) -> bool {
        matches!(self, Self::Text | Self::Bytes | Self::Line)
    }

    pub fn takes_file(self) -> bool {
        matches!(self, Self::Text | Self::Bytes)
    }
}

/// An argument that has passed its check.
#[derive(Clone)]
pub(in crate::tools) enum Given<'a> {
    Absent,
    /// Any scalar, without quotes.
    Text(Cow<'a, str>),
    Bytes(&'a [u8]),
    Json(Value<'a>),
}

impl Given<'_> {
    pub fn text(&self) -> &str {
        if let Self::Text(text) = self { text } else { "" }
    }

    pub fn bytes(&self) -> &[u8] {
        if let Self::Bytes(bytes) = self { bytes } else { self.text().as_bytes() }
    }
}

impl Parameter {
    pub const fn of<T: Argument>(name: &'static str, about: &'static str, default: &[&'static str]) -> Self {
        let (about, default) = (about.trim_ascii(), default.first().copied());
        Self { name, about, form: T::FORM, default, required: default.is_none() && !T::OPTIONAL }
    }

    /// The argument that names a file to read in place of this one.
    pub fn file_name(&self) -> Option<String> {
        let is_side = matches!(self.name, "left" | "right");
        self.form.takes_file().then(|| if is_side { format!("{}_file", self.name) } else { "file".into() })
    }

    pub fn write_schema(&self, out: &mut String) {
        out.push('{');
        match self.form {
            Form::Text | Form::Bytes | Form::Line | Form::Str => out.push_str(r#""type":"string""#),
            Form::Strings => out.push_str(r#""type":"array","items":{"type":"string"}"#),
            Form::Indexes => out.push_str(r#""type":"array","items":{"type":"integer","minimum":0}"#),
            Form::Boolean => out.push_str(r#""type":"boolean""#),
            Form::Integer(min, max) => _ = write!(out, r#""type":"integer","minimum":{min},"maximum":{max}"#),
            Form::Choice(members) => write_choice_keywords(members, out),
            Form::Json => {}
            Form::Number => out.push_str(r#""type":"number""#),
            Form::Shaped(_, keywords, _) => out.push_str(keywords),
        }
        if let Some(default) = self.default_json() {
            _ = write!(out, r#","default":{default}"#);
        }
        if !self.about.is_empty() {
            out.push_str(if out.ends_with('{') { r#""description":"# } else { r#","description":"# });
            write_quoted(self.about, out);
        }
        out.push('}');
    }

    pub fn default_json(&self) -> Option<String> {
        let is_string = !matches!(self.form, Form::Boolean | Form::Integer(..) | Form::Number);
        self.default.map(|default| if is_string { quoted(default) } else { default.into() })
    }

    /// The values that it takes, in words.
    pub fn allowed(&self) -> String {
        match self.form {
            Form::Text | Form::Bytes | Form::Line | Form::Str => "a string".into(),
            Form::Strings => "an array of strings".into(),
            Form::Indexes => "an array of integers from 0".into(),
            Form::Boolean => "true or false".into(),
            Form::Integer(min, max) => format!("an integer from {min} to {max}"),
            Form::Choice(members) => {
                members.iter().map(|names| quoted(names[0])).collect::<Vec<_>>().join(", ")
            }
            Form::Json => "JSON".into(),
            Form::Number => "a number".into(),
            Form::Shaped(.., words) => words.into(),
        }
    }

    pub fn check<'a>(&self, value: Value<'a>) -> Result<Given<'a>> {
        let checked = match (self.form, value.kind()) {
            (Form::Json, _) => Some(Given::Json(value)),
            (_, Kind::Null) => Some(Given::Absent),
            (Form::Text | Form::Bytes | Form::Line | Form::Str, Kind::String) => {
                Some(Given::Text(exact_text(value)?))
            }
            (Form::Strings, Kind::Array) if value.items().all(|item| item.kind() == Kind::String) => {
                value.items().try_for_each(|item| exact_text(item).map(drop))?;
                Some(Given::Json(value))
            }
            (Form::Shaped(wanted, ..), kind) if kind == wanted => Some(Given::Json(value)),
            (Form::Boolean, Kind::Boolean) | (Form::Number, Kind::Number) => Some(Given::Text(value.text())),
            (Form::Indexes, Kind::Array) if value.items().all(|item| index_of(item).is_some()) => {
                Some(Given::Json(value))
            }
            (Form::Integer(min, max), Kind::Number) if Decimal::parse(value.spelling()).is_integer() => {
                let in_range = |number| (f64::from(min)..=f64::from(max)).contains(&number);
                value.spelling().parse().is_ok_and(in_range).then(|| Given::Text(value.text()))
            }
            (Form::Choice(members), Kind::String) => {
                let text = value.text();
                members.iter().any(|names| names.contains(&&*text)).then_some(Given::Text(text))
            }
            _ => {
                let message = format!("{} must be {}; found {}", self.name, self.allowed(), excerpt(value));
                return Err(Error::new(ErrorCode::InvalidArgs, message).with_text("option", self.name));
            }
        };
        let problem = || format!("{} cannot be {}", self.name, excerpt(value));
        checked.ok_or_else(|| unsupported(self.name, &problem(), [self.allowed()]))
    }
}

/// The value of a number that can be an index on every host.
pub(in crate::tools) fn index_of(value: Value<'_>) -> Option<usize> {
    let number: f64 = value.as_number().filter(|it| Decimal::parse(it).is_integer())?.parse().ok()?;
    (0.0..=f64::from(i32::MAX)).contains(&number).then_some(number as usize)
}

fn quoted(text: &str) -> String {
    let mut out = String::new();
    write_quoted(text, &mut out);
    out
}

fn excerpt(value: Value<'_>) -> String {
    let json = value.to_json();
    if json.len() <= 60 { json } else { format!("{}…", &json[..json.floor_char_boundary(60)]) }
}

pub(super) fn write_choice_keywords(members: &[&[&str]], out: &mut String) {
    let names: Vec<_> = members.iter().map(|names| quoted(names[0])).collect();
    _ = write!(out, r#""type":"string","enum":[{}]"#, names.join(","));
}

/// The text of a string, unless it holds a lone surrogate, which would turn into U+FFFD unseen.
pub(in crate::tools) fn exact_text(value: Value<'_>) -> Result<Cow<'_, str>> {
    let text = value.text();
    if value.is_escaped()
        && text.contains(char::REPLACEMENT_CHARACTER)
        && let Err(fault) = str::from_utf8(&value.text_bytes())
    {
        let position = text[..fault.valid_up_to()].encode_utf16().count();
        let message =
            format!("a string has a lone surrogate at position {position}, so it is not Unicode text");
        return Err(malformed(message).with_number("position", position));
    }
    Ok(text)
}

/// An argument with a structure of its own, given as a value or as its JSON text.
pub(in crate::tools) fn structured<T: serde::de::DeserializeOwned>(
    name: &str,
    value: Value<'_>,
) -> Result<T> {
    let json = if value.kind() == Kind::String { exact_text(value)? } else { value.to_json().into() };
    serde_json::from_str(&json).map_err(|fault| {
        // The place would be one in text that the caller has not seen.
        let fault = fault.to_string();
        let fault = fault.rsplit_once(" at line ").map_or(&*fault, |(fault, _)| fault);
        Error::new(ErrorCode::InvalidArgs, format!("{name} is not valid: {fault}")).with_text("option", name)
    })
}

/// A type that a parameter can be declared with.
pub(in crate::tools) trait Argument {
    /// What the tool's function receives.
    type Value<'a>;
    const FORM: Form;
    const OPTIONAL: bool = false;

    fn read<'a>(given: &'a Given<'a>) -> Self::Value<'a>;
}

macro_rules! arguments {
    ($($(#[doc = $doc:literal])+ $name:ident: $value:ty = $read:expr;)+) => {$(
        $(#[doc = $doc])+
        pub(in crate::tools) enum $name {}

        impl Argument for $name {
            type Value<'a> = $value;
            const FORM: Form = Form::$name;

            fn read<'a>(given: &'a Given<'a>) -> $value {
                $read(given)
            }
        }
    )+};
}

arguments! {
    /// The main input. A host may offer a file in its place.
    Text: &'a str = Given::text;
    /// The main input, where a file in its place need not be text.
    Bytes: &'a [u8] = Given::bytes;
    /// The main input, where it is too short to be worth a file.
    Line: &'a str = Given::text;
    /// Any other string.
    Str: &'a str = Given::text;
    /// An array of strings.
    Strings: Vec<Cow<'a, str>> = |given| Json::read(given).items().map(Value::text).collect();
    /// An array of integers from 0.
    Indexes: Vec<usize> = |given| Json::read(given).items().filter_map(index_of).collect();
}

/// Any JSON value, `null` included.
pub(in crate::tools) enum Json {}

impl Argument for Json {
    type Value<'a> = Value<'a>;
    const FORM: Form = Form::Json;

    fn read<'a>(given: &'a Given<'a>) -> Value<'a> {
        static NULL: LazyLock<Document<'_>> =
            LazyLock::new(|| Document::parse("null").expect("null is JSON"));
        if let Given::Json(value) = given { *value } else { NULL.root() }
    }
}

pub(in crate::tools) enum Integer<const MIN: i32, const MAX: i32> {}

impl<const MIN: i32, const MAX: i32> Argument for Integer<MIN, MAX> {
    type Value<'a> = i32;
    const FORM: Form = Form::Integer(MIN, MAX);

    fn read(given: &Given<'_>) -> i32 {
        // `2.0` and `2e0` are integers too.
        given.text().parse::<f64>().map_or(MIN, |number| number as i32)
    }
}

impl Argument for bool {
    type Value<'a> = bool;
    const FORM: Form = Form::Boolean;

    fn read(given: &Given<'_>) -> bool {
        given.text() == "true"
    }
}

impl Argument for f64 {
    type Value<'a> = f64;
    const FORM: Form = Form::Number;

    fn read(given: &Given<'_>) -> f64 {
        given.text().parse().unwrap_or_default()
    }
}

/// Declares arguments that are containers of some shape. The tool receives the JSON and reads it.
macro_rules! shaped {
    ($($name:ident: $kind:ident, $words:literal, $keywords:literal;)+) => {$(
        enum $name {}

        const _: () = {
            use $crate::json::{Kind, Value};
            use $crate::tools::registry::{Argument, Form, Given, Json};

            impl Argument for $name {
                type Value<'a> = Value<'a>;
                const FORM: Form = Form::Shaped(Kind::$kind, $keywords, $words);

                fn read<'a>(given: &'a Given<'a>) -> Value<'a> {
                    Json::read(given)
                }
            }
        };
    )+};
}
pub(in crate::tools) use shaped;

impl<T: Argument> Argument for Option<T> {
    type Value<'a> = Option<T::Value<'a>>;
    const FORM: Form = T::FORM;
    const OPTIONAL: bool = true;

    fn read<'a>(given: &'a Given<'a>) -> Self::Value<'a> {
        (!matches!(given, Given::Absent)).then(|| T::read(given))
    }
}

/// Declares an enum that is a string in JSON, as an argument or in a result.
macro_rules! choice {
    ($(#[doc = $doc:literal])* $name:ident { $($member:ident = $($spelling:literal)|+,)+ }) => {
        $(#[doc = $doc])*
        #[derive(Clone, Copy, PartialEq, Eq)]
        pub(in $crate::tools) enum $name {
            $($member,)+
        }

        const _: () = {
            use $crate::tools::registry::{Answer, Argument, Form, Given, Writer};
            const NAMES: &[&[&str]] = &[$(&[$($spelling),+]),+];

            impl Argument for $name {
                type Value<'a> = Self;
                const FORM: Form = Form::Choice(NAMES);

                fn read(given: &Given<'_>) -> Self {
                    let index = NAMES.iter().position(|names| names.contains(&given.text()));
                    [$(Self::$member),+][index.unwrap_or_default()]
                }
            }

            impl Answer for $name {
                fn schema(out: &mut String) {
                    Writer::choice_schema(NAMES, out);
                }

                fn write(self, out: &mut Writer) {
                    NAMES[self as usize][0].write(out);
                }
            }
        };
    };
}
pub(in crate::tools) use choice;
