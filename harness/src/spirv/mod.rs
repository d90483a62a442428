//! SPIR-V modules from any compiler.
//!
//! A [`Module`] is plain words. An [`Index`] answers questions about one, and an [`Editor`] makes a
//! changed copy. Reflection, what a module needs of a device, and the rules of `check` are all
//! built on the index.

pub(crate) mod check;
mod disassemble;
mod editor;
mod grammar;
pub(crate) mod guarantees;
mod index;
mod instruction;
mod load;
mod module;
pub mod reflect;
pub(crate) mod requirements;
#[cfg(test)]
pub(crate) mod testing;
pub(crate) mod version;

pub(crate) use editor::Editor;
pub(crate) use index::{
    Annotated, Block, DeclaredEntry, Function, ImageType, Index, PointerType, Type,
};
pub(crate) use instruction::{Id, Instruction};
pub(crate) use load::load;
pub use module::Module;
