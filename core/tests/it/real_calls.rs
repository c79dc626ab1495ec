//! The 600 real tool calls of the Berkeley Function Calling Leaderboard.

use trueup::Schema;
use trueup::json::{Document, Value};

pub struct RealCall {
    line: Document<'static>,
    pub schema: Schema,
}

impl RealCall {
    pub fn field(&self, name: &str) -> Value<'_> {
        self.line.root().get(name).unwrap()
    }

    pub fn arguments(&self) -> Value<'_> {
        self.field("arguments")
    }
}

/// None where the suite is absent.
pub fn load() -> Option<Vec<RealCall>> {
    let lines = std::fs::read_to_string(crate::suites::locate("real-calls")?.join("calls.jsonl")).unwrap();
    let call = |line| {
        let line = Document::parse(line).unwrap().into_owned();
        RealCall { schema: Schema::compile(&line.root().get("schema").unwrap().to_json()).unwrap(), line }
    };
    Some(lines.lines().map(call).collect())
}
