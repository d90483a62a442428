//! Reading SPIR-V modules from any compiler.

pub mod reflect;
pub(crate) mod requirements;
