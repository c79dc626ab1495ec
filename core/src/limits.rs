//! The limits on what callers pass in. Passing one is an [`Error`], never a wrong answer.

use crate::{Error, ErrorCode, Result};

/// The longest text that is read, in bytes of UTF-8.
pub const MAX_INPUT_BYTES: usize = 64 << 20;

/// The deepest nesting of arrays and objects. It keeps every recursion within a WebAssembly stack.
pub const MAX_DEPTH: usize = 256;

/// The most subschemas in a schema, with all that it refers to.
pub const MAX_SUBSCHEMAS: usize = 200_000;

/// The most subschemas that lead from one to the next (`$ref`, `allOf` and so on) for the same value.
pub const MAX_SCHEMA_CHAIN: usize = 64;

/// The most containers and branching subschemas that validation is inside at once.
pub const MAX_VALIDATION_DEPTH: usize = 1280;

/// The steps that one validation may take in unions and other branching subschemas, whatever the value.
pub const VALIDATION_STEPS: i64 = 1 << 24;

/// The further steps that it may take there for each byte of the value.
pub const VALIDATION_STEPS_PER_BYTE: i64 = 128;

/// The most repeat visits to subschemas on behalf of one `unevaluated*` keyword and one value.
pub const MAX_UNEVALUATED_VISITS: usize = 10_000;

/// The most significant digits in the value of `multipleOf`.
pub const MAX_DIVISOR_DIGITS: usize = 50;

/// The most violations that are reported for one value. The rest are left out, which is no error.
pub const MAX_PROBLEMS: usize = 100;

/// The longest regular expression, in bytes.
pub const MAX_PATTERN_BYTES: usize = 256 << 10;

/// The deepest nesting of groups in a regular expression.
pub const MAX_PATTERN_DEPTH: usize = 100;

/// The most ranges of characters that the class escapes of one regular expression may stand for.
/// `\p{L}` is about 700.
pub const MAX_PATTERN_RANGES: usize = 200_000;

/// The steps that a regular expression may take on any text.
pub const PATTERN_BASE_STEPS: usize = 4_000_000;

/// The further steps for each byte of the text. A long pattern gets up to 1,024 more, one per instruction.
pub const PATTERN_STEPS_PER_BYTE: usize = 64;

/// The choices that a regular expression may keep open, or one for every two bytes of a longer text.
pub const PATTERN_BASE_FRAMES: usize = 4 << 20;

/// The longest result of a tool, in bytes. Indenting or replacing can multiply a text's size.
pub const MAX_RESULT_BYTES: usize = 256 << 20;

/// The most digits of a number whose base is changed, which takes more than linear time.
pub const MAX_RADIX_DIGITS: usize = 256 << 10;

/// The most lines, between the first and the last difference of both sides, that a diff lines up.
pub const MAX_DIFF_LINES: usize = 1_000_000;

/// The longest Markdown document, in bytes. The parser can take a hundred times that in memory.
pub const MAX_MARKDOWN_BYTES: usize = 8 << 20;

/// The most blocks of a Markdown document that is inspected or edited.
pub const MAX_MARKDOWN_BLOCKS: usize = 1_000_000;

/// The cells that the short rows of a document's tables may not leave out. There the parser would end a table.
pub const MAX_MISSING_CELLS: usize = 1 << 18;

/// The bytes of destinations and titles that the reference links of any Markdown document may stand for. A
/// longer document may have its own length. The parser fixes this.
pub const MARKDOWN_BASE_REFERENCE_BYTES: usize = 100_000;

/// The most cells in one row of CSV.
pub const MAX_COLUMNS: usize = 100_000;

/// The deepest nesting of filters, parentheses and functions in a JSONPath query.
pub const MAX_QUERY_DEPTH: usize = 32;

/// The steps of a JSONPath query, and the bytes that YAML aliases may copy, for any input.
pub const BASE_EXPANSION: u64 = 8 << 20;

/// The further steps or copied bytes for each byte of the input.
pub const EXPANSION_PER_BYTE: u64 = 32;

/// The longest name, path or phrase that is looked for, in bytes. Candidates may be longer.
pub const MAX_QUERY_BYTES: usize = 1024;

/// The steps that the search for a witness takes by default.
pub const WITNESS_STEPS: usize = 4 << 20;

/// The deepest nesting of a witness.
pub const MAX_WITNESS_DEPTH: usize = 48;

/// The most characters in which a guessed place may differ from a snippet.
pub const MAX_EDIT_DISTANCE: usize = 64;

/// The most rivals that an ambiguous edit lists.
pub const MAX_RIVAL_EDITS: usize = 16;

/// The longest source code that is parsed, in bytes.
pub const MAX_CODE_BYTES: usize = 16 << 20;

/// The most tokens of source code. Each may be an error, which takes a parser hundreds of bytes.
pub const MAX_CODE_TOKENS: usize = 3_000_000;

/// The deepest nesting of brackets in source code. Four operators that nest count as one level.
pub const MAX_CODE_DEPTH: usize = 200;

/// The most operators and calls in one chain of Python, such as `a + b + c`.
pub const MAX_CODE_CHAIN: usize = 2000;

/// The longest file under a root that is read or written, in bytes.
pub const MAX_FILE_BYTES: usize = 16 << 20;

/// The most entries of a journal, and the most files in one commit.
pub const MAX_JOURNAL_ENTRIES: usize = 256;

/// The most bytes of a journal. Its oldest entries make way.
pub const MAX_JOURNAL_BYTES: u64 = 64 << 20;

pub(crate) fn check_input_size(bytes: usize) -> Result<()> {
    if bytes <= MAX_INPUT_BYTES {
        return Ok(());
    }
    Err(Error::too_large("the input", bytes, MAX_INPUT_BYTES))
}

pub(crate) fn too_deep() -> Error {
    Error::new(
        ErrorCode::NestingTooDeep,
        format!("arrays and objects nest deeper than the limit of {MAX_DEPTH}"),
    )
}
