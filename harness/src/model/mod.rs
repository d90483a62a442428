//! The plain data that the other folders pass to one another.

pub(crate) mod case;
pub(crate) mod compiler_needs;
pub mod device;
pub(crate) mod exit;
pub(crate) mod file_names;
pub(crate) mod flags;
pub(crate) mod modes;
pub(crate) mod outcome;
pub mod plan;
pub(crate) mod source;
pub(crate) mod values;
