//! What a schema expects at one place, as a hint for reading. Every alternative of a union counts.

use crate::json::Kind;
use crate::matching::same_name;
use crate::schema::{Compiled, Node, Property, SchemaId, Types};

/// The subschemas that may apply to one value. There are none where nothing is known.
#[derive(Clone, Debug, Default)]
pub(crate) struct Guide<'s> {
    schema: Option<&'s Compiled>,
    ids: Vec<SchemaId>,
}

/// More subschemas than this at one place are no use as a hint.
const MAX_SUBSCHEMAS: usize = 512;

impl<'s> Guide<'s> {
    pub(crate) fn new(schema: &'s Compiled, ids: impl IntoIterator<Item = SchemaId>) -> Self {
        let mut all: Vec<_> = ids.into_iter().collect();
        let mut done = 0;
        while let Some(&id) = all.get(done).filter(|_| all.len() < MAX_SUBSCHEMAS) {
            let negated = schema[id].rare.as_ref().and_then(|rare| rare.not);
            for inner in schema[id].in_place().filter(|&inner| Some(inner) != negated) {
                if !all.contains(&inner) {
                    all.push(inner);
                }
            }
            done += 1;
        }
        Self { schema: Some(schema), ids: all }
    }

    fn nodes(&self) -> impl Iterator<Item = &'s Node> + Clone {
        self.schema.into_iter().flat_map(|schema| self.ids.iter().map(move |&id| &schema[id]))
    }

    fn inner(&self, ids: impl IntoIterator<Item = SchemaId>) -> Self {
        self.schema.map(|schema| Self::new(schema, ids)).unwrap_or_default()
    }

    fn properties(&self, key: &str) -> impl Iterator<Item = &'s Property> {
        self.nodes().filter_map(move |node| {
            let list = &node.properties.list;
            let exact = node.properties.find(key.as_bytes(), 0).map(|index| &list[index]);
            exact.or_else(|| list.iter().take(MAX_SUBSCHEMAS).find(|property| same_name(key, &property.name)))
        })
    }

    pub(crate) fn member(&self, key: &str) -> Self {
        if self.declares(key) {
            self.inner(self.properties(key).map(|property| property.schema))
        } else {
            self.inner(self.nodes().filter_map(|node| node.additional).filter(|&id| id != SchemaId::NEVER))
        }
    }

    pub(crate) fn item(&self) -> Self {
        let prefix = |node: &'s Node| node.rare.iter().flat_map(|rare| rare.prefix_items.iter().copied());
        self.inner(self.nodes().flat_map(|node| prefix(node).chain(node.items)))
    }

    /// Whether a property has this name, but for case and separators.
    pub(crate) fn declares(&self, key: &str) -> bool {
        self.properties(key).next().is_some()
    }

    pub(crate) fn requires(&self, key: &str) -> bool {
        self.properties(key).any(|property| property.required)
    }

    pub(crate) fn has_properties(&self) -> bool {
        self.nodes().any(|node| !node.properties.list.is_empty())
    }

    pub(crate) fn property_names(&self) -> impl Iterator<Item = &'s str> {
        self.nodes().flat_map(|node| &node.properties.list).map(|property| &*property.name)
    }

    /// The first property, if no other is required and either it is or there is no other.
    pub(crate) fn sole_parameter(&self) -> Option<&'s str> {
        let mut properties = self.nodes().flat_map(|node| &node.properties.list);
        let first = properties.next()?;
        properties.all(|other| first.required && !other.required).then_some(&first.name)
    }

    pub(crate) fn constrains_type(&self) -> bool {
        self.nodes().any(|node| node.types != Types::ALL)
    }

    pub(crate) fn is_closed(&self) -> bool {
        self.nodes().any(|node| node.additional == Some(SchemaId::NEVER))
    }

    /// Whether some subschema asks for this kind of value, which is more than allowing it.
    pub(crate) fn wants(&self, kind: Kind) -> bool {
        self.nodes().any(|node| {
            let chosen =
                node.rare.iter().flat_map(|rare| &rare.choices).any(|choices| choices.types.allows(kind));
            chosen
                || node.types.allows(kind) && node.types != Types::ALL
                || kind == Kind::Object && !node.properties.list.is_empty()
                || kind == Kind::Array && node.items.is_some()
        })
    }

    /// Whether the strings that fit are few or of a fixed form, so that prose will not pass for one.
    pub(crate) fn constrains_text(&self) -> bool {
        let mut rares = self.nodes().filter_map(|node| node.rare.as_ref());
        rares.any(|rare| !rare.choices.is_empty() || rare.pattern.is_some())
    }
}
