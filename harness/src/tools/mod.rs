//! The commands that build on a run: from confirming goldens to finding whom to blame.

pub(crate) mod audit;
pub(crate) mod bisect;
pub(crate) mod bless;
pub(crate) mod coverage;
pub(crate) mod explore;
pub(crate) mod export;
pub(crate) mod lab;
pub(crate) mod reduce;
pub(crate) mod skeleton;
#[cfg(test)]
mod stored_shapes;
pub(crate) mod triage;
