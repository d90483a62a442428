//! The intrinsics that are not HLSL bodies: most become one IR instruction for each row of their
//! operands.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use super::types::Layout;
use crate::builtins::Stage;
use crate::check::hir::Expr;
use crate::check::types::{Type, TypeId};
use crate::diagnostic::Result;
use crate::intrinsics::{Intrinsic, Lowering, Mode, Pattern, Role};
use crate::ir::{self, Op, Value};
use crate::scalar::{BinaryOp, Scalar};
use crate::vocabulary::Shape;
use rspirv::spirv::{BuiltIn, StorageClass};

impl<'a> Lowerer<'a, '_> {
    pub(super) fn intrinsic(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Expr<'a>],
        ty: TypeId,
    ) -> Result<Value> {
        let row = intrinsic.row();
        let is_instruction = !matches!(row.lowering, Lowering::Builtin(_) | Lowering::Custom);
        if !is_instruction && !row.traits.allows(self.entry.stage) {
            return Err(self.error(
                self.span,
                crate::intrinsics::wrong_stage(row, self.entry.stage),
            ));
        }
        let (op, lowered) = (Op::Intrinsic(intrinsic), self.value_type(ty));
        match (intrinsic, row.lowering) {
            (_, Lowering::Builtin(builtin)) => self.read_builtin(builtin, ty),
            (_, Lowering::Atomic(_)) => self.atomic(intrinsic, arguments),
            (_, Lowering::Image(..)) => self.image_method(intrinsic, arguments, ty),
            (Intrinsic::IsHelperLane, _) if self.entry.stage != Stage::Pixel => Ok(self.zero(ty)),
            (Intrinsic::IsHelperLane, _) => self.read_builtin(BuiltIn::HelperInvocation, ty),
            (Intrinsic::NonUniformResourceIndex, _) => {
                self.module.non_uniform = true;
                self.value(arguments[0])
            }
            (Intrinsic::Mul, _) => self.multiply(arguments[0], arguments[1], ty),
            (Intrinsic::Transpose, _)
                if !matches!(self.module.ty(lowered), ir::Type::Matrix(..)) =>
            {
                let rows = self.rows(arguments[0])?;
                Ok(self.build(
                    ty,
                    &mut (0..rows[0].len())
                        .flat_map(|column| rows.iter().map(move |row| row[column])),
                ))
            }
            (Intrinsic::Transpose, _) => self
                .value(arguments[0])
                .map(|matrix| self.emit(op, lowered, &[matrix])),
            (Intrinsic::Determinant, _) if self.types.summary(arguments[0].ty).leaves == 1 => {
                self.value(arguments[0])
            }
            (Intrinsic::StructuredStride, _) => {
                let object = self
                    .types
                    .object(arguments[0].ty)
                    .expect("a method's receiver is an object");
                let (array, Layout { rule, row_major }) = (
                    self.types.intern(Type::Array(object.element, None)),
                    self.layout_of(object),
                );
                Ok(self.module.uint(
                    self.layouts
                        .extent(&self.types, array, rule, row_major)
                        .stride,
                ))
            }
            (Intrinsic::BytesLoad, _) => {
                let place = self.bytes_at(arguments[0], arguments[1], ty)?;
                self.load_bytes(&place, 0, ty, self.bytes_are_row_major(arguments.get(2)))
            }
            (Intrinsic::RWBytesStore, _) => {
                let place = self.bytes_at(arguments[0], arguments[1], arguments[2].ty)?;
                let source = Place::value(self.value(arguments[2])?, arguments[2].ty);
                let row_major = self.bytes_are_row_major(arguments.get(3));
                self.store_bytes(&place, 0, &source, row_major)?;
                Ok(self.zero(ty))
            }
            (Intrinsic::StreamAppend | Intrinsic::StreamRestartStrip, _) => {
                self.stream_method(arguments).map(|()| self.zero(ty))
            }
            (Intrinsic::DispatchMesh, _) => self.dispatch_mesh(arguments).map(|()| self.zero(ty)),
            _ => {
                let operands = self.operands(intrinsic, arguments)?;
                if row.traits.ends {
                    self.emit_effect(op, &operands);
                    return Ok(self.zero(ty));
                }
                let op = match row.lowering {
                    Lowering::Bitcast => Op::Bitcast,
                    _ if intrinsic == Intrinsic::Select => Op::Select,
                    _ => op,
                };
                Ok(self.componentwise(op, lowered, &operands))
            }
        }
    }

    /// Objects and `ref` parameters are passed as pointers.
    fn operands(&mut self, intrinsic: Intrinsic, arguments: &[Expr<'a>]) -> Result<Vec<Value>> {
        let row = intrinsic.row();
        let modes = row
            .is_method
            .then_some(Mode::In)
            .into_iter()
            .chain(row.parameters(None).map(|parameter| parameter.mode));
        let operands =
            arguments
                .iter()
                .zip(modes)
                .map(|(argument, mode)| match self.place(*argument)? {
                    place if self.types.object(argument.ty).is_some() => self.resolve_place(&place),
                    Place {
                        kind: PlaceKind::Memory(pointer, _),
                        ..
                    } if mode == Mode::Reference => Ok(pointer),
                    place => self.load(&place),
                });
        operands.collect()
    }

    fn image_method(
        &mut self,
        intrinsic: Intrinsic,
        arguments: &[Expr<'a>],
        ty: TypeId,
    ) -> Result<Value> {
        let image = self.resolve(arguments[0])?;
        let mut operands = vec![image];
        let mut status = None;
        for (argument, parameter) in arguments[1..].iter().zip(
            intrinsic
                .row()
                .parameters(Some(self.image_of(image).texture)),
        ) {
            operands.push(match parameter.pattern {
                Pattern::Sampler { .. } => self.resolve(*argument)?,
                Pattern::Role(Role::Status) => {
                    let uint = self.module.scalar(Scalar::U32);
                    let local = self
                        .body
                        .function
                        .add_local(&mut self.module, "status", uint);
                    status = Some((self.place(*argument)?, Place::memory(local, TypeId::UINT)));
                    local
                }
                _ => self.value(*argument)?,
            });
        }
        let lowered = self.value_type(ty);
        let result = match intrinsic.row().result {
            Pattern::Element | Pattern::FourElements => self.image_result(intrinsic, &operands, ty),
            _ => self.emit(Op::Intrinsic(intrinsic), lowered, &operands),
        };
        if let Some((wanted, local)) = status {
            self.copy(&wanted, &local)?;
        }
        Ok(result)
    }

    fn atomic(&mut self, intrinsic: Intrinsic, arguments: &[Expr<'a>]) -> Result<Value> {
        let target = self.place(arguments[0])?;
        let ty = self.value_type(target.ty);
        let pointer = match (&target.kind, self.space_of(&target)) {
            (
                PlaceKind::Memory(pointer, _),
                Some(
                    StorageClass::Workgroup
                    | StorageClass::StorageBuffer
                    | StorageClass::PhysicalStorageBuffer
                    | StorageClass::TaskPayloadWorkgroupEXT,
                ),
            ) => Some(*pointer),
            (
                PlaceKind::Texel {
                    image, coordinate, ..
                },
                _,
            ) if Some(self.image_of(*image).scalar) == self.types.machine(target.ty) => {
                let pointer = self.module.pointer(StorageClass::Image, ty);
                Some(self.emit(
                    Op::Intrinsic(Intrinsic::StoragePointer),
                    pointer,
                    &[*image, *coordinate],
                ))
            }
            _ => None,
        };
        let pointer = pointer.filter(|pointer| {
            self.module
                .as_pointer(self.type_of(*pointer))
                .is_some_and(|found| found.1 == ty)
                && self
                    .types
                    .machine(target.ty)
                    .is_some_and(|scalar| scalar.bits() > 16)
        });
        let message = "an atomic needs a 32- or 64-bit scalar in `groupshared` memory, \
                       a buffer, or a texture of scalars";
        let mut operands = vec![pointer.ok_or_else(|| self.error(arguments[0].span, message))?];
        let mut original = None;
        for (argument, parameter) in arguments
            .iter()
            .zip(intrinsic.row().parameters(None))
            .skip(1)
        {
            match parameter.mode {
                Mode::In => operands.push(self.value(*argument)?),
                _ => original = Some(self.place(*argument)?),
            }
        }
        let old = Place::value(
            self.emit(Op::Intrinsic(intrinsic), ty, &operands),
            target.ty,
        );
        if let Some(original) = original {
            self.copy(&original, &old)?;
        }
        Ok(self.zero(TypeId::VOID))
    }

    /// A vector is one row.
    fn rows(&mut self, operand: Expr<'a>) -> Result<Vec<Vec<Value>>> {
        let whole = Place::value(self.value(operand)?, operand.ty);
        let leaves: Vec<_> = self
            .leaves(&whole)?
            .into_iter()
            .map(|leaf| leaf.0)
            .collect();
        let width = if let Some((_, Shape::Matrix(_, columns))) = self.types.numeric(operand.ty) {
            columns.into()
        } else {
            leaves.len()
        };
        Ok(leaves.chunks(width).map(<[Value]>::to_vec).collect())
    }

    fn multiply(&mut self, left: Expr<'a>, right: Expr<'a>, ty: TypeId) -> Result<Value> {
        let is_native = |operand: Expr| match self.types.numeric(operand.ty) {
            Some((prim, Shape::Vector(2..) | Shape::Matrix(2.., 2..))) => prim.machine().is_float(),
            _ => false,
        };
        if is_native(left) && is_native(right) {
            let (operands, lowered) =
                ([self.value(left)?, self.value(right)?], self.value_type(ty));
            let intrinsic = if self.types.summary(ty).leaves == 1 {
                Intrinsic::Dot
            } else {
                Intrinsic::Mul
            };
            return Ok(self.emit(Op::Intrinsic(intrinsic), lowered, &operands));
        }
        let (rows, mut other) = (self.rows(left)?, self.rows(right)?);
        if matches!(self.types.numeric(right.ty), Some((_, Shape::Vector(_)))) {
            other = other[0].iter().map(|component| vec![*component]).collect();
        }
        let scalar = self.type_of(rows[0][0]);
        let mut results = Vec::new();
        for (row, column) in rows
            .iter()
            .flat_map(|row| (0..other[0].len()).map(move |column| (row, column)))
        {
            let products: Vec<_> = row
                .iter()
                .zip(&other)
                .map(|(a, b)| self.emit(Op::Binary(BinaryOp::Mul), scalar, &[*a, b[column]]))
                .collect();
            results.extend(products.into_iter().reduce(|sum, product| {
                self.emit(Op::Binary(BinaryOp::Add), scalar, &[sum, product])
            }));
        }
        Ok(self.build(ty, &mut results.into_iter()))
    }
}
