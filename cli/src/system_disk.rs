//! The file tools' operations on the standard library.

use std::fs::{self, DirBuilder, File};
use std::io::{self, Write};
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, fchown};
use std::time::{Duration, SystemTime};

use trueup::files::{Access, Disk, Kind};

use crate::System;

impl Disk for System {
    fn kind(&self, path: &str) -> io::Result<Kind> {
        Ok(match fs::symlink_metadata(path)? {
            found if found.is_file() => Kind::File(found.len()),
            found if found.is_dir() => Kind::Folder,
            _ => Kind::Other,
        })
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        crate::read(File::open(path)?, limit)
    }

    fn create(&self, path: &str, text: &str, access: Access<'_>) -> io::Result<()> {
        let mut options = File::options();
        #[cfg(unix)]
        options.mode(if matches!(access, Access::Usual) { 0o666 } else { 0o600 });
        let mut file = options.write(true).create_new(true).open(path)?;
        file.write_all(text.as_bytes())?;
        match access {
            Access::Private if text.is_empty() => return Ok(()),
            // WASI has no permissions.
            Access::Like(model) if !cfg!(target_os = "wasi") => {
                let model = fs::metadata(model)?;
                #[cfg(unix)]
                let _ = fchown(&file, Some(model.uid()), Some(model.gid()))
                    .or_else(|_| fchown(&file, None, Some(model.gid())));
                file.set_permissions(model.permissions())?;
            }
            _ => {}
        }
        file.sync_all()
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn make_folder(&self, path: &str, access: Access<'_>) -> io::Result<()> {
        match access {
            #[cfg(unix)]
            Access::Private => DirBuilder::new().mode(0o700).create(path),
            _ => DirBuilder::new().create(path),
        }
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        fs::read_dir(path)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into())).collect()
    }

    fn sync_folder(&self, path: &str) -> io::Result<()> {
        File::open(path)?.sync_all()
    }

    fn now(&self) -> u64 {
        SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64
    }

    fn pause(&self, milliseconds: u64) {
        std::thread::sleep(Duration::from_millis(milliseconds));
    }

    fn process(&self) -> Option<(String, u32)> {
        let machine =
            cfg!(target_os = "linux").then(|| fs::read_to_string("/proc/sys/kernel/hostname"))?.ok()?;
        Some((machine.trim().into(), std::process::id()))
    }

    fn is_running(&self, id: u32) -> bool {
        fs::exists(format!("/proc/{id}")).unwrap_or(true)
    }
}
