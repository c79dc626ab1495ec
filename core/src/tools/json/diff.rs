//! The differences between two JSON values.

use std::collections::BTreeMap;

use super::parse;
use crate::Result;
use crate::json::{Kind, Value, pointer};
use crate::tools::registry::{Call, List, Optional, Raw, Text, choice, record, tool};

tool! {
    /// List the differences between two JSON texts, by JSON Pointer.
    ///
    /// Numbers compare by their exact value, and key order does not matter. In each object the keys of the left
    /// side come first, sorted, and then the additions. Arrays compare by index. With `ignore_array_order` they
    /// compare as multisets at every depth, and each surplus copy of an item is listed under a pointer that ends
    /// in `/-`.
    DIFF = json_diff(Diff {
        left: Text,
        right: Text,
        ignore_array_order: bool = false,
    });
    read_only: true,
    example: r#"{"left": "{\"id\":9007199254740992,\"a\":1}", "right": "{\"id\":9007199254740993,\"a\":1.0}"}"#,
}

choice! {
    Operation {
        Add = "add",
        Remove = "remove",
        Replace = "replace",
    }
}

record! {
    struct Differences {
        differences: List<Difference>,
        equal: bool,
    }

    struct Difference {
        pointer: String,
        op: Operation,
        before: Optional<Raw>,
        after: Optional<Raw>,
    }
}

fn json_diff(Diff { left, right, ignore_array_order }: Diff<'_>, call: &mut Call<'_>) -> Result<Differences> {
    let sources = [left, right].map(str::as_bytes);
    let (left, right) = (parse("left", left)?, parse("right", right)?);
    let mut walk = Walk { sources, ignore_array_order, pointer: String::new(), found: List::new(), call };
    walk.compare(Some(left.root()), Some(right.root()))?;
    Ok(Differences { equal: walk.found.len() == 0, differences: walk.found })
}

struct Walk<'a, 'c> {
    sources: [&'a [u8]; 2],
    ignore_array_order: bool,
    pointer: String,
    found: List<Difference>,
    call: &'a mut Call<'c>,
}

impl Walk<'_, '_> {
    fn compare(&mut self, left: Option<Value<'_>>, right: Option<Value<'_>>) -> Result<()> {
        let Some((before, after)) = left.zip(right) else { return self.report(left, right) };
        match (before.kind(), after.kind()) {
            _ if self.call.meta.truncated => Ok(()),
            (Kind::Object, Kind::Object) => self.objects(before, after),
            (Kind::Array, Kind::Array) if self.ignore_array_order => self.multisets(before, after),
            (Kind::Array, Kind::Array) => self.arrays(before, after),
            _ if before.equals(after) => Ok(()),
            _ => self.report(left, right),
        }
    }

    /// Compares the values one step further down.
    fn below(
        &mut self,
        step: impl FnOnce(&mut String),
        left: Option<Value>,
        right: Option<Value>,
    ) -> Result<()> {
        if left.zip(right).is_some_and(|(left, right)| self.is_spelled_alike(left, right)) {
            return Ok(());
        }
        let len = self.pointer.len();
        step(&mut self.pointer);
        self.compare(left, right)?;
        self.pointer.truncate(len);
        Ok(())
    }

    /// Most of two versions of a text is the same byte for byte, and needs no closer look.
    fn is_spelled_alike(&self, left: Value<'_>, right: Value<'_>) -> bool {
        let (left, right) = (&self.sources[0][left.span()], &self.sources[1][right.span()]);
        // In WebAssembly, comparing slices goes one byte at a time.
        let ((blocks, rest), (other_blocks, other_rest)) = (left.as_chunks(), right.as_chunks());
        let is_same =
            |(one, other): (&[u8; 8], &[u8; 8])| u64::from_le_bytes(*one) == u64::from_le_bytes(*other);
        left.len() == right.len() && blocks.iter().zip(other_blocks).all(is_same) && rest == other_rest
    }

    fn objects(&mut self, left: Value<'_>, right: Value<'_>) -> Result<()> {
        let (mut before, mut after) = (left.distinct_members(), right.distinct_members());
        for members in [&mut before, &mut after] {
            members.sort_unstable_by(|one, other| one.0.cmp(&other.0));
        }
        if before.len() < left.members().count() || after.len() < right.members().count() {
            self.call.note("an object repeats a key; its last value was compared");
        }
        let step =
            |key: &[u8], pointer: &mut String| pointer::push_key(pointer, &String::from_utf8_lossy(key));
        let mut is_paired = vec![false; after.len()];
        for (key, value) in &before {
            let partner = after.binary_search_by(|member| member.0.cmp(key)).ok();
            partner.inspect(|&index| is_paired[index] = true);
            self.below(|pointer| step(key, pointer), Some(*value), partner.map(|index| after[index].1))?;
        }
        let mut additions = after.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired);
        additions
            .try_for_each(|((key, value), _)| self.below(|pointer| step(key, pointer), None, Some(*value)))
    }

    fn arrays(&mut self, left: Value<'_>, right: Value<'_>) -> Result<()> {
        let (mut left, mut right) = (left.items(), right.items());
        let pairs = std::iter::from_fn(|| Some((left.next(), right.next())));
        let mut pairs = pairs.take_while(|pair| pair.0.or(pair.1).is_some()).enumerate();
        pairs.try_for_each(|(index, pair)| {
            self.below(|pointer| pointer::push_index(pointer, index), pair.0, pair.1)
        })
    }

    fn multisets(&mut self, left: Value<'_>, right: Value<'_>) -> Result<()> {
        let [before, after]: [Vec<_>; 2] =
            [left, right].map(|array| array.items().map(orderless_identity).collect());
        let mut surplus = BTreeMap::<&[u8], isize>::new();
        before.iter().for_each(|identity| *surplus.entry(identity).or_default() += 1);
        after.iter().for_each(|identity| *surplus.entry(identity).or_default() -= 1);
        for (array, identities, sign) in [(left, &before, 1), (right, &after, -1)] {
            for (item, identity) in array.items().zip(identities) {
                if let Some(count) = surplus.get_mut(&identity[..]).filter(|count| count.signum() == sign) {
                    *count -= sign;
                    let (left, right) = ((sign > 0).then_some(item), (sign < 0).then_some(item));
                    self.below(|pointer| pointer.push_str("/-"), left, right)?;
                }
            }
        }
        Ok(())
    }

    fn report(&mut self, before: Option<Value<'_>>, after: Option<Value<'_>>) -> Result<()> {
        if self.found.len() == self.call.config.max_diff_entries {
            self.call.clip_list("differences", self.found.len(), "maxDiffEntries");
            return Ok(());
        }
        let op = match (before, after) {
            (None, _) => Operation::Add,
            (_, None) => Operation::Remove,
            _ => Operation::Replace,
        };
        let [before, after] = [before, after].map(|side| Optional(side.map(|value| Raw(value.to_json()))));
        self.found.push(Difference { pointer: self.pointer.clone(), op, before, after })
    }
}

/// Bytes that two values share exactly when they are equal but for the order of their arrays.
fn orderless_identity(value: Value<'_>) -> Vec<u8> {
    if !value.is_container() {
        return value.identity();
    }
    let framed = |bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), bytes].concat();
    let members = value.distinct_members().into_iter();
    let members = members.map(|(key, value)| [framed(&key), orderless_identity(value)].concat());
    let mut parts: Vec<_> = members.chain(value.items().map(orderless_identity)).collect();
    parts.sort_unstable();
    [vec![value.kind() as u8], framed(&parts.concat())].concat()
}
