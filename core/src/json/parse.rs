//! The strict parser: RFC 8259, and nothing else.

use std::fmt;

use super::{Document, Kind, NodeId, scan};
use crate::limits::{self, MAX_DEPTH};
use crate::{Error, Position, Problem};

/// Why a text is not JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum SyntaxError {
    /// The text breaks the grammar.
    Malformed {
        /// What was expected and what was found.
        message: String,
        /// Where.
        position: Position,
    },
    /// The text is too long or nests too deeply to be read.
    Limit(Error),
}

impl SyntaxError {
    /// Malformed text is a problem to report; a passed limit is an error.
    pub(crate) fn into_problem(self) -> Result<Problem, Error> {
        match self {
            Self::Malformed { message, position } => {
                Ok(Problem { position: Some(position), ..Problem::new("syntax", message) })
            }
            Self::Limit(error) => Err(error),
        }
    }
}

impl fmt::Display for SyntaxError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed { message, position } => {
                write!(f, "{message} (line {}, column {})", position.line, position.column)
            }
            Self::Limit(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SyntaxError {}

impl<'a> Document<'a> {
    /// Parses strict JSON. A byte-order mark in front, as Windows editors save one, is passed over.
    pub fn parse(text: &'a str) -> Result<Self, SyntaxError> {
        limits::check_input_size(text.len()).map_err(SyntaxError::Limit)?;
        let at = text.len() - text.strip_prefix('\u{feff}').unwrap_or(text).len();
        let mut parser = Parser { bytes: text.as_bytes(), at, document: Document::over(text) };
        let root = parser.whole_text().map_err(|fault| fault.explain(text, parser.at))?;
        parser.document.set_root(root);
        Ok(parser.document)
    }

    /// Parses the value that starts at `at`, whatever follows it, if it is strict JSON. If not, the error
    /// is the offset where it stops being so.
    #[inline]
    pub(crate) fn parse_at(text: &'a str, at: usize) -> Result<Self, usize> {
        let mut parser = Parser { bytes: text.as_bytes(), at, document: Document::over(text) };
        let root = parser.value(0).map_err(|_| parser.at)?;
        parser.document.set_root(root);
        Ok(parser.document)
    }
}

/// Small, so that the happy path stays quick. The parser's offset says where it happened.
#[derive(Clone, Copy)]
enum Fault {
    Value,
    Key,
    Colon,
    CommaOrBracket,
    CommaOrBrace,
    Digit,
    Escape,
    Quote,
    End,
    TooDeep,
}

impl Fault {
    #[cold]
    fn explain(self, text: &str, at: usize) -> SyntaxError {
        let expected = match self {
            Self::Value => "a value",
            Self::Key => "a key in double quotes",
            Self::Colon => "':'",
            Self::CommaOrBracket => "',' or ']'",
            Self::CommaOrBrace => "',' or '}'",
            Self::Digit => "a digit",
            Self::Escape => r#"one of "\/bfnrt, or u and four hex digits, after the backslash"#,
            Self::Quote => "a closing quote or an escape",
            Self::End => "the end of the text",
            Self::TooDeep => return SyntaxError::Limit(limits::too_deep()),
        };
        let message = match text[at..].chars().next() {
            None => format!("expected {expected}, found the end of the text"),
            Some(found) if found.is_control() || found.is_whitespace() => {
                format!("expected {expected}, found U+{:04X}", found as u32)
            }
            Some(found) => format!("expected {expected}, found '{found}'"),
        };
        SyntaxError::Malformed { message, position: Position::of(text, at) }
    }
}

struct Parser<'a> {
    bytes: &'a [u8],
    at: usize,
    document: Document<'a>,
}

impl Parser<'_> {
    fn whole_text(&mut self) -> Result<NodeId, Fault> {
        let root = self.value(0)?;
        self.peek().map_or(Ok(root), |_| Err(Fault::End))
    }

    /// The next byte that is not white space.
    #[inline]
    fn peek(&mut self) -> Option<u8> {
        self.at = scan::space_end(self.bytes, self.at);
        self.bytes.get(self.at).copied()
    }

    #[inline]
    fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    #[inline(always)]
    fn value(&mut self, depth: usize) -> Result<NodeId, Fault> {
        match self.peek() {
            Some(b'"') => self.string(),
            Some(b'-' | b'0'..=b'9') => self.number(),
            Some(b'{') => self.container(Kind::Object, depth + 1),
            Some(b'[') => self.container(Kind::Array, depth + 1),
            Some(b't') => self.literal(b"true", Kind::Boolean),
            Some(b'f') => self.literal(b"false", Kind::Boolean),
            Some(b'n') => self.literal(b"null", Kind::Null),
            _ => Err(Fault::Value),
        }
    }

    fn container(&mut self, kind: Kind, depth: usize) -> Result<NodeId, Fault> {
        if depth > MAX_DEPTH {
            return Err(Fault::TooDeep);
        }
        let (closer, unclosed) =
            if kind == Kind::Object { (b'}', Fault::CommaOrBrace) } else { (b']', Fault::CommaOrBracket) };
        let container = self.document.add(kind, self.at..self.at);
        let mut children = self.document.refill(container);
        self.at += 1;
        let mut more = !self.eat(closer);
        while more {
            if kind == Kind::Object {
                let key = self.key()?;
                self.document.attach(&mut children, key);
            }
            let value = self.value(depth)?;
            self.document.attach(&mut children, value);
            more = self.eat(b',');
            if !more && !self.eat(closer) {
                return Err(unclosed);
            }
        }
        self.document.set_end(container, self.at);
        Ok(container)
    }

    #[inline(always)]
    fn key(&mut self) -> Result<NodeId, Fault> {
        if self.peek() != Some(b'"') {
            return Err(Fault::Key);
        }
        let key = self.string()?;
        if self.eat(b':') { Ok(key) } else { Err(Fault::Colon) }
    }

    #[inline(always)]
    fn string(&mut self) -> Result<NodeId, Fault> {
        let start = self.at;
        let mut escaped = false;
        self.at += 1;
        loop {
            self.at = scan::plain_end(self.bytes, self.at);
            match self.bytes.get(self.at) {
                Some(b'"') => break,
                Some(b'\\') => escaped = true,
                _ => return Err(Fault::Quote),
            }
            let len = scan::escape_len(self.bytes, self.at);
            self.at += len.unwrap_or(1);
            len.ok_or(Fault::Escape)?;
        }
        self.at += 1;
        Ok(self.document.add_string(start..self.at, 1, escaped))
    }

    #[inline(always)]
    fn number(&mut self) -> Result<NodeId, Fault> {
        let start = self.at;
        let end = scan::number_end(self.bytes, start);
        self.at = end.unwrap_or_else(|missing_digit| missing_digit);
        end.map(|end| self.document.add(Kind::Number, start..end)).map_err(|_| Fault::Digit)
    }

    #[inline(always)]
    fn literal(&mut self, word: &[u8], kind: Kind) -> Result<NodeId, Fault> {
        if !self.bytes[self.at..].starts_with(word) {
            return Err(Fault::Value);
        }
        self.at += word.len();
        Ok(self.document.add(kind, self.at - word.len()..self.at))
    }
}
