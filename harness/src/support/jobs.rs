//! Threads that share a list of work.

use anyhow::Context;
use rayon::iter::{ParallelBridge, ParallelIterator};

/// As much as a main thread has, so that work which is safe there is safe in a job.
const STACK_BYTES: usize = 8 << 20;

pub(crate) fn default_jobs() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Calls `work` on each item, on `jobs` threads. The items are started in their order, and the
/// results keep it.
pub(crate) fn in_parallel<T: Sync, R: Send>(
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> anyhow::Result<Vec<R>> {
    let threads = jobs.min(items.len()).max(1);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_BYTES)
        .build()
        .with_context(|| format!("cannot start {threads} threads"))?;
    // `par_iter` would give each thread a range of its own, and the bridge gives them one queue.
    let queue = items.iter().enumerate().par_bridge();
    let mut results: Vec<_> =
        pool.install(|| queue.map(|(index, item)| (index, work(item))).collect());
    results.sort_by_key(|(index, _)| *index);
    Ok(results.into_iter().map(|(_, result)| result).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::Barrier;

    #[test]
    fn every_job_is_in_flight_at_once_and_the_results_keep_their_order() {
        let items: Vec<_> = (0..20).collect();
        let all_five = Barrier::new(5);
        let results = in_parallel(&items, 5, |item| {
            all_five.wait();
            *item
        });
        assert_eq!(results.unwrap(), items);
    }
}
