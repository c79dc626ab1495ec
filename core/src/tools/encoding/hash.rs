//! Digests.

use std::borrow::Cow;

use hex_simd::AsciiCase;
use sha2::Digest;

use super::decode_either_alphabet;
use crate::tools::registry::{Bytes, Call, Line, choice, record, tool};
use crate::{Error, ErrorCode, Result};

tool! {
    /// Hash text, or the bytes given as base64.
    ///
    /// One of the two is needed. If both are given, `base64` is hashed and a note says so.
    HASH = hash_text(Hash {
        text: Option<Bytes>,
        base64: Option<Line>,
        algorithm: Algorithm = "sha256",
        encoding: Encoding = "hex",
    });
    read_only: true,
    example: r#"{"text": "abc"}"#,
}

choice! {
    Algorithm {
        Sha256 = "sha256",
        Sha512 = "sha512",
        Sha1 = "sha1",
        Md5 = "md5",
    }
}

choice! {
    Encoding {
        Hex = "hex",
        Base64 = "base64",
    }
}

record! {
    struct Hashed {
        digest: String,
        algorithm: Algorithm,
        encoding: Encoding,
        bytes: usize,
    }
}

fn hash_text(Hash { text, base64, algorithm, encoding }: Hash<'_>, call: &mut Call<'_>) -> Result<Hashed> {
    let bytes: Cow<'_, [u8]> = match (text, base64) {
        (Some(text), None | Some("")) => text.into(),
        (_, Some(base64)) => {
            if text.is_some_and(|text| !text.is_empty()) {
                call.note("both text and base64 were given; base64 was hashed");
            }
            decode_either_alphabet("base64", base64)?.0.into()
        }
        (None, None) => {
            return Err(
                Error::new(ErrorCode::InvalidArgs, "text or base64 is required").with_text("option", "text")
            );
        }
    };
    call.meta.bytes_in = bytes.len();
    let digest = match algorithm {
        Algorithm::Sha256 => sha2::Sha256::digest(&bytes).to_vec(),
        Algorithm::Sha512 => sha2::Sha512::digest(&bytes).to_vec(),
        Algorithm::Sha1 => sha1::Sha1::digest(&bytes).to_vec(),
        Algorithm::Md5 => md5::Md5::digest(&bytes).to_vec(),
    };
    let digest = match encoding {
        Encoding::Hex => hex_simd::encode_to_string(digest, AsciiCase::Lower),
        Encoding::Base64 => base64_simd::STANDARD.encode_to_string(digest),
    };
    Ok(Hashed { digest, algorithm, encoding, bytes: bytes.len() })
}
