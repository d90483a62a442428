//! Runs shaders on a Vulkan device and compares the readback with golden files.
//!
//! The API is [`test_main`]. The hidden items serve this package's own program, tests, benchmarks and fuzz targets,
//! and may change.

#![deny(unsafe_code)]

mod cli;
mod compile;
mod execute;
mod formats;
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
#[doc(hidden)]
pub use {
    execute::Executor, execute::Isolation, execute::worker, model::device, model::plan,
    support::yaml,
};
