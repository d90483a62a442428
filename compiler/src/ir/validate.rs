//! Checks that a module means something: scopes, types and jumps. IR read from text is always
//! validated, and in debug builds so is the result of every pass.

use super::*;
use crate::intrinsics::{Lowering, Mode, Pattern, Role};
use crate::scalar::Scalar;

pub type Fault = (Span, String);

pub fn validate(module: &mut Module) -> Result<(), Fault> {
    let roots: Vec<_> = module.entries.iter().map(|entry| entry.function).collect();
    let order = module.call_order(module.roots()).map_err(|id| {
        (
            module.functions[id].span,
            "a function calls itself".to_owned(),
        )
    })?;
    for id in order {
        module.edit(id, |module, function| {
            if roots.contains(&id)
                && (!function.parameters.is_empty() || *module.ty(function.result) != Type::Void)
            {
                return Err((
                    function.span,
                    "an entry point takes and returns nothing".to_owned(),
                ));
            }
            let mut checker = Validator {
                module,
                function,
                in_scope: table![false; function.insts.len()],
                can_break: false,
                can_continue: false,
            };
            checker.block(&function.body, None)
        })?;
    }
    Ok(())
}

struct Validator<'c> {
    module: &'c mut Module,
    function: &'c Function,
    in_scope: Table<InstId, bool>,
    can_break: bool,
    can_continue: bool,
}

impl Validator<'_> {
    fn require(&self, holds: bool, fault: &str) -> Result<(), Fault> {
        if holds {
            Ok(())
        } else {
            Err((
                self.function.span,
                format!("{fault} in `{}`", self.function.name),
            ))
        }
    }

    /// `None` for a value that is not in scope.
    fn type_of(&self, value: Value) -> Option<TypeId> {
        match value {
            Value::Inst(id) if !self.in_scope[id] => None,
            _ => Some(self.module.type_of(self.function, value)),
        }
    }

    fn scalar_of(&self, value: Value) -> Option<Scalar> {
        self.module
            .as_vector(self.type_of(value)?)
            .filter(|(_, width)| *width == 1)
            .map(|found| found.0)
    }

    /// `until` is a loop's test, which sees the values of its continuing block.
    fn block(&mut self, block: &Block, until: Option<Value>) -> Result<(), Fault> {
        for stmt in block {
            self.statement(stmt)?;
        }
        self.require(
            until.is_none_or(|until| self.scalar_of(until) == Some(Scalar::Bool)),
            "a loop's test is not a `bool` in scope",
        )?;
        for stmt in block {
            if let Stmt::Inst(id) = stmt {
                self.in_scope[*id] = false;
            }
        }
        Ok(())
    }

    fn statement(&mut self, stmt: &Stmt) -> Result<(), Fault> {
        let outer = (self.can_break, self.can_continue);
        match stmt {
            Stmt::Inst(id) => {
                let inst = &self.function.insts[*id];
                let types: Option<Vec<_>> = inst
                    .arguments
                    .iter()
                    .map(|argument| self.type_of(*argument))
                    .collect();
                let types = types.ok_or_else(|| {
                    (
                        inst.span,
                        format!("an argument of {:?} is not in scope", inst.op),
                    )
                })?;
                if self.is_well_typed(inst, &types) != Some(true) {
                    return Err((inst.span, format!("the types do not fit {:?}", inst.op)));
                }
                self.in_scope[*id] = *self.module.ty(inst.ty) != Type::Void;
            }
            Stmt::If { test, yes, no, .. } => {
                self.require(
                    self.scalar_of(*test) == Some(Scalar::Bool),
                    "a test is not a `bool` in scope",
                )?;
                self.block(yes, None)?;
                self.block(no, None)?;
            }
            Stmt::Loop {
                body,
                continuing,
                until,
                ..
            } => {
                (self.can_break, self.can_continue) = (true, true);
                self.block(body, None)?;
                (self.can_break, self.can_continue) = (false, false);
                self.block(continuing, *until)?;
            }
            Stmt::Switch {
                selector, cases, ..
            } => {
                self.require(
                    self.scalar_of(*selector).is_some_and(Scalar::is_integer),
                    "a selector is not an integer in scope",
                )?;
                let mut seen = rustc_hash::FxHashSet::default();
                self.require(
                    cases.iter().all(|case| {
                        !case.labels.is_empty()
                            && case.labels.iter().all(|label| seen.insert(*label))
                    }),
                    "a label is repeated",
                )?;
                self.can_break = true;
                cases
                    .iter()
                    .try_for_each(|case| self.block(&case.body, None))?;
            }
            Stmt::Break => self.require(self.can_break, "`break` has nothing to leave")?,
            Stmt::Continue => self.require(self.can_continue, "`continue` has no loop")?,
            Stmt::Return(value) => {
                let returned = value.map_or(Some(self.module.void()), |value| self.type_of(value));
                self.require(
                    returned == Some(self.function.result),
                    "`return` has the wrong type",
                )?;
            }
            Stmt::Unreachable => {}
        }
        (self.can_break, self.can_continue) = outer;
        Ok(())
    }

    fn is_well_typed(&mut self, inst: &Inst, types: &[TypeId]) -> Option<bool> {
        let module = &mut *self.module;
        let result = module.as_vector(inst.ty);
        let is_handle = |module: &Module, ty| *module.ty(ty) == Type::Handle;
        let is_uint = |module: &Module, ty| module.as_vector(ty) == Some((Scalar::U32, 1));
        let is_void = *module.ty(inst.ty) == Type::Void;
        Some(match (inst.op, types) {
            (Op::Describe(_), [_, ..]) => is_void,
            _ if (is_void && !inst.op.may_write()) || (inst.op == Op::Store && !is_void) => false,
            (Op::Load, [pointer]) => module.as_pointer(*pointer)?.1 == inst.ty,
            (Op::Store, [pointer, value]) => module
                .as_pointer(*pointer)
                .is_some_and(|(space, to)| to == *value && space != StorageClass::Input),
            (Op::Access, [pointer, indices @ ..]) => {
                let (space, mut ty) = module.as_pointer(*pointer)?;
                for (index, index_type) in inst.arguments[1..].iter().zip(indices) {
                    module
                        .as_vector(*index_type)
                        .filter(|(scalar, width)| scalar.is_integer() && *width == 1)?;
                    // Only a struct needs a constant index, since its parts differ in type.
                    let known = match module.known(*index) {
                        Some(known) => known,
                        None if matches!(module.ty(ty), Type::Struct(_)) => return None,
                        None => 0,
                    };
                    ty = module.part_type(ty, known as u32)?;
                }
                module.as_pointer(inst.ty) == Some((space, ty))
            }
            (Op::Extract(index), [whole]) => {
                index < module.part_count(*whole) && module.part_type(*whole, index)? == inst.ty
            }
            (Op::Construct, [_, ..]) => {
                types.len() == module.part_count(inst.ty) as usize
                    && types
                        .iter()
                        .zip(0..)
                        .all(|(ty, index)| module.part_type(inst.ty, index) == Some(*ty))
            }
            (Op::Shuffle(components), [vector]) => {
                let ((from, count), (to, width)) = (module.as_vector(*vector)?, result?);
                from == to
                    && count > 1
                    && width > 1
                    && components[..width.into()]
                        .iter()
                        .all(|index| *index < count)
            }
            (Op::Unary(UnaryOp::Neg), [operand]) => {
                *operand == inst.ty && result?.0 != Scalar::Bool
            }
            (Op::Unary(UnaryOp::Not), [operand]) => *operand == inst.ty && !result?.0.is_float(),
            (Op::Binary(op), [left, right]) => {
                let (scalar, width) = module.as_vector(*left)?;
                let applies = match scalar {
                    Scalar::Bool => op.is_bitwise() || matches!(op, BinaryOp::Eq | BinaryOp::Ne),
                    _ => scalar.is_integer() || !(op.is_bitwise() || op.is_shift()),
                };
                applies
                    && left == right
                    && result?
                        == (
                            if op.is_comparison() {
                                Scalar::Bool
                            } else {
                                scalar
                            },
                            width,
                        )
            }
            (Op::Convert, [operand]) => module.as_vector(*operand)?.1 == result?.1,
            (Op::Bitcast, [operand]) => {
                let size = |(scalar, width): (Scalar, u8)| {
                    (scalar != Scalar::Bool).then(|| scalar.bits() * u32::from(width))
                };
                size(module.as_vector(*operand)?)? == size(result?)?
            }
            (Op::Select, [test, yes, no]) => {
                module.as_vector(*test)? == (Scalar::Bool, result?.1)
                    && *yes == inst.ty
                    && *no == inst.ty
            }
            (Op::Call(callee), _) => {
                let callee = &module.functions[callee];
                callee.result == inst.ty
                    && callee
                        .parameters
                        .iter()
                        .map(|parameter| &parameter.ty)
                        .eq(types)
            }
            (Op::Intrinsic(intrinsic), _) => fits_signature(module, intrinsic, types)?,
            (Op::Inline(_), _) => true,
            (Op::Handle, [_]) => {
                matches!(inst.arguments[0], Value::Global(_)) && is_handle(module, inst.ty)
            }
            (Op::HandleAt, [handle, offset]) => {
                is_handle(module, *handle) && is_uint(module, *offset) && inst.ty == *handle
            }
            (Op::HandleIndex, [handle]) => is_handle(module, *handle) && is_uint(module, inst.ty),
            (Op::Resolve | Op::ResolveCounter, [handle]) => {
                is_handle(module, *handle) && module.as_pointer(inst.ty).is_some()
            }
            _ => false,
        })
    }
}

/// Checks what the back ends rely on: that the intrinsic is an instruction, with its receiver and
/// enough arguments.
fn fits_signature(module: &Module, intrinsic: Intrinsic, types: &[TypeId]) -> Option<bool> {
    use Intrinsic::{AtVertex, BytesLength, DispatchMesh, Mul, StructuredLength, WorkgroupSize};
    let row = intrinsic.row();
    let receiver = if row.is_method {
        Some(module.ty(module.as_pointer(*types.first()?)?.1))
    } else {
        None
    };
    let texture = if let Some(Type::Image(image)) = receiver {
        Some(image.texture)
    } else {
        None
    };
    let parameters: Vec<_> = row.parameters(texture).collect();
    let given = types.len() - usize::from(row.is_method);
    let count_fits = parameters
        .get(given..)
        .is_some_and(|rest| rest.first().is_none_or(|next| next.optional));
    Some(match row.lowering {
        Lowering::Glsl(_) | Lowering::Core(..) => count_fits,
        Lowering::Image(..) => {
            let packs_a_level = parameters
                .iter()
                .any(|parameter| parameter.pattern == Pattern::Role(Role::TexelAndLevel));
            count_fits && texture?.coordinates() + u8::from(packs_a_level) <= 4
        }
        // The `resolve` pass replaces it, from the input's value.
        Lowering::Custom if intrinsic == AtVertex => {
            count_fits && module.as_pointer(types[0]).is_none()
        }
        Lowering::Atomic(_) => {
            given
                == parameters
                    .iter()
                    .filter(|parameter| parameter.mode != Mode::Out)
                    .count()
                && module.as_pointer(types[0]).is_some()
        }
        Lowering::Custom => {
            count_fits
                && matches!(
                    intrinsic,
                    Mul | StructuredLength | BytesLength | DispatchMesh | WorkgroupSize
                )
        }
        Lowering::Body(_) | Lowering::Builtin(_) | Lowering::Bitcast => false,
    })
}
