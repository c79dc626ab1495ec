//! The patterns of `match` and `search`: I-Regexp (RFC 9485), mapped to ECMAScript.

use std::collections::BTreeMap;

use crate::pattern::{Allowance, Pattern};
use crate::{Error, Result};

/// Patterns can come from the document, so only so many are kept.
const MOST_KEPT: usize = 64;

#[derive(Default)]
pub(super) struct Regexps {
    /// Those for `search`, and those for `match`.
    compiled: [BTreeMap<String, Option<Pattern>>; 2],
    allowance: Allowance,
    pub first_invalid: Option<Error>,
}

impl Regexps {
    pub fn is_compiled(&self, source: &str, whole: bool) -> bool {
        self.compiled[usize::from(whole)].contains_key(source)
    }

    pub fn is_match(&mut self, source: &str, whole: bool, text: &str) -> Result<bool> {
        let compiled = &mut self.compiled[usize::from(whole)];
        if !compiled.contains_key(source) {
            if compiled.len() == MOST_KEPT {
                compiled.clear();
            }
            let pattern = compile(source, whole).map_err(|error| _ = self.first_invalid.get_or_insert(error));
            compiled.insert(source.into(), pattern.ok());
        }
        compiled[source]
            .as_ref()
            .map_or(Ok(false), |pattern| pattern.is_match_within(text, &mut self.allowance))
    }
}

fn compile(source: &str, whole: bool) -> Result<Pattern> {
    let (mut mapped, mut in_class, mut chars) = (String::new(), false, source.chars());
    while let Some(c) = chars.next() {
        match c {
            '\\' => match chars.next() {
                Some('-') => mapped.push_str(r"\x2d"),
                escaped => mapped.extend([c].into_iter().chain(escaped)),
            },
            '.' if !in_class => mapped.push_str(r"[^\n\r]"),
            _ => {
                in_class = c == '[' || in_class && c != ']';
                mapped.push(c);
            }
        }
    }
    // Alone first, since the group around it could balance a stray parenthesis.
    let pattern = Pattern::new(&mapped, "u")?;
    if whole { Pattern::new(&format!("^(?:{mapped})$"), "u") } else { Ok(pattern) }
}
