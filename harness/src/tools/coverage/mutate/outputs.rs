//! Gives an output another value that is still legal.

use super::emit::Emitter;
use super::program::{Program, id_at};
use super::site::{Scalar, Site};
use super::{Mutant, NotBuilt};
use crate::model::plan::{Plan, Work};
use rspirv::dr::{Module, Operand};
use rspirv::spirv::{ExecutionMode, Op, Word};

/// The shading rate of two pixels by two.
const COARSE_RATE: u32 = 0b0101;

enum Other {
    Nudged,
    /// The result of this instruction on the value.
    Unary(Op),
    /// The result of this instruction on the value and a constant.
    Binary(Op, u32),
    /// The next of this many.
    Next(u32),
    /// This for zero, and zero for anything else.
    ZeroOr(u32),
    /// Halfway to this depth or, with none, to the farther end of the range.
    Toward(Option<f32>),
}

pub(super) fn mutate(
    plan: &Plan,
    program: &Program,
    site: &Site,
    mutant: &Mutant,
) -> Result<Module, NotBuilt> {
    let other = Other::of(plan, program, site).map_err(|why| NotBuilt::NotHere(why.into()))?;
    let change = |emitter: &mut Emitter, scalar: &Scalar| match mutant {
        Mutant::Component(wanted) => {
            scalar.if_at(emitter, wanted, |emitter| other.value(emitter, scalar))
        }
        _ => Some(scalar.value),
    };
    let (mut emitter, mut is_changed) = (Emitter::new(program), false);
    let mut functions = program.module.functions.clone();
    for block in functions
        .iter_mut()
        .flat_map(|function| &mut function.blocks)
    {
        for mut instruction in std::mem::take(&mut block.instructions) {
            let value = id_at(&instruction, 1);
            if let Some(indices) = site.access(program, &instruction)
                && let Some(changed) = site.map(
                    &mut emitter,
                    value,
                    program.type_of(value),
                    &indices,
                    &change,
                )
            {
                instruction.operands[1] = Operand::IdRef(changed);
                is_changed = true;
            }
            emitter.block.push(instruction);
        }
        block.instructions = std::mem::take(&mut emitter.block);
    }
    if is_changed {
        Ok(Module {
            functions,
            ..emitter.module
        })
    } else {
        Err(NotBuilt::Unwritten)
    }
}

impl Other {
    fn of(plan: &Plan, program: &Program, site: &Site) -> Result<Other, &'static str> {
        let Work::Graphics(graphics) = &plan.passes[program.pass].work else {
            return Ok(Other::Nudged);
        };
        let next = |count: u32, why| {
            if count > 1 {
                Ok(Other::Next(count))
            } else {
                Err(why)
            }
        };
        Ok(match site.builtin.name {
            "PointSize" => Other::Binary(Op::FAdd, 2f32.to_bits()),
            "ClipDistance" | "CullDistance" => Other::Unary(Op::FNegate),
            "TessLevelOuter" | "TessLevelInner" => Other::Binary(Op::FAdd, 1f32.to_bits()),
            "Layer" => {
                let layers = graphics
                    .targets()
                    .map(|image| plan.images[image].layers)
                    .min();
                next(layers.unwrap_or(1), "the targets have only one layer")?
            }
            "ViewportIndex" => next(
                graphics.viewports.len() as u32,
                "there is only one viewport",
            )?,
            "FragDepth" if program.mode(ExecutionMode::DepthLess).is_some() => {
                Other::Toward(Some(0.0))
            }
            "FragDepth" if program.mode(ExecutionMode::DepthGreater).is_some() => {
                Other::Toward(Some(1.0))
            }
            "FragDepth" => Other::Toward(None),
            "FragStencilRefEXT" => Other::Binary(Op::BitwiseXor, 1),
            "SampleMask" => Other::Unary(Op::Not),
            "PrimitiveShadingRateKHR" => Other::ZeroOr(COARSE_RATE),
            // Vertex 0 always exists. Vertex 1 is used only where it certainly does.
            name if name.ends_with("IndicesEXT") => {
                let mut counts = program
                    .body()
                    .filter(|it| it.class.opcode == Op::SetMeshOutputsEXT);
                Other::ZeroOr(
                    counts
                        .all(|it| {
                            program
                                .constant(id_at(it, 0))
                                .is_some_and(|count| count > 1)
                        })
                        .into(),
                )
            }
            _ => Other::Nudged,
        })
    }

    fn value(&self, emitter: &mut Emitter, scalar: &Scalar) -> Word {
        let &Scalar {
            value, scalar_type, ..
        } = scalar;
        let choose = |emitter: &mut Emitter, test, [limit, if_so, if_not]: [u32; 3]| {
            let [limit, if_so, if_not] =
                [limit, if_so, if_not].map(|bits| emitter.constant(scalar_type, bits));
            let bool_type = emitter.bool_type();
            let holds = emitter.op(test, bool_type, [value, limit]);
            emitter.op(Op::Select, scalar_type, [holds, if_so, if_not])
        };
        match *self {
            Other::Nudged => scalar.nudged(emitter),
            Other::Unary(op) => emitter.op(op, scalar_type, [value]),
            Other::Binary(op, bits) => emitter.with_constant(op, scalar_type, value, bits),
            Other::Next(count) => {
                let next = scalar.nudged(emitter);
                emitter.with_constant(Op::SMod, scalar_type, next, count)
            }
            Other::ZeroOr(other) => choose(emitter, Op::IEqual, [0, other, 0]),
            Other::Toward(end) => {
                let ends = [0.5, end.unwrap_or(1.0), end.unwrap_or(0.0)];
                let end = choose(emitter, Op::FOrdLessThan, ends.map(f32::to_bits));
                let sum = emitter.op(Op::FAdd, scalar_type, [value, end]);
                emitter.with_constant(Op::FMul, scalar_type, sum, 0.5f32.to_bits())
            }
        }
    }
}
