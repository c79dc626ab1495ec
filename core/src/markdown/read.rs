//! From the parser's events to blocks with exact spans, within the limits.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, LinkType, Parser, Tag, TagEnd};

use super::block::Row;
use super::bounds::{Bounds, check_lines};
use super::lines::{line_end, next_line, trimmed};
use super::link::Link;
use super::{Alignment, Block, Definition, Kind, RenderOptions};
use crate::edit::lines::mark_len;
use crate::limits::MAX_MARKDOWN_BLOCKS;
use crate::{Error, ErrorCode, Result};

/// The text for the parser: what follows a byte-order mark and front matter, with a line feed in place of each
/// lone carriage return.
pub(super) struct Prepared<'a> {
    text: Cow<'a, str>,
    /// Where `text` starts in the source.
    offset: usize,
}

impl<'a> Prepared<'a> {
    pub fn new(source: &'a str) -> Result<Self> {
        let offset = front_matter(source).map_or(mark_len(source), |it| it.end);
        let mut text = Cow::from(&source[offset..]);
        let lone_returns =
            source[offset..].match_indices('\r').filter(|(at, _)| !source[offset + at..].starts_with("\r\n"));
        for (at, _) in lone_returns {
            text.to_mut().replace_range(at..=at, "\n");
        }
        check_lines(&text)?;
        Ok(Self { text, offset })
    }

    pub fn parser(&self) -> Parser<'_> {
        Parser::new_ext(&self.text, RenderOptions::GFM.for_parser())
    }

    pub fn in_source(&self, range: Range<usize>) -> Range<usize> {
        range.start + self.offset..range.end + self.offset
    }
}

/// CommonMark would read it as a rule and a heading, which no edit should take for a section.
fn front_matter(source: &str) -> Option<Range<usize>> {
    let start = mark_len(source);
    let starts =
        std::iter::successors(Some(start), |&at| Some(next_line(source, at)).filter(|&at| at < source.len()));
    let mut lines = starts.map(|at| (at, source[at..line_end(source, at)].trim_end()));
    lines.next().filter(|(_, line)| *line == "---")?;
    let (_, first) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
    let (key, value) = first.split_once(':')?;
    let is_key = key.chars().all(|c| c.is_alphanumeric() || " _-.$\"'".contains(c));
    let (last, _) = lines.find(|(_, line)| matches!(*line, "---" | "..."))?;
    (is_key && (value.is_empty() || value.starts_with([' ', '\t']))).then_some(start..last + 3)
}

/// Every block in the order of the text, and every link that uses a definition.
pub(super) fn read(source: &str) -> Result<(Vec<Block>, Vec<Link>)> {
    let prepared = Prepared::new(source)?;
    let parser = prepared.parser();
    let definitions = parser.reference_definitions().iter().map(|(label, it)| {
        let span = prepared.in_source(it.span.clone());
        (span.start, (span.end, definition(label, &it.dest, it.title.as_deref())))
    });
    let mut reader = Reader { source, first_definitions: definitions.collect(), ..Reader::default() };
    if let Some(span) = front_matter(source) {
        reader.leaf(Kind::FrontMatter, span);
    }
    let mut bounds = Bounds::new(prepared.text.len());
    for (event, range) in parser.into_offset_iter() {
        bounds.count(&event)?;
        reader.take(event, prepared.in_source(range));
        if reader.blocks.len() > MAX_MARKDOWN_BLOCKS {
            let message = format!("the document has more blocks than the limit of {MAX_MARKDOWN_BLOCKS}");
            return Err(Error::new(ErrorCode::WorkLimit, message));
        }
    }
    reader.read_definitions(source.len());
    Ok((reader.blocks, reader.links))
}

fn definition(label: &str, destination: &str, title: Option<&str>) -> Definition {
    Definition {
        label: label.into(),
        destination: destination.into(),
        title: title.unwrap_or_default().into(),
    }
}

#[derive(Default)]
struct Reader<'a> {
    source: &'a str,
    blocks: Vec<Block>,
    links: Vec<Link>,
    /// By start. The parser keeps only the first definition of each label.
    first_definitions: BTreeMap<usize, (usize, Definition)>,
    /// The open blocks, outermost first.
    open: Vec<usize>,
    /// The block that was closed last.
    previous: Option<usize>,
    /// All text before this belongs to a block.
    cursor: usize,
    /// In a tight list the parser tells of a paragraph's text, but not of the paragraph.
    in_tight_paragraph: bool,
}

impl Reader<'_> {
    fn take(&mut self, event: Event<'_>, range: Range<usize>) {
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => {
                let row = Row { span: trimmed(self.source, range), cells: Vec::new() };
                self.update(|table| table.rows.push(row));
            }
            Event::Start(Tag::TableCell) => {
                let cell = trimmed(self.source, range);
                self.update(|table| {
                    table.rows.last_mut().into_iter().for_each(|row| row.cells.push(cell.clone()))
                });
            }
            Event::Start(Tag::Link { link_type, id, .. } | Tag::Image { link_type, id, .. }) => {
                let is_short =
                    link_type == LinkType::Collapsed && !self.source[range.clone()].ends_with("[]");
                let span = range.start..range.end + if is_short { "[]".len() } else { 0 };
                self.inline(span.clone(), "");
                self.links.extend(Link::new(self.source, link_type, &id, span));
            }
            Event::Start(tag) => match kind_of(tag) {
                Some(kind) => self.open(kind, range),
                None => self.inline(range, ""),
            },
            Event::End(
                TagEnd::Paragraph
                | TagEnd::Heading(_)
                | TagEnd::BlockQuote(_)
                | TagEnd::CodeBlock
                | TagEnd::HtmlBlock
                | TagEnd::List(_)
                | TagEnd::Item
                | TagEnd::Table,
            ) => {
                self.end_tight_paragraph();
                self.close(range.end);
            }
            Event::Rule => self.leaf(Kind::Rule, range),
            Event::TaskListMarker(is_checked) => {
                let mark = trimmed(self.source, range).end - "x]".len();
                if let Some(&item) =
                    self.open.iter().rfind(|&&it| matches!(self.blocks[it].kind, Kind::Item(_)))
                {
                    (self.blocks[item].kind, self.blocks[item].content) =
                        (Kind::Item(Some(is_checked)), mark..mark + 1);
                    self.cursor = self.cursor.max(mark + "x]".len());
                }
            }
            Event::Text(text) | Event::Code(text) => self.inline(range, &text),
            Event::SoftBreak | Event::HardBreak => self.inline(range, " "),
            Event::InlineHtml(_) => self.inline(range, ""),
            _ => {}
        }
    }

    fn update(&mut self, change: impl FnOnce(&mut Block)) {
        if let Some(&index) = self.open.last() {
            change(&mut self.blocks[index]);
        }
    }

    fn inline(&mut self, mut range: Range<usize>, text: &str) {
        // The range of an escaped character leaves out its backslash.
        range.start -= usize::from(self.source[..range.start].ends_with('\\'));
        if self.open.last().is_some_and(|&index| matches!(self.blocks[index].kind, Kind::Item(_))) {
            self.open(Kind::Paragraph, range.clone());
            self.in_tight_paragraph = true;
        }
        self.update(|block| {
            let start = if block.content.is_empty() { range.start } else { block.content.start };
            block.content = start..block.content.end.max(range.end);
            if matches!(block.kind, Kind::Heading(_) | Kind::Code(_)) {
                block.text.push_str(text);
            }
        });
    }

    fn end_tight_paragraph(&mut self) {
        if std::mem::take(&mut self.in_tight_paragraph) {
            self.close(self.open.last().map_or(0, |&index| self.blocks[index].content.end));
        }
    }

    fn leaf(&mut self, kind: Kind, range: Range<usize>) {
        self.open(kind, range.clone());
        self.close(range.end);
    }

    fn open(&mut self, kind: Kind, range: Range<usize>) {
        self.end_tight_paragraph();
        let mut start = self.source.ceil_char_boundary(range.start);
        if matches!(kind, Kind::List(_) | Kind::Item(_)) {
            // The parser counts back from the marker in columns, which after a tab is too far.
            start = self.source.len()
                - self.source[start..].trim_start_matches([' ', '\t', '\r', '\n', '>']).len();
        }
        self.read_definitions(start);
        let (parent, index) = (self.open.last().copied(), self.blocks.len());
        let sibling = self.previous.map(|it| &self.blocks[it]).filter(|it| it.parent == parent);
        self.blocks.push(Block {
            kind,
            span: start..start,
            parent,
            place: sibling.map_or(0, |it| it.place + 1),
            text: String::new(),
            depth: self.open.len(),
            next: index + 1,
            content: 0..0,
            rows: Vec::new(),
        });
        self.open.push(index);
    }

    fn close(&mut self, end: usize) {
        let Some(&index) = self.open.last() else { return };
        let start = self.blocks[index].span.start;
        if matches!(self.blocks[index].kind, Kind::Quote | Kind::Item(_)) {
            self.read_definitions(end);
        }
        // The parser's range of a list or an item runs on over blank lines, and the `>` of those in a quote.
        let end = match self.blocks[index].kind {
            Kind::List(_) | Kind::Item(_) => {
                let children_end = self.previous.map_or(0, |last| self.blocks[last].span.end);
                if children_end > start { children_end } else { line_end(self.source, start) }
            }
            _ => end,
        };
        let (next, block) = (self.blocks.len(), &mut self.blocks[index]);
        (block.span, block.next) = (trimmed(self.source, start..end.max(start)), next);
        if matches!(block.kind, Kind::Heading(_)) {
            block.content = trimmed(self.source, block.content.clone());
        }
        self.cursor = self.cursor.max(block.span.end);
        self.previous = self.open.pop();
    }

    /// Definitions have no events. They are what is left between the blocks.
    fn read_definitions(&mut self, until: usize) {
        while let Some(gap) = self.source.get(self.cursor..until)
            && let Some(offset) = gap.find('[')
        {
            let start = self.cursor + offset;
            let found =
                self.first_definitions.remove(&start).or_else(|| self.repeated_definition(start, until));
            self.cursor = start + 1;
            if let Some((end, definition)) = found {
                self.leaf(Kind::Definition(definition.into()), start..end);
            }
        }
        self.cursor = self.cursor.max(until);
    }

    /// Parses by itself the text up to the next line that could start a definition.
    fn repeated_definition(&self, start: usize, until: usize) -> Option<(usize, Definition)> {
        let gap = &self.source[start..until];
        let mut text = String::from(&gap[..next_line(gap, 0)]);
        while text.len() < gap.len() {
            let line = &gap[text.len()..next_line(gap, text.len())];
            let content = line.trim_start_matches([' ', '\t', '>']);
            if content.starts_with('[') {
                break;
            }
            // Spaces in place of its margin keep the offsets.
            text.extend([&" ".repeat(line.len() - content.len()), content]);
        }
        let parser = Parser::new(text.contains("]:").then_some(&text)?);
        let (label, found) = parser.reference_definitions().iter().find(|(_, it)| it.span.start == 0)?;
        Some((start + found.span.end, definition(label, &found.dest, found.title.as_deref())))
    }
}

fn kind_of(tag: Tag<'_>) -> Option<Kind> {
    let alignment = |parsed| match parsed {
        pulldown_cmark::Alignment::None => Alignment::None,
        pulldown_cmark::Alignment::Left => Alignment::Left,
        pulldown_cmark::Alignment::Center => Alignment::Center,
        pulldown_cmark::Alignment::Right => Alignment::Right,
    };
    Some(match tag {
        Tag::Paragraph => Kind::Paragraph,
        Tag::Heading { level, .. } => Kind::Heading(level as u8),
        Tag::BlockQuote(_) => Kind::Quote,
        Tag::CodeBlock(CodeBlockKind::Fenced(info)) => Kind::Code(info.to_string()),
        Tag::CodeBlock(CodeBlockKind::Indented) => Kind::Code(String::new()),
        Tag::HtmlBlock => Kind::Html,
        Tag::List(start) => Kind::List(start),
        Tag::Item => Kind::Item(None),
        Tag::Table(alignments) => Kind::Table(alignments.into_iter().map(alignment).collect()),
        _ => return None,
    })
}
