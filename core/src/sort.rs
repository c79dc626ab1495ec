//! One sort for every type of item. The standard library's adds several kilobytes to the WebAssembly
//! module for each type and comparison that it is used with.

use std::cmp::Ordering;

/// Sorts stably.
pub(crate) fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() <= 16 {
        for end in 1..items.len() {
            for at in (1..=end).rev() {
                if compare(&items[at - 1], &items[at]).is_le() {
                    break;
                }
                items.swap(at - 1, at);
            }
        }
        return;
    }
    let mut order = sorted_indexes(items.len(), &|a, b| compare(&items[a], &items[b]));
    for start in 0..order.len() {
        // Follows one cycle of the permutation, marking each place as done.
        let mut at = start;
        while let from = std::mem::replace(&mut order[at], at)
            && from != start
            && from != at
        {
            items.swap(at, from);
            at = from;
        }
    }
}

pub(crate) fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

#[inline(never)]
fn sorted_indexes(len: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..len).collect();
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    order
}

#[test]
fn it_agrees_with_the_standard_sort() {
    for len in 0..100_usize {
        let mut items: Vec<_> = (0..len).map(|at| (at * at * 7 % 13, at)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        sort_by(&mut items, |a, b| a.0.cmp(&b.0));
        assert_eq!(items, expected);
    }
}
