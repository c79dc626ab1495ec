//! One writer at a time, on hosts that share nothing but files.
//!
//! A writer makes a file with a name of its own, and has the lock if it then sees no other. So the file of a dead
//! writer can be removed without a race: nobody will use its name again.

use std::io::ErrorKind;

use super::root::{JOURNAL, failure};
use super::{Access, Root};
use crate::edit::Digest;
use crate::{Error, ErrorCode, Result};

const PATIENCE_MS: u64 = 10_000;
/// How long a lock counts when nothing is known of its writer.
const LEASE_MS: u64 = 30_000;
/// How long it counts when a process with its writer's id runs. The id may have passed to another.
const RUNNING_LEASE_MS: u64 = 120_000;

pub(super) struct Lock<'a> {
    root: &'a Root<'a>,
    path: String,
}

impl<'a> Lock<'a> {
    pub fn take(root: &'a Root<'a>) -> Result<Self> {
        let process =
            root.disk.process().map(|(machine, id)| (Digest::of(machine).to_hex()[..12].to_owned(), id));
        let (machine, id) = process.as_ref().map_or(("", 0), |(machine, id)| (machine, *id));
        let mut waited = 0;
        while waited < PATIENCE_MS {
            let name = format!("lock-{}-{machine}-{id}", root.disk.now());
            let path = format!("{JOURNAL}/{name}");
            root.make_folders(&path, Access::Private)?;
            match root.disk.create(&root.at(&path), "", Access::Private) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                created => {
                    let lock = Self { root, path };
                    created.map_err(failure("write", &lock.path))?;
                    if !root
                        .journal_names()?
                        .iter()
                        .any(|other| *other != name && lock.yields_to(other, machine))
                    {
                        return Ok(lock);
                    }
                }
            }
            // Writers that met must not meet again.
            let pause = 2 + u64::from(Digest::of(name).to_hex().as_bytes()[0] % 24);
            root.disk.pause(pause);
            waited += pause;
        }
        Err(Error::new(ErrorCode::Busy, "another writer holds the lock; try again"))
    }

    /// Whether this name in the journal is a live lock. A dead one is removed.
    fn yields_to(&self, name: &str, own_machine: &str) -> bool {
        let ["lock", time, machine, id] = name.split('-').collect::<Vec<_>>()[..] else { return false };
        let (Ok(time), Ok(id), disk) = (time.parse(), id.parse(), self.root.disk) else { return false };
        let age = disk.now().abs_diff(time);
        let is_known = !machine.is_empty() && machine == own_machine;
        let is_live = if is_known { age < RUNNING_LEASE_MS && disk.is_running(id) } else { age < LEASE_MS };
        if !is_live {
            _ = disk.remove(&self.root.at(&format!("{JOURNAL}/{name}")));
        }
        is_live
    }

    /// Refuses if this writer stalled for so long that another took it for dead.
    pub fn check(&self) -> Result<()> {
        let lost = || Error::new(ErrorCode::Busy, "another writer has taken the lock; try again");
        self.root.kind(&self.path)?.map(drop).ok_or_else(lost)
    }
}

impl Drop for Lock<'_> {
    fn drop(&mut self) {
        _ = self.root.disk.remove(&self.root.at(&self.path));
    }
}
