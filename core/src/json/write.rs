//! Writing a value as compact JSON, with every scalar spelled as it came.

use super::{Kind, Value};

/// A short spelling is copied as one block of this size: a pair of vector moves, where a copy of any
/// other size is a call into the host.
const BLOCK: usize = 32;

impl Value<'_> {
    /// The value as compact JSON.
    pub fn to_json(self) -> String {
        let mut out = String::new();
        self.write_json(&mut out);
        out
    }

    /// Appends the value as compact JSON.
    pub fn write_json(self, out: &mut String) {
        let mut bytes = std::mem::take(out).into_bytes();
        write(self, &mut bytes);
        // SAFETY: only ASCII and whole spellings, which start and end on character boundaries, were kept.
        #[allow(unsafe_code)]
        let text = unsafe { String::from_utf8_unchecked(bytes) };
        *out = text;
    }
}

/// Appends a value as compact JSON.
pub(crate) fn write(value: Value<'_>, out: &mut Vec<u8>) {
    let mut writer = Writer { len: out.len(), bytes: std::mem::take(out) };
    writer.make_room(value.span().len() + BLOCK);
    writer.value(value, b',');
    writer.bytes.truncate(writer.len - 1);
    *out = writer.bytes;
}

/// The output is `bytes[..len]`. What lies behind it is room to write in.
struct Writer {
    bytes: Vec<u8>,
    len: usize,
}

impl Writer {
    #[cold]
    fn make_room(&mut self, more: usize) {
        self.bytes.resize(self.len + more + BLOCK, 0);
    }

    #[inline(always)]
    fn room(&mut self, more: usize) -> &mut [u8] {
        if self.bytes.len() - self.len < more {
            self.make_room(more.max(self.len / 8));
        }
        &mut self.bytes[self.len..self.len + more]
    }

    /// Writes a value and the byte that follows it.
    #[inline(always)]
    fn value(&mut self, value: Value<'_>, next: u8) {
        if value.is_container() { self.container(value, next) } else { self.scalar(value, next) }
    }

    fn container(&mut self, container: Value<'_>, next: u8) {
        let [opener, closer] = if container.kind() == Kind::Object { *b"{}" } else { *b"[]" };
        self.room(1)[0] = opener;
        self.len += 1;
        let start = self.len;
        for (key, value) in container.members() {
            self.scalar(key, b':');
            self.value(value, b',');
        }
        for item in container.items() {
            self.value(item, b',');
        }
        // The closer takes the place of the last comma.
        self.len -= usize::from(self.len > start);
        let room = self.room(2);
        (room[0], room[1]) = (closer, next);
        self.len += 2;
    }

    #[inline(always)]
    fn scalar(&mut self, value: Value<'_>, next: u8) {
        let (text, range) = value.spelling_in();
        let (from_start, len) = (&text.as_bytes()[range.start..], range.len());
        let quote = usize::from(value.kind() == Kind::String);
        let room = self.room(len + BLOCK + 3);
        room[0] = b'"';
        match (from_start.first_chunk::<BLOCK>(), room[quote..].first_chunk_mut()) {
            (Some(block), Some(target)) if len <= BLOCK => *target = *block,
            _ => room[quote..quote + len].copy_from_slice(&from_start[..len]),
        }
        room[quote + len] = b'"';
        room[2 * quote + len] = next;
        self.len += 2 * quote + len + 1;
    }
}
