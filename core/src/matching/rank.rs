//! Ranking names, and picking one or abstaining.

use std::borrow::Cow;

use super::score::{EXACT, Query, SAME};
use super::{Pick, fold, misspelled};
use crate::limits::MAX_QUERY_BYTES;
use crate::{Result, Status};

/// How many alternatives come with a resolution.
pub(super) const ALTERNATIVES: usize = 10;
/// An alias yields to a name that fits as well.
const ALIAS_COST: u32 = 50;

/// Something that may be meant, and the other names that it goes by.
#[derive(Clone, Debug, Default)]
pub struct Candidate<'a> {
    /// Its own name.
    pub text: Cow<'a, str>,
    /// Its other names.
    pub aliases: Vec<Cow<'a, str>>,
}

impl<'a> From<&'a str> for Candidate<'a> {
    fn from(text: &'a str) -> Self {
        Self { text: text.into(), aliases: Vec::new() }
    }
}

impl Candidate<'_> {
    fn names(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.text).chain(&self.aliases).map(|name| &**name)
    }
}

/// What it takes to be picked.
#[derive(Clone, Copy, Debug)]
pub struct MatchOptions {
    /// The least score.
    pub minimum_score: u32,
    /// The least lead over the next candidate. An exact match needs none.
    pub minimum_margin: u32,
    /// Whether sounding alike in English counts.
    pub english_phonetics: bool,
}

impl Default for MatchOptions {
    fn default() -> Self {
        Self { minimum_score: 7_500, minimum_margin: 500, english_phonetics: true }
    }
}

/// A candidate and how well it fits.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// Its place among the candidates.
    pub index: usize,
    /// Out of 10,000 for a name, and 20,000 for a path.
    pub score: u32,
    /// The evidence for it, such as `normalized` or `soundex`.
    pub signals: Vec<&'static str>,
}

/// Whether one candidate was meant, and the best ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Resolution<T = Match> {
    /// [`Status::BestGuess`] is a clear leader that may yet mean something else.
    pub status: Status,
    /// The best first. Under [`Status::Ambiguous`], those that tie.
    pub ranked: Vec<T>,
}

impl<T> Resolution<T> {
    /// The candidate that was meant, if that is sure.
    pub fn resolved(&self) -> Option<&T> {
        self.ranked.first().filter(|_| self.status == Status::Resolved)
    }
}

/// The best few of many scores. Of equals, the earlier comes first.
pub(super) struct Leaders {
    list: Vec<(std::cmp::Reverse<u32>, usize)>,
    limit: usize,
    /// What a later candidate must beat.
    pub(super) floor: u32,
}

impl Leaders {
    pub(super) fn new(limit: usize) -> Self {
        Self { list: Vec::new(), limit, floor: 0 }
    }

    pub(super) fn offer(&mut self, score: u32, index: usize) {
        if score > self.floor {
            self.list.push((std::cmp::Reverse(score), index));
            if self.list.len() / 2 > self.limit {
                self.trim();
            }
        }
    }

    fn trim(&mut self) {
        self.list.sort_unstable();
        self.list.truncate(self.limit);
        self.floor = self.list.last().map_or(0, |(score, _)| score.0);
    }

    pub(super) fn finish(mut self, mut signals: impl FnMut(usize) -> Vec<&'static str>) -> Vec<Match> {
        self.trim();
        self.list
            .iter()
            .map(|&(score, index)| Match { index, score: score.0, signals: signals(index) })
            .collect()
    }
}

/// The `limit` candidates that are most like `query`, the best first.
pub fn rank(
    query: &str,
    candidates: &[Candidate<'_>],
    limit: usize,
    options: &MatchOptions,
) -> Result<Vec<Match>> {
    scan(query, candidates, limit, options).map(|(ranked, _)| ranked)
}

/// The candidate that `query` means. It is resolved only as recovery would resolve a key: by the same name, or
/// by a slip that no other name is as near to.
///
/// ```
/// use trueup::{Status, matching::{Candidate, resolve}};
///
/// let tools = ["get_forecast", "lock_account"].map(Candidate::from);
/// assert_eq!(resolve("getForcast", &tools, &Default::default())?.resolved().map(|it| it.index), Some(0));
/// assert_eq!(resolve("unlock_account", &tools, &Default::default())?.status, Status::Unresolved);
/// # Ok::<(), trueup::Error>(())
/// ```
pub fn resolve(query: &str, candidates: &[Candidate<'_>], options: &MatchOptions) -> Result<Resolution> {
    let (ranked, near) = scan(query, candidates, ALTERNATIVES, options)?;
    let leader = ranked.first().map_or((0, 0), |leader| (leader.index, leader.score));
    let is_own = |&(index, _): &(usize, &str)| index == leader.0;
    // The leader's own names do not compete with each other.
    let picks = near
        .iter()
        .copied()
        .filter(is_own)
        .map(|own| misspelled(query, near.iter().copied().filter(|other| !is_own(other)).chain([own])));
    let picks: Vec<_> =
        if leader.1 + ALIAS_COST >= SAME { vec![Pick::One(leader.0)] } else { picks.take(16).collect() };
    let is_sure = picks.contains(&Pick::One(leader.0));
    let is_tie = !is_sure && picks.contains(&Pick::Tie);
    let mut resolution = decide(ranked, EXACT, is_sure, options);
    if is_tie && resolution.status == Status::BestGuess {
        resolution.status = Status::Ambiguous;
        resolution.ranked.retain(|rival| near.iter().any(|&(index, _)| index == rival.index));
    }
    Ok(resolution)
}

/// Applies the thresholds. `exact` is the score that needs no margin.
pub(super) fn decide(
    mut ranked: Vec<Match>,
    exact: u32,
    is_sure: bool,
    options: &MatchOptions,
) -> Resolution {
    let Some(best) = ranked.first().map(|leader| leader.score).filter(|&best| best >= options.minimum_score)
    else {
        return Resolution { status: Status::Unresolved, ranked };
    };
    let margin = if best == exact { 1 } else { options.minimum_margin.max(1) };
    let tied = ranked.iter().take_while(|rival| best - rival.score < margin).count();
    if tied > 1 {
        ranked.truncate(tied);
        return Resolution { status: Status::Ambiguous, ranked };
    }
    Resolution { status: if is_sure { Status::Resolved } else { Status::BestGuess }, ranked }
}

/// The names that are near enough for a slip, each with the index of its candidate.
type Near<'a> = Vec<(usize, &'a str)>;

fn scan<'a>(
    text: &str,
    candidates: &'a [Candidate<'_>],
    limit: usize,
    options: &MatchOptions,
) -> Result<(Vec<Match>, Near<'a>)> {
    let mut query = Query::new(text, options.english_phonetics)?;
    let (mut leaders, mut near) = (Leaders::new(limit), Vec::new());
    for (index, candidate) in candidates.iter().enumerate() {
        let mut best = 0;
        for (place, name) in candidate.names().enumerate() {
            let likeness = query.likeness(name);
            near.extend(likeness.edits.map(|_| (index, name)));
            best = best.max(likeness.score.saturating_sub(if place > 0 { ALIAS_COST } else { 0 }));
        }
        leaders.offer(best, index);
    }
    Ok((leaders.finish(|index| signals(text, &mut query, &candidates[index])), near))
}

fn signals(text: &str, query: &mut Query<'_>, candidate: &Candidate<'_>) -> Vec<&'static str> {
    let best = candidate.names().enumerate().min_by_key(|(_, name)| EXACT - query.likeness(name).score);
    let (place, name) = best.unwrap_or_default();
    let (a, b) = (fold(text), fold(name));
    let longer = a.chars().count().max(b.chars().count());
    let is_near = |distance: fn(&str, &str) -> usize| {
        a != b && b.len() <= 2 * MAX_QUERY_BYTES && distance(&a, &b) * 2 <= longer
    };
    let signals = [
        ("exact", text == name),
        ("normalized", text != name && a == b),
        ("lexical", a != b && (query.shared_words(name, EXACT) > 0 || b.contains(&a))),
        ("levenshtein", is_near(strsim::levenshtein)),
        ("damerau_levenshtein", is_near(strsim::damerau_levenshtein)),
        ("soundex", a != b && query.sounds_like(&b)),
        ("alias", place > 0),
    ];
    signals.into_iter().filter_map(|(signal, holds)| holds.then_some(signal)).collect()
}
