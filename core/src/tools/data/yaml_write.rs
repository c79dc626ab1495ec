//! Writing JSON as block YAML whose strings are strings under both YAML 1.1 and 1.2.

use std::fmt::Write;

use crate::Result;
use crate::json::{Kind, Value};
use crate::tools::json::indent::sorted_members;
use crate::tools::json::parse;
use crate::tools::registry::{Body, Call, Integer, Text, check_result_size, exact_text, malformed_at, tool};

tool! {
    /// Convert JSON to YAML.
    ///
    /// Numbers keep their digits. A string is quoted if YAML 1.1 or 1.2 could read it as anything else, and one of
    /// several lines becomes a literal block. Nothing is folded and there are no anchors. A repeated key is an
    /// error, since YAML does not allow one.
    JSON_TO_YAML = json_to_yaml(Convert {
        text: Text,
        indent: Integer<1, 8> = 2,
        sort_keys: bool = false,
    });
    read_only: true,
    example: r#"{"text": "{\"country\":\"no\",\"ports\":[80,443],\"run\":\"make\\nmake test\\n\"}"}"#,
}

/// A longer key must be marked with `? `.
const LONGEST_IMPLICIT_KEY: usize = 1000;

fn json_to_yaml(Convert { text, indent, sort_keys }: Convert<'_>, call: &mut Call<'_>) -> Result<Body> {
    let document = parse("text", text)?;
    let out = String::with_capacity(text.len() + text.len() / 2);
    let mut printer = Printer { source: text, indent: indent as usize, sort_keys, keys: Vec::new(), out };
    let root = document.root();
    printer.value(root, if root.is_container() { 0 } else { printer.indent })?;
    printer.out.push('\n');
    if sort_keys {
        call.note("keys were sorted");
    }
    Ok(call.clip_text(printer.out))
}

struct Printer<'a> {
    source: &'a str,
    indent: usize,
    sort_keys: bool,
    /// Room for looking for repeats.
    keys: Vec<Value<'a>>,
    out: String,
}

impl<'a> Printer<'a> {
    /// Writes a value from the current column on. Its further lines start at `margin`.
    #[inline]
    fn value(&mut self, value: Value<'a>, margin: usize) -> Result<()> {
        match value.kind() {
            Kind::String => self.string(value, Some(margin))?,
            Kind::Array if has_entries(value) => self.sequence(value, margin)?,
            Kind::Object if has_entries(value) => {
                self.refuse_repeats(value)?;
                match self.sort_keys {
                    true => self.mapping(sorted_members(value).into_iter(), margin)?,
                    false => self.mapping(value.members(), margin)?,
                }
            }
            _ => value.write_json(&mut self.out),
        }
        check_result_size(self.out.len())
    }

    #[inline]
    fn new_line(&mut self, margin: usize) {
        self.out.push('\n');
        self.out.extend(std::iter::repeat_n(' ', margin));
    }

    fn sequence(&mut self, array: Value<'a>, margin: usize) -> Result<()> {
        for (index, item) in array.items().enumerate() {
            if index > 0 {
                self.new_line(margin);
            }
            self.out.push_str("- ");
            self.value(item, margin + 2)?;
        }
        Ok(())
    }

    fn mapping(
        &mut self,
        members: impl Iterator<Item = (Value<'a>, Value<'a>)>,
        margin: usize,
    ) -> Result<()> {
        for (index, (key, value)) in members.enumerate() {
            if index > 0 {
                self.new_line(margin);
            }
            let start = self.out.len();
            self.string(key, None)?;
            if self.out.len() - start > LONGEST_IMPLICIT_KEY {
                self.out.insert_str(start, "? ");
                self.new_line(margin);
            }
            self.out.push(':');
            if has_entries(value) {
                self.new_line(margin + self.indent)
            } else {
                self.out.push(' ')
            }
            self.value(value, margin + self.indent)?;
        }
        Ok(())
    }

    fn refuse_repeats(&mut self, object: Value<'a>) -> Result<()> {
        let name = |key: &Value<'a>| Some(key.text_bytes()).map(|bytes| (bytes.len(), bytes));
        self.keys.clear();
        self.keys.extend(object.members().map(|(key, _)| key));
        self.keys.sort_by_key(name);
        self.keys.array_windows().find(|[one, next]| name(one) == name(next)).map_or(Ok(()), |[_, key]| {
            let message = format!("the key {key:?} is repeated, which YAML does not allow");
            Err(malformed_at(&message, self.source, key.span().start))
        })
    }

    /// Writes a string, as a literal block only where it is given a margin.
    #[inline]
    fn string(&mut self, value: Value<'_>, margin: Option<usize>) -> Result<()> {
        let text = exact_text(value)?;
        match margin {
            _ if can_be_plain(&text) => self.out.push_str(&text),
            Some(margin) if can_be_block(&text) => self.block(&text, margin)?,
            _ => self.quoted(&text),
        }
        Ok(())
    }

    fn block(&mut self, text: &str, margin: usize) -> Result<()> {
        let (lines, header) = match text.strip_suffix('\n') {
            None => (text, "|-"),
            Some(lines) => (lines, if lines.ends_with('\n') { "|+" } else { "|" }),
        };
        self.out.push_str(header);
        lines.split('\n').try_for_each(|line| {
            self.new_line(if line.is_empty() { 0 } else { margin });
            self.out.push_str(line);
            check_result_size(self.out.len())
        })
    }

    fn quoted(&mut self, text: &str) {
        self.out.push('"');
        for c in text.chars() {
            match c {
                '"' | '\\' | '\n' | '\r' | '\t' => self.out.extend(c.escape_default()),
                _ if is_printable(c) => self.out.push(c),
                _ => _ = write!(self.out, r"\u{:04x}", c as u32),
            }
        }
        self.out.push('"');
    }
}

fn has_entries(value: Value<'_>) -> bool {
    value.items().next().is_some() || value.members().next().is_some()
}

#[inline]
fn is_printable(c: char) -> bool {
    !c.is_control() && !matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

fn can_be_block(text: &str) -> bool {
    text.contains('\n')
        && !text.starts_with([' ', '\t', '\n'])
        && text.chars().all(|c| is_printable(c) || matches!(c, '\n' | '\t'))
        && text.split('\n').all(|line| !line.ends_with([' ', '\t']))
}

#[inline]
fn can_be_plain(text: &str) -> bool {
    let bytes = text.as_bytes();
    let starts_well = match bytes {
        [] | [b'-'] | [b'-', b' ', ..] | [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] => false,
        [b'0'..=b'9' | b'-' | b'+' | b'.', ..] => !resembles_number_or_date(text),
        [b'a'..=b'z' | b'A'..=b'Z', ..] if bytes.len() > 5 => true,
        [b'a'..=b'z' | b'A'..=b'Z', ..] => {
            let words = ["null", "true", "false", "yes", "no", "on", "off", "y", "n"];
            !words.iter().any(|word| word.eq_ignore_ascii_case(text))
        }
        [first, ..] => !b" ?:,[]{}#&*!|>'\"%@`~<=".contains(first),
    };
    let is_harmless = |byte: &u8| matches!(byte, b' '..=b'~') && !matches!(byte, b':' | b'#');
    starts_well
        && !text.ends_with([' ', ':'])
        && (bytes.iter().all(is_harmless)
            || text.chars().all(is_printable) && !text.contains(": ") && !text.contains(" #"))
}

/// Covers every base, `1_000`, `1:30`, `.inf` and timestamps, and errs towards quoting.
fn resembles_number_or_date(text: &str) -> bool {
    let unsigned = text.trim_start_matches(['-', '+']);
    [".inf", ".nan"].iter().any(|word| word.eq_ignore_ascii_case(unsigned))
        || unsigned.starts_with(|c: char| c.is_ascii_digit() || matches!(c, '.' | '_'))
            && unsigned.bytes().all(|byte| byte.is_ascii_hexdigit() || b"xXoO_.:+-tTZ ".contains(&byte))
}
