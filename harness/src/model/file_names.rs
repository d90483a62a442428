//! The names of files that one part of the program writes and another looks for.

/// A run's event log.
pub(crate) const LOG: &str = "results.jsonl";
/// The folder beside a log that has a folder of artefacts for each failed case.
pub(crate) const ARTEFACTS: &str = "failures";
/// The known failures of the suites beside it.
pub(crate) const EXPECTATIONS: &str = "expectations.yaml";
/// All that a failed case read back, among its artefacts.
pub(crate) const ACTUAL: &str = "actual.yaml";
/// Every value that differs, among the artefacts of a case whose message lists only the first.
pub(crate) const DIFFERENCES: &str = "differences.txt";
