//! Looking ahead: whether the text would go on as JSON if a value ended at some offset.

use std::ops::Range;

use super::token::{Gap, Token};
use super::{Reader, TextEnd, scalar};
use crate::json::Kind;

/// What comes after a value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Follow {
    /// A member with this key, in the container that is open at this depth.
    Member(Range<usize>, usize),
    Item,
    /// The outermost container closes.
    Done,
    /// A fence, a marker or prose, with containers still open.
    Ending,
    /// The text stops.
    Cut,
    /// Nothing that can follow a value.
    Nonsense,
}

/// How far the rest of a line is searched for signs that the value has not ended.
const LINE_LOOKAHEAD: usize = 256;

impl Reader<'_, '_> {
    pub(super) fn follows(&self, from: usize) -> Follow {
        // `"#top"`, `"//cdn"` and `"/*"` are far likelier than a comment that touches its value.
        if let [b'#', next, ..] | [b'/', b'/' | b'*', next, ..] = &self.bytes[from..]
            && *next != b' '
        {
            return Follow::Nonsense;
        }
        // The commonest inner quote opens a word.
        if !self.state.has_bare_keys && self.bytes.get(from).is_some_and(u8::is_ascii_alphanumeric) {
            return Follow::Nonsense;
        }
        self.follows_gap(from)
    }

    pub(super) fn follows_gap(&self, from: usize) -> Follow {
        let (mut at, mut depth, mut all_match) = (from, self.state.frames.len(), true);
        loop {
            let gap = self.gap(at);
            let closer = self.state.frames.get(depth.wrapping_sub(1)).map(|frame| frame.closer);
            match self.token(gap.end) {
                _ if self.has_escaped_space(gap) && self.bytes[from - 1] == b'"' => return Follow::Nonsense,
                Token::End if depth == 0 || self.setting.end == TextEnd::Deliberate => return Follow::Done,
                Token::End => return Follow::Cut,
                _ if depth == 0 => return Follow::Nonsense,
                Token::Close(found) if found != b')' || closer == Some(b')') => {
                    all_match &= closer == Some(found);
                    (at, depth) = (self.bracket_end(gap.end), depth - 1);
                    if depth <= self.state.outer_frames {
                        return self.after_root(at, all_match);
                    }
                }
                token => return self.next_entry(token, gap, depth, at > from),
            }
        }
    }

    fn after_root(&self, at: usize, all_match: bool) -> Follow {
        if !all_match && self.gap(at).commas > 0 {
            // A bracket of the wrong kind may not have closed anything.
            let gap = self.gap(at);
            return self.next_entry(self.token(gap.end), gap, 1, true);
        }
        let rest = self.text[at..].trim_start_matches(['}', ']']);
        if rest.trim_ascii().is_empty() && self.is_pending() {
            return Follow::Cut;
        }
        let line = rest.as_bytes().iter().take(LINE_LOOKAHEAD).take_while(|&&byte| byte != b'\n');
        let ends_line = line.clone().count() < LINE_LOOKAHEAD;
        let has_lone_quote = ends_line && line.filter(|&&byte| byte == b'"').count() % 2 == 1;
        let starts_afresh = rest
            .trim_start_matches([' ', ',', ';', '\r'])
            .chars()
            .next()
            .is_none_or(|next| "\n<`{[".contains(next));
        let runs_on = rest.starts_with(['"', '\''])
            || rest.trim_start_matches([',', ';', ')']).starts_with('\\')
            || !starts_afresh && (has_lone_quote || !all_match);
        if runs_on && !self.setting.in_quotes { Follow::Nonsense } else { Follow::Done }
    }

    /// Whether the little that stands at the end of a growing text may yet be a comment, a fence or a key.
    pub(super) fn may_become_something(&self, at: usize) -> bool {
        let rest = &self.text[at..];
        matches!(rest, "/" | "`" | "``" | "~" | "~~" | "." | "\\")
            || rest.starts_with('<') && rest.len() < 32 && !rest.contains(['>', ' '])
    }

    fn next_entry(&self, token: Token, gap: Gap, depth: usize, after_closer: bool) -> Follow {
        let in_array = self.state.frames[depth - 1].kind == Kind::Array;
        let has_comma = gap.commas > 0;
        if self.is_pending() && self.may_become_something(gap.end) {
            return Follow::Cut;
        }
        if let Token::Open(_) = token {
            let in_list = in_array || depth > 1 && self.state.frames[depth - 2].kind == Kind::Array;
            let is_apart = has_comma || after_closer || in_array && gap.end > gap.start;
            return if in_list && is_apart { Follow::Item } else { Follow::Nonsense };
        }
        if in_array && has_comma && token == Token::Quote {
            return Follow::Item;
        }
        if let Some(key) = self.key_ahead(gap.end) {
            let starts_as_name = self.starts_name(key.name.start);
            let is_apart = has_comma || self.has_line_break(gap);
            let is_declared = || self.guide(depth).declares(&self.text[key.name.clone()]);
            let fits = match (key.is_quoted, key.has_colon) {
                _ if key.is_cut
                    && (is_apart && (key.is_quoted || self.state.has_bare_keys) || self.is_pending()) =>
                {
                    return Follow::Cut;
                }
                _ if key.is_cut => false,
                (true, true) => is_apart || starts_as_name,
                (true, false) => !in_array && starts_as_name && (has_comma || is_declared()),
                // In `"a, "key":` the quote opens the key.
                (false, true)
                    if gap.end == gap.start && !after_closer && self.token(key.name.end) == Token::Quote =>
                {
                    false
                }
                (false, true) => {
                    (self.state.has_bare_keys || after_closer && has_comma)
                        && (is_apart || gap.end > gap.start)
                        || (has_comma || self.state.has_bare_keys) && is_declared()
                }
                (false, false) => {
                    !in_array
                        && gap.end > gap.start
                        && (has_comma || self.state.has_bare_keys)
                        && is_declared()
                }
            };
            if fits {
                return Follow::Member(key.name, depth);
            }
        }
        if token == Token::Other && self.ending_at(gap).is_some() {
            return Follow::Ending;
        }
        let is_elided = has_comma && self.ellipsis_end(gap.end).is_some();
        let starts_value = || token == Token::Quote || scalar::starts_with_scalar(&self.text[gap.end..]);
        let is_item = in_array && (has_comma || gap.end > gap.start && starts_value());
        if is_item || is_elided { Follow::Item } else { Follow::Nonsense }
    }
}
