//! The parameters of the ray-tracing stages.

use super::{Lowerer, Wire};
use crate::builtins::Stage;
use crate::check::hir::Parameter;
use crate::diagnostic::Result;
use crate::intrinsics::Mode;
use crate::ir::Value;
use crate::lower::places::Place;
use rspirv::spirv::StorageClass;

impl Lowerer<'_, '_> {
    pub(super) fn ray_parameter(&mut self, parameter: &Parameter) -> Result<Wire> {
        let stage = self.entry.stage;
        let space = match (stage, parameter.mode) {
            (Stage::AnyHit | Stage::ClosestHit | Stage::Miss, Mode::InOut) => {
                Some(StorageClass::IncomingRayPayloadKHR)
            }
            (Stage::AnyHit | Stage::ClosestHit, Mode::In) => Some(StorageClass::HitAttributeKHR),
            (Stage::Callable, Mode::InOut) => Some(StorageClass::IncomingCallableDataKHR),
            _ => None,
        };
        let is_new = |space: &StorageClass| {
            self.entry
                .interface
                .iter()
                .all(|other| self.module.global_type(*other).0 != *space)
        };
        let is_data = !self.types.summary(parameter.ty).has_objects;
        let Some(space) = space.filter(|space| is_data && is_new(space)) else {
            return Err(self.error(
                parameter.name.span,
                format!("a {} shader has no such parameter", stage.name()),
            ));
        };
        let ty = self.value_type(parameter.ty);
        let variable = self.module.add_global(parameter.name.text, space, ty);
        self.entry.interface.push(variable);
        Ok(Wire::Given(Place::memory(
            Value::Global(variable),
            parameter.ty,
        )))
    }
}
