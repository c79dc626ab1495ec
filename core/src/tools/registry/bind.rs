//! From the JSON of a call, and what the host hands over beside it, to checked arguments.

use super::{Call, Form, Given, Output, Parameter, Str, Tool, malformed, unsupported};
use crate::json::{Document, Kind, SyntaxError, Value};
use crate::limits::MAX_INPUT_BYTES;
use crate::recover::{Care, recover_with};
use crate::{Error, ErrorCode, Recovery, Result};

/// One of a tool's [texts](Tool::texts), given apart from the JSON of the other arguments.
#[derive(Clone, Copy, Debug)]
pub enum Handed<'a> {
    /// The argument's text.
    Text(&'a str),
    /// The bytes of a file. They must be UTF-8, unless the tool hashes or encodes them.
    File(&'a [u8]),
}

/// A file that a call names.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FileRequest {
    /// The name under which its bytes are to be [handed over](Handed::File).
    pub input: &'static str,
    /// The path as the caller wrote it. The host decides what may be read.
    pub path: String,
}

/// One value for each parameter.
struct Bound<'a> {
    given: Vec<Given<'a>>,
    files: Vec<FileRequest>,
}

pub(super) fn files(tool: &Tool, arguments: &str) -> Result<Vec<FileRequest>> {
    with_bound(tool, arguments, true, |bound, _| Ok(bound.files))
}

pub(super) fn call(
    tool: &Tool,
    arguments: &str,
    handed: &[(&str, Handed<'_>)],
    mut call: Call<'_>,
) -> Result<Output> {
    call.reads_file = handed.iter().any(|(_, input)| matches!(input, Handed::File(_)));
    with_bound(
        tool,
        arguments,
        call.reads_file || call.config.offers_files,
        |Bound { mut given, files }, repairs| {
            call.meta.notes.extend(repairs);
            if let Some((name, _)) = handed.iter().find(|(name, _)| tool.texts().all(|input| input != *name))
            {
                return Err(unsupported(name, &format!("{} has no input {name:?}", tool.name), tool.texts()));
            }
            if let Some(file) = files.first().filter(|_| !call.reads_file) {
                let problem = format!("the file {:?} was not handed over", file.path);
                return Err(unsupported(file.input, &problem, [file.input]));
            }
            for (parameter, given) in tool.parameters.iter().zip(&mut given) {
                let handed = handed.iter().find(|(name, _)| *name == parameter.name).map(|(_, input)| *input);
                complete(parameter, given, handed, &mut call)?;
            }
            (tool.run)(&given, call)
        },
    )
}

/// Correct arguments, by far the most common, need neither a schema nor the recovery engine.
fn with_bound<T>(
    tool: &Tool,
    arguments: &str,
    files: bool,
    then: impl FnOnce(Bound<'_>, Option<String>) -> Result<T>,
) -> Result<T> {
    let refusal = match Document::parse(if arguments.trim_start().is_empty() { "{}" } else { arguments }) {
        Ok(document) => match bind(tool, document.root(), files) {
            Ok(bound) => return then(bound, None),
            Err(refusal) => refusal,
        },
        Err(SyntaxError::Limit(error)) => return Err(error),
        Err(fault) => Error::new(ErrorCode::InvalidArgs, format!("the arguments are not JSON: {fault}")),
    };
    // The strictest care, even for a tool that only reads: a key that it dropped would be an ignored option.
    let Recovery::Resolved(reading) =
        recover_with(arguments, &tool.schema_for_repair(files)?.into(), Care::Mutating)?
    else {
        return Err(refusal);
    };
    let document = Document::parse(&reading.json).map_err(|_| refusal)?;
    let rules: Vec<_> = reading.repairs.iter().map(|repair| repair.rule.name()).collect();
    then(
        bind(tool, document.root(), files)?,
        Some(format!("the arguments were repaired: {}", rules.join(", "))),
    )
}

fn bind<'a>(tool: &Tool, object: Value<'a>, files: bool) -> Result<Bound<'a>> {
    if object.kind() != Kind::Object {
        let message = format!("the arguments must be an object; found {}", object.kind().name());
        return Err(Error::new(ErrorCode::InvalidArgs, message));
    }
    let mut bound = Bound { given: vec![Given::Absent; tool.parameters.len()], files: Vec::new() };
    let file_name = |parameter: &Parameter| parameter.file_name().filter(|_| files);
    for (key, value) in object.members() {
        let key = key.text();
        if let Some(index) = tool.parameters.iter().position(|parameter| parameter.name == key) {
            if !matches!(bound.given[index], Given::Absent) {
                return Err(given_twice(tool.parameters[index].name));
            }
            bound.given[index] = tool.parameters[index].check(value)?;
        } else if let Some(input) =
            tool.parameters.iter().find(|it| file_name(it).is_some_and(|name| name == key))
        {
            if bound.files.iter().any(|file| file.input == input.name) {
                return Err(given_twice(input.name));
            }
            // Models that must fill in every argument give an empty path for no file.
            if let Given::Text(path) = Parameter::of::<Str>("file", "", &[]).check(value)?
                && !path.is_empty()
            {
                bound.files.push(FileRequest { input: input.name, path: path.into() });
            }
        } else {
            let names = tool.parameters.iter().flat_map(|it| [Some(it.name.into()), file_name(it)]).flatten();
            return Err(unsupported(&key, &format!("{} has no option {key:?}", tool.name), names));
        }
    }
    Ok(bound)
}

/// Fills in what was handed over or else the default, and holds the argument to its limit.
fn complete<'a>(
    parameter: &Parameter,
    given: &mut Given<'a>,
    handed: Option<Handed<'a>>,
    call: &mut Call<'_>,
) -> Result<()> {
    let name = parameter.name;
    let (len, limit) = match (handed, &*given) {
        (Some(_), Given::Text(text)) if !text.is_empty() => return Err(given_twice(name)),
        (Some(Handed::File(bytes)), _) => (bytes.len(), call.config.max_file_bytes),
        (Some(Handed::Text(text)), _) => (text.len(), call.config.max_input_bytes),
        (None, Given::Json(value)) => (value.span().len(), call.config.max_input_bytes),
        (None, _) => (given.text().len(), call.config.max_input_bytes),
    };
    let is_short = matches!(parameter.form, Form::Boolean | Form::Integer(..) | Form::Choice(_));
    if !is_short && len > limit.min(MAX_INPUT_BYTES) {
        return Err(Error::too_large(name, len, limit.min(MAX_INPUT_BYTES)));
    }
    call.meta.bytes_in += if parameter.form.is_main() { len } else { 0 };
    *given = match (handed, &*given, parameter.default) {
        (Some(Handed::Text(text)), ..) => Given::Text(text.into()),
        (Some(Handed::File(bytes)), ..) if parameter.form == Form::Bytes => Given::Bytes(bytes),
        (Some(Handed::File(bytes)), ..) => {
            let not_text = |fault| {
                malformed(format!("the file for {name} is not UTF-8 text ({fault}); save it as UTF-8"))
            };
            Given::Text(str::from_utf8(bytes).map_err(not_text)?.into())
        }
        (None, Given::Absent, Some(default)) => Given::Text(default.into()),
        (None, Given::Absent, None) if parameter.required => {
            let message = format!("{name} is required: {}", parameter.allowed());
            return Err(Error::new(ErrorCode::InvalidArgs, message).with_text("option", name));
        }
        _ => return Ok(()),
    };
    Ok(())
}

fn given_twice(name: &str) -> Error {
    Error::new(ErrorCode::InvalidArgs, format!("{name} is given twice")).with_text("option", name)
}
