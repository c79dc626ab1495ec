//! Puts the same requests to every host, and compares the answers byte for byte, errors included.
//!
//! Each request is asked twice. As a function: of the crate, of the component under wasmtime and of the npm
//! package. As a command line: natively, as a WASI command under wasmtime and as `npx trueup` runs it.

mod answer;
mod cases;
mod generate;
mod hosts;
#[allow(dead_code, reason = "it is shared with the core's tests")]
#[path = "../../core/tests/it/random.rs"]
mod random;
mod request;

use std::path::{Path, PathBuf};
use std::thread;

use wasmtime::{Result, bail, ensure};

use crate::answer::differences;
use crate::hosts::{component, native, node, wasi};

/// The differences that are printed for each host.
const SHOWN: usize = 5;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

fn main() -> Result<()> {
    let [wasi_command, count, seed] = &std::env::args().skip(1).collect::<Vec<_>>()[..] else {
        bail!("usage: trueup-harness WASI_COMMAND GENERATED_REQUESTS SEED");
    };
    let mut requests = cases::load(&root().join("tests/cases"))?;
    cases::check_every_tool_has_one(&requests)?;
    let cases = requests.len();
    requests.extend(generate::requests(&requests, count.parse()?, seed.parse()?));
    let commands: Vec<_> =
        requests.iter().enumerate().map(|(index, it)| it.command(index % 2 == 0)).collect();

    let dist = root().join("dist");
    let (expected, in_component, in_wasi, in_node) = thread::scope(|scope| {
        let in_component = scope.spawn(|| component::answers(&dist.join("component.wasm"), &requests));
        let in_wasi = scope.spawn(|| wasi::answers(Path::new(wasi_command), &commands));
        let in_node = scope.spawn(|| node::answers(&dist, &requests, &commands));
        let expected = (native::functions(&requests), native::commands(&commands));
        (expected, finished(in_component), finished(in_wasi), finished(in_node))
    });
    let (functions, command_lines) = expected;
    let (npm_functions, npm_commands) = in_node?;
    let errors = functions.iter().filter(|answer| answer.starts_with(r#"{"error":"#)).count();
    println!("{cases} cases and {} generated requests; {errors} end in an error", requests.len() - cases);

    let mut total = 0;
    for (host, found) in [
        ("the component under wasmtime", differences(&requests, &functions, &in_component?)?),
        ("the npm package in Node", differences(&requests, &functions, &npm_functions)?),
        ("the WASI command under wasmtime", differences(&commands, &command_lines, &in_wasi?)?),
        ("the npm command in Node", differences(&commands, &command_lines, &npm_commands)?),
    ] {
        println!("{host}: {} of {} answers differ from native code's", found.len(), requests.len());
        found.iter().take(SHOWN).for_each(|difference| println!("{difference}"));
        total += found.len();
    }
    ensure!(total == 0, "the hosts disagree");
    Ok(())
}

fn finished<T>(thread: thread::ScopedJoinHandle<'_, T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::request::Request;

    #[test]
    fn one_changed_letter_in_a_module_is_caught() -> Result<()> {
        let tampered = tempfile::tempdir()?;
        fs::write(tampered.path().join("package.json"), r#"{"type": "module"}"#)?;
        for file in fs::read_dir(root().join("dist"))? {
            let path = file?.path();
            if path.is_file() {
                let mut bytes = fs::read(&path)?;
                let words = b" is required: ";
                while let Some(at) = bytes.windows(words.len()).position(|window| window == words) {
                    bytes[at + 1] = b'I';
                }
                fs::write(tampered.path().join(path.strip_prefix(root().join("dist"))?), bytes)?;
            }
        }
        let call = |arguments: &str| Request::Call {
            tool: "json_minify".into(),
            arguments: arguments.into(),
            config: None,
        };
        let requests = [call(r#"{"text":"1"}"#), call("{}")];
        let commands = requests.each_ref().map(|request| request.command(false));
        let (in_functions, in_commands) = node::answers(tampered.path(), &requests, &commands)?;
        for found in [
            differences(&requests, &native::functions(&requests), &in_functions)?,
            differences(&commands, &native::commands(&commands), &in_commands)?,
        ] {
            assert!(matches!(&found[..], [only] if only.contains("text Is required")), "{found:?}");
        }
        Ok(())
    }

    #[test]
    fn a_missing_answer_is_caught() {
        assert!(differences(&[1, 2], &["a".into(), "b".into()], &["a".into()]).is_err());
    }

    #[test]
    fn a_tool_without_a_case_is_caught() -> Result<()> {
        let mut requests = cases::load(&root().join("tests/cases"))?;
        requests.retain(|request| !matches!(request, Request::Call { tool, .. } if tool == "json_diff"));
        let error = cases::check_every_tool_has_one(&requests).unwrap_err();
        assert!(error.to_string().ends_with("json_diff"));
        Ok(())
    }
}
