//! Arrays, and one value where a list is due.

use super::Fitter;
use crate::json::{Kind, NodeId};
use crate::recover::doubt::Doubt;
use crate::recover::read::literal;
use crate::recover::receipt::Rule;
use crate::schema::{Node, SchemaId, Types};

fn item_schema(node: &Node, index: usize) -> Option<SchemaId> {
    let rare = node.rare.as_deref();
    let prefix = rare.and_then(|rare| rare.prefix_items.get(index).copied());
    prefix.or(node.items)
}

impl Fitter<'_, '_> {
    pub(super) fn fit_array(&mut self, id: NodeId, schemas: &[SchemaId]) {
        self.enclose_flat_row(id, schemas);
        let parent = self.parent.take();
        let (mut next, mut index) = (self.document.first_child(id), 0);
        while let Some(item) = next {
            if let &[only] = schemas {
                item_schema(&self.schema[only], index).inspect(|&schema| self.fit(item, schema));
            } else {
                let all: Vec<_> = self.nodes(schemas).filter_map(|node| item_schema(node, index)).collect();
                self.fit_all(item, &all);
            }
            (next, index) = (self.document.next_sibling(item), index + 1);
        }
        self.parent = parent;
    }

    /// `[1, 2]` for a list of lists is one row, or else a row for each item.
    fn enclose_flat_row(&mut self, id: NodeId, schemas: &[SchemaId]) {
        let wants_rows = self
            .nodes(schemas)
            .filter_map(|node| node.items)
            .any(|items| self.schema[items].types == Types::ARRAY);
        let is_flat = || {
            let mut items = self.value(id).items();
            items.clone().nth(1).is_some()
                && items.all(|item| item.kind() != Kind::Array && !item.spelling().starts_with('['))
        };
        if wants_rows && is_flat() && self.wraps == 0 && !self.leaning.departs(Doubt::Split) {
            self.note(Rule::Wrapped, id);
            let row = self.document.enclose(id, Kind::Array);
            self.document.set_children(id, [row]);
        }
    }

    pub(super) fn wrap_in_array(&mut self, id: NodeId, types: Types) -> bool {
        let value = self.value(id);
        let text = value.text();
        let is_nothing = |text: &str| {
            text.is_empty() || ["none", "n/a"].iter().any(|word| text.eq_ignore_ascii_case(word))
        };
        let is_item = match value.kind() {
            Kind::Null | Kind::Array => false,
            Kind::Object => value.members().next().is_some(),
            // These may as well mean an empty list, and a broken list is no item.
            Kind::String => {
                !is_nothing(text.trim())
                    && literal(text.trim()).is_none_or(|(kind, _)| kind != Kind::Null)
                    && !starts_as_list(&text)
            }
            _ => true,
        };
        if !types.allows(Kind::Array) || !is_item {
            return false;
        }
        let separator =
            [',', '，', '、', ';', '\n'].into_iter().find(|&separator| text.trim().contains(separator));
        let parts: Vec<_> = separator
            .iter()
            .flat_map(|&separator| text.split(separator))
            .map(|part| part.trim().to_owned())
            .collect();
        let span = value.span();
        let is_split = separator.is_some() && self.leaning.departs(Doubt::Split);
        self.note(if is_split { Rule::Split } else { Rule::Wrapped }, id);
        let whole = self.document.enclose(id, Kind::Array);
        let parts = parts.iter().filter(|part| !part.is_empty());
        let items = if is_split {
            parts.map(|part| self.document.add_text(part, span.clone())).collect()
        } else {
            vec![whole]
        };
        self.document.set_children(id, items);
        true
    }
}

fn starts_as_list(text: &str) -> bool {
    let inner = text.trim_start().strip_prefix('[');
    inner.is_some_and(|inner| {
        !inner.contains(']')
            || inner.trim_end().ends_with(']')
            || inner.trim_start().starts_with(['"', '\'', '{'])
    })
}
