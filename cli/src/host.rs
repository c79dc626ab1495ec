//! What the command needs from the place where it runs.

use std::io::{self, ErrorKind};

use trueup::files::{Disk, Root};
use trueup::limits::MAX_INPUT_BYTES;

use crate::report::Failure;

/// The only way out of the command. The standard library is one host, and Node another.
pub trait Host: Disk {
    /// Standard input, or its first `limit` bytes.
    fn read_stdin(&mut self, limit: usize) -> io::Result<Vec<u8>>;

    /// A file that the user named, or its first `limit` bytes.
    fn read_file(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>>;

    /// Writes all of `text`.
    fn write_stdout(&mut self, text: &str) -> io::Result<()>;

    /// Writes all of `text`.
    fn write_stderr(&mut self, text: &str) -> io::Result<()>;
}

/// The path that stands for standard input.
pub(crate) const STDIN: &str = "-";

/// One run's use of its host.
pub(crate) struct Io<'a> {
    host: &'a mut dyn Host,
    has_read_stdin: bool,
}

/// A text, and what to call it in a message.
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

impl<'a> Io<'a> {
    pub(crate) fn new(host: &'a mut dyn Host) -> Self {
        Self { host, has_read_stdin: false }
    }

    pub(crate) fn root<'b>(&'b self, folder: &'b str) -> trueup::Result<Root<'b>> {
        Root::new(&*self.host, folder)
    }

    pub(crate) fn read_bytes(&mut self, path: &str) -> Result<Vec<u8>, Failure> {
        let read = match path {
            STDIN if std::mem::replace(&mut self.has_read_stdin, true) => {
                return Err(Failure::usage("standard input can stand for only one file"));
            }
            STDIN => self.host.read_stdin(MAX_INPUT_BYTES + 1),
            _ => self.host.read_file(path, MAX_INPUT_BYTES + 1),
        };
        let name = name_of(path);
        let bytes = read.map_err(|error| Failure::io(format!("cannot read {name}: {}", in_words(&error))))?;
        if bytes.len() > MAX_INPUT_BYTES {
            let message =
                format!("{name} is longer than the limit of {MAX_INPUT_BYTES} bytes; no work was done");
            return Err(trueup::Error::new(trueup::ErrorCode::InputTooLarge, message).into());
        }
        Ok(bytes)
    }

    pub(crate) fn read_text(&mut self, path: &str) -> Result<Source, Failure> {
        let name = name_of(path).to_owned();
        match String::from_utf8(self.read_bytes(path)?) {
            Ok(text) => Ok(Source { name, text }),
            Err(fault) => Err(Failure::io(format!("{name} is not UTF-8 text ({fault}); save it as UTF-8"))),
        }
    }

    /// Writes exactly `text` to standard output. A reader that has gone, such as `head`, has what it wanted.
    pub(crate) fn write(&mut self, text: &str) -> Result<(), Failure> {
        match self.host.write_stdout(text) {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::io(format!("cannot write the output: {}", in_words(&error))))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn print(&mut self, mut line: String) -> Result<(), Failure> {
        line.push('\n');
        self.write(&line)
    }

    pub(crate) fn print_json(&mut self, value: &impl serde::Serialize) -> Result<(), Failure> {
        self.print(serde_json::to_string(value).map_err(|error| Failure::io(error.to_string()))?)
    }

    /// Writes to standard error. If that fails there is nobody left to tell.
    pub(crate) fn tell(&mut self, lines: &str) {
        _ = self.host.write_stderr(lines);
    }
}

pub(crate) fn name_of(path: &str) -> &str {
    if path == STDIN { "<stdin>" } else { path }
}

/// The same words on every host, for the usual errors.
fn in_words(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "there is no such file".into(),
        ErrorKind::PermissionDenied => "permission is denied".into(),
        ErrorKind::IsADirectory => "it is a folder".into(),
        _ => error.to_string(),
    }
}
