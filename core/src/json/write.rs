//! Writing a value as compact JSON, with every scalar spelled as it came.

use super::{Kind, Value};

impl Value<'_> {
    /// The value as compact JSON.
    pub fn to_json(self) -> String {
        let mut out = String::with_capacity(self.span().len() + 32);
        self.write_json(&mut out);
        out
    }

    /// Appends the value as compact JSON.
    pub fn write_json(self, out: &mut String) {
        let mut bytes = std::mem::take(out).into_bytes();
        write(self, &mut bytes);
        // SAFETY: only ASCII and whole spellings, which start and end on character boundaries, were added.
        #[allow(unsafe_code)]
        let text = unsafe { String::from_utf8_unchecked(bytes) };
        *out = text;
    }
}

/// Appends a value as compact JSON.
#[inline(always)]
pub(crate) fn write(value: Value<'_>, out: &mut Vec<u8>) {
    match value.kind() {
        Kind::Array | Kind::Object => write_container(value, out),
        Kind::String => write_string(value, out),
        _ => write_spelling(value, out),
    }
}

fn write_container(container: Value<'_>, out: &mut Vec<u8>) {
    let [opener, closer] = if container.kind() == Kind::Object { *b"{}" } else { *b"[]" };
    out.push(opener);
    for (key, value) in container.members() {
        write_string(key, out);
        out.push(b':');
        write(value, out);
        out.push(b',');
    }
    for item in container.items() {
        write(item, out);
        out.push(b',');
    }
    out.pop_if(|last| *last == b',');
    out.push(closer);
}

#[inline(always)]
fn write_string(value: Value<'_>, out: &mut Vec<u8>) {
    out.push(b'"');
    write_spelling(value, out);
    out.push(b'"');
}

#[inline(always)]
fn write_spelling(value: Value<'_>, out: &mut Vec<u8>) {
    let (text, range) = value.spelling_in();
    let from_start = &text.as_bytes()[range.start..];
    // A fixed-size copy is a pair of vector moves, where a copy of any size is a call into the host.
    match from_start.first_chunk::<32>() {
        Some(block) if range.len() <= block.len() => {
            let end = out.len() + range.len();
            out.extend_from_slice(block);
            out.truncate(end);
        }
        _ => out.extend_from_slice(&from_start[..range.len()]),
    }
}
