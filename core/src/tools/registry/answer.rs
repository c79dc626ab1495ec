//! The types of results. Each writes both its value and its schema, so that the two cannot drift apart.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt::Write;
use std::marker::PhantomData;

use super::check_result_size;
use super::parameter::write_choice_keywords;
use crate::Result;
use crate::json::string::write_quoted;

/// A type that can stand in a tool's result.
pub(in crate::tools) trait Answer {
    /// Whether a record always has a member of this type.
    const REQUIRED: bool = true;

    fn schema(out: &mut String);

    fn write(self, out: &mut Writer);

    fn is_present(&self) -> bool {
        true
    }
}

/// A result as compact JSON, with its long text kept apart.
#[derive(Clone, Debug, Default)]
pub(in crate::tools) struct Writer {
    pub json: String,
    pub(super) lifted: Option<Lifted>,
    member: Option<&'static str>,
}

/// The text of a [`Body`]. The JSON has an empty string in its place.
#[derive(Clone, Debug)]
pub(super) struct Lifted {
    pub text: String,
    /// The member of the result that it is, unless it is the whole result.
    pub member: Option<&'static str>,
    /// Between the quotes in the JSON.
    pub offset: usize,
}

impl Writer {
    /// Writes a member and a comma. `opening` is its name in quotes, and a colon.
    #[inline]
    pub fn member(&mut self, name: &'static str, opening: &str, value: impl Answer) {
        if value.is_present() {
            self.json.push_str(opening);
            self.member = Some(name);
            value.write(self);
            self.json.push(',');
        }
    }

    /// Ends a container, in place of the comma after its last entry.
    #[inline]
    pub fn close(&mut self, closer: char) {
        if self.json.ends_with(',') {
            self.json.pop();
        }
        self.json.push(closer);
    }

    pub fn choice_schema(members: &[&[&str]], out: &mut String) {
        out.push('{');
        write_choice_keywords(members, out);
        out.push('}');
    }

    pub fn record_schema(members: &[MemberSchema], out: &mut String) {
        out.push_str(r#"{"type":"object","properties":{"#);
        for (name, schema, _) in members {
            _ = write!(out, r#""{name}":"#);
            schema(out);
            out.push(',');
        }
        out.pop();
        let required: Vec<_> = members.iter().filter(|member| member.2).map(|member| member.0).collect();
        _ = write!(out, r#"}},"required":["{}"],"additionalProperties":false}}"#, required.join(r#"",""#));
    }
}

/// A name, the schema of its type, and whether it is required.
type MemberSchema = (&'static str, fn(&mut String), bool);

/// Declares a struct that is an object in JSON. `field as "name"` gives a member another name.
macro_rules! record {
    ($(
        $(#[$attribute:meta])* $visibility:vis struct $name:ident $(<$life:lifetime>)? {
            $($(#[doc = $doc:literal])* $field:ident $(as $json:literal)?: $type:ty,)+
        }
    )+) => {$(
        $(#[$attribute])*
        $visibility struct $name $(<$life>)? {
            $($(#[doc = $doc])* $visibility $field: $type,)+
        }

        impl $(<$life>)? $crate::tools::registry::Answer for $name $(<$life>)? {
            fn schema(out: &mut String) {
                use $crate::tools::registry::{Answer, Writer};
                Writer::record_schema(
                    &[$((record!(@name $field $($json)?), <$type as Answer>::schema, <$type as Answer>::REQUIRED)),+],
                    out,
                );
            }

            fn write(self, out: &mut $crate::tools::registry::Writer) {
                out.json.push('{');
                $(
                    let name = record!(@name $field $($json)?);
                    out.member(name, concat!('"', record!(@name $field $($json)?), "\":"), self.$field);
                )+
                out.close('}');
            }
        }
    )+};
    (@name $field:ident) => { stringify!($field) };
    (@name $field:ident $json:literal) => { $json };
}
pub(in crate::tools) use record;

macro_rules! scalars {
    ($($($type:ty),+ as $schema:literal: |$value:ident, $out:ident| $write:expr;)+) => {$($(
        impl Answer for $type {
            fn schema(out: &mut String) {
                out.push_str($schema);
            }

            #[inline]
            fn write(self, $out: &mut Writer) {
                let $value = self;
                $write;
            }
        }
    )+)+};
}

scalars! {
    &str as r#"{"type":"string"}"#: |text, out| write_quoted(text, &mut out.json);
    String, Cow<'_, str> as r#"{"type":"string"}"#: |text, out| write_quoted(&text, &mut out.json);
    char as r#"{"type":"string"}"#: |c, out| write_quoted(c.encode_utf8(&mut [0; 4]), &mut out.json);
    u8, i32, i64, usize as r#"{"type":"integer"}"#: |number, out| out.json.push_str(itoa::Buffer::new().format(number));
    f64 as r#"{"type":"number"}"#: |number, out| _ = write!(out.json, "{number}");
    bool as r#"{"type":"boolean"}"#: |truth, out| out.json.push_str(if truth { "true" } else { "false" });
    Raw as "{}": |raw, out| out.json.push_str(&raw.0);
}

/// Any value, as compact JSON.
pub(in crate::tools) struct Raw(pub String);

/// The one long text of a result, or of its outermost record. Hosts can take it without JSON's escapes.
pub(in crate::tools) struct Body(pub String);

impl Answer for Body {
    fn schema(out: &mut String) {
        String::schema(out);
    }

    fn write(self, out: &mut Writer) {
        out.lifted = Some(Lifted { text: self.0, member: out.member, offset: out.json.len() + 1 });
        out.json.push_str(r#""""#);
    }
}

/// A value or `null`.
impl<T: Answer> Answer for Option<T> {
    fn schema(out: &mut String) {
        out.push_str(r#"{"oneOf":["#);
        T::schema(out);
        out.push_str(r#",{"type":"null"}]}"#);
    }

    fn write(self, out: &mut Writer) {
        match self {
            Some(value) => value.write(out),
            None => out.json.push_str("null"),
        }
    }
}

/// A member that is left out when it has no value.
pub(in crate::tools) struct Optional<T>(pub Option<T>);

impl<T: Answer> Answer for Optional<T> {
    const REQUIRED: bool = false;

    fn schema(out: &mut String) {
        T::schema(out);
    }

    fn write(self, out: &mut Writer) {
        self.0.write(out);
    }

    fn is_present(&self) -> bool {
        self.0.is_some()
    }
}

impl<T: Answer> Answer for Vec<T> {
    fn schema(out: &mut String) {
        out.push_str(r#"{"type":"array","items":"#);
        T::schema(out);
        out.push('}');
    }

    fn write(self, out: &mut Writer) {
        out.json.push('[');
        for item in self {
            item.write(out);
            out.json.push(',');
        }
        out.close(']');
    }
}

impl<T: Answer> Answer for BTreeMap<&str, T> {
    fn schema(out: &mut String) {
        out.push_str(r#"{"type":"object","additionalProperties":"#);
        T::schema(out);
        out.push('}');
    }

    fn write(self, out: &mut Writer) {
        out.json.push('{');
        for (key, value) in self {
            key.write(out);
            out.json.push(':');
            value.write(out);
            out.json.push(',');
        }
        out.close('}');
    }
}

/// An array that grows with the input. Its items are written as they come, within the limit on results.
pub(in crate::tools) struct List<T> {
    items: Writer,
    len: usize,
    item: PhantomData<T>,
}

impl<T: Answer> List<T> {
    pub fn new() -> Self {
        Self { items: Writer::default(), len: 0, item: PhantomData }
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn push(&mut self, item: T) -> Result<()> {
        self.push_with(|out| item.write(out))
    }

    /// Adds an item that `write` spells as a `T` would.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Writer)) -> Result<()> {
        write(&mut self.items);
        self.items.json.push(',');
        self.len += 1;
        check_result_size(self.items.json.len())
    }
}

impl<T: Answer> Answer for List<T> {
    fn schema(out: &mut String) {
        Vec::<T>::schema(out);
    }

    fn write(self, out: &mut Writer) {
        out.json.reserve(self.items.json.len() + 256);
        out.json.push('[');
        out.json.push_str(&self.items.json);
        out.close(']');
    }
}
