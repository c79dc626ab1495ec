//! Edits of link definitions, and of the links that use them.

use std::collections::BTreeSet;
use std::ops::Range;

use pulldown_cmark::{Event, Tag, TagEnd};

use super::bounds::check_repeats;
use super::check::{Print, unsafe_edit};
use super::lines::fragment;
use super::link::{Link, definition_parts, key, spell_destination, spell_title};
use super::read::Prepared;
use super::{Definition, Kind, Outline, RenderOptions, html, invalid};
use crate::Result;
use crate::edit::{Edit, Plan};

impl Outline<'_> {
    /// Changes the destination or the title of a definition. An empty title removes it.
    pub fn set_reference(
        &self,
        block: usize,
        destination: Option<&str>,
        title: Option<&str>,
    ) -> Result<Plan> {
        let (mut definition, span) = (self.definition(block)?.clone(), &self.blocks[block].span);
        let (_, written) = definition_parts(self.source, span);
        let mut edits = Vec::new();
        if let Some(title) = title.filter(|&it| it != definition.title) {
            edits.push(Edit::new(written.end..span.end, spell_title(title)));
            definition.title = title.into();
        }
        if let Some(destination) = destination.filter(|&it| it != definition.destination) {
            edits.push(Edit::new(written, spell_destination(destination)));
            definition.destination = destination.into();
        }
        let mut expected = self.prints();
        expected[block].kind = Kind::Definition(definition.into());
        self.checked(edits, &expected)
    }

    /// Adds a definition at the end of the document.
    pub fn add_reference(&self, label: &str, destination: &str, title: &str) -> Result<Plan> {
        let label = self.free_label(label, None)?;
        let line = format!("[{label}]: {}{}", spell_destination(destination), spell_title(title));
        let edit = match self.children(None).last() {
            Some(last) if self.definition(last).is_ok() => {
                let at = self.end_of(last);
                Edit::new(at..at, format!("{}{line}", self.eol(at)))
            }
            last => self.insertion_after(last, &line, "")?,
        };
        let definition = Definition { label, destination: destination.into(), title: title.into() };
        let mut expected = self.prints();
        expected.push(Print { depth: 0, kind: Kind::Definition(definition.into()), parts: Vec::new() });
        self.checked(vec![edit], &expected)
    }

    /// Gives a definition another label, in every link that uses it too. Their text stays.
    pub fn relabel_reference(&self, block: usize, label: &str) -> Result<Plan> {
        self.definition(block)?;
        let label = self.free_label(label, Some(block))?;
        let mut edits = self.retailed(block, &format!("][{label}]"))?;
        edits.push(Edit::new(definition_parts(self.source, &self.blocks[block].span).0, label.as_str()));
        self.proven(edits, |edited| match edited.defining(&key(&label)) {
            Some(found) if found == block => self.must_read_as(edited, &BTreeSet::new()),
            _ => Err(invalid(format!("{label:?} cannot be a label"))),
        })
    }

    /// Removes a definition. The links that use it become inline links to the same place.
    pub fn inline_reference(&self, block: usize) -> Result<Plan> {
        let Definition { destination, title, .. } = self.definition(block)?;
        let edits =
            self.retailed(block, &format!("]({}{})", spell_destination(destination), spell_title(title)))?;
        self.without_definition(block, edits, &BTreeSet::new())
    }

    /// Removes a definition. The links and images that use it become their text.
    pub fn unlink_reference(&self, block: usize) -> Result<Plan> {
        self.definition(block)?;
        let mut edits = self.retailed(block, "")?;
        edits.extend(self.links_to(block).map(|link| Edit::new(link.span.start..link.text.start, "")));
        self.without_definition(block, edits, &self.links_to(block).map(|link| link.span.start).collect())
    }

    fn links_to(&self, block: usize) -> impl Iterator<Item = &Link> {
        self.links.iter().filter(move |link| self.defining(&link.key) == Some(block))
    }

    /// Puts `tail` after the text of each link that uses a definition.
    fn retailed(&self, block: usize, tail: &str) -> Result<Vec<Edit>> {
        check_repeats(tail.len(), self.uses(block).unwrap_or(0))?;
        Ok(self.links_to(block).map(|link| Edit::new(link.text.end..link.span.end, tail)).collect())
    }

    fn free_label(&self, label: &str, owner: Option<usize>) -> Result<String> {
        let label = key(label);
        match self.defining(&label) {
            _ if label.is_empty() => Err(invalid("a label cannot be empty")),
            Some(other) if Some(other) != owner => {
                Err(invalid(format!("{:?} is defined already, at {:?}", label.as_str(), self.path(other))))
            }
            _ => Ok(label.into_inner()),
        }
    }

    fn without_definition(&self, block: usize, edits: Vec<Edit>, unlinked: &BTreeSet<usize>) -> Result<Plan> {
        let with = |removal| {
            self.proven([edits.clone(), vec![removal]].concat(), |it| self.must_read_as(it, unlinked))
        };
        // The neighbours may need a blank line to stay apart.
        let blanking = Edit::new(self.blocks[block].span.clone(), "");
        with(self.removal(block, block)).or_else(|refusal| with(blanking).map_err(|_| refusal))
    }

    /// Passes if `edited` renders as this document does without the links that start at `unlinked`.
    fn must_read_as(&self, edited: &Outline<'_>, unlinked: &BTreeSet<usize>) -> Result<()> {
        let render = |source: &str, unlinked: &BTreeSet<usize>| {
            let prepared = Prepared::new(source)?;
            let events = prepared.parser().into_offset_iter().filter(|(event, range)| {
                let is_link = matches!(
                    event,
                    Event::Start(Tag::Link { .. } | Tag::Image { .. })
                        | Event::End(TagEnd::Link | TagEnd::Image)
                );
                !(is_link && unlinked.contains(&prepared.in_source(range.clone()).start))
            });
            html::write(
                events.map(|it| it.0),
                source.len(),
                RenderOptions { raw: true, ..RenderOptions::COMMONMARK },
            )
        };
        if render(self.source, unlinked)? == render(edited.source, &BTreeSet::new())? {
            return Ok(());
        }
        Err(unsafe_edit(
            "the document would read differently, as when other brackets become links or lists join",
        ))
    }

    /// `text`, which takes the place of the `dropped` siblings, and below it those of their definitions that it
    /// or the rest of the document still needs.
    pub(super) fn with_kept_definitions(&self, text: &str, dropped: &Range<usize>) -> Result<String> {
        let Some(first) = self.blocks[dropped.clone()].first() else { return Ok(text.into()) };
        let span = first.span.start..self.blocks[self.last_sibling_in(dropped)].span.end;
        let outside =
            self.links.iter().filter(|link| !span.contains(&link.span.start)).map(|link| link.key.clone());
        // By itself the new text cannot tell which of its brackets are links.
        let bracketed = text.split('[').skip(1).filter_map(|rest| rest.split_once(']')).map(|it| key(it.0));
        let given = Outline::parse(text)?;
        let needed = outside.chain(bracketed).filter(|label| given.defining(label).is_none());
        let kept: BTreeSet<_> = needed.filter_map(|label| self.defining(&label)).collect();
        let written =
            |&index: &usize| self.without_margin(&self.source[self.blocks[index].span.clone()], index);
        let lines: Vec<_> = kept.range(dropped.clone()).map(written).collect();
        Ok(fragment(&format!("{text}\n\n{}", lines.join("\n"))).into())
    }

    /// Where a label is defined twice, the order of the definitions matters.
    pub(super) fn must_keep_targets(&self, edited: &Outline<'_>) -> Result<()> {
        let is_changed = |link: &&Link| {
            let old = self.defining(&link.key).map(|it| &self.blocks[it].kind);
            old != edited.defining(&link.key).map(|it| &edited.blocks[it].kind)
        };
        match self.links.iter().find(is_changed) {
            Some(link) => {
                Err(unsafe_edit(&format!("the links labelled {:?} would lead elsewhere", link.key.as_str())))
            }
            None => Ok(()),
        }
    }
}
