//! A marker as a dialect writes it, with slots such as `{name}`: filled in to emit, and matched loosely to
//! read. Case, spaces, underscores, quotes and every kind of bar make no difference to a match.

use std::ops::Range;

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

/// The first three characters of a marker that count, a byte for each. Zero stands for any.
pub(super) type Lead = [u8; 3];

pub(super) fn lead(text: &str) -> Lead {
    let mut characters = text.chars().take(12).enumerate().filter(|&(at, c)| at == 0 || !is_soft(c));
    let lead: Lead = std::array::from_fn(|_| {
        characters.next().map_or(0, |(_, c)| c.to_ascii_lowercase().encode_utf8(&mut [0; 4]).as_bytes()[0])
    });
    match lead {
        // The prefix `antml:` may stand before any tag's name.
        [b'<', b'a', b'n' | 0] => [b'<', 0, 0],
        [b'<', b'/', b'a'] => [b'<', b'/', 0],
        lead => lead,
    }
}

fn is_soft(character: char) -> bool {
    matches!(
        character,
        ' ' | '\n'
            | '\r'
            | '\t'
            | '_'
            | '-'
            | '"'
            | '\''
            | '|'
            | '｜'
            | '‖'
            | '¦'
            | '│'
            | '∣'
            | '▁'
            | '“'
            | '”'
            | '\\'
    )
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
        let literal = if self.at == self.start { literal.trim_start() } else { literal };
        let rest = &self.text[self.at..];
        if rest.starts_with(literal) {
            if let kept @ 1.. = literal.trim_end().len() {
                self.found.end = self.at + kept;
            }
            self.at += literal.len();
            return Ok(());
        }
        let mut input = rest.char_indices().peekable();
        let (mut end, mut last_four) = (0, [' '; 4]);
        let mut wanted = literal.chars().filter(|&c| !is_soft(c)).map(|c| c.to_ascii_lowercase());
        while let Some(next_wanted) = wanted.clone().next() {
            while input
                .next_if(|&(at, c)| is_soft(c) && at < end + MAX_SLOT_LEN && self.at + at > self.start)
                .is_some()
            {}
            let &(at, character) = input.peek().ok_or(Miss::Partial)?;
            let is_after_call = last_four == ['c', 'a', 'l', 'l'];
            if matches!(last_four[3], '<' | '/')
                && character == 'a'
                && "antml:".starts_with(&rest[at..rest.floor_char_boundary(at + 6)])
            {
                input.nth("antml:".len() - 1).ok_or(Miss::Partial)?;
                last_four[3] = ':';
            } else if character.to_ascii_lowercase() == next_wanted {
                (end, last_four) =
                    (at + character.len_utf8(), [last_four[1], last_four[2], last_four[3], next_wanted]);
                input.next();
                wanted.next();
            } else if is_after_call && (next_wanted == 's' || character.eq_ignore_ascii_case(&'s')) {
                // `call` and `calls` stand for each other.
                if next_wanted == 's' {
                    wanted.next()
                } else {
                    input.next().map(|(_, c)| c)
                };
                last_four[0] = ' ';
            } else {
                return Err(Miss::No);
            }
        }
        let visible = |text: &str| text.chars().filter(|c| !c.is_whitespace()).collect::<String>();
        let likeness =
            if visible(&rest[..end]) == visible(literal) { Likeness::OtherSpacing } else { Likeness::Loose };
        self.found.likeness = self.found.likeness.min(likeness);
        if end > 0 {
            self.at += end;
            self.found.end = self.at;
        }
        Ok(())
    }

    fn slot(&mut self, slot: Slot, next: Option<&Piece>) -> Result<(), Miss> {
        let padding = self.text[self.at..]
            .chars()
            .take(MAX_SLOT_LEN)
            .take_while(|&c| is_soft(c) && c != '_' && c != '-');
        let start = self.at
            + if self.at == self.start || slot == Slot::Tag { 0 } else { padding.map(char::len_utf8).sum() };
        let rest = &self.text[start..self.text.floor_char_boundary(start + MAX_SLOT_LEN)];
        let is_quoted = self.text[..start].ends_with('"');
        let belongs = |c: char| match slot {
            Slot::Name => c.is_alphanumeric() || "_-.:/".contains(c) || c == ' ' && is_quoted,
            Slot::Key if is_quoted => !"\"\n>".contains(c),
            Slot::Key => !"<>\"'\n".contains(c),
            Slot::Id | Slot::Tag => c.is_ascii_alphanumeric() || "_-:".contains(c),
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
        let speaks_of_calls =
            || ["tool", "func", "call"].iter().any(|stem| word.to_ascii_lowercase().contains(stem));
        let is_result = || ["result", "response", "output"].iter().any(|stem| word.contains(stem));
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

/// The forms of one marker. The first is the one that the dialect writes.
#[derive(Clone, Debug, Default)]
pub(super) struct Forms(Vec<(Template, Vec<Lead>)>);

impl Forms {
    pub(super) fn new(sources: &[String]) -> Self {
        Self(
            sources
                .iter()
                .map(|source| Template::new(source))
                .map(|template| (template.clone(), template.leads()))
                .collect(),
        )
    }

    pub(super) fn usual(&self) -> Option<&Template> {
        self.0.first().map(|(template, _)| template)
    }

    pub(super) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.0.iter().map(|(template, _)| template)
    }

    pub(super) fn first_bytes(&self) -> impl Iterator<Item = u8> {
        self.0.iter().flat_map(|(_, leads)| leads).map(|lead| lead[0]).filter(|&byte| byte != 0)
    }

    /// Whether a marker that has this [`lead`] may be one of these.
    #[inline]
    pub(super) fn may_match(&self, lead: Lead) -> bool {
        self.0.iter().any(|(_, leads)| begins_alike(leads, lead))
    }

    /// The longest form at `at`.
    pub(super) fn find_at(
        &self,
        text: &str,
        at: usize,
        is_pending: bool,
        known_name: Option<KnownName<'_>>,
    ) -> Result<Found, Miss> {
        let (lead, mut best, mut miss) = (lead(&text[at..]), None::<Found>, Miss::No);
        for (index, (template, _)) in
            self.0.iter().enumerate().filter(|(_, (_, leads))| begins_alike(leads, lead))
        {
            match template.find_at(text, at, is_pending, known_name) {
                Ok(found) if best.as_ref().is_some_and(|best| best.end >= found.end) => {}
                // A form other than the usual one is a repair, unless the dialect writes no marker itself.
                Ok(found) if index > 0 && !self.0[0].0.is_empty() => {
                    best = Some(Found { likeness: Likeness::Loose, ..found })
                }
                Ok(found) => best = Some(found),
                Err(Miss::Partial) if is_pending => return Err(Miss::Partial),
                Err(other) => miss = miss.max(other),
            }
        }
        best.ok_or(miss)
    }
}

#[inline]
fn begins_alike(leads: &[Lead], lead: Lead) -> bool {
    leads.iter().any(|own| (0..3).all(|at| own[at] == lead[at] || own[at] == 0 || lead[at] == 0))
}
