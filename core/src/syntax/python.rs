//! Python, by Ruff's parser.

use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::{PySourceType, Stmt};
use ruff_python_parser::{Mode, lexer, parse_unchecked_source};

use super::depth::{count_token, too_deep};
use super::{Inspection, Issue, Symbol};
use crate::Result;
use crate::limits::{MAX_CODE_CHAIN, MAX_CODE_DEPTH};

pub(super) fn inspect(code: &str) -> Result<Inspection> {
    check_depth(code)?;
    let parsed = parse_unchecked_source(code, PySourceType::Python);
    let issues =
        parsed.errors().iter().map(|fault| Issue::new(&fault.error, fault.location.into())).collect();
    let mut outline = Outline { symbols: Vec::new(), is_in_class: false };
    outline.visit_body(parsed.suite());
    Ok(Inspection { issues, symbols: outline.symbols, is_partial: false })
}

/// How deep the parser is at some token.
#[derive(Clone, Copy, Default)]
struct Load {
    depth: usize,
    /// The part of it that outlasts a binary operator, as a `lambda` does and a minus sign does not.
    held: usize,
    /// The parser reads `a + b + …` in a loop, but dropping that tree recurses.
    links: usize,
}

impl Load {
    fn deeper(self) -> Self {
        Self { depth: self.depth + 1, held: self.depth + 1, ..self }
    }
}

fn check_depth(code: &str) -> Result<()> {
    use TokenKind::*;
    let (mut lexer, mut tokens, mut yields, mut previous) = (lexer::lex(code, Mode::Module), 0, 0, Newline);
    // For each open bracket, block or `lambda`: what closes it, and the load that its entries start from.
    let (mut levels, mut load) = (Vec::<(TokenKind, Load)>::new(), Load::default());
    loop {
        count_token(&mut tokens)?;
        let kind = lexer.next_token();
        let follows_operand = !previous.is_operator() && !previous.is_keyword() && previous != Newline
            || matches!(previous, Rpar | Rsqb | Rbrace | None | True | False);
        let pairs = [(Lpar, Rpar), (Lsqb, Rsqb), (Lbrace, Rbrace), (Indent, Dedent), (Lambda, Colon)];
        load.links += usize::from(matches!(kind, Dot | Lpar | Lsqb) || kind.as_binary_operator().is_some());
        if let Some((_, closer)) = pairs.into_iter().find(|&(opener, _)| opener == kind) {
            load = load.deeper();
            levels.push((closer, load));
        } else if let Some((_, inner)) = levels.pop_if(|(closer, _)| *closer == kind) {
            let depth = inner.depth - usize::from(kind != Colon);
            load = Load { depth, held: depth, ..inner };
        } else {
            match kind {
                EndOfFile => return Ok(()),
                Comma | Newline => {
                    load = levels.last().map_or_else(Load::default, |&(_, start)| start);
                    yields *= usize::from(kind == Comma);
                }
                Not if follows_operand || previous == Is => {}
                Not if matches!(previous, And | Or) => load.depth += 1,
                // A comma does not end what it holds.
                Yield => yields += 1,
                Plus | Minus | Star | And | Or if follows_operand => load.depth = load.held,
                Star | DoubleStar | Else | ColonEqual | Not | Async => load = load.deeper(),
                Plus | Minus | Tilde | Await => load.depth += 1,
                _ => {}
            }
        }
        if load.depth + yields > MAX_CODE_DEPTH || load.links > MAX_CODE_CHAIN {
            return Err(too_deep());
        }
        previous = kind;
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
