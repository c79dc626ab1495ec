//! Reading a JSON Web Token, without verifying it.

use super::instant::Instant;
use crate::Result;
use crate::json::{Decimal, Document, Kind, Value};
use crate::tools::encoding::decode_either_alphabet;
use crate::tools::registry::{Call, Line, Raw, Str, malformed, record, tool};

tool! {
    /// Decode a JWT. Never verifies the signature.
    ///
    /// There is no clock, so `expired` and `evaluated_at` are null without `now`. A token has expired when `exp` is
    /// at or before `now`. `Bearer` in front is passed over.
    JWT = jwt_inspect(Inspect {
        token: Line,
        /// ISO 8601 time, needed to judge expiry
        now: Option<Str>,
    });
    read_only: true,
    example: r#"{"token": "eyJhbGciOiJub25lIn0.eyJleHAiOjE3MDAwMDAwMDB9.", "now": "2026-01-01T00:00:00Z"}"#,
}

record! {
    struct Token {
        segments: usize,
        header: Raw,
        payload: Raw,
        alg: Option<String>,
        typ: Option<String>,
        kid: Option<String>,
        signature_bytes: usize,
        expires_at: Option<String>,
        issued_at: Option<String>,
        not_before: Option<String>,
        expired: Option<bool>,
        evaluated_at: Option<String>,
        warnings: Vec<String>,
    }
}

fn jwt_inspect(Inspect { token, now }: Inspect<'_>, call: &mut Call<'_>) -> Result<Token> {
    let now = now
        .map(str::trim)
        .filter(|now| !now.is_empty())
        .map(|now| Instant::parse("now", now, call))
        .transpose()?;
    let bearer = token.trim().split_once(' ').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("bearer"));
    let token = bearer.map_or(token, |(_, token)| token);
    let (segments, mut parts) = (token.split('.').count(), token.split('.'));
    let header = parts.next().and_then(decode_json).filter(|header| header.root().kind() == Kind::Object);
    let header = header
        .ok_or_else(|| malformed("token is not a JWT: its first segment is not Base64 of a JSON object"))?;
    let payload = parts.next().and_then(decode_json);
    let signature =
        decode_either_alphabet("the signature", parts.next().unwrap_or_default()).ok().map(|it| it.0.len());

    let [alg, typ, kid] =
        ["alg", "typ", "kid"].map(|name| Some(header.root().get(name)?.as_str()?.into_owned()));
    let claim = |name| payload.as_ref()?.root().get(name);
    let [expires, issued, starts] = ["exp", "iat", "nbf"].map(|name| claim(name).and_then(instant));
    let is_unreadable =
        |name| claim(name).is_some_and(|value| instant(value).and_then(Instant::utc).is_none());
    let warnings = [
        (true, "the signature was not verified, so nothing in this token can be trusted"),
        (segments != 3, "a signed token has 3 segments; an encrypted one has 5, and cannot be read"),
        (signature == Some(0), "the signature is empty"),
        (signature.is_none(), "the signature is not Base64"),
        (
            alg.as_ref().is_some_and(|alg| alg.eq_ignore_ascii_case("none")),
            "the algorithm is none: the token is unsigned",
        ),
        (payload.is_none(), "the payload is not Base64 of JSON"),
        (payload.is_some() && claim("exp").is_none(), "there is no expiry (exp)"),
        (
            ["exp", "iat", "nbf"].into_iter().any(is_unreadable),
            "exp, iat or nbf is not a plausible number of seconds",
        ),
        (starts.zip(now).is_some_and(|(starts, now)| now < starts), "the token is not valid yet (nbf)"),
        (expires.is_some() && now.is_none(), "expired is null because this tool has no clock; pass now"),
    ];
    Ok(Token {
        segments,
        header: Raw(header.root().to_json()),
        payload: Raw(payload.as_ref().map_or("null".into(), |payload| payload.root().to_json())),
        alg,
        typ,
        kid,
        signature_bytes: signature.unwrap_or(0),
        expires_at: expires.and_then(Instant::utc),
        issued_at: issued.and_then(Instant::utc),
        not_before: starts.and_then(Instant::utc),
        expired: expires.zip(now).map(|(expires, now)| expires <= now),
        evaluated_at: now.and_then(Instant::utc),
        warnings: warnings
            .into_iter()
            .filter(|(applies, _)| *applies)
            .map(|(_, warning)| warning.into())
            .collect(),
    })
}

fn decode_json(segment: &str) -> Option<Document<'static>> {
    let (bytes, _) = decode_either_alphabet("a segment", segment).ok()?;
    Document::parse(str::from_utf8(&bytes).ok()?).ok().map(Document::into_owned)
}

fn instant(seconds: Value<'_>) -> Option<Instant> {
    Instant::from_number(Decimal::parse(seconds.as_number()?), 9)
}
