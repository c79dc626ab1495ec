//! How results cross to JavaScript: a list of numbers, and all their strings joined into one.
//!
//! Each string that crosses costs a call into the host, and an envelope of JSON would cost more to parse
//! than a small repair does. Hosts decode UTF-8 slowly, so text goes as ASCII or else as UTF-16.

use std::cell::RefCell;

use trueup::{Position, Result};

use crate::{input, results};

/// The numbers in front: whether the call failed, the text's address, its length in units, and their width.
const HEADER: usize = 4;

thread_local! {
    static REPLY: RefCell<Reply> = RefCell::default();
}

/// Runs a call on `len` bytes of input. The reply that it points to lasts until the next call.
pub(crate) fn answer(len: usize, call: impl FnOnce(&str, &mut Reply) -> Result<()>) -> *const u32 {
    REPLY.with_borrow_mut(|reply| {
        input::with(len, |text| {
            reply.reset();
            if let Err(error) = call(text, reply) {
                reply.reset();
                reply.numbers[0] = 1;
                results::error(reply, &error);
            }
            reply.finish(text)
        })
    })
}

#[derive(Default)]
pub(crate) struct Reply {
    numbers: Vec<u32>,
    text: String,
    /// The length of `text` in UTF-16 units.
    units: usize,
    utf16: Vec<u16>,
    /// Which numbers are offsets into the input, still in bytes, and whether a line and a column follow.
    offsets: Vec<(usize, bool)>,
}

impl Reply {
    pub(crate) fn number(&mut self, number: usize) {
        self.numbers.push(number as u32);
    }

    pub(crate) fn flag(&mut self, flag: bool) {
        self.number(flag.into());
    }

    /// A byte offset into the input, which arrives in UTF-16 units.
    pub(crate) fn offset(&mut self, offset: usize) {
        self.offsets.push((self.numbers.len(), false));
        self.number(offset);
    }

    /// An offset, a line and a column, the first and last of which arrive in UTF-16 units.
    pub(crate) fn position(&mut self, Position { offset, line, column }: Position) {
        self.offsets.push((self.numbers.len(), true));
        self.numbers.extend([offset, line, column].map(|number| number as u32));
    }

    /// The length of a text that JavaScript has already.
    pub(crate) fn length(&mut self, text: &str) {
        self.number(utf16_len(text.as_bytes()));
    }

    pub(crate) fn text(&mut self, text: &str) {
        self.count(text);
        self.text.push_str(text);
    }

    pub(crate) fn optional_text(&mut self, text: Option<&str>) {
        self.flag(text.is_some());
        text.into_iter().for_each(|text| self.text(text));
    }

    /// As [`Self::text`], but the first text of a reply is not copied.
    pub(crate) fn owned_text(&mut self, text: String) {
        if !self.text.is_empty() || text.len() <= self.text.capacity() {
            return self.text(&text);
        }
        self.count(&text);
        self.text = text;
    }

    pub(crate) fn list<T>(
        &mut self,
        items: impl IntoIterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let count = self.numbers.len();
        self.number(0);
        for item in items {
            self.numbers[count] += 1;
            write(self, item);
        }
    }

    fn count(&mut self, text: &str) {
        let units = utf16_len(text.as_bytes());
        self.units += units;
        self.number(units);
    }

    fn reset(&mut self) {
        const KEPT_BYTES: usize = 1 << 12;
        if self.text.capacity() > KEPT_BYTES {
            (self.text, self.utf16) = (String::with_capacity(KEPT_BYTES), Vec::new());
        }
        self.numbers.clear();
        self.numbers.extend([0; HEADER]);
        self.text.clear();
        self.offsets.clear();
        self.units = 0;
    }

    fn finish(&mut self, input: &str) -> *const u32 {
        self.settle_offsets(input);
        let (address, width) = if self.units == self.text.len() {
            (self.text.as_ptr() as usize, 1)
        } else {
            self.utf16.resize(self.text.len(), 0);
            encoding_rs::mem::convert_str_to_utf16(&self.text, &mut self.utf16);
            (self.utf16.as_ptr() as usize, 2)
        };
        self.numbers[1..HEADER].copy_from_slice(&[address as u32, self.units as u32, width]);
        self.numbers.as_ptr()
    }

    /// Says which text the offsets so far are into, where that is not the input.
    pub(crate) fn settle_offsets(&mut self, text: &str) {
        self.convert_offsets(text.as_bytes());
        self.offsets.clear();
    }

    /// One pass over the input, however many offsets there are.
    fn convert_offsets(&mut self, input: &[u8]) {
        let furthest = self.offsets.iter().map(|&(at, _)| self.numbers[at] as usize).max().unwrap_or(0);
        if input[..furthest.min(input.len())].is_ascii() {
            return;
        }
        self.offsets.sort_unstable_by_key(|&(at, _)| self.numbers[at]);
        let (mut bytes, mut units, mut line_start) = (0, 0, 0);
        let has_columns = self.offsets.iter().any(|&(_, has_column)| has_column);
        for &(at, has_column) in &self.offsets {
            let offset = input.len().min(self.numbers[at] as usize);
            let passed = &input[std::mem::replace(&mut bytes, offset)..offset];
            units += utf16_len(passed);
            if has_columns && let Some(newline) = passed.iter().rposition(|&byte| byte == b'\n') {
                line_start = units - utf16_len(&passed[newline + 1..]);
            }
            self.numbers[at] = units as u32;
            if has_column {
                self.numbers[at + 2] = (units - line_start + 1) as u32;
            }
        }
    }
}

fn utf16_len(utf8: &[u8]) -> usize {
    if utf8.is_ascii() {
        return utf8.len();
    }
    // A character's first byte counts once, or twice beyond the BMP. Byte-sized sums compile to vectors.
    let units = |byte: &u8| u8::from(*byte as i8 >= -0x40) + u8::from(*byte >= 0xf0);
    utf8.chunks(112).map(|chunk| usize::from(chunk.iter().map(units).sum::<u8>())).sum()
}
