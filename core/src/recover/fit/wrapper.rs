//! Values inside something else: a string, a list of one, an envelope or an echo of the schema.

use super::Fitter;
use super::object::{Member, Object};
use crate::json::{Document, Kind, NodeId, Value};
use crate::matching::{Pick, same_name};
use crate::recover::duplicates;
use crate::recover::guide::Guide;
use crate::recover::read::{Opening, Reader, Setting, review_escapes};
use crate::recover::receipt::Rule;
use crate::schema::{SchemaId, Types};

/// Keys under which a payload is commonly found.
const WRAPPERS: &str = "arguments args parameters params input inputs action_input tool_input kwargs properties function \
    data result results response output answer final_answer value values payload body content json items options";

/// Keys that describe a payload and are no part of it.
const METADATA: &str = "name type id tool tool_name function function_name action call_id tool_call_id index role title \
    description required additionalProperties $schema $defs definitions status success ok";

/// Keys whose value is not what was asked for, even when it has the right shape.
const DECOYS: &str = "error errors exception example examples schema previous old before default not no except exclude skip ignore avoid without unless wrong bad invalid rejected excluded deleted removed denied declined failed discarded cancelled expired";

/// How many wrappers inside each other are looked through.
const MAX_LAYERS: usize = 4;

fn is_listed(list: &str, key: &str) -> bool {
    list.split_ascii_whitespace().any(|name| name.eq_ignore_ascii_case(key))
}

pub(super) fn is_wrapper_name(key: &str) -> bool {
    is_listed(WRAPPERS, key)
}

impl<'p> Fitter<'_, 'p> {
    /// Replaces a string by the array or object that is written in it.
    pub(super) fn unstring(&mut self, id: NodeId, types: Types) -> bool {
        let value = self.document.value(id);
        let Some(text) = value.as_str().filter(|_| {
            types.allows(Kind::Array) || types.allows(Kind::Object) || !types.allows(Kind::String)
        }) else {
            return false;
        };
        let (text, span) = (text.into_owned(), value.span());
        let json = strip_fence(&text);
        if !json.starts_with(['{', '[', '"'])
            || json.starts_with("[object ")
            || !self.budget.spend(json.len())
        {
            return false;
        }
        let mut log = self.log.fresh();
        let mut inner = match Document::parse(json) {
            Ok(document) => document,
            Err(_) => {
                let reader = Reader::new(json, 0, Setting::default(), self.budget, self.leaning, log);
                // Some servers send the same arguments twice in a row.
                let is_whole =
                    |end: usize| json[end..].trim().is_empty() || json[end..].trim() == json[..end].trim();
                let Some(draft) = reader
                    .read(Opening::Value)
                    .ok()
                    .filter(|draft| draft.cut.is_none() && is_whole(draft.span.end))
                else {
                    return false;
                };
                log = draft.log;
                draft.document
            }
        };
        review_escapes(json, 0..json.len(), &mut inner, self.leaning, &mut log);
        duplicates::settle_all(&mut inner, self.leaning, &mut log);
        let grafted = self.document.graft(inner.root(), &span);
        self.document.overwrite(id, grafted);
        self.log.absorb_at(log, &span);
        self.log.note(Rule::Stringified, span);
        true
    }

    /// Replaces a container of the wrong type by the one value that it holds.
    pub(super) fn unwrap_for(&mut self, id: NodeId, types: Types, schemas: &[SchemaId]) -> bool {
        let (value, guide) = (self.document.value(id), self.guide(schemas));
        let inner = match value.kind() {
            Kind::Array => only(value.items()).filter(|&item| {
                item.kind() != Kind::Null
                    && (self.list_property(schemas).is_none()
                        || item.kind() == Kind::Object && resembles(item, &guide, 0))
            }),
            Kind::Object if types.allows(Kind::Array) && is_indexed(value) => {
                let items: Vec<_> = value.members().map(|(_, item)| item.id()).collect();
                self.document.set_kind(id, Kind::Array);
                self.document.set_children(id, items);
                self.note(Rule::Type, id);
                return true;
            }
            Kind::Object if types.allows(Kind::Array) => {
                let items = guide.item();
                let is_list = |key: &str, value: Value<'_>| {
                    !items.declares(key) && (value.kind() == Kind::Array || value.spelling().starts_with('['))
                };
                payload(value, is_list).filter(|_| {
                    !items.wants(Kind::Object)
                        || items.has_properties()
                        || value.members().any(|(key, _)| is_wrapper_name(&key.text()))
                })
            }
            Kind::Object => {
                let own_key = self.parent.map(|parent| self.document.value(parent.key).text());
                let is_root = self.depth == 1;
                payload(value, |key, inner| {
                    let names_value = ["value", "text", "content"].contains(&key)
                        || own_key.as_ref().is_some_and(|own| same_name(own, key));
                    inner.kind() != Kind::Null && (names_value || is_root && !is_listed(METADATA, key))
                })
            }
            _ => None,
        };
        inner.map(Value::id).inspect(|&inner| self.replace_by(id, inner)).is_some()
    }

    /// Replaces an object that lacks the schema's keys by the value in it that has them.
    pub(super) fn unwrap_envelope(&mut self, object: &Object<'_, 'p>) -> bool {
        let holds_container = |member: &Member| {
            let value = self.value(member.value);
            !member.is_known && (value.is_container() || value.spelling().starts_with('{'))
        };
        if !object.members.iter().any(holds_container) {
            return false;
        }
        let (value, guide) = (self.document.value(object.id), self.guide(object.schemas));
        let is_empty_arguments = |key: &str, inner: Value<'_>| {
            ["arguments", "parameters", "args"].contains(&key)
                && inner.span().len() <= 4
                && self.licence.care != super::Care::Answer
        };
        let inner = payload(value, |key, inner| {
            let may_wrap = !guide.declares(key) && (self.may_guess() || is_wrapper_name(key));
            may_wrap && (resembles(inner, &guide, 0) || is_empty_arguments(key, inner))
        });
        // A declared key beside the payload is the envelope's own only if the payload has one too, as `name`
        // in a tool call, or if the envelope is plainly a call or an echo of the schema.
        let is_envelope = |inner: &Value<'_>| {
            let is_call = ["arguments", "parameters", "properties"]
                .iter()
                .any(|key| value.get(key).is_some_and(|found| found.id() == inner.id()));
            value.members().all(|(key, _)| {
                !guide.declares(&key.text())
                    || is_call && is_listed(METADATA, &key.text())
                    || inner.get(&key.text()).is_some() && is_listed(METADATA, &key.text())
            })
        };
        inner.filter(is_envelope).map(Value::id).inspect(|&inner| self.replace_by(object.id, inner)).is_some()
    }

    fn replace_by(&mut self, id: NodeId, inner: NodeId) {
        let wrapper = self.document.value(id);
        self.log.note(Rule::Unwrapped, wrapper.span());
        for (key, value) in wrapper.members().filter(|(_, value)| value.id() != inner) {
            self.log.note_member(Rule::DroppedKey, key.span().start..value.span().end, key.id());
        }
        self.document.overwrite(id, inner);
    }

    /// Puts an array under the one property of the schema that takes one.
    pub(super) fn wrap_in_object(&mut self, id: NodeId, types: Types, schemas: &[SchemaId]) -> bool {
        let is_list = types.allows(Kind::Object) && self.value(id).kind() == Kind::Array;
        let Some(name) = self.list_property(schemas).filter(|_| is_list) else { return false };
        self.note(Rule::Wrapped, id);
        let key = self.document.add_text(name, self.value(id).span());
        let list = self.document.enclose(id, Kind::Object);
        self.document.set_children(id, [key, list]);
        true
    }

    /// The schema's only property, or only required one, if that is a list.
    fn list_property(&self, schemas: &[SchemaId]) -> Option<&'p str> {
        let properties = self.nodes(schemas).flat_map(|node| &node.properties.list);
        let main =
            only(properties.clone()).or_else(|| only(properties.filter(|property| property.required)))?;
        self.guide(&[main.schema]).wants(Kind::Array).then_some(&main.name)
    }
}

fn only<T>(items: impl Iterator<Item = T>) -> Option<T> {
    match items.collect() {
        Pick::One(item) => Some(item),
        _ => None,
    }
}

/// The one member that `fits`, if it is the object's only one or the others only describe it.
fn payload<'v>(object: Value<'v>, fits: impl Fn(&str, Value<'v>) -> bool) -> Option<Value<'v>> {
    let (key, value) = only(object.members().filter(|(key, value)| fits(&key.text(), *value)))?;
    let name = key.text();
    let mut others = object.members().filter(|(other, _)| other.id() != key.id()).peekable();
    let is_alone = others.peek().is_none();
    let describes = |(key, value): (Value<'_>, Value<'_>)| {
        let reports_failure = value.as_bool() == Some(false) && ["success", "ok"].contains(&&*key.text())
            || ["error", "failed", "failure"].contains(&value.spelling());
        (is_listed(METADATA, &key.text()) || value.kind() == Kind::Null) && !reports_failure
    };
    (!is_listed(DECOYS, &name) && (is_alone || is_wrapper_name(&name) && others.all(describes)))
        .then_some(value)
}

/// Whether a value has a key of the schema, itself or inside further wrappers.
pub(in crate::recover) fn resembles(value: Value<'_>, guide: &Guide<'_>, layers: usize) -> bool {
    match value.kind() {
        _ if layers > MAX_LAYERS => false,
        Kind::Object => {
            value.members().take(64).any(|(key, _)| guide.declares(&key.text()))
                || payload(value, |_, inner| resembles(inner, guide, layers + 1)).is_some()
        }
        Kind::Array => only(value.items()).is_some_and(|item| resembles(item, guide, layers + 1)),
        Kind::String => {
            let text = value.text();
            let mut words = text.split(['"', '\'', '{', ',', ':', '\\']).take(64);
            text.trim_start().starts_with('{') && words.any(|word| guide.declares(word))
        }
        _ => false,
    }
}

/// Whether an object's keys are 0, 1, 2 and so on.
fn is_indexed(object: Value<'_>) -> bool {
    object.members().next().is_some()
        && object.members().enumerate().all(|(index, (key, _))| key.spelling().parse() == Ok(index))
}

fn strip_fence(text: &str) -> &str {
    let text = text.trim();
    let inner = text.strip_prefix("```").and_then(|inner| inner.strip_suffix("```"));
    inner.map_or(text, |inner| inner.trim_start_matches(char::is_alphabetic).trim())
}
