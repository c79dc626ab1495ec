//! Tool-call formats, each a row of data. The built-in rows are in `dialects.json`.

use std::sync::{Arc, LazyLock};

use super::dialect_json::parse_rows;
use super::forms::Forms;
use super::template::Slot;
use crate::json::{Document, Value};
use crate::{Error, ErrorCode, Result};

/// How a model writes tool calls.
///
/// Each marker is a list of forms: the first is the one that the dialect writes, and the others are read
/// too. A form may hold the slots `{name}`, `{id}`, `{index}`, `{ordinal}`, `{key}`, `{type}`,
/// `{is_string}`, `{word}` and `{tag}`, and optional parts as `{?…}`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Dialect {
    /// The name that results and options use.
    pub id: String,
    /// What stands before all the calls of a turn.
    pub section_open: Vec<String>,
    /// What stands after them.
    pub section_close: Vec<String>,
    /// What stands before a call, or before the list. It holds `{name}` unless the body does.
    pub open: Vec<String>,
    /// What stands after it.
    pub close: Vec<String>,
    /// What is left of `open` where a server has stripped the special tokens. It counts only for a
    /// declared name, at the start of a line or a sentence.
    pub stripped: Vec<String>,
    /// For a dialect that has all its calls between one pair of markers: the text around `{calls}`.
    pub list: Option<String>,
    /// What stands between two calls.
    pub separator: String,
    /// The shape of an id, from `{random:LENGTH}`, `{index}` and `{name}`. By default `call_{random:24}`.
    pub ids: Option<String>,
    /// How the arguments are written.
    pub body: Body,
}

/// The four families of dialect.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Body {
    /// A JSON object that holds the name and the arguments.
    Envelope {
        /// That object, with the strings `{name}`, `{id}` and `{arguments}` or `{arguments_text}` in it.
        call: String,
    },
    /// A JSON object of arguments, after a marker that holds the name.
    Object {
        /// A token that stands for the quotes around strings, which then have no escapes.
        string_token: Option<String>,
    },
    /// Each argument as raw text between markers.
    Tagged {
        /// The forms of the marker before a value. It holds `{key}`.
        open: Vec<String>,
        /// The forms of the marker after it.
        close: Vec<String>,
        /// If arrays and objects nest as markers too: the key of an array's items.
        item_key: Option<String>,
        /// Whether `&` and `"` in a key are written as entities.
        escapes_keys: bool,
    },
    /// A Python call with keyword arguments.
    #[default]
    Python,
}

/// A dialect, ready to match.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub(super) dialect: Dialect,
    pub(super) section_open: Forms,
    pub(super) section_close: Forms,
    pub(super) open: Forms,
    pub(super) close: Forms,
    pub(super) stripped: Forms,
    pub(super) value_open: Forms,
    pub(super) value_close: Forms,
    /// An envelope's own keys.
    pub(super) keys: Vec<String>,
}

/// The dialects that a text is searched for.
#[derive(Clone, Debug)]
pub struct Dialects(Arc<Table>);

#[derive(Debug)]
pub(super) struct Table {
    pub(super) rows: Vec<Row>,
    /// The bytes that a marker can start with.
    pub(super) starts_marker: [bool; 256],
    /// All the opening markers that start with a letter, and all the stripped ones. Any word or sentence may
    /// look like these, and is ruled out at once.
    pub(super) lettered: Forms,
    pub(super) stripped: Forms,
    /// The keys under which some envelope has the name, the arguments and the id.
    pub(super) name_keys: Vec<String>,
    pub(super) arguments_keys: Vec<String>,
    pub(super) id_keys: Vec<String>,
}

static BUILT_IN: LazyLock<Dialects> = LazyLock::new(|| {
    let rows = parse_rows(Dialects::BUILT_IN_JSON).expect("the built-in dialects parse");
    Dialects::build(rows).expect("the built-in dialects are sound")
});

impl Default for Dialects {
    fn default() -> Self {
        BUILT_IN.clone()
    }
}

impl Dialects {
    /// The built-in dialects, in the form that [`Dialects::with_json`] takes.
    pub const BUILT_IN_JSON: &str = include_str!("dialects.json");

    /// The built-in dialects and some more. One with a built-in id takes its place.
    pub fn with(mut more: Vec<Dialect>) -> Result<Self> {
        let kept: Vec<_> =
            BUILT_IN.all().filter(|own| more.iter().all(|other| other.id != own.id)).cloned().collect();
        more.extend(kept);
        Self::build(more)
    }

    /// As [`Dialects::with`], from the JSON text of an array.
    pub fn with_json(text: &str) -> Result<Self> {
        Self::with(parse_rows(text)?)
    }

    /// Every dialect.
    pub fn all(&self) -> impl Iterator<Item = &Dialect> {
        self.0.rows.iter().map(|row| &row.dialect)
    }

    pub(super) fn built_in() -> &'static Self {
        &BUILT_IN
    }

    pub(super) fn table(&self) -> &Table {
        &self.0
    }

    fn build(dialects: Vec<Dialect>) -> Result<Self> {
        let keys = |keys: &[&str]| keys.iter().map(|&key| key.to_owned()).collect();
        let mut table = Table {
            rows: Vec::new(),
            starts_marker: [false; 256],
            lettered: Forms::default(),
            stripped: Forms::default(),
            name_keys: keys(&["name", "tool", "function", "function_name", "recipient_name"]),
            arguments_keys: keys(&["arguments", "args", "params", "tool_input"]),
            id_keys: keys(&["call_id"]),
        };
        for dialect in dialects {
            let row = table.compile(dialect)?;
            for byte in row.section_open.first_bytes().chain(row.open.first_bytes()) {
                // The letters of a marker that has lost its first token are found as stripped forms are.
                table.starts_marker[byte as usize] |= !byte.is_ascii_alphabetic()
                    || row.open.usual().is_some_and(|usual| usual.leads()[0][0] == byte);
                table.starts_marker[byte.to_ascii_uppercase() as usize] = table.starts_marker[byte as usize];
            }
            for forms in [&row.section_open, &row.open] {
                table.lettered.take_in(forms, u8::is_ascii_alphabetic);
            }
            table.stripped.take_in(&row.stripped, |_| true);
            table.rows.push(row);
        }
        Ok(Self(Arc::new(table)))
    }
}

impl Table {
    /// The row with this id. PurRAssist's ids have a version, as in `hermes.v1`.
    pub(super) fn find(&self, id: &str) -> Result<usize> {
        let position = |id: &str| self.rows.iter().position(|row| row.dialect.id == id);
        position(id).or_else(|| position(id.strip_suffix(".v1")?)).ok_or_else(|| {
            let known: Vec<_> = self.rows.iter().map(|row| row.dialect.id.as_str()).collect();
            Error::new(
                ErrorCode::UnsupportedOption,
                format!("unknown dialect {id:?}; the dialects are {}", known.join(", ")),
            )
        })
    }

    fn compile(&mut self, dialect: Dialect) -> Result<Row> {
        let (value_open, value_close) = match &dialect.body {
            Body::Tagged { open, close, .. } => (Forms::new(open), Forms::new(close)),
            _ => Default::default(),
        };
        let mut row = Row {
            section_open: Forms::new(&dialect.section_open),
            section_close: Forms::new(&dialect.section_close),
            open: Forms::new(&dialect.open),
            close: Forms::new(&dialect.close),
            stripped: Forms::new(&dialect.stripped),
            value_open,
            value_close,
            keys: Vec::new(),
            dialect,
        };
        let all_have = |forms: &Forms, slot| {
            forms.usual().is_some() && forms.templates().all(|template| template.has(slot))
        };
        let fault = match &row.dialect.body {
            _ if row.dialect.id.is_empty() => Some("it has no id"),
            Body::Envelope { call } => match Document::parse(call) {
                Ok(envelope) if call.contains("\"{name}\"") && call.contains("\"{arguments") => {
                    row.keys = envelope.root().members().map(|(key, _)| key.text().into()).collect();
                    self.learn_keys(envelope.root());
                    None
                }
                _ => Some("`call` must be a JSON object with \"{name}\" and \"{arguments}\" in it"),
            },
            Body::Python => None,
            _ if !all_have(&row.open, Slot::Name) => Some("every form of `open` must hold {name}"),
            Body::Object { string_token: Some(token) } if !token.starts_with('<') => {
                Some("`stringToken` must start with <")
            }
            Body::Tagged { .. } if !all_have(&row.value_open, Slot::Key) => {
                Some("every form of the body's `open` must hold {key}")
            }
            Body::Tagged { .. }
                if row.value_close.first_bytes().next().is_none()
                    || row.close.first_bytes().next().is_none() =>
            {
                Some("it needs `close`, and the body's `close`")
            }
            _ => None,
        };
        fault.map_or(Ok(()), |fault| Err(invalid(&row.dialect.id, fault))).map(|()| row)
    }

    fn learn_keys(&mut self, envelope: Value<'_>) {
        for (key, value) in envelope.members() {
            let keys = match value.spelling() {
                "{name}" => &mut self.name_keys,
                "{id}" => &mut self.id_keys,
                "{arguments}" | "{arguments_text}" => &mut self.arguments_keys,
                _ => {
                    self.learn_keys(value);
                    continue;
                }
            };
            if !keys.iter().any(|known| *known == key.text()) {
                keys.push(key.text().into());
            }
        }
    }
}

pub(super) fn invalid(id: &str, why: &str) -> Error {
    Error::new(ErrorCode::UnsupportedOption, format!("the dialect {id:?} cannot be used: {why}"))
}
