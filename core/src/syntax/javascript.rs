//! JavaScript and TypeScript, by Oxc's parser.

use std::ops::Range;

use oxc_allocator::Allocator;
use oxc_ast::ast::{Class, ClassElement, Declaration, ExportDefaultDeclarationKind as Exported, Statement};
use oxc_parser::Parser;
use oxc_span::{SourceType, Span};

use super::depth::{Gauge, Token};
use super::{Inspection, Issue, Language, Symbol};
use crate::Result;

pub(super) fn inspect(code: &str, language: Language) -> Result<Inspection> {
    check_depth(code.as_bytes())?;
    let source_type = match language {
        Language::TypeScript => SourceType::ts(),
        Language::Tsx => SourceType::tsx(),
        Language::Declarations => SourceType::d_ts(),
        _ => SourceType::unambiguous().with_jsx(true),
    };
    let allocator = Allocator::default();
    let parsed = Parser::new(&allocator, code, source_type).parse();
    let mut found = Inspection { is_partial: parsed.fatal_error, ..Inspection::default() };
    for fault in parsed.diagnostics.errors() {
        let place = fault.labels.iter().find(|label| label.primary()).or(fault.labels.first());
        let opening = fault.labels.get(1).filter(|_| fault.message.contains("corresponding JSX closing tag"));
        let issue = Issue::new(&fault.message, place.map_or(code.len()..code.len(), |it| range(it.span())));
        found.issues.push(Issue { opening_tag: opening.map(|label| range(label.span())), ..issue });
    }
    parsed.program.body.iter().for_each(|statement| outline(statement, &mut found.symbols));
    Ok(found)
}

fn range(span: Span) -> Range<usize> {
    span.start as usize..span.end as usize
}

fn symbol(name: &str, kind: &'static str, span: Span) -> Symbol {
    Symbol { name: name.into(), kind, range: range(span) }
}

fn outline(statement: &Statement<'_>, out: &mut Vec<Symbol>) {
    match statement {
        Statement::ExportDeclaration(export) => declare(&export.declaration, out),
        Statement::ExportDefaultDeclaration(export) => match &export.declaration {
            Exported::FunctionDeclaration(it) => {
                out.push(symbol(
                    it.id.as_ref().map_or("default", |id| id.name.as_str()),
                    "function",
                    it.span,
                ));
            }
            Exported::ClassDeclaration(class) => declare_class(class, out),
            _ => {}
        },
        _ => statement.as_declaration().into_iter().for_each(|declaration| declare(declaration, out)),
    }
}

fn declare(declaration: &Declaration<'_>, out: &mut Vec<Symbol>) {
    let (kind, span) = match declaration {
        Declaration::VariableDeclaration(variables) => {
            for it in &variables.declarations {
                let kind = if it.init.as_ref().is_some_and(|init| init.is_function()) {
                    "function"
                } else {
                    "variable"
                };
                out.extend(
                    it.id.get_binding_identifiers().iter().map(|id| symbol(id.name.as_str(), kind, it.span)),
                );
            }
            return;
        }
        Declaration::ClassDeclaration(class) => return declare_class(class, out),
        Declaration::FunctionDeclaration(it) => ("function", it.span),
        Declaration::TSTypeAliasDeclaration(it) => ("type", it.span),
        Declaration::TSInterfaceDeclaration(it) => ("interface", it.span),
        Declaration::TSEnumDeclaration(it) => ("enum", it.span),
        Declaration::TSNamespaceDeclaration(it) => ("module", it.span),
        _ => return,
    };
    out.extend(declaration.id().map(|id| symbol(id.name.as_str(), kind, span)));
}

fn declare_class(class: &Class<'_>, out: &mut Vec<Symbol>) {
    out.push(symbol(class.id.as_ref().map_or("default", |id| id.name.as_str()), "class", class.span));
    for element in &class.body.body {
        if let ClassElement::MethodDefinition(method) = element {
            out.extend(
                method.key.name().map(|name| symbol(&name.display().to_string(), "method", method.span)),
            );
        }
    }
}

/// JavaScript cannot be split into tokens without parsing it, so this is close rather than exact.
fn check_depth(code: &[u8]) -> Result<()> {
    let is_word = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..);
    let (mut gauge, mut open, mut at) = (Gauge::default(), Vec::new(), 0);
    // Whether a parenthesis here would hold the head of a statement, and the line on which no regex ends.
    let (mut is_head, mut no_regex_before) = (false, 0);
    // The `>` of a tag closes nothing, and that of type arguments does.
    let mut type_arguments = 0;
    // In `namespace a.b` one holds the other.
    let mut is_in_namespace = false;
    while let Some(&byte) = code.get(at) {
        let (rest, follows_word) = (&code[at..], at > 0 && is_word(&code[at - 1]));
        let past =
            |end: &[u8]| memchr::memmem::find(&rest[2..], end).map_or(rest.len(), |it| it + 2 + end.len());
        let (token, len) = match rest {
            _ if byte.is_ascii_whitespace() => (None, 1),
            [b'/', b'/', ..] => (None, past(b"\n")),
            [b'/', b'*', ..] => (None, past(b"*/")),
            [b'/', b'>', ..] => (Some(Token::CloseAngle), 2),
            [b'<', b'/', ..] => (Some(Token::CloseAngle), 2),
            [b'"' | b'\'', ..] => (Some(Token::Operand), literal_len(rest).unwrap_or(1)),
            [b'/', ..] if !gauge.follows_operand && at >= no_regex_before => match literal_len(rest) {
                Ok(len) => (Some(Token::Operand), len),
                Err(len) => {
                    no_regex_before = at + len;
                    (Some(Token::Flat), 1)
                }
            },
            [b'`' | b'}', ..] if byte == b'`' || open.last() == Some(&b'`') => {
                if byte == b'}' {
                    open.pop();
                    gauge.feed(Token::Close)?;
                }
                let len = template_len(rest);
                let is_open = rest[..len].ends_with(b"${");
                open.extend(is_open.then_some(b'`'));
                (Some(if is_open { Token::Open } else { Token::Operand }), len)
            }
            [b'(' | b'[' | b'{', ..] => {
                open.push(if is_head { b'h' } else { byte });
                (Some(Token::Open), 1)
            }
            [b')' | b']' | b'}', ..] => {
                gauge.feed(Token::Close)?;
                gauge.follows_operand = open.pop() != Some(b'h');
                (None, 1)
            }
            [b'<', next, ..] if !matches!(next, b' ' | b'=' | b'<' | b'0'..=b'9') => {
                type_arguments += usize::from(follows_word && gauge.follows_operand);
                (Some(Token::OpenAngle), 1)
            }
            _ if is_word(&byte) => {
                let word = &rest[..rest.iter().take_while(|byte| is_word(byte)).count()];
                (Some(word_token(word)), word.len())
            }
            [b',', ..] => (Some(Token::Comma), 1),
            [b';', ..] => (Some(Token::Semicolon), 1),
            [b'=', b'=', ..] => (Some(Token::Flat), 2),
            [b'=', b'>', ..] | [b'*', b'*', ..] => (Some(Token::Nesting), 2),
            [b'>', ..] if type_arguments > 0 => {
                type_arguments -= 1;
                (Some(Token::CloseAngle), 1)
            }
            [b'=' | b'?' | b':' | b'!' | b'~' | b'<', ..] => (Some(Token::Nesting), 1),
            [b'.', ..] if is_in_namespace => (Some(Token::Nesting), 1),
            [b'+' | b'-' | b'@', ..] if !gauge.follows_operand => (Some(Token::Nesting), 1),
            _ => (Some(Token::Flat), 1),
        };
        if let Some(token) = token {
            is_head = matches!(&rest[..len], b"if" | b"for" | b"while" | b"with");
            is_in_namespace = matches!(&rest[..len], b"namespace" | b"module")
                || is_in_namespace && (is_word(&byte) || byte == b'.');
            gauge.feed(token)?;
        }
        at += len;
    }
    Ok(())
}

fn word_token(word: &[u8]) -> Token {
    match word {
        b"else" | b"extends" => Token::Nesting,
        b"if" | b"for" | b"while" | b"with" | b"do" | b"new" | b"typeof" | b"void" | b"delete" | b"await"
        | b"yield" | b"keyof" | b"readonly" | b"async" | b"return" | b"class" | b"case" => Token::Keyword,
        b"in" | b"instanceof" | b"as" | b"satisfies" => Token::Flat,
        _ => Token::Operand,
    }
}

/// The length of the string or regular expression at the start, or else of the line that leaves it open.
fn literal_len(code: &[u8]) -> Result<usize, usize> {
    let (mut at, mut is_in_class) = (1, false);
    while let Some(&byte) = code.get(at).filter(|&&byte| byte != b'\n') {
        match byte {
            b'\\' => at += 1,
            b'[' | b']' if code[0] == b'/' => is_in_class = byte == b'[',
            _ if byte == code[0] && !is_in_class => return Ok(at + 1),
            _ => {}
        }
        at += 1;
    }
    Err(at)
}

/// The length of a template's text, with the backtick or the `${` that ends it.
fn template_len(code: &[u8]) -> usize {
    let mut at = 1;
    loop {
        match code.get(at..).unwrap_or_default() {
            [] => return code.len(),
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => return at + 2,
            [byte, ..] => at += 1 + usize::from(*byte == b'\\'),
        }
    }
}
