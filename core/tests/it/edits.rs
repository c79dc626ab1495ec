//! Seeded properties of plans, snippets and diffs.

use serde_json::{Value, json};
use trueup::Status;
use trueup::edit::{DiffOptions, Edit, Plan, ReplaceOptions, plan_diff, plan_replacement};
use trueup::tools::{self, Config};

use crate::random::Random;

const PIECES: [&str; 12] = ["a", "b", "ab", "é", "世", " ", "  ", "\t", "\n", "\r\n", "(", "\u{feff}"];

fn text(random: &mut Random, most: usize) -> String {
    (0..random.below(most)).map(|_| *random.pick(&PIECES)).collect()
}

fn plan(random: &mut Random, source: &str) -> Plan {
    let cut = |_| source.floor_char_boundary(random.below(source.len() + 1));
    let mut cuts: Vec<_> = (0..4).map(cut).collect();
    cuts.sort_unstable();
    Plan::new(source, cuts.chunks(2).map(|pair| Edit::new(pair[0]..pair[1], text(random, 4)))).unwrap()
}

#[test]
fn plans_keep_their_laws() {
    let (mut random, mut commuted) = (Random::new(1), 0);
    for _ in 0..5000 {
        let source = text(&mut random, 30);
        let (one, other) = (plan(&mut random, &source), plan(&mut random, &source));
        let middle = one.apply(&source).unwrap();
        let inverse = one.invert(&source).unwrap();
        assert_eq!(inverse.apply(&middle).unwrap(), source);
        assert_eq!(one.compose(&inverse, &source).unwrap().edits(), []);
        assert_eq!(Plan::diff(&source, &middle).apply(&source).unwrap(), middle);
        assert_eq!(one.rebase(&source, &source).unwrap(), one);
        assert_eq!(one.apply(&middle).is_ok(), middle == source);
        let next = plan(&mut random, &middle);
        assert_eq!(one.compose(&next, &source).unwrap().apply(&source), next.apply(&middle));
        if let Ok((one_after, other_after)) = one.commute(&other, &source) {
            assert_eq!(one_after.apply(&other.apply(&source).unwrap()), other_after.apply(&middle));
            commuted += 1;
        }
        if let Ok(rebased) = other.rebase(&source, &middle) {
            rebased.apply(&middle).unwrap();
        }
    }
    assert!(commuted > 100);
}

#[test]
fn distant_changes_do_not_block_a_rebase() {
    let (old, new) = ("one\ntwo\nthree\n", "zero\n1\ntwo\n3\n");
    let plan = Plan::new(old, [Edit::new(4..7, "2")]).unwrap();
    assert_eq!(plan.rebase(old, new).unwrap().apply(new).unwrap(), "zero\n1\n2\n3\n");
    assert!(plan.rebase(old, "one\ntwin\nthree\n").is_err());
    assert!(plan.rebase(old, "one\ntwo\ntwo\nthree\n").is_err());
}

#[test]
fn a_diff_with_scrambled_numbers_never_lands_wrongly() {
    let (mut random, mut landed) = (Random::new(2), 0);
    for _ in 0..4000 {
        let kinds = *random.pick(&[2, 5, 1000]);
        let line = |random: &mut Random| {
            let start = random.pick(&["", "  ", "\t", "-- ", "++ ", "@@", "```"]);
            format!(
                "{start}{}{}",
                random.below(kinds),
                random.pick(&["\n", "\n", "\n", " \n", "\r\n", "\n\n"])
            )
        };
        let old: Vec<_> = (0..random.below(40)).map(|_| line(&mut random)).collect();
        let changed = |kept: &String| match random.below(20) {
            0 => String::new(),
            1 => line(&mut random),
            2 => line(&mut random) + kept,
            _ => kept.clone(),
        };
        let new: String = old.iter().map(changed).collect();
        let [old, new] =
            [old.concat(), new].map(|it| if random.one_in(5) { it.trim_end().into() } else { it });
        let arguments = json!({"left": old, "right": new, "context": random.below(4)}).to_string();
        let diff = tools::call("text_diff", &arguments, &Config::default()).unwrap().result_json();
        let diff: Value = serde_json::from_str(&diff).unwrap();
        let scramble = |line: &str| match line.starts_with("@@") {
            true => format!("@@ -{},{} +1,{} @@\n", random.below(40), random.below(9), random.below(9)),
            false => line.into(),
        };
        let patch: String = diff["diff"].as_str().unwrap().split_inclusive('\n').map(scramble).collect();
        if let Some(plan) = plan_diff(&old, &patch, &DiffOptions::default()).unwrap().resolved() {
            assert_eq!(plan.apply(&old).unwrap(), new, "{old:?}\n{patch:?}");
            landed += 1;
        }
    }
    println!("{landed} of 4000 landed");
    assert!(landed > 2000);
}

#[test]
fn any_snippet_gives_plans_that_apply() {
    let mut random = Random::new(3);
    for _ in 0..30_000 {
        let (source, needle, new) = (text(&mut random, 20), text(&mut random, 6), text(&mut random, 6));
        let options = ReplaceOptions { max_edits: random.below(3), ..Default::default() };
        let patch = format!("@@\n-{needle}\n+{new}");
        let outcomes = [
            plan_replacement(&source, &needle, &new, &options),
            plan_diff(&source, &patch, &Default::default()),
        ];
        for plan in outcomes.into_iter().flatten().flat_map(|outcome| outcome.candidates) {
            plan.apply(&source).unwrap();
        }
    }
}

#[test]
fn a_guess_finds_a_long_snippet_with_slips() {
    let mut random = Random::new(4);
    for _ in 0..300 {
        let source: String = (0..2000).map(|_| char::from(b'a' + random.below(26) as u8)).collect();
        let (start, len) = (random.below(1000), 40 + random.below(400));
        let mut needle = source[start..start + len].to_owned();
        let slips = 1 + random.below(5);
        (0..slips).for_each(|_| needle.insert(10 + random.below(len - 20), '#'));
        let options = ReplaceOptions { max_edits: slips, ..Default::default() };
        let outcome = plan_replacement(&source, &needle, "", &options).unwrap();
        assert_eq!(outcome.status, Status::BestGuess);
        assert_eq!(outcome.candidates[0].edits(), [Edit::new(start..start + len, "")]);
        let too_few = ReplaceOptions { max_edits: slips - 1, ..options };
        assert_eq!(plan_replacement(&source, &needle, "", &too_few).unwrap().status, Status::Unresolved);
    }
}
