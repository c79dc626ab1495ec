//! The public suites, through the tools. Each test pins exactly which cases fail.

use std::fs;

use serde_json::{Value, json};
use trueup::json::Document;

use super::{call, is_same_json, try_call};
use crate::suites;

#[test]
fn jsonpath() {
    let Some(suite) = suites::locate("jsonpath") else { return };
    let text = fs::read_to_string(suite.join("cts.json")).unwrap();
    let document = Document::parse(&text).unwrap();
    let cases: Vec<_> = document.root().get("tests").unwrap().items().collect();
    let fails = |case: &&trueup::json::Value<'_>| {
        let text = case.get("document").map_or("null".into(), |document| document.to_json());
        let query = |path: &str, normalized: bool| {
            try_call("json_query", json!({"text": text, "path": path, "normalized_paths": normalized}))
        };
        let selector = case.get("selector").unwrap().text();
        let Ok(Value::Array(hits)) = query(&selector, true) else {
            return case.get("invalid_selector").is_none();
        };
        let is_expected = |member: &str, one: &str, several: &str| {
            let found = json!(hits.iter().map(|hit| &hit[member]).collect::<Vec<_>>()).to_string();
            let mut accepted =
                case.get(one).into_iter().chain(case.get(several).into_iter().flat_map(|it| it.items()));
            accepted.any(|expected| is_same_json(&expected.to_json(), &found))
        };
        let short_paths_lead_back = query(&selector, false)
            .unwrap()
            .as_array()
            .unwrap()
            .iter()
            .all(|hit| query(hit["path"].as_str().unwrap(), false).unwrap() == json!([hit]));
        !(is_expected("value", "result", "results")
            && is_expected("path", "result_paths", "results_paths")
            && short_paths_lead_back)
    };
    let failing: Vec<_> = cases.iter().filter(fails).map(|case| case.get("name").unwrap().text()).collect();
    assert_eq!((cases.len(), failing), (703, vec![]));
}

#[test]
fn yaml() {
    let Some(suite) = suites::locate("yaml") else { return };
    let text = fs::read_to_string(suite.join("cases.jsonl")).unwrap();
    let cases: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let fails = |case: &&Value| {
        let outcome = try_call("yaml_to_json", json!({"text": case["yaml"]}));
        let (Ok(Value::String(found)), Some(expected), Some(false)) =
            (&outcome, case["json"].as_str(), case["error"].as_bool())
        else {
            return outcome.is_err() != case["error"];
        };
        let documents = serde_json::Deserializer::from_str(expected).into_iter::<Value>();
        let expected = match &documents.map(Result::unwrap).collect::<Vec<_>>()[..] {
            [] => Value::Null,
            [only] => only.clone(),
            several => json!(several),
        };
        !is_same_json(found, &expected.to_string())
    };
    let failing: Vec<_> = cases.iter().filter(fails).map(|case| case["id"].as_str().unwrap()).collect();
    // Valid to a parser, but each repeats a key in one mapping. The suite gives them no JSON form.
    assert_eq!((cases.len(), failing), (402, vec!["2JQS", "X38W"]));
}

#[test]
fn url() {
    let Some(suite) = suites::locate("url") else { return };
    let text = fs::read_to_string(suite.join("urltestdata.json")).unwrap();
    let document = Document::parse(&text).unwrap();
    let cases: Vec<_> = document.root().items().filter(|case| case.is_container()).collect();
    let fails = |case: &&trueup::json::Value<'_>| {
        let field = |name| case.get(name).and_then(|value| value.as_str()).unwrap_or_default();
        let Ok(found) = try_call("url_inspect", json!({"url": field("input"), "base": field("base")})) else {
            return case.get("failure").is_none();
        };
        let (user, password, scheme) =
            (field("username"), field("password"), field("protocol").replace(':', ""));
        let secret = if user.is_empty() { format!("//:{password}@") } else { format!(":{password}@") };
        let default_port = [("http", "80"), ("https", "443"), ("ws", "80"), ("wss", "443"), ("ftp", "21")];
        let default_port = default_port.into_iter().find(|it| it.0 == scheme).map_or("", |it| it.1);
        let expected = json!({
            "href": if password.is_empty() { field("href").into() } else { field("href").replacen(&secret, if user.is_empty() { "//" } else { "@" }, 1) },
            "scheme": scheme,
            "username": user,
            "has_password": !password.is_empty(),
            "host": field("hostname"),
            "port": if field("port").is_empty() { default_port.into() } else { field("port") },
            "path": field("pathname"),
            "query": field("search").get(1..).unwrap_or_default(),
            "hash": field("hash").get(1..).unwrap_or_default(),
        });
        expected.as_object().unwrap().iter().any(|(key, value)| found[key] != *value)
    };
    let name = |case: &trueup::json::Value<'_>| {
        format!("{:?} {:?}", case.get("input").unwrap(), case.get("base").unwrap())
    };
    let failing: Vec<_> = cases.iter().filter(fails).map(name).collect();
    let known = include_str!("url-failures.txt").lines().filter(|line| line.starts_with('"'));
    assert_eq!(cases.len(), 891);
    let [mut failing, mut known] = [failing, known.map(String::from).collect()];
    failing.sort();
    known.sort();
    assert!(failing == known, "these fail:\n{}", failing.join("\n"));
}

#[test]
fn csv() {
    let Some(suite) = suites::locate("csv-spectrum") else { return };
    let (inputs, outputs) = (suites::files(&suite.join("csvs")), suites::files(&suite.join("json")));
    assert_eq!(inputs.len(), 11);
    for (input, output) in inputs.iter().zip(outputs) {
        let expected: Value = serde_json::from_slice(&fs::read(output).unwrap()).unwrap();
        let found = call("csv_to_json", json!({"text": fs::read_to_string(input).unwrap()}));
        assert_eq!(found["records"], expected, "{input:?}");
    }
}

#[test]
fn unicode_normalization() {
    let Some(suite) = suites::locate("unicode-normalization") else { return };
    let gzip = fs::read(suite.join("NormalizationTest.txt.gz")).unwrap();
    let mut text = String::new();
    std::io::Read::read_to_string(&mut flate2::read::GzDecoder::new(&gzip[..]), &mut text).unwrap();
    let cases: Vec<_> = text.lines().filter(|line| !line.starts_with(['#', '@'])).collect();
    assert_eq!(cases.len(), 20_034);
    let decode = |column: &str| -> String {
        column.split(' ').map(|hex| char::from_u32(u32::from_str_radix(hex, 16).unwrap()).unwrap()).collect()
    };
    // For each form, the column that each of the five columns must give.
    let forms = [("NFC", [1, 1, 1, 3, 3]), ("NFD", [2, 2, 2, 4, 4]), ("NFKC", [3; 5]), ("NFKD", [4; 5])];
    for case in cases {
        let columns: Vec<_> = case.split(';').take(5).map(decode).collect();
        for (form, targets) in forms {
            // A line feed combines with nothing, so one call checks all five.
            let text = columns.join("\n");
            let found = call("unicode_inspect", json!({"text": text, "form": form}));
            let expected = targets.map(|target| columns[target].as_str()).join("\n");
            assert_eq!(found["normalized"]["text"].as_str().unwrap_or(&text), expected, "{form} of {case}");
        }
    }
}
