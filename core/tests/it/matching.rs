//! The matcher on seeded typos of real names.

use std::collections::BTreeSet;

use trueup::Status;
use trueup::matching::{Candidate, resolve};

use crate::random::Random;
use crate::real_calls;

/// One insertion, deletion, substitution or swap, anywhere.
fn typo(name: &str, random: &mut Random) -> String {
    let mut characters: Vec<_> = name.chars().collect();
    let (at, letter) = (random.below(characters.len()), char::from(b'a' + random.below(26) as u8));
    match random.below(4) {
        0 => characters.insert(at + random.below(2), letter),
        1 => _ = characters.remove(at),
        2 => characters[at] = letter,
        _ => characters.swap(at, at.saturating_sub(1)),
    }
    characters.into_iter().collect()
}

/// The percentages that are resolved rightly, picked rightly with guesses, and resolved without the true name.
fn rates(lists: &[Vec<String>], rounds: usize) -> [f64; 3] {
    let (mut random, mut counts, mut total) = (Random::new(6), [0; 3], 0);
    for names in lists {
        let candidates: Vec<_> = names.iter().map(|name| Candidate::from(&**name)).collect();
        for index in (0..names.len() * rounds).map(|count| count % names.len()) {
            let query = typo(&names[index], &mut random);
            if names[index].len() < 4 || names.contains(&query) {
                continue;
            }
            let pick = resolve(&query, &candidates, &Default::default()).unwrap();
            let is_right = pick.ranked.first().is_some_and(|first| first.index == index);
            let others = [&candidates[..index], &candidates[index + 1..]].concat();
            let outcomes = [
                is_right && pick.status == Status::Resolved,
                is_right && matches!(pick.status, Status::Resolved | Status::BestGuess),
                resolve(&query, &others, &Default::default()).unwrap().resolved().is_some(),
            ];
            counts.iter_mut().zip(outcomes).for_each(|(count, holds)| *count += u32::from(holds));
            total += 1;
        }
    }
    let rates = counts.map(|count| f64::from(count) * 100.0 / f64::from(total));
    println!("{total} typos: {rates:.2?}");
    rates
}

#[test]
fn typos_of_real_tool_names_are_picked() {
    let Some(calls) = real_calls::load() else { return };
    let names: BTreeSet<_> = calls.iter().map(|call| call.field("name").text().into_owned()).collect();
    let [resolved, picked, misled] = rates(&[names.into_iter().collect()], 5);
    assert!(resolved >= 85.0 && picked >= 98.0 && misled < 1.0);
}

#[test]
fn typos_of_real_parameter_names_are_picked() {
    let Some(calls) = real_calls::load() else { return };
    let names = |call: &real_calls::RealCall| -> Option<Vec<_>> {
        Some(
            call.field("schema")
                .get("properties")?
                .members()
                .map(|(key, _)| key.text().into_owned())
                .collect(),
        )
    };
    let lists: BTreeSet<_> = calls.iter().filter_map(names).collect();
    let [resolved, picked, misled] = rates(&Vec::from_iter(lists), 5);
    assert!(resolved >= 80.0 && picked >= 98.0 && misled < 1.0);
}
