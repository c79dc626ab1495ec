//! The rules, on the cases as they are and mangled: a quick, seeded run of what `fuzz` does at length.

use std::panic::{AssertUnwindSafe, catch_unwind};

use trueup::Schema;
use trueup::json::Value;

use crate::cases::{check_all, rounds};
use crate::random::Random;
use crate::rules::{self, calls::Declared};

/// Cuts, repeats and sprinkles a text with the characters that matter to the reader.
fn mangle(text: &str, random: &mut Random) -> String {
    #[rustfmt::skip]
    const PIECES: [&str; 40] = [
        "\"", "'", "{", "}", "[", "]", "(", ")", ",", ":", "\\", "\\\"", "\\u00", "\n", " ", "`", "```", "\n```\n", "“", "”", "，",
        "：", "｝", "é", "😀", "//", "/*", "#", "...", "<think>", "</think>", "</a>", "<|", "\"\"\"", "null", "0", "-", " + ", "=", "\u{feff}",
    ];
    let mut text = text.to_owned();
    for _ in 0..=random.below(3) {
        let start = text.floor_char_boundary(random.below(text.len() + 1));
        let end = text.floor_char_boundary(start + random.below(4));
        match random.below(8) {
            0 => text.truncate(start),
            1 => text
                .insert_str(start, &text.clone()[text.floor_char_boundary(random.below(start + 1))..start]),
            2 | 3 => text.replace_range(start..end, ""),
            _ => text.replace_range(start..end, random.pick::<&str>(&PIECES)),
        }
    }
    text
}

fn check_mangled(original: &str, times: usize, check: impl Fn(&str)) -> Result<(), String> {
    let mut random = Random::new(original.len() as u64);
    let mangled = (0..rounds(times)).map(|_| mangle(original, &mut random));
    std::iter::once(original.to_owned()).chain(mangled).try_for_each(|text| {
        catch_unwind(AssertUnwindSafe(|| check(&text))).map_err(|_| format!("broke a rule on {text:?}"))
    })
}

fn schema_of(case: Value<'_>) -> Option<Schema> {
    case.get("schema").map(|schema| Schema::compile(&schema.to_json()).unwrap())
}

#[test]
fn recovery_keeps_its_rules() {
    check_all("recovery", |case| {
        let (input, schema) = (case.get("input").unwrap().text(), schema_of(case));
        check_mangled(&input, 100, |text| rules::recovery::check(text, schema.as_ref()))?;
        check_mangled(&input, 20, |text| drop(rules::streams::check_value(text, schema.as_ref())))
    });
}

#[test]
fn tool_calls_keep_their_rules() {
    check_all("tool-calls", |case| {
        let (input, declared) =
            (case.get("input").unwrap().text(), Declared::new(case.get("tools").unwrap()));
        check_mangled(&input, 60, |text| {
            rules::calls::check(text, &declared);
            rules::streams::check_turn(text, &declared.tools);
        })
    });
}

#[test]
fn schemas_keep_their_rules() {
    check_all("recovery", |case| {
        let Some((schema, value)) = case.get("schema").zip(case.get("expect").unwrap().get("value")) else {
            return Ok(());
        };
        check_mangled(&schema.to_json(), 10, |schema| rules::schema::check(schema, &value.to_json()))
    });
}

#[test]
fn patterns_keep_their_rules() {
    for source in [r"(\w+)\s(?=\1)", r"^[a-c]*?(?<n>é|😀){1,2}\b", r"(?<![^\d])a.+$"] {
        for flags in ["", "iu", "msy"] {
            check_mangled(source, 300, |it| rules::pattern::check(it, flags, "abé 😀1a ab ab\né")).unwrap();
        }
    }
}

#[cfg(feature = "tools")]
#[test]
fn diffs_keep_their_rules() {
    let source = "fn main() {\n    start();\n\n    wait();\n}\n";
    let patch = "--- a\n+++ b\n@@ -2,3 +2,3 @@\n     start();\n \n-    wait();\n+    poll();\n";
    check_mangled(patch, 2000, |patch| rules::diff::check(source, patch)).unwrap();
    check_mangled(source, 2000, |other| rules::diff::check(source, other)).unwrap();
}
