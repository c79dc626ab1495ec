//! Turns a language model's almost-right output into what it meant, says what it changed, and refuses
//! when it cannot know.

pub mod calls;
#[cfg(feature = "syntax")]
pub mod edit;
mod error;
#[cfg(feature = "syntax")]
pub mod files;
#[cfg(feature = "tools")]
pub mod helper;
pub mod json;
pub mod limits;
#[cfg(feature = "tools")]
pub mod markdown;
pub mod matching;
pub mod pattern;
mod problem;
#[cfg(feature = "tools")]
pub mod recent;
mod recover;
mod schema;
mod sort;
#[cfg(feature = "syntax")]
pub mod syntax;
#[cfg(feature = "tools")]
pub mod tools;
#[cfg(feature = "typed")]
pub mod typed;
mod unicode;

pub use error::{Error, ErrorCode, ErrorField, Result};
pub use problem::{Position, Problem};
pub use recover::{
    Change, Effort, Place, Reading, RecoverOptions, Recovery, RecoveryStream, Repair, Rule, Status,
    Unsettled, recover, recover_as,
};
pub use schema::{Draft, Schema, SchemaOptions, Validation, Witness};
