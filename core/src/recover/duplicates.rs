//! Keys that one object has more than once.

use std::collections::HashSet;

use super::doubt::{Doubt, Leaning};
use super::receipt::{Log, Rule};
use crate::json::{Document, Kind, NodeId, Value};
use crate::sort::sort;

/// Up to this many keys are compared by a cheap fingerprint before they are hashed.
const FEW_KEYS: usize = 32;

/// Leaves every object with one value for each key.
pub(super) fn settle_all(document: &mut Document<'_>, leaning: &mut Leaning, log: &mut Log) {
    for id in document.ids() {
        let value = document.value(id);
        if value.kind() == Kind::Object && may_repeat_a_key(value) && repeats_a_key(value) {
            settle(document, id, leaning, log);
        }
    }
}

#[inline]
fn may_repeat_a_key(object: Value<'_>) -> bool {
    let mut prints = [0_u32; FEW_KEYS];
    object.members().enumerate().any(|(index, (key, _))| {
        let bytes = key.spelling_bytes();
        let byte = |at: usize| bytes.get(at).copied().unwrap_or(0);
        let print = u32::from_le_bytes([
            bytes.len() as u8,
            byte(0),
            byte(bytes.len() / 2),
            byte(bytes.len().wrapping_sub(1)),
        ]);
        if index == FEW_KEYS || key.is_escaped() || prints[..index].contains(&print) {
            return true;
        }
        prints[index] = print;
        false
    })
}

fn repeats_a_key(object: Value<'_>) -> bool {
    let mut keys = HashSet::with_capacity(object.members().count());
    object.members().any(|(key, _)| !keys.insert(key.text_bytes()))
}

/// Drops a repeat of the same value. Between different values there is a real doubt; the first pass
/// takes the last, as `JSON.parse` does.
pub(super) fn settle(document: &mut Document<'_>, object: NodeId, leaning: &mut Leaning, log: &mut Log) {
    let members: Vec<_> = document.value(object).members().collect();
    let mut order: Vec<_> =
        members.iter().enumerate().map(|(index, (key, _))| (key.text_bytes(), index)).collect();
    sort(&mut order);
    let mut is_kept = vec![true; members.len()];
    for repeats in order.chunk_by(|a, b| a.0 == b.0).filter(|repeats| repeats.len() > 1) {
        let value = |nth: usize| members[repeats[nth].1].1;
        let first = value(0).identity();
        let (rule, kept) = if (1..repeats.len()).all(|nth| value(nth).identity() == first) {
            (Rule::DuplicateKey, 0)
        } else {
            (Rule::ConflictingKey, repeats.len() - 1 - leaning.choose(Doubt::Duplicate, repeats.len()))
        };
        for (_, &(_, index)) in repeats.iter().enumerate().filter(|&(nth, _)| nth != kept) {
            let (key, value) = members[index];
            log.note_member(rule, key.span().start..value.span().end, key.id());
            is_kept[index] = false;
        }
    }
    if is_kept.contains(&false) {
        let kept = members.iter().zip(is_kept).filter(|(_, is_kept)| *is_kept);
        let children: Vec<_> = kept.flat_map(|((key, value), _)| [key.id(), value.id()]).collect();
        document.set_children(object, children);
    }
}
