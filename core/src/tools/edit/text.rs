//! Planning and applying edits of a text.

use super::code::LanguageName;
use super::earlier;
use crate::edit::{self, Adjustment, DiffOptions, Nearest, Outcome, Plan, ReplaceOptions};
use crate::syntax;
use crate::tools::recovery::EffortName;
use crate::tools::registry::{Body, Call, Integer, Json, Optional, Str, Text, record, structured, tool};
use crate::{Effort, Problem, Result, Status};

tool! {
    /// Plan to replace a snippet, even if its white space is not quite the source's.
    ///
    /// Only the status `resolved` has a plan that is safe to apply unseen. See [edits.md](edits.md#snippets).
    REPLACEMENT = plan_replacement(Replace {
        source: Text,
        needle: Str,
        replacement: Str,
        /// Characters in which a guess may differ
        max_edits: Integer<0, 64> = 0,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"source": "if a:\n    b()\n    c()\n", "needle": "b()\nc()", "replacement": "b()\nd()"}"#,
}

tool! {
    /// Plan a unified diff of one file. Its line numbers and counts may be wrong or missing.
    ///
    /// See [edits.md](edits.md#diffs).
    DIFF = plan_diff(PlanDiff {
        source: Text,
        patch: Str,
        /// Let line numbers settle ties, for a diff that a program made
        trust_line_numbers: bool = false,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"source": "a\nb\nc\n", "patch": "@@ -7,9 +7,9 @@\n a\n-b\n+B\n"}"#,
}

tool! {
    /// Apply a unified diff of one file to a text, as plan_diff places it.
    ///
    /// Only the status `resolved` has a `text`. No digest is worked out, and there is no inverse.
    APPLY_DIFF = apply_diff(ApplyDiff {
        source: Text,
        patch: Str,
        /// Let line numbers settle ties, for a diff that a program made
        trust_line_numbers: bool = false,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"source": "a\nb\nc\n", "patch": "@@\n a\n-b\n+B\n"}"#,
}

tool! {
    /// Apply a plan to a text, and give the plan that undoes it.
    ///
    /// With a `language`, an edit that brings in a syntax error is repaired or refused. Only the status `resolved`
    /// has a `text` and an `inverse`. A tie of repairs has `plans`. See [edits.md](edits.md#plans).
    APPLY = apply_edit(Apply {
        source: Text,
        /// {source, edits}, from a plan_ tool
        plan: Json,
        /// {source}: the text that the plan was made for, if that has changed
        rebase_from: Option<Json>,
        language: Option<LanguageName>,
        effort: EffortName = "standard",
    });
    read_only: true,
    example: r#"{"source": "abc", "plan": {"source": "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad", "edits": [{"start": 1, "end": 2, "replacement": "B"}]}}"#,
}

record! {
    struct Planned {
        status: &'static str,
        plans: Vec<Plan>,
        repairs: Vec<Repaired>,
        errors: Vec<Fault>,
        nearest: Optional<Place>,
    }

    struct Patched {
        status: &'static str,
        text: Optional<Body>,
        repairs: Vec<Repaired>,
        errors: Vec<Fault>,
        nearest: Optional<Place>,
    }

    struct Edited {
        status: &'static str,
        text: Optional<Body>,
        inverse: Optional<Plan>,
        plans: Optional<Vec<Plan>>,
        repairs: Vec<Repaired>,
        errors: Vec<Fault>,
    }

    pub(in crate::tools) struct Repaired {
        rule: &'static str,
        count: usize,
        message: String,
    }

    pub(in crate::tools) struct Fault {
        keyword: &'static str,
        message: String,
        line: Optional<usize>,
    }

    struct Place {
        start: usize,
        end: usize,
        line: usize,
        text: String,
    }
}

pub(in crate::tools) fn repairs(repairs: Vec<Adjustment>) -> Vec<Repaired> {
    repairs.into_iter().map(|Adjustment { rule, count, message }| Repaired { rule, count, message }).collect()
}

pub(in crate::tools) fn faults(errors: Vec<Problem>) -> Vec<Fault> {
    let fault = |Problem { keyword, message, position, .. }| Fault {
        keyword,
        message,
        line: Optional(position.map(|position| position.line)),
    };
    errors.into_iter().map(fault).collect()
}

fn place(nearest: Option<Nearest>) -> Optional<Place> {
    Optional(nearest.map(|Nearest { start, end, line, text }| Place { start, end, line, text }))
}

fn planned(outcome: Outcome<Plan>) -> Planned {
    Planned {
        status: outcome.status.name(),
        plans: outcome.candidates,
        repairs: repairs(outcome.repairs),
        errors: faults(outcome.errors),
        nearest: place(outcome.nearest),
    }
}

fn plan_replacement(
    Replace { source, needle, replacement, max_edits, effort }: Replace<'_>,
    _: &mut Call<'_>,
) -> Result<Planned> {
    let options = ReplaceOptions { max_edits: max_edits as usize, effort: Effort::ALL[effort as usize] };
    edit::plan_replacement(source, needle, replacement, &options).map(planned)
}

fn plan_diff(
    PlanDiff { source, patch, trust_line_numbers, effort }: PlanDiff<'_>,
    _: &mut Call<'_>,
) -> Result<Planned> {
    edit::plan_diff(source, patch, &DiffOptions { trust_line_numbers, effort: Effort::ALL[effort as usize] })
        .map(planned)
}

fn apply_diff(
    ApplyDiff { source, patch, trust_line_numbers, effort }: ApplyDiff<'_>,
    _: &mut Call<'_>,
) -> Result<Patched> {
    let options = DiffOptions { trust_line_numbers, effort: Effort::ALL[effort as usize] };
    let mut outcome = edit::apply_diff(source, patch, &options)?;
    Ok(Patched {
        status: outcome.status.name(),
        text: Optional(outcome.take_resolved().map(Body)),
        repairs: repairs(outcome.repairs),
        errors: faults(outcome.errors),
        nearest: place(outcome.nearest),
    })
}

fn apply_edit(
    Apply { source, plan, rebase_from, language, effort }: Apply<'_>,
    _: &mut Call<'_>,
) -> Result<Edited> {
    let (plan, earlier): (Plan, _) = (structured("plan", plan)?, earlier(rebase_from)?);
    let language = language.map(Into::into);
    let mut outcome =
        syntax::apply_edit(source, &plan, earlier.as_deref(), language, Effort::ALL[effort as usize])?;
    let (text, inverse) =
        outcome.take_resolved().map(|applied| (Body(applied.text), applied.inverse)).unzip();
    let rivals = outcome.candidates.iter().map(|rival| Plan::diff(source, &rival.text));
    Ok(Edited {
        status: outcome.status.name(),
        text: Optional(text),
        inverse: Optional(inverse),
        plans: Optional((outcome.status == Status::Ambiguous).then(|| rivals.collect())),
        repairs: repairs(outcome.repairs),
        errors: faults(outcome.errors),
    })
}
