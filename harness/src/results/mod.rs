//! What a run leaves: its event log, the expectations that give statuses, and reports.

pub(crate) mod changes;
pub(crate) mod conclusion;
pub(crate) mod events;
pub(crate) mod expectations;
pub(crate) mod flakes;
pub(crate) mod groups;
pub(crate) mod log;
pub(crate) mod report;
pub(crate) mod stored;
