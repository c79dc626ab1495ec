//! Almost-right edits: finding where a snippet or a diff belongs, and changing nothing else.
//!
//! ```
//! use trueup::edit::{ReplaceOptions, plan_replacement};
//!
//! let source = "if ready:\r\n    start()\r\n    wait()\r\n";
//! let outcome = plan_replacement(source, "start()\nwait()", "start()\npoll()", &ReplaceOptions::default())?;
//! let plan = outcome.resolved().expect("there is one place");
//! assert_eq!(plan.apply(source)?, "if ready:\r\n    start()\r\n    poll()\r\n");
//! # Ok::<(), trueup::Error>(())
//! ```

mod algebra;
mod diff;
mod digest;
mod distance;
mod hunks;
mod indent;
pub(crate) mod lines;
mod loose;
mod nearest;
mod outcome;
mod place;
mod plan;
mod replace;

pub(crate) use diff::{LineChange, changed_lines, in_style_of, line_changes};
pub use digest::Digest;
pub use outcome::{Adjustment, Nearest, Outcome};
pub use place::{DiffOptions, apply_diff, plan_diff};
pub use plan::{Applied, Edit, Plan};
pub(crate) use plan::{in_order, landings, splice};
pub use replace::{ReplaceOptions, plan_replacement};
