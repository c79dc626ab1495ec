//! Edits of sections.

use std::ops::Range;

use super::check::Print;
use super::lines::{fragment, split_lines};
use super::{Block, Kind, Outline, invalid};
use crate::Result;
use crate::edit::{Edit, Plan, splice};

/// Where a section goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Destination {
    /// Before the first heading. Front matter and text above that heading stay on top.
    Start,
    /// After the section of this heading, with its subsections.
    After(usize),
    /// After everything else.
    End,
}

impl Outline<'_> {
    /// Replaces all that is below a heading, or with `keep_subsections` only what is above its first
    /// subsection. Link definitions that the rest of the document uses are kept.
    pub fn replace_section(&self, heading: usize, body: &str, keep_subsections: bool) -> Result<Plan> {
        let section = self.section(heading)?;
        let below = self.siblings_from(heading).skip(1).take_while(|&it| it < section.blocks.end);
        let old: Vec<_> = below.take_while(|&it| !(keep_subsections && self.level(it).is_some())).collect();
        let (last, body) = (old.last().copied().unwrap_or(heading), fragment(body));
        let dropped = heading + 1..self.blocks[last].next;

        let given = Outline::parse(body)?;
        if let Some(level) =
            given.children(None).filter_map(|it| given.level(it)).find(|&it| it <= section.level)
        {
            return Err(invalid(format!(
                "the body has a heading of level {level}, which would end this section of level {}; give only \
                 what stands below the heading",
                section.level
            )));
        }
        let body = self.with_kept_definitions(body, &dropped)?;
        let given = Outline::parse(&body)?;
        let mut expected = self.prints();
        expected.splice(dropped, given.prints_at(0..given.blocks.len(), self.blocks[heading].depth));

        let (range, margin) = (self.end_of(heading)..self.end_of(last), self.margin(heading));
        let spaced = |above: usize, below: usize| {
            let text =
                format!("{}{body}{}", "\n".repeat(above + usize::from(!body.is_empty())), "\n".repeat(below));
            self.checked(
                vec![Edit::new(range.clone(), self.indented(&text, &margin, range.start)?)],
                &expected,
            )
        };
        let is_crowded = self.next_sibling(last).is_some_and(|next| self.gap(last, next) == 0);
        match old.first() {
            _ if body.is_empty() => spaced(0, 0),
            Some(&first) => spaced(self.gap(heading, first), 0).or_else(|_| spaced(1, is_crowded.into())),
            None => spaced(1, is_crowded.into()),
        }
    }

    /// Inserts `text`, which starts with a heading.
    pub fn insert_section(&self, text: &str, to: Destination) -> Result<Plan> {
        let text = fragment(text);
        let given = Outline::parse(text)?;
        given.level(0).ok_or_else(|| invalid("the text of a section must start with a heading"))?;
        let parent =
            if let Destination::After(heading) = to { self.parent_of_section(heading)? } else { None };
        let (at, edit) = self.placement(text, to, parent)?;
        let mut expected = self.prints();
        let depth = parent.map_or(0, |it| self.blocks[it].depth + 1);
        expected.splice(at..at, given.prints_at(0..given.blocks.len(), depth));
        self.checked(vec![edit], &expected)
    }

    /// Removes a section with its subsections. Link definitions that the rest of the document uses are kept.
    pub fn remove_section(&self, heading: usize) -> Result<Plan> {
        self.remove_blocks(self.section(heading)?.blocks)
    }

    /// Removes a run of siblings, but for the link definitions that are still used.
    pub(super) fn remove_blocks(&self, blocks: Range<usize>) -> Result<Plan> {
        let (first, last) = (blocks.start, self.last_sibling_in(&blocks));
        let kept = self.with_kept_definitions("", &blocks)?;
        let given = Outline::parse(&kept)?;
        let mut expected = self.prints();
        expected.splice(blocks, given.prints_at(0..given.blocks.len(), self.blocks[first].depth));
        let (start, end) = (self.blocks[first].span.start, self.end_of(last));
        let in_place = |text: &str| {
            let edit = Edit::new(start..end, self.indented(text, &self.margin(first), start)?);
            self.checked(vec![edit], &expected)
        };
        // The neighbours may need a blank line to stay apart.
        if !kept.is_empty() {
            return in_place(&kept).or_else(|_| in_place(&format!("\n{kept}\n")));
        }
        self.checked(vec![self.removal(first, last)], &expected)
            .or_else(|refusal| in_place("").map_err(|_| refusal))
    }

    /// Moves a section within its container. With `new_level`, its subsections rise or sink with it.
    pub fn move_section(&self, heading: usize, to: Destination, new_level: Option<u8>) -> Result<Plan> {
        let (section, parent) = (self.section(heading)?, self.blocks[heading].parent);
        if let Destination::After(other) = to {
            if self.parent_of_section(other)? != parent {
                return Err(invalid("a section cannot move into or out of a quote or a list item"));
            } else if other != heading && section.blocks.contains(&other) {
                return Err(invalid("a section cannot move after one of its own subsections"));
            }
        }
        let (mut expected, blocks) = (self.prints(), section.blocks.clone());
        let shift = new_level.map_or(0, |level| i32::from(level) - i32::from(section.level));
        let mut edits = self.releveled(&blocks, shift, &mut expected)?;

        let text = splice(&self.source[..section.span.end], &edits);
        let text = self.without_margin(&text[section.span.start..], heading);
        let (at, insertion) = self.placement(&text, to, parent)?;
        if at < blocks.start {
            expected[at..blocks.end].rotate_right(blocks.len());
        } else if at > blocks.end {
            expected[blocks.start..at].rotate_left(blocks.len());
        }
        if at < blocks.start || at > blocks.end {
            edits = vec![self.removal(heading, self.last_sibling_in(&blocks)), insertion];
        }
        self.proven(edits, |edited| edited.must_have(&expected).and_then(|()| self.must_keep_targets(edited)))
    }

    /// Gives a heading another text, in inline Markdown.
    pub fn rename_section(&self, heading: usize, title: &str) -> Result<Plan> {
        self.section(heading)?;
        let (Block { span, content, .. }, title) = (&self.blocks[heading], title.trim());
        if title.contains(['\n', '\r']) {
            return Err(invalid("a title must be one line"));
        }
        let mut expected = self.prints();
        expected[heading].parts = vec![title.into()];
        let edit = match content.is_empty() {
            true => Edit::new(span.start + self.hashes(heading)..span.end, format!(" {title}")),
            false => Edit::new(content.clone(), title),
        };
        self.checked(vec![edit], &expected)
    }

    fn level(&self, block: usize) -> Option<u8> {
        if let Kind::Heading(level) = self.blocks.get(block)?.kind { Some(level) } else { None }
    }

    /// The `#`s that open a heading, or 0 if it is underlined.
    fn hashes(&self, heading: usize) -> usize {
        let written = &self.source[self.blocks[heading].span.clone()];
        if written.contains(['\n', '\r']) { 0 } else { written.len() - written.trim_start_matches('#').len() }
    }

    fn parent_of_section(&self, heading: usize) -> Result<Option<usize>> {
        self.section(heading).map(|_| self.blocks[heading].parent)
    }

    pub(super) fn last_sibling_in(&self, blocks: &Range<usize>) -> usize {
        self.siblings_from(blocks.start).take_while(|&it| it < blocks.end).last().unwrap_or(blocks.start)
    }

    /// The index that `text` gets among the old blocks, and the edit that puts it there.
    fn placement(&self, text: &str, to: Destination, parent: Option<usize>) -> Result<(usize, Edit)> {
        let first_heading = self.children(parent).find(|&it| self.level(it).is_some());
        let margin = first_heading.map_or(String::new(), |it| self.margin(it));
        let sibling = match (to, first_heading) {
            (Destination::Start, Some(first)) => {
                return Ok((first, self.insertion_before(first, text, "\n\n", &margin)?));
            }
            (Destination::After(heading), _) => Some(self.last_sibling_in(&self.section(heading)?.blocks)),
            _ => self.children(parent).last(),
        };
        Ok((sibling.map_or(0, |it| self.blocks[it].next), self.insertion_after(sibling, text, &margin)?))
    }

    /// Text from the container of `block`, as it would stand outside.
    pub(super) fn without_margin(&self, text: &str, block: usize) -> String {
        let (margin, mut lines) = (self.margin(block), split_lines(text));
        let mut out = String::from(lines.next().unwrap_or_default());
        for line in lines {
            let shared = line.bytes().zip(margin.bytes()).take_while(|(one, other)| one == other).count();
            out.extend(["\n", &line[shared..]]);
        }
        out
    }

    /// Shifts the level of each heading in a run of siblings.
    fn releveled(&self, blocks: &Range<usize>, shift: i32, expected: &mut [Print<'_>]) -> Result<Vec<Edit>> {
        let mut edits = Vec::new();
        for heading in self.siblings_from(blocks.start).take_while(|&it| it < blocks.end && shift != 0) {
            let Some(old) = self.level(heading) else { continue };
            let Block { span, content, text, .. } = &self.blocks[heading];
            let level = u8::try_from(i32::from(old) + shift).ok().filter(|level| (1..=6).contains(level));
            let level = level
                .ok_or_else(|| invalid(format!("the heading {text:?} would leave the levels 1 to 6")))?;
            expected[heading].kind = Kind::Heading(level);
            let (marks, written) = ("#".repeat(level.into()), &self.source[span.clone()]);
            edits.push(match (self.hashes(heading), level) {
                (0, 1 | 2) => {
                    let len = written.len() - written.trim_end_matches(['=', '-']).len();
                    Edit::new(span.end - len..span.end, if level == 1 { "=" } else { "-" }.repeat(len))
                }
                (0, _) => {
                    let title = self.without_margin(&self.source[content.clone()], heading);
                    Edit::new(span.clone(), format!("{marks} {}", title.replace('\n', " ")))
                }
                (hashes, _) => Edit::new(span.start..span.start + hashes, marks),
            });
        }
        Ok(edits)
    }
}
