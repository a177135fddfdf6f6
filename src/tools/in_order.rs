//! Work on all cores whose results are taken in order, so that where it stops never depends on timing.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc;
use std::thread;

/// Gives `take` each item and the result of its `work`, until it breaks. The flag is set then, for work that
/// is under way.
pub fn in_order<T: Sync, R: Send>(
    items: &[T],
    work: impl Fn(&T, &AtomicBool) -> R + Sync,
    mut take: impl FnMut(&T, R) -> ControlFlow<()>,
) {
    let (next, abandoned) = (AtomicUsize::new(0), AtomicBool::new(false));
    if let [only] = items {
        let _ = take(only, work(only, &abandoned));
        return;
    }
    let (sender, results) = mpsc::channel();
    thread::scope(|scope| {
        for _ in 0..items.len().min(thread::available_parallelism().map_or(1, usize::from)) {
            let (sender, next, abandoned, work) = (sender.clone(), &next, &abandoned, &work);
            scope.spawn(move || {
                while !abandoned.load(Ordering::Relaxed) {
                    let index = next.fetch_add(1, Ordering::Relaxed);
                    if items
                        .get(index)
                        .is_none_or(|item| sender.send((index, work(item, abandoned))).is_err())
                    {
                        break;
                    }
                }
            });
        }
        drop(sender);
        let mut early = HashMap::new();
        let _ = items.iter().enumerate().try_for_each(|(index, item)| {
            while !early.contains_key(&index)
                && let Ok((done, result)) = results.recv()
            {
                early.insert(done, result);
            }
            early.remove(&index).map_or(ControlFlow::Break(()), |result| take(item, result))
        });
        abandoned.store(true, Ordering::Relaxed);
    });
}
