//! Intrinsics, as their rows in the table say.

use super::{Id, Writer, entries};
use crate::intrinsics::{Intrinsic, Lowering, Operand};
use crate::ir::{Function, Inst, Type, Value};
use crate::scalar::Scalar;
use rspirv::spirv::{BuiltIn, Capability, Decoration, GlslStd450Op, Op, Scope, StorageClass};

impl Writer<'_> {
    pub(super) fn intrinsic(
        &mut self,
        function: &Function,
        inst: &Inst,
        intrinsic: Intrinsic,
        arguments: &[Id],
    ) -> Id {
        let row = intrinsic.row();
        if let Some(capability) = row.traits.capability {
            self.require(capability);
        }
        if intrinsic == Intrinsic::IsHelper {
            // SPIR-V 1.6 took demotion into the core, but not this instruction.
            self.require_extension("SPV_EXT_demote_to_helper_invocation");
        }
        let first = inst
            .arguments
            .first()
            .map(|first| self.type_of(function, *first));
        let scalar = first
            .and_then(|ty| self.module.as_vector(ty))
            .or(self.module.as_vector(inst.ty))
            .map_or(Scalar::F32, |found| found.0);
        let (kind, ty) = (scalar.kind(), self.ty(inst.ty));
        let (op, words) = match row.lowering {
            Lowering::Glsl(ops) => {
                let Some(op) = ops.choose(kind) else {
                    return arguments[0];
                };
                (
                    Op::ExtInst,
                    [
                        &[
                            self.import("GLSL.std.450"),
                            self.with_finite_math(op) as u32,
                        ],
                        arguments,
                    ]
                    .concat(),
                )
            }
            Lowering::Core(ops, _)
                if let Some(op) = ops.choose(kind)
                    && let Some(words) = self.barrier_operands(intrinsic, op) =>
            {
                (op, words)
            }
            Lowering::Core(ops, []) => (ops.choose(kind).unwrap_or(Op::Nop), arguments.to_vec()),
            Lowering::Core(ops, operands) => {
                let words = operands.iter().map(|operand| match *operand {
                    Operand::Argument(index) => arguments[index],
                    Operand::Loaded(index) => self.load_resource(function, inst.arguments[index]),
                    Operand::Constant(value) => self.uint(value),
                    Operand::Literal(word) => word,
                });
                (ops.choose(kind).unwrap_or(Op::Nop), words.collect())
            }
            Lowering::Atomic(ops) => {
                let is_shared = matches!(
                    first.and_then(|ty| self.module.as_pointer(ty)),
                    Some((
                        StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT,
                        _
                    ))
                );
                let (scope, relaxed) = (
                    self.uint(if is_shared {
                        Scope::Workgroup
                    } else {
                        self.device_scope()
                    } as u32),
                    self.uint(0),
                );
                if scalar.bits() == 64 {
                    self.require(Capability::Int64Atomics);
                }
                let words = match *arguments {
                    [pointer, expected, new] => {
                        vec![pointer, scope, relaxed, relaxed, new, expected]
                    }
                    _ => [&[arguments[0], scope, relaxed], &arguments[1..]].concat(),
                };
                (ops.choose(kind).unwrap_or(Op::Nop), words)
            }
            Lowering::Image(op, component) => {
                return self.image_instruction(function, inst, row, op, component);
            }
            _ => match intrinsic {
                Intrinsic::Mul => {
                    let is_matrix = |index: usize| {
                        matches!(
                            self.module
                                .ty(self.type_of(function, inst.arguments[index])),
                            Type::Matrix(..)
                        )
                    };
                    // The IR's rows are SPIR-V's columns, so the product is that of the transposes,
                    // in reverse.
                    let op = match (is_matrix(0), is_matrix(1)) {
                        (true, true) => Op::MatrixTimesMatrix,
                        (true, false) => Op::VectorTimesMatrix,
                        (false, _) => Op::MatrixTimesVector,
                    };
                    (op, vec![arguments[1], arguments[0]])
                }
                Intrinsic::StructuredLength | Intrinsic::BytesLength => {
                    (Op::ArrayLength, vec![arguments[0], 0])
                }
                Intrinsic::DispatchMesh => (Op::EmitMeshTasksEXT, arguments.to_vec()),
                Intrinsic::WorkgroupSize => return self.workgroup_size_constant(ty),
                _ => unreachable!("validation refuses intrinsics that are not instructions"),
            },
        };
        if *self.module.ty(inst.ty) == Type::Void {
            self.perform(op, &words);
            return 0;
        }
        self.arithmetic(op, ty, &words)
    }

    fn with_finite_math(&self, op: GlslStd450Op) -> GlslStd450Op {
        match (op, self.options.finite_math) {
            (GlslStd450Op::NMin, true) => GlslStd450Op::FMin,
            (GlslStd450Op::NMax, true) => GlslStd450Op::FMax,
            (GlslStd450Op::NClamp, true) => GlslStd450Op::FClamp,
            _ => op,
        }
    }

    pub(super) fn load_resource(&mut self, function: &Function, pointer: Value) -> Id {
        let ty = self.type_of(function, pointer);
        let (pointer, ty) = (
            self.value(function, pointer),
            self.ty(self.module.as_pointer(ty).map_or(ty, |found| found.1)),
        );
        let resource = self.compute(Op::Load, ty, &[pointer]);
        self.inherit_non_uniform(resource, &[pointer])
    }

    /// The builtin decorates a constant, which then sets the size of every entry point. So it is
    /// left off where they differ.
    fn workgroup_size_constant(&mut self, ty: Id) -> Id {
        let size = self.workgroup_size.unwrap_or([1; 3]);
        let parts = size.map(|axis| self.uint(axis));
        if self
            .module
            .entries
            .iter()
            .filter_map(entries::workgroup_size)
            .any(|other| other != size)
        {
            return self.declare_once(Op::ConstantComposite, Some(ty), &parts);
        }
        // Not shared with an equal constant of the source's.
        let key = (
            Op::ConstantComposite,
            None,
            super::Words::from_slice(&parts),
        );
        self.unique.get(&key).copied().unwrap_or_else(|| {
            let id = self.declare(Op::ConstantComposite, Some(ty), &parts);
            self.decorate(id, Decoration::BuiltIn, &[BuiltIn::WorkgroupSize as u32]);
            *self.unique.entry(key).or_insert(id)
        })
    }
}
