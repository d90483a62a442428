//! What can only be refused once constants are known and dead code is gone.

use super::resolve;
use crate::builtins::{Builtin, Direction, Stage};
use crate::diagnostic::Span;
use crate::intrinsics::{self, Lowering, Pattern, Role};
use crate::ir::{self, ConstantKind, Function, Inst, Module, Op, Stmt, Type, Value};
use crate::limits;
use rspirv::spirv::{self, BuiltIn, Decoration, StorageClass};

/// A texture offset that is not a constant, where Vulkan needs one. Only gathers take others.
fn has_variable_offset(module: &Module, function: &Function, inst: &Inst) -> bool {
    let Op::Intrinsic(intrinsic) = inst.op else {
        return false;
    };
    let Lowering::Image(opcode, _) = intrinsic.row().lowering else {
        return false;
    };
    let Some(Type::Image(image)) = module
        .as_pointer(module.type_of(function, inst.arguments[0]))
        .map(|found| module.ty(found.1))
    else {
        return false;
    };
    let is_constant = |value: &Value| match *value {
        Value::Constant(id) => !matches!(
            module.constant(id).kind,
            ConstantKind::Specialisation { .. }
        ),
        _ => false,
    };
    !matches!(opcode, spirv::Op::ImageGather | spirv::Op::ImageDrefGather)
        && intrinsic
            .row()
            .parameters(Some(image.texture))
            .zip(&inst.arguments[1..])
            .any(|(parameter, value)| {
                parameter.pattern == Pattern::Role(Role::Offset) && !is_constant(value)
            })
}

pub fn needs_constants(module: &Module) -> bool {
    if !module.types.iter().any(|ty| matches!(ty, Type::Image(_))) {
        return false;
    }
    let mut found = false;
    for function in module
        .live_functions()
        .into_iter()
        .map(|id| &module.functions[id])
    {
        function.each_inst(|inst| found |= has_variable_offset(module, function, inst));
    }
    found
}

/// Whether a pixel shader has a PointSize input, which is legal only if every read of it goes.
pub fn has_point_size_input(module: &Module) -> bool {
    module
        .entries
        .iter()
        .any(|entry| entry.stage == Stage::Pixel)
        && module.globals.keys().any(|id| {
            input_builtin(module, Value::Global(id))
                .is_some_and(|builtin| builtin.is(BuiltIn::PointSize))
        })
}

fn input_builtin(module: &Module, value: Value) -> Option<&'static Builtin> {
    match value {
        Value::Global(id) if module.global_type(id).0 == StorageClass::Input => {
            Builtin::by_number(module.globals[id].literal(Decoration::BuiltIn)?)
        }
        _ => None,
    }
}

fn depth(block: &ir::Block) -> u32 {
    block
        .iter()
        .flat_map(Stmt::blocks)
        .map(|inner| 1 + depth(inner))
        .max()
        .unwrap_or(0)
}

pub fn faults(module: &Module) -> Vec<(Span, String)> {
    let mut faults = Vec::new();
    let entries = module
        .entries
        .iter()
        .map(|entry| (entry.function, Some(entry.stage)));
    for (root, stage) in entries.chain(module.exports().map(|function| (function, None))) {
        for function in module
            .reached_from([root])
            .into_iter()
            .map(|id| &module.functions[id])
        {
            function.each_inst(|inst| {
                faults.extend(
                    fault(module, function, inst, stage).map(|message| (inst.span, message)),
                )
            });
            if depth(&function.body) > limits::CONTROL_FLOW_NESTING {
                faults.push((
                    function.span,
                    format!(
                        "after inlining, control flow nests deeper than SPIR-V's limit of {}",
                        limits::CONTROL_FLOW_NESTING
                    ),
                ));
            }
        }
    }
    faults
}

/// An exported function has no `stage`.
fn fault(
    module: &Module,
    function: &Function,
    inst: &Inst,
    stage: Option<Stage>,
) -> Option<String> {
    if resolve::is_unresolved(module, function, inst) {
        return Some("this module needs the `legalise` pass".into());
    }
    if has_variable_offset(module, function, inst) {
        return Some("a texture offset must be a constant".into());
    }
    let stage = stage?;
    let has_workgroups = matches!(stage, Stage::Compute | Stage::Amplification | Stage::Mesh);
    let is_groupshared = |value: &Value| match *value {
        Value::Global(global) => module.global_type(global).0 == StorageClass::Workgroup,
        _ => false,
    };
    match inst.op {
        _ if !has_workgroups && inst.arguments.iter().any(is_groupshared) => Some(format!(
            "a {} shader has no `groupshared` memory",
            stage.name()
        )),
        Op::Load if stage == Stage::Pixel => {
            let builtin = input_builtin(module, inst.arguments[0])?;
            (!builtin.allows(stage, Direction::In))
                .then(|| format!("a pixel shader cannot read the builtin {}", builtin.name))
        }
        Op::Load if stage == Stage::Mesh => {
            let space = module
                .as_pointer(module.type_of(function, inst.arguments[0]))?
                .0;
            (space == StorageClass::Output).then(|| "a mesh shader's outputs cannot be read".into())
        }
        Op::Intrinsic(intrinsic) => {
            let row = intrinsic.row();
            let has_neighbours = has_workgroups || stage == Stage::Pixel;
            (!row.traits.allows(stage) || (row.traits.derivative && !has_neighbours))
                .then(|| intrinsics::wrong_stage(row, stage))
        }
        _ => None,
    }
}
