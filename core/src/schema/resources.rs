//! Finding what a reference points to: documents, the resources in them, and their anchors.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::dialect::{self, Dialect};
use super::{Constant, SchemaOptions, uri};
use crate::json::{Document, Kind, SyntaxError, Value, pointer};
use crate::{Error, ErrorCode, Result};

/// Room for every document that may be loaded, so that loading one moves none of the others.
pub(super) struct Shelf(Vec<OnceCell<(String, Document<'static>)>>);

impl Shelf {
    pub(super) fn new(options: &SchemaOptions<'_>) -> Self {
        // A metaschema can be asked for under two schemes.
        Self(vec![OnceCell::new(); 1 + options.resources.len() + 2 * dialect::METASCHEMAS.len()])
    }

    pub(super) fn into_documents(self) -> Vec<(String, Document<'static>)> {
        let mut documents: Vec<_> = self.0.into_iter().map_while(OnceCell::into_inner).collect();
        documents.shrink_to_fit();
        documents
    }
}

/// A value in a schema, and the resource that holds it.
#[derive(Clone, Copy)]
pub(super) struct Place<'a> {
    pub(super) value: Value<'a>,
    pub(super) resource: u32,
    document: u32,
}

impl<'a> Place<'a> {
    /// A value inside this one, which is not a subschema with an `$id` of its own.
    pub(super) fn at(self, value: Value<'a>) -> Self {
        Self { value, ..self }
    }

    pub(super) fn constant(self) -> Constant {
        Constant { document: self.document, node: self.value.id() }
    }
}

/// A document's root, or a subschema with an `$id`.
pub(super) struct Resource<'a> {
    uri: String,
    root: Place<'a>,
    pub(super) dialect: Dialect,
    pub(super) dynamic_anchors: Vec<(String, Place<'a>)>,
}

pub(super) struct Resources<'a> {
    shelf: &'a Shelf,
    loaded: usize,
    /// The supplied resources that have not been needed yet.
    waiting: Vec<(String, &'a str)>,
    options: &'a SchemaOptions<'a>,
    list: Vec<Resource<'a>>,
    by_root: HashMap<Constant, u32>,
    /// Each resource under its URI, and each anchor under `URI#name`.
    by_uri: HashMap<String, Place<'a>>,
    /// The members of each object that a pointer has passed through, since `$defs` can be wide.
    members: HashMap<Constant, HashMap<String, Value<'a>>>,
}

impl<'a> Resources<'a> {
    pub(super) fn new(shelf: &'a Shelf, options: &'a SchemaOptions<'a>) -> Self {
        let waiting = options.resources.iter().map(|&(name, text)| (uri::resolve("", name), text)).collect();
        let (list, by_root, by_uri, members) = Default::default();
        Self { shelf, loaded: 0, waiting, options, list, by_root, by_uri, members }
    }

    pub(super) fn of(&self, place: Place<'a>) -> &Resource<'a> {
        &self.list[place.resource as usize]
    }

    /// Parses and indexes a document. Without a `$schema` of its own, it is in the dialect given.
    pub(super) fn load(&mut self, uri: &str, text: &str, dialect: Dialect) -> Result<Place<'a>> {
        let parsed = parse(uri, text)?.into_owned();
        let (_, document) = self.shelf.0[self.loaded].get_or_init(|| (uri.to_owned(), parsed));
        let root = Place { value: document.root(), resource: 0, document: self.loaded as u32 };
        self.loaded += 1;
        let root = self.add_resource(uri.to_owned(), root, dialect)?;
        self.index(root)?;
        let root = self.enter(root, root.value);
        self.by_uri.insert(uri.to_owned(), root);
        Ok(root)
    }

    fn add_resource(&mut self, uri: String, root: Place<'a>, inherited: Dialect) -> Result<Place<'a>> {
        let dialect = root.value.get("$schema").map_or(Ok(inherited), |name| self.dialect(&name.text()))?;
        let root = Place { resource: self.list.len() as u32, ..root };
        self.by_root.insert(root.constant(), root.resource);
        self.by_uri.entry(uri.clone()).or_insert(root);
        self.list.push(Resource { uri, root, dialect, dynamic_anchors: Vec::new() });
        Ok(root)
    }

    fn dialect(&self, name: &str) -> Result<Dialect> {
        if let Some(dialect) = Dialect::standard(name) {
            return Ok(dialect);
        }
        let wanted = uri::resolve("", name);
        let supplied = self.options.resources.iter().find(|(name, _)| uri::resolve("", name) == wanted);
        let (_, text) = supplied.ok_or_else(|| dialect::unsupported(name))?;
        Dialect::custom(name, parse(name, text)?.root())
    }

    /// Notes every `$id` and anchor, looking only where a keyword holds subschemas.
    fn index(&mut self, mut place: Place<'a>) -> Result<()> {
        if let Some(id) = place.value.get("$id").and_then(Value::as_str) {
            let Resource { uri: base, dialect, .. } = self.of(place);
            let (address, anchor) = uri::cut(&id, '#');
            // In draft-07 nothing beside a `$ref` counts.
            if !(dialect.is_draft_07() && place.value.get("$ref").is_some()) {
                if !address.is_empty() {
                    place = self.add_resource(uri::resolve(base, address), place, *dialect)?;
                }
                self.add_anchor(anchor.unwrap_or(""), place);
            }
        }
        for (keyword, value) in place.value.members() {
            match &*keyword.text() {
                "$anchor" => self.add_anchor(&value.text(), place),
                "$dynamicAnchor" => {
                    self.add_anchor(&value.text(), place);
                    self.list[place.resource as usize]
                        .dynamic_anchors
                        .push((value.text().into_owned(), place));
                }
                "properties" | "patternProperties" | "$defs" | "definitions" | "dependentSchemas"
                | "dependencies" => {
                    value.members().try_for_each(|(_, schema)| self.index(place.at(schema)))?
                }
                "items"
                | "prefixItems"
                | "additionalItems"
                | "contains"
                | "unevaluatedItems"
                | "allOf"
                | "anyOf"
                | "oneOf"
                | "not"
                | "if"
                | "then"
                | "else"
                | "additionalProperties"
                | "propertyNames"
                | "unevaluatedProperties"
                | "contentSchema" => {
                    value.items().chain([value]).try_for_each(|schema| self.index(place.at(schema)))?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn add_anchor(&mut self, name: &str, place: Place<'a>) {
        if !name.is_empty() {
            self.by_uri.entry(format!("{}#{name}", self.of(place).uri)).or_insert(place);
        }
    }

    /// The place of a subschema inside `outer`, which is in a resource of its own if it has an `$id`.
    pub(super) fn enter(&self, outer: Place<'a>, value: Value<'a>) -> Place<'a> {
        let inner = outer.at(value);
        let own = if self.list.len() > 1 { self.by_root.get(&inner.constant()) } else { None };
        Place { resource: own.copied().unwrap_or(outer.resource), ..inner }
    }

    /// What a reference that stands at `from` points to.
    pub(super) fn resolve(&mut self, from: Place<'a>, reference: &str) -> Result<Place<'a>> {
        let (address, fragment) = uri::cut(reference, '#');
        let fragment = uri::percent_decode(fragment.unwrap_or(""));
        let Resource { uri: base, root, dialect, .. } = self.of(from);
        let root =
            if address.is_empty() { Some(*root) } else { self.find(&uri::resolve(base, address), *dialect)? };
        let target = root.and_then(|root| match fragment.as_bytes() {
            [] | [b'/', ..] => {
                fragment.split('/').skip(1).try_fold(root, |place, token| self.step(place, token))
            }
            _ => self.by_uri.get(&format!("{}#{fragment}", self.of(root).uri)).copied(),
        });
        target.ok_or_else(|| {
            let advice =
                if root.is_some() { "" } else { "; nothing is fetched, so supply it in `resources`" };
            let message = format!("the reference {reference} at {} leads nowhere{advice}", self.locate(from));
            Error::new(ErrorCode::UnresolvedRef, message)
        })
    }

    fn find(&mut self, uri: &str, dialect: Dialect) -> Result<Option<Place<'a>>> {
        if let Some(&known) = self.by_uri.get(uri) {
            return Ok(Some(known));
        }
        let supplied = self.waiting.iter().position(|(name, _)| name == uri);
        if let Some(text) = supplied.map(|at| self.waiting.remove(at).1).or_else(|| dialect::metaschema(uri))
        {
            return self.load(uri, text, dialect).map(Some);
        }
        // It may be an `$id` inside a resource that was supplied under another name. One that cannot be
        // read is not the one that is wanted.
        for (name, text) in std::mem::take(&mut self.waiting) {
            if self.by_uri.contains_key(uri) || self.by_uri.contains_key(&name) {
                self.waiting.push((name, text));
            } else {
                _ = self.load(&name, text, dialect);
            }
        }
        Ok(self.by_uri.get(uri).copied())
    }

    fn step(&mut self, place: Place<'a>, token: &str) -> Option<Place<'a>> {
        let inner = if place.value.kind() == Kind::Array {
            place.value.items().nth(token.parse().ok()?)?
        } else {
            let by_name = || place.value.members().map(|(key, value)| (key.text().into(), value)).collect();
            let members = self.members.entry(place.constant()).or_insert_with(by_name);
            *members.get(&token.replace("~1", "/").replace("~0", "~"))?
        };
        Some(self.enter(place, inner))
    }

    /// A place in words, for an error.
    pub(super) fn locate(&self, place: Place<'a>) -> String {
        let document = self.shelf.0[place.document as usize].get();
        document
            .map(|(uri, document)| format!("{uri}#{}", pointer_to(document, place.value)))
            .unwrap_or_default()
    }
}

fn parse<'t>(uri: &str, text: &'t str) -> Result<Document<'t>> {
    Document::parse(text).map_err(|error| match error {
        SyntaxError::Limit(limit) => limit,
        malformed => {
            let what = if uri.is_empty() { "the schema" } else { uri };
            Error::new(ErrorCode::InvalidSchema, format!("{what} is not JSON: {malformed}"))
        }
    })
}

/// The JSON Pointer of a value, found by its span so that compiling need keep no paths.
pub(super) fn pointer_to(document: &Document<'_>, target: Value<'_>) -> String {
    let holds_target = |value: &Value<'_>| value.span().contains(&target.span().start);
    let (mut path, mut at) = (String::new(), document.root());
    loop {
        if let Some((key, value)) = at.members().find(|(_, value)| holds_target(value)) {
            pointer::push_key(&mut path, &key.text());
            at = value;
        } else if let Some((index, item)) = at.items().enumerate().find(|(_, item)| holds_target(item)) {
            pointer::push_index(&mut path, index);
            at = item;
        } else {
            return path;
        }
    }
}
