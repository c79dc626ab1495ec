//! Spelling a string's content as JSON, and judging its backslashes.
//!
//! A backslash that starts no JSON escape shows that the writer did not escape this string. Then the
//! `\t` of `C:\Users\tom` is no tab either, but a `\n` between two lines of code is still a line break.

use std::ops::Range;

use crate::json::{Document, Kind, scan, string};
use crate::recover::doubt::{Doubt, Leaning};
use crate::recover::receipt::{Log, Rule};

/// The LaTeX commands that begin like `\n`, `\r` or `\t`.
const LATEX_LOOKALIKES: &str = "nabla natural ne nearrow neg neq newcommand newline newpage nexists ngeq ni nleq \
    nmid noindent nolimits nonumber norm normalsize not notin nparallel nsubseteq nu nwarrow rangle rbrace rbrack \
    rceil ref renewcommand rfloor rho right rightarrow rightharpoonup rightleftharpoons rm rule rvert rVert tag tan \
    tanh tau tbinom text textbf textcolor textit textrm textsc textsf textstyle textsubscript textsuperscript texttt \
    textwidth tfrac therefore theta tilde times tiny title to today top toprule triangle triangleq";

/// Other commands, by which LaTeX is known.
const LATEX_COMMANDS: &str = "alpha approx bar begin beta binom boxed cap cdot cdots chi circ cite cos cup delta \
    Delta div dots emph end epsilon equiv eta exists exp forall frac gamma Gamma ge geq hat hbar in infty int item \
    kappa label lambda Lambda ldots le left leq lim ln log mathbb mathbf mathcal mathrm mu omega Omega operatorname \
    overline partial phi Phi pi pm prod psi Psi quad Rightarrow section sigma Sigma sim sin sqrt subset sum vec xi";

/// What a string with unescaped backslashes is, as far as its backslashes show.
#[derive(Clone, Copy, Debug, Default)]
struct Habit {
    /// Some backslash is no escape.
    is_unescaped: bool,
    is_latex: bool,
    has_path: bool,
    /// It has no spaces or quotes, as a lone path or pattern.
    is_one_token: bool,
    /// Some `\n`, `\r` or `\t` runs into no lower-case word, and so is surely an escape.
    has_sure_escape: bool,
    /// Some word has a properly doubled backslash in front.
    doubles_backslashes: bool,
}

enum Meaning {
    /// A JSON escape of this length.
    Escape(usize),
    /// Another language's escape for this character, or for none, and its length.
    Foreign(Option<char>, usize),
    /// A backslash, as many times as stand here.
    Itself(usize),
}

/// Writes one string's content as JSON.
pub(super) struct Speller<'a> {
    text: &'a str,
    content: Range<usize>,
    /// The quotes are Python's or JavaScript's, and so may be the escapes.
    is_script: bool,
    opener: char,
    habit: Habit,
    leaning: &'a mut Leaning,
    log: &'a mut Log,
}

impl<'a> Speller<'a> {
    pub(super) fn new(
        text: &'a str,
        content: Range<usize>,
        opener: char,
        is_code: bool,
        leaning: &'a mut Leaning,
        log: &'a mut Log,
    ) -> Self {
        // Python writes a string in double quotes if it holds an apostrophe.
        let is_python = || log.count(&[Rule::Quotes]) > 0 && text[content.clone()].contains('\'');
        let is_script = is_code || matches!(opener, '\'' | '`') || is_python();
        let inner = &text[content.clone()];
        // Most strings have only the commonest escapes, and so nothing to judge.
        let is_usual = |at: usize| matches!(inner.as_bytes().get(at + 1), Some(b'n' | b'"' | b't' | b'r'));
        let is_plain = backslashes(inner).all(is_usual) && !starts_with_drive(inner);
        let mut habit = if is_plain { Habit::default() } else { Habit::of(inner, is_script) };
        if !habit.is_unescaped && !is_plain {
            let has_shown_habit = log.count(&[Rule::Backslash]) > 0;
            habit.is_unescaped = is_drive_path(inner)
                || has_lookalike(inner) && (has_shown_habit || leaning.departs(Doubt::Escape));
        }
        Self { text, content, is_script, opener, habit, leaning, log }
    }

    /// The JSON spelling of a text that stands alone, with every valid escape taken as one.
    pub(in crate::recover) fn unlogged(text: &str) -> String {
        let (mut leaning, mut log, mut out) = (Leaning::default(), Log::new(false), String::new());
        let mut speller = Speller::new(text, 0..text.len(), '"', false, &mut leaning, &mut log);
        speller.habit = Habit::default();
        speller.spell(0..text.len(), &mut out);
        out
    }

    /// Appends a part of the content.
    pub(super) fn spell(&mut self, part: Range<usize>, out: &mut String) {
        let (text, mut at) = (&self.text[..part.end], part.start);
        out.reserve(part.len() + part.len() / 8);
        loop {
            let stop = at + string::copy_plain(&text[at..], out);
            at = stop + 1;
            match text.as_bytes().get(stop) {
                None => return,
                Some(b'\\')
                    if !self.habit.is_unescaped && matches!(text.as_bytes().get(at), Some(b'n' | b'"')) =>
                {
                    string::push_escape(text.as_bytes()[at], out);
                    at += 1;
                }
                Some(b'\\') => at = stop + self.spell_backslash(&text[stop..], stop, out),
                Some(&byte) => {
                    string::escape_byte(byte, out);
                    match byte {
                        b'"' if self.opener == '"' => self.log.note(Rule::InnerQuote, stop..at),
                        ..0x20 if self.opener != '`' => self.log.note(Rule::ControlCharacter, stop..at),
                        _ => {}
                    }
                }
            }
        }
    }

    fn spell_backslash(&mut self, rest: &str, at: usize, out: &mut String) -> usize {
        match self.meaning(rest, at) {
            Meaning::Escape(len) => {
                out.push_str(&rest[..len]);
                len
            }
            Meaning::Foreign(character, len) => {
                character.inspect(|c| string::escape(c.encode_utf8(&mut [0; 4]), out));
                if !self.is_script {
                    self.log.note(Rule::Literal, at..at + len);
                }
                len
            }
            Meaning::Itself(count) => {
                out.extend(std::iter::repeat_n("\\\\", count));
                self.log.note(Rule::Backslash, at..at + count);
                count
            }
        }
    }

    fn meaning(&mut self, rest: &str, at: usize) -> Meaning {
        let Habit { is_unescaped, is_latex, is_one_token, doubles_backslashes, .. } = self.habit;
        let Some(len) = scan::escape_len(rest.as_bytes(), 0) else {
            return match foreign_escape(rest, self.is_script) {
                Some((Some('\''), len)) => Meaning::Foreign(Some('\''), len),
                Some((character, len))
                    if self.is_script && !is_one_token && !is_latex && !self.habit.has_path =>
                {
                    Meaning::Foreign(character, len)
                }
                Some((character, len))
                    if !is_unescaped
                        && (self.is_script
                            || rest.starts_with("\\u{")
                            || rest.starts_with("\\U")
                            || self.leaning.departs(Doubt::Escape)) =>
                {
                    Meaning::Foreign(character, len)
                }
                _ => Meaning::Itself(1),
            };
        };
        let is_itself = is_unescaped
            && match rest.as_bytes()[1] {
                b'b' | b'f' => true,
                b'/' => is_one_token,
                b'n' | b'r' | b't' => self.is_letter_not_escape(rest, at),
                b'\\' => {
                    let is_share = at == self.content.start && self.habit.has_path;
                    let is_row_end = is_latex && !rest[2..].starts_with(|c: char| c.is_ascii_alphabetic());
                    let is_pair = is_share || is_row_end && !doubles_backslashes;
                    return if is_pair { Meaning::Itself(2) } else { Meaning::Escape(2) };
                }
                _ => false,
            };
        if is_itself { Meaning::Itself(1) } else { Meaning::Escape(len) }
    }

    /// Whether the `\n`, `\r` or `\t` that `rest` starts with is a backslash and a letter.
    fn is_letter_not_escape(&mut self, rest: &str, at: usize) -> bool {
        let Habit { is_latex, has_path, is_one_token, has_sure_escape, .. } = self.habit;
        let before = &self.text[self.content.start..at];
        if is_latex {
            return is_listed(LATEX_LOOKALIKES, word_after_backslash(rest));
        }
        if !has_path {
            let is_class = |pair: &[u8]| matches!(pair, [b'\\', b'd' | b'D' | b's' | b'S' | b'w' | b'W']);
            let neighbours = [before.as_bytes().last_chunk::<2>(), rest.as_bytes()[2..].first_chunk::<2>()];
            let is_in_pattern =
                neighbours.into_iter().flatten().any(|pair| is_class(pair)) || before.ends_with("[^");
            let runs_into_capital = rest[2..].starts_with(char::is_uppercase);
            return is_in_pattern || is_one_token && !runs_into_capital;
        }
        if !runs_into_word(rest) {
            return is_one_token && !has_sure_escape;
        }
        let in_path = before
            .bytes()
            .rev()
            .take(260)
            .take_while(|byte| !b" \n\"'".contains(byte))
            .any(|byte| byte == b'\\')
            || before.ends_with(':');
        !has_sure_escape || in_path && (rest.as_bytes()[1] != b'n' || !self.leaning.departs(Doubt::Escape))
    }
}

impl Habit {
    fn of(content: &str, is_script: bool) -> Self {
        let mut habit = Self::default();
        for at in backslashes(content) {
            let (before, rest) = (&content[..at], &content[at..]);
            let word = word_after_backslash(rest);
            let is_stray = scan::escape_len(rest.as_bytes(), 0).is_none();
            let in_class = || before.ends_with(['[', '^', '-']) && rest.starts_with("\\x");
            habit.is_unescaped |= is_stray && (foreign_escape(rest, is_script).is_none() || in_class());
            habit.doubles_backslashes |=
                rest.starts_with("\\\\") && word_after_backslash(&rest[1..]).len() > 1;
            habit.has_sure_escape |= rest[1..].starts_with(['n', 'r', 't']) && !runs_into_word(rest);
            if is_stray && !(is_script && foreign_escape(rest, true).is_some())
                || word.starts_with(['b', 'f'])
            {
                habit.is_latex |= word.len() > 1 && !habit.is_latex && is_listed(LATEX_COMMANDS, word)
                    || before.ends_with('$') && word.len() > 2;
                habit.has_path |=
                    word.len() > 1 && before.ends_with(|c: char| c.is_alphanumeric() || ".%".contains(c));
            }
            if let [.., drive, b':'] = before.as_bytes()
                && drive.is_ascii_alphabetic()
                && !before[..at - 2].ends_with(char::is_alphanumeric)
            {
                (habit.has_path, habit.is_latex) = (true, false);
            }
        }
        if content.contains('\\') {
            habit.has_path |= content.starts_with("\\\\") && !habit.is_latex;
            habit.is_latex &= !starts_with_drive(content);
            habit.is_one_token = content.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'"');
        }
        habit
    }
}

/// The offsets of the backslashes that are not themselves escaped.
fn backslashes(content: &str) -> impl Iterator<Item = usize> {
    let mut escaped = None;
    memchr::memchr_iter(b'\\', content.as_bytes()).filter(move |&at| {
        let is_escaped = escaped == Some(at);
        escaped = (!is_escaped).then_some(at + 1);
        !is_escaped
    })
}

fn word_after_backslash(rest: &str) -> &str {
    let len = rest[1..].bytes().take(32).take_while(u8::is_ascii_alphabetic).count();
    &rest[1..=len]
}

fn runs_into_word(rest: &str) -> bool {
    rest.as_bytes()
        .get(2)
        .is_some_and(|&next| next.is_ascii_lowercase() || next.is_ascii_digit() || next == b'_')
}

fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|listed| listed == word)
}

/// An escape that Python or JavaScript has and JSON lacks: its character, if any, and its length.
fn foreign_escape(rest: &str, is_script: bool) -> Option<(Option<char>, usize)> {
    let hex = |digits: Range<usize>, len: usize| {
        let digits = rest.get(digits).filter(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((Some(char::from_u32(u32::from_str_radix(digits, 16).ok()?)?), len))
    };
    match rest.as_bytes().get(1)? {
        b'\'' => Some((Some('\''), 2)),
        b'`' if is_script => Some((Some('`'), 2)),
        b'\n' if is_script => Some((None, 2)),
        b'0'..=b'3' if is_script => {
            let digits = rest[1..].bytes().take(3).take_while(|digit| matches!(digit, b'0'..=b'7')).count();
            // One or two other digits are far likelier a pattern's backreference.
            let code =
                u8::from_str_radix(&rest[1..=digits], 8).ok().filter(|&code| digits == 3 || code == 0)?;
            Some((Some(code.into()), 1 + digits))
        }
        letter @ (b'a' | b'v') if is_script && word_after_backslash(rest).len() == 1 => {
            Some((Some(if *letter == b'a' { '\u{7}' } else { '\u{b}' }), 2))
        }
        b'x' => hex(2..4, 4),
        b'U' => hex(2..10, 10),
        b'u' if rest[2..].starts_with('{') => {
            let close = rest.bytes().take(10).position(|byte| byte == b'}')?;
            hex(3..close, close + 1)
        }
        _ => None,
    }
}

fn starts_with_drive(content: &str) -> bool {
    matches!(content.as_bytes(), [drive, b':', b'\\', ..] if drive.is_ascii_alphabetic())
}

/// Whether a text is a Windows path in which every backslash happens to look like an escape. `Q:` and
/// `A:` are left out, since a line break often follows them.
fn is_drive_path(content: &str) -> bool {
    starts_with_drive(content)
        && !content.starts_with(['A', 'B', 'Q', 'a', 'b', 'q'])
        && backslashes(content).all(|at| {
            runs_into_word(&content[at..]) && content[at + 1..].starts_with(['b', 'f', 'n', 'r', 't'])
        })
}

/// Whether a `\b` or `\f` runs into a word.
fn has_lookalike(content: &str) -> bool {
    backslashes(content).any(
        |at| matches!(&content.as_bytes()[at + 1..], [b'b' | b'f', next, ..] if next.is_ascii_alphanumeric()),
    )
}

/// Whether a text that ends in a backslash is a path whose backslashes were not escaped.
pub(super) fn is_unescaped_folder(content: &str) -> bool {
    let habit = Habit::of(&content[..content.len() - 1], false);
    let is_bare_drive = content.len() == 3 && starts_with_drive(content);
    habit.is_unescaped && habit.has_path || is_bare_drive || is_drive_path(&content[..content.len() - 1])
}

/// Whether `rest`, which starts with a backslash, stops inside its escape or between two that pair.
pub(super) fn is_cut_escape(rest: &str) -> bool {
    let is_hex = |digits: &[u8]| digits.iter().all(u8::is_ascii_hexdigit);
    match &rest.as_bytes()[1..] {
        [] => true,
        [b'u', digits @ ..] if digits.len() < 4 => is_hex(digits),
        [b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, low @ ..] => {
            low.is_empty() || low[0] == b'\\' && low.len() < 6 && is_cut_escape(&rest[6..])
        }
        _ => false,
    }
}

pub(super) fn without_cut_escape(content: &str) -> &str {
    &content[..backslashes(content).find(|&at| is_cut_escape(&content[at..])).unwrap_or(content.len())]
}

/// Looks again at the strings that are valid JSON, for escapes that may not be meant as such. Text that
/// is valid as a whole is only ever doubted, never changed.
pub(in crate::recover) fn review_escapes(
    text: &str,
    span: Range<usize>,
    document: &mut Document<'_>,
    leaning: &mut Leaning,
    log: &mut Log,
) {
    if memchr::memchr(b'\\', &text.as_bytes()[span]).is_none() {
        return;
    }
    let is_damaged = !log.is_empty();
    for id in document.ids() {
        let value = document.value(id);
        if value.kind() != Kind::String || !value.is_escaped() || !document.is_spelled_in_source(id) {
            continue;
        }
        let (content, spelling) = (value.spelling_in().1, value.spelling());
        let is_unescaped = is_damaged && is_drive_path(spelling)
            || has_lookalike(spelling)
                && (log.count(&[Rule::Backslash]) > 0 && is_damaged || leaning.departs(Doubt::Escape));
        if is_unescaped {
            let mut settled = Leaning::default();
            let mut speller = Speller::new(text, content.clone(), '"', false, &mut settled, log);
            speller.habit.is_unescaped = true;
            document.respell(id, Kind::String, |out| speller.spell(content, out));
        }
    }
}
