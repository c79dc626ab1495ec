//! Punctuation, and the gaps between values: spaces, commas and comments.

use super::{Reader, TextEnd};
use crate::json::{Kind, scan};
use crate::recover::fence::Fence;
use crate::recover::receipt::Rule;

/// What stands at an offset. Full-width brackets count as their ASCII twins.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token {
    Open(u8),
    Close(u8),
    Quote,
    Other,
    End,
}

/// What lies between two tokens.
#[derive(Clone, Copy, Debug)]
pub(super) struct Gap {
    pub(super) start: usize,
    pub(super) end: usize,
    pub(super) commas: usize,
    /// It holds something that strict JSON does not allow between tokens.
    is_odd: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Filler {
    Space,
    Comma,
    Comment,
}

/// Words by which a comment says that it stands for entries left out.
const ELISION_WORDS: [&str; 9] = [
    "omitted",
    "truncated",
    "and so on",
    "rest of the",
    "remaining items",
    "remaining entries",
    "more items",
    "more entries",
    "省略",
];

impl Reader<'_, '_> {
    #[inline(always)]
    pub(super) fn token(&self, at: usize) -> Token {
        match self.bytes.get(at) {
            Some(b'"' | b'\'') => Token::Quote,
            Some(&byte @ (b'{' | b'[' | b'(')) => Token::Open(byte),
            Some(&byte @ (b'}' | b']' | b')')) => Token::Close(byte),
            Some(b'`' | b'\\' | b'<' | 0x80..) => self.rare_token(at),
            Some(_) => Token::Other,
            None => Token::End,
        }
    }

    fn rare_token(&self, at: usize) -> Token {
        match self.char_at(at) {
            Some('｛') => Token::Open(b'{'),
            Some('［' | '【') => Token::Open(b'['),
            Some('｝') => Token::Close(b'}'),
            Some('］' | '】') => Token::Close(b']'),
            _ if self.quote_at(at).is_some() => Token::Quote,
            _ => Token::Other,
        }
    }

    pub(super) fn char_at(&self, at: usize) -> Option<char> {
        self.text.get(at..)?.chars().next()
    }

    pub(super) fn char_before(&self, at: usize) -> Option<char> {
        self.text.get(..at)?.chars().next_back()
    }

    /// The end of the bracket at `at`.
    #[inline]
    pub(super) fn bracket_end(&self, at: usize) -> usize {
        at + if self.bytes[at].is_ascii() { 1 } else { '｛'.len_utf8() }
    }

    pub(super) fn bracket_before(&self, at: usize) -> std::ops::Range<usize> {
        self.text.floor_char_boundary(at.saturating_sub(1))..at
    }

    /// The end of the colon at `at`, or of what another language has in its place.
    #[inline]
    pub(super) fn colon_end(&self, at: usize) -> Option<usize> {
        let rest = self.bytes.get(at..)?;
        [":", "：", "=>", "="]
            .into_iter()
            .find(|colon| rest.starts_with(colon.as_bytes()))
            .map(|colon| at + colon.len())
    }

    #[inline(always)]
    pub(super) fn gap(&self, start: usize) -> Gap {
        let mut gap = Gap { start, end: scan::space_end(self.bytes, start), commas: 0, is_odd: false };
        if self.bytes.get(gap.end) == Some(&b',') {
            (gap.end, gap.commas) = (scan::space_end(self.bytes, gap.end + 1), 1);
        }
        match self.bytes.get(gap.end) {
            Some(b',' | b';' | b'/' | b'#' | b'\\' | b'<' | b'>' | b'.' | ..0x20 | 0x80..) => self.widen(gap),
            _ => gap,
        }
    }

    fn widen(&self, mut gap: Gap) -> Gap {
        while let Some((filler, end)) = self.filler(gap.end) {
            gap.commas += usize::from(filler == Filler::Comma);
            gap.is_odd = true;
            self.budget.spend(1);
            gap.end = scan::space_end(self.bytes, end);
        }
        self.budget.spend((gap.end - gap.start) / 8);
        gap
    }

    fn filler(&self, at: usize) -> Option<(Filler, usize)> {
        let rest = &self.text[at..];
        let first = rest.chars().next()?;
        let until = |end: &str, skip: usize| {
            rest[skip..].find(end).map_or(rest.len(), |found| skip + found + end.len())
        };
        let (filler, len) = match first {
            ',' | ';' | '，' | '、' | '；' => (Filler::Comma, first.len_utf8()),
            '.' | '。'
                if rest[first.len_utf8()..].trim_ascii_start().starts_with('"')
                    && self.text[..at].ends_with('"') =>
            {
                (Filler::Comma, first.len_utf8())
            }
            '\\' if rest[1..].starts_with(['n', 'r', 't']) => (Filler::Space, 2),
            '/' if rest.starts_with("/*") => (Filler::Comment, until("*/", 2)),
            '<' if rest.starts_with("<!--") => (Filler::Comment, until("-->", 4)),
            '/' if rest.starts_with("//") => (Filler::Comment, line_comment_len(rest)),
            // A Markdown quotation.
            '>' if self.bytes[..at].iter().rev().take(32).find(|byte| !b" >".contains(byte))
                == Some(&b'\n') =>
            {
                (Filler::Space, 1)
            }
            '#' if !is_tag(rest) => (Filler::Comment, line_comment_len(rest)),
            '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' => (Filler::Space, first.len_utf8()),
            _ if first.is_whitespace() => (Filler::Space, first.len_utf8()),
            _ => return None,
        };
        Some((filler, at + len))
    }

    /// Moves past a gap in which `commas` were due, and notes what was odd about it.
    #[inline(always)]
    pub(super) fn pass_gap(&mut self, gap: Gap, commas: usize) {
        if gap.is_odd || gap.commas != commas {
            self.note_gap(gap, commas);
        }
        self.state.at = gap.end;
    }

    fn note_gap(&mut self, gap: Gap, mut commas_due: usize) {
        let mut at = scan::space_end(self.bytes, gap.start);
        while at < gap.end
            && let Some((filler, end)) = self.filler(at)
        {
            match filler {
                Filler::Comma if commas_due == 0 => self.log.note(Rule::ExtraComma, at..end),
                Filler::Comma if self.bytes[at] == b',' => {}
                Filler::Comma | Filler::Space => self.log.note(Rule::Punctuation, at..end),
                Filler::Comment if stands_for_entries(&self.text[at..end]) => self.elide(at..end),
                Filler::Comment => self.log.note(Rule::Comment, at..end),
            }
            self.state.has_escaped_spaces |= self.bytes[at] == b'\\';
            commas_due = commas_due.saturating_sub(usize::from(filler == Filler::Comma));
            at = scan::space_end(self.bytes, end);
        }
        if commas_due > 0 {
            self.log.note(Rule::MissingComma, gap.start..gap.start);
        }
    }

    pub(super) fn has_line_break(&self, gap: Gap) -> bool {
        self.bytes[gap.start..gap.end].contains(&b'\n')
    }

    /// Whether a gap holds the two characters `\n`, in a text that has had none between its tokens so far.
    /// Then it is not between tokens at all, but inside a string.
    pub(super) fn has_escaped_space(&self, gap: Gap) -> bool {
        gap.is_odd
            && !self.state.has_escaped_spaces
            && self.text[gap.start..gap.end].trim_start_matches([',', ';', ' ']).starts_with('\\')
    }

    /// The end of the `...` at `at`, with any words that follow it, as in `... 40 more`.
    pub(super) fn ellipsis_end(&self, at: usize) -> Option<usize> {
        let rest = &self.text[at..];
        let is_ellipsis = rest.starts_with("..") && !rest.starts_with("../") || rest.starts_with(['…', '⋯']);
        let is_etc = rest.strip_prefix("etc").is_some_and(|after| after.starts_with(['.', ']', '}', '\n']));
        (is_ellipsis || is_etc || rest.starts_with("and so on"))
            .then(|| at + rest.find([',', ']', '}', '\n', '"', '{', '[']).unwrap_or(rest.len()))
    }

    /// Whether what follows a gap shows that the JSON is over, on purpose or by starting afresh.
    pub(super) fn ending_at(&self, gap: Gap) -> Option<TextEnd> {
        let rest = &self.text[gap.end..];
        if let Some(fence) = Fence::at(self.text, gap.end) {
            return Some(if fence.info.is_empty() { TextEnd::Deliberate } else { TextEnd::Abrupt });
        }
        if rest.starts_with('<') {
            return Some(closing_marker_len(rest).map_or(TextEnd::Abrupt, |_| TextEnd::Deliberate))
                .filter(|&end| end == TextEnd::Deliberate || self.first_lone_closer(gap.end).is_none());
        }
        let says_cut_off = || {
            let line = rest.lines().next().unwrap_or_default().to_lowercase();
            ["truncat", "cut off", "continu", "omitted", "截断", "省略"]
                .iter()
                .any(|word| line.contains(word))
        };
        self.is_prose(gap)
            .then(|| if says_cut_off() || self.is_pending() { TextEnd::Abrupt } else { TextEnd::Deliberate })
    }

    /// Whether a sentence starts after the gap, at the margin, with no more JSON behind it.
    fn is_prose(&self, gap: Gap) -> bool {
        if self.char_before(gap.end) != Some('\n') {
            return false;
        }
        let line = self.text[gap.end..].lines().next().unwrap_or_default().trim_end();
        let could_be_entry = match self.state.frames.last() {
            Some(frame) if frame.kind == Kind::Array => {
                !self.state.has_quotes && !line.ends_with(['.', '!', '?', '。'])
            }
            _ => self.state.has_bare_keys && line.contains([':', '：', '=']),
        };
        let reads_as_sentence = line.contains(' ') || line.ends_with(['.', '!', '?', '。', '！', '？']);
        line.starts_with(|first: char| first == '*' || first.is_alphabetic() && !first.is_lowercase())
            && reads_as_sentence
            && !could_be_entry
            && !line.contains("\":")
            && self.first_lone_closer(gap.end).is_none()
    }

    /// The first bracket that the text from `at` on closes without having opened it.
    pub(super) fn first_lone_closer(&self, at: usize) -> Option<u8> {
        let mut depth = 0_usize;
        let found = self.bytes[at..].iter().position(|byte| {
            depth += usize::from(matches!(byte, b'{' | b'['));
            matches!(byte, b'}' | b']') && depth.checked_sub(1).map(|less| depth = less).is_none()
        });
        self.budget.spend(found.unwrap_or(self.bytes.len() - at) / 4);
        found.map(|offset| self.bytes[at + offset])
    }
}

/// A letter or a digit. Chinese and the usual quotes are tested first, since Unicode's tables are slow to search.
#[inline]
pub(super) fn is_word_character(character: char) -> bool {
    match character {
        '\u{4e00}'..='\u{9fff}' => true,
        '\u{2000}'..='\u{206f}' => false,
        _ => character.is_alphanumeric(),
    }
}

/// A line comment ends at the line's end. On a last line it leaves the closing brackets that follow it.
fn line_comment_len(rest: &str) -> usize {
    match rest.find('\n') {
        Some(line_end) => line_end,
        None if memchr::memchr2(b'{', b'[', rest.as_bytes()).is_some() => rest.len(),
        None => rest.trim_end_matches(['}', ']', ' ']).len(),
    }
}

/// Whether `#` starts a value, such as `#fff,` or `#general}`, rather than a comment.
fn is_tag(rest: &str) -> bool {
    let after = rest[1..].trim_start_matches(|c: char| c.is_alphanumeric() || c == '-' || c == '_');
    after.len() + 1 < rest.len() && after.starts_with([',', '}', ']', '"', '\''])
}

fn stands_for_entries(comment: &str) -> bool {
    let words = comment.trim_start_matches(['/', '*', '#', '<', '!', '-', ' ']);
    let says = |word: &&str| {
        words.as_bytes().windows(word.len()).any(|part| part.eq_ignore_ascii_case(word.as_bytes()))
    };
    ["more", "rest", "todo rest", "others"]
        .iter()
        .any(|word| words.trim_end_matches([' ', '*', '/', '.', '\r']).eq_ignore_ascii_case(word))
        || words.starts_with("...")
        || words.starts_with('…')
        || words.starts_with("etc")
        || words.len() < 80 && ELISION_WORDS.iter().any(says)
}

/// The length of the closing tag or end-of-turn token that `text` starts with, such as `</tool_call>`.
pub(crate) fn closing_marker_len(text: &str) -> Option<usize> {
    let inner = text.strip_prefix('<')?;
    let end = inner.bytes().take(64).position(|byte| matches!(byte, b'>' | b'<' | b'\n'))?;
    let name = &inner[..end];
    let is_token = name.ends_with(['|', '｜']) || name.starts_with("end_");
    let opens =
        || ["begin", "start", "START", "open", "python_tag", "sep"].iter().any(|word| name.contains(word));
    (inner.as_bytes()[end] == b'>' && (name.starts_with('/') || is_token && !opens() && name != "|\"|"))
        .then_some(end + 2)
}
