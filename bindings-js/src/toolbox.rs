//! The tools as a host offers them to a model. A request has the lines that [`crate::tools::call_tool`] takes.

use trueup::json::Document;
use trueup::tools::{self, Config, GROUPS, Handed};
use trueup::{Error, ErrorCode, Rule};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::reply::answer;
use crate::tools::{TEXTS, lines};
use crate::{big_integers, input, results};

/// The limit on files and the tools that a config offers.
#[wasm_bindgen]
pub fn offer_tools(len: usize) -> *const u32 {
    answer(len, |config, reply| {
        let config = Config::for_model().with_json(config)?;
        reply.number(config.max_file_bytes);
        reply.list(config.offered(), |reply, (name, tool)| {
            let group = GROUPS.iter().find(|group| group.tools.iter().any(|it| it.name() == tool.name()));
            reply.text(&tool.declaration(&name, true));
            reply.text(tool.name());
            reply.text(group.map_or("", |group| group.title));
            reply.flag(group.is_some_and(|group| group.is_default));
        });
        Ok(())
    })
}

/// The files that a call names.
#[wasm_bindgen]
pub fn tool_files(len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let [name, _, arguments] = lines(request);
        reply.list(tools::find(name)?.files(arguments)?, |reply, file| {
            reply.text(file.input);
            reply.text(&file.path);
        });
        Ok(())
    })
}

/// Runs a tool on the bytes of its files, which lie in the order that [`tool_files`] gave.
#[wasm_bindgen]
pub fn call_offered(len: usize, first_len: usize, second_len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let [name, config, arguments] = lines(request);
        let (tool, config) = (tools::find(name)?, Config::for_model().with_json(config)?);
        let files = if first_len == crate::tools::ABSENT { Vec::new() } else { tool.files(arguments)? };
        let output = TEXTS.with_borrow(|texts| {
            let bytes = texts.iter().zip([first_len, second_len]).take(files.len());
            let bytes = bytes.map(|(buffer, len)| Handed::File(input::written_bytes(buffer, len)));
            let handed: Vec<_> = files.iter().map(|file| file.input).zip(bytes).collect();
            tool.call(arguments, &handed, &config)
        })?;
        let receipt = output.to_json();
        reply.owned_text(output.view());
        reply.text(&receipt);
        results::value(reply, big_integers::quoted(&receipt));
        Ok(())
    })
}

/// The line for a JSON array of repairs, each as its rule and a path.
#[wasm_bindgen]
pub fn repair_note(len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let document = parse(request)?;
        let repairs = document.root().items().filter_map(|repair| {
            let mut parts = repair.items().map(|part| part.text());
            let (name, path) = (parts.next()?, parts.next()?);
            Some((*Rule::ALL.iter().find(|rule| rule.name() == name)?, path))
        });
        let repairs: Vec<_> = repairs.collect();
        reply.text(&tools::repair_note(repairs.iter().map(|(rule, path)| (*rule, &**path))));
        Ok(())
    })
}

/// Whether the first line of the input, a JSON string, is a copy of some of the rest.
#[wasm_bindgen]
pub fn is_copy(len: usize) -> *const u32 {
    answer(len, |request, reply| {
        let (text, source) = request.split_once('\n').unwrap_or_default();
        reply.flag(trueup::matching::is_copy(&parse(text)?.root().text(), source));
        Ok(())
    })
}

fn parse(json: &str) -> trueup::Result<Document<'_>> {
    Document::parse(json).map_err(|error| Error::new(ErrorCode::InvalidArgs, error.to_string()))
}
