//! URI references (RFC 3986), as far as `$id` and `$ref` need them. Nothing is ever fetched.

/// The five parts of a reference, each without its delimiter.
#[derive(Clone, Copy)]
pub(super) struct Parts<'a> {
    pub(super) scheme: Option<&'a str>,
    pub(super) authority: Option<&'a str>,
    pub(super) path: &'a str,
    pub(super) query: Option<&'a str>,
    pub(super) fragment: Option<&'a str>,
}

impl<'a> Parts<'a> {
    pub(super) fn of(reference: &'a str) -> Self {
        let (rest, fragment) = cut(reference, '#');
        let (rest, query) = cut(rest, '?');
        let (scheme, rest) = match cut(rest, ':') {
            (scheme, Some(rest)) if !scheme.contains('/') => (Some(scheme), rest),
            _ => (None, rest),
        };
        let (authority, path) = rest.strip_prefix("//").map_or((None, rest), |rest| {
            let (authority, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
            (Some(authority), path)
        });
        Self { scheme, authority, path, query, fragment }
    }
}

/// The text before the first `delimiter`, and the text after it if there is one.
pub(super) fn cut(text: &str, delimiter: char) -> (&str, Option<&str>) {
    text.split_once(delimiter).map_or((text, None), |(before, after)| (before, Some(after)))
}

/// The URI that a reference means from `base`, without its fragment (section 5.2).
pub(super) fn resolve(base: &str, reference: &str) -> String {
    let (base, reference) = (Parts::of(base), Parts::of(reference));
    let (authority, path, query) = if reference.scheme.is_some() || reference.authority.is_some() {
        (reference.authority, without_dots(reference.path), reference.query)
    } else if reference.path.is_empty() {
        (base.authority, base.path.to_owned(), reference.query.or(base.query))
    } else {
        let folder = match base.path.rfind('/') {
            _ if reference.path.starts_with('/') => "",
            Some(slash) => &base.path[..=slash],
            None => base.authority.map_or("", |_| "/"),
        };
        (base.authority, without_dots(&[folder, reference.path].concat()), reference.query)
    };
    let scheme = reference.scheme.or(base.scheme).map(|scheme| scheme.to_ascii_lowercase() + ":");
    let after = |delimiter, part: Option<&str>| part.map(|part| [delimiter, part].concat());
    [scheme, after("//", authority), Some(path), after("?", query)].into_iter().flatten().collect()
}

fn without_dots(path: &str) -> String {
    let mut kept = Vec::new();
    for segment in path.split('/') {
        match segment {
            "." => {}
            ".." if kept == [""] => {}
            ".." => drop(kept.pop()),
            _ => kept.push(segment),
        }
    }
    if path.ends_with("/.") || path.ends_with("/..") {
        kept.push("");
    }
    kept.join("/")
}

/// The byte that `%XX` at the start of `text` stands for.
pub(super) fn escaped_byte(text: &[u8]) -> Option<u8> {
    let &[b'%', high, low, ..] = text else { return None };
    Some((char::from(high).to_digit(16)? * 16 + char::from(low).to_digit(16)?) as u8)
}

pub(super) fn percent_decode(text: &str) -> String {
    let mut bytes = Vec::with_capacity(text.len());
    let mut rest = text.as_bytes();
    while let Some(&first) = rest.first() {
        let (byte, len) = escaped_byte(rest).map_or((first, 1), |byte| (byte, 3));
        bytes.push(byte);
        rest = &rest[len..];
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
