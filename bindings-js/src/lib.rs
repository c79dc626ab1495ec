//! The WebAssembly module behind the npm package. It only converts.
//!
//! Every export takes and returns plain numbers, so JavaScript calls it with no glue in between. Text comes
//! in through [`input`], and results go out as a [`reply::Reply`], which `npm/src/reply.ts` reads.

mod big_integers;
mod input;
mod reply;
mod results;
mod schemas;

use trueup::ErrorCode;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;

/// Checks the input against a compiled schema. With `for_value`, the caller will parse it if it is valid.
#[wasm_bindgen]
pub fn validate(len: usize, schema: usize, for_value: bool) -> *const u32 {
    answer(len, |text, reply| {
        let validation = schemas::get(schema)?.validate(text)?;
        reply.list(&validation.errors, results::problem);
        if validation.valid && for_value {
            results::value(reply, big_integers::quoted(text));
        }
        Ok(())
    })
}

/// The names that the build turns into TypeScript types.
#[wasm_bindgen]
pub fn vocabulary() -> *const u32 {
    answer(0, |_, reply| {
        reply.text(&ErrorCode::ALL.iter().map(|code| code.as_str()).collect::<Vec<_>>().join(" "));
        Ok(())
    })
}
