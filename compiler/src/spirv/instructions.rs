//! The IR's own operations.

use super::{Id, Words, Writer, declarations};
use crate::ir::{self, Function, Inst, Type, Value};
use crate::scalar::{BinaryOp, Scalar, ScalarKind, UnaryOp};
use crate::vocabulary::{Access, Dimension};
use rspirv::spirv::{Capability, Decoration, Op, StorageClass};

/// The instruction for `op` on operands of `kind`. `Nop` marks the pairs that validation refuses.
fn binary_opcode(op: BinaryOp, kind: ScalarKind) -> Op {
    use Op::*;
    let [float, signed, unsigned, boolean] = match op {
        BinaryOp::Add => [FAdd, IAdd, IAdd, Nop],
        BinaryOp::Sub => [FSub, ISub, ISub, Nop],
        BinaryOp::Mul => [FMul, IMul, IMul, Nop],
        BinaryOp::Div => [FDiv, SDiv, UDiv, Nop],
        BinaryOp::Rem => [FRem, SRem, UMod, Nop],
        BinaryOp::Shl => [Nop, ShiftLeftLogical, ShiftLeftLogical, Nop],
        BinaryOp::Shr => [Nop, ShiftRightArithmetic, ShiftRightLogical, Nop],
        BinaryOp::And => [Nop, BitwiseAnd, BitwiseAnd, LogicalAnd],
        BinaryOp::Or => [Nop, BitwiseOr, BitwiseOr, LogicalOr],
        BinaryOp::Xor => [Nop, BitwiseXor, BitwiseXor, LogicalNotEqual],
        BinaryOp::Eq => [FOrdEqual, IEqual, IEqual, LogicalEqual],
        // NaN differs from everything.
        BinaryOp::Ne => [FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual],
        BinaryOp::Lt => [FOrdLessThan, SLessThan, ULessThan, Nop],
        BinaryOp::Le => [FOrdLessThanEqual, SLessThanEqual, ULessThanEqual, Nop],
        BinaryOp::Gt => [FOrdGreaterThan, SGreaterThan, UGreaterThan, Nop],
        BinaryOp::Ge => [
            FOrdGreaterThanEqual,
            SGreaterThanEqual,
            UGreaterThanEqual,
            Nop,
        ],
    };
    match kind {
        ScalarKind::Float => float,
        ScalarKind::Signed => signed,
        ScalarKind::Unsigned => unsigned,
        ScalarKind::Bool => boolean,
    }
}

impl Writer<'_> {
    /// Returns the result's id, or 0.
    pub(super) fn instruction(&mut self, function: &Function, inst: &Inst) -> Id {
        match inst.op {
            ir::Op::Handle => return self.uint(0),
            ir::Op::Inline(index) => return self.inline_instruction(function, inst, index),
            _ => {}
        }
        let mut operands: Words = inst
            .arguments
            .iter()
            .map(|argument| self.value(function, *argument))
            .collect();
        let first = inst
            .arguments
            .first()
            .and_then(|first| self.module.as_vector(self.type_of(function, *first)));
        let scalar = first.map_or(Scalar::U32, |found| found.0);
        if matches!(inst.op, ir::Op::Load | ir::Op::Store) {
            operands.extend(self.memory_operands(
                function,
                inst.arguments[0],
                inst.op == ir::Op::Store,
            ));
        }
        let op = match inst.op {
            ir::Op::Store => {
                self.perform(Op::Store, &operands);
                return 0;
            }
            ir::Op::Describe(variable) => {
                self.describe_value(variable, &operands);
                return 0;
            }
            ir::Op::Load => Op::Load,
            ir::Op::Access => return self.access(inst, &operands),
            ir::Op::Extract(index) => {
                operands.push(index);
                Op::CompositeExtract
            }
            ir::Op::Construct => Op::CompositeConstruct,
            ir::Op::Shuffle(components) => {
                operands.push(operands[0]);
                operands.extend(
                    components[..self.module.part_count(inst.ty) as usize]
                        .iter()
                        .map(|index| u32::from(*index)),
                );
                Op::VectorShuffle
            }
            ir::Op::Unary(UnaryOp::Neg) if scalar.is_float() => Op::FNegate,
            ir::Op::Unary(UnaryOp::Neg) => Op::SNegate,
            ir::Op::Unary(UnaryOp::Not) if scalar == Scalar::Bool => Op::LogicalNot,
            ir::Op::Unary(UnaryOp::Not) => Op::Not,
            ir::Op::Binary(BinaryOp::Rem) if scalar.is_signed() => {
                return self.signed_remainder(inst, &operands);
            }
            ir::Op::Binary(op) => binary_opcode(op, scalar.kind()),
            ir::Op::Convert => return self.convert(operands[0], scalar, inst.ty),
            ir::Op::Bitcast => Op::Bitcast,
            ir::Op::Select => Op::Select,
            ir::Op::Call(callee) => {
                operands.insert(0, self.functions[callee]);
                Op::FunctionCall
            }
            ir::Op::Intrinsic(intrinsic) => {
                return self.intrinsic(function, inst, intrinsic, &operands);
            }
            ir::Op::HandleAt => Op::IAdd,
            ir::Op::HandleIndex => return operands[0],
            ir::Op::Handle | ir::Op::Inline(_) | ir::Op::Resolve | ir::Op::ResolveCounter => {
                unreachable!("handled above, or refused as illegal")
            }
        };
        let ty = self.ty(inst.ty);
        self.arithmetic(op, ty, &operands)
    }

    /// As [`Writer::compute`], keeping a precise module's float operations apart.
    pub(super) fn arithmetic(&mut self, op: Op, ty: Id, operands: &[Id]) -> Id {
        use Op::*;
        let id = self.compute(op, ty, operands);
        if self.module.precise
            && matches!(
                op,
                FAdd | FSub
                    | FMul
                    | FDiv
                    | FRem
                    | FNegate
                    | Dot
                    | VectorTimesScalar
                    | VectorTimesMatrix
                    | MatrixTimesVector
                    | MatrixTimesMatrix
            )
        {
            self.decorate(id, Decoration::NoContraction, &[]);
        }
        id
    }

    /// Vulkan leaves `OpSRem` undefined for a negative operand unless `maintenance8` is on, but not
    /// `OpSDiv`.
    fn signed_remainder(&mut self, inst: &Inst, operands: &[Id]) -> Id {
        let ty = self.ty(inst.ty);
        let quotient = self.compute(Op::SDiv, ty, operands);
        let multiple = self.compute(Op::IMul, ty, &[quotient, operands[1]]);
        self.compute(Op::ISub, ty, &[operands[0], multiple])
    }

    fn convert(&mut self, value: Id, from: Scalar, target: ir::TypeId) -> Id {
        use ScalarKind::{Bool, Float, Signed, Unsigned};
        let ((to, width), ty) = (
            self.module.as_vector(target).unwrap_or((from, 1)),
            self.ty(target),
        );
        let op = match (from.kind(), to.kind()) {
            _ if from == to => return value,
            (Bool, _) => {
                let [one, zero] =
                    [1, 0].map(|bit| self.splat(to, width, Scalar::Bool.convert(to, bit)));
                return self.compute(Op::Select, ty, &[value, one, zero]);
            }
            (kind, Bool) => {
                let zero = self.splat(from, width, 0);
                return self.compute(binary_opcode(BinaryOp::Ne, kind), ty, &[value, zero]);
            }
            (Float, Float) => Op::FConvert,
            (Float, Signed) => Op::ConvertFToS,
            (Float, Unsigned) => Op::ConvertFToU,
            (Signed, Float) => Op::ConvertSToF,
            (Unsigned, Float) => Op::ConvertUToF,
            _ if from.bits() == to.bits() => Op::Bitcast,
            (Signed, _) => Op::SConvert,
            (Unsigned, Unsigned) => Op::UConvert,
            // `OpUConvert` gives only unsigned types.
            (Unsigned, Signed) => {
                let unsigned = self.vector(Scalar::integer(to.bits(), false), width);
                let resized = self.compute(Op::UConvert, unsigned, &[value]);
                return self.compute(Op::Bitcast, ty, &[resized]);
            }
        };
        self.compute(op, ty, &[value])
    }

    fn access(&mut self, inst: &Inst, operands: &[Id]) -> Id {
        let ty = self.ty(inst.ty);
        let id = self.compute(Op::AccessChain, ty, operands);
        if let [Value::Global(global), index, ..] = inst.arguments[..]
            && self.module.known(index).is_none()
            && let Some([dynamic, non_uniform]) = self.descriptor_indexing(global)
        {
            self.require(dynamic);
            if self.module.non_uniform {
                self.require(non_uniform);
                self.mark_non_uniform(id);
            }
        }
        self.inherit_non_uniform(id, &operands[..1])
    }

    /// What it takes to index a global by a uniform value and by any value, if it is an array of
    /// descriptors.
    fn descriptor_indexing(&self, global: ir::GlobalId) -> Option<[Capability; 2]> {
        use Capability::*;
        let (space, contents) = self.module.global_type(global);
        let Type::Array { element, .. } = *self.module.ty(contents) else {
            return None;
        };
        Some(match (space, self.module.ty(element)) {
            (StorageClass::Uniform, _) => [
                UniformBufferArrayDynamicIndexing,
                UniformBufferArrayNonUniformIndexing,
            ],
            (StorageClass::StorageBuffer, _) => [
                StorageBufferArrayDynamicIndexing,
                StorageBufferArrayNonUniformIndexing,
            ],
            (_, Type::Sampler { .. }) => [
                SampledImageArrayDynamicIndexing,
                SampledImageArrayNonUniformIndexing,
            ],
            (_, Type::AccelerationStructure) => [Shader, ShaderNonUniform],
            (_, Type::Image(image)) => match (image.texture.dimension, image.texture.access) {
                (Dimension::Subpass, _) => [
                    InputAttachmentArrayDynamicIndexing,
                    InputAttachmentArrayNonUniformIndexing,
                ],
                (Dimension::Buffer, Access::Read) => [
                    UniformTexelBufferArrayDynamicIndexing,
                    UniformTexelBufferArrayNonUniformIndexing,
                ],
                (Dimension::Buffer, _) => [
                    StorageTexelBufferArrayDynamicIndexing,
                    StorageTexelBufferArrayNonUniformIndexing,
                ],
                (_, Access::Read) => [
                    SampledImageArrayDynamicIndexing,
                    SampledImageArrayNonUniformIndexing,
                ],
                _ => [
                    StorageImageArrayDynamicIndexing,
                    StorageImageArrayNonUniformIndexing,
                ],
            },
            _ => return None,
        })
    }

    fn mark_non_uniform(&mut self, id: Id) {
        if self.non_uniform.insert(id) {
            self.decorate(id, Decoration::NonUniform, &[]);
        }
    }

    /// Vulkan wants the mark on the very operand that accesses the resource.
    pub(super) fn inherit_non_uniform(&mut self, id: Id, sources: &[Id]) -> Id {
        if sources
            .iter()
            .any(|source| self.non_uniform.contains(source))
        {
            self.mark_non_uniform(id);
        }
        id
    }

    fn inline_instruction(&mut self, function: &Function, inst: &Inst, index: ir::InlineId) -> Id {
        let instruction = &self.module.instructions[index];
        let mut words = if instruction.set.is_empty() {
            vec![]
        } else {
            vec![self.import(&instruction.set), instruction.opcode]
        };
        if let Some(text) = &instruction.text {
            words.push(self.string(text));
        }
        for (argument, position) in inst.arguments.iter().zip(0..) {
            let known = self
                .module
                .known(*argument)
                .zip(self.module.as_vector(self.type_of(function, *argument)));
            match known {
                Some((bits, (scalar, _))) if instruction.literals.contains(&position) => {
                    words.extend(declarations::literal(scalar, bits))
                }
                _ => words.push(self.value(function, *argument)),
            }
        }
        let op = if instruction.set.is_empty() {
            self.opcode(instruction.opcode)
        } else {
            Op::ExtInst
        };
        // One of several would do, and the source may have named it; a single one is certain.
        if let [capability] = rspirv::grammar::INSTRUCTION_TABLE.get(op).capabilities {
            self.require(*capability);
        }
        if *self.module.ty(inst.ty) == Type::Void && op != Op::ExtInst {
            self.perform(op, &words);
            return 0;
        }
        let ty = self.ty(inst.ty);
        let id = if (Op::ConstantTrue as u32..=Op::SpecConstantOp as u32).contains(&(op as u32)) {
            self.declare(op, Some(ty), &words)
        } else {
            self.compute(op, ty, &words)
        };
        instruction
            .decorations
            .iter()
            .for_each(|decoration| self.annotate(&[id], decoration));
        id
    }
}
