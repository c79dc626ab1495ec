//! The unified diff of two texts.

use std::fmt::Write;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::Result;
use crate::limits::MAX_DIFF_LINES;
use crate::tools::registry::{Body, Call, Integer, Text, record, tool};

tool! {
    /// Unified diff of two texts, by line.
    ///
    /// The diff has hunks but no file headers, and is empty for equal texts. A different line ending or a missing
    /// final newline is a difference. With more than a million lines between the first and the last difference,
    /// they are given as one replacement and `coarse` is true.
    DIFF = text_diff(Sides {
        left: Text,
        right: Text,
        context: Integer<0, 50> = 3,
    });
    read_only: true,
    example: r#"{"left": "a\nb\nc\n", "right": "a\nB\nc\n", "context": 1}"#,
}

record! {
    struct Unified {
        diff: Body,
        added: usize,
        removed: usize,
        unchanged: usize,
        coarse: bool,
    }
}

/// The lines of the left side that give way to lines of the right.
struct Change {
    removed: Range<usize>,
    added: Range<usize>,
}

fn text_diff(Sides { left, right, context }: Sides<'_>, call: &mut Call<'_>) -> Result<Unified> {
    let (before, after, context) = (lines_with_endings(left), lines_with_endings(right), context as usize);
    let (changes, coarse) = changes(&before, &after);
    if coarse {
        call.note("too many lines differ to line them up, so they are given as one replacement");
    }
    if !changes.is_empty() && left.lines().eq(right.lines()) {
        call.note("the texts differ only in their line endings");
    }
    let mut diff = String::new();
    for hunk in changes.chunk_by(|one, next| next.removed.start - one.removed.end <= 2 * context) {
        write_hunk(hunk, &before, &after, context, &mut diff);
    }
    let added = changes.iter().map(|change| change.added.len()).sum();
    let removed = changes.iter().map(|change| change.removed.len()).sum();
    Ok(Unified { diff: call.clip_text(diff), added, removed, unchanged: before.len() - removed, coarse })
}

fn lines_with_endings(text: &str) -> Vec<&str> {
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline + 1).chain([text.len()]);
    let mut start = 0;
    ends.map(|end| &text[std::mem::replace(&mut start, end)..end]).filter(|line| !line.is_empty()).collect()
}

/// The changes, and whether they were lumped into one.
fn changes(before: &[&str], after: &[&str]) -> (Vec<Change>, bool) {
    let is_same = |(one, other): &(&&str, &&str)| one == other;
    let start = before.iter().zip(after).take_while(is_same).count();
    let tail = before[start..].iter().rev().zip(after[start..].iter().rev()).take_while(is_same).count();
    let (removed, added) = (start..before.len() - tail, start..after.len() - tail);
    if removed.len() + added.len() > MAX_DIFF_LINES {
        let coarse = !removed.is_empty() && !added.is_empty();
        return (vec![Change { removed, added }], coarse);
    }
    let mut input = InternedInput::default();
    input.reserve(removed.len() as u32, added.len() as u32);
    input.update_before(before[removed].iter().copied());
    input.update_after(after[added].iter().copied());
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_lines(&input);
    let placed = |lines: Range<u32>| start + lines.start as usize..start + lines.end as usize;
    (
        diff.hunks().map(|hunk| Change { removed: placed(hunk.before), added: placed(hunk.after) }).collect(),
        false,
    )
}

fn write_hunk(changes: &[Change], before: &[&str], after: &[&str], context: usize, out: &mut String) {
    let (first, last) = (&changes[0], &changes[changes.len() - 1]);
    let (lead, trail) = (context.min(first.removed.start), context.min(before.len() - last.removed.end));
    let old = first.removed.start - lead..last.removed.end + trail;
    let new = first.added.start - lead..last.added.end + trail;
    // A side without lines is numbered by the line before it.
    let number = |side: &Range<usize>| side.start + usize::from(!side.is_empty());
    _ = writeln!(out, "@@ -{},{} +{},{} @@", number(&old), old.len(), number(&new), new.len());
    let mut at = old.start;
    for Change { removed, added } in changes {
        write_lines(' ', &before[at..removed.start], out);
        write_lines('-', &before[removed.clone()], out);
        write_lines('+', &after[added.clone()], out);
        at = removed.end;
    }
    write_lines(' ', &before[at..old.end], out);
}

fn write_lines(sign: char, lines: &[&str], out: &mut String) {
    for line in lines {
        out.push(sign);
        out.push_str(line);
        if !line.ends_with('\n') {
            out.push_str("\n\\ No newline at end of file\n");
        }
    }
}
