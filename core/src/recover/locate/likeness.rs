//! Whether what was read is meant as JSON at all, and as a value of the schema.

use std::ops::Range;

use super::Locator;
use super::prose::Rank;
use crate::json::{Document, Kind, Value};
use crate::recover::fit::resembles;
use crate::recover::read::Draft;
use crate::recover::reasoning;
use crate::recover::receipt::Rule;

impl Locator<'_, '_, '_> {
    /// Whether what was read is meant as JSON, and is no citation, placeholder or quotation in prose.
    pub(super) fn is_json(&self, draft: &Draft<'_>, rank: Rank) -> bool {
        let root = draft.document.root();
        let first = root.members().map(|(key, _)| key).chain(root.items()).next();
        let is_bare = |value: Value<'_>| {
            value.kind() == Kind::String && self.text[value.span()].starts_with(char::is_alphanumeric)
        };
        let stands_apart = rank != Rank::InSentence && rank != Rank::Mention;
        let has_several = root.items().nth(1).is_some();
        match (root.kind(), first) {
            (Kind::Object | Kind::Array, None) => {
                stands_apart
                    && (draft.cut.is_none()
                        || !self.text[draft.span.clone()].contains(' ')
                        || self.text[draft.span.clone()].contains('"'))
                    && self.line_ends_at(draft.span.end)
            }
            (Kind::Object, _) => {
                stands_apart
                    || root.members().any(|(key, value)| !is_bare(key) || !is_bare(value))
                    || resembles(root, &self.judge.guide(), 0)
            }
            (Kind::Array, Some(first)) if is_bare(first) => {
                stands_apart && has_several && self.line_ends_at(draft.span.end)
                    || has_several && self.judge.guide().wants(Kind::Array) && draft.cut.is_none()
            }
            (Kind::Array, Some(first)) => {
                let is_link = self.text[draft.span.end..].starts_with('(');
                // An interval, as in `[0, 1)`, runs on into the sentence.
                let runs_on = first.kind() == Kind::Number
                    && root.items().any(is_bare)
                    && (draft.cut.is_some() || draft.log.count(&[Rule::MissingBracket]) > 0);
                !is_link
                    && !runs_on
                    && (has_several
                        || first.kind() != Kind::Number
                        || stands_apart && self.line_ends_at(draft.span.end))
            }
            _ => {
                let is_mended = draft.cut.is_some() || draft.log.count(&[Rule::InnerQuote]) > 0;
                let holds_json = root.spelling().contains(['{', '[']);
                let wants_text = self.judge.guide().wants(Kind::String);
                !is_mended
                    || wants_text
                    || !holds_json && draft.cut.is_some() && self.judge.options.schema.is_none()
            }
        }
    }

    /// Whether it is a draft in reasoning that the prompt opened, and has run on over the closing marker. A marker
    /// in a string that plainly ends is only text.
    pub(super) fn runs_over_reasoning_end(&self, Draft { document, log, span, cut, .. }: &Draft<'_>) -> bool {
        let starts_text = span.start == self.start || self.fence.is_some_and(|(at, _)| at == self.start);
        let has_closer = |span: Range<usize>| reasoning::has_lone_closer(&self.text[span]);
        let is_unquoted = |value: Value<'_>| {
            let written = &self.text[value.span()];
            value.kind() == Kind::String
                && !(written.starts_with(['"', '\'']) && written.ends_with(&written[..1]))
        };
        !starts_text
            && self.reasoning.is_empty()
            && has_closer(span.clone())
            && (cut.is_some()
                || log.count(&[Rule::InnerQuote, Rule::ControlCharacter]) > 0
                || document
                    .ids()
                    .map(|id| document.value(id))
                    .any(|it| is_unquoted(it) && has_closer(it.span())))
    }

    fn line_ends_at(&self, at: usize) -> bool {
        self.text[at..]
            .trim_start_matches([' ', '\t', '\r', ';', '.'])
            .chars()
            .next()
            .is_none_or(|next| "\n`~<".contains(next))
    }

    pub(super) fn resembles_schema(&self, document: &Document<'_>) -> bool {
        let (guide, root) = (self.judge.guide(), document.root());
        let items = guide.item();
        let first_item = root.items().next();
        match root.kind() {
            _ if self.judge.options.schema.is_none() => true,
            Kind::Array if guide.wants(Kind::Array) => {
                !items.has_properties() || first_item.is_none_or(|item| resembles(item, &items, 0))
            }
            Kind::Object if !guide.has_properties() && !items.has_properties() => guide.wants(Kind::Object),
            // The schema itself, repeated back.
            Kind::Object
                if root.get("properties").is_some_and(|echo| {
                    echo.members()
                        .all(|(_, inner)| inner.get("type").is_some() && inner.get("value").is_none())
                }) && !guide.declares("properties") =>
            {
                false
            }
            kind => {
                resembles(root, &guide, 0)
                    || resembles(root, &items, 0)
                    || !root.is_container() && guide.wants(kind)
            }
        }
    }
}
