//! The command on the standard library: native, or a WASI command.

mod system_disk;

use std::fs::File;
use std::io::{self, Read, Write};
use std::process::ExitCode;

use trueup_cli::Host;

struct System;

impl Host for System {
    fn read_stdin(&mut self, limit: usize) -> io::Result<Vec<u8>> {
        read(io::stdin().lock(), limit)
    }

    fn read_file(&mut self, path: &str, limit: usize) -> io::Result<Vec<u8>> {
        read(File::open(path)?, limit)
    }

    fn write_stdout(&mut self, text: &str) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(text.as_bytes())?;
        stdout.flush()
    }

    fn write_stderr(&mut self, text: &str) -> io::Result<()> {
        io::stderr().write_all(text.as_bytes())
    }
}

fn read(source: impl Read, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

fn main() -> ExitCode {
    let status = trueup_cli::run(std::env::args_os().skip(1), &mut System);
    // Under WASI 0.2 the standard library tells only success from failure.
    #[cfg(all(target_os = "wasi", target_env = "p2"))]
    if status > 1 {
        wasip2::cli::exit::exit_with_code(status);
    }
    ExitCode::from(status)
}
