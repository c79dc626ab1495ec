//! The guest of `world.wit`. It only converts and delegates.

// Its exports have names that only a WebAssembly linker takes.
#![cfg(target_family = "wasm")]

mod convert;
#[allow(missing_docs, unsafe_code, clippy::too_many_arguments, reason = "it is generated")]
mod world {
    wit_bindgen::generate!({ path: "world.wit" });

    use super::Component;
    export!(Component);
}

use trueup::calls::{self, CallOptions};
use trueup::tools::{self, Config};
use trueup::{Effort, RecoverOptions, recent};

use crate::world::{CallRepair, Error, Guest, PlainCall, Recovery, Tool, Turn, Validation};

struct Component;

impl Guest for Component {
    fn recover(
        text: String,
        schema: Option<String>,
        options: Option<world::RecoverOptions>,
    ) -> Result<Recovery, Error> {
        let schema = schema.as_deref().map(recent::schema).transpose()?;
        let mut chosen = RecoverOptions { schema: schema.as_ref(), ..RecoverOptions::default() };
        if let Some(options) = options {
            chosen.effort = options.effort.map_or(chosen.effort, |effort| Effort::ALL[effort as usize]);
            chosen.allow_guesses = options.allow_guesses == Some(true);
            chosen.every_repair = options.every_repair == Some(true);
        }
        Ok(trueup::recover(&text, &chosen)?.into())
    }

    fn validate(json: String, schema: String) -> Result<Validation, Error> {
        Ok(recent::schema(&schema)?.validate(&json)?.into())
    }

    fn recover_tool_calls(text: String, tools: String, options: Option<String>) -> Result<Turn, Error> {
        Ok(calls::recover_tool_calls(&text, &recent::toolset(&tools)?, &call_options(options)?)?.into())
    }

    fn repair_tool_call(
        call: PlainCall,
        tools: String,
        options: Option<String>,
    ) -> Result<CallRepair, Error> {
        let (id, tools, options) =
            (call.id.unwrap_or_default(), recent::toolset(&tools)?, call_options(options)?);
        Ok(match calls::repair_tool_call(&id, &call.name, &call.arguments, &tools, &options)? {
            Ok(call) => CallRepair::Resolved(call.into()),
            Err(rejection) => CallRepair::Rejected(rejection.into()),
        })
    }

    fn emit_tool_calls(
        list: Vec<PlainCall>,
        format: String,
        tools: Option<String>,
        options: Option<String>,
    ) -> Result<String, Error> {
        let tools = tools.as_deref().map(recent::toolset).transpose()?;
        Ok(calls::emit_tool_calls(&convert::all(list), &format, tools.as_ref(), &call_options(options)?)?)
    }

    fn list_tools() -> Vec<Tool> {
        convert::all(tools::list())
    }

    fn call_tool(name: String, arguments: String, config: Option<String>) -> Result<String, Error> {
        let config =
            config.map_or_else(|| Ok(Config::default()), |json| Config::default().with_json(&json))?;
        Ok(tools::call(&name, &arguments, &config)?.to_json())
    }
}

fn call_options(json: Option<String>) -> trueup::Result<CallOptions> {
    json.map_or_else(|| Ok(CallOptions::default()), |json| CallOptions::from_json(&json))
}
