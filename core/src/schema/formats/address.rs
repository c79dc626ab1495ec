//! URIs (RFC 3986), IRIs (RFC 3987), URI templates (RFC 6570), IP addresses and mailboxes (RFC 5321).

use std::net::{Ipv4Addr, Ipv6Addr};

use crate::unicode::compose;

use super::{hostname, split_digits};
use crate::schema::uri::{Parts, cut, escaped_byte};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Alphabet {
    Ascii,
    Unicode,
}

pub(super) fn is_ipv4(text: &str) -> bool {
    text.parse::<Ipv4Addr>().is_ok()
}

pub(super) fn is_ipv6(text: &str) -> bool {
    text.parse::<Ipv6Addr>().is_ok()
}

pub(super) fn is_uri(text: &str, alphabet: Alphabet) -> bool {
    Parts::of(text).scheme.is_some() && is_reference(text, alphabet)
}

pub(super) fn is_reference(text: &str, alphabet: Alphabet) -> bool {
    let Parts { scheme, authority, path, query, fragment } = Parts::of(text);
    let in_scheme = |c: char| c.is_ascii_alphanumeric() || "+-.".contains(c);
    (alphabet == Alphabet::Unicode || text.is_ascii())
        && scheme.is_none_or(|name| {
            name.starts_with(|c: char| c.is_ascii_alphabetic()) && name.chars().all(in_scheme)
        })
        && authority.is_none_or(is_authority)
        && is_part(path, ":@/")
        && query
            .is_none_or(|query| is_escaped_or(query, &|c| is_plain(c) || ":@/?".contains(c) || is_private(c)))
        && fragment.is_none_or(|fragment| is_part(fragment, ":@/?"))
}

fn is_authority(text: &str) -> bool {
    let (user, rest) = text.split_once('@').unwrap_or(("", text));
    let (host_fits, port) = match rest.strip_prefix('[').map(|rest| cut(rest, ']')) {
        Some((literal, Some(port))) => (is_ipv6(literal) || is_future_address(literal), port),
        Some((_, None)) => return false,
        None => {
            let (host, port) = rest.split_at(rest.find(':').unwrap_or(rest.len()));
            (is_part(host, ""), port)
        }
    };
    let port_fits =
        port.is_empty() || port.strip_prefix(':').is_some_and(|port| split_digits(port).1.is_empty());
    is_part(user, ":") && host_fits && port_fits
}

fn is_future_address(text: &str) -> bool {
    text.strip_prefix(['v', 'V']).and_then(|rest| rest.split_once('.')).is_some_and(|(version, address)| {
        consists_of(version, &|c| c.is_ascii_hexdigit())
            && consists_of(address, &|c| c.is_ascii() && is_plain(c) || c == ':')
    })
}

fn is_part(text: &str, also: &str) -> bool {
    is_escaped_or(text, &|c| is_plain(c) || also.contains(c))
}

fn is_escaped_or(text: &str, allowed: &dyn Fn(char) -> bool) -> bool {
    text.char_indices()
        .all(|(at, c)| if c == '%' { escaped_byte(&text.as_bytes()[at..]).is_some() } else { allowed(c) })
}

fn consists_of(text: &str, allowed: &dyn Fn(char) -> bool) -> bool {
    !text.is_empty() && text.chars().all(allowed)
}

/// `iunreserved` or `sub-delims`.
fn is_plain(c: char) -> bool {
    let wide = matches!(c as u32, 0xa0..=0xd7ff | 0xf900..=0xfdcf | 0xfdf0..=0xffef | 0x1_0000..=0xd_ffff | 0xe_1000..=0xe_ffff);
    c.is_ascii_alphanumeric() || "-._~!$&'()*+,;=".contains(c) || wide && c as u32 & 0xfffe != 0xfffe
}

fn is_private(c: char) -> bool {
    matches!(c as u32, 0xe000..=0xf8ff | 0xf_0000..=0xf_fffd | 0x10_0000..=0x10_fffd)
}

pub(super) fn is_template(text: &str) -> bool {
    let is_literal = |text| is_escaped_or(text, &|c| is_plain(c) || is_private(c) || ":/?#[]@".contains(c));
    let mut pieces = text.split('{');
    pieces.next().is_some_and(is_literal)
        && pieces.all(|piece| {
            piece.split_once('}').is_some_and(|(expression, literal)| {
                let variables = expression.strip_prefix(|c| "+#./;?&=,!@|".contains(c)).unwrap_or(expression);
                variables.split(',').all(is_variable) && is_literal(literal)
            })
        })
}

fn is_variable(text: &str) -> bool {
    let (name, prefix) = text.strip_suffix('*').map_or_else(|| cut(text, ':'), |name| (name, None));
    name.split('.')
        .all(|part| !part.is_empty() && is_escaped_or(part, &|c| c.is_ascii_alphanumeric() || c == '_'))
        && prefix.is_none_or(|len| {
            len.len() <= 4 && !len.starts_with('0') && consists_of(len, &|c| c.is_ascii_digit())
        })
}

/// A mailbox, with the characters beyond ASCII that RFC 6531 adds.
pub(super) fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.rsplit_once('@') else { return false };
    let in_atom = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || "!#$%&'*+-/=?^_`{|}~".contains(c);
    let local_fits = match local.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(quoted) => is_quoted_text(quoted),
        None => local.split('.').all(|atom| consists_of(atom, &in_atom)),
    };
    let domain_fits = match domain.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')) {
        Some(literal) => match cut(literal, ':') {
            (tag, Some(address)) => tag.eq_ignore_ascii_case("IPv6") && is_ipv6(address),
            (address, None) => is_ipv4(address),
        },
        None => hostname::is_hostname(&compose(domain.chars())),
    };
    local.len() <= 64 && local_fits && domain_fits
}

fn is_quoted_text(text: &str) -> bool {
    let mut characters = text.chars();
    while let Some(c) = characters.next() {
        let fits = match c {
            '\\' => matches!(characters.next(), Some(' '..='~')),
            _ => c != '"' && !c.is_ascii_control(),
        };
        if !fits {
            return false;
        }
    }
    true
}
