//! Damaged texts with model-labelled results.

use trueup::json::Value;
use trueup::{RecoverOptions, Recovery, Schema, Status, recover};

use crate::cases::{check_all, same_json};

#[test]
fn every_case_is_recovered_or_refused_as_labelled() {
    check_all("recovery", |case| {
        let schema = case.get("schema").map(|schema| Schema::compile(&schema.to_json()).unwrap());
        let input = case.get("input").unwrap().text();
        let recovery =
            recover(&input, &RecoverOptions { schema: schema.as_ref(), ..Default::default() }).unwrap();
        judge(case, &recovery).map_err(|verdict| match &recovery {
            Recovery::Resolved(reading) => format!("{verdict}: {}", reading.json),
            Recovery::Unsettled(unsettled) => {
                let candidates: Vec<_> = unsettled.candidates.iter().map(|reading| &reading.json).collect();
                format!("{verdict}: {:?} {candidates:?} {unsettled}", unsettled.status)
            }
        })
    });
}

fn judge(case: Value<'_>, recovery: &Recovery<'_>) -> Result<(), &'static str> {
    let expect = case.get("expect").unwrap();
    let any_of = expect.get("any_of");
    let readings: Vec<_> = any_of.into_iter().flat_map(Value::items).chain(expect.get("value")).collect();
    let fits = |json: &str| readings.iter().any(|&reading| same_json(json, reading));
    let is_cut = case.get("lossy").is_some();
    match recovery {
        Recovery::Resolved(reading) if !is_cut && fits(&reading.json) => Ok(()),
        Recovery::Resolved(_) => Err("WRONG"),
        Recovery::Unsettled(_) if expect.get("refuse").is_some() => Ok(()),
        Recovery::Unsettled(unsettled) => {
            // Valid JSON whose `\b` or `\f` runs into a word is ambiguous by rule, whatever was meant.
            let may_be_ambiguous = any_of.is_some() || case.get("kind").unwrap().text() == "escape_lookalike";
            let is_due = unsettled.status == if is_cut { Status::Incomplete } else { Status::Ambiguous };
            let is_listed = unsettled.candidates.iter().any(|reading| fits(&reading.json));
            if is_due && is_listed && (is_cut || may_be_ambiguous) { Ok(()) } else { Err("missed") }
        }
    }
}
