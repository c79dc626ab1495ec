//! Finding the answer in a text: one scan from left to right, past prose, fences and reasoning.

mod choose;
mod likeness;
mod prose;
mod unbracketed;

use std::ops::Range;

pub(crate) use prose::{introduction, says_any};

use self::choose::Shortlist;
use self::prose::Rank;
use super::doubt::Leaning;
use super::fence::{Fence, starts_line};
use super::judge::{Judge, Verdict};
use super::read::{Cut, Draft, Misread, Opening, Setting, Stop};
use super::receipt::{Log, Rule};
use super::source::{Passage, Source};
use super::{Recovery, reasoning};
use crate::json::{Kind, scan};
use crate::{Problem, Result, limits};

pub(super) fn answer<'a>(judge: &Judge<'a, '_>) -> Result<Recovery<'a>> {
    let text = judge.text;
    let start = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut locator = Locator {
        judge,
        text,
        at: start,
        start,
        answer_start: start,
        previous_end: None,
        fence: None,
        reasoning: Vec::new(),
        is_reasoning_open: false,
        shortlist: Shortlist::default(),
    };
    if text.starts_with(reasoning::STRIPPED_HARMONY.opener)
        && let Some(at) = text.find("assistantfinal")
    {
        locator.pass_reasoning(0..at + "assistantfinal".len());
    }
    locator.scan()?;
    let Locator { shortlist, is_reasoning_open, .. } = locator;
    shortlist.decide(judge, || match is_reasoning_open {
        true => Problem::new("no_answer", "the text ends inside a reasoning block, before any answer"),
        false => Problem::new("no_answer", "found no JSON value in the text; answer with JSON"),
    })
}

struct Locator<'a, 'j, 'o> {
    judge: &'j Judge<'a, 'o>,
    text: &'a str,
    at: usize,
    /// Where the text starts, after a byte-order mark, and where it starts after its reasoning.
    start: usize,
    answer_start: usize,
    /// Where the last value that could be the answer ended, until a fence shows that it is over.
    previous_end: Option<usize>,
    /// The open fence, and where it stands.
    fence: Option<(usize, Fence<'a>)>,
    reasoning: Vec<Range<usize>>,
    is_reasoning_open: bool,
    shortlist: Shortlist<'a>,
}

impl<'a> Locator<'a, '_, '_> {
    fn scan(&mut self) -> Result<()> {
        self.try_without_bracket()?;
        let mut open_in_prose = 0_usize;
        let is_notable =
            |byte: &u8| matches!(byte, b'{' | b'[' | b'}' | b']' | b'<' | b'`' | b'~' | b'/' | 0xe2 | 0xef);
        while let Some(offset) = self.text.as_bytes()[self.at..].iter().position(is_notable) {
            if self.judge.budget.is_spent() {
                return Ok(());
            }
            let at = self.at + offset;
            let rest = &self.text[at..];
            let character = rest.chars().next().unwrap_or_default();
            self.at = at + character.len_utf8();
            if matches!(character, '<' | '[' | '◁') && self.try_reasoning(at)? {
                continue;
            }
            match character {
                '{' | '[' | '｛' | '［' => {
                    open_in_prose += usize::from(!self.try_value(at, Opening::Value)?)
                }
                '}' | ']' if open_in_prose > 0 => open_in_prose -= 1,
                '}' | ']' => self.check_stray_closer(at),
                '`' | '~' => self.try_fence(at)?,
                '/' => self.pass_comment(at),
                _ => {}
            }
        }
        if !self.shortlist.has_likely_answer() && !self.is_reasoning_open {
            self.try_scalar(self.answer_start..self.text.len())?;
        }
        Ok(())
    }

    fn try_reasoning(&mut self, at: usize) -> Result<bool> {
        let rest = &self.text[at..];
        if !rest
            .as_bytes()
            .get(1)
            .is_some_and(|&next| next.is_ascii_alphabetic() || b"/|\x97".contains(&next))
            || self.text[..at].ends_with('`') && !self.text[..at].ends_with("```")
        {
            return Ok(false);
        }
        if let Some(block) = reasoning::opening(rest) {
            let close = block.close(self.text, at + block.opener.len());
            self.is_reasoning_open = close.is_none();
            self.pass_reasoning(at..close.map_or(self.text.len(), |close| close.end));
        } else if let Some(len) = reasoning::lone_closer_len(rest) {
            (self.shortlist, self.fence) = (Shortlist::default(), None);
            self.reasoning.clear();
            self.pass_reasoning(0..at + len);
        } else if let Some(after) = rest.strip_prefix("<|message|>") {
            (self.at, self.answer_start) = (self.text.len() - after.len(), self.text.len() - after.len());
        } else {
            return Ok(false);
        }
        self.try_without_bracket().map(|()| true)
    }

    fn pass_reasoning(&mut self, block: Range<usize>) {
        (self.at, self.answer_start, self.previous_end) = (block.end, block.end, None);
        if self.reasoning.len() < 64 {
            self.reasoning.push(block);
        }
    }

    fn try_fence(&mut self, at: usize) -> Result<()> {
        let Some(fence) = Fence::at(self.text, at) else { return Ok(()) };
        (self.at, self.previous_end) = (fence.end, None);
        if let Some((start, opener)) = self.fence.take_if(|(_, opener)| fence.closes(opener)) {
            if opener.holds_json() && !self.text[start..at].contains(['{', '[', '"']) {
                self.try_scalar(opener.end..at)?;
            }
        } else if ["think", "thinking", "thought", "reasoning"].contains(&fence.info) {
            self.pass_reasoning(
                at..fence.closer(self.text, fence.end).map_or(self.text.len(), |(_, closer)| closer.end),
            );
        } else {
            self.fence = Some((at, fence));
            if fence.holds_json() {
                self.try_without_bracket()?;
            }
        }
        Ok(())
    }

    /// A comment at the start of a line is no answer.
    fn pass_comment(&mut self, at: usize) {
        let rest = &self.text[at..];
        let before = self.text[self.start..at].trim_end_matches([' ', '\t']);
        let end = match rest.get(..2) {
            _ if !before.is_empty() && !before.ends_with(['\n', '}', ']']) => None,
            Some("/*") => rest.find("*/").or_else(|| self.judge.budget.spend(rest.len() / 8).then_some(0)),
            Some("//") => Some(rest.find('\n').unwrap_or(rest.len())),
            _ => None,
        };
        self.at = self.at.max(at + end.unwrap_or(0));
    }

    /// A closing bracket that nothing opened, after a quote or a number, is the tail of the last value.
    fn check_stray_closer(&mut self, at: usize) {
        let Some(end) = self.previous_end else { return };
        let between = self.text[end..at].trim_end();
        let ends_as_value = between.ends_with(|c: char| c.is_ascii_digit() || "\"'}]".contains(c))
            || ["true", "false", "null"].iter().any(|word| between.ends_with(word));
        if ends_as_value {
            self.refuse_tail(end);
        }
    }

    /// More of the value follows its closing bracket, which therefore came too soon.
    fn refuse_tail(&mut self, end: usize) {
        let stop = Stop::Expected(&"no more JSON after the value's closing bracket");
        let at = scan::space_end(self.text.as_bytes(), end);
        self.shortlist.spoil(Verdict::Misread(Misread { stop, at, depth: 0, was_json: true }));
        self.previous_end = None;
    }

    /// Reads what starts at `at`, and says whether it was JSON.
    fn try_value(&mut self, at: usize, opening: Opening) -> Result<bool> {
        // Brackets in its strings can make broken JSON seem to end before it does.
        if self.shortlist.is_misread() && self.previous_end.is_some() && leads_to_entry(&self.text[..at]) {
            return Ok(false);
        }
        let in_quotes = self.text[..at].ends_with(['"', '\'']);
        let mut passage = Passage {
            bounds: at..self.text.len(),
            opening,
            setting: Setting { in_quotes, ..Setting::default() },
        };
        let mut leaning = Leaning::default();
        let mut read = passage.read(self.judge, &mut leaning);
        if let Some(better) = read.as_ref().ok().and_then(|draft| self.better_passage(&passage, draft)) {
            let mut other_leaning = Leaning::default();
            let other = better.read(self.judge, &mut other_leaning);
            if better.opening == Opening::Sequence || other.as_ref().is_ok_and(|draft| draft.cut.is_none()) {
                (passage, read, leaning) = (better, other, other_leaning);
            }
        }
        let mut draft = match read {
            Ok(draft) => draft,
            Err(misread) => return self.pass_misread(at, misread),
        };
        let span = draft.span.clone();
        if span.start <= scan::space_end(self.text.as_bytes(), self.start)
            && self.text[span.end..].trim_ascii().is_empty()
            && draft.log.is_empty()
        {
            self.at = self.text.len();
            self.shortlist.add(
                true,
                Rank::SetApart,
                self.judge.weigh(&passage, draft, leaning, &self.judge.new_log())?,
            );
            return Ok(true);
        }
        if self.runs_over_reasoning_end(&draft) {
            return Ok(false);
        }
        let rank = self.rank(&span);
        if !self.is_json(&draft, rank) {
            return Ok(false);
        }
        // A string that has lost its closing quote may have been cut off.
        if in_quotes && span.end == self.text.len() && draft.cut.is_none() {
            draft.cut = Some(Cut { at: span.end, open: Vec::new(), in_value: true });
            draft.log.note(Rule::CutOff, span.end..span.end);
        }
        self.at = span.end;
        if rank > Rank::Mention {
            let is_alone = self.shortlist.rank().is_none()
                && self.text[span.end..].len() < 8
                && !self.text[span.end..].contains(['{', '[']);
            let is_barely_begun =
                draft.cut.is_some() && draft.document.first_child(draft.document.root().id()).is_none();
            let resembles_schema = is_alone || is_barely_begun || self.resembles_schema(&draft.document);
            let tail = &self.text[span.end..];
            // Where the ends of strings were judged, the closing bracket may be one in some code.
            let goes_on = starts_with_member(tail)
                || draft.log.count(&[Rule::InnerQuote]) > 0 && tail.starts_with(",{");
            let verdict = self.judge.weigh(&passage, draft, leaning, &self.framing(&span))?;
            self.shortlist.add(resembles_schema, rank, verdict);
            self.previous_end = Some(span.end);
            if goes_on {
                self.refuse_tail(span.end);
                self.at = if tail.starts_with(",{") { self.text.len() } else { self.at };
            }
        }
        Ok(true)
    }

    /// Another way to read a passage that its first draft suggests.
    fn better_passage<'s>(&self, passage: &Passage<'s>, draft: &Draft<'_>) -> Option<Passage<'s>> {
        if draft.cut.as_ref().is_some_and(|cut| cut.in_value) {
            self.judge.budget.spend(self.text.len() - draft.span.start);
            let (end, _) = self.fence?.1.closer(self.text, draft.span.start)?;
            return Some(passage.ending_at(end));
        }
        let next = self.text[draft.span.end..].trim_ascii_start();
        let next = next.strip_prefix(',').unwrap_or(next).trim_ascii_start();
        let is_in_a_row = passage.opening == Opening::Value
            && next.starts_with(['{', '['])
            && next.as_bytes()[0] == self.text.as_bytes()[draft.span.start];
        let is_record = || next.starts_with('{') || draft.document.root().items().nth(1).is_some();
        let wants_list = || {
            let guide = self.judge.guide();
            self.judge.options.schema.is_none()
                || guide.wants(Kind::Array) && (next.starts_with('{') || guide.item().wants(Kind::Array))
        };
        (is_in_a_row && is_record() && wants_list())
            .then(|| Passage { opening: Opening::Sequence, ..passage.clone() })
    }

    fn rank(&self, span: &Range<usize>) -> Rank {
        let since = self.previous_end.unwrap_or(self.answer_start).min(span.start);
        prose::rank(
            self.text,
            span,
            since,
            self.fence.as_ref().map(|(at, fence)| (*at, fence)),
            self.shortlist.rank(),
        )
    }

    /// Passes over broken JSON as a whole, so that no value inside it is taken for the answer.
    fn pass_misread(&mut self, start: usize, misread: Misread) -> Result<bool> {
        if misread.stop == Stop::TooDeep {
            return Err(limits::too_deep());
        }

        if !(misread.was_json || starts_line(self.text, start) && self.text[start..].starts_with('{'))
            || misread.depth == 0
        {
            return Ok(false);
        }
        let (mut depth, bytes) = (misread.depth, &self.text.as_bytes()[misread.at..]);
        let end = bytes.iter().enumerate().position(|(offset, byte)| {
            depth = match byte {
                b'{' | b'[' => depth + 1,
                b'}' | b']' => depth - 1,
                _ => depth,
            };
            depth == 0
                || *byte == b'`'
                    && bytes[offset..].starts_with(b"```")
                    && starts_line(self.text, misread.at + offset)
                || *byte == b'<' && reasoning::lone_closer_len(&self.text[misread.at + offset..]).is_some()
        });
        self.at = end.map_or(self.text.len(), |end| misread.at + end + usize::from(depth == 0)).max(self.at);
        let span = start..self.at;
        let rank = self.rank(&span);
        if rank > Rank::Mention {
            let guide = self.judge.guide();
            let mut words = self.text[span].split(['"', '\'', '{', ',', ':', '\n']).take(64);
            let resembles_schema = !guide.has_properties() || words.any(|word| guide.declares(word));
            self.shortlist.add(resembles_schema, rank, Verdict::Misread(misread));
            self.previous_end = Some(self.at);
        }
        Ok(true)
    }

    /// The repairs that finding the value at `span` took.
    fn framing(&self, span: &Range<usize>) -> Log {
        let mut log = self.judge.new_log();
        self.reasoning.iter().for_each(|block| log.note(Rule::Reasoning, block.clone()));
        let after_reasoning = self.reasoning.last().map_or(self.start, |block| block.end);
        for around in [after_reasoning.min(span.start)..span.start, span.end..self.text.len()] {
            if !self.text[around.clone()].trim_ascii_start().is_empty() {
                log.note(Rule::SurroundingText, around);
            }
        }
        log
    }
}

/// Whether a text ends as JSON does before an item, or before the value of a member.
fn leads_to_entry(text: &str) -> bool {
    let ends_value =
        |text: &str| text.ends_with(|last: char| last.is_ascii_digit() || "\"'}]".contains(last));
    let starts_entry =
        |text: &str| text.ends_with(['[', '{']) || text.strip_suffix([',', '，']).is_some_and(ends_value);
    match text.trim_ascii_end().strip_suffix([':', '：']) {
        Some(key) => {
            let before_word = key.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
            key.ends_with(['"', '\'']) || starts_entry(before_word.trim_ascii_end())
        }
        None => starts_entry(text.trim_ascii_end()),
    }
}

/// Whether a text starts with a comma and a key, or with a key that is cut off.
fn starts_with_member(text: &str) -> bool {
    let Some(rest) = text.strip_prefix(',').map(str::trim_ascii_start) else { return false };
    let after_name = rest
        .strip_prefix('"')
        .unwrap_or(rest)
        .trim_start_matches(|c: char| c.is_ascii_lowercase() || c == '_');
    after_name.len() < rest.len()
        && (after_name.starts_with(':') || rest.starts_with('"') && matches!(after_name, "" | "\""))
}
