//! What the words around a piece of JSON say about it.

use std::ops::Range;

use crate::recover::fence::Fence;
use crate::recover::read::closing_marker_len;

/// How likely a piece of JSON is to be the answer, by where it stands. The likeliest is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    /// An example or a part of some code, which is never the answer.
    Mention,
    /// Introduced as an example, but set apart: the answer only if there is nothing else.
    Example,
    InSentence,
    SetApart,
    Fenced,
    /// Introduced as the final or corrected answer.
    Final,
}

/// How far back the words that introduce a value are looked for.
const INTRODUCTION_LEN: usize = 160;

const EXAMPLE_CUES: [&str; 12] = [
    "for example",
    "e.g.",
    "such as",
    "for instance",
    "look like",
    "looks like",
    "something like",
    "like this",
    "would be",
    "例如",
    "比如",
    "譬如",
];
const SPECIMEN_CUES: [&str; 5] = ["example", "sample", "template", "schema:", "示例"];
/// Words for a value that came before the answer.
const EARLIER_CUES: [&str; 16] = [
    "draft",
    "first attempt",
    "first idea",
    "first thought",
    "at first",
    "you sent",
    "you gave",
    "you provided",
    "you wrote",
    "your input",
    "input was",
    "input:",
    "original",
    "previous",
    "earlier",
    "草稿",
];
/// Words by which what follows a value takes it back.
const RETRACTIONS: [&str; 9] = [
    "scratch that",
    "that is wrong",
    "that's wrong",
    "that was wrong",
    "is incorrect",
    "ignore that",
    "disregard",
    "never mind",
    "不对",
];
const FINAL_CUES: [&str; 10] = [
    "final",
    "correction",
    "corrected",
    "actually",
    "i meant",
    "revised",
    "correct one",
    "correct version",
    "最终",
    "更正",
];
const ALTERNATIVE_CUES: [&str; 6] = ["or ", "alternativ", "option", "either", "otherwise", "或"];

/// Ranks the value at `span`. `since` is where the previous value ended, and `previous` its rank.
pub(super) fn rank(
    text: &str,
    span: &Range<usize>,
    since: usize,
    fence: Option<(usize, &Fence<'_>)>,
    previous: Option<Rank>,
) -> Rank {
    if fence.is_some_and(|(at, fence)| at == 0 && fence.holds_json()) && text.len() < span.end + 8 {
        return Rank::Fenced;
    }
    let before = &text[text.ceil_char_boundary(span.start.saturating_sub(INTRODUCTION_LEN))..span.start];
    let lead = before.rsplit('\n').next().unwrap_or_default().trim();
    let after =
        text[span.end..].trim_start_matches([' ', '\t', '\r', ';', ',', '.', '。', '"', '\'', '*', ')']);
    let ends_line = after.is_empty()
        || after.starts_with(['\n', '`', '~', '/', '#']) && !lead.ends_with('`')
        || closing_marker_len(after).is_some();
    let starts_line = lead.trim_matches(['\u{feff}', '"', '\'', '*']).is_empty()
        || lead.ends_with('>')
        || fence.is_some_and(|(_, fence)| text[fence.end..span.start].len() < 3);
    let is_labelled = lead.trim_end_matches(['*', ' ', '"', '\'']).ends_with([':', '：', '='])
        || lead.eq_ignore_ascii_case("json");
    let place = match fence {
        Some((_, fence)) if fence.holds_json() => Rank::Fenced,
        Some(_) if starts_line && ends_line => Rank::SetApart,
        Some(_)
            if ends_line
                && (lead.ends_with('=') || lead.ends_with("return") || lead.ends_with("default")) =>
        {
            Rank::InSentence
        }
        Some(_) => return Rank::Mention,
        None if starts_line && (ends_line || span.start <= since + 2) || is_labelled && ends_line => {
            Rank::SetApart
        }
        None => Rank::InSentence,
    };
    let introduction = introduction(text, since, fence.map_or(span.start, |(at, _)| at));
    let says = |cues: &[&str]| says_any(&introduction, cues);
    match previous {
        // Values in a row stand alike.
        Some(previous)
            if text[since..span.start].trim_matches([' ', '\t', '\r', '\n', ',', ';']).is_empty()
                && since > 0
                && text[..since].ends_with(['}', ']']) =>
        {
            previous
        }
        _ if is_taken_back(text, span.end) => Rank::Mention,
        _ if introduction.len() < 3 => place,
        _ if place == Rank::InSentence
            && [" not ", " of ", " than "].iter().any(|word| introduction.ends_with(word))
            && (previous.is_some() || introduction.ends_with(" not ")) =>
        {
            Rank::Mention
        }
        Some(_) if says(&FINAL_CUES) => Rank::Final,
        Some(previous) if says(&ALTERNATIVE_CUES) && previous > Rank::Example => previous,
        _ if (says(&EXAMPLE_CUES) || says(&EARLIER_CUES) && !says(&FINAL_CUES))
            && place == Rank::InSentence =>
        {
            Rank::Mention
        }
        _ if says(&EXAMPLE_CUES) || says(&SPECIMEN_CUES) || says(&EARLIER_CUES) => Rank::Example,
        _ => place,
    }
}

/// Whether a word of a lower-case text starts with one of the cues. Chinese words can start anywhere.
pub(crate) fn says_any(text: &str, cues: &[&str]) -> bool {
    let bytes = text.as_bytes();
    let starts_word = |&at: &usize| {
        bytes[at] >= 0xe0
            || bytes[at].is_ascii_alphabetic() && (at == 0 || !bytes[at - 1].is_ascii_alphabetic())
    };
    (0..bytes.len()).filter(starts_word).any(|at| {
        cues.iter().any(|cue| cue.as_bytes()[0] == bytes[at] && bytes[at..].starts_with(cue.as_bytes()))
    })
}

/// Whether the words right after a value withdraw it.
fn is_taken_back(text: &str, end: usize) -> bool {
    let after = &text[end..text.floor_char_boundary(end + INTRODUCTION_LEN / 2)];
    let words = after.split(['{', '[']).next().unwrap_or_default();
    words.len() > 6 && says_any(&words.to_ascii_lowercase(), &RETRACTIONS)
}

/// The last sentence before `at`, in lower case and with a space at each end.
pub(crate) fn introduction(text: &str, since: usize, at: usize) -> String {
    let from = text.ceil_char_boundary(at.saturating_sub(INTRODUCTION_LEN).max(since).min(at));
    let words = text[from..at].trim_end();
    let line = words.rsplit('\n').next().unwrap_or_default();
    let start = line
        .as_bytes()
        .windows(3)
        .rposition(|three| matches!(three, [b'.', b' ', b'A'..=b'Z']))
        .map_or(0, |at| at + 2);
    if line.is_empty() { String::new() } else { [" ", &line[start..].to_ascii_lowercase(), " "].concat() }
}
