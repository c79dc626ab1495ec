//! The WebAssembly module behind the npm package. It only converts.
//!
//! Every export takes and returns plain numbers, so JavaScript calls it with no glue in between. Text comes
//! in through [`input`], and results go out as a [`reply::Reply`], which `npm/src/reply.ts` reads.

mod big_integers;
mod calls;
#[cfg(feature = "tools")]
mod command;
mod input;
mod reply;
mod results;
mod schemas;
mod source;
mod store;
mod streams;
#[cfg(feature = "tools")]
mod toolbox;
#[cfg(feature = "tools")]
mod tools;

use trueup::calls::Dialects;
use trueup::{Effort, ErrorCode, RecoverOptions, Rule};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;

/// Quicker than the default allocator, and it grows a large buffer in place.
#[cfg(target_family = "wasm")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

/// Recovers the input. A negative `schema` is none, and `effort` is an index into [`Effort::ALL`].
#[wasm_bindgen]
pub fn recover(
    len: usize,
    schema: isize,
    effort: usize,
    allow_guesses: bool,
    every_repair: bool,
) -> *const u32 {
    answer(len, |text, reply| {
        let schema = schemas::get(schema)?;
        let options = RecoverOptions {
            schema: schema.as_ref(),
            effort: Effort::ALL[effort],
            allow_guesses,
            every_repair,
        };
        results::recovery(reply, trueup::recover(text, &options)?, text);
        Ok(())
    })
}

/// Checks the input against a compiled schema. With `for_value`, the caller will parse it if it is valid.
#[wasm_bindgen]
pub fn validate(len: usize, schema: isize, for_value: bool) -> *const u32 {
    answer(len, |text, reply| {
        let validation = schemas::get(schema)?.ok_or_else(store::misuse)?.validate(text)?;
        reply.list(&validation.errors, results::problem);
        if validation.valid && for_value {
            results::value(reply, big_integers::quoted(text));
        }
        Ok(())
    })
}

/// The names that the build turns into TypeScript, a list to a line, with tabs between.
#[wasm_bindgen]
pub fn vocabulary() -> *const u32 {
    answer(0, |_, reply| {
        let codes: Vec<_> = ErrorCode::ALL.iter().map(|code| code.as_str()).collect();
        let rules: Vec<_> = Rule::ALL.iter().map(|rule| rule.name()).collect();
        let dialects = Dialects::default();
        let dialects: Vec<_> = dialects.all().map(|dialect| dialect.id.as_str()).collect();
        let descriptions = Rule::ALL.iter().map(|rule| rule.description()).collect();
        let lists = [codes, rules, descriptions, Effort::ALL.map(Effort::name).into(), dialects];
        reply.text(&lists.map(|names| names.join("\t")).join("\n"));
        Ok(())
    })
}
