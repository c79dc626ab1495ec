//! Values without quotes: numbers, literals and bare text.

use std::ops::Range;

use super::follow::Follow;
use super::overrun::{Suspicion, has_odd_quote};
use super::plain::token_plainly_ends;
use super::quote::Marks;
use super::scalar::{could_begin_scalar, first_word, grouped_number, scalar};
use super::token::{Token, is_word_character};
use super::{Reader, Stop, TextEnd, Unfinished, quote};
use crate::json::{Kind, NodeId, scan};
use crate::recover::doubt::Doubt;
use crate::recover::receipt::Rule;

impl Reader<'_, '_> {
    #[inline(always)]
    pub(super) fn bare_value(&mut self) -> Result<NodeId, Stop> {
        let start = self.state.at;
        let is_whole = |end: usize| token_plainly_ends(self.bytes, end, self.state.key.is_some());
        if let Some((kind, end)) = scan::unquoted_scalar(self.bytes, start).filter(|&(_, end)| is_whole(end))
        {
            self.state.at = end;
            return Ok(self.document.add(kind, start..end));
        }
        self.odd_bare_value()
    }

    #[inline(never)]
    fn odd_bare_value(&mut self) -> Result<NodeId, Stop> {
        let start = self.state.at;
        let rest = &self.text[start..];
        if let Some(id) = self.prefixed_string()? {
            return Ok(id);
        }
        let word = first_word(rest);
        let end = start + word.len();
        if let Some((kind, spelling)) = scalar(word) {
            let is_grouped = kind == Kind::Number && matches!(self.bytes[end..], [b',', b'0'..=b'9', ..]);
            let is_plain = token_plainly_ends(self.bytes, end, self.state.key.is_some());
            let follow = match if is_plain { Follow::Item } else { self.follows(end) } {
                Follow::Cut if is_grouped && !self.is_pending() && self.state.key.is_some() => {
                    Follow::Nonsense
                }
                Follow::Nonsense
                    if self.quote_at(self.gap(end).end).is_some() && self.quote_at(end).is_none() =>
                {
                    Follow::Item
                }
                Follow::Nonsense if !is_grouped && self.gap(end).commas > 0 => Follow::Item,
                Follow::Nonsense
                    if ["#", "//", "/*"].iter().any(|comment| self.text[end..].starts_with(comment)) =>
                {
                    self.follows_gap(end)
                }
                follow => follow,
            };
            if follow != Follow::Nonsense || self.follows_as_member(end) {
                let id = self.add_scalar(kind, start..end, &spelling);
                return self.finish_bare(id, end, self.text[end..].trim_ascii().is_empty());
            }
        }
        if self.setting.is_code {
            return Err(if end == self.text.len() {
                Stop::CutOff
            } else {
                Stop::Expected(&"a literal value")
            });
        }
        self.bare_text()
    }

    /// Whether a bare key follows a number or a literal, with only a space between.
    fn follows_as_member(&self, end: usize) -> bool {
        let gap = self.gap(end);
        self.state.key.is_some()
            && self
                .key_ahead(gap.end)
                .is_some_and(|key| key.has_colon && gap.end > end && !self.text[key.name].contains(' '))
    }

    /// Python's `u'…'` and `r'…'`.
    fn prefixed_string(&mut self) -> Result<Option<NodeId>, Stop> {
        let start = self.state.at;
        let [prefix @ (b'r' | b'u'), b'"' | b'\'', ..] = self.bytes[start..] else { return Ok(None) };
        self.state.at += 1;
        if prefix == b'u' {
            return self.string().map(Some);
        }
        let opener_len = self.quote_at(start + 1).map_or(1, |(_, len)| len);
        let (opener, rest) = self.text[start + 1..].split_at(opener_len);
        let ends_here =
            |&(at, _): &(usize, &str)| self.follows(start + 1 + opener_len * 2 + at) != Follow::Nonsense;
        let (len, _) = rest.match_indices(opener).find(ends_here).ok_or(Stop::CutOff)?;
        self.state.at += len + opener_len * 2;
        self.log.note(Rule::Quotes, start..self.state.at);
        let id = self.document.add(Kind::String, start..self.state.at);
        self.document.set_text(id, &rest[..len]);
        Ok(Some(id))
    }

    fn add_scalar(&mut self, kind: Kind, span: Range<usize>, spelling: &str) -> NodeId {
        if self.text[span.clone()] == *spelling {
            return self.document.add(kind, span);
        }
        if !self.setting.is_code {
            self.log.note(Rule::Literal, span.clone());
        }
        self.add_spelled(kind, span, spelling)
    }

    /// A bare value that the text stops after may not be whole.
    fn finish_bare(&mut self, id: NodeId, end: usize, is_last: bool) -> Result<NodeId, Stop> {
        if is_last && self.setting.end != TextEnd::Deliberate && !self.state.frames.is_empty() {
            self.state.unfinished = Some(Unfinished::Scalar(id));
            return Err(Stop::CutOff);
        }
        self.state.at = end;
        Ok(id)
    }

    fn bare_text(&mut self) -> Result<NodeId, Stop> {
        let start = self.state.at;
        let (content_end, end) = self.bare_text_end();
        let text = self.text[start..content_end].trim_end();
        let span = start..if end > content_end { end } else { start + text.len() };
        let is_last =
            self.text[end..].trim_ascii().is_empty() || self.is_pending() && self.follows(end) == Follow::Cut;
        if is_last && self.setting.end != TextEnd::Deliberate && could_begin_scalar(text) {
            return Err(Stop::CutOff);
        }
        let guide = self.value_guide();
        let has_lost_opener = end > content_end;
        // What follows it is damaged, but that makes no text of a number.
        if let Some((kind, spelling)) = scalar(text).filter(|_| !has_lost_opener) {
            let id = self.add_scalar(kind, span.clone(), &spelling);
            return self.finish_bare(id, span.end, is_last);
        }
        if !has_lost_opener && is_non_finite(text) && self.leaning.departs(Doubt::NonFinite) {
            self.log.note(Rule::Invented, span.clone());
            let null = self.add_spelled(Kind::Null, span.clone(), "null");
            return self.finish_bare(null, span.end, is_last);
        }
        let is_text =
            has_lost_opener || guide.wants(Kind::String) && !is_placeholder(text) || reads_as_text(text);
        let is_for_schema = guide.wants(Kind::Number) && text.starts_with(|c: char| c.is_ascii_digit());
        if self.overruns(start..content_end, Suspicion::NoQuotes)
            || has_lost_opener && self.follows_bare_text()
        {
            return Err(Stop::Expected(&"a value in quotes"));
        }
        // It may be an apostrophe or a mark for feet or inches, unless other strings have such quotes.
        let may_be_content = match &self.bytes[content_end.saturating_sub(1)..end] {
            [b's' | b'0'..=b'9', b'\''] => self.log.count(&[Rule::Quotes]) == 0,
            [b'0'..=b'9', b'"'] => !self.state.has_quotes,
            _ => false,
        };
        if may_be_content {
            return Err(Stop::Expected(&"a value in quotes"));
        }
        if text.is_empty() || !is_text && !is_for_schema {
            let number = grouped_number(text, false).ok_or(Stop::Expected(&"a value"))?;
            let id = self.add_scalar(Kind::Number, span.clone(), &number);
            return self.finish_bare(id, span.end, is_last);
        }
        let digits = text.trim_start_matches('0');
        let is_padded =
            !has_lost_opener && text.starts_with('0') && text.bytes().all(|byte| byte.is_ascii_digit());
        let id = if is_padded && !guide.wants(Kind::String) && self.leaning.departs(Doubt::LeadingZero) {
            self.add_scalar(Kind::Number, span.clone(), if digits.is_empty() { "0" } else { digits })
        } else {
            self.log.note(Rule::MissingQuote, span.clone());
            let id = self.document.add(Kind::String, span.clone());
            if has_lost_opener && self.setting.raw_quote.is_none() {
                self.spell_string(id, start..content_end, &[], self.char_at(content_end).unwrap_or('"'));
            } else {
                self.document
                    .set_text(id, if has_lost_opener { &self.text[start..content_end] } else { text });
            }
            id
        };
        self.finish_bare(id, span.end, is_last)
    }

    /// Whether the last value was bare text, which a string without its opening quote may have begun with.
    fn follows_bare_text(&self) -> bool {
        let last = self.state.frames.last().and_then(|frame| frame.last).map(|id| self.document.value(id));
        last.is_some_and(|last| {
            (last.kind() == Kind::String || self.state.key.is_none() && !last.is_container())
                && self.quote_at(last.span().start).is_none()
        })
    }

    /// Where bare text ends, and where reading goes on: after its closing quote, if it has kept one.
    fn bare_text_end(&self) -> (usize, usize) {
        let start = self.state.at;
        let in_object = self.state.key.is_some();
        let mut depth = 0_usize;
        let goes_on = |at: usize| self.follows(at) != Follow::Nonsense;
        for (offset, character) in self.text[start..].char_indices() {
            let at = start + offset;
            let ends = match (character, self.token(at)) {
                ('\n' | '\r', _) => true,
                _ if is_word_character(character) => false,
                (_, Token::Open(_)) => {
                    depth += 1;
                    false
                }
                (_, Token::Close(closer)) => {
                    let is_ours =
                        closer != b')' || self.state.frames.last().is_some_and(|frame| frame.closer == b')');
                    depth.checked_sub(1).map(|less| depth = less).is_none() && is_ours
                }
                ('<', Token::Quote) => return (at, at + self.setting.raw_quote.map_or(0, str::len)),
                (_, Token::Quote) if quote::is_closing_mark(character) => {
                    let has_no_opener = Marks::opened_by(character).is_none_or(|marks| {
                        !self.budget.spend(offset) || !has_odd_quote(&self.text[start..at], marks)
                    });
                    if has_no_opener && !self.text[..at].ends_with('\\') && goes_on(at + character.len_utf8())
                    {
                        return (at, at + character.len_utf8());
                    }
                    false
                }
                (',' | '，' | '、' | ';', _) => {
                    depth == 0
                        && (!in_object
                            || self.setting.raw_quote.is_some()
                            || goes_on(at)
                            || self.follows_as_member(at))
                }
                (' ' | '\t', _) => {
                    let after = &self.text[at + 1..];
                    let is_comment = ["//", "/*", "# "].iter().any(|opener| after.starts_with(opener));
                    let is_member = || match self.follows(at) {
                        Follow::Member(name, depth) => {
                            self.token(at + 1) == Token::Quote || self.guide(depth).declares(&self.text[name])
                        }
                        _ => false,
                    };
                    is_comment || in_object && !after.starts_with(' ') && is_member()
                }
                ('<', _) => {
                    super::closing_marker_len(&self.text[at..]).is_some()
                        && !self.text[start..at].contains('<')
                }
                _ => false,
            };
            if ends || !self.budget.spend(1) {
                return (at, at);
            }
        }
        (self.text.len(), self.text.len())
    }
}

fn is_non_finite(text: &str) -> bool {
    ["nan", "inf", "infinity"]
        .iter()
        .any(|word| text.trim_start_matches(['-', '+']).eq_ignore_ascii_case(word))
}

fn is_placeholder(text: &str) -> bool {
    text.starts_with(['<', '?'])
        || text.starts_with("${")
        || text.starts_with("new ")
        || is_call(text)
        || text.contains("\":")
}

fn is_call(text: &str) -> bool {
    text.ends_with(')') && text.split_once('(').is_some_and(|(callee, _)| !callee.contains(' '))
}

/// Whether bare text is a string even with no schema to say so, and no expression or damaged number.
fn reads_as_text(text: &str) -> bool {
    let is_arithmetic = text.bytes().all(|byte| b"0123456789.,+-*/^() eE".contains(&byte))
        && (text.contains([',', '+', '*', '^', ' '])
            || text.matches('/').count() == 1
            || text.ends_with(['-', 'e', 'E']) && text.len() > 1);
    let is_code =
        text.contains("=>") || text.starts_with("function") && text.contains('(') || text.contains(" + ");
    let is_broken_literal = ["true", "false", "null"].iter().any(|word| {
        text.len().abs_diff(word.len()) <= 1
            && text.as_bytes()[0] == word.as_bytes()[0]
            && strsim::osa_distance(text, word) == 1
    });
    !is_broken_literal
        && !text.ends_with("etc.")
        && text.contains(is_word_character)
        && !is_placeholder(text)
        && !is_arithmetic
        && !is_code
        && !text.contains(": ")
        && !text.contains('"')
}
