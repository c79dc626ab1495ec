//! `trueup-bindgen MODULE FOLDER` writes the finished module and the types of its exports.

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &std::env::args().collect::<Vec<_>>()[..] else {
        return Err("usage: trueup-bindgen MODULE FOLDER".into());
    };
    Ok(Bindgen::new().input_path(module).web(true)?.typescript(true).generate(folder)?)
}
