//! Plans that add, remove, move or rename the parts of a document.

use super::{Index, definition, heading, index, misused, needed, only, target};
use crate::Result;
use crate::edit::Plan;
use crate::markdown::{Destination, Outline};
use crate::tools::registry::{Call, Indexes, Integer, Json, Str, Text, choice, tool};

tool! {
    /// Plan to insert, remove, move or rename Markdown sections, list items, table rows and columns, or link
    /// definitions. The result is a plan for apply_edit.
    ///
    /// [markdown.md](markdown.md#structure) says what each operation takes and does.
    STRUCTURE = plan_markdown_structure(Structure {
        source: Text,
        op: Operation,
        /// section_*: its text, or its index from inspect_markdown
        heading: Option<Json>,
        /// Of the heading, item, list, table or definition, from inspect_markdown
        path: Option<Indexes>,
        /// section_insert: the section, from its heading on
        text: Option<Str>,
        /// section_insert, section_move
        position: Option<Position>,
        /// With the position after: the text or index of a heading
        after_heading: Option<Json>,
        /// section_move
        new_level: Option<Integer<1, 6>>,
        /// section_rename, reference_add
        title: Option<Str>,
        /// table_*: from 0, not counting the header row
        index: Option<Index>,
        /// list_move, table_*: the place afterwards, from 0
        to: Option<Index>,
        /// list_renumber
        start: Option<Index>,
        /// reference_*
        label: Option<Str>,
        /// reference_*: which of several, from 0
        occurrence: Option<Index>,
        /// reference_add
        destination: Option<Str>,
        /// reference_relabel
        new_label: Option<Str>,
    });
    read_only: true,
    example: r##"{"source": "# Tides\n", "op": "section_rename", "heading": "Tides", "title": "Winds"}"##,
}

choice! {
    Operation {
        SectionInsert = "section_insert",
        SectionRemove = "section_remove",
        SectionMove = "section_move",
        SectionRename = "section_rename",
        ListMove = "list_move",
        ListRenumber = "list_renumber",
        TableRowMove = "table_row_move",
        TableColumnMove = "table_column_move",
        ReferenceAdd = "reference_add",
        ReferenceRelabel = "reference_relabel",
        ReferenceRemove = "reference_remove",
        ReferenceUnlink = "reference_unlink",
    }
}

choice! {
    Position {
        Start = "start",
        After = "after",
        End = "end",
    }
}

impl Operation {
    fn takes(self) -> &'static [&'static str] {
        match self {
            Self::SectionInsert => &["text", "position", "after_heading"],
            Self::SectionRemove => &["heading", "path"],
            Self::SectionMove => &["heading", "path", "position", "after_heading", "new_level"],
            Self::SectionRename => &["heading", "path", "title"],
            Self::ListMove => &["path", "to"],
            Self::ListRenumber => &["path", "start"],
            Self::TableRowMove | Self::TableColumnMove => &["path", "index", "to"],
            Self::ReferenceAdd => &["label", "destination", "title"],
            Self::ReferenceRelabel => &["label", "path", "occurrence", "new_label"],
            Self::ReferenceRemove | Self::ReferenceUnlink => &["label", "path", "occurrence"],
        }
    }
}

fn plan_markdown_structure(given: Structure<'_>, _: &mut Call<'_>) -> Result<Plan> {
    let (outline, path) = (Outline::parse(given.source)?, given.path.as_deref());
    let named = heading(&outline, "heading", given.heading)?;
    let after = heading(&outline, "after_heading", given.after_heading)?;
    let presence = [
        ("heading", named.is_some()),
        ("path", path.is_some()),
        ("text", given.text.is_some()),
        ("position", given.position.is_some()),
        ("after_heading", after.is_some()),
        ("new_level", given.new_level.is_some()),
        ("title", given.title.is_some()),
        ("index", given.index.is_some()),
        ("to", given.to.is_some()),
        ("start", given.start.is_some()),
        ("label", given.label.is_some()),
        ("occurrence", given.occurrence.is_some()),
        ("destination", given.destination.is_some()),
        ("new_label", given.new_label.is_some()),
    ];
    only(given.op.takes(), &presence)?;

    let section = || target(&outline, "heading", named, path);
    let block = || outline.find(needed("path", path)?);
    let reference = || definition(&outline, given.label, path, given.occurrence);
    let (from, to) = (|| needed("index", given.index.map(index)), || needed("to", given.to.map(index)));
    match given.op {
        Operation::SectionInsert => {
            outline.insert_section(needed("text", given.text)?, destination(given.position, after)?)
        }
        Operation::SectionRemove => outline.remove_section(section()?),
        Operation::SectionMove => {
            let (section, level) = (section()?, given.new_level.map(|level| level as u8));
            let stays = given.position.is_none() && after.is_none() && level.is_some();
            outline.move_section(
                section,
                destination(given.position, if stays { Some(section) } else { after })?,
                level,
            )
        }
        Operation::SectionRename => outline.rename_section(section()?, needed("title", given.title)?),
        Operation::ListMove => outline.move_item(block()?, to()?),
        Operation::ListRenumber => {
            outline.renumber_list(block()?, given.start.map(|it| it.unsigned_abs().into()))
        }
        Operation::TableRowMove => outline.move_row(block()?, from()?, to()?),
        Operation::TableColumnMove => outline.move_column(block()?, from()?, to()?),
        Operation::ReferenceAdd => {
            let (label, destination) =
                (needed("label", given.label)?, needed("destination", given.destination)?);
            outline.add_reference(label, destination, given.title.unwrap_or_default())
        }
        Operation::ReferenceRelabel => {
            outline.relabel_reference(reference()?, needed("new_label", given.new_label)?)
        }
        Operation::ReferenceRemove => outline.inline_reference(reference()?),
        Operation::ReferenceUnlink => outline.unlink_reference(reference()?),
    }
}

fn destination(position: Option<Position>, after: Option<usize>) -> Result<Destination> {
    match (position, after) {
        (None | Some(Position::After), Some(heading)) => Ok(Destination::After(heading)),
        (Some(Position::Start), None) => Ok(Destination::Start),
        (Some(Position::End), None) => Ok(Destination::End),
        (None, None) => needed("position", None),
        _ => Err(misused("after_heading", "after_heading and the position after go together".into())),
    }
}
