//! What all tools share: declaring one, checking its arguments, its limits and its receipt.

mod answer;
mod bind;
mod call;
mod config;
mod manual;
mod output;
mod parameter;
mod tool;
mod units;

pub(super) use answer::{Answer, Body, List, Optional, Raw, Writer, record};
pub use bind::{FileRequest, Handed};
pub(super) use call::{Call, check_result_size, malformed, malformed_at, unsupported};
pub use config::Config;
pub use manual::manual;
pub use output::{Meta, Output, Split};
pub(super) use parameter::{
    Argument, Bytes, Form, Given, Indexes, Integer, Json, Line, Parameter, Str, Strings, Text, choice,
    exact_text, index_of, shaped, structured,
};
pub use tool::{Group, Tool};
pub(super) use tool::{result_schema, tool};
pub(super) use units::{count_bytes, utf16_len, utf16_place};
