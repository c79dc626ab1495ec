//! Putting together the calls of a provider's stream: OpenAI Chat, OpenAI Responses or Anthropic.

use super::StopReason;
use crate::json::{Document, Kind, Value};

/// A call as its fragments have arrived.
#[derive(Debug, Default)]
pub(super) struct Fragments {
    pub(super) id: String,
    pub(super) name: String,
    pub(super) arguments: String,
    /// The provider said that it is unfinished, or that it is finished.
    pub(super) is_incomplete: bool,
    pub(super) is_done: bool,
    /// What later events refer to it by.
    index: Option<String>,
    item_id: String,
}

/// What one event adds to the text and to the reasoning.
#[derive(Debug, Default)]
pub(super) struct Said {
    pub(super) text: String,
    pub(super) reasoning: String,
}

#[derive(Debug, Default)]
pub(super) struct Assembler {
    pub(super) calls: Vec<Fragments>,
    pub(super) stop: Option<StopReason>,
}

fn text_of(object: Value<'_>, key: &str) -> String {
    object
        .get(key)
        .filter(|value| value.kind() != Kind::Null)
        .map(|value| if value.is_container() { value.to_json() } else { value.text().into() })
        .unwrap_or_default()
}

impl Assembler {
    pub(super) fn take(&mut self, event: Value<'_>) -> Said {
        let kind = text_of(event, "type");
        if let Some(choices) = event.get("choices") {
            let is_first = |choice: &Value<'_>| matches!(&*text_of(*choice, "index"), "" | "0");
            choices.items().find(is_first).map(|choice| self.chat(choice)).unwrap_or_default()
        } else if let Some(kind) = kind.strip_prefix("response.") {
            self.responses(kind, event)
        } else {
            self.anthropic(&kind, event)
        }
    }

    fn chat(&mut self, choice: Value<'_>) -> Said {
        self.note_stop(&text_of(choice, "finish_reason"));
        let Some(delta) = choice.get("delta").or(choice.get("message")) else { return Said::default() };
        for entry in delta
            .get("tool_calls")
            .into_iter()
            .flat_map(Value::items)
            .chain(delta.get("function_call").filter(|call| call.kind() == Kind::Object))
        {
            self.chat_entry(entry);
        }
        let reasoning = ["reasoning_content", "reasoning"]
            .iter()
            .map(|key| text_of(delta, key))
            .find(|text| !text.is_empty());
        Said { text: text_of(delta, "content"), reasoning: reasoning.unwrap_or_default() }
    }

    /// Compatible servers leave `index` out, keep it at 0 or change it within a call, so the id and the
    /// name decide what starts a new call.
    fn chat_entry(&mut self, entry: Value<'_>) {
        let function = entry.get("function").unwrap_or(entry);
        let (id, name, arguments) =
            (text_of(entry, "id"), text_of(function, "name"), text_of(function, "arguments"));
        let index = Some(text_of(entry, "index")).filter(|index| !index.is_empty());
        let by_id = self.calls.iter().rposition(|call| !id.is_empty() && call.id == id);
        let by_index = self.calls.iter().rposition(|call| index.is_some() && call.index == index);
        let known = by_id.or(by_index).or(self.calls.len().checked_sub(1));
        let starts_call = known.is_none_or(|at| {
            let call = &self.calls[at];
            let has_other_id = !id.is_empty() && !call.id.is_empty() && by_id.is_none();
            let has_other_name = !name.is_empty()
                && !call.name.is_empty()
                && call.name != name
                && (!call.arguments.is_empty() || has_other_id);
            let has_other_index = index.is_some() && by_index.is_none() && call.index.is_some();
            let is_over = || {
                arguments.starts_with('{')
                    && call.arguments != arguments
                    && call.arguments != "{}"
                    && is_whole(&call.arguments)
            };
            !name.is_empty()
                && (has_other_id
                    && (call.arguments.is_empty()
                        || is_whole(&call.arguments)
                        || has_other_index
                        || arguments.starts_with('{'))
                    || has_other_name
                    || by_id.is_none() && has_other_index
                    || is_over())
        });
        if starts_call {
            self.calls.push(Fragments { index, ..Fragments::default() });
        }
        let at = known.filter(|_| !starts_call).unwrap_or(self.calls.len() - 1);
        let call = &mut self.calls[at];
        if call.id.is_empty() {
            call.id = id;
        }
        let is_repeat = call.name == name;
        if name.starts_with(&call.name) {
            call.name = name;
        } else {
            call.name += &name;
        }
        // Some servers repeat all the arguments so far with the name.
        let is_restated = !call.arguments.is_empty()
            && arguments.starts_with(&call.arguments)
            && (is_repeat && call.arguments.len() > 1 || is_whole(&arguments) && is_whole(&call.arguments));
        if is_restated || call.arguments == "{}" && arguments.starts_with('{') {
            call.arguments = arguments;
        } else {
            call.arguments += &arguments;
        }
    }

    fn responses(&mut self, kind: &str, event: Value<'_>) -> Said {
        let (delta, index) =
            (text_of(event, "delta"), Some(text_of(event, "output_index")).filter(|index| !index.is_empty()));
        let item = event.get("item").filter(|item| text_of(*item, "type") == "function_call");
        let item_id = item.map_or_else(|| text_of(event, "item_id"), |item| text_of(item, "id"));
        let known = self.calls.iter().rposition(|call| !item_id.is_empty() && call.item_id == item_id);
        let known =
            known.or_else(|| self.calls.iter().rposition(|call| index.is_some() && call.index == index));
        match kind {
            "output_text.delta" => return Said { text: delta, ..Said::default() },
            "reasoning_text.delta" | "reasoning_summary_text.delta" => {
                return Said { reasoning: delta, ..Said::default() };
            }
            "completed" | "incomplete" | "failed" => self.note_stop(kind),
            _ if item.is_some() || kind.starts_with("function_call_arguments.") => {
                if known.is_none() {
                    self.calls.push(Fragments { index, item_id, ..Fragments::default() });
                }
                let at = known.unwrap_or(self.calls.len() - 1);
                let (call, source) = (&mut self.calls[at], item.unwrap_or(event));
                // The `done` events repeat the whole text.
                for (field, key) in
                    [(&mut call.id, "call_id"), (&mut call.name, "name"), (&mut call.arguments, "arguments")]
                {
                    if let value = text_of(source, key)
                        && !value.is_empty()
                    {
                        *field = value;
                    }
                }
                call.arguments += &delta;
                call.is_incomplete |= text_of(source, "status") == "incomplete";
                call.is_done |= kind.ends_with(".done");
            }
            _ => {}
        }
        Said::default()
    }

    fn anthropic(&mut self, kind: &str, event: Value<'_>) -> Said {
        let index = Some(text_of(event, "index"));
        let part = event.get("delta").or(event.get("content_block")).unwrap_or(event);
        let call = self.calls.iter_mut().rfind(|call| call.index == index && !call.is_done);
        match (kind, call) {
            ("content_block_start", _) if text_of(part, "type") == "tool_use" => {
                // An empty `input` is a placeholder for the fragments.
                let arguments =
                    Some(text_of(part, "input")).filter(|input| input != "{}").unwrap_or_default();
                self.calls.push(Fragments {
                    id: text_of(part, "id"),
                    name: text_of(part, "name"),
                    arguments,
                    index,
                    ..Fragments::default()
                });
            }
            ("content_block_delta", Some(call)) => call.arguments += &text_of(part, "partial_json"),
            ("content_block_stop", Some(call)) => call.is_done = true,
            ("content_block_start" | "content_block_delta", _) => {
                return Said { text: text_of(part, "text"), reasoning: text_of(part, "thinking") };
            }
            ("message_delta", _) => self.note_stop(&text_of(part, "stop_reason")),
            ("error", _) => self.stop = Some(StopReason::CutOff),
            _ => {}
        }
        Said::default()
    }

    fn note_stop(&mut self, reason: &str) {
        self.stop = StopReason::named(reason).or(self.stop);
    }
}

fn is_whole(arguments: &str) -> bool {
    arguments.trim_end().ends_with('}') && Document::parse(arguments).is_ok()
}
