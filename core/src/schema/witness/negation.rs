//! The ways in which a value can break a subschema. Every value that breaks it takes one of them.

use super::Goal;
use super::case::{ANYTHING, Fact, Ways, breaks, count_of, fits};
use crate::json::Kind;
use crate::schema::compiled::{Bounds, NumberTest};
use crate::schema::{Compiled, Rare, SchemaId, Types};

fn is<'s>(types: Types) -> Fact<'s> {
    Fact::Goal(Goal::Is(types))
}

pub(super) fn ways_to_break(schema: &Compiled, id: SchemaId) -> Ways<'_> {
    let node = &schema[id];
    let mut ways = Ways::new();
    ways.extend((node.types != Types::ALL).then(|| vec![is(Types::ALL.without(node.types))]));
    for property in &node.properties.list {
        let name = || (&*property.name).into();
        ways.extend(property.required.then(|| vec![is(Types::OBJECT), Fact::Lacks(name())]));
        ways.extend(property.declared.then(|| vec![Fact::Has(name(), Goal::Breaks(property.schema))]));
    }
    ways.extend(node.additional.map(|id| vec![Fact::HasSome(ANYTHING, Goal::Breaks(id))]));
    let first_item = node.rare.as_ref().map_or(0, |rare| rare.prefix_items.len());
    ways.extend(node.items.map(|id| vec![Fact::Item(first_item, Goal::Breaks(id)), Fact::Narrowed]));
    if let Some(rare) = node.rare.as_deref() {
        break_constraints(rare, &mut ways);
        break_parts(schema, rare, &mut ways);
        break_applicators(rare, &mut ways);
    }
    ways
}

fn break_constraints<'s>(rare: &'s Rare, ways: &mut Ways<'s>) {
    // Nothing follows from being none of some values, so the validator alone sees to it.
    ways.extend((!rare.choices.is_empty()).then(Vec::new));
    ways.extend((rare.pattern.is_some() || rare.format_check.is_some()).then(|| vec![is(Types::STRING)]));
    for rule in &rare.number_rules {
        let opposite = |test| vec![Fact::Number(test, &rule.operand)];
        ways.push(match rule.test {
            NumberTest::Minimum => opposite(NumberTest::ExclusiveMaximum),
            NumberTest::Maximum => opposite(NumberTest::ExclusiveMinimum),
            NumberTest::ExclusiveMinimum => opposite(NumberTest::Maximum),
            NumberTest::ExclusiveMaximum => opposite(NumberTest::Minimum),
            NumberTest::MultipleOf => vec![is(Types::NUMBER)],
        });
    }
    for kind in [Kind::String, Kind::Array, Kind::Object] {
        let Bounds { min, max } = count_of(rare, kind);
        let below = min.checked_sub(1).map(|max| Bounds { min: 0, max });
        let above = max.checked_add(1).map(|min| Bounds { min, ..Bounds::OPEN });
        ways.extend([below, above].into_iter().flatten().map(|bounds| vec![Fact::Count(kind, bounds)]));
    }
}

fn break_parts<'s>(schema: &'s Compiled, rare: &'s Rare, ways: &mut Ways<'s>) {
    let items = |min| vec![Fact::Count(Kind::Array, Bounds { min, ..Bounds::OPEN })];
    ways.extend(
        rare.prefix_items.iter().enumerate().map(|(index, &id)| vec![Fact::Item(index, Goal::Breaks(id))]),
    );
    ways.extend(rare.unique_items.then(|| items(2)));
    ways.extend(rare.contains.map(|_| items(0)));
    ways.extend(rare.unevaluated_items.map(|_| items(1)));
    let values = rare.pattern_properties.iter().map(|&(_, id)| id).chain(rare.unevaluated_properties);
    ways.extend(values.map(|id| vec![Fact::HasSome(ANYTHING, Goal::Breaks(id))]));
    ways.extend(rare.property_names.map(|id| vec![Fact::HasSome(Goal::Breaks(id), ANYTHING)]));
    let has = |key| Fact::Has(schema.value(key).text(), ANYTHING);
    for &(key, names) in &rare.dependent_required {
        ways.extend(schema.value(names).items().map(|name| vec![has(key), Fact::Lacks(name.text())]));
    }
    ways.extend(rare.dependent_schemas.iter().map(|&(key, id)| vec![has(key), breaks(id)]));
}

fn break_applicators<'s>(rare: &'s Rare, ways: &mut Ways<'s>) {
    ways.extend(rare.references.iter().chain(&rare.all_of).map(|&id| vec![breaks(id)]));
    let unions = [&rare.any_of, &rare.one_of].into_iter().filter(|branches| !branches.is_empty());
    ways.extend(unions.map(|branches| branches.iter().copied().map(breaks).collect()));
    for (index, &first) in rare.one_of.iter().enumerate() {
        match &rare.one_of[index + 1..] {
            later if later.len() > 32 => ways.push(vec![fits(first)]),
            later => ways.extend(later.iter().map(|&second| vec![fits(first), fits(second)])),
        }
    }
    ways.extend(rare.not.map(|id| vec![fits(id)]));
    if let Some(condition) = rare.condition {
        ways.extend(rare.then.map(|id| vec![fits(condition), breaks(id)]));
        ways.extend(rare.otherwise.map(|id| vec![breaks(condition), breaks(id)]));
    }
}
