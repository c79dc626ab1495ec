//! The index of a document, and finding things in it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::bounds::check_size;
use super::lines::next_line;
use super::link::{Key, Link, key};
use super::{Block, Definition, Kind, invalid, read};
use crate::{Error, Result};

/// The most blocks that a message lists.
const LISTED: usize = 20;

/// A document of GitHub Flavored Markdown, with its blocks. Its methods name a block by its index.
///
/// Every edit is a [`Plan`](crate::edit::Plan) whose result has been parsed again and found to be as meant.
/// Otherwise it is refused with [`UnsafeEdit`](crate::ErrorCode::UnsafeEdit).
#[derive(Clone, Debug)]
pub struct Outline<'a> {
    pub(super) source: &'a str,
    pub(super) blocks: Vec<Block>,
    pub(super) links: Vec<Link>,
    /// For each label, the definition that counts and how many links use it.
    labels: BTreeMap<Key, (usize, usize)>,
}

/// A heading, and what follows it in the same container up to the next heading of its level or a higher one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Section {
    /// The indexes of its blocks. The first is its heading.
    pub blocks: Range<usize>,
    /// From 1 to 6.
    pub level: u8,
    /// Its bytes, from the heading to the end of its last block.
    pub span: Range<usize>,
    /// The part of `span` below the heading.
    pub body: Range<usize>,
}

impl<'a> Outline<'a> {
    /// Reads a document. Any text is Markdown, so only a passed limit is an error.
    pub fn parse(source: &'a str) -> Result<Self> {
        check_size(source.len())?;
        let (blocks, links) = read::read(source)?;
        let mut outline = Self { source, blocks, links, labels: BTreeMap::new() };
        let mut labels = BTreeMap::new();
        for (index, definition) in outline.definitions() {
            labels.entry(key(&definition.label)).or_insert((index, 0));
        }
        for link in &outline.links {
            labels.get_mut(&link.key).into_iter().for_each(|(_, uses)| *uses += 1);
        }
        outline.labels = labels;
        Ok(outline)
    }

    /// Every block in the order of the text, each container before its children.
    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    /// The places of a block and of those that hold it, outermost first.
    pub fn path(&self, block: usize) -> Vec<usize> {
        let lineage =
            std::iter::successors(self.blocks.get(block), |it| it.parent.map(|up| &self.blocks[up]));
        let mut path: Vec<_> = lineage.map(|it| it.place).collect();
        path.reverse();
        path
    }

    /// The block at a [path](Self::path).
    pub fn find(&self, path: &[usize]) -> Result<usize> {
        let found = path.iter().try_fold(None, |parent, &place| self.children(parent).nth(place).map(Some));
        found.flatten().ok_or_else(|| invalid(format!("there is no block at the path {path:?}")))
    }

    /// The one heading with this text, as it is written or as it reads. Leading `#`s choose a level. Case and
    /// spacing may differ if no heading has the exact text.
    pub fn find_heading(&self, text: &str) -> Result<usize> {
        let (text, headings) =
            (text.trim(), || self.sections().map(|it| (it.blocks.start, usize::from(it.level))));
        let hashes = text.len() - text.trim_start_matches('#').len();
        let at_level = text[hashes..].strip_prefix(' ').map(|rest| (rest.trim_start(), Some(hashes)));
        let readings = [Some((text, None)), at_level].into_iter().flatten();
        for is_exact in [true, false] {
            for (wanted, wanted_level) in readings.clone() {
                let folded = key(wanted);
                let is_named = |&(index, level): &(usize, usize)| {
                    let Block { text, content, .. } = &self.blocks[index];
                    let is_same = |name: &str| if is_exact { name == wanted } else { key(name) == folded };
                    wanted_level.is_none_or(|it| it == level)
                        && (is_same(text) || is_same(&self.source[content.clone()]))
                };
                match *headings().filter(is_named).map(|it| it.0).collect::<Vec<_>>() {
                    [] => {}
                    [only] => return Ok(only),
                    ref several => {
                        let listed = self.list_headings(several.iter().copied());
                        return Err(invalid(format!(
                            "{} headings are {text:?}; give the index of one: {listed}",
                            several.len()
                        )));
                    }
                }
            }
        }
        let listed = self.list_headings(headings().map(|it| it.0));
        Err(invalid(format!("no heading is {text:?}; the headings are: {listed}")))
    }

    fn list_headings(&self, headings: impl Iterator<Item = usize>) -> String {
        let describe = |index: usize| {
            let text = &self.blocks[index].text;
            format!("{index} {:?}", &text[..text.floor_char_boundary(60)])
        };
        let mut listed: Vec<_> = headings.take(LISTED + 1).map(describe).collect();
        listed.get_mut(LISTED).into_iter().for_each(|more| *more = "…".into());
        if listed.is_empty() { "none".into() } else { listed.join(", ") }
    }

    /// The section of a heading.
    pub fn section(&self, heading: usize) -> Result<Section> {
        let Some(block @ &Block { kind: Kind::Heading(level), .. }) = self.blocks.get(heading) else {
            return Err(self.not_a(heading, "a heading"));
        };
        let is_inside =
            |&index: &usize| !matches!(self.blocks[index].kind, Kind::Heading(other) if other <= level);
        let last =
            &self.blocks[self.siblings_from(heading).skip(1).take_while(is_inside).last().unwrap_or(heading)];
        let body = next_line(self.source, block.span.end).min(last.span.end)..last.span.end;
        Ok(Section { blocks: heading..last.next, level, span: block.span.start..last.span.end, body })
    }

    /// Every section, those in quotes and list items too.
    pub fn sections(&self) -> impl Iterator<Item = Section> {
        let headings =
            (0..self.blocks.len()).filter(|&index| matches!(self.blocks[index].kind, Kind::Heading(_)));
        headings.filter_map(|heading| self.section(heading).ok())
    }

    /// Every link definition and its block, those that repeat a label too.
    pub fn definitions(&self) -> impl Iterator<Item = (usize, &Definition)> {
        self.blocks.iter().enumerate().filter_map(|(index, block)| match &block.kind {
            Kind::Definition(definition) => Some((index, &**definition)),
            _ => None,
        })
    }

    /// How many links use a definition, or `None` if an earlier one has its label.
    pub fn uses(&self, definition: usize) -> Option<usize> {
        let &(first, uses) = self.labels.get(&key(&self.definition(definition).ok()?.label))?;
        (first == definition).then_some(uses)
    }

    /// One of the definitions, counted from 0, that have this label and are or lie in this block.
    pub fn find_definition(
        &self,
        label: Option<&str>,
        block: Option<usize>,
        occurrence: usize,
    ) -> Result<usize> {
        let within = |index| {
            block.is_none_or(|it| self.blocks.get(it).is_some_and(|outer| (it..outer.next).contains(&index)))
        };
        let wanted = label.map(key);
        let has_label =
            |definition: &Definition| wanted.as_ref().is_none_or(|it| *it == key(&definition.label));
        let found: Vec<_> =
            self.definitions().filter(|&(index, it)| within(index) && has_label(it)).collect();
        found.get(occurrence).map(|it| it.0).ok_or_else(|| {
            let labelled = label.map_or(String::new(), |label| format!(" labelled {label:?}"));
            invalid(format!(
                "there is no definition{labelled} at occurrence {occurrence}; {} fit",
                found.len()
            ))
        })
    }

    /// The outermost blocks that a range of bytes touches, with `neighbors` more on each side.
    pub fn context(&self, range: Range<usize>, neighbors: usize) -> Result<Vec<usize>> {
        if self.source.get(range.clone()).is_none() {
            let len = self.source.len();
            return Err(invalid(format!(
                "{range:?} is not a range of whole characters in {len} bytes of UTF-8"
            )));
        }
        let roots: Vec<_> = self.children(None).collect();
        let first =
            roots.partition_point(|&it| next_line(self.source, self.blocks[it].span.end) <= range.start);
        let end = roots.partition_point(|&it| {
            self.line_start(self.blocks[it].span.start) < range.end.max(range.start + 1)
        });
        Ok(roots[first.saturating_sub(neighbors)..end.max(first).saturating_add(neighbors).min(roots.len())]
            .to_vec())
    }

    pub(super) fn definition(&self, index: usize) -> Result<&Definition> {
        match self.blocks.get(index).map(|block| &block.kind) {
            Some(Kind::Definition(definition)) => Ok(definition),
            _ => Err(self.not_a(index, "a link definition")),
        }
    }

    /// The block of the definition that counts for a label.
    pub(super) fn defining(&self, label: &Key) -> Option<usize> {
        self.labels.get(label).map(|it| it.0)
    }

    pub(super) fn children(&self, parent: Option<usize>) -> impl Iterator<Item = usize> {
        let first = parent.map_or(0, |parent| parent + 1);
        self.siblings_from(first).take_while(move |&index| self.blocks[index].parent == parent)
    }

    pub(super) fn siblings_from(&self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first).filter(|&it| it < self.blocks.len()), |&it| self.next_sibling(it))
    }

    pub(super) fn next_sibling(&self, index: usize) -> Option<usize> {
        let Block { next, parent, .. } = self.blocks[index];
        self.blocks.get(next).filter(|it| it.parent == parent).map(|_| next)
    }

    pub(super) fn previous_sibling(&self, index: usize) -> Option<usize> {
        let Block { place, parent, .. } = self.blocks[index];
        self.children(parent).nth(place.checked_sub(1)?)
    }

    pub(super) fn not_a(&self, index: usize, wanted: &str) -> Error {
        invalid(match self.blocks.get(index) {
            Some(block) => format!(
                "the block at {:?} is of the kind {}, not {wanted}",
                self.path(index),
                block.kind.name()
            ),
            None => format!("there is no block {index}; the document has {}", self.blocks.len()),
        })
    }
}
