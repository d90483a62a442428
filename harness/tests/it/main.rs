//! The integration tests, in one binary since each binary costs a link.

mod code_map;
mod engine;
mod runner;
