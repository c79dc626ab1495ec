//! Running a tool of the registry. Its flags follow from its schema.

use lexopt::{Parser, ValueExt};
use trueup::json::{Document, Kind, Value};
use trueup::tools::{self, Config, Handed, Tool};
use trueup::{Error, ErrorCode, ErrorField};

use super::{Command, Outcome, Session, Syntax};
use crate::flags::{Flag, Given};
use crate::host::{STDIN, Source, name_of};
use crate::report::{self, Exit, Failure};

pub(super) const COMMAND: Command = Command { name: "call", summary: "Run a tool", run };

const SYNTAX: Syntax<'_> = Syntax {
    about: "Run a tool, and print its receipt, {result, meta}. `trueup tools` lists them.

Without any of the tool's own flags, standard input has its arguments as a JSON object. With some, it has
the tool's text, unless a flag gives that. `trueup call TOOL --help` has the flags.",
    usage: "call TOOL [FLAGS]",
    flags: &[
        Flag::new("plain", "", "Print only the result's text, exactly as it is, or its JSON if it has none"),
        Flag::new("config", "JSON", r#"Limits, such as {"maxOutputBytes": 4096}"#),
        Flag::new(
            "for-model",
            "",
            "Start from the limits for a model, and print what it reads below the receipt",
        ),
        Flag::new("root", "DIR", "The folder that the file tools work under"),
        Flag::new("json", "", "Print an error as JSON too, on standard output"),
    ],
    most_operands: 0,
};

fn run(mut parser: Parser, session: &mut Session<'_>) -> Outcome {
    let Some(name) = parser.raw_args()?.next_if(|word| !word.as_encoded_bytes().starts_with(b"-")) else {
        return session
            .with(parser, &SYNTAX, |_, _| Err(Failure::usage("the name of a tool must follow call")));
    };
    let name = name.string()?;
    let tool = match file_tool(&name).map_or_else(|| tools::find(&name), Ok) {
        Ok(tool) => tool,
        Err(error) => {
            session.is_json = parser.raw_args()?.any(|word| word == "--json");
            return Err(error.into());
        }
    };
    session.command = format!("call {} ", tool.name());
    let (with_files, plain) = (tool.input_schema(true), tool.input_schema(false));
    let [with_files, plain] =
        [&with_files, &plain].map(|json| Document::parse(json).expect("a schema is JSON"));
    let parameters = parameters(tool, with_files.root(), plain.root());
    let flags: Vec<_> = parameters.iter().map(Parameter::flag).chain(SYNTAX.flags.iter().cloned()).collect();
    let about = format!(
        "{}\n\nArguments as JSON on standard input, for example:\n  {}",
        tool.description(),
        tool.example()
    );
    let syntax =
        Syntax { about: &about, usage: &format!("{}[FLAGS]", session.command), flags: &flags, ..SYNTAX };
    session.with(parser, &syntax, |given, session| call(tool, &parameters, given, session))
}

fn file_tool(name: &str) -> Option<&'static Tool> {
    tools::FILES.tools.iter().copied().find(|tool| tool.name() == name)
}

/// One property of a tool's schema.
struct Parameter<'a> {
    name: String,
    schema: Value<'a>,
    is_required: bool,
    /// The input that it names a file for, if that is what it is.
    file_for: Option<&'static str>,
}

fn parameters<'a>(tool: &Tool, with_files: Value<'a>, plain: Value<'_>) -> Vec<Parameter<'a>> {
    let required: Vec<_> =
        plain.get("required").into_iter().flat_map(Value::items).map(Value::text).collect();
    let mut inputs = tool.inputs();
    let parameter = |(name, schema): (Value<'_>, Value<'a>)| {
        let name = name.text();
        let is_file = plain.get("properties").and_then(|properties| properties.get(&name)).is_none();
        let file_for = if is_file { inputs.next() } else { None };
        Parameter { is_required: required.contains(&name), name: name.into(), schema, file_for }
    };
    with_files.get("properties").into_iter().flat_map(Value::members).map(parameter).collect()
}

impl Parameter<'_> {
    fn flag_name(&self) -> String {
        self.name.replace('_', "-")
    }

    /// What the help calls its value.
    fn form(&self) -> &'static str {
        let type_of = |schema: Value<'_>| schema.get("type").map(|name| name.text().into_owned());
        let has_text_items = self.schema.get("items").and_then(type_of).is_some_and(|name| name == "string");
        match type_of(self.schema).as_deref() {
            _ if self.file_for.is_some() => "FILE",
            Some("boolean") => "",
            Some("string") => "TEXT",
            Some("integer" | "number") => "N",
            Some("array") if has_text_items => "TEXT...",
            _ => "JSON",
        }
    }

    fn flag(&self) -> Flag {
        let keyword = |name: &str| self.schema.get(name);
        let members = |list: Value<'_>| list.items().map(Value::to_json).collect::<Vec<_>>().join(", ");
        let facts = [
            keyword("description").map(|text| text.text().into()),
            keyword("enum").map(members),
            keyword("minimum")
                .zip(keyword("maximum"))
                .map(|(min, max)| format!("{} to {}", min.text(), max.text())),
            keyword("default").map(|default| format!("default {}", default.to_json())),
            self.is_required.then(|| "required".into()),
        ];
        let about = facts.into_iter().flatten().collect::<Vec<String>>().join("; ").into();
        Flag {
            name: self.flag_name().into(),
            value: self.form().into(),
            about,
            repeats: self.form() == "TEXT...",
        }
    }

    /// The argument as JSON, if its flag was given. What is not JSON goes as a string, for the tool to judge.
    fn argument(&self, given: &Given, session: &mut Session<'_>) -> Result<Option<String>, Failure> {
        let name = self.flag_name();
        let Some(text) = given.get(&name) else { return Ok(None) };
        let json_or_string = |text: &str| match Document::parse(text) {
            Ok(document) => document.root().to_json(),
            Err(_) => serde_json::Value::from(text).to_string(),
        };
        Ok(Some(match (self.form(), text.strip_prefix('@')) {
            ("TEXT", _) => serde_json::Value::from(text).to_string(),
            ("TEXT...", _) => given.all(&name).collect::<serde_json::Value>().to_string(),
            ("JSON", Some(path)) => json_or_string(&session.io.read_text(path)?.text),
            _ => json_or_string(text),
        }))
    }
}

/// A file that stands in for an input.
struct File<'a> {
    input: &'static str,
    path: &'a str,
    bytes: Vec<u8>,
}

fn call(tool: &Tool, parameters: &[Parameter<'_>], given: &Given, session: &mut Session<'_>) -> Outcome {
    let is_for_model = given.is_on("for-model");
    if is_for_model && given.is_on("plain") {
        return Err(Failure::usage("give either --plain or --for-model, not both"));
    }
    let config = if is_for_model { Config::for_model() } else { Config::default() };
    let config = config.with_json(given.get("config").unwrap_or("{}"))?;
    // Only flags can name files. Arguments in JSON may be a model's, and get no reach beyond themselves.
    let (arguments, files) = match parameters.iter().any(|it| given.get(&it.flag_name()).is_some()) {
        true => from_flags(tool, parameters, given, session)?,
        false => (session.io.read_text(STDIN)?.text, Vec::new()),
    };
    let handed: Vec<_> = files.iter().map(|file| (file.input, Handed::File(&file.bytes))).collect();
    let output = match given.get("root").filter(|_| file_tool(tool.name()).is_some()) {
        Some(folder) => tool.call_under(&session.io.root(folder)?, &arguments, &config),
        None => tool.call(&arguments, &handed, &config),
    };
    let output = output.map_err(|error| {
        let detail = place_of(&error, tool, &arguments, &files).unwrap_or_default();
        let mut failure = Failure::from(error);
        failure.detail = detail;
        failure
    })?;
    if !given.is_on("plain") {
        session.io.print(output.to_json())?;
        if is_for_model {
            session.io.print(output.view())?;
        }
        return Ok(Exit::Success);
    }
    output.meta().notes.iter().for_each(|note| session.io.tell(&report::line("note", note)));
    let json = output.result_json();
    session.show(&output.split().text.unwrap_or(json + "\n"))
}

fn from_flags<'a>(
    tool: &Tool,
    parameters: &[Parameter<'_>],
    given: &'a Given,
    session: &mut Session<'_>,
) -> Result<(String, Vec<File<'a>>), Failure> {
    let (mut members, mut paths) = (Vec::new(), Vec::new());
    for parameter in parameters {
        match parameter.file_for {
            Some(input) => paths.extend(given.get(&parameter.flag_name()).map(|path| (input, path))),
            None => members.extend(
                parameter.argument(given, session)?.map(|json| format!(r#""{}":{json}"#, parameter.name)),
            ),
        }
    }
    let arguments = format!("{{{}}}", members.join(","));
    let is_unnamed = |input: &&str| {
        given.get(&input.replace('_', "-")).is_none() && paths.iter().all(|(named, _)| named != input)
    };
    if let [input] = tool.inputs().filter(is_unnamed).collect::<Vec<_>>()[..] {
        // A text that has an alternative is optional in the schema, so only the tool can say that it is needed.
        let is_refused = || {
            tool.call(&arguments, &[], &Config::default())
                .is_err_and(|it| it.code() == ErrorCode::InvalidArgs)
        };
        let is_required = parameters.iter().any(|it| it.name == input && it.is_required);
        if is_required || paths.is_empty() && tool.is_read_only() && is_refused() {
            paths.push((input, STDIN));
        }
    }
    let read = |(input, path)| Ok(File { input, path, bytes: session.io.read_bytes(path)? });
    let files = paths.into_iter().map(read).collect::<Result<_, Failure>>()?;
    Ok((arguments, files))
}

/// The line of the input that an error points into, with a caret.
fn place_of(error: &Error, tool: &Tool, arguments: &str, files: &[File<'_>]) -> Option<String> {
    let field = |name: &str| error.fields().iter().find(|(known, _)| *known == name).map(|(_, value)| value);
    let (&ErrorField::Number(position), Some(_)) = (field("position")?, field("line")) else { return None };
    let name = match (field("option"), &tool.inputs().collect::<Vec<_>>()[..]) {
        (Some(ErrorField::Text(option)), _) => option,
        (_, &[only]) if error.code() == ErrorCode::MalformedText => only,
        (_, inputs) => *inputs.iter().find(|input| error.message().starts_with(**input))?,
    };
    let source = match files.iter().find(|file| file.input == name) {
        Some(file) => {
            Source { name: name_of(file.path).into(), text: str::from_utf8(&file.bytes).ok()?.into() }
        }
        None => {
            let arguments = Document::parse(arguments).ok()?;
            let text = arguments.root().get(name).filter(|value| value.kind() == Kind::String)?.text().into();
            Source { name: name.into(), text }
        }
    };
    // `position` counts UTF-16 units.
    let mut units = 0;
    let is_past = |(_, character): &(usize, char)| {
        units += character.len_utf16();
        units > position
    };
    let offset = source.text.char_indices().find(is_past).map_or(source.text.len(), |(offset, _)| offset);
    Some(report::excerpt(&source, offset))
}
