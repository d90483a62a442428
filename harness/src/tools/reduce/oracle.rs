//! Decides whether a smaller case still shows the failure.
//!
//! The golden is of no use once the shader changes. So the right answer comes from a *witness*: a
//! compiler and a device with which the case passed. But an edit can also make a shader undefined,
//! and then any two results may differ and blame no one. So the witness's result counts only while
//! the probes of [`crate::tools::lab`] find nothing that the case did not have at first.
//!
//! For example, the *suspect* compiles `*` as `+`. With `In[0]` holding 5, it stores 8 in `Out[0]`,
//! where the witness stores 15:
//!
//! ```hlsl
//! uint factor;
//! factor = 3;
//! uint value = In[0] + In[1] - In[1];
//! Out[0] = value * factor;
//! Out[1] = 7;
//! ```
//!
//! | Edit | Witness's `Out[0]` | Suspect's | The edit is |
//! |---|---|---|---|
//! | Delete `Out[1] = 7;` | 15 | 8 | Kept |
//! | Replace `value` with `1` | 3 | 4 | Kept: the values are new, but the same word is wrong |
//! | Delete `* factor` | 5 | 5 | Refused: the failure is gone |
//! | Delete `factor = 3;` | Anything | Anything | Refused: it depends on how `factor` is filled |
//! | Delete `uint factor;` | None | None | Refused: the witness cannot compile it |

use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::formats::reduced::{Candidate, Frozen, Proof};
use crate::judge::outputs::{Difference, Outputs, differences, initial_outputs, outputs};
use crate::model::case;
use crate::model::exit::CouldNotTest;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Module, Plan};
use crate::model::source::Source;
use crate::run::Device;
use crate::support::files;
use crate::tools::lab::{self, Fill, Hazard, Lab};
use crate::tools::triage::{Survey, Trial, interface};
use anyhow::bail;
use hlslc::builtins::Direction;
use rspirv::spirv::BuiltIn;
use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};

/// Runs that tell a steady failure from a flaky one.
const REPEATS: usize = 5;
/// Runs of a flaky suspect, before a candidate is taken not to fail.
const FLAKY_TRIES: usize = 12;

/// A compiler on a device.
struct Party<'a> {
    name: String,
    device: &'a Device,
    compiler: &'a Compiler,
    /// The modules so far, by the hash of their source. The shaders that an edit leaves alone are
    /// compiled once.
    modules: RefCell<HashMap<String, Module>>,
}

impl Party<'_> {
    fn plan(&self, candidate: &Candidate) -> Result<Plan, Outcome> {
        let compile = |source: &Source| {
            let Source {
                stage,
                flags,
                optimisations,
                ..
            } = source;
            let how = format!("{stage:?} {flags:?} {optimisations:?}");
            let key = files::hash([source.code.bytes(), how.into_bytes()]);
            if let Some(module) = self.modules.borrow().get(&key) {
                return Ok(module.clone());
            }
            let module = self.compiler.compile(source)?;
            self.device.validate(&module)?;
            self.modules.borrow_mut().insert(key, module.clone());
            Ok(module)
        };
        if self.modules.borrow().len() > 1000 {
            self.modules.borrow_mut().clear();
        }
        let modules = candidate
            .sources
            .iter()
            .map(compile)
            .collect::<Result<_, Outcome>>()?;
        candidate
            .frozen
            .thaw(modules)
            .map_err(|why| Outcome::new(Kind::Interface, why))
    }

    fn run(&self, plan: &Plan) -> Result<Outputs, Outcome> {
        Ok(outputs(plan, &self.device.run(plan, Isolation::Once)?))
    }
}

/// How the suspect has failed again.
enum Recurrence {
    /// It read back these outputs, which are wrong in a word that was wrong at first.
    WrongValues(Outputs),
    /// It read back nothing, for the same reason as at first: a crash, say.
    SameError,
}

pub(super) struct Oracle<'a> {
    suspect: Party<'a>,
    witness: Party<'a>,
    /// The compiler whose modules the probes instrument, on the witness's device. It does not
    /// optimise, since that may remove the very behaviour that the probes look for.
    prober: Option<Party<'a>>,
    /// How the suspect failed at first.
    failure: Outcome,
    /// How often the suspect runs a candidate that does not fail.
    tries: usize,
    /// The words that were wrong at first. No others count.
    wrong: BTreeSet<(String, usize)>,
    /// The first failure was smaller than unspecified precision, so such differences count.
    is_exact: bool,
    /// The hazards that the case had at first, or `None` where the probes cannot run.
    allowed: Option<BTreeSet<Hazard>>,
    /// The outputs that the fixed stages read, of those that the case wrote at first.
    needed_outputs: BTreeSet<case::Cell>,
    /// How many words the best candidate writes.
    written: usize,
}

impl std::fmt::Display for Oracle<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "Suspect: {}, with {}\nWitness: {}",
            self.suspect.name,
            self.failure.kind.name(),
            self.witness.name
        )?;
        if self.prober.is_none() && !self.witness.compiler.is_unoptimised() {
            f.write_str(
                "\nWarning: no unoptimised route passes, and an optimiser may hide \
                 undefined behaviour from the probes.",
            )?;
        }
        match &self.allowed {
            None => f.write_str(
                "\nWarning: the probes for undefined behaviour cannot run on this case.",
            ),
            Some(hazards) => hazards.iter().try_for_each(|it| {
                write!(f, "\nWarning: the case already has {it}, which may stay.")
            }),
        }
    }
}

impl<'a> Oracle<'a> {
    /// Finds the suspect and a witness. Also returns the unreduced case, and the proof that it
    /// fails.
    pub fn establish(lab: &'a Lab) -> anyhow::Result<(Oracle<'a>, Candidate, Proof)> {
        let survey = Survey::measure(lab, REPEATS);
        let stop = |why: &str| CouldNotTest(format!("{why}\n{}", survey.table()));
        let failure = survey
            .failure()
            .ok_or_else(|| stop("the case does not fail, so there is nothing to reduce"))?;
        let compiler = |trial: &Trial| &lab.routes[trial.route];
        let has_same_source = |trial: &&Trial| {
            trial.passes() && compiler(trial).language() == compiler(failure).language()
        };
        // Where the suspect passes on another device, the witness is one that differs from it in
        // the device alone.
        let preference = |trial: &&Trial| {
            (
                trial.route != failure.route,
                !compiler(trial).is_unoptimised(),
                compiler(trial).route != Route::Hlslc,
            )
        };
        let witness = survey
            .trials
            .iter()
            .filter(has_same_source)
            .min_by_key(preference)
            .ok_or_else(|| {
                stop(
                    "no other device or compiler passes with this source, so none can witness: add \
                one with --driver or --compiler",
                )
            })?;
        let plan = witness.attempt.plan.as_ref().expect("it passed");

        let party = |trial: &Trial| Party {
            name: survey.describe(trial),
            device: &lab.devices[trial.device],
            compiler: &lab.routes[trial.route],
            modules: RefCell::default(),
        };
        let candidate = Candidate {
            sources: witness.attempt.sources.clone(),
            frozen: Frozen::of(plan),
        };
        let is_prober =
            |trial: &&Trial| trial.device == witness.device && compiler(trial).is_unoptimised();
        let prober = survey
            .trials
            .iter()
            .filter(has_same_source)
            .find(is_prober)
            .filter(|trial| trial.route != witness.route);
        let (device, probed) = (
            &lab.devices[witness.device],
            prober
                .and_then(|trial| trial.attempt.plan.as_ref())
                .unwrap_or(plan),
        );
        let allowed = lab::undefined_behaviour(device, probed, |it| {
            lab.case.judge(probed, it, device.info()).is_empty()
        })
        .ok();
        let results = |trial: &Trial| {
            Some(outputs(
                trial.attempt.plan.as_ref()?,
                trial.attempt.readback.as_ref()?,
            ))
        };
        let wrong = results(witness)
            .zip(results(failure))
            .map(|(a, b)| differences(plan, &a, &b))
            .unwrap_or_default();
        let is_exact =
            failure.kind() == Kind::Mismatch && wrong.iter().all(|word| word.may_be_precision);
        let mut oracle = Oracle {
            suspect: party(failure),
            witness: party(witness),
            prober: prober.map(party),
            failure: failure.attempt.outcome.clone(),
            tries: if failure.is_flaky() { FLAKY_TRIES } else { 1 },
            wrong: wrong
                .into_iter()
                .filter(|it| is_exact || !it.may_be_precision)
                .map(|it| (it.name, it.offset))
                .collect(),
            is_exact,
            allowed,
            needed_outputs: interface::builtins(&plan.modules)
                .into_iter()
                .filter(is_needed_output)
                .collect(),
            written: 0,
        };
        let proof = oracle.judge(&candidate, true)?;
        Ok((
            oracle,
            candidate,
            proof.ok_or_else(|| {
                stop("the failure does not show again beside the witness's results")
            })?,
        ))
    }

    /// Gives a proof for a candidate that is to be kept. Unless it `may_write_less`, it must write
    /// more than half as many words as the best one, or else its invocations may now share a place.
    pub fn judge(
        &mut self,
        candidate: &Candidate,
        may_write_less: bool,
    ) -> anyhow::Result<Option<Proof>> {
        let verdict = self.examine(candidate, may_write_less);
        if let Some(why) = self.suspect.device.executor.wedged().or(self
            .witness
            .device
            .executor
            .wedged())
        {
            bail!(CouldNotTest(format!("the device no longer works: {why}")));
        }
        Ok(verdict)
    }

    fn examine(&mut self, candidate: &Candidate, may_write_less: bool) -> Option<Proof> {
        let plan = self.witness.plan(candidate).ok()?;
        if !self
            .needed_outputs
            .is_subset(&interface::builtins(&plan.modules))
        {
            return None;
        }
        let unoptimised = self
            .prober
            .as_ref()
            .map(|prober| prober.plan(candidate))
            .transpose()
            .ok()?;
        // The probed run comes first, since it ends a loop that would hang the others.
        let probed = |fill| match &self.allowed {
            Some(allowed) if !allowed.contains(&Hazard::EndlessLoop) => {
                let (readback, hazards) = lab::probe(
                    self.witness.device,
                    unoptimised.as_ref().unwrap_or(&plan),
                    fill,
                )
                .ok()?;
                hazards
                    .is_subset(allowed)
                    .then(|| outputs(&plan, &readback))
            }
            _ => self.witness.run(&plan).ok(),
        };
        let with_zeros = probed(Fill::Zeros)?;
        let written = differences(&plan, &with_zeros, &initial_outputs(&plan));
        if !may_write_less && written.len() * 2 <= self.written && self.written > 0 {
            return None;
        }
        let recurrence =
            (0..self.tries).find_map(|_| self.failing_run(candidate, &plan, &with_zeros))?;

        let right = self.witness.run(&plan).ok()?;
        let agrees = |other: &Outputs| {
            differences(&plan, &right, other)
                .iter()
                .all(|word| word.may_be_precision)
        };
        let may_read_garbage = self
            .allowed
            .as_ref()
            .is_none_or(|allowed| allowed.contains(&Hazard::Uninitialised));
        if !may_read_garbage {
            let with_garbage = probed(Fill::Garbage)?;
            if with_garbage != with_zeros || !agrees(&with_zeros) {
                return None;
            }
        }
        let written_count = written.len();
        let words = match recurrence {
            Recurrence::WrongValues(actual) => {
                let wrong = self.wrong_words(&plan, &right, &actual);
                if wrong.is_empty() {
                    return None;
                }
                wrong
            }
            Recurrence::SameError => written,
        };
        self.written = written_count;
        Some(Proof {
            words,
            is_exact: self.is_exact,
        })
    }

    /// Runs the suspect once. `None` unless it fails as it did at first.
    fn failing_run(
        &self,
        candidate: &Candidate,
        plan: &Plan,
        right: &Outputs,
    ) -> Option<Recurrence> {
        match self
            .suspect
            .plan(candidate)
            .and_then(|plan| self.suspect.run(&plan))
        {
            Ok(actual) => (!self.wrong_words(plan, right, &actual).is_empty())
                .then_some(Recurrence::WrongValues(actual)),
            Err(outcome) => {
                (outcome.signature() == self.failure.signature()).then_some(Recurrence::SameError)
            }
        }
    }

    fn wrong_words(&self, plan: &Plan, right: &Outputs, actual: &Outputs) -> Vec<Difference> {
        let counts = |word: &Difference| {
            (self.is_exact || !word.may_be_precision)
                && self.wrong.contains(&(word.name.clone(), word.offset))
        };
        differences(plan, right, actual)
            .into_iter()
            .filter(counts)
            .collect()
    }
}

/// Left unwritten, these outputs have no default, and the probes cannot see that where nothing is
/// drawn either way.
fn is_needed_output(cell: &case::Cell) -> bool {
    use BuiltIn::*;
    let is_needed = matches!(
        BuiltIn::from_u32(cell.builtin),
        Some(
            Position
                | PointSize
                | TessLevelOuter
                | TessLevelInner
                | PrimitivePointIndicesEXT
                | PrimitiveLineIndicesEXT
                | PrimitiveTriangleIndicesEXT
        )
    );
    is_needed && cell.direction == Direction::Out
}
