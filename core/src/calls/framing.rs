//! Markup around a message that is no call: its framing tokens, and the tags of what is only shown.

use super::scanner::{Scanner, Step, Wait};

/// Tokens that frame a message and mean nothing to its reader.
const FRAMING: [&str; 25] = [
    "<|start|>assistant",
    "<|channel|>final<|message|>",
    "<|channel|>commentary<|message|>",
    "<|channel|>final <|constrain|>json<|message|>",
    "<|end|>",
    "<|return|>",
    "<|call|>",
    "<|im_end|>",
    "<|eot_id|>",
    "<|eom_id|>",
    "<|eot|>",
    "<|eom|>",
    "<|endoftext|>",
    "<|end_of_text|>",
    "<｜end▁of▁sentence｜>",
    "<|START_RESPONSE|>",
    "<|END_RESPONSE|>",
    "<|tool_response>",
    "<turn|>",
    "<end_of_turn>",
    "<|observation|>",
    "<|open|>response<|sep|>",
    "<|close|>response<|sep|>",
    "<|close|>message<|sep|>",
    "[e~[",
];

/// Tokens that frame a message only next to other markup, since ordinary text can hold them too.
const FRAMING_BESIDE_MARKUP: [&str; 5] =
    ["</s>", "<response>", "</response>", "assistantfinal", "<start_function_response>"];

/// Tags around what is shown or reported. A model may go on to write a tool's result itself.
const DATA_TAGS: [(&str, &str); 8] = [
    ("<tool_response>", "</tool_response>"),
    ("<tool_result>", "</tool_result>"),
    ("<tool_output>", "</tool_output>"),
    ("<function_results>", "</function_results>"),
    ("<example>", "</example>"),
    ("<code>", "</code>"),
    ("<pre>", "</pre>"),
    ("<!--", "-->"),
];

impl Scanner<'_, '_, '_> {
    pub(super) fn try_framing(&mut self, at: usize) -> Step {
        Ok(self.try_tokens(at, &FRAMING)?
            || self.state.is_in_response && self.try_tokens(at, &["</response>"])?)
    }

    pub(super) fn try_framing_beside_markup(&mut self, at: usize) -> Step {
        self.try_tokens(at, &FRAMING_BESIDE_MARKUP)
    }

    fn try_tokens(&mut self, at: usize, tokens: &[&str]) -> Step {
        let rest = &self.context.text[at..];
        self.wait_if(tokens.iter().any(|token| token.len() > rest.len() && token.starts_with(rest)))?;
        let token = tokens.iter().find(|token| rest.starts_with(**token));
        self.state.is_in_response |= token == Some(&"<response>");
        Ok(token.inspect(|token| self.pass_markup(at..at + token.len())).is_some())
    }

    pub(super) fn try_data_tag(&mut self, at: usize) -> Step {
        let rest = &self.context.text[at..];
        self.wait_if(DATA_TAGS.iter().any(|(opener, _)| opener.starts_with(rest)))?;
        let Some((opener, closer)) =
            DATA_TAGS.iter().find(|(opener, _)| rest.starts_with(opener) && self.state.block.is_none())
        else {
            return Ok(false);
        };
        (self.state.at, self.state.data_closer) = (at + opener.len(), Some(*closer));
        Ok(true)
    }

    /// Passes the text up to a data tag's closer, in which nothing is markup.
    pub(super) fn pass_data(&mut self, closer: &str) -> Result<(), Wait> {
        let (text, at) = (self.context.text, self.state.at);
        let end = text[at..].find(closer).map(|found| at + found + closer.len());
        self.state.at =
            end.unwrap_or_else(|| at.max(text.floor_char_boundary(text.len().saturating_sub(closer.len()))));
        self.wait_if(end.is_none())?;
        (self.state.at, self.state.data_closer) = (end.unwrap_or(text.len()), None);
        Ok(())
    }
}
