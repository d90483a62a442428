//! Global variables. Each is made when it is first used.

use super::Lowerer;
use super::calls::Job;
use super::places::{Place, PlaceKind};
use super::types::Layout;
use crate::check::hir::{self, ExprKind, GlobalId, GlobalKind};
use crate::check::types::TypeId;
use crate::diagnostic::Result;
use crate::ir::{self, Op, Value};
use crate::vocabulary::ObjectKind;
use rspirv::spirv::StorageClass;

impl Lowerer<'_, '_> {
    pub(super) fn global(&mut self, id: GlobalId) -> Result<Place> {
        let global = &self.globals[id.0];
        let ty = global.ty;
        self.require(global.attributes);
        let (space, initial) = match global.kind {
            GlobalKind::Resource(_) => {
                return Ok(self.resource_place(&self.resources[&id].clone(), ty));
            }
            GlobalKind::Builtin(number, direction) => {
                return self.declared_builtin(global, number, direction);
            }
            GlobalKind::Specialisation { id, default } => {
                let (lowered, name) = (self.value_type(ty), global.name.text.to_owned());
                let constant = self.module.add_constant(
                    lowered,
                    ir::ConstantKind::Specialisation { name, id, default },
                );
                return Ok(Place::value(Value::Constant(constant), ty));
            }
            GlobalKind::Stored(_) if self.entry.shared_payload == Some(id) => {
                let payload = self.task_payload(global.name.text, ty);
                return Ok(Place::memory(Value::Global(payload), ty));
            }
            GlobalKind::Stored(space) => (space, None),
            GlobalKind::Constant(bits)
            | GlobalKind::Static(Some(hir::Expr {
                kind: &ExprKind::Constant(bits),
                ..
            })) => (StorageClass::Private, Some(bits)),
            GlobalKind::Static(value) => {
                let needs_code = value.is_some() || self.holds_ray_queries(ty);
                if needs_code && !self.entry.initialisers.contains_key(&id) {
                    let function = self.schedule(global.name, TypeId::VOID, Job::Initialiser(id));
                    self.entry.initialisers.insert(id, function);
                }
                (StorageClass::Private, Some(&[][..]))
            }
        };
        let is_laid_out = matches!(
            space,
            StorageClass::PushConstant | StorageClass::ShaderRecordBufferKHR
        );
        let layout = is_laid_out.then(|| Layout {
            rule: self.rule(ObjectKind::Append),
            row_major: false,
        });
        let variable = match self.variables.get(&id) {
            Some(variable) => *variable,
            None => {
                let lowered = layout
                    .map(|layout| self.block_type(&format!("{space:?}"), ty, layout.rule))
                    .unwrap_or_else(|| self.value_type(ty));
                let variable = self.module.add_global(global.name.text, space, lowered);
                if let Some(Value::Constant(initial)) = initial.map(|bits| self.constant(bits, ty))
                {
                    self.module.globals[variable].initial = Some(initial);
                }
                self.module.globals[variable].decorations = super::decorations(global.attributes);
                if let Some(location) = global.attributes.location {
                    self.module.globals[variable]
                        .decorate(rspirv::spirv::Decoration::Location, &[location]);
                }
                *self.variables.entry(id).or_insert(variable)
            }
        };
        if space == StorageClass::PushConstant && *self.entry.push_constants.get_or_insert(id) != id
        {
            return Err(self.error(
                self.span,
                "an entry point can use only one block of push constants",
            ));
        }
        Ok(Place {
            ty,
            kind: PlaceKind::Memory(Value::Global(variable), layout),
        })
    }

    pub(super) fn initialiser_body(&mut self, id: GlobalId) -> Result<()> {
        self.body.function.inlining = ir::Inlining::Always;
        let (place, global) = (self.global(id)?, &self.globals[id.0]);
        match global.kind {
            GlobalKind::Static(Some(value)) => self
                .value(value)
                .and_then(|value| self.store(&place, value)),
            _ => self.create_ray_queries(&place, global.name.text),
        }
    }

    fn holds_ray_queries(&mut self, ty: TypeId) -> bool {
        let mut leaves = Vec::new();
        if self.types.summary(ty).has_objects {
            self.types.leaves(self.types.innermost(ty), &mut leaves);
        }
        leaves.iter().any(|leaf| {
            self.types
                .object(*leaf)
                .is_some_and(|object| object.kind == ObjectKind::RayQuery)
        })
    }

    /// A `RayQuery` is a handle, as in Direct3D: declaring one makes the query, and copies refer to
    /// it.
    pub(super) fn create_ray_queries(&mut self, place: &Place, name: &str) -> Result<()> {
        if !self.holds_ray_queries(place.ty) {
            return Ok(());
        }
        if self.types.object(self.types.innermost(place.ty)).is_none() {
            return self
                .parts(place)?
                .iter()
                .try_for_each(|part| self.create_ray_queries(part, name));
        }
        let query = self.module.add_type(ir::Type::RayQuery);
        let is_array = self.types.object(place.ty).is_none();
        let ty = if is_array {
            self.module
                .array(query, self.types.summary(place.ty).leaves as u32)
        } else {
            query
        };
        let (global, handle) = (
            self.module.add_global(name, StorageClass::Private, ty),
            self.module.add_type(ir::Type::Handle),
        );
        let first = self.emit(Op::Handle, handle, &[Value::Global(global)]);
        self.copy(
            place,
            &Place {
                ty: place.ty,
                kind: if is_array {
                    PlaceKind::Resources(first)
                } else {
                    PlaceKind::Value(first)
                },
            },
        )
    }
}
