//! Gives an output another value that is still legal.

use super::program::Program;
use super::site::{Site, SiteScalar, is_index_list};
use super::{Mutant, NotBuilt};
use crate::model::plan::{Plan, Work};
use crate::spirv::{Editor, Id, Module};
use rspirv::spirv::{BuiltIn, ExecutionMode, Op};

/// The shading rate of two pixels by two.
const COARSE_RATE: u32 = 0b0101;

/// How the wrong value of an output's scalar is made from the true one.
enum WrongOutput {
    Nudged,
    /// The result of this instruction on the value.
    Unary(Op),
    /// The result of this instruction on the value and a constant.
    Binary(Op, u32),
    /// The next layer or viewport, of this many.
    Next(u32),
    /// This number in place of zero, and zero in place of anything else.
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
    let wrong =
        WrongOutput::of(plan, program, site).map_err(|why| NotBuilt::NotHere(why.into()))?;
    let replacer = |editor: &mut Editor, scalar: &SiteScalar| match mutant {
        Mutant::Component(wanted) => scalar.if_at(editor, wanted, |it| wrong.value(it, scalar)),
        _ => Some(scalar.value),
    };
    let mut editor = Editor::new(&program.index);
    let mut is_changed = false;
    for store in program.body() {
        let Some(subscripts) = site.access(program, store) else {
            continue;
        };
        editor.move_before(store);
        let value = store.operands[1];
        if let Some(changed) = site.replace_scalars(&mut editor, value, &subscripts, &replacer) {
            editor.edit(store).operands[1] = changed;
            is_changed = true;
        }
    }
    if !is_changed {
        return Err(NotBuilt::Unwritten);
    }
    editor.finish().map_err(NotBuilt::NotHere)
}

impl WrongOutput {
    /// The error says why the output has no other legal value in this plan.
    fn of(plan: &Plan, program: &Program, site: &Site) -> Result<WrongOutput, &'static str> {
        use BuiltIn::*;
        let Work::Graphics(graphics) = &plan.passes[program.pass].work else {
            return Ok(WrongOutput::Nudged);
        };
        // Vertex 0 always exists. Vertex 1 is used only where it certainly does.
        if is_index_list(site.builtin) {
            return Ok(WrongOutput::ZeroOr(has_two_vertices(program).into()));
        }
        let has_mode = |mode| program.mode(mode).is_some();
        Ok(match BuiltIn::from_u32(site.builtin.number) {
            Some(PointSize) => WrongOutput::Binary(Op::FAdd, 2f32.to_bits()),
            Some(ClipDistance | CullDistance) => WrongOutput::Unary(Op::FNegate),
            Some(TessLevelOuter | TessLevelInner) => WrongOutput::Binary(Op::FAdd, 1f32.to_bits()),
            Some(Layer) => match graphics
                .targets()
                .map(|image| plan.images[image].layers)
                .min()
            {
                Some(layers @ 2..) => WrongOutput::Next(layers),
                _ => return Err("the targets have only one layer"),
            },
            Some(ViewportIndex) => match graphics.viewports.len() {
                viewports @ 2.. => WrongOutput::Next(viewports as u32),
                _ => return Err("there is only one viewport"),
            },
            Some(FragDepth) if has_mode(ExecutionMode::DepthLess) => WrongOutput::Toward(Some(0.0)),
            Some(FragDepth) if has_mode(ExecutionMode::DepthGreater) => {
                WrongOutput::Toward(Some(1.0))
            }
            Some(FragDepth) => WrongOutput::Toward(None),
            Some(FragStencilRefEXT) => WrongOutput::Binary(Op::BitwiseXor, 1),
            Some(SampleMask) => WrongOutput::Unary(Op::Not),
            Some(PrimitiveShadingRateKHR) => WrongOutput::ZeroOr(COARSE_RATE),
            _ => WrongOutput::Nudged,
        })
    }

    fn value(&self, editor: &mut Editor, scalar: &SiteScalar) -> Id {
        let &SiteScalar {
            value, scalar_type, ..
        } = scalar;
        match *self {
            WrongOutput::Nudged => scalar.nudged(editor),
            WrongOutput::Unary(op) => editor.emit(op, scalar_type, [value]),
            WrongOutput::Binary(op, bits) => {
                editor.emit_with_constant(op, scalar_type, value, bits)
            }
            WrongOutput::Next(count) => {
                let next = scalar.nudged(editor);
                editor.emit_with_constant(Op::SMod, scalar_type, next, count)
            }
            WrongOutput::ZeroOr(other) => choose(editor, scalar, Op::IEqual, [0, other, 0]),
            WrongOutput::Toward(end) => {
                let ends = [0.5, end.unwrap_or(1.0), end.unwrap_or(0.0)];
                let end = choose(editor, scalar, Op::FOrdLessThan, ends.map(f32::to_bits));
                let sum = editor.emit(Op::FAdd, scalar_type, [value, end]);
                editor.emit_with_constant(Op::FMul, scalar_type, sum, 0.5f32.to_bits())
            }
        }
    }
}

/// Whether a mesh shader certainly outputs at least two vertices.
fn has_two_vertices(program: &Program) -> bool {
    let mut counts = program.body().filter(|it| it.is(Op::SetMeshOutputsEXT));
    counts.all(|it| matches!(program.index.constant(it.operands[0]), Some(2..)))
}

/// Emits `scalar test limit ? if_so : if_not`, where `constants` are the bits of those three.
fn choose(editor: &mut Editor, scalar: &SiteScalar, test: Op, constants: [u32; 3]) -> Id {
    let [limit, if_so, if_not] = constants.map(|bits| editor.constant(scalar.scalar_type, bits));
    let bool_type = editor.bool_type();
    let holds = editor.emit(test, bool_type, [scalar.value, limit]);
    editor.emit(Op::Select, scalar.scalar_type, [holds, if_so, if_not])
}
