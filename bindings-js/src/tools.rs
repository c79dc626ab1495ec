//! The tool registry. A tool's long texts come in, and its long result goes out, without JSON's escapes.

use std::cell::RefCell;

use trueup::limits::MAX_INPUT_BYTES;
use trueup::tools::{self, Config, Handed};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;
use crate::{big_integers, input, results};

/// The length of a text that was not handed over.
pub(crate) const ABSENT: usize = usize::MAX;

thread_local! {
    /// One for each input of a tool. No tool has more than a diff's two.
    pub(crate) static TEXTS: RefCell<[Vec<u8>; 2]> = RefCell::default();
}

/// Makes room for the text of a tool's first or second input and says where, or gives null past the limit.
#[wasm_bindgen]
pub fn reserve_text(input: usize, capacity: usize) -> *mut u8 {
    if capacity > MAX_INPUT_BYTES {
        return std::ptr::null_mut();
    }
    TEXTS.with_borrow_mut(|texts| {
        if texts[input].capacity() < capacity {
            texts[input] = Vec::new();
            texts[input].reserve_exact(capacity);
        }
        texts[input].as_mut_ptr()
    })
}

/// Runs a tool. The input has a line for its name, one for the config, if any, and one for the arguments.
#[wasm_bindgen]
pub fn call_tool(len: usize, first_len: usize, second_len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let [name, config, arguments] = lines(request);
        let tool = tools::find(name)?;
        let config =
            if config.is_empty() { Config::default() } else { Config::default().with_json(config)? };
        let output = TEXTS.with_borrow(|texts| {
            let written =
                tool.texts().zip(texts).zip([first_len, second_len]).filter(|(_, len)| *len != ABSENT);
            let handed: Vec<_> =
                written.map(|((name, text), len)| (name, Handed::Text(input::written(text, len)))).collect();
            tool.call(arguments, &handed, &config)
        })?;
        let split = output.split();
        reply.flag(split.text.is_some());
        if let Some(text) = split.text {
            reply.owned_text(text);
            reply.text(split.member.unwrap_or_default());
        }
        let quoted = big_integers::quoted(&split.receipt);
        reply.owned_text(split.receipt);
        results::value(reply, quoted);
        Ok(())
    })
}

/// The first two lines of a request, and the rest.
pub(crate) fn lines(request: &str) -> [&str; 3] {
    let mut lines = request.splitn(3, '\n');
    [(); 3].map(|()| lines.next().unwrap_or_default())
}

/// Each tool's name and the names of its inputs.
#[wasm_bindgen]
pub fn tool_inputs() -> *const u32 {
    answer(0, |_, reply| {
        reply.list(tools::list(), |reply, tool| {
            reply.text(tool.name());
            reply.list(tool.texts(), |reply, input| reply.text(input));
        });
        Ok(())
    })
}

/// The declarations of all tools, as JSON.
#[wasm_bindgen]
pub fn list_tools() -> *const u32 {
    answer(0, |_, reply| {
        reply.owned_text(tools::list_json());
        Ok(())
    })
}

/// The keys of the config's limits, which the build turns into a TypeScript type.
#[wasm_bindgen]
pub fn tool_limits() -> *const u32 {
    answer(0, |_, reply| {
        reply.text(&Config::default().limits().map(|(key, _)| key).join(" "));
        Ok(())
    })
}
