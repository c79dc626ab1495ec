//! Opening and closing containers, with brackets that are missing, surplus or of the wrong kind.

use std::ops::Range;

use super::token::{Gap, Token};
use super::{Frame, Reader, Stop, TextEnd, scalar};
use crate::json::{Kind, scan};
use crate::limits::MAX_DEPTH;
use crate::recover::doubt::Doubt;
use crate::recover::receipt::Rule;
use crate::sort::sort;

/// How many closing brackets in a row are weighed together.
const MAX_RUN: usize = 8;

impl Reader<'_, '_> {
    #[inline(always)]
    pub(super) fn open_bracket(&mut self, opener: u8) -> Result<(), Stop> {
        let span = self.state.at..self.bracket_end(self.state.at);
        match (opener, self.bytes.get(span.end)) {
            (b'{', Some(b'"' | b'\'' | b'\n')) if span.len() == 1 && self.state.key.is_none() => {
                self.open(Kind::Object, b'}', span)
            }
            _ => self.open_odd_bracket(opener, span),
        }
    }

    fn open_odd_bracket(&mut self, opener: u8, span: Range<usize>) -> Result<(), Stop> {
        let first = self.gap(span.end).end;
        let (kind, closer) = match opener {
            b'{' if self.is_set(first) => (Kind::Array, b'}'),
            b'{' => (Kind::Object, b'}'),
            b'[' => (Kind::Array, b']'),
            _ => (Kind::Array, b')'),
        };
        if span.len() > 1 || kind == Kind::Array && closer != b']' && !self.setting.is_code {
            self.log.note(Rule::Punctuation, span.clone());
        }
        self.open(kind, closer, span)
    }

    /// Whether the braces of a member's value hold items, as a Python set does.
    fn is_set(&self, first: usize) -> bool {
        let rest = &self.text[first..];
        let after_item = match self.bytes.get(first) {
            Some(&mark @ (b'"' | b'\'')) => match scan::plain_end_or(self.bytes, first + 1, mark) {
                close if self.bytes.get(close) == Some(&mark) => close + 1,
                _ => return false,
            },
            _ if scalar::starts_with_scalar(rest) => {
                first + rest.find([',', ':', '：', '=', '}', ' ']).unwrap_or(rest.len())
            }
            _ => return false,
        };
        self.state.key.is_some()
            && self.bytes.get(after_item) == Some(&b',')
            && !self.value_guide().wants(Kind::Object)
    }

    pub(super) fn open_lost(&mut self, kind: Kind) -> Result<(), Stop> {
        let at = self.state.at;
        self.log.note(Rule::MissingBracket, at..at);
        self.open(kind, if kind == Kind::Object { b'}' } else { b']' }, at..at)
    }

    /// Whether a key stands at `at`, where the schema asks for an object.
    pub(super) fn has_lost_brace(&self, at: usize) -> bool {
        let key = self.key_ahead(at).filter(|key| key.has_colon && key.is_quoted && self.state.key.is_some());
        key.is_some_and(|key| self.value_guide().declares(&self.text[key.name]))
    }

    /// Makes the last member's value the first item of an array, if more items and a `]` follow the gap.
    pub(super) fn open_lost_array(&mut self, gap: Gap) -> bool {
        let depth = self.state.frames.len();
        let is_in_array =
            self.state.frames.get(depth.wrapping_sub(2)).is_some_and(|parent| parent.kind == Kind::Array);
        let Some(id) = self.top().last.filter(|_| gap.commas == 1 && !is_in_array && depth < MAX_DEPTH)
        else {
            return false;
        };
        if self.document.value(id).kind() == Kind::Array || self.first_lone_closer(gap.end) != Some(b']') {
            return false;
        }
        let start = self.document.value(id).span().start;
        self.log.note(Rule::MissingBracket, start..start);
        let first = self.document.enclose(id, Kind::Array);
        self.document.set_children(id, [first]);
        self.reopen(id);
        (self.state.at, self.state.key) = (gap.start, None);
        true
    }

    /// Closes what the bracket after the gap closes.
    #[inline(always)]
    pub(super) fn close(&mut self, gap: Gap) -> Result<(), Stop> {
        let end = self.bracket_end(gap.end);
        if self.token(gap.end) != Token::Close(self.top().closer) {
            return self.close_mismatched(gap);
        }
        self.pass_gap(gap, 0);
        if end > gap.end + 1 {
            self.log.note(Rule::Punctuation, gap.end..end);
        }
        self.state.at = end;
        if self.top().is_doubled {
            return self.close_doubled();
        }
        if self.state.frames.len() == 1 && self.root_goes_on() {
            self.log.note(Rule::ExtraBracket, gap.end..end);
            return Ok(());
        }
        let frame = self.pop();
        match self.state.frames.len() {
            0 => self.pass_surplus_closers(frame),
            1 => self.close_root_if_only_its_bracket_is_lost(),
            _ => {}
        }
        Ok(())
    }

    /// One brace alone after `{{` means that the outer pair held a list of objects, or is unfinished.
    fn close_doubled(&mut self) -> Result<(), Stop> {
        let at = scan::space_end(self.bytes, self.state.at);
        match self.token(at) {
            Token::Close(b'}') => self.state.at = self.bracket_end(at),
            _ if self.gap(at).commas > 0 && self.state.frames.len() == 1 => {
                return Err(Stop::Expected(&"'}'"));
            }
            _ => {}
        }
        self.pop();
        Ok(())
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Frame {
        let frame = *self.top();
        self.state.frames.pop();
        self.document.set_end(frame.id, self.state.at);
        frame
    }

    /// Whether more members follow the bracket that seemed to close the outermost object.
    fn root_goes_on(&self) -> bool {
        let gap = self.gap(self.state.at);
        let quoted_alike = |is_quoted: bool| {
            is_quoted || self.state.has_bare_keys && !self.text[gap.end..].starts_with(char::is_uppercase)
        };
        self.top().closer == b'}'
            && gap.commas > 0
            && self.key_ahead(gap.end).is_some_and(|key| key.has_colon && quoted_alike(key.is_quoted))
            && !self.setting.in_quotes
    }

    fn pass_surplus_closers(&mut self, root: Frame) {
        while root.closer != b')' && !self.setting.is_code {
            let at = scan::space_end(self.bytes, self.state.at);
            let Token::Close(b'}' | b']') = self.token(at) else { return };
            if self.text[at..].starts_with("]<]") {
                return;
            }
            self.state.at = self.bracket_end(at);
            self.log.note(Rule::ExtraBracket, at..self.state.at);
        }
    }

    /// Weighs a run of closing brackets against the open containers, given what follows the run.
    fn close_mismatched(&mut self, gap: Gap) -> Result<(), Stop> {
        let (mut run, mut after) = (String::new(), gap);
        while run.len() < MAX_RUN
            && let Token::Close(closer) = self.token(after.end)
        {
            run.push(closer as char);
            after = self.gap(self.bracket_end(after.end));
        }
        let token = self.token(after.end);
        if token == Token::End && self.is_pending() {
            return Err(Stop::CutOff);
        }
        let key = self.member_ahead(after.end);
        let goes_on =
            token != Token::End && (after.commas > 0 || key.is_some() || matches!(token, Token::Open(_)));
        let wanted = if key.is_some() { Kind::Object } else { Kind::Array };

        let frames = &self.state.frames;
        let depths = frames.len().saturating_sub(run.len() + 2)..=frames.len();
        let cost = |depth: usize| {
            let due: String = frames[depth..].iter().rev().map(|frame| frame.closer as char).collect();
            let is_undeclared =
                key.as_ref().is_some_and(|key| !self.guide(depth).declares(&self.text[key.name.clone()]));
            (strsim::osa_distance(&run, &due), is_undeclared)
        };
        let fits = |&depth: &usize| !goes_on || depth > 0 && frames[depth - 1].kind == wanted;
        let mut options: Vec<_> = depths.filter(fits).map(|depth| (cost(depth), depth)).collect();
        sort(&mut options);
        let least = options.first().ok_or(Stop::Expected(&"a bracket that matches the open one"))?.0;
        options.retain(|&(cost, _)| cost == least);
        let depth = match options[..] {
            [_, _, ..] if goes_on => options[self.leaning.choose(Doubt::Closer, options.len())].1,
            _ => options[0].1,
        };

        self.pass_gap(gap, 0);
        for _ in 1..run.len() {
            self.pass_gap(self.gap(self.bracket_end(self.state.at)), 0);
        }
        let closed = self.state.frames.len() - depth;
        let rule = match closed.cmp(&run.len()) {
            std::cmp::Ordering::Less => Rule::ExtraBracket,
            std::cmp::Ordering::Equal => Rule::Punctuation,
            std::cmp::Ordering::Greater => Rule::MissingBracket,
        };
        self.log.note(rule, gap.end..after.start);
        self.state.at = after.start;
        for _ in 0..closed {
            self.pop();
        }
        Ok(())
    }

    /// Closes every open container, since the JSON has ended on purpose.
    pub(super) fn close_all(&mut self, gap: Gap) -> Result<(), Stop> {
        if self.is_pending() {
            return Err(Stop::CutOff);
        }
        // An opening bracket and nothing else is no answer, whatever follows it.
        if self.top().last.is_none() {
            self.cut_text_at(gap.end);
            return Err(Stop::CutOff);
        }
        self.pass_gap(gap, 0);
        self.state.at = gap.start;
        while self.state.frames.len() > self.state.outer_frames {
            self.close_unbracketed();
        }
        Ok(())
    }

    /// Text that stops one bracket short was still not cut off, if the schema shows that the bracket
    /// that is there is the outer one.
    fn close_root_if_only_its_bracket_is_lost(&mut self) {
        if self.setting.end == TextEnd::Abrupt
            && self.token(self.gap(self.state.at).end) == Token::End
            && self.gap(self.state.at).commas == 0
            && self.holds_outer_members()
        {
            self.close_unbracketed();
        }
    }

    /// Deals with a member among items, or with a container where a key is due.
    pub(super) fn mend_misplaced_entry(&mut self, gap: Gap) -> Result<(), Stop> {
        let depth = self.state.frames.len();
        let parent_kind = self.state.frames.get(depth.wrapping_sub(2)).map(|frame| frame.kind);
        let top = *self.top();
        if top.kind == Kind::Array {
            return self.mend_member_among_items(gap, parent_kind == Some(Kind::Object));
        }
        if top.last.is_none() && self.token(gap.end) == Token::Open(b'{') && gap.commas == 0 {
            self.pass_gap(gap, 0);
            self.state.at = self.bracket_end(gap.end);
            self.log.note(Rule::ExtraBracket, gap.end..self.state.at);
            self.state.frames[depth - 1].is_doubled = true;
            return Ok(());
        }
        if parent_kind != Some(Kind::Array) && self.open_lost_array(gap) {
            return Ok(());
        }
        if parent_kind != Some(Kind::Array) || top.last.is_none() {
            self.state.at = gap.end;
            return Err(Stop::Expected(&"a key"));
        }
        self.close_unbracketed();
        Ok(())
    }

    fn mend_member_among_items(&mut self, gap: Gap, is_in_object: bool) -> Result<(), Stop> {
        let depth = self.state.frames.len();
        let top = *self.top();
        let name = self.key_ahead(gap.end).map_or("", |key| &self.text[key.name]);
        let previous = top.last.map(|id| self.document.value(id)).filter(|item| item.kind() == Kind::Object);
        let repeats_key =
            previous.is_some_and(|item| self.budget.spend(item.span().len() / 8) && item.get(name).is_some());
        let previous = previous.map(|item| item.id());
        let items = self.guide(depth).item();
        let is_outer = is_in_object && self.guide(depth - 1).declares(name);
        let is_inner = items.declares(name);

        let closes_array = match top.last {
            _ if is_outer != is_inner => is_outer,
            None => is_in_object && gap.commas > 0,
            Some(_) if repeats_key => false,
            Some(_) => is_in_object && (previous.is_none() || !self.leaning.departs(Doubt::Closer)),
        };
        if closes_array {
            self.close_unbracketed();
        } else if top.last.is_none()
            && !self.guide(depth).wants(Kind::Array)
            && self.first_lone_closer(gap.end) != Some(b'}')
        {
            // Square brackets around members.
            self.log.note(Rule::Punctuation, self.bracket_before(gap.start));
            self.document.set_kind(top.id, Kind::Object);
            self.state.frames[depth - 1].kind = Kind::Object;
        } else if let Some(item) = previous.filter(|_| !repeats_key) {
            self.log.note(Rule::ExtraBracket, self.bracket_before(gap.start));
            self.reopen(item);
        } else if top.last.is_none() || previous.is_some() {
            self.pass_gap(gap, usize::from(top.last.is_some()));
            self.open_lost(Kind::Object)?;
        } else {
            self.state.at = gap.end;
            return Err(Stop::Expected(&"an item, not a key"));
        }
        Ok(())
    }
}
