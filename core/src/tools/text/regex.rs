//! Finding the matches of a regular expression.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::pattern::Pattern;
use crate::tools::registry::{
    Answer, Call, List, Str, Text, count_bytes, record, tool, unsupported, utf16_len,
};
use crate::{Error, ErrorCode, Result};

tool! {
    /// Find all matches of a JavaScript regular expression, with their groups.
    ///
    /// The flag `g` is always on. `index` counts UTF-16 units from 0 and `line` starts at 1. A group that took no
    /// part is null. A pattern that backtracks without end is refused. So is a match of half a character, such as
    /// `.` finds in an emoji without the flag `u`.
    FIND = regex_find(Find {
        text: Text,
        pattern: Str,
        /// Any of imsuy
        flags: Str = "",
    });
    read_only: true,
    example: r#"{"text": "due 2026-03", "pattern": "(?<year>\\d{4})-(\\d\\d)"}"#,
}

record! {
    struct Found<'a> {
        matches: List<Hit<'a>>,
        count: usize,
    }

    struct Hit<'a> {
        index: usize,
        line: usize,
        whole as "match": &'a str,
        groups: Vec<Option<&'a str>>,
        named: BTreeMap<&'a str, Option<&'a str>>,
    }
}

fn regex_find(Find { text, pattern, flags }: Find<'_>, call: &mut Call<'_>) -> Result<Found<'static>> {
    let pattern = compile(pattern, flags, text, call)?;
    let slice = |range: Range<usize>| {
        if range.is_empty() { Ok("") } else { text.get(range).ok_or_else(half_a_character) }
    };
    let (mut matches, mut hits) = (pattern.matches(text)?, List::new());
    let (mut counted, mut index, mut line) = (0, 0, 1);
    while let Some(found) = matches.next_match()? {
        if hits.len() == call.config.max_matches {
            call.clip_list("matches", hits.len(), "maxMatches");
            break;
        }
        let whole = slice(found.range())?;
        let passed = &text.as_bytes()[std::mem::replace(&mut counted, found.range().start)..counted];
        index += utf16_len(passed);
        line += count_bytes(passed, |byte| byte == b'\n');
        let groups = (1..=pattern.group_count()).map(|number| found.group(number).map(slice).transpose());
        let groups = groups.collect::<Result<Vec<_>>>()?;
        let named = pattern
            .group_names()
            .map(|(name, numbers)| (name, numbers.iter().find_map(|it| groups[it - 1])))
            .collect();
        // An empty match can stand between two surrogates, which were both counted.
        let index = index - usize::from(!text.is_char_boundary(counted));
        hits.push_with(|out| Hit { index, line, whole, groups, named }.write(out))?;
    }
    Ok(Found { count: hits.len(), matches: hits })
}

/// The pattern, once it and the text are within the config's limits.
pub(super) fn compile(pattern: &str, flags: &str, text: &str, call: &Call<'_>) -> Result<Pattern> {
    if !call.reads_file && text.len() > call.config.regex_input_bytes {
        return Err(Error::too_large("text", text.len(), call.config.regex_input_bytes));
    }
    let (len, limit) = (utf16_len(pattern.as_bytes()), call.config.max_pattern_chars);
    if len > limit {
        let message = format!("pattern is {len} characters and the limit is {limit}; no work was done");
        let error = Error::new(ErrorCode::InputTooLarge, message);
        return Err(error.with_number("actualBytes", len).with_number("limitBytes", limit));
    }
    Pattern::new(pattern, flags)
}

pub(super) fn half_a_character() -> Error {
    let problem =
        "without the flag u, the pattern splits a character beyond U+FFFF, such as an emoji, in half";
    unsupported("flags", problem, ["flags that include u"])
}
