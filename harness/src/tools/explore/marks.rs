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

/// `modules` are those of a reduced case, whose program is in the stage `host`.
pub(super) fn of(modules: &[Module], host: Stage) -> BTreeSet<String> {
    let mut marks = BTreeSet::new();
    for index in modules.iter().flat_map(|it| Index::of(&it.words)) {
        for instruction in index.functions().flat_map(|it| it.body()) {
            if !is_everywhere(instruction) {
                marks.insert(name_of(&index, instruction));
            }
            if instruction.is(Op::Load) || instruction.is(Op::Store) {
                marks.extend(
                    of_access(&index, instruction.operands[0])
                        .into_iter()
                        .map(String::from),
                );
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

/// The layouts that a load or a store through `pointer` depends on. A wrong one needs no
/// instruction of its own to show.
fn of_access(index: &Index, pointer: Id) -> Vec<&'static str> {
    let path = index.pointer(pointer);
    let Some((path, root)) = path.and_then(|it| Some((it, index.pointer_type(it.root)?))) else {
        return Vec::new();
    };
    match root.class {
        StorageClass::Workgroup => return vec!["Workgroup"],
        StorageClass::Uniform | StorageClass::StorageBuffer => {}
        _ => return Vec::new(),
    }
    let mut passed = vec![root.pointee];
    for &step in &path.indices {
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
    passed.into_iter().filter_map(layout).collect()
}

/// Whether hardly any shader does without the instruction.
fn is_everywhere(instruction: &Instruction) -> bool {
    use Op::*;
    matches!(
        instruction.op(),
        Some(
            Load | Store
                | AccessChain
                | Variable
                | Branch
                | Return
                | ReturnValue
                | FunctionCall
                | SelectionMerge
                | CompositeExtract
                | CompositeConstruct
                | Bitcast
        )
    )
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
