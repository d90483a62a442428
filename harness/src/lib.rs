//! Runs shaders on a Vulkan device and compares the readback with golden files.

#![deny(unsafe_code)]

pub mod case;
pub mod device;
pub mod plan;
pub mod spirv;
pub mod suite;
mod vulkan;
pub mod worker;
pub mod yaml;
