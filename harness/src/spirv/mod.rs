//! Reading SPIR-V modules from any compiler.

pub(crate) mod check;
mod load;
pub mod reflect;
pub(crate) mod requirements;
pub(crate) mod words;

pub(crate) use load::load;
