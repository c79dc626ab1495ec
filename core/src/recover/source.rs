//! Pieces of text that can be read more than once, each time leaning another way.

use std::ops::Range;

use super::doubt::Leaning;
use super::judge::Judge;
use super::read::{Draft, Misread, Opening, Reader, Setting, TextEnd};
use crate::json::{Document, scan};

/// A way to read a piece of text from its start, as often as there are doubts about it.
pub(crate) trait Source<'a> {
    fn read(&self, judge: &Judge<'a, '_>, leaning: &mut Leaning) -> Result<Draft<'a>, Misread>;
}

/// JSON that starts at some offset of the text.
#[derive(Clone, Debug)]
pub(crate) struct Passage<'s> {
    /// From where it starts to as far as it may reach.
    pub(crate) bounds: Range<usize>,
    pub(crate) opening: Opening,
    pub(crate) setting: Setting<'s>,
}

impl Passage<'_> {
    /// The same passage, known to end on purpose at `end`.
    pub(crate) fn ending_at(&self, end: usize) -> Self {
        let setting = Setting { end: TextEnd::Deliberate, ..self.setting };
        Self { bounds: self.bounds.start..end, opening: self.opening, setting }
    }
}

impl<'a> Source<'a> for Passage<'_> {
    fn read(&self, judge: &Judge<'a, '_>, leaning: &mut Leaning) -> Result<Draft<'a>, Misread> {
        let (text, start) = (&judge.text[..self.bounds.end], self.bounds.start);
        // Valid JSON is never open to the tolerant reader's opinions.
        if self.opening == Opening::Value && self.setting.raw_quote.is_none() {
            match Document::parse_at(text, start) {
                Ok(document) => {
                    let span = document.root().span();
                    if ends_quietly(text, &span) {
                        return Ok(Draft { document, log: judge.new_log(), span, cut: None, is_json: true });
                    }
                }
                Err(reached) => drop(judge.budget.spend((reached - start) / 4)),
            }
        }
        let setting =
            Setting { schema: judge.compiled().map(|schema| (schema, schema.root)), ..self.setting };
        Reader::new(text, start, setting, judge.budget, leaning, judge.new_log()).read(self.opening)
    }
}

/// Whether nothing after a valid value suggests that it ended too soon.
fn ends_quietly(text: &str, span: &Range<usize>) -> bool {
    let bytes = text.as_bytes();
    let next = scan::space_end(bytes, span.end);
    let is_container = matches!(bytes[span.start], b'{' | b'[');
    match bytes.get(next) {
        None | Some(b'`') => true,
        Some(b',' | b'}' | b']' | b'"' | b'\'' | b'\\') => false,
        Some(b'<' | b'{' | b'[') => is_container,
        Some(_) => is_container && bytes[span.end..next].contains(&b'\n'),
    }
}
