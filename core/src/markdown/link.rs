//! The syntax of links and their definitions.

use std::ops::Range;

use pulldown_cmark::LinkType;
use unicase::UniCase;

/// A label in the form in which it is looked up.
pub(super) type Key = UniCase<String>;

pub(super) fn key(label: &str) -> Key {
    UniCase::new(label.split_ascii_whitespace().collect::<Vec<_>>().join(" "))
}

/// A link or an image that uses a definition.
#[derive(Clone, Debug)]
pub(super) struct Link {
    pub key: Key,
    pub span: Range<usize>,
    /// Between its first pair of brackets.
    pub text: Range<usize>,
}

impl Link {
    pub fn new(source: &str, form: LinkType, label: &str, span: Range<usize>) -> Option<Self> {
        let written = source.get(span.clone())?;
        let after_text = match form {
            LinkType::Shortcut => written.len(),
            LinkType::Collapsed | LinkType::Reference => unescaped(written, b'[').last()?,
            _ => return None,
        };
        let text = span.start + written.find('[')? + 1..span.start + after_text.checked_sub(1)?;
        Some(Self { key: key(label), span, text })
    }
}

/// Where `mark` stands with no backslash to escape it.
fn unescaped(text: &str, mark: u8) -> impl Iterator<Item = usize> {
    let mut is_escaped = false;
    text.bytes().enumerate().filter_map(move |(at, byte)| {
        let is_mark = byte == mark && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
        is_mark.then_some(at)
    })
}

/// Where the label and the destination of the definition at `span` are written.
pub(super) fn definition_parts(source: &str, span: &Range<usize>) -> (Range<usize>, Range<usize>) {
    let written = &source[span.clone()];
    let label_len = unescaped(written, b']').next().unwrap_or(1);
    let mut rest = written.get(label_len + "]:".len()..).unwrap_or_default().trim_start_matches([' ', '\t']);
    if rest.starts_with(['\r', '\n']) {
        rest = rest.trim_start_matches(['\r', '\n', ' ', '\t', '>']);
    }
    let len = match rest.starts_with('<') {
        true => unescaped(rest, b'>').next().map(|at| at + 1),
        false => rest.find(|c: char| c.is_ascii_whitespace()),
    };
    let start = span.end - rest.len();
    (span.start + 1..span.start + label_len, start..start + len.unwrap_or(rest.len()))
}

pub(super) fn spell_destination(destination: &str) -> String {
    if destination.is_empty() || destination.contains(|c: char| c == ' ' || c.is_ascii_control()) {
        return format!("<{}>", escaped(destination, "<>"));
    }
    let step = |depth: usize, c| match c {
        '(' => Some(depth + 1).filter(|&depth| depth <= 3),
        ')' => depth.checked_sub(1),
        _ => Some(depth),
    };
    let is_balanced = destination.chars().try_fold(0, step) == Some(0);
    escaped(destination, if is_balanced { "<" } else { "<()" })
}

/// With the space before it, or nothing for an empty title.
pub(super) fn spell_title(title: &str) -> String {
    if title.is_empty() { String::new() } else { format!(" \"{}\"", escaped(title, "\"")) }
}

/// A bar is escaped too, since the link may stand in a table.
fn escaped(text: &str, marks: &str) -> String {
    let mut out = String::new();
    for (at, c) in text.char_indices() {
        let is_entity = || {
            text[at + 1..]
                .trim_start_matches(|c: char| c == '#' || c.is_ascii_alphanumeric())
                .starts_with(';')
        };
        match c {
            '\n' => out.push_str("&#10;"),
            '\r' => out.push_str("&#13;"),
            _ if matches!(c, '\\' | '|') || marks.contains(c) || c == '&' && is_entity() => {
                out.extend(['\\', c])
            }
            _ => out.push(c),
        }
    }
    out
}
