//! The tools, called as a host calls them.

mod awkward;
mod cases;
mod conformance;
mod registry;
mod round_trips;
mod v8;

use serde_json::Value;
use trueup::Result;
use trueup::tools::{self, Config};

/// The result of a call under the default config.
fn try_call(name: &str, arguments: Value) -> Result<Value> {
    let output = tools::call(name, &arguments.to_string(), &Config::default())?;
    Ok(serde_json::from_str(&output.result_json()).unwrap())
}

#[track_caller]
fn call(name: &str, arguments: Value) -> Value {
    try_call(name, arguments.clone()).unwrap_or_else(|error| panic!("{name} {arguments}: {error}"))
}

/// Whether two JSON texts are the same value, numbers compared exactly.
fn is_same_json(one: &str, other: &str) -> bool {
    let [one, other] = [one, other].map(|text| trueup::json::Document::parse(text).unwrap());
    one.root().equals(other.root())
}
