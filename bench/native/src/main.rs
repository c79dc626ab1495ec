//! Reads `[{text, schema}]` and prints, for each, trueup's and then the peer's answer and times in ms.

use std::hint::black_box;
use std::time::Instant;

use serde_json::{Value, json};
use trueup::{RecoverOptions, Recovery, Schema};

const ROUNDS: usize = 21;
const BATCH_BYTES: usize = 1_000_000;

fn main() {
    let inputs: Vec<Value> = serde_json::from_reader(std::io::stdin().lock()).unwrap();
    println!("{}", inputs.iter().map(compare).collect::<Value>());
}

fn compare(input: &Value) -> Value {
    let text = input["text"].as_str().unwrap();
    let schema = Schema::compile(&input["schema"].to_string()).unwrap();
    let options = RecoverOptions { schema: Some(&schema), ..RecoverOptions::default() };
    let ours = || match trueup::recover(black_box(text), &options).unwrap() {
        Recovery::Resolved(reading) => reading.json.into_owned(),
        other => panic!("not resolved: {other:?}"),
    };
    let theirs = || jsonrepair_rs::jsonrepair(black_box(text)).unwrap();

    let calls = BATCH_BYTES.div_ceil(text.len());
    let time = |run: &dyn Fn() -> String| {
        let start = Instant::now();
        (0..calls).for_each(|_| drop(black_box(run())));
        start.elapsed().as_secs_f64() * 1000.0 / calls as f64
    };
    let (our_times, their_times): (Vec<_>, Vec<_>) =
        (0..ROUNDS).map(|_| (time(&ours), time(&theirs))).unzip();
    json!([{ "json": ours(), "samples": our_times }, { "json": theirs(), "samples": their_times }])
}
