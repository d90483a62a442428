//! Reading SPIR-V modules from any compiler.

mod load;
pub mod reflect;
pub(crate) mod requirements;

pub(crate) use load::load;
