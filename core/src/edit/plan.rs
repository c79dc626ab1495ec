//! The one patch type: edits that are bound to the text they were made for.

use std::ops::Range;

use serde::{Deserialize, Deserializer, Serialize};

use super::Digest;
use crate::limits::check_input_size;
use crate::{Error, ErrorCode, Result};

/// A range of a text, in bytes of UTF-8, and what takes its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// The first byte that goes.
    #[serde(deserialize_with = "offset")]
    pub start: usize,
    /// The first byte that stays. An insertion has `start == end`.
    #[serde(deserialize_with = "offset")]
    pub end: usize,
    /// The new text.
    pub replacement: String,
}

/// Of one width, so that every host refuses the same numbers in the same words.
fn offset<'de, D: Deserializer<'de>>(from: D) -> std::result::Result<usize, D::Error> {
    u32::deserialize(from).map(|offset| offset as usize)
}

impl Edit {
    /// The edit that puts `replacement` in the place of `range`.
    pub fn new(range: Range<usize>, replacement: impl Into<String>) -> Self {
        Self { start: range.start, end: range.end, replacement: replacement.into() }
    }

    /// The bytes that go.
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// The same change to `source`, without what the old and the new text share at either end.
    pub fn trimmed(&self, source: &str) -> Self {
        let (old, new) = (&source[self.range()], self.replacement.as_str());
        let shared = old.bytes().zip(new.bytes()).take_while(|(one, other)| one == other).count();
        let lead = old.floor_char_boundary(shared);
        let (old, new) = (&old[lead..], &new[lead..]);
        let shared = old.bytes().rev().zip(new.bytes().rev()).take_while(|(one, other)| one == other).count();
        let trail = old.len() - old.ceil_char_boundary(old.len() - shared);
        Self::new(self.start + lead..self.end - trail, &new[..new.len() - trail])
    }
}

/// Edits to one text, which is known by its digest. In JSON it is `{source, edits: [{start, end, replacement}]}`.
///
/// All offsets refer to that text. The edits are in order, and no two overlap or touch.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "Unchecked")]
pub struct Plan {
    pub(super) source: Digest,
    pub(super) edits: Vec<Edit>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a plan, {source, edits}")]
struct Unchecked {
    source: Digest,
    edits: Vec<Edit>,
}

impl TryFrom<Unchecked> for Plan {
    type Error = Error;

    fn try_from(Unchecked { source, edits }: Unchecked) -> Result<Self> {
        Ok(Self { source, edits: in_order(edits)? })
    }
}

/// What a plan made of a text.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Applied {
    /// The new text.
    pub text: String,
    /// The plan that turns it back into the old one, byte for byte.
    pub inverse: Plan,
}

impl Plan {
    /// Binds edits to `source`. They may come in any order, and insertions at one place keep theirs. Edits
    /// that overlap, pass the end or split a character are refused.
    pub fn new(source: &str, edits: impl IntoIterator<Item = Edit>) -> Result<Self> {
        let edits = in_order(edits.into_iter().collect())?;
        check_ranges(&edits, source)?;
        Ok(Self { source: Digest::of(source), edits })
    }

    /// The digest of the text that it was made for.
    pub fn source(&self) -> Digest {
        self.source
    }

    /// Its edits, in order.
    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The edited text. Any text but the plan's own is refused, with [`ErrorCode::StaleDigest`].
    pub fn apply(&self, source: &str) -> Result<String> {
        self.check(source)?;
        Ok(splice(source, &self.edits))
    }

    /// The edited text, and the way back.
    pub fn apply_reversibly(&self, source: &str) -> Result<Applied> {
        let text = self.apply(source)?;
        Ok(Applied {
            inverse: Self { source: Digest::of(&text), edits: reversed(source, &self.edits) },
            text,
        })
    }

    /// The plan that restores `source` from the edited text.
    pub fn invert(&self, source: &str) -> Result<Self> {
        Ok(self.apply_reversibly(source)?.inverse)
    }

    pub(super) fn check(&self, source: &str) -> Result<()> {
        check_input_size(source.len())?;
        self.source.expect(Digest::of(source), "the text")?;
        check_ranges(&self.edits, source)
    }
}

/// Sorts edits, joins those that touch, and drops those that do nothing.
pub(crate) fn in_order(mut edits: Vec<Edit>) -> Result<Vec<Edit>> {
    edits.retain(|edit| edit.start != edit.end || !edit.replacement.is_empty());
    edits.sort_by_key(|edit| (edit.start, edit.end));
    let mut ordered: Vec<Edit> = Vec::with_capacity(edits.len());
    for edit in edits {
        match ordered.last_mut() {
            _ if edit.end < edit.start => return Err(invalid(&edit, "ends before it starts")),
            Some(last) if edit.start < last.end => return Err(invalid(&edit, "overlaps another")),
            Some(last) if edit.start == last.end => {
                last.end = edit.end;
                last.replacement.push_str(&edit.replacement);
            }
            _ => ordered.push(edit),
        }
    }
    Ok(ordered)
}

fn check_ranges(edits: &[Edit], source: &str) -> Result<()> {
    match edits.iter().find(|edit| source.get(edit.range()).is_none()) {
        Some(edit) if edit.end > source.len() => Err(invalid(edit, "passes the end of the text")),
        Some(edit) => Err(invalid(edit, "splits a character; offsets count bytes of UTF-8")),
        None => Ok(()),
    }
}

fn invalid(edit: &Edit, fault: &str) -> Error {
    Error::new(ErrorCode::InvalidArgs, format!("the edit from {} to {} {fault}", edit.start, edit.end))
}

/// `source` with edits that are in order and within it.
pub(crate) fn splice(source: &str, edits: &[Edit]) -> String {
    let added: usize = edits.iter().map(|edit| edit.replacement.len()).sum();
    let (mut text, mut kept) = (String::with_capacity(source.len() + added), 0);
    for edit in edits {
        text.push_str(&source[kept..edit.start]);
        text.push_str(&edit.replacement);
        kept = edit.end;
    }
    text + &source[kept..]
}

/// Where each replacement stands in the edited text.
pub(crate) fn landings(edits: &[Edit]) -> impl Iterator<Item = Range<usize>> {
    let (mut old_end, mut new_end) = (0, 0);
    edits.iter().map(move |edit| {
        let start = new_end + (edit.start - old_end);
        (old_end, new_end) = (edit.end, start + edit.replacement.len());
        start..new_end
    })
}

/// The edits that undo these.
pub(super) fn reversed(source: &str, edits: &[Edit]) -> Vec<Edit> {
    landings(edits).zip(edits).map(|(landing, edit)| Edit::new(landing, &source[edit.range()])).collect()
}
