//! From YAML's events to JSON, without recursion.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, Tag};

use super::yaml_scalar::{Scalar, has_leading_zero, resolve};
use crate::edit::lines::{BYTE_ORDER_MARK, without_mark};
use crate::json::string::write_quoted;
use crate::json::{Kind, Value};
use crate::limits::{self, BASE_EXPANSION, EXPANSION_PER_BYTE, MAX_DEPTH, MAX_INPUT_BYTES, MAX_RADIX_DIGITS};
use crate::tools::json::indent::{Layout, indented};
use crate::tools::json::parse;
use crate::tools::registry::{Body, Call, Integer, Text, malformed_at, tool};
use crate::{Error, ErrorCode, Result};

tool! {
    /// Convert YAML to JSON. Several documents become an array.
    ///
    /// It reads YAML 1.2 with its core schema, so `no` and `2026-01-01` are strings. Numbers keep every digit.
    /// Aliases are expanded, up to a limit, and merge keys (`<<`) are applied. A repeated key is an error. What
    /// JSON lacks gets a note: `.inf` and `.nan` become strings, a collection used as a key becomes its JSON text,
    /// and a tag such as `!Ref` is dropped.
    YAML_TO_JSON = yaml_to_json(Convert {
        text: Text,
        indent: Integer<0, 10> = 2,
    });
    read_only: true,
    example: r#"{"text": "base: &b {id: 9007199254740993}\nprod:\n  <<: *b\n  debug: no\n", "indent": 0}"#,
}

fn yaml_to_json(Convert { text, indent }: Convert<'_>, call: &mut Call<'_>) -> Result<Body> {
    let mut converter = Converter {
        text,
        json: String::with_capacity(text.len() + text.len() / 4),
        open: Vec::new(),
        keys: Vec::new(),
        anchors: BTreeMap::new(),
        copies: Copies::new(text),
        merges: Copies::new(text),
        at: Marker::default(),
        call,
    };
    let mut documents = 0;
    for event in Parser::new_from_str(without_mark(text)) {
        let (event, span) = event.map_err(|fault| not_yaml(fault.info(), text, *fault.marker()))?;
        documents += usize::from(event == Event::DocumentEnd);
        converter.at = span.start;
        converter.take(event)?;
    }
    let mut json = converter.json;
    json.pop();
    if documents == 0 {
        call.note("the text holds no document");
        json.push_str("null");
    } else if documents > 1 {
        call.note(format!("the text holds {documents} documents, which are the items of this array"));
        json = format!("[{json}]");
    }
    let layout = Layout { indent: indent as usize, sort_keys: false };
    Ok(call.clip_text(indented(parse("the converted text", &json)?.root(), layout)?))
}

#[cold]
fn not_yaml(problem: &str, text: &str, at: Marker) -> Error {
    if problem.contains("recursion limit") {
        return limits::too_deep();
    }
    let index = at.index() + usize::from(text.starts_with(BYTE_ORDER_MARK));
    let offset = text.char_indices().nth(index).map_or(text.len(), |(offset, _)| offset);
    malformed_at(&format!("text is not YAML: {problem}"), text, offset)
}

/// The bytes that may still be copied.
struct Copies(usize);

impl Copies {
    fn new(text: &str) -> Self {
        Self((BASE_EXPANSION + EXPANSION_PER_BYTE * text.len() as u64).min(MAX_INPUT_BYTES as u64) as usize)
    }

    fn count(&mut self, bytes: usize) -> Result<()> {
        let message = "the aliases, merges or tags expand to far more than the text itself, beyond the limit";
        self.0 = self.0.checked_sub(bytes).ok_or_else(|| Error::new(ErrorCode::WorkLimit, message))?;
        Ok(())
    }
}

/// A collection that has begun.
struct Open {
    /// Where its JSON starts.
    start: usize,
    at: Marker,
    anchor: usize,
    /// For a mapping, where its keys start in the list of keys.
    first_key: Option<usize>,
    expects_key: bool,
}

struct Key {
    json: Range<usize>,
    at: Marker,
    merges: bool,
}

struct Converter<'a, 'c> {
    text: &'a str,
    /// Compact JSON, with a comma after each finished value.
    json: String,
    open: Vec<Open>,
    /// The keys of all open mappings.
    keys: Vec<Key>,
    /// The JSON of each finished node that has an anchor.
    anchors: BTreeMap<usize, String>,
    copies: Copies,
    /// A mapping with a merge key is written again, with all that it holds.
    merges: Copies,
    at: Marker,
    call: &'a mut Call<'c>,
}

impl Converter<'_, '_> {
    fn take(&mut self, event: Event<'_>) -> Result<()> {
        match event {
            Event::Scalar(text, style, anchor, tag) => self.scalar(&text, style, anchor, tag.as_deref()),
            Event::SequenceStart(anchor, tag) => self.begin(false, anchor, tag.as_deref()),
            Event::MappingStart(anchor, tag) => self.begin(true, anchor, tag.as_deref()),
            Event::SequenceEnd | Event::MappingEnd => self.end(),
            Event::Alias(anchor) => {
                let start = self.json.len();
                let Some(json) = self.anchors.get(&anchor) else {
                    return Err(not_yaml(
                        "this alias is inside its own anchor, and JSON has no cycles",
                        self.text,
                        self.at,
                    ));
                };
                self.json.push_str(json);
                self.copies.count(self.json.len() - start)?;
                self.finish(start, 0, false)
            }
            _ => Ok(()),
        }
    }

    fn expects_key(&self) -> bool {
        self.open.last().is_some_and(|open| open.expects_key)
    }

    /// The name of a core tag. Any other says something that JSON cannot.
    fn core_tag<'t>(&mut self, tag: &'t Tag) -> Result<&'t str> {
        // The parser gives each tag a copy of the prefix that `%TAG` set.
        self.copies.count(tag.handle.len())?;
        let name = tag
            .suffix
            .strip_prefix("tag:yaml.org,2002:")
            .or(tag.is_yaml_core_schema().then_some(&tag.suffix));
        let name =
            name.filter(|name| ["str", "int", "float", "bool", "null", "map", "seq", "merge"].contains(name));
        if name.is_none() && tag.suffix != "!" {
            self.call
                .note("tags that JSON lacks, such as !Ref or !!binary, were dropped and their content kept");
        }
        Ok(name.unwrap_or("str"))
    }

    fn scalar(&mut self, text: &str, style: ScalarStyle, anchor: usize, tag: Option<&Tag>) -> Result<()> {
        let tag = tag.map(|tag| self.core_tag(tag)).transpose()?;
        let is_typed = tag.map_or(style == ScalarStyle::Plain, |name| name != "str");
        let is_key = self.expects_key();
        let start = self.json.len();
        match (if is_typed && !is_key { resolve(text) } else { Scalar::Text }, tag) {
            (Scalar::Null, None | Some("null")) => self.json.push_str("null"),
            (Scalar::Boolean(truth), None | Some("bool")) => {
                self.json.push_str(if truth { "true" } else { "false" })
            }
            (Scalar::Number(number), None | Some("int" | "float")) => {
                if has_leading_zero(text) {
                    self.call.note(
                        "an integer with a leading zero was read as decimal; quote it to keep it as text",
                    );
                }
                self.json.push_str(&number);
            }
            (Scalar::NotFinite, None | Some("float")) => {
                self.call.note("JSON has no .inf or .nan, so they are given as strings");
                write_quoted(text, &mut self.json);
            }
            (Scalar::TooLong, _) => {
                return Err(Error::too_large("a hex or octal number", text.len(), MAX_RADIX_DIGITS));
            }
            (_, Some(name)) if is_typed && !is_key => {
                return Err(not_yaml(&format!("this value is no !!{name}"), self.text, self.at));
            }
            _ => write_quoted(text, &mut self.json),
        }
        self.finish(start, anchor, is_typed && text == "<<")
    }

    fn begin(&mut self, is_mapping: bool, anchor: usize, tag: Option<&Tag>) -> Result<()> {
        if self.open.len() == MAX_DEPTH {
            return Err(limits::too_deep());
        }
        if let Some(tag) = tag {
            self.core_tag(tag)?;
        }
        let (start, first_key) = (self.json.len(), is_mapping.then_some(self.keys.len()));
        self.open.push(Open { start, at: self.at, anchor, first_key, expects_key: is_mapping });
        self.json.push(if is_mapping { '{' } else { '[' });
        Ok(())
    }

    fn end(&mut self) -> Result<()> {
        let Some(Open { start, at, anchor, first_key, .. }) = self.open.pop() else { return Ok(()) };
        if self.json.ends_with(',') {
            self.json.pop();
        }
        self.json.push(if first_key.is_some() { '}' } else { ']' });
        if let Some(first_key) = first_key {
            let merges = self.keys[first_key..].iter().any(|key| key.merges);
            let merged = merges.then(|| self.merged(start, first_key)).transpose()?;
            self.refuse_repeats(first_key)?;
            if let Some(merged) = merged {
                self.json.replace_range(start.., &merged);
                self.merges.count(merged.len())?;
            }
            self.keys.truncate(first_key);
        }
        self.at = at;
        self.finish(start, anchor, false)
    }

    fn refuse_repeats(&mut self, first_key: usize) -> Result<()> {
        let (keys, json) = (&mut self.keys[first_key..], self.json.as_bytes());
        let name = |key: &Key| (key.json.len(), &json[key.json.clone()]);
        keys.sort_by_key(name);
        match keys.array_windows().find(|[one, next]| name(one) == name(next) && !(one.merges && next.merges))
        {
            Some([_, key]) => Err(not_yaml(
                &format!("the key {} is repeated", &self.json[key.json.clone()]),
                self.text,
                key.at,
            )),
            None => Ok(()),
        }
    }

    /// The mapping that starts at `start`, with the members that it lacks in place of each merge key.
    fn merged(&self, start: usize, first_key: usize) -> Result<String> {
        let document = parse("the converted text", &self.json[start..])?;
        let members = || document.root().members().zip(&self.keys[first_key..]);
        let mut names: BTreeSet<_> =
            members().filter(|it| !it.1.merges).map(|((name, _), _)| name.spelling()).collect();
        let mut kept = Vec::new();
        for ((name, value), key) in members() {
            if !key.merges {
                kept.push((name, value));
                continue;
            }
            let sources = if value.kind() == Kind::Array { value.items().collect() } else { vec![value] };
            if sources.iter().any(|source| source.kind() != Kind::Object) {
                return Err(not_yaml("a merge key takes a mapping or a list of mappings", self.text, key.at));
            }
            kept.extend(
                sources
                    .into_iter()
                    .flat_map(Value::members)
                    .filter(|(name, _)| names.insert(name.spelling())),
            );
        }
        let mut json = String::from("{");
        for (index, (name, value)) in kept.into_iter().enumerate() {
            json.extend((index > 0).then_some(','));
            name.write_json(&mut json);
            json.push(':');
            value.write_json(&mut json);
        }
        Ok(json + "}")
    }

    /// Ends the node whose JSON starts at `start`, as a key or as a value.
    #[inline]
    fn finish(&mut self, start: usize, anchor: usize, merges: bool) -> Result<()> {
        if anchor != 0 {
            self.copies.count(self.json.len() - start)?;
            self.anchors.insert(anchor, self.json[start..].into());
        }
        let is_key = self.expects_key();
        if let Some(open) = self.open.last_mut() {
            open.expects_key = open.first_key.is_some() && !is_key;
        }
        if !is_key {
            self.json.push(',');
            return Ok(());
        }
        if !self.json[start..].starts_with('"') {
            self.copies.count(self.json.len() - start)?;
            self.call.note("a key that is not a string is given as its JSON text");
            let key = self.json.split_off(start);
            write_quoted(&key, &mut self.json);
        }
        self.keys.push(Key { json: start..self.json.len(), at: self.at, merges });
        self.json.push(':');
        Ok(())
    }
}
