//! A turn that arrives in pieces.

use super::arguments::move_places;
use super::body::{Context, Flaw};
use super::events::Assembler;
use super::scanner::{Progress, Scanner};
use super::vet::{conclude, rejection};
use super::{CallOptions, StopReason, Toolset, Turn, check_dialects, ids, scan_and_vet, vet_split_call};
use crate::json::Document;
use crate::recover::Allowance;
use crate::{Error, ErrorCode, Result, limits};

/// Releases a turn's content and reasoning as they arrive, and holds back what may be markup.
///
/// Calls come only at the [end](Self::end), since later text can still show that one was a draft in
/// reasoning, an example or a part of another's value.
#[derive(Debug)]
pub struct ToolCallStream {
    tools: Toolset,
    options: CallOptions,
    text: String,
    progress: Progress,
    allowance: Allowance,
    provider: Assembler,
    /// The reasoning that the provider sent apart from the text.
    reasoning: String,
}

/// What one piece has settled.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Released {
    /// More content.
    pub content: String,
    /// More reasoning.
    pub reasoning: String,
    /// A lone closing marker has shown that all the content so far was reasoning. `content` and
    /// `reasoning` then replace what was released before.
    pub starts_over: bool,
}

impl ToolCallStream {
    /// A stream with no text yet.
    pub fn new(tools: &Toolset, options: CallOptions) -> Result<Self> {
        check_dialects(&options)?;
        let (text, allowance, provider, reasoning) = Default::default();
        Ok(Self {
            tools: tools.clone(),
            progress: Progress::new(&options),
            options,
            text,
            allowance,
            provider,
            reasoning,
        })
    }

    /// Takes the next piece of the model's text.
    pub fn push(&mut self, chunk: &str) -> Result<Released> {
        limits::check_input_size(self.text.len() + chunk.len())?;
        self.text += chunk;
        let held = self.text.len() - self.progress.sorted.min(self.progress.at);
        let Some(budget) = self.allowance.grant(chunk.len(), held) else { return Ok(Released::default()) };
        let state = &mut self.progress;
        let (content, reasoning, restarts) = (state.content.len(), state.reasoning.len(), state.restarts);
        let context = Context {
            text: &self.text,
            tools: &self.tools,
            options: &self.options,
            table: self.options.table(),
            budget: &budget,
            is_pending: true,
        };
        let scanned = Scanner::run(context, state);
        budget.spend(if state.restarts > restarts { state.reasoning.len() / 8 } else { 0 });
        self.allowance.settle(&budget);
        scanned?;
        Ok(match state.restarts > restarts {
            true => Released {
                content: state.content.clone(),
                reasoning: self.reasoning.clone() + &state.reasoning,
                starts_over: true,
            },
            false => Released {
                content: state.content[content..].into(),
                reasoning: state.reasoning[reasoning..].into(),
                starts_over: false,
            },
        })
    }

    /// Takes the next event of an OpenAI Chat, OpenAI Responses or Anthropic stream: its JSON text, with
    /// or without `data:` in front.
    pub fn push_event(&mut self, event: &str) -> Result<Released> {
        let data = event.lines().find_map(|line| line.strip_prefix("data:")).unwrap_or(event).trim();
        if data.is_empty() || data == "[DONE]" || data.starts_with("event:") || data.starts_with(':') {
            return Ok(Released::default());
        }
        let event = Document::parse(data).map_err(|error| {
            Error::new(ErrorCode::MalformedText, format!("the event is not JSON: {error}"))
        })?;
        let said = self.provider.take(event.root());
        limits::check_input_size(
            self.provider.calls.last().map_or(0, |call| call.arguments.len()).max(self.reasoning.len()),
        )?;
        self.reasoning += &said.reasoning;
        let mut released = if said.text.is_empty() { Released::default() } else { self.push(&said.text)? };
        if !released.starts_over {
            released.reasoning.insert_str(0, &said.reasoning);
        }
        Ok(released)
    }

    /// What [`recover_tool_calls`](super::recover_tool_calls) gives on the whole text, followed by the
    /// calls that the provider's events held. `stop` overrides the options and the events.
    pub fn end(&self, stop: Option<StopReason>) -> Result<Turn> {
        let stop = stop.or(self.provider.stop).unwrap_or(self.options.stop);
        let options = CallOptions { stop, ..self.options.clone() };
        let (mut turn, mut vetted) = scan_and_vet(&self.text, &self.tools, &options)?;
        // Some servers leave in the text the very calls that they also split out.
        let leaked = vetted.len();
        for (index, call) in self.provider.calls.iter().enumerate() {
            let is_last = index + 1 == self.provider.calls.len();
            // With no arguments at all, only the provider can say that none were to come.
            let may_lack_arguments = is_last
                && call.arguments.trim().is_empty()
                && (stop == StopReason::CutOff || stop == StopReason::Unknown && !call.is_done);
            vetted.push(match call.is_incomplete || may_lack_arguments {
                true => Err(rejection(
                    &self.tools,
                    Some(&call.name),
                    Some(call.id.clone()).filter(|id| !id.is_empty()),
                    0..0,
                    Flaw::cut_off(),
                )),
                false => {
                    vet_split_call(&call.id, &call.name, &call.arguments, is_last, &self.tools, &options)?
                }
            });
        }
        let mut split = vetted.split_off(leaked);
        // Places are in the text, and these calls are not.
        split.iter_mut().flatten().for_each(|call| move_places(&mut call.repairs, &(0..0)));
        let same = |a: &str, b: &str| {
            Document::parse(a)
                .ok()
                .zip(Document::parse(b).ok())
                .is_some_and(|(a, b)| a.root().equals(b.root()))
        };
        vetted.retain(|leak| {
            !leak.as_ref().is_ok_and(|leak| {
                split.iter().flatten().any(|call| call.name == leak.name && same(&call.json, &leak.json))
            })
        });
        vetted.extend(split);
        let seed = || {
            self.provider
                .calls
                .iter()
                .fold(ids::seed(&self.text), |seed, call| seed.rotate_left(7) ^ ids::seed(&call.arguments))
        };
        conclude(&mut turn, vetted, seed, &self.tools, &options);
        turn.reasoning.insert_str(0, &self.reasoning);
        Ok(turn)
    }

    /// The model's text so far, which the spans of the result refer to.
    pub fn text(&self) -> &str {
        &self.text
    }
}
