//! From a schema's text to its nodes: which subschemas get a node, and what references lead to.

use std::collections::HashMap;

use super::compiled::PatternId;
use super::dialect::Dialect;
use super::resources::{Place, Resources, Shelf};
use super::{Compiled, Constant, Node, SchemaId, SchemaOptions, Types, keywords, union, uri};
use crate::json::{Kind, Value};
use crate::limits::{MAX_SCHEMA_CHAIN, MAX_SUBSCHEMAS};
use crate::pattern::Pattern;
use crate::{Error, ErrorCode, Result};

pub(super) fn compile(text: &str, options: &SchemaOptions<'_>) -> Result<Compiled> {
    let shelf = Shelf::new(options);
    let mut resources = Resources::new(&shelf, options);
    let root = resources.load("", text, Dialect::of(options.draft))?;
    let mut compiler = Compiler {
        resources,
        asserts_formats: options.assert_formats,
        sites: Vec::new(),
        shared: HashMap::new(),
        scopes: vec![Vec::new()],
        entered: HashMap::new(),
        patterns: Vec::new(),
        pattern_ids: HashMap::new(),
    };
    let root = compiler.enter(root, 0).and_then(|site| compiler.node_for(site, true))?.0;
    let mut nodes = Vec::from([Types::ALL, Types::NONE].map(|types| Node { types, ..Node::default() }));
    // A queue, not recursion: references can chain far deeper than text nests.
    while let Some(&site) = compiler.sites.get(nodes.len() - FIRST_WRITTEN) {
        nodes.push(keywords::read(&mut compiler, site)?);
    }
    compiler.check_chains(&nodes)?;
    let patterns = compiler.patterns;
    let mut compiled = Compiled { root, nodes, patterns, documents: shelf.into_documents() };
    (0..compiled.nodes.len()).for_each(|index| union::prepare(&mut compiled, index));
    Ok(compiled)
}

/// The nodes before this one are `true` and `false`.
const FIRST_WRITTEN: usize = 2;

/// A subschema, and the dynamic scope in which it is reached.
#[derive(Clone, Copy)]
pub(super) struct Site<'a> {
    pub(super) place: Place<'a>,
    scope: usize,
}

pub(super) struct Compiler<'a> {
    pub(super) resources: Resources<'a>,
    pub(super) asserts_formats: bool,
    /// Where each node from [`FIRST_WRITTEN`] on comes from.
    sites: Vec<Site<'a>>,
    /// The nodes that references lead to.
    shared: HashMap<(Constant, usize), SchemaId>,
    /// In each scope, the outermost `$dynamicAnchor` of each name.
    scopes: Vec<Vec<(String, Place<'a>)>>,
    /// The scope that results from entering a resource from a scope.
    entered: HashMap<(usize, u32), usize>,
    patterns: Vec<Pattern>,
    pattern_ids: HashMap<String, PatternId>,
}

impl<'a> Compiler<'a> {
    /// The node of a subschema written inside `outer`, and its `default`.
    pub(super) fn subschema(
        &mut self,
        outer: Site<'a>,
        value: Value<'a>,
    ) -> Result<(SchemaId, Option<Constant>)> {
        let site = self.enter(self.resources.enter(outer.place, value), outer.scope)?;
        self.node_for(site, false)
    }

    /// The node that `$ref` or `$dynamicRef` leads to, and its `default`.
    pub(super) fn reference(
        &mut self,
        from: Site<'a>,
        keyword: &str,
        value: Value<'a>,
    ) -> Result<(SchemaId, Option<Constant>)> {
        let target = self.follow(from, keyword, value)?;
        self.node_for(target, true)
    }

    fn follow(&mut self, from: Site<'a>, keyword: &str, value: Value<'a>) -> Result<Site<'a>> {
        let reference = value.as_str().ok_or_else(|| self.invalid(from.place.at(value), "a string"))?;
        let mut target = self.resources.resolve(from.place, &reference)?;
        if let ("$dynamicRef", (_, Some(name))) = (keyword, uri::cut(&reference, '#'))
            && target.value.get("$dynamicAnchor").is_some_and(|anchor| anchor.text() == name)
            && let Some((_, outermost)) = self.scopes[from.scope].iter().find(|(bound, _)| bound == name)
        {
            target = *outermost;
        }
        self.enter(target, from.scope)
    }

    fn enter(&mut self, place: Place<'a>, outer: usize) -> Result<Site<'a>> {
        let anchors = &self.resources.of(place).dynamic_anchors;
        if anchors.is_empty() {
            return Ok(Site { place, scope: outer });
        }
        let scope = *self.entered.entry((outer, place.resource)).or_insert_with(|| {
            let bound = &self.scopes[outer];
            let unbound = anchors.iter().filter(|(name, _)| bound.iter().all(|(known, _)| known != name));
            let extended: Vec<_> = bound.iter().chain(unbound).cloned().collect();
            if extended.len() == bound.len() {
                return outer;
            }
            self.scopes.push(extended);
            self.scopes.len() - 1
        });
        if self.scopes.len() * self.scopes[scope].len() > MAX_SUBSCHEMAS {
            return Err(too_many_subschemas());
        }
        Ok(Site { place, scope })
    }

    /// Passes through subschemas that only stand for another, and queues the one at the end.
    fn node_for(&mut self, mut site: Site<'a>, mut shared: bool) -> Result<(SchemaId, Option<Constant>)> {
        let mut default = None;
        let mut passed = Vec::new();
        loop {
            let place = site.place;
            match place.value.as_bool() {
                Some(always) => return Ok((if always { SchemaId::ANY } else { SchemaId::NEVER }, default)),
                None if place.value.kind() == Kind::Object => {}
                None => return Err(self.invalid(place, "a schema: an object, true or false")),
            }
            default = default.or_else(|| place.value.get("default").map(|value| place.at(value).constant()));
            let Some((keyword, value)) = keywords::stand_in(place.value, self.resources.of(place).dialect)
            else {
                return Ok((self.queue(site, shared)?, default));
            };
            if passed.contains(&(place.constant(), site.scope)) {
                return Err(self.cycle(place));
            } else if passed.len() == MAX_SCHEMA_CHAIN {
                return Err(self.long_chain(place));
            }
            passed.push((place.constant(), site.scope));
            shared = true;
            site = match keyword {
                "allOf" => self.enter(self.resources.enter(place, value), site.scope)?,
                _ => self.follow(site, keyword, value)?,
            };
        }
    }

    fn queue(&mut self, site: Site<'a>, shared: bool) -> Result<SchemaId> {
        let next = SchemaId((FIRST_WRITTEN + self.sites.len()) as u32);
        let id = if shared {
            *self.shared.entry((site.place.constant(), site.scope)).or_insert(next)
        } else {
            next
        };
        if id == next {
            self.sites.push(site);
        }
        if self.sites.len() > MAX_SUBSCHEMAS { Err(too_many_subschemas()) } else { Ok(id) }
    }

    /// The regular expression that a string or a key holds.
    pub(super) fn pattern(&mut self, place: Place<'a>) -> Result<PatternId> {
        let source = place.value.as_str().ok_or_else(|| self.invalid(place, "a string"))?;
        if let Some(&known) = self.pattern_ids.get(&*source) {
            return Ok(known);
        }
        // Real schemas hold escapes such as `\_`, which only the older syntax allows.
        let pattern = Pattern::new(&source, "u").or_else(|_| Pattern::new(&source, "")).map_err(|error| {
            Error::new(error.code(), format!("the pattern at {}: {error}", self.resources.locate(place)))
        })?;
        let id = PatternId(self.patterns.len() as u32);
        self.patterns.push(pattern);
        self.pattern_ids.insert(source.into_owned(), id);
        Ok(id)
    }

    /// Refuses subschemas that apply each other to the same value without end, or nearly so.
    fn check_chains(&self, nodes: &[Node]) -> Result<()> {
        let mut chains = vec![Chain::Unknown; nodes.len()];
        (0..nodes.len()).try_for_each(|start| self.chain_length(nodes, start, 0, &mut chains).map(drop))
    }

    fn chain_length(&self, nodes: &[Node], at: usize, before: usize, chains: &mut [Chain]) -> Result<usize> {
        let place = || self.sites[at - FIRST_WRITTEN].place;
        let length = match chains[at] {
            _ if nodes[at].rare.is_none() => return Ok(0),
            Chain::Open => return Err(self.cycle(place())),
            Chain::Length(length) => length,
            Chain::Unknown if before > MAX_SCHEMA_CHAIN => 0,
            Chain::Unknown => {
                chains[at] = Chain::Open;
                nodes[at].in_place().try_fold(0, |longest, next| {
                    Ok::<_, Error>(
                        longest.max(1 + self.chain_length(nodes, next.0 as usize, before + 1, chains)?),
                    )
                })?
            }
        };
        chains[at] = Chain::Length(length);
        if before + length > MAX_SCHEMA_CHAIN { Err(self.long_chain(place())) } else { Ok(length) }
    }

    pub(super) fn invalid(&self, place: Place<'a>, expected: &str) -> Error {
        let (at, found) = (self.resources.locate(place), super::messages::describe(place.value));
        Error::new(
            ErrorCode::InvalidSchema,
            format!("the schema is invalid at {at}: expected {expected}, found {found}"),
        )
    }

    fn cycle(&self, place: Place<'a>) -> Error {
        let at = self.resources.locate(place);
        let message = format!("the schema at {at} refers back to itself without moving into the value");
        Error::new(ErrorCode::RefCycle, message)
    }

    fn long_chain(&self, place: Place<'a>) -> Error {
        let at = self.resources.locate(place);
        let message =
            format!("more than {MAX_SCHEMA_CHAIN} subschemas around {at} lead from one to the next");
        Error::new(ErrorCode::NestingTooDeep, message)
    }
}

#[derive(Clone, Copy)]
enum Chain {
    Unknown,
    Open,
    Length(usize),
}

fn too_many_subschemas() -> Error {
    Error::new(ErrorCode::WorkLimit, format!("the schema has more than {MAX_SUBSCHEMAS} subschemas"))
}
