//! Real doubts: the few places where the text alone allows more than one reading.
//!
//! A pass over the text takes the first option at every doubt and records which kinds it met. Each other
//! option then gets a pass of its own, in which every doubt of that kind goes the same way. So the number
//! of passes is bounded, however many faults the text has.

/// A kind of doubt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Doubt {
    /// `\b` in `\beta`: an escape, or a backslash and a letter.
    Escape,
    /// `007`: text or a number.
    LeadingZero,
    /// `NaN` or `Infinity`, which JSON lacks: the word as text, or `null`.
    NonFinite,
    /// A key with no value: leave it out, or give it `null`.
    Hole,
    /// Which of a repeated key's values counts.
    Duplicate,
    /// Which container a bracket of the wrong kind closes.
    Closer,
    /// Where a missing bracket belonged.
    Nesting,
    /// `"a, b"` for a list: one item or two.
    Split,
    /// Which of several equally near branches of a union was meant.
    Branch,
}

const DOUBTS: [Doubt; 9] = [
    Doubt::Escape,
    Doubt::LeadingZero,
    Doubt::NonFinite,
    Doubt::Hole,
    Doubt::Duplicate,
    Doubt::Closer,
    Doubt::Nesting,
    Doubt::Split,
    Doubt::Branch,
];

/// The most options of one doubt that are tried.
const MAX_OPTIONS: usize = 8;

impl Doubt {
    /// What a model should do to remove the doubt.
    pub(crate) fn advice(self) -> &'static str {
        match self {
            Self::Escape => "a backslash may or may not start an escape; write a real backslash as \\\\",
            Self::LeadingZero => {
                "a value with a leading zero may be a number or text; quote it or drop the zero"
            }
            Self::NonFinite => "JSON has no NaN or Infinity; write a number, null or a string",
            Self::Hole => "a key has no value; give it one or leave it out",
            Self::Duplicate => "a key is repeated with different values; give it once",
            Self::Closer | Self::Nesting => "the brackets do not match, and can be mended in several ways",
            Self::Split => "a string stands for a list and may be one item or several; write an array",
            Self::Branch => "the value is equally near several alternatives of the schema",
        }
    }
}

/// The options that one pass takes, and the doubts that it has met.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leaning {
    departure: Option<(Doubt, u8)>,
    options_met: [u8; DOUBTS.len()],
}

impl Leaning {
    /// Which of `options` this pass takes.
    pub(crate) fn choose(&mut self, doubt: Doubt, options: usize) -> usize {
        let met = &mut self.options_met[doubt as usize];
        *met = (*met).max(options.min(MAX_OPTIONS) as u8);
        match self.departure {
            Some((departing, option)) if departing == doubt => (option as usize).min(options - 1),
            _ => 0,
        }
    }

    /// Whether this pass takes the second of two options.
    pub(crate) fn departs(&mut self, doubt: Doubt) -> bool {
        self.choose(doubt, 2) == 1
    }

    /// The passes that take the other options of the doubts met.
    pub(crate) fn alternatives(self) -> impl Iterator<Item = (Doubt, Self)> {
        DOUBTS.into_iter().flat_map(move |doubt| {
            (1..self.options_met[doubt as usize])
                .map(move |option| (doubt, Self { departure: Some((doubt, option)), ..Self::default() }))
        })
    }

    pub(crate) fn has_met(self, doubt: Doubt) -> bool {
        self.options_met[doubt as usize] > 1
    }

    pub(crate) fn has_doubts(self) -> bool {
        self.options_met.iter().any(|&options| options > 1)
    }
}
