//! A compiler, as it makes plans of a reduction's candidates.

use crate::compile::Compiler;
use crate::formats::reduced::Candidate;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Module, Plan};
use crate::model::source::Source;
use crate::support::files;
use std::cell::RefCell;
use std::collections::HashMap;

const MOST_KEPT_MODULES: usize = 1000;

pub(super) struct Party {
    pub compiler: Compiler,
    /// By the hash of their source, so that the shaders that an edit leaves alone compile once.
    modules: RefCell<HashMap<String, Module>>,
}

impl Party {
    pub fn new(compiler: Compiler) -> Party {
        Party {
            compiler,
            modules: RefCell::default(),
        }
    }

    pub fn modules(&self, candidate: &Candidate) -> Result<Vec<Module>, Outcome> {
        let mut known = self.modules.borrow_mut();
        if known.len() > MOST_KEPT_MODULES {
            known.clear();
        }
        let mut compile = |source: &Source| {
            let how = format!(
                "{:?} {:?} {:?}",
                source.stage, source.flags, source.optimisations
            );
            let key = files::hash([source.code.bytes(), how.into_bytes()]);
            if !known.contains_key(&key) {
                known.insert(key.clone(), self.compiler.compile(source)?);
            }
            Ok(known[&key].clone())
        };
        candidate.sources.iter().map(&mut compile).collect()
    }

    /// The modules are not validated yet.
    pub fn plan(&self, candidate: &Candidate) -> Result<Plan, Outcome> {
        let plan = candidate.frozen.thaw(self.modules(candidate)?);
        plan.map_err(|why| Outcome::new(Kind::Interface, why))
    }
}
