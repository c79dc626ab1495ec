//! What the file tools need from their host. The core itself has no I/O and no clock.

use std::io;

/// What a path names. A link is not followed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A regular file, with its size.
    File(u64),
    /// A folder.
    Folder,
    /// A link, a device or a pipe.
    Other,
}

/// Who may use a new file or folder.
#[derive(Clone, Copy, Debug)]
pub enum Access<'a> {
    /// As the system's defaults say.
    Usual,
    /// Its owner alone.
    Private,
    /// As for the file at this path, whose owner it also gets if that is allowed.
    Like(&'a str),
}

/// A file system, a clock and the host's processes. Each method is one plain operation.
pub trait Disk {
    /// What is at `path`. If nothing is, the error is [`io::ErrorKind::NotFound`].
    fn kind(&self, path: &str) -> io::Result<Kind>;
    /// A file, or its first `limit` bytes.
    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>>;
    /// Writes a file that does not exist yet, and syncs it unless it is empty and private.
    fn create(&self, path: &str, text: &str, access: Access<'_>) -> io::Result<()>;
    /// Puts one file in the place of another, atomically.
    fn rename(&self, from: &str, to: &str) -> io::Result<()>;
    /// Removes a file.
    fn remove(&self, path: &str) -> io::Result<()>;
    /// Makes one folder.
    fn make_folder(&self, path: &str, access: Access<'_>) -> io::Result<()>;
    /// The names in a folder, in any order.
    fn list(&self, path: &str) -> io::Result<Vec<String>>;
    /// Makes the names in a folder last.
    fn sync_folder(&self, path: &str) -> io::Result<()>;
    /// Milliseconds since 1970.
    fn now(&self) -> u64;
    /// Waits for some milliseconds.
    fn pause(&self, milliseconds: u64);
    /// The machine's name and this process's id, if the host can tell which processes run.
    fn process(&self) -> Option<(String, u32)>;
    /// Whether a process of this machine runs.
    fn is_running(&self, id: u32) -> bool;
}
