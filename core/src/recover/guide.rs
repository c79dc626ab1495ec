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
            done += 1;
            let Some(rare) = &schema[id].rare else { continue };
            for inner in schema[id].in_place().filter(|&inner| Some(inner) != rare.not) {
                if !all.contains(&inner) {
                    all.push(inner);
                }
            }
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
        let declared = self.inner(self.properties(key).map(|property| property.schema));
        if !declared.ids.is_empty() {
            declared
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

    pub(crate) fn is_closed(&self) -> bool {
        self.nodes().any(|node| node.additional == Some(SchemaId::NEVER))
    }

    /// Whether some subschema asks for this kind of value, which is more than allowing it.
    pub(crate) fn wants(&self, kind: Kind) -> bool {
        self.wanted_types().allows(kind)
    }

    pub(crate) fn wanted_types(&self) -> Types {
        let mut wanted = Types::NONE;
        let mut add = |types: Types, is_asked: bool| wanted = if is_asked { wanted | types } else { wanted };
        for node in self.nodes() {
            add(node.types, node.types != Types::ALL);
            add(Types::OBJECT, !node.properties.list.is_empty());
            add(Types::ARRAY, node.items.is_some());
            node.rare.iter().flat_map(|rare| &rare.choices).for_each(|choices| add(choices.types, true));
        }
        wanted
    }

    /// Whether the strings that fit are few or of a fixed form, so that prose will not pass for one.
    pub(crate) fn constrains_text(&self) -> bool {
        let mut rares = self.nodes().filter_map(|node| node.rare.as_ref());
        rares.any(|rare| !rare.choices.is_empty() || rare.pattern.is_some())
    }
}
