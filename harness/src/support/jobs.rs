//! Threads that share a list of work.

use anyhow::Context;
use indicatif::{ProgressBar, ProgressStyle};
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

/// As [`in_parallel`], under a progress bar that counts `what`.
pub(crate) fn in_parallel_with_bar<T: Sync, R: Send>(
    what: &'static str,
    items: &[T],
    jobs: usize,
    work: impl Fn(&T) -> R + Sync,
) -> anyhow::Result<Vec<R>> {
    let style = ProgressStyle::with_template(
        "[{elapsed_precise}] {wide_bar} {pos}/{len} {msg}, {eta} left",
    );
    let bar = ProgressBar::new(items.len() as u64)
        .with_message(what)
        .with_style(style.expect("the template is valid"));
    let results = in_parallel(items, jobs, |item| {
        let result = work(item);
        bar.inc(1);
        result
    });
    bar.finish_and_clear();
    results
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
