//! Indenting, minifying and checking JSON.

use super::indent::{Layout, indented};
use super::parse;
use crate::Result;
use crate::json::{Document, SyntaxError};
use crate::tools::registry::{Body, Call, Integer, Optional, Text, record, tool, utf16_place};

tool! {
    /// Pretty-print JSON, keeping numbers and key order exact.
    ///
    /// Repeated keys are kept, and strings keep their escapes. There is no final newline.
    FORMAT = json_format(Format {
        text: Text,
        /// 0 gives one line
        indent: Integer<0, 10> = 2,
        sort_keys: bool = false,
    });
    read_only: true,
    example: r#"{"text": "{\"id\":9007199254740993,\"tags\":[1.0]}"}"#,
}

fn json_format(Format { text, indent, sort_keys }: Format<'_>, call: &mut Call<'_>) -> Result<Body> {
    let json = indented(parse("text", text)?.root(), Layout { indent: indent as usize, sort_keys })?;
    if sort_keys {
        call.note("keys were sorted");
    }
    Ok(call.clip_text(json))
}

tool! {
    /// Remove all white space between the tokens of JSON.
    MINIFY = json_minify(Minify {
        text: Text,
    });
    read_only: true,
    example: r#"{"text": "{ \"a\": [1, 2.50] }"}"#,
}

fn json_minify(Minify { text }: Minify<'_>, call: &mut Call<'_>) -> Result<Body> {
    Ok(call.clip_text(parse("text", text)?.root().to_json()))
}

tool! {
    /// Check JSON syntax and locate the first error.
    ///
    /// Bad syntax is a result, not an error. `line` and `column` start at 1, and `position` at 0. `bytesOut` is 0
    /// for valid text.
    VALIDATE = json_validate(Validate {
        text: Text,
    });
    read_only: true,
    example: r#"{"text": "{\"a\":1,}"}"#,
}

record! {
    struct Verdict {
        valid: bool,
        error: Optional<Fault>,
        top_level_type: &'static str,
    }

    struct Fault {
        message: String,
        line: usize,
        column: usize,
        position: usize,
    }
}

fn json_validate(Validate { text }: Validate<'_>, call: &mut Call<'_>) -> Result<Verdict> {
    match Document::parse(text) {
        Ok(document) => {
            call.is_silent = true;
            if text.starts_with('\u{feff}') {
                call.note("the text starts with a byte-order mark, which some parsers refuse");
            }
            Ok(Verdict { valid: true, error: Optional(None), top_level_type: document.root().kind().name() })
        }
        Err(SyntaxError::Malformed { message, position }) => {
            let [line, column, position] = utf16_place(text, position.offset);
            let error = Optional(Some(Fault { message, line, column, position }));
            Ok(Verdict { valid: false, error, top_level_type: "unknown" })
        }
        Err(SyntaxError::Limit(error)) => Err(error),
    }
}
