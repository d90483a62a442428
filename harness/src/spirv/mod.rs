//! Reading SPIR-V modules from any compiler.

pub mod reflect;
