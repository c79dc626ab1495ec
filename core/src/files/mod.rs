//! Files under a root: atomic writes with a journal, over a [`Disk`] that the host supplies.

mod disk;
mod journal;
mod lock;
mod root;
mod write;

pub use disk::{Access, Disk, Kind};
pub use journal::{Finding, Verdict};
pub use root::Root;
pub use write::{Change, Commit, Content, Written};
