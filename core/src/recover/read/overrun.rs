//! Signs that a value whose end was inferred has run on over the entries after it.

use std::ops::Range;

use super::Reader;
use super::quote::{Marks, is_closing_mark};
use super::scalar::starts_with_scalar;
use super::token::is_word_character;

/// How much of a value is searched. An overrun starts where the value's real end was.
const REACH: usize = 1024;

/// What stands against a value having ended where it seems to.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suspicion {
    /// It holds quotes, in pairs. Such text often has a key's word in it.
    InnerQuotes,
    /// A quote is missing: its own, or the partner of one inside it.
    LostQuote,
    NoQuotes,
}

/// Whether the marks in a text do not come in pairs. Escaped ones and apostrophes have no partner to miss.
pub(super) fn has_odd_quote(text: &str, marks: Marks) -> bool {
    let is_quote = |&at: &usize| {
        let (before, mut rest) = (&text[..at], text[at..].chars());
        let is_mark = rest.next().is_some_and(|mark| marks.closes(mark));
        let is_apostrophe = || {
            marks.are_single()
                && before.ends_with(is_word_character)
                && rest.as_str().starts_with(is_word_character)
        };
        is_mark && !before.ends_with('\\') && !is_apostrophe()
    };
    memchr::memchr3_iter(b'"', b'\'', marks.lead_byte(), text.as_bytes()).filter(is_quote).count() % 2 == 1
}

/// Whether the last quote in a text opens a quotation, which the string's closing quote may have been for.
fn ends_in_quotation(text: &str) -> bool {
    text.rsplit_once(is_closing_mark).is_some_and(|(before, after)| {
        before.ends_with([' ', '\n', '=', '('])
            && after.starts_with(|c: char| !c.is_whitespace() && !c.is_ascii_digit())
    })
}

/// Whether an item holds a closing quote that is no mark for inches.
fn holds_next_item(item: &str) -> bool {
    let closes = |(at, mark): (usize, &str)| {
        item[at + mark.len()..].chars().next().is_none_or(char::is_whitespace)
            && !item[..at].ends_with(|c: char| c.is_ascii_digit() || c == '\\')
    };
    item.match_indices(is_closing_mark).any(closes)
}

fn is_name_part(character: char) -> bool {
    is_word_character(character) || character == '_' || character == '-'
}

impl Reader<'_, '_> {
    /// Whether a value holds what looks like the next entry or a comment, or is nothing but a stray quote.
    pub(super) fn overruns(&self, value: Range<usize>, suspicion: Suspicion) -> bool {
        let value = &self.text[value];
        let near = &value[..value.floor_char_boundary(REACH)];
        let first_line = near.split('\n').next().and_then(|line| line.split("\\n").next()).unwrap_or(near);
        let has_comment = || [" /* ", " // "].iter().any(|opener| first_line.contains(opener));
        if suspicion == Suspicion::LostQuote
            && (value.is_empty() || has_comment() || ends_in_quotation(value))
        {
            return true;
        }
        if self.state.key.is_none() {
            let closes_array = near.matches(']').count() > near.matches('[').count();
            return !self.state.frames.is_empty()
                && (closes_array && near.len() == value.len()
                    || suspicion == Suspicion::LostQuote && holds_next_item(near));
        }
        let mut rest = near.split_once('{').map_or(near, |(before, _)| before);
        while let Some(start) = rest.find(is_name_part) {
            let end = rest[start..].find(|c| !is_name_part(c)).map_or(rest.len(), |len| start + len);
            if self.is_next_key(&rest[..start], &rest[start..end], &rest[end..], suspicion) {
                return true;
            }
            rest = &rest[end..];
        }
        false
    }

    /// `before` goes back to the previous word.
    fn is_next_key(&self, before: &str, name: &str, after: &str, suspicion: Suspicion) -> bool {
        let lead = before.trim_end_matches(|c| is_closing_mark(c) || c == '‘');
        let rest = after.trim_start_matches(is_closing_mark);
        let (is_opened, is_closed) = (lead.len() < before.len(), rest.len() < after.len());
        let has_colon = rest.starts_with([':', '：']);
        let has_value =
            rest.trim_start().starts_with(is_closing_mark) || starts_with_scalar(rest.trim_start());
        let has_comma = lead.trim_end().ends_with([',', '，']);
        let is_apart = has_comma || lead.contains('\n');
        let guide = || self.guide(self.state.frames.len());
        let may_be_key = match suspicion {
            Suspicion::InnerQuotes => has_comma && is_opened && has_colon,
            Suspicion::NoQuotes => has_comma && !after.is_empty(),
            Suspicion::LostQuote if has_colon && (is_apart || is_closed) && !guide().has_properties() => {
                return !rest.starts_with("://");
            }
            Suspicion::LostQuote => !before.is_empty() && (has_colon || is_apart || is_closed || has_value),
        };
        may_be_key && guide().declares(name)
    }
}
