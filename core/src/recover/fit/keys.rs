//! Keys that are nearly right, or right but in the wrong object.

use super::object::{Member, Object};
use super::{Care, Fitter};
use crate::Problem;
use crate::json::{Kind, NodeId};
use crate::matching::{self, FoldedNames, Pick};
use crate::recover::doubt::Doubt;
use crate::recover::receipt::Rule;
use crate::schema::{Property, SchemaId};
use crate::sort::sort;

impl<'p> Fitter<'_, 'p> {
    /// Says whether a key now stands twice.
    pub(super) fn rename_keys(&mut self, object: &mut Object<'_, 'p>) -> bool {
        let is_closed = self.is_closed(object.schemas);
        // In a map, a key that is near a declared one is data like the rest.
        let is_map = self.nodes(object.schemas).any(|node| {
            node.additional.is_some_and(|schema| schema != SchemaId::NEVER && schema != SchemaId::ANY)
        });
        let mut has_repeats = false;
        let mut renamed: Vec<&str> = Vec::new();
        for member in object.members.iter_mut().filter(|member| !member.is_known) {
            match self.same_property(object.schemas, member.key) {
                Pick::One(property) if property.required || !is_map => {
                    let is_absent = self
                        .document
                        .value(object.id)
                        .members()
                        .all(|(key, _)| key.spelling_bytes() != property.name.as_bytes());
                    if is_absent || is_closed {
                        has_repeats |= !is_absent;
                        self.rename(member, property, Rule::KeyForm);
                        renamed.push(&property.name);
                    }
                }
                Pick::Tie => member.must_stay = true,
                _ => {}
            }
        }
        sort(&mut renamed);
        object.absent.retain(|property| renamed.binary_search(&&*property.name).is_err());
        for member in object.members.iter_mut().filter(|member| !member.is_known && !member.must_stay) {
            if object.absent.is_empty() || !self.budget.spend(object.absent.len()) {
                break;
            }
            if let Some(property) = self.mend_spelling(member, &object.absent, is_closed, is_map) {
                object.absent.retain(|other| other.name != property.name);
            }
        }
        has_repeats
    }

    fn is_closed(&self, schemas: &[SchemaId]) -> bool {
        let unevaluated = self.rares(schemas).map(|rare| rare.unevaluated_properties);
        self.nodes(schemas)
            .map(|node| node.additional)
            .chain(unevaluated)
            .any(|rest| rest == Some(SchemaId::NEVER))
    }

    /// The property that a key names, but for case and separators.
    fn same_property(&mut self, schemas: &[SchemaId], key: NodeId) -> Pick<&'p Property> {
        let text = self.document.value(key).text();
        let mut found = Pick::<&Property>::None;
        for &schema in schemas {
            let list = &self.schema[schema].properties.list;
            let names = || FoldedNames::new(list.iter().map(|property| &property.name).enumerate());
            let candidates = self.folded_names.entry(schema).or_insert_with(names).candidates(&text);
            for property in candidates
                .map(|index| &list[index])
                .filter(|property| matching::same_name(&text, &property.name))
            {
                found = match found {
                    Pick::One(earlier) if earlier.name != property.name => return Pick::Tie,
                    Pick::One(earlier) if earlier.required => found,
                    _ => Pick::One(property),
                };
            }
        }
        found
    }

    fn mend_spelling(
        &mut self,
        member: &mut Member,
        absent: &[&'p Property],
        is_closed: bool,
        is_map: bool,
    ) -> Option<&'p Property> {
        let key = self.document.value(member.key);
        let declared = absent.iter().filter(|property| {
            property.declared || absent.iter().all(|other| !other.declared || other.name != property.name)
        });
        let property =
            match matching::misspelled(&key.text(), declared.map(|&property| (property, &property.name))) {
                Pick::One(property) => property,
                Pick::Tie => {
                    member.must_stay = true;
                    return None;
                }
                Pick::None => return None,
            };
        let is_required = absent.iter().any(|other| other.required && other.name == property.name);
        let needs_mending = is_closed || is_required || self.licence.care != Care::Answer && !is_map;
        if needs_mending && self.may_guess() {
            self.rename(member, property, Rule::KeySpelling);
            return Some(property);
        }
        if needs_mending {
            member.must_stay = true;
            let message = format!("unknown property {:?}; did you mean {:?}?", key.text(), property.name);
            self.objection.get_or_insert((Problem::new("properties", message), key.span().start));
        }
        None
    }

    fn rename(&mut self, member: &mut Member, property: &Property, rule: Rule) {
        self.document.set_text(member.key, &property.name);
        self.note(rule, member.key);
        member.is_known = true;
    }

    /// Moves keys up out of an undeclared group, or down into the property that declares them.
    pub(super) fn move_misplaced_keys(&mut self, object: &mut Object<'_, 'p>) {
        let lacks_required = object.absent.iter().any(|property| property.required);
        if !self.may_guess()
            || object.members.iter().all(|member| member.is_known)
            || !lacks_required && !self.is_closed(object.schemas)
        {
            return;
        }
        self.hoist_groups(object);
        let holders = self.nodes(object.schemas).flat_map(|node| &node.properties.list);
        let holders: Vec<_> = holders
            .filter(|property| {
                self.schema[property.schema].types.allows(Kind::Object)
                    && self.guide(&[property.schema]).has_properties()
            })
            .collect();
        for index in (0..object.members.len()).filter(|_| !holders.is_empty()) {
            let member = object.members[index];
            let key = self.document.value(member.key).text().into_owned();
            let declaring = holders
                .iter()
                .filter(|holder| !member.is_known && self.guide(&[holder.schema]).declares(&key));
            if let Pick::One(holder) = declaring.collect() {
                self.sink(object, index, &key, holder);
            }
        }
        object.members.retain(|member| member.key != member.value);
    }

    /// `{"a": 1, "options": {"b": 2}}` where the schema has `a` and `b` side by side.
    fn hoist_groups(&mut self, object: &mut Object<'_, 'p>) {
        let mut index = 0;
        while let Some(&member) = object.members.get(index) {
            index += 1;
            let group = self.document.value(member.value);
            let name = self.document.value(member.key).text();
            let absent = |key: crate::json::Value<'_>| {
                object.absent.iter().find(|property| *property.name == key.text())
            };
            let is_group = !member.is_known
                && super::wrapper::is_wrapper_name(&name)
                && group.members().next().is_some();
            if !is_group || !group.members().all(|(key, _)| absent(key).is_some()) {
                continue;
            }
            let inner: Vec<_> = group
                .members()
                .map(|(key, value)| Member { key: key.id(), value: value.id(), is_known: true, ..member })
                .collect();
            object.absent.retain(|property| group.get(&property.name).is_none());
            inner.iter().for_each(|moved| self.note(Rule::MovedKey, moved.key));
            object.members.splice(index - 1..index, inner);
        }
    }

    /// Moves a member into the object under `holder`, and marks its old place by making its value its key.
    fn sink(&mut self, object: &mut Object<'_, 'p>, index: usize, key: &str, holder: &'p Property) {
        let member = object.members[index];
        let existing = object
            .members
            .iter()
            .position(|other| self.value(other.key).text() == *holder.name && other.key != other.value);
        let target = existing.map(|at| self.value(object.members[at].value));
        if target.is_some_and(|target| target.kind() != Kind::Object || target.get(key).is_some()) {
            return;
        }
        let is_new = target.is_none_or(|target| target.span() == self.value(object.id).span());
        let is_needed = holder.required && (is_new || self.guide(&[holder.schema]).requires(key));
        if !is_needed && (!self.is_closed(object.schemas) || self.leaning.departs(Doubt::Nesting)) {
            return;
        }
        let at = existing.unwrap_or_else(|| {
            let span = self.value(object.id).span();
            let (key, value) =
                (self.document.add_text(&holder.name, span.clone()), self.document.add(Kind::Object, span));
            object.members.push(Member { key, value, is_known: true, is_fitted: false, must_stay: false });
            object.absent.retain(|property| property.name != holder.name);
            object.members.len() - 1
        });
        let target = &mut object.members[at];
        target.is_fitted = false;
        let children = self.document.children(target.value);
        self.budget.spend(children.len());
        self.document.set_children(target.value, children.into_iter().chain([member.key, member.value]));
        self.note(Rule::MovedKey, member.key);
        object.members[index].value = member.key;
    }

    /// Whether the object around this one declares a key and lacks it: a brace may have been misplaced.
    pub(super) fn parent_takes(&mut self, key: NodeId) -> bool {
        let Some(parent) = self.parent else { return false };
        let (key, properties) = (self.document.value(key), &self.schema[parent.schema].properties);
        let property = properties.find(&key.text_bytes(), 0).map(|index| &properties.list[index]);
        let property = property.filter(|_| self.document.value(parent.object).get(&key.text()).is_none());
        property.is_some_and(|property| property.required || !self.leaning.departs(Doubt::Nesting))
    }

    /// Takes from each inner object the forbidden keys at its end that this one lacks.
    pub(super) fn adopt_orphans(&mut self, object: &mut Object<'_, 'p>) {
        let mut found = Vec::new();
        for index in 0..object.members.len() {
            let holder = object.members[index];
            if self.value(holder.value).kind() != Kind::Object {
                continue;
            }
            self.member_schemas(object.schemas, &holder, &mut found);
            let (guide, mut children) = (self.guide(&found), self.document.children(holder.value));
            let first_adopted = object.members.len();
            while let [_, .., key, value] = children[..] {
                let name = self.document.value(key).text();
                if guide.declares(&name)
                    || !guide.is_closed()
                    || object.absent.iter().all(|property| *property.name != name)
                {
                    break;
                }
                object.absent.retain(|property| *property.name != name);
                object.members.insert(
                    first_adopted,
                    Member { key, value, is_known: true, is_fitted: false, must_stay: false },
                );
                self.note(Rule::MovedKey, key);
                children.truncate(children.len() - 2);
            }
            self.document.set_children(holder.value, children);
        }
    }
}
