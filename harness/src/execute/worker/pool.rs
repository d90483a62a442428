//! Runs plans in a shared worker, and finds the plan to blame when that worker dies.
//!
//! A death says little: any plan in flight may be the cause, or an earlier one that left the driver
//! corrupt. So each plan that was in flight runs again in a fresh worker, while nothing else uses
//! the device, and only what happens there is charged to it. Each fresh worker first runs a
//! known-good probe, so that a wedged device is charged to no plan.

use super::process::{End, START_TIMEOUT, Worker};
use super::protocol::{Greeting, Task};
use super::{NoDevice, Settings, probe};
use crate::execute::Trace;
use crate::execute::{DeathObserver, Executor, Isolation, UnexplainedDeath};
use crate::model::device::{DeviceInfo, Validation};
use crate::model::plan::{Admitted, Execution};
use crate::model::plan::{Module, Plan};
use crate::support::files;
use std::collections::VecDeque;

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, OnceLock, RwLock};

const MOST_FATAL_PLANS: usize = 64;

pub struct Pool {
    settings: Settings,
    device: DeviceInfo,
    validates: bool,
    /// Plans that share the worker hold the lock for reading, and one that runs alone for writing.
    worker: RwLock<Worker>,
    /// Whether the worker has run nothing but the probe.
    fresh: AtomicBool,
    wedged: OnceLock<String>,
    inquests: Mutex<Vec<Inquest>>,
    /// The last plans with which a worker ended, by [`modules_hash`], with those ends.
    fatal: Mutex<VecDeque<(String, Arc<End>)>>,
    observer: OnceLock<DeathObserver>,
}

/// The end of a worker, and whether one of its plans has reproduced it.
struct Inquest {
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
            inquests: Mutex::default(),
            fatal: Mutex::default(),
            observer: OnceLock::new(),
        })
    }

    fn run_shared(&self, name: &str, plan: &Admitted) -> Execution {
        let end = loop {
            let worker = self.worker.read().unwrap();
            if let Some(why) = self.wedged() {
                return Execution::Wedged(why.into());
            }
            if !worker.has_ended() {
                self.fresh.store(false, Ordering::Relaxed);
                match self.execute_in(&worker, name, plan) {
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
        let inquest = self.open_inquest(&end);
        let (execution, reproduced) = match self.run_fresh(name, plan) {
            // The plan cannot run again, but no other plan can have been the cause.
            Ok(Execution::Wedged(_)) if end.suspects == [name] => (end.fault.clone(), true),
            Ok(execution) => (execution, false),
            Err(again) => (again.fault.clone(), true),
        };
        self.inquests.lock().unwrap()[inquest].explained |= reproduced;
        execution
    }

    /// Returns the index of the inquest into `end`, which the first of its plans opens.
    fn open_inquest(&self, end: &Arc<End>) -> usize {
        let mut inquests = self.inquests.lock().unwrap();
        if let Some(index) = inquests.iter().position(|it| Arc::ptr_eq(&it.end, end)) {
            return index;
        }
        if let Some(observer) = self.observer.get() {
            observer(end.death(), end.fault.clone());
        }
        inquests.push(Inquest {
            end: end.clone(),
            explained: false,
        });
        inquests.len() - 1
    }

    /// Runs the plan alone in the present worker, which is replaced only if it has ended.
    fn run_once(&self, plan: &Admitted) -> Execution {
        let mut worker = self.worker.write().unwrap();
        if worker.has_ended() {
            self.replace(&mut worker);
        }
        if let Some(why) = self.wedged() {
            return Execution::Wedged(why.into());
        }
        self.fresh.store(false, Ordering::Relaxed);
        self.execute_in(&worker, "", plan)
            .unwrap_or_else(|end| end.fault.clone())
    }

    fn run_fresh(&self, name: &str, plan: &Admitted) -> Result<Execution, Arc<End>> {
        let mut worker = self.worker.write().unwrap();
        if !self.fresh.load(Ordering::Relaxed) {
            self.replace(&mut worker);
        }
        if let Some(why) = self.wedged() {
            return Ok(Execution::Wedged(why.into()));
        }
        self.fresh.store(false, Ordering::Relaxed);
        self.execute_in(&worker, name, plan)
            .inspect_err(|_| self.replace(&mut worker))
    }

    /// The error is the worker's death. A lost connection is none: it only ends all testing.
    fn execute_in(
        &self,
        worker: &Worker,
        name: &str,
        plan: &Admitted,
    ) -> Result<Execution, Arc<End>> {
        worker
            .execute(name, plan, self.settings.timeout)
            .or_else(|end| match &end.fault {
                Execution::Wedged(why) => {
                    self.wedged.get_or_init(|| why.clone());
                    Ok(end.fault.clone())
                }
                _ => {
                    let mut fatal = self.fatal.lock().unwrap();
                    fatal.push_front((modules_hash(plan.plan()), end.clone()));
                    fatal.truncate(MOST_FATAL_PLANS);
                    Err(end)
                }
            })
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
        let plan = probe::plan();
        let verdict = match plan.admit(&device) {
            Ok(plan) => worker
                .execute("probe", &plan, timeout)
                .map_err(|end| end.cause()),
            Err(refusal) => Ok(refusal),
        };
        verdict
            .and_then(probe::judge)
            .map_err(|why| format!("a known-good shader fails too: {why}"))?;
        Ok(worker)
    }
}

impl Executor for Pool {
    fn device(&self) -> &DeviceInfo {
        &self.device
    }

    fn validates(&self) -> bool {
        self.validates
    }

    fn run(&self, plan: &Admitted, isolation: Isolation) -> Execution {
        match isolation {
            Isolation::Shared { name } => self.run_shared(name, plan),
            Isolation::Once => self.run_once(plan),
            Isolation::Fresh => self
                .run_fresh("", plan)
                .unwrap_or_else(|end| end.fault.clone()),
        }
    }

    fn trace(&self, plan: &Plan) -> Option<Trace> {
        let hash = modules_hash(plan);
        if let Some((_, end)) = self.fatal.lock().unwrap().iter().find(|it| it.0 == hash) {
            return Some(end.trace.clone());
        }
        // What a shared worker prints is of many plans, so this one gets a worker of its own.
        let mut worker = self.worker.write().unwrap();
        let plan = plan
            .admit(&self.device)
            .ok()
            .filter(|_| worker.may_have_printed())?;
        self.replace(&mut worker);
        worker.forget_output();
        let _ = worker.execute("", &plan, self.settings.timeout);
        let trace = worker.retire().trace.clone();
        self.replace(&mut worker);
        Some(trace)
    }

    fn wedged(&self) -> Option<&str> {
        self.wedged.get().map(String::as_str)
    }

    fn unexplained_deaths(&self) -> Vec<UnexplainedDeath> {
        let inquests = self.inquests.lock().unwrap();
        let open = inquests.iter().filter(|inquest| !inquest.explained);
        open.map(|inquest| inquest.end.death()).collect()
    }

    fn observe_deaths(&self, observer: DeathObserver) {
        self.observer.get_or_init(|| observer);
    }
}

fn modules_hash(plan: &Plan) -> String {
    files::hash(plan.modules.iter().map(Module::bytes))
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
