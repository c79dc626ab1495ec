//! Markdown to HTML.

use crate::Result;
use crate::markdown::{self, RenderOptions};
use crate::tools::registry::{Body, Call, Strings, Text, choice, tool, unsupported};

tool! {
    /// Render Markdown as HTML that is safe to show: HTML in it is escaped and script addresses are dropped.
    ///
    /// With `raw`, the output is that of the CommonMark and GFM specifications, and is not safe for text that
    /// you do not trust. See [markdown.md](markdown.md).
    RENDER = render_markdown(Render {
        source: Text,
        dialect: Dialect = "gfm",
        /// In place of the dialect's own: tables, task_lists, strikethrough, autolinks, tag_filter
        extensions: Option<Strings>,
        /// Pass HTML and every address through
        raw: bool = false,
    });
    read_only: true,
    example: r##"{"source": "# Tides\n\n- [x] <b>High</b> at www.example.org"}"##,
}

choice! {
    Dialect {
        Commonmark = "commonmark",
        Gfm = "gfm",
    }
}

const EXTENSIONS: [&str; 5] = ["tables", "task_lists", "strikethrough", "autolinks", "tag_filter"];

fn render_markdown(
    Render { source, dialect, extensions, raw }: Render<'_>,
    call: &mut Call<'_>,
) -> Result<Body> {
    if let Some(name) = extensions.iter().flatten().find(|name| !EXTENSIONS.contains(&&***name)) {
        return Err(unsupported("extensions", &format!("there is no extension {name:?}"), EXTENSIONS));
    }
    let is_on =
        |name| extensions.as_ref().map_or(dialect == Dialect::Gfm, |names| names.iter().any(|it| it == name));
    let [tables, task_lists, strikethrough, autolinks, tag_filter] = EXTENSIONS.map(is_on);
    let options = RenderOptions { tables, task_lists, strikethrough, autolinks, tag_filter, raw };
    Ok(call.clip_text(markdown::render(source, options)?))
}
