//! What people read on standard error, and the exit codes.

use std::fmt::Write;

use serde_json::json;
use trueup::{Position, Problem, Repair};
use unicode_width::UnicodeWidthStr;

use crate::host::Source;

#[derive(Clone, Copy)]
pub(crate) enum Exit {
    Success = 0,
    /// Usage or I/O.
    Failure = 1,
    /// Ambiguous, incomplete or guessed.
    Unsure = 3,
    /// Unresolved or invalid.
    Refused = 4,
}

/// Why a command could not be carried out.
pub(crate) struct Failure {
    cause: Cause,
    /// Lines to show under the message.
    pub(crate) detail: String,
}

enum Cause {
    Core(trueup::Error),
    Usage(String),
    Io(String),
}

impl Failure {
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self { cause: Cause::Usage(message.into()), detail: String::new() }
    }

    pub(crate) fn io(message: String) -> Self {
        Self { cause: Cause::Io(message), detail: String::new() }
    }

    /// The failure to compile a file, with the line if it is not JSON.
    pub(crate) fn in_json(error: trueup::Error, source: &Source) -> Self {
        let offset = trueup::Schema::compile("true").and_then(|any| any.validate(&source.text)).ok();
        let offset = offset.and_then(|validation| Some(validation.errors.first()?.position?.offset));
        let detail =
            offset.map_or_else(|| format!(" --> {}\n", printable(&source.name)), |at| excerpt(source, at));
        Self { cause: Cause::Core(error), detail }
    }

    pub(crate) fn is_usage(&self) -> bool {
        matches!(self.cause, Cause::Usage(_))
    }

    pub(crate) fn to_text(&self) -> String {
        let heading = match &self.cause {
            Cause::Core(error) => line(&format!("error[{}]", error.code().as_str()), error.message()),
            Cause::Usage(message) | Cause::Io(message) => line("error", message),
        };
        heading + &self.detail
    }

    pub(crate) fn to_json(&self) -> serde_json::Value {
        match &self.cause {
            Cause::Core(error) => json!({ "error": error }),
            Cause::Usage(message) => json!({ "error": { "code": "USAGE", "message": message } }),
            Cause::Io(message) => json!({ "error": { "code": "IO", "message": message } }),
        }
    }
}

impl From<trueup::Error> for Failure {
    fn from(error: trueup::Error) -> Self {
        Self { cause: Cause::Core(error), detail: String::new() }
    }
}

impl From<lexopt::Error> for Failure {
    fn from(error: lexopt::Error) -> Self {
        Self::usage(error.to_string())
    }
}

pub(crate) fn line(label: &str, message: &str) -> String {
    format!("{label}: {}\n", printable(message))
}

/// Finding a line reads the text up to there, so only this many are shown.
const SHOWN: usize = 20;

/// The lines for the first few items, and a count of the rest.
pub(crate) fn first_few<T>(items: &[T], lines: impl Fn(&T) -> String) -> String {
    let mut text: String = items.iter().take(SHOWN).map(lines).collect();
    if items.len() > SHOWN {
        _ = writeln!(text, "and {} more, which --json lists", items.len() - SHOWN);
    }
    text
}

pub(crate) fn problems(label: &str, problems: &[Problem], source: &Source) -> String {
    first_few(problems, |problem| {
        let message = Problem { position: None, ..problem.clone() }.to_string();
        line(label, &message) + &problem.position.map(|at| excerpt(source, at.offset)).unwrap_or_default()
    })
}

/// One line for each kind of repair.
pub(crate) fn repairs(repairs: &[Repair], source: &Source) -> String {
    let describe = |repair: &Repair| {
        let mut facts = vec![repair.rule.name().to_owned()];
        facts.extend((repair.count > 1).then(|| format!("{} times", repair.count)));
        if let Some(place) = repair.places.first() {
            let Position { line, column, .. } = Position::of(&source.text, place.start);
            facts.push(format!("{} {line}:{column}", if repair.count > 1 { "first at" } else { "at" }));
            facts.extend(Some(place.path.clone()).filter(|path| !path.is_empty()));
        }
        let message = format!("{} ({})", repair.rule.description().trim_end_matches('.'), facts.join(", "));
        line(if repair.lossy { "lost" } else { "repaired" }, &message)
    };
    repairs.iter().map(describe).collect()
}

/// The line at a byte offset, or the part of it around there, with a caret underneath.
pub(crate) fn excerpt(source: &Source, offset: usize) -> String {
    const CONTEXT: usize = 48;
    // The end of a text is shown after its last word, and not on the empty line below.
    let offset = offset.min(source.text.trim_end().len());
    let Position { offset, line, column } = Position::of(&source.text, offset);
    let (before, after) = source.text.split_at(offset);
    let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
    let after = after.lines().next().unwrap_or_default();
    let before = match before.char_indices().nth_back(CONTEXT) {
        Some((start, _)) => format!("…{}", printable(&before[start..])),
        None => printable(before),
    };
    let after = match after.char_indices().nth(CONTEXT) {
        Some((end, _)) => format!("{}…", printable(&after[..end])),
        None => printable(after),
    };
    let (gutter, indent) = (" ".repeat(line.to_string().len()), " ".repeat(before.width()));
    let name = printable(&source.name);
    format!("{gutter}--> {name}:{line}:{column}\n{line} | {before}{after}\n{gutter} | {indent}^\n")
}

/// A model's text must not reach the terminal as a command.
fn printable(text: &str) -> String {
    let visible = |character: char| match character {
        '\t' | '\n' | '\r' => ' ',
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(visible).collect()
}
