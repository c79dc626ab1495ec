//! Percent-encoding.

use std::borrow::Cow;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};

use crate::Result;
use crate::tools::registry::{Body, Bytes, Call, Text, choice, record, tool};

tool! {
    /// Percent-encode text for a URL.
    ///
    /// `component` is `encodeURIComponent`, `form` is the encoding of HTML forms, `path` is `component` with `/`
    /// kept, and `full` is `encodeURI`.
    URL_ENCODE = url_encode(Encode {
        text: Bytes,
        mode: Mode = "component",
    });
    read_only: true,
    example: r#"{"text": "a b&c/é"}"#,
}

choice! {
    Mode {
        Component = "component",
        Form = "form",
        Path = "path",
        Full = "full",
    }
}

record! {
    struct Encoded {
        encoded: Body,
        mode: Mode,
    }
}

static COMPONENT: AsciiSet = escaping_all_but(b"-_.!~*'()");
static PATH: AsciiSet = escaping_all_but(b"-_.!~*'()/");
static FULL: AsciiSet = escaping_all_but(b"-_.!~*'()/;,?:@&=+$#");

const fn escaping_all_but(kept: &[u8]) -> AsciiSet {
    match kept {
        [] => NON_ALPHANUMERIC.remove(b'0'),
        [first, rest @ ..] => escaping_all_but(rest).remove(*first),
    }
}

fn url_encode(Encode { text, mode }: Encode<'_>, _: &mut Call<'_>) -> Result<Encoded> {
    let mut encoded = String::with_capacity(text.len() + text.len() / 2);
    match mode {
        Mode::Component => encoded.extend(percent_encode(text, &COMPONENT)),
        Mode::Path => encoded.extend(percent_encode(text, &PATH)),
        Mode::Full => encoded.extend(percent_encode(text, &FULL)),
        Mode::Form => encoded.extend(url::form_urlencoded::byte_serialize(text)),
    }
    Ok(Encoded { encoded: Body(encoded), mode })
}

tool! {
    /// Decode percent-encoded text.
    ///
    /// A stray `%`, and escapes that are not UTF-8, stay undecoded and are counted in
    /// `invalid_sequences`.
    URL_DECODE = url_decode(Decode {
        text: Text,
        plus_as_space: bool = false,
    });
    read_only: true,
    example: r#"{"text": "caf%C3%A9+100%", "plus_as_space": true}"#,
}

record! {
    struct Decoded {
        text: Body,
        invalid_sequences: usize,
    }
}

fn url_decode(Decode { text, plus_as_space }: Decode<'_>, call: &mut Call<'_>) -> Result<Decoded> {
    let text: Cow<'_, str> = if plus_as_space { text.replace('+', " ").into() } else { text.into() };
    let mut bytes = Vec::with_capacity(text.len());
    bytes.extend(percent_decode_str(&text));
    // Each escape is two bytes shorter decoded, so any other `%` is stray.
    let signs = memchr::memchr_iter(b'%', text.as_bytes()).count();
    let mut invalid_sequences = signs - (text.len() - bytes.len()) / 2;
    let decoded = String::from_utf8(bytes).unwrap_or_else(|fault| {
        let mut decoded = String::with_capacity(text.len());
        for chunk in fault.as_bytes().utf8_chunks() {
            decoded.push_str(chunk.valid());
            decoded.extend(percent_encode(chunk.invalid(), &COMPONENT));
            invalid_sequences += usize::from(!chunk.invalid().is_empty());
        }
        decoded
    });
    if invalid_sequences > 0 {
        call.note(format!(
            "stray % signs, or escapes that are not UTF-8, were left undecoded: {invalid_sequences}"
        ));
    }
    Ok(Decoded { text: Body(decoded), invalid_sequences })
}
