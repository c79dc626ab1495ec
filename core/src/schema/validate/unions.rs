//! Explaining a value that fits no branch of a union. Listing the faults of every branch would bury the
//! one that matters, so this finds the branch that was meant.

use super::{Flow, Seen, Step, Stop, Validator};
use crate::json::{Kind, Value};
use crate::schema::messages::Fault;
use crate::schema::{Compiled, Constant, Node, SchemaId, Types};

/// How many subschemas are looked through to size up one branch.
const MAX_LOOKED_THROUGH: usize = 32;

impl Validator<'_> {
    #[inline]
    pub(super) fn none_fits(
        &mut self,
        node: &Node,
        keyword: &'static str,
        branches: &[SchemaId],
        value: Value<'_>,
        seen: Seen<'_>,
    ) -> Flow {
        if !self.explaining {
            return Err(Stop);
        }
        let closest = self.explain_union(node, keyword, branches, value)?;
        closest.map_or(Ok(()), |id| self.check(id, value, seen))
    }

    /// Says what can be said of the union itself, and gives the branch whose own problems should follow.
    #[cold]
    fn explain_union(
        &mut self,
        node: &Node,
        keyword: &'static str,
        branches: &[SchemaId],
        value: Value<'_>,
    ) -> Result<Option<SchemaId>, Stop> {
        let schema = self.schema;
        let of_its_type: Vec<_> =
            branches.iter().copied().filter(|&id| types_of(schema, id).admits(value)).collect();
        if let Some(members) = all_choices(schema, branches) {
            return self.fail(node, value, Fault::Choices(keyword, &members)).map(|()| None);
        }
        if of_its_type.is_empty() {
            let types = branches.iter().fold(Types::NONE, |types, &id| types | types_of(schema, id));
            return self.fail(node, value, Fault::UnionType(keyword, types)).map(|()| None);
        }
        if let [only] = of_its_type[..] {
            return Ok(Some(only));
        }
        let mut tagged = of_its_type;
        for (key, tag) in value.members().filter(|(_, tag)| !tag.is_container()) {
            let declared: Option<Vec<_>> = tagged.iter().map(|&id| property(schema, id, key)).collect();
            let Some(declared) = declared else { continue };
            let Some(members) = all_choices(schema, &declared) else { continue };
            let mut declared = declared.into_iter();
            tagged.retain(|_| declared.next().is_some_and(|id| self.fits(id, tag, None)));
            match tagged[..] {
                [] => {
                    return self
                        .fail_at(node, tag, Step::Key(key), Fault::Choices(keyword, &members))
                        .map(|()| None);
                }
                [only] => return Ok(Some(only)),
                _ => {}
            }
        }
        let closest = tagged.into_iter().min_by_key(|&id| self.distance(id, value));
        let index = branches.iter().position(|&id| Some(id) == closest).unwrap_or(0);
        self.fail(node, value, Fault::NoneFits { keyword, count: branches.len(), closest: index })?;
        Ok(closest)
    }

    /// Roughly how far a value is from a branch: missing properties count against it, and known ones for it.
    fn distance(&mut self, branch: SchemaId, value: Value<'_>) -> isize {
        let mut distance = 0;
        for node in conjuncts(self.schema, branch) {
            if value.kind() == Kind::Object {
                distance += node.properties.required_count as isize;
            }
            for (key, member) in value.members() {
                let Some(index) = node.properties.find_key(key, 0) else { continue };
                let property = &node.properties.list[index];
                distance -= 1
                    + isize::from(property.required)
                    + isize::from(self.fits(property.schema, member, None));
            }
            if let Some((id, first)) = node.items.zip(value.items().next()) {
                distance -= isize::from(self.fits(id, first, None));
            }
        }
        distance
    }
}

/// A subschema and those that always apply with it.
fn conjuncts(schema: &Compiled, id: SchemaId) -> Vec<&Node> {
    let mut nodes = vec![&schema[id]];
    for at in 0..MAX_LOOKED_THROUGH {
        let Some(&node) = nodes.get(at) else { break };
        let parts = node.rare.iter().flat_map(|rare| rare.references.iter().chain(&rare.all_of));
        nodes.extend(parts.map(|&id| &schema[id]));
    }
    nodes
}

fn types_of(schema: &Compiled, id: SchemaId) -> Types {
    let mut types = Types::ALL;
    for node in conjuncts(schema, id) {
        types = types & node.types;
        let Some(rare) = &node.rare else { continue };
        types = rare.choices.iter().fold(types, |types, choices| types & choices.types);
        for union in [&rare.any_of, &rare.one_of].into_iter().filter(|union| !union.is_empty()) {
            types = types & union.iter().fold(Types::NONE, |types, &id| types | schema[id].types);
        }
    }
    types
}

fn property(schema: &Compiled, branch: SchemaId, key: Value<'_>) -> Option<SchemaId> {
    conjuncts(schema, branch).into_iter().find_map(|node| {
        let property = &node.properties.list[node.properties.find_key(key, 0)?];
        property.declared.then_some(property.schema)
    })
}

/// All that the subschemas allow, if each of them lists its values.
fn all_choices(schema: &Compiled, ids: &[SchemaId]) -> Option<Vec<Constant>> {
    let mut members = Vec::new();
    for &id in ids {
        members.extend(&schema[id].rare.as_ref()?.choices.first()?.members);
    }
    Some(members)
}
