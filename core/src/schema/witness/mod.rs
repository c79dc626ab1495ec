//! Making a value that fits a schema, or proving that there is none.
//!
//! The search splits a schema into [`case`]s and builds candidates for each. A case may leave facts out, but
//! never adds one without saying so. So an empty case is a proof, and a candidate counts once it validates.

mod case;
mod containers;
mod negation;
mod number;
mod string;

use self::case::{Case, Fact, Ways};
use super::{Compiled, Schema, SchemaId, Types, Validator};
use crate::json::{Document, Kind};
use crate::limits::{MAX_WITNESS_DEPTH, WITNESS_STEPS};

/// What the search for an example came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Witness {
    /// JSON that has been validated against the schema.
    Found(String),
    /// No value fits, and why.
    Unsatisfiable(String),
    /// The search found no value, though there may be one.
    Exhausted,
}

impl Schema {
    /// An example that fits, or a proof that there is none.
    ///
    /// ```
    /// use trueup::{Schema, Witness};
    ///
    /// let schema = Schema::compile(r#"{ "type": "integer", "exclusiveMinimum": 10, "multipleOf": 3.5 }"#)?;
    /// assert_eq!(schema.witness(), Witness::Found("14".into()));
    /// # Ok::<(), trueup::Error>(())
    /// ```
    pub fn witness(&self) -> Witness {
        self.witness_within(WITNESS_STEPS)
    }

    /// As [`witness`](Self::witness), with another bound on work. A step is about a byte that is validated.
    pub fn witness_within(&self, steps: usize) -> Witness {
        let mut search = Search::new(&self.0, steps, Some(negation::ways_to_break));
        let outcome = search.solve(&[Goal::Fits(self.0.root)], &[]);
        // Past a limit the validator refuses everything, which proves nothing.
        match outcome.map_err(|miss| if search.validator.finish().is_ok() { miss } else { Miss::Unknown }) {
            Ok(json) if search.validator.finish().is_ok() => Witness::Found(json),
            Err(Miss::Impossible(reason)) => Witness::Unsatisfiable(reason),
            _ => Witness::Exhausted,
        }
    }
}

/// A value that fits all of `schemas`, for a guess, and the steps that it took. Negations are only checked and
/// not reasoned about, which keeps that code out of a build that only recovers.
pub(crate) fn example(schema: &Compiled, schemas: &[SchemaId], steps: usize) -> (Option<String>, usize) {
    let mut search = Search::new(schema, steps, None);
    let goals: Vec<_> = schemas.iter().copied().map(Goal::Fits).collect();
    (search.solve(&goals, &[]).ok(), steps - search.steps)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Goal {
    Fits(SchemaId),
    Breaks(SchemaId),
    Is(Types),
}

enum Miss {
    Impossible(String),
    Unknown,
}

type Outcome = Result<String, Miss>;

fn impossible<T>(reason: &str) -> Result<T, Miss> {
    Err(Miss::Impossible(reason.into()))
}

/// What a value must be.
#[derive(Clone, Copy)]
struct Target<'t> {
    goals: &'t [Goal],
    /// The values that it must differ from.
    taken: &'t [String],
}

type Negate = for<'s> fn(&'s Compiled, SchemaId) -> Ways<'s>;

struct Search<'s> {
    schema: &'s Compiled,
    validator: Validator<'s>,
    negate: Option<Negate>,
    steps: usize,
    /// The goals of the containers around the value.
    around: Vec<Vec<Goal>>,
    /// How often a value's goals were found to be those of a container around it.
    cycles: usize,
}

impl<'s> Search<'s> {
    fn new(schema: &'s Compiled, steps: usize, negate: Option<Negate>) -> Self {
        Self { schema, validator: Validator::new(schema), negate, steps, around: Vec::new(), cycles: 0 }
    }

    fn spend(&mut self, steps: usize) -> Result<(), Miss> {
        self.steps = self.steps.saturating_sub(steps);
        if self.steps == 0 { Err(Miss::Unknown) } else { Ok(()) }
    }

    fn solve(&mut self, goals: &[Goal], taken: &[String]) -> Outcome {
        if taken.is_empty() && self.around.iter().any(|outer| outer == goals) {
            // If any value fits, so does one that holds no other of its kind.
            self.cycles += 1;
            return impossible("it must hold another such value, without end");
        }
        if self.around.len() == MAX_WITNESS_DEPTH {
            return Err(Miss::Unknown);
        }
        self.around.push(if taken.is_empty() { goals.to_vec() } else { vec![Goal::Fits(SchemaId::NEVER)] });
        let outcome = self.try_cases(Target { goals, taken });
        self.around.pop();
        outcome
    }

    fn try_cases(&mut self, target: Target<'_>) -> Outcome {
        let mut pending = vec![(Case::new(), target.goals.iter().map(|&goal| Fact::Goal(goal)).collect())];
        let (mut reasons, mut is_proven) = (Vec::new(), true);
        while let Some((mut case, facts)) = pending.pop() {
            case.assume(self.schema, facts);
            self.spend(case.size())?;
            match self.build(&mut case, target) {
                Ok(json) => return Ok(json),
                Err(Miss::Impossible(reason)) if !case.is_narrowed => {
                    reasons.extend((reasons.len() < 3 && !reasons.contains(&reason)).then_some(reason));
                }
                Err(Miss::Impossible(_)) => is_proven = false,
                Err(Miss::Unknown) => match case.next_choice(self.schema, self.negate) {
                    Some(ways) => {
                        self.spend(
                            ways.len().saturating_mul(case.size()) + ways.iter().map(Vec::len).sum::<usize>(),
                        )?;
                        pending.extend(ways.into_iter().rev().map(|way| (case.clone(), way)));
                    }
                    None => is_proven = false,
                },
            }
        }
        match reasons.is_empty() {
            _ if !is_proven => Err(Miss::Unknown),
            true => impossible("it must break a schema that everything fits"),
            false => impossible(&reasons.join("; or else ")),
        }
    }

    /// Tries each kind of value, and takes those that cannot be out of the case.
    fn build(&mut self, case: &mut Case<'s>, target: Target<'_>) -> Outcome {
        let schema = self.schema;
        let mut reason = String::from("no type is allowed by all of its schemas");
        if case.types == Types::NONE {
            return Err(Miss::Impossible(reason));
        }
        for node in case.nodes() {
            let source = node.source.map(|source| schema.value(source));
            let examples = source.and_then(|it| it.get("examples")).filter(|it| it.kind() == Kind::Array);
            let given = source
                .and_then(|it| it.get("default"))
                .into_iter()
                .chain(examples.into_iter().flat_map(|it| it.items()));
            if let Some(json) = self.first_fitting(&mut given.map(|value| value.to_json()), target)? {
                return Ok(json);
            }
        }
        if let Some(choices) = case.rares().flat_map(|rare| &rare.choices).next() {
            let mut members = choices.members.iter().map(|&member| schema.value(member).to_json());
            return self.one_of_all(&mut members, target, "no member of its enum or const fits the rest");
        }
        let described = [Kind::Object, Kind::Array]
            .into_iter()
            .find(|&kind| case.nodes().any(|node| node.speaks_of_parts(kind)));
        let kinds = [Kind::Null, Kind::Boolean, Kind::Number, Kind::String, Kind::Array, Kind::Object];
        for kind in described.into_iter().chain(kinds.into_iter().filter(|&kind| Some(kind) != described)) {
            let outcome = match kind {
                _ if !case.types.allows(kind) => continue,
                Kind::Null => self.one_of_all(&mut ["null".into()].into_iter(), target, "null does not fit"),
                Kind::Boolean => self.one_of_all(
                    &mut ["false".into(), "true".into()].into_iter(),
                    target,
                    "neither true nor false fits",
                ),
                Kind::Number => self.number(case, target),
                Kind::String => self.string(case, target),
                Kind::Array => self.array(case, target),
                Kind::Object => self.object(case, target),
            };
            match outcome {
                Ok(json) => return Ok(json),
                Err(Miss::Impossible(why)) => {
                    (reason, case.types) = (why, case.types.without(Types::of(kind)))
                }
                Err(Miss::Unknown) => {}
            }
        }
        Err(if case.types == Types::NONE { Miss::Impossible(reason) } else { Miss::Unknown })
    }

    /// The first that fits of all the values that there can be.
    fn one_of_all(
        &mut self,
        values: &mut dyn Iterator<Item = String>,
        target: Target<'_>,
        reason: &str,
    ) -> Outcome {
        self.first_fitting(values, target)?.map_or_else(|| impossible(reason), Ok)
    }

    fn first_fitting(
        &mut self,
        values: &mut dyn Iterator<Item = String>,
        target: Target<'_>,
    ) -> Result<Option<String>, Miss> {
        for json in values {
            if self.accepts(&json, target)? {
                return Ok(Some(json));
            }
        }
        Ok(None)
    }

    fn accepts(&mut self, json: &str, Target { goals, taken }: Target<'_>) -> Result<bool, Miss> {
        self.spend((json.len() + 16).saturating_mul(goals.len() + 1) + taken.len() / 8)?;
        let document = Document::parse(json).map_err(|_| Miss::Unknown)?;
        Ok(!taken.iter().any(|other| other == json)
            && goals.iter().all(|&goal| match goal {
                Goal::Fits(id) => self.validator.is_valid(id, document.root()),
                Goal::Breaks(id) => !self.validator.is_valid(id, document.root()),
                Goal::Is(types) => types.admits(document.root()),
            }))
    }
}
