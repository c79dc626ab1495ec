//! The formats of JSON Schema 2020-12, each by the grammar of the RFC that it names.

mod address;
mod hostname;
mod time;

use self::address::Alphabet::{Ascii, Unicode};
use crate::pattern::Pattern;

/// The check of a format, if it is a known one.
pub(super) fn check_for(name: &str) -> Option<fn(&str) -> bool> {
    Some(match name {
        "date" => time::is_date,
        "time" => time::is_time,
        "date-time" => time::is_date_time,
        "duration" => time::is_duration,
        "email" => |text| text.is_ascii() && address::is_email(text),
        "idn-email" => address::is_email,
        "hostname" => |text| text.is_ascii() && hostname::is_hostname(text),
        "idn-hostname" => hostname::is_hostname,
        "ipv4" => address::is_ipv4,
        "ipv6" => address::is_ipv6,
        "uri" => |text| address::is_uri(text, Ascii),
        "iri" => |text| address::is_uri(text, Unicode),
        "uri-reference" => |text| address::is_reference(text, Ascii),
        "iri-reference" => |text| address::is_reference(text, Unicode),
        "uri-template" => address::is_template,
        "uuid" => is_uuid,
        "json-pointer" => is_pointer,
        "relative-json-pointer" => is_relative_pointer,
        "regex" => |text| Pattern::new(text, "u").is_ok(),
        _ => return None,
    })
}

fn is_uuid(text: &str) -> bool {
    let fits = |(at, byte): (usize, u8)| {
        if matches!(at, 8 | 13 | 18 | 23) { byte == b'-' } else { byte.is_ascii_hexdigit() }
    };
    text.len() == 36 && text.bytes().enumerate().all(fits)
}

fn is_pointer(text: &str) -> bool {
    (text.is_empty() || text.starts_with('/'))
        && text.split('~').skip(1).all(|rest| rest.starts_with(['0', '1']))
}

fn is_relative_pointer(text: &str) -> bool {
    let (levels, rest) = split_digits(text);
    (levels == "0" || !levels.is_empty() && !levels.starts_with('0')) && (rest == "#" || is_pointer(rest))
}

/// The ASCII digits at the start of a text, and the rest.
fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(crate::json::scan::digits_end(text.as_bytes(), 0))
}
