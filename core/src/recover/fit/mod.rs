//! Fitting a tree to its schema, in place: types, keys, enum members, wrappers and defaults.
//!
//! Nothing here decides that a value is valid. The validator does that afterwards, on the whole result.

mod array;
mod guess;
mod keys;
mod object;
mod scalar;
mod union;
mod wrapper;

use std::collections::BTreeMap;

pub(super) use wrapper::resembles;

use self::union::Demands;
use super::doubt::Leaning;
use super::effort::Budget;
use super::guide::Guide;
use super::receipt::{Log, Rule};
use crate::json::{Document, Kind, NodeId, Value};
use crate::limits::MAX_DEPTH;
use crate::matching::FoldedNames;
use crate::schema::{Compiled, Form, Node, Rare, SchemaId, Types, Validator};
use crate::{Problem, Result};

/// What the value is for, which decides how bold a repair may be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Care {
    /// An answer. If it is valid as it stands, it stays as it is.
    #[default]
    Answer,
    /// The arguments of a tool that only reads. It would ignore a misnamed key in silence, so such a key
    /// is renamed even where the schema allows it.
    ReadOnly,
    /// The arguments of a tool that changes something: as `ReadOnly`, but with no spelling guess, no key
    /// moved and no value dropped.
    Mutating,
}

/// What a fitting may do.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Licence {
    pub(super) care: Care,
    /// What is missing may be yet to come, so it gets no default.
    pub(super) is_cut: bool,
    pub(super) may_invent: bool,
}

/// How many containers may be added around the values along one path. A recursive schema would take any number.
const MAX_WRAPS: usize = 4;

pub(super) struct Fitter<'a, 'p> {
    schema: &'p Compiled,
    validator: Validator<'p>,
    document: &'p mut Document<'a>,
    log: &'p mut Log,
    leaning: &'p mut Leaning,
    budget: &'p Budget,
    licence: Licence,
    folded_names: BTreeMap<SchemaId, FoldedNames>,
    /// The object around the value that is being fitted, with a schema of it and the value's key.
    parent: Option<Parent>,
    /// A forbidden key was kept, because the parent may want it.
    has_orphans: bool,
    depth: usize,
    wraps: usize,
    /// A reason to refuse that the validator cannot see.
    objection: Option<(Problem, usize)>,
}

#[derive(Clone, Copy, Debug)]
struct Parent {
    object: NodeId,
    schema: SchemaId,
    key: NodeId,
}

impl<'a, 'p> Fitter<'a, 'p> {
    pub(super) fn new(
        schema: &'p Compiled,
        document: &'p mut Document<'a>,
        log: &'p mut Log,
        leaning: &'p mut Leaning,
        budget: &'p Budget,
        licence: Licence,
    ) -> Self {
        Self {
            schema,
            validator: Validator::new(schema),
            document,
            log,
            leaning,
            budget,
            licence,
            folded_names: BTreeMap::new(),
            parent: None,
            has_orphans: false,
            depth: 0,
            wraps: 0,
            objection: None,
        }
    }

    /// Fits the whole document. Returns any objection to the result, and the offset that it concerns.
    pub(super) fn fit_root(mut self, schema: SchemaId) -> Result<Option<(Problem, usize)>> {
        self.fit(self.document.root().id(), schema);
        self.validator.finish().map(|()| self.objection)
    }

    #[inline(always)]
    fn fit(&mut self, id: NodeId, schema: SchemaId) {
        let (node, value) = (&self.schema[schema], self.document.value(id));
        if node.form != Form::TypeOnly || !node.types.admits(value) {
            self.fit_all(id, &[schema]);
        }
    }

    /// Fits a value to several subschemas at once.
    fn fit_all(&mut self, id: NodeId, schemas: &[SchemaId]) {
        if !self.value(id).is_container() && self.is_valid(id, schemas)
            || self.depth > MAX_DEPTH
            || self.budget.is_spent()
        {
            return;
        }
        self.depth += 1;
        if schemas.iter().any(|&schema| self.schema[schema].form == Form::Branching) {
            self.fit_branching(id, Demands::new(self.schema, schemas));
        } else {
            self.fit_directly(id, schemas, &[]);
        }
        self.depth -= 1;
    }

    /// Applies the subschemas' own keywords. `rivals` are the branches of a union that were not taken.
    fn fit_directly(&mut self, id: NodeId, schemas: &[SchemaId], rivals: &[SchemaId]) {
        let types = self.types(schemas);
        if !types.admits(self.value(id)) && self.convert(id, types, schemas, rivals) {
            return;
        }
        match self.value(id).kind() {
            Kind::Object => self.fit_object(id, schemas, rivals),
            Kind::Array => self.fit_array(id, schemas),
            _ => self.fit_choice(id, schemas),
        }
    }

    /// Changes a value's type. Says whether the new value has been fitted as well.
    fn convert(&mut self, id: NodeId, types: Types, schemas: &[SchemaId], rivals: &[SchemaId]) -> bool {
        if self.convert_scalar(id, types, schemas, rivals.is_empty()) {
            return false;
        }
        let is_replaced = self.unstring(id, types) || self.unwrap_for(id, types, schemas);
        let is_wrapped = !is_replaced
            && self.wraps < MAX_WRAPS
            && (self.wrap_in_array(id, types) || self.wrap_in_object(id, types, schemas));
        self.wraps += usize::from(is_wrapped);
        if (is_replaced || is_wrapped) && self.depth <= MAX_DEPTH {
            self.depth += 1;
            self.fit_directly(id, schemas, rivals);
            self.depth -= 1;
        }
        self.wraps -= usize::from(is_wrapped);
        true
    }

    #[inline]
    fn value(&self, id: NodeId) -> Value<'_> {
        self.document.value(id)
    }

    #[inline]
    fn is_valid(&mut self, id: NodeId, schemas: &[SchemaId]) -> bool {
        schemas.iter().all(|&schema| self.validator.is_valid(schema, self.document.value(id)))
    }

    #[inline]
    fn note(&mut self, rule: Rule, id: NodeId) {
        self.log.note(rule, self.document.value(id).span());
    }

    #[inline]
    fn nodes<'i>(&self, schemas: &'i [SchemaId]) -> impl Iterator<Item = &'p Node> + Clone + use<'p, 'i> {
        let compiled = self.schema;
        schemas.iter().map(move |&schema| &compiled[schema])
    }

    #[inline]
    fn rares<'i>(&self, schemas: &'i [SchemaId]) -> impl Iterator<Item = &'p Rare> + Clone + use<'p, 'i> {
        self.nodes(schemas).filter_map(|node| node.rare.as_deref())
    }

    /// The types that `type`, `enum` and `const` all allow.
    #[inline]
    fn types(&self, schemas: &[SchemaId]) -> Types {
        let chosen = self.rares(schemas).flat_map(|rare| &rare.choices).map(|choices| choices.types);
        self.nodes(schemas).map(|node| node.types).chain(chosen).fold(Types::ALL, |all, types| all & types)
    }

    fn guide(&self, schemas: &[SchemaId]) -> Guide<'p> {
        Guide::new(self.schema, schemas.iter().copied())
    }

    fn may_guess(&self) -> bool {
        self.licence.care != Care::Mutating
    }
}
