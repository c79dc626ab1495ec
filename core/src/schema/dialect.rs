//! Which draft a schema is written in, and which of its vocabularies are on.

use crate::json::Value;
use crate::{Error, ErrorCode, Result};

/// The versions of JSON Schema that are understood.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Draft {
    /// Draft 2020-12.
    Draft2020_12,
    /// Draft-07.
    Draft07,
}

impl std::str::FromStr for Draft {
    type Err = Error;

    /// Reads `2020-12` or `draft-07`.
    fn from_str(name: &str) -> Result<Self> {
        match name {
            "2020-12" => Ok(Self::Draft2020_12),
            "draft-07" => Ok(Self::Draft07),
            _ => Err(unsupported(name)),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Dialect {
    /// `None` where nothing names a draft. That reads as 2020-12, but with draft-07's tuples too.
    pub(super) draft: Option<Draft>,
    pub(super) applies: bool,
    pub(super) validates: bool,
    pub(super) asserts_formats: bool,
}

impl Dialect {
    pub(super) fn of(draft: Option<Draft>) -> Self {
        Self { draft, applies: true, validates: true, asserts_formats: false }
    }

    /// The dialect of one of the two standard metaschemas.
    pub(super) fn standard(uri: &str) -> Option<Self> {
        match standard_path(uri)? {
            "draft/2020-12/schema" => Some(Self::of(Some(Draft::Draft2020_12))),
            "draft-07/schema" => Some(Self::of(Some(Draft::Draft07))),
            // The address without a draft has always meant the latest.
            "schema" => Some(Self::of(None)),
            _ => None,
        }
    }

    /// The dialect that a supplied metaschema sets up.
    pub(super) fn custom(uri: &str, metaschema: Value<'_>) -> Result<Self> {
        let base = metaschema.get("$schema").and_then(|base| Self::standard(&base.text()));
        let mut dialect = base.ok_or_else(|| unsupported(uri))?;
        let Some(vocabularies) = metaschema.get("$vocabulary") else { return Ok(dialect) };
        (dialect.applies, dialect.validates) = (false, false);
        for (vocabulary, required) in vocabularies.members() {
            let vocabulary = vocabulary.text();
            match standard_path(&vocabulary).and_then(|path| path.strip_prefix("draft/2020-12/vocab/")) {
                Some("applicator") => dialect.applies = true,
                Some("validation") => dialect.validates = true,
                Some("format-assertion") => dialect.asserts_formats = true,
                None if required.as_bool() == Some(true) => return Err(unsupported(&vocabulary)),
                _ => {}
            }
        }
        Ok(dialect)
    }

    pub(super) fn is_draft_07(self) -> bool {
        self.draft == Some(Draft::Draft07)
    }
}

pub(super) fn unsupported(name: &str) -> Error {
    let message = format!("{name} is not supported: use JSON Schema 2020-12 or draft-07");
    Error::new(ErrorCode::UnsupportedDraft, message)
}

/// The path of an address at json-schema.org. Real schemas write it with either scheme, and with or
/// without an empty fragment.
fn standard_path(uri: &str) -> Option<&str> {
    let rest = uri.strip_prefix("https://").or_else(|| uri.strip_prefix("http://"))?;
    Some(rest.strip_prefix("json-schema.org/")?.trim_end_matches('#'))
}

macro_rules! metaschemas {
    ($($path:literal => $file:literal,)+) => {
        pub(super) const METASCHEMAS: &[(&str, &str)] =
            &[$(($path, include_str!(concat!("metaschemas/", $file, ".json")))),+];
    };
}

metaschemas! {
    "draft-07/schema" => "draft-07",
    "draft/2020-12/schema" => "2020-12",
    "draft/2020-12/meta/core" => "core",
    "draft/2020-12/meta/applicator" => "applicator",
    "draft/2020-12/meta/unevaluated" => "unevaluated",
    "draft/2020-12/meta/validation" => "validation",
    "draft/2020-12/meta/meta-data" => "meta-data",
    "draft/2020-12/meta/format-annotation" => "format",
    "draft/2020-12/meta/format-assertion" => "format",
    "draft/2020-12/meta/content" => "content",
}

/// The text of a standard metaschema, for a `$ref` to it.
pub(super) fn metaschema(uri: &str) -> Option<&'static str> {
    let path = standard_path(uri)?;
    METASCHEMAS.iter().find(|(known, _)| *known == path).map(|&(_, text)| text)
}
