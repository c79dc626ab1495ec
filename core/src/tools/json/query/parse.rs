//! The grammar and the type rules of RFC 9535.

use super::syntax::{Comparison, Operand, Query, Segment, Selector, Test};
use crate::json::{Document, scan, string};
use crate::limits::MAX_QUERY_DEPTH;
use crate::tools::registry::utf16_len;
use crate::{Error, ErrorCode, Result};

/// What was expected. The parser's offset says where.
type Parsed<T> = Result<T, &'static str>;

pub(super) fn parse(path: &str) -> Result<Query> {
    let mut parser = Parser { path, at: 0, depth: 0 };
    parser.whole_query().map_err(|expected| {
        let position = utf16_len(&path.as_bytes()[..parser.at]);
        let message = format!("path is not JSONPath (RFC 9535): expected {expected} at position {position}");
        Error::new(ErrorCode::UnsupportedOption, message)
            .with_text("option", "path")
            .with_number("position", position)
    })
}

/// The length of the name that `text` starts with, as it may follow a dot.
pub(super) fn shorthand_len(text: &str) -> usize {
    let in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    if text.starts_with(|c: char| c.is_ascii_digit()) { 0 } else { text.bytes().take_while(in_name).count() }
}

/// An expression whose use is not known yet.
enum Primary {
    Query(Query),
    Operand(Operand),
    Test(Test),
}

impl Primary {
    fn into_operand(self) -> Parsed<Operand> {
        match self {
            Self::Query(query) if query.is_singular() => Ok(Operand::Only(query)),
            Self::Operand(operand) => Ok(operand),
            _ => Err("a literal, a query of names and indexes alone, or length, count or value, ending"),
        }
    }

    fn into_test(self) -> Parsed<Test> {
        match self {
            Self::Query(query) => Ok(Test::Exists(query)),
            Self::Test(test) => Ok(test),
            Self::Operand(_) => Err("a comparison: ==, !=, <, <=, > or >="),
        }
    }

    fn into_query(self) -> Parsed<Query> {
        if let Self::Query(query) = self { Ok(query) } else { Err("a query as the argument ending") }
    }
}

struct Parser<'a> {
    path: &'a str,
    at: usize,
    depth: usize,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.path[self.at..]
    }

    fn eat(&mut self, token: &str) -> bool {
        let found = self.rest().starts_with(token);
        self.at += if found { token.len() } else { 0 };
        found
    }

    fn skip_space(&mut self) {
        self.at = scan::space_end(self.path.as_bytes(), self.at);
    }

    /// Takes a token and the blanks around it.
    fn eat_spaced(&mut self, token: &str) -> bool {
        self.skip_space();
        let found = self.eat(token);
        self.skip_space();
        found
    }

    fn close(&mut self, closer: &str, expected: &'static str) -> Parsed<()> {
        self.skip_space();
        self.eat(closer).then_some(()).ok_or(expected)
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.depth == MAX_QUERY_DEPTH {
            return Err("less nesting");
        }
        self.depth += 1;
        self.skip_space();
        parse(self).inspect(|_| self.depth -= 1)
    }

    fn whole_query(&mut self) -> Parsed<Query> {
        self.eat("$").then_some(()).ok_or("'$'")?;
        let query = self.query(Some(0))?;
        if self.rest().is_empty() { Ok(query) } else { Err("'.' or '[', as in $.a['b-c'][0]") }
    }

    /// segments = *(S segment)
    fn query(&mut self, absolute: Option<usize>) -> Parsed<Query> {
        let mut segments = Vec::new();
        loop {
            let end = self.at;
            self.skip_space();
            let descends = self.eat("..");
            let selectors = if self.eat("[") {
                self.bracketed()?
            } else if descends || self.eat(".") {
                vec![self.shorthand()?]
            } else {
                self.at = end;
                return Ok(Query { absolute, segments });
            };
            segments.push(Segment { descends, selectors });
        }
    }

    fn shorthand(&mut self) -> Parsed<Selector> {
        if self.eat("*") {
            return Ok(Selector::Wildcard);
        }
        let name = &self.rest()[..shorthand_len(self.rest())];
        self.at += name.len();
        if name.is_empty() { Err("a name or '*'") } else { Ok(Selector::Name(name.into())) }
    }

    /// bracketed-selection = "[" S selector *(S "," S selector) S "]"
    fn bracketed(&mut self) -> Parsed<Vec<Selector>> {
        self.skip_space();
        let selectors = self.separated(",", Self::selector)?;
        self.close("]", "',' or ']'").map(|()| selectors)
    }

    fn separated<T>(&mut self, separator: &str, item: fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.eat_spaced(separator) {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn selector(&mut self) -> Parsed<Selector> {
        if let Some(name) = self.string()? {
            return Ok(Selector::Name(name));
        }
        if self.eat("*") {
            return Ok(Selector::Wildcard);
        }
        if self.eat("?") {
            return self.nested(Self::disjunction).map(Selector::Filter);
        }
        let start = self.integer()?;
        if !self.eat_spaced(":") {
            return start.map(Selector::Index).ok_or("a quoted name, an index, a slice, '*' or '?'");
        }
        let end = self.integer()?;
        let step = if self.eat_spaced(":") { self.integer()? } else { None };
        Ok(Selector::Slice { start, end, step: step.unwrap_or(1) })
    }

    /// int = "0" / (["-"] DIGIT1 *DIGIT), within the integers that a double holds
    fn integer(&mut self) -> Parsed<Option<i64>> {
        let start = self.at;
        let end = scan::digits_end(self.path.as_bytes(), start + usize::from(self.rest().starts_with('-')));
        let text = &self.path[start..end];
        if text.is_empty() {
            return Ok(None);
        }
        let number =
            text.parse::<i64>().ok().filter(|it| it.unsigned_abs() < 1 << 53 && it.to_string() == text);
        number.inspect(|_| self.at = end).map(Some).ok_or("an integer below 2^53 without leading zeros")
    }

    fn string(&mut self) -> Parsed<Option<String>> {
        let Some(quote) = self.rest().chars().next().filter(|c| matches!(c, '"' | '\'')) else {
            return Ok(None);
        };
        self.at += 1;
        let mut text = String::new();
        loop {
            let mut next = self.rest().chars();
            let (c, len) = match (next.next(), next.next()) {
                (Some('\\'), Some(escaped @ ('"' | '\''))) => (Some(escaped).filter(|&c| c == quote), 2),
                (Some('\\'), _) => match scan::escape_len(self.path.as_bytes(), self.at) {
                    Some(_) => string::decode_escape(self.rest()),
                    None => (None, 0),
                },
                (Some(c), _) if c == quote => break,
                (Some(c @ ' '..), _) => (Some(c), c.len_utf8()),
                _ => return Err("a closing quote"),
            };
            text.push(c.ok_or(r"a valid escape; a backslash itself is \\")?);
            self.at += len;
        }
        self.at += 1;
        Ok(Some(text))
    }

    fn disjunction(&mut self) -> Parsed<Test> {
        self.separated("||", |parser| parser.separated("&&", Self::basic).map(Test::All)).map(Test::Any)
    }

    /// basic-expr = paren-expr / comparison-expr / test-expr
    fn basic(&mut self) -> Parsed<Test> {
        let negated = self.eat_spaced("!");
        let test = if self.eat("(") {
            let inner = self.nested(Self::disjunction)?;
            self.close(")", "')'").map(|()| inner)?
        } else {
            let left = self.primary()?;
            match if negated { None } else { self.comparison() } {
                Some(comparison) => Test::Compare(
                    Box::new([left.into_operand()?, self.primary()?.into_operand()?]),
                    comparison,
                ),
                None => left.into_test()?,
            }
        };
        Ok(if negated { Test::Not(Box::new(test)) } else { test })
    }

    fn comparison(&mut self) -> Option<Comparison> {
        use Comparison::{Equal, Greater, GreaterOrEqual, Less, LessOrEqual, NotEqual};
        [
            ("==", Equal),
            ("!=", NotEqual),
            ("<=", LessOrEqual),
            (">=", GreaterOrEqual),
            ("<", Less),
            (">", Greater),
        ]
        .into_iter()
        .find_map(|(token, comparison)| self.eat_spaced(token).then_some(comparison))
    }

    fn primary(&mut self) -> Parsed<Primary> {
        let start = self.at;
        if self.eat("$") {
            return self.query(Some(start)).map(Primary::Query);
        }
        if self.eat("@") {
            return self.query(None).map(Primary::Query);
        }
        let mut json = String::new();
        if let Some(text) = self.string()? {
            string::write_quoted(&text, &mut json);
        } else {
            self.at =
                scan::number_end(self.path.as_bytes(), start).unwrap_or(start + shorthand_len(self.rest()));
            let word = &self.path[start..self.at];
            if self.eat("(") {
                return self.nested(|parser| parser.function(word));
            }
            json.push_str(word);
        }
        let literal = Document::parse(&json).map_err(|_| "a query, a literal or a function, ending")?;
        Ok(Primary::Operand(Operand::Literal(Box::new(literal.into_owned()))))
    }

    /// The arguments of a function, and its closing parenthesis.
    fn function(&mut self, name: &str) -> Parsed<Primary> {
        let function = match name {
            "length" => Primary::Operand(Operand::Length(Box::new(self.primary()?.into_operand()?))),
            "count" => Primary::Operand(Operand::Count(self.primary()?.into_query()?)),
            "value" => Primary::Operand(Operand::Only(self.primary()?.into_query()?)),
            "match" | "search" => {
                let text = self.primary()?.into_operand()?;
                self.eat_spaced(",").then_some(()).ok_or("',' and a pattern")?;
                let text_and_pattern = Box::new([text, self.primary()?.into_operand()?]);
                Primary::Test(Test::Matches { text_and_pattern, whole: name == "match" })
            }
            _ => return Err("the function length, count, value, match or search, ending"),
        };
        self.close(")", "')'").map(|()| function)
    }
}
