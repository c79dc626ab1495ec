//! Values for required properties that the text does not give. They are only ever offered as a guess.

use std::ops::Range;

use super::Fitter;
use crate::json::{Document, NodeId};
use crate::schema::{SchemaId, example};

/// The most that the search for one value may take.
const STEPS: usize = 1 << 17;

impl Fitter<'_, '_> {
    pub(super) fn invent(&mut self, schemas: &[SchemaId], span: &Range<usize>) -> Option<NodeId> {
        if self.budget.is_spent() {
            return None;
        }
        let (json, steps) = example(self.schema, schemas, STEPS);
        self.budget.spend(steps);
        Some(self.document.graft(Document::parse(&json?).ok()?.root(), span))
    }
}
