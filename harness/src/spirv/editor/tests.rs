use super::*;
use crate::spirv::testing::{assemble, damaged_copies, id_named, make_unknown};
use hlslc::builtins::Stage;
use rspirv::spirv::{Capability, Decoration, StorageClass};

/// The lines of `text` that have no mark, or the mark `own`.
fn version_of(text: &str, own: char, other: char) -> String {
    let lines = text
        .lines()
        .map(str::trim)
        .filter(|line| !line.starts_with(other));
    let lines: Vec<_> = lines.map(|line| line.trim_start_matches(own)).collect();
    lines.join("\n")
}

/// A line that starts with `-` is only in the original, and one with `+` only in the edited module.
/// `OpNop` and `OpSNegate` stand for instructions that are not known.
fn assert_edit(text: &str, edit: impl Fn(&mut Editor)) {
    let version = |own, other| {
        let words = make_unknown(assemble(&version_of(text, own, other)), Op::Nop);
        Index::of(&make_unknown(words, Op::SNegate)).unwrap()
    };
    let original = version('-', '+');
    let mut editor = Editor::new(&original);
    edit(&mut editor);
    let edited = Index::of(&editor.finish().unwrap().words).unwrap();
    assert_eq!(renumbered(&edited), renumbered(&version('+', '-')));
    let mut ids = edited.instructions().iter().filter_map(|it| it.result);
    assert!(ids.all(|id| id < edited.header.bound));
}

/// The words of each instruction, with the ids numbered in the order in which they first appear.
fn renumbered(index: &Index) -> Vec<Vec<u32>> {
    let mut numbers = HashMap::new();
    let mut renumber = |id: &mut Id| {
        let next = numbers.len() as Id;
        *id = *numbers.entry(*id).or_insert(next);
    };
    let mut all = Vec::new();
    for original in index.instructions() {
        let mut copy = original.clone();
        for id in copy.result_type.iter_mut().chain(&mut copy.result) {
            renumber(id);
        }
        for position in index.id_positions(original) {
            renumber(&mut copy.operands[position]);
        }
        let mut words = Vec::new();
        copy.encode(&mut words).unwrap();
        all.push(words);
    }
    all
}

#[test]
fn additions_go_to_their_sections_and_unknown_instructions_survive() {
    let text = r#"
        OpCapability Shader
        +OpCapability Int64
        +OpExtension "SPV_four"
        OpMemoryModel Logical GLSL450
        -OpEntryPoint GLCompute %main "main"
        +OpEntryPoint GLCompute %main "main" %input
        OpName %zero "zero"
        +OpDecorate %input Location 3
        OpNop
        %void = OpTypeVoid
        %signature = OpTypeFunction %void
        %uint = OpTypeInt 32 0
        %zero = OpConstant %uint 0
        %to_private = OpTypePointer Private %uint
        %private = OpVariable %to_private Private
        +%one = OpConstant %uint 1
        +%to_input = OpTypePointer Input %uint
        +%input = OpVariable %to_input Input
        %main = OpFunction %void None %signature
        %start = OpLabel
        %value = OpSNegate %uint %zero
        -OpStore %private %value
        +%sum = OpIAdd %uint %value %one
        +OpStore %private %sum
        +OpStore %private %zero
        OpReturn
        OpFunctionEnd"#;
    assert_edit(text, |editor| {
        let index = editor.index;
        let store = index
            .instructions()
            .iter()
            .find(|it| it.is(Op::Store))
            .unwrap();
        editor.move_before(store);
        let uint = editor.uint_type();
        let sum = editor.emit_with_constant(Op::IAdd, uint, store.operands[1], 1);
        editor.edit(store).operands[1] = sum;
        editor.move_after(store);
        let zero = editor.uint(0);
        assert_eq!(zero, id_named(index, "zero"));
        editor.emit_store(store.operands[0], zero);
        let input = editor.variable(StorageClass::Input, uint, None);
        for _ in 0..2 {
            editor.list_in_interfaces(input, StorageClass::Input);
            editor.decorate(input, Decoration::Location, &[3]);
            editor.require_extension("SPV_four");
            editor.require_capability(Capability::Int64);
            editor.require_capability(Capability::Shader);
        }
    });
}

const LIBRARY: &str = r#"
    -OpEntryPoint GLCompute %other "other"
    OpEntryPoint GLCompute %main "main"
    -OpExecutionMode %other LocalSize 2 1 1
    OpExecutionMode %main LocalSize 1 1 1
    -OpName %other "other"
    OpName %main "main"
    -OpDecorate %local RelaxedPrecision
    %group = OpDecorationGroup
    -OpGroupDecorate %group %local %helper
    +OpGroupDecorate %group %helper
    OpNop
    %void = OpTypeVoid
    %signature = OpTypeFunction %void
    %uint = OpTypeInt 32 0
    -%other = OpFunction %void None %signature
    -%a = OpLabel
    -%local = OpUndef %uint
    -OpReturn
    -OpFunctionEnd
    %main = OpFunction %void None %signature
    %b = OpLabel
    %call = OpFunctionCall %void %helper
    OpReturn
    OpFunctionEnd
    %helper = OpFunction %void None %signature
    %c = OpLabel
    %value = OpSNegate %uint %value
    OpReturn
    OpFunctionEnd"#;

#[test]
fn an_entry_point_goes_with_its_modes_functions_and_annotations() {
    assert_edit(LIBRARY, |editor| {
        editor.keep_only_entry(editor.index.entry(Stage::Compute, "main").unwrap());
    });
}

#[test]
fn whatever_can_be_indexed_is_written_back_as_it_was() {
    let mut written = 0;
    for words in damaged_copies(&assemble(&version_of(LIBRARY, '-', '+'))).step_by(7) {
        let Ok(index) = Index::of(&words) else {
            continue;
        };
        let mut editor = Editor::new(&index);
        assert_eq!(editor.finish().unwrap().words, words);
        for entry in index.entries() {
            editor.keep_only_entry(entry);
        }
        editor.require_capability(Capability::Int64);
        editor.variable(StorageClass::Input, 1, None);
        editor.finish().unwrap();
        written += 1;
    }
    assert!(written > 0);
}

#[test]
fn what_spirv_cannot_encode_is_an_error() {
    let mut words = assemble("OpCapability Shader");
    let index = Index::of(&words).unwrap();
    let mut editor = Editor::new(&index);
    editor.define(Op::TypeStruct, None, vec![1; 65_534]);
    let too_long = "an instruction of 65536 words is too long for SPIR-V";
    assert_eq!(editor.finish().unwrap_err(), too_long);

    words[3] = Id::MAX - 1;
    let index = Index::of(&words).unwrap();
    let mut editor = Editor::new(&index);
    editor.uint(1);
    assert_eq!(editor.finish().unwrap_err(), "the module has no ids left");
}
