//! From the matrix to a verdict. Each rule names a party only on evidence that rules the others out.

use super::{Cell, Matrix, interface};
use crate::device::DeviceInfo;
use crate::lab::{differences, outputs, undefined_behaviour};
use crate::outcome::Kind;
use crate::plan::Plan;
use crate::route::Route;
use crate::run::{Attempt, Bench};
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum Blame {
    Compiler,
    Driver,
    Case,
    Flaky,
    None,
    Unknown,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
enum Confidence {
    Certain,
    Likely,
}

#[derive(Debug, Serialize)]
pub(crate) struct Verdict {
    pub blame: Blame,
    confidence: Option<Confidence>,
    /// The compiler or the device.
    party: Option<String>,
    /// The share of the runs that failed.
    rate: Option<f64>,
    evidence: Vec<String>,
    /// What would decide an unknown verdict.
    experiment: Option<String>,
    interface_difference: Vec<String>,
}

impl Verdict {
    fn new(blame: Blame, evidence: String) -> Verdict {
        let (confidence, party, rate, experiment, interface_difference) = Default::default();
        Verdict { blame, confidence, party, rate, evidence: vec![evidence], experiment, interface_difference }
    }

    fn unknown(evidence: String, experiment: &str) -> Verdict {
        Verdict { experiment: Some(experiment.to_owned()), ..Verdict::new(Blame::Unknown, evidence) }
    }

    fn and(mut self, evidence: impl Into<String>) -> Verdict {
        self.evidence.push(evidence.into());
        self
    }

    /// For a verdict that rests on these two devices.
    fn resting_on(self, a: &DeviceInfo, b: &DeviceInfo) -> Verdict {
        match a.driver == b.driver {
            true => Verdict { confidence: Some(Confidence::Likely), ..self }
                .and("Both devices run builds of one driver, which may share a fault."),
            false => Verdict { confidence: Some(Confidence::Certain), ..self },
        }
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Verdict: {}", self.blame)?;
        self.party.iter().try_for_each(|party| write!(f, ", {party}"))?;
        self.confidence.iter().try_for_each(|confidence| write!(f, " ({confidence})"))?;
        self.evidence.iter().try_for_each(|line| write!(f, "\n- {line}"))?;
        self.experiment.iter().try_for_each(|experiment| write!(f, "\nTo decide: {experiment}"))?;
        if !self.interface_difference.is_empty() {
            write!(f, "\nThe interface, from a passing module (-) to the failing one (+):")?;
        }
        self.interface_difference.iter().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

const ANOTHER_DEVICE: &str = "run it on a device with another driver, or name that driver with --driver MANIFEST.";
const ANOTHER_COMPILER: &str = "add an independent compiler with --compiler, or give the case a GLSL twin.";

pub(crate) fn decide(matrix: &Matrix) -> Verdict {
    let Some(failure) = matrix.failure() else { return without_failure(matrix) };
    if let Some(cell) = matrix.suspects().find(|cell| cell.route == failure.route && cell.is_flaky()) {
        let evidence = format!("{} failed in {} of {} runs.", matrix.describe(cell), cell.failures, cell.runs);
        return Verdict { rate: Some(cell.failures as f64 / cell.runs as f64), ..Verdict::new(Blame::Flaky, evidence) };
    }
    let inquiry = Inquiry { matrix, failure };
    let same_module = |cell: &&Cell| cell.passes() && cell.attempt.modules == failure.attempt.modules;
    match matrix.cells.iter().find(same_module) {
        Some(other) if other.device == failure.device => {
            let evidence = format!("{} passes with the very module that fails from the other.", matrix.describe(other));
            Verdict::unknown(evidence, "raise --repeats, since the failure may come and go.")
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
    let verdict = Verdict::new(Blame::None, format!("{} passes wherever it runs.", matrix.route_name(passing.route)));
    matrix.cells.iter().filter(|cell| cell.fails()).fold(verdict, |verdict, cell| {
        verdict.and(format!("{}, which is not under suspicion, gives {}.", matrix.describe(cell), cell.summary()))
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
            let DeviceInfo { name, driver_version, driver_info, .. } = self.bench(cell).device();
            (name, driver_version, driver_info)
        };
        identity(a) != identity(b)
    }

    /// The cells that reached the device. glslang's HLSL front end silently drops builtins that it does not know.
    fn witnesses(&self) -> impl Iterator<Item = &Cell> {
        let builtins = interface::builtins(&self.failure.attempt.modules);
        self.matrix.cells.iter().filter(move |cell| {
            let is_suspect = cell.route < self.matrix.lab.suspects;
            let may_drop =
                !is_suspect && cell.fails() && matches!(self.route(cell), Route::ShadercHlsl | Route::Portable);
            let is_faithful = || builtins.is_subset(&interface::builtins(&cell.attempt.modules));
            cell.runs > 0 && cell.attempt.plan.is_some() && (!may_drop || is_faithful())
        })
    }

    fn compiler(&self, confidence: Confidence, evidence: String) -> Verdict {
        let passing = self.matrix.cells.iter().find(|cell| cell.passes() && !self.failure.attempt.modules.is_empty());
        let difference =
            passing.map(|cell| interface::difference(&cell.attempt.modules, &self.failure.attempt.modules));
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
        let same_source = passing.iter().find(|cell| language(cell) == language(failure));
        let beside = passing.iter().find(|cell| cell.device == failure.device);
        match (failure.kind(), same_source, beside) {
            (Kind::InvalidModule, ..) => self.compiler(Confidence::Certain, format!("{name} gives an invalid module.")),
            (Kind::BrokenRule, ..) => self.compiler(Confidence::Certain, format!("{name}'s module breaks `check`.")),
            (Kind::CompilerCrash, ..) => self.compiler(Confidence::Certain, format!("{name} crashes.")),
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, Some(other), _) => {
                let (kind, other) = (failure.kind().name(), matrix.route_name(other.route));
                self.compiler(Confidence::Likely, format!("{name} gives {kind} on a source that passes with {other}."))
            }
            (Kind::CompileError | Kind::CompilerTimeout | Kind::Interface, None, _) => Verdict::unknown(
                "No route passes with this source, which may be at fault itself.".into(),
                ANOTHER_COMPILER,
            ),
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
        let (name, other) = (matrix.route_name(failure.route), matrix.route_name(beside.route));
        let used = interface::builtins(&failure.attempt.modules);
        let theirs: Vec<_> = passing.iter().map(|cell| interface::builtins(&cell.attempt.modules)).collect();
        let extra = used.iter().find(|cell| theirs.iter().all(|set| !set.contains(cell)));
        let lacking = theirs[0].iter().find(|cell| !used.contains(cell) && theirs.iter().all(|set| set.contains(cell)));
        // A twin may reach the same values through other builtins, so alone it only speaks for those that the case is about.
        let has_same_source =
            passing.iter().any(|cell| *self.route(cell) != Route::Shaderc) && *self.route(failure) != Route::Shaderc;
        let is_claimed = lacking.is_some_and(|cell| matrix.lab.case.proves().contains(cell));
        if (extra.is_some() || lacking.is_some()) && has_same_source || is_claimed {
            let confidence =
                if extra.is_some() && lacking.is_some() { Confidence::Certain } else { Confidence::Likely };
            return self.compiler(
                confidence,
                format!("{name}'s module uses other builtins than those of every passing route."),
            );
        }

        let has_passing_route = |cell: &Cell| passing.iter().any(|other| other.device == cell.device);
        let is_second = |cell: &&Cell| cell.route == failure.route && cell.fails() && self.are_distinct(cell, failure);
        let Some(second) = matrix.cells.iter().filter(is_second).find(|cell| has_passing_route(cell)) else {
            let evidence = format!(
                "On one device, {name}'s valid module fails where {other}'s passes: either it or the driver is wrong."
            );
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        };
        let devices = [failure, second].map(|cell| matrix.device_name(cell.device)).join(" and ");
        let evidence = format!("{name} fails on {devices}, where another route passes, such as {other}.");
        // An optimiser may have folded the undefined behaviour away, in the very way that makes its module pass.
        let is_unoptimised = |cell: &&&Cell| matrix.lab.routes[cell.route].is_unoptimised();
        let probed = passing.iter().find(is_unoptimised).into_iter().chain([&beside]);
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
        if let Some(other) = witnesses.iter().find(|cell| cell.is_flaky() || !self.agree(cell, failure)) {
            let evidence = format!("No route passes, but {} fails in another way.", self.matrix.describe(other));
            return Verdict::unknown(
                evidence,
                "look in the case for undefined behaviour, or for values that the specification leaves open.",
            );
        }
        if !matches!(failure.kind(), Kind::Mismatch | Kind::Validation) {
            let evidence = format!("Every route ends in {}, so there is no result to compare.", failure.kind().name());
            return Verdict::unknown(evidence, ANOTHER_DEVICE);
        }
        let Some(second) = witnesses.iter().find(|cell| self.are_distinct(cell, failure)) else {
            return Verdict::unknown(
                "Every route agrees on another result, but on one device only.".into(),
                ANOTHER_DEVICE,
            );
        };
        let is_glslang = |cell: &&Cell| matches!(self.route(cell), Route::Shaderc | Route::ShadercHlsl);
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
            (Kind::Validation, ..) => a.attempt.outcome.signature() == b.attempt.outcome.signature(),
            (_, Some((plan, ours)), Some((_, theirs))) => {
                a.attempt.outcome == b.attempt.outcome
                    || differences(plan, &theirs, &ours).iter().all(|it| it.may_be_precision)
            }
            _ => true,
        }
    }

    /// The same module passes in `other`.
    fn against_driver(&self, other: &Cell) -> Verdict {
        let (matrix, failure) = (self.matrix, self.failure);
        let (here, there) = (matrix.device_name(failure.device), matrix.device_name(other.device));
        let evidence = format!(
            "{}'s module fails on {here}, and the same module passes on {there}.",
            matrix.route_name(failure.route)
        );
        let contradicts = |cell: &&Cell| {
            cell.device == other.device
                && cell.fails()
                && (matrix.cell(cell.route, failure.device).passes() || self.agree(cell, failure))
        };
        let bench = self.bench(failure);
        let doubt = if failure.attempt.plan.is_none() || failure.kind() == Kind::Validation {
            let why =
                format!("The failure is {}, which is found before the driver's work is judged.", failure.kind().name());
            Some(Verdict::unknown(why, "read the message: the module may need what this device does not offer."))
        } else if bench.validator.is_none() && !bench.pool.validates() {
            Some(Verdict::unknown(
                "Nothing has validated the module.".into(),
                "install spirv-val and the validation layer.",
            ))
        } else if let Some(cell) = self.witnesses().find(contradicts) {
            Some(Verdict::unknown(format!("But {} fails.", matrix.describe(cell)), ANOTHER_DEVICE))
        } else {
            let unoptimised =
                matrix.cells.iter().filter(|cell| cell.passes() && matrix.lab.routes[cell.route].is_unoptimised());
            let mut probed = std::iter::once(other).chain(unoptimised.take(1));
            probed
                .find_map(|cell| self.undefined(cell))
                .or_else(|| self.subgroup_size(other))
                .or_else(|| self.precision(other))
        };
        if let Some(mut unknown) = doubt {
            unknown.evidence.insert(0, evidence);
            return unknown;
        }
        let verdict = Verdict { party: Some(here), ..Verdict::new(Blame::Driver, evidence) }
            .and("The module is valid, and no other route contradicts this.")
            .and("The result does not hang on access out of bounds, uninitialised memory, the subgroup size or precision.")
            .resting_on(bench.device(), self.bench(other).device());
        match failure.kind() {
            Kind::Timeout | Kind::OutOfMemory => Verdict { confidence: Some(Confidence::Likely), ..verdict }
                .and("The device may only be slower or smaller."),
            _ => verdict,
        }
    }

    /// Probes a cell that passes.
    fn undefined(&self, cell: &Cell) -> Option<Verdict> {
        let (bench, plan) = (self.bench(cell), cell.attempt.plan.as_ref()?);
        let is_right = |readback: &_| self.matrix.lab.case.judge(plan, readback, bench.device()).is_empty();
        let place = self.matrix.describe(cell);
        match undefined_behaviour(bench, plan, is_right) {
            Ok(hazards) => {
                let evidence =
                    format!("With {place}, the case passes but has undefined behaviour: {}.", hazards.first()?);
                Some(Verdict::unknown(evidence, "mend the case, and triage it again."))
            }
            Err(why) => Some(Verdict::unknown(
                format!("The probes for undefined behaviour failed with {place}: {why}"),
                ANOTHER_DEVICE,
            )),
        }
    }

    fn subgroup_size(&self, other: &Cell) -> Option<Verdict> {
        let plan = self.failure.attempt.plan.as_ref().filter(|plan| uses_subgroups(plan))?;
        let sizes = |cell| {
            let limit = |name| self.bench(cell).device().limits.get(name).copied();
            ["subgroupSize", "minSubgroupSize", "maxSubgroupSize"]
                .map(|name| limit(name).or(limit("subgroupSize")).unwrap_or(0))
        };
        let (here, there) = (sizes(self.failure), sizes(other));
        if [here, there].as_flattened().iter().all(|size| *size == here[0]) {
            return None;
        }
        // The difference must remain where both devices are made to use one size.
        let at_size = |cell: &Cell, size: u64| {
            let mut plan = plan.clone();
            plan.passes
                .iter_mut()
                .flat_map(|pass| &mut pass.shaders)
                .for_each(|it| it.required_subgroup_size = Some(size as u32));
            let attempt = Attempt { plan: Some(plan), ..cell.attempt.clone() };
            self.bench(cell).execute_once(self.matrix.lab.case.as_ref(), attempt).outcome.kind
        };
        let remains =
            |&size: &u64| at_size(self.failure, size) == self.failure.kind() && at_size(other, size) == Kind::Pass;
        (![there[0], here[0]].iter().any(remains)).then(|| {
            let evidence =
                format!("It uses subgroups, whose size is {} on the one and {} on the other.", here[0], there[0]);
            Verdict::unknown(evidence, "compare two devices at one subgroup size, or make the case independent of it.")
        })
    }

    fn precision(&self, other: &Cell) -> Option<Verdict> {
        let ((plan, wrong), (_, right)) = (results(&self.failure.attempt)?, results(&other.attempt)?);
        differences(plan, &right, &wrong).iter().all(|difference| difference.may_be_precision).then(|| {
            let evidence =
                "The two results differ no more than unspecified precision, NaNs or infinities could explain.";
            Verdict::unknown(
                evidence.into(),
                "compare the case's tolerance with the precision that Vulkan requires of its operations.",
            )
        })
    }
}

fn results(attempt: &Attempt) -> Option<(&Plan, crate::lab::Outputs)> {
    let plan = attempt.plan.as_ref()?;
    Some((plan, outputs(plan, attempt.readback.as_ref()?)))
}

fn uses_subgroups(plan: &Plan) -> bool {
    let modules = plan.modules.iter().filter_map(|module| crate::spirv::load(&module.words).ok());
    let mut capabilities = modules.flat_map(|module| module.capabilities).map(|it| it.operands[0].to_string());
    capabilities.any(|name| name.starts_with("Group") || name.starts_with("Subgroup"))
}
