//! Regular expressions with the syntax and the meaning that JavaScript gives them, and a bound on work.
//!
//! ```
//! use trueup::pattern::Pattern;
//!
//! let pattern = Pattern::new(r"(?<=\$)(?<dollars>\d+)", "")?;
//! assert!(pattern.is_match("$12")?);
//! let mut matches = pattern.matches("3 for $12")?;
//! assert_eq!(matches.next_match()?.map(|found| found.range()), Some(7..9));
//! # Ok::<(), trueup::Error>(())
//! ```
//!
//! Without the `u` flag JavaScript sees a character beyond U+FFFF as two surrogates, and so does this
//! engine: each is two of the character's four bytes. A range may then start or end inside a character.

mod case;
mod compile;
mod escape;
mod first;
mod machine;
mod parse;
mod property;
mod sample;
mod search;
pub(crate) mod set;
mod subject;
pub(crate) mod tree;

pub use machine::Allowance;
pub use search::{Match, Matches};

use crate::{Error, ErrorCode, Result};
use compile::Program;
use tree::{Flags, Tree};

/// A compiled regular expression.
#[derive(Clone, Debug)]
pub struct Pattern {
    source: Box<str>,
    tree: Tree,
    program: Program,
}

impl Pattern {
    /// Compiles a pattern as `new RegExp(source, flags)` does. The flags are any of `gimsuyd`.
    pub fn new(source: &str, flags: &str) -> Result<Self> {
        let tree = parse::parse(source, parse_flags(flags)?)?;
        Ok(Self { source: source.into(), program: Program::of(&tree), tree })
    }

    /// The text that the pattern was compiled from.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The number of capturing groups.
    pub fn group_count(&self) -> usize {
        self.tree.group_count
    }

    /// Each name from left to right, with its groups. Those in different alternatives may share one.
    pub fn group_names(&self) -> impl Iterator<Item = (&str, &[usize])> {
        self.tree.names.iter().map(|(name, numbers)| (name.as_str(), &numbers[..]))
    }

    /// Whether the pattern matches anywhere in `text`. Fails past the bound on work.
    pub fn is_match(&self, text: &str) -> Result<bool> {
        self.is_match_within(text, &mut Allowance::default())
    }

    /// As [`is_match`](Self::is_match), for a job of many texts that share one bound.
    pub fn is_match_within(&self, text: &str, allowance: &mut Allowance) -> Result<bool> {
        let mut matches = Matches::new(self, text, self.program.has_backreference, *allowance)?;
        let found = matches.next_match()?.is_some();
        *allowance = matches.allowance_left();
        Ok(found)
    }

    /// The matches that `matchAll` gives. They share one bound on work.
    pub fn matches<'a>(&'a self, text: &'a str) -> Result<Matches<'a>> {
        Matches::new(self, text, true, Allowance::default())
    }
}

fn parse_flags(flags: &str) -> Result<Flags> {
    let is_bad = |&(at, flag): &(usize, char)| !"gimsuyd".contains(flag) || flags[..at].contains(flag);
    if let Some((_, flag)) = flags.char_indices().find(is_bad) {
        let message = format!("the flag '{flag}' is unknown or repeated; allowed: g, i, m, s, u, y, d");
        return Err(Error::new(ErrorCode::UnsupportedOption, message).with_text("option", "flags"));
    }
    let [ignore_case, multiline, dot_all, unicode, sticky] =
        ['i', 'm', 's', 'u', 'y'].map(|flag| flags.contains(flag));
    Ok(Flags { ignore_case, multiline, dot_all, unicode, sticky })
}
