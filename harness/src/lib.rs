//! Runs shaders on a Vulkan device and compares the readback with golden files.

#![deny(unsafe_code)]

mod bisect;
mod bless;
pub mod case;
pub mod check;
mod cli;
mod compare;
mod coverage;
pub mod device;
mod events;
mod expectations;
mod export;
mod files;
mod golden;
mod lab;
mod lit;
mod outcome;
pub mod plan;
mod process;
mod reduce;
mod report;
mod route;
mod run;
pub mod spirv;
pub mod suite;
mod testing;
mod triage;
mod vulkan;
pub mod worker;
pub mod yaml;

pub use cli::main;
pub use testing::test_main;
