//! Recognising where a call begins, by its markers, and what closes it.

use super::Reason;
use super::body::{Attempt, Flaw, Sighting, Suits};
use super::dialect::Row;
use super::forms::Forms;
use super::loose::lead;
use super::quoting::{Introduction, is_set_off};
use super::scanner::{Scanner, Step, Wait};
use super::template::{Found, KnownName, Likeness, Miss};
use crate::recover::fence::Fence;
use crate::recover::{reasoning, starts_line};

/// A shorter beginning of a marker at the end of a text is left as text.
const MIN_CUT_MARKER: usize = 8;

/// The best opening marker at some offset.
pub(super) struct Opener {
    pub(super) row: usize,
    pub(super) found: Found,
    pub(super) suits: Suits,
}

/// What opens a call.
struct Markers {
    opener: Option<Opener>,
    /// Where the call's own marker starts, after any section's.
    call_start: usize,
    is_in_section: bool,
    /// Why there is no opener, if there is none.
    miss: Miss,
}

fn is_cut_marker(rest: &str) -> bool {
    rest.len() >= MIN_CUT_MARKER && !rest.contains("> ") && !rest.ends_with('>')
}

fn goes_on_as_prose(after_marker: &str) -> bool {
    after_marker.strip_prefix(' ').is_some_and(|word| word.starts_with(char::is_lowercase))
}

impl<'a, 'c> Scanner<'a, 'c, '_> {
    /// A call that has its markers.
    pub(super) fn try_marked(&mut self, start: usize) -> Step {
        let (context, rest) = (self.context, &self.context.text[start..]);
        let Markers { opener, call_start, is_in_section, miss } = self.markers_at(start)?;
        let is_code_fence = rest.starts_with('`');
        let flaw = |is_cut: bool| {
            if is_cut { Flaw::cut_off() } else { Flaw::malformed("expected a tool's name and its arguments") }
        };
        let mut sighting = match opener {
            Some(Opener { row, found, suits: Suits::Native | Suits::Foreign }) => {
                let body = context.read_body(row, call_start, &found);
                match self.or_stop(body) {
                    Some(sighting) => sighting,
                    None if is_code_fence => return Ok(false),
                    None => self.broken(row, start, &found, flaw(false)),
                }
            }
            Some(opener) if is_code_fence && opener.suits == Suits::Not => return Ok(false),
            Some(opener) if is_in_section || self.is_attempt(start, &opener) => {
                self.broken(opener.row, start, &opener.found, flaw(opener.suits == Suits::Unknown))
            }
            None if is_in_section => {
                let row = self.state.section.first().copied().unwrap_or(0);
                self.broken(
                    row,
                    start,
                    &Found { end: call_start, ..Found::default() },
                    flaw(miss == Miss::Partial),
                )
            }
            None if miss == Miss::Partial && is_cut_marker(rest) => {
                self.broken(0, start, &Found::default(), flaw(true))
            }
            _ => return Ok(false),
        };
        if let Some(first) = sighting.attempts.first_mut() {
            first.span.start = start;
        }
        self.accept_unless_shown(start, sighting)
    }

    /// A call's opening marker, with or without its section's in front.
    fn markers_at(&mut self, start: usize) -> Result<Markers, Wait> {
        let context = self.context;
        let (opener, miss) = self.best_opener(start, |row| &row.open, None)?;
        let alone = Markers { opener, call_start: start, is_in_section: false, miss };
        if alone.opener.as_ref().is_some_and(|opener| opener.suits >= Suits::Foreign) {
            return Ok(alone);
        }
        let Some((rows, end)) = self.section_at(start)? else { return Ok(alone) };
        self.state.section = rows;
        let call_start = context.space_end(end);
        let known_name = |name: &str| context.tools.name_at_start(name, context.is_pending);
        let (opener, inner_miss) = match self.best_opener(call_start, |row| &row.open, None)? {
            (None, miss) => (self.best_opener(call_start, |row| &row.stripped, Some(&known_name))?.0, miss),
            found => found,
        };
        // A special token is never ordinary text, unless the text speaks of it.
        let is_token =
            context.text[start..end].contains(['|', '｜']) && !goes_on_as_prose(&context.text[end..]);
        let miss = miss.max(inner_miss);
        Ok(if opener.is_some() || is_token {
            Markers { opener, call_start, is_in_section: true, miss }
        } else {
            Markers { miss, ..alone }
        })
    }

    /// Whether a marker with no body after it was meant as a call. In a sentence it is only spoken of.
    fn is_attempt(&self, start: usize, Opener { found, suits, .. }: &Opener) -> bool {
        let text = self.context.text;
        let is_cut_in_body = *suits == Suits::Unknown && found.end + 1 < text.len();
        let encloses_name = !found.name.is_empty() && found.end > found.name.end;
        let after_marker = text[start..found.end].find(['>', ']']).map_or(found.end, |at| start + at + 1);
        (found.likeness > Likeness::Loose || self.context.tools.get(&text[found.name.clone()]).is_some())
            && (starts_line(text, start) || is_cut_in_body || encloses_name)
            && !goes_on_as_prose(&text[after_marker..])
    }

    fn accept_unless_shown(&mut self, start: usize, sighting: Sighting<'a, 'c>) -> Step {
        let (text, line) = (self.context.text, self.state.line);
        let (markup, is_sound) = (&text[start..sighting.end], sighting.flaw().is_none());
        self.context.budget.spend(markup.len() * if is_sound { 1 } else { 4 });
        self.wait_if(sighting.flaw() == Some(Reason::CutOff))?;
        // A draft in reasoning may have run on over the reasoning's end.
        if !is_sound && self.state.restarts == 0 && start > 0 && reasoning::has_lone_closer(markup) {
            return Ok(false);
        }
        let is_quoted = line.quotes(&text[if is_sound { sighting.end } else { start }..]);
        self.wait_if(line.may_be_quoting() && !is_quoted)?;
        if is_quoted || self.is_example(start) {
            self.state.at = if is_sound { sighting.end } else { text.ceil_char_boundary(start + 1) };
            self.state.example_end = (!is_quoted).then_some(self.state.at);
            return Ok(true);
        }
        (self.state.example_end, self.state.unmarked_from) = (None, None);
        self.state.has_fenced_body = markup.bytes().take(256).find(|byte| b"{`".contains(byte)) == Some(b'`');
        self.accept(start, sighting)
    }

    /// Whether the call at `start` is introduced as an example, or stands next to one that is.
    fn is_example(&self, start: usize) -> bool {
        let since = |from: usize| self.context.text[from.min(start)..start].trim_ascii_end();
        let is_only_markup = |between: &str| between.is_empty() || between.ends_with('>');
        let prose = since(self.state.sorted);
        let is_introduced =
            !(prose.ends_with(['.', '!', '?']) || self.state.is_beside_markup && prose.is_empty());
        is_set_off(&self.context.text[self.state.prose_start.min(start)..start])
            || self.state.example_end.is_some_and(|end| is_only_markup(since(end)))
            || is_introduced && self.introduction(start) == Introduction::Example
    }

    /// What the content before `at` says of a call there.
    pub(super) fn introduction(&self, at: usize) -> Introduction {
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
    pub(super) fn best_opener(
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
}
