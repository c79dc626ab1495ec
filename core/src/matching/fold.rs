//! The form of a name in which case, separators and padding no longer count.

use crate::sort::sort;
use crate::unicode::decompose;

/// A name in lower case, without separators or padding.
pub(crate) fn fold(name: &str) -> String {
    let mut folded = String::with_capacity(name.len());
    fold_into(name, &mut folded);
    folded
}

pub(super) fn fold_into(name: &str, folded: &mut String) {
    folded.clear();
    each_folded(name, |character| folded.push(character));
}

/// Whether two names differ at most in case, separators and padding.
pub(crate) fn same_name(a: &str, b: &str) -> bool {
    let folded = fold(a);
    let mut rest = Some(folded.as_str());
    each_folded(b, |character| rest = rest.and_then(|rest| rest.strip_prefix(character)));
    rest == Some("")
}

fn each_folded(name: &str, mut visit: impl FnMut(char)) {
    let normalized: String;
    let name = if name.is_ascii() {
        name.trim_ascii()
    } else {
        // NFKC would add 45 KB of tables for little more than the full-width forms.
        normalized = decompose(name).chars().map(narrow).flat_map(char::to_lowercase).collect();
        normalized.trim()
    };
    let bytes = name.as_bytes();
    let all_symbols = !name.contains(char::is_alphanumeric);
    for (at, character) in name.char_indices() {
        let digit_at = |at: usize| bytes.get(at).is_some_and(u8::is_ascii_digit);
        let between_digits = || digit_at(at.wrapping_sub(1)) && digit_at(at + 1);
        let counts = match character {
            // At either end a hyphen is a sign: the grade A-, or a descending sort by -date.
            '-' => at == 0 || at + 1 == name.len() || between_digits(),
            '.' if at == 0 => digit_at(1),
            ' ' | '_' | '.' | ':' | '/' | '\\' | '"' | '\'' | '`' | '*' | '\t' | '\n' => between_digits(),
            '\u{200b}'..='\u{200d}' | '\u{feff}' | '。' => false,
            _ => true,
        };
        if counts || all_symbols {
            visit(character.to_ascii_lowercase());
        }
    }
}

/// The ASCII twin of a full-width character.
pub(crate) fn narrow(character: char) -> char {
    match character {
        '！'..='～' => char::from_u32(character as u32 - 0xfee0).unwrap_or(character),
        '\u{3000}' | '\u{a0}' => ' ',
        '−' | '‐' | '‑' | '–' => '-',
        _ => character,
    }
}

/// Finds a name by its folded form among many, without folding them all again.
#[derive(Debug)]
pub(crate) struct FoldedNames(Vec<(u64, usize)>);

impl FoldedNames {
    pub(crate) fn new<S: AsRef<str>>(names: impl IntoIterator<Item = (usize, S)>) -> Self {
        let mut hashes: Vec<_> =
            names.into_iter().map(|(index, name)| (hash(name.as_ref()), index)).collect();
        sort(&mut hashes);
        Self(hashes)
    }

    /// The indexes of the names that may be the [same](same_name) as `query`.
    pub(crate) fn candidates(&self, query: &str) -> impl Iterator<Item = usize> + use<'_> {
        let wanted = hash(query);
        let from = self.0.partition_point(|&(hash, _)| hash < wanted);
        self.0[from..].iter().take_while(move |&&(hash, _)| hash == wanted).map(|&(_, index)| index)
    }
}

/// FNV-1a.
fn hash(name: &str) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    each_folded(name, |character| hash = (hash ^ character as u64).wrapping_mul(0x100_0000_01b3));
    hash
}
