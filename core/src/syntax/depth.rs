//! Estimating from tokens what a parser would need, since running out of stack or memory cannot be caught.

use crate::limits::{MAX_CODE_DEPTH, MAX_CODE_TOKENS};
use crate::{Error, ErrorCode, Result};

/// A bracket takes about as much stack as this many operators that nest.
const OPERATORS_PER_LEVEL: usize = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    Open,
    Close,
    /// A `<` that may open type arguments or a tag, or may just compare.
    OpenAngle,
    CloseAngle,
    Comma,
    Semicolon,
    /// A name or a literal.
    Operand,
    /// A keyword that holds what follows it, and may start a statement.
    Keyword,
    /// An operator that holds what follows it, or `else`.
    Nesting,
    /// Anything that parsers read in a loop.
    Flat,
}

#[derive(Default)]
pub(super) struct Gauge {
    /// For each open level: the load outside it, and whether it is an angle.
    levels: Vec<(usize, bool)>,
    load: usize,
    tokens: usize,
    /// Whether a statement could end here.
    pub follows_operand: bool,
}

impl Gauge {
    pub fn feed(&mut self, token: Token) -> Result<()> {
        count_token(&mut self.tokens)?;
        match token {
            Token::Open | Token::OpenAngle => {
                self.levels.push((self.load, token == Token::OpenAngle));
                self.load += OPERATORS_PER_LEVEL;
            }
            Token::Close => {
                while self.leave_angle() {}
                self.load = self.levels.pop().map_or(0, |(outside, _)| outside);
            }
            Token::CloseAngle => _ = self.leave_angle(),
            Token::Semicolon => while self.leave_angle() {},
            Token::Comma => self.start_afresh(),
            Token::Operand | Token::Keyword if self.follows_operand => self.start_afresh(),
            _ => {}
        }
        self.load += usize::from(matches!(token, Token::Keyword | Token::Nesting));
        self.follows_operand = matches!(token, Token::Close | Token::Semicolon | Token::Operand);
        if self.load > MAX_CODE_DEPTH * OPERATORS_PER_LEVEL { Err(too_deep()) } else { Ok(()) }
    }

    fn leave_angle(&mut self) -> bool {
        self.levels.pop_if(|(_, is_angle)| *is_angle).map(|(outside, _)| self.load = outside).is_some()
    }

    fn start_afresh(&mut self) {
        self.load = self.levels.last().map_or(0, |(outside, _)| outside + OPERATORS_PER_LEVEL);
    }
}

pub(super) fn count_token(tokens: &mut usize) -> Result<()> {
    *tokens += 1;
    if *tokens <= MAX_CODE_TOKENS {
        return Ok(());
    }
    Err(Error::new(
        ErrorCode::WorkLimit,
        format!("the code has more tokens than the limit of {MAX_CODE_TOKENS}"),
    ))
}

pub(super) fn too_deep() -> Error {
    Error::new(
        ErrorCode::NestingTooDeep,
        format!("the code nests deeper than the limit of {MAX_CODE_DEPTH} levels"),
    )
}
