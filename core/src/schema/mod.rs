//! JSON Schema 2020-12 and draft-07, compiled once into a form that validates and guides repairs.

mod compiled;
mod names;
mod types;

pub(crate) use compiled::{Choices, Compiled, Constant, Form, Node, Property, Rare, SchemaId};
pub(crate) use types::Types;
