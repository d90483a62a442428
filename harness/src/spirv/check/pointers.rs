//! Inputs and outputs have no address. A pointer to one is only loaded, stored through (an output), indexed, copied, or
//! given to an instruction that is made for it.

use super::Finding;
use super::index::{Index, Pointer, finding};
use crate::spirv::words::{RawInstruction, within};
use rspirv::spirv::Op;

const RULE: &str = "inputs and outputs have no address, so it may only be loaded, stored through, indexed or copied";

pub(super) fn check(module: &Index) -> Vec<Finding> {
    let mut findings = Vec::new();
    let functions = module
        .functions
        .iter()
        .map(|(&id, body)| (format!(" in function {}", module.name(id)), body));
    for (place, body) in functions.chain([(String::new(), &module.globals)]) {
        for &instruction in body {
            let (verb, suspects) = misuse(module, instruction);
            for pointer in suspects.iter().filter_map(|id| module.pointers.get(id)) {
                let action =
                    verb.replace("{}", &format!("a pointer to {}", describe(module, pointer)));
                findings.push(finding(instruction, &format!("{action}{place}: {RULE}")));
            }
            if let Some(input) = written(instruction)
                .and_then(|id| module.pointers.get(&id))
                .filter(|it| !it.is_output)
            {
                findings.push(finding(
                    instruction,
                    &format!("writes to {}{place}", describe(module, input)),
                ));
            }
        }
    }
    findings
}

/// What the instruction does to the operands that must not be such pointers.
fn misuse<'a>(module: &Index, instruction: RawInstruction<'a>) -> (&'static str, &'a [u32]) {
    let after_result = instruction.operands.get(2..).unwrap_or_default();
    let (op, operands) = match (instruction.op, after_result) {
        (Op::Store, _) => {
            return (
                "stores {}",
                instruction.operands.get(1..2).unwrap_or_default(),
            );
        }
        (Op::ReturnValue, _) => return ("returns {}", instruction.operands),
        (Op::SpecConstantOp, [op, rest @ ..]) => (Op::from_u32(*op).unwrap_or(Op::Nop), rest),
        other => other,
    };
    let first = |count| operands.get(..count).unwrap_or_default();
    match (op, operands) {
        (
            Op::Bitcast
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::GenericCastToPtrExplicit,
            _,
        ) => ("casts {}", first(1)),
        (Op::ConvertPtrToU, _) => ("converts {} to an integer", operands),
        // LLVM indexes by stepping zero elements first.
        (Op::PtrAccessChain | Op::InBoundsPtrAccessChain, [_, step, ..])
            if module.constant(*step) != Some(0) =>
        {
            ("does arithmetic on {}", first(1))
        }
        (Op::PtrDiff, _) => ("does arithmetic on {}", operands),
        (Op::PtrEqual | Op::PtrNotEqual, _) => ("compares {}", operands),
        (Op::Select | Op::Phi, _) => ("selects {}", operands),
        (Op::FunctionCall, _) => ("passes {} to a call", operands),
        (Op::Variable, [_, initializer @ ..]) => ("stores {}", initializer),
        (Op::CompositeInsert, _) => ("stores {} in a composite", first(1)),
        (Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite, _) => {
            ("stores {} in a composite", operands)
        }
        _ => ("", &[]),
    }
}

/// The pointer through which the instruction writes.
pub(super) fn written(instruction: RawInstruction) -> Option<u32> {
    match instruction.op {
        Op::Store | Op::CopyMemory | Op::CopyMemorySized | Op::AtomicStore => {
            instruction.operands.first().copied()
        }
        op if within(op, Op::AtomicExchange, Op::AtomicXor) => instruction.operands.get(2).copied(),
        _ => None,
    }
}

fn describe(module: &Index, pointer: &Pointer) -> String {
    let direction = if pointer.is_output { "output" } else { "input" };
    match module.builtin_name(pointer.root) {
        Some(builtin) => format!("the {direction} builtin {builtin}"),
        None => format!("the {direction} {}", module.name(pointer.root)),
    }
}
