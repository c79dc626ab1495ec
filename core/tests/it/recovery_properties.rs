//! The rules of repair, over real calls with seeded damage and over mangled cases.

use trueup::json::Document;
use trueup::{Effort, RecoverOptions, Recovery, Schema, Status, recover};

use crate::cases::{check_all, same_json};
use crate::damage::damage;
use crate::random::Random;
use crate::real_calls;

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

#[test]
fn stacked_faults_are_mended_and_never_wrongly() {
    let Some(calls) = real_calls::load() else { return };
    let mut random = Random::new(1);
    let (mut total, mut missed, mut wrong) = (0, Vec::new(), Vec::new());
    for call in calls.iter().cycle().take(calls.len() * 40) {
        let damaged = damage(call.arguments(), call.field("schema"), &mut random);
        total += 1;
        match recover(&damaged.text, &(&call.schema).into()).unwrap() {
            Recovery::Resolved(reading) if same_json(&reading.json, call.arguments()) => {}
            Recovery::Resolved(reading) => wrong.push(format!(
                "{:?}\n  gave {}\n  for {:?}",
                damaged.text,
                reading.json,
                call.arguments()
            )),
            Recovery::Unsettled(why) => {
                missed.push(format!("{:?} {:?}\n  {why}", &damaged.text[damaged.json], damaged.faults))
            }
        }
    }
    println!(
        "{} right, {} missed, {} wrong of {total}",
        total - missed.len() - wrong.len(),
        missed.len(),
        wrong.len()
    );
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
    assert!(missed.len() * 10000 <= total, "{}", missed.join("\n"));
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

/// Cuts, repeats and sprinkles a text with the characters that matter to the reader.
pub fn mangle(text: &str, random: &mut Random) -> String {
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

#[test]
fn whatever_is_resolved_fits_and_is_left_alone_the_next_time() {
    check_all("recovery", |case| {
        let schema = case.get("schema").map(|schema| Schema::compile(&schema.to_json()).unwrap());
        let input = case.get("input").unwrap().text();
        let mut random = Random::new(input.len() as u64);
        let options = RecoverOptions {
            schema: schema.as_ref(),
            allow_guesses: true,
            every_repair: true,
            ..Default::default()
        };
        for _ in 0..crate::cases::rounds(100) {
            let text = mangle(&input, &mut random);
            let outcome =
                std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| check_rules(&text, &options)));
            outcome.unwrap_or(Err("panicked".into())).map_err(|why| format!("{why} on {text:?}"))?;
        }
        Ok(())
    });
}

fn check_rules(text: &str, options: &RecoverOptions<'_>) -> Result<(), String> {
    let recovery = recover(text, options).unwrap();
    let readings = match &recovery {
        Recovery::Resolved(reading) => std::slice::from_ref(reading),
        Recovery::Unsettled(unsettled) if unsettled.errors.is_empty() => return Err("no reason given".into()),
        Recovery::Unsettled(unsettled) => &unsettled.candidates,
    };
    for reading in readings {
        Document::parse(&reading.json).map_err(|_| format!("{} is not JSON", reading.json))?;
        let mut places = reading.repairs.iter().flat_map(|repair| &repair.places);
        if let Some(place) = places.find(|place| text.get(place.start..place.end).is_none()) {
            return Err(format!("{place:?} is not in the text"));
        }
        let must_fit = recovery.status() != Status::Incomplete;
        if must_fit && options.schema.is_some_and(|schema| !schema.validate(&reading.json).unwrap().valid) {
            return Err(format!("{} does not fit", reading.json));
        }
    }
    let quick = recover(text, &RecoverOptions { effort: Effort::Quick, ..*options }).unwrap();
    if quick.json().is_some_and(|json| Some(json) != recovery.json()) {
        return Err("effort changed the answer".into());
    }
    match recovery.json().map(|json| (json, recover(json, options).unwrap())) {
        Some((json, Recovery::Resolved(again))) if again.json == json && again.repairs.is_empty() => Ok(()),
        Some((json, again)) => Err(format!("{json} became {again:?}")),
        None => Ok(()),
    }
}
