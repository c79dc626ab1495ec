//! The hosts. Each turns requests into answers, in order.

pub mod component;
pub mod native;
pub mod node;
pub mod wasi;

use std::path::Path;

use wasmtime::component::Component;
use wasmtime::{Config, Engine, Result, Strategy};

/// Compiles a component with Winch, or with Cranelift if `TRUEUP_CRANELIFT` is set. In an unoptimised
/// wasmtime Cranelift takes minutes, and so does building an optimised one.
fn compile(path: &Path) -> Result<Component> {
    let is_cranelift = std::env::var_os("TRUEUP_CRANELIFT").is_some() || !cfg!(target_arch = "x86_64");
    let engine = Engine::new(Config::new().strategy(if is_cranelift {
        Strategy::Cranelift
    } else {
        Strategy::Winch
    }))?;
    Component::from_file(&engine, path)
}
