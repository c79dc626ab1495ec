//! The tools for Markdown.

mod blocks;
mod inspect;
mod render;
mod structure;
mod tables;

pub(super) use blocks::{LIST_ITEM, REFERENCE, SECTION, TASK};
pub(super) use inspect::{CONTEXT, INSPECT};
pub(super) use render::RENDER;
pub(super) use structure::STRUCTURE;
pub(super) use tables::{TABLE_CELL, TABLE_COLUMN, TABLE_ROW};

use super::registry::{Integer, exact_text, index_of};
use crate::json::{Kind, Value};
use crate::markdown::Outline;
use crate::{Error, ErrorCode, Result};

type Index = Integer<0, { i32::MAX }>;

fn index(number: i32) -> usize {
    number.unsigned_abs() as usize
}

fn misused(option: &str, message: String) -> Error {
    Error::new(ErrorCode::InvalidArgs, message).with_text("option", option)
}

/// An argument that only some actions take.
fn needed<T>(name: &str, value: Option<T>) -> Result<T> {
    value.ok_or_else(|| misused(name, format!("{name} is required for this edit")))
}

/// Refuses an argument that was given but is not among those that the action `takes`, and so would be ignored.
fn only(takes: &[&str], given: &[(&str, bool)]) -> Result<()> {
    match given.iter().find(|(name, is_given)| *is_given && !takes.contains(name)) {
        Some((name, _)) => Err(misused(name, format!("{name} has no meaning for this edit"))),
        None => Ok(()),
    }
}

/// The block of a heading that is given by its index or its text.
fn heading(outline: &Outline<'_>, name: &str, value: Option<Value<'_>>) -> Result<Option<usize>> {
    let Some(value) = value else { return Ok(None) };
    match (value.kind(), index_of(value)) {
        (Kind::Null, _) => Ok(None),
        (Kind::String, _) => outline.find_heading(&exact_text(value)?).map(Some),
        (_, Some(index)) => Ok(Some(index)),
        _ => Err(misused(name, format!("{name} must be the text or the index of a heading"))),
    }
}

/// The block that is named by the argument `name`, by `path`, or by both alike.
fn target(outline: &Outline<'_>, name: &str, block: Option<usize>, path: Option<&[usize]>) -> Result<usize> {
    match (block, path.map(|path| outline.find(path)).transpose()?) {
        (Some(one), Some(other)) if one != other => {
            Err(misused(name, format!("{name} and path name different blocks")))
        }
        (one, other) => one.or(other).ok_or_else(|| misused(name, format!("give {name} or path"))),
    }
}

fn definition(
    outline: &Outline<'_>,
    label: Option<&str>,
    path: Option<&[usize]>,
    occurrence: Option<i32>,
) -> Result<usize> {
    if label.is_none() && path.is_none() {
        return Err(misused("label", "give label or path".into()));
    }
    outline.find_definition(
        label,
        path.map(|path| outline.find(path)).transpose()?,
        occurrence.map_or(0, index),
    )
}
