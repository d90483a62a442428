//! What a debugger is told of the source's functions and variables. It is not part of the IR's
//! text.
//!
//! Each instruction may name its [`Scope`], and [`Op::Describe`](super::Op::Describe) says what a
//! variable holds from there on. Neither keeps any code alive, so the optimiser removes the same
//! resources and inputs with them as without.

use super::{DebugVariableId, ScopeId, Table, TypeId};
use crate::diagnostic::Span;

#[derive(Default)]
pub struct DebugInfo {
    pub scopes: Table<ScopeId, Scope>,
    pub variables: Table<DebugVariableId, DebugVariable>,
}

pub enum Scope {
    /// A function of the source.
    Function {
        name: String,
        span: Span,
        result: TypeId,
        parameters: Vec<TypeId>,
    },
    /// A copy of the body of `function`, which is a [`Scope::Function`].
    Inlined {
        function: ScopeId,
        call: Span,
        caller: ScopeId,
    },
}

pub struct DebugVariable {
    pub name: String,
    pub span: Span,
    pub ty: TypeId,
    pub function: ScopeId,
    /// A parameter's position, counted from 1.
    pub argument: Option<u32>,
}
