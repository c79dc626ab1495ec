//! The tools that work on files. A host offers them only where it was given a root.

use serde::Deserialize;

use super::edit::{Fault, Repaired, earlier, faults, repairs};
use super::recovery::EffortName;
use super::registry::{Body, Call, Json, Optional, Str, record, structured, tool};
use crate::edit::Digest;
use crate::files::{self, Change, Content, Finding, Root, Written};
use crate::json::Kind;
use crate::{Effort, Error, ErrorCode, Result, Status};

tool! {
    /// Read a file under the root, with the digest that a write needs.
    ///
    /// The text is never cut, since writing it back would lose the rest. A file past `maxFileBytes` is refused.
    READ = read_file(Read {
        /// Relative to the root
        path: Str,
    });
    read_only: true,
    example: r#"{"path": "notes.txt"}"#,
}

tool! {
    /// Write a plan or new text to a file atomically, or make a new file. Code is checked for new syntax errors.
    APPLY = apply_file(Apply {
        /// Relative to the root
        path: Str,
        /// From read_file; leave it out for a new file
        expected_digest: Option<Str>,
        /// {source, edits}, from a plan_ tool
        plan: Option<Json>,
        /// The whole new text, in place of a plan
        replacement: Option<Str>,
        /// {source}: the text that was read, in case the file has changed
        rebase_from: Option<Json>,
        check_syntax: bool = true,
        effort: EffortName = "standard",
    });
    read_only: false,
    example: r#"{"path": "notes.txt", "replacement": "Buy milk.\n"}"#,
}

tool! {
    /// Replace or make several files. If a digest is stale or a syntax check fails, none is written.
    COMMIT = commit_files(CommitAll {
        /// An array of {path, expected_digest, replacement}
        files: Json,
        check_syntax: bool = true,
    });
    read_only: false,
    example: r#"{"files": [{"path": "a.txt", "replacement": "a\n"}, {"path": "b.txt", "replacement": "b\n"}]}"#,
}

tool! {
    /// Reverse a write, if its file has not changed since.
    UNDO = undo_file(Undo {
        transaction: Str,
    });
    read_only: false,
    example: r#"{"transaction": "0000000001-5f3a9c1e"}"#,
}

tool! {
    /// Settle writes that a crash cut short, and tell what became of each recent write. No file's text changes.
    RECOVER = recover_files(Recover {
        /// List only the writes to this file
        path: Option<Str>,
    });
    read_only: false,
    example: "{}",
}

record! {
    struct File {
        path: String,
        source: Body,
        digest: Digest,
    }

    struct Commit {
        transaction: String,
        path: String,
        before: Option<Digest>,
        after: Option<Digest>,
        durability: &'static str,
    }

    struct Applied {
        status: &'static str,
        commit: Optional<Commit>,
        repairs: Vec<Repaired>,
        errors: Vec<Fault>,
    }

    struct Committed {
        index: usize,
        path: String,
        status: &'static str,
        commit: Optional<Commit>,
        error: Optional<String>,
        repairs: Vec<Repaired>,
    }

    struct Entry {
        kind: &'static str,
        id: String,
        path: Optional<String>,
        reason: &'static str,
    }
}

impl From<files::Commit> for Commit {
    fn from(files::Commit { transaction, path, before, after, is_synced }: files::Commit) -> Self {
        Self {
            transaction,
            path,
            before,
            after,
            durability: if is_synced { "synced" } else { "file_synced" },
        }
    }
}

fn root<'a>(call: &Call<'a>) -> Result<&'a Root<'a>> {
    call.root.ok_or_else(|| Error::new(ErrorCode::UnsupportedOption, "this tool needs a root: give --root"))
}

/// Models that must fill in every argument give an empty one for none.
fn digest(text: Option<&str>) -> Result<Option<Digest>> {
    text.filter(|text| !text.is_empty()).map(str::parse).transpose()
}

fn read_file(Read { path }: Read<'_>, call: &mut Call<'_>) -> Result<File> {
    let (path, source) = root(call)?.read(path)?;
    if source.len() > call.config.max_file_bytes {
        return Err(Error::too_large(&format!("{path:?}"), source.len(), call.config.max_file_bytes));
    }
    call.meta.bytes_in = source.len();
    Ok(File { path, digest: Digest::of(&source), source: Body(source) })
}

fn apply_file(
    Apply { path, expected_digest, plan, replacement, rebase_from, check_syntax, effort }: Apply<'_>,
    call: &mut Call<'_>,
) -> Result<Applied> {
    let content = match (plan.filter(|plan| plan.kind() != Kind::Null), replacement) {
        (Some(plan), None | Some("")) => Content::Plan(structured("plan", plan)?),
        (None, Some(text)) => Content::Text(text),
        _ => {
            return Err(Error::new(
                ErrorCode::InvalidArgs,
                "exactly one of plan and replacement is required",
            ));
        }
    };
    let (expected, earlier, effort) =
        (digest(expected_digest)?, earlier(rebase_from)?, Effort::ALL[effort as usize]);
    let change =
        Change { path, expected, content, earlier: earlier.as_deref(), checks_syntax: check_syntax, effort };
    let Written { check, commit } = root(call)?.write(&[change])?.remove(0);
    Ok(Applied {
        status: check.status.name(),
        commit: Optional(commit.transpose()?.map(Into::into)),
        repairs: repairs(check.repairs),
        errors: faults(check.errors),
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Replacement {
    path: String,
    expected_digest: Option<String>,
    replacement: String,
}

fn commit_files(
    CommitAll { files, check_syntax }: CommitAll<'_>,
    call: &mut Call<'_>,
) -> Result<Vec<Committed>> {
    let files: Vec<Replacement> = structured("files", files)?;
    let mut changes = Vec::new();
    for Replacement { path, expected_digest, replacement } in &files {
        let (expected, content) = (digest(expected_digest.as_deref())?, Content::Text(replacement));
        let effort = Effort::default();
        changes.push(Change { path, expected, content, earlier: None, checks_syntax: check_syntax, effort });
    }
    let report = |(index, Written { check, commit }): (usize, Written)| {
        let (status, commit, error) = match commit {
            Some(Ok(commit)) => ("committed", Some(commit.into()), None),
            Some(Err(error)) => ("failed", None, Some(error.to_string())),
            None if check.status == Status::Resolved => ("skipped", None, None),
            None => ("refused", None, check.errors.first().map(ToString::to_string)),
        };
        let (path, repairs) = (files[index].path.clone(), repairs(check.repairs));
        Committed { index, path, status, commit: Optional(commit), error: Optional(error), repairs }
    };
    Ok(root(call)?.write(&changes)?.into_iter().enumerate().map(report).collect())
}

fn undo_file(Undo { transaction }: Undo<'_>, call: &mut Call<'_>) -> Result<Commit> {
    root(call)?.undo(transaction).map(Into::into)
}

fn recover_files(Recover { path }: Recover<'_>, call: &mut Call<'_>) -> Result<Vec<Entry>> {
    let wanted = path.map(|path| path.trim_start_matches("./")).filter(|path| !path.is_empty());
    let entry = |Finding { id, kind, path, reason }| Entry {
        kind: ["finalized", "not_applied", "corrupt"][kind as usize],
        id,
        path: Optional(path),
        reason,
    };
    let findings = root(call)?.recover()?.into_iter();
    Ok(findings.filter(|finding| wanted.is_none() || finding.path.as_deref() == wanted).map(entry).collect())
}
