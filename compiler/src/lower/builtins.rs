//! Builtin variables. However a builtin is named (semantic, attribute or intrinsic), an entry point
//! has one variable for it in each direction.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::builtins::{Array, Builtin, Component, Direction, Rate, Stage};
use crate::check::hir::{self, GlobalKind};
use crate::check::types::{Type, TypeId};
use crate::diagnostic::{Result, Span};
use crate::intrinsics::Intrinsic;
use crate::ir::{self, Op, Value};
use crate::vocabulary::{Prim, Shape};
use rspirv::spirv::{BuiltIn, Decoration, StorageClass};
use std::rc::Rc;

/// Entry points share a variable where they agree on all of this.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    number: u32,
    direction: Direction,
    stage: Stage,
    ty: TypeId,
    decorations: Vec<ir::Annotation>,
}

pub fn space(direction: Direction) -> StorageClass {
    if direction == Direction::In {
        StorageClass::Input
    } else {
        StorageClass::Output
    }
}

impl Lowerer<'_, '_> {
    /// The builtin's type for one vertex or primitive. `length` is for arrays of any length.
    pub(super) fn builtin_type(&mut self, builtin: &Builtin, length: u32) -> TypeId {
        let shape = builtin.shape;
        let prim = match shape.component {
            Component::Bool => Prim::Bool,
            Component::Int => Prim::Int,
            Component::Uint => Prim::Uint,
            Component::Float => Prim::Float,
        };
        let element = match shape.columns {
            1 => self.types.vector(prim, shape.width),
            rows => self.types.shaped(prim, Shape::Matrix(rows, shape.width)),
        };
        match shape.array {
            Array::No => element,
            Array::Of(length) => self.types.intern(Type::Array(element, Some(length))),
            Array::AnyLength => self.types.intern(Type::Array(element, Some(length))),
        }
    }

    pub(super) fn require_builtin(
        &mut self,
        builtin: &Builtin,
        direction: Direction,
        span: Span,
    ) -> Result<()> {
        let stage = self.entry.stage;
        if builtin.allows(stage, direction) {
            return Ok(());
        }
        let what = if direction == Direction::In {
            "an input"
        } else {
            "an output"
        };
        let message = format!(
            "the builtin {} is not {what} of a {} shader",
            builtin.name,
            stage.name()
        );
        Err(self
            .diagnostics
            .error_beside(span, message, self.entry.span, "in this entry point"))
    }

    /// The entry point's variable for a builtin. It has type `ty` unless the source declares one of
    /// its own.
    pub(super) fn builtin_variable(
        &mut self,
        number: u32,
        direction: Direction,
        ty: TypeId,
        mut decorations: Vec<ir::Annotation>,
    ) -> Place {
        if let Some(place) = self.entry.builtins.get(&(number, direction)) {
            return place.clone();
        }
        let (stage, builtin) = (self.entry.stage, Builtin::by_number(number));
        let declared = self.globals.iter().find(|global| {
            let GlobalKind::Builtin(its_number, its_direction) = global.kind else {
                return false;
            };
            let fits = |builtin: &Builtin| {
                let is_arrayed = builtin.is_arrayed(stage, direction);
                self.types
                    .fits_builtin(global.ty, builtin.shape, is_arrayed)
            };
            (its_number, its_direction) == (number, direction) && builtin.is_none_or(fits)
        });
        let ty = declared.map_or(ty, |global| global.ty);
        decorations.extend(
            declared
                .into_iter()
                .flat_map(|global| super::decorations(global.attributes)),
        );
        let key = Key {
            number,
            direction,
            stage,
            ty,
            decorations,
        };
        let variable = self
            .builtin_variables
            .get(&key)
            .copied()
            .unwrap_or_else(|| {
                let name = declared
                    .map(|global| global.name.text)
                    .or(builtin.map(|builtin| builtin.name))
                    .unwrap_or_default();
                let variable = self.new_builtin_variable(name, &key, builtin);
                *self.builtin_variables.entry(key).or_insert(variable)
            });
        self.entry.interface.push(variable);
        self.entry
            .builtins
            .entry((number, direction))
            .or_insert(Place::memory(Value::Global(variable), ty))
            .clone()
    }

    fn new_builtin_variable(
        &mut self,
        name: &str,
        key: &Key,
        builtin: Option<&Builtin>,
    ) -> ir::GlobalId {
        let Key {
            number,
            direction,
            stage,
            ty,
            ..
        } = *key;
        let lowered = self.value_type(ty);
        let variable = self.module.add_global(name, space(direction), lowered);
        let is_integer = self
            .types
            .machine(self.types.innermost(ty))
            .is_some_and(|scalar| scalar.is_integer());
        let global = &mut self.module.globals[variable];
        global.decorations.clone_from(&key.decorations);
        global.decorate(Decoration::BuiltIn, &[number]);
        let rate = builtin.map(|builtin| builtin.rate);
        if stage == Stage::Pixel && direction == Direction::In && is_integer {
            global.decorate(Decoration::Flat, &[]);
        }
        if rate == Some(Rate::Patch) {
            global.decorate(Decoration::Patch, &[]);
        }
        if rate == Some(Rate::Primitive) && stage == Stage::Mesh {
            global.decorate(Decoration::PerPrimitiveEXT, &[]);
        }
        if builtin.is_some_and(|builtin| builtin.is_volatile(stage, self.demotes)) {
            global.decorate(Decoration::Volatile, &[]);
        }
        variable
    }

    /// The two inputs that are not always variables.
    fn computed_input(&mut self, number: u32, ty: TypeId) -> Option<Place> {
        let (intrinsic, own_type) = match BuiltIn::from_u32(number)? {
            BuiltIn::WorkgroupSize => (Intrinsic::WorkgroupSize, self.types.vector(Prim::Uint, 3)),
            // Before SPIR-V 1.6 the variable does not follow demotion.
            BuiltIn::HelperInvocation if self.demotes && self.module.spirv_minor < 6 => {
                (Intrinsic::IsHelper, TypeId::BOOL)
            }
            _ => return None,
        };
        let lowered = self.value_type(own_type);
        let value = Place::value(self.emit(Op::Intrinsic(intrinsic), lowered, &[]), own_type);
        Some(Place {
            ty,
            kind: PlaceKind::Converted(Rc::new(value)),
        })
    }

    /// A use of a `vk::ext_builtin_*` declaration.
    pub(super) fn declared_builtin(
        &mut self,
        global: &hir::Global,
        number: u32,
        direction: Direction,
    ) -> Result<Place> {
        if let Some(builtin) = Builtin::by_number(number) {
            self.require_builtin(builtin, direction, self.span)?;
            let (stage, arrayed) = (
                self.entry.stage,
                builtin.is_arrayed(self.entry.stage, direction),
            );
            if !self.types.fits_builtin(global.ty, builtin.shape, arrayed) {
                let wanted = format!(
                    "{}`{}`",
                    if arrayed { "an array of " } else { "" },
                    builtin.shape
                );
                let message = format!(
                    "in a {} shader the builtin {} is {wanted}",
                    stage.name(),
                    builtin.name
                );
                return Err(self.diagnostics.error_beside(
                    self.span,
                    message,
                    global.name.span,
                    "declared here",
                ));
            }
        }
        let computed = self.computed_input(number, global.ty);
        Ok(computed
            .unwrap_or_else(|| self.builtin_variable(number, direction, global.ty, Vec::new())))
    }

    pub(super) fn read_builtin(&mut self, builtin: BuiltIn, ty: TypeId) -> Result<Value> {
        let number = builtin as u32;
        let builtin = Builtin::by_number(number).expect("intrinsics name builtins of the table");
        self.require_builtin(builtin, Direction::In, self.span)?;
        let own_type = self.builtin_type(builtin, 1);
        let place = self
            .computed_input(number, ty)
            .unwrap_or_else(|| self.builtin_variable(number, Direction::In, own_type, Vec::new()));
        let value = self.load(&place)?;
        self.convert(value, place.ty, ty)
    }
}
