//! Strings: scanning one to its end, and giving it its JSON spelling.

use std::ops::Range;

use super::backslash::{self, Speller};
use super::follow::Follow;
use super::overrun::{Suspicion, has_odd_quote};
use super::plain::string_plainly_ends;
use super::quote::{Marks, Quote};
use super::{Reader, Stop, Unfinished};
use crate::json::{Kind, NodeId, scan, string};
use crate::recover::receipt::Rule;

/// Where a string's content ends, and where reading goes on.
#[derive(Clone, Copy, Debug)]
pub(super) struct End {
    pub(super) content: usize,
    pub(super) resume: usize,
}

/// A string that is being scanned for its end.
#[derive(Clone, Debug)]
pub(super) struct Scan {
    pub(super) quote: Quote,
    /// Where its opening quote stands, where its content starts, and how far the content is certain.
    pub(super) start: usize,
    pub(super) content: Range<usize>,
    /// Whether the content so far is spelled as JSON spells it, and whether it has escapes.
    pub(super) is_strict: bool,
    pub(super) has_escapes: bool,
    pub(super) has_escaped_quote: bool,
    pub(super) has_other_quote: bool,
    pub(super) inner_quotes: usize,
    pub(super) in_quotation: bool,
    /// The brackets opened inside the string, counted up to an offset.
    pub(super) depth: isize,
    pub(super) depth_counted_to: usize,
    /// The first quote that more entries could follow, and the last quote if only closers follow it.
    pub(super) fallback: Option<End>,
    pub(super) last_resort: Option<End>,
    /// The fallback is a rival even to a certain end, as when a declared key follows it.
    pub(super) has_rival_fallback: bool,
    /// Something speaks against every end but a certain one.
    pub(super) is_doubtful: bool,
    /// The `" + "` between strings that are added.
    pub(super) joins: Vec<Range<usize>>,
}

impl Reader<'_, '_> {
    /// Reads a string that has no escapes and no doubt about its end.
    #[inline(always)]
    pub(super) fn plain_string(&mut self) -> Option<NodeId> {
        let start = self.state.at;
        let mark = self.bytes[start];
        self.state.has_quotes = true;
        if matches!(mark, b'"' | b'\'') && self.state.unfinished.is_none() {
            let close = scan::plain_end_or(self.bytes, start + 1, mark);
            if self.bytes.get(close) == Some(&mark) && self.plainly_ends(close) {
                self.state.at = close + 1;
                if mark == b'\'' && !self.setting.is_code {
                    self.log.note(Rule::Quotes, start..close + 1);
                }
                return Some(self.document.add_string(start..close + 1, 1, false));
            }
        }
        None
    }

    #[inline(always)]
    fn plainly_ends(&self, close: usize) -> bool {
        self.state.frames.last().is_some_and(|frame| string_plainly_ends(self.bytes, close, frame.closer))
            || matches!(self.follows(close + 1), Follow::Member(..) | Follow::Item | Follow::Done)
    }

    pub(super) fn string(&mut self) -> Result<NodeId, Stop> {
        let start = self.state.at;
        let mut scan = match self.state.unfinished.take() {
            Some(Unfinished::Text(scan)) if scan.start == start && scan.content.len() > 3 => scan,
            _ => self.start_scan(start).ok_or(Stop::Expected(&"a quote"))?,
        };
        let end = match scan.quote {
            Quote::Mark(marks) => self.marked_end(&mut scan, marks)?,
            _ => self.token_end(&mut scan),
        };
        let Some(End { content, resume }) = end else {
            self.state.unfinished = Some(Unfinished::Text(scan));
            return Err(Stop::CutOff);
        };
        let has_rival_end =
            scan.has_rival_fallback && scan.fallback.is_some_and(|fallback| fallback.resume != resume);
        let inside = scan.content.start..content;
        let suspicion = match scan.quote {
            _ if content == resume => Some(Suspicion::LostQuote),
            _ if scan.inner_quotes <= 1 => None,
            Quote::Mark(marks) if has_odd_quote(&self.text[inside.clone()], marks) => {
                Some(Suspicion::LostQuote)
            }
            _ => Some(Suspicion::InnerQuotes),
        };
        if has_rival_end || suspicion.is_some_and(|suspicion| self.overruns(inside, suspicion)) {
            return Err(Stop::Expected(&"a string whose inner quotes are escaped"));
        }
        self.budget.spend(scan.content.end.saturating_sub(resume));
        self.state.at = resume;
        // Such a string has no escapes, so a token that ends no value means that it holds the token itself.
        if scan.quote == Quote::Raw
            && self.char_at(resume).is_some_and(|next| !next.is_whitespace() && !",}])<".contains(next))
        {
            return Err(Stop::Expected(&"a comma or a bracket after the string"));
        }
        match (&self.text[start..scan.content.start], &self.text[content..resume]) {
            ("\"", "\"") if scan.is_strict => {
                return Ok(self.document.add_string(start..resume, 1, scan.has_escapes));
            }
            ("\"", "\"") => {}
            (_, "") => self.log.note(Rule::MissingQuote, resume..resume),
            _ if scan.quote == Quote::Raw || self.setting.is_code => {}
            _ => self.log.note(Rule::Quotes, start..resume),
        }
        scan.content.end = content;
        Ok(self.add_scanned(&scan, resume))
    }

    fn start_scan(&self, start: usize) -> Option<Scan> {
        let (quote, opener_len) = self.quote_at(start)?;
        let mut scan = Scan {
            quote,
            start,
            content: start + opener_len..start + opener_len,
            is_strict: true,
            has_escapes: false,
            has_escaped_quote: false,
            has_other_quote: false,
            inner_quotes: 0,
            in_quotation: false,
            depth: 0,
            depth_counted_to: start + 1,
            fallback: None,
            last_resort: None,
            has_rival_fallback: false,
            is_doubtful: false,
            joins: Vec::new(),
        };
        // Three quotes that nothing closes are one quote and a text that starts with two, and four are one
        // quote and a docstring.
        if let Quote::Triple(triple) = quote
            && !self.setting.is_code
        {
            let starts_with_docstring = self.text[start + 1..].starts_with(triple);
            if starts_with_docstring || !self.is_pending() && self.token_end(&mut scan.clone()).is_none() {
                self.budget.spend(if starts_with_docstring { 0 } else { self.text.len() - start });
                scan.quote = Quote::Mark(Marks::opened_by(self.bytes[start] as char)?);
                scan.content = start + 1..start + 1;
            }
        }
        Some(scan)
    }

    /// The end of a string whose closing quote is several characters long, and so seldom inside it.
    fn token_end(&self, scan: &mut Scan) -> Option<End> {
        let closer = match scan.quote {
            Quote::Triple(closer) => closer,
            Quote::Raw => self.setting.raw_quote?,
            _ => "\\\"",
        };
        let finder = memchr::memmem::Finder::new(closer);
        while let Some(found) = finder.find(&self.bytes[scan.content.end..]) {
            let end =
                End { content: scan.content.end + found, resume: scan.content.end + found + closer.len() };
            let backslashes =
                self.bytes[scan.content.start..end.content].iter().rev().take_while(|&&b| b == b'\\').count();
            scan.content.end = end.content;
            let ends = match scan.quote {
                Quote::Raw => true,
                Quote::Escaped => backslashes % 4 == 0,
                _ => match self.follows(end.resume) {
                    Follow::Cut if self.is_pending() => return None,
                    follow => backslashes % 2 == 0 && follow != Follow::Nonsense,
                },
            };
            if ends {
                return Some(end);
            }
            scan.content.end += 1;
        }
        let unread = &self.text[scan.content.end..];
        let partial =
            (1..closer.len()).rev().find(|&len| unread.as_bytes().ends_with(&closer.as_bytes()[..len]));
        scan.content.end = self.text.len() - partial.unwrap_or(0);
        None
    }

    fn marked_end(&self, scan: &mut Scan, marks: Marks) -> Result<Option<End>, Stop> {
        let lead_byte = marks.lead_byte();
        loop {
            let at = scan::plain_end_or(self.bytes, scan.content.end, lead_byte);
            scan.content.end = at;
            let len = match self.bytes.get(at) {
                None => return Ok(self.end_at_text_end(scan)),
                Some(b'\\') => match self.pass_backslash(scan, marks) {
                    Ok(len) => len,
                    Err(end) => return Ok(end),
                },
                Some(..0x20) => {
                    scan.is_strict = false;
                    1
                }
                Some(_) => {
                    let mark = self.char_at(at).unwrap_or_default();
                    if marks.closes(mark) {
                        if self.budget.is_spent() {
                            return Err(Stop::OutOfWork);
                        }
                        if let Some(verdict) = self.judge_quote(scan, marks, mark) {
                            return Ok(verdict);
                        }
                    } else if mark == '"' {
                        self.offer_other_quote(scan);
                    }
                    scan.is_strict = false;
                    mark.len_utf8()
                }
            };
            scan.content.end += len;
        }
    }

    /// The length of what the backslash at the scan's end starts, unless the string ends or waits there.
    fn pass_backslash(&self, scan: &mut Scan, marks: Marks) -> Result<usize, Option<End>> {
        let at = scan.content.end;
        scan.has_escapes = true;
        if let Some(b'n' | b'\\') = self.bytes.get(at + 1) {
            return Ok(2);
        }
        if self.is_pending() && backslash::is_cut_escape(&self.text[at..]) {
            return Err(None);
        }
        let Some(next) = self.char_at(at + 1) else { return Ok(1) };
        // A Windows folder ends in a backslash, which then seems to escape the closing quote.
        if marks.closes(next)
            && !self.setting.is_code
            && !std::mem::replace(&mut scan.has_escaped_quote, true)
        {
            let end = End { content: at + 1, resume: at + 1 + next.len_utf8() };
            let ends = match self.follows(end.resume) {
                Follow::Member(name, _) => {
                    let is_punctuation = |byte: u8| byte.is_ascii_whitespace() || b",]}".contains(&byte);
                    let between = self.text[end.resume..name.start].strip_suffix(next);
                    between.is_some_and(|between| between.bytes().all(is_punctuation))
                        && self.starts_name(name.start)
                }
                Follow::Item | Follow::Done => {
                    backslash::is_unescaped_folder(&self.text[scan.content.start..end.content])
                }
                _ => false,
            };
            if ends && !scan.in_quotation {
                scan.is_strict = false;
                return Err(Some(end));
            }
        }
        let len = scan::escape_len(self.bytes, at);
        scan.is_strict &= len.is_some();
        Ok(len.unwrap_or(1 + next.len_utf8()))
    }

    /// The string that the end of the text interrupted, without any half of an escape.
    pub(super) fn finish_cut_string(&mut self, scan: &Scan) -> NodeId {
        let mut scan = scan.clone();
        if scan.quote != Quote::Raw {
            scan.content.end =
                scan.content.start + backslash::without_cut_escape(&self.text[scan.content.clone()]).len();
        }
        self.add_scanned(&scan, self.text.len())
    }

    fn add_scanned(&mut self, scan: &Scan, end: usize) -> NodeId {
        let id = self.document.add(Kind::String, scan.start..end);
        let content = &self.text[scan.content.clone()];
        match scan.quote {
            Quote::Raw => self.document.set_text(id, content),
            Quote::Escaped => {
                let decode = |spelling: &str| string::unescape(&Speller::unlogged(spelling));
                self.document.set_text(id, &decode(&decode(content)));
            }
            Quote::Triple(_) => self.spell_string(id, scan.content.clone(), &[], '`'),
            Quote::Mark(marks) => self.spell_string(id, scan.content.clone(), &scan.joins, marks.opener),
        }
        id
    }

    /// Gives a node the JSON spelling of the content, less the joins.
    pub(super) fn spell_string(
        &mut self,
        id: NodeId,
        content: Range<usize>,
        joins: &[Range<usize>],
        opener: char,
    ) {
        let mut speller = Speller::new(
            self.text,
            content.clone(),
            opener,
            self.setting.is_code,
            self.leaning,
            &mut self.log,
        );
        let joins = joins.iter().filter(|join| join.end <= content.end);
        self.document.respell(id, Kind::String, |out| {
            let mut from = content.start;
            for join in joins.clone() {
                speller.spell(from..join.start, out);
                from = join.end;
            }
            speller.spell(from..content.end, out);
        });
        joins.for_each(|join| self.log.note(Rule::Concatenation, join.clone()));
    }
}
