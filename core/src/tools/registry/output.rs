//! What a tool gives back: the receipt for programs, and the view for a model.

use std::fmt::Write;

use super::answer::Lifted;
use super::{Answer, Writer, count_bytes, record};
use crate::json::{Document, string};
use crate::tools::json::indent::{Layout, indented};

record! {
    /// The facts that come with every result.
    #[derive(Clone, Debug, Default, PartialEq, Eq)]
    pub struct Meta {
        /// The size of the main input, or of both sides of a diff.
        bytes_in as "bytesIn": usize,
        /// The size of a string result, or of the compact JSON of any other.
        bytes_out as "bytesOut": usize,
        /// Whether the result passed a limit of the config.
        truncated: bool,
        /// What else the caller should know.
        notes: Vec<String>,
    }
}

/// The result of a tool.
#[derive(Clone, Debug)]
pub struct Output {
    pub(super) result: Writer,
    pub(super) meta: Meta,
}

/// A receipt with its one long text apart, so that a host need not escape it and parse it again.
#[derive(Clone, Debug)]
pub struct Split {
    /// `{result, meta}` as JSON, with an empty string in place of `text`.
    pub receipt: String,
    /// The long text, if the result has one.
    pub text: Option<String>,
    /// The member of the result that `text` belongs in, unless it is the whole result.
    pub member: Option<&'static str>,
}

impl Output {
    /// Sizes and notes.
    pub fn meta(&self) -> &Meta {
        &self.meta
    }

    /// The result, if it is a string.
    pub fn as_text(&self) -> Option<&str> {
        self.result
            .lifted
            .as_ref()
            .filter(|lifted| lifted.member.is_none())
            .map(|lifted| lifted.text.as_str())
    }

    /// The result as compact JSON.
    pub fn result_json(&self) -> String {
        let Writer { json, lifted: Some(Lifted { text, offset, .. }), .. } = &self.result else {
            return self.result.json.clone();
        };
        let mut out = String::with_capacity(json.len() + text.len());
        out.push_str(&json[..*offset]);
        string::escape(text, &mut out);
        out + &json[*offset..]
    }

    /// The receipt, `{result, meta}`, as compact JSON.
    pub fn to_json(&self) -> String {
        receipt(&self.result_json(), self.meta.clone())
    }

    /// The receipt in the parts that cross a boundary most quickly.
    pub fn split(self) -> Split {
        let (text, member) = self.result.lifted.map_or((None, None), |it| (Some(it.text), it.member));
        Split { receipt: receipt(&self.result.json, self.meta), text, member }
    }

    /// What a model reads: a string as it is and anything else as indented JSON, then a footer if needed.
    pub fn view(&self) -> String {
        let mut view = self.as_text().map_or_else(|| readable(self.result_json()), str::to_owned);
        let Meta { bytes_in, bytes_out, truncated, ref notes } = self.meta;
        if truncated || !notes.is_empty() {
            view.push('\n');
        }
        if truncated {
            _ = write!(view, "\n[bounded] input={bytes_in}B output={bytes_out}B");
        }
        notes.iter().for_each(|note| _ = write!(view, "\n[note] {note}"));
        view
    }
}

/// A result too large or too deep to indent stays compact.
fn readable(json: String) -> String {
    let layout = Layout { indent: 2, sort_keys: false };
    Document::parse(&json).ok().and_then(|document| indented(document.root(), layout).ok()).unwrap_or(json)
}

fn receipt(result: &str, meta: Meta) -> String {
    let mut out = Writer::default();
    out.json.reserve(result.len() + 128);
    out.json.extend([r#"{"result":"#, result, r#","meta":"#]);
    meta.write(&mut out);
    out.json + "}"
}

impl Writer {
    /// The `bytesOut` of this result.
    pub(super) fn size(&self) -> usize {
        match &self.lifted {
            None => self.json.len(),
            Some(Lifted { text, member: None, .. }) => text.len(),
            Some(Lifted { text, .. }) => self.json.len() + escaped_len(text.as_bytes()),
        }
    }
}

/// An escape has two bytes, or six for a control character without a letter of its own.
fn escaped_len(text: &[u8]) -> usize {
    let escapes = count_bytes(text, |byte| (byte < 0x20) | (byte == b'"') | (byte == b'\\'));
    let long = count_bytes(text, |byte| (byte < 0x20) & (byte != b'\n') & (byte != b'\r') & (byte != b'\t'));
    text.len() + escapes + 4 * long
}
