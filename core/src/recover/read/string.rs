//! Strings, and above all where one ends when it holds quotes that were not escaped.
//!
//! Quotes inside a text come in pairs. So a quote ends the string if JSON goes on after it and no inner
//! quotation is open. One that only looks like the end is kept as a fallback, for when the pairs turn out
//! not to add up.

use std::ops::Range;

use super::backslash::{self, Speller};
use super::follow::Follow;
use super::plain::{is_quoted_comma, string_plainly_ends};
use super::quote::{self, Marks, Quote};
use super::token::is_word_character;
use super::{Reader, Stop, TextEnd, Unfinished};
use crate::json::{Kind, NodeId, scan, string};
use crate::recover::receipt::Rule;

/// Where a string's content ends, and where reading goes on.
#[derive(Clone, Copy, Debug)]
struct End {
    content: usize,
    resume: usize,
}

/// A string that is being scanned for its end.
#[derive(Clone, Debug)]
pub(in crate::recover) struct Scan {
    quote: Quote,
    /// Where its opening quote stands, where its content starts, and how far the content is certain.
    start: usize,
    pub(in crate::recover) content: Range<usize>,
    /// Whether the content so far is spelled as JSON spells it, and whether it has escapes.
    is_strict: bool,
    has_escapes: bool,
    has_escaped_quote: bool,
    has_other_quote: bool,
    inner_quotes: usize,
    in_quotation: bool,
    /// The brackets opened inside the string, counted up to an offset.
    depth: isize,
    depth_counted_to: usize,
    fallback: Option<End>,
    /// Something speaks against every end but a certain one.
    is_doubtful: bool,
    /// The `" + "` between strings that are added.
    joins: Vec<Range<usize>>,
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
            is_doubtful: false,
            joins: Vec::new(),
        };
        // Three quotes that nothing closes are one quote and a text that starts with two.
        if matches!(quote, Quote::Triple(_)) && !self.setting.is_code && !self.is_pending() {
            let starts_with_docstring = self.text[start..].starts_with("\"\"\"\"")
                && self.text[start + 4..].starts_with(|c: char| c.is_alphabetic() || c == '\n')
                && self.text[start + 4..].find("\"\"\"") < self.text[start + 4..].find('"').map(|at| at + 1);
            if starts_with_docstring || self.token_end(&mut scan.clone()).is_none() {
                self.budget.spend(self.text.len() - start);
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
                    !self.text[end.resume..name.start].contains('\\')
                        && self.text[..name.start].ends_with(next)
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

    /// Decides about the quote at the scan's end. Nothing means that it is inside the string; an empty
    /// verdict, that more text is needed.
    fn judge_quote(&self, scan: &mut Scan, marks: Marks, mark: char) -> Option<Option<End>> {
        let at = scan.content.end;
        let here = End { content: at, resume: at + mark.len_utf8() };
        let before = self.char_before(at).filter(|_| at > scan.content.start);
        let after = self.char_at(here.resume);
        let is_word = |c: Option<char>| c.is_some_and(is_word_character);
        if self.setting.is_code {
            return Some(Some(here));
        }
        if mark == '"' && before == Some('\'') && after == Some('\'') {
            return None;
        }
        let follow = self.follows(here.resume);
        if follow == Follow::Cut && self.is_pending() {
            return Some(None);
        }
        if scan.fallback.is_some() && self.count_brackets(scan, at) < 0 {
            return Some(scan.fallback);
        }
        let is_first = scan.inner_quotes == 0;
        scan.inner_quotes += 1;
        // An apostrophe or an inch mark has no partner.
        let is_single = marks.are_single() && is_word(before);
        if is_single && is_word(after) && follow == Follow::Nonsense {
            return None;
        }
        if scan.in_quotation {
            let opens_again = before.is_some_and(|c| " \n{[(".contains(c)) && is_word(after);
            scan.in_quotation = opens_again;
            return if opens_again {
                scan.fallback.map(Some)
            } else {
                self.offer(scan, here, &follow, true).map(Some)
            };
        }
        let is_inches = before.is_some_and(|c| c.is_ascii_digit());
        let looks_closing = is_first
            && self.looks_closing(scan.content.start, at)
            && !is_quoted_comma(&self.bytes[here.resume..]);
        let gap = self.gap(here.resume);
        let next_is_entry = || {
            self.quote_at(gap.end).is_some()
                || self.state.has_bare_keys && gap.commas > 0 && self.key_ahead(gap.end).is_some()
        };
        match follow {
            Follow::Member(..) | Follow::Item | Follow::Done | Follow::Cut => return Some(Some(here)),
            Follow::Ending if looks_closing => return Some(Some(here)),
            Follow::Ending => drop(self.offer(scan, here, &follow, false)),
            // What follows is damaged too, but a quote after a word cannot open a quotation.
            _ if looks_closing && gap.end > gap.start && next_is_entry() => return Some(Some(here)),
            _ if looks_closing && gap.commas > 0 && !is_inches && !is_single => return Some(Some(here)),
            _ if looks_closing && !is_inches && !is_single && self.has_line_break(gap) => {
                return Some(Some(here));
            }
            _ if is_first && self.join_strings(scan, here, mark) => return None,
            _ => self.offer_lost_quote(scan, at),
        }
        scan.is_doubtful |= looks_closing && !is_inches && !is_single && matches!(after, Some(' ' | ':'));
        scan.in_quotation = !is_inches && !is_single;
        None
    }

    /// Whether the quote at `at` stands where only a closing one would.
    fn looks_closing(&self, start: usize, at: usize) -> bool {
        let content = &self.text[start..at];
        let is_string_prefix =
            content.strip_suffix(['f', 'r', 'b']).is_some_and(|rest| rest.ends_with([' ', '(', '=']));
        content.ends_with("\\\"")
            || !is_string_prefix
                && content
                    .ends_with(|c: char| is_word_character(c) || !c.is_ascii() || ".!?)]}%/_;".contains(c))
    }

    /// Keeps a possible end as the fallback, or returns it if the schema makes it certain.
    fn offer(&self, scan: &mut Scan, end: End, follow: &Follow, may_be_certain: bool) -> Option<End> {
        if *follow == Follow::Nonsense || scan.is_doubtful {
            return None;
        }
        let is_outside_brackets = self.count_brackets(scan, end.content) <= 0;
        let mut is_declared = false;
        if let Follow::Member(name, depth) = follow {
            let guide = self.guide(*depth);
            is_declared = guide.declares(&self.text[name.clone()]);
            scan.is_doubtful |= !is_declared && guide.has_properties() && is_outside_brackets;
        }
        if !scan.is_doubtful && is_declared && is_outside_brackets && may_be_certain {
            return scan.fallback.or(Some(end));
        }
        if !scan.is_doubtful && is_outside_brackets && scan.fallback.is_none() {
            scan.fallback = Some(end);
        }
        None
    }

    /// A string's first `"` may close it although another kind of quote opened it.
    fn offer_other_quote(&self, scan: &mut Scan) {
        let at = scan.content.end;
        if !std::mem::replace(&mut scan.has_other_quote, true) && self.looks_closing(scan.content.start, at) {
            let follow = self.follows(at + 1);
            if matches!(follow, Follow::Member(..) | Follow::Done) && !self.setting.is_code {
                self.offer(scan, End { content: at, resume: at + 1 }, &follow, false);
            }
        }
    }

    /// The quote at `at` may open the next key or item, if this string has lost its closing quote.
    fn offer_lost_quote(&self, scan: &mut Scan, at: usize) {
        let last =
            self.text[scan.content.start..at].trim_end_matches([' ', '\t', '{', '[']).chars().next_back();
        if scan.fallback.is_some()
            || scan.is_doubtful
            || !last.is_some_and(|last| matches!(last, ',' | '，' | '\n') || quote::is_closing_mark(last))
        {
            return;
        }
        let Some(end) = self.end_before_punctuation(scan, at) else { return };
        let between = &self.text[end.resume..at];
        if between.contains([',', '，', '\n']) || end.content < end.resume {
            let follow = self.follows(end.resume);
            if matches!(follow, Follow::Member(..) | Follow::Item) {
                self.offer(scan, end, &follow, false);
            }
        }
    }

    /// Where the content ends if the punctuation just before `at` is the JSON's, not the string's.
    fn end_before_punctuation(&self, scan: &mut Scan, at: usize) -> Option<End> {
        let content = &self.text[scan.content.start..at];
        let kept = content.trim_end_matches([' ', '\n', '\r', '\t', ',', '，', '{', '}', '[', ']']);
        let mut resume = scan.content.start + kept.len();
        if resume == at || resume < scan.depth_counted_to {
            return None;
        }
        while self.count_brackets(scan, resume) > 0 && matches!(self.bytes.get(resume), Some(b'}' | b']')) {
            resume += 1;
        }
        let other_quote = self.char_before(resume).filter(|&c| {
            quote::is_closing_mark(c)
                && resume > scan.content.start
                && !self.text[..resume - c.len_utf8()].ends_with('\\')
        });
        // A mark that closes a quotation of its own is content.
        let nearby = &kept[kept.ceil_char_boundary(kept.len().saturating_sub(256))..];
        let is_paired = |mark: char| {
            nearby.matches(mark).count().is_multiple_of(2) || mark == '”' && nearby.contains('“')
        };
        let is_own = |mark: char| matches!(scan.quote, Quote::Mark(marks) if marks.closes(mark));
        let mark_len =
            other_quote.filter(|&mark| !is_own(mark) && !is_paired(mark)).map_or(0, char::len_utf8);
        Some(End { content: resume - mark_len, resume })
    }

    fn end_at_text_end(&self, scan: &mut Scan) -> Option<End> {
        if self.is_pending() {
            return None;
        }
        if scan.fallback.is_some() || scan.is_doubtful {
            return scan.fallback;
        }
        let end = self.end_before_punctuation(scan, self.text.len())?;
        let has_closers =
            self.text[end.resume..].contains(['}', ']']) && self.count_brackets(scan, end.resume) <= 0;
        let is_deliberate = self.setting.end == TextEnd::Deliberate || end.content < end.resume;
        (has_closers && is_deliberate && self.follows(end.resume) == Follow::Done).then_some(end)
    }

    /// How many brackets the string has opened before `to`. Before there is a fallback a surplus closer
    /// is taken for a piece of code; after it, it shows that the scan has left the string.
    fn count_brackets(&self, scan: &mut Scan, to: usize) -> isize {
        let floor = if scan.fallback.is_some() { isize::MIN } else { 0 };
        let unread = self.bytes.get(scan.depth_counted_to..to).unwrap_or_default();
        for byte in unread.iter().filter(|&&byte| matches!(byte | 0x20, b'{' | b'}')) {
            match byte {
                b'{' | b'[' if scan.depth >= 0 => scan.depth += 1,
                b'}' | b']' => scan.depth = floor.max(scan.depth - 1),
                _ => {}
            }
        }
        scan.depth_counted_to = scan.depth_counted_to.max(to);
        scan.depth
    }

    /// Passes over the `" + "` between two strings, if that is what stands at `end`.
    fn join_strings(&self, scan: &mut Scan, end: End, mark: char) -> bool {
        let plus = scan::space_end(self.bytes, end.resume);
        let next = scan::space_end(self.bytes, plus + 1);
        let is_operand = self.text[..end.content].trim_end_matches(' ').ends_with(['=', '(', ','])
            && self.text[..end.content].ends_with(['=', '(']);
        let joins = self.bytes.get(plus) == Some(&b'+')
            && self.char_at(next) == Some(mark)
            && next > plus + 1
            && !is_operand;
        if joins {
            scan.joins.push(end.content..next + mark.len_utf8());
            (scan.content.end, scan.inner_quotes) = (next, 0);
        }
        joins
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
