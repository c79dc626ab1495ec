//! Finding the few branches of a large union that an object can fit, without trying each.
//!
//! A branch's sign is a key that it requires, with the key's tag if that must be one string. An object that
//! does not show the sign cannot fit. Signs are hashes: two that collide only cost a try.

use super::{Compiled, Form, Property, SchemaId};
use crate::json::{Kind, Value};
use crate::sort::sort;

/// With fewer branches, trying each is as quick.
const MIN_BRANCHES: usize = 8;
/// How many of a branch's required keys are looked at, and how many bytes of a key or a tag.
const MAX_SIGNS: usize = 32;
const MAX_HASHED: usize = 64;
/// The sign of a branch that requires nothing.
const ALWAYS: u32 = 0;

/// Marks a node that is nothing but a union, as far as a value's parts go.
pub(super) fn prepare(schema: &mut Compiled, index: usize) {
    let node = &schema.nodes[index];
    let Some(rare) = node.rare.as_ref().filter(|_| node.form == Form::Branching) else { return };
    let branches = rare.union();
    let has_own_parts = node.speaks_of_parts(Kind::Object)
        || node.speaks_of_parts(Kind::Array)
        || rare.unevaluated_items.or(rare.unevaluated_properties).is_some();
    if !has_own_parts && node.in_place().count() == branches.len() {
        let signs = Signs::of(schema, branches);
        if let Some(rare) = &mut schema.nodes[index].rare {
            (rare.is_sole_union, rare.signs) = (true, signs);
        }
    }
}

/// Each branch's rarest sign with its place in the union, in the order of the signs.
#[derive(Debug)]
pub(super) struct Signs(Vec<(u32, u32)>);

impl Signs {
    fn of(schema: &Compiled, branches: &[SchemaId]) -> Option<Self> {
        let signs = |&id: &SchemaId| {
            let required = schema[id].properties.list.iter().filter(|property| property.required);
            required.take(MAX_SIGNS).map(|property| sign_of(schema, property))
        };
        (branches.len() >= MIN_BRANCHES).then(|| {
            let all = Self::sorted(branches.iter().flat_map(signs).map(|sign| (sign, 0)).collect());
            let rarest = |id| signs(id).min_by_key(|&sign| all.with(sign).len()).unwrap_or(ALWAYS);
            Self::sorted(branches.iter().map(rarest).zip(0..).collect())
        })
    }

    fn sorted(mut signs: Vec<(u32, u32)>) -> Self {
        sort(&mut signs);
        Self(signs)
    }

    fn with(&self, sign: u32) -> &[(u32, u32)] {
        let rest = &self.0[self.0.partition_point(|entry| entry.0 < sign)..];
        &rest[..rest.partition_point(|entry| entry.0 == sign)]
    }

    /// The branches whose sign an object shows, in their order. Nothing where that narrows nothing down.
    pub(super) fn shown_by(&self, object: Value<'_>, branches: &[SchemaId]) -> Option<Vec<SchemaId>> {
        let mut places = Vec::new();
        let mut add = |sign| {
            places.extend(self.with(sign).iter().map(|&(_, place)| place));
            (places.len() < branches.len()).then_some(())
        };
        add(ALWAYS).filter(|()| object.kind() == Kind::Object)?;
        for (key, value) in object.members() {
            let sign = hash(1, &key.text());
            add(sign)?;
            value.as_str().map_or(Some(()), |tag| add(hash(!sign, &tag)))?;
        }
        sort(&mut places);
        places.dedup();
        Some(places.into_iter().map(|place| branches[place as usize]).collect())
    }
}

fn sign_of(schema: &Compiled, property: &Property) -> u32 {
    let sign = hash(1, &property.name);
    let choices = schema[property.schema].rare.as_ref().and_then(|rare| rare.choices.first());
    match choices.map(|choices| &choices.members[..]) {
        Some(&[tag]) => schema.value(tag).as_str().map_or(sign, |tag| hash(!sign, &tag)),
        _ => sign,
    }
}

fn hash(seed: u32, text: &str) -> u32 {
    text.bytes().take(MAX_HASHED).fold(seed, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}
