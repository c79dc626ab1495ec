//! The command line, with JavaScript as its host. `npm/src/command.ts` has the other side.

use std::io::{self, ErrorKind};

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
        Some("EISDIR") => ErrorKind::IsADirectory,
        Some("EPIPE") => ErrorKind::BrokenPipe,
        _ => ErrorKind::Other,
    };
    Err(io::Error::new(kind, message))
}
