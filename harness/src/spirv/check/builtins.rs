//! Each entry point's builtins against the table: stage, direction, type, Flat, Volatile and execution mode.

use super::Finding;
use super::index::{EntryPoint, Index, Pointer, finding};
use super::pointers::written;
use crate::spirv::words::RawInstruction;
use hlslc::builtins::{Array, Builtin, Component, Direction, Shape, Stage};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionModel, MemoryAccess, Op};
use std::collections::HashMap;

/// A variable, or a member of its block, that is a builtin.
struct Declaration {
    builtin: &'static Builtin,
    variable: u32,
    /// The block's type, and the member's index.
    member: Option<(u32, u32)>,
    /// Whether the block is in an array.
    block_is_arrayed: bool,
    value_type: u32,
    direction: Direction,
}

/// An instruction that reads or writes through a pointer.
type Access<'a> = (RawInstruction<'a>, Pointer);

struct Entry<'a> {
    module: &'a Index<'a>,
    point: &'a EntryPoint<'a>,
    stage: Stage,
    /// From SPIR-V 1.6 on, demotion changes HelperInvocation.
    demotes: bool,
}

pub(super) fn check(module: &Index) -> Vec<Finding> {
    let mut findings = Vec::new();
    for point in &module.entry_points {
        let Some(stage) =
            ExecutionModel::from_u32(point.model).and_then(Stage::from_execution_model)
        else {
            continue;
        };
        let tree = module.call_tree(point.function);
        let demotes =
            module.spirv_minor >= 6 && tree.iter().any(|it| it.op == Op::DemoteToHelperInvocation);
        let entry = Entry {
            module,
            point,
            stage,
            demotes,
        };
        let mut accesses: HashMap<u32, Vec<Access>> =
            point.interface.iter().map(|&id| (id, Vec::new())).collect();
        for instruction in tree {
            for pointer in accessed(instruction).filter_map(|id| module.pointers.get(&id)) {
                accesses
                    .entry(pointer.root)
                    .or_default()
                    .push((instruction, *pointer));
            }
        }
        for (&variable, accesses) in &accesses {
            for declaration in declarations(module, variable) {
                let own: Vec<_> = accesses
                    .iter()
                    .filter(|(_, pointer)| declaration.is_reached_by(module, pointer))
                    .copied()
                    .collect();
                entry.check(&declaration, &own, &mut findings);
            }
        }
    }
    findings
}

fn accessed(instruction: RawInstruction) -> impl Iterator<Item = u32> {
    let read = match instruction.op {
        Op::Load => instruction.operands.get(2),
        Op::CopyMemory => instruction.operands.get(1),
        // The first argument, as of InterpolateAtSample.
        Op::ExtInst => instruction.operands.get(4),
        _ => None,
    };
    read.copied().into_iter().chain(written(instruction))
}

fn declarations(module: &Index, variable: u32) -> Vec<Declaration> {
    let (Some(pointer), Some(held)) = (module.pointers.get(&variable), module.pointee(variable))
    else {
        return Vec::new();
    };
    let direction = if pointer.is_output {
        Direction::Out
    } else {
        Direction::In
    };
    let block = element(module, held).map_or(held, |(element, _)| element);
    let members = match module.definition(block) {
        Some((Op::TypeStruct, [_, members @ ..])) => members,
        _ => &[],
    };
    let members = (0..)
        .zip(members)
        .map(|(index, &value_type)| ((block, Some(index)), value_type));
    let declare = |(target, value_type): ((u32, Option<u32>), u32)| {
        let builtin = Builtin::by_number(*module.builtins.get(&target)?)?;
        let member = target.1.map(|index| (block, index));
        Some(Declaration {
            builtin,
            variable,
            member,
            block_is_arrayed: block != held,
            value_type,
            direction,
        })
    };
    members
        .chain([((variable, None), held)])
        .filter_map(declare)
        .collect()
}

impl Declaration {
    /// An access to a whole block uses no member in particular: glslang declares every member that a stage might have.
    fn is_reached_by(&self, module: &Index, pointer: &Pointer) -> bool {
        let index = pointer.indices[usize::from(self.block_is_arrayed)];
        self.member.is_none_or(|(_, member)| {
            index.and_then(|index| module.constant(index)) == Some(member)
        })
    }

    fn has(&self, module: &Index, decoration: Decoration) -> bool {
        module.has_decoration(self.variable, None, decoration)
            || self.member.is_some_and(|(block, member)| {
                module.has_decoration(block, Some(member), decoration)
            })
    }
}

impl Entry<'_> {
    fn check(&self, declaration: &Declaration, accesses: &[Access], findings: &mut Vec<Finding>) {
        let (module, builtin, stage) = (self.module, declaration.builtin, self.stage);
        let direction = if declaration.direction == Direction::In {
            "input"
        } else {
            "output"
        };
        let subject = format!(
            "the {direction} {} of {} shader `{}`",
            builtin.name,
            stage.name(),
            self.point.name.escape_debug()
        );
        let mut at_variable = |fault: String| {
            let message = format!("{subject}, {}, {fault}", module.name(declaration.variable));
            findings.push(module.finding_at(declaration.variable, message));
        };
        // Vendors' extensions, and compilers, disagree with the specification on where and how theirs are declared.
        if !builtin.vendor {
            self.declaration_fault(declaration, !accesses.is_empty())
                .into_iter()
                .for_each(&mut at_variable);
        }
        let is_written = accesses
            .iter()
            .any(|&(instruction, _)| written(instruction).is_some());
        if let Some(mode) = builtin
            .mode
            .filter(|&mode| is_written && !module.has_mode(self.point, mode))
        {
            at_variable(format!(
                "is written, so the entry point needs the execution mode {mode:?}"
            ));
        }
        if accesses.is_empty()
            || !builtin.is_volatile(stage, self.demotes)
            || declaration.has(module, Decoration::Volatile)
        {
            return;
        }
        if !module.vulkan_memory_model {
            return at_variable(
                "can change while the shader runs, so it must be decorated Volatile".into(),
            );
        }
        for &(load, _) in accesses
            .iter()
            .filter(|(instruction, _)| instruction.op == Op::Load)
        {
            if load
                .operands
                .get(3)
                .is_none_or(|flags| flags & MemoryAccess::VOLATILE.bits() == 0)
            {
                findings.push(finding(
                    load,
                    &format!("reads {subject}, which can change, so it must be Volatile"),
                ));
            }
        }
    }

    fn declaration_fault(&self, declaration: &Declaration, is_used: bool) -> Option<String> {
        let (builtin, direction) = (declaration.builtin, declaration.direction);
        if builtin.number == BuiltIn::WorkgroupSize as u32 {
            return Some(
                "is a variable, and Vulkan allows WorkgroupSize only on a constant".into(),
            );
        }
        if !builtin.allows(self.stage, direction) {
            // An interface may list more than its entry point uses.
            return is_used
                .then(|| format!("is not allowed there. Vulkan has it {}", places(builtin)));
        }
        let is_arrayed = builtin.is_arrayed(self.stage, direction) && declaration.member.is_none();
        let value_type = match is_arrayed {
            true => element(self.module, declaration.value_type).map(|(element, _)| element),
            false => Some(declaration.value_type),
        };
        if !value_type.is_some_and(|value_type| has_shape(self.module, value_type, builtin.shape)) {
            let each = if is_arrayed {
                "an array, each element "
            } else {
                ""
            };
            return Some(format!(
                "has the wrong type: it must be {each}{}",
                shape_name(builtin.shape)
            ));
        }
        let is_integer = matches!(builtin.shape.component, Component::Int | Component::Uint);
        let needs_flat = is_integer && (self.stage, direction) == (Stage::Pixel, Direction::In);
        (needs_flat && !declaration.has(self.module, Decoration::Flat))
            .then(|| "is an integer, so it must be decorated Flat".into())
    }
}

fn places(builtin: &Builtin) -> String {
    let list = |role: &str, stages: &[Stage]| {
        let names: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
        (!names.is_empty()).then(|| format!("as an {role} of {} shaders", names.join(", ")))
    };
    list("input", builtin.inputs)
        .into_iter()
        .chain(list("output", builtin.outputs))
        .collect::<Vec<_>>()
        .join(", and ")
}

/// An array's element type, and its length where that is a plain constant.
fn element(module: &Index, array: u32) -> Option<(u32, Option<u32>)> {
    match module.definition(array)? {
        (Op::TypeArray, &[_, element, length]) => Some((element, module.constant(length))),
        (Op::TypeRuntimeArray, &[_, element]) => Some((element, None)),
        _ => None,
    }
}

fn has_shape(module: &Index, value_type: u32, shape: Shape) -> bool {
    if shape.array != Array::No {
        return element(module, value_type).is_some_and(|(element, length)| {
            let fits = length.is_none_or(|length| {
                shape.array == Array::AnyLength || shape.array == Array::Of(length)
            });
            fits && has_shape(
                module,
                element,
                Shape {
                    array: Array::No,
                    ..shape
                },
            )
        });
    }
    match (module.definition(value_type), shape.component) {
        (Some((Op::TypeMatrix, &[_, column, count])), _) => {
            count == u32::from(shape.columns)
                && count > 1
                && has_shape(
                    module,
                    column,
                    Shape {
                        columns: 1,
                        ..shape
                    },
                )
        }
        _ if shape.columns > 1 => false,
        (Some((Op::TypeVector, &[_, component, count])), _) => {
            count == u32::from(shape.width)
                && count > 1
                && has_shape(module, component, Shape { width: 1, ..shape })
        }
        (Some((Op::TypeBool, _)), Component::Bool)
        | (Some((Op::TypeInt, &[_, 32, _])), Component::Int | Component::Uint)
        | (Some((Op::TypeFloat, &[_, 32])), Component::Float) => shape.width == 1,
        _ => false,
    }
}

/// As HLSL spells it, such as `float3[3]`.
fn shape_name(shape: Shape) -> String {
    let component = format!("{:?}", shape.component).to_lowercase();
    let size = match (shape.columns, shape.width) {
        (1, 1) => String::new(),
        (1, width) => width.to_string(),
        (columns, width) => format!("{columns}x{width}"),
    };
    match shape.array {
        Array::No => format!("{component}{size}"),
        Array::Of(length) => format!("{component}{size}[{length}]"),
        Array::AnyLength => format!("{component}{size}[]"),
    }
}
