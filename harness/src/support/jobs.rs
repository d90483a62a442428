//! Threads that share a list of work.

use std::sync::Mutex;

/// hlslc recurses as deep as its limits on nesting allow. Untouched stack costs nothing.
pub(crate) const STACK_BYTES: usize = 64 << 20;

pub(crate) fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `work` on each item, on `jobs` threads that have room for hlslc. The results keep the items' order.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> Vec<R> {
    let queue = Mutex::new(items.iter().enumerate());
    let next = || queue.lock().expect("no panic holds it").next();
    let job = || {
        std::iter::from_fn(next)
            .map(|(index, item)| (index, work(item)))
            .collect::<Vec<_>>()
    };
    let mut results: Vec<_> = std::thread::scope(|scope| {
        let spawn = |_| {
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, job)
        };
        let threads: Vec<_> = (0..jobs.max(1).min(items.len())).map(spawn).collect();
        let join = |thread: std::thread::ScopedJoinHandle<'_, _>| {
            thread
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        // The threads that did start take the share of any that could not.
        threads.into_iter().flatten().flat_map(join).collect()
    });
    results.extend(job());
    results.sort_by_key(|(index, _)| *index);
    results.into_iter().map(|(_, result)| result).collect()
}
