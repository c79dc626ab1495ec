//! Calls without markers, which count only where the text around them shows that they are meant.

use std::ops::Range;

use super::Reason;
use super::body::{Sighting, Suits, may_be_envelope, starts_python_call};
use super::dialect::Body;
use super::openers::Opener;
use super::quoting::Introduction;
use super::scanner::{Scanner, Step, Wait};
use super::template::{Found, Likeness, Miss};
use crate::recover::fence::Fence;
use crate::recover::read::closing_marker_len;
use crate::recover::starts_line;

impl<'a, 'c> Scanner<'a, 'c, '_> {
    /// A call without markers: bare JSON, a Python list, or what is left of a header.
    pub(super) fn try_unmarked(&mut self, start: usize, starts_line: bool) -> Step {
        let (context, rest) = (self.context, &self.context.text[start..]);
        if self.state.line.is_in_code() || self.state.line.is_blockquote || rest.starts_with('<') {
            return Ok(false);
        }
        self.wait_if(rest.len() < 16 && rest.starts_with('`') && !rest.contains('\n'))?;
        let is_adjacent =
            self.state.is_beside_markup && context.text[self.state.sorted..start].trim_ascii().is_empty();
        let previous_row = self.state.last_row.filter(|_| is_adjacent);
        let unmarked_from = self.state.unmarked_from.filter(|_| previous_row.is_some());
        let fence = Fence::at(context.text, start).filter(|fence| starts_line && fence.holds_json());
        let at = fence.map_or(start, |fence| context.space_end(fence.end));
        let sighting = if self.settled(may_be_envelope(context.table, &context.text[at..]))?.is_some() {
            // After a marker's first call, the next may have none of its own.
            let marked_as =
                previous_row.filter(|&row| !context.row(row).keys.is_empty() && unmarked_from.is_none());
            self.or_stop(context.read_envelopes(marked_as, at))
        } else if fence.is_none() {
            self.try_unmarked_header(at, starts_line)?
        } else {
            None
        };
        let Some(mut sighting) = sighting else { return Ok(false) };
        self.wait_if(sighting.flaw() == Some(Reason::CutOff))?;

        let is_fenced =
            context.text[start..sighting.end].split('{').next().is_some_and(|header| header.contains("```"))
                || fence.is_some();
        let ends_turn = self.ends_turn(sighting.end, is_fenced)?;
        let is_meant = ends_turn && previous_row.is_some()
            || self.is_meant(start..sighting.end, fence.is_some(), ends_turn);
        if !is_meant || self.state.block.is_some() || self.state.line.may_be_quoting() {
            if let Some(from) = unmarked_from {
                self.retract(from, "it has no markers and text follows it, so it may be only an example");
            }
            // What is not a call is data, and the markers in its strings are not calls either.
            let is_data = fence.is_none() && sighting.flaw().is_none();
            if is_data {
                (self.state.at, self.state.may_start_bare) = (sighting.end, false);
            }
            return Ok(is_data);
        }
        if let Some(first) = sighting.attempts.first_mut() {
            first.span.start = start;
        }
        let unmarked_from = if previous_row.is_some() { unmarked_from } else { Some(self.attempts.len()) };
        self.accept(start, sighting)?;
        (self.state.unmarked_from, self.state.has_fenced_body) = (unmarked_from, is_fenced);
        Ok(true)
    }

    /// Whether nothing but markup or further calls follows `end`.
    fn ends_turn(&self, end: usize, is_fenced: bool) -> Result<bool, Wait> {
        let context = self.context;
        let after = context.text[end..].trim_start_matches([' ', '\t', '\r', '\n', ';', ',']);
        let after = if is_fenced { after.trim_start_matches(['`', '~']).trim_start() } else { after };
        self.wait_if(after.len() < 24 && !after.contains([' ', '\n']))?;
        let at = context.text.len() - after.len();
        let is_token =
            closing_marker_len(after).is_some() || after.starts_with("<|") || after.starts_with("<｜");
        let body = Fence::at(context.text, at).map_or(at, |fence| context.space_end(fence.end));
        if after.is_empty() || is_token || may_be_envelope(context.table, &context.text[body..]).is_ok() {
            return Ok(true);
        }
        let known_name = |name: &str| context.tools.name_at_start(name, false);
        let (header, _) = self.best_opener(at, |row| &row.stripped, Some(&known_name))?;
        Ok(header.is_some_and(|opener| opener.suits == Suits::Native))
    }

    /// Whether the prose around a call shows that it is meant.
    fn is_meant(&self, span: Range<usize>, is_fenced: bool, ends_turn: bool) -> bool {
        let (before, after) = (&self.context.text[..span.start], &self.context.text[span.end..]);
        match self.introduction(span.start) {
            Introduction::Example => false,
            Introduction::Intent => ends_turn,
            Introduction::None if ends_turn => true,
            _ if is_fenced => false,
            Introduction::None => {
                let next_line = after.trim_ascii_start();
                let remark =
                    next_line[..next_line.floor_char_boundary(256)].lines().next().unwrap_or_default();
                starts_line(self.context.text, self.context.text.len() - next_line.len())
                    && Introduction::at_end_of(remark) == Introduction::Intent
            }
            // A server that strips the markers leaves the call touching the sentence before it.
            Introduction::Neutral => {
                let stands_apart = starts_line(self.context.text, span.start) || !before.ends_with(' ');
                ends_turn && stands_apart && !before.trim_end().ends_with(':')
            }
        }
    }

    fn try_unmarked_header(
        &mut self,
        at: usize,
        starts_line: bool,
    ) -> Result<Option<Sighting<'a, 'c>>, Wait> {
        let (context, rest) = (self.context, &self.context.text[at..]);
        let first_name = context.tools.name_at_start(rest, context.is_pending);
        let known_name = |name: &str| match name.as_ptr() == rest.as_ptr() && first_name == Err(Miss::No) {
            true => first_name,
            false => context.tools.name_at_start(name, context.is_pending),
        };
        if let Some(listed) = rest
            .strip_prefix('[')
            .map(str::trim_ascii_start)
            .or(self.settled(first_name)?.map(|_| rest).filter(|_| starts_line))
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
        if let Err(Miss::No) =
            context.table.stripped.find_at(context.text, at, context.is_pending, Some(&known_name))
        {
            return Ok(None);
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
