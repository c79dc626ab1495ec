//! Python, by Ruff's parser.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{PySourceType, Stmt};
use ruff_python_parser::{Mode, ParseErrorType, lexer, parse_unchecked_source};

use super::depth::{count_token, too_deep};
use super::{Inspection, Issue, Symbol};
use crate::Result;
use crate::limits::{MAX_CODE_CHAIN, MAX_CODE_DEPTH};

pub(super) fn inspect(code: &str) -> Result<Inspection> {
    check_chains(code)?;
    let parsed = parse_unchecked_source(code, PySourceType::Python);
    if parsed.errors().iter().any(|fault| matches!(fault.error, ParseErrorType::RecursionLimitExceeded)) {
        return Err(too_deep());
    }
    let issues =
        parsed.errors().iter().map(|fault| Issue::new(&fault.error, fault.location.into())).collect();
    let mut outline = Outline { symbols: Vec::new(), is_in_class: false };
    outline.visit_body(parsed.suite());
    Ok(Inspection { issues, symbols: outline.symbols, is_partial: false })
}

/// The parser bounds its own recursion. But it reads `a + b + …` in a loop, and dropping that tree recurses.
fn check_chains(code: &str) -> Result<()> {
    let (mut lexer, mut outside, mut links) = (lexer::lex(code, Mode::Module), Vec::new(), 0);
    let mut tokens = 0;
    loop {
        count_token(&mut tokens)?;
        match lexer.next_token() {
            TokenKind::EndOfFile => return Ok(()),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                links += 1;
                outside.push(links);
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => links = outside.pop().unwrap_or(links),
            TokenKind::Comma | TokenKind::Newline => {
                links = outside.last().copied().unwrap_or(0);
            }
            kind => links += usize::from(kind == TokenKind::Dot || kind.as_binary_operator().is_some()),
        }
        if links > MAX_CODE_CHAIN || outside.len() > MAX_CODE_DEPTH {
            return Err(too_deep());
        }
    }
}

struct Outline {
    symbols: Vec<Symbol>,
    is_in_class: bool,
}

impl<'a> StatementVisitor<'a> for Outline {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        let (name, kind, range) = match statement {
            Stmt::FunctionDef(it) => {
                (&it.name, if self.is_in_class { "method" } else { "function" }, it.range)
            }
            Stmt::ClassDef(it) => (&it.name, "class", it.range),
            _ => return walk_stmt(self, statement),
        };
        self.symbols.push(Symbol { name: name.as_str().into(), kind, range: range.into() });
        let was_in_class = std::mem::replace(&mut self.is_in_class, kind == "class");
        walk_stmt(self, statement);
        self.is_in_class = was_in_class;
    }
}
