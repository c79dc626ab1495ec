//! Strings of a length, a format and patterns.

use super::case::Case;
use super::{Miss, Outcome, Search, Target, impossible};
use crate::json::Kind;
use crate::json::string::write_quoted;
use crate::schema::compiled::PatternId;

const TRIES: usize = 48;

impl Search<'_> {
    pub(super) fn string(&mut self, case: &Case<'_>, target: Target<'_>) -> Outcome {
        let (min, max) = case.count(Kind::String);
        if min > max {
            return impossible("a string cannot be both as long and as short as it must");
        }
        if max == 0 {
            return self.one_of_all(&mut [quoted("")].into_iter(), target, "the empty string does not fit");
        }
        let patterns: Vec<_> = case.rares().filter_map(|rare| rare.pattern).collect();
        let format = case.rares().find_map(|rare| rare.format.as_deref());
        for variant in (0..TRIES).map(|variant| variant + target.taken.len()) {
            self.spend(min)?;
            let mut texts = Vec::from_iter(format.and_then(|format| in_format(format, variant, min)));
            let samples: Vec<_> = patterns.iter().filter_map(|&id| self.sample(id, min, variant)).collect();
            // A pattern that is open at its end may have only one sample, but takes any ending.
            let joined =
                [samples.concat() + &letters(variant), samples.iter().rev().map(String::as_str).collect()];
            for text in if patterns.is_empty() {
                vec![letters(variant)]
            } else {
                samples.iter().cloned().chain(joined).collect()
            } {
                let padding = "a".repeat(min.saturating_sub(text.chars().count()));
                texts.extend((!padding.is_empty() && !patterns.is_empty()).then(|| text.clone() + &padding));
                texts.push(padding + &text);
            }
            if let Some(json) = self.first_fitting(&mut texts.iter().map(|text| quoted(text)), target)? {
                return Ok(json);
            }
        }
        Err(Miss::Unknown)
    }

    pub(super) fn sample(&mut self, id: PatternId, len: usize, variant: usize) -> Option<String> {
        self.schema.patterns[id.0 as usize].sample(len, variant, &mut self.steps)
    }
}

pub(super) fn quoted(text: &str) -> String {
    let mut json = String::new();
    write_quoted(text, &mut json);
    json
}

/// The empty string, then `a`, `b` and so on.
fn letters(mut count: usize) -> String {
    let mut text = String::new();
    while count > 0 {
        text.insert(0, char::from(b"abcdefghijklmnopqrstuvwxyz0123456789ABC"[(count - 1) % 39]));
        count = (count - 1) / 39;
    }
    text
}

/// Names and addresses are those that are reserved for examples.
fn in_format(format: &str, variant: usize, min_len: usize) -> Option<String> {
    let (before, after) = match format {
        "date" => return Some(format!("{}-01-01", 2000 + variant)),
        "date-time" => return Some(format!("{}-01-01T00:00:00Z", 2000 + variant)),
        "time" => return Some(format!("12:{:02}:{:02}Z", variant / 60, variant % 60)),
        "uuid" => return Some(format!("00000000-0000-4000-8000-{variant:012}")),
        "duration" => ("P", "D"),
        "email" | "idn-email" => ("user", "@example.com"),
        "hostname" | "idn-hostname" => ("host", ".example"),
        "ipv4" => ("192.0.2.", ""),
        "ipv6" => ("2001:db8::", ""),
        "uri" | "iri" | "url" | "uri-reference" | "iri-reference" | "uri-template" => {
            ("https://example.com/", "")
        }
        "json-pointer" => ("/", ""),
        "relative-json-pointer" => ("0/", ""),
        _ => return None,
    };
    let width = min_len.saturating_sub(before.len() + after.len()).min(u16::MAX.into());
    Some(format!("{before}{:0width$}{after}", variant + 1))
}
