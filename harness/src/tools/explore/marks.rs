//! What a reduced case is made of, as words that two cases can be compared by: its instructions,
//! builtins, kinds of memory and widths, and the stage that it needs.

use crate::model::plan::Module;
use crate::spirv::{Id, Index, Instruction, Type};
use crate::tools::triage::interface;
use hlslc::builtins::{Builtin, Stage};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass};
use std::collections::BTreeSet;

/// Builtins without which a pipeline draws nothing.
const DRAWING: [&str; 5] = [
    "Position",
    "PointSize",
    "TessLevelOuter",
    "TessLevelInner",
    "PrimitiveTriangleIndicesEXT",
];

/// Starts the mark of something that hardly any shader does without, such as `plain Private`.
pub(super) const PLAIN: &str = "plain ";

/// `modules` are those of a reduced case, whose program is in the stage `host`.
pub(super) fn of(modules: &[Module], host: Stage) -> BTreeSet<String> {
    let mut marks = BTreeSet::new();
    for index in modules.iter().flat_map(|it| Index::of(&it.words)) {
        for instruction in index.functions().flat_map(|it| it.body()) {
            match instruction.op() {
                Some(Op::Load | Op::Store) => marks.extend(of_access(&index, instruction)),
                Some(
                    Op::AccessChain
                    | Op::Variable
                    | Op::Branch
                    | Op::Return
                    | Op::ReturnValue
                    | Op::SelectionMerge,
                ) => {}
                Some(
                    op @ (Op::FunctionCall
                    | Op::CompositeExtract
                    | Op::CompositeConstruct
                    | Op::Bitcast),
                ) => {
                    marks.insert(format!("{PLAIN}{op:?}"));
                }
                _ => _ = marks.insert(name_of(&index, instruction)),
            }
            for id in index.used_ids(instruction).chain(instruction.result) {
                let scalar = index
                    .type_of(id)
                    .map(|it| index.type_by_id(index.scalar_type(it)));
                if let Some(Type::Int {
                    bits: bits @ (16 | 64),
                    ..
                }) = scalar
                {
                    marks.insert(format!("{bits} bits"));
                }
            }
        }
    }
    let builtins = interface::builtins(modules).into_iter();
    let names = builtins.filter_map(|cell| Some(Builtin::by_number(cell.builtin)?.name));
    marks.extend(names.filter(|it| !DRAWING.contains(it)).map(String::from));
    // A failure that the compute stage has too does not depend on the stage.
    marks.extend((host != Stage::Compute).then(|| host.name().to_owned()));
    marks
}

/// The memory that a load or a store reaches, and the layouts that it depends on. A wrong layout
/// needs no instruction of its own to show.
fn of_access(index: &Index, access: &Instruction) -> Vec<String> {
    let path = index.pointer(access.operands[0]);
    let Some((path, root)) = path.and_then(|it| Some((it, index.pointer_type(it.root)?))) else {
        return Vec::new();
    };
    let verb = if access.is(Op::Load) { "load" } else { "store" };
    match root.class {
        StorageClass::Workgroup => vec!["Workgroup".into()],
        StorageClass::Uniform | StorageClass::StorageBuffer => {
            let mut marks = layouts(index, root.pointee, &path.indices);
            marks.push(format!("{PLAIN}buffer {verb}"));
            marks
        }
        class if path.indices.is_empty() => vec![format!("{PLAIN}{class:?} {verb}")],
        class => vec![format!("{PLAIN}{class:?} part {verb}")],
    }
}

/// The strides that lead to the part of `block` at `indices`, or lie within it.
fn layouts(index: &Index, block: Id, indices: &[Id]) -> Vec<String> {
    let mut passed = vec![block];
    for &step in indices {
        let whole = passed[passed.len() - 1];
        let member = index
            .constant(step)
            .and_then(|it| index.member_types(whole).get(it as usize));
        passed.extend(member.copied().or(index.element_type(whole)));
    }
    // All that is in the last type is moved.
    let mut next = passed.len() - 1;
    while let Some(&whole) = passed.get(next) {
        passed.extend(
            index
                .member_types(whole)
                .iter()
                .copied()
                .chain(index.element_type(whole)),
        );
        next += 1;
    }
    let layout = |kind| match index.type_by_id(kind) {
        Type::Matrix { .. } => Some("MatrixStride"),
        Type::Array { .. } => Some("ArrayStride"),
        _ => None,
    };
    passed
        .into_iter()
        .filter_map(layout)
        .map(String::from)
        .collect()
}

fn name_of(index: &Index, instruction: &Instruction) -> String {
    match instruction.op() {
        _ if index.is_glsl_function(instruction) => GlslStd450Op::from_u32(instruction.operands[1])
            .map_or("ExtInst".into(), |it| format!("{it:?}")),
        Some(op) => format!("{op:?}"),
        None => instruction.opcode.to_string(),
    }
}

/// The name of each instruction in a module's functions.
pub(super) fn instruction_names(module: &Module) -> BTreeSet<String> {
    let Ok(index) = Index::of(&module.words) else {
        return BTreeSet::new();
    };
    index
        .functions()
        .flat_map(|it| it.body())
        .map(|it| name_of(&index, it))
        .collect()
}
