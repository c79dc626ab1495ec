//! Edits of lists and tasks.

use std::ops::Range;

use super::check::{Print, unsafe_edit};
use super::lines::{advance, fragment, line_end, margin_for, next_line};
use super::{Kind, Outline, invalid};
use crate::Result;
use crate::edit::{Edit, Plan};

/// A list's numbers have at most nine digits.
const MAX_NUMBER: u64 = 999_999_999;

/// The side of an item on which a new one goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// Above it.
    Before,
    /// Below it and its sublists.
    After,
}

impl Outline<'_> {
    /// Ticks or clears the checkbox of an item.
    pub fn set_task(&self, item: usize, checked: bool) -> Result<Plan> {
        self.list_of(item)?;
        let Kind::Item(Some(was_checked)) = self.blocks[item].kind else {
            return Err(invalid(format!("the item at {:?} has no checkbox", self.path(item))));
        };
        let mut expected = self.prints();
        expected[item].kind = Kind::Item(Some(checked));
        let edit = Edit::new(self.blocks[item].content.clone(), if checked { "x" } else { " " });
        self.checked(if checked == was_checked { Vec::new() } else { vec![edit] }, &expected)
    }

    /// Adds an item beside another. `body` is what follows the marker, which by default fits the list.
    pub fn insert_item(&self, item: usize, side: Side, marker: Option<&str>, body: &str) -> Result<Plan> {
        let (list, own) = (self.list_of(item)?, self.marker(item));
        let items: Vec<_> = self.children(Some(list)).take(2).collect();
        let counts_up = items.get(1).is_none_or(|&second| self.marker(second) != self.marker(items[0]));
        let fitting = match number(own) {
            Some(number) if side == Side::After && counts_up => renumbered(own, MAX_NUMBER.min(number + 1)),
            _ => own.into(),
        };
        let text = self.item_text(item, marker.unwrap_or(&fitting), fragment(body))?;
        let at = if side == Side::Before { item } else { self.blocks[item].next };
        let given = Outline::parse(&text)?;
        let expected = self.with_item(list, at..at, &given)?;

        let is_loose = items.get(1).is_some_and(|&second| self.gap(items[0], second) > 0);
        let (separator, end, margin) =
            (if is_loose { "\n\n" } else { "\n" }, self.end_of(item), self.margin(item));
        let edit = match side {
            Side::Before => self.insertion_before(item, &text, separator, &margin)?,
            Side::After => Edit::new(end..end, self.indented(&format!("{separator}{text}"), &margin, end)?),
        };
        self.checked(vec![edit], &expected)
    }

    /// Replaces all that follows an item's marker, its checkbox and sublists too, and the marker if one is given.
    pub fn replace_item(&self, item: usize, marker: Option<&str>, body: &str) -> Result<Plan> {
        let (list, blocks, start) =
            (self.list_of(item)?, item..self.blocks[item].next, self.blocks[item].span.start);
        let body = self.with_kept_definitions(fragment(body), &blocks)?;
        let text = self.item_text(item, marker.unwrap_or(self.marker(item)), &body)?;
        let given = Outline::parse(&text)?;
        let edit = Edit::new(start..self.end_of(item), self.indented(&text, &self.margin(item), start)?);
        self.checked(vec![edit], &self.with_item(list, blocks, &given)?)
    }

    /// Removes an item, and its list if that has no other. An ordered list keeps its first number.
    pub fn remove_item(&self, item: usize) -> Result<Plan> {
        let (list, blocks) = (self.list_of(item)?, item..self.blocks[item].next);
        if self.children(Some(list)).nth(1).is_none() {
            return self.remove_blocks(list..blocks.end);
        }
        if !self.with_kept_definitions("", &blocks)?.is_empty() {
            return Err(unsafe_edit("the item holds a link definition that is used elsewhere"));
        }
        let mut edits = vec![self.removal(item, item)];
        if item == list + 1 {
            edits.push(self.rewritten(blocks.end, self.marker(item), blocks.end));
        }
        let mut expected = self.prints();
        expected.drain(blocks);
        self.checked(edits, &expected)
    }

    /// Moves an item so that it has the place `to`, from 0, in its list. The numbers stay where they are.
    pub fn move_item(&self, item: usize, to: usize) -> Result<Plan> {
        let slots: Vec<_> = self.children(Some(self.list_of(item)?)).collect();
        if to >= slots.len() {
            return Err(invalid(format!(
                "to is {to}, but the list has {} items, counted from 0",
                slots.len()
            )));
        }
        let mut order = slots.clone();
        order.remove(self.blocks[item].place);
        order.insert(to, item);
        let (mut expected, depth) = (self.prints(), self.blocks[item].depth);
        let moved = order.iter().flat_map(|&it| self.prints_at(it..self.blocks[it].next, depth));
        expected.splice(slots[0]..self.blocks[slots[slots.len() - 1]].next, moved);
        let changed = slots.iter().zip(&order).filter(|(slot, item)| slot != item);
        let edits = changed.map(|(&slot, &item)| self.rewritten(slot, self.marker(slot), item)).collect();
        self.proven(edits, |edited| edited.must_have(&expected).and_then(|()| self.must_keep_targets(edited)))
    }

    /// Numbers the items of an ordered list in a row, from `start` or else from its first number.
    pub fn renumber_list(&self, list: usize, start: Option<u64>) -> Result<Plan> {
        let Some(&Kind::List(Some(first))) = self.blocks.get(list).map(|block| &block.kind) else {
            return Err(self.not_a(list, "an ordered list"));
        };
        let (start, items) = (start.unwrap_or(first), self.children(Some(list)).collect::<Vec<_>>());
        if start.saturating_add(items.len() as u64 - 1) > MAX_NUMBER {
            return Err(invalid(format!("the numbers of a list end at {MAX_NUMBER}")));
        }
        let mut expected = self.prints();
        expected[list].kind = Kind::List(Some(start));
        let edit = |(&item, number)| self.rewritten(item, &renumbered(self.marker(item), number), item);
        self.checked(items.iter().zip(start..).map(edit).collect(), &expected)
    }

    fn list_of(&self, item: usize) -> Result<usize> {
        let block = self.blocks.get(item).filter(|block| matches!(block.kind, Kind::Item(_)));
        block.and_then(|block| block.parent).ok_or_else(|| self.not_a(item, "a list item"))
    }

    fn marker(&self, item: usize) -> &str {
        let written = &self.source[self.blocks[item].span.clone()];
        &written[..written.find(|c: char| !c.is_ascii_digit()).map_or(0, |digits| digits + 1)]
    }

    /// The column in which the content of `item` starts, were its marker to end in `column`.
    fn content_column(&self, item: usize, column: usize) -> usize {
        let start = self.blocks[item].span.start + self.marker(item).len();
        let line = &self.source[start..line_end(self.source, start)];
        let content = line.trim_start_matches([' ', '\t']);
        let spaced = advance(column, &line[..line.len() - content.len()]);
        // After more than four spaces the content is indented code.
        if content.is_empty() || spaced > column + 4 { column + 1 } else { spaced }
    }

    /// A new item that is spaced as `like` is.
    fn item_text(&self, like: usize, marker: &str, body: &str) -> Result<String> {
        let (own, marker) = (self.marker(like), marker.trim());
        let sign = |marker: &str| {
            (number(marker).is_some(), marker.trim_start_matches(|c: char| c.is_ascii_digit()).to_owned())
        };
        if sign(marker) != sign(own) {
            return Err(invalid(format!(
                "the marker {marker:?} would start another list; this one has {own:?}"
            )));
        }
        let column = advance(0, self.lead(like)) + own.len();
        let opening = format!("{marker}{}", " ".repeat(self.content_column(like, column) - column));
        let indented = self.indented(body, &margin_for(&opening), self.blocks[like].span.start)?;
        Ok(format!("{opening}{indented}").trim_ascii_end().into())
    }

    /// The prints of this document with the one item of `given` in place of `blocks`.
    fn with_item<'a>(
        &'a self,
        list: usize,
        blocks: Range<usize>,
        given: &'a Outline<'_>,
    ) -> Result<Vec<Print<'a>>> {
        let end = given.blocks.len();
        if !given.blocks.get(1).is_some_and(|it| matches!(it.kind, Kind::Item(_)) && it.next == end) {
            return Err(unsafe_edit("the body does not read as one list item"));
        }
        let mut expected = self.prints();
        if blocks.start == list + 1 {
            expected[list].kind = given.blocks[0].kind.clone();
        }
        expected.splice(blocks, given.prints_at(1..end, self.blocks[list].depth + 1));
        Ok(expected)
    }

    /// Puts `marker` and the content of `item` in the place of `slot`, indented to fit.
    fn rewritten(&self, slot: usize, marker: &str, item: usize) -> Edit {
        let (old_marker, old_column) = (self.marker(item), advance(0, self.lead(item)));
        let from = self.content_column(item, old_column + old_marker.len());
        let to = self.content_column(item, advance(0, self.lead(slot)) + marker.len());
        let (start, end) = (self.blocks[item].span.start + old_marker.len(), self.end_of(item));
        let (written, mut text) = (&self.source[start..end], String::from(marker));
        let mut at = 0;
        while at < written.len() {
            let line = &written[at..next_line(written, at)];
            text.push_str(&if at == 0 { line.into() } else { shifted(line, from, to) });
            at += line.len();
        }
        Edit::new(self.blocks[slot].span.start..self.end_of(slot), text)
    }
}

/// A line of an item whose content moves from one column to another.
fn shifted(line: &str, from: usize, to: usize) -> String {
    let (mut column, mut len) = (0, 0);
    while column < from && line[len..].starts_with([' ', '\t', '>']) {
        (column, len) = (advance(column, &line[len..=len]), len + 1);
    }
    let (margin, content) = line.split_at(len);
    let kept = margin.trim_end_matches([' ', '\t']);
    // A lazy or blank line has no indentation to change, and a tab may reach far enough as it is.
    if from == to
        || column < from
        || content.trim_ascii().is_empty()
        || margin.ends_with('\t') && column >= to
    {
        return line.into();
    }
    format!("{kept}{}{content}", " ".repeat((column - from + to).saturating_sub(advance(0, kept))))
}

fn number(marker: &str) -> Option<u64> {
    marker.strip_suffix(['.', ')'])?.parse().ok()
}

fn renumbered(marker: &str, number: u64) -> String {
    format!("{number}{}", if marker.ends_with(')') { ')' } else { '.' })
}
