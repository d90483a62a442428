//! The reference device: it runs a plan by the specification, and knows which results that fixes.
//!
//! ```text
//! machine     the plan's commands, and its memories
//!   graphics, rays, or a dispatch     start groups of invocations, and give them their inputs
//!     group       runs its subgroups in turn, from barrier to barrier
//!       subgroup    runs a program's steps under a mask of lanes
//!         compute     the arithmetic
//! ```
//!
//! It shares no arithmetic with hlslc, or it would be no witness against it.

mod choices;
mod compute;
mod device;
mod float;
mod graphics;
mod group;
mod image;
mod machine;
mod memory;
mod program;
mod rays;
mod report;
mod stop;
mod subgroup;
mod value;

pub(crate) use choices::Choice;
pub(crate) use device::NAME;

use super::{Executor, Isolation, UnexplainedDeath};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Admitted, Execution, Pass, Work};
use machine::Machine;
use std::time::{Duration, Instant};
use stop::Stop;

pub(crate) struct Reference {
    device: DeviceInfo,
    choice: Choice,
    timeout: Duration,
}

impl Reference {
    pub fn new(choice: Choice, timeout: Duration) -> Reference {
        Reference {
            device: device::describe(choice),
            choice,
            timeout,
        }
    }
}

impl Executor for Reference {
    fn device(&self) -> &DeviceInfo {
        &self.device
    }

    fn validates(&self) -> bool {
        false
    }

    fn run(&self, plan: &Admitted, _: Isolation) -> Execution {
        let no_pass = Pass::new(
            Vec::new(),
            Work::Dispatch {
                base: [0; 3],
                groups: [0; 3],
            },
        );
        let mut machine = Machine::new(
            plan.plan(),
            &no_pass,
            self.choice,
            Instant::now() + self.timeout,
        );
        match machine.run() {
            Ok(()) => Execution::Finished(machine.into_readback()),
            Err(Stop::Undefined(violation)) => Execution::Undefined(machine.describe(&violation)),
            Err(Stop::Unsupported(what)) => Execution::Unsupported(what),
            Err(Stop::TooLarge(why)) => Execution::Unsupported(format!("the room, where {why}")),
            Err(Stop::TimedOut) => Execution::TimedOut {
                last_output: String::new(),
            },
        }
    }

    fn wedged(&self) -> Option<&str> {
        None
    }

    fn unexplained_deaths(&self) -> Vec<UnexplainedDeath> {
        Vec::new()
    }
}
