//! Shares out work of very uneven size.

use std::cmp::Reverse;

use rayon::prelude::*;

/// Maps in parallel and keeps the order. The largest items start first, so that none is left to run alone at the end.
pub fn map_largest_first<T: Send, R: Send>(
    items: impl IntoIterator<Item = T>,
    size: impl Fn(&T) -> usize,
    work: impl Fn(T) -> R + Sync,
) -> Vec<R> {
    let mut queue: Vec<(usize, T)> = items.into_iter().enumerate().collect();
    // Items of about one size keep their order, since neighbours tend to use the same memory.
    queue.sort_by_key(|(_, item)| Reverse(size(item).checked_ilog2()));
    let mut done: Vec<(usize, R)> = queue.into_iter().par_bridge().map(|(index, item)| (index, work(item))).collect();
    done.sort_unstable_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}
