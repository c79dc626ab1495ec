//! Counting what a text holds.

use super::lines::{Eol, split_lines};
use crate::Result;
use crate::tools::registry::{Call, Text, count_bytes, record, tool, utf16_len};

tool! {
    /// Count the bytes, characters, lines and words of a text.
    ///
    /// `characters` counts UTF-16 units. A final line ending adds no line, and words are split at white space.
    /// `cjk` counts kana, Hangul syllables and Han characters.
    STATS = text_stats(Stats {
        text: Text,
    });
    read_only: true,
    example: r#"{"text": "Hello, 世界 👋\r\nbye\n"}"#,
}

record! {
    struct Counts {
        bytes: usize,
        characters: usize,
        code_points: usize,
        lines: usize,
        words: usize,
        cjk: usize,
        non_ascii: usize,
        eol: Eol,
    }
}

fn text_stats(Stats { text }: Stats<'_>, _: &mut Call<'_>) -> Result<Counts> {
    let (mut words, mut cjk, mut in_word) = (0, 0, false);
    for c in text.chars() {
        let is_word = !c.is_whitespace() && c != '\u{feff}';
        words += usize::from(is_word && !in_word);
        cjk += usize::from(!c.is_ascii() && is_cjk(c));
        in_word = is_word;
    }
    Ok(Counts {
        bytes: text.len(),
        characters: utf16_len(text.as_bytes()),
        code_points: text.chars().count(),
        lines: split_lines(text).count(),
        words,
        cjk,
        non_ascii: count_bytes(text.as_bytes(), |byte| byte >= 0xc0),
        eol: Eol::of(text),
    })
}

fn is_cjk(c: char) -> bool {
    matches!(
        c as u32,
        0x3040..=0x30ff | 0x3400..=0x4dbf | 0x4e00..=0x9fff | 0xac00..=0xd7af | 0xf900..=0xfaff | 0x20000..=0x3ffff
    )
}
