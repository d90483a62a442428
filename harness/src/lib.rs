//! Runs shaders on a Vulkan device and compares the readback with golden files.

#![deny(unsafe_code)]

pub mod case;
mod cli;
pub mod device;
#[allow(dead_code)]
mod events;
mod expectations;
mod files;
mod lit;
#[allow(dead_code)]
mod outcome;
pub mod plan;
mod process;
mod report;
#[allow(dead_code)]
mod route;
mod run;
pub mod spirv;
pub mod suite;
mod vulkan;
pub mod worker;
pub mod yaml;

pub use cli::main;
