//! Runs shaders on a Vulkan device and compares the readback with golden files.
//!
//! The API is [`test_main`]. The hidden items serve this package's own program, tests, benchmarks and fuzz targets,
//! and may change.

#![deny(unsafe_code)]

mod bisect;
mod bless;
mod case;
mod check;
mod cli;
mod compare;
mod coverage;
#[doc(hidden)]
pub mod device;
mod discover;
mod events;
mod exit;
mod expectations;
mod export;
mod files;
mod flags;
#[doc(hidden)]
pub mod fuzzing;
mod golden;
mod jobs;
mod lab;
mod lit;
mod options;
mod outcome;
mod outputs;
#[doc(hidden)]
pub mod plan;
mod process;
mod reduce;
mod reduced;
mod report;
mod route;
mod run;
mod spirv;
mod suite;
mod testing;
mod text;
mod triage;
mod vulkan;
#[doc(hidden)]
pub mod worker;
#[doc(hidden)]
pub mod yaml;

pub use cli::main;
pub use testing::test_main;
