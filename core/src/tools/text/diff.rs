//! The unified diff of two texts.

use std::fmt::Write;
use std::ops::Range;

use crate::Result;
use crate::edit::lines::with_endings;
use crate::edit::{LineChange, line_changes};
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

fn text_diff(Sides { left, right, context }: Sides<'_>, call: &mut Call<'_>) -> Result<Unified> {
    let (before, after, context) = (with_endings(left), with_endings(right), context as usize);
    let (changes, coarse) = line_changes(&before, &after);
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

fn write_hunk(changes: &[LineChange], before: &[&str], after: &[&str], context: usize, out: &mut String) {
    let (first, last) = (&changes[0], &changes[changes.len() - 1]);
    let (lead, trail) = (context.min(first.removed.start), context.min(before.len() - last.removed.end));
    let old = first.removed.start - lead..last.removed.end + trail;
    let new = first.added.start - lead..last.added.end + trail;
    // A side without lines is numbered by the line before it.
    let number = |side: &Range<usize>| side.start + usize::from(!side.is_empty());
    _ = writeln!(out, "@@ -{},{} +{},{} @@", number(&old), old.len(), number(&new), new.len());
    let mut at = old.start;
    for LineChange { removed, added } in changes {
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
