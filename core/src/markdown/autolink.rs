//! GFM's autolinks: web and mail addresses that stand bare in text.

use std::ops::Range;

/// The longest name that DNS allows. It also keeps a failing search from reading the same text again and again.
const MAX_DOMAIN_BYTES: usize = 253;

pub(super) struct Autolink {
    pub span: Range<usize>,
    /// What the address lacks to be a URL.
    pub scheme: &'static str,
}

/// The first autolink that starts at or after `from`.
pub(super) fn find(text: &str, from: usize) -> Option<Autolink> {
    memchr::memchr3_iter(b'.', b':', b'@', &text.as_bytes()[from..]).find_map(|offset| {
        let at = from + offset;
        let (span, scheme) = match text.as_bytes()[at] {
            b'.' => (www(text, at)?, "http://"),
            b':' => (url(text, at)?, ""),
            _ => (email(text, from, at)?, "mailto:"),
        };
        (span.start >= from).then_some(Autolink { span, scheme })
    })
}

fn www(text: &str, dot: usize) -> Option<Range<usize>> {
    let before = text[..dot].strip_suffix("www")?;
    let may_precede = |c: char| c.is_whitespace() || matches!(c, '*' | '_' | '~' | '(');
    before.chars().next_back().is_none_or(may_precede).then_some(())?;
    Some(before.len()..address_end(text, dot + 1)?)
}

fn url(text: &str, colon: usize) -> Option<Range<usize>> {
    text[colon..].starts_with("://").then_some(())?;
    let start = text[..colon].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    ["http", "https", "ftp"].iter().find(|scheme| text[start..colon].eq_ignore_ascii_case(scheme))?;
    Some(start..address_end(text, colon + 3)?)
}

/// The end of a domain and its path, without the punctuation of the sentence around them.
fn address_end(text: &str, start: usize) -> Option<usize> {
    let rest = &text[start..];
    let head = &rest[..rest.floor_char_boundary(MAX_DOMAIN_BYTES)];
    let domain = head.split(|c: char| !c.is_alphanumeric() && !matches!(c, '-' | '_' | '.')).next()?;
    let mut last_labels = domain.trim_end_matches(['.', '_']).rsplit('.').take(2);
    if !domain.starts_with(char::is_alphanumeric) || last_labels.any(|label| label.contains('_')) {
        return None;
    }
    let mut address = rest.split(|c: char| c.is_whitespace() || c == '<').next()?;
    let mut unopened = address.matches(')').count().saturating_sub(address.matches('(').count());
    loop {
        let shorter = &address[..address.floor_char_boundary(address.len().checked_sub(1)?)];
        address = match address.as_bytes()[address.len() - 1] {
            b'?' | b'!' | b'.' | b',' | b':' | b'*' | b'_' | b'~' | b'\'' | b'"' => shorter,
            b')' if unopened > 0 => {
                unopened -= 1;
                shorter
            }
            // What looks like an entity goes whole.
            b';' => shorter
                .trim_end_matches(|c: char| c.is_ascii_alphanumeric())
                .strip_suffix('&')
                .unwrap_or(shorter),
            _ => return Some(start + address.len()),
        };
    }
}

fn email(text: &str, from: usize, at: usize) -> Option<Range<usize>> {
    let in_domain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '.' | '-' | '_');
    let start = from + text[from..at].trim_end_matches(|c| in_domain(c) || c == '+').len();
    let domain = text[at + 1..].split(|c| !in_domain(c)).next()?.trim_end_matches('.');
    let has_labels = domain.contains('.') && domain.split('.').all(|label| !label.is_empty());
    (start < at && has_labels && !domain.ends_with(['-', '_'])).then_some(start..at + 1 + domain.len())
}
