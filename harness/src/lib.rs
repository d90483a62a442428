//! Runs shaders on a Vulkan device and compares the readback with golden files.
//!
//! The API is [`test_main`]. The feature `internals` opens more to this package's own tests,
//! benchmarks and fuzz targets, and what it opens may change.

#![deny(unsafe_code)]
// Those macros panic on a stream that cannot be written. `support::text` has others.
#![cfg_attr(not(test), deny(clippy::print_stdout, clippy::print_stderr))]

mod cli;
mod compile;
mod execute;
mod formats;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod fuzzing;
mod judge;
mod model;
mod results;
mod run;
mod spirv;
mod support;
mod tools;

pub use cli::cargo_test::test_main;
pub use cli::main;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub use {
    execute::Executor, execute::Isolation, execute::worker, model::device, model::plan,
    support::yaml,
};
