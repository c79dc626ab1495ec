//! Telling a call that a model makes from one that it shows.

/// Words that introduce a call as a specimen.
const EXAMPLE_CUES: [&str; 24] = [
    "format is",
    "format:",
    "for example",
    "e.g.",
    "for instance",
    "like this",
    "like so",
    "an example",
    "example:",
    "example call",
    "sample",
    "such as",
    "would look",
    "would be",
    "would write",
    "would send",
    "would call",
    "you could",
    "you can",
    "you would",
    "syntax",
    "例如",
    "示例",
    "比如",
];

/// Words by which a model says that it does not make the call.
const REFUSAL_CUES: [&str; 12] = [
    "not run",
    "not call",
    "not execute",
    "not send",
    "not use",
    "never ",
    "won't ",
    "don't run",
    "don't call",
    "don't use",
    "不要",
    "不会",
];

/// Words by which a model says that it is acting.
const INTENT_CUES: [&str; 14] = [
    "i'll ",
    "i’ll ",
    "i will ",
    "let me ",
    "let's ",
    "i'm going",
    "i am going",
    "i need to",
    "i'm ",
    "one moment",
    "我来",
    "我将",
    "让我",
    "正在",
];

/// What the sentence before a call says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Introduction {
    /// There is no text before it.
    None,
    Intent,
    Example,
    Neutral,
}

impl Introduction {
    pub(super) fn at_end_of(prose: &str) -> Self {
        let sentence = crate::recover::introduction(prose, 0, prose.len());
        let says = |cues: &[&str]| crate::recover::says_any(&sentence, cues);
        let leads_on =
            !sentence.trim_end().ends_with(['.', '!', '?', '。', '！', '？']) || sentence.ends_with("e.g. ");
        let starts_with_gerund = sentence.split_whitespace().next().is_some_and(|word| word.ends_with("ing"));
        let shows = says(&["show", "explain", "illustrat", "demonstrat", "document"]);
        if sentence.is_empty() {
            Self::None
        } else if leads_on && (says(&REFUSAL_CUES) || says(&EXAMPLE_CUES) && (shows || !says(&INTENT_CUES))) {
            Self::Example
        } else if (says(&INTENT_CUES) || starts_with_gerund) && !shows && !says(&EXAMPLE_CUES) {
            Self::Intent
        } else {
            Self::Neutral
        }
    }
}

/// Whether the prose before a call sets it off as a quotation: by a mark right in front of it, by a quote
/// that an earlier line opened, or by indenting it as Markdown code.
pub(super) fn is_set_off(prose: &str) -> bool {
    let nearby = &prose[prose.ceil_char_boundary(prose.len().saturating_sub(512))..];
    let opens_quote = nearby
        .rsplit_once('"')
        .is_some_and(|(before, after)| after.contains('\n') && (before.is_empty() || before.ends_with('\n')));
    let is_indented =
        nearby.strip_suffix("\n\n    ").is_some_and(|before| before.trim_ascii_end().ends_with(':'));
    nearby.ends_with(['\'', '‘', '「', '『', '«']) || opens_quote || is_indented
}

/// The quotation marks that are open on the current line.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Line {
    /// The length of the run of backticks that opened a code span.
    ticks: Option<usize>,
    is_in_quotes: bool,
    pub(super) is_blockquote: bool,
}

impl Line {
    pub(super) fn pass_ticks(&mut self, run: usize) {
        self.ticks = match self.ticks {
            Some(open) if open == run => None,
            open => open.or(Some(run)),
        };
    }

    pub(super) fn pass_quote(&mut self) {
        self.is_in_quotes ^= self.ticks.is_none();
    }

    pub(super) fn is_in_code(&self) -> bool {
        self.ticks.is_some()
    }

    pub(super) fn may_be_quoting(&self) -> bool {
        self.ticks.is_some() || self.is_in_quotes
    }

    /// Whether a call is quoted, given the text after it. A mark that nothing closes quotes nothing.
    pub(super) fn quotes(&self, after: &str) -> bool {
        let closes = |marks: &[char]| after[..after.floor_char_boundary(1 << 12)].contains(marks);
        self.is_blockquote
            || self.ticks.is_some() && closes(&['`'])
            || self.is_in_quotes && closes(&['"', '”'])
    }
}
