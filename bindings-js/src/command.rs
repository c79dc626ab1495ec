//! The command line, with JavaScript as its host. `npm/src/command.ts` has the other side.

use std::io::{self, ErrorKind};

use trueup::files::{Access, Disk, Kind};
use trueup_cli::Host;
use wasm_bindgen::prelude::wasm_bindgen;

#[allow(unsafe_code)]
#[link(wasm_import_module = "host")]
unsafe extern "C" {
    /// Runs an operation. `request` has the address and length of its name, of its text and of its path, and
    /// then a limit. Returns the length of the answer, or the complement of the length of an error.
    fn perform(request: *const [usize; 7]) -> isize;
    /// Copies that answer.
    fn collect(into: *mut u8);
}

/// Runs the command, and returns its exit code.
#[wasm_bindgen]
pub fn run_command() -> u8 {
    let arguments = ask("arguments", "", "", 0).unwrap_or_default();
    trueup_cli::run(String::from_utf8_lossy(&arguments).split_terminator('\0'), &mut JavaScript)
}

struct JavaScript;

impl Host for JavaScript {
    fn read_stdin(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        ask("readStdin", "", "", limit)
    }

    fn read_file(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        ask("readFile", "", path, limit)
    }

    fn write_stdout(&mut self, text: &str) -> io::Result<()> {
        ask("writeStdout", text, "", 0).map(drop)
    }

    fn write_stderr(&mut self, text: &str) -> io::Result<()> {
        ask("writeStderr", text, "", 0).map(drop)
    }
}

/// `npm/src/disk.ts` has the other side.
impl Disk for JavaScript {
    fn kind(&self, path: &str) -> io::Result<Kind> {
        let answer = ask_text("kind", path, 0)?;
        Ok(answer.parse().map_or(if answer == "folder" { Kind::Folder } else { Kind::Other }, Kind::File))
    }

    fn read(&self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        ask("readFile", "", path, limit)
    }

    fn create(&self, path: &str, text: &str, access: Access<'_>) -> io::Result<()> {
        let paths = if let Access::Like(model) = access { &format!("{path}\0{model}") } else { path };
        ask("create", text, paths, usize::from(!matches!(access, Access::Usual))).map(drop)
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        ask_text("rename", &format!("{from}\0{to}"), 0).map(drop)
    }

    fn remove(&self, path: &str) -> io::Result<()> {
        ask_text("remove", path, 0).map(drop)
    }

    fn make_folder(&self, path: &str, access: Access<'_>) -> io::Result<()> {
        ask_text("makeFolder", path, usize::from(matches!(access, Access::Private))).map(drop)
    }

    fn list(&self, path: &str) -> io::Result<Vec<String>> {
        Ok(ask_text("list", path, 0)?.split_terminator('\0').map(Into::into).collect())
    }

    fn sync_folder(&self, path: &str) -> io::Result<()> {
        ask_text("syncFolder", path, 0).map(drop)
    }

    fn now(&self) -> u64 {
        ask_text("now", "", 0).ok().and_then(|now| now.parse().ok()).unwrap_or_default()
    }

    fn pause(&self, milliseconds: u64) {
        _ = ask_text("pause", "", milliseconds as usize);
    }

    fn process(&self) -> Option<(String, u32)> {
        let answer = ask_text("process", "", 0).ok()?;
        let (machine, id) = answer.split_once('\0')?;
        Some((machine.into(), id.parse().ok()?))
    }

    fn is_running(&self, id: u32) -> bool {
        !ask_text("isRunning", "", id as usize).is_ok_and(|answer| answer == "false")
    }
}

fn ask_text(operation: &str, path: &str, number: usize) -> io::Result<String> {
    Ok(String::from_utf8_lossy(&ask(operation, "", path, number)?).into())
}

fn ask(operation: &str, text: &str, path: &str, limit: usize) -> io::Result<Vec<u8>> {
    let [operation_at, text_at, path_at] = [operation, text, path].map(|part| part.as_ptr() as usize);
    let request = [operation_at, operation.len(), text_at, text.len(), path_at, path.len(), limit];
    // SAFETY: the host only reads the request, and then writes as many bytes as it announced.
    #[allow(unsafe_code)]
    let (length, answer) = unsafe {
        let length = perform(&request);
        let mut answer = vec![0; length.max(!length) as usize];
        collect(answer.as_mut_ptr());
        (length, answer)
    };
    if length >= 0 {
        return Ok(answer);
    }
    let message = String::from_utf8_lossy(&answer).into_owned();
    let kind = match message.split(':').next() {
        Some("ENOENT") => ErrorKind::NotFound,
        Some("EACCES" | "EPERM") => ErrorKind::PermissionDenied,
        Some("EEXIST") => ErrorKind::AlreadyExists,
        Some("EISDIR") => ErrorKind::IsADirectory,
        Some("EPIPE") => ErrorKind::BrokenPipe,
        _ => ErrorKind::Other,
    };
    Err(io::Error::new(kind, message))
}
