//! The tools for edits.

mod plan;
