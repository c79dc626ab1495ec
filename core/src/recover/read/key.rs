//! Reading a key, and the colon after it.

use super::key_ahead::KeyAhead;
use super::token::Token;
use super::{Reader, Stop, scalar};
use crate::json::{Kind, NodeId, scan};
use crate::recover::receipt::Rule;

const MAX_DAMAGED_KEY: usize = 100;

impl Reader<'_, '_> {
    /// Reads a key and its colon, and says whether a value follows.
    #[inline(always)]
    pub(super) fn key(&mut self) -> Result<bool, Stop> {
        let start = self.state.at;
        let mark = self.bytes[start];
        if matches!(mark, b'"' | b'\'')
            && let close = scan::plain_end_or(self.bytes, start + 1, mark)
            && self.bytes.get(close..close + 2) == Some(&[mark, b':'])
        {
            if mark == b'\'' && !self.setting.is_code {
                self.log.note(Rule::Quotes, start..close + 1);
            }
            self.state.has_quotes = true;
            self.state.key = Some(self.document.add_string(start..close + 1, 1, false));
            self.state.at = close + 2;
        } else if !self.plain_bare_key() {
            self.odd_key()?;
        }
        self.state.at = scan::space_end(self.bytes, self.state.at);
        match self.bytes.get(self.state.at) {
            Some(b'"' | b'\'' | b'{' | b'[' | b'-' | b'0'..=b'9' | b'a'..=b'z' | b'A'..=b'Z') => Ok(true),
            _ => self.before_odd_value(),
        }
    }

    /// Reads an ASCII identifier with a colon and a space after it, if that is what stands here.
    fn plain_bare_key(&mut self) -> bool {
        let start = self.state.at;
        let end = start
            + self.bytes[start..]
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
                .count();
        let is_key = end > start && self.bytes.get(end..end + 2) == Some(b": ");
        if is_key {
            if !self.setting.is_code && self.setting.raw_quote.is_none() {
                self.log.note(Rule::MissingQuote, start..end);
            }
            self.state.key = Some(self.document.add_string(start..end, 0, false));
            (self.state.at, self.state.has_bare_keys) = (end + 1, true);
        }
        is_key
    }

    #[inline(never)]
    fn odd_key(&mut self) -> Result<(), Stop> {
        let start = self.state.at;
        let key = self.key_within(start, usize::MAX).or_else(|| self.key_before_comma(start));
        let key = key.ok_or(Stop::Expected(&"a key and a colon"))?;
        // A long stretch between quotes that do not match is the rest of some string.
        if !key.is_cut
            && key.name.len() > MAX_DAMAGED_KEY
            && self.text[start..key.name.start] != self.text[key.name.end..key.end]
        {
            return Err(Stop::Expected(&"a key and a colon"));
        }
        if key.is_cut {
            return Err(Stop::CutOff);
        }
        // A bare word and a value may be prose, unless this is known to be JSON or the word a key.
        let is_known = self.top().last.is_some() || self.state.frames.len() > 1;
        if !key.is_quoted
            && !key.has_colon
            && !is_known
            && !self.guide(self.state.frames.len()).declares(&self.text[key.name.clone()])
        {
            return Err(Stop::Expected(&"a key and a colon"));
        }
        // In `{time 10:30}` the key ends sooner than its colon suggests.
        if let Some((first, _)) = self.text[key.name.clone()].split_once(' ')
            && let guide = self.guide(self.state.frames.len())
            && (key.name.start == start || self.text[key.name.clone()].contains(['[', '{', ',']))
            && guide.declares(first)
            && !guide.declares(&self.text[key.name.clone()])
        {
            return Err(Stop::Expected(&"a key and a colon"));
        }
        let id = self.add_key(start, &key);
        self.state.key = Some(id);
        self.state.has_quotes |= key.is_quoted;
        self.state.has_bare_keys |= key.name == (start..key.end);

        let gap = self.gap(key.end);
        self.pass_gap(gap, 0);
        match self.colon_end(gap.end) {
            Some(end) if self.bytes[gap.end] == b':' || self.setting.is_code => self.state.at = end,
            Some(end) => {
                self.log.note(Rule::Punctuation, gap.end..end);
                self.state.at = end;
            }
            None => self.log.note(Rule::MissingColon, key.end..key.end),
        }
        Ok(())
    }

    /// A key with a comma in place of its colon, where what follows cannot be another key.
    fn key_before_comma(&self, start: usize) -> Option<KeyAhead> {
        let close = self.near_closing_quote(start)?;
        let gap = self.gap(close + 1);
        let is_declared = || self.guide(self.state.frames.len()).declares(&self.text[start + 1..close]);
        let is_value = match self.token(gap.end) {
            Token::Quote => is_declared() && self.key_ahead(gap.end).is_none(),
            Token::Open(_) => true,
            _ => scalar::starts_with_scalar(&self.text[gap.end..]),
        };
        let key = KeyAhead {
            name: start + 1..close,
            end: close + 1,
            is_quoted: true,
            has_colon: false,
            is_cut: false,
        };
        (gap.commas == 1 && is_value).then_some(key)
    }

    fn add_key(&mut self, start: usize, key: &KeyAhead) -> NodeId {
        let span = start..key.end;
        let (opener, closer) = (&self.text[start..key.name.start], &self.text[key.name.end..key.end]);
        match (opener, closer) {
            ("\"", "\"") => {}
            _ if self.setting.is_code || self.setting.raw_quote.is_some() => {}
            ("", _) | (_, "") => self.log.note(Rule::MissingQuote, span.clone()),
            _ => self.log.note(Rule::Quotes, span.clone()),
        }
        if opener.len() == closer.len()
            && opener.len() <= 3
            && scan::plain_end(&self.bytes[..key.name.end], key.name.start) == key.name.end
        {
            return self.document.add_string(span, opener.len(), false);
        }
        let id = self.document.add(Kind::String, span);
        self.spell_string(id, key.name.clone(), &[], opener.chars().next().unwrap_or('"'));
        id
    }

    /// Passes over whatever stands between a colon and its value, and says whether there is a value.
    fn before_odd_value(&mut self) -> Result<bool, Stop> {
        let at = self.state.at;
        if self.bytes.get(at) == Some(&b':') {
            self.log.note(Rule::Punctuation, at..at + 1);
            self.state.at += 1;
        }
        let gap = self.gap(self.state.at);
        if let Some(end) = self.ellipsis_end(gap.end) {
            self.elide(gap.end..end);
            (self.state.at, self.state.key) = (end, None);
            return Ok(false);
        }
        match self.token(gap.end) {
            Token::End => Err(Stop::CutOff),
            Token::Close(_) => Ok(self.no_value()),
            _ if gap.commas > 0 => Ok(self.no_value()),
            Token::Other if self.ending_at(gap).is_some() => {
                self.cut_text_at(gap.end);
                Err(Stop::CutOff)
            }
            _ => {
                self.pass_gap(gap, 0);
                Ok(true)
            }
        }
    }

    fn no_value(&mut self) -> bool {
        self.hole();
        false
    }
}
