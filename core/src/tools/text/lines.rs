//! Working on a text line by line.

use imara_diff::Interner;

use super::utf16_order;
use crate::Result;
use crate::edit::lines::{BYTE_ORDER_MARK, without_mark};
use crate::tools::registry::{Body, Call, Text, check_result_size, choice, count_bytes, record, tool};

tool! {
    /// Sort, dedupe, trim, reverse or number the lines of a text.
    ///
    /// The result uses line feeds and keeps a final one. Sorting is by UTF-16 unit. `dedupe` keeps the first of
    /// equal lines. `number` puts a number and a tab in front. `drop_empty` also drops lines of white space.
    /// `compact` squeezes spaces and tabs, trims, and drops empty lines.
    LINES = lines_process(Lines {
        text: Text,
        op: Operation,
    });
    read_only: true,
    example: r#"{"text": "b\na\nb\n", "op": "dedupe"}"#,
}

choice! {
    Operation {
        Dedupe = "dedupe",
        Trim = "trim",
        DropEmpty = "drop_empty",
        Sort = "sort",
        SortDescending = "sort_desc",
        Reverse = "reverse",
        Number = "number",
        Compact = "compact",
    }
}

choice! {
    /// The line endings of a text.
    Eol {
        Lf = "lf",
        Crlf = "crlf",
        Cr = "cr",
        Mixed = "mixed",
        None = "none",
    }
}

impl Eol {
    pub(super) fn of(text: &str) -> Self {
        let [lf, cr] = (*b"\n\r").map(|ending| count_bytes(text.as_bytes(), |byte| byte == ending));
        match (lf, cr) {
            (0, 0) => Self::None,
            (_, 0) => Self::Lf,
            (0, _) => Self::Cr,
            _ if lf == cr && text.matches("\r\n").count() == lf => Self::Crlf,
            _ => Self::Mixed,
        }
    }
}

/// The lines of a text, without their endings of any kind.
pub(super) fn split_lines(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let end =
            memchr::memchr2(b'\n', b'\r', rest.as_bytes()).or((!rest.is_empty()).then_some(rest.len()))?;
        let (line, ending) = rest.split_at(end);
        rest = ending.strip_prefix("\r\n").or(ending.get(1..)).unwrap_or_default();
        Some(line)
    })
}

record! {
    struct Processed {
        text: Body,
        lines_in: usize,
        lines_out: usize,
        trailing_newline: bool,
        eol_in: Eol,
    }
}

fn lines_process(Lines { text, op }: Lines<'_>, call: &mut Call<'_>) -> Result<Processed> {
    if text.starts_with(BYTE_ORDER_MARK) {
        call.note("the byte-order mark was dropped");
    }
    let mut lines: Vec<_> = split_lines(without_mark(text)).collect();
    let lines_in = lines.len();
    match op {
        Operation::Dedupe => {
            let mut seen = Interner::new(lines.len().min(1 << 16));
            lines.retain(|&line| seen.num_tokens() == seen.intern(line).0);
        }
        Operation::Trim => lines.iter_mut().for_each(|line| *line = line.trim()),
        Operation::DropEmpty | Operation::Compact => lines.retain(|line| !line.trim_start().is_empty()),
        Operation::Sort => lines.sort_unstable_by(|one, other| utf16_order(one, other)),
        Operation::SortDescending => lines.sort_unstable_by(|one, other| utf16_order(other, one)),
        Operation::Reverse => lines.reverse(),
        Operation::Number => {}
    }
    let mut out = String::with_capacity(text.len() + 1);
    for (index, line) in lines.iter().enumerate() {
        match op {
            Operation::Number => out.extend([itoa::Buffer::new().format(index + 1), "\t", line]),
            Operation::Compact => {
                let words = line.trim().split([' ', '\t']).filter(|word| !word.is_empty());
                out.extend(words.flat_map(|word| [" ", word]).skip(1));
            }
            _ => out.push_str(line),
        }
        out.push('\n');
        check_result_size(out.len())?;
    }
    let (trailing_newline, eol_in) = (text.ends_with(['\n', '\r']), Eol::of(text));
    if !trailing_newline {
        out.pop();
    }
    if !matches!(eol_in, Eol::Lf | Eol::None) {
        call.note("line endings were changed to LF");
    }
    Ok(Processed { text: call.clip_text(out), lines_in, lines_out: lines.len(), trailing_newline, eol_in })
}
