//! Recognising where a call begins, by its markers or without any, and what closes it.

use super::Reason;
use super::body::{Attempt, Flaw, Sighting, Suits, may_be_envelope, starts_python_call};
use super::dialect::{Body, Row};
use super::forms::Forms;
use super::loose::lead;
use super::quoting::Introduction;
use super::scanner::{Scanner, Step, Wait};
use super::template::{Found, KnownName, Likeness, Miss};
use crate::recover::fence::Fence;
use crate::recover::read::closing_marker_len;
use crate::recover::reasoning;

/// A shorter beginning of a marker at the end of a text is left as text.
const MIN_CUT_MARKER: usize = 8;

/// The best opening marker at some offset.
struct Opener {
    row: usize,
    found: Found,
    suits: Suits,
}

impl<'a, 'c> Scanner<'a, 'c, '_> {
    /// A call that has its markers.
    pub(super) fn try_marked(&mut self, start: usize) -> Step {
        let context = self.context;
        let text = context.text;
        let (mut opener, mut miss) = self.best_opener(start, |row| &row.open, None)?;
        let mut call_start = start;
        let mut has_section = false;
        if opener.as_ref().is_none_or(|opener| opener.suits < Suits::Foreign)
            && let Some((rows, end)) = self.section_at(start)?
        {
            call_start = context.space_end(end);
            let outer = std::mem::replace(&mut self.state.section, rows);
            let (inner, inner_miss) = self.best_opener(call_start, |row| &row.open, None)?;
            let known_name = |name: &str| context.tools.name_at_start(name, context.is_pending);
            let inner = if inner.is_some() {
                inner
            } else {
                self.best_opener(call_start, |row| &row.stripped, Some(&known_name))?.0
            };
            has_section = !text[start..end].is_ascii() || text[start..end].contains('|') || inner.is_some();
            match inner {
                Some(inner) => opener = Some(inner),
                None => (self.state.section, call_start, miss) = (outer, start, miss.max(inner_miss)),
            }
        }
        let mut sighting = match opener {
            Some(Opener { row, found, suits: Suits::Native | Suits::Foreign }) => {
                let body = context.read_body(row, call_start, &found);
                let is_code = context.row(row).dialect.body == Body::Python;
                match self.or_stop(body) {
                    Some(sighting) => sighting,
                    None if is_code && text[start..].starts_with('`') => return Ok(false),
                    None => self.broken(
                        row,
                        start,
                        &found,
                        Flaw::malformed("expected a call with keyword arguments"),
                    ),
                }
            }
            Some(Opener { row, found, suits }) => {
                self.wait_if(suits == Suits::Unknown)?;
                // In a sentence, a marker with no body is only spoken of.
                let starts_line =
                    text[..start].trim_end_matches(' ').chars().next_back().is_none_or(|last| last == '\n');
                let is_attempt = has_section
                    || found.likeness > Likeness::Loose
                        && (starts_line
                            || suits == Suits::Unknown && found.end + 1 < text.len()
                            || !found.name.is_empty() && found.end > found.name.end);
                let goes_on_as_prose =
                    text[found.name.start.max(start)..].find(' ').is_some_and(|space| space < 32)
                        && text[start..].split_once(['>', ']']).is_some_and(|(_, after)| {
                            after.starts_with(' ') && after[1..].starts_with(char::is_lowercase)
                        });
                if !is_attempt || goes_on_as_prose || text[start..].starts_with('`') && suits == Suits::Not {
                    return Ok(false);
                }
                self.broken(
                    row,
                    start,
                    &found,
                    if suits == Suits::Unknown {
                        Flaw::cut_off()
                    } else {
                        Flaw::malformed("expected the call's arguments")
                    },
                )
            }
            None if miss == Miss::Partial
                && (has_section
                    || text.len() - start >= MIN_CUT_MARKER
                        && !text[start..].contains("> ")
                        && !text[start..].ends_with('>')) =>
            {
                self.broken(0, start, &Found::default(), Flaw::cut_off())
            }
            None => return Ok(false),
        };
        if let Some(first) = sighting.attempts.first_mut() {
            first.span.start = start;
        }
        self.accept_unless_shown(start, sighting)
    }

    fn accept_unless_shown(&mut self, start: usize, sighting: Sighting<'a, 'c>) -> Step {
        let (text, line) = (self.context.text, self.state.line);
        let is_sound = sighting.flaw().is_none();
        self.context.budget.spend((sighting.end - start) * if is_sound { 1 } else { 4 });
        // A draft in reasoning may have run on over the reasoning's end.
        if !is_sound
            && self.state.restarts == 0
            && start > 0
            && reasoning::has_lone_closer(&text[start..sighting.end])
        {
            return Ok(false);
        }
        let is_quoted = line.quotes(&text[if is_sound { sighting.end } else { start }..]);
        self.wait_if(line.may_be_quoting() && !is_quoted)?;
        let prose = &text[self.state.sorted.min(start)..start];
        let is_first = !self.state.is_beside_markup || !prose.trim_ascii().is_empty();
        if is_quoted
            || is_first
                && !prose.trim_ascii_end().ends_with(['.', '!', '?'])
                && self.introduction(start) == Introduction::Example
            || self.state.is_showing
                && text[self.state.shown_to.min(start)..start]
                    .trim_end()
                    .chars()
                    .next_back()
                    .is_none_or(|last| last == '>')
        {
            self.wait_if(sighting.flaw() == Some(Reason::CutOff) && !is_quoted)?;
            self.state.at = if is_sound { sighting.end } else { text.ceil_char_boundary(start + 1) };
            (self.state.is_showing, self.state.shown_to) = (!is_quoted, self.state.at);
            return Ok(true);
        }
        (self.state.is_showing, self.state.was_unmarked) = (false, false);
        self.state.has_fenced_body =
            text.as_bytes()[start..sighting.end].iter().take(256).find(|byte| b"{`".contains(byte))
                == Some(&b'`');
        self.accept(start, sighting)
    }

    /// What the content before `at` says of a call there.
    fn introduction(&self, at: usize) -> Introduction {
        let unsorted = self.context.text.get(self.state.sorted..at).unwrap_or_default();
        if self.state.block.is_some() || self.state.content.is_empty() && unsorted.trim_ascii().is_empty() {
            return Introduction::None;
        }
        let tail = |text: &str| text[text.ceil_char_boundary(text.len().saturating_sub(256))..].to_owned();
        Introduction::at_end_of(&(tail(&self.state.content) + &tail(unsorted)))
    }

    fn broken(&self, row: usize, start: usize, opener: &Found, flaw: Flaw) -> Sighting<'a, 'c> {
        let context = self.context;
        let end = if flaw.reason == Reason::CutOff {
            context.text.len()
        } else {
            context.end_of_broken(context.row(row), opener.end)
        };
        let name = Some(context.text[opener.name.clone()].to_owned()).filter(|name| !name.is_empty());
        Sighting {
            attempts: vec![Attempt {
                row,
                span: start..end,
                name,
                id: None,
                mended: None,
                arguments: Err(flaw),
            }],
            end,
        }
    }

    /// Among the dialects whose marker stands at `at`, the one that the text after it suits best.
    fn best_opener(
        &self,
        at: usize,
        forms: fn(&Row) -> &Forms,
        known_name: Option<KnownName<'_>>,
    ) -> Result<(Option<Opener>, Miss), Wait> {
        let rest = &self.context.text[at..];
        // Most markers are written exactly, which settles it without a loose look at every dialect.
        let is_exact = |forms: &Forms| forms.usual().is_some_and(|usual| usual.begins(rest));
        let exact = self.best_opener_among(at, forms, known_name, &is_exact)?;
        if exact
            .0
            .as_ref()
            .is_some_and(|opener| opener.suits == Suits::Native && opener.found.likeness > Likeness::Loose)
        {
            return Ok(exact);
        }
        let lead = lead(rest);
        self.best_opener_among(at, forms, known_name, &|forms| forms.may_match(lead))
    }

    fn best_opener_among(
        &self,
        at: usize,
        forms: fn(&Row) -> &Forms,
        known_name: Option<KnownName<'_>>,
        may_match: &dyn Fn(&Forms) -> bool,
    ) -> Result<(Option<Opener>, Miss), Wait> {
        let (context, mut best, mut miss) = (self.context, None, Miss::No);
        for (index, row) in context.table.rows.iter().enumerate().filter(|(_, row)| may_match(forms(row))) {
            match forms(row).find_at(context.text, at, context.is_pending, known_name) {
                Ok(found) => {
                    let suits = context.suits(row, &found);
                    self.wait_if(suits == Suits::Unknown)?;
                    let rank = (
                        suits.min(Suits::Foreign),
                        found.end,
                        suits,
                        self.state.section.contains(&index),
                        found.likeness,
                    );
                    if best.as_ref().is_none_or(|(best, _)| rank > *best) {
                        best = Some((rank, Opener { row: index, found, suits }));
                    }
                }
                Err(other) => {
                    self.wait_if(other == Miss::Partial)?;
                    miss = miss.max(other);
                }
            }
        }
        Ok((best.map(|(_, opener)| opener), miss))
    }

    /// The dialects whose section opens at `at`, and where that marker ends.
    fn section_at(&self, at: usize) -> Result<Option<(Vec<usize>, usize)>, Wait> {
        let context = self.context;
        let (lead, mut found) = (lead(&context.text[at..]), Vec::new());
        for (index, row) in
            context.table.rows.iter().enumerate().filter(|(_, row)| row.section_open.may_match(lead))
        {
            let marker =
                self.settled(row.section_open.find_at(context.text, at, context.is_pending, None))?;
            found.extend(marker.map(|marker| ((marker.end, marker.likeness), index)));
        }
        let best = found.iter().map(|&(rank, _)| rank).max();
        Ok(best.map(|best| {
            (found.iter().filter(|&&(rank, _)| rank == best).map(|&(_, index)| index).collect(), best.0)
        }))
    }

    /// What is left of a call's markup after its body: closing markers, a fence, stray punctuation.
    pub(super) fn try_closers(&mut self, at: usize) -> Step {
        let (context, rest) = (self.context, &self.context.text[at..]);
        let Some(last) = self.state.last_row else { return Ok(false) };
        let own = self.settled(context.closer_at(context.row(last), at))?;
        // Gemma's closing marker differs from its opening one only in where the bar stands.
        let mut end = own.filter(|closer| closer.likeness > Likeness::Loose).map(|closer| closer.end);
        if end.is_none()
            && rest.starts_with(['<', '[', ']'])
            && self
                .best_opener(at, |row| &row.open, None)?
                .0
                .is_none_or(|opener| opener.suits < Suits::Foreign)
        {
            for row in &context.table.rows {
                end = end.max(self.settled(context.closer_at(row, at))?.map(|closer| closer.end));
            }
        }
        if end.is_none() {
            self.wait_if(rest.len() < 8 && "```json".starts_with(rest))?;
            let had_fence = context.text[..at].trim_end().ends_with(['}', ']']) && self.state.has_fenced_body;
            let is_debris =
                rest.starts_with([';', ',', ')', '}']) || rest.starts_with(']') && !rest.starts_with("]<");
            self.wait_if(rest == "]")?;
            end = Fence::at(context.text, at)
                .filter(|fence| had_fence && fence.info.is_empty())
                .map(|fence| fence.end)
                .or(is_debris.then_some(at + 1));
        }
        let Some(end) = end else { return Ok(false) };
        if let Some(attempt) = self.attempts.last_mut() {
            attempt.span.end = end;
        }
        self.state.has_fenced_body = false;
        self.pass_markup(at..end);
        Ok(true)
    }

    /// A call without markers: bare JSON, a Python list, or what is left of a header.
    pub(super) fn try_unmarked(&mut self, start: usize, starts_line: bool) -> Step {
        let (context, text) = (self.context, self.context.text);
        if self.state.line.is_in_code() || self.state.line.is_blockquote || text[start..].starts_with('<') {
            return Ok(false);
        }
        let continues = self.state.is_beside_markup
            && self.state.last_row.is_some()
            && text[self.state.sorted..start].trim_ascii().is_empty();
        self.wait_if(
            text.len() < start + 16 && text[start..].starts_with('`') && !text[start..].contains('\n'),
        )?;
        let fence = Fence::at(text, start).filter(|fence| starts_line && fence.holds_json());
        let at = fence.map_or(start, |fence| context.space_end(fence.end));
        let rest = &text[at..];
        let sighting = if self.settled(may_be_envelope(context.table, rest))?.is_some() {
            // After a marker's first call, the next may have none of its own.
            let marked_as = self
                .state
                .last_row
                .filter(|&row| continues && !context.row(row).keys.is_empty() && !self.state.was_unmarked);
            let read = context.read_envelopes(marked_as, at);
            self.or_stop(read)
        } else if fence.is_some() {
            None
        } else {
            self.try_unmarked_header(at, starts_line)?
        };
        let Some(mut sighting) = sighting else { return Ok(false) };
        self.wait_if(sighting.flaw() == Some(Reason::CutOff))?;

        let mut after = text[sighting.end..].trim_start_matches([' ', '\t', '\r', '\n', ';', ',']);
        let opens_fence = fence.is_some() || text[start..sighting.end].contains("```json");
        if opens_fence {
            after = after.trim_start_matches(['`', '~']).trim_start();
        }
        self.wait_if(after.len() < 24 && !after.contains([' ', '\n']))?;
        let is_more_calls =
            may_be_envelope(context.table, after.trim_start_matches(['`', 'j', 's', 'o', 'n', '\n'])).is_ok()
                || self
                    .best_opener(
                        text.len() - after.len(),
                        |row| &row.stripped,
                        Some(&|name| context.tools.name_at_start(name, false)),
                    )?
                    .0
                    .is_some_and(|opener| opener.suits == Suits::Native);
        let ends_turn = after.is_empty()
            || after.starts_with('<')
                && (closing_marker_len(after).is_some() || !after.is_ascii() || after.starts_with("<|"))
            || is_more_calls;
        let is_meant = match self.introduction(start) {
            _ if continues && ends_turn => true,
            Introduction::Example => false,
            Introduction::None => {
                ends_turn
                    || fence.is_none()
                        && after.starts_with(char::is_uppercase)
                        && text[sighting.end..].trim_start_matches(' ').starts_with(['\n', '\r'])
                        && Introduction::at_end_of(after.lines().next().unwrap_or_default())
                            == Introduction::Intent
            }
            Introduction::Intent => ends_turn,
            Introduction::Neutral => {
                ends_turn
                    && fence.is_none()
                    && (starts_line || !text[..start].ends_with([' ', ':']))
                    && !text[..start].trim_end().ends_with(':')
            }
        };
        if !is_meant || self.state.block.is_some() || self.state.line.may_be_quoting() {
            // What is not a call is data, and the markers in its strings are not calls either.
            if fence.is_none() && sighting.flaw().is_none() {
                (self.state.at, self.state.may_start_bare) = (sighting.end, false);
                return Ok(true);
            }
            return Ok(false);
        }
        if let Some(first) = sighting.attempts.first_mut() {
            first.span.start = start;
        }
        let was_unmarked = !continues || self.state.was_unmarked;
        self.accept(start, sighting)?;
        (self.state.was_unmarked, self.state.has_fenced_body) = (was_unmarked, opens_fence);
        Ok(true)
    }

    fn try_unmarked_header(
        &mut self,
        at: usize,
        starts_line: bool,
    ) -> Result<Option<Sighting<'a, 'c>>, Wait> {
        let (context, rest) = (self.context, &self.context.text[at..]);
        let known_name = |name: &str| context.tools.name_at_start(name, context.is_pending);
        if let Some(listed) = rest
            .strip_prefix('[')
            .map(str::trim_ascii_start)
            .or(self.settled(known_name(rest))?.map(|_| rest).filter(|_| starts_line))
            && let Some(len) = self.settled(starts_python_call(listed))?
        {
            let has_keyword = listed[len + 1..]
                .split_once('=')
                .is_some_and(|(key, _)| key.trim().chars().all(|c| c.is_alphanumeric() || c == '_'));
            self.wait_if(listed.len() < len + 32 && !listed.contains(['=', ')']))?;
            let row = context.table.rows.iter().position(|row| {
                row.dialect.body == Body::Python && row.open.usual().is_none_or(|usual| usual.is_empty())
            });
            let Some(row) = row.filter(|_| has_keyword || context.tool(&listed[..len]).is_some()) else {
                return Ok(None);
            };
            let read = context.read_python(row, at);
            return Ok(self.or_stop(read));
        }
        let Some(Opener { row, found, suits: Suits::Native }) =
            self.best_opener(at, |row| &row.stripped, Some(&known_name))?.0
        else {
            return Ok(None);
        };
        let read = context.read_body(row, at, &Found { likeness: Likeness::Loose, ..found });
        Ok(self.or_stop(read))
    }
}
