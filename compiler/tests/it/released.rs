//! What users stored with a released `hlslc` still opens, and means the same.
//!
//! The files in `tests/released` were written by version 0.1.0: the `.ir` files by `--emit ir`, and
//! `opcodes.json` by its build. Never regenerate them. If a test here fails, undo the change, or
//! give the text a new version and keep reading version 1.

use super::*;
use rspirv::spirv::Op;

#[test]
fn released_ir_prints_back_the_same() {
    for (path, ir) in files("released", ".ir") {
        assert_eq!(
            text("--from-ir --passes= --emit ir", &ir),
            ir,
            "{}",
            path.display()
        );
    }
}

#[test]
fn released_ir_compiles_to_a_valid_module() {
    for (path, ir) in files("released", ".ir") {
        println!("{}", path.display());
        compile("--from-ir", &ir);
    }
}

/// Two operators that swapped names would still print back the same.
#[test]
fn released_operators_keep_their_meaning() {
    use Op::*;
    let module = compile(
        "--from-ir --passes=",
        include_str!("../released/operators.ir"),
    );
    let module = rspirv::dr::load_bytes(module).unwrap();
    let mut opcodes = Vec::new();
    for instruction in &module.functions[0].blocks[0].instructions {
        let opcode = instruction.class.opcode;
        if !matches!(opcode, AccessChain | Load | Store | LogicalOr | Return) {
            opcodes.push(opcode);
        }
    }
    let arithmetic = [IAdd, ISub, IMul, UDiv, UMod];
    let bitwise = [
        ShiftLeftLogical,
        ShiftRightLogical,
        BitwiseAnd,
        BitwiseOr,
        BitwiseXor,
        Not,
    ];
    let comparisons = [
        IEqual,
        INotEqual,
        ULessThan,
        ULessThanEqual,
        UGreaterThan,
        UGreaterThanEqual,
    ];
    let others = [Select, ConvertUToF, FNegate, Bitcast];
    assert_eq!(
        opcodes,
        [&arithmetic[..], &bitwise, &comparisons, &others].concat()
    );
}

#[test]
fn ir_of_a_later_version_is_refused_by_name() {
    let later = include_str!("../released/operators.ir").replacen("hlslc_ir 1", "hlslc_ir 3", 1);
    assert!(errors("--from-ir", &later).contains("needs a later hlslc"));
}
