//! Mapping a phrase to a concept by rules that the caller brings. Every word must be accounted for.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::fold;
use crate::limits::MAX_QUERY_BYTES;
use crate::{Error, Result, Status};

/// Values by the names of their attributes.
pub type Attributes = BTreeMap<String, serde_json::Value>;

/// The vocabulary of one subject.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Domain {
    /// What phrases ask for. The longest one that fits counts.
    pub rules: Vec<IntentRule>,
    /// Words that ask for nothing.
    #[serde(default)]
    pub ignored_words: Vec<String>,
}

/// What a phrase asks for.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct IntentRule {
    /// One or more words.
    pub phrase: String,
    /// The values that it stands for.
    pub attributes: Attributes,
}

/// Something that a phrase may mean.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Concept {
    /// The caller's name for it.
    pub id: String,
    /// Its name for people.
    #[serde(default)]
    pub label: String,
    /// What it is like.
    pub attributes: Attributes,
}

/// What a phrase asks for, and the concepts that have all of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Intent {
    /// Resolved for one concept, and ambiguous for several.
    pub status: Status,
    /// What the phrase asks for.
    pub desired: Attributes,
    /// The indexes of the concepts that fit.
    pub concepts: Vec<usize>,
    /// Why it is unresolved.
    pub reason: Option<String>,
}

/// The concept that `input` asks for. An unknown word, which may well be a "not", leaves it unresolved.
pub fn resolve_intent(input: &str, domain: &Domain, concepts: &[Concept]) -> Result<Intent> {
    if input.len() > MAX_QUERY_BYTES {
        return Err(Error::too_large("the input", input.len(), MAX_QUERY_BYTES));
    }
    let (desired, reason) = match desired(input, domain) {
        Ok(desired) => (desired, "no concept has all that is asked for".into()),
        Err(reason) => (Attributes::new(), reason),
    };
    let fits =
        |concept: &Concept| desired.iter().all(|(name, value)| concept.attributes.get(name) == Some(value));
    let concepts: Vec<_> =
        (0..concepts.len()).filter(|&index| !desired.is_empty() && fits(&concepts[index])).collect();
    let status = [Status::Unresolved, Status::Resolved, Status::Ambiguous][concepts.len().min(2)];
    Ok(Intent { status, desired, reason: concepts.is_empty().then_some(reason), concepts })
}

fn desired(input: &str, domain: &Domain) -> Result<Attributes, String> {
    let rules: Vec<_> = domain.rules.iter().map(|rule| (words(&rule.phrase), &rule.attributes)).collect();
    let ignored: Vec<_> = domain.ignored_words.iter().flat_map(|word| words(word)).collect();
    let (input, mut desired) = (words(input), Attributes::new());
    let mut rest = &input[..];
    while let Some(word) = rest.first() {
        let fitting = || rules.iter().filter(|(phrase, _)| !phrase.is_empty() && rest.starts_with(phrase));
        let longest = fitting().map(|(phrase, _)| phrase.len()).max();
        if longest.is_none() && !ignored.contains(word) {
            return Err(format!("no rule knows the word {word:?}"));
        }
        for (name, value) in
            fitting().filter(|(phrase, _)| Some(phrase.len()) == longest).flat_map(|rule| rule.1)
        {
            if let Some(other) = desired.insert(name.clone(), value.clone()).filter(|other| other != value) {
                return Err(format!("the input asks for both {other} and {value} as {name:?}"));
            }
        }
        rest = &rest[longest.unwrap_or(1)..];
    }
    if desired.is_empty() { Err("the input asks for nothing".into()) } else { Ok(desired) }
}

fn words(text: &str) -> Vec<String> {
    let words = text.split_whitespace().map(|word| word.trim_end_matches([',', '.', ';', '!', '?']));
    words.filter(|word| !word.is_empty()).map(fold).collect()
}
