//! Notes the source's functions and variables for a debugger, where the flags ask for that.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::check::hir;
use crate::diagnostic::Result;
use crate::ir::debug::{DebugVariable, Scope};
use crate::ir::{self, DebugVariableId, Op, Value};
use crate::options::Emit;
use crate::parse::ast::Name;
use rspirv::spirv::StorageClass;

/// A struct with more scalars than this is described whole, not member by member.
const MOST_MEMBERS_DESCRIBED: u64 = 256;

impl Lowerer<'_, '_> {
    /// Gives the function being built a scope of its own.
    pub(super) fn open_scope(&mut self, name: &str, parameters: &[hir::Parameter]) {
        if !self.options.debug.variables || self.options.emit != Emit::Spirv {
            return;
        }
        let parameters = parameters
            .iter()
            .map(|parameter| self.value_type(parameter.ty))
            .collect();
        let function = &mut self.body.function;
        let scope = Scope::Function {
            name: name.to_owned(),
            span: function.span,
            result: function.result,
            parameters,
        };
        function.scope = Some(self.module.debug.scopes.push_and_get_key(scope));
    }

    /// Has the stores to `place` described as those to a variable of the source.
    pub(super) fn name_variable(
        &mut self,
        place: &Place,
        name: Name,
        argument: Option<u32>,
    ) -> Result<()> {
        let (Some(function), PlaceKind::Memory(pointer, _)) =
            (self.body.function.scope, &place.kind)
        else {
            return Ok(());
        };
        let summary = self.types.summary(place.ty);
        if summary.has_objects
            || summary.leaves == 0
            || self.space_of(place) != Some(StorageClass::Function)
        {
            return Ok(());
        }
        let ty = self.value_type(place.ty);
        let variable = DebugVariable {
            name: name.text.to_owned(),
            span: name.span,
            ty,
            function,
            argument,
        };
        let id = self.module.debug.variables.push_and_get_key(variable);
        self.body
            .described
            .insert(*pointer, (id, summary.leaves <= MOST_MEMBERS_DESCRIBED));
        if argument.is_some() {
            let value = self.load(place)?;
            self.describe_store(*pointer, value);
        }
        Ok(())
    }

    pub(super) fn describe_store(&mut self, pointer: Value, value: Value) {
        if self.body.described.is_empty() {
            return;
        }
        let (root, indices) = self.body.function.chain(pointer);
        // A debugger can be told only of a part that is known.
        if let Some(&(variable, by_members)) = self.body.described.get(&root)
            && indices
                .iter()
                .all(|index| self.module.known(*index).is_some())
        {
            self.describe(variable, value, &indices, by_members);
        }
    }

    /// The optimiser takes structs apart, so it is their members that it keeps.
    fn describe(
        &mut self,
        variable: DebugVariableId,
        value: Value,
        indices: &[Value],
        by_members: bool,
    ) {
        let ty = self.type_of(value);
        if !by_members || !matches!(self.module.ty(ty), ir::Type::Struct(_)) {
            return self.emit_effect(Op::Describe(variable), &[&[value], indices].concat());
        }
        for index in 0..self.module.part_count(ty) {
            let (member, position) = (self.extract(value, index), self.module.uint(index));
            self.describe(
                variable,
                member,
                &[indices, &[position]].concat(),
                by_members,
            );
        }
    }
}
