//! Ray queries and ray tracing pipelines, on one traversal.

mod pipeline;
mod query;
mod traversal;

pub(super) use pipeline::trace;
pub(super) use query::{is_query, query};
pub(super) use traversal::Traversal;
