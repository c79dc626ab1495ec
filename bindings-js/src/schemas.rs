//! Compiled schemas, which JavaScript knows by their index. It decides when they are forgotten.

use std::cell::RefCell;

use trueup::json::{Document, Value};
use trueup::{Error, ErrorCode, Result, Schema, SchemaOptions};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;

thread_local! {
    static SCHEMAS: RefCell<Vec<Schema>> = const { RefCell::new(Vec::new()) };
}

/// Compiles the input, `[schemaText, draft | null, assertFormats, {uri: text}]`, and replies with its index.
#[wasm_bindgen]
pub fn compile_schema(len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let request = Document::parse(request).map_err(|_| misuse())?;
        let [text, draft, formats, resources] = request.root().items().collect::<Vec<Value<'_>>>()[..] else {
            return Err(misuse());
        };
        let resources: Vec<_> = resources.members().map(|(uri, text)| (uri.text(), text.text())).collect();
        let options = SchemaOptions {
            resources: &resources.iter().map(|(uri, text)| (&**uri, &**text)).collect::<Vec<_>>(),
            draft: draft.as_str().map(|name| name.parse()).transpose()?,
            assert_formats: formats.as_bool() == Some(true),
        };
        let schema = Schema::compile_with(&text.text(), &options)?;
        SCHEMAS.with_borrow_mut(|schemas| {
            reply.number(schemas.len());
            schemas.push(schema);
        });
        Ok(())
    })
}

/// Frees every schema.
#[wasm_bindgen]
pub fn forget_schemas() {
    SCHEMAS.take();
}

pub(crate) fn get(index: usize) -> Result<Schema> {
    SCHEMAS.with_borrow(|schemas| schemas.get(index).cloned()).ok_or_else(misuse)
}

fn misuse() -> Error {
    Error::new(ErrorCode::InvalidArgs, "the module was not called as its package calls it")
}
