//! Reading a unified diff as models write it. Its line counts are not needed.

use super::lines::{range_in, with_endings, without_ending, without_mark};
use crate::Problem;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Sign {
    Context,
    Removed,
    Added,
}

#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub sign: Sign,
    /// Without its sign, and with its ending unless the diff says that it has none.
    pub text: &'a str,
    /// Whether the diff says that the file ends here without a line ending.
    pub is_unended: bool,
}

pub(super) struct Hunk<'a> {
    pub lines: Vec<Line<'a>>,
    /// The lines that the source must have.
    pub old: Vec<&'a str>,
    /// How many lines of the source stand before it, by its header.
    pub stated: Option<usize>,
    /// Whether the line endings in it are the file's. They are not when the diff itself was saved with CRLF.
    pub has_own_endings: bool,
    /// Whether one of its lines is the last of the file, without a line ending.
    pub ends_the_file: bool,
}

const UNSUPPORTED: [(&str, &str); 8] = [
    ("Binary files ", "is of a binary file"),
    ("GIT binary patch", "is of a binary file"),
    ("rename from ", "renames a file"),
    ("*** Move to:", "renames a file"),
    ("*** Delete File:", "deletes a file"),
    ("@@@", "is of a merge"),
    ("<<<<<<<", "has conflict or search markers; plan_replacement takes such a pair of texts"),
    ("***************", "is a context diff, not a unified one"),
];

/// The lines that start a file's part of a diff. Each kind may come once.
const FILE_HEADERS: [&[&str]; 3] = [&["diff "], &["*** Update File:", "*** Add File:"], &["Index: "]];

pub(super) fn parse(patch: &str) -> Result<Vec<Hunk<'_>>, Problem> {
    let lines = with_endings(without_mark(patch));
    let fault = |line: &str, what: &str| {
        let number = crate::Position::of(patch, range_in(patch, line).start).line;
        Problem::new("patch", format!("the diff {what} (its line {number})"))
    };
    let (mut hunks, mut is_fenced, mut at) = (Vec::new(), false, 0);
    let mut seen = [false; FILE_HEADERS.len() + 1];
    while let Some(&line) = lines.get(at) {
        if let Some((_, what)) = UNSUPPORTED.iter().find(|(start, _)| line.starts_with(start)) {
            return Err(fault(line, what));
        }
        let kind = FILE_HEADERS.iter().position(|starts| starts.iter().any(|start| line.starts_with(start)));
        let has_names = is_pair_of_names(&lines[at..]);
        if let Some(kind) = kind.or(has_names.then_some(FILE_HEADERS.len()))
            && (std::mem::replace(&mut seen[kind], true) || !hunks.is_empty())
        {
            return Err(fault(line, "is of more than one file; give each file's part on its own"));
        }
        is_fenced ^= line.starts_with("```");
        // Without a header, a hunk is known by standing first, or straight after the file's name or a fence.
        let follows_opening =
            at == 0 || ["+++ ", "*** ", "```"].iter().any(|it| lines[at - 1].starts_with(it));
        let is_sign =
            line.starts_with([' ', '-', '+']) && !line.starts_with("--- ") && !line.starts_with("+++ ");
        let is_bare = follows_opening && is_sign && (is_fenced || hunks.is_empty());
        let header = line.starts_with("@@").then_some(line);
        if header.is_none() && !is_bare {
            // Prose has bullets and rules. Any other sign is a change, which must not be left out in silence.
            if is_sign && !["- ", "--", " "].iter().any(|start| line.starts_with(start)) {
                return Err(fault(line, "has a changed line outside any hunk"));
            }
            at += if has_names { 2 } else { 1 };
            continue;
        }
        at += usize::from(header.is_some());
        let body = body(&lines[at..], header.and_then(numbers), is_fenced);
        at += body.len();
        hunks.extend(hunk(header, body));
    }
    if hunks.is_empty() {
        return Err(Problem::new("patch", "the diff has no hunk with a line that starts with + or -"));
    }
    Ok(hunks)
}

fn is_pair_of_names(lines: &[&str]) -> bool {
    matches!(lines, [old, new, ..] if old.starts_with("--- ") && new.starts_with("+++ "))
}

/// The first line and the count of the old side, and the count of the new.
fn numbers(header: &str) -> Option<[usize; 3]> {
    let mut sides = header.trim_start_matches('@').split_ascii_whitespace();
    let mut side = |sign: char| {
        let side = sides.next()?.strip_prefix(sign)?.trim_end_matches('@');
        let (first, count) = side.split_once(',').unwrap_or((side, "1"));
        Some((first.parse::<u32>().ok()? as usize, count.parse::<u32>().ok()? as usize))
    };
    let (old, new) = (side('-')?, side('+')?);
    Some([old.0, old.1, new.1])
}

/// The lines of one hunk, without the blank lines and the prose that may follow it.
fn body<'a, 'b>(lines: &'b [&'a str], numbers: Option<[usize; 3]>, is_fenced: bool) -> &'b [&'a str] {
    let (mut old, mut new, mut len) = (0, 0, 0);
    let (mut follows_gap, mut is_spare) = (false, false);
    for (index, line) in lines.iter().enumerate() {
        let is_counted = |old, new| numbers.is_some_and(|numbers| numbers[1..] == [old, new]);
        // A removed `-- a` and an added `++ b` look like the names of another file.
        let has_names = is_pair_of_names(&lines[index..])
            && lines.get(index + 2).is_some_and(|next| next.starts_with("@@"))
            && !is_counted(old + 1, new + 1);
        let is_signature = without_ending(line) == "-- " && is_counted(old, new);
        let is_marker = ["@@", "diff -", "*** ", "Index: "].iter().any(|start| line.starts_with(start));
        if has_names || is_signature || is_marker || is_fenced && line.starts_with("```") {
            break;
        }
        // A line of spaces after all that the header counts is no context.
        is_spare = (is_spare || is_counted(old, new)) && line.trim_ascii().is_empty();
        let sign = line.as_bytes()[0];
        old += usize::from(!matches!(sign, b'+' | b'\\'));
        new += usize::from(!matches!(sign, b'-' | b'\\'));
        follows_gap =
            !matches!(sign, b' ' | b'-' | b'+' | b'\\') && (follows_gap || without_ending(line).is_empty());
        if !follows_gap && !is_spare {
            len = index + 1;
        }
    }
    &lines[..len]
}

fn hunk<'a>(header: Option<&str>, body: &[&'a str]) -> Option<Hunk<'a>> {
    let has_own_endings = !header.is_none_or(|header| header.ends_with("\r\n"));
    let mut lines: Vec<Line<'a>> = Vec::with_capacity(body.len());
    for &line in body {
        let (sign, text) = match (line.as_bytes()[0], lines.last_mut()) {
            (b'\\', Some(last)) if line.starts_with("\\ ") => {
                let ending = if has_own_endings { "\n" } else { "\r\n" };
                last.text = last.text.strip_suffix(ending).unwrap_or(without_ending(last.text));
                last.is_unended = true;
                continue;
            }
            (b'+', _) => (Sign::Added, &line[1..]),
            (b'-', _) => (Sign::Removed, &line[1..]),
            (b' ', _) => (Sign::Context, &line[1..]),
            // It has lost its space. If it is anything but context, the source will not have it.
            _ => (Sign::Context, line),
        };
        lines.push(Line { sign, text, is_unended: false });
    }
    let old: Vec<_> = lines.iter().filter(|line| line.sign != Sign::Added).map(|line| line.text).collect();
    // A side without lines is numbered by the line before it.
    let stated =
        header.and_then(numbers).map(|[first, ..]| first.saturating_sub(usize::from(!old.is_empty())));
    lines.iter().any(|line| line.sign != Sign::Context).then_some(Hunk {
        ends_the_file: lines.iter().any(|line| line.is_unended),
        lines,
        old,
        stated,
        has_own_endings,
    })
}
