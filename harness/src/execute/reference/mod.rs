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
use std::time::Duration;
use stop::Stop;

const NOMINAL_SUBGROUP_SIZE: u32 = 32;
const LEAST_SUBPIXEL_BITS: u32 = 4;

/// How long a run may go on before it counts as a timeout.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    pub time: Duration,
    /// A step is one instruction of one subgroup. Unlike time, their count is the same on a busy
    /// machine, so it can be tight where the size of the work is known.
    pub steps: u64,
}

impl From<Duration> for Patience {
    fn from(time: Duration) -> Patience {
        Patience {
            time,
            steps: u64::MAX,
        }
    }
}

pub(crate) struct Reference {
    own: DeviceInfo,
    /// The device that cases see in place of the reference's own description.
    imitated: Option<DeviceInfo>,
    choice: Choice,
    subgroup_size: u32,
    patience: Patience,
}

impl Reference {
    pub fn new(choice: Choice, patience: impl Into<Patience>) -> Reference {
        Reference::with_subgroups(choice, NOMINAL_SUBGROUP_SIZE, patience.into())
    }

    /// A reference that shows what a right driver would do on `device`. Cases plan and judge as
    /// they do there, and subgroups have that device's size unless `choice` names one.
    pub fn imitating(
        device: &DeviceInfo,
        choice: Choice,
        patience: impl Into<Patience>,
    ) -> Reference {
        let size = match device.limits.get("subgroupSize") {
            Some(&size @ 1..=128) => size as u32,
            _ => NOMINAL_SUBGROUP_SIZE,
        };
        Reference {
            imitated: Some(device.clone()),
            ..Reference::with_subgroups(choice, size, patience.into())
        }
    }

    fn with_subgroups(choice: Choice, usual_size: u32, patience: Patience) -> Reference {
        let subgroup_size = match choice {
            Choice::SubgroupSize(size) => size,
            _ => usual_size,
        };
        Reference {
            own: device::describe(subgroup_size),
            imitated: None,
            choice,
            subgroup_size,
            patience,
        }
    }
}

impl Executor for Reference {
    fn device(&self) -> &DeviceInfo {
        self.imitated.as_ref().unwrap_or(&self.own)
    }

    fn validates(&self) -> bool {
        false
    }

    fn run(&self, plan: &Admitted, _: Isolation) -> Execution {
        if self.imitated.is_some()
            && let Err(refusal) = plan.plan().admit(&self.own)
        {
            return refusal;
        }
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
            self.subgroup_size,
            self.device()
                .limits
                .get("subPixelPrecisionBits")
                .map_or(LEAST_SUBPIXEL_BITS, |&bits| bits as u32),
            self.patience,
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
