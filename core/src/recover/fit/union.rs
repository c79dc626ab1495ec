//! Subschemas that apply together, in alternatives or on a condition.

use super::Fitter;
use crate::json::{Kind, NodeId, Value};
use crate::matching::same_name;
use crate::recover::doubt::Doubt;
use crate::recover::receipt::{Log, Rule};
use crate::schema::{Compiled, Property, SchemaId};

/// What a value must fit, with `$ref` and `allOf` followed.
#[derive(Clone, Debug, Default)]
pub(super) struct Demands<'p> {
    /// The subschemas that the others come from.
    roots: Vec<SchemaId>,
    all: Vec<SchemaId>,
    /// The unions in which no branch is chosen yet.
    unions: Vec<&'p [SchemaId]>,
    /// The branches that were passed over although the value does not say which it means.
    rivals: Vec<SchemaId>,
    /// How many of `all` have had their conditions looked at.
    conditions_seen: usize,
}

impl<'p> Demands<'p> {
    pub(super) fn new(schema: &'p Compiled, roots: &[SchemaId]) -> Self {
        let mut demands = Self { roots: roots.to_vec(), ..Self::default() };
        roots.iter().for_each(|&root| demands.add(schema, root));
        demands
    }

    fn add(&mut self, schema: &'p Compiled, id: SchemaId) {
        if self.all.contains(&id) {
            return;
        }
        self.all.push(id);
        if let Some(rare) = &schema[id].rare {
            self.unions
                .extend([&rare.any_of[..], &rare.one_of[..]].into_iter().filter(|union| !union.is_empty()));
            rare.references.iter().chain(&rare.all_of).for_each(|&inner| self.add(schema, inner));
        }
    }
}

/// How a value's tags, the members with a `const` or an `enum`, stand to a branch. The best is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Affinity {
    OtherType,
    OtherTag,
    Untagged,
    SameTag,
}

/// A copy of a value that was fitted to one branch.
struct Trial {
    copy: NodeId,
    log: Log,
    cost: [u32; 3],
}

impl<'p> Fitter<'_, 'p> {
    pub(super) fn fit_branching(&mut self, id: NodeId, mut demands: Demands<'p>) {
        if let Some(union) = demands.unions.pop() {
            return self.fit_union(id, union, demands);
        }
        // A key that only a conditional subschema declares must not be dropped before that is applied.
        let pending = self.rares(&demands.all[demands.conditions_seen..]).flat_map(|rare| {
            [rare.then, rare.otherwise]
                .into_iter()
                .flatten()
                .chain(rare.dependent_schemas.iter().map(|&(_, schema)| schema))
        });
        let rivals: Vec<_> = demands.rivals.iter().copied().chain(pending).collect();
        self.fit_directly(id, &demands.all, &rivals);

        let unseen = std::mem::replace(&mut demands.conditions_seen, demands.all.len())..demands.all.len();
        for index in unseen {
            let Some(rare) = &self.schema[demands.all[index]].rare else { continue };
            let conditional = rare.condition.and_then(|condition| {
                if self.is_valid(id, &[condition]) { rare.then } else { rare.otherwise }
            });
            let is_present = |key| self.value(id).get(&self.schema.value(key).text()).is_some();
            let dependents =
                rare.dependent_schemas.iter().filter(|&&(key, _)| is_present(key)).map(|&(_, schema)| schema);
            conditional.into_iter().chain(dependents).for_each(|schema| demands.add(self.schema, schema));
        }
        let has_more = demands.all.len() > demands.conditions_seen;
        if has_more
            && self.budget.spend(self.value(id).span().len() / 8)
            && !self.is_valid(id, &demands.roots)
        {
            self.fit_branching(id, demands);
        }
    }

    fn fit_union(&mut self, id: NodeId, union: &[SchemaId], mut demands: Demands<'p>) {
        let value = self.value(id);
        let affinities: Vec<_> = union.iter().map(|&branch| self.affinity(value, branch)).collect();
        let best = affinities.iter().copied().max().unwrap_or(Affinity::OtherType);
        // A scalar is cheap to try everywhere, and may be a container in a string.
        let is_near = |affinity: Affinity| {
            affinity == best
                || !value.is_container()
                || best == Affinity::SameTag && affinity == Affinity::Untagged
        };
        let mut near: Vec<_> = union
            .iter()
            .zip(&affinities)
            .filter(|&(_, &affinity)| is_near(affinity))
            .map(|(&branch, _)| branch)
            .collect();
        if near.len() > 1
            && value.is_container()
            && self.budget.spend(value.span().len() / 8)
            && self.is_valid(id, &demands.roots)
        {
            near = near.into_iter().find(|&branch| self.is_valid(id, &[branch])).into_iter().collect();
        }
        // Trying each branch would take exponential time where unions nest.
        let mut complete = near.iter().copied().filter(|&branch| !self.lacks_required(id, branch));
        if let (Some(branch), None) = (complete.next(), complete.next())
            && self.declares_all(branch, id)
        {
            near = vec![branch];
        }
        if let [branch] = near[..] {
            demands.add(self.schema, branch);
            return self.fit_branching(id, demands);
        }
        demands.rivals.extend(&near);
        let mut trials: Vec<_> =
            near.iter().filter_map(|&branch| self.try_branch(id, branch, demands.clone())).collect();
        let least = trials.iter().map(|trial| trial.cost).min();
        let mut seen = Vec::new();
        trials.retain(|trial| Some(trial.cost) == least);
        if trials.len() > 1 {
            trials.retain(|trial| {
                let identity = self.value(trial.copy).identity();
                let is_new = !seen.contains(&identity);
                seen.push(identity);
                is_new
            });
        }
        if !trials.is_empty() {
            let Trial { copy, log, .. } =
                trials.swap_remove(self.leaning.choose(Doubt::Branch, trials.len()));
            self.document.overwrite(id, copy);
            self.log.absorb(&log);
        }
    }

    /// Whether an object lacks a key that a branch requires and has no default for.
    fn lacks_required(&self, id: NodeId, branch: SchemaId) -> bool {
        let properties = &self.schema[branch].properties;
        let is_due = |property: &Property| property.required && property.default.is_none();
        let given = self.value(id).members().filter_map(|(key, _)| properties.find_key(key, 0));
        given.filter(|&index| is_due(&properties.list[index])).count()
            < properties.list.iter().filter(|property| is_due(property)).count()
    }

    fn declares_all(&self, branch: SchemaId, id: NodeId) -> bool {
        let mut keys = self.value(id).members().map(|(key, _)| key).peekable();
        keys.peek().is_some() && keys.all(|key| self.schema[branch].properties.find_key(key, 0).is_some())
    }

    fn try_branch(&mut self, id: NodeId, branch: SchemaId, mut demands: Demands<'p>) -> Option<Trial> {
        let before = self.document.node_count();
        let copy = self.document.add_copy(id);
        if !self.budget.spend((self.document.node_count() - before) * 4) {
            return None;
        }
        let roots = demands.roots.clone();
        demands.add(self.schema, branch);
        let (fresh, objection) = (self.log.fresh(), self.objection.take());
        let outer_log = std::mem::replace(self.log, fresh);
        self.fit_branching(copy, demands);
        let log = std::mem::replace(self.log, outer_log);
        let is_objected = std::mem::replace(&mut self.objection, objection).is_some();
        if is_objected || !self.is_valid(copy, &[branch]) || !self.is_valid(copy, &roots) {
            self.document.truncate(before);
            return None;
        }
        let losses = log.count(&[Rule::DroppedKey, Rule::ConflictingKey]);
        let reshapings =
            log.count(&[Rule::Wrapped, Rule::Split, Rule::KeySpelling, Rule::EnumSpelling, Rule::MovedKey]);
        Some(Trial { copy, cost: [log.count(&[Rule::Invented]), losses, log.total() + reshapings], log })
    }

    fn affinity(&self, value: Value<'_>, branch: SchemaId) -> Affinity {
        let node = &self.schema[branch];
        if !self.types(&[branch]).allows(value.kind()) {
            return Affinity::OtherType;
        }
        let tags =
            value.members().filter(|(_, member)| !member.is_container()).filter_map(|(key, member)| {
                let property = &node.properties.list[node.properties.find(key.spelling_bytes(), 0)?];
                let choices = self.schema[property.schema]
                    .rare
                    .as_ref()?
                    .choices
                    .first()
                    .filter(|choices| choices.members.len() == 1)?;
                let tag = self.schema.value(choices.members[0]);
                let is_near = || {
                    tag.kind() == Kind::String && same_name(tag.spelling(), member.spelling())
                        || tag.spelling() == member.spelling()
                };
                Some(if choices.contains(member) || is_near() {
                    Affinity::SameTag
                } else {
                    Affinity::OtherTag
                })
            });
        tags.min().unwrap_or(Affinity::Untagged)
    }
}
