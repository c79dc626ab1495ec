//! Answers that do not start with a bracket: scalars, and containers that have lost their opening one.

use std::ops::Range;

use super::Locator;
use super::prose::Rank;
use crate::Result;
use crate::json::{Document, Kind, scan};
use crate::recover::doubt::Leaning;
use crate::recover::fence::Fence;
use crate::recover::judge::{Judge, Verdict};
use crate::recover::read::{Draft, Misread, Opening, closing_marker_len, grouped_number, scalar};
use crate::recover::receipt::Rule;
use crate::recover::source::Source;

impl Locator<'_, '_, '_> {
    /// Where an answer can start, it may be a string, or an object or array without its opening bracket.
    pub(super) fn try_without_bracket(&mut self) -> Result<()> {
        let at = scan::space_end(self.text.as_bytes(), self.at);
        let rest = &self.text[at..];
        if rest.starts_with(['{', '[', '<', '`']) || rest.is_empty() {
            return Ok(());
        }
        let line = &rest[..rest.floor_char_boundary(256)];
        let is_quoted = rest.starts_with(['"', '\'', '“']);
        let key = line
            .split_once([':', '：'])
            .map(|(key, _)| key.trim_end())
            .filter(|key| !key.contains(['\n', '{', '[', ',']));
        let has_lone_closer = |opener: u8, closer: u8| {
            let end = self
                .fence
                .and_then(|(_, fence)| fence.closer(self.text, at))
                .map_or(self.text.len(), |(end, _)| end);
            let region = &self.text.as_bytes()[at..end];
            self.judge.budget.spend(region.len() / 16);
            memchr::memchr_iter(closer, region).count() > memchr::memchr_iter(opener, region).count()
        };
        let is_whole_string = || is_quoted && Document::parse(self.text).is_ok();
        let is_member = key.is_some_and(|key| match is_quoted {
            true => {
                key.chars().count() > 2 && key.ends_with(['"', '\'', '”']) && key.matches('"').count() <= 2
            }
            false => {
                key.chars().all(|c| c.is_alphanumeric() || "_\"".contains(c)) && has_lone_closer(b'{', b'}')
            }
        });
        let wants_list = || self.judge.guide().wants(Kind::Array);
        let starts_item = is_quoted || rest.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        if at == scan::space_end(self.text.as_bytes(), self.start) && is_whole_string() {
            self.try_value(at, Opening::Value)?;
        } else if is_member {
            self.try_value(at, Opening::Lost(Kind::Object))?;
        } else if !(starts_item
            && wants_list()
            && has_lone_closer(b'[', b']')
            && self.try_value(at, Opening::Lost(Kind::Array))?)
            && is_quoted
        {
            self.try_value(at, Opening::Value)?;
        }
        Ok(())
    }

    /// The answer may be a word or a number.
    pub(super) fn try_scalar(&mut self, within: Range<usize>) -> Result<()> {
        let Some((span, is_labelled)) = stated_scalar(self.text, within) else { return Ok(()) };
        let guide = self.judge.guide();
        let word = &self.text[span.clone()];
        let wants = |kind: Kind| guide.wants(kind) || self.judge.options.schema.is_none() && !is_labelled;
        let is_valid_json = self.text[self.start..].trim_ascii() == word && Document::parse(word).is_ok();
        let scalar = match scalar(word) {
            Some((kind, json))
                if is_valid_json || wants(kind) || !is_labelled && guide.wants(Kind::String) =>
            {
                Scalar { span, kind, json: Some(json.into_owned()) }
            }
            _ if guide.constrains_text()
                || guide.wants(Kind::Boolean)
                || guide.wants(Kind::Number) && grouped_number(word, true).is_some() =>
            {
                Scalar { span, kind: Kind::String, json: None }
            }
            _ if guide.wants(Kind::String)
                && !is_labelled
                && word.chars().all(char::is_alphanumeric)
                && word.is_ascii() =>
            {
                Scalar { span, kind: Kind::String, json: None }
            }
            _ => return Ok(()),
        };
        let mut leaning = Leaning::default();
        if let Ok(draft) = scalar.read(self.judge, &mut leaning) {
            let verdict = self.judge.weigh(&scalar, draft, leaning, &self.framing(&scalar.span))?;
            self.shortlist.add(matches!(verdict, Verdict::Settled(_)), Rank::Example, verdict);
        }
        Ok(())
    }
}

/// The word or number that a text without brackets gives as its answer, as a range of `text`. A lone
/// word counts, and so does one after a label, or a number that ends the only statement about numbers.
fn stated_scalar(text: &str, within: Range<usize>) -> Option<(Range<usize>, bool)> {
    let mut inner = text[within].trim_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
    if let Some(fence) = Fence::at(inner, 0) {
        inner = inner[fence.end..].trim_end_matches(['`', '~']).trim();
    }
    while let Some(end) =
        inner.rfind('<').filter(|&at| closing_marker_len(&inner[at..]) == Some(inner.len() - at))
    {
        inner = inner[..end].trim_end();
        inner = inner
            .strip_prefix('<')
            .and_then(|tag| tag.split_once('>'))
            .map_or(inner, |(_, content)| content.trim());
    }
    let hedges =
        ["not", "n't", "no ", " or ", "maybe", "about", "if ", "error", "least", "most", "than", "?"];
    let label_end = [": ", "：", " is "]
        .iter()
        .filter_map(|separator| Some(inner.rfind(separator)? + separator.len()))
        .max();
    let label_end = label_end.filter(|&end| {
        let label = inner[..end].to_ascii_lowercase();
        end < 80
            && !label.contains(|c: char| c.is_ascii_digit() || c == '\n')
            && !hedges.iter().any(|hedge| label.contains(hedge))
    });
    let scalar = inner[label_end.unwrap_or(0)..]
        .trim_end_matches(['.', '。'])
        .trim_matches([' ', '*', '`'])
        .trim_end_matches('.');
    let start = scalar.as_ptr() as usize - text.as_ptr() as usize;
    (!scalar.is_empty() && scalar.len() <= 256 && !scalar.contains('\n'))
        .then_some((start..start + scalar.len(), label_end.is_some()))
}

/// A number, a literal or bare text that is the whole answer.
struct Scalar {
    span: Range<usize>,
    kind: Kind,
    /// The spelling of a number or a literal.
    json: Option<String>,
}

impl<'a> Source<'a> for Scalar {
    fn read(&self, judge: &Judge<'a, '_>, _: &mut Leaning) -> Result<Draft<'a>, Misread> {
        let (mut document, mut log, span) = (Document::over(judge.text), judge.new_log(), self.span.clone());
        let (id, written) = (document.add(self.kind, span.clone()), &judge.text[span.clone()]);
        document.set_root(id);
        match &self.json {
            Some(json) if json == written => {}
            Some(json) => {
                document.respell(id, self.kind, |out| out.push_str(json));
                log.note(Rule::Literal, span.clone());
            }
            None => {
                document.set_text(id, written);
                log.note(Rule::MissingQuote, span.clone());
            }
        }
        Ok(Draft { is_json: log.is_empty(), document, log, span, cut: None })
    }
}
