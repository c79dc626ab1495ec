//! What must hold of any input. The seeded properties and the targets in `fuzz` both check it.

pub mod calls;
#[cfg(feature = "tools")]
pub mod diff;
pub mod pattern;
pub mod recovery;
pub mod schema;
pub mod streams;

use trueup::json::{Document, Kind, Value};

use crate::random::Random;

/// Choices that follow from the text, so that a failure repeats.
fn random_for(text: &str) -> Random {
    Random::new(text.bytes().fold(0, |seed: u64, byte| seed.wrapping_mul(31).wrapping_add(byte.into())))
}

fn cut<'a>(text: &'a str, random: &mut Random) -> &'a str {
    &text[..text.floor_char_boundary(random.below(text.len().max(1)))]
}

fn parse(json: &str) -> Document<'_> {
    Document::parse(json).unwrap_or_else(|error| panic!("{json} is not JSON: {error}"))
}

fn is_same(one: &str, other: &str) -> bool {
    parse(one).root().equals(parse(other).root())
}

fn has_repeated_key(value: Value<'_>) -> bool {
    let mut keys = std::collections::BTreeSet::new();
    value.kind() == Kind::Array && value.items().any(has_repeated_key)
        || value.members().any(|(key, member)| !keys.insert(key.text()) || has_repeated_key(member))
}
