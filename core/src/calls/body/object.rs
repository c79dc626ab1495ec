//! A header, then an object.

use super::{Context, Flaw, Sighting};
use crate::Result;
use crate::calls::arguments::Arguments;
use crate::calls::dialect::{Body, Row};
use crate::calls::template::Found;
use crate::limits::too_deep;
use crate::recover::read::{Draft, Misread, Opening, Setting, Stop};
use crate::recover::{Judge, Leaning, Passage, Source};

/// A passage, its first draft and the doubts that this met.
pub(in crate::calls) struct Read<'a, 'c> {
    pub(in crate::calls) passage: Passage<'c>,
    pub(in crate::calls) draft: Draft<'a>,
    pub(in crate::calls) leaning: Leaning,
}

impl<'a, 'c> Context<'a, 'c> {
    pub(super) fn read_object(&self, index: usize, opener: &Found, at: usize) -> Result<Sighting<'a, 'c>> {
        let (row, rest) = (self.row(index), &self.text[at..]);
        if !rest.starts_with(['{', '｛', '(', '"']) {
            return Ok(self.single(index, opener, at, Ok(Arguments::None)));
        }
        let raw_quote = if let Body::Object { string_token } = &row.dialect.body {
            string_token.as_deref()
        } else {
            None
        };
        let is_call = rest.starts_with('(') && !rest.starts_with("({");
        let passage = Passage {
            bounds: at + usize::from(rest.starts_with("({"))..self.text.len(),
            opening: if is_call { Opening::Arguments } else { Opening::Value },
            setting: Setting { raw_quote, end: self.text_end(), ..Setting::default() },
        };
        let judge = self.judge(self.tool(&self.text[opener.name.clone()]));
        Ok(match self.read_to_closer(&judge, Some(row), passage)? {
            Ok(read) if read.draft.cut.is_some() => {
                self.single(index, opener, read.draft.span.end, Err(Flaw::cut_off()))
            }
            Ok(read) => self.single(index, opener, read.draft.span.end, Ok(Arguments::Read(Box::new(read)))),
            Err(misread) => self.single(
                index,
                opener,
                self.end_of_broken(row, misread.at),
                Err(Flaw::malformed(judge.describe(misread).to_string())),
            ),
        })
    }

    /// Reads JSON whose last string may have lost its closing quote before the dialect's closing marker.
    pub(super) fn read_to_closer(
        &self,
        judge: &Judge<'a, 'c>,
        row: Option<&Row>,
        passage: Passage<'c>,
    ) -> Result<Result<Read<'a, 'c>, Misread>> {
        let read = |passage: Passage<'c>| {
            let mut leaning = Leaning::default();
            passage.read(judge, &mut leaning).map(|draft| Read { passage, draft, leaning })
        };
        let first = read(passage);
        match (&first, row) {
            (Err(Misread { stop: Stop::TooDeep, .. }), _) => Err(too_deep()),
            (Ok(Read { passage, draft, .. }), Some(row))
                if !self.is_pending && draft.cut.as_ref().is_some_and(|cut| cut.in_value) =>
            {
                self.budget.spend(draft.span.len());
                let end = self.end_of_broken(row, draft.span.start);
                // A marker with text behind it may as well be inside a string that was cut off.
                let ends_turn = self.closer_at(row, end).is_ok_and(|closer| {
                    self.text[closer.end..].trim_start().chars().next().is_none_or(|next| next == '<')
                });
                let second = ends_turn.then(|| read(passage.ending_at(end)).ok()).flatten();
                Ok(second.filter(|second| second.draft.cut.is_none()).map_or(first, Ok))
            }
            _ => Ok(first),
        }
    }
}
