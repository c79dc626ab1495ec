//! Strict JSON that loses nothing: numbers keep their digits, and objects their order and repeated keys.
//!
//! ```
//! use trueup::json::Document;
//!
//! let document = Document::parse(r#"{ "id": 9007199254740993, "id": 1.0 }"#)?;
//! assert_eq!(document.root().to_json(), r#"{"id":9007199254740993,"id":1.0}"#);
//! # Ok::<(), trueup::json::SyntaxError>(())
//! ```

mod decimal;
mod document;
mod edit;
mod equal;
mod parse;
pub(crate) mod pointer;
pub(crate) mod scan;
pub(crate) mod string;
mod value;
pub(crate) mod write;

pub(crate) use decimal::Decimal;
pub(crate) use document::{Children, NodeId};
pub use document::{Document, Kind};
pub use parse::SyntaxError;
pub use value::{Items, Members, Value};
