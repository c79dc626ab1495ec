//! The digest that binds a plan to one text.

use std::fmt;
use std::str::FromStr;

use hex_simd::{AsOut, AsciiCase};
use serde::{Deserialize, Serialize};
use sha2::{Digest as _, Sha256};

use crate::{Error, ErrorCode, Result};

/// The SHA-256 of a text's UTF-8, written as `sha256:` and 64 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Digest([u8; 32]);

impl Digest {
    /// The digest of a text, or of a file's bytes.
    pub fn of(text: impl AsRef<[u8]>) -> Self {
        Self(Sha256::digest(text).into())
    }

    /// The 64 hex digits alone.
    pub fn to_hex(self) -> String {
        hex_simd::encode_to_string(self.0, AsciiCase::Lower)
    }

    /// Refuses with [`ErrorCode::StaleDigest`] unless `what` has this digest.
    pub fn expect(self, actual: Self, what: &str) -> Result<()> {
        if actual == self {
            return Ok(());
        }
        let message =
            format!("{what} has the digest {actual}, not {self}; read it again, or give rebase_from");
        Err(Error::new(ErrorCode::StaleDigest, message))
    }
}

impl FromStr for Digest {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut bytes = [0; 32];
        match text.strip_prefix("sha256:").filter(|hex| hex.len() == 64) {
            Some(hex) if hex_simd::decode(hex.as_bytes(), bytes[..].as_out()).is_ok() => Ok(Self(bytes)),
            _ => Err(Error::new(ErrorCode::InvalidArgs, "a digest must be \"sha256:\" and 64 hex digits")),
        }
    }
}

impl TryFrom<String> for Digest {
    type Error = Error;

    fn try_from(text: String) -> Result<Self> {
        text.parse()
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "sha256:{}", self.to_hex())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
