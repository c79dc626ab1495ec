//! The component under wasmtime, with nothing to import.

use std::path::Path;

use serde_json::{Map, Value as Json, json};
use wasmtime::component::{Instance, Linker, Val};
use wasmtime::{Result, Store, bail, ensure, format_err};

use crate::answer;
use crate::request::Request;

pub fn answers(path: &Path, requests: &[Request]) -> Result<Vec<String>> {
    let component = super::compile(path)?;
    let mut store = Store::new(component.engine(), ());
    let instance = Linker::new(component.engine()).instantiate(&mut store, &component)?;
    let mut guest = Guest { store, instance };
    let listed = guest.call("list-tools", &[])?;
    let names = listed.as_array().into_iter().flatten().map(|tool| tool["name"].as_str());
    ensure!(names.eq(trueup::tools::list().map(|tool| Some(tool.name()))), "the component lists other tools");
    let ask = |request| match guest.ask(request) {
        Ok(json) => Ok(answer::of_function(&json.to_string())),
        Err(trap) => Err(trap.context(format!("the component stopped on {request:?}"))),
    };
    requests.iter().map(ask).collect()
}

struct Guest {
    store: Store<()>,
    instance: Instance,
}

impl Guest {
    fn ask(&mut self, request: &Request) -> Result<Json> {
        let none = Val::Option(None);
        match request {
            Request::Recover { text, schema, effort, allow_guesses } => {
                let options = record([
                    ("effort", some(Val::Enum(effort.to_string()))),
                    ("allow-guesses", some(Val::Bool(*allow_guesses))),
                    ("every-repair", none),
                ]);
                self.call("recover", &[string(text), optional(schema), some(options)])
            }
            Request::Validate { text, schema } => self.call("validate", &[string(text), string(schema)]),
            Request::RecoverToolCalls { text, tools, stop } => {
                let options = some(string(&json!({ "stop": stop }).to_string()));
                self.call("recover-tool-calls", &[string(text), string(tools), options])
            }
            Request::RepairToolCall { name, text, tools } => {
                self.call("repair-tool-call", &[plain_call(name, text, ""), string(tools), none])
            }
            Request::EmitToolCalls { text, tools, format } => {
                let turn = self.call("recover-tool-calls", &[string(text), string(tools), none.clone()])?;
                let calls = turn["calls"].as_array().into_iter().flatten().map(|call| {
                    let [name, json, id] =
                        ["name", "json", "id"].map(|key| call[key].as_str().unwrap_or_default());
                    plain_call(name, json, id)
                });
                self.call(
                    "emit-tool-calls",
                    &[Val::List(calls.collect()), string(format), some(string(tools)), none],
                )
            }
            Request::Call { tool, arguments, config } => {
                self.call("call-tool", &[string(tool), string(arguments), optional(config)])
            }
        }
    }

    fn call(&mut self, name: &str, parameters: &[Val]) -> Result<Json> {
        let function =
            self.instance.get_func(&mut self.store, name).ok_or_else(|| format_err!("no export {name}"))?;
        let mut results = [Val::Bool(false)];
        function.call(&mut self.store, parameters, &mut results)?;
        to_json(&results[0])
    }
}

fn string(text: &str) -> Val {
    Val::String(text.into())
}

fn some(value: Val) -> Val {
    Val::Option(Some(value.into()))
}

fn optional(text: &Option<String>) -> Val {
    Val::Option(text.as_deref().map(|text| string(text).into()))
}

fn record<const N: usize>(fields: [(&str, Val); N]) -> Val {
    Val::Record(fields.map(|(name, value)| (name.into(), value)).into())
}

fn plain_call(name: &str, arguments: &str, id: &str) -> Val {
    record([("name", string(name)), ("arguments", string(arguments)), ("id", some(string(id)))])
}

/// A value of the world in the shape that the crate serialises its own in.
fn to_json(value: &Val) -> Result<Json> {
    Ok(match value {
        Val::Bool(flag) => json!(flag),
        Val::U32(number) => json!(number),
        Val::String(text) => json!(text),
        Val::List(items) => items.iter().map(to_json).collect::<Result<_>>()?,
        Val::Option(Some(inner)) | Val::Result(Ok(Some(inner))) => to_json(inner)?,
        Val::Record(fields) => {
            let present = fields.iter().filter(|(_, field)| !matches!(field, Val::Option(None)));
            present
                .map(|(name, field)| Ok((name.replace("-path", "Path"), to_json(field)?)))
                .collect::<Result<Map<_, _>>>()?
                .into()
        }
        Val::Variant(case, Some(payload)) => {
            let mut json = to_json(payload)?;
            json["status"] = json!(case.replace('-', "_"));
            json
        }
        Val::Result(Err(Some(error))) => {
            let error = to_json(error)?;
            let mut fields: Json = serde_json::from_str(error["fields"].as_str().unwrap_or_default())?;
            (fields["code"], fields["message"]) = (error["code"].clone(), error["message"].clone());
            json!({ "error": fields })
        }
        other => bail!("the world has no such value: {other:?}"),
    })
}
