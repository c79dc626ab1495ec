//! Replacing the matches of a regular expression.

use std::collections::BTreeMap;
use std::ops::Range;

use super::regex::{compile, half_a_character};
use crate::Result;
use crate::pattern::Pattern;
use crate::tools::registry::{Body, Call, Str, Text, check_result_size, record, tool};

tool! {
    /// Replace all matches of a JavaScript regular expression.
    ///
    /// The replacement is expanded as `String.prototype.replace` does it: `$1` to `$99`, `$<name>`, `$&`, `` $` ``,
    /// `$'` and `$$`. A group that took no part is empty. Every match is replaced, whatever `maxMatches` is.
    REPLACE = regex_replace(Replace {
        text: Text,
        pattern: Str,
        /// May use $1, $<name>, $& and $$
        replacement: Str,
        /// Any of imsuy
        flags: Str = "",
    });
    read_only: true,
    example: r#"{"text": "Ada Lovelace", "pattern": "(\\w+) (\\w+)", "replacement": "$2, $1"}"#,
}

record! {
    struct Replaced {
        text: Body,
        replacements: usize,
    }
}

/// A part of the replacement.
enum Piece<'a> {
    Literal(&'a str),
    Group(usize),
    Named(&'a [usize]),
    Before,
    After,
}

fn regex_replace(
    Replace { text, pattern, replacement, flags }: Replace<'_>,
    call: &mut Call<'_>,
) -> Result<Replaced> {
    let pattern = compile(pattern, flags, text, call)?;
    let pieces = pieces(replacement, &pattern, call);
    let mut out = Splicer { source: text, out: String::with_capacity(text.len()), open: None };
    let (mut matches, mut copied, mut replacements, mut work) = (pattern.matches(text)?, 0, 0, 0);
    while let Some(found) = matches.next_match()? {
        let Range { start, end } = found.range();
        out.copy(copied..start)?;
        for piece in &pieces {
            match *piece {
                Piece::Literal(literal) => out.push(literal)?,
                Piece::Group(number) => out.copy(found.group(number).unwrap_or_default())?,
                Piece::Named(numbers) => {
                    work += numbers.len();
                    out.copy(found.one_of(numbers).unwrap_or_default())?;
                }
                Piece::Before => out.copy(0..start)?,
                Piece::After => out.copy(end..text.len())?,
            }
            // Pieces that come out empty take time too.
            work += 1;
            check_result_size(out.out.len().max(work))?;
        }
        (copied, replacements) = (end, replacements + 1);
    }
    out.copy(copied..text.len())?;
    out.push("")?;
    Ok(Replaced { text: call.clip_text(out.out), replacements })
}

fn pieces<'a>(mut rest: &'a str, pattern: &'a Pattern, call: &mut Call<'_>) -> Vec<Piece<'a>> {
    let (mut pieces, mut names) = (Vec::new(), BTreeMap::from_iter(pattern.group_names()));
    // No name closes in the text after the last `>`, so none is looked for there.
    let unclosed = rest.rsplit('>').next().unwrap_or_default().len();
    while !rest.is_empty() {
        if rest.len() <= unclosed {
            names.clear();
        }
        let (piece, len) = match rest.strip_prefix('$') {
            Some(after) => reference(after, pattern.group_count(), &names, call)
                .map_or((Piece::Literal("$"), 1), |(it, len)| (it, len + 1)),
            None => {
                let len = rest.find('$').unwrap_or(rest.len());
                (Piece::Literal(&rest[..len]), len)
            }
        };
        pieces.extend(Some(piece).filter(|piece| !matches!(piece, Piece::Literal(""))));
        rest = &rest[len..];
    }
    pieces
}

/// What the text after a `$` stands for, and its length.
fn reference<'a>(
    text: &str,
    groups: usize,
    names: &BTreeMap<&str, &'a [usize]>,
    call: &mut Call<'_>,
) -> Option<(Piece<'a>, usize)> {
    const MISSING: &str = "the replacement refers to a group that the pattern does not have";
    match text.bytes().next()? {
        b'$' => Some((Piece::Literal("$"), 1)),
        b'&' => Some((Piece::Group(0), 1)),
        b'`' => Some((Piece::Before, 1)),
        b'\'' => Some((Piece::After, 1)),
        b'0'..=b'9' => {
            let group = |len| text.get(..len)?.parse().ok().filter(|it| (1..=groups).contains(it));
            let found = [2, 1].into_iter().find_map(|len| Some((Piece::Group(group(len)?), len)));
            if found.is_none() {
                call.note(MISSING);
            }
            found
        }
        b'<' if !names.is_empty() => {
            let (name, _) = text[1..].split_once('>')?;
            let found = names.get(name).copied().map(Piece::Named);
            if found.is_none() {
                call.note(MISSING);
            }
            Some((found.unwrap_or(Piece::Literal("")), name.len() + 2))
        }
        _ => None,
    }
}

/// Joins parts of a text whose ends may lie between the two surrogates of a character.
struct Splicer<'a> {
    source: &'a str,
    out: String,
    /// A first surrogate that waits for its second.
    open: Option<u16>,
}

impl Splicer<'_> {
    #[inline]
    fn push(&mut self, text: &str) -> Result<()> {
        self.out.push_str(text);
        self.open.map_or(Ok(()), |_| Err(half_a_character()))
    }

    #[inline]
    fn copy(&mut self, range: Range<usize>) -> Result<()> {
        match self.source.get(range.clone()) {
            _ if range.is_empty() => Ok(()),
            Some(text) => self.push(text),
            None => self.copy_halves(range),
        }
    }

    #[cold]
    fn copy_halves(&mut self, Range { start, end }: Range<usize>) -> Result<()> {
        let source = self.source;
        let surrogate = |middle: usize, which| source[middle - 2..].encode_utf16().nth(which);
        let whole = source.ceil_char_boundary(start)..source.floor_char_boundary(end);
        if whole.start != start {
            let pair =
                [self.open.take().ok_or_else(half_a_character)?].into_iter().chain(surrogate(start, 1));
            self.out.extend(char::decode_utf16(pair).flatten());
        }
        self.push(&source[whole.clone()])?;
        self.open = if whole.end == end { None } else { surrogate(end, 0) };
        Ok(())
    }
}
