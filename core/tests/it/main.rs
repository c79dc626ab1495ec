//! The integration tests, in one binary so that they link once. Each area has a module.

mod json;
mod random;
mod schema;
mod schema_suite;
mod suites;
