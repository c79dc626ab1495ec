//! The rules of repair, over real calls with seeded damage.

use trueup::{RecoverOptions, Recovery, recover};

use crate::cases::{rounds, same_json};
use crate::damage::{Damaged, damage};
use crate::random::Random;
use crate::real_calls;
use crate::rules::recovery::check_respelled;

#[test]
fn intact_calls_come_back_byte_for_byte() {
    for call in real_calls::load().unwrap_or_default() {
        let text = call.arguments().to_json();
        let Recovery::Resolved(reading) = recover(&text, &(&call.schema).into()).unwrap() else {
            panic!("{text}")
        };
        assert_eq!((&*reading.json, reading.repairs.len()), (&*text, 0));
    }
}

/// Damages each real call 40 times, and gives the share that is missed. None may be wrong.
fn share_missed(worsen: impl Fn(&mut Damaged, &mut Random)) -> f64 {
    let Some(calls) = real_calls::load() else { return 0.0 };
    let (mut random, total) = (Random::new(1), calls.len() * rounds(40));
    let (mut missed, mut wrong) = (0, Vec::new());
    for call in calls.iter().cycle().take(total) {
        let mut damaged = damage(call.arguments(), call.field("schema"), &mut random);
        worsen(&mut damaged, &mut random);
        let Damaged { text, faults, .. } = damaged;
        match recover(&text, &(&call.schema).into()).unwrap() {
            Recovery::Resolved(reading) if same_json(&reading.json, call.arguments()) => {}
            Recovery::Resolved(reading) => {
                wrong.push(format!("{text:?}\n  gave {}\n  for {:?}", reading.json, call.arguments()));
            }
            Recovery::Unsettled(why) => {
                missed += 1;
                if missed <= 5 {
                    println!("missed {text:?} {faults:?}\n  {why}");
                }
            }
        }
    }
    println!("{} right, {missed} missed, {} wrong of {total}", total - missed - wrong.len(), wrong.len());
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    missed as f64 / total as f64
}

#[test]
fn stacked_faults_are_mended_and_never_wrongly() {
    assert!(share_missed(|_, _| {}) <= 0.0001);
}

#[test]
fn a_lost_quote_among_other_faults_is_never_read_wrongly() {
    let lose_quote = |Damaged { text, quotes, .. }: &mut Damaged, random: &mut Random| {
        if !quotes.is_empty() {
            text.remove(*random.pick(quotes));
        }
    };
    assert!(share_missed(lose_quote) <= 0.2);
}

#[test]
fn no_proper_prefix_is_resolved() {
    let mut random = Random::new(2);
    let mut resolved = Vec::new();
    for call in real_calls::load().unwrap_or_default() {
        let intact = call.arguments().to_json();
        let damaged: Vec<_> =
            (0..4).map(|_| damage(call.arguments(), call.field("schema"), &mut random)).collect();
        let texts = damaged.iter().map(|damaged| &damaged.text[..damaged.json.end]);
        for text in texts.chain([&*intact]) {
            for (end, _) in text.char_indices() {
                for schema in [Some(&call.schema), None] {
                    let recovery =
                        recover(&text[..end], &RecoverOptions { schema, ..Default::default() }).unwrap();
                    resolved.extend(recovery.json().map(|json| format!("{:?} gave {json}", &text[..end])));
                }
            }
        }
    }
    assert!(resolved.is_empty(), "{}", resolved.join("\n"));
}

fn awkward_value(depth: usize, random: &mut Random) -> serde_json::Value {
    #[rustfmt::skip]
    const PIECES: [&str; 36] = [
        "a", "name", "b c", "12", "true", "世界", " ", " ", ":", ": ", ",", ", ", "'", "\"", "{", "}", "[", "]", "(", ")", "\n", "\\",
        "//", "/*", "#", "...", "`", "```", "“", "”", "，", "：", "=", " + ", "<a>", "</a>",
    ];
    let text = |random: &mut Random| (0..random.below(5)).map(|_| *random.pick(&PIECES)).collect::<String>();
    let entries = 0..random.below(4);
    match random.below(if depth == 0 { 2 } else { 8 }) {
        0 if depth < 3 => entries.map(|_| awkward_value(depth + 1, random)).collect(),
        1 if depth < 3 => {
            let key = |random: &mut Random| {
                if random.one_in(4) { text(random) } else { "key".repeat(1 + random.below(3)) }
            };
            entries.map(|_| (key(random), awkward_value(depth + 1, random))).collect()
        }
        2 => random.below(2000).into(),
        _ => text(random).into(),
    }
}

#[test]
fn strings_that_look_like_syntax_survive_another_spelling() {
    let (mut random, total) = (Random::new(3), rounds(50_000));
    let values = (0..total).map(|_| awkward_value(0, &mut random).to_string());
    let outcomes: Vec<_> =
        values.map(|json| std::panic::catch_unwind(|| check_respelled(&json)).ok()).collect();
    let count = |outcome| outcomes.iter().filter(|&&it| it == outcome).count();
    println!("{} right, {} wrong of {total}", count(Some(true)), count(None));
    assert!(count(None) == 0 && count(Some(true)) * 100 >= total * 90);
}
