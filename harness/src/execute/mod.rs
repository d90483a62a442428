//! What runs a plan: Vulkan, and the worker processes that keep a driver at arm's length.

pub(crate) mod vulkan;
pub mod worker;
