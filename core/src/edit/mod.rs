//! Plans: edits that are bound to the text they were made for.

mod digest;
mod plan;

pub use digest::Digest;
pub(crate) use plan::splice;
pub use plan::{Applied, Edit, Plan};
