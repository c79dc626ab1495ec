//! What a Markdown document holds, and where.

use std::ops::Range;

use super::tables::Align;
use super::{Index, index};
use crate::Result;
use crate::edit::Digest;
use crate::markdown::{self, Kind, Outline};
use crate::tools::registry::{Answer, Call, List, Optional, Text, record, tool};

tool! {
    /// List the blocks, sections and link definitions of Markdown, with the paths that the plan tools take.
    ///
    /// Offsets count bytes of UTF-8. `sections` has the outermost ones, and `section_sites` also those in quotes
    /// and list items. A section's `heading` is the `index` of its heading among `blocks`.
    INSPECT = inspect_markdown(Inspect {
        source: Text,
    });
    read_only: true,
    example: r##"{"source": "# Tides\n\n[map]: /map"}"##,
}

tool! {
    /// Give the whole blocks of Markdown around a range of bytes, and the sections that hold them.
    CONTEXT = markdown_context(Around {
        source: Text,
        /// In bytes of UTF-8
        start: Index,
        /// By default the same as start
        end: Option<Index>,
        /// Further blocks on each side
        neighbors: Index = 1,
    });
    read_only: true,
    example: r##"{"source": "# Tides\n\nHigh.\n\nLow.\n", "start": 10, "neighbors": 0}"##,
}

record! {
    struct Inspection {
        source: Digest,
        blocks: List<Block>,
        sections: List<Section>,
        section_sites: List<Section>,
        references: List<Reference>,
    }

    struct Context {
        source: Digest,
        span: Span,
        text: String,
        blocks: List<Block>,
        sections: List<Section>,
    }

    struct Block {
        index: usize,
        path: Vec<usize>,
        kind: &'static str,
        span: Span,
        level: Optional<u8>,
        title: Optional<String>,
        info: Optional<String>,
        first_number: Optional<usize>,
        checked: Optional<bool>,
        rows: Optional<usize>,
        alignments: Optional<Vec<Align>>,
    }

    struct Section {
        heading: usize,
        path: Vec<usize>,
        level: u8,
        title: String,
        span: Span,
        body: Span,
    }

    struct Reference {
        path: Vec<usize>,
        label: String,
        destination: String,
        title: String,
        span: Span,
        uses: usize,
        shadowed: bool,
    }

    struct Span {
        start: usize,
        end: usize,
    }
}

fn inspect_markdown(Inspect { source }: Inspect<'_>, _: &mut Call<'_>) -> Result<Inspection> {
    let outline = Outline::parse(source)?;
    let is_outermost = |it: &markdown::Section| outline.blocks()[it.blocks.start].parent.is_none();
    let reference = |(index, definition): (usize, &markdown::Definition)| {
        let (markdown::Definition { label, destination, title }, uses) =
            (definition.clone(), outline.uses(index));
        let (path, span) = (outline.path(index), span(&outline.blocks()[index].span));
        Reference { path, label, destination, title, span, uses: uses.unwrap_or(0), shadowed: uses.is_none() }
    };
    Ok(Inspection {
        source: Digest::of(source),
        blocks: list((0..outline.blocks().len()).map(|index| block(&outline, index)))?,
        sections: list(outline.sections().filter(is_outermost).map(|it| section(&outline, it)))?,
        section_sites: list(outline.sections().map(|it| section(&outline, it)))?,
        references: list(outline.definitions().map(reference))?,
    })
}

fn markdown_context(
    Around { source, start, end, neighbors }: Around<'_>,
    _: &mut Call<'_>,
) -> Result<Context> {
    let (outline, asked) = (Outline::parse(source)?, index(start)..index(end.unwrap_or(start)));
    let (blocks, found) = (outline.blocks(), outline.context(asked.clone(), index(neighbors))?);
    let whole = match (found.first(), found.last()) {
        (Some(&first), Some(&last)) => blocks[first].span.start..blocks[last].span.end,
        _ => asked.clone(),
    };
    // A section reaches over the blank lines after it.
    let holds = |it: &markdown::Section| {
        let end = blocks.get(it.blocks.end).map_or(usize::MAX, |next| next.span.start);
        it.span.start < asked.end.max(asked.start + 1) && asked.start < end
    };
    Ok(Context {
        source: Digest::of(source),
        span: span(&whole),
        text: source[whole].into(),
        blocks: list(found.iter().map(|&index| block(&outline, index)))?,
        sections: list(outline.sections().filter(holds).map(|it| section(&outline, it)))?,
    })
}

fn list<T: Answer>(mut items: impl Iterator<Item = T>) -> Result<List<T>> {
    let mut list = List::new();
    items.try_for_each(|item| list.push(item))?;
    Ok(list)
}

fn span(range: &Range<usize>) -> Span {
    Span { start: range.start, end: range.end }
}

fn block(outline: &Outline<'_>, index: usize) -> Block {
    let found = &outline.blocks()[index];
    let mut block = Block {
        index,
        path: outline.path(index),
        kind: found.kind.name(),
        span: span(&found.span),
        level: Optional(None),
        title: Optional(None),
        info: Optional(None),
        first_number: Optional(None),
        checked: Optional(None),
        rows: Optional(None),
        alignments: Optional(None),
    };
    match &found.kind {
        Kind::Heading(level) => (block.level.0, block.title.0) = (Some(*level), Some(found.text.clone())),
        Kind::Code(info) => block.info.0 = Some(info.clone()),
        Kind::List(first) => block.first_number.0 = first.map(|number| number as usize),
        Kind::Item(checked) => block.checked.0 = *checked,
        Kind::Table(alignments) => {
            block.rows.0 = Some(found.body_rows());
            block.alignments.0 = Some(alignments.iter().map(|&it| Align::of(it)).collect());
        }
        _ => {}
    }
    block
}

fn section(outline: &Outline<'_>, found: markdown::Section) -> Section {
    let heading = found.blocks.start;
    let (path, title) = (outline.path(heading), outline.blocks()[heading].text.clone());
    Section { heading, path, level: found.level, title, span: span(&found.span), body: span(&found.body) }
}
