//! What a run leaves: its event log, the expectations that give statuses, and reports.

pub(crate) mod events;
pub(crate) mod expectations;
pub(crate) mod report;
pub(crate) mod stored;
