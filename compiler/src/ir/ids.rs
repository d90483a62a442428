//! The indices by which the parts of a module refer to each other.
//!
//! Each kind has a type of its own, and a table takes only its own kind, so a global's index cannot
//! be used to look up a function.

use std::fmt;

pub use typed_index_collections::{TiVec as Table, ti_vec as table};

macro_rules! ids {
    ($($(#[$documentation:meta])* $name:ident,)*) => {$(
        $(#[$documentation])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl From<usize> for $name {
            /// The limits on a module's size keep every index within 32 bits.
            fn from(index: usize) -> Self {
                $name(index as u32)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> usize {
                id.0 as usize
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", self.0)
            }
        }

        /// The bare number, since diagnostics show operations such as `Call(2)`.
        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}", self.0)
            }
        }
    )*};
}

ids! {
    /// An index into a module's types.
    TypeId,
    /// An index into a module's constants.
    ConstantId,
    /// An index into a module's inline SPIR-V instructions.
    InlineId,
    /// An index into a module's globals.
    GlobalId,
    /// An index into a module's functions.
    FunctionId,
    /// An index into one function's parameters.
    ParameterId,
    /// An index into one function's locals.
    LocalId,
    /// An index into one function's instructions.
    InstId,
    /// An index into the basic blocks of one function's graph.
    LabelId,
    /// An index into the phis that one function's locals need.
    PhiId,
    /// An index into a module's scopes, for a debugger.
    ScopeId,
    /// An index into a module's variables, for a debugger.
    DebugVariableId,
}
