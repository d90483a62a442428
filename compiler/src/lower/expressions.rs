//! Expressions. Operands are evaluated from left to right, but an assignment's value before its
//! target.

use super::Lowerer;
use super::places::{Place, PlaceKind};
use crate::check::hir::{Expr, ExprKind, LocalId};
use crate::check::types::{Type, TypeId, Types};
use crate::diagnostic::Result;
use crate::ir::{self, Op, Value};
use crate::scalar::{BinaryOp, Scalar};
use std::rc::Rc;

impl<'a> Lowerer<'a, '_> {
    pub(super) fn value(&mut self, expr: Expr<'a>) -> Result<Value> {
        if !matches!(
            expr.kind,
            ExprKind::Assign(..)
                | ExprKind::Update {
                    yields_old: false,
                    ..
                }
        ) {
            let place = self.place(expr)?;
            return self.load(&place);
        }
        // Reading the target back could race with another invocation. Only a bitfield changes what
        // it is given.
        match self.assignment(expr)? {
            (
                bits @ Place {
                    kind: PlaceKind::Bits(..),
                    ..
                },
                _,
            ) => self.load(&bits),
            (_, value) => Ok(value),
        }
    }

    /// Performs `=`, `+=` or `++`. Returns the target and the expression's value.
    fn assignment(&mut self, expr: Expr<'a>) -> Result<(Place, Value)> {
        self.span = expr.span;
        let (place, new, result) = match *expr.kind {
            ExprKind::Update {
                op,
                target,
                operand,
                yields_old,
            } => {
                let (right, place) = (self.value(operand)?, self.place(target)?);
                let old = self.load(&place)?;
                let left = self.convert(old, target.ty, operand.ty)?;
                let computed = self.binary(op, [left, right], operand.ty, operand.ty);
                let new = self.convert(computed, operand.ty, target.ty)?;
                (place, new, if yields_old { old } else { new })
            }
            ExprKind::Assign(target, value) => {
                let value = self.value(value)?;
                (self.place(target)?, value, value)
            }
            _ => unreachable!("callers pass an assignment"),
        };
        self.store(&place, new).map(|()| (place, result))
    }

    pub(super) fn values(&mut self, exprs: &[Expr<'a>]) -> Result<Vec<Value>> {
        exprs.iter().map(|expr| self.value(*expr)).collect()
    }

    pub(super) fn place(&mut self, expr: Expr<'a>) -> Result<Place> {
        let outer = std::mem::replace(&mut self.span, expr.span);
        let place = self.place_of(expr)?;
        self.enforce_instruction_limit()?;
        self.span = outer;
        Ok(Place {
            ty: expr.ty,
            ..place
        })
    }

    fn place_of(&mut self, expr: Expr<'a>) -> Result<Place> {
        let ty = expr.ty;
        let value = match *expr.kind {
            ExprKind::Constant(bits) => self.constant(bits, ty),
            ExprKind::String(_) => self.zero(ty),
            ExprKind::Debug(set, text, values) => {
                let instruction = ir::InlineInstruction {
                    opcode: 1,
                    set: set.into(),
                    text: text.map(Into::into),
                    ..Default::default()
                };
                let (op, values) = (
                    Op::Inline(self.module.instructions.intern(instruction)),
                    self.values(values)?,
                );
                self.emit_effect(op, &values);
                self.zero(ty)
            }
            ExprKind::Local(index) => return Ok(self.local(index, "", ty)),
            ExprKind::Global(id) => return self.global(id),
            ExprKind::This => {
                return Ok(self
                    .body
                    .this
                    .clone()
                    .expect("the checker allows `this` only in methods"));
            }
            ExprKind::Field(base, index) => {
                let base = self.place(base)?;
                return self.field(&base, index);
            }
            ExprKind::Index(base, index) => {
                let (base, index) = (self.place(base)?, self.value(index)?);
                return self.element(&base, index);
            }
            ExprKind::Swizzle(base, components) => {
                let base = self.place(base)?;
                return match components {
                    [only] => self.component(&base, *only),
                    _ => Ok(Place {
                        ty,
                        kind: PlaceKind::Swizzle(Rc::new(base), components.into()),
                    }),
                };
            }
            ExprKind::Contents(buffer) => return self.contents(buffer, ty),
            ExprKind::AtAddress(address) => return self.at_address(address, ty),
            ExprKind::Counter(buffer) => return self.counter(buffer),
            ExprKind::Texel(texture, coordinate, level) => {
                let (image, coordinate) = (self.resolve(texture)?, self.value(coordinate)?);
                return Ok(Place {
                    ty,
                    kind: PlaceKind::Texel {
                        image,
                        coordinate,
                        level: level.map(|level| self.value(level)).transpose()?,
                    },
                });
            }
            ExprKind::Convert(operand) => match (self.place(operand)?, self.types.get(ty)) {
                (
                    Place {
                        kind: PlaceKind::Resources(first),
                        ..
                    },
                    Type::Array(_, None),
                ) => first,
                (_, Type::Array(_, None)) => {
                    return Err(self.error(
                        expr.span,
                        "only a global array of resources fits an unsized array",
                    ));
                }
                (place, _) => {
                    let value = self.load(&place)?;
                    self.convert(value, operand.ty, ty)?
                }
            },
            ExprKind::Construct(parts) => self.construct(parts, ty)?,
            ExprKind::Unary(op, operand) => {
                let operand = self.value(operand)?;
                self.componentwise(Op::Unary(op), self.type_of(operand), &[operand])
            }
            ExprKind::Binary(op, left, right) => {
                let operands = [self.value(left)?, self.value(right)?];
                self.binary(op, operands, left.ty, ty)
            }
            ExprKind::Conditional(test, yes, no) => self.conditional(test, yes, no)?,
            ExprKind::Assign(..)
            | ExprKind::Update {
                yields_old: false, ..
            } => return Ok(self.assignment(expr)?.0),
            ExprKind::Update { .. } => self.assignment(expr)?.1,
            ExprKind::Sequence(first, second) => {
                self.place(first)?;
                return self.place(second);
            }
            ExprKind::Call {
                function,
                this,
                arguments,
            } => self.call(function, this, arguments)?,
            ExprKind::Intrinsic(intrinsic, arguments) => {
                self.intrinsic(intrinsic, arguments, ty)?
            }
        };
        Ok(Place::value(value, ty))
    }

    /// A `switch` can jump over a declaration, so a variable is made when it is first met.
    pub(super) fn local(&mut self, id: LocalId, name: &str, ty: TypeId) -> Place {
        if let Some(place) = &self.body.locals[id.0] {
            return place.clone();
        }
        let place = self.temporary(name, ty);
        self.body.locals[id.0].insert(place).clone()
    }

    fn construct(&mut self, parts: &[Expr<'a>], ty: TypeId) -> Result<Value> {
        let values = self.values(parts)?;
        let element = self.element_type(ty);
        let fields = self.types.fields(ty).iter().map(|field| field.ty);
        let are_its_parts = match self.types.get(ty) {
            Type::Struct(_) => fields.eq(parts.iter().map(|part| part.ty)),
            _ => {
                element != ty
                    && self.types.summary(ty).leaves > 0
                    && parts.iter().all(|part| part.ty == element)
            }
        };
        if are_its_parts {
            return Ok(self.assemble(ty, values));
        }
        if let ([only], [value]) = (parts, &values[..])
            && self.types.numeric(only.ty).map(|found| found.1)
                == self.types.numeric(ty).map(|found| found.1)
        {
            return self.convert(*value, only.ty, ty);
        }
        let mut leaves = Vec::new();
        for (part, value) in parts.iter().zip(values) {
            leaves.extend(self.leaves(&Place::value(value, part.ty))?);
        }
        self.build_converted(ty, &leaves)
    }

    fn binary(
        &mut self,
        op: BinaryOp,
        [left, mut right]: [Value; 2],
        operands: TypeId,
        result: TypeId,
    ) -> Value {
        if op.is_shift() {
            // HLSL uses only the low bits of the count; SPIR-V leaves a large count undefined.
            let mask = self
                .types
                .machine(operands)
                .map_or(31, |scalar| scalar.bits() - 1);
            let count = self.types.summary(operands).leaves as usize;
            let mask = self.constant(&vec![mask.into(); count], operands);
            right = self.componentwise(
                Op::Binary(BinaryOp::And),
                self.type_of(right),
                &[right, mask],
            );
        }
        let result = self.value_type(result);
        self.componentwise(Op::Binary(op), result, &[left, right])
    }

    fn conditional(&mut self, test: Expr<'a>, yes: Expr<'a>, no: Expr<'a>) -> Result<Value> {
        let test = self.value(test)?;
        if let Some(known) = self.module.known(test) {
            return self.value(if known == 0 { no } else { yes });
        }
        let ty = self.value_type(yes.ty);
        if let (true, Some((_, width))) = (
            is_harmless(&self.types, yes, 3) && is_harmless(&self.types, no, 3),
            self.module.as_vector(ty),
        ) {
            let mask = self.module.vector(Scalar::Bool, width);
            let mask = if width == 1 {
                test
            } else {
                self.emit(Op::Construct, mask, &[test; 4][..width.into()])
            };
            let operands = [mask, self.value(yes)?, self.value(no)?];
            return Ok(self.emit(Op::Select, ty, &operands));
        }
        let result = if yes.ty == TypeId::VOID {
            Place::value(test, yes.ty)
        } else {
            self.temporary("chosen", yes.ty)
        };
        let mut branch = |operand| {
            self.block(|this| {
                let value = this.value(operand)?;
                this.store(&result, value)
            })
        };
        let (yes, no) = (branch(yes)?.0, branch(no)?.0);
        self.body.block.push(ir::Stmt::If {
            test,
            yes,
            no,
            hint: ir::Hint::None,
        });
        self.load(&result)
    }
}

/// Whether evaluating it is cheap, and safe even where the program would not.
fn is_harmless(types: &Types, expr: Expr, depth: u32) -> bool {
    let inner = |operand| depth > 0 && is_harmless(types, operand, depth - 1);
    match *expr.kind {
        // A float that does not fit an integer is undefined behaviour.
        ExprKind::Convert(operand)
            if types.machine(operand.ty).is_none_or(Scalar::is_float)
                && types.machine(expr.ty).is_none_or(Scalar::is_integer) =>
        {
            false
        }
        ExprKind::Constant(_) | ExprKind::Local(_) => true,
        ExprKind::Field(operand, _)
        | ExprKind::Swizzle(operand, _)
        | ExprKind::Unary(_, operand)
        | ExprKind::Convert(operand) => inner(operand),
        ExprKind::Binary(op, left, right) => {
            !matches!(op, BinaryOp::Div | BinaryOp::Rem) && inner(left) && inner(right)
        }
        _ => false,
    }
}
