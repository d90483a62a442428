//! What one try of a case leaves.

use crate::model::case::Mismatch;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::Source;

/// The outcome, and what was made on the way to it.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub sources: Vec<Source>,
    /// A module for each source, up to the first that did not compile.
    pub modules: Vec<Module>,
    pub plan: Option<Plan>,
    pub readback: Option<Readback>,
    pub mismatches: Vec<Mismatch>,
}

impl Attempt {
    pub fn new(outcome: Outcome) -> Attempt {
        Attempt {
            outcome,
            sources: Vec::new(),
            modules: Vec::new(),
            plan: None,
            readback: None,
            mismatches: Vec::new(),
        }
    }

    /// An attempt that is ready to run. Until it does its outcome is an error, so that it cannot
    /// be taken for a pass.
    pub fn planned(plan: Plan) -> Attempt {
        Attempt {
            plan: Some(plan),
            ..Attempt::new(Outcome::new(Kind::HarnessError, ""))
        }
    }

    pub fn module_hashes(&self) -> Vec<String> {
        self.modules.iter().map(Module::hash).collect()
    }
}
