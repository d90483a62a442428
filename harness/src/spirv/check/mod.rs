//! Rules about builtins, for a module from any compiler: those that validators miss, and those on
//! pointers that only logical addressing would otherwise enforce.
//!
//! `run` fails a case for a finding, so each rule refuses only what is certainly wrong. A builtin,
//! stage or instruction that is not known is accepted.

mod builtins;
mod pointers;
mod shapes;
#[cfg(test)]
mod tests;

use super::index::TRUNCATED;
use super::{Id, Index, Instruction};
use hlslc::builtins::Direction;

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Where the instruction starts, in bytes.
    pub offset: usize,
    pub message: String,
}

impl Finding {
    fn at(instruction: &Instruction, message: String) -> Finding {
        Finding {
            offset: instruction.offset * size_of::<u32>(),
            message,
        }
    }

    /// A finding whose message starts with the instruction, such as `%7 = OpBitcast`.
    fn about(instruction: &Instruction, what_it_does: &str) -> Finding {
        let result = instruction.result.map(|id| format!("%{id} = "));
        let op = instruction.op().map(|op| format!("Op{op:?} "));
        let subject = result.unwrap_or_default() + &op.unwrap_or_default();
        Finding::at(instruction, subject + what_it_does)
    }
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} (at byte {:#x})", self.message, self.offset)
    }
}

/// The rules that `words` breaks, in the module's order. The error says why it cannot be read.
pub fn check(words: &[u32]) -> Result<Vec<Finding>, String> {
    let index = Index::of(words)?;
    // A module that is cut before its entry points would otherwise pass.
    if index.functions().next().is_none() {
        return Err(TRUNCATED.into());
    }
    let mut findings = pointers::check(&index);
    findings.extend(builtins::check(&index));
    findings.sort();
    findings.dedup();
    Ok(findings)
}

/// An id as a message shows it, such as `%12 (position)`.
fn show_id(index: &Index, id: Id) -> String {
    match index.name(id) {
        Some(name) => format!("%{id} ({})", name.escape_debug()),
        None => format!("%{id}"),
    }
}

fn show_direction(direction: Direction) -> &'static str {
    match direction {
        Direction::In => "input",
        Direction::Out => "output",
    }
}
