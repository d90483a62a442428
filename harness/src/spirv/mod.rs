//! Reading SPIR-V modules from any compiler.

pub(crate) mod check;
mod load;
mod module;
pub mod reflect;
pub(crate) mod requirements;
pub(crate) mod words;

pub(crate) use load::load;
pub use module::Module;
