//! A seeded generator that writes a value as a careless model would, with several faults at once.

use trueup::json::{Document, Kind, Value};

use crate::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    SingleQuotes,
    CurlyQuotes,
    BareKeys,
    RawText,
    TrailingCommas,
    MissingCommas,
    MissingColon,
    FullWidth,
    Comments,
    PythonLiterals,
    Indented,
    QuotedScalars,
    StringifiedContainers,
    OneForList,
    KeyCase,
    EnumCase,
    NullForAbsent,
    Wrapper,
    Fence,
    Prose,
    Reasoning,
    LostLastBracket,
}

use Fault::*;

#[rustfmt::skip]
const FAULTS: [Fault; 22] = [
    SingleQuotes, CurlyQuotes, BareKeys, RawText, TrailingCommas, MissingCommas, MissingColon, FullWidth, Comments,
    PythonLiterals, Indented, QuotedScalars, StringifiedContainers, OneForList, KeyCase, EnumCase, NullForAbsent,
    Wrapper, Fence, Prose, Reasoning, LostLastBracket,
];

pub struct Damaged {
    pub text: String,
    pub faults: Vec<Fault>,
    /// Where the JSON itself starts and ends.
    pub json: std::ops::Range<usize>,
    /// Where each quote around a key or a string stands.
    pub quotes: Vec<usize>,
}

/// Writes `value`, an object that fits `schema`, with two to six kinds of fault.
pub fn damage(value: Value<'_>, schema: Value<'_>, random: &mut Random) -> Damaged {
    write(value, schema, &FAULTS, random)
}

/// Writes a value with only such faults as leave every string whole and properly escaped.
pub fn respell(value: Value<'_>, random: &mut Random) -> Damaged {
    let kinds = [
        SingleQuotes,
        BareKeys,
        TrailingCommas,
        Comments,
        PythonLiterals,
        Indented,
        Fence,
        Prose,
        FullWidth,
        Reasoning,
    ];
    write(value, Document::parse("{}").unwrap().root(), &kinds, random)
}

fn write(value: Value<'_>, schema: Value<'_>, kinds: &[Fault], random: &mut Random) -> Damaged {
    let faults: Vec<_> = (0..2 + random.below(5)).map(|_| *random.pick(kinds)).collect();
    let mut writer = Writer { out: String::new(), faults: &faults, random, quotes: Vec::new() };
    if writer.has(Reasoning) {
        writer.out += "<think>\nPerhaps {\"draft\": [1, 2]}, or \"not\".\n</think>\n";
    }
    if writer.has(Prose) {
        writer.out += "Sure! Here are the arguments [as requested]:\n";
    }
    let is_fenced = writer.has(Fence) || writer.has(LostLastBracket);
    if is_fenced {
        writer.out += "```json\n";
    }
    let start = writer.out.len();
    // A wrapper around optional keys alone is valid as it stands.
    let is_wrapped = writer.has(Wrapper)
        && schema.get("required").is_some_and(|keys| keys.items().any(|key| key.text() != "name"));
    if is_wrapped {
        writer.out += "{\"name\": \"the_tool\", \"arguments\": ";
    }
    writer.value(value, Some(schema), 0);
    if is_wrapped {
        writer.out.push('}');
    }
    if writer.has(LostLastBracket) {
        writer.out.pop();
    }
    let json = start..writer.out.len();
    if is_fenced {
        writer.out += "\n```";
    }
    if writer.has(Prose) {
        writer.out += "\nLet me know if {anything} is off.";
    }
    let Writer { out: text, quotes, .. } = writer;
    Damaged { text, faults, json, quotes }
}

struct Writer<'a> {
    out: String,
    faults: &'a [Fault],
    random: &'a mut Random,
    quotes: Vec<usize>,
}

impl Writer<'_> {
    fn has(&self, fault: Fault) -> bool {
        self.faults.contains(&fault)
    }

    fn sometimes(&mut self, fault: Fault) -> bool {
        self.has(fault) && self.random.one_in(2)
    }

    fn value(&mut self, value: Value<'_>, schema: Option<Value<'_>>, depth: usize) {
        let keyword = |name| schema.and_then(|schema| schema.get(name));
        let is_typed = keyword("type").is_some();
        let only_item = value
            .items()
            .next()
            .filter(|item| value.items().count() == 1 && !item.text().contains([',', ';', '\n']));
        match value.kind() {
            Kind::Array | Kind::Object if depth > 0 && is_typed && self.sometimes(StringifiedContainers) => {
                self.out += &serde_json::to_string(&value.to_json()).unwrap();
            }
            Kind::Array if is_typed && only_item.is_some() && self.has(OneForList) => {
                self.value(only_item.unwrap(), keyword("items"), depth)
            }
            Kind::Array => self.entries("[]", value.items().collect(), depth, |writer, item| {
                writer.value(item, keyword("items"), depth + 1)
            }),
            Kind::Object => self.object(value, schema, depth),
            Kind::String if keyword("enum").is_some() && self.sometimes(EnumCase) => {
                self.string(&value.text().to_uppercase())
            }
            Kind::String => self.string(&value.text()),
            Kind::Number | Kind::Boolean if is_typed && self.sometimes(QuotedScalars) => {
                self.string(value.spelling())
            }
            _ if self.has(PythonLiterals) => {
                self.out += &value
                    .spelling()
                    .replace("true", "True")
                    .replace("false", "False")
                    .replace("null", "None")
            }
            _ => self.out += value.spelling(),
        }
    }

    fn object(&mut self, object: Value<'_>, schema: Option<Value<'_>>, depth: usize) {
        let properties = schema.and_then(|schema| schema.get("properties"));
        let required = schema.and_then(|schema| schema.get("required"));
        let mut members: Vec<_> = object.members().map(|(key, value)| (key, Some(value))).collect();
        let is_absent = |(key, schema): &(Value<'_>, Value<'_>)| {
            object.get(&key.text()).is_none() && schema.get("type").is_some()
        };
        if let Some((key, _)) = properties
            .into_iter()
            .flat_map(Value::members)
            .find(is_absent)
            .filter(|_| self.has(NullForAbsent))
        {
            members.push((key, None));
        }
        self.entries("{}", members, depth, |writer, (key, value)| {
            // An optional key in another case is valid as it stands.
            let is_required = required.is_some_and(|keys| keys.items().any(|name| name.equals(key)));
            let name = if is_required && writer.sometimes(KeyCase) {
                other_case(&key.text())
            } else {
                key.text().into()
            };
            if writer.has(BareKeys)
                && !name.is_empty()
                && name.chars().all(|c| c.is_alphanumeric() || c == '_')
            {
                writer.out += &name;
            } else {
                writer.string(&name);
            }
            let colon = if writer.has(MissingColon) && writer.random.one_in(4) {
                " "
            } else if writer.sometimes(FullWidth) {
                "："
            } else {
                ": "
            };
            writer.out += colon;
            match value {
                Some(value) => {
                    writer.value(value, properties.and_then(|all| all.get(&key.text())), depth + 1)
                }
                None => writer.out += "null",
            }
        });
    }

    fn entries<T>(
        &mut self,
        brackets: &str,
        entries: Vec<T>,
        depth: usize,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let line_break = |writer: &Self, depth: usize| {
            if writer.has(Indented) { format!("\n{}", "  ".repeat(depth)) } else { " ".into() }
        };
        self.out += &brackets[..1];
        let count = entries.len();
        for (index, entry) in entries.into_iter().enumerate() {
            if index > 0 || self.has(Indented) {
                self.out += &line_break(self, depth + 1);
            }
            write(self, entry);
            if if index + 1 < count { !self.sometimes(MissingCommas) } else { self.has(TrailingCommas) } {
                let comma = if self.sometimes(FullWidth) { '，' } else { ',' };
                self.out.push(comma);
            }
            if self.sometimes(Comments) {
                self.out +=
                    if self.has(Indented) { " // that's \"as asked\"" } else { " /* checked, {twice} */" };
            }
        }
        if self.has(Indented) {
            self.out += &line_break(self, depth);
        }
        self.out += &brackets[1..];
    }

    fn string(&mut self, text: &str) {
        let escaped = serde_json::to_string(text).unwrap();
        let escaped = &escaped[1..escaped.len() - 1];
        let content = if self.has(RawText) { text.replace('\\', "\\\\") } else { escaped.into() };
        self.quotes.push(self.out.len());
        self.out += &match () {
            () if self.has(SingleQuotes) && self.has(RawText) => format!("'{content}'"),
            () if self.has(SingleQuotes) => {
                format!("'{}'", content.replace("\\\"", "\"").replace('\'', "\\'"))
            }
            () if self.has(CurlyQuotes) => format!("“{content}”"),
            () => format!("\"{content}\""),
        };
        self.quotes.push(self.out.floor_char_boundary(self.out.len() - 1));
    }
}

fn other_case(key: &str) -> String {
    let mut words = key.split('_').filter(|word| !word.is_empty());
    let first = words.next().unwrap_or_default();
    let capitalised =
        words.flat_map(|word| word.chars().take(1).flat_map(char::to_uppercase).chain(word.chars().skip(1)));
    let camel: String = first.chars().chain(capitalised).collect();
    if camel == key { key.to_uppercase() } else { camel }
}
