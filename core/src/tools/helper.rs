//! The model helper as tools. All that lies between the two calls is in `pending`.

use std::collections::BTreeMap;

use sha2::{Digest, Sha256};

use super::recovery::{Decoded, decoded, json_text};
use super::registry::{Call, Integer, Json, Raw, Str, Text, choice, record, tool};
use crate::helper::{self, Provider, Request};
use crate::json::Kind;
use crate::{Error, ErrorCode, Result, Schema};

const PROVIDERS: [Provider; 3] =
    [Provider::OpenAiResponses, Provider::AnthropicMessages, Provider::ChatCompletions];

choice! {
    /// In the order of [`PROVIDERS`].
    ProviderName {
        Responses = "openai_responses",
        Messages = "anthropic_messages",
        Chat = "chat_completions",
    }
}

tool! {
    /// Build the HTTP request that asks a model to repair damaged JSON. Nothing is sent.
    ///
    /// Add the host and the key, `POST` the `body`, and give the reply and `pending` to `complete_helper`. The
    /// damaged text is a JSON string in the user's message, and the instructions call it data.
    PREPARE = prepare_helper(Prepare {
        provider: ProviderName,
        model: Str,
        input: Text,
        /// A JSON Schema
        schema: Option<Json>,
        max_output_tokens: Integer<1, 1_000_000> = 4096,
    });
    read_only: true,
    example: r#"{"provider": "anthropic_messages", "model": "small", "input": "two days", "schema": {"type": "integer"}}"#,
}

record! {
    struct Prepared {
        provider: ProviderName,
        path: &'static str,
        headers: BTreeMap<&'static str, &'static str>,
        body: Raw,
        pending: String,
    }
}

fn prepare_helper(
    Prepare { provider, model, input, schema, max_output_tokens }: Prepare<'_>,
    _: &mut Call<'_>,
) -> Result<Prepared> {
    let schema = schema.filter(|schema| schema.kind() != Kind::Null).map_or(Ok("true".into()), json_text)?;
    let Request { path, headers, body } =
        helper::prepare(PROVIDERS[provider as usize], model, input, &schema, max_output_tokens as u32)?;
    let state = format!("{}:{schema}", provider as usize);
    let pending = format!("{}:{state}", checksum(&state));
    Ok(Prepared { provider, path, headers: headers.iter().copied().collect(), body: Raw(body), pending })
}

/// It shows damage, and is no signature.
fn checksum(state: &str) -> String {
    Sha256::digest(state)[..8].iter().map(|byte| format!("{byte:02x}")).collect()
}

tool! {
    /// Read a model's reply to the request from prepare_helper.
    ///
    /// The result is shaped like that of `decode_json`, but is at best `best_guess`, with the answer as its one
    /// candidate. An error, a refusal or a cut-off reply is `unresolved`.
    COMPLETE = complete_helper(Complete {
        pending: Str,
        /// The HTTP status
        status: Integer<100, 599>,
        /// The reply, as JSON or as its text
        body: Json,
    });
    read_only: true,
    example: r#"{"pending": "d7918e196bee5971:1:true", "status": 200, "body": {"stop_reason": "end_turn", "content": [{"type": "text", "text": "2"}]}}"#,
}

fn complete_helper(Complete { pending, status, body }: Complete<'_>, _: &mut Call<'_>) -> Result<Decoded> {
    let read = || {
        let (_, state) = pending.split_once(':').filter(|(sum, state)| *sum == checksum(state))?;
        let (provider, schema) = state.split_once(':')?;
        Some((*PROVIDERS.get(provider.parse::<usize>().ok()?)?, schema))
    };
    let (provider, schema) = read().ok_or_else(|| {
        Error::new(ErrorCode::InvalidArgs, "pending is not as prepare_helper gave it")
            .with_text("option", "pending")
    })?;
    let (recovery, text) =
        helper::complete(provider, &Schema::compile(schema)?, status as u16, &json_text(body)?)?;
    Ok(decoded(recovery, &text))
}
