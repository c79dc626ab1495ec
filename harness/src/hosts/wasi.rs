//! The WASI command under wasmtime, in a new instance for each run.

use std::fs;
use std::path::Path;

use wasmtime::component::{Linker, ResourceTable};
use wasmtime::{Result, Store};
use wasmtime_wasi::p2::bindings::sync::CommandPre;
use wasmtime_wasi::p2::pipe::{MemoryInputPipe, MemoryOutputPipe};
use wasmtime_wasi::{FsPerms, I32Exit, WasiCtx, WasiCtxView, WasiView};

use crate::answer;
use crate::request::Command;

struct State {
    context: WasiCtx,
    table: ResourceTable,
}

impl WasiView for State {
    fn ctx(&mut self) -> WasiCtxView<'_> {
        WasiCtxView { ctx: &mut self.context, table: &mut self.table }
    }
}

pub fn answers(path: &Path, commands: &[Command]) -> Result<Vec<String>> {
    let component = super::compile(path)?;
    let mut linker = Linker::new(component.engine());
    wasmtime_wasi::p2::add_to_linker_sync(&mut linker)?;
    let linked = CommandPre::new(linker.instantiate_pre(&component)?)?;
    let folder = tempfile::tempdir()?;
    commands.iter().map(|command| run(&linked, command, folder.path())).collect()
}

fn run(linked: &CommandPre<State>, command: &Command, folder: &Path) -> Result<String> {
    for (name, text) in &command.files {
        fs::write(folder.join(name), text)?;
    }
    let [stdout, stderr] = [(); 2].map(|()| MemoryOutputPipe::new(1 << 30));
    let context = WasiCtx::builder()
        .allow_blocking_current_thread(true)
        .arg("trueup")
        .args(&command.arguments)
        .stdin(MemoryInputPipe::new(command.stdin.clone()))
        .stdout(stdout.clone())
        .stderr(stderr.clone())
        .preopened_dir(folder, ".", FsPerms::ReadOnly)?
        .build();
    let mut store = Store::new(linked.engine(), State { context, table: ResourceTable::new() });
    let exit = match linked.instantiate(&mut store)?.wasi_cli_run().call_run(&mut store) {
        Ok(outcome) => outcome.is_err().into(),
        // A trap shows as a difference, with the panic's message in standard error.
        Err(stop) => stop.downcast_ref::<I32Exit>().map_or(-1, |exit| exit.0),
    };
    Ok(answer::of_command(exit, &stdout.contents(), &stderr.contents()))
}
