//! Running the reader over a text that is still growing, and telling what each step adds to the value.

use super::backslash::{Speller, without_cut_escape};
use super::{Opening, Progress, Reader, Setting, Stop, Unfinished};
use crate::json::{Document, Kind, NodeId, string};
use crate::recover::doubt::Leaning;
use crate::recover::effort::Budget;
use crate::recover::receipt::Log;

/// One change to a partial value. Apply them in order, keeping a stack of the open containers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Change {
    /// Puts a value in the container at `depth`, closing any deeper ones. At depth 0 it is the whole value.
    /// An array or an object stays open for the changes that follow.
    Put {
        /// How many containers are around the value.
        depth: usize,
        /// Its key, as a JSON string, if it is in an object.
        key: Option<String>,
        /// The value as JSON.
        json: String,
        /// In an array, whether it replaces the last item, which was unfinished.
        replaces: bool,
    },
    /// Adds text to the string that was put last.
    Append(String),
}

/// A reader between two pieces of text.
#[derive(Debug)]
pub(crate) struct Paused {
    start: usize,
    state: Option<(Progress, Document<'static>)>,
    shown: Shown,
}

/// What has been told of the value so far.
#[derive(Debug, Default)]
struct Shown {
    /// The changes that wait until the text proves to be JSON, and no bracket in prose.
    withheld: Vec<Change>,
    is_json: bool,
    /// The last value is unfinished. If it is a string, it has been told up to here.
    unfinished: Option<usize>,
}

/// Where a value ended or proved to be none.
pub(crate) struct Ended {
    pub(crate) at: usize,
    pub(crate) is_shown: bool,
}

impl Paused {
    pub(crate) fn before(start: usize) -> Self {
        Self { start, state: None, shown: Shown::default() }
    }

    /// The offset from which the text will be read again.
    pub(crate) fn settled(&self) -> usize {
        match &self.state {
            Some((Progress { unfinished: Some(Unfinished::Text(scan)), .. }, _)) => scan.content.end,
            Some((state, _)) => state.at,
            None => self.start,
        }
    }

    pub(crate) fn resume(
        mut self,
        text: &str,
        setting: Setting<'_>,
        budget: &Budget,
        leaning: &mut Leaning,
        changes: &mut Vec<Change>,
    ) -> Result<Self, Ended> {
        let has_begun = self.state.is_some();
        let (state, document) =
            self.state.take().unwrap_or_else(|| (Progress::at(self.start), Document::for_parts("")));
        let mut reader = Reader {
            text,
            bytes: text.as_bytes(),
            setting,
            budget,
            leaning,
            document: document.rebind(text),
            log: Log::new(false),
            state,
        };
        if !has_begun && reader.begin(Opening::Value).is_ok() {
            self.shown.put(&reader, 0, None, reader.document.root().id(), changes);
        }
        while let Some(&before) = reader.state.frames.last() {
            let (at, depth, nodes) =
                (reader.state.at, reader.state.frames.len(), reader.document.node_count());
            let outcome = reader.step();
            self.shown.is_json |= reader.state.has_quotes
                || reader.state.has_bare_keys
                || depth > 1
                || nodes > 2
                || self.start == 0;
            if self.shown.is_json {
                changes.append(&mut self.shown.withheld);
            }
            match outcome {
                Ok(()) => {
                    if let Some(frame) = reader
                        .state
                        .frames
                        .get(depth - 1)
                        .filter(|frame| frame.last != before.last || frame.kind != before.kind)
                    {
                        match frame.last.filter(|_| frame.kind == before.kind) {
                            Some(value) => self.shown.put(&reader, depth, frame.key, value, changes),
                            None => self.shown.put_again(&reader, reader.state.frames.len() < depth, changes),
                        }
                    } else if reader.state.frames.len() > depth
                        || reader.state.has_moved_keys
                        || self.shown.unfinished.is_some()
                    {
                        self.shown.put_again(&reader, reader.state.frames.len() < depth, changes);
                    }
                    (reader.state.has_moved_keys, reader.state.unfinished) = (false, None);
                }
                Err(Stop::CutOff) if reader.text.len() == text.len() => {
                    if reader.state.key.is_some() == (before.kind == Kind::Object) {
                        self.shown.put_unfinished(&reader, depth, changes);
                    }
                    (reader.state.at, reader.state.key) = (at, None);
                    reader.state.unfinished.take_if(|unfinished| matches!(unfinished, Unfinished::Scalar(_)));
                    reader.document.truncate(nodes);
                    self.state = Some((reader.state, reader.document.rebind("")));
                    return Ok(self);
                }
                Err(_) => break,
            }
        }
        let at = if self.shown.is_json { reader.state.at } else { 0 };
        Err(Ended { at: at.max(self.start + 1), is_shown: self.shown.is_json })
    }
}

impl Shown {
    fn tell(&mut self, change: Change, changes: &mut Vec<Change>) {
        self.withheld.push(change);
        if self.is_json {
            changes.append(&mut self.withheld);
        }
    }

    fn put_json(
        &mut self,
        reader: &Reader<'_, '_>,
        depth: usize,
        key: Option<NodeId>,
        json: String,
        changes: &mut Vec<Change>,
    ) {
        let key = key.map(|key| reader.document.value(key).to_json());
        let replaces = self.unfinished.take().is_some();
        self.tell(Change::Put { depth, key, json, replaces }, changes);
    }

    fn put(
        &mut self,
        reader: &Reader<'_, '_>,
        depth: usize,
        key: Option<NodeId>,
        value: NodeId,
        changes: &mut Vec<Change>,
    ) {
        self.put_json(reader, depth, key, reader.document.value(value).to_json(), changes);
    }

    /// After a repair that rearranged what had been told: puts the container that it changed again, whole.
    fn put_again(&mut self, reader: &Reader<'_, '_>, has_closed: bool, changes: &mut Vec<Change>) {
        let frames = &reader.state.frames;
        let Some(top) = frames.last() else {
            return self.put(reader, 0, None, reader.document.root().id(), changes);
        };
        let (depth, id) =
            if has_closed { (frames.len(), top.last.unwrap_or(top.id)) } else { (frames.len() - 1, top.id) };
        reader.budget.spend(reader.state.at.saturating_sub(reader.document.value(id).span().start));
        self.unfinished = Some(0);
        self.put(reader, depth, depth.checked_sub(1).and_then(|outer| frames[outer].key), id, changes);
    }

    fn put_unfinished(&mut self, reader: &Reader<'_, '_>, depth: usize, changes: &mut Vec<Change>) {
        match &reader.state.unfinished {
            Some(Unfinished::Scalar(value)) => {
                self.put(reader, depth, reader.state.key, *value, changes);
                self.unfinished = Some(0);
            }
            Some(Unfinished::Text(scan)) => {
                let told =
                    self.unfinished.filter(|told| (scan.content.start..=scan.content.end).contains(told));
                let from = told.unwrap_or(scan.content.start);
                let more = without_cut_escape(&reader.text[from..scan.content.end]);
                match told {
                    Some(_) if more.is_empty() => {}
                    Some(_) if !more.contains('\\') => self.tell(Change::Append(more.into()), changes),
                    Some(_) => self.tell(Change::Append(string::unescape(&Speller::unlogged(more))), changes),
                    None => self.put_json(
                        reader,
                        depth,
                        reader.state.key,
                        format!("\"{}\"", Speller::unlogged(more)),
                        changes,
                    ),
                }
                self.unfinished = Some(from + more.len());
            }
            None => {}
        }
    }
}
