//! Compiled schemas.

use trueup::json::Document;
use trueup::{Result, Schema, SchemaOptions};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;
use crate::store::{Store, items, misuse};

thread_local! {
    static SCHEMAS: Store<Schema> = const { Store::new() };
}

/// Compiles the input, `[schemaText, draft | null, assertFormats, {uri: text}]`, and stores it at `index`.
#[wasm_bindgen]
pub fn compile_schema(len: usize, index: usize) -> *const u32 {
    answer(len, |request, _| {
        let request = Document::parse(request).map_err(|_| misuse())?;
        let [text, draft, formats, resources] = items(request.root())?;
        let resources: Vec<_> = resources.members().map(|(uri, text)| (uri.text(), text.text())).collect();
        let options = SchemaOptions {
            resources: &resources.iter().map(|(uri, text)| (&**uri, &**text)).collect::<Vec<_>>(),
            draft: draft.as_str().map(|name| name.parse()).transpose()?,
            assert_formats: formats.as_bool() == Some(true),
        };
        let schema = Schema::compile_with(&text.text(), &options)?;
        SCHEMAS.with(|store| store.put(index, schema));
        Ok(())
    })
}

/// A negative index is none.
pub(crate) fn get(index: isize) -> Result<Option<Schema>> {
    SCHEMAS.with(|store| store.get(index))
}
