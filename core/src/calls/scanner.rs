//! One scan of a turn from left to right, which sorts it into content, reasoning and attempts at calls.
//!
//! While more text may come it stops at whatever is not settled yet, and goes on from there later.

use super::CallOptions;
use super::body::{Attempt, Context, Flaw, Sighting};
use super::loose::lead;
use super::quoting::Line;
use super::template::Miss;
use crate::Result;
use crate::recover::fence::Fence;
use crate::recover::reasoning::{self, Block};
use crate::recover::starts_line;

/// The bytes that can start a quotation, a sentence or markup other than a call's.
const IS_PUNCTUATION: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0);
    while byte < table.len() {
        table[byte] = matches!(
            byte as u8,
            b'\n' | b'"' | b'`' | b'~' | b'<' | b'[' | b'.' | b'!' | b'?' | b':' | 0xe2 | 0xe3
        );
        byte += 1;
    }
    table
};

/// What a scan keeps between chunks.
#[derive(Debug, Default)]
pub(super) struct Progress {
    /// How far the text has been scanned, and how far it has been sorted.
    pub(super) at: usize,
    pub(super) sorted: usize,
    /// Where the last markup ended.
    pub(super) prose_start: usize,
    pub(super) content: String,
    pub(super) reasoning: String,
    /// How often what had been taken for content turned out to be reasoning.
    pub(super) restarts: usize,
    /// Where that last happened, in the text and in the reasoning.
    pub(super) last_restart: (usize, usize),
    pub(super) line: Line,
    /// The open fence's marker.
    pub(super) fence: Option<String>,
    pub(super) data_closer: Option<&'static str>,
    /// The reasoning block that is open, as far as the text goes.
    pub(super) block: Option<&'static Block>,
    pub(super) block_start: usize,
    /// Nothing but white space has followed the last markup.
    pub(super) is_beside_markup: bool,
    /// A stripped or bare call may start at `at`.
    pub(super) may_start_bare: bool,
    /// The dialects whose section is open, and the one of the last call.
    pub(super) section: Vec<usize>,
    pub(super) last_row: Option<usize>,
    /// The first of the attempts without markers that stand together at the end.
    pub(super) unmarked_from: Option<usize>,
    /// The last call's body is in a fence that is still to be closed.
    pub(super) has_fenced_body: bool,
    /// Where the last call ended, if it was introduced as an example.
    pub(super) example_end: Option<usize>,
    /// Granite's `<response>` has opened.
    pub(super) is_in_response: bool,
    pub(super) has_begun: bool,
}

impl Progress {
    pub(super) fn new(options: &CallOptions) -> Self {
        let block = options.starts_in_reasoning.then_some(&reasoning::FROM_PROMPT);
        Self { may_start_bare: true, block, ..Self::default() }
    }
}

/// The scan cannot go on until more text has come.
pub(super) struct Wait;

/// Whether something was found and passed, unless that is not known yet.
pub(super) type Step = std::result::Result<bool, Wait>;

pub(super) struct Scanner<'a, 'c, 's> {
    pub(super) context: Context<'a, 'c>,
    pub(super) state: &'s mut Progress,
    pub(super) attempts: Vec<Attempt<'a, 'c>>,
    pub(super) error: Option<crate::Error>,
}

impl<'a, 'c> Scanner<'a, 'c, '_> {
    pub(super) fn run(context: Context<'a, 'c>, state: &mut Progress) -> Result<Vec<Attempt<'a, 'c>>> {
        let mut scanner = Scanner { context, state, attempts: Vec::new(), error: None };
        let stop = if scanner.scan().is_ok() { context.text.len() } else { scanner.state.at };
        scanner.sort_text(stop, !context.is_pending && !scanner.state.is_beside_markup);
        scanner.error.map_or(Ok(scanner.attempts), Err)
    }

    fn scan(&mut self) -> std::result::Result<(), Wait> {
        let (text, table) = (self.context.text, self.context.table);
        self.begin()?;
        self.close_reasoning();
        while self.state.at < text.len() && self.error.is_none() {
            if self.context.budget.is_spent() {
                return self.give_up();
            }
            if let Some(closer) = self.state.data_closer {
                self.pass_data(closer)?;
                continue;
            }
            if self.state.may_start_bare {
                let at = self.context.space_end(self.state.at);
                if text[self.state.at..at].contains('\n') {
                    self.state.line = Line::default();
                }
                self.state.at = at;
                if at == text.len() || self.at_fresh_start(at)? {
                    continue;
                }
                self.state.may_start_bare = false;
            }
            let is_notable = |&byte: &u8| table.starts_marker[byte as usize] | IS_PUNCTUATION[byte as usize];
            let rest = &text.as_bytes()[self.state.at..];
            let offset = if self.state.fence.is_some() {
                memchr::memchr(b'\n', rest)
            } else {
                rest.iter().position(is_notable)
            };
            self.state.at += offset.unwrap_or(rest.len());
            if offset.is_some() && !self.at_notable(self.state.at)? {
                self.pass_character()?;
            }
        }
        Ok(())
    }

    /// The rest of the text may hold markup, so it is not passed off as content.
    fn give_up(&mut self) -> std::result::Result<(), Wait> {
        let (span, detail) =
            (self.state.at..self.context.text.len(), self.context.judge(None).out_of_work().message);
        let attempt = Attempt {
            row: 0,
            span: span.clone(),
            name: None,
            id: None,
            mended: None,
            arguments: Err(Flaw::malformed(detail)),
        };
        self.accept(span.start, Sighting { attempts: vec![attempt], end: span.end }).map(drop)
    }

    /// At the start of a line or a sentence, or after markup.
    fn at_fresh_start(&mut self, at: usize) -> Step {
        let text = self.context.text;
        let starts_line = starts_line(text, at);
        if let Some(marker) = &self.state.fence {
            let run = text[at..].trim_start_matches(&marker[..1]);
            let after = run.trim_start_matches([' ', '\t', '\r']);
            self.wait_if(after.is_empty())?;
            if text[at..].starts_with(marker) && after.chars().next().is_none_or(|next| next == '\n') {
                (self.state.fence, self.state.at) = (None, text.len() - run.len());
            }
            return Ok(false);
        }
        self.state.line.is_blockquote |= starts_line && text[at..].starts_with('>');
        let is_beside_markup =
            self.state.is_beside_markup && text[self.state.sorted..at].trim_ascii().is_empty();
        if is_beside_markup && (self.try_closers(at)? || self.try_framing_beside_markup(at)?) {
            return Ok(true);
        }
        self.try_unmarked(at, starts_line || is_beside_markup)
    }

    fn at_notable(&mut self, at: usize) -> Step {
        let Context { text, table, .. } = self.context;
        let first = text.as_bytes()[at];
        if self.state.fence.is_some()
            || first.is_ascii_alphabetic() && !table.lettered.may_match(lead(&text[at..]))
        {
            return Ok(false);
        }
        if table.starts_marker[first as usize] && self.try_marked(at)? {
            return Ok(true);
        }
        match first {
            b'<' | b'[' | 0xe2 if !self.state.line.is_in_code() => Ok(self.try_reasoning(at)?
                || self.try_framing(at)?
                || self.try_data_tag(at)?
                || self.try_stray_closer(at)?),
            _ => Ok(false),
        }
    }

    /// Passes one character of plain text, or a run of backticks.
    fn pass_character(&mut self) -> std::result::Result<(), Wait> {
        let (text, at) = (self.context.text, self.state.at);
        let character = text[at..].chars().next().unwrap_or_default();
        let mut end = at + character.len_utf8();
        match character {
            '\n' => self.state.line = Line::default(),
            '"' | '“' | '”' if !text[..at].ends_with('\\') => self.state.line.pass_quote(),
            '`' | '~' => {
                end = text.len() - text[at..].trim_start_matches(character).len();
                let line_end = memchr::memchr(b'\n', &text.as_bytes()[end..text.len().min(end + 256)])
                    .map(|offset| end + offset);
                self.wait_if(
                    end == text.len() || end - at >= 3 && line_end.is_none() && text.len() < end + 256,
                )?;
                let rest_of_line = &text[end..line_end.unwrap_or(text.floor_char_boundary(end + 256))];
                match Fence::at(text, at)
                    .filter(|_| !rest_of_line.contains(character) && !self.state.line.is_in_code())
                {
                    Some(fence) => self.state.fence = Some(fence.marker.into()),
                    None if character == '`' => self.state.line.pass_ticks(end - at),
                    None => {}
                }
            }
            _ => {}
        }
        self.state.at = end;
        self.state.may_start_bare =
            character == '\n' || ".!?:。".contains(character) && self.state.fence.is_none();
        Ok(())
    }

    /// A closing marker in the text after a call shows that the call ended too soon, inside a value.
    fn try_stray_closer(&mut self, at: usize) -> Step {
        let Some(row) = self.state.last_row.map(|row| self.context.row(row)) else { return Ok(false) };
        let Context { text, is_pending, .. } = self.context;
        let usual = |forms: &super::forms::Forms| {
            self.settled(
                forms.usual().map_or(Err(Miss::No), |usual| usual.find_at(text, at, is_pending, None)),
            )
        };
        let Some(closer) = usual(&row.value_close)?.or(usual(&row.close)?) else { return Ok(false) };
        let from = self.attempts.iter().position(|attempt| attempt.arguments.is_err()).unwrap_or(0);
        self.retract(from, "a closing tag follows that nothing opened, so it is unclear where the call ends");
        self.pass_markup(at..closer.end);
        Ok(true)
    }

    /// Refuses the attempts from the `from`th on, which later text has put in doubt.
    pub(super) fn retract(&mut self, from: usize, why: &str) {
        self.context.budget.spend(self.attempts.len());
        for attempt in self.attempts.iter_mut().skip(from).filter(|attempt| attempt.arguments.is_ok()) {
            attempt.arguments = Err(Flaw::malformed(why));
        }
    }

    /// Takes in the attempts that stand at `start..sighting.end`.
    pub(super) fn accept(&mut self, start: usize, sighting: Sighting<'a, 'c>) -> Step {
        // Where a broken call ends depends on all that follows it, and a bracket may have come too soon.
        let after = self.context.text[sighting.end..].trim_ascii_start();
        let may_go_on = after.len() < 64 && !after.starts_with('<') && !after.contains('\n');
        self.wait_if(sighting.flaw().is_some() || may_go_on || self.state.block.is_some())?;
        self.pass_markup(start..sighting.end);
        self.state.last_row = sighting.attempts.last().map(|attempt| attempt.row);
        self.attempts.extend(sighting.attempts);
        Ok(true)
    }

    pub(super) fn pass_markup(&mut self, span: std::ops::Range<usize>) {
        self.sort_text(span.start, false);
        (self.state.at, self.state.sorted, self.state.prose_start) = (span.end, span.end, span.end);
        (self.state.is_beside_markup, self.state.may_start_bare) = (true, true);
    }

    /// Adds the text up to `end` to the content or the reasoning. White space alone waits for more text,
    /// since between markers it is markup too.
    fn sort_text(&mut self, end: usize, keeps_blank: bool) {
        let state = &mut *self.state;
        let Some(text) = self.context.text.get(state.sorted..end) else { return };
        let follows_text = !state.is_beside_markup && state.sorted > 0;
        if !keeps_blank && !follows_text && text.trim_ascii().is_empty() {
            return;
        }
        if state.block.is_some() {
            // Only calls that end the text are real while reasoning is open.
            let drafts = self
                .attempts
                .split_off(self.attempts.partition_point(|attempt| attempt.span.start < state.block_start));
            state.reasoning.extend(drafts.iter().map(|draft| &self.context.text[draft.span.clone()]));
        }
        if state.block.is_some() { &mut state.reasoning } else { &mut state.content }.push_str(text);
        (state.sorted, state.is_beside_markup) = (end, false);
    }

    pub(super) fn wait_if(&self, is_unsettled: bool) -> std::result::Result<(), Wait> {
        if is_unsettled && self.context.is_pending { Err(Wait) } else { Ok(()) }
    }

    pub(super) fn settled<T>(
        &self,
        found: std::result::Result<T, Miss>,
    ) -> std::result::Result<Option<T>, Wait> {
        self.wait_if(matches!(found, Err(Miss::Partial))).map(|()| found.ok())
    }

    /// Keeps a passed limit for the end of the scan.
    pub(super) fn or_stop<T>(&mut self, result: Result<Option<T>>) -> Option<T> {
        result.unwrap_or_else(|error| {
            self.error = Some(error);
            None
        })
    }
}
