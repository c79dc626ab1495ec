//! The folder that no path may leave.

use std::io::{self, ErrorKind};

use super::{Access, Disk, Kind};
use crate::limits::MAX_FILE_BYTES;
use crate::{Error, ErrorCode, Result};

pub(super) const JOURNAL: &str = ".trueup";

/// A folder whose files may be read and written.
pub struct Root<'a> {
    pub(super) disk: &'a dyn Disk,
    folder: &'a str,
}

impl<'a> Root<'a> {
    /// The root at `folder`. Nothing is made there until the first write.
    pub fn new(disk: &'a dyn Disk, folder: &'a str) -> Result<Self> {
        match disk.kind(&format!("{folder}/.")) {
            Ok(Kind::Folder) if !folder.is_empty() => Ok(Self { disk, folder }),
            _ => Err(Error::new(ErrorCode::Io, format!("the root must be a folder, and {folder:?} is none"))),
        }
    }

    /// The plain form of a path, and the text of its file with any byte-order mark.
    pub fn read(&self, path: &str) -> Result<(String, String)> {
        let path = plain(path)?;
        let text = self.text(&path)?.ok_or_else(|| failure("read", &path)(ErrorKind::NotFound.into()))?;
        Ok((path, text))
    }

    /// The host's name for a plain path.
    pub(super) fn at(&self, path: &str) -> String {
        format!("{}/{path}", self.folder)
    }

    pub(super) fn kind(&self, path: &str) -> Result<Option<Kind>> {
        match self.disk.kind(&self.at(path)) {
            Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
            found => found.map(Some).map_err(failure("look at", path)),
        }
    }

    /// Whether a plain path names a regular file. No part of it may be a link.
    pub(super) fn has_file(&self, path: &str) -> Result<bool> {
        for part in folders(path).chain([path]) {
            match (self.kind(part)?, part == path) {
                (None, _) => return Ok(false),
                (Some(Kind::Folder), false) | (Some(Kind::File(_)), true) => {}
                (Some(Kind::Folder), true) => return Err(refusal(path, "is a folder")),
                (Some(Kind::File(_)), false) => return Err(refusal(part, "is not a folder")),
                (Some(Kind::Other), _) => return Err(refusal(part, "is a link or a special file")),
            }
        }
        Ok(true)
    }

    pub(super) fn bytes(&self, path: &str, limit: usize) -> Result<Option<Vec<u8>>> {
        let read = || self.disk.read(&self.at(path), limit).map_err(failure("read", path));
        self.has_file(path)?.then(read).transpose()
    }

    pub(super) fn text(&self, path: &str) -> Result<Option<String>> {
        let Some(bytes) = self.bytes(path, MAX_FILE_BYTES + 1)? else { return Ok(None) };
        if bytes.len() > MAX_FILE_BYTES {
            let message = format!("{path:?} is longer than the limit of {MAX_FILE_BYTES} bytes");
            return Err(
                Error::new(ErrorCode::InputTooLarge, message).with_number("limitBytes", MAX_FILE_BYTES)
            );
        }
        let not_text =
            |fault| Error::new(ErrorCode::MalformedText, format!("{path:?} is not UTF-8 text: {fault}"));
        String::from_utf8(bytes).map(Some).map_err(not_text)
    }

    /// Makes the missing folders above a file.
    pub(super) fn make_folders(&self, path: &str, access: Access<'_>) -> Result<()> {
        for folder in folders(path) {
            if self.kind(folder)?.is_none() {
                match self.disk.make_folder(&self.at(folder), access) {
                    // Another writer may have been quicker.
                    Err(error) if self.kind(folder)?.is_none() => return Err(failure("make", folder)(error)),
                    _ => _ = self.sync_beside(folder),
                }
            }
        }
        self.has_file(path).map(drop)
    }

    /// Syncs the folder that holds `path`, and says whether the host could.
    pub(super) fn sync_beside(&self, path: &str) -> bool {
        self.disk.sync_folder(&self.at(folders(path).last().unwrap_or("."))).is_ok()
    }

    /// The names in the journal's folder, in order.
    pub(super) fn journal_names(&self) -> Result<Vec<String>> {
        let mut names = match self.kind(JOURNAL)? {
            None => Vec::new(),
            Some(Kind::Folder) => self.disk.list(&self.at(JOURNAL)).map_err(failure("list", JOURNAL))?,
            Some(_) => return Err(refusal(JOURNAL, "must be a folder, and no link")),
        };
        names.sort_unstable();
        Ok(names)
    }
}

fn folders(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(end, _)| &path[..end])
}

/// A caller's path without `.` and doubled slashes, unless it could leave the root on some system.
pub(super) fn plain(path: &str) -> Result<String> {
    let parts: Vec<_> = path.split('/').filter(|part| !matches!(*part, "" | ".")).collect();
    // Some file systems ignore case, and dots and spaces at the end of a name.
    let bare = parts.iter().map(|part| part.trim_end_matches(['.', ' ']).to_ascii_lowercase());
    let fault = if path.starts_with('/') || parts.is_empty() {
        "must name a file relative to the root"
    } else if path.contains(['\\', ':']) || path.contains(char::is_control) {
        "has a backslash, a colon or a control character"
    } else if bare.clone().any(|part| part.is_empty()) {
        "has `..`"
    } else if bare
        .clone()
        .any(|part| part == JOURNAL || part.starts_with(".trueup-") && part.ends_with(".tmp"))
    {
        "belongs to the journal"
    } else {
        return Ok(parts.join("/"));
    };
    Err(refusal(path, fault))
}

fn refusal(path: &str, fault: &str) -> Error {
    Error::new(ErrorCode::PathRefused, format!("the path {path:?} {fault}"))
}

pub(super) fn failure(action: &str, path: &str) -> impl FnOnce(io::Error) -> Error {
    move |error| {
        let cause = match error.kind() {
            ErrorKind::NotFound => "there is no such file".into(),
            ErrorKind::PermissionDenied => "permission is denied".into(),
            _ => error.to_string(),
        };
        Error::new(ErrorCode::Io, format!("cannot {action} {path:?}: {cause}"))
    }
}
