//! Each operation changes only its target and undoes exactly.
//!
//! The test keeps its own model of a document, makes the same change to the model, and expects the plan to
//! give the very bytes that the changed model is written as.

use serde_json::{Value, json};
use trueup::ErrorCode;
use trueup::markdown::{Destination, Kind, Outline, RenderOptions, Side, render};

use super::{HABITS, edited};
use crate::random::Random;

const OPERATIONS: usize = 24;

#[derive(Clone)]
struct Section {
    title: String,
    level: usize,
    /// Stands for all that follows, once the body has been replaced.
    body: Option<String>,
    label: String,
    destination: String,
    /// How the paragraph's link is written, while it does not use the definition.
    link: Option<String>,
    /// The number, whether it is ticked, and the lines.
    items: Vec<(usize, bool, Vec<String>)>,
    /// The header, the dashes and the body.
    table: Vec<Vec<String>>,
    is_quoted: bool,
}

fn words(random: &mut Random) -> String {
    let word = *random.pick(&["tide", "*quiet* bay", "`a*b`", "港口", "é &amp; ü", "\\*star", "<b>bold</b>"]);
    format!("{word} {}", random.below(1 << 30))
}

fn item(random: &mut Random, number: usize) -> (usize, bool, Vec<String>) {
    let more = *random.pick(&[
        &[][..],
        &["goes on"],
        &["- inner", "  - innermost"],
        &["```", "# code", "\tx", "```"],
    ]);
    (number, random.one_in(2), [words(random)].into_iter().chain(more.iter().map(|&it| it.into())).collect())
}

impl Section {
    fn new(random: &mut Random) -> Self {
        let (first, columns) = (*random.pick(&[1, 8, 98]), 2 + random.below(3));
        let mut table: Vec<Vec<_>> =
            (0..2 + random.below(3)).map(|_| (0..columns).map(|_| words(random)).collect()).collect();
        table.insert(1, vec!["---".into(); columns]);
        Self {
            title: words(random),
            level: 2,
            body: None,
            label: format!("ref {}", random.below(1 << 30)),
            destination: "/old".into(),
            link: None,
            items: (0..2 + random.below(3)).map(|place| item(random, first + place)).collect(),
            table,
            is_quoted: random.one_in(2),
        }
    }

    fn written(&self) -> String {
        let heading = format!("{} {}", "#".repeat(self.level), self.title);
        if let Some(body) = &self.body {
            return format!("{heading}\n\n{body}");
        }
        let item = |(number, is_ticked, lines): &(usize, bool, Vec<String>)| {
            let indent = format!("\n{}", " ".repeat(number.to_string().len() + 2));
            format!("{number}. [{}] {}", if *is_ticked { 'x' } else { ' ' }, lines.join(&indent))
        };
        let list = self.items.iter().map(item).collect::<Vec<_>>().join("\n");
        let table =
            self.table.iter().map(|row| format!("| {} |", row.join(" | "))).collect::<Vec<_>>().join("\n");
        let quoted =
            |text: String| if self.is_quoted { format!("> {}", text.replace('\n', "\n> ")) } else { text };
        let link = self.link.clone().unwrap_or_else(|| format!("[the map][{}]", self.label));
        let definition = if self.link.is_some() {
            String::new()
        } else {
            format!("\n\n[{}]: {}", self.label, self.destination)
        };
        format!("{heading}\n\nSee {link}.\n\n{}\n\n{}{definition}", quoted(list), quoted(table))
    }
}

fn written(sections: &[Section]) -> String {
    let sections: Vec<_> = sections.iter().map(Section::written).collect();
    format!("---\ntitle: Log\n---\n\n{}\n", sections.join("\n\n"))
}

fn shift<T>(items: &mut Vec<T>, from: usize, to: usize) {
    let item = items.remove(from);
    items.insert(to, item);
}

/// Changes the model, and gives the tool and the arguments that should do the same.
fn change(operation: usize, sections: &mut Vec<Section>, random: &mut Random) -> (&'static str, Value) {
    let (at, other, text) = (random.below(sections.len()), random.below(sections.len()), words(random));
    let after = sections[other].title.clone();
    let section = &mut sections[at];
    let (heading, label) = (section.title.clone(), section.label.clone());
    let path = |place: usize| [vec![1 + 5 * at + place], vec![0; section.is_quoted.into()]].concat();
    let (list, table, place) = (path(2), path(3), random.below(section.items.len()));
    let item_path = [list.clone(), vec![place]].concat();
    let (rows, columns) = (section.table.len() - 2, section.table[0].len());
    let (row, column) = (random.below(rows), random.below(columns));
    match operation {
        0 => {
            section.body = Some(format!("{text}\n\n### Below\n\n    code"));
            ("section", json!({"heading": heading, "body": section.body}))
        }
        1..=3 => {
            let action = ["before", "after", "replace"][operation - 1];
            let new = item(random, section.items[place].0 + usize::from(action == "after"));
            let body = format!("[{}] {}", if new.1 { 'x' } else { ' ' }, new.2.join("\n"));
            section.items.splice(
                place + usize::from(action == "after")..place + usize::from(action != "before"),
                [new],
            );
            ("list_item", json!({"path": item_path, "action": action, "body": body}))
        }
        4 => {
            let first = section.items[0].0;
            section.items.remove(place);
            section.items[0].0 = first;
            ("list_item", json!({"path": item_path, "action": "remove"}))
        }
        5 => {
            section.items[place].1 = random.one_in(2);
            ("task", json!({"path": item_path, "checked": section.items[place].1}))
        }
        6 => {
            section.table[row + 2][column] = format!("{text} \\| more");
            (
                "table_cell",
                json!({"path": table, "row": row + 1, "column": column, "markdown": text + " | more"}),
            )
        }
        7 => {
            section.table.insert(row + 2, vec![text; columns]);
            (
                "table_row",
                json!({"path": table, "action": "insert", "index": row, "cells": section.table[row + 2]}),
            )
        }
        8 => {
            section.table.remove(row + 2);
            ("table_row", json!({"path": table, "action": "remove", "index": row}))
        }
        9 => {
            section.table.iter_mut().for_each(|row| row.insert(column, text.clone()));
            section.table[1][column] = "---".into();
            let cells = vec![&text; rows];
            (
                "table_column",
                json!({"path": table, "action": "insert", "index": column, "header": text, "cells": cells}),
            )
        }
        10 => {
            section.table.iter_mut().for_each(|row| drop(row.remove(column)));
            ("table_column", json!({"path": table, "action": "remove", "index": column}))
        }
        11 => {
            section.table[1][column] = ":-:".into();
            (
                "table_column",
                json!({"path": table, "action": "align", "index": column, "alignment": "center"}),
            )
        }
        12 => {
            section.destination = "</new place>".into();
            ("reference", json!({"label": label, "destination": "/new place"}))
        }
        13 => {
            sections.insert(other + 1, Section::new(random));
            let text = sections[other + 1].written();
            (
                "structure",
                json!({"op": "section_insert", "text": text, "position": "after", "after_heading": after}),
            )
        }
        14 => {
            sections.remove(at);
            ("structure", json!({"op": "section_remove", "heading": heading}))
        }
        15 => {
            let level = 1 + random.below(6);
            section.level = level;
            shift(sections, at, other + usize::from(other < at));
            (
                "structure",
                json!({"op": "section_move", "heading": heading, "after_heading": after, "new_level": level}),
            )
        }
        16 => {
            section.title = text;
            ("structure", json!({"op": "section_rename", "heading": heading, "title": section.title}))
        }
        17 => {
            let (first, to) = (section.items[0].0, random.below(section.items.len()));
            shift(&mut section.items, place, to);
            section.items.iter_mut().zip(first..).for_each(|(item, number)| item.0 = number);
            ("structure", json!({"op": "list_move", "path": item_path, "to": to}))
        }
        18 => {
            let start = *random.pick(&[0, 9, 999]);
            section.items.iter_mut().zip(start..).for_each(|(item, number)| item.0 = number);
            ("structure", json!({"op": "list_renumber", "path": list, "start": start}))
        }
        19 if random.one_in(2) => {
            let to = random.below(rows);
            shift(&mut section.table, row + 2, to + 2);
            ("structure", json!({"op": "table_row_move", "path": table, "index": row, "to": to}))
        }
        19 => {
            let to = random.below(columns);
            section.table.iter_mut().for_each(|row| shift(row, column, to));
            ("structure", json!({"op": "table_column_move", "path": table, "index": column, "to": to}))
        }
        20 => {
            sections.last_mut().unwrap().destination += "\n[new]: /a \"b\"";
            ("structure", json!({"op": "reference_add", "label": "new", "destination": "/a", "title": "b"}))
        }
        21 => {
            section.label = "new".into();
            ("structure", json!({"op": "reference_relabel", "label": label, "new_label": "new"}))
        }
        22 => {
            section.link = Some("[the map](/old)".into());
            ("structure", json!({"op": "reference_remove", "label": label}))
        }
        _ => {
            section.link = Some("the map".into());
            ("structure", json!({"op": "reference_unlink", "label": label}))
        }
    }
}

#[test]
fn each_operation_changes_only_its_target_and_undoes_exactly() {
    let mut random = Random::new(7);
    for round in 0..OPERATIONS * 200 {
        let mut sections: Vec<_> = (0..2 + random.below(3)).map(|_| Section::new(&mut random)).collect();
        let habit = *random.pick(&HABITS);
        let source = habit(&written(&sections));
        let (tool, arguments) = change(round % OPERATIONS, &mut sections, &mut random);
        assert_eq!(
            edited(tool, &source, arguments.clone()),
            Ok(habit(&written(&sections))),
            "{arguments} in\n{source}"
        );
    }
}

#[test]
fn odd_text_gives_a_plan_or_a_refusal() {
    const PIECES: &[&str] = &[
        "\n",
        "\n",
        "\n",
        "\n\n",
        "\r\n",
        "\r",
        " ",
        "  ",
        "\t",
        "> ",
        ">",
        "- ",
        "-",
        "9. ",
        "1) ",
        "# ",
        "##",
        "===",
        "---",
        "```",
        "|",
        "a|b\n-|-\n",
        "[ ] ",
        "[x]",
        "[a]",
        "[a]: b",
        "[a][]",
        "![",
        "]",
        "(",
        "'",
        "\\",
        "é",
        "a",
        "*",
        "`",
        "<p>",
        "\u{feff}",
        "\u{c}",
        "\0",
        "www.a.b",
        "@",
        "&amp;",
    ];
    let mut random = Random::new(8);
    let mut text = |most| (0..random.below(most)).map(|_| *random.pick(PIECES)).collect::<String>();
    for _ in 0..10_000 {
        let (source, new) = (text(24), text(4));
        render(&source, RenderOptions::GFM).unwrap();
        let outline = Outline::parse(&source).unwrap();
        for (at, block) in outline.blocks().iter().enumerate() {
            let outer = block.parent.map_or(0..source.len(), |parent| outline.blocks()[parent].span.clone());
            assert!(outer.start <= block.span.start && block.span.end <= outer.end, "{source:?}");
            assert_eq!(outline.find(&outline.path(at)), Ok(at), "{source:?}");
            let plans = match block.kind {
                Kind::Heading(_) => vec![
                    outline.replace_section(at, &new, false),
                    outline.rename_section(at, &new),
                    outline.remove_section(at),
                    outline.move_section(at, Destination::Start, Some(3)),
                    outline.move_section(at, Destination::End, None),
                ],
                Kind::List(_) => vec![outline.renumber_list(at, Some(99))],
                Kind::Item(_) => vec![
                    outline.insert_item(at, Side::Before, None, &new),
                    outline.replace_item(at, None, &new),
                    outline.remove_item(at),
                    outline.move_item(at, 0),
                    outline.set_task(at, true),
                ],
                Kind::Table(_) => vec![
                    outline.set_cell(at, 1, 1, &new),
                    outline.insert_row(at, None, None),
                    outline.remove_row(at, 0),
                    outline.remove_column(at, 0),
                    outline.move_column(at, 0, 1),
                ],
                Kind::Definition(_) => vec![
                    outline.set_reference(at, Some(&new), Some(&new)),
                    outline.relabel_reference(at, &new),
                    outline.inline_reference(at),
                    outline.unlink_reference(at),
                ],
                _ => continue,
            };
            for refusal in plans.into_iter().filter_map(Result::err) {
                assert!(
                    matches!(refusal.code(), ErrorCode::InvalidArgs | ErrorCode::UnsafeEdit),
                    "{source:?}"
                );
            }
        }
    }
}
