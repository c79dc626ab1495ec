//! Plans for a section's body, a list item, a task and a link definition.

use super::{Index, definition, heading, index, misused, needed, only, target};
use crate::Result;
use crate::edit::Plan;
use crate::markdown::{Outline, Side};
use crate::tools::registry::{Call, Indexes, Json, Str, Text, choice, tool};

tool! {
    /// Plan to replace what stands below a Markdown heading. The result is a plan for apply_edit.
    ///
    /// Link definitions that the rest of the document uses are kept.
    SECTION = plan_markdown_section(SectionBody {
        source: Text,
        /// Its text, or its index from inspect_markdown
        heading: Option<Json>,
        /// In place of heading
        path: Option<Indexes>,
        /// Without the heading
        body: Str,
        /// Replace only what stands above the first subsection
        keep_subsections: bool = false,
    });
    read_only: true,
    example: r##"{"source": "# Tides\n\nUnknown.\n", "heading": "Tides", "body": "High at noon."}"##,
}

fn plan_markdown_section(arguments: SectionBody<'_>, call: &mut Call<'_>) -> Result<Plan> {
    let outline = Outline::parse(arguments.source)?;
    let named = heading(&outline, "heading", arguments.heading)?;
    let block = target(&outline, "heading", named, arguments.path.as_deref())?;
    let blocks = outline.section(block)?.blocks;
    if !arguments.keep_subsections
        && outline.sections().any(|it| it.blocks.start > block && it.blocks.start < blocks.end)
    {
        call.note("the section's subsections are replaced too; keep_subsections leaves them");
    }
    outline.replace_section(block, arguments.body, arguments.keep_subsections)
}

tool! {
    /// Plan to add, replace or remove an item of a Markdown list. The result is a plan for apply_edit.
    LIST_ITEM = plan_markdown_list_item(ListItem {
        source: Text,
        /// Of an item, from inspect_markdown
        path: Indexes,
        action: ItemAction,
        /// Such as "-" or "3."; by default one that fits the list
        marker: Option<Str>,
        /// All that follows the marker, not indented
        body: Option<Str>,
    });
    read_only: true,
    example: r#"{"source": "1. Moor\n2. Unload\n", "path": [0, 1], "action": "after", "body": "Rest"}"#,
}

choice! {
    ItemAction {
        Before = "before",
        After = "after",
        Replace = "replace",
        Remove = "remove",
    }
}

fn plan_markdown_list_item(
    ListItem { source, path, action, marker, body }: ListItem<'_>,
    _: &mut Call<'_>,
) -> Result<Plan> {
    let outline = Outline::parse(source)?;
    let item = outline.find(&path)?;
    match action {
        ItemAction::Before => outline.insert_item(item, Side::Before, marker, needed("body", body)?),
        ItemAction::After => outline.insert_item(item, Side::After, marker, needed("body", body)?),
        ItemAction::Replace => outline.replace_item(item, marker, needed("body", body)?),
        ItemAction::Remove => {
            only(&[], &[("marker", marker.is_some()), ("body", body.is_some())])?;
            outline.remove_item(item)
        }
    }
}

tool! {
    /// Plan to tick or clear a Markdown checkbox. The result is a plan for apply_edit.
    TASK = plan_markdown_task(Task {
        source: Text,
        /// The item's index from inspect_markdown
        block: Option<Index>,
        /// In place of block
        path: Option<Indexes>,
        checked: bool,
    });
    read_only: true,
    example: r#"{"source": "- [ ] Moor\n", "path": [0, 0], "checked": true}"#,
}

fn plan_markdown_task(Task { source, block, path, checked }: Task<'_>, _: &mut Call<'_>) -> Result<Plan> {
    let outline = Outline::parse(source)?;
    outline.set_task(target(&outline, "block", block.map(index), path.as_deref())?, checked)
}

tool! {
    /// Plan to change the destination or title of a Markdown link definition. The result is a plan for apply_edit.
    REFERENCE = plan_markdown_reference(Reference {
        source: Text,
        label: Option<Str>,
        /// In place of label: of the definition, or of a block that holds it
        path: Option<Indexes>,
        /// Which of several, from 0
        occurrence: Option<Index>,
        destination: Option<Str>,
        /// An empty one removes it
        title: Option<Str>,
    });
    read_only: true,
    example: r#"{"source": "[map]: /old 'Harbour'\n", "label": "map", "destination": "/new"}"#,
}

fn plan_markdown_reference(arguments: Reference<'_>, _: &mut Call<'_>) -> Result<Plan> {
    let Reference { source, label, path, occurrence, destination, title } = arguments;
    if destination.is_none() && title.is_none() {
        return Err(misused("destination", "give destination or title".into()));
    }
    let outline = Outline::parse(source)?;
    outline.set_reference(definition(&outline, label, path.as_deref(), occurrence)?, destination, title)
}
