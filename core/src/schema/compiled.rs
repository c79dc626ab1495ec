//! The compiled form of a schema: a flat list of nodes that the validator and the repairs both walk.
//!
//! Compiling leaves walkers little to know. Both drafts have the same form. A `$dynamicRef` is an
//! ordinary reference, since a subschema is compiled once for each dynamic scope that reaches it. A
//! subschema that is only a reference or a one-element `allOf` has no node: its target stands in its
//! place. No chain of [`Node::in_place`] subschemas is circular or longer than `MAX_SCHEMA_CHAIN`.

use std::ops::Index;

use super::Types;
use super::names::Names;
use super::union::Signs;
use crate::json::{Document, Kind, NodeId, Value};
use crate::pattern::Pattern;

/// The index of a subschema's [`Node`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct SchemaId(pub(super) u32);

impl SchemaId {
    /// The schema `true`.
    pub(crate) const ANY: Self = Self(0);
    /// The schema `false`.
    pub(crate) const NEVER: Self = Self(1);
}

/// A value in the schema's own text. [`Compiled::value`] reads it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Constant {
    pub(super) document: u32,
    pub(super) node: NodeId,
}

/// A whole schema. Index it with a [`SchemaId`].
#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) root: SchemaId,
    pub(super) nodes: Vec<Node>,
    /// The schema's text and each resource that it refers to, with the URI that was used for it.
    pub(super) documents: Vec<(String, Document<'static>)>,
    pub(super) patterns: Vec<Pattern>,
}

impl Compiled {
    #[inline]
    pub(crate) fn value(&self, constant: Constant) -> Value<'_> {
        self.documents[constant.document as usize].1.value(constant.node)
    }
}

impl Index<SchemaId> for Compiled {
    type Output = Node;

    #[inline]
    fn index(&self, id: SchemaId) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

/// The index of a regular expression. `Validator::matches` runs it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PatternId(pub(super) u32);

/// How much of a [`Node`] is in use.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Form {
    /// Only `types`.
    #[default]
    TypeOnly,
    /// Only `type`, `properties`, `required`, `additionalProperties` and `items`.
    Plain,
    /// Some of the [`Rare`] keywords too, none of which visits a value twice.
    Constrained,
    /// Some keyword applies a second subschema to the value, or to a part of it.
    Branching,
}

/// One subschema.
#[derive(Debug, Default)]
pub(crate) struct Node {
    /// What `type` allows: everything if it is absent, and nothing in the schema `false`.
    pub(crate) types: Types,
    pub(crate) form: Form,
    pub(crate) properties: Properties,
    /// `additionalProperties`; [`SchemaId::NEVER`] where it is `false`.
    pub(crate) additional: Option<SchemaId>,
    /// The schema of the items after [`Rare::prefix_items`].
    pub(crate) items: Option<SchemaId>,
    pub(crate) rare: Option<Box<Rare>>,
    /// Where the subschema is written. `true` and `false` are shared, and so have no place.
    pub(super) source: Option<Constant>,
}

impl Node {
    /// Whether a keyword of its own applies to the members or the items of a value of this kind.
    pub(crate) fn speaks_of_parts(&self, kind: Kind) -> bool {
        let rare = |test: fn(&Rare) -> bool| self.rare.as_deref().is_some_and(test);
        match kind {
            Kind::Object => {
                !self.properties.list.is_empty()
                    || self.additional.is_some()
                    || rare(|rare| rare.property_names.is_some() || !rare.pattern_properties.is_empty())
            }
            Kind::Array => {
                self.items.is_some() || rare(|rare| rare.contains.is_some() || !rare.prefix_items.is_empty())
            }
            _ => false,
        }
    }

    /// The subschemas that apply to the same value as this one.
    pub(crate) fn in_place(&self) -> impl Iterator<Item = SchemaId> {
        self.rare.iter().flat_map(|rare| {
            let lists =
                [&rare.references, &rare.all_of, &rare.any_of, &rare.one_of].into_iter().flatten().copied();
            let singles = [rare.not, rare.condition, rare.then, rare.otherwise].into_iter().flatten();
            lists.chain(singles).chain(rare.dependent_schemas.iter().map(|&(_, schema)| schema))
        })
    }
}

/// `properties` in the order declared, then the other names in `required`.
#[derive(Debug, Default)]
pub(crate) struct Properties {
    pub(crate) list: Vec<Property>,
    pub(crate) required_count: usize,
    pub(super) names: Names,
}

impl Properties {
    /// The index of the property whose name has these [bytes](Value::text_bytes). Keys mostly come in the
    /// order declared, so `hint` is best one more than the last index found.
    #[inline]
    pub(crate) fn find(&self, key: &[u8], hint: usize) -> Option<usize> {
        self.names.find(key, hint)
    }

    /// As [`Self::find`], for a key in a document.
    #[inline(always)]
    pub(crate) fn find_key(&self, key: Value<'_>, hint: usize) -> Option<usize> {
        self.names.find_text(key, hint)
    }
}

/// A name in `properties` or `required`.
#[derive(Debug)]
pub(crate) struct Property {
    pub(crate) name: Box<str>,
    /// [`SchemaId::ANY`] where the name is not declared.
    pub(crate) schema: SchemaId,
    /// Whether `properties` has the name. If only `required` has it, `additionalProperties` applies.
    pub(crate) declared: bool,
    pub(crate) required: bool,
    /// The subschema's `default`, or else the nearest along its references. It need not be valid.
    pub(crate) default: Option<Constant>,
}

/// The keywords that most subschemas do without. An absent keyword is `None`, empty or unbounded.
#[derive(Debug, Default)]
pub(crate) struct Rare {
    /// `enum` and `const`: a value must be in each.
    pub(crate) choices: Vec<Choices>,
    pub(super) number_rules: Vec<NumberRule>,

    pub(crate) length: Bounds,
    pub(crate) pattern: Option<PatternId>,
    /// The name that `format` gives, whether or not it is asserted.
    pub(crate) format: Option<Box<str>>,
    pub(super) format_check: Option<fn(&str) -> bool>,

    pub(crate) prefix_items: Vec<SchemaId>,
    pub(crate) item_count: Bounds,
    pub(crate) unique_items: bool,
    pub(crate) contains: Option<SchemaId>,
    pub(super) min_contains: Option<u32>,
    pub(super) max_contains: Option<u32>,
    pub(crate) unevaluated_items: Option<SchemaId>,

    pub(crate) pattern_properties: Vec<(PatternId, SchemaId)>,
    pub(crate) property_names: Option<SchemaId>,
    pub(crate) property_count: Bounds,
    /// A key, and the array of the keys that it brings with it.
    pub(crate) dependent_required: Vec<(Constant, Constant)>,
    /// A key, and the schema that an object with it must fit.
    pub(crate) dependent_schemas: Vec<(Constant, SchemaId)>,
    pub(crate) unevaluated_properties: Option<SchemaId>,

    /// The targets of `$ref` and `$dynamicRef`, which apply as `allOf` does.
    pub(crate) references: Vec<SchemaId>,
    pub(crate) all_of: Vec<SchemaId>,
    pub(crate) any_of: Vec<SchemaId>,
    pub(crate) one_of: Vec<SchemaId>,
    /// Whether one of these two is all that applies to a value's parts, and its branches' signs if it is large.
    pub(super) is_sole_union: bool,
    pub(super) signs: Option<Signs>,
    pub(crate) not: Option<SchemaId>,
    /// `if`, `then` and `else`.
    pub(crate) condition: Option<SchemaId>,
    pub(crate) then: Option<SchemaId>,
    pub(crate) otherwise: Option<SchemaId>,
}

impl Rare {
    /// The branches of `anyOf`, or else of `oneOf`.
    pub(super) fn union(&self) -> &[SchemaId] {
        if self.any_of.is_empty() { &self.one_of } else { &self.any_of }
    }
}

/// The least and the most that a count may be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) min: u32,
    pub(crate) max: u32,
}

impl Bounds {
    pub(crate) const OPEN: Self = Self { min: 0, max: u32::MAX };

    #[inline]
    pub(crate) fn contains(self, count: usize) -> bool {
        (self.min as usize..=self.max as usize).contains(&count)
    }
}

impl Default for Bounds {
    fn default() -> Self {
        Self::OPEN
    }
}

/// The members of an `enum`, or the one value of a `const`.
#[derive(Debug, Default)]
pub(crate) struct Choices {
    pub(crate) members: Vec<Constant>,
    /// The kinds that the members are of.
    pub(crate) types: Types,
    pub(super) keyword: &'static str,
    /// The text of each string, and the identity of every other member.
    pub(super) strings: Names,
    pub(super) others: Names,
}

impl Choices {
    #[inline]
    pub(crate) fn contains(&self, value: Value<'_>) -> bool {
        match value.kind() {
            Kind::String => self.strings.find_text(value, 0).is_some(),
            Kind::Null => self.types.allows(Kind::Null),
            kind => self.types.allows(kind) && self.others.search(&value.identity()).is_some(),
        }
    }
}

/// A keyword that compares a number with an operand.
#[derive(Debug)]
pub(super) struct NumberRule {
    pub(super) test: NumberTest,
    pub(super) operand: Box<str>,
    /// The operand, if it is a small integer.
    pub(super) small: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum NumberTest {
    Minimum,
    Maximum,
    ExclusiveMinimum,
    ExclusiveMaximum,
    MultipleOf,
}
