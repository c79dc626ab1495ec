//! JSON Schema 2020-12 and draft-07, compiled once into a form that validates and guides repairs.

mod compile;
mod compiled;
mod dialect;
mod formats;
mod keywords;
mod messages;
mod names;
mod resources;
mod types;
mod union;
mod uri;
mod validate;
mod witness;

use std::sync::Arc;

pub(crate) use compiled::{Choices, Compiled, Constant, Form, Node, Property, Rare, SchemaId};
pub use dialect::Draft;
use serde::Serialize;
pub(crate) use types::Types;
pub(crate) use validate::{Coverage, Validator};
pub use witness::Witness;
pub(crate) use witness::example;

use crate::json::{Document, Value};
use crate::{Problem, Result};

/// A compiled JSON Schema. Clones share it, and threads can too.
///
/// ```
/// let schema = trueup::Schema::compile(r#"{ "properties": { "price": { "multipleOf": 0.01 } } }"#)?;
/// assert!(schema.validate(r#"{ "price": 19.99 }"#)?.valid);
///
/// let errors = schema.validate(r#"{ "price": 19.995 }"#)?.errors;
/// assert_eq!(errors[0].to_string(), "/price: expected a multiple of 0.01, found 19.995 (line 1, column 12)");
/// # Ok::<(), trueup::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Schema(Arc<Compiled>);

/// How a schema is compiled.
#[derive(Clone, Copy, Debug, Default)]
pub struct SchemaOptions<'a> {
    /// The other schemas that references may lead to, each as its URI and its text. Nothing is fetched.
    pub resources: &'a [(&'a str, &'a str)],
    /// The draft of a schema that has no `$schema`. Without one it is 2020-12, with draft-07's tuples too.
    pub draft: Option<Draft>,
    /// Whether a string must be in the `format` that its schema names. Unknown formats always pass.
    pub assert_formats: bool,
}

/// Whether a text is JSON that fits a schema, and if not, why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Validation {
    /// Whether there are no errors.
    pub valid: bool,
    /// The syntax error, or the first violations in the order of the text.
    pub errors: Vec<Problem>,
}

impl Schema {
    /// Compiles the JSON text of a schema.
    pub fn compile(text: &str) -> Result<Self> {
        Self::compile_with(text, &SchemaOptions::default())
    }

    /// Compiles the JSON text of a schema, with options.
    pub fn compile_with(text: &str, options: &SchemaOptions<'_>) -> Result<Self> {
        compile::compile(text, options).map(|compiled| Self(Arc::new(compiled)))
    }

    /// Checks a text, repairing nothing. Text that is not JSON is invalid; only a passed limit is an error.
    pub fn validate(&self, json_text: &str) -> Result<Validation> {
        let errors = match Document::parse(json_text) {
            Ok(document) => self.violations(document.root(), json_text)?,
            Err(error) => vec![error.into_problem()?],
        };
        Ok(Validation { valid: errors.is_empty(), errors })
    }

    /// Why a value that was read from `source` does not fit; empty if it does.
    pub(crate) fn violations(&self, value: Value<'_>, source: &str) -> Result<Vec<Problem>> {
        let (mut validator, root) = (Validator::new(&self.0), self.0.root);
        let problems = if validator.is_valid(root, value) {
            Vec::new()
        } else {
            validator.violations(root, value, source)
        };
        validator.finish().map(|()| problems)
    }

    #[inline]
    pub(crate) fn compiled(&self) -> &Compiled {
        &self.0
    }
}
