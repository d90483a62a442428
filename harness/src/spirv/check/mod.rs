//! Rules about builtins, for a module from any compiler: those that validators miss, and those on pointers that only
//! logical addressing would otherwise enforce.
//!
//! `run` fails a case for a finding, so each rule refuses only what is certainly wrong. A builtin, stage or instruction
//! that is not known is accepted.

mod builtins;
mod index;
mod pointers;
#[cfg(test)]
mod tests;

use index::Index;

/// One broken rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Finding {
    /// Where the instruction starts, in bytes.
    pub offset: usize,
    pub message: String,
}

impl std::fmt::Display for Finding {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} (at byte {:#x})", self.message, self.offset)
    }
}

/// The rules that `words` breaks, in the module's order. The error says why it cannot be read.
pub fn check(words: &[u32]) -> Result<Vec<Finding>, String> {
    let module = Index::of(words)?;
    let mut findings = pointers::check(&module);
    findings.extend(builtins::check(&module));
    findings.sort();
    findings.dedup();
    Ok(findings)
}
