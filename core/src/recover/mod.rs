//! Recovering the value that a damaged text was meant to be.
//!
//! [`locate`] finds what may be the answer, [`read`] mends its syntax, [`fit`] mends its shape, and [`judge`]
//! weighs its readings.

mod doubt;
mod duplicates;
mod effort;
pub(crate) mod fence;
mod fit;
mod guide;
mod judge;
mod locate;
mod outcome;
pub(crate) mod read;
pub(crate) mod reasoning;
mod receipt;
mod source;
mod stream;

pub(crate) use doubt::Leaning;
pub use effort::Effort;
pub(crate) use effort::{Allowance, Budget};
pub(crate) use fence::starts_line;
pub(crate) use fit::Care;
pub(crate) use guide::Guide;
pub(crate) use judge::Judge;
pub(crate) use locate::{introduction, says_any};
pub(crate) use outcome::Verbatim;
pub use outcome::{Reading, Recovery, Status, Unsettled};
pub use read::Change;
pub(crate) use receipt::Log;
pub use receipt::{Place, Repair, Rule};
use serde::de::DeserializeOwned;
pub(crate) use source::{Passage, Source};
pub use stream::RecoveryStream;

use crate::{Problem, Result, Schema, limits};

/// How a text is recovered.
#[derive(Clone, Copy, Debug, Default)]
pub struct RecoverOptions<'a> {
    /// What the value must fit. Without a schema only syntax is mended.
    pub schema: Option<&'a Schema>,
    /// How hard to try.
    pub effort: Effort,
    /// Whether to offer, as [`Status::BestGuess`], a reading with invented values where there is no other.
    pub allow_guesses: bool,
    /// Whether the receipt lists every place of each repair, and not just the first few.
    pub every_repair: bool,
}

impl<'a> From<&'a Schema> for RecoverOptions<'a> {
    fn from(schema: &'a Schema) -> Self {
        Self { schema: Some(schema), ..Self::default() }
    }
}

/// Recovers the JSON value that `text` was meant to be.
///
/// Bad text is a result; only a passed limit is an error.
///
/// ```
/// use trueup::{Schema, Status, recover};
///
/// let schema = Schema::compile(r#"{ "properties": { "days": { "type": "integer" } } }"#)?;
/// let recovery = recover("Sure! {city: 'Turku', days: '2',}", &(&schema).into())?;
/// assert_eq!(recovery.json(), Some(r#"{"city":"Turku","days":2}"#));
///
/// assert_eq!(recover(r#"{"city": "Tur"#, &Default::default())?.status(), Status::Incomplete);
/// # Ok::<(), trueup::Error>(())
/// ```
pub fn recover<'a>(text: &'a str, options: &RecoverOptions<'_>) -> Result<Recovery<'a>> {
    recover_with(text, options, Care::Answer)
}

/// Recovers with the care that the value's use calls for.
pub(crate) fn recover_with<'a>(
    text: &'a str,
    options: &RecoverOptions<'_>,
    care: Care,
) -> Result<Recovery<'a>> {
    limits::check_input_size(text.len())?;
    let budget = effort::Budget::new(options.effort, text.len());
    let judge = Judge::new(text, options, care, &budget);
    if options.effort == Effort::Exact { judge.exactly() } else { locate::answer(&judge) }
}

/// Recovers a text straight into a Rust type. The inner error says why the text gives no such value.
///
/// ```
/// #[derive(serde::Deserialize, Debug, PartialEq)]
/// struct Order { dish: String, portions: u8 }
///
/// let order = trueup::recover_as::<Order>("```json\n{dish: 'soup', portions: 2,}\n```", &Default::default())?;
/// assert_eq!(order, Ok(Order { dish: "soup".into(), portions: 2 }));
/// # Ok::<(), trueup::Error>(())
/// ```
pub fn recover_as<'a, T: DeserializeOwned>(
    text: &'a str,
    options: &RecoverOptions<'_>,
) -> Result<Result<T, Unsettled<'a>>> {
    Ok(match recover(text, options)? {
        Recovery::Resolved(reading) => serde_json::from_str(&reading.json).map_err(|error| Unsettled {
            status: Status::Unresolved,
            candidates: Vec::new(),
            errors: vec![Problem::new("type", error.to_string())],
        }),
        Recovery::Unsettled(unsettled) => Err(unsettled),
    })
}
