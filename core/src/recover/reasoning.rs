//! The markers of reasoning blocks, whose content is never the answer or a call.

/// One way to mark reasoning.
#[derive(Debug)]
pub(crate) struct Block {
    pub(crate) opener: &'static str,
    pub(crate) closer: &'static str,
    /// A template may put the opener in the prompt, so that the output holds only the closer.
    may_start_open: bool,
}

const fn block(opener: &'static str, closer: &'static str, may_start_open: bool) -> Block {
    Block { opener, closer, may_start_open }
}

pub(crate) static BLOCKS: [Block; 19] = [
    block("<think>", "</think>", true),
    block("<thinking>", "</thinking>", true),
    block("<thought>", "</thought>", true),
    block("<thoughts>", "</thoughts>", true),
    block("<reasoning>", "</reasoning>", true),
    block("<reflection>", "</reflection>", false),
    block("<scratchpad>", "</scratchpad>", true),
    block("<scratch_pad>", "</scratch_pad>", true),
    block("<analysis>", "</analysis>", false),
    block("<inner_monologue>", "</inner_monologue>", false),
    block("<seed:think>", "</seed:think>", true),
    block("<mm:think>", "</mm:think>", true),
    block("[THINK]", "[/THINK]", true),
    block("◁think▷", "◁/think▷", true),
    block("<|START_THINKING|>", "<|END_THINKING|>", true),
    block("<|begin_of_thought|>", "<|end_of_thought|>", true),
    block("<|channel>thought", "<channel|>", true),
    block("<|open|>think<|sep|>", "<|close|>think<|sep|>", true),
    block("<|channel|>analysis", "<|end|>", false),
];

/// Harmony's analysis channel where a server has stripped the special tokens.
pub(crate) static STRIPPED_HARMONY: Block = block("analysis", "assistant", false);

/// A block that the prompt opened, which any of the closers may end.
pub(crate) static FROM_PROMPT: Block = block("", "<", false);

fn starts_with_marker(text: &str, marker: &str) -> bool {
    text.as_bytes().get(..marker.len()).is_some_and(|start| start.eq_ignore_ascii_case(marker.as_bytes()))
}

/// The block that opens at the start of `rest`.
pub(crate) fn opening(rest: &str) -> Option<&'static Block> {
    BLOCKS.iter().find(|block| starts_with_marker(rest, block.opener))
}

/// The length of the closer that `rest` starts with, if reasoning can have been open from the start.
pub(crate) fn lone_closer_len(rest: &str) -> Option<usize> {
    let closes = |block: &&Block| block.may_start_open && starts_with_marker(rest, block.closer);
    BLOCKS.iter().find(closes).map(|block| block.closer.len())
}

/// Whether more text could make an opener or a closer of `rest`.
pub(crate) fn may_start_marker(rest: &str) -> bool {
    let is_start = |marker: &str| marker.len() > rest.len() && starts_with_marker(marker, rest);
    rest.len() < 32 && BLOCKS.iter().any(|block| is_start(block.opener) || is_start(block.closer))
}

/// A text without the openers and closers in it.
pub(crate) fn without_markers(text: &str) -> String {
    let markers = BLOCKS
        .iter()
        .flat_map(|block| [block.opener, block.closer])
        .filter(|marker| marker.len() <= text.len());
    markers.fold(
        text.to_owned(),
        |text, marker| if text.contains(marker) { text.replace(marker, "") } else { text },
    )
}

impl Block {
    /// Where the first closer from `from` on starts and ends. `</think>` also closes `<thinking>`.
    pub(crate) fn close(&self, text: &str, from: usize) -> Option<std::ops::Range<usize>> {
        let first = self.closer.as_bytes()[0];
        memchr::memchr2_iter(
            first,
            if self.opener.is_empty() { b'[' } else { first },
            &text.as_bytes()[from..],
        )
        .find_map(|offset| {
            let (at, rest) = (from + offset, &text[from + offset..]);
            let len = match self.closer {
                // The reasoning only speaks of it.
                _ if text[..at].ends_with('`')
                    && !text[..at].ends_with("```")
                    && rest.strip_prefix(self.closer).is_some_and(|after| after.starts_with('`')) =>
                {
                    return None;
                }
                "<" => lone_closer_len(rest)?,
                "assistant" => {
                    return ["assistantfinal", "assistantcommentary", "assistant to=", "assistantanalysis"]
                        .iter()
                        .any(|next| rest.starts_with(next))
                        .then_some(at..at);
                }
                closer if starts_with_marker(rest, closer) => closer.len(),
                "<|end|>" if ["<|start|>", "<|channel|>"].iter().any(|next| rest.starts_with(next)) => 0,
                "</think>" | "</thinking>" if starts_with_marker(rest, "</think") => lone_closer_len(rest)?,
                _ => return None,
            };
            Some(at..at + len)
        })
    }
}

/// Whether a text holds a closer whose opener it does not hold.
pub(crate) fn has_lone_closer(text: &str) -> bool {
    let is_closer = |at: usize| lone_closer_len(&text[at - 1..]).is_some();
    let mut slashes = memchr::memchr_iter(b'/', text.as_bytes())
        .filter(|&at| at > 0 && matches!(text.as_bytes()[at - 1], b'<' | b'['));
    let has_opener = |end: usize| {
        memchr::memchr2_iter(b'<', b'[', &text.as_bytes()[..end]).any(|at| opening(&text[at..]).is_some())
    };
    slashes.find(|&at| is_closer(at)).is_some_and(|closer| !has_opener(closer))
}
