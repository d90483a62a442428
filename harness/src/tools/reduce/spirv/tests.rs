use super::*;
use crate::compile::{Compiler, Route, Validator};
use crate::model::device::DeviceInfo;
use crate::model::source::{Code, Source};
use hlslc::builtins::Stage;
use rspirv::spirv::Op;

/// Keeps every valid edit that leaves an `OpBitReverse` whose result is stored.
#[test]
fn calls_loops_branches_and_members_all_go() {
    let text = "#version 450
        layout(binding = 0) buffer Data { vec4 unused; uint items[]; };
        uint deep(uint value, uint spare) { return bitfieldReverse(value + 1); }
        void main() {
            uint sum = 0;
            for (uint i = 0; i < items[0]; i++) {
                if (i > 2) { sum += deep(items[i], i); } else { sum ^= 5; }
            }
            items[1] = sum;
        }";
    let source = Source {
        stage: Some(Stage::Compute),
        ..Source::new("a.glsl".into(), Code::Glsl(text.into()))
    };
    let mut module = Compiler::new(Route::Shaderc).compile(&source).unwrap();
    let validator =
        Validator::find(&DeviceInfo::default()).expect("scripts/test installs spirv-val");
    let is_kept = |module: &Module| {
        let index = Index::of(&module.words).unwrap();
        let reversed = code(&index)
            .find(|it| it.is(Op::BitReverse))
            .and_then(|it| it.result);
        let is_used = |id| {
            code(&index)
                .flat_map(|it| index.used_ids(it))
                .any(|used| Some(used) == id)
        };
        let mut calls = code(&index).filter(|it| it.is(Op::FunctionCall));
        reversed.is_some_and(|id| !tidy::dead(&index).contains(&id))
            && calls.all(|call| is_used(call.result))
            && validator.validate(module).is_ok()
    };
    while let Some(smaller) = {
        let index = Index::of(&module.words).unwrap();
        let edits = TACTICS.iter().flat_map(|tactic| (tactic.edits)(&index));
        let edits: Vec<_> = edits.collect();
        edits
            .chunks(1)
            .find_map(|edit| apply(&index, edit).next().filter(is_kept))
    } {
        module = smaller;
    }
    let index = Index::of(&module.words).unwrap();
    let blocks = index.functions().flat_map(|it| it.blocks()).count();
    assert!(
        blocks == 1 && index.instructions().len() <= 25,
        "{}",
        module.disassembly()
    );
}
