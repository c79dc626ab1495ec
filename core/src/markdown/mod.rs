//! Markdown: rendering it, and planning edits that change one part of it and nothing else.
//!
//! ```
//! use trueup::markdown::Outline;
//!
//! let source = "# Tides\n\nUnknown.\n\n# Winds\n";
//! let outline = Outline::parse(source)?;
//! let plan = outline.replace_section(outline.find_heading("Tides")?, "High at noon.", false)?;
//! assert_eq!(plan.apply(source)?, "# Tides\n\nHigh at noon.\n\n# Winds\n");
//! # Ok::<(), trueup::Error>(())
//! ```

mod autolink;
mod block;
mod bounds;
mod check;
mod escape;
mod grid;
mod html;
mod lines;
mod link;
mod list;
mod outline;
mod read;
mod reference;
mod section;
mod table;

pub use block::{Alignment, Block, Definition, Kind};
pub use html::{RenderOptions, render};
pub use list::Side;
pub use outline::{Outline, Section};
pub use section::Destination;

use crate::{Error, ErrorCode};

/// The arguments name nothing that the edit can be made to.
fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorCode::InvalidArgs, message)
}
