//! What rspirv's grammar says of an instruction's words: which are its result, and which are ids.

use super::instruction::{Instruction, read_string};
use rspirv::grammar::{INSTRUCTION_TABLE, LogicalOperand, OperandKind, OperandQuantifier};
use rspirv::spirv::{MemoryAccess, Op};
use std::sync::LazyLock;

/// The form of the instructions of one opcode. The default, with no operands, is an unknown one's.
#[derive(Clone, Copy, Default)]
pub(super) struct Form {
    pub has_result_type: bool,
    pub has_result: bool,
    /// The words that must follow the first, the result and its type included.
    pub least_words: usize,
    /// The operands after the result.
    operands: &'static [LogicalOperand],
}

/// The forms by opcode. rspirv's own look-up scans its whole table.
static FORMS: LazyLock<Vec<Form>> = LazyLock::new(|| {
    let mut forms = Vec::new();
    for row in INSTRUCTION_TABLE.iter() {
        let opcode = row.opcode as usize;
        forms.resize(forms.len().max(opcode + 1), Form::default());
        forms[opcode] = Form::of(row.operands);
    }
    forms
});

impl Form {
    fn of(operands: &'static [LogicalOperand]) -> Form {
        let has = |kind| operands.iter().any(|operand| operand.kind == kind);
        let has_result_type = has(OperandKind::IdResultType);
        let has_result = has(OperandKind::IdResult);
        let is_required = |operand: &&LogicalOperand| operand.quantifier == OperandQuantifier::One;
        Form {
            has_result_type,
            has_result,
            least_words: operands.iter().filter(is_required).count(),
            operands: &operands[usize::from(has_result_type) + usize::from(has_result)..],
        }
    }
}

pub(super) fn form(opcode: u16) -> Form {
    FORMS.get(usize::from(opcode)).copied().unwrap_or_default()
}

/// The positions of the ids among an instruction's operands. A word that the grammar does not
/// describe counts as an id, since it may be one. Each case of an `OpSwitch` takes `case_words`.
pub(super) fn id_positions(instruction: &Instruction, case_words: usize) -> Vec<usize> {
    let words = &instruction.operands[..];
    // An `OpSpecConstantOp` holds another opcode, and then the operands of that one.
    let (opcode, mut position) = if instruction.is(Op::SpecConstantOp) {
        (words[0] as u16, 1)
    } else {
        (instruction.opcode, 0)
    };
    let mut positions = Vec::new();
    for operand in form(opcode).operands {
        while position < words.len() {
            let taken = OperandWords::of(instruction, operand.kind, &words[position..], case_words);
            let first_id = position + taken.literals_before;
            positions.extend(first_id..first_id + taken.ids);
            position = first_id + taken.ids + taken.literals_after;
            if operand.quantifier != OperandQuantifier::ZeroOrMore {
                break;
            }
        }
    }
    positions.extend(position..words.len());
    positions.retain(|&position| position < words.len());
    positions
}

/// How many words of each sort one operand takes, with its parameters.
struct OperandWords {
    literals_before: usize,
    ids: usize,
    literals_after: usize,
}

impl OperandWords {
    /// `words` start at the operand, and run to the end of the instruction.
    fn of(
        instruction: &Instruction,
        kind: OperandKind,
        words: &[u32],
        case_words: usize,
    ) -> OperandWords {
        use OperandKind as Kind;
        let has_id_parameters = matches!(
            instruction.op(),
            Some(Op::DecorateId | Op::MemberDecorateIdEXT | Op::ExecutionModeId)
        );
        let (literals_before, ids, literals_after) = match kind {
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => (0, 1, 0),
            Kind::PairIdRefIdRef => (0, 2, 0),
            Kind::PairIdRefLiteralInteger => (0, 1, 1),
            Kind::PairLiteralIntegerIdRef => (case_words, 1, 0),
            Kind::LiteralString => (words.len() - read_string(words).1.len(), 0, 0),
            Kind::ImageOperands | Kind::TensorOperands | Kind::TensorAddressingOperands => {
                (1, words.len() - 1, 0)
            }
            Kind::Decoration | Kind::ExecutionMode if has_id_parameters => (1, words.len() - 1, 0),
            Kind::Decoration
            | Kind::ExecutionMode
            | Kind::LoopControl
            | Kind::LiteralContextDependentNumber => (words.len(), 0, 0),
            Kind::MemoryAccess => {
                let flags = MemoryAccess::from_bits_retain(words[0]);
                let with_an_id = MemoryAccess::MAKE_POINTER_AVAILABLE
                    | MemoryAccess::MAKE_POINTER_VISIBLE
                    | MemoryAccess::ALIAS_SCOPE_INTEL_MASK
                    | MemoryAccess::NO_ALIAS_INTEL_MASK;
                let alignments = usize::from(flags.contains(MemoryAccess::ALIGNED));
                (1 + alignments, (flags & with_an_id).iter().count(), 0)
            }
            _ => (1, 0, 0),
        };
        OperandWords {
            literals_before,
            ids,
            literals_after,
        }
    }
}
