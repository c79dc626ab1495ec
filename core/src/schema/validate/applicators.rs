//! The keywords that apply other subschemas to the same value.

use super::{Flow, Marks, Seen, Stop, Validator};
use crate::ErrorCode;
use crate::json::{Kind, Value};
use crate::limits::MAX_UNEVALUATED_VISITS;
use crate::schema::messages::Fault;
use crate::schema::{Node, Rare, SchemaId};

impl Validator<'_> {
    /// Every keyword of a branching subschema but `type`.
    pub(super) fn branch(&mut self, node: &Node, value: Value<'_>, seen: Seen<'_>) -> Flow {
        let (Some(rare), None) = (&node.rare, &self.passed_limit) else { return Err(Stop) };
        if seen.is_some() {
            self.count_marking_visit()?;
        }
        let unevaluated = match value.kind() {
            Kind::Object => rare.unevaluated_properties,
            Kind::Array => rare.unevaluated_items,
            _ => None,
        };
        self.deeper(|this| match unevaluated {
            None => this.apply(node, rare, value, seen),
            Some(rest) => this.apply_with_rest(node, rare, value, rest, seen),
        })
    }

    #[inline(never)]
    fn apply_with_rest(
        &mut self,
        node: &Node,
        rare: &Rare,
        value: Value<'_>,
        rest: SchemaId,
        seen: Seen<'_>,
    ) -> Flow {
        let outer_visits = seen.is_none().then(|| std::mem::take(&mut self.marking_visits));
        let mut own = Marks::default();
        let flow = self.apply(node, rare, value, Some(&mut own));
        self.marking_visits = outer_visits.unwrap_or(self.marking_visits);
        flow?;
        self.unevaluated(node, value, rest, &mut own)?;
        if let Some(seen) = seen {
            seen.add_all(&own);
        }
        Ok(())
    }

    fn count_marking_visit(&mut self) -> Flow {
        self.marking_visits += 1;
        if self.marking_visits <= MAX_UNEVALUATED_VISITS + self.schema.nodes.len() {
            return Ok(());
        }
        let message = "too many subschemas bear on one unevaluatedProperties or unevaluatedItems";
        Err(self.give_up(ErrorCode::WorkLimit, message.into()))
    }

    fn apply(&mut self, node: &Node, rare: &Rare, value: Value<'_>, mut seen: Seen<'_>) -> Flow {
        // A bare union has nothing to say about a container's parts, and need not walk them.
        if node.speaks_of_parts(value.kind()) {
            self.own_keywords(node, value, seen.as_deref_mut())?;
        } else {
            self.constraints(node, rare, value)?;
        }
        for &id in rare.references.iter().chain(&rare.all_of) {
            self.check(id, value, seen.as_deref_mut())?;
        }
        // A refusal is explained by all the branches.
        let shown = rare
            .signs
            .as_ref()
            .filter(|_| !self.explaining)
            .and_then(|signs| signs.shown_by(value, rare.union()));
        if !rare.any_of.is_empty() {
            self.any_of(node, shown.as_ref().unwrap_or(&rare.any_of), value, seen.as_deref_mut())?;
        }
        if !rare.one_of.is_empty() {
            self.one_of(node, shown.as_ref().unwrap_or(&rare.one_of), value, seen.as_deref_mut())?;
        }
        if let Some(id) = rare.not.filter(|&id| self.fits(id, value, None)) {
            self.fail(node, value, Fault::Not(id))?;
        }
        if let Some(condition) = rare.condition {
            let holds = self.fits(condition, value, seen.as_deref_mut());
            let consequence = if holds { rare.then } else { rare.otherwise };
            self.check(consequence.unwrap_or(SchemaId::ANY), value, seen.as_deref_mut())?;
        }
        for &(key, id) in &rare.dependent_schemas {
            if has_key(value, self.schema.value(key)) {
                self.check(id, value, seen.as_deref_mut())?;
            }
        }
        Ok(())
    }

    fn any_of(&mut self, node: &Node, branches: &[SchemaId], value: Value<'_>, mut seen: Seen<'_>) -> Flow {
        let mut any = false;
        for &id in branches {
            any |= self.fits(id, value, seen.as_deref_mut());
            // Every branch that fits evaluates something, so with marks to make there is no short cut.
            if any && seen.is_none() {
                break;
            }
        }
        if any { Ok(()) } else { self.none_fits(node, "anyOf", branches, value, seen) }
    }

    fn one_of(&mut self, node: &Node, branches: &[SchemaId], value: Value<'_>, mut seen: Seen<'_>) -> Flow {
        let mut first = None;
        for (index, &id) in branches.iter().enumerate() {
            if self.fits(id, value, seen.as_deref_mut())
                && let Some(earlier) = first.replace(index)
            {
                return self.fail(node, value, Fault::SeveralFit(earlier, index));
            }
        }
        if first.is_some() { Ok(()) } else { self.none_fits(node, "oneOf", branches, value, seen) }
    }
}

pub(super) fn has_key(object: Value<'_>, name: Value<'_>) -> bool {
    let name = name.text_bytes();
    object.members().any(|(key, _)| key.text_bytes() == name)
}
