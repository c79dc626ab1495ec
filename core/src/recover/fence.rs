//! Markdown code fences.

/// A run of three or more backticks or tildes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Fence<'a> {
    /// The run itself.
    pub(crate) marker: &'a str,
    /// The language that it names, if any.
    pub(crate) info: &'a str,
    /// The offset after both.
    pub(crate) end: usize,
}

impl<'a> Fence<'a> {
    pub(crate) fn at(text: &'a str, at: usize) -> Option<Self> {
        let rest = &text[at..];
        let mark = rest.chars().next().filter(|_| rest.starts_with("```") || rest.starts_with("~~~"))?;
        let (marker, after) = rest.split_at(rest.len() - rest.trim_start_matches(mark).len());
        let padded = after.strip_prefix(' ').unwrap_or(after);
        let after_info = padded.trim_start_matches(|c: char| c.is_ascii_alphanumeric() || "_+-".contains(c));
        let info = &padded[..padded.len() - after_info.len()];
        // A word with more behind it is prose after a closing fence, or the content of a one-line block.
        let is_info = info.starts_with(char::is_alphabetic)
            && after_info
                .trim_start_matches([' ', '\r'])
                .chars()
                .next()
                .is_none_or(|next| "\n{[\":".contains(next));
        Some(if is_info {
            Self { marker, info, end: text.len() - after_info.len() }
        } else {
            Self { marker, info: "", end: at + marker.len() }
        })
    }

    pub(crate) fn closes(&self, opener: &Fence<'_>) -> bool {
        self.info.is_empty() && self.marker.starts_with(opener.marker)
    }

    /// Whether the fence says that it holds JSON, or says nothing.
    pub(crate) fn holds_json(&self) -> bool {
        self.info.is_empty() || self.info.as_bytes().windows(4).any(|part| part.eq_ignore_ascii_case(b"json"))
    }

    /// The fence that closes this one at the start of a line, from `from` on, and where it starts.
    pub(crate) fn closer(&self, text: &'a str, from: usize) -> Option<(usize, Self)> {
        let starts = memchr::memmem::find_iter(&text.as_bytes()[from..], self.marker).map(|at| from + at);
        starts
            .filter(|&at| starts_line(text, at))
            .find_map(|at| Some((at, Self::at(text, at).filter(|fence| fence.closes(self))?)))
    }
}

/// Whether nothing but indentation stands before `at` on its line.
pub(crate) fn starts_line(text: &str, at: usize) -> bool {
    text[..at].trim_end_matches([' ', '\t', '\u{feff}']).bytes().next_back().is_none_or(|last| last == b'\n')
}
