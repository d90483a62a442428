//! What every kind of device offers to the runner.

use super::Trace;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Admitted, Execution, Plan};

/// Runs plans on one device. Many threads may call it at once.
pub trait Executor: Send + Sync {
    fn device(&self) -> &DeviceInfo;

    /// Whether the executor itself refuses invalid modules and calls, as Vulkan's validation
    /// layer does.
    fn validates(&self) -> bool;

    /// Runs a plan that is known to be valid and to fit the device.
    fn run(&self, plan: &Admitted, isolation: Isolation) -> Execution;

    /// Why the device no longer runs even a known-good plan. From then on each plan gives
    /// [`Execution::Wedged`].
    fn wedged(&self) -> Option<&str>;

    /// The deaths so far that no plan reproduced. Ask while no plan runs.
    fn unexplained_deaths(&self) -> Vec<UnexplainedDeath>;

    /// From now on, tells `observer` of each death under a shared plan as it happens, before any of
    /// the plans in flight runs again. An executor that cannot die has nothing to tell.
    fn observe_deaths(&self, _observer: DeathObserver) {}

    /// What the driver leaves behind with a plan that has just failed. The plan may run again, alone.
    fn trace(&self, _plan: &Plan) -> Option<Trace> {
        None
    }

    /// Runs any plan. One that is not valid, or does not fit, never reaches the device.
    fn execute(&self, plan: &Plan, isolation: Isolation) -> Execution {
        match plan.admit(self.device()) {
            Ok(admitted) => self.run(&admitted, isolation),
            Err(refusal) => refusal,
        }
    }
}

/// Takes a death, and what the plan that caused it would be charged with.
pub type DeathObserver = Box<dyn Fn(UnexplainedDeath, Execution) + Send + Sync>;

/// How far a plan is kept from the others.
#[derive(Clone, Copy, Debug)]
pub enum Isolation<'a> {
    /// The plan runs beside those of other threads, and again alone if the device dies meanwhile.
    /// The name stands for it in an [`UnexplainedDeath`].
    Shared { name: &'a str },
    /// The plan runs exactly once while no other does, so that a failure's rate can be measured.
    Once,
    /// As `Once`, on a device that has run nothing else.
    Fresh,
}

/// The end of a worker that none of its plans reproduces alone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnexplainedDeath {
    pub cause: String,
    pub last_output: String,
    /// The names of the plans that were in flight.
    pub cases: Vec<String>,
}
