//! Where a string ends when it holds quotes that were not escaped.
//!
//! Quotes inside a text come in pairs. So a quote ends the string if JSON goes on after it and no inner
//! quotation is open. One that only looks like the end is kept as a fallback, for when the pairs turn out
//! not to add up.

use super::follow::Follow;
use super::plain::is_quoted_comma;
use super::quote::{self, Marks, Quote};
use super::string::{End, Scan};
use super::token::{Token, is_word_character};
use super::{Reader, TextEnd, scalar};
use crate::json::scan;

impl Reader<'_, '_> {
    /// Decides about the quote at the scan's end. Nothing means that it is inside the string; an empty
    /// verdict, that more text is needed.
    pub(super) fn judge_quote(&self, scan: &mut Scan, marks: Marks, mark: char) -> Option<Option<End>> {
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
        let is_apostrophe = marks.are_single() && is_word(before);
        if is_apostrophe && is_word(after) && follow == Follow::Nonsense {
            return None;
        }
        scan.inner_quotes += 1;
        scan.last_resort = None;
        if !scan.in_quotation {
            let has_no_partner = is_apostrophe || before.is_some_and(|c| c.is_ascii_digit());
            return self.judge_outside_quotation(scan, here, &follow, has_no_partner).map(Some);
        }
        // A quote that can only open a quotation, inside another, shows that the pairs do not add up.
        scan.in_quotation = before.is_some_and(|c| " \n{[(".contains(c)) && is_word(after);
        if scan.in_quotation {
            return scan.fallback.map(Some);
        }
        // A text with members of its own has many quotes that JSON could go on after.
        scan.is_doubtful |= after == Some(':');
        self.offer(scan, here, &follow, true).map(Some)
    }

    /// An apostrophe or an inch mark `has_no_partner`, and so opens nothing.
    fn judge_outside_quotation(
        &self,
        scan: &mut Scan,
        here: End,
        follow: &Follow,
        has_no_partner: bool,
    ) -> Option<End> {
        let is_first = scan.inner_quotes == 1;
        let looks_closing = is_first
            && self.looks_closing(scan.content.start, here.content)
            && !is_quoted_comma(&self.bytes[here.resume..]);
        match follow {
            Follow::Member(..) | Follow::Item | Follow::Done | Follow::Cut => return Some(here),
            Follow::Ending if looks_closing => return Some(here),
            Follow::Ending => drop(self.offer(scan, here, follow, false)),
            _ if looks_closing && self.ends_before_damage(here.resume, has_no_partner) => return Some(here),
            _ if is_first && self.member_follows(here.resume) => {
                if !self.text[scan.content.start..here.content].ends_with([' ', '(', '[', '{', '=', ',', '+'])
                {
                    return Some(here);
                }
                // `name + ", age: " + age` has a quotation that only a schema can tell from a member.
                if self.gap(here.resume).commas > 0 && !self.guide(self.state.frames.len()).has_properties() {
                    (scan.fallback, scan.has_rival_fallback) = (Some(here), true);
                }
            }
            _ if is_first && self.join_strings(scan, here) => return None,
            _ => self.offer_lost_quote(scan, here.content),
        }
        scan.is_doubtful |=
            looks_closing && !has_no_partner && matches!(self.bytes.get(here.resume), Some(b' ' | b':'));
        // `"a, key: "` may be a lost closing quote, a bare key and the next value's opening quote.
        let before = self.text[scan.content.start..here.content].trim_end_matches(' ');
        scan.is_doubtful |= is_first
            && before.strip_suffix(':').is_some_and(|rest| {
                rest.trim_end_matches(|c| is_word_character(c) || c == '_').trim_end().ends_with(',')
            });
        scan.in_quotation = !has_no_partner;
        None
    }

    /// Whether a quote after a word ends its string although what follows it is damaged too.
    fn ends_before_damage(&self, at: usize, has_no_partner: bool) -> bool {
        let gap = self.gap(at);
        let is_bare_key = || {
            self.key_ahead(gap.end).is_some_and(|key| {
                self.state.has_bare_keys && gap.commas > 0
                    || !self.text[key.name.clone()].contains(' ') && self.has_plain_value(key.name.end)
            })
        };
        let is_apart = gap.commas > 0 || self.has_line_break(gap) || self.has_escaped_space(gap);
        gap.end > gap.start && (self.quote_at(gap.end).is_some() || is_bare_key())
            || is_apart && !has_no_partner
    }

    /// Whether a member follows at some distance, with a key of one word or in quotes, and a plain value.
    fn member_follows(&self, at: usize) -> bool {
        let gap = self.gap(at);
        self.state.key.is_some()
            && gap.end > at
            && !self.has_escaped_space(gap)
            && self.key_ahead(gap.end).is_some_and(|key| {
                let is_word = key.name == (gap.end..key.end) && !self.text[key.name.clone()].contains(' ');
                (key.is_quoted || is_word) && self.has_plain_value(key.end)
            })
    }

    /// Whether a colon stands at `at`, and after it what can only be a value.
    fn has_plain_value(&self, at: usize) -> bool {
        let Some(rest) = self.text[at..].strip_prefix([':', '：']).map(str::trim_ascii_start) else {
            return false;
        };
        matches!(self.token(self.text.len() - rest.len()), Token::Quote | Token::Open(_))
            || scalar::starts_with_scalar(rest)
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

    /// Keeps a possible end for when the pairs do not add up, or returns it if the schema makes it certain.
    fn offer(&self, scan: &mut Scan, end: End, follow: &Follow, may_be_certain: bool) -> Option<End> {
        if *follow == Follow::Nonsense || scan.is_doubtful || self.count_brackets(scan, end.content) > 0 {
            return None;
        }
        let closer = self.state.frames.last().map(|frame| frame.closer);
        if matches!(self.token(self.gap(end.resume).end), Token::Close(found) if Some(found) != closer) {
            scan.is_doubtful = true;
            return None;
        }
        let content = &self.text[scan.content.start..end.content];
        // Nothing but the schema can pick out the end in a long text, or among many quotes.
        let is_simple = || {
            scan.inner_quotes <= 2
                && content.len() < 1024
                && !content.contains('\n')
                && !content.contains("\\n")
        };
        let is_likely = match follow {
            Follow::Member(name, depth) => {
                let guide = self.guide(*depth);
                let is_declared = guide.declares(&self.text[name.clone()]);
                if is_declared && may_be_certain {
                    return scan.fallback.or(Some(end));
                }
                scan.has_rival_fallback |= is_declared;
                is_declared || !guide.has_properties() && (may_be_certain || is_simple())
            }
            Follow::Item => is_simple(),
            _ => {
                let is_sure = match follow {
                    Follow::Done => self.ends_cleanly(scan.start, end.resume),
                    Follow::Ending => {
                        is_simple() && self.text[end.resume..].trim_ascii_start().starts_with("```")
                    }
                    _ => true,
                };
                scan.last_resort = is_sure.then_some(end);
                return None;
            }
        };
        scan.is_doubtful = !is_likely;
        scan.fallback = scan.fallback.or(is_likely.then_some(end));
        None
    }

    /// Whether just the brackets that are due follow `at`, laid out as the text before `start` is, and no
    /// more text but a fence or a marker. A string that was cut off in some code seldom ends so.
    fn ends_cleanly(&self, start: usize, at: usize) -> bool {
        let is_on_many_lines = self.bytes[start.saturating_sub(256)..start].contains(&b'\n');
        let spaces: &[char] = if is_on_many_lines { &[' ', '\t', '\r', '\n'] } else { &[' '] };
        let mut frames = self.state.frames[self.state.outer_frames..].iter().rev();
        let rest = frames.try_fold(&self.text[at..], |rest, frame| {
            rest.trim_start_matches(spaces).strip_prefix(frame.closer as char)
        });
        rest.is_some_and(|rest| {
            rest.trim_ascii_start().chars().next().is_none_or(|next| matches!(next, '`' | '<'))
        })
    }

    /// A string's first `"` may close it although another kind of quote opened it.
    pub(super) fn offer_other_quote(&self, scan: &mut Scan) {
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
        let mark_len = other_quote
            .filter(|&mark| mark != '`' && !is_own(mark) && !is_paired(mark))
            .map_or(0, char::len_utf8);
        Some(End { content: resume - mark_len, resume })
    }

    pub(super) fn end_at_text_end(&self, scan: &mut Scan) -> Option<End> {
        if self.is_pending() {
            return None;
        }
        if scan.fallback.is_some() || scan.last_resort.is_some() || scan.is_doubtful {
            return scan.fallback.or(scan.last_resort);
        }
        let end = self.end_before_punctuation(scan, self.text.len())?;
        let has_closers =
            self.text[end.resume..].contains(['}', ']']) && self.count_brackets(scan, end.resume) <= 0;
        let is_deliberate = self.setting.end == TextEnd::Deliberate
            || end.content < end.resume && self.ends_cleanly(scan.start, end.resume);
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
    fn join_strings(&self, scan: &mut Scan, end: End) -> bool {
        let mark = &self.text[end.content..end.resume];
        let plus = scan::space_end(self.bytes, end.resume);
        let next = scan::space_end(self.bytes, self.text.ceil_char_boundary(plus + 1));
        let before = &self.text[scan.content.start..end.content];
        let is_operand =
            before.ends_with(['=', '(', '[', '{']) || before.ends_with(", ") && before.contains(['(', '[']);
        let joins = self.bytes.get(plus) == Some(&b'+')
            && self.text[next..].starts_with(mark)
            && next > plus + 1
            && !is_operand;
        if joins {
            scan.joins.push(end.content..next + mark.len());
            (scan.content.end, scan.inner_quotes) = (next, 0);
        }
        joins
    }
}
