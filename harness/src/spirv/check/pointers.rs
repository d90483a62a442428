//! Inputs and outputs have no address. A pointer to one is only loaded, stored through (an output),
//! indexed, copied, or given to an instruction that is made for it.

use super::{Finding, show_direction, show_id};
use crate::spirv::{Id, Index, Instruction};
use hlslc::builtins::Direction;
use rspirv::spirv::{BuiltIn, Op, StorageClass};

const RULE: &str = "inputs and outputs have no address, \
    so it may only be loaded, stored through, indexed or copied";

/// A pointer into an input or an output.
#[derive(Clone, Copy)]
pub(super) struct InterfacePointer<'a> {
    /// The variable or parameter that the pointer comes from.
    pub root: Id,
    pub direction: Direction,
    pub indices: &'a [Id],
}

impl<'a> InterfacePointer<'a> {
    pub fn of(index: &'a Index, id: Id) -> Option<InterfacePointer<'a>> {
        let pointer = index.pointer(id)?;
        let direction = match index.pointer_type(pointer.root)?.class {
            StorageClass::Output => Direction::Out,
            StorageClass::Input => Direction::In,
            // Older OpenCL compilers put builtins in other storage classes.
            _ if index.builtin(pointer.root).is_some() => Direction::In,
            _ => return None,
        };
        Some(InterfacePointer {
            root: pointer.root,
            direction,
            indices: &pointer.indices,
        })
    }

    /// What the pointer points into, such as "the input builtin FragCoord".
    fn describe(self, index: &Index) -> String {
        let direction = show_direction(self.direction);
        let Some(number) = index.builtin(self.root) else {
            return format!("the {direction} {}", show_id(index, self.root));
        };
        match BuiltIn::from_u32(number) {
            Some(builtin) => format!("the {direction} builtin {builtin:?}"),
            None => format!("the {direction} builtin {number}"),
        }
    }
}

pub(super) fn check(index: &Index) -> Vec<Finding> {
    let mut findings = Vec::new();
    for global in index.globals() {
        check_instruction(index, global, "", &mut findings);
    }
    for function in index.functions() {
        let place = format!(" in function {}", show_id(index, function.id));
        for instruction in function.instructions {
            check_instruction(index, instruction, &place, &mut findings);
        }
    }
    findings
}

fn check_instruction(
    index: &Index,
    instruction: &Instruction,
    place: &str,
    findings: &mut Vec<Finding>,
) {
    if let Some((misuse, suspects)) = Misuse::by(index, instruction) {
        for pointer in suspects
            .iter()
            .filter_map(|&id| InterfacePointer::of(index, id))
        {
            let action = misuse.describe(&format!("a pointer to {}", pointer.describe(index)));
            findings.push(Finding::about(
                instruction,
                &format!("{action}{place}: {RULE}"),
            ));
        }
    }
    if let Some(written) = instruction.written_pointer()
        && let Some(pointer) = InterfacePointer::of(index, written)
        && pointer.direction == Direction::In
    {
        let action = format!("writes to {}{place}", pointer.describe(index));
        findings.push(Finding::about(instruction, &action));
    }
}

/// Something that needs a pointer to be an address.
#[derive(Clone, Copy)]
enum Misuse {
    Cast,
    ConvertToInteger,
    Arithmetic,
    Compare,
    Select,
    Pass,
    Return,
    Store,
    StoreInComposite,
}

impl Misuse {
    /// What the instruction does, and the operands to which it does that.
    fn by<'a>(index: &Index, instruction: &'a Instruction) -> Option<(Misuse, &'a [Id])> {
        let (op, operands) = match (instruction.op()?, &instruction.operands[..]) {
            (Op::SpecConstantOp, [op, rest @ ..]) => (Op::from_u32(*op)?, rest),
            other => other,
        };
        let first = operands.get(..1)?;
        Some(match op {
            Op::Bitcast
            | Op::PtrCastToGeneric
            | Op::GenericCastToPtr
            | Op::GenericCastToPtrExplicit => (Misuse::Cast, first),
            Op::ConvertPtrToU => (Misuse::ConvertToInteger, operands),
            // LLVM indexes by stepping zero elements first.
            Op::PtrAccessChain | Op::InBoundsPtrAccessChain
                if index.constant(*operands.get(1)?) != Some(0) =>
            {
                (Misuse::Arithmetic, first)
            }
            Op::PtrDiff => (Misuse::Arithmetic, operands),
            Op::PtrEqual | Op::PtrNotEqual => (Misuse::Compare, operands),
            Op::Select | Op::Phi => (Misuse::Select, operands),
            Op::FunctionCall => (Misuse::Pass, operands),
            Op::ReturnValue => (Misuse::Return, operands),
            // The second operand is the stored value, or the variable's initialiser.
            Op::Store | Op::Variable => (Misuse::Store, operands.get(1..2)?),
            Op::CompositeInsert => (Misuse::StoreInComposite, first),
            Op::CompositeConstruct | Op::ConstantComposite | Op::SpecConstantComposite => {
                (Misuse::StoreInComposite, operands)
            }
            _ => return None,
        })
    }

    fn describe(self, pointer: &str) -> String {
        match self {
            Misuse::Cast => format!("casts {pointer}"),
            Misuse::ConvertToInteger => format!("converts {pointer} to an integer"),
            Misuse::Arithmetic => format!("does arithmetic on {pointer}"),
            Misuse::Compare => format!("compares {pointer}"),
            Misuse::Select => format!("selects {pointer}"),
            Misuse::Pass => format!("passes {pointer} to a call"),
            Misuse::Return => format!("returns {pointer}"),
            Misuse::Store => format!("stores {pointer}"),
            Misuse::StoreInComposite => format!("stores {pointer} in a composite"),
        }
    }
}
