//! Values for required properties that the text does not give. They are only ever offered as a guess.

use std::ops::Range;

use super::Fitter;
use crate::json::{Document, NodeId};
use crate::schema::SchemaId;

/// The plainest value of each type.
const BLANKS: [&str; 7] = ["null", "false", "0", "1", "\"\"", "[]", "{}"];

impl Fitter<'_, '_> {
    pub(super) fn invent(&mut self, schemas: &[SchemaId], span: &Range<usize>) -> Option<NodeId> {
        let schema = self.schema;
        let members = self.rares(schemas).flat_map(|rare| &rare.choices).flat_map(|choices| &choices.members);
        let blanks: Vec<_> = BLANKS.iter().filter_map(|blank| Document::parse(blank).ok()).collect();
        let mut values = members.map(|&member| schema.value(member)).chain(blanks.iter().map(Document::root));
        values.find_map(|value| {
            let id = self.document.graft(value, span);
            if value.is_container() && self.types(schemas).admits(value) && self.budget.spend(1024) {
                let fresh = self.log.fresh();
                let log = std::mem::replace(self.log, fresh);
                self.fit_all(id, schemas);
                *self.log = log;
            }
            self.is_valid(id, schemas).then_some(id)
        })
    }
}
