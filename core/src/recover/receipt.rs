//! The receipt: what was changed, grouped by rule.

use std::ops::Range;

use serde::Serialize;

use crate::json::{NodeId, Value, pointer};
use crate::sort::sort_by;

/// How many places a receipt lists for each rule, unless every one is asked for.
const PLACES_PER_RULE: u32 = 3;

macro_rules! rules {
    ($($variant:ident $name:literal $($lossy:ident)? : $description:literal,)+) => {
        /// A kind of repair.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $description] #[serde(rename = $name)] $variant,)+
        }

        impl Rule {
            /// Every rule. `rule as usize` is its index here.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            /// The stable name that hosts show, such as `extra_comma`.
            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// What the repair does, in a sentence.
            pub fn description(self) -> &'static str {
                [$($description),+][self as usize]
            }

            /// Whether the repair leaves out something that the text held.
            pub fn is_lossy(self) -> bool {
                [$(!stringify!($($lossy)?).is_empty()),+][self as usize]
            }
        }
    };
}

rules! {
    SurroundingText "surrounding_text": "Took the value out of the text around it.",
    Reasoning "reasoning": "Passed over a reasoning block.",
    Sequence "sequence": "Read values in a row as one array.",
    Comment "comment": "Removed a comment.",
    Punctuation "punctuation": "Replaced punctuation or spacing that JSON does not have.",
    ExtraComma "extra_comma": "Removed a comma.",
    MissingComma "missing_comma": "Added a comma.",
    MissingColon "missing_colon": "Added a colon.",
    ExtraBracket "extra_bracket": "Removed a bracket.",
    MissingBracket "missing_bracket": "Added a bracket.",
    Quotes "quotes": "Replaced other quotes with double quotes.",
    MissingQuote "missing_quote": "Added quotes.",
    InnerQuote "inner_quote": "Escaped a quote inside a string.",
    ControlCharacter "control_character": "Escaped a line break or another control character.",
    Backslash "backslash": "Read a backslash that is no JSON escape.",
    Concatenation "concatenation": "Joined strings that were added with +.",
    Literal "literal": "Rewrote a literal or a number from another language.",
    MissingValue "missing_value" lossy: "Dealt with a key that has no value.",
    CutOff "cut_off" lossy: "Closed what was open where the text is cut off or elided.",
    DuplicateKey "duplicate_key": "Removed a key that was repeated with the same value.",
    ConflictingKey "conflicting_key" lossy: "Kept one value of a key that was repeated with others.",
    Stringified "stringified": "Read JSON that was written inside a string.",
    Unwrapped "unwrapped": "Took the value out of a wrapper.",
    Wrapped "wrapped": "Put the value in the array or object that the schema asks for.",
    Split "split": "Split a string into a list.",
    Type "type": "Converted a value to the type that the schema asks for.",
    KeyForm "key_form": "Changed the case, separators or padding of a key.",
    KeySpelling "key_spelling": "Mended the spelling of a key.",
    MovedKey "moved_key": "Moved a key to the object that declares it.",
    EnumForm "enum_form": "Changed the case, separators or padding of an enum member.",
    EnumSpelling "enum_spelling": "Mended the spelling of an enum member.",
    Default "default": "Gave a missing required property its default.",
    DroppedNull "dropped_null" lossy: "Dropped null from an optional property that does not allow it.",
    DroppedKey "dropped_key" lossy: "Dropped a key that the schema forbids.",
    Invented "invented": "Invented a value.",
    Markup "markup": "Mended the markup around a tool call.",
    ToolNameForm "tool_name_form": "Changed the prefix, case or separators of a tool's name.",
    ToolNameSpelling "tool_name_spelling": "Mended the spelling of a tool's name.",
}

/// All the repairs of one kind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Repair {
    /// What was done.
    pub rule: Rule,
    /// How often.
    pub count: usize,
    /// Whether something that the text held was left out.
    pub lossy: bool,
    /// The first few places, or all of them if that was asked for.
    pub places: Vec<Place>,
}

/// Where a repair was made.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    /// The offset in the text, in bytes.
    pub start: usize,
    /// The offset just past it. It equals `start` where something was added.
    pub end: usize,
    /// The JSON Pointer of the value concerned, in the result.
    pub path: String,
}

#[derive(Clone, Debug)]
struct Entry {
    rule: Rule,
    span: Range<usize>,
    /// The key of a member that the span does not lead to, since it was dropped or added.
    key: Option<NodeId>,
}

/// Repairs as they are made. Counting one is cheap; paths are worked out once, at the end.
#[derive(Clone, Debug)]
pub(crate) struct Log {
    counts: [u32; Rule::ALL.len()],
    entries: Vec<Entry>,
    places_per_rule: u32,
}

impl Log {
    pub(crate) fn new(every_place: bool) -> Self {
        let places_per_rule = if every_place { u32::MAX } else { PLACES_PER_RULE };
        Self { counts: [0; _], entries: Vec::new(), places_per_rule }
    }

    /// An empty log that keeps as many places as this one.
    pub(crate) fn fresh(&self) -> Self {
        Self::new(self.places_per_rule == u32::MAX)
    }

    #[inline]
    pub(crate) fn note(&mut self, rule: Rule, span: Range<usize>) {
        self.note_entry(Entry { rule, span, key: None });
    }

    #[inline]
    pub(crate) fn note_member(&mut self, rule: Rule, span: Range<usize>, key: NodeId) {
        self.note_entry(Entry { rule, span, key: Some(key) });
    }

    #[inline]
    fn note_entry(&mut self, entry: Entry) {
        let count = &mut self.counts[entry.rule as usize];
        *count += 1;
        if *count <= self.places_per_rule {
            self.keep(entry);
        }
    }

    #[inline(never)]
    fn keep(&mut self, entry: Entry) {
        if self.entries.is_empty() {
            self.entries.reserve(12);
        }
        self.entries.push(entry);
    }

    pub(crate) fn absorb(&mut self, other: &Self) {
        let mut totals = self.counts;
        totals.iter_mut().zip(other.counts).for_each(|(total, count)| *total += count);
        other.entries.iter().for_each(|entry| self.note_entry(entry.clone()));
        self.counts = totals;
    }

    /// Takes in the repairs of a text that stood, decoded, in the string at `span`.
    pub(crate) fn absorb_at(&mut self, mut other: Self, span: &Range<usize>) {
        for entry in &mut other.entries {
            (entry.span, entry.key) = (span.clone(), None);
        }
        self.absorb(&other);
    }

    pub(crate) fn count(&self, rules: &[Rule]) -> u32 {
        rules.iter().map(|&rule| self.counts[rule as usize]).sum()
    }

    pub(crate) fn total(&self) -> u32 {
        self.counts.iter().sum()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The receipt for the repaired value, with the rules in the order of their first place.
    pub(crate) fn receipt(mut self, root: Value<'_>) -> Vec<Repair> {
        sort_by(&mut self.entries, |a, b| a.span.start.cmp(&b.span.start));
        let rules = self.counts.iter().filter(|&&count| count > 0).count();
        let mut receipt =
            Receipt { log: &self, repairs: Vec::with_capacity(rules), next: 0, path: String::new() };
        receipt.walk(root, usize::MAX);
        receipt.repairs
    }
}

/// One walk of the value beside the entries, which gives each the path of the innermost value around it.
struct Receipt<'l> {
    log: &'l Log,
    repairs: Vec<Repair>,
    next: usize,
    path: String,
}

impl Receipt<'_> {
    /// The next entry, if it lies before `end`.
    fn peek(&self, end: usize) -> Option<&Range<usize>> {
        self.log
            .entries
            .get(self.next)
            .map(|entry| &entry.span)
            .filter(|span| span.start < end && span.end <= end)
    }

    fn walk(&mut self, value: Value<'_>, end: usize) {
        let members = value.members().map(|(key, child)| (Some(key), child));
        for (index, (key, child)) in members.chain(value.items().map(|child| (None, child))).enumerate() {
            let span = key.unwrap_or(child).span().start..child.span().end;
            // What a repair made of a single value shares its span, and has no places of its own.
            if span == value.span() {
                continue;
            }
            while self
                .peek(end)
                .is_some_and(|next| next.start < span.start || next.start < span.end && next.end > span.end)
            {
                self.place(value);
            }
            if self.peek(end).is_none() {
                return;
            }
            if self.peek(span.end).is_some() {
                let parent_len = self.path.len();
                self.path.reserve(64_usize.saturating_sub(parent_len));
                match key {
                    Some(key) => pointer::push_key(&mut self.path, &key.text()),
                    None => pointer::push_index(&mut self.path, index),
                }
                self.walk(child, span.end);
                self.path.truncate(parent_len);
            }
        }
        while self.peek(end).is_some() {
            self.place(value);
        }
    }

    fn place(&mut self, value: Value<'_>) {
        let Entry { rule, ref span, key } = self.log.entries[self.next];
        self.next += 1;
        let mut path = self.path.clone();
        if let Some(key) = key {
            pointer::push_key(&mut path, &value.relative(key).text());
        }
        let at = self.repairs.iter().position(|repair| repair.rule == rule).unwrap_or_else(|| {
            let count = self.log.counts[rule as usize];
            let places = Vec::with_capacity(count.min(self.log.places_per_rule) as usize);
            self.repairs.push(Repair { rule, count: count as usize, lossy: rule.is_lossy(), places });
            self.repairs.len() - 1
        });
        self.repairs[at].places.push(Place { start: span.start, end: span.end, path });
    }
}
