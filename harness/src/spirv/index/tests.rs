use super::*;
use crate::spirv::testing::{UNKNOWN_OPCODE, assemble, damaged_copies, id_named, make_unknown};
use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, StorageClass};

/// `main` calls `helper`, which calls itself. Nothing calls `unused`.
const MODULE: &str = r#"
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main" %rows
    OpExecutionMode %main LocalSize 4 2 1
    %file = OpString "a.hlsl"
    OpName %rows "rows"
    OpName %block "block"
    OpName %copy "copy"
    OpName %helper "helper"
    OpName %size "size"
    OpMemberName %block 1 "counts"
    OpDecorate %rows Binding 2
    OpDecorate %group Offset 16
    OpDecorate %group Volatile
    %group = OpDecorationGroup
    OpGroupDecorate %group %rows
    OpGroupMemberDecorate %group %block 1
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    %ulong = OpTypeInt 64 0
    %one = OpConstant %uint 1
    %three = OpConstant %uint 3
    %wide = OpConstant %ulong 7
    %size = OpSpecConstant %uint 5
    %sum = OpSpecConstantOp %uint IAdd %size %one
    %counts = OpTypeArray %uint %three
    %block = OpTypeStruct %ulong %counts
    %to_block = OpTypePointer Uniform %block
    %to_counts = OpTypePointer Uniform %counts
    %to_uint = OpTypePointer Uniform %uint
    %rows = OpVariable %to_block Uniform
    %main = OpFunction %void None %signature
    %start = OpLabel
    %member = OpAccessChain %to_counts %rows %one
    %element = OpAccessChain %to_uint %member %size
    %copy = OpCopyObject %to_uint %element
    OpStore %copy %one Aligned|MakePointerAvailable 4 %one
    OpCopyMemory %copy %element Aligned 4
    OpSelectionMerge %end None
    OpSwitch %wide %end 1 %case 2 %end
    OpLine %file 1 1
    %case = OpLabel
    %call = OpFunctionCall %void %helper
    %texel = OpImageFetch %uint %one %one Lod %three
    %part = OpCompositeExtract %uint %texel 1 2
    OpLoopMerge %end %case !8 !3
    OpBranchConditional %one %end %case 1 2
    %end = OpLabel
    %phi = OpPhi %uint %one %start %three %case
    OpReturn
    OpFunctionEnd
    %unused = OpFunction %void None %signature
    %unused_start = OpLabel
    OpReturn
    OpFunctionEnd
    %helper = OpFunction %void None %signature
    %helper_start = OpLabel
    %again = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd"#;

fn example() -> Index {
    Index::of(&assemble(MODULE)).unwrap()
}

#[test]
fn a_pointer_leads_to_its_variable_and_that_to_its_type() {
    let index = example();
    let [rows, block, size] = ["rows", "block", "size"].map(|name| id_named(&index, name));
    let pointer = index.pointer(id_named(&index, "copy")).unwrap();
    assert_eq!(pointer.root, rows);
    let values: Vec<_> = pointer
        .indices
        .iter()
        .map(|&id| index.constant(id))
        .collect();
    assert_eq!(values, [Some(1), None]);
    assert_eq!(index.constant_or_default(size), Some(5));

    let PointerType { class, pointee } = index.pointer_type(rows).unwrap();
    assert_eq!((class, pointee), (StorageClass::Uniform, block));
    let counts = index.member_types(block)[1];
    assert_eq!(index.part_types(counts).len(), 3);
    let uint = Type::Int {
        bits: 32,
        is_signed: false,
    };
    assert_eq!(index.type_by_id(index.scalar_type(counts)), uint);
}

#[test]
fn a_decoration_is_found_on_its_target_or_through_a_group() {
    let index = example();
    let [rows, block] = ["rows", "block"].map(|name| id_named(&index, name));
    assert_eq!(index.decoration_value(rows, Decoration::Binding), Some(2));
    assert!(index.has_decoration(rows, Decoration::Volatile));
    assert!(!index.has_decoration(block, Decoration::Volatile));
    let offset =
        |member| index.decoration_value(Annotated::Member(block, member), Decoration::Offset);
    assert_eq!([offset(0), offset(1)], [None, Some(16)]);
    assert_eq!(index.name(Annotated::Member(block, 1)), Some("counts"));
}

#[test]
fn an_entry_point_has_modes_blocks_and_a_call_tree() {
    let index = example();
    assert!(index.entry(Stage::Pixel, "main").is_none());
    let entry = index.entry(Stage::Compute, "main").unwrap();
    assert_eq!(entry.interface, [id_named(&index, "rows")]);
    assert_eq!(
        index.mode(entry, ExecutionMode::LocalSize),
        Some(&[4, 2, 1][..])
    );

    let tree = index.call_tree(entry.function);
    let ids: Vec<_> = tree.iter().map(|function| function.id).collect();
    assert_eq!(ids, [entry.function, id_named(&index, "helper")]);
    let terminator = |block: Block| block.instructions.last().unwrap().op().unwrap();
    let terminators: Vec<_> = tree[0].blocks().map(terminator).collect();
    assert_eq!(terminators, [Op::Switch, Op::BranchConditional, Op::Return]);
}

#[test]
fn ids_are_told_from_literals_as_rspirv_tells_them() {
    let index = example();
    let ours = index.instructions().iter().map(|it| {
        let ids: Vec<_> = index.used_ids(it).collect();
        (u32::from(it.opcode), it.result, ids)
    });
    let loaded = crate::spirv::load(&assemble(MODULE)).unwrap();
    let theirs = loaded.all_inst_iter().map(|it| {
        let ids: Vec<_> = it.operands.iter().filter_map(Operand::id_ref_any).collect();
        (it.class.opcode as u32, it.result_id, ids)
    });
    // rspirv moves an `OpLine` that is between two blocks.
    let (mut ours, mut theirs): (Vec<_>, Vec<_>) = (ours.collect(), theirs.collect());
    ours.sort();
    theirs.sort();
    assert_eq!(ours, theirs);
}

#[test]
fn an_unknown_instruction_keeps_its_words_and_any_may_be_an_id() {
    let words = make_unknown(assemble(MODULE), Op::CompositeExtract);
    let index = Index::of(&words).unwrap();
    let unknown = index
        .instructions()
        .iter()
        .find(|it| it.op().is_none())
        .unwrap();
    assert_eq!((unknown.opcode, unknown.result), (UNKNOWN_OPCODE, None));
    assert_eq!(unknown.operands, words[unknown.offset + 1..][..5]);
    assert_eq!(index.id_positions(unknown), [0, 1, 2, 3, 4]);
}

#[test]
fn what_would_make_a_walk_panic_or_never_end_is_an_error() {
    let mut deep = "%t0 = OpTypeBool\n".to_owned();
    let mut long = "%p = OpTypePointer Private %p\n %c0 = OpVariable %p Private\n".to_owned();
    for level in 0..=MAX_NESTING {
        deep += &format!("%t{} = OpTypeStruct %t{level}\n", level + 1);
        long += &format!("%c{} = OpAccessChain %p %c{level} %p\n", level + 1);
    }
    let function = "%f = OpFunction %void None %signature\n";
    let rows = [
        (
            "%a = OpTypeStruct %a",
            "the type %1 holds %1 before that is defined",
        ),
        (
            "%a = OpTypeRuntimeArray %b\n %b = OpTypeStruct %a",
            "the type %1 holds %2 before that is defined",
        ),
        (&deep, "the type %514 nests over 512 levels deep"),
        (&long, "the pointer %515 takes over 512 indices"),
        (
            "%a = OpUndef %b\n %a = OpUndef %b",
            "the module defines %2 twice",
        ),
        (
            "!0x0002003E %pointer",
            "the instruction at word 5 is malformed",
        ),
        ("OpEntryPoint GLCompute %main \"main\"", TRUNCATED),
        (function, TRUNCATED),
        (
            &format!("{function} %r = OpFunctionCall %void %g\n OpFunctionEnd"),
            TRUNCATED,
        ),
    ];
    for (text, expected) in rows {
        assert_eq!(Index::of(&assemble(text)).err().as_deref(), Some(expected));
    }
}

#[test]
fn a_damaged_module_is_refused_or_can_be_walked() {
    let (mut refused, mut walked) = (0, 0);
    // Every seventh copy meets each word and each kind of damage, and keeps the test quick.
    for words in damaged_copies(&assemble(MODULE)).step_by(7) {
        let Ok(index) = Index::of(&words) else {
            refused += 1;
            continue;
        };
        for instruction in index.instructions() {
            index.writes_resource(instruction);
            for id in index.used_ids(instruction) {
                index.scalar_type(id);
                index.block(id);
            }
        }
        let _ = crate::spirv::reflect::Reflection::of(&words);
        walked += 1;
    }
    assert!(refused > 0 && walked > 0, "{refused} and {walked}");
}
