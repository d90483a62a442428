//! The files that hold cases: a reader for each format, and the search for them.

pub(crate) mod amber;
pub(crate) mod discover;
pub(crate) mod interface;
pub(crate) mod lit;
pub(crate) mod readers;
pub(crate) mod reduced;
pub(crate) mod replay;
pub(crate) mod suite;
