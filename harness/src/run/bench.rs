//! One attempt at one case: compile, validate, plan, execute, judge.

use crate::compile::{Compiler, Validator};
use crate::execute::worker::{NoDevice, Pool, Settings};
use crate::model::case::{Case, Mismatch, NotRun, Source};
use crate::model::device::{DeviceInfo, Validation};
use crate::model::outcome::{Kind, Outcome};
use crate::model::plan::{Execution, Module, Plan, Readback};

/// A device, with the validators that guard it.
pub(crate) struct Bench {
    pub pool: Pool,
    pub validator: Option<Validator>,
}

/// The outcome, and what was made on the way to it.
#[derive(Clone, Debug)]
pub(crate) struct Attempt {
    pub outcome: Outcome,
    pub sources: Vec<Source>,
    /// One for each source, up to the first that did not compile.
    pub modules: Vec<Module>,
    pub plan: Option<Plan>,
    pub readback: Option<Readback>,
    pub mismatches: Vec<Mismatch>,
}

impl Attempt {
    pub fn new(outcome: Outcome) -> Attempt {
        let (sources, modules, plan, readback, mismatches) = Default::default();
        Attempt {
            outcome,
            sources,
            modules,
            plan,
            readback,
            mismatches,
        }
    }

    fn prepared(
        sources: Vec<Source>,
        modules: Vec<Module>,
        plan: Result<Plan, Outcome>,
    ) -> Attempt {
        match plan {
            Ok(plan) => Attempt {
                sources,
                modules,
                plan: Some(plan),
                ..Attempt::new(NOT_EXECUTED)
            },
            Err(outcome) => Attempt {
                sources,
                modules,
                ..Attempt::new(outcome)
            },
        }
    }

    pub fn module_hashes(&self) -> Vec<String> {
        self.modules.iter().map(Module::hash).collect()
    }
}

impl From<NotRun> for Outcome {
    fn from(not_run: NotRun) -> Outcome {
        match not_run {
            NotRun::Skip(why) => Outcome::new(Kind::Skip, why),
            NotRun::Fail(why) => Outcome::new(Kind::Interface, why),
        }
    }
}

impl Bench {
    pub fn open(settings: Settings) -> Result<Bench, NoDevice> {
        let validate = settings.validation != Validation::Off;
        let pool = Pool::start(settings)?;
        Ok(Bench {
            validator: validate.then(|| Validator::find(pool.device())).flatten(),
            pool,
        })
    }

    pub fn device(&self) -> &DeviceInfo {
        self.pool.device()
    }

    pub fn attempt(&self, case: &dyn Case, compiler: &Compiler) -> Attempt {
        self.execute(case, self.prepare(case, compiler))
    }

    /// Everything short of the device. The attempt has a plan if it can go on, and otherwise its outcome.
    pub fn prepare(&self, case: &dyn Case, compiler: &Compiler) -> Attempt {
        if let Some(modules) = case.modules() {
            let plan = guarded(|| {
                modules
                    .iter()
                    .try_for_each(|module| self.validate(module))?;
                Ok(case.plan(modules.to_vec(), self.device())?)
            });
            return Attempt::prepared(Vec::new(), modules.to_vec(), plan);
        }
        match case.shaders(compiler.language(), self.device()) {
            Ok(sources) => self.prepare_sources(case, compiler, sources),
            Err(not_run) => Attempt::new(not_run.into()),
        }
    }

    /// As [`Bench::prepare`], with `sources` in place of the case's own.
    pub fn prepare_sources(
        &self,
        case: &dyn Case,
        compiler: &Compiler,
        sources: Vec<Source>,
    ) -> Attempt {
        let mut modules: Vec<Module> = Vec::new();
        let plan = guarded(|| {
            for (index, source) in sources.iter().enumerate() {
                let same = sources[..index]
                    .iter()
                    .position(|earlier| earlier == source);
                modules.push(match same {
                    Some(earlier) => modules[earlier].clone(),
                    None => compiler.compile(source)?,
                });
                self.validate(&modules[index]).map_err(|failure| {
                    Outcome::new(
                        failure.kind,
                        format!("{}: {}", source.path.display(), failure.message),
                    )
                })?;
            }
            Ok(case.plan(modules.clone(), self.device())?)
        });
        Attempt::prepared(sources, modules, plan)
    }

    /// Whether `module` may reach the driver.
    pub fn validate(&self, module: &Module) -> Result<(), Outcome> {
        if let Some(validator) = &self.validator {
            validator.validate(module)?;
        }
        let findings = crate::spirv::check::check(&module.words)
            .map_err(|why| Outcome::new(Kind::InvalidModule, why))?;
        let lines: Vec<_> = findings.iter().map(ToString::to_string).collect();
        if lines.is_empty() {
            Ok(())
        } else {
            Err(Outcome::new(Kind::BrokenRule, lines.join("\n")))
        }
    }

    /// Runs a prepared attempt beside those of other threads.
    pub fn execute(&self, case: &dyn Case, prepared: Attempt) -> Attempt {
        self.finish(case, prepared, |plan| self.pool.execute(case.name(), plan))
    }

    /// Runs a prepared attempt in a fresh worker, while nothing else runs.
    pub fn execute_alone(&self, case: &dyn Case, prepared: Attempt) -> Attempt {
        self.finish(case, prepared, |plan| self.pool.execute_alone(plan))
    }

    /// Runs a prepared attempt with no second try, so that a failure's rate can be measured.
    pub fn execute_once(&self, case: &dyn Case, prepared: Attempt) -> Attempt {
        self.finish(case, prepared, |plan| self.pool.execute_once(plan))
    }

    fn finish(
        &self,
        case: &dyn Case,
        mut attempt: Attempt,
        execute: impl FnOnce(&Plan) -> Execution,
    ) -> Attempt {
        let Some(plan) = &attempt.plan else {
            return attempt;
        };
        attempt.outcome = match execute(plan) {
            Execution::Finished(readback) => {
                let judged = guarded(|| Ok(case.judge(plan, &readback, self.device())));
                attempt.readback = Some(readback);
                judged.map_or_else(
                    |panic| panic,
                    |mismatches| {
                        attempt.mismatches = mismatches;
                        verdict(&attempt.mismatches)
                    },
                )
            }
            other => execution_outcome(other),
        };
        attempt
    }
}

/// Of an execution that left nothing to judge.
pub(crate) fn execution_outcome(execution: Execution) -> Outcome {
    let with_output = |what: String, output: String| match output.trim() {
        "" => what,
        output => format!("{what}\nThe worker's last output:\n{output}"),
    };
    match execution {
        Execution::Finished(_) => NOT_EXECUTED,
        Execution::Unsupported(what) => {
            Outcome::new(Kind::Skip, format!("the device lacks {what}"))
        }
        Execution::Invalid(errors) => Outcome::new(Kind::Validation, errors.join("\n")),
        Execution::Error(what) => Outcome::new(Kind::VulkanError, what),
        Execution::OutOfMemory(what) => Outcome::new(Kind::OutOfMemory, what),
        Execution::DeviceLost(what) => Outcome::new(Kind::DeviceLost, what),
        Execution::Crashed { cause, last_output } => {
            Outcome::new(Kind::Crash, with_output(cause, last_output))
        }
        Execution::TimedOut { last_output } => Outcome::new(
            Kind::Timeout,
            with_output("the device did not finish in time".into(), last_output),
        ),
        Execution::Wedged(why) => Outcome::new(Kind::Wedged, why),
    }
}

/// Not a pass, so that a prepared attempt cannot be taken for one.
const NOT_EXECUTED: Outcome = Outcome {
    kind: Kind::HarnessError,
    message: String::new(),
};

fn verdict(mismatches: &[Mismatch]) -> Outcome {
    let lines: Vec<_> = mismatches
        .iter()
        .map(|wrong| format!("{}: {}", wrong.subject, wrong.message))
        .collect();
    if lines.is_empty() {
        Outcome::PASS
    } else {
        Outcome::new(Kind::Mismatch, lines.join("\n"))
    }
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
