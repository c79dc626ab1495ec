//! Objects: each member to its schema, then nulls, forbidden keys and defaults.

use super::{Care, Fitter, Parent};
use crate::json::{Kind, NodeId};
use crate::recover::duplicates;
use crate::recover::receipt::Rule;
use crate::schema::{Form, Property, SchemaId};

#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub(super) key: NodeId,
    pub(super) value: NodeId,
    /// Some subschema names the key, or has a pattern for it.
    pub(super) is_known: bool,
    pub(super) is_fitted: bool,
    /// It may have been meant as a declared key, so dropping it would lose what was asked for.
    pub(super) must_stay: bool,
}

/// An object that is being rearranged.
pub(super) struct Object<'i, 'p> {
    pub(super) id: NodeId,
    pub(super) schemas: &'i [SchemaId],
    pub(super) members: Vec<Member>,
    /// The properties that it lacks.
    pub(super) absent: Vec<&'p Property>,
}

impl<'p> Fitter<'_, 'p> {
    pub(super) fn fit_object(&mut self, id: NodeId, schemas: &[SchemaId], rivals: &[SchemaId]) {
        let parent = self.parent;
        let had_orphans = std::mem::take(&mut self.has_orphans);
        let outcome = match *schemas {
            [only] if self.schema[only].form != Form::Branching => self.fit_declared_members(id, only),
            _ => Err(0),
        };
        self.parent = parent;
        let leaves_orphans = outcome.err().is_some_and(|fitted| self.rearrange(id, schemas, rivals, fitted));
        self.has_orphans = had_orphans || leaves_orphans;
    }

    /// The common case, in which every key is declared and none is missing. Otherwise the error is the
    /// number of members that were fitted before that showed.
    #[inline]
    fn fit_declared_members(&mut self, object: NodeId, schema: SchemaId) -> Result<(), usize> {
        let properties = &self.schema[schema].properties;
        let (mut fitted, mut required, mut hint) = (0, 0, 0);
        let mut next = self.document.first_child(object);
        while let Some((key, value)) = next.and_then(|key| Some((key, self.document.next_sibling(key)?))) {
            let index = properties.find(self.value(key).spelling_bytes(), hint).ok_or(fitted)?;
            let property = &properties.list[index];
            let is_doubtful_null =
                self.value(value).kind() == Kind::Null && !self.is_valid(value, &[property.schema]);
            if !property.declared || is_doubtful_null || self.value(key).is_escaped() {
                return Err(fitted);
            }
            self.parent = Some(Parent { object, schema, key });
            self.fit(value, property.schema);
            (fitted, required, hint) = (fitted + 1, required + usize::from(property.required), index + 1);
            next = self.document.next_sibling(value);
        }
        if required == properties.required_count && !self.has_orphans { Ok(()) } else { Err(fitted) }
    }

    /// Says whether a forbidden key is left for the parent.
    fn rearrange(&mut self, id: NodeId, schemas: &[SchemaId], rivals: &[SchemaId], fitted: usize) -> bool {
        let mut object = self.survey(id, schemas, fitted);
        if object.members.iter().any(|member| !member.is_known) {
            if self.unwrap_envelope(&object) {
                self.fit_directly(id, schemas, rivals);
                return false;
            }
            let has_repeats = self.rename_keys(&mut object);
            self.move_misplaced_keys(&mut object);
            if has_repeats {
                self.store(&object);
                duplicates::settle(self.document, id, self.leaning, self.log);
                let mut kept = self.document.children(id).into_iter().step_by(2).peekable();
                object.members.retain(|member| kept.next_if_eq(&member.key).is_some());
            }
        }
        self.fit_members(&mut object);
        if std::mem::take(&mut self.has_orphans) {
            self.adopt_orphans(&mut object);
            self.fit_members(&mut object);
        }
        let leaves_orphans = self.drop_forbidden(&mut object, rivals);
        self.supply_missing(&mut object);
        self.store(&object);
        leaves_orphans
    }

    fn survey<'i>(&mut self, id: NodeId, schemas: &'i [SchemaId], fitted: usize) -> Object<'i, 'p> {
        let value = self.document.value(id);
        let member =
            |(index, (key, value)): (usize, (crate::json::Value<'_>, crate::json::Value<'_>))| Member {
                key: key.id(),
                value: value.id(),
                is_known: false,
                is_fitted: index < fitted,
                must_stay: false,
            };
        let mut members = Vec::with_capacity(8);
        members.extend(value.members().enumerate().map(member));
        let mut absent = Vec::new();
        for node in self.nodes(schemas) {
            let mut lacking: Vec<_> = node.properties.list.iter().map(Some).collect();
            for (hint, member) in members.iter_mut().enumerate() {
                let key = self.document.value(member.key);
                if let Some(index) = node.properties.find(&key.text_bytes(), hint) {
                    (member.is_known, lacking[index]) = (true, None);
                }
                let mut patterns = node.rare.iter().flat_map(|rare| &rare.pattern_properties);
                member.is_known |= patterns.any(|&(pattern, _)| self.validator.matches(pattern, &key.text()));
            }
            self.budget.spend(lacking.len() / 16);
            absent.extend(lacking.into_iter().flatten());
        }
        Object { id, schemas, members, absent }
    }

    pub(super) fn store(&mut self, object: &Object<'_, '_>) {
        self.document
            .set_children(object.id, object.members.iter().flat_map(|member| [member.key, member.value]));
    }

    /// Collects the subschemas for a key's value, and says whether the key is required.
    pub(super) fn member_schemas(
        &mut self,
        schemas: &[SchemaId],
        member: &Member,
        found: &mut Vec<SchemaId>,
    ) -> bool {
        found.clear();
        let key = self.document.value(member.key);
        let mut is_required = false;
        for node in self.nodes(schemas) {
            let before = found.len();
            let property =
                node.properties.find(&key.text_bytes(), 0).map(|index| &node.properties.list[index]);
            is_required |= property.is_some_and(|property| property.required);
            found.extend(property.filter(|property| property.declared).map(|property| property.schema));
            let patterns = node.rare.iter().flat_map(|rare| &rare.pattern_properties);
            found.extend(
                patterns
                    .filter(|&&(pattern, _)| self.validator.matches(pattern, &key.text()))
                    .map(|&(_, schema)| schema),
            );
            found.extend(node.additional.filter(|_| found.len() == before));
        }
        if found.is_empty() {
            found.extend(self.rares(schemas).filter_map(|rare| rare.unevaluated_properties));
        }
        is_required
    }

    fn fit_members(&mut self, object: &mut Object<'_, 'p>) {
        let (parent, mut found) = (self.parent, Vec::new());
        let schemas = object.schemas;
        let schema = schemas.iter().copied().find(|&schema| !self.schema[schema].properties.list.is_empty());
        let mut members = std::mem::take(&mut object.members);
        members.retain_mut(|member| {
            if std::mem::replace(&mut member.is_fitted, true) {
                return true;
            }
            let is_required = self.member_schemas(schemas, member, &mut found);
            if found.contains(&SchemaId::NEVER) {
                return true;
            }
            self.parent = schema.map(|schema| Parent { object: object.id, schema, key: member.key });
            self.fit_all(member.value, &found);
            let is_dropped = !is_required
                && self.value(member.value).kind() == Kind::Null
                && !self.is_valid(member.value, &found);
            if is_dropped {
                self.note_dropped(Rule::DroppedNull, member);
            }
            !is_dropped
        });
        (object.members, self.parent) = (members, parent);
    }

    pub(super) fn note_dropped(&mut self, rule: Rule, member: &Member) {
        let (start, end) = (self.value(member.key).span().start, self.value(member.value).span().end);
        self.log.note_member(rule, start..end.max(start), member.key);
    }

    /// Says whether a forbidden key is left for the parent.
    fn drop_forbidden(&mut self, object: &mut Object<'_, 'p>, rivals: &[SchemaId]) -> bool {
        // An object with none of the schema's keys is something else, such as an error message.
        let is_recognised = object.members.iter().any(|member| member.is_known);
        let has_properties = self.nodes(object.schemas).any(|node| !node.properties.list.is_empty());
        let may_drop_values =
            self.may_guess() && (is_recognised || !has_properties && self.licence.care == Care::ReadOnly);
        let is_branching = self.nodes(object.schemas).any(|node| node.form == Form::Branching);
        let (schemas, mut found, mut leaves_orphans) = (object.schemas, Vec::new(), false);
        let mut members = std::mem::take(&mut object.members);
        let trailing = members.iter().rposition(|member| member.is_known).map_or(0, |last| last + 1);
        let mut index = 0;
        members.retain(|member| {
            index += 1;
            if member.is_known && !is_branching && self.is_declared_plainly(schemas, member) {
                return true;
            }
            let is_required = self.member_schemas(schemas, member, &mut found);
            let is_null = self.value(member.value).kind() == Kind::Null;
            let mut names = self.rares(schemas).filter_map(|rare| rare.property_names);
            let is_forbidden = found.contains(&SchemaId::NEVER)
                || names.any(|names| !self.is_valid(member.key, &[names])) && is_null;
            if !is_forbidden || is_required || !is_null && (member.must_stay || !may_drop_values) {
                return true;
            }
            let key = self.document.value(member.key).text();
            let is_wanted_elsewhere = is_branching && !member.is_known && self.guide(rivals).declares(&key);
            if is_wanted_elsewhere && !is_null {
                return true;
            }
            if index > trailing && !is_null && self.parent_takes(member.key) {
                leaves_orphans = true;
                return true;
            }
            self.note_dropped(Rule::DroppedKey, member);
            false
        });
        object.members = members;
        leaves_orphans
    }

    fn is_declared_plainly(&self, schemas: &[SchemaId], member: &Member) -> bool {
        let &[only] = schemas else { return false };
        let properties = &self.schema[only].properties;
        let found = properties.find(self.value(member.key).spelling_bytes(), 0);
        found.is_some_and(|index| properties.list[index].schema != SchemaId::NEVER)
    }

    fn supply_missing(&mut self, object: &mut Object<'_, 'p>) {
        if self.licence.is_cut {
            return;
        }
        // Defaults beside nothing but foreign keys would make an answer of anything, and beside a near
        // miss of their own key they would overrule it.
        let is_foreign = |member: &Member| !member.is_known;
        let may_default = (object.members.is_empty() || !object.members.iter().all(is_foreign))
            && !object.members.iter().any(|member| member.must_stay);
        let span = self.value(object.id).span();
        let mut supplied: Vec<&str> = Vec::new();
        for property in object.absent.iter().filter(|property| property.required) {
            let declarations = object
                .absent
                .iter()
                .filter(|other| object.schemas.len() > 1 && other.name == property.name)
                .chain([property]);
            let default = declarations
                .clone()
                .find_map(|property| property.default)
                .map(|default| self.schema.value(default));
            let schemas: Vec<_> = declarations.map(|property| property.schema).collect();
            if object.schemas.len() > 1 && supplied.contains(&&*property.name) {
                continue;
            }
            let (rule, value) = match default.filter(|&default| {
                may_default && schemas.iter().all(|&schema| self.validator.is_valid(schema, default))
            }) {
                Some(default) => (Rule::Default, self.document.graft(default, &span)),
                None if self.licence.may_invent => match self.invent(&schemas, &span) {
                    Some(value) => (Rule::Invented, value),
                    None => continue,
                },
                None => continue,
            };
            let key = self.document.add_text(&property.name, span.clone());
            self.log.note_member(rule, span.clone(), key);
            object.members.push(Member { key, value, is_known: true, is_fitted: true, must_stay: false });
            supplied.push(&property.name);
        }
    }
}
