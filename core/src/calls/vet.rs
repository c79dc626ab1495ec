//! Deciding whether an attempt is safe to run, and saying why if it is not.

use std::ops::Range;

use super::arguments::Arguments;
use super::body::{Attempt, Context, Flaw};
use super::dialect::Body;
use super::toolset::Tool;
use super::{CallOptions, Reason, Rejection, StopReason, ToolCall, Toolset, Turn, ids};
use crate::json::Document;
use crate::recover::Guide;
use crate::{Effort, Place, Reading, Recovery, Repair, Result, Rule, Status};

/// How many of the reasons for invalid arguments a message gives.
const MAX_REASONS: usize = 5;

pub(super) type Vetted = std::result::Result<ToolCall, Rejection>;

impl<'a, 'c> Context<'a, 'c> {
    pub(super) fn vet(&self, attempt: Attempt<'a, 'c>) -> Result<Vetted> {
        let Attempt { row, span, name, id, mended, arguments } = attempt;
        let dialect = &self.row(row).dialect;
        let reject =
            |flaw: Flaw| Ok(Err(rejection(self.tools, name.as_deref(), id.clone(), span.clone(), flaw)));
        let is_allowed = |allowed: &Vec<String>| allowed.iter().any(|id| self.table.find(id) == Ok(row));
        if !self.options.dialects.as_ref().is_none_or(is_allowed) {
            return reject(Flaw {
                reason: Reason::Dialect,
                detail: format!("the {} format is not accepted here", dialect.id),
            });
        }
        let arguments: Arguments<'a, 'c> = match arguments {
            Ok(arguments) => arguments,
            Err(flaw) => return reject(flaw),
        };
        if mended.is_some() && self.options.effort == Effort::Exact {
            return reject(Flaw::malformed("its markup is damaged"));
        }
        let item_key =
            if let Body::Tagged { item_key, .. } = &dialect.body { item_key.as_deref() } else { None };
        let is_last = self.text[span.end..].trim_ascii().is_empty();
        let recover = |tool| self.recover_arguments(tool, arguments, item_key);
        match check(self.tools, self.options, name.as_deref().unwrap_or_default(), &span, is_last, recover)? {
            Ok(mut call) => {
                if let Some(mended) =
                    mended.filter(|_| call.repairs.iter().all(|repair| repair.rule != Rule::Markup))
                {
                    call.repairs.insert(0, repair_at(Rule::Markup, &mended));
                }
                Ok(Ok(ToolCall { id: id.unwrap_or_default(), dialect: dialect.id.clone(), ..call }))
            }
            Err(flaw) => reject(flaw),
        }
    }
}

/// Checks a name and, through `recover`, its arguments. The call has no id or dialect yet.
pub(super) fn check<'t, 'a>(
    tools: &'t Toolset,
    options: &CallOptions,
    name: &str,
    span: &Range<usize>,
    is_last: bool,
    recover: impl FnOnce(&'t Tool) -> Result<Recovery<'a>>,
) -> Result<Result<ToolCall, Flaw>> {
    let flaw = |reason, detail| Ok(Err(Flaw { reason, detail }));
    let Some((tool, name_repair)) = tools.resolve(name) else {
        return flaw(Reason::UnknownTool, tools.unknown(name));
    };
    let schema = match &tool.schema {
        Ok(schema) => schema.compiled(),
        Err(why) => return flaw(Reason::DisabledTool, why.clone()),
    };
    match &options.tool_choice.only {
        Some(only) if only.is_empty() => {
            return flaw(Reason::ToolChoice, "no tool may be called in this turn".into());
        }
        Some(only) if !only.contains(&tool.name) => {
            return flaw(Reason::ToolChoice, format!("only {} may be called in this turn", only.join(", ")));
        }
        _ => {}
    }
    let Reading { json, mut repairs } = match recover(tool)? {
        Recovery::Resolved(reading) => reading,
        Recovery::Unsettled(unsettled) => {
            let reasons: Vec<_> = unsettled
                .errors
                .into_iter()
                .take(MAX_REASONS)
                .map(|error| crate::Problem { position: None, ..error }.to_string())
                .collect();
            return match unsettled.status {
                Status::Incomplete => Ok(Err(Flaw::cut_off())),
                Status::Ambiguous => flaw(Reason::Ambiguous, reasons.join("; ")),
                _ => flaw(Reason::InvalidArguments, reasons.join("; ")),
            };
        }
    };
    let took = |rules: &[Rule]| repairs.iter().any(|repair| rules.contains(&repair.rule));
    if !json.trim_ascii_start().starts_with('{') {
        return flaw(Reason::InvalidArguments, "expected an object".into());
    }
    if options.effort == Effort::Exact
        && let Some(rule) = name_repair.or(repairs.first().map(|repair| repair.rule))
    {
        return flaw(
            Reason::InvalidArguments,
            format!("it needs a repair ({}), and effort \"exact\" allows none", rule.name()),
        );
    }
    if options.stop == StopReason::CutOff && is_last && took(&[Rule::MissingBracket]) {
        return Ok(Err(Flaw::cut_off()));
    }
    if took(&[Rule::MissingValue, Rule::ConflictingKey]) && tool.care == crate::recover::Care::Mutating {
        return flaw(Reason::Ambiguous, "give each key once, with a value".into());
    }
    // Where the end of a string was judged, a key that nobody declared may be the rest of that string.
    if took(&[Rule::InnerQuote, Rule::MissingQuote]) {
        let (guide, arguments) = (Guide::new(schema, [schema.root]), Document::parse(&json).ok());
        let has_stray_key = arguments
            .is_some_and(|arguments| arguments.root().members().any(|(key, _)| !guide.declares(&key.text())));
        if guide.has_properties() && (has_stray_key || took(&[Rule::DroppedKey])) {
            return flaw(
                Reason::Ambiguous,
                "it is unclear where a string ends; quote every string and escape the quotes in it".into(),
            );
        }
    }
    repairs.splice(0..0, name_repair.map(|rule| repair_at(rule, span)));
    Ok(Ok(ToolCall {
        name: tool.name.clone(),
        json: json.into_owned(),
        repairs,
        span: span.clone(),
        ..ToolCall::default()
    }))
}

fn repair_at(rule: Rule, span: &Range<usize>) -> Repair {
    Repair {
        rule,
        count: 1,
        lossy: false,
        places: vec![Place { start: span.start, end: span.end, path: String::new() }],
    }
}

pub(super) fn rejection(
    tools: &Toolset,
    written: Option<&str>,
    id: Option<String>,
    span: Range<usize>,
    flaw: Flaw,
) -> Rejection {
    let name = written
        .filter(|name| !name.is_empty())
        .map(|name| tools.resolve(name).map_or(name, |(tool, _)| &tool.name).to_owned());
    let call = name.as_ref().map_or("a tool call".into(), |name| format!("the call to {name}"));
    let Flaw { reason, detail } = flaw;
    let message = match reason {
        Reason::CutOff => format!(
            "{call} was cut off before its end and was not run; send it again in full, in smaller parts if it is long"
        ),
        Reason::Malformed => format!("{call} could not be read: {detail}"),
        Reason::InvalidArguments => format!("{call} has invalid arguments: {detail}"),
        Reason::Ambiguous => format!("{call} can be read in several ways: {detail}"),
        Reason::UnknownTool => detail,
        Reason::DisabledTool => format!("{call} cannot be run, since the tool is disabled: {detail}"),
        Reason::ToolChoice | Reason::Dialect => format!("{call} was not run: {detail}"),
    };
    Rejection { name, id, reason, message, span }
}

/// Adds the vetted calls to a turn, gives them ids and applies what the tool choice says of the whole turn.
pub(super) fn conclude(
    turn: &mut Turn,
    vetted: Vec<Vetted>,
    seed: impl Fn() -> u64,
    tools: &Toolset,
    options: &CallOptions,
) {
    let (choice, mut known_seed) = (&options.tool_choice, None);
    let mut seen = std::collections::BTreeSet::new();
    let has_several = vetted.len() > 1;
    for outcome in vetted {
        match outcome {
            Ok(call) if choice.is_single && !turn.calls.is_empty() => {
                let flaw = Flaw {
                    reason: Reason::ToolChoice,
                    detail: "only one call is allowed in this turn".into(),
                };
                turn.rejected.push(rejection(
                    tools,
                    Some(&call.name),
                    Some(call.id).filter(|id| !id.is_empty()),
                    call.span,
                    flaw,
                ));
            }
            Ok(mut call) => {
                let index = turn.calls.len();
                if let Some(numbering) = &options.ids {
                    call.id = format!("{}{}", numbering.prefix, u64::from(numbering.start) + index as u64);
                } else if call.id.is_empty() || has_several && !seen.insert(call.id.clone()) {
                    let table = options.table();
                    let dialect =
                        table.rows.iter().map(|row| &row.dialect).find(|dialect| dialect.id == call.dialect);
                    let seed = *known_seed.get_or_insert_with(&seed);
                    // The model may have given an earlier call the very id that this one would get.
                    for number in index..=2 * index {
                        call.id = ids::derive(dialect, seed, &call.name, number);
                        if !has_several || seen.insert(call.id.clone()) {
                            break;
                        }
                    }
                }
                turn.calls.push(call);
            }
            Err(rejection) => turn.rejected.push(rejection),
        }
    }
    if choice.is_required && turn.calls.is_empty() && turn.rejected.is_empty() {
        let tool = choice.only.as_ref().map_or("a tool".into(), |only| only.join(" or "));
        let message = format!("this turn must call {tool}, and has no call");
        turn.rejected.push(Rejection {
            name: None,
            id: None,
            reason: Reason::ToolChoice,
            message,
            span: 0..0,
        });
    }
    turn.disabled = tools.disabled().to_vec();
}
