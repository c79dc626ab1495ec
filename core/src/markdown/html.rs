//! Rendering, in the very form that the specifications show.

use std::borrow::Cow;
use std::fmt::Write;

use pulldown_cmark::{Alignment, CodeBlockKind, CowStr, Event, LinkType, Options, Parser, Tag, TagEnd};

use super::autolink;
use super::bounds::{Bounds, check_lines, check_size};
use super::escape::{is_dangerous, write_filtered, write_text, write_url};
use crate::Result;
use crate::edit::lines::without_mark;

/// What [`render`] reads and lets through. The default is [`GFM`](Self::GFM).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RenderOptions {
    /// Tables.
    pub tables: bool,
    /// Checkboxes in list items.
    pub task_lists: bool,
    /// `~~text~~`.
    pub strikethrough: bool,
    /// Links from bare addresses.
    pub autolinks: bool,
    /// Escapes `<script>`, `<style>` and a few more tags even in `raw` output.
    pub tag_filter: bool,
    /// Passes HTML and every address through, as the specifications do. Only for text that you trust.
    pub raw: bool,
}

impl RenderOptions {
    /// CommonMark alone.
    pub const COMMONMARK: Self = Self::with_extensions(false);
    /// GitHub Flavored Markdown.
    pub const GFM: Self = Self::with_extensions(true);

    const fn with_extensions(on: bool) -> Self {
        Self { tables: on, task_lists: on, strikethrough: on, autolinks: on, tag_filter: on, raw: false }
    }

    pub(super) fn for_parser(self) -> Options {
        let mut options = Options::empty();
        options.set(Options::ENABLE_TABLES, self.tables);
        options.set(Options::ENABLE_TASKLISTS, self.task_lists);
        options.set(Options::ENABLE_STRIKETHROUGH, self.strikethrough);
        options
    }
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self::GFM
    }
}

/// The HTML of a document. Unless it is to be `raw`, HTML in it is escaped and script addresses are dropped.
pub fn render(source: &str, options: RenderOptions) -> Result<String> {
    check_size(source.len())?;
    let mut source = Cow::from(without_mark(source));
    if memchr::memchr2(b'\r', 0, source.as_bytes()).is_some() {
        source = source.replace("\r\n", "\n").replace('\r', "\n").replace('\0', "\u{fffd}").into();
    }
    check_lines(&source)?;
    write(Parser::new_ext(&source, options.for_parser()), source.len(), options)
}

/// The HTML of the events of a source of `len` bytes.
pub(super) fn write<'a>(
    events: impl Iterator<Item = Event<'a>>,
    len: usize,
    options: RenderOptions,
) -> Result<String> {
    let mut page = Page { out: String::with_capacity(len + len / 2), options, ..Page::default() };
    let mut bounds = Bounds::new(len);
    for event in events {
        bounds.count(&event)?;
        page.take(event);
    }
    Ok(page.out)
}

#[derive(Default)]
struct Page<'a> {
    out: String,
    options: RenderOptions,
    /// Text that is not written yet. The parser may cut an address into several pieces.
    held: String,
    /// Within code or a link, where nothing is linked.
    unlinked_depth: usize,
    /// The titles of the open images. Within one, all that is written is its `alt` text.
    images: Vec<CowStr<'a>>,
    alignments: Vec<Alignment>,
    column: usize,
    in_table_body: bool,
    in_table_head: bool,
}

impl<'a> Page<'a> {
    fn take(&mut self, event: Event<'a>) {
        if !self.images.is_empty() {
            return self.describe_image(event);
        }
        if !self.held.is_empty() && !matches!(event, Event::Text(_)) {
            self.write_held();
        }
        match event {
            Event::Text(text) if self.options.autolinks && self.unlinked_depth == 0 => {
                self.held.push_str(&text)
            }
            Event::Text(text) => write_text(&text, &mut self.out),
            Event::Start(tag) => self.open(tag),
            Event::End(tag) => self.close(tag),
            Event::Code(code) => {
                self.out.push_str("<code>");
                write_text(&code, &mut self.out);
                self.out.push_str("</code>");
            }
            Event::Html(html) | Event::InlineHtml(html) => match self.options {
                RenderOptions { raw: false, .. } => write_text(&html, &mut self.out),
                RenderOptions { tag_filter: true, .. } => write_filtered(&html, &mut self.out),
                _ => self.out.push_str(&html),
            },
            Event::SoftBreak => self.out.push('\n'),
            Event::HardBreak => self.out.push_str("<br />\n"),
            Event::Rule => self.on_new_line("<hr />\n"),
            Event::TaskListMarker(is_checked) => {
                self.out.push_str(if is_checked { r#"<input checked="" "# } else { "<input " });
                self.out.push_str(r#"disabled="" type="checkbox"> "#);
            }
            _ => {}
        }
    }

    fn write_held(&mut self) {
        let (text, out, mut written) = (&self.held, &mut self.out, 0);
        while let Some(autolink::Autolink { span, scheme }) = autolink::find(text, written) {
            write_text(&text[written..span.start], out);
            out.extend([r#"<a href=""#, scheme]);
            write_url(&text[span.clone()], out);
            out.push_str(r#"">"#);
            write_text(&text[span.clone()], out);
            out.push_str("</a>");
            written = span.end;
        }
        write_text(&text[written..], out);
        self.held.clear();
    }

    fn open(&mut self, tag: Tag<'a>) {
        match tag {
            Tag::Paragraph => self.on_new_line("<p>"),
            Tag::Heading { level, .. } => {
                self.on_new_line(["<h1>", "<h2>", "<h3>", "<h4>", "<h5>", "<h6>"][level as usize - 1]);
            }
            Tag::BlockQuote(_) => self.on_new_line("<blockquote>\n"),
            Tag::CodeBlock(kind) => {
                self.unlinked_depth += 1;
                self.on_new_line("<pre><code");
                if let CodeBlockKind::Fenced(info) = kind
                    && let Some(language) = info.split_ascii_whitespace().next()
                {
                    self.out.push_str(r#" class="language-"#);
                    write_text(language, &mut self.out);
                    self.out.push('"');
                }
                self.out.push('>');
            }
            Tag::HtmlBlock => self.on_new_line(if self.options.raw { "" } else { "<p>" }),
            Tag::List(None) => self.on_new_line("<ul>\n"),
            Tag::List(Some(1)) => self.on_new_line("<ol>\n"),
            Tag::List(Some(start)) => self.on_new_line(&format!("<ol start=\"{start}\">\n")),
            Tag::Item => self.on_new_line("<li>"),
            Tag::Table(alignments) => {
                (self.alignments, self.in_table_body) = (alignments, false);
                self.on_new_line("<table>\n");
            }
            Tag::TableHead => {
                (self.column, self.in_table_head) = (0, true);
                self.out.push_str("<thead>\n<tr>\n");
            }
            Tag::TableRow => {
                self.out.push_str(if self.in_table_body { "<tr>\n" } else { "<tbody>\n<tr>\n" });
                (self.column, self.in_table_body) = (0, true);
            }
            Tag::TableCell => {
                self.out.push_str(if self.in_table_head { "<th" } else { "<td" });
                self.out.push_str(match self.alignments.get(self.column) {
                    Some(Alignment::Left) => r#" align="left">"#,
                    Some(Alignment::Center) => r#" align="center">"#,
                    Some(Alignment::Right) => r#" align="right">"#,
                    _ => ">",
                });
                self.column += 1;
            }
            Tag::Emphasis => self.out.push_str("<em>"),
            Tag::Strong => self.out.push_str("<strong>"),
            Tag::Strikethrough => self.out.push_str("<del>"),
            Tag::Link { link_type, dest_url, title, .. } => {
                self.unlinked_depth += 1;
                self.out.push_str(if link_type == LinkType::Email {
                    r#"<a href="mailto:"#
                } else {
                    r#"<a href=""#
                });
                self.write_address(&dest_url, false);
                self.end_attributes(&title, ">");
            }
            Tag::Image { dest_url, title, .. } => {
                self.out.push_str(r#"<img src=""#);
                self.write_address(&dest_url, true);
                self.out.push_str(r#"" alt=""#);
                self.images.push(title);
            }
            _ => {}
        }
    }

    fn close(&mut self, tag: TagEnd) {
        match tag {
            TagEnd::Paragraph => self.out.push_str("</p>\n"),
            TagEnd::Heading(level) => _ = writeln!(self.out, "</{level}>"),
            TagEnd::BlockQuote(_) => self.on_new_line("</blockquote>\n"),
            TagEnd::CodeBlock => {
                self.unlinked_depth -= 1;
                // Its own `>` is escaped, so this is the opening tag of an empty block.
                if self.out.ends_with('>') {
                    self.out.push_str("</code></pre>\n");
                } else {
                    self.on_new_line("</code></pre>\n");
                }
            }
            TagEnd::HtmlBlock if self.options.raw => self.on_new_line(""),
            TagEnd::HtmlBlock => {
                self.out.truncate(self.out.trim_ascii_end().len());
                self.out.push_str("</p>\n");
            }
            TagEnd::List(is_ordered) => self.out.push_str(if is_ordered { "</ol>\n" } else { "</ul>\n" }),
            TagEnd::Item => self.out.push_str("</li>\n"),
            TagEnd::Table => {
                self.out.push_str(if self.in_table_body { "</tbody>\n</table>\n" } else { "</table>\n" })
            }
            TagEnd::TableHead => {
                self.in_table_head = false;
                self.out.push_str("</tr>\n</thead>\n");
            }
            TagEnd::TableRow => self.out.push_str("</tr>\n"),
            TagEnd::TableCell => self.out.push_str(if self.in_table_head { "</th>\n" } else { "</td>\n" }),
            TagEnd::Emphasis => self.out.push_str("</em>"),
            TagEnd::Strong => self.out.push_str("</strong>"),
            TagEnd::Strikethrough => self.out.push_str("</del>"),
            TagEnd::Link => {
                self.unlinked_depth -= 1;
                self.out.push_str("</a>");
            }
            _ => {}
        }
    }

    fn describe_image(&mut self, event: Event<'a>) {
        match event {
            Event::Text(text) | Event::Code(text) | Event::InlineHtml(text) => {
                write_text(&text, &mut self.out)
            }
            Event::SoftBreak | Event::HardBreak => self.out.push(' '),
            Event::Start(Tag::Image { title, .. }) => self.images.push(title),
            Event::End(TagEnd::Image) => {
                if let Some(title) = self.images.pop().filter(|_| self.images.is_empty()) {
                    self.end_attributes(&title, " />");
                }
            }
            _ => {}
        }
    }

    fn write_address(&mut self, url: &str, is_image: bool) {
        if self.options.raw || !is_dangerous(url, is_image) {
            write_url(url, &mut self.out);
        }
    }

    /// Closes the open attribute, and then the tag.
    fn end_attributes(&mut self, title: &str, closer: &str) {
        if !title.is_empty() {
            self.out.push_str(r#"" title=""#);
            write_text(title, &mut self.out);
        }
        self.out.extend(["\"", closer]);
    }

    #[inline]
    fn on_new_line(&mut self, html: &str) {
        if !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push('\n');
        }
        self.out.push_str(html);
    }
}
