//! Parallel work on tasks and on runs of indices, with results in order.
//!
//! All of it passes through two rayon calls, because each distinct parallel iterator adds a second to the build.

use crate::{Result, memory};
use bytemuck::Zeroable;
use rayon::prelude::*;
use std::{
    ops::Range,
    sync::{Mutex, PoisonError},
};

/// How many indices one task takes.
pub(crate) const RUN: usize = 1 << 14;

/// The result of `work` on each of a few `tasks`, in their order.
pub fn each<I: Send, T: Send>(tasks: impl IntoIterator<Item = I>, work: impl Fn(I) -> T + Sync) -> Vec<T> {
    // Each can be stolen by itself, since they may be uneven.
    in_batches(tasks, 1, |task, _| work(task))
}

/// As [`each`], for work that can fail. The error is that of the earliest task, not the first to be found.
pub(crate) fn try_each<I: Send, T: Send>(
    tasks: impl IntoIterator<Item = I>,
    work: impl Fn(I) -> Result<T> + Sync,
) -> Result<Vec<T>> {
    each(tasks, work).into_iter().collect()
}

/// As [`each`], with a buffer that a worker keeps from task to task.
pub(crate) fn each_with_buffer<I: Send, T: Send>(
    tasks: impl IntoIterator<Item = I>,
    work: impl Fn(I, &mut Vec<u8>) -> T + Sync,
) -> Vec<T> {
    in_batches(tasks, usize::MAX, work)
}

fn in_batches<I: Send, T: Send>(
    tasks: impl IntoIterator<Item = I>,
    longest_batch: usize,
    work: impl Fn(I, &mut Vec<u8>) -> T + Sync,
) -> Vec<T> {
    let mut slots = Vec::new();
    for task in tasks {
        slots.push(Mutex::new((Some(task), None)));
    }
    spread(slots.len(), longest_batch, &|buffer, at| {
        let mut slot = slots[at].lock().unwrap_or_else(PoisonError::into_inner);
        slot.1 = slot.0.take().map(|task| work(task, buffer));
    });
    // Plain loops here are far less code than collecting is, and this has a copy for every caller.
    let mut results = Vec::with_capacity(slots.len());
    for slot in &mut slots {
        if let Some(result) = slot.get_mut().ok().and_then(|slot| slot.1.take()) {
            results.push(result);
        }
    }
    results
}

fn spread(count: usize, longest_batch: usize, work: &(dyn Fn(&mut Vec<u8>, usize) + Sync)) {
    (0..count).into_par_iter().with_max_len(longest_batch).for_each_init(Vec::new, work);
}

/// The results of two pieces of work that may run side by side.
pub(crate) fn both<A: Send, B: Send>(first: impl FnOnce() -> A + Send, second: impl FnOnce() -> B + Send) -> (A, B) {
    fn join(first: &mut (dyn FnMut() + Send), second: &mut (dyn FnMut() + Send)) {
        rayon::join(first, second);
    }
    let mut first = (Some(first), None);
    let mut second = (Some(second), None);
    join(&mut || first.1 = first.0.take().map(|work| work()), &mut || second.1 = second.0.take().map(|work| work()));
    first.1.zip(second.1).expect("both have run")
}

/// The result of `work` on each run of the indices below `count`.
pub(crate) fn map<T: Send>(count: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    each((0..count).step_by(RUN), |start| work(start..count.min(start + RUN)))
}

/// Calls `change` with the index of each entry, and the entry.
pub(crate) fn update<T: Send>(column: &mut [T], change: impl Fn(usize, &mut T) + Sync) {
    each(column.chunks_mut(RUN).enumerate(), |(run, entries)| {
        (run * RUN..).zip(entries).for_each(|(at, entry)| change(at, entry));
    });
}

/// The value for each index below `count`.
pub(crate) fn tabulate<T: Zeroable + Send>(count: usize, value: impl Fn(usize) -> T + Sync) -> Vec<T> {
    let mut column = memory::zeroed(count);
    update(&mut column, |at, entry| *entry = value(at));
    column
}

/// The value for each entry of `column`.
pub(crate) fn mapped<S: Sync, T: Zeroable + Send>(column: &[S], value: impl Fn(&S) -> T + Sync) -> Vec<T> {
    tabulate(column.len(), |at| value(&column[at]))
}

/// The values of those indices below `count` that have one.
pub(crate) fn gather<T: Zeroable + Copy + Send>(count: usize, value: impl Fn(usize) -> Option<T> + Sync) -> Vec<T> {
    join(map(count, |run| run.filter_map(&value).collect()))
}

/// One list after the other.
pub(crate) fn join<T: Zeroable + Copy + Send>(lists: Vec<Vec<T>>) -> Vec<T> {
    let mut all = memory::zeroed(lists.iter().map(Vec::len).sum());
    let mut rest = &mut all[..];
    let places = lists.into_iter().filter_map(|list| Some((rest.split_off_mut(..list.len())?, list)));
    each(places, |(place, list)| place.copy_from_slice(&list));
    all
}

/// For how many indices below `count` something `holds`.
pub(crate) fn count(count: usize, holds: impl Fn(usize) -> bool + Sync) -> usize {
    map(count, |run| run.filter(|&at| holds(at)).count()).into_iter().sum()
}
