//! Stable sorting that adds little code for each caller.
//!
//! The standard sorts are compiled anew for each type and key, at 4 to 10 kB each, and a compiler's lists are mostly a
//! few items long. Here only an insertion sort is; long lists share one sort of their indices.

use std::cmp::Ordering;

pub fn sort<T: Ord>(items: &mut [T]) {
    sort_by(items, T::cmp);
}

pub fn sort_by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if items.len() > 24 {
        for (at, from) in swaps(items.len(), &|a, b| compare(&items[a], &items[b])).into_iter().enumerate() {
            items.swap(at, from);
        }
        return;
    }
    for mut at in 1..items.len() {
        while at > 0 && compare(&items[at - 1], &items[at]).is_gt() {
            items.swap(at - 1, at);
            at -= 1;
        }
    }
}

/// For each place in turn, the place to swap it with so that it holds its item.
#[inline(never)]
fn swaps(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    let (mut place_of, mut item_at) = (order.clone(), order.clone());
    order.sort_unstable_by(|&a, &b| compare(a, b).then(a.cmp(&b)));
    for (at, wanted) in order.iter_mut().enumerate() {
        let (from, displaced) = (place_of[*wanted], item_at[at]);
        (place_of[displaced], item_at[from], *wanted) = (from, displaced, from);
    }
    order
}

#[test]
fn it_agrees_with_the_standard_stable_sort() {
    for count in 0..100 {
        let mut ours: Vec<(u32, u32)> = (0..count).map(|at| (at * at * 31 % 17, at)).collect();
        let mut expected = ours.clone();
        sort_by_key(&mut ours, |it| it.0);
        expected.sort_by_key(|it| it.0);
        assert_eq!(ours, expected);
    }
}
