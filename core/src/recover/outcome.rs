//! What a recovery gives.

use std::borrow::Cow;

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;

use super::Repair;
use crate::Problem;

/// One way to read a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading<'a> {
    /// The value as exact JSON: the text itself where that needed no repair, and otherwise compact.
    pub json: Cow<'a, str>,
    /// What was changed.
    pub repairs: Vec<Repair>,
}

impl Reading<'_> {
    /// The same reading, with its own copy of the JSON.
    pub fn into_owned(self) -> Reading<'static> {
        Reading { json: self.json.into_owned().into(), repairs: self.repairs }
    }
}

/// How sure a recovery is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// One reading, and all of it fits the schema.
    Resolved,
    /// The text was cut off or elided. The candidate is what had arrived.
    Incomplete,
    /// Several readings are equally good.
    Ambiguous,
    /// The text fits only with something invented.
    BestGuess,
    /// There is no reading.
    Unresolved,
}

impl Status {
    /// The name that hosts show.
    pub fn name(self) -> &'static str {
        ["resolved", "incomplete", "ambiguous", "best_guess", "unresolved"][self as usize]
    }
}

/// A text that has no one sure reading.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Unsettled<'a> {
    /// Why not. It is never [`Status::Resolved`].
    pub status: Status,
    /// The readings that there are, the likeliest first. None of them is safe to act on unchecked.
    pub candidates: Vec<Reading<'a>>,
    /// Where the trouble is, in words that a model can act on.
    pub errors: Vec<Problem>,
}

impl std::fmt::Display for Unsettled<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let errors: Vec<_> = self.errors.iter().map(Problem::to_string).collect();
        f.write_str(&errors.join("; "))
    }
}

impl std::error::Error for Unsettled<'_> {}

/// The outcome of [`recover`](super::recover).
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Recovery<'a> {
    /// The one reading, which fits the schema.
    Resolved(Reading<'a>),
    /// Anything else.
    Unsettled(Unsettled<'a>),
}

impl<'a> Recovery<'a> {
    pub(crate) fn unsettled(status: Status, candidates: Vec<Reading<'a>>, errors: Vec<Problem>) -> Self {
        Self::Unsettled(Unsettled { status, candidates, errors })
    }

    pub(crate) fn unresolved(problem: Problem) -> Self {
        Self::unsettled(Status::Unresolved, Vec::new(), vec![problem])
    }

    /// How sure the recovery is.
    pub fn status(&self) -> Status {
        match self {
            Self::Resolved(_) => Status::Resolved,
            Self::Unsettled(unsettled) => unsettled.status,
        }
    }

    /// The exact JSON, if the text was resolved.
    pub fn json(&self) -> Option<&str> {
        match self {
            Self::Resolved(reading) => Some(&reading.json),
            Self::Unsettled(_) => None,
        }
    }

    /// The same recovery, borrowing nothing from the text.
    pub fn into_owned(self) -> Recovery<'static> {
        match self {
            Self::Resolved(reading) => Recovery::Resolved(reading.into_owned()),
            Self::Unsettled(Unsettled { status, candidates, errors }) => {
                Recovery::unsettled(status, candidates.into_iter().map(Reading::into_owned).collect(), errors)
            }
        }
    }
}

/// JSON text that `serde_json` writes as it is, so that no number is rounded.
pub(crate) struct Verbatim<'a>(pub(crate) &'a str);

impl Serialize for Verbatim<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serde_json::from_str::<&RawValue>(self.0).map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

#[derive(Serialize)]
struct ReadingFields<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<Status>,
    value: Verbatim<'a>,
    json: &'a str,
    repairs: &'a [Repair],
}

impl Reading<'_> {
    fn fields(&self, status: Option<Status>) -> ReadingFields<'_> {
        ReadingFields { status, value: Verbatim(&self.json), json: &self.json, repairs: &self.repairs }
    }
}

impl Serialize for Reading<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.fields(None).serialize(serializer)
    }
}

impl Serialize for Recovery<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Resolved(reading) => reading.fields(Some(Status::Resolved)).serialize(serializer),
            Self::Unsettled(unsettled) => unsettled.serialize(serializer),
        }
    }
}
