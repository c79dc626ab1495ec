//! The pattern engine and the regex tools against V8's `RegExp`, on seeded patterns.

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use trueup::ErrorCode;
use trueup::pattern::Pattern;

use super::try_call;
use crate::random::Random;

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

const ATOMS: &str = r"a a a b b c A k s ab abc - é É 世 😀 . . \d \D \w \W \s \S \n \r \x61 \u0062 \ud83d \ude00
    \ud83d\ude00 [ab] [^a] [a-c] [^\w] [\s\d] [^] [] [é-世] [😀b] [^😀] [K-Z] [\W] [\b] \1 \2 \k<n> \p{L} \P{Lu}
    [^\p{Ll}] \p{Script=Han} \u{1F600} \0 \cJ";
const ASSERTIONS: &str = r"^ $ \b \B";
const OPENERS: &str = "( ( ( (?: (?: (?<n> (?<n> (?i: (?-i: (?m-s: (?= (?! (?<= (?<!";
const QUANTIFIERS: &str = "* * + + ? ? *? +? ?? {2} {0} {1} {1,} {2,} {0,2} {1,3} {1,2}? {2,}?";
const FRAGMENTS: &str = r"\ \ \ ( ) [ ] [^ { } {1} {1, {2,1} , - - ? * + | ^ $ . (? (? i s : (?< (?<n> (?<= (?= > < n k k<n>
    c cA c1 c_ x x6 x61 u u006 u0061 u{ u{61} p P p{L} p{Foo} 0 1 2 8 01 141 400 a b B d w z / 😀 é";
const CHARACTERS: [&str; 24] = [
    "a", "a", "a", "a", "b", "b", "b", "c", "A", "B", "1", " ", "\n", "\r", "-", "é", "É", "世", "😀", "😁",
    "\u{17f}", "\u{212a}", "\u{2028}", "\\",
];
const REPLACEMENTS: [&str; 10] = ["", "-", "$&$&", "[$1|$2]", "$<n>", "$$", "$`", "$'", "$01$10$0$", "$<"];

fn pattern(random: &mut Random, depth: usize) -> String {
    let mut out = String::new();
    for _ in 0..=random.below(4) {
        let opener = *random.pick(&words(OPENERS));
        match random.below(12) {
            0 => out.push_str(random.pick::<&str>(&words(ASSERTIONS))),
            1 => out.push('|'),
            kind => {
                if kind < 6 && depth > 0 {
                    out.extend([opener, &pattern(random, depth - 1), ")"]);
                } else {
                    out.push_str(random.pick::<&str>(&words(ATOMS)));
                }
                if random.below(5) < 2 && !opener.starts_with("(?<") {
                    out.push_str(random.pick::<&str>(&words(QUANTIFIERS)));
                }
            }
        }
    }
    out
}

fn case(random: &mut Random, pattern: String, characters: &[&str]) -> Value {
    let flags: String = [('i', 3), ('m', 3), ('s', 4), ('u', 2), ('y', 10)]
        .into_iter()
        .filter_map(|(flag, rarity)| random.one_in(rarity).then_some(flag))
        .collect();
    let common = if random.one_in(2) { 8 } else { characters.len() };
    let text: String = (0..random.below(12)).map(|_| *random.pick(&characters[..common])).collect();
    json!({"pattern": pattern, "flags": flags, "text": text, "replacement": random.pick(&REPLACEMENTS)})
}

fn ask_v8(cases: &[Value]) -> Vec<Value> {
    let mut node = Command::new("node");
    node.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/tools/v8.mjs"));
    let mut node = node.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("Node is installed");
    node.stdin.take().unwrap().write_all(json!(cases).to_string().as_bytes()).unwrap();
    serde_json::from_slice(&node.wait_with_output().unwrap().stdout).unwrap()
}

/// The range of every group of every match, in UTF-16 units.
fn ranges(pattern: &Pattern, text: &str) -> trueup::Result<Value> {
    let mut units = vec![0; text.len() + 1];
    let mut count = 0;
    for (at, c) in text.char_indices() {
        units[at + c.len_utf8() / 2] = count + 1;
        units[at] = count;
        count += c.len_utf16();
    }
    units[text.len()] = count;
    let (mut matches, mut all) = (pattern.matches(text)?, Vec::new());
    while let Some(found) = matches.next_match()? {
        let groups = (0..=pattern.group_count()).map(|number| found.group(number));
        all.push(groups.map(|group| group.map(|it| [units[it.start], units[it.end]])).collect::<Vec<_>>());
    }
    Ok(json!(all))
}

/// How the case differs from V8's answer, if it does.
fn difference(case: &Value, expected: &Value) -> Option<String> {
    let [source, flags, text] = ["pattern", "flags", "text"].map(|key| case[key].as_str().unwrap());
    let pattern = match Pattern::new(source, flags) {
        Ok(pattern) if !expected.is_null() => pattern,
        Err(_) if expected.is_null() => return None,
        outcome => return Some(format!("compiling gave {:?}", outcome.err())),
    };
    let inside_pair = |at: &Value| {
        let unit = at.as_u64().and_then(|at| text.encode_utf16().nth(at as usize));
        unit.is_some_and(|unit| (0xdc00..0xe000).contains(&unit))
    };
    let expected_ranges = expected["ranges"].as_array().unwrap();
    // Against the specification, V8 lets an assertion match between two surrogates even under `u`.
    if flags.contains('u') && expected_ranges.iter().any(|groups| inside_pair(&groups[0][0])) {
        return None;
    }
    // A result with half a character is refused, where V8 gives a lone surrogate.
    let through = |tool, arguments, member: &str| match try_call(tool, arguments) {
        Err(error) if error.code() == ErrorCode::UnsupportedOption => Value::Null,
        outcome => outcome.map_or_else(|error| json!(error.message()), |result| result[member].clone()),
    };
    let actual = json!({
        "ranges": ranges(&pattern, text).unwrap_or_else(|error| json!(error.message())),
        "found": through("regex_find", json!({"pattern": source, "flags": flags, "text": text}), "matches"),
        "replaced": through("regex_replace", case.clone(), "text"),
    });
    let agrees = actual == *expected && pattern.is_match(text) == Ok(!expected_ranges.is_empty());
    (!agrees).then(|| format!("\n  ours {actual}\n  V8's {expected}"))
}

fn assert_agreement(cases: &[Value], least_matching: usize) {
    let expected = ask_v8(cases);
    let describe = |(case, expected)| Some(format!("{case}: {}", difference(case, expected)?));
    let differences: Vec<_> = cases.iter().zip(&expected).filter_map(describe).collect();
    let shown: Vec<_> = differences.iter().take(8).map(|it| &it[..it.floor_char_boundary(900)]).collect();
    assert!(differences.is_empty(), "{} differ:\n{}", differences.len(), shown.join("\n"));
    let matching = expected.iter().filter(|answer| !answer["ranges"][0].is_null()).count();
    assert!(matching >= least_matching, "only {matching} cases match at all");
}

#[test]
fn generated_patterns_match_alike() {
    let mut random = Random::new(1);
    let generate = |_| {
        let depth = random.below(4);
        let pattern = pattern(&mut random, depth);
        case(&mut random, pattern, &CHARACTERS)
    };
    assert_agreement(&(0..40_000).map(generate).collect::<Vec<_>>(), 12_000);
}

#[test]
fn odd_syntax_is_read_alike() {
    let (mut random, fragments) = (Random::new(2), words(FRAGMENTS));
    let characters = [&["a", "\\", "c", "-", "k", "\u{1}", "8", "{"], &fragments[..]].concat();
    let generate = |_| {
        let pattern: String = (0..=random.below(6)).map(|_| *random.pick(&fragments)).collect();
        // Most odd syntax stands for itself, so its own spelling is the text most likely to match.
        let spelled = pattern.replace('\\', "");
        let mut case = case(&mut random, pattern, &characters);
        if random.one_in(2) {
            case["text"] = spelled.into();
        }
        case
    };
    assert_agreement(&(0..40_000).map(generate).collect::<Vec<_>>(), 3_000);
}

#[test]
fn case_is_ignored_alike() {
    // Blocks whose case pairs have been settled for many versions of Unicode.
    let settled = ('\0'..'\u{19b}').chain('\u{1c4}'..'\u{250}').chain('\u{345}'..'\u{590}');
    let settled =
        settled.chain('\u{1c80}'..'\u{1c89}').chain('\u{1e00}'..'\u{2190}').chain('\u{fb00}'..'\u{fb07}');
    let has_case = |c: &char| c.is_lowercase() || !c.to_lowercase().eq([*c]);
    let text: String = settled.chain('\u{10400}'..'\u{10450}').filter(has_case).collect();
    let case = |c: char, flags| json!({"pattern": c, "flags": flags, "text": text, "replacement": ""});
    let cases: Vec<_> = text.chars().flat_map(|c| [case(c, "i"), case(c, "iu")]).collect();
    assert_agreement(&cases, cases.len());
}

#[test]
fn properties_are_known_alike() {
    let names = "L Lu Letter LC Nd digit P punct Zs Cc Cn gc=Mn General_Category=Symbol sc=Greek Script=Cyrl
        scx=Hira Script_Extensions=Katakana Any ASCII Assigned Alphabetic White_Space space Emoji Emoji_Component
        Extended_Pictographic ID_Start Hex Uppercase lu Greek Script=greek Block=Basic_Latin Alnum L= IsL";
    let text = "aZ9٣ \t_-$αЖあアー世e\u{301}😀🏽\u{200d}\u{378}\u{e000}";
    let case =
        |name| json!({"pattern": format!(r"\p{{{name}}}"), "flags": "u", "text": text, "replacement": ""});
    assert_agreement(&words(names).into_iter().map(case).collect::<Vec<_>>(), 29);
}
