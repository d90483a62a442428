//! From the matrix to a verdict. Each rule names a party only on evidence that rules the others out.

mod driver;

use super::verdict::{Blame, Confidence, Verdict};
use super::{Cell, Matrix, interface};
use crate::compile::Route;
use crate::judge::outputs::{differences, outputs};
use crate::model::device::DeviceInfo;
use crate::model::outcome::Kind;
use crate::model::plan::Plan;
use crate::run::{Attempt, Bench};
use crate::tools::lab::undefined_behaviour;

const ANOTHER_DEVICE: &str =
    "run it on a device with another driver, or name that driver with --driver MANIFEST.";
const ANOTHER_COMPILER: &str =
    "add an independent compiler with --compiler, or give the case a GLSL twin.";

pub(crate) fn decide(matrix: &Matrix) -> Verdict {
    let Some(failure) = matrix.failure() else {
        return without_failure(matrix);
    };
    if let Some(cell) = matrix
        .suspects()
        .find(|cell| cell.route == failure.route && cell.is_flaky())
    {
        let evidence = format!(
            "{} failed in {} of {} runs.",
            matrix.describe(cell),
            cell.failures,
            cell.runs
        );
        return Verdict {
            rate: Some(cell.failures as f64 / cell.runs as f64),
            ..Verdict::new(Blame::Flaky, evidence)
        };
    }
    let inquiry = Inquiry { matrix, failure };
    let same_module =
        |cell: &&Cell| cell.passes() && cell.attempt.modules == failure.attempt.modules;
    match matrix.cells.iter().find(same_module) {
        Some(other) if other.device == failure.device => {
            let evidence = format!(
                "{} passes with the very module that fails from the other.",
                matrix.describe(other)
            );
            Verdict::unknown(
                evidence,
                "raise --repeats, since the failure may come and go.",
            )
        }
        Some(other) => inquiry.against_driver(other),
        None => inquiry.against_module(),
    }
}

fn without_failure(matrix: &Matrix) -> Verdict {
    let Some(passing) = matrix.suspects().find(|cell| cell.passes()) else {
        let evidence = format!("It was not run: {}", matrix.cells[0].attempt.outcome);
        return Verdict::unknown(evidence, "run it on a device that has what it needs.");
    };
    let verdict = Verdict::new(
        Blame::None,
        format!(
            "{} passes wherever it runs.",
            matrix.route_name(passing.route)
        ),
    );
    matrix
        .cells
        .iter()
        .filter(|cell| cell.fails())
        .fold(verdict, |verdict, cell| {
            verdict.and(format!(
                "{}, which is not under suspicion, gives {}.",
                matrix.describe(cell),
                cell.summary()
            ))
        })
}

struct Inquiry<'a> {
    matrix: &'a Matrix<'a>,
    failure: &'a Cell,
}

impl Inquiry<'_> {
    fn bench(&self, cell: &Cell) -> &Bench {
        &self.matrix.lab.benches[cell.device]
    }

    fn route(&self, cell: &Cell) -> &Route {
        &self.matrix.lab.routes[cell.route].route
    }

    /// One driver, reached by two manifests, is one device.
    fn are_distinct(&self, a: &Cell, b: &Cell) -> bool {
        let identity = |cell| {
            let DeviceInfo {
                name,
                driver_version,
                driver_info,
                ..
            } = self.bench(cell).device();
            (name, driver_version, driver_info)
        };
        identity(a) != identity(b)
    }

    /// The cells that reached the device. glslang's HLSL front end silently drops builtins that it does not know.
    fn witnesses(&self) -> impl Iterator<Item = &Cell> {
        let builtins = interface::builtins(&self.failure.attempt.modules);
        self.matrix.cells.iter().filter(move |cell| {
            let is_suspect = cell.route < self.matrix.lab.suspects;
            let may_drop = !is_suspect
                && cell.fails()
                && matches!(self.route(cell), Route::ShadercHlsl | Route::Portable);
            let is_faithful = || builtins.is_subset(&interface::builtins(&cell.attempt.modules));
            cell.runs > 0 && cell.attempt.plan.is_some() && (!may_drop || is_faithful())
        })
    }

    fn compiler(&self, confidence: Confidence, evidence: String) -> Verdict {
        let passing = self
            .matrix
            .cells
            .iter()
            .find(|cell| cell.passes() && !self.failure.attempt.modules.is_empty());
        let difference = passing.map(|cell| {
            interface::difference(&cell.attempt.modules, &self.failure.attempt.modules)
        });
        let verdict = Verdict {
            confidence: Some(confidence),
            party: Some(self.matrix.route_name(self.failure.route)),
            interface_difference: difference.unwrap_or_default(),
            ..Verdict::new(Blame::Compiler, evidence)
        };
        match passing {
            Some(cell) if verdict.interface_difference.is_empty() => verdict.and(format!(
                "Its interface is the same as that of {}, which passes.",
                self.matrix.route_name(cell.route)
            )),
            _ => verdict,
        }
    }

    /// The failing module passes nowhere.
    fn against_module(&self) -> Verdict {
        let (matrix, failure) = (self.matrix, self.failure);
        let name = matrix.route_name(failure.route);
        let passing: Vec<_> = matrix.cells.iter().filter(|cell| cell.passes()).collect();
        let language = |cell: &Cell| matrix.lab.routes[cell.route].language();
        let same_source = passing
            .iter()
            .find(|cell| language(cell) == language(failure));
        let beside = passing.iter().find(|cell| cell.device == failure.device);
        match (failure.kind(), same_source, beside) {
            (Kind::InvalidModule, ..) => self.compiler(
                Confidence::Certain,
                format!("{name} gives an invalid module."),
            ),
            (Kind::BrokenRule, ..) => self.compiler(
                Confidence::Certain,
                format!("{name}'s module breaks `check`."),
            ),
            (Kind::CompilerCrash, ..) => {
                self.compiler(Confidence::Certain, format!("{name} crashes."))
            }
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, Some(other), _) => {
                let (kind, other) = (failure.kind().name(), matrix.route_name(other.route));
                self.compiler(
                    Confidence::Likely,
                    format!("{name} gives {kind} on a source that passes with {other}."),
                )
            }
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, None, _) => {
                Verdict::unknown(
                    "No route passes with this source, which may be at fault itself.".into(),
                    ANOTHER_COMPILER,
                )
            }
            (_, _, Some(beside)) => self.beside_passing_route(beside, &passing),
            _ if passing.is_empty() => self.against_case(),
            _ => Verdict::unknown(
                "No route passes on the failing device, and this one passes nowhere.".into(),
                ANOTHER_DEVICE,
            ),
        }
    }

    fn beside_passing_route(&self, beside: &Cell, passing: &[&Cell]) -> Verdict {
        let (matrix, failure) = (self.matrix, self.failure);
        let (name, other) = (
            matrix.route_name(failure.route),
            matrix.route_name(beside.route),
        );
        let used = interface::builtins(&failure.attempt.modules);
        let theirs: Vec<_> = passing
            .iter()
            .map(|cell| interface::builtins(&cell.attempt.modules))
            .collect();
        let extra = used
            .iter()
            .find(|cell| theirs.iter().all(|set| !set.contains(cell)));
        let lacking = theirs[0]
            .iter()
            .find(|cell| !used.contains(cell) && theirs.iter().all(|set| set.contains(cell)));
        // A twin may reach the same values through other builtins, so alone it only speaks for those that the case is about.
        let has_same_source = passing
            .iter()
            .any(|cell| *self.route(cell) != Route::Shaderc)
            && *self.route(failure) != Route::Shaderc;
        let is_claimed = lacking.is_some_and(|cell| matrix.lab.case.proves().contains(cell));
        if (extra.is_some() || lacking.is_some()) && has_same_source || is_claimed {
            let confidence = if extra.is_some() && lacking.is_some() {
                Confidence::Certain
            } else {
                Confidence::Likely
            };
            return self.compiler(
                confidence,
                format!("{name}'s module uses other builtins than those of every passing route."),
            );
        }

        let has_passing_route =
            |cell: &Cell| passing.iter().any(|other| other.device == cell.device);
        let is_second = |cell: &&Cell| {
            cell.route == failure.route && cell.fails() && self.are_distinct(cell, failure)
        };
        let Some(second) = matrix
            .cells
            .iter()
            .filter(is_second)
            .find(|cell| has_passing_route(cell))
        else {
            let evidence = format!(
                "On one device, {name}'s valid module fails where {other}'s passes: either it or the driver is wrong."
            );
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        };
        let devices = [failure, second]
            .map(|cell| matrix.device_name(cell.device))
            .join(" and ");
        let evidence =
            format!("{name} fails on {devices}, where another route passes, such as {other}.");
        // An optimiser may have folded the undefined behaviour away, in the very way that makes its module pass.
        let is_unoptimised = |cell: &&&Cell| matrix.lab.routes[cell.route].is_unoptimised();
        let probed = passing
            .iter()
            .find(is_unoptimised)
            .into_iter()
            .chain([&beside]);
        match probed.into_iter().find_map(|cell| self.undefined(cell)) {
            Some(unknown) => unknown.and(evidence),
            None => self
                .compiler(Confidence::Certain, evidence)
                .and("Probes of the passing module find no undefined behaviour.")
                .resting_on(self.bench(failure).device(), self.bench(second).device()),
        }
    }

    /// No route passes anywhere.
    fn against_case(&self) -> Verdict {
        let failure = self.failure;
        let witnesses: Vec<_> = self.witnesses().collect();
        if let Some(other) = witnesses
            .iter()
            .find(|cell| cell.is_flaky() || !self.agree(cell, failure))
        {
            let evidence = format!(
                "No route passes, but {} fails in another way.",
                self.matrix.describe(other)
            );
            return Verdict::unknown(
                evidence,
                "look in the case for undefined behaviour, or for values that the specification leaves open.",
            );
        }
        if !matches!(failure.kind(), Kind::Mismatch | Kind::Validation) {
            let evidence = format!(
                "Every route ends in {}, so there is no result to compare.",
                failure.kind().name()
            );
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        }
        let Some(second) = witnesses
            .iter()
            .find(|cell| self.are_distinct(cell, failure))
        else {
            return Verdict::unknown(
                "Every route agrees on another result, but on one device only.".into(),
                ANOTHER_DEVICE,
            );
        };
        let is_glslang =
            |cell: &&Cell| matches!(self.route(cell), Route::Shaderc | Route::ShadercHlsl);
        // An external compiler may be a build of hlslc, so it is no second opinion beside that.
        if witnesses.iter().all(is_glslang) || !witnesses.iter().any(is_glslang) {
            return Verdict::unknown(
                "The routes that agree on another result may share one front end.".into(),
                ANOTHER_COMPILER,
            );
        }
        Verdict::new(
            Blame::Case,
            "Every route on every device agrees on a result that the case does not expect.".into(),
        )
        .resting_on(self.bench(failure).device(), self.bench(second).device())
    }

    fn agree(&self, a: &Cell, b: &Cell) -> bool {
        match (a.kind(), results(&a.attempt), results(&b.attempt)) {
            (kind, ..) if kind != b.kind() => false,
            (Kind::Validation, ..) => {
                a.attempt.outcome.signature() == b.attempt.outcome.signature()
            }
            (_, Some((plan, ours)), Some((_, theirs))) => {
                a.attempt.outcome == b.attempt.outcome
                    || differences(plan, &theirs, &ours)
                        .iter()
                        .all(|it| it.may_be_precision)
            }
            _ => true,
        }
    }

    /// Probes a cell that passes.
    fn undefined(&self, cell: &Cell) -> Option<Verdict> {
        let (bench, plan) = (self.bench(cell), cell.attempt.plan.as_ref()?);
        let is_right = |readback: &_| {
            self.matrix
                .lab
                .case
                .judge(plan, readback, bench.device())
                .is_empty()
        };
        let place = self.matrix.describe(cell);
        match undefined_behaviour(bench, plan, is_right) {
            Ok(hazards) => {
                let evidence = format!(
                    "With {place}, the case passes but has undefined behaviour: {}.",
                    hazards.first()?
                );
                Some(Verdict::unknown(
                    evidence,
                    "mend the case, and triage it again.",
                ))
            }
            Err(why) => Some(Verdict::unknown(
                format!("The probes for undefined behaviour failed with {place}: {why}"),
                ANOTHER_DEVICE,
            )),
        }
    }
}

fn results(attempt: &Attempt) -> Option<(&Plan, crate::judge::outputs::Outputs)> {
    let plan = attempt.plan.as_ref()?;
    Some((plan, outputs(plan, attempt.readback.as_ref()?)))
}
