//! Decides whether a smaller case still shows the failure.
//!
//! The golden is of no use once the shader changes, so the reference gives the right answer. It
//! also refuses an edit that makes the shader undefined, after which any result would blame no one.
//! It runs the suspect's own module where a driver is at fault, and a *witness* compiler's where a
//! compiler is.
//!
//! For example, a driver computes `*` as `+`. With `In[0]` holding 5, it stores 8 in `Out[0]`:
//!
//! ```hlsl
//! uint factor;
//! factor = 3;
//! uint value = In[0] + In[1] - In[1];
//! Out[0] = value * factor;
//! Out[1] = 7;
//! ```
//!
//! | Edit | Reference's `Out[0]` | Driver's | The edit is |
//! |---|---|---|---|
//! | Delete `Out[1] = 7;` | 15 | 8 | Kept |
//! | Replace `value` with `1` | 3 | 4 | Kept: the values are new, but the same place is wrong |
//! | Delete `* factor` | 5 | 5 | Refused: the failure is gone |
//! | Delete `factor = 3;` | Poison | Not run | Refused: nothing is promised there |
//! | Delete `uint factor;` | None | Not run | Refused: it does not compile |

mod establish;

use super::party::Party;
use crate::compile::{Compiler, Route, Validator};
use crate::execute::Isolation;
use crate::formats::reduced::{Candidate, Frozen};
use crate::judge::allowed::{Allowed, Deviation, Expected, Promise};
use crate::judge::outputs::{differences, outputs};

use crate::model::exit::CouldNotTest;
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Certainty, Doubted, Plan, ReadResource, Readback};
use crate::model::source::Source;
use crate::model::values::Part;
use crate::run::Device;

use crate::tools::audit::Auditor;

use anyhow::bail;
use std::collections::BTreeSet;

const MOST_EXPECTED: usize = 16;

/// What knows the right answer.
enum Authority<'a> {
    Reference(Box<Auditor>),
    /// A device on which the case passed, where the reference lacks something.
    Device(&'a Device),
    /// A crash is wrong whatever the answer is.
    None,
}

pub(super) struct Oracle<'a> {
    description: String,
    suspect: Party,
    /// Where the suspect's modules run. `None` is the reference, which shows a compiler's fault.
    device: Option<&'a Device>,
    authority: Authority<'a>,
    /// The compiler whose modules the authority runs, if that is not the suspect.
    witness: Option<Party>,
    /// A compiler that does not optimise. The source itself stays well defined as long as its
    /// modules do.
    guard: Option<Party>,
    validator: Option<Validator>,
    /// How the suspect failed at first.
    failure: Outcome,
    /// How often the suspect runs a candidate that does not fail.
    tries: usize,
    /// The places that were wrong at first. No others count.
    wrong: Option<BTreeSet<(ReadResource, usize)>>,
    /// Whether any value of a resource that was wrong counts too.
    may_move: bool,
    /// The least firm kind of value that counts as wrong.
    promise: Promise,
    may_warn: bool,
    /// The bytes that were poison at first, and that the case does not compare.
    poisoned: BTreeSet<(ReadResource, usize)>,
    /// The names and types of the values, once the modules may lose theirs.
    parts: Option<Vec<Part>>,
}

impl std::fmt::Display for Oracle<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.description)
    }
}

impl<'a> Oracle<'a> {
    /// Whether a driver is the suspect, so that no compiler need have a part in the reduced case.
    pub fn suspects_a_driver(&self) -> bool {
        self.witness.is_none() && self.device.is_some() && !self.failure.kind.is_compilers()
    }

    pub fn is_crash(&self) -> bool {
        self.failure.kind == Kind::Crash
    }

    /// Whether a module that an edit has broken would be kept from the driver.
    pub fn validates(&self) -> bool {
        self.validator.is_some()
    }

    /// Whether `run` would give `candidate` the suspect's modules, with no `--compiler`.
    pub fn needs_no_flag(&self, candidate: &Candidate) -> bool {
        Party::new(Compiler::new(Route::Hlslc)).modules(candidate)
            == self.suspect.modules(candidate)
    }

    /// `candidate` with the suspect's modules in place of its sources, or only of its assembly.
    pub fn compiled(&mut self, candidate: &Candidate, only_assembly: bool) -> Option<Candidate> {
        let plan = self.suspect.plan(candidate).ok()?;
        let mut compiled = candidate.clone();
        for (source, module) in compiled.sources.iter_mut().zip(&plan.modules) {
            if !only_assembly || source.language().is_none() {
                *source = Source {
                    stage: source.stage,
                    ..Source::binary(source.path.clone(), module.clone())
                };
            }
        }
        if compiled.sources.iter().all(|it| it.language().is_none()) {
            // Modules that lose their names must find their resources by number.
            compiled.frozen = Frozen::of(&plan).without_names();
            self.parts = Some(Part::all_of(&plan));
        }
        Some(compiled)
    }

    /// Gives the values that a candidate expects, if it is to be kept.
    pub fn judge(&mut self, candidate: &Candidate) -> anyhow::Result<Option<Vec<Expected>>> {
        let expected = self.examine(candidate);
        if let Some(why) = self.device.and_then(|it| it.executor.wedged()) {
            bail!(CouldNotTest(format!("the device no longer works: {why}")));
        }
        Ok(expected)
    }

    fn examine(&mut self, candidate: &Candidate) -> Option<Vec<Expected>> {
        let answer = match self.authority {
            Authority::None => None,
            _ => Some(self.answer(candidate)?),
        };
        let compares_values = matches!(self.failure.kind, Kind::Mismatch | Kind::Undefined);
        for _ in 0..self.tries {
            match (self.run_suspect(candidate), &answer) {
                (Err(outcome), _) if outcome.signature() == self.failure.signature() => {
                    let Some((plan, right)) = &answer else {
                        return Some(Vec::new());
                    };
                    return Some(self.written(plan, &self.allowed(plan, right)?));
                }
                (Ok(actual), Some((plan, right))) if compares_values => {
                    // Poison is wrong even where its bytes happen to be the right ones.
                    let actual = actual.with_others(poison(&actual));
                    // The other choices cost a run each, and can only excuse a difference.
                    let at_most = self.typed(Allowed::of(plan, right, std::iter::empty()));
                    if self.deviations(plan, &at_most, &actual).is_empty() {
                        continue;
                    }
                    let wrong = self.deviations(plan, &self.allowed(plan, right)?, &actual);
                    if !wrong.is_empty() {
                        let places = wrong
                            .iter()
                            .map(|it| (it.expected.resource, it.expected.offset));
                        self.wrong.get_or_insert_with(|| places.collect());
                        return Some(
                            wrong
                                .into_iter()
                                .take(MOST_EXPECTED)
                                .map(|it| it.expected)
                                .collect(),
                        );
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// What a right run of the candidate reads back. `None` unless it is valid and well defined.
    fn answer(&self, candidate: &Candidate) -> Option<(Plan, Readback)> {
        let plan = self
            .witness
            .as_ref()
            .unwrap_or(&self.suspect)
            .plan(candidate)
            .ok()?;
        self.validate(&plan).ok()?;
        let right = match &self.authority {
            Authority::Reference(auditor) => {
                if let Some(guard) = self.guard.as_ref().filter(|_| self.parts.is_none()) {
                    self.sound_run(auditor, &guard.plan(candidate).ok()?)?;
                }
                self.sound_run(auditor, &plan)?
            }
            Authority::Device(device) => device.run(&plan, Isolation::Once).ok()?,
            Authority::None => return None,
        };
        Some((plan, right))
    }

    /// All that is right, where `right` is. `None` if some choice leaves the plan undefined.
    fn allowed(&self, plan: &Plan, right: &Readback) -> Option<Allowed> {
        Some(self.typed(match &self.authority {
            Authority::Reference(auditor) => auditor.allowed(plan, right).ok()?,
            _ => Allowed::of(plan, right, std::iter::empty()),
        }))
    }

    fn typed(&self, allowed: Allowed) -> Allowed {
        match &self.parts {
            Some(parts) => allowed.typed_as(parts),
            None => allowed,
        }
    }

    /// A run that is defined, and reads back no poison unless the case did at first.
    fn sound_run(&self, auditor: &Auditor, plan: &Plan) -> Option<Readback> {
        let readback = auditor.nominal().run(plan, Isolation::Once).ok()?;
        let poisoned = poisoned_places(&readback);
        let is_sound = (self.may_warn || readback.remarks.warnings.is_empty())
            && poisoned.is_subset(&self.poisoned);
        is_sound.then_some(readback)
    }

    fn validate(&self, plan: &Plan) -> Result<(), Outcome> {
        plan.modules
            .iter()
            .try_for_each(|module| crate::run::validate(module, self.validator.as_ref()))
    }

    fn run_suspect(&self, candidate: &Candidate) -> Result<Readback, Outcome> {
        // A compiler that fails now and then must not be answered from memory.
        let fresh = (self.tries > 1).then(|| Party::new(self.suspect.compiler.clone()));
        let suspect = fresh.as_ref().unwrap_or(&self.suspect);
        for module in suspect.modules(candidate)? {
            crate::run::validate(&module, self.validator.as_ref())?;
        }
        let plan = suspect.plan(candidate)?;
        match (self.device, &self.authority) {
            (Some(device), _) => device.run(&plan, Isolation::Once),
            (None, Authority::Reference(auditor)) => auditor.nominal().run(&plan, Isolation::Once),
            (None, _) => unreachable!("only the reference stands in for a device"),
        }
    }

    fn deviations(&self, plan: &Plan, allowed: &Allowed, actual: &Readback) -> Vec<Deviation> {
        if let Authority::Device(_) = self.authority {
            let words = differences(
                plan,
                &outputs(plan, &allowed.nominal),
                &outputs(plan, actual),
            );
            if words.iter().all(|it| it.may_be_precision) {
                return Vec::new();
            }
        }
        let counts = |Deviation { expected, .. }: &Deviation| {
            let is_place = |&(resource, offset): &_| {
                resource == expected.resource && (self.may_move || offset == expected.offset)
            };
            expected.promise <= self.promise
                && self.wrong.as_ref().is_none_or(|it| it.iter().any(is_place))
        };
        allowed.deviations(actual).filter(counts).collect()
    }

    /// What a case expects where the suspect gives no values at all.
    fn written(&self, plan: &Plan, allowed: &Allowed) -> Vec<Expected> {
        let Authority::Reference(auditor) = &self.authority else {
            return Vec::new();
        };
        let initial = auditor.initial_contents(plan).unwrap_or_default();
        let firm = allowed
            .written(&initial)
            .filter(|it| it.promise < Promise::Steady);
        firm.take(MOST_EXPECTED).collect()
    }
}

fn poison(readback: &Readback) -> impl Iterator<Item = &Doubted> {
    let doubts = readback.remarks.doubts.iter();
    doubts.filter(|it| it.certainty == Certainty::Poison)
}

fn poisoned_places(readback: &Readback) -> BTreeSet<(ReadResource, usize)> {
    poison(readback)
        .flat_map(|it| {
            it.bytes
                .iter()
                .cloned()
                .flatten()
                .map(|at| (it.resource, at))
        })
        .collect()
}
