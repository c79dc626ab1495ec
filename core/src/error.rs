//! Misuse: a bad schema, a bad option or a passed limit. Bad model output is a result, not an error.

use std::fmt;

use serde::ser::{Serialize, SerializeMap, Serializer};

/// The result of a call that can be misused.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call could not be carried out. It serialises as `{code, message}` and its [fields](Self::fields).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: ErrorCode,
    message: String,
    fields: Vec<(&'static str, ErrorField)>,
}

/// A fact about an [`Error`] that a program can act on.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
pub enum ErrorField {
    /// A size or a position.
    Number(usize),
    /// A name.
    Text(String),
}

impl Error {
    /// An error with a stable code and a message for people.
    #[cold]
    pub fn new(code: ErrorCode, message: impl Into<String>) -> Self {
        Self(Box::new(Details { code, message: message.into(), fields: Vec::new() }))
    }

    /// The refusal of something that is longer than its limit.
    #[cold]
    pub fn too_large(what: &str, bytes: usize, limit: usize) -> Self {
        let message = format!("{what} is {bytes} bytes and the limit is {limit}; no work was done");
        Self::new(ErrorCode::InputTooLarge, message)
            .with_number("actualBytes", bytes)
            .with_number("limitBytes", limit)
    }

    pub(crate) fn with_number(mut self, name: &'static str, value: usize) -> Self {
        self.0.fields.push((name, ErrorField::Number(value)));
        self
    }

    pub(crate) fn with_text(mut self, name: &'static str, value: impl Into<String>) -> Self {
        self.0.fields.push((name, ErrorField::Text(value.into())));
        self
    }

    /// What kind of error this is.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// What went wrong, in a sentence.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Those that apply of `actualBytes`, `limitBytes`, `option`, `line`, `column` and `position`, which
    /// counts UTF-16 units from 0.
    pub fn fields(&self) -> &[(&'static str, ErrorField)] {
        &self.0.fields
    }
}

impl Serialize for Error {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("code", self.code().as_str())?;
        map.serialize_entry("message", self.message())?;
        self.fields().iter().try_for_each(|(name, value)| map.serialize_entry(name, value))?;
        map.end()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

macro_rules! error_codes {
    ($($(#[doc = $doc:literal])+ $variant:ident = $name:literal,)+) => {
        /// The kinds of [`Error`]. Their names are stable and the same on every host.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum ErrorCode {
            $($(#[doc = $doc])+ $variant,)+
        }

        impl ErrorCode {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The name that hosts show, such as `INPUT_TOO_LARGE`.
            pub fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)+
                }
            }
        }
    };
}

error_codes! {
    /// The input is longer than the limit.
    InputTooLarge = "INPUT_TOO_LARGE",
    /// Arrays, objects or schemas nest deeper than the limit.
    NestingTooDeep = "NESTING_TOO_DEEP",
    /// The schema is not JSON, or a keyword has a value that its draft does not allow.
    InvalidSchema = "INVALID_SCHEMA",
    /// `$schema` names a draft other than 2020-12 or draft-07.
    UnsupportedDraft = "UNSUPPORTED_DRAFT",
    /// A `$ref` points to something that was not supplied.
    UnresolvedRef = "UNRESOLVED_REF",
    /// A `$ref` leads back to itself without moving into the value.
    RefCycle = "REF_CYCLE",
    /// A regular expression is not valid ECMAScript.
    InvalidPattern = "INVALID_PATTERN",
    /// A regular expression ran past its step bound.
    PatternLimit = "PATTERN_LIMIT",
    /// A job ran past its bound on counted work.
    WorkLimit = "WORK_LIMIT",
    /// An option is unknown, or has a value that is not allowed.
    UnsupportedOption = "UNSUPPORTED_OPTION",
    /// Arguments are missing or of the wrong type.
    InvalidArgs = "INVALID_ARGS",
    /// An edit would change more of a document than its target.
    UnsafeEdit = "UNSAFE_EDIT",
    /// A dialect has no way to write a value.
    Unspellable = "UNSPELLABLE",
    /// Text is not in the format that it must be in.
    MalformedText = "MALFORMED_TEXT",
    /// A text or a file is not the one that a plan or a digest stands for.
    StaleDigest = "STALE_DIGEST",
    /// An edit meets another change.
    EditConflict = "EDIT_CONFLICT",
    /// A path could lead out of the root, or is not that of a regular file.
    PathRefused = "PATH_REFUSED",
    /// Another writer holds the root's lock.
    Busy = "BUSY",
    /// A file could not be read or written.
    Io = "IO",
}
