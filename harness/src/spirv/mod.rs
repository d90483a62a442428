//! Reading SPIR-V modules from any compiler.

mod load;
pub mod reflect;
pub(crate) mod requirements;
pub(crate) mod words;

pub(crate) use load::load;
