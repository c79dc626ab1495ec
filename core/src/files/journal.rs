//! The journal: one file for each write, whose name says how far that came. `docs/files.md` has the format.

use serde::{Deserialize, Serialize};

use super::lock::Lock;
use super::root::{JOURNAL, failure, plain};
use super::{Access, Commit, Kind, Root};
use crate::edit::Digest;
use crate::limits::{MAX_FILE_BYTES, MAX_JOURNAL_BYTES, MAX_JOURNAL_ENTRIES};
use crate::{Error, ErrorCode, Result};

const VERSION: u32 = 1;
const DRAFT: &str = "draft";
const PENDING: &str = "pending";
const COMMITTED: &str = "committed";
const ABORTED: &str = "aborted";

/// The first line of an entry. The old text follows it.
#[derive(Serialize, Deserialize)]
pub(super) struct Header {
    version: u32,
    pub path: String,
    pub before: Option<Digest>,
    pub after: Option<Digest>,
}

/// What became of a write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The file got the new text, whatever has happened to it since.
    Finalized,
    /// The file kept the old text.
    NotApplied,
    /// The entry cannot be read.
    Corrupt,
}

/// One entry of the journal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// Its transaction.
    pub id: String,
    /// What became of it.
    pub kind: Verdict,
    /// Its file, if the entry tells.
    pub path: Option<String>,
    /// In words.
    pub reason: &'static str,
}

struct Entry {
    id: String,
    state: &'static str,
}

impl Entry {
    fn named(name: &str) -> Option<Self> {
        let (id, state) = name.split_once('.')?;
        let state = [DRAFT, PENDING, COMMITTED, ABORTED].into_iter().find(|known| *known == state)?;
        let is_id = id.len() == 19 && id.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
        is_id.then(|| Self { id: id.into(), state })
    }

    fn path(&self) -> String {
        format!("{JOURNAL}/{}.{}", self.id, self.state)
    }

    /// Where the new text waits: beside its target, since a rename cannot cross file systems.
    fn temporary(&self, target: &str) -> String {
        format!("{}.trueup-{}.tmp", &target[..target.rfind('/').map_or(0, |slash| slash + 1)], self.id)
    }
}

impl Root<'_> {
    /// Settles any write that was cut short, and tells what became of each in the journal, oldest first. No
    /// target is changed.
    pub fn recover(&self) -> Result<Vec<Finding>> {
        if self.journal_names()?.is_empty() {
            return Ok(Vec::new());
        }
        let _lock = Lock::take(self)?;
        let finding = |mut entry: Entry| {
            self.settle(&mut entry)?;
            let path = self.load(&entry)?.map(|(header, _)| header.path);
            let (kind, reason) = match (entry.state, &path) {
                (ABORTED, _) => {
                    (Verdict::NotApplied, "the write stopped early, and the file kept its old text")
                }
                (COMMITTED, Some(_)) => (Verdict::Finalized, "the file got the new text"),
                _ => (Verdict::Corrupt, "the entry is damaged, or of another format version"),
            };
            Ok(Finding { id: entry.id, kind, path, reason })
        };
        self.entries()?.into_iter().map(finding).collect()
    }

    /// The header and the old text of a write that took place.
    pub(super) fn committed(&self, id: &str) -> Result<(Header, String)> {
        let mut entry = self.entries()?.into_iter().find(|entry| entry.id == id);
        entry.iter_mut().try_for_each(|entry| self.settle(entry))?;
        let loaded =
            entry.filter(|entry| entry.state == COMMITTED).map(|entry| self.load(&entry)).transpose()?;
        let message =
            format!("the journal has no finished transaction {id:?}; recover_files lists those it has");
        loaded.flatten().ok_or_else(|| Error::new(ErrorCode::InvalidArgs, message))
    }

    /// Takes a file from `old` to `new`, where nothing stands for no file. An error means that it is unchanged.
    pub(super) fn transact(
        &self,
        lock: &Lock<'_>,
        path: &str,
        old: Option<&str>,
        new: Option<&str>,
    ) -> Result<Commit> {
        let (before, after) = (old.map(Digest::of), new.map(Digest::of));
        let header = serde_json::to_string(&Header { version: VERSION, path: path.into(), before, after });
        let header = header.map_err(|fault| Error::new(ErrorCode::Io, fault.to_string()))?;
        let record = format!("{header}\n{}", old.unwrap_or_default());
        let number = self.make_room(record.len() as u64)?;
        let mut entry =
            Entry { id: format!("{number:010}-{}", &Digest::of(header).to_hex()[..8]), state: DRAFT };
        let (target, temporary) = (self.at(path), self.at(&entry.temporary(path)));
        let mut steps = || {
            self.disk
                .create(&self.at(&entry.path()), &record, Access::Private)
                .map_err(failure("write", JOURNAL))?;
            if let Some(new) = new {
                self.make_folders(path, Access::Usual)?;
                let access = if old.is_some() { Access::Like(&target) } else { Access::Usual };
                self.disk.create(&temporary, new, access).map_err(failure("write", path))?;
            }
            self.advance(&mut entry, PENDING)?;
            self.sync_beside(&entry.path());
            // An editor takes no lock, so the last look comes as late as it can.
            if self.text(path)?.as_deref() != old {
                return Err(Error::new(ErrorCode::StaleDigest, format!("{path:?} changed during the write")));
            }
            lock.check()?;
            let done =
                if new.is_some() { self.disk.rename(&temporary, &target) } else { self.disk.remove(&target) };
            done.map_err(failure("write", path))
        };
        if let Err(error) = steps() {
            _ = self.abort(&mut entry, Some(path));
            return Err(error);
        }
        let is_synced = self.sync_beside(path);
        // If this fails, the next writer sees that the write took place.
        _ = self.advance(&mut entry, COMMITTED);
        Ok(Commit { transaction: entry.id, path: path.into(), before, after, is_synced })
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        Ok(self.journal_names()?.iter().filter_map(|name| Entry::named(name)).collect())
    }

    /// An entry, if it is whole. Its path is checked like a caller's, since a journal can come with a checkout.
    fn load(&self, entry: &Entry) -> Result<Option<(Header, String)>> {
        let read = |bytes: Vec<u8>| {
            let (header, old) = str::from_utf8(&bytes).ok()?.split_once('\n')?;
            let header: Header = serde_json::from_str(header).ok()?;
            let is_whole =
                header.version == VERSION && header.before.is_none_or(|digest| digest == Digest::of(old));
            (is_whole && plain(&header.path).is_ok_and(|path| path == header.path))
                .then(|| (header, old.into()))
        };
        Ok(self.bytes(&entry.path(), 2 * MAX_FILE_BYTES)?.and_then(read))
    }

    fn advance(&self, entry: &mut Entry, state: &'static str) -> Result<()> {
        let next = Entry { id: entry.id.clone(), state };
        self.disk
            .rename(&self.at(&entry.path()), &self.at(&next.path()))
            .map_err(failure("write", JOURNAL))?;
        *entry = next;
        Ok(())
    }

    /// Back to a draft first: a pending entry without its temporary file would stand for a write that took place.
    fn abort(&self, entry: &mut Entry, target: Option<&str>) -> Result<()> {
        if entry.state == PENDING {
            self.advance(entry, DRAFT)?;
        }
        if let Some(temporary) = target.map(|target| entry.temporary(target))
            && self.has_file(&temporary).unwrap_or(false)
        {
            self.disk.remove(&self.at(&temporary)).map_err(failure("remove", &temporary))?;
        }
        self.advance(entry, ABORTED)
    }

    fn settle(&self, entry: &mut Entry) -> Result<()> {
        if matches!(entry.state, COMMITTED | ABORTED) {
            return Ok(());
        }
        let header = self.load(entry)?.map(|(header, _)| header);
        if entry.state == DRAFT {
            return self.abort(entry, header.as_ref().map(|header| &*header.path));
        }
        let Some(Header { path, before, .. }) = header else { return Ok(()) };
        let is_waiting = self.has_file(&entry.temporary(&path)).unwrap_or(false);
        let is_old = self.text(&path).is_ok_and(|text| text.map(Digest::of) == before);
        if is_waiting || is_old { self.abort(entry, Some(&path)) } else { self.advance(entry, COMMITTED) }
    }

    /// Settles the journal, drops its oldest entries until another of this size fits, and numbers that one.
    fn make_room(&self, mut bytes: u64) -> Result<u64> {
        let mut entries = self.entries()?;
        if entries.is_empty() {
            _ = self.disk.create(&self.at(&format!("{JOURNAL}/.gitignore")), "*\n", Access::Usual);
        }
        for (newer, entry) in entries.iter_mut().rev().enumerate() {
            self.settle(entry)?;
            if let Some(Kind::File(size)) = self.kind(&entry.path())? {
                bytes += size;
            }
            if newer + 1 >= MAX_JOURNAL_ENTRIES || bytes > MAX_JOURNAL_BYTES {
                self.disk.remove(&self.at(&entry.path())).map_err(failure("prune", JOURNAL))?;
            }
        }
        Ok(entries.iter().filter_map(|entry| entry.id[..10].parse::<u64>().ok()).max().unwrap_or(0) + 1)
    }
}
