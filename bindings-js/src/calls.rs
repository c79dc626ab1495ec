//! Tool calls in a whole text. Tools, options and dialects are compiled apart, and passed by index.

use trueup::Result;
use trueup::calls::{self, CallOptions, Dialects, ToolCall, Toolset};
use trueup::json::{Document, Value};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;
use crate::store::{Store, items, misuse};
use crate::{big_integers, results};

thread_local! {
    static TOOLSETS: Store<Toolset> = const { Store::new() };
    static OPTIONS: Store<CallOptions> = const { Store::new() };
    static DIALECTS: Store<Dialects> = const { Store::new() };
}

/// Compiles the input, an array of declarations, and stores it at `index`.
#[wasm_bindgen]
pub fn compile_tools(len: usize, index: usize) -> *const u32 {
    answer(len, |text, _| Toolset::compile(text).map(|tools| TOOLSETS.with(|store| store.put(index, tools))))
}

/// Reads the input, an object of options, and stores it at `index`.
#[wasm_bindgen]
pub fn compile_options(len: usize, index: usize) -> *const u32 {
    answer(len, |text, _| {
        CallOptions::from_json(text).map(|options| OPTIONS.with(|store| store.put(index, options)))
    })
}

/// Compiles the input, an array of dialects, and stores it at `index`.
#[wasm_bindgen]
pub fn compile_dialects(len: usize, index: usize) -> *const u32 {
    answer(len, |text, _| {
        Dialects::with_json(text).map(|dialects| DIALECTS.with(|store| store.put(index, dialects)))
    })
}

/// The declarations that cannot be used.
#[wasm_bindgen]
pub fn disabled_tools(tools: isize) -> *const u32 {
    answer(0, |_, reply| {
        reply.list(toolset(tools)?.disabled(), results::disabled_tool);
        Ok(())
    })
}

/// Takes the input apart as a model's turn.
#[wasm_bindgen]
pub fn recover_tool_calls(len: usize, tools: isize, options: isize, dialects: isize) -> *const u32 {
    answer(len, |text, reply| {
        let turn = calls::recover_tool_calls(text, &toolset(tools)?, &call_options(options, dialects)?)?;
        results::turn(reply, turn, text);
        Ok(())
    })
}

/// Repairs a call. The input is its arguments, then a line with `[id, name]`, so that places start at 0.
#[wasm_bindgen]
pub fn repair_tool_call(len: usize, tools: isize, options: isize) -> *const u32 {
    answer(len, |request, reply| {
        let (arguments, heading) = request.rsplit_once('\n').ok_or_else(misuse)?;
        let heading = Document::parse(heading).map_err(|_| misuse())?;
        let [id, name] = items(heading.root())?.map(Value::text);
        let options = call_options(options, -1)?;
        let outcome = calls::repair_tool_call(&id, &name, arguments, &toolset(tools)?, &options)?;
        reply.flag(outcome.is_ok());
        match outcome {
            Ok(call) => results::tool_call(reply, call),
            Err(rejection) => results::rejection(reply, rejection),
        }
        Ok(())
    })
}

/// Writes the calls of the input, `[format, [[id, name, json]]]`. With `for_value` the caller parses that.
#[wasm_bindgen]
pub fn emit_tool_calls(len: usize, tools: isize, dialects: isize, for_value: bool) -> *const u32 {
    answer(len, |request, reply| {
        let request = Document::parse(request).map_err(|_| misuse())?;
        let [format, list] = items(request.root())?;
        let call = |call| {
            let [id, name, json] = items(call)?.map(|part| part.text().into_owned());
            Ok(ToolCall { id, name, json, ..ToolCall::default() })
        };
        let list = list.items().map(call).collect::<Result<Vec<_>>>()?;
        let (tools, options) = (TOOLSETS.with(|store| store.get(tools))?, call_options(-1, dialects)?);
        let text = calls::emit_tool_calls(&list, &format.text(), tools.as_ref(), &options)?;
        let quoted = for_value.then(|| big_integers::quoted(&text)).flatten();
        reply.owned_text(text);
        results::value(reply, quoted);
        Ok(())
    })
}

/// The built-in dialects, as JSON.
#[wasm_bindgen]
pub fn list_dialects() -> *const u32 {
    answer(0, |_, reply| {
        reply.text(Dialects::BUILT_IN_JSON);
        Ok(())
    })
}

pub(crate) fn toolset(index: isize) -> Result<Toolset> {
    TOOLSETS.with(|store| store.require(index))
}

pub(crate) fn call_options(options: isize, dialects: isize) -> Result<CallOptions> {
    let custom_dialects = DIALECTS.with(|store| store.get(dialects))?;
    Ok(CallOptions { custom_dialects, ..OPTIONS.with(|store| store.get(options))?.unwrap_or_default() })
}
