//! A marker as a dialect writes it, with slots such as `{name}`: filled in to emit, and matched loosely to
//! read. Case, spaces, underscores, quotes and every kind of bar make no difference to a match.

use std::ops::Range;

use super::loose::{Lead, lead, loose_match, padding_len};

/// What a template has in place of some text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Slot {
    Name,
    Id,
    /// The call's number, from 0 or from 1.
    Index,
    Ordinal,
    Key,
    /// The JSON type of a tagged value, or whether that is `string`.
    Type,
    IsString,
    /// Any word, and any tag that speaks of tools or calls.
    Word,
    Tag,
}

const SLOTS: [(&str, Slot); 9] = [
    ("{name}", Slot::Name),
    ("{id}", Slot::Id),
    ("{index}", Slot::Index),
    ("{ordinal}", Slot::Ordinal),
    ("{key}", Slot::Key),
    ("{type}", Slot::Type),
    ("{is_string}", Slot::IsString),
    ("{word}", Slot::Word),
    ("{tag}", Slot::Tag),
];

/// No slot holds more than this, and no more than this is passed over between two characters of a marker.
const MAX_SLOT_LEN: usize = 256;

#[derive(Clone, Debug)]
enum Piece {
    Text(String),
    Slot(Slot),
    /// `{?…}`
    Optional(Vec<Piece>),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Template {
    pieces: Vec<Piece>,
}

/// How closely a text follows a template. The closest is last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Loose,
    OtherSpacing,
    #[default]
    Exact,
}

/// A marker that was found.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    /// The end of its last character that is not white space.
    pub(super) end: usize,
    pub(super) likeness: Likeness,
    /// The name or the key, the id, the index, and the type.
    pub(super) name: Range<usize>,
    pub(super) id: Range<usize>,
    pub(super) index: Range<usize>,
    pub(super) kind: Range<usize>,
}

/// Why a marker was not found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Miss {
    No,
    /// The text stops before that is known.
    Partial,
}

/// Where a name must be one of those declared: its length at the start of a text.
pub(super) type KnownName<'f> = &'f dyn Fn(&str) -> Result<usize, Miss>;

impl Template {
    pub(super) fn new(mut source: &str) -> Self {
        let mut groups = vec![Vec::new()];
        while let Some(first) = source.chars().next() {
            let slot = SLOTS.iter().find(|(spelling, _)| source.starts_with(spelling));
            let (len, piece) = match slot {
                Some(&(spelling, slot)) => (spelling.len(), Some(Piece::Slot(slot))),
                None if source.starts_with("{?") && groups.len() == 1 => {
                    groups.push(Vec::new());
                    (2, None)
                }
                None if first == '}' && groups.len() == 2 => (1, groups.pop().map(Piece::Optional)),
                None => (first.len_utf8(), Some(Piece::Text(first.into()))),
            };
            if let Some((pieces, piece)) = groups.last_mut().zip(piece) {
                match (pieces.last_mut(), piece) {
                    (Some(Piece::Text(text)), Piece::Text(more)) => text.push_str(&more),
                    (_, piece) => pieces.push(piece),
                }
            }
            source = &source[len..];
        }
        Self { pieces: groups.concat() }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.pieces.is_empty()
    }

    pub(super) fn has(&self, wanted: Slot) -> bool {
        fn search(pieces: &[Piece], wanted: Slot) -> bool {
            pieces.iter().any(|piece| match piece {
                Piece::Text(_) => false,
                Piece::Slot(slot) => *slot == wanted,
                Piece::Optional(inner) => search(inner, wanted),
            })
        }
        search(&self.pieces, wanted)
    }

    /// Whether the marker ends in a line break, which then is no part of what follows.
    pub(super) fn ends_line(&self) -> bool {
        matches!(self.pieces.last(), Some(Piece::Text(text)) if text.ends_with('\n'))
    }

    /// Whether a text starts with the template's first words exactly as they are written.
    #[inline]
    pub(super) fn begins(&self, text: &str) -> bool {
        matches!(self.pieces.first(), Some(Piece::Text(first)) if first.as_bytes().get(1).is_none_or(|second| text.as_bytes().get(1) == Some(second) || first.starts_with([' ', '\n'])) && text.starts_with(first.trim_ascii()))
    }

    pub(super) fn starts_line(&self) -> bool {
        matches!(self.pieces.first(), Some(Piece::Text(text)) if text.starts_with('\n'))
    }

    /// How a match can begin, as [`lead`] gives it. Zero stands for any character.
    pub(super) fn leads(&self) -> Vec<Lead> {
        let mut leads = Vec::new();
        for piece in &self.pieces {
            let first =
                if let Piece::Optional(inner) = piece { inner.first().unwrap_or(piece) } else { piece };
            leads.push(if let Piece::Text(text) = first { lead(text.trim_start()) } else { [0; 3] });
            if !matches!(piece, Piece::Optional(_)) {
                break;
            }
        }
        leads
    }

    /// Appends the marker, with every optional part.
    pub(super) fn write(&self, out: &mut String, fill: &dyn Fn(Slot, &mut String)) {
        fn write(pieces: &[Piece], out: &mut String, fill: &dyn Fn(Slot, &mut String)) {
            for piece in pieces {
                match piece {
                    Piece::Text(text) => out.push_str(text),
                    Piece::Slot(slot) => fill(*slot, out),
                    Piece::Optional(inner) => write(inner, out, fill),
                }
            }
        }
        write(&self.pieces, out, fill);
    }

    /// Matches the marker at `at`. While text `is_pending`, a match that more text could lengthen is partial.
    pub(super) fn find_at(
        &self,
        text: &str,
        at: usize,
        is_pending: bool,
        known_name: Option<KnownName<'_>>,
    ) -> Result<Found, Miss> {
        let mut matcher = Matcher {
            text,
            start: at,
            at,
            is_pending,
            known_name,
            found: Found { end: at, ..Found::default() },
        };
        matcher.pieces(&self.pieces)?;
        if matcher.found.end == at { Err(Miss::No) } else { Ok(matcher.found) }
    }
}

fn has_stem(word: &str, stems: &[&str]) -> bool {
    stems.iter().any(|stem| {
        word.as_bytes().windows(stem.len()).any(|part| part.eq_ignore_ascii_case(stem.as_bytes()))
    })
}

#[derive(Clone)]
struct Matcher<'t, 'f> {
    text: &'t str,
    start: usize,
    /// As `found.end`, but past any white space that the template has there too.
    at: usize,
    is_pending: bool,
    known_name: Option<KnownName<'f>>,
    found: Found,
}

impl Matcher<'_, '_> {
    fn pieces(&mut self, pieces: &[Piece]) -> Result<(), Miss> {
        for (index, piece) in pieces.iter().enumerate() {
            match piece {
                Piece::Text(text) => self.literal(text)?,
                Piece::Slot(slot) => self.slot(*slot, pieces.get(index + 1))?,
                Piece::Optional(inner) => {
                    let mut trial = self.clone();
                    match trial.pieces(inner) {
                        Ok(()) => *self = trial,
                        Err(Miss::Partial) if self.is_pending => return Err(Miss::Partial),
                        Err(_) => {}
                    }
                }
            }
        }
        Ok(())
    }

    fn literal(&mut self, literal: &str) -> Result<(), Miss> {
        let literal = if self.at == self.start { literal.trim_ascii_start() } else { literal };
        let (rest, visible) = (&self.text.as_bytes()[self.at..], literal.trim_ascii_end());
        let (len, likeness) = match rest.strip_prefix(visible.as_bytes()) {
            Some(after) if after.starts_with(&literal.as_bytes()[visible.len()..]) => {
                (literal.len(), Likeness::Exact)
            }
            Some(_) => (visible.len(), Likeness::OtherSpacing),
            None => loose_match(rest, visible.as_bytes(), self.at == self.start)?,
        };
        self.found.likeness = self.found.likeness.min(likeness);
        if len > 0 && !visible.is_empty() {
            self.found.end = self.at + if likeness == Likeness::Exact { visible.len() } else { len };
        }
        self.at += len;
        Ok(())
    }

    fn slot(&mut self, slot: Slot, next: Option<&Piece>) -> Result<(), Miss> {
        let is_padded = self.at > self.start && slot != Slot::Tag;
        let start = self.at + if is_padded { padding_len(&self.text.as_bytes()[self.at..]) } else { 0 };
        let rest = &self.text[start..self.text.floor_char_boundary(start + MAX_SLOT_LEN)];
        let is_quoted = self.text[..start].ends_with('"');
        let belongs = |c: char| match slot {
            Slot::Name => {
                c.is_alphanumeric() || matches!(c, '_' | '-' | '.' | ':' | '/') || c == ' ' && is_quoted
            }
            Slot::Key if is_quoted => !matches!(c, '"' | '\n' | '>'),
            Slot::Key => !matches!(c, '<' | '>' | '"' | '\'' | '\n'),
            Slot::Id | Slot::Tag => c.is_ascii_alphanumeric() || matches!(c, '_' | '-' | ':'),
            Slot::Index | Slot::Ordinal => c.is_ascii_digit(),
            Slot::Type | Slot::IsString | Slot::Word => c.is_ascii_alphabetic(),
        };
        let mut word = match self.known_name.filter(|_| slot == Slot::Name) {
            Some(known_name) => &rest[..known_name(rest)?],
            None => {
                &rest[..rest.find(|c| !belongs(c)).ok_or(if rest.len() + 4 < MAX_SLOT_LEN {
                    Miss::Partial
                } else {
                    Miss::No
                })?]
            }
        };
        if matches!(next, Some(Piece::Text(text)) if text.starts_with(':')) {
            word = word.rsplit_once(':').map_or(word, |(name, _)| name);
        }
        let speaks_of_calls = || has_stem(word, &["tool", "func", "call"]);
        let is_result = || has_stem(word, &["result", "response", "output"]);
        if word.is_empty()
            || word.starts_with('/')
            || slot == Slot::Tag && (!speaks_of_calls() || is_result())
        {
            return Err(Miss::No);
        }
        (self.at, self.found.end) = (start + word.len(), start + word.len());
        let span = start..start + word.trim_end().len();
        match slot {
            Slot::Name | Slot::Key => self.found.name = span,
            Slot::Id => self.found.id = span,
            Slot::Index => self.found.index = span,
            Slot::Type | Slot::IsString => self.found.kind = span,
            Slot::Tag => self.found.likeness = Likeness::Loose,
            Slot::Ordinal | Slot::Word => {}
        }
        Ok(())
    }
}
