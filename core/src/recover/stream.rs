//! A value that arrives in pieces.

use super::doubt::Leaning;
use super::effort::Allowance;
use super::read::{Change, Paused, Setting, TextEnd};
use super::{Effort, RecoverOptions, Recovery, reasoning, recover, starts_line};
use crate::{Result, Schema, limits};

/// Follows a text as it grows, and says after each piece how the value so far has changed.
///
/// The partial value has its syntax mended but is not fitted to the schema, and it is for showing only:
/// act on what [`end`](Self::end) gives.
///
/// ```
/// use trueup::{Change, RecoveryStream};
///
/// let mut stream = RecoveryStream::new(&Default::default());
/// stream.push("Here: {city: 'Tur")?;
/// assert_eq!(stream.push("ku")?, [Change::Append("ku".into())]);
/// stream.push("'}")?;
/// assert_eq!(stream.end()?.json(), Some(r#"{"city":"Turku"}"#));
/// # Ok::<(), trueup::Error>(())
/// ```
#[derive(Debug)]
pub struct RecoveryStream {
    schema: Option<Schema>,
    effort: Effort,
    allow_guesses: bool,
    every_repair: bool,
    text: String,
    /// How far the text outside any value has been searched, and the reasoning block that is open there.
    searched: usize,
    block: Option<&'static reasoning::Block>,
    reader: Option<Paused>,
    has_value: bool,
    allowance: Allowance,
}

impl RecoveryStream {
    /// A stream with no text yet.
    pub fn new(options: &RecoverOptions<'_>) -> Self {
        let &RecoverOptions { schema, effort, allow_guesses, every_repair } = options;
        let (text, allowance) = Default::default();
        Self {
            schema: schema.cloned(),
            effort,
            allow_guesses,
            every_repair,
            text,
            searched: 0,
            block: None,
            reader: None,
            has_value: false,
            allowance,
        }
    }

    /// Takes the next piece, and returns the changes that bring the partial value up to date.
    pub fn push(&mut self, chunk: &str) -> Result<Vec<Change>> {
        limits::check_input_size(self.text.len() + chunk.len())?;
        self.text += chunk;
        let unsettled = self.text.len() - self.reader.as_ref().map_or(self.searched, Paused::settled);
        let mut changes = Vec::new();
        let Some(budget) = self.allowance.grant(chunk.len(), unsettled) else { return Ok(changes) };
        let mut leaning = Leaning::default();
        while let Some(reader) = self.reader.take().or_else(|| self.next_value()) {
            let schema = self.schema.as_ref().map(|schema| (schema.compiled(), schema.compiled().root));
            let setting = Setting { schema, end: TextEnd::Pending, ..Setting::default() };
            match reader.resume(&self.text, setting, &budget, &mut leaning, &mut changes) {
                Ok(paused) => {
                    self.reader = Some(paused);
                    break;
                }
                Err(ended) => (self.searched, self.has_value) = (ended.at, self.has_value || ended.is_shown),
            }
        }
        self.allowance.settle(&budget);
        Ok(changes)
    }

    /// Searches on, past prose and reasoning, for a bracket that opens JSON. Once a value has been shown,
    /// only one that starts a line takes its place.
    fn next_value(&mut self) -> Option<Paused> {
        let text = &self.text;
        loop {
            if let Some(block) = self.block {
                let Some(closer) = block.close(text, self.searched) else {
                    self.searched =
                        self.searched.max(text.floor_char_boundary(text.len().saturating_sub(32)));
                    return None;
                };
                (self.searched, self.block) = (closer.end, None);
            }
            self.searched = text[self.searched..]
                .find(['{', '[', '<', '◁'])
                .map_or(text.len(), |offset| self.searched + offset);
            let (at, rest) = (self.searched, &text[self.searched..]);
            if reasoning::may_start_marker(rest) {
                return None;
            }
            self.block = reasoning::opening(rest);
            self.has_value &= reasoning::lone_closer_len(rest).is_none();
            self.searched = text.ceil_char_boundary(at + 1);

            if self.block.is_none()
                && rest.starts_with(['{', '['])
                && (starts_line(text, at) || !self.has_value)
            {
                return Some(Paused::before(at));
            }
        }
    }

    /// What [`recover`] gives on the whole text.
    pub fn end(&self) -> Result<Recovery<'_>> {
        let &Self { effort, allow_guesses, every_repair, .. } = self;
        recover(
            &self.text,
            &RecoverOptions { schema: self.schema.as_ref(), effort, allow_guesses, every_repair },
        )
    }

    /// The text so far, which the spans of the result refer to.
    pub fn text(&self) -> &str {
        &self.text
    }
}
