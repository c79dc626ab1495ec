//! The proof of a plan: the edited text is parsed again, and must have exactly the blocks that were meant.

use std::borrow::Cow;
use std::ops::Range;

use super::{Kind, Outline};
use crate::edit::{Edit, Plan, splice};
use crate::{Error, ErrorCode, Position, Result};

/// What a block is and says, apart from where it stands and how it is indented.
#[derive(Clone, Debug)]
pub(super) struct Print<'a> {
    pub depth: usize,
    pub kind: Kind,
    /// The text of a leaf, or every cell of a table.
    pub parts: Vec<Cow<'a, str>>,
}

impl Print<'_> {
    fn is_same(&self, other: &Self) -> bool {
        // Later lines of a leaf hold the margins of its containers. Only code comes without them.
        let is_code = matches!(self.kind, Kind::Code(_));
        let counts = |byte: &u8| is_code || !(byte.is_ascii_whitespace() || *byte == b'>');
        let is_same = |(one, other): (&Cow<'_, str>, &Cow<'_, str>)| {
            one == other || one.bytes().filter(counts).eq(other.bytes().filter(counts))
        };
        (self.depth, &self.kind, self.parts.len()) == (other.depth, &other.kind, other.parts.len())
            && self.parts.iter().zip(&other.parts).all(is_same)
    }
}

impl Outline<'_> {
    pub(super) fn prints(&self) -> Vec<Print<'_>> {
        self.prints_at(0..self.blocks.len(), 0)
    }

    /// The prints of a run of siblings, were they at `depth`.
    pub(super) fn prints_at(&self, blocks: Range<usize>, depth: usize) -> Vec<Print<'_>> {
        let text = |range: &Range<usize>| Cow::from(&self.source[range.clone()]);
        let outermost = self.blocks.get(blocks.start).map_or(0, |first| first.depth);
        let print = |index: usize| {
            let block = &self.blocks[index];
            let parts = match block.kind {
                Kind::Heading(_) | Kind::Paragraph => vec![text(&block.content)],
                Kind::FrontMatter | Kind::Html => vec![text(&block.span)],
                Kind::Code(_) => vec![block.text.trim_ascii_end().into()],
                _ => block.rows.iter().flat_map(|row| &row.cells).map(text).collect(),
            };
            Print { depth: block.depth - outermost + depth, kind: block.kind.clone(), parts }
        };
        blocks.map(print).collect()
    }

    /// The plan of these edits, if they leave the `expected` blocks.
    pub(super) fn checked(&self, edits: Vec<Edit>, expected: &[Print<'_>]) -> Result<Plan> {
        self.proven(edits, |edited| edited.must_have(expected))
    }

    /// The plan of these edits, if the edited document passes `proof`.
    pub(super) fn proven(
        &self,
        edits: Vec<Edit>,
        proof: impl FnOnce(&Outline<'_>) -> Result<()>,
    ) -> Result<Plan> {
        let plan = Plan::new(self.source, edits.iter().map(|edit| edit.trimmed(self.source)))?;
        proof(&Outline::parse(&splice(self.source, plan.edits()))?)?;
        Ok(plan)
    }

    pub(super) fn must_have(&self, expected: &[Print<'_>]) -> Result<()> {
        let found = self.prints();
        let same = found.iter().zip(expected).take_while(|(found, expected)| found.is_same(expected)).count();
        if same == found.len() && same == expected.len() {
            return Ok(());
        }
        // A block that is missing or cut short has gone into the one before.
        let Some(block) = self.blocks.get(same).or(self.blocks.last()) else {
            return Err(unsafe_edit("nothing would be left"));
        };
        let (line, kind) = (Position::of(self.source, block.span.start).line, block.kind.name());
        Err(unsafe_edit(&format!(
            "from the {kind} at line {line} of the result, the blocks would not be the ones meant; look for an open \
             fence, lists that would join, or text that reads as markup"
        )))
    }
}

pub(super) fn unsafe_edit(reason: &str) -> Error {
    Error::new(ErrorCode::UnsafeEdit, format!("the edit would change more than its target: {reason}"))
}
