//! Telling whether a key stands at some offset, and where it ends.

use std::ops::Range;

use super::quote::{self, Quote};
use super::token::{Token, is_word_character};
use super::{Reader, Unfinished, scalar};
use crate::json::scan;

/// A key is no longer than this where it has to be told from the inside of a string.
const KEY_LOOKAHEAD: usize = 256;

/// Something that may be a key.
#[derive(Clone, Debug)]
pub(super) struct KeyAhead {
    pub(super) name: Range<usize>,
    /// Where it ends, with its closing quote.
    pub(super) end: usize,
    pub(super) is_quoted: bool,
    /// A colon follows. If not, a value does.
    pub(super) has_colon: bool,
    /// The text stops before that is known.
    pub(super) is_cut: bool,
}

impl Reader<'_, '_> {
    /// The closing quote of a short string without escapes, if one starts at `at`.
    #[inline]
    pub(super) fn near_closing_quote(&self, at: usize) -> Option<usize> {
        let near = &self.bytes[..self.bytes.len().min(at + KEY_LOOKAHEAD)];
        (near[at] == b'"')
            .then(|| scan::plain_end(near, at + 1))
            .filter(|&close| near.get(close) == Some(&b'"'))
    }

    pub(super) fn starts_name(&self, at: usize) -> bool {
        self.char_at(at).is_some_and(|c| is_word_character(c) || "_$@".contains(c))
    }

    /// Whether a key and a colon stand at `at`, where an array has its items.
    #[inline]
    pub(super) fn starts_member(&self, at: usize) -> bool {
        let is_item = |close: usize| matches!(self.bytes.get(close + 1), Some(b',' | b']'));
        if matches!(self.bytes[at], b'-' | b'0'..=b'9') || self.near_closing_quote(at).is_some_and(is_item) {
            return false;
        }
        self.member_ahead(at).is_some()
    }

    /// A key and its colon where an item could stand too. Without a matching pair of quotes it is the start of a string.
    pub(super) fn member_ahead(&self, at: usize) -> Option<KeyAhead> {
        self.key_ahead(at).filter(|key| {
            key.has_colon
                && match self.quote_at(at) {
                    None => self.state.has_bare_keys,
                    Some((Quote::Mark(marks), _)) => {
                        self.text[key.name.end..key.end].starts_with(|c| marks.closes(c))
                    }
                    Some(_) => key.is_quoted,
                }
        })
    }

    pub(super) fn key_ahead(&self, at: usize) -> Option<KeyAhead> {
        match &self.state.unfinished {
            // A stream comes back to its open string with every chunk.
            Some(Unfinished::Text(scan)) if scan.start == at && scan.content.len() > KEY_LOOKAHEAD => None,
            _ => self.key_within(at, KEY_LOOKAHEAD),
        }
    }

    pub(super) fn key_within(&self, at: usize, reach: usize) -> Option<KeyAhead> {
        match self.quote_at(at) {
            Some((Quote::Triple(_), _)) => None,
            Some((_, opener_len)) => {
                self.whole_key(at, reach).or_else(|| self.quoted_key(at + opener_len, reach))
            }
            None => self.bare_key(at, reach),
        }
    }

    /// A key with no fault of its own, whatever it holds.
    fn whole_key(&self, at: usize, reach: usize) -> Option<KeyAhead> {
        let near = &self.bytes[..self.bytes.len().min(at.saturating_add(reach))];
        let (mark, mut close) = (Some(near[at]).filter(|mark| b"\"'".contains(mark))?, at + 1);
        loop {
            close = scan::plain_end_or(near, close, mark);
            match *near.get(close)? {
                byte if byte == mark => break,
                b'\\' => close += 2,
                b'"' => close += 1,
                _ => return None,
            }
        }
        let key =
            KeyAhead { name: at + 1..close, end: close + 1, is_quoted: true, has_colon: true, is_cut: false };
        Some(key).filter(|key| self.text[key.end..].starts_with([':', '：']))
    }

    /// A quoted key ends at the first quote that a colon follows. Failing that it has lost either the
    /// colon or its closing quote.
    fn quoted_key(&self, start: usize, reach: usize) -> Option<KeyAhead> {
        let opener = self.char_before(start)?;
        let raw_quote = self.setting.raw_quote.filter(|token| self.text[..start].ends_with(token));
        let is_escaped = self.text[..start].ends_with("\\\"");
        let (mut first_colon, mut has_inner_quote, mut has_open_quote) = (None, false, false);
        let mut characters = self.text[start..].char_indices().map(|(offset, c)| (start + offset, c));
        while let Some((at, character)) = characters.next().filter(|&(at, _)| at - start < reach) {
            let closer_len = match character {
                '<' => raw_quote.filter(|token| self.text[at..].starts_with(token)).map(str::len),
                '\\' if is_escaped && self.bytes.get(at + 1) == Some(&b'"') => Some(2),
                '\\' => characters.next().and(None),
                '\n' => return self.key_with_lost_quote(start, first_colon),
                ',' if has_inner_quote => return None,
                ':' | '：' => {
                    first_colon.get_or_insert(at);
                    None
                }
                _ if is_word_character(character) => None,
                _ => (quote::is_closing_mark(character) || "」』»＇".contains(character))
                    .then(|| character.len_utf8()),
            };
            let Some(closer_len) = closer_len else { continue };
            let key = self.key_ending(start..at, at + closer_len, true);
            let is_own_mark = character == opener || closer_len > 1 && !opener.is_ascii() || is_escaped;
            match key {
                Some(key) if key.is_cut && self.is_pending() => return Some(key),
                // The quote inside opens the next key, and this one has lost its end.
                Some(key)
                    if is_own_mark
                        && (has_open_quote || has_inner_quote && !key.has_colon && !key.is_cut) =>
                {
                    return None;
                }
                Some(key) if key.has_colon && (is_own_mark || first_colon.is_none()) => return Some(key),
                _ if !is_own_mark => {}
                _ if first_colon.is_some() => return self.key_with_lost_quote(start, first_colon),
                Some(key) => return Some(key),
                None if reach == KEY_LOOKAHEAD
                    || !self
                        .char_at(at + closer_len)
                        .is_some_and(|c| is_word_character(c) || c == '"' || c == ' ') =>
                {
                    return None;
                }
                None => {
                    has_inner_quote = true;
                    has_open_quote = !has_open_quote && !self.char_before(at).is_some_and(is_word_character);
                }
            }
        }
        let end = self.text.len();
        let cut = KeyAhead { name: start..end, end, is_quoted: true, has_colon: false, is_cut: true };
        let closes_after = || !self.is_pending() && self.text.trim_end().ends_with(['}', ']']);
        self.key_with_lost_quote(start, first_colon)
            .filter(|_| closes_after())
            .or((end - start < reach).then_some(cut))
    }

    fn key_with_lost_quote(&self, start: usize, colon: Option<usize>) -> Option<KeyAhead> {
        self.bare_key(start, KEY_LOOKAHEAD).filter(|key| key.has_colon && Some(key.end) == colon)
    }

    /// A bare key is a few words, and may have kept its closing quote.
    fn bare_key(&self, start: usize, reach: usize) -> Option<KeyAhead> {
        let is_name_part = |c: char| is_word_character(c) || "_$@-./".contains(c);
        let (mut end, mut without_colon) = (start, None);
        for _ in 0..if reach == KEY_LOOKAHEAD { 3 } else { 6 } {
            let word_start = if end == start { start } else { end + 1 };
            let word =
                self.text[word_start..].char_indices().take_while(|&(at, c)| at < reach && is_name_part(c));
            let Some((last_at, last)) = word.last() else { break };
            end = word_start + last_at + last.len_utf8();
            let quote_len =
                self.char_at(end).filter(|&c| quote::is_closing_mark(c)).map_or(0, char::len_utf8);
            let keys = [end + quote_len, end].map(|after| self.key_ending(start..end, after, false));
            for key in keys.into_iter().flatten() {
                if key.has_colon && !self.text[key.end..].starts_with("://") || key.is_cut {
                    return Some(key);
                }
                // A quote that touches the key and not the value is the key's.
                let is_own_end = key.end == end || self.bytes.get(key.end) == Some(&b' ');
                without_colon = without_colon.or(Some(key).filter(|key| !key.has_colon && is_own_end));
            }
            // A value in the middle of the words shows that a colon is lost before it.
            let is_past_value = without_colon.as_ref().is_some_and(|key| key.end < end);
            if is_past_value || self.bytes.get(end) != Some(&b' ') {
                break;
            }
        }
        without_colon
    }

    /// The key, if a colon or a value follows `end`.
    fn key_ending(&self, name: Range<usize>, end: usize, is_quoted: bool) -> Option<KeyAhead> {
        let gap = Some(self.gap(end)).filter(|gap| gap.commas == 0)?;
        let has_colon = self.colon_end(gap.end).is_some();
        let is_unfinished = self.is_pending()
            && !has_colon
            && self.text.len() < gap.end + 6
            && self.text[gap.end..].chars().all(|c| c.is_ascii_alphabetic() || c == '-');
        let token = if is_unfinished { Token::End } else { self.token(gap.end) };
        let has_value = match token {
            Token::Open(opener) => opener != b'(',
            Token::Quote | Token::End => true,
            _ => scalar::starts_with_scalar(&self.text[gap.end..]),
        };
        (has_colon || has_value).then_some(KeyAhead {
            name,
            end,
            is_quoted,
            has_colon,
            is_cut: token == Token::End,
        })
    }
}
