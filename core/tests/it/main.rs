//! The integration tests, in one binary so that they link once. Each area has a module.

mod call_cases;
mod call_properties;
mod calls;
mod cases;
mod damage;
#[cfg(feature = "tools")]
mod edits;
#[cfg(feature = "tools")]
mod files;
mod json;
mod mangled;
#[cfg(feature = "tools")]
mod markdown;
mod matching;
mod pattern;
mod random;
mod real_calls;
mod recovery;
mod recovery_cases;
mod recovery_properties;
mod rules;
mod schema;
mod schema_suite;
mod suites;
#[cfg(feature = "tools")]
mod tools;
mod witness;
