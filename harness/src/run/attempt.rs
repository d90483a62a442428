//! What one try of a case leaves.

use crate::model::case::Mismatch;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Module, Plan, Readback};
use crate::model::source::Source;
use std::collections::BTreeSet;

/// The outcome, and what was made on the way to it.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub sources: Vec<Source>,
    /// A module for each source, up to the first that did not compile.
    pub modules: Vec<Module>,
    /// The index of the source that gave no valid module, if one did not.
    pub refused_source: Option<usize>,
    pub plan: Option<Plan>,
    /// The feature whose guarantee the modules ask for, and that the plan does without.
    pub lacking_guarantee: Option<&'static str>,
    pub readback: Option<Readback>,
    pub mismatches: Vec<Mismatch>,
}

impl Attempt {
    pub fn new(outcome: Outcome) -> Attempt {
        Attempt {
            outcome,
            sources: Vec::new(),
            modules: Vec::new(),
            refused_source: None,
            plan: None,
            lacking_guarantee: None,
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

    /// The attempt as it was prepared, to be run again or elsewhere.
    pub fn before_its_run(&self) -> Attempt {
        Attempt {
            readback: None,
            mismatches: Vec::new(),
            ..self.clone()
        }
    }

    /// Whether the reference device warns of something that it let pass.
    pub fn has_warnings(&self) -> bool {
        self.readback
            .as_ref()
            .is_some_and(|it| !it.remarks.warnings.is_empty())
    }

    /// For each source, the stages that use it, such as `vertex, pixel`.
    pub fn stages(&self) -> Vec<String> {
        let passes = || self.plan.iter().flat_map(|plan| &plan.passes);
        let of_source = |(index, source): (usize, &Source)| {
            let shaders = passes().flat_map(|pass| &pass.shaders);
            let planned = shaders.filter(|it| it.module == index).map(|it| it.stage);
            let stages: BTreeSet<_> = planned.chain(source.stage).collect();
            Vec::from_iter(stages.into_iter().map(|stage| stage.name())).join(", ")
        };
        self.sources.iter().enumerate().map(of_source).collect()
    }

    pub fn module_hashes(&self) -> Vec<String> {
        self.modules.iter().map(Module::hash).collect()
    }
}
