//! What is known of a value, once some of a schema's choices are made.

use std::borrow::Cow;

use super::{Goal, Negate};
use crate::json::Kind;
use crate::schema::compiled::{Bounds, NumberTest};
use crate::schema::{Compiled, Node, Rare, SchemaId, Types};

/// Lists of facts, of which one must hold in full.
pub(super) type Ways<'s> = Vec<Vec<Fact<'s>>>;

#[derive(Clone)]
pub(super) enum Fact<'s> {
    Goal(Goal),
    /// The characters, items or members of a value of this kind.
    Count(Kind, Bounds),
    Number(NumberTest, &'s str),
    /// An object has this member.
    Has(Cow<'s, str>, Goal),
    /// An object has some member, whose name and value meet these goals.
    HasSome(Goal, Goal),
    Lacks(Cow<'s, str>),
    /// An array has this item.
    Item(usize, Goal),
    /// The other facts ask for more than the schema does, so failing them proves nothing.
    Narrowed,
}

/// A choice that is yet to be made.
#[derive(Clone, Copy)]
enum Choice<'s> {
    AnyOf(&'s [SchemaId]),
    OneOf(&'s [SchemaId]),
    Condition(SchemaId, &'s Rare),
    /// An index into `dependent_required` and then `dependent_schemas`.
    Dependency(usize, &'s Rare),
    Breaking(SchemaId),
}

pub(super) const ANYTHING: Goal = Goal::Fits(SchemaId::ANY);

pub(super) fn fits<'s>(id: SchemaId) -> Fact<'s> {
    Fact::Goal(Goal::Fits(id))
}

pub(super) fn breaks<'s>(id: SchemaId) -> Fact<'s> {
    Fact::Goal(Goal::Breaks(id))
}

#[derive(Clone)]
pub(super) struct Case<'s> {
    pub(super) types: Types,
    pub(super) facts: Vec<Fact<'s>>,
    pub(super) is_narrowed: bool,
    fitted: Vec<(SchemaId, &'s Node)>,
    broken: Vec<SchemaId>,
    open: Vec<Choice<'s>>,
}

impl<'s> Case<'s> {
    pub(super) fn new() -> Self {
        let (facts, fitted, broken, open) = Default::default();
        Self { types: Types::ALL, facts, is_narrowed: false, fitted, broken, open }
    }

    /// What it costs to copy and to add to.
    pub(super) fn size(&self) -> usize {
        let goals = self.fitted.len() + self.broken.len();
        16 + self.facts.len() + self.open.len() + goals.saturating_mul(1 + goals / 64)
    }

    pub(super) fn is_settled(&self) -> bool {
        self.open.is_empty()
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = &'s Node> {
        self.fitted.iter().map(|&(_, node)| node)
    }

    pub(super) fn rares(&self) -> impl Iterator<Item = &'s Rare> {
        self.nodes().filter_map(|node| node.rare.as_deref())
    }

    /// The least and the most characters, items or members.
    pub(super) fn count(&self, kind: Kind) -> (usize, usize) {
        let assumed = self.facts.iter().filter_map(|fact| match fact {
            Fact::Count(counted, bounds) if *counted == kind => Some(*bounds),
            _ => None,
        });
        let all = self.rares().map(|rare| count_of(rare, kind)).chain(assumed);
        all.fold((0, u32::MAX as usize), |(min, max), it| {
            (min.max(it.min as usize), max.min(it.max as usize))
        })
    }

    pub(super) fn assume(&mut self, schema: &'s Compiled, mut facts: Vec<Fact<'s>>) {
        facts.reverse();
        while let Some(fact) = facts.pop() {
            let kind = match fact {
                Fact::Goal(goal) => {
                    self.pursue(schema, goal, &mut facts);
                    continue;
                }
                Fact::Narrowed => {
                    self.is_narrowed = true;
                    continue;
                }
                Fact::Count(kind, _) => Some(kind),
                Fact::Number(..) => Some(Kind::Number),
                Fact::Has(..) | Fact::HasSome(..) => Some(Kind::Object),
                Fact::Item(..) => Some(Kind::Array),
                Fact::Lacks(_) => None,
            };
            self.types = self.types & kind.map_or(Types::ALL, Types::of);
            self.facts.push(fact);
        }
    }

    fn pursue(&mut self, schema: &'s Compiled, goal: Goal, facts: &mut Vec<Fact<'s>>) {
        let is_fitted = |id| self.fitted.iter().any(|&(other, _)| other == id);
        match goal {
            Goal::Is(types) => self.types = self.types & types,
            Goal::Fits(id) if self.broken.contains(&id) => self.types = Types::NONE,
            Goal::Breaks(id) if is_fitted(id) => self.types = Types::NONE,
            Goal::Breaks(id) if !self.broken.contains(&id) => {
                self.broken.push(id);
                self.open.insert(0, Choice::Breaking(id));
            }
            Goal::Fits(id) if !is_fitted(id) => {
                self.types = self.types & schema[id].types;
                self.fitted.push((id, &schema[id]));
                let Some(rare) = schema[id].rare.as_deref() else { return };
                facts.extend(rare.references.iter().chain(&rare.all_of).copied().map(fits));
                facts.extend(rare.not.map(breaks));
                let dependencies = rare.dependent_required.len() + rare.dependent_schemas.len();
                self.open.extend((0..dependencies).map(|index| Choice::Dependency(index, rare)));
                self.open.extend(rare.condition.map(|condition| Choice::Condition(condition, rare)));
                self.open.extend((!rare.any_of.is_empty()).then_some(Choice::AnyOf(&rare.any_of)));
                self.open.extend((!rare.one_of.is_empty()).then_some(Choice::OneOf(&rare.one_of)));
            }
            _ => {}
        }
    }

    /// The ways of the next choice, if one is left.
    pub(super) fn next_choice(&mut self, schema: &'s Compiled, negate: Option<Negate>) -> Option<Ways<'s>> {
        Some(match self.open.pop()? {
            Choice::AnyOf(branches) => branches.iter().map(|&branch| vec![fits(branch)]).collect(),
            // Among many branches, the validator alone sees to it that no second one fits.
            Choice::OneOf(branches) if branches.len() > 32 => {
                branches.iter().map(|&branch| vec![fits(branch)]).collect()
            }
            Choice::OneOf(branches) => {
                let only = |chosen| {
                    branches
                        .iter()
                        .enumerate()
                        .map(move |(index, &id)| if index == chosen { fits(id) } else { breaks(id) })
                };
                (0..branches.len()).map(|chosen| only(chosen).collect()).collect()
            }
            Choice::Condition(condition, rare) => {
                let [then, otherwise] =
                    [rare.then, rare.otherwise].map(|id| fits(id.unwrap_or(SchemaId::ANY)));
                vec![vec![fits(condition), then], vec![breaks(condition), otherwise]]
            }
            Choice::Dependency(index, rare) => {
                let (key, mut brought) = match rare.dependent_required.get(index) {
                    Some(&(key, names)) => (
                        key,
                        schema.value(names).items().map(|name| Fact::Has(name.text(), ANYTHING)).collect(),
                    ),
                    None => {
                        let (key, id) = rare.dependent_schemas[index - rare.dependent_required.len()];
                        (key, vec![fits(id)])
                    }
                };
                brought.push(Fact::Has(schema.value(key).text(), ANYTHING));
                vec![vec![Fact::Lacks(schema.value(key).text())], brought]
            }
            Choice::Breaking(id) => negate.map_or_else(|| vec![Vec::new()], |negate| negate(schema, id)),
        })
    }
}

pub(super) fn count_of(rare: &Rare, kind: Kind) -> Bounds {
    match kind {
        Kind::String => rare.length,
        Kind::Array => rare.item_count,
        _ => rare.property_count,
    }
}
