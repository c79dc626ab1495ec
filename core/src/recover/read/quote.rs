//! The kinds of quote that a string can stand between.

use super::Reader;

/// How a string is delimited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Quote {
    /// One mark at each end.
    Mark(Marks),
    /// `"""` or `'''`.
    Triple(&'static str),
    /// `\"`: the text was escaped once too often.
    Escaped,
    /// The setting's token, with no escapes inside.
    Raw,
}

/// The marks that can close a string, given the one that opened it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Marks {
    pub(super) opener: char,
    closers: &'static [char],
}

const DOUBLE_MARKS: &[char] = &['"', '”', '“'];

impl Marks {
    pub(super) fn opened_by(opener: char) -> Option<Self> {
        let closers: &[char] = match opener {
            '"' => &['"'],
            '\'' => &['\''],
            '`' => &['`'],
            '“' | '”' | '„' => DOUBLE_MARKS,
            '‘' | '’' => &['\'', '‘', '’'],
            '＂' => &['"', '＂'],
            '＇' => &['＇'],
            '「' => &['「', '」'],
            '『' => &['『', '』'],
            '«' => &['«', '»'],
            _ => return None,
        };
        Some(Self { opener, closers })
    }

    pub(super) fn closes(self, mark: char) -> bool {
        self.closers.contains(&mark)
    }

    /// The first byte of the closing marks other than `"`, which the scan stops at anyway.
    pub(super) fn lead_byte(self) -> u8 {
        self.closers[self.closers.len() - 1].encode_utf8(&mut [0; 4]).as_bytes()[0]
    }

    /// Whether an apostrophe looks like these marks.
    pub(super) fn are_single(self) -> bool {
        self.closes('\'')
    }
}

/// Whether a character can end a string that another kind of quote began.
pub(super) fn is_closing_mark(mark: char) -> bool {
    matches!(mark, '"' | '\'' | '”' | '“' | '’' | '＂' | '`')
}

impl Reader<'_, '_> {
    /// The quote that opens at `at`, and its length.
    pub(super) fn quote_at(&self, at: usize) -> Option<(Quote, usize)> {
        let rest = self.text.get(at..)?;
        if let Some(token) = self.setting.raw_quote.filter(|token| rest.starts_with(token)) {
            return Some((Quote::Raw, token.len()));
        }
        if let Some(triple) = ["\"\"\"", "'''"].into_iter().find(|triple| rest.starts_with(triple)) {
            return Some((Quote::Triple(triple), triple.len()));
        }
        if rest.starts_with("\\\"") {
            return Some((Quote::Escaped, 2));
        }
        let marks = Marks::opened_by(rest.chars().next()?).filter(|_| !rest.starts_with("```"))?;
        Some((Quote::Mark(marks), marks.opener.len_utf8()))
    }
}
