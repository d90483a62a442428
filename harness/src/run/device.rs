//! One attempt at one case: compile, validate, plan, execute, judge.

use super::Attempt;
use crate::compile::{Compiler, Validator};
use crate::execute::reference::{self, Choice, Reference};
use crate::execute::worker::{self, NoDevice, Pool, Settings};
use crate::execute::{Executor, Isolation};
use crate::model::case::{Case, Mismatch, NotRun};
use crate::model::device::{DeviceInfo, Setup, Validation};
use crate::model::exit::CouldNotTest;
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::plan::{Certainty, Execution, Module, Plan, Readback};
use crate::model::source::Source;
use crate::spirv::check::check;
use crate::spirv::guarantees::GUARANTEES;
use crate::spirv::requirements::Requirements;
use crate::support::text::{complain, plain};

/// An open device, with the validator that guards it.
pub(crate) struct Device {
    pub executor: Box<dyn Executor>,
    pub validator: Option<Validator>,
    validation: Validation,
    /// How a driver was opened.
    settings: Option<Settings>,
}

impl Device {
    pub fn open(settings: Settings) -> Result<Device, NoDevice> {
        let validation = settings.validation;
        let executor: Box<dyn Executor> = match settings.device.as_deref() {
            Some(reference::NAME) => Box::new(Reference::new(Choice::Nominal, settings.timeout)),
            _ => Box::new(Pool::start(settings.clone())?),
        };
        Ok(Device {
            settings: Some(settings),
            ..Device::new(executor, validation)
        })
    }

    /// The setup of the device that [`Device::open`] opens. The reference has none.
    pub fn setup(settings: &Settings) -> Result<Setup, NoDevice> {
        match settings.device.as_deref() {
            Some(reference::NAME) => Ok(Setup::default()),
            _ => worker::setup(settings),
        }
    }

    /// As much of its own setup as can be found out.
    pub fn own_setup(&self) -> Setup {
        self.settings
            .iter()
            .flat_map(Device::setup)
            .next()
            .unwrap_or_default()
    }

    pub fn new(executor: Box<dyn Executor>, validation: Validation) -> Device {
        let validator = match validation {
            Validation::Off => None,
            Validation::On | Validation::WhereInstalled => Validator::find(executor.device()),
        };
        Device {
            executor,
            validator,
            validation,
            settings: None,
        }
    }

    pub fn info(&self) -> &DeviceInfo {
        self.executor.device()
    }

    /// Prepares the case, and runs it beside those of other threads.
    pub fn attempt(&self, case: &dyn Case, compiler: &Compiler) -> Attempt {
        let isolation = Isolation::Shared { name: case.name() };
        let mut attempt = self.execute(case, self.prepare(case, compiler), isolation);
        let has_finding = |it: &Attempt| it.outcome.kind == Kind::Undefined || it.has_warnings();
        if has_finding(&attempt) {
            let again = self.execute(case, self.prepare_with_lines(case, compiler), isolation);
            if has_finding(&again) && again.outcome.kind == attempt.outcome.kind {
                attempt.outcome = again.outcome;
            }
        }
        attempt
    }

    /// As [`Device::prepare`], with line information in the modules. They only serve to name the
    /// place of what the reference has found in the modules without it.
    pub fn prepare_with_lines(&self, case: &dyn Case, compiler: &Compiler) -> Attempt {
        match case.shaders(compiler.language(), self.info()) {
            Ok(mut sources) => {
                sources
                    .iter_mut()
                    .for_each(|it| it.flags.push(Source::LINES.into()));
                self.prepare_sources(case, compiler, sources)
            }
            Err(not_run) => Attempt::new(not_run.into()),
        }
    }

    /// Does everything short of running. The attempt has a plan if it can go on, and otherwise
    /// its outcome.
    pub fn prepare(&self, case: &dyn Case, compiler: &Compiler) -> Attempt {
        match case.shaders(compiler.language(), self.info()) {
            Ok(sources) => self.prepare_sources(case, compiler, sources),
            Err(not_run) => Attempt::new(not_run.into()),
        }
    }

    /// As [`Device::prepare`], with `sources` in place of the case's own.
    pub fn prepare_sources(
        &self,
        case: &dyn Case,
        compiler: &Compiler,
        sources: Vec<Source>,
    ) -> Attempt {
        let mut modules: Vec<Module> = Vec::new();
        let (mut refused_source, mut lacking_guarantee) = (None, None);
        let plan = guarded(|| {
            for (index, source) in sources.iter().enumerate() {
                refused_source = Some(index);
                let same = sources[..index]
                    .iter()
                    .position(|earlier| earlier == source);
                modules.push(match same {
                    Some(earlier) => modules[earlier].clone(),
                    None => compiler.compile(source)?,
                });
                self.validate(&modules[index]).map_err(|failure| Outcome {
                    message: format!("{}: {}", source.path.display(), failure.message),
                    ..failure
                })?;
            }
            refused_source = None;
            let mut planned = modules.clone();
            if self.validation == Validation::Off && case.is_tried_without_guarantees() {
                lacking_guarantee = self.remove_lacking_guarantees(&mut planned);
            }
            let idle_extension = self.lacking_extension(&sources, &planned);
            let plan = case.plan(planned, self.info())?;
            idle_extension.map_or(Ok(plan), Err)
        });
        let attempt = match plan {
            Ok(plan) => Attempt::planned(plan),
            Err(outcome) => Attempt::new(outcome),
        };
        Attempt {
            sources,
            modules,
            refused_source,
            lacking_guarantee,
            ..attempt
        }
    }

    /// The skip for a module that declares an extension which the device cannot take, though the
    /// device has all of the module's capabilities. A compiler's flag is the usual cause.
    fn lacking_extension(&self, sources: &[Source], modules: &[Module]) -> Option<Outcome> {
        let has = |name: &str| self.info().has(name);
        let (source, (extension, needs)) =
            sources.iter().zip(modules).find_map(|(source, module)| {
                Some((
                    source,
                    Requirements::read(&module.words)
                        .ok()?
                        .idle_extension(has)?,
                ))
            })?;
        let file = source.path.file_name().unwrap_or_default().display();
        let needs = needs.join(" or ");
        let why =
            format!("the module of {file} declares {extension}, and the device has no {needs}");
        Some(Outcome::skip(SkipCause::Compiler, why))
    }

    /// Returns the feature of one that it removed.
    fn remove_lacking_guarantees(&self, modules: &mut [Module]) -> Option<&'static str> {
        let mut removed = None;
        for guarantee in GUARANTEES.iter().filter(|it| !self.info().has(it.feature)) {
            for module in &mut *modules {
                if let Some(without) = guarantee.removed_from(module) {
                    (*module, removed) = (without, Some(guarantee.feature));
                }
            }
        }
        removed
    }

    /// Whether `module` may reach the driver.
    pub fn validate(&self, module: &Module) -> Result<(), Outcome> {
        validate(module, self.validator.as_ref())
    }

    /// Runs a prepared attempt, and judges what it reads back. One with no plan stays as it is.
    pub fn execute(&self, case: &dyn Case, mut attempt: Attempt, isolation: Isolation) -> Attempt {
        let Some(plan) = &attempt.plan else {
            return attempt;
        };
        let readback = match self.run(plan, isolation) {
            Ok(readback) => readback,
            Err(outcome) => return Attempt { outcome, ..attempt },
        };
        match guarded(|| Ok(case.judge(plan, &readback, self.info()))) {
            Ok(mismatches) => {
                let judge = |other: &Readback| case.judge(plan, other, self.info());
                attempt.outcome = match compared_poison(&readback, &mismatches, judge) {
                    Some(finding) => Outcome::new(Kind::Undefined, finding),
                    None => outcome_of(&mismatches, &readback),
                };
                attempt.mismatches = mismatches;
            }
            Err(panic) => attempt.outcome = panic,
        }
        if let Some(feature) = attempt.lacking_guarantee {
            attempt.outcome = without_guarantee(attempt.outcome, feature);
        }
        attempt.readback = Some(readback);
        attempt
    }

    /// Runs a plan. The error is the outcome of one that left nothing to judge.
    pub fn run(&self, plan: &Plan, isolation: Isolation) -> Result<Readback, Outcome> {
        readback_of(guarded(|| Ok(self.executor.execute(plan, isolation)))?)
    }

    /// Fails if the device has stopped working. Otherwise prints each death of a worker that no
    /// case reproduced, and returns whether there was one.
    pub fn report_deaths(&self) -> Result<bool, CouldNotTest> {
        if let Some(why) = self.executor.wedged() {
            return Err(CouldNotTest(format!("the device stopped working: {why}")));
        }
        let deaths = self.executor.unexplained_deaths();
        for death in &deaths {
            let (cause, cases) = (&death.cause, death.cases.join(", "));
            let what = format!("a worker died ({cause}), and none of {cases} did the same alone");
            complain!("error: {}", plain(&with_output(&what, &death.last_output)));
        }
        Ok(!deaths.is_empty())
    }
}

/// The error is the outcome of an execution that left nothing to judge.
pub(super) fn readback_of(execution: Execution) -> Result<Readback, Outcome> {
    let (kind, message) = match execution {
        Execution::Finished(readback) => return Ok(readback),
        Execution::Unsupported(what) => return Err(NotRun::device_lacks(&what).into()),
        Execution::Undefined(finding) => (Kind::Undefined, finding),
        Execution::Invalid(errors) => (Kind::Validation, errors.join("\n")),
        Execution::Error(what) => (Kind::VulkanError, what),
        Execution::OutOfMemory(what) => (Kind::OutOfMemory, what),
        Execution::DeviceLost(what) => (Kind::DeviceLost, what),
        Execution::Crashed { cause, last_output } => {
            (Kind::Crash, with_output(&cause, &last_output))
        }
        Execution::TimedOut { last_output } => (
            Kind::Timeout,
            with_output("the device did not finish in time", &last_output),
        ),
        Execution::Wedged(why) => (Kind::Wedged, why),
    };
    Err(Outcome::new(kind, message))
}

/// Whether `module` passes spirv-val, if there is one, and `check`.
pub(crate) fn validate(module: &Module, validator: Option<&Validator>) -> Result<(), Outcome> {
    if let Some(validator) = validator {
        validator.validate(module)?;
    }
    let findings = check(&module.words).map_err(|why| Outcome::new(Kind::InvalidModule, why))?;
    if findings.is_empty() {
        return Ok(());
    }
    let lines: Vec<_> = findings.iter().map(ToString::to_string).collect();
    Err(Outcome::new(Kind::BrokenRule, lines.join("\n")))
}

/// A device that never gave the guarantee is not wrong where the results break it.
fn without_guarantee(outcome: Outcome, feature: &str) -> Outcome {
    match outcome.kind {
        Kind::Mismatch => NotRun::device_lacks(feature).into(),
        Kind::Pass => Outcome::new(
            Kind::Pass,
            format!("the shaders ask for {feature}, which the device lacks, and ran without it"),
        ),
        _ => outcome,
    }
}

fn with_output(what: &str, output: &str) -> String {
    match output.trim() {
        "" => what.to_owned(),
        output => format!("{what}\nThe worker's last output:\n{output}"),
    }
}

/// The finding, if the case's verdict hangs on a value that the reference knows to be poison. Only
/// the case knows what it compares, so it is asked again with other values there.
fn compared_poison(
    readback: &Readback,
    mismatches: &[Mismatch],
    judge: impl Fn(&Readback) -> Vec<Mismatch>,
) -> Option<String> {
    let doubts = readback.remarks.doubts.iter();
    doubts
        .filter(|it| it.certainty == Certainty::Poison)
        .find_map(|poison| {
            let others = judge(&readback.with_others([poison]));
            let changed = others.iter().find(|it| !mismatches.contains(it))?;
            Some(format!(
                "poison is compared in {}\n  The value is poison since {}",
                changed.subject, poison.cause
            ))
        })
}

fn outcome_of(mismatches: &[Mismatch], readback: &Readback) -> Outcome {
    if mismatches.is_empty() {
        return Outcome::new(Kind::Pass, readback.remarks.warnings.join("\n"));
    }
    let line = |wrong: &Mismatch| format!("{}: {}", wrong.subject, wrong.message);
    let lines: Vec<_> = mismatches.iter().map(line).collect();
    let is_bad_check = mismatches.iter().any(|it| it.is_bad_check);
    let kind = if is_bad_check {
        Kind::BadCheck
    } else {
        Kind::Mismatch
    };
    Outcome::new(kind, lines.join("\n"))
}

/// A bug of ours, met on one compiler's strange output, costs that case and not the night's run.
fn guarded<T>(step: impl FnOnce() -> Result<T, Outcome>) -> Result<T, Outcome> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(step)).unwrap_or_else(|_| {
        Err(Outcome::new(
            Kind::HarnessError,
            "shaderproof panicked: please report this case",
        ))
    })
}
