//! Reading a call's body, in each of the four families of dialect.

mod envelope;
mod object;
mod python;
mod tagged;

use std::ops::Range;

pub(super) use envelope::may_be_envelope;
pub(super) use object::Read;
pub(super) use python::starts_python_call;

use super::arguments::Arguments;
use super::dialect::{Body, Row, Table};
use super::template::{Found, Likeness, Miss};
use super::toolset::Tool;
use super::{CallOptions, Reason, Toolset};
use crate::Result;
use crate::json::scan;
use crate::recover::fence::Fence;
use crate::recover::read::TextEnd;
use crate::recover::{Budget, Care, Judge};

/// What reading any part of a turn has in hand.
#[derive(Clone, Copy)]
pub(super) struct Context<'a, 'c> {
    pub(super) text: &'a str,
    pub(super) tools: &'c Toolset,
    pub(super) options: &'c CallOptions,
    pub(super) table: &'c Table,
    pub(super) budget: &'c Budget,
    /// More text may come.
    pub(super) is_pending: bool,
}

/// An attempt at a call, as it stands in the text.
pub(super) struct Attempt<'a, 'c> {
    pub(super) row: usize,
    pub(super) span: Range<usize>,
    pub(super) name: Option<String>,
    pub(super) id: Option<String>,
    /// Where its markup was damaged.
    pub(super) mended: Option<Range<usize>>,
    pub(super) arguments: Result<Arguments<'a, 'c>, Flaw>,
}

/// Why an attempt has no arguments to look at.
#[derive(Clone, Debug)]
pub(super) struct Flaw {
    pub(super) reason: Reason,
    pub(super) detail: String,
}

impl Flaw {
    pub(super) fn cut_off() -> Self {
        Self { reason: Reason::CutOff, detail: String::new() }
    }

    pub(super) fn malformed(detail: impl Into<String>) -> Self {
        Self { reason: Reason::Malformed, detail: detail.into() }
    }
}

/// The attempts that one marker opened, and where their bodies end.
pub(super) struct Sighting<'a, 'c> {
    pub(super) attempts: Vec<Attempt<'a, 'c>>,
    pub(super) end: usize,
}

impl Sighting<'_, '_> {
    pub(super) fn flaw(&self) -> Option<Reason> {
        self.attempts.last()?.arguments.as_ref().err().map(|flaw| flaw.reason)
    }
}

/// How well the text after an opening marker suits the marker's dialect. The best is last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suits {
    Not,
    /// The text stops first.
    Unknown,
    /// It is a body, though not of the dialect's own family.
    Foreign,
    Native,
}

impl<'a, 'c> Context<'a, 'c> {
    pub(super) fn row(&self, index: usize) -> &'c Row {
        &self.table.rows[index]
    }

    pub(super) fn judge(&self, tool: Option<&'c Tool>) -> Judge<'a, 'c> {
        Judge::new(
            self.text,
            &self.options.for_arguments(tool),
            tool.map_or(Care::Mutating, |tool| tool.care),
            self.budget,
        )
    }

    pub(super) fn tool(&self, name: &str) -> Option<&'c Tool> {
        self.tools.resolve(name).map(|(tool, _)| tool)
    }

    pub(super) fn text_end(&self) -> TextEnd {
        if self.is_pending { TextEnd::Pending } else { TextEnd::Abrupt }
    }

    pub(super) fn space_end(&self, at: usize) -> usize {
        scan::space_end(self.text.as_bytes(), at)
    }

    /// Where a body starts after a marker, past white space and any opening fence.
    fn body_start(&self, at: usize) -> usize {
        let at = self.space_end(at);
        Fence::at(self.text, at)
            .filter(|fence| fence.holds_json())
            .map_or(at, |fence| self.space_end(fence.end))
    }

    /// The marker at `at` that ends a call in a row's dialect.
    pub(super) fn closer_at(&self, row: &Row, at: usize) -> Result<Found, Miss> {
        let find = |forms: &super::forms::Forms| forms.find_at(self.text, at, self.is_pending, None);
        find(&row.close).or_else(|miss| {
            if miss == Miss::Partial && self.is_pending {
                Err(miss)
            } else {
                find(&row.section_close).map_err(|other| other.max(miss))
            }
        })
    }

    pub(super) fn suits(&self, row: &Row, opener: &Found) -> Suits {
        let at = self.body_start(opener.end);
        let rest = &self.text[at..];
        let judge = |found: Result<Found, Miss>| match found {
            Ok(_) => Suits::Native,
            Err(Miss::Partial) => Suits::Unknown,
            Err(Miss::No) => Suits::Not,
        };
        let is_object = rest.starts_with(['{', '｛']);
        match &row.dialect.body {
            _ if "```json".starts_with(rest) => Suits::Unknown,
            Body::Envelope { .. } => {
                let first = rest.strip_prefix('[').map_or(rest, str::trim_ascii_start);
                if first.starts_with(['{', '｛']) || first.starts_with("\"name\"") {
                    Suits::Native
                } else {
                    python::suits(rest).min(Suits::Foreign)
                }
            }
            Body::Python => python::suits(rest),
            Body::Object { .. } if is_object => Suits::Native,
            Body::Object { string_token: Some(_) }
                if rest.starts_with('(') && opener.likeness == Likeness::Exact =>
            {
                Suits::Native
            }
            Body::Object { .. } if rest.starts_with("\"{") || rest.starts_with("({") => Suits::Foreign,
            Body::Object { .. } => judge(self.closer_at(row, at)).min(Suits::Foreign),
            Body::Tagged { .. } if is_object => Suits::Foreign,
            Body::Tagged { .. } => {
                let after_name = self.fused_key(row, opener).unwrap_or(at);
                judge(row.value_open.find_at(self.text, after_name, self.is_pending, None))
                    .max(judge(self.closer_at(row, at)))
            }
        }
    }

    /// Reads the body after the marker at `start`. There is nothing where it turns out to be no call.
    pub(super) fn read_body(
        &self,
        row: usize,
        start: usize,
        opener: &Found,
    ) -> Result<Option<Sighting<'a, 'c>>> {
        let at = self.body_start(opener.end);
        let mut sighting = match &self.row(row).dialect.body {
            // Llama's built-in tools are called in Python after the same token.
            Body::Envelope { .. } if python::suits(&self.text[at..]) == Suits::Native => {
                self.read_python(row, at)?
            }
            Body::Envelope { .. } => self.read_envelopes(Some(row), at)?,
            Body::Python => self.read_python(row, at)?,
            Body::Tagged { .. } if !self.text[at..].starts_with(['{', '｛']) => {
                Some(self.read_tagged(row, opener)?)
            }
            _ => Some(self.read_object(row, opener, at)?),
        };
        if let Some(first) = sighting.as_mut().and_then(|sighting| sighting.attempts.first_mut()) {
            first.span.start = start;
            if opener.likeness == Likeness::Loose {
                first.mended = Some(start..opener.end);
            }
        }
        Ok(sighting)
    }

    /// A sighting of one attempt, whose marker gives its name.
    pub(super) fn single(
        &self,
        row: usize,
        opener: &Found,
        end: usize,
        arguments: Result<Arguments<'a, 'c>, Flaw>,
    ) -> Sighting<'a, 'c> {
        let slot =
            |span: &Range<usize>| Some(self.text[span.clone()].to_owned()).filter(|text| !text.is_empty());
        let name = slot(&opener.name);
        let id = slot(&opener.id).or_else(|| {
            let index = self.text[opener.index.clone()].parse().ok()?;
            Some(super::ids::derive(Some(&self.row(row).dialect), 0, &self.tool(name.as_ref()?)?.name, index))
        });
        Sighting {
            attempts: vec![Attempt { row, span: opener.end..end, name, id, mended: None, arguments }],
            end,
        }
    }

    /// Where an attempt that cannot be read ends: at its closing marker, or with the text.
    pub(super) fn end_of_broken(&self, row: &Row, from: usize) -> usize {
        let firsts: Vec<_> = row.close.first_bytes().chain(row.section_close.first_bytes()).collect();
        let mut starts = (from..self.text.len()).filter(|&at| firsts.contains(&self.text.as_bytes()[at]));
        let end = starts.find(|&at| self.closer_at(row, at).is_ok()).unwrap_or(self.text.len());
        self.budget.spend(end.saturating_sub(from));
        end
    }
}
