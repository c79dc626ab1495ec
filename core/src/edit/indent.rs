//! How lines as a model wrote them differ from the source's in white space, and making new lines fit.

use super::Outcome;
use super::lines::{indentation, without_ending};

/// The least that must be overlooked for lines to be the same. A place that needs less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Likeness {
    Exact,
    LineEndings,
    TrailingSpace,
    Indentation,
}

impl Likeness {
    /// Of two lines that are the same but for white space at their ends, leaving indentation aside.
    pub fn of_ends(written: &str, found: &str) -> Self {
        let [written, found] = [written, found].map(|line| &line[line.trim_ascii_end().len()..]);
        match () {
            () if written == found => Self::Exact,
            () if without_ending(written) == without_ending(found) => Self::LineEndings,
            () => Self::TrailingSpace,
        }
    }

    pub fn report<T>(self, outcome: &mut Outcome<T>) {
        match self {
            Self::Exact => {}
            Self::LineEndings => outcome.report("line_endings", "the source's line endings were used"),
            Self::TrailingSpace => {
                outcome.report("trailing_space", "white space at the ends of lines differs")
            }
            Self::Indentation => outcome.report("indentation", "the new text was indented to fit the source"),
        }
    }
}

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Unit {
    #[default]
    Kept,
    /// This many spaces are a tab in the source.
    ToTabs(usize),
    /// A tab is this many spaces in the source.
    ToSpaces(usize),
}

impl Unit {
    fn convert(self, indent: &str) -> String {
        match self {
            Self::Kept => indent.into(),
            Self::ToTabs(width) => indent.replace(&" ".repeat(width), "\t"),
            Self::ToSpaces(width) => indent.replace('\t', &" ".repeat(width)),
        }
    }
}

/// One change of indentation for all lines. The default changes nothing.
#[derive(Clone, Default, PartialEq, Eq)]
pub(super) struct Shift {
    unit: Unit,
    removed: String,
    added: String,
}

impl Shift {
    /// The shift that turns each written line's indentation into that of the line found, if there is one.
    /// `new` are the lines that it is for, which may be the only ones to show tabs or spaces.
    pub fn between<'a>(pairs: &[(&str, &str)], new: impl Iterator<Item = &'a str>) -> Option<Self> {
        let filled = pairs.iter().filter(|(written, _)| !written.trim_ascii().is_empty());
        let pairs: Vec<_> =
            filled.map(|(written, found)| (indentation(written), indentation(found))).collect();
        if pairs.iter().all(|(written, found)| written == found) {
            return Some(Self::default());
        }
        let mut written: Vec<_> = pairs.iter().map(|pair| pair.0).collect();
        for line in new.filter(|line| !line.trim_ascii().is_empty()) {
            written.push(indentation(line));
        }
        let writes_tabs = written.iter().any(|indent| indent.contains('\t'));
        let has_tabs = pairs.iter().any(|(_, found)| found.contains('\t'));
        let has_spaces = pairs.iter().any(|(_, found)| found.starts_with(' '));
        let widths = if written.iter().any(|indent| indent.len() % 4 == 2) { [2, 4, 8] } else { [4, 2, 8] };
        let units = match (writes_tabs, has_tabs) {
            (false, true) => widths.map(Unit::ToTabs).to_vec(),
            (true, false) if has_spaces => [4, 2, 8].map(Unit::ToSpaces).to_vec(),
            _ => Vec::new(),
        };
        let fitting = units.into_iter().chain([Unit::Kept]).filter_map(|unit| Self::fitting(unit, &pairs));
        // A change of unit alone explains more than one that needs a shift too.
        fitting.min_by_key(|shift| !(shift.removed.is_empty() && shift.added.is_empty()))
    }

    fn fitting(unit: Unit, pairs: &[(&str, &str)]) -> Option<Self> {
        let (written, found) = (unit.convert(pairs[0].0), pairs[0].1);
        let (removed, added) = match found.strip_suffix(&written) {
            Some(added) => ("", added),
            None => (written.strip_suffix(found)?, ""),
        };
        let shift = Self { unit, removed: removed.into(), added: added.into() };
        let fits = |(written, found): &(&str, &str)| shift.indent(written).is_some_and(|it| it == *found);
        pairs.iter().all(fits).then_some(shift)
    }

    pub fn is_none(&self) -> bool {
        *self == Self::default()
    }

    /// What it adds to so many lines, in bytes.
    pub fn growth(&self, lines: usize) -> usize {
        self.added.len().saturating_mul(lines)
    }

    /// The indentation in the source's terms, unless that would be less than none.
    pub fn indent(&self, written: &str) -> Option<String> {
        Some([&self.added, self.unit.convert(written).strip_prefix(&self.removed)?].concat())
    }

    /// Adds a line to `out`. A blank one stays as it is.
    pub fn write(&self, line: &str, out: &mut String) -> Option<()> {
        if self.is_none() || line.trim_ascii().is_empty() {
            out.push_str(line);
        } else {
            let written = indentation(line);
            out.extend([&self.indent(written)?, &line[written.len()..]]);
        }
        Some(())
    }
}

pub(super) const TOO_SHALLOW: &str =
    "the old text is indented more than in the source, and the new text too little to move left with it";
