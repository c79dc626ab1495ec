//! Where a turn's reasoning starts and ends.

use super::quoting::Line;
use super::scanner::{Scanner, Step, Wait};
use crate::recover::reasoning;

impl Scanner<'_, '_, '_> {
    /// Harmony without its tokens starts `analysisThe user…`.
    pub(super) fn begin(&mut self) -> Result<(), Wait> {
        let (text, opener) = (self.context.text, reasoning::STRIPPED_HARMONY.opener);
        if !self.state.has_begun && self.context.is_pending && opener.starts_with(text) {
            return Err(Wait);
        }
        let runs_into_sentence = text
            .strip_prefix(opener)
            .is_some_and(|rest| rest.starts_with(|c: char| c.is_alphabetic() && !c.is_lowercase()));
        if !std::mem::replace(&mut self.state.has_begun, true) && runs_into_sentence {
            self.pass_markup(0..opener.len());
            self.state.block = Some(&reasoning::STRIPPED_HARMONY);
        }
        Ok(())
    }

    pub(super) fn try_reasoning(&mut self, at: usize) -> Step {
        let rest = &self.context.text[at..];
        self.wait_if(reasoning::may_start_marker(rest))?;
        if let Some(block) =
            reasoning::opening(rest).filter(|_| self.state.block.is_none() || self.state.is_beside_markup)
        {
            let after = &rest[block.opener.len()..];
            self.wait_if(block.opener.ends_with("analysis") && "<|message|>".starts_with(after))?;
            self.pass_markup(
                at..self.context.text.len() - after.strip_prefix("<|message|>").unwrap_or(after).len(),
            );
            (self.state.block, self.state.block_start) = (Some(block), at);
            self.close_reasoning();
        } else if let Some(len) = reasoning::lone_closer_len(rest) {
            // The prompt held the opener, so all that came before was reasoning.
            self.attempts.clear();
            self.state.content.clear();
            let (from, kept) = self.state.last_restart;
            self.state.reasoning.truncate(kept);
            self.state.reasoning += &reasoning::without_markers(&self.context.text[from..at]);
            self.state.last_restart = (at + len, self.state.reasoning.len());
            (self.state.sorted, self.state.block, self.state.line) = (at, None, Line::default());
            self.state.restarts += 1;
            self.pass_markup(at..at + len);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Passes the open reasoning block as a whole, if the text closes it. Otherwise it is scanned like
    /// any text, since a model may end with a real call before it has closed its reasoning.
    pub(super) fn close_reasoning(&mut self) {
        let text = self.context.text;
        let from = text
            .floor_char_boundary(self.state.at.saturating_sub(32))
            .max(self.state.sorted.min(self.state.at));
        let Some(block) = self.state.block else { return };
        let Some(closer) = block.close(text, from) else {
            self.context.budget.spend((text.len() - from) / 4);
            return;
        };
        self.pass_markup(closer);
        (self.state.block, self.state.fence, self.state.line) = (None, None, Line::default());
    }
}
