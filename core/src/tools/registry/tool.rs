//! Declaring a tool, and what hosts learn from the declaration.

use std::fmt::{self, Write};
use std::sync::OnceLock;

use super::{Answer, Call, Config, FileRequest, Given, Handed, Meta, Output, Parameter, bind};
use crate::files::Root;
use crate::json::string::write_quoted;
use crate::{Result, Schema};

/// Tools that belong together.
#[derive(Debug)]
pub struct Group {
    /// Its heading in the manual.
    pub title: &'static str,
    /// Whether a model is offered these tools when [`Config::only`] is empty.
    pub is_default: bool,
    /// Its tools.
    pub tools: &'static [&'static Tool],
}

/// One tool.
pub struct Tool {
    pub(in crate::tools) name: &'static str,
    pub(in crate::tools) doc: &'static str,
    pub(in crate::tools) read_only: bool,
    pub(in crate::tools) example: &'static str,
    pub(in crate::tools) parameters: &'static [Parameter],
    pub(in crate::tools) result_schema: fn(&mut String),
    pub(in crate::tools) run: fn(&[Given<'_>], Call<'_>) -> Result<Output>,
    /// Without and with file arguments, compiled when a call first needs repair.
    pub(in crate::tools) compiled: [OnceLock<Result<Schema>>; 2],
}

/// Declares a tool, and the struct in which its function receives the arguments.
///
/// The first paragraph of the comment is what a model reads on every request, and the rest goes into the
/// manual. A parameter is required unless it has a default or is an `Option`. The result's schema follows
/// from the type that the function returns.
macro_rules! tool {
    (
        $(#[doc = $doc:literal])+
        $tool:ident = $function:ident($arguments:ident {
            $($(#[doc = $about:literal])? $name:ident: $type:ty $(= $default:literal)?,)+
        });
        read_only: $read_only:literal,
        example: $example:literal,
    ) => {
        struct $arguments<'a> {
            $($name: <$type as $crate::tools::registry::Argument>::Value<'a>,)+
        }

        pub(in $crate::tools) static $tool: $crate::tools::Tool = {
            use $crate::tools::registry::{Argument, Given, Parameter, result_schema};
            $crate::tools::Tool {
                name: stringify!($function),
                doc: concat!($($doc, "\n"),+),
                read_only: $read_only,
                example: $example,
                parameters: &[$(Parameter::of::<$type>(
                    stringify!($name),
                    concat!($($about)?),
                    &[$(concat!($default))?],
                )),+],
                result_schema: |out| result_schema($function, out),
                run: |given, mut call| {
                    let mut given = given.iter();
                    let arguments = $arguments {
                        $($name: <$type>::read(given.next().unwrap_or(&Given::Absent)),)+
                    };
                    let answer = $function(arguments, &mut call)?;
                    call.finish(answer)
                },
                compiled: [const { std::sync::OnceLock::new() }; 2],
            }
        };
    };
}
pub(in crate::tools) use tool;

pub(in crate::tools) fn result_schema<A, R: Answer>(_: fn(A, &mut Call<'_>) -> Result<R>, out: &mut String) {
    R::schema(out);
}

impl Tool {
    /// The name by which it is called.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// What it does, for a model.
    pub fn description(&self) -> String {
        let lines = self.doc.lines().map(str::trim).take_while(|line| !line.is_empty());
        lines.collect::<Vec<_>>().join(" ")
    }

    /// Whether it changes nothing outside its result.
    pub fn is_read_only(&self) -> bool {
        self.read_only
    }

    /// The arguments of the example in the manual, as JSON.
    pub fn example(&self) -> &'static str {
        self.example
    }

    /// The arguments that hold its main text, which a host may [hand over](Handed) apart from the rest.
    pub fn texts(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().filter(|parameter| parameter.form.is_main()).map(|parameter| parameter.name)
    }

    /// Those of its [texts](Self::texts) for which a call may name a file.
    pub fn inputs(&self) -> impl Iterator<Item = &'static str> {
        self.parameters.iter().filter(|parameter| parameter.form.takes_file()).map(|parameter| parameter.name)
    }

    /// The JSON Schema of its arguments. With `files`, each of the [inputs](Self::inputs) may be given as a
    /// path instead: `file`, or `left_file` and `right_file`.
    pub fn input_schema(&self, files: bool) -> String {
        self.schema_requiring(files, |parameter| !(files && parameter.form.takes_file()))
    }

    /// It requires nothing: an input may be handed over apart, and a missing argument has its own message.
    pub(super) fn schema_for_repair(&self, files: bool) -> Result<&Schema> {
        let compile = || Schema::compile(&self.schema_requiring(files, |_| false));
        self.compiled[usize::from(files)].get_or_init(compile).as_ref().map_err(Clone::clone)
    }

    fn schema_requiring(&self, files: bool, may_require: impl Fn(&Parameter) -> bool) -> String {
        let mut out = String::from(r#"{"type":"object","properties":{"#);
        for parameter in self.parameters {
            _ = write!(out, r#""{}":"#, parameter.name);
            parameter.write_schema(&mut out);
            out.push(',');
            if let Some(file) = parameter.file_name().filter(|_| files) {
                let name = parameter.name;
                _ = write!(
                    out,
                    r#""{file}":{{"type":"string","description":"Path to read in place of {name}"}},"#
                );
            }
        }
        out.pop();
        out.push('}');
        let required =
            self.parameters.iter().filter(|parameter| parameter.required && may_require(parameter));
        let required: Vec<_> = required.map(|parameter| parameter.name).collect();
        if !required.is_empty() {
            _ = write!(out, r#","required":["{}"]"#, required.join(r#"",""#));
        }
        out + r#","additionalProperties":false}"#
    }

    /// The JSON Schema of its receipt, `{result, meta}`.
    pub fn output_schema(&self) -> String {
        let mut out = String::from(r#"{"type":"object","properties":{"result":"#);
        (self.result_schema)(&mut out);
        out.push_str(r#","meta":"#);
        Meta::schema(&mut out);
        out + r#"},"required":["result","meta"],"additionalProperties":false}"#
    }

    /// `{name, description, inputSchema, outputSchema, readOnly}` as JSON, under the name that a host uses.
    pub fn declaration(&self, name: &str, files: bool) -> String {
        let mut out = String::from(r#"{"name":"#);
        write_quoted(name, &mut out);
        out.push_str(r#","description":"#);
        write_quoted(&self.description(), &mut out);
        let (input, output, read_only) = (self.input_schema(files), self.output_schema(), self.read_only);
        out + &format!(r#","inputSchema":{input},"outputSchema":{output},"readOnly":{read_only}}}"#)
    }

    /// The files that these arguments name. The host reads them and hands them to [`call`](Self::call).
    pub fn files(&self, arguments: &str) -> Result<Vec<FileRequest>> {
        bind::files(self, arguments)
    }

    /// Runs the tool on a JSON object of arguments, and on any that are handed over by name beside it.
    pub fn call(&self, arguments: &str, handed: &[(&str, Handed<'_>)], config: &Config) -> Result<Output> {
        bind::call(self, arguments, handed, Call::new(config))
    }

    /// Runs one of the [file tools](crate::tools::FILES).
    pub fn call_under(&self, root: &Root<'_>, arguments: &str, config: &Config) -> Result<Output> {
        let mut call = Call::new(config);
        call.root = Some(root);
        bind::call(self, arguments, &[], call)
    }
}

impl fmt::Debug for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}
