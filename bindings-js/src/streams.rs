//! Open streams, which JavaScript knows by their handle and closes.

use std::cell::RefCell;

use trueup::calls::{CallOptions, ToolCallStream};
use trueup::{Effort, RecoverOptions, RecoveryStream, Result};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::{Reply, answer};
use crate::store::misuse;
use crate::{calls, results, schemas};

enum Stream {
    Value(Box<RecoveryStream>),
    Turn(Box<ToolCallStream>),
}

#[derive(Default)]
struct Streams {
    slots: Vec<Option<Stream>>,
    vacant: Vec<usize>,
}

thread_local! {
    static STREAMS: RefCell<Streams> = RefCell::default();
}

/// Opens a stream of JSON, and replies with its handle. The arguments are those of [`crate::recover`].
#[wasm_bindgen]
pub fn open_recovery_stream(schema: isize, effort: usize) -> *const u32 {
    answer(0, |_, reply| {
        let schema = schemas::get(schema)?;
        let options =
            RecoverOptions { schema: schema.as_ref(), effort: Effort::ALL[effort], ..Default::default() };
        open(reply, Stream::Value(RecoveryStream::new(&options).into()));
        Ok(())
    })
}

/// Opens a stream of a model's turn, and replies with its handle.
#[wasm_bindgen]
pub fn open_call_stream(tools: isize, options: isize, dialects: isize) -> *const u32 {
    answer(0, |_, reply| {
        let stream = ToolCallStream::new(&calls::toolset(tools)?, calls::call_options(options, dialects)?)?;
        open(reply, Stream::Turn(stream.into()));
        Ok(())
    })
}

/// Gives a stream the input, which is a piece of text or a provider's event.
#[wasm_bindgen]
pub fn push_to_stream(len: usize, handle: usize, is_event: bool) -> *const u32 {
    answer(len, |text, reply| {
        with(handle, |stream| {
            match stream {
                Stream::Value(stream) => reply.list(stream.push(text)?, results::change),
                Stream::Turn(stream) if is_event => results::released(reply, &stream.push_event(text)?),
                Stream::Turn(stream) => results::released(reply, &stream.push(text)?),
            }
            Ok(())
        })
    })
}

/// The turn that a stream has had. The input is `{stop}`, or `{}` to leave that to the stream.
#[wasm_bindgen]
pub fn end_call_stream(len: usize, handle: usize) -> *const u32 {
    answer(len, |options, reply| {
        let stop = (options != "{}").then_some(CallOptions::from_json(options)?.stop);
        with(handle, |stream| {
            let Stream::Turn(stream) = stream else { return Err(misuse()) };
            results::turn(reply, stream.end(stop)?, stream.text());
            Ok(())
        })
    })
}

/// Frees a stream.
#[wasm_bindgen]
pub fn close_stream(handle: usize) {
    STREAMS.with_borrow_mut(|streams| {
        if streams.slots[handle].take().is_some() {
            streams.vacant.push(handle);
        }
    });
}

fn open(reply: &mut Reply, stream: Stream) {
    STREAMS.with_borrow_mut(|Streams { slots, vacant }| {
        let handle = vacant.pop().unwrap_or_else(|| {
            slots.push(None);
            slots.len() - 1
        });
        slots[handle] = Some(stream);
        reply.number(handle);
    });
}

fn with(handle: usize, job: impl FnOnce(&mut Stream) -> Result<()>) -> Result<()> {
    STREAMS.with_borrow_mut(|streams| job(streams.slots[handle].as_mut().ok_or_else(misuse)?))
}
