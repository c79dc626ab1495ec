//! From a caller's change to the new text of a file.

use super::Root;
use super::lock::Lock;
use super::root::plain;
use crate::edit::{Digest, Outcome, Plan, changed_lines, in_style_of};
use crate::limits::{MAX_FILE_BYTES, MAX_JOURNAL_ENTRIES};
use crate::syntax::{Language, apply_edit};
use crate::{Effort, Error, ErrorCode, Result, Status};

/// What a file is to hold.
#[derive(Clone, Debug)]
pub enum Content<'a> {
    /// Its text with these edits, byte for byte.
    Plan(Plan),
    /// This text, with the file's own line endings and byte-order mark.
    Text(&'a str),
}

/// A change to one file.
#[derive(Clone, Debug)]
pub struct Change<'a> {
    /// Relative to the root.
    pub path: &'a str,
    /// The digest that the caller saw. New text without one makes a new file.
    pub expected: Option<Digest>,
    /// The new content.
    pub content: Content<'a>,
    /// The text that the caller saw, so that the change can be moved past later ones.
    pub earlier: Option<&'a str>,
    /// Whether to check the syntax of a file whose name shows its language.
    pub checks_syntax: bool,
    /// For repairs of punctuation.
    pub effort: Effort,
}

/// A write that took place.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Commit {
    /// What [`Root::undo`] takes.
    pub transaction: String,
    /// In its plain form.
    pub path: String,
    /// Nothing for a file that was made.
    pub before: Option<Digest>,
    /// Nothing for a file that was removed, by an undo.
    pub after: Option<Digest>,
    /// Whether the folder was synced too, so that the write outlasts a power cut.
    pub is_synced: bool,
}

/// What became of one change.
#[derive(Clone, Debug)]
pub struct Written {
    /// How the syntax check went.
    pub check: Outcome<()>,
    /// The write, if every change passed its check.
    pub commit: Option<Result<Commit>>,
}

struct Prepared {
    path: String,
    old: Option<String>,
    new: Outcome<String>,
}

impl Root<'_> {
    /// Writes the files one by one, under one lock. If any digest is stale or any check fails, none is written.
    pub fn write(&self, changes: &[Change<'_>]) -> Result<Vec<Written>> {
        let mut paths = changes.iter().map(|change| plain(change.path)).collect::<Result<Vec<_>>>()?;
        paths.sort_unstable();
        if paths.len() > MAX_JOURNAL_ENTRIES || paths.windows(2).any(|pair| pair[0] == pair[1]) {
            let message = format!("each file may come once, and there may be {MAX_JOURNAL_ENTRIES} at most");
            return Err(Error::new(ErrorCode::InvalidArgs, message));
        }
        // Before the lock, so that a refused write leaves no journal and a slow check holds nobody up.
        let mut files = changes.iter().map(|change| self.prepare(change)).collect::<Result<Vec<_>>>()?;
        let is_sound = |files: &[Prepared]| files.iter().all(|file| file.new.status == Status::Resolved);
        let lock = (!files.is_empty() && is_sound(&files)).then(|| Lock::take(self)).transpose()?;
        for (file, change) in files.iter_mut().zip(changes) {
            if self.text(&file.path)? != file.old {
                *file = self.prepare(change)?;
            }
        }
        let lock = lock.filter(|_| is_sound(&files));
        let write = |Prepared { path, old, new }| {
            let text = new.candidates.first().map(String::as_str);
            let commit = lock.as_ref().map(|lock| self.transact(lock, &path, old.as_deref(), text));
            Written { check: new.map(drop), commit }
        };
        Ok(files.into_iter().map(write).collect())
    }

    /// Reverses a transaction, if its file is still as it left it. That is a transaction too.
    pub fn undo(&self, transaction: &str) -> Result<Commit> {
        let no_journal = || Error::new(ErrorCode::InvalidArgs, "nothing has been written under this root");
        self.journal_names()?.first().ok_or_else(no_journal)?;
        let lock = Lock::take(self)?;
        let (header, old) = self.committed(transaction)?;
        let current = self.text(&header.path)?;
        if current.as_ref().map(Digest::of) != header.after {
            let message = format!("{:?} has changed since, and an undo would lose that", header.path);
            return Err(Error::new(ErrorCode::StaleDigest, message));
        }
        self.transact(&lock, &header.path, current.as_deref(), header.before.map(|_| &*old))
    }

    fn prepare(&self, change: &Change<'_>) -> Result<Prepared> {
        let path = plain(change.path)?;
        let old = self.text(&path)?;
        let current = old.as_deref().unwrap_or_default();
        let stale = |fault: &str| Err(Error::new(ErrorCode::StaleDigest, format!("{path:?} {fault}")));
        let base = match (change.expected, &change.content) {
            (Some(_), _) if old.is_none() => {
                return stale("does not exist; to make it, give no expected_digest");
            }
            (None, Content::Text(_)) if old.is_some() => {
                return stale("exists; read it, and give expected_digest");
            }
            (None, _) => current,
            (Some(expected), _) => {
                let base =
                    change.earlier.filter(|earlier| Digest::of(earlier) == expected).unwrap_or(current);
                expected.expect(Digest::of(base), &format!("{path:?}"))?;
                base
            }
        };
        let (plan, earlier) = match &change.content {
            Content::Plan(plan) => (plan.clone(), change.earlier),
            Content::Text(text) => {
                (Plan::new(base, changed_lines(base, &in_style_of(base, text)))?, Some(base))
            }
        };
        let language = Language::of_path(&path).filter(|_| change.checks_syntax);
        let new = apply_edit(current, &plan, earlier, language, change.effort)?.map(|applied| applied.text);
        match new.candidates.iter().find(|text| text.len() > MAX_FILE_BYTES) {
            Some(text) => Err(Error::too_large("the new text", text.len(), MAX_FILE_BYTES)),
            None => Ok(Prepared { path, old, new }),
        }
    }
}
