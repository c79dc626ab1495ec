//! The integration tests, in one binary so that they link once. Each area has a module.

mod cases;
mod json;
mod pattern;
mod random;
mod recovery_cases;
mod schema;
mod schema_suite;
mod suites;
#[cfg(feature = "tools")]
mod tools;
