//! The keywords of objects and arrays.

use super::applicators::has_key;
use super::{Flow, Marks, Seen, Step, Validator};
use crate::json::Value;
use crate::schema::compiled::Bounds;
use crate::schema::messages::{Counted, Fault};
use crate::schema::names::Names;
use crate::schema::{Node, Rare, SchemaId};

impl Validator<'_> {
    /// Checks each member, every occurrence of a repeated key included, and then `required`.
    #[inline(never)]
    pub(super) fn members(&mut self, node: &Node, object: Value<'_>, mut seen: Seen<'_>) -> Flow {
        let properties = &node.properties;
        let mut present = Marks::default();
        let (mut missing, mut hint, mut covered) = (properties.required_count, 0, 0);
        for (position, (key, value)) in object.members().enumerate() {
            let mut evaluated = false;
            if let Some(index) = properties.find_key(key, hint) {
                let property = &properties.list[index];
                hint = index + 1;
                let is_new = present.insert(index);
                missing -= usize::from(property.required && is_new);
                covered += 2 * usize::from(is_new);
                evaluated = property.declared;
                if !self.plainly_fits(property.schema, value) {
                    self.member(node, "properties", property.schema, key, value)?;
                }
            }
            if let Some(rare) = &node.rare {
                evaluated |= self.member_by_pattern(node, rare, key, value)?;
            }
            if let (false, Some(additional)) = (evaluated, node.additional) {
                evaluated = true;
                self.has_map |= properties.list.is_empty();
                covered += 2 * usize::from(properties.list.is_empty());
                if !self.plainly_fits(additional, value) {
                    self.member(node, "additionalProperties", additional, key, value)?;
                }
            }
            if let (true, Some(seen)) = (evaluated, &mut seen) {
                seen.insert(position);
            }
            self.steps += 1;
        }
        self.cover(covered);
        if missing == 0 { Ok(()) } else { self.fail_required(node, object, &present) }
    }

    #[inline(never)]
    fn member(
        &mut self,
        node: &Node,
        keyword: &'static str,
        id: SchemaId,
        key: Value<'_>,
        value: Value<'_>,
    ) -> Flow {
        match id {
            SchemaId::NEVER => self.fail_at(node, key, Step::Key(key), Fault::Forbidden(keyword)),
            _ => self.part(id, value, Step::Key(key)),
        }
    }

    /// `propertyNames` and `patternProperties`. Says whether a pattern matched.
    #[inline(never)]
    fn member_by_pattern(
        &mut self,
        node: &Node,
        rare: &Rare,
        key: Value<'_>,
        value: Value<'_>,
    ) -> Result<bool, super::Stop> {
        if let Some(names) = rare.property_names {
            let before = self.problems.len();
            let flow = self.member(node, "propertyNames", names, key, key);
            for (_, problem) in &mut self.problems[before..] {
                problem.message.insert_str(0, "in the property's name: ");
            }
            flow?;
        }
        let mut matched = false;
        for &(pattern, id) in &rare.pattern_properties {
            if self.matches(pattern, &key.text()) {
                matched = true;
                self.member(node, "patternProperties", id, key, value)?;
            }
        }
        Ok(matched)
    }

    #[inline(never)]
    fn fail_required(&mut self, node: &Node, object: Value<'_>, present: &Marks) -> Flow {
        let indexed = node.properties.list.iter().enumerate();
        let mut missing = indexed.filter(|(index, property)| property.required && !present.contains(*index));
        missing.try_for_each(|(_, property)| self.fail(node, object, Fault::Missing(property)))
    }

    /// The keywords that look only at an object's keys.
    #[inline(never)]
    pub(super) fn object_constraints(&mut self, node: &Node, rare: &Rare, object: Value<'_>) -> Flow {
        if rare.property_count != Bounds::OPEN {
            self.count(
                node,
                object,
                Counted::Properties,
                rare.property_count,
                object.distinct_members().len(),
            )?;
        }
        for &(key, names) in &rare.dependent_required {
            let (key, names) = (self.schema.value(key), self.schema.value(names));
            if has_key(object, key) {
                for name in names.items().filter(|&name| !has_key(object, name)) {
                    self.fail(node, object, Fault::Dependency { key, name })?;
                }
            }
        }
        Ok(())
    }

    #[inline(never)]
    pub(super) fn items(&mut self, node: &Node, array: Value<'_>, mut seen: Seen<'_>) -> Flow {
        let prefix = node.rare.as_ref().map_or(&[][..], |rare| &rare.prefix_items);
        for (index, item) in array.items().enumerate() {
            let Some(id) = prefix.get(index).copied().or(node.items) else { break };
            if let Some(seen) = &mut seen {
                seen.insert(index);
            }
            if !self.plainly_fits(id, item) {
                self.item(node, if index < prefix.len() { "prefixItems" } else { "items" }, id, index, item)?;
            }
            self.cover(1);
            self.steps += 1;
        }
        match node.rare.as_deref() {
            Some(rare @ &Rare { contains: Some(id), .. }) => self.contains(node, rare, id, array, seen),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn item(
        &mut self,
        node: &Node,
        keyword: &'static str,
        id: SchemaId,
        index: usize,
        item: Value<'_>,
    ) -> Flow {
        match id {
            SchemaId::NEVER => self.fail_at(node, item, Step::Index(index), Fault::ExtraItem(keyword)),
            _ => self.part(id, item, Step::Index(index)),
        }
    }

    #[inline(never)]
    fn contains(
        &mut self,
        node: &Node,
        rare: &Rare,
        id: SchemaId,
        array: Value<'_>,
        mut seen: Seen<'_>,
    ) -> Flow {
        let mut count = 0;
        for (index, item) in array.items().enumerate() {
            if self.fits(id, item, None) {
                count += 1;
                if let Some(seen) = &mut seen {
                    seen.insert(index);
                }
            }
        }
        let bounds =
            Bounds { min: rare.min_contains.unwrap_or(1), max: rare.max_contains.unwrap_or(u32::MAX) };
        self.count(node, array, Counted::Matches(id), bounds, count)
    }

    /// The keywords that look at an array as a whole.
    #[inline(never)]
    pub(super) fn array_constraints(&mut self, node: &Node, rare: &Rare, array: Value<'_>) -> Flow {
        if rare.item_count != Bounds::OPEN {
            self.count(node, array, Counted::Items, rare.item_count, array.items().count())?;
        }
        if !rare.unique_items {
            return Ok(());
        }
        let mut identities = Names::default();
        for (item, count) in array.items().zip(1_usize..) {
            self.steps += 1;
            identities.push_with(|out| item.write_identity(out));
            // Looking now and then keeps a huge array of the same few items from filling memory.
            if count >= 1 << 12 && count.is_power_of_two() && identities.first_repeat().is_some() {
                break;
            }
        }
        identities
            .first_repeat()
            .map_or(Ok(()), |(first, second)| self.fail(node, array, Fault::Repeat(first, second)))
    }

    /// Applies `rest` to each member or item that is not marked yet, and marks it.
    pub(super) fn unevaluated(
        &mut self,
        node: &Node,
        container: Value<'_>,
        rest: SchemaId,
        marks: &mut Marks,
    ) -> Flow {
        for (_, (key, value)) in container.members().enumerate().filter(|&(at, _)| marks.insert(at)) {
            self.member(node, "unevaluatedProperties", rest, key, value)?;
        }
        for (index, item) in container.items().enumerate().filter(|&(at, _)| marks.insert(at)) {
            self.item(node, "unevaluatedItems", rest, index, item)?;
        }
        Ok(())
    }
}
