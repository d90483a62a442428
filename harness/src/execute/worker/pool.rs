//! Runs plans in a shared worker, and finds the plan to blame when that worker dies.
//!
//! A death says little: any plan in flight may be the cause, or an earlier one that left the driver corrupt. So each
//! plan that was in flight runs again in a fresh worker, while nothing else uses the device, and only what happens there
//! is charged to it. Each fresh worker first runs a known-good probe, so that a wedged device is charged to no plan.

use super::process::{End, START_TIMEOUT, Worker};
use super::protocol::{Greeting, Task};
use super::{NoDevice, Settings, probe};
use crate::model::device::{DeviceInfo, Validation};
use crate::model::plan::{Execution, Plan};
use serde::{Deserialize, Serialize};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

pub struct Pool {
    settings: Settings,
    device: DeviceInfo,
    validates: bool,
    /// Plans that share the worker hold this for reading, and one that runs alone for writing.
    worker: RwLock<Worker>,
    /// The worker has run nothing but the probe.
    fresh: AtomicBool,
    wedged: OnceLock<String>,
    inquiries: Mutex<Vec<Inquiry>>,
}

/// The end of a worker that none of its plans reproduces alone.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Death {
    pub cause: String,
    pub last_output: String,
    /// The names of the plans that were in flight.
    pub cases: Vec<String>,
}

struct Inquiry {
    end: Arc<End>,
    explained: bool,
}

impl Pool {
    pub fn start(mut settings: Settings) -> Result<Pool, NoDevice> {
        let (worker, device, validates) = open(&settings)?;
        // A replacement must not quietly land on another device, or lose the layer.
        settings.device = Some(device.index.to_string());
        settings.validation = if validates {
            Validation::On
        } else {
            Validation::Off
        };
        Ok(Pool {
            settings,
            device,
            validates,
            worker: RwLock::new(worker),
            fresh: AtomicBool::new(true),
            wedged: OnceLock::new(),
            inquiries: Mutex::default(),
        })
    }

    pub fn device(&self) -> &DeviceInfo {
        &self.device
    }

    /// Whether the validation layer runs.
    pub fn validates(&self) -> bool {
        self.validates
    }

    /// Why the device no longer runs the probe. From then on each plan gives [`Execution::Wedged`].
    pub fn wedged(&self) -> Option<&str> {
        self.wedged.get().map(String::as_str)
    }

    /// Runs `plan` beside those of the other threads that call this. `name` stands for it in a [`Death`].
    pub fn execute(&self, name: &str, plan: &Plan) -> Execution {
        let end = loop {
            let worker = self.worker.read().unwrap();
            if let Some(why) = self.wedged() {
                return Execution::Wedged(why.into());
            }
            if !worker.has_ended() {
                self.fresh.store(false, Ordering::Relaxed);
                match worker.execute(name, plan, self.settings.timeout) {
                    Ok(execution) => return execution,
                    Err(end) => break end,
                }
            }
            drop(worker);
            let mut worker = self.worker.write().unwrap();
            if worker.has_ended() {
                self.replace(&mut worker);
            }
        };
        let (execution, reproduced) = match self.alone(name, plan) {
            // It cannot run again, but no other plan can have been the cause.
            Ok(Execution::Wedged(_)) if end.suspects == [name] => (end.fault.clone(), true),
            Ok(execution) => (execution, false),
            Err(again) => (again.fault.clone(), true),
        };
        let mut inquiries = self.inquiries.lock().unwrap();
        match inquiries
            .iter_mut()
            .find(|inquiry| Arc::ptr_eq(&inquiry.end, &end))
        {
            Some(inquiry) => inquiry.explained |= reproduced,
            None => inquiries.push(Inquiry {
                end,
                explained: reproduced,
            }),
        }
        execution
    }

    /// Runs `plan` exactly once, in a fresh worker, while no other plan runs.
    pub fn execute_alone(&self, plan: &Plan) -> Execution {
        self.alone("", plan).unwrap_or_else(|end| end.fault.clone())
    }

    /// Runs `plan` exactly once, while no other plan runs. A worker is only replaced when it has ended.
    pub fn execute_once(&self, plan: &Plan) -> Execution {
        let mut worker = self.worker.write().unwrap();
        if worker.has_ended() {
            self.replace(&mut worker);
        }
        if let Some(why) = self.wedged() {
            return Execution::Wedged(why.into());
        }
        self.fresh.store(false, Ordering::Relaxed);
        worker
            .execute("", plan, self.settings.timeout)
            .unwrap_or_else(|end| end.fault.clone())
    }

    /// The deaths so far that no plan reproduced. Call it when no [`Pool::execute`] is under way.
    pub fn unexplained_deaths(&self) -> Vec<Death> {
        let inquiries = self.inquiries.lock().unwrap();
        let death = |Inquiry { end, .. }: &Inquiry| Death {
            cause: end.cause(),
            last_output: end.last_output.clone(),
            cases: end.suspects.clone(),
        };
        inquiries
            .iter()
            .filter(|inquiry| !inquiry.explained)
            .map(death)
            .collect()
    }

    fn alone(&self, name: &str, plan: &Plan) -> Result<Execution, Arc<End>> {
        let mut worker = self.worker.write().unwrap();
        if !self.fresh.load(Ordering::Relaxed) {
            self.replace(&mut worker);
        }
        if let Some(why) = self.wedged() {
            return Ok(Execution::Wedged(why.into()));
        }
        self.fresh.store(false, Ordering::Relaxed);
        worker
            .execute(name, plan, self.settings.timeout)
            .inspect_err(|_| self.replace(&mut worker))
    }

    fn replace(&self, worker: &mut Worker) {
        if self.wedged().is_some() {
            return;
        }
        worker.retire();
        match self.probed_worker() {
            Ok(fresh) => {
                *worker = fresh;
                self.fresh.store(true, Ordering::Relaxed);
            }
            Err(why) => _ = self.wedged.set(why),
        }
    }

    fn probed_worker(&self) -> Result<Worker, String> {
        let (worker, device, _) = open(&self.settings).map_err(|error| error.0)?;
        if device != self.device {
            return Err(format!(
                "device {} is now {} ({})",
                device.index, device.name, device.driver_info
            ));
        }
        let timeout = self.settings.timeout.max(START_TIMEOUT);
        let verdict = worker
            .execute("probe", &probe::plan(), timeout)
            .map_err(|end| end.cause());
        verdict
            .and_then(probe::judge)
            .map_err(|why| format!("a known-good shader fails too: {why}"))?;
        Ok(worker)
    }
}

fn open(settings: &Settings) -> Result<(Worker, DeviceInfo, bool), NoDevice> {
    let task = Task::Open {
        device: settings.device.clone(),
        validation: settings.validation,
    };
    match Worker::start(settings, &task)? {
        (worker, Greeting::Opened { device, validation }) => Ok((worker, *device, validation)),
        _ => Err(NoDevice("the worker did not open a device".into())),
    }
}
