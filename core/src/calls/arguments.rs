//! A call's arguments, however they were written, put through the recovery engine.

use std::borrow::Cow;
use std::ops::Range;

use super::CallOptions;
use super::body::{Context, Read};
use super::toolset::Tool;
use crate::json::{Document, Kind, NodeId, scan};
use crate::recover::read::{Draft, Misread, Opening, Setting, TextEnd, literal};
use crate::recover::{Guide, Judge, Leaning, Log, Passage, Rule, Source, recover_with};
use crate::schema::Types;
use crate::{Reading, Recovery, Repair, Result};

/// Arguments as they were found.
pub(super) enum Arguments<'a, 'c> {
    None,
    /// An object that has been read once already.
    Read(Box<Read<'a, 'c>>),
    /// An object inside an envelope.
    Json(Range<usize>),
    /// JSON text, and the string that held it.
    Text(String, Range<usize>),
    /// An envelope with the arguments beside the name, and where its own keys start.
    Lifted(Range<usize>, Vec<usize>),
    /// A Python literal, and the parameter that it is for.
    Positional(String, Range<usize>),
    Tagged(Vec<Parameter>),
}

pub(super) struct Parameter {
    pub(super) key: String,
    pub(super) key_span: Range<usize>,
    pub(super) written: Written,
}

/// A tagged value.
pub(super) enum Written {
    /// The markup says that it is a string, or that it is not.
    Text(Range<usize>),
    Json(Range<usize>),
    /// Only the schema can say.
    Untyped(Range<usize>),
    Nested(Vec<Parameter>),
}

impl<'a, 'c> Context<'a, 'c> {
    pub(super) fn recover_arguments(
        &self,
        tool: &'c Tool,
        arguments: Arguments<'a, 'c>,
        item_key: Option<&str>,
    ) -> Result<Recovery<'a>> {
        let judge = self.judge(Some(tool));
        let weigh = |source: &dyn Source<'a>| judge.settle(source);
        let whole = |bounds: Range<usize>, is_code: bool| Passage {
            bounds,
            opening: Opening::Value,
            setting: Setting { end: TextEnd::Deliberate, is_code, ..Setting::default() },
        };
        match arguments {
            Arguments::None => weigh(&Assembly { parameters: &[], item_key }),
            Arguments::Read(read) => {
                judge.explain(judge.weigh(&read.passage, read.draft, read.leaning, &judge.new_log())?)
            }
            Arguments::Json(span) => weigh(&whole(span, false)),
            Arguments::Lifted(span, own_keys) => {
                let has_brace = self.text[span.start..].starts_with(['{', '｛']);
                let opening = if has_brace { Opening::Value } else { Opening::Lost(Kind::Object) };
                weigh(&Lifted { envelope: Passage { opening, ..whole(span, false) }, own_keys })
            }
            Arguments::Positional(key, span) => weigh(&Positional { key, value: whole(span, true) }),
            Arguments::Tagged(parameters) => weigh(&Assembly { parameters: &parameters, item_key }),
            Arguments::Text(text, span) => {
                let mut recovery = recover_text(&text, tool, self.options)?.into_owned();
                if let Recovery::Resolved(reading) = &mut recovery {
                    move_places(&mut reading.repairs, &span);
                }
                Ok(recovery)
            }
        }
    }
}

/// For repairs that were made in another text than the one that places refer to.
pub(super) fn move_places(repairs: &mut [Repair], span: &Range<usize>) {
    for place in repairs.iter_mut().flat_map(|repair| &mut repair.places) {
        (place.start, place.end) = (span.start, span.end);
    }
}

/// Recovers arguments that are a text of their own. Providers send none at all for a call without any.
pub(super) fn recover_text<'t>(text: &'t str, tool: &Tool, options: &CallOptions) -> Result<Recovery<'t>> {
    let options = options.for_arguments(Some(tool));
    if !matches!(text.trim(), "" | "null" | "\"\"" | "[]") {
        return Ok(match recover_with(text, &options, tool.care)? {
            Recovery::Resolved(reading)
                if reading.repairs.is_empty() && text.trim_ascii() == reading.json =>
            {
                Recovery::Resolved(Reading { json: text.into(), ..reading })
            }
            recovery => recovery,
        });
    }
    Ok(match recover_with("{}", &options, tool.care)? {
        Recovery::Resolved(Reading { json, mut repairs }) => {
            move_places(&mut repairs, &(0..0));
            Recovery::Resolved(Reading { json: Cow::Owned(json.into_owned()), repairs })
        }
        unsettled => unsettled,
    })
}

struct Lifted<'c> {
    envelope: Passage<'c>,
    own_keys: Vec<usize>,
}

impl<'a> Source<'a> for Lifted<'_> {
    fn read(&self, judge: &Judge<'a, '_>, leaning: &mut Leaning) -> Result<Draft<'a>, Misread> {
        let mut draft = self.envelope.read(judge, leaning)?;
        let root = draft.document.root();
        let members =
            root.members().filter(|(key, _)| self.own_keys.binary_search(&key.span().start).is_err());
        let (root, children) =
            (root.id(), members.flat_map(|(key, value)| [key.id(), value.id()]).collect::<Vec<_>>());
        if !children.is_empty() {
            draft.log.note(Rule::Markup, draft.span.clone());
        }
        draft.document.set_children(root, children);
        Ok(Draft { is_json: false, ..draft })
    }
}

struct Positional<'c> {
    key: String,
    value: Passage<'c>,
}

impl<'a> Source<'a> for Positional<'_> {
    fn read(&self, judge: &Judge<'a, '_>, leaning: &mut Leaning) -> Result<Draft<'a>, Misread> {
        let mut draft = self.value.read(judge, leaning)?;
        let (root, key) =
            (draft.document.root().id(), draft.document.add_text(&self.key, draft.span.clone()));
        let value = draft.document.enclose(root, Kind::Object);
        draft.document.set_children(root, [key, value]);
        draft.log.note(Rule::Wrapped, draft.span.clone());
        Ok(Draft { is_json: false, ..draft })
    }
}

/// Tagged parameters, made into an object.
struct Assembly<'p> {
    parameters: &'p [Parameter],
    item_key: Option<&'p str>,
}

impl<'a> Source<'a> for Assembly<'_> {
    fn read(&self, judge: &Judge<'a, '_>, _: &mut Leaning) -> Result<Draft<'a>, Misread> {
        let mut document = Document::for_parts(judge.text);
        let root = self.container(judge.text, &mut document, self.parameters, Kind::Object, &judge.guide());
        document.set_root(root);
        let span = document.root().span();
        Ok(Draft { document, log: Log::new(judge.options.every_repair), span, cut: None, is_json: false })
    }
}

impl Assembly<'_> {
    fn container(
        &self,
        text: &str,
        document: &mut Document<'_>,
        parameters: &[Parameter],
        kind: Kind,
        guide: &Guide<'_>,
    ) -> NodeId {
        let start = parameters.first().map_or(0, |first| first.key_span.start.saturating_sub(1));
        let id = document.add(kind, text.floor_char_boundary(start)..text.floor_char_boundary(start));
        let mut children = document.refill(id);
        for Parameter { key, key_span, written } in parameters {
            if kind == Kind::Object {
                let key = document.add_text(key, key_span.clone());
                document.attach(&mut children, key);
            }
            let guide = if kind == Kind::Object { guide.member(key) } else { guide.item() };
            let value = self.value(text, document, written, &guide);
            document.attach(&mut children, value);
            document.set_end(id, document.value(value).span().end);
        }
        id
    }

    fn value(&self, text: &str, document: &mut Document<'_>, written: &Written, guide: &Guide<'_>) -> NodeId {
        let (span, is_json) = match written {
            Written::Nested(inner) => {
                let is_list = inner.iter().all(|element| Some(&*element.key) == self.item_key)
                    && !guide.declares(&inner[0].key);
                return self.container(
                    text,
                    document,
                    inner,
                    if is_list { Kind::Array } else { Kind::Object },
                    guide,
                );
            }
            Written::Text(span) => return document.add_text(&text[span.clone()], span.clone()),
            Written::Json(span) => (span, true),
            Written::Untyped(span) => (span, false),
        };
        let (raw, wanted) = (&text[span.clone()], guide.wanted_types());
        let wants_text = wanted.allows(Kind::String);
        if wanted == Types::STRING && !is_json {
            return document.add_text(raw, span.clone());
        }
        if let Some((kind, _)) = scan::unquoted_scalar(raw.as_bytes(), 0)
            .filter(|&(kind, end)| end == raw.len() && wanted.allows(kind))
        {
            return document.add(kind, span.clone());
        }
        let spelling = literal(raw.trim())
            .filter(|_| !["nil", "undefined"].contains(&raw.trim()))
            .map_or(raw, |(_, json)| json);
        let parsed = Document::parse(spelling).ok();
        let is_meant = |parsed: &Document<'_>| match parsed.root().kind() {
            Kind::String => is_json || !wants_text && wanted != Types::NONE,
            kind => !wants_text || wanted.allows(kind),
        };
        let empty = [Kind::Array, Kind::Object]
            .into_iter()
            .find(|&kind| self.item_key.is_some() && raw.is_empty() && !wants_text && wanted.allows(kind));
        match (parsed.filter(is_meant), empty) {
            (Some(parsed), _) => document.graft(parsed.root(), span),
            (_, Some(kind)) => document.add(kind, span.clone()),
            _ => document.add_text(raw, span.clone()),
        }
    }
}
