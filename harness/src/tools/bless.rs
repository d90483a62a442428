//! Writes and confirms goldens. A result counts only where two independent routes give it alike,
//! each with a module that really uses the builtins that the case claims. The routes are the HLSL
//! and its GLSL twin, or the HLSL through two compilers.

use crate::compile::{Compiler, Route};
use crate::formats::suite::{YamlCase, why_nothing_is_checked};
use crate::judge::compare::Observed;
use crate::judge::golden::{self, Confirmations, Golden};
use crate::model::case::Case;
use crate::model::outcome::Kind;
use crate::run::{Attempt, Device};
use crate::tools::audit::{Auditor, Soundness};
use std::collections::BTreeSet;
use std::sync::Arc;

/// The numbers by which a module's header names the tool that made it. hlslc has none.
const NO_GENERATOR: u16 = 0;
const GLSLANG: u16 = 8;
const SHADERC_OVER_GLSLANG: u16 = 13;
/// The tools that write out another's module under their own number: the assembler and the linker
/// of SPIRV-Tools, rspirv and spq. spirv-opt keeps the number that it finds.
const REWRITERS: [u16; 4] = [7, 17, 15, 42];

pub(crate) struct Blesser<'a> {
    pub device: &'a Device,
    pub auditor: Auditor,
    pub hlsl: Compiler,
    pub twin: Compiler,
    /// The second HLSL compiler, for a case whose twin does not run.
    pub witness: Option<Compiler>,
    /// Whether a golden that differs from both routes is replaced.
    pub replace: bool,
    pub derivation: Option<&'a str>,
}

pub(crate) enum Blessing {
    Written,
    /// The golden was replaced, and the old one differed in this.
    Replaced(String),
    Confirmed,
    AlreadyConfirmed,
    /// There was nothing to compare, for this reason.
    Skipped(String),
    Refused(String),
}

/// One route's run of one case, which got as far as a readback.
struct RouteRun<'a> {
    case: &'a YamlCase,
    route: &'a Compiler,
    attempt: Attempt,
}

impl RouteRun<'_> {
    /// The tools that had a hand in the modules of this route. The modules themselves say which, so
    /// a copy, a wrapper or another version of a compiler is still that compiler.
    fn generators(&self) -> BTreeSet<u16> {
        let mut all = BTreeSet::new();
        for (source, module) in self.attempt.sources.iter().zip(&self.attempt.modules) {
            if self.route.translates(source) {
                all.insert(match module.generator() {
                    SHADERC_OVER_GLSLANG => GLSLANG,
                    other => other,
                });
            }
        }
        if self.route.route == Route::Portable {
            all.insert(NO_GENERATOR);
        }
        all
    }

    fn hides_its_compiler(&self) -> bool {
        self.generators().iter().any(|it| REWRITERS.contains(it))
    }

    fn observe(&self) -> Result<Vec<Observed<'_>>, String> {
        let (plan, readback) = self
            .attempt
            .plan
            .as_ref()
            .zip(self.attempt.readback.as_ref())
            .ok_or("no readback")?;
        self.case.observe(plan, readback)
    }
}

impl std::fmt::Display for RouteRun<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} by {}", self.case.name, self.route.route)
    }
}

impl Blesser<'_> {
    /// `cases` are all that share one golden, and are not empty.
    pub fn bless(&self, cases: &[YamlCase]) -> Blessing {
        self.try_bless(cases).unwrap_or_else(Blessing::Refused)
    }

    fn try_bless(&self, cases: &[YamlCase]) -> Result<Blessing, String> {
        let (mut witnessed, mut alone, mut skipped) = (Vec::new(), Vec::new(), String::new());
        for case in cases {
            let first = self.run(case, &self.hlsl, &mut skipped)?;
            let second = self.run_second_route(case, first.as_ref(), &mut skipped)?;
            match (first, second) {
                (Some(first), Some(second)) => witnessed.extend([second, first]),
                (first, second) => alone.extend(first.into_iter().chain(second)),
            }
        }
        let deaths = self.device.executor.unexplained_deaths();
        let mut suspects = deaths.iter().flat_map(|death| &death.cases);
        if let Some(name) = suspects.find(|name| cases.iter().any(|case| case.name == **name)) {
            return Err(format!("a worker died while {name} was in flight"));
        }
        let old = cases[0].golden.as_deref();
        let contradiction = witnessed
            .iter()
            .chain(&alone)
            .find(|run| run.attempt.outcome.kind != Kind::Pass);
        let mut names = cases.iter().flat_map(|case| case.spec.expect.keys());
        if !names.all(|name| {
            witnessed
                .iter()
                .any(|run| run.case.spec.expect.get(name).is_some())
        }) {
            return match contradiction {
                Some(run) if old.is_none() => Err(format!(
                    "{skipped}, so only one route ran\n{}",
                    run.case.advice_for_missing_golden(false)
                )),
                Some(run) => Err(format!(
                    "{skipped}, so only one route ran\n{run}: {}",
                    run.attempt.outcome
                )),
                None => Ok(Blessing::Skipped(skipped)),
            };
        }
        let runs = || witnessed.iter().chain(&alone);
        let Some(contradiction) = contradiction else {
            let known = old.map(Golden::confirmations).unwrap_or_default();
            let confirmations = self.confirm(known.clone(), runs(), cases[0].golden.clone())?;
            return match old.filter(|_| confirmations != known) {
                Some(old) => golden::confirm(old, &confirmations)
                    .map(|()| Blessing::Confirmed)
                    .map_err(|error| format!("{error:#}")),
                None => Ok(Blessing::AlreadyConfirmed),
            };
        };
        let results = agreed(runs())?;
        if let Some(plan) = &contradiction.attempt.plan
            && let Some(why) = why_nothing_is_checked(plan, &results)
        {
            return Err(why);
        }
        let difference = &contradiction.attempt.outcome.message;
        if old.is_some() && !self.replace {
            return Err(format!(
                "both routes differ from the golden, which --force would replace\n{difference}"
            ));
        }
        let proposed = Arc::new(Golden::proposed(&cases[0].golden_path, &results));
        let confirmations = self.confirm(Confirmations::default(), runs(), Some(proposed))?;
        golden::record(
            &cases[0].golden_path,
            &self.derivation(&witnessed),
            &confirmations,
            &results,
        )
        .map_err(|error| format!("{error:#}"))?;
        Ok(old.map_or(Blessing::Written, |_| {
            Blessing::Replaced(difference.clone())
        }))
    }

    /// Adds the device to `known`, and the reference if every run's case is sound with `golden`.
    /// The error is the audit's finding against one.
    fn confirm<'a>(
        &self,
        mut known: Confirmations,
        runs: impl Iterator<Item = &'a RouteRun<'a>>,
        golden: Option<Arc<Golden>>,
    ) -> Result<Confirmations, String> {
        let mut is_sound = true;
        for run in runs {
            let case = YamlCase {
                golden: golden.clone(),
                ..run.case.clone()
            };
            let audit = self.auditor.audit(&case, run.route);
            match audit.soundness {
                Soundness::Sound => {}
                Soundness::Unsupported => is_sound = false,
                unsound => return Err(format!("{run} is {unsound}: {}", audit.cause)),
            }
        }
        known.by_reference |= is_sound;
        let device = self.device.info();
        let driver = [device.name.as_str(), &device.driver_info].join(", ");
        if !device.is_reference() && !known.drivers.contains(&driver) {
            known.drivers.push(driver);
        }
        Ok(known)
    }

    /// The text for a new golden, which says who agreed unless that is the usual pair.
    fn derivation(&self, witnessed: &[RouteRun]) -> String {
        let mut pairs = Vec::new();
        if witnessed
            .iter()
            .any(|run| std::ptr::eq(run.route, &self.twin))
        {
            pairs.push("the HLSL and its GLSL twin".to_owned());
        }
        let witness = self.witness.as_ref();
        let witness = witness.filter(|it| witnessed.iter().any(|run| std::ptr::eq(run.route, *it)));
        if let Some(witness) = witness {
            pairs.push(format!(
                "the HLSL by {} and by {}",
                self.hlsl.label(),
                witness.label()
            ));
        }
        let pairs = pairs.join(", and ");
        let mut text = match self.derivation {
            Some(text) if witness.is_none() => return text.to_owned(),
            Some(text) => format!("{text} (Recorded where {pairs} agreed.)"),
            None => format!(
                "Recorded where {pairs} agreed, and not yet derived from the specification."
            ),
        };
        let has_shared_shader = |run: &RouteRun| {
            let sources = &run.attempt.sources;
            std::ptr::eq(run.route, &self.hlsl)
                && !sources.iter().all(|it| self.hlsl.translates(it))
        };
        if witnessed.iter().any(has_shared_shader) {
            text += " The shaders that are not HLSL were the same on both routes.";
        }
        text
    }

    /// Runs the twin, or else the witness. `first` is the run by the HLSL compiler.
    fn run_second_route<'a>(
        &'a self,
        case: &'a YamlCase,
        first: Option<&RouteRun>,
        skipped: &mut String,
    ) -> Result<Option<RouteRun<'a>>, String> {
        if !case.has_hlsl() {
            if first.is_some() {
                *skipped = "without HLSL, every route gives the same modules".into();
            }
            return Ok(None);
        }
        let twin = self.run(case, &self.twin, skipped)?;
        let (None, Some(first), Some(witness)) = (&twin, first, &self.witness) else {
            return Ok(twin);
        };
        match self.run(case, witness, skipped)? {
            Some(second) if !second.generators().is_disjoint(&first.generators()) => Err(format!(
                "{second} is no witness: it is not independent of {}, since one tool \
                 has a hand in the modules of both",
                self.hlsl.route
            )),
            Some(second) if second.hides_its_compiler() || first.hides_its_compiler() => {
                Err(format!(
                    "{second} is no witness: it may not be independent of {}, since a module \
                     names an assembler or a linker in place of its compiler",
                    self.hlsl.route
                ))
            }
            second => Ok(second),
        }
    }

    /// Runs one route. Gives `None`, with the reason in `skipped`, where the case does not apply to
    /// this device or route.
    fn run<'a>(
        &self,
        case: &'a YamlCase,
        route: &'a Compiler,
        skipped: &mut String,
    ) -> Result<Option<RouteRun<'a>>, String> {
        let run = RouteRun {
            case,
            route,
            attempt: self.device.attempt(case as &dyn Case, route),
        };
        let (Kind::Pass | Kind::Mismatch | Kind::BadCheck, Some(plan)) =
            (run.attempt.outcome.kind, &run.attempt.plan)
        else {
            skipped.clone_from(&run.attempt.outcome.message);
            return if run.attempt.outcome.kind == Kind::Skip {
                Ok(None)
            } else {
                Err(format!("{run}: {}", run.attempt.outcome))
            };
        };
        match case.unused_cells(plan).first() {
            Some(cell) => Err(format!(
                "{run} is no witness: its module does not use {cell}"
            )),
            None => Ok(Some(run)),
        }
    }
}

/// The first run's value of each result, if every other run matches it under the case's rule.
fn agreed<'a>(runs: impl Iterator<Item = &'a RouteRun<'a>>) -> Result<Vec<Observed<'a>>, String> {
    let mut results: Vec<(&RouteRun, Observed)> = Vec::new();
    for run in runs {
        for observed in run.observe()? {
            let Some((first, reference)) =
                results.iter().find(|result| result.1.name == observed.name)
            else {
                if observed.is_unwritten() {
                    return Err(format!("{run} writes nothing to `{}`", observed.name));
                }
                results.push((run, observed));
                continue;
            };
            let difference = match observed.compare_with(reference) {
                Ok(None) => continue,
                Ok(Some(mismatch)) => mismatch.message,
                Err(error) => format!("{}{error}", observed.name),
            };
            return Err(format!(
                "the routes disagree: {first} (expected) and {run} (actual)\n{difference}"
            ));
        }
    }
    Ok(results.into_iter().map(|result| result.1).collect())
}
