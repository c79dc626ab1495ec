//! The matcher as tools. Only a `resolved` result has a `value`; a guess is the first of the `alternatives`.

use super::registry::{
    Call, Integer, Line, Optional, Raw, Str, Strings, exact_text, record, shaped, structured, tool,
};
use crate::json::{Kind, Value};
use crate::matching::{self, Candidate, Concept, Domain, Match, MatchOptions};
use crate::{Error, ErrorCode, Result, Status};

shaped! {
    Candidates: Array, "an array of strings or of `{id, text, aliases}`",
        r#""type":"array","items":{"oneOf":[{"type":"string"},{"type":"object","properties":{"id":{"type":"string"},"text":{"type":"string"},"aliases":{"type":"array","items":{"type":"string"}}},"required":["text"]}]}"#;
    Vector: Array, "an array of numbers", r#""type":"array","items":{"type":"number"}"#;
    Embeddings: Array, "an array of `{id, vector}`",
        r#""type":"array","items":{"type":"object","properties":{"id":{"type":"string"},"vector":{"type":"array","items":{"type":"number"}}},"required":["id","vector"]}"#;
    Vocabulary: Object, "`{rules: [{phrase, attributes}], ignored_words}`",
        r#""type":"object","properties":{"rules":{"type":"array","items":{"type":"object","properties":{"phrase":{"type":"string"},"attributes":{"type":"object"}},"required":["phrase","attributes"]}},"ignored_words":{"type":"array","items":{"type":"string"}}},"required":["rules"]"#;
    Concepts: Array, "an array of `{id, label, attributes}`",
        r#""type":"array","items":{"type":"object","properties":{"id":{"type":"string"},"label":{"type":"string"},"attributes":{"type":"object"}},"required":["id","attributes"]}"#;
}

record! {
    struct Named {
        id: String,
        text: String,
        score: usize,
        signals: Vec<&'static str>,
    }

    struct Ranked {
        matches: Vec<Named>,
    }

    struct PickedName {
        status: &'static str,
        value: Optional<Named>,
        alternatives: Vec<Named>,
    }

    struct Path {
        path: String,
        score: usize,
        methods: Vec<&'static str>,
    }

    struct PickedPath {
        status: &'static str,
        value: Optional<Path>,
        alternatives: Vec<Path>,
    }

    struct Neighbour {
        space: String,
        id: String,
        score: f64,
    }

    struct PickedNeighbour {
        status: &'static str,
        alternatives: Vec<Neighbour>,
    }

    struct Meant {
        concept: Raw,
        desired: Raw,
    }

    struct PickedConcept {
        status: &'static str,
        value: Optional<Meant>,
        alternatives: Vec<Meant>,
        reason: Optional<String>,
    }
}

tool! {
    /// Rank candidate names by likeness to a query, with scores out of 10,000.
    RANK = match_strings(Rank {
        query: Line,
        candidates: Candidates,
        limit: Integer<1, 1_000_000> = 10,
        english_phonetics: bool = true,
    });
    read_only: true,
    example: r#"{"query": "forcast", "candidates": ["get_forecast", "forecast", "weather"], "limit": 2}"#,
}

fn match_strings(
    Rank { query, candidates, limit, english_phonetics }: Rank<'_>,
    _: &mut Call<'_>,
) -> Result<Ranked> {
    let names = Names::read(candidates)?;
    let options = MatchOptions { english_phonetics, ..Default::default() };
    let ranked = matching::rank(query, &names.candidates, limit as usize, &options)?;
    Ok(Ranked { matches: ranked.into_iter().map(|it| names.describe(it)).collect() })
}

tool! {
    /// Pick the one candidate that a misspelled name means, or abstain.
    ///
    /// Only `resolved` has a `value`. Under `best_guess` the first of the `alternatives` leads clearly, but may mean
    /// something else. See [matching.md](matching.md).
    RESOLVE = resolve_string(Resolve {
        query: Line,
        candidates: Candidates,
        english_phonetics: bool = true,
        minimum_score: Integer<0, 10_000> = 7500,
        minimum_margin: Integer<0, 10_000> = 500,
    });
    read_only: true,
    example: r#"{"query": "getForcast", "candidates": ["get_forecast"]}"#,
}

fn resolve_string(arguments: Resolve<'_>, _: &mut Call<'_>) -> Result<PickedName> {
    let Resolve { query, candidates, english_phonetics, minimum_score, minimum_margin } = arguments;
    let names = Names::read(candidates)?;
    let options = MatchOptions { english_phonetics, ..thresholds(minimum_score, minimum_margin) };
    let picked = matching::resolve(query, &names.candidates, &options)?;
    let (value, alternatives) = split(picked.status, picked.ranked.into_iter().map(|it| names.describe(it)));
    Ok(PickedName { status: picked.status.name(), value, alternatives })
}

tool! {
    /// Pick the path in a list that a partial or misspelled path means, or abstain. Scores are out of 20,000.
    PATHS = match_paths(Paths {
        query: Line,
        paths: Strings,
        /// The file or folder that the caller is in
        context: Option<Str>,
        minimum_score: Integer<0, 20_000> = 7500,
        minimum_margin: Integer<0, 20_000> = 500,
    });
    read_only: true,
    example: r#"{"query": "json/parsr.rs", "paths": ["src/json/parser.rs", "src/yaml/parser.rs"]}"#,
}

fn match_paths(
    Paths { query, paths, context, minimum_score, minimum_margin }: Paths<'_>,
    _: &mut Call<'_>,
) -> Result<PickedPath> {
    let picked = matching::resolve_path(
        query,
        &paths,
        context.unwrap_or_default(),
        &thresholds(minimum_score, minimum_margin),
    )?;
    let describe =
        |it: Match| Path { path: paths[it.index].to_string(), score: it.score as usize, methods: it.signals };
    let (value, alternatives) = split(picked.status, picked.ranked.into_iter().map(describe));
    Ok(PickedPath { status: picked.status.name(), value, alternatives })
}

tool! {
    /// Find the nearest of the given vectors by cosine. A winner is only ever a best_guess.
    EMBEDDINGS = match_embeddings(Nearest {
        /// The name of the model that made all the vectors
        space: Str,
        query: Vector,
        candidates: Embeddings,
        minimum_score: f64 = 0.75,
        minimum_margin: f64 = 0.05,
    });
    read_only: true,
    example: r#"{"space": "demo", "query": [3, 4], "candidates": [{"id": "a", "vector": [4, 3]}, {"id": "b", "vector": [1, 0]}]}"#,
}

fn match_embeddings(
    Nearest { space, query, candidates, minimum_score, minimum_margin }: Nearest<'_>,
    _: &mut Call<'_>,
) -> Result<PickedNeighbour> {
    #[derive(serde::Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Embedding {
        id: String,
        vector: Vec<f64>,
    }
    let candidates = structured::<Vec<Embedding>>("candidates", candidates)?;
    let (ids, vectors): (Vec<_>, Vec<_>) = candidates.into_iter().map(|it| (it.id, it.vector)).unzip();
    let picked = matching::resolve_vector(
        &structured::<Vec<f64>>("query", query)?,
        &vectors,
        minimum_score,
        minimum_margin,
    )?;
    let describe =
        |(index, score): (usize, f64)| Neighbour { space: space.into(), id: ids[index].clone(), score };
    Ok(PickedNeighbour {
        status: picked.status.name(),
        alternatives: picked.ranked.into_iter().map(describe).collect(),
    })
}

tool! {
    /// Map a phrase to the concept that has the attributes which the given rules read from it.
    ///
    /// The longest phrase counts. An unknown word, or two values for one attribute, leaves it `unresolved`.
    INTENT = resolve_intent(Interpret {
        input: Line,
        domain: Vocabulary,
        concepts: Concepts,
    });
    read_only: true,
    example: r#"{"input": "the cheapest", "domain": {"rules": [{"phrase": "cheapest", "attributes": {"price": "low"}}], "ignored_words": ["the"]}, "concepts": [{"id": "basic", "attributes": {"price": "low"}}]}"#,
}

fn resolve_intent(
    Interpret { input, domain, concepts }: Interpret<'_>,
    _: &mut Call<'_>,
) -> Result<PickedConcept> {
    let intent = matching::resolve_intent(
        input,
        &structured::<Domain>("domain", domain)?,
        &structured::<Vec<Concept>>("concepts", concepts)?,
    )?;
    let (concepts, desired) =
        (Vec::from_iter(concepts.items()), serde_json::json!(intent.desired).to_string());
    let describe =
        |&index: &usize| Meant { concept: Raw(concepts[index].to_json()), desired: Raw(desired.clone()) };
    let (value, alternatives) = split(intent.status, intent.concepts.iter().map(describe));
    Ok(PickedConcept { status: intent.status.name(), value, alternatives, reason: Optional(intent.reason) })
}

/// The candidates of a call, with the ids of those that have one.
struct Names<'a> {
    candidates: Vec<Candidate<'a>>,
    ids: Vec<Option<Value<'a>>>,
}

impl<'a> Names<'a> {
    fn read(list: Value<'a>) -> Result<Self> {
        let mut names = Self { candidates: Vec::new(), ids: Vec::new() };
        for (index, item) in list.items().enumerate() {
            let misshapen =
                || invalid("candidates", &format!("item {index} must be a string or {{id, text, aliases}}"));
            let text = |value: Value<'a>| {
                if value.kind() == Kind::String { exact_text(value) } else { Err(misshapen()) }
            };
            let (mut own, mut id, mut aliases) = (item, None, Vec::new());
            for (key, value) in (item.kind() == Kind::Object).then(|| item.members()).into_iter().flatten() {
                match (&*key.text(), value.kind()) {
                    ("id" | "aliases", Kind::Null) => {}
                    ("text", _) => own = value,
                    ("id", Kind::String) => id = Some(value),
                    ("aliases", Kind::Array) => aliases = value.items().map(text).collect::<Result<_>>()?,
                    _ => return Err(misshapen()),
                }
            }
            names.candidates.push(Candidate { text: text(own)?, aliases });
            names.ids.push(id);
        }
        Ok(names)
    }

    /// A candidate without an id goes by its text.
    fn describe(&self, Match { index, score, signals }: Match) -> Named {
        let text = self.candidates[index].text.to_string();
        let id = self.ids[index].map_or_else(|| text.clone(), |id| id.text().into_owned());
        Named { id, text, score: score as usize, signals }
    }
}

fn thresholds(score: i32, margin: i32) -> MatchOptions {
    MatchOptions { minimum_score: score as u32, minimum_margin: margin as u32, ..Default::default() }
}

/// The value, where there is one, and the rest.
fn split<T>(status: Status, mut ranked: impl Iterator<Item = T>) -> (Optional<T>, Vec<T>) {
    (Optional(if status == Status::Resolved { ranked.next() } else { None }), ranked.collect())
}

fn invalid(option: &str, why: &str) -> Error {
    Error::new(ErrorCode::InvalidArgs, format!("{option}: {why}")).with_text("option", option)
}
