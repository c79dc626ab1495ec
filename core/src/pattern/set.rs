//! Sets of code points or code units.

use crate::sort::sort;
/// Sorted, inclusive ranges that neither overlap nor touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct CharSet(Vec<(u32, u32)>);

pub(super) const DIGITS: &[(u32, u32)] = &[(0x30, 0x39)];
pub(super) const WORD: &[(u32, u32)] = &[(0x30, 0x39), (0x41, 0x5a), (0x5f, 0x5f), (0x61, 0x7a)];
pub(super) const LINE_ENDS: &[(u32, u32)] = &[(0xa, 0xa), (0xd, 0xd), (0x2028, 0x2029)];
pub(super) const SPACES: &[(u32, u32)] = &[
    (0x9, 0xd),
    (0x20, 0x20),
    (0xa0, 0xa0),
    (0x1680, 0x1680),
    (0x2000, 0x200a),
    (0x2028, 0x2029),
    (0x202f, 0x202f),
    (0x205f, 0x205f),
    (0x3000, 0x3000),
    (0xfeff, 0xfeff),
];

impl CharSet {
    /// The union of ranges in any order.
    pub(crate) fn new(ranges: impl Into<Vec<(u32, u32)>>) -> Self {
        let mut ranges = ranges.into();
        sort(&mut ranges);
        ranges.dedup_by(|next, kept| {
            let joins = next.0 <= kept.1 + 1;
            if joins {
                kept.1 = kept.1.max(next.1);
            }
            joins
        });
        Self(ranges)
    }

    pub(crate) fn single(unit: u32) -> Self {
        Self(vec![(unit, unit)])
    }

    pub(crate) fn ranges(&self) -> &[(u32, u32)] {
        &self.0
    }

    #[inline]
    pub(crate) fn contains(&self, unit: u32) -> bool {
        self.0.get(self.0.partition_point(|range| range.1 < unit)).is_some_and(|range| range.0 <= unit)
    }

    pub(crate) fn complement(&self) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|range| range.1 + 1));
        let ends = self.0.iter().map(|range| range.0).chain([char::MAX as u32 + 1]);
        Self(
            starts
                .zip(ends)
                .filter(|(start, end)| start < end)
                .map(|(start, end)| (start, end - 1))
                .collect(),
        )
    }
}
