//! Work on many files at once, with the results in the order of the files.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, PoisonError};
use std::thread;

/// The files that one thread takes at a time.
const BATCH: usize = 16;
/// Up to this many files, starting threads costs more than it saves.
const FILES_ALONE: usize = 2 * BATCH;
const MOST_THREADS: usize = 12;

/// What the workers make of `items`. Once the results' `weight` reaches `enough`, no more items are
/// begun, but every result before the last one given is there.
pub fn filter_map_parallel<I: Send, T: Send, W: FnMut(I) -> Option<T>>(
    items: impl Iterator<Item = I> + Send,
    enough: usize,
    weight: impl Fn(&T) -> usize + Sync,
    new_worker: impl Fn() -> W + Sync,
) -> Vec<T> {
    let (queue, total) = (Mutex::new(items.fuse().enumerate()), AtomicUsize::new(0));
    let next_batch = || {
        let mut queue = queue.lock().unwrap_or_else(PoisonError::into_inner);
        let size = if total.load(Ordering::Relaxed) < enough { BATCH } else { 0 };
        Some(queue.by_ref().take(size).collect::<Vec<_>>()).filter(|batch| !batch.is_empty())
    };
    let work = |worker: &mut W, most_batches: usize, results: &mut Vec<(usize, T)>| {
        let mut batches = 0;
        while batches < most_batches
            && let Some(batch) = next_batch()
        {
            let mut own = 0;
            for (index, item) in batch {
                let result = worker(item).map(|result| (index, result));
                own += result.as_ref().map_or(0, |(_, result)| weight(result));
                results.extend(result);
                if own >= enough {
                    break;
                }
            }
            total.fetch_add(own, Ordering::Relaxed);
            batches += 1;
        }
        batches == most_batches
    };
    let (mut worker, mut results) = (new_worker(), Vec::new());
    if work(&mut worker, FILES_ALONE / BATCH, &mut results) {
        let help = || {
            let mut results = Vec::new();
            work(&mut new_worker(), usize::MAX, &mut results);
            results
        };
        let threads = thread::available_parallelism().map_or(1, usize::from).min(MOST_THREADS);
        thread::scope(|scope| {
            let helpers: Vec<_> =
                (1..threads).filter_map(|_| thread::Builder::new().spawn_scoped(scope, help).ok()).collect();
            work(&mut worker, usize::MAX, &mut results);
            for helper in helpers {
                results.extend(helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
        });
        results.sort_unstable_by_key(|(index, _)| *index);
    }
    // What lies past the first `enough` may have holes.
    let mut sum = 0;
    let is_needed = |(_, result): &(usize, T)| {
        let before = sum;
        sum += weight(result);
        before < enough
    };
    results.into_iter().take_while(is_needed).map(|(_, result)| result).collect()
}
