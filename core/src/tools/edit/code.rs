//! Checking source code.

use crate::Result;
use crate::limits::MAX_PROBLEMS;
use crate::syntax::{self, Language};
use crate::tools::registry::{Call, Text, choice, record, tool, utf16_place};

tool! {
    /// Check the syntax of source code, and list its declarations.
    ///
    /// `start` and `end` count bytes of UTF-8. The first 100 issues are listed. See [edits.md](edits.md#code).
    INSPECT = inspect_code(Inspect {
        source: Text,
        language: LanguageName,
    });
    read_only: true,
    example: r#"{"source": "def area(r):\n    return 3 * r * r\n", "language": "python"}"#,
}

choice! {
    LanguageName {
        Python = "python" | "py",
        Rust = "rust" | "rs",
        JavaScript = "javascript" | "js" | "jsx",
        TypeScript = "typescript" | "ts",
        Tsx = "tsx",
        Declarations = "dts",
    }
}

impl From<LanguageName> for Language {
    fn from(name: LanguageName) -> Self {
        [Self::Python, Self::Rust, Self::JavaScript, Self::TypeScript, Self::Tsx, Self::Declarations]
            [name as usize]
    }
}

record! {
    struct Inspected {
        valid: bool,
        parser: &'static str,
        issues: Vec<Issue>,
        symbols: Vec<Symbol>,
    }

    struct Issue {
        message: String,
        range: Span,
        line: usize,
        column: usize,
    }

    struct Symbol {
        name: String,
        kind: &'static str,
        range: Span,
    }

    struct Span {
        start: usize,
        end: usize,
    }
}

fn inspect_code(Inspect { source, language }: Inspect<'_>, _: &mut Call<'_>) -> Result<Inspected> {
    let found = syntax::inspect(source, language.into())?;
    let span = |range: std::ops::Range<usize>| Span { start: range.start, end: range.end };
    let issue = |issue: syntax::Issue| {
        let [line, column, _] = utf16_place(source, issue.range.start);
        Issue { message: issue.message, range: span(issue.range), line, column }
    };
    let symbol = |it: syntax::Symbol| Symbol { name: it.name, kind: it.kind, range: span(it.range) };
    Ok(Inspected {
        valid: found.issues.is_empty(),
        parser: Language::from(language).parser(),
        issues: found.issues.into_iter().take(MAX_PROBLEMS).map(issue).collect(),
        symbols: found.symbols.into_iter().map(symbol).collect(),
    })
}
