//! Rust, by rust-analyzer's parser.

use ra_ap_parser::{Edition, LexedStr, StrStep, SyntaxKind, TopEntryPoint};

use super::depth::{Gauge, Token};
use super::{Inspection, Issue, Symbol};
use crate::Result;

/// It reads the syntax of 2024 too, and lets `gen` be a name.
const EDITION: Edition = Edition::Edition2021;

pub(super) fn inspect(code: &str) -> Result<Inspection> {
    let lexed = LexedStr::new(EDITION, code);
    check_depth(&lexed)?;
    let mut issues: Vec<_> =
        lexed.errors().map(|(token, it)| Issue::new(it, lexed.text_range(token))).collect();
    let (mut symbols, mut offset) = (Vec::<Symbol>::new(), 0);
    // The open nodes, each with its symbol if it is a declaration.
    let mut open: Vec<(SyntaxKind, Option<usize>)> = Vec::new();
    lexed.intersperse_trivia(&TopEntryPoint::SourceFile.parse(&lexed.to_input(EDITION)), &mut |step| {
        match step {
            StrStep::Enter { kind } => {
                let declared = symbol_kind(kind, open.last().map(|(parent, _)| *parent));
                open.push((kind, declared.map(|_| symbols.len())));
                symbols.extend(declared.map(|kind| Symbol {
                    name: String::new(),
                    kind,
                    range: offset..offset,
                }));
            }
            StrStep::Token { text, .. } => {
                if let [.., (_, Some(symbol)), (SyntaxKind::NAME, _)] = open[..] {
                    symbols[symbol].name.push_str(text);
                }
                offset += text.len();
            }
            StrStep::Exit => {
                if let Some((_, Some(symbol))) = open.pop() {
                    symbols[symbol].range.end = offset;
                }
            }
            StrStep::Error { msg, pos } => issues.push(Issue::new(msg, pos..pos)),
        }
    });
    symbols.retain(|symbol| !symbol.name.is_empty());
    Ok(Inspection { issues, symbols, is_partial: false })
}

fn symbol_kind(kind: SyntaxKind, parent: Option<SyntaxKind>) -> Option<&'static str> {
    Some(match kind {
        SyntaxKind::FN if parent == Some(SyntaxKind::ASSOC_ITEM_LIST) => "method",
        SyntaxKind::FN => "function",
        SyntaxKind::STRUCT => "struct",
        SyntaxKind::ENUM => "enum",
        SyntaxKind::UNION => "union",
        SyntaxKind::TRAIT => "trait",
        SyntaxKind::TYPE_ALIAS => "type",
        SyntaxKind::CONST | SyntaxKind::STATIC => "constant",
        SyntaxKind::MODULE => "module",
        SyntaxKind::MACRO_RULES => "macro",
        _ => return None,
    })
}

fn check_depth(lexed: &LexedStr<'_>) -> Result<()> {
    let (mut gauge, mut is_in_closure_head) = (Gauge::default(), false);
    for index in (0..lexed.len()).filter(|&index| !lexed.kind(index).is_trivia()) {
        let token = match lexed.text(index) {
            "(" | "[" | "{" => Token::Open,
            ")" | "]" | "}" => Token::Close,
            "<" => Token::OpenAngle,
            ">" if index > 0 && matches!(lexed.text(index - 1), "-" | "=") => Token::Nesting,
            ">" => Token::CloseAngle,
            ";" => Token::Semicolon,
            "," if !is_in_closure_head => Token::Comma,
            "|" if is_in_closure_head || !gauge.follows_operand => {
                is_in_closure_head = !is_in_closure_head;
                Token::Nesting
            }
            "else" | "=" | "@" | "in" => Token::Nesting,
            "-" | "!" | "*" | "&" | "." if !gauge.follows_operand => Token::Nesting,
            "if" | "match" | "while" | "for" | "return" | "break" | "yield" | "let" | "impl" | "dyn"
            | "box" => Token::Keyword,
            "mut" | "const" | "move" | "as" => Token::Flat,
            _ if lexed.kind(index).is_punct() || lexed.kind(index) == SyntaxKind::LIFETIME_IDENT => {
                Token::Flat
            }
            _ => Token::Operand,
        };
        is_in_closure_head &= !matches!(token, Token::Semicolon | Token::Keyword);
        gauge.feed(token)?;
    }
    Ok(())
}
