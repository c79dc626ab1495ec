//! The tolerant reader: one pass from damaged text to a tree, with each fault mended where it stands.
//!
//! It keeps its own stack and moves one entry at a time, so a stream can stop it and go on later.

mod backslash;
mod bare;
mod brackets;
mod draft;
mod follow;
mod inner_quote;
mod key;
mod key_ahead;
mod nesting;
mod overrun;
mod partial;
mod plain;
mod quote;
mod scalar;
mod string;
mod token;

use std::ops::Range;

pub(super) use backslash::review_escapes;
pub(crate) use draft::{Cut, Draft, Misread, Opening, Setting, Stop, TextEnd};
pub use partial::Change;
pub(super) use partial::Paused;
pub(crate) use scalar::{grouped_number, literal, loose_number, scalar};
pub(crate) use token::closing_marker_len;

use self::token::{Gap, Token};
use super::doubt::{Doubt, Leaning};
use super::effort::Budget;
use super::guide::Guide;
use super::receipt::{Log, Rule};
use crate::json::{Children, Document, Kind, NodeId};
use crate::limits::MAX_DEPTH;

/// An open array or object.
#[derive(Clone, Copy, Debug)]
struct Frame {
    id: NodeId,
    kind: Kind,
    /// `}`, `]` or `)`.
    closer: u8,
    children: Children,
    /// The key of the last member, and the last value.
    key: Option<NodeId>,
    last: Option<NodeId>,
    /// It opened with `{{`, as a template escapes a brace.
    is_doubled: bool,
}

/// A value that the end of the text interrupted.
#[derive(Clone, Debug)]
enum Unfinished {
    Text(string::Scan),
    Scalar(NodeId),
}

/// All that the reader must keep between steps.
#[derive(Debug)]
struct Progress {
    at: usize,
    frames: Vec<Frame>,
    /// 1 while reading a sequence, whose frame has no brackets.
    outer_frames: usize,
    /// The key that was read last, while its value is not yet.
    key: Option<NodeId>,
    unfinished: Option<Unfinished>,
    elided_at: Option<usize>,
    has_bare_keys: bool,
    has_quotes: bool,
    has_escaped_spaces: bool,
    /// Members that had been read were moved to another object.
    has_moved_keys: bool,
}

impl Progress {
    fn at(at: usize) -> Self {
        Self {
            at,
            frames: Vec::with_capacity(8),
            outer_frames: 0,
            key: None,
            unfinished: None,
            elided_at: None,
            has_bare_keys: false,
            has_quotes: false,
            has_escaped_spaces: false,
            has_moved_keys: false,
        }
    }
}

pub(crate) struct Reader<'a, 'p> {
    text: &'a str,
    bytes: &'a [u8],
    setting: Setting<'p>,
    budget: &'p Budget,
    leaning: &'p mut Leaning,
    document: Document<'a>,
    log: Log,
    state: Progress,
}

impl<'a, 'p> Reader<'a, 'p> {
    pub(crate) fn new(
        text: &'a str,
        at: usize,
        setting: Setting<'p>,
        budget: &'p Budget,
        leaning: &'p mut Leaning,
        log: Log,
    ) -> Self {
        let state = Progress::at(at);
        Self {
            text,
            bytes: text.as_bytes(),
            setting,
            budget,
            leaning,
            document: Document::over(text),
            log,
            state,
        }
    }

    /// Reads one value, and stops at its end.
    pub(crate) fn read(mut self, opening: Opening) -> Result<Draft<'a>, Misread> {
        let start = self.state.at;
        let mut outcome = self.begin(opening);
        while outcome.is_ok() && !self.state.frames.is_empty() && !self.budget.is_spent() {
            if self.state.frames.len() > self.state.outer_frames {
                self.pass_plain_entries();
            }
            outcome = self.step();
        }
        let reached = if outcome == Err(Stop::CutOff) { self.text.len() } else { self.state.at };
        if !self.budget.spend(reached.saturating_sub(start)) {
            outcome = Err(Stop::OutOfWork);
        }
        let cut = match outcome {
            Ok(()) => self.state.elided_at.map(|at| Cut { at, open: Vec::new(), in_value: false }),
            Err(Stop::CutOff) => Some(self.close_at_cut()),
            Err(stop) => {
                let has_entry =
                    self.state.frames.iter().any(|frame| frame.key.is_some()) || self.state.key.is_some();
                let has_closed_one =
                    self.document.ids().filter(|&id| self.document.value(id).is_container()).count()
                        > self.state.frames.len();
                let was_json =
                    self.state.has_quotes || has_closed_one || has_entry && self.document.node_count() > 4;
                return Err(Misread { stop, at: self.state.at, depth: self.state.frames.len(), was_json });
            }
        };
        Ok(Draft { document: self.document, log: self.log, span: start..self.state.at, cut, is_json: false })
    }

    fn begin(&mut self, opening: Opening) -> Result<(), Stop> {
        let at = self.state.at;
        match opening {
            Opening::Value => self.value(),
            Opening::Lost(kind) => self.open_lost(kind),
            Opening::Sequence => {
                self.log.note(Rule::Sequence, at..at);
                self.state.outer_frames = 1;
                self.open(Kind::Array, b']', at..at)
            }
            Opening::Arguments => {
                self.state.has_bare_keys = true;
                self.open(Kind::Object, b')', at..at + 1)
            }
        }
    }

    /// Reads the next entry of the innermost container, or closes it.
    #[inline(always)]
    fn step(&mut self) -> Result<(), Stop> {
        let gap = self.gap(self.state.at);
        let &Frame { kind, last, .. } = self.top();
        let token = self.token(gap.end);
        if self.state.frames.len() == self.state.outer_frames {
            return self.step_sequence(token, gap);
        }
        match token {
            Token::Close(closer) if closer != b')' || self.top().closer == b')' => return self.close(gap),
            Token::End if self.setting.end == TextEnd::Deliberate => return self.close_all(gap),
            Token::End => return Err(Stop::CutOff),
            Token::Quote | Token::Open(_) => {}
            _ if self.interruption(gap)? => return Ok(()),
            _ => {}
        }
        let is_misplaced = match kind {
            Kind::Object => matches!(token, Token::Open(_)),
            _ => !matches!(token, Token::Open(_)) && self.starts_member(gap.end),
        };
        if self.setting.is_code && last.is_some() && gap.commas == 0 {
            self.state.at = gap.end;
            return Err(Stop::Expected(&"a comma after a literal value"));
        }
        if is_misplaced {
            return self.mend_misplaced_entry(gap);
        }
        self.pass_gap(gap, usize::from(last.is_some()));
        match if kind == Kind::Object { self.key() } else { Ok(true) } {
            Ok(true) => self.value(),
            Ok(false) => Ok(()),
            Err(Stop::Expected(_)) if self.open_lost_array(gap) => Ok(()),
            Err(stop) => Err(stop),
        }
    }

    fn step_sequence(&mut self, token: Token, gap: Gap) -> Result<(), Stop> {
        match token {
            Token::Open(b'{' | b'[') if self.starts_json(gap.end) => {
                self.pass_gap(gap, gap.commas.min(1));
                return self.value();
            }
            Token::End if gap.commas > 0 && self.setting.end == TextEnd::Abrupt || self.is_pending() => {
                return Err(Stop::CutOff);
            }
            Token::Close(b']') => self.state.at = self.bracket_end(gap.end),
            _ if self.ellipsis_end(gap.end).is_some() => self.elide(gap.end..gap.end),
            _ => {}
        }
        self.pop();
        Ok(())
    }

    /// Whether the bracket at `at` opens JSON, and no remark such as `[end of list]`.
    fn starts_json(&self, at: usize) -> bool {
        let first = self.gap(self.bracket_end(at)).end;
        self.token(first) != Token::Other
            || scalar::starts_with_scalar(&self.text[first..])
            || self.key_ahead(first).is_some_and(|key| key.has_colon || key.is_cut)
    }

    /// Deals with what is no entry: an ellipsis, or a sign that the JSON is over. Says whether it did.
    fn interruption(&mut self, gap: Gap) -> Result<bool, Stop> {
        if self.is_pending() && self.may_become_something(gap.end) {
            return Err(Stop::CutOff);
        }
        if let Some(end) = self.ellipsis_end(gap.end) {
            if end == self.text.len() {
                return Err(Stop::CutOff);
            }
            self.elide(gap.end..end);
            self.state.at = end;
            return Ok(true);
        }
        match self.ending_at(gap) {
            // A server may add its marker wherever generation stopped, and a comma promises more.
            Some(TextEnd::Deliberate) if gap.commas == 0 || self.bytes[gap.end] != b'<' => {
                self.close_all(gap).map(|()| true)
            }
            Some(_) => {
                self.cut_text_at(gap.end);
                Err(Stop::CutOff)
            }
            None => Ok(false),
        }
    }

    /// Reads a value, or opens one, and attaches it to the innermost container.
    #[inline(always)]
    fn value(&mut self) -> Result<(), Stop> {
        let at = self.state.at;
        let value = match self.token(at) {
            Token::Quote => match self.plain_string() {
                Some(string) => string,
                None if self.has_lost_brace(at) => return self.open_lost(Kind::Object),
                None => self.string()?,
            },
            Token::Open(opener) => return self.open_bracket(opener),
            Token::End => return Err(Stop::CutOff),
            _ => self.bare_value()?,
        };
        self.attach(value);
        Ok(())
    }

    /// A key with nothing after its colon has no value to recover, so both ways out are only rivals.
    fn hole(&mut self) {
        let at = self.state.at;
        self.log.note(Rule::MissingValue, at..at);
        if self.leaning.departs(Doubt::Hole) {
            self.log.note(Rule::Invented, at..at);
            let null = self.add_spelled(Kind::Null, at..at, "null");
            self.attach(null);
        }
        self.state.key = None;
    }

    #[inline(always)]
    fn attach(&mut self, value: NodeId) {
        let Some(frame) = self.state.frames.last_mut() else { return self.document.set_root(value) };
        if let Some(key) = self.state.key.take() {
            self.document.attach(&mut frame.children, key);
            frame.key = Some(key);
        }
        self.document.attach(&mut frame.children, value);
        frame.last = Some(value);
    }

    #[inline]
    fn open(&mut self, kind: Kind, closer: u8, opener: Range<usize>) -> Result<(), Stop> {
        if self.state.frames.len() == MAX_DEPTH {
            return Err(Stop::TooDeep);
        }
        self.state.at = opener.end;
        let id = self.document.add(kind, opener);
        self.attach(id);
        let children = self.document.refill(id);
        self.state.frames.push(Frame {
            id,
            kind,
            closer,
            children,
            key: None,
            last: None,
            is_doubled: false,
        });
        Ok(())
    }

    fn add_spelled(&mut self, kind: Kind, span: Range<usize>, spelling: &str) -> NodeId {
        let id = self.document.add(kind, span);
        self.document.respell(id, kind, |out| out.push_str(spelling));
        id
    }

    fn elide(&mut self, span: Range<usize>) {
        self.state.elided_at.get_or_insert(span.start);
        self.log.note(Rule::CutOff, span);
    }

    /// Treats the text as ending here: what follows starts something else.
    fn cut_text_at(&mut self, end: usize) {
        self.text = &self.text[..end];
        self.bytes = self.text.as_bytes();
    }

    /// Keeps what had arrived when the text stopped.
    fn close_at_cut(&mut self) -> Cut {
        let at = self.text.len();
        let partial = self.state.unfinished.take().map(|unfinished| match unfinished {
            Unfinished::Text(scan) => self.finish_cut_string(&scan),
            Unfinished::Scalar(id) => id,
        });
        if let Some(value) = partial {
            self.attach(value);
        }
        self.log.note(Rule::CutOff, at..at);
        self.state.at = at;
        let open: Vec<_> = self.state.frames.drain(..).map(|frame| frame.id).collect();
        open.iter().for_each(|&id| self.document.set_end(id, at));
        Cut { at, open, in_value: partial.is_some() }
    }

    #[inline]
    fn top(&self) -> &Frame {
        &self.state.frames[self.state.frames.len() - 1]
    }

    fn is_pending(&self) -> bool {
        self.setting.end == TextEnd::Pending
    }

    /// What the schema expects of the container that is open at `depth`, counted from 1.
    fn guide(&self, depth: usize) -> Guide<'p> {
        let Some((schema, root)) = self.setting.schema else { return Guide::default() };
        self.budget.spend(depth);
        let mut guide = Guide::new(schema, [root]);
        let mut is_outermost = true;
        for (level, frame) in self.state.frames.iter().enumerate().take(depth.saturating_sub(1)) {
            let is_top = level + 1 == self.state.frames.len();
            let key =
                if is_top { self.state.key } else { frame.key }.map(|key| self.document.value(key).text());
            // What the schema does not know around the outermost value may be a wrapper: look through it.
            guide = match key {
                Some(key) if is_outermost && guide.has_properties() && !guide.declares(&key) => continue,
                None if is_outermost && !guide.wants(Kind::Array) => continue,
                Some(key) => guide.member(&key),
                None => guide.item(),
            };
            is_outermost = false;
        }
        match self.state.frames.get(depth.wrapping_sub(1)) {
            Some(frame) if frame.kind == Kind::Object && !guide.wants(Kind::Object) => guide.item(),
            _ => guide,
        }
    }

    /// What the schema expects of the value that is being read.
    fn value_guide(&self) -> Guide<'p> {
        self.guide(self.state.frames.len() + 1)
    }
}
