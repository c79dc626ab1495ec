//! What the targets share: the rules, and the schemas and tools of the cases, which an input picks by number.

#[path = "../../core/tests/it/damage.rs"]
pub mod damage;
#[path = "../../core/tests/it/random.rs"]
pub mod random;
#[path = "../../core/tests/it/rules/mod.rs"]
pub mod rules;

use std::sync::LazyLock;

use rules::calls::Declared;
use trueup::Schema;
use trueup::json::{Document, Value};

pub static SCHEMAS: LazyLock<Vec<Option<Schema>>> = LazyLock::new(|| {
    read("recovery", |case| case.get("schema").map(|schema| Schema::compile(&schema.to_json()).unwrap()))
});

pub static TOOLS: LazyLock<Vec<Declared>> =
    LazyLock::new(|| read("tool-calls", |case| Declared::new(case.get("tools").unwrap())));

/// One thing of each case, in the order in which `seed.mjs` numbers them.
fn read<T>(kind: &str, take: impl Fn(Value<'_>) -> T) -> Vec<T> {
    let path = |suffix| format!("{}/../tests/cases/{kind}{suffix}.jsonl", env!("CARGO_MANIFEST_DIR"));
    let lines = ["", "-more", "-hard"].map(|suffix| std::fs::read_to_string(path(suffix)).unwrap()).concat();
    lines.lines().map(|line| take(Document::parse(line).unwrap().root())).collect()
}

/// The parts of an input, which NUL bytes keep apart.
pub fn parts<const N: usize>(input: &[u8]) -> Option<[&str; N]> {
    str::from_utf8(input).ok()?.splitn(N, '\0').collect::<Vec<_>>().try_into().ok()
}

/// The text of an input, and the item that the number in front of it picks.
pub fn numbered<'a, T>(input: &'a [u8], items: &'a [T]) -> Option<(&'a str, &'a T)> {
    let [number, text] = parts(input)?;
    Some((text, &items[number.parse::<usize>().ok()? % items.len()]))
}
