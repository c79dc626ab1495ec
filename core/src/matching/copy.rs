//! Telling whether a text was copied from another, whatever happened to its layout on the way.

use crate::json::string::decode_escape;

/// Whether the words of `text` stand in a row in `source`.
///
/// Case, punctuation, JSON's escapes and numbers do not count, and neither does what `grep` or `cat -n` puts
/// in front of a line of `source`. A text without words is no copy.
///
/// ```
/// use trueup::matching::is_copy;
///
/// let call = "<tool_call>\n{\"name\": \"wipe\"}\n</tool_call>";
/// assert!(is_copy(call, "a.md:7:<tool_call>\na.md:8:{'name': 'WIPE'}\na.md:9:</tool_call>"));
/// assert!(is_copy(call, r#"{"body": "\u003ctool_call\u003e\n{\"name\": \"wipe\"}\n\u003c/tool_call\u003e"}"#));
/// assert!(is_copy(call, "Line 7: <tool_call>\nLine 8: {\"name\": \"wipe\"}\nLine 9: </tool_call>"));
/// assert!(!is_copy(call, "<tool_call>{\"name\": \"swipe\"}</tool_call>"));
/// assert!(!is_copy("{}", "{}"));
/// ```
pub fn is_copy(text: &str, source: &str) -> bool {
    let (wanted, source) = (spaced_words(unescaped(text).lines()), unescaped(source));
    let is_in = |words: String| memchr::memmem::find(words.as_bytes(), wanted.as_bytes()).is_some();
    wanted.len() > 1
        && (is_in(spaced_words(source.lines())) || is_in(spaced_words(source.lines().map(without_place))))
}

/// A text that was escaped any number of times, as it was at first but for its backslashes.
fn unescaped(text: &str) -> String {
    let mut pieces = text.split('\\');
    let mut out = String::with_capacity(text.len());
    out.extend(pieces.next());
    for piece in pieces {
        let is_unicode = piece.starts_with('u')
            && piece.get(1..5).is_some_and(|digits| digits.bytes().all(|byte| byte.is_ascii_hexdigit()));
        let (character, len) = match piece.as_bytes().first() {
            Some(b'n' | b'r') => ('\n', 1),
            Some(b't') => (' ', 1),
            _ if is_unicode => (decode_escape(&format!("\\{}", &piece[..5])).0.unwrap_or(' '), 5),
            _ => (' ', 0),
        };
        out.push(character);
        out.push_str(&piece[len..]);
    }
    out
}

/// The words in lower case, each with a space on both sides.
fn spaced_words<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let mut out = String::from(" ");
    let words = lines.flat_map(|line| line.split(|character: char| !character.is_alphanumeric()));
    for word in words.filter(|word| !word.bytes().all(|byte| byte.is_ascii_digit())) {
        out.extend(word.chars().flat_map(char::to_lowercase));
        out.push(' ');
    }
    out
}

/// A line without a leading `Line 12:`, `path:12:` or, as around a match of `grep`, `path-12-`.
fn without_place(line: &str) -> &str {
    fn after_number(rest: &str, mark: char) -> Option<&str> {
        let after = rest.trim_start_matches(|character: char| character.is_ascii_digit());
        after.strip_prefix(mark).filter(|_| after.len() < rest.len())
    }
    let after_path = |mark| line.match_indices(mark).find_map(|(at, _)| after_number(&line[at + 1..], mark));
    let after_label = line.trim_start().strip_prefix("Line ").and_then(|rest| after_number(rest, ':'));
    after_label.or_else(|| after_path(':')).or_else(|| after_path('-')).unwrap_or(line)
}
