//! One worker process, as its supervisor sees it.

use super::host::{self, Connection, Exit, Host};
use super::protocol::{self, Greeting, PlanReply, Task};
use super::{NoDevice, Settings, remote};
use crate::execute::Trace;
use crate::execute::UnexplainedDeath;
use crate::model::plan::{Admitted, Execution};
use crate::support::unix::Socket;
use std::collections::BTreeMap;
use std::io::{self, BufReader, Write};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::Duration;

/// The least time that opening a device may take, however short the timeout for a plan is.
pub(super) const START_TIMEOUT: Duration = Duration::from_secs(30);

pub(super) struct Worker {
    host: Mutex<Box<dyn Host>>,
    requests: Mutex<Socket>,
    flights: Arc<Mutex<Flights>>,
    /// How long one plan may take.
    timeout: Duration,
    end: OnceLock<Arc<End>>,
}

/// The plans that the worker was sent, and has not finished.
#[derive(Default)]
struct Flights {
    next_id: u64,
    /// Each plan's name, and where its reply goes until the socket closes.
    plans: BTreeMap<u64, (String, Option<Sender<PlanReply>>)>,
    closed: bool,
}

/// How a worker ended.
#[derive(Debug)]
pub(super) struct End {
    /// What the plan that caused the end is charged with. It is [`Execution::Wedged`] where the
    /// connection to the worker failed, which is no plan's fault.
    pub fault: Execution,
    pub last_output: String,
    pub trace: Trace,
    /// The names of the plans that were in flight.
    pub suspects: Vec<String>,
}

/// Why the supervisor stops a worker.
enum Reason {
    Closed,
    TimedOut,
    Tainted(Execution),
}

impl Worker {
    pub fn start(settings: &Settings, task: &Task) -> Result<(Worker, Greeting), NoDevice> {
        let (name, started) = match &settings.command {
            Some(command) => (
                command.clone(),
                remote::start(command, &settings.environment),
            ),
            None => (
                settings.executable.display().to_string(),
                host::start_here(settings.local_command()),
            ),
        };
        let cannot_start = |error| NoDevice(format!("cannot start the worker `{name}`: {error}"));
        let Connection {
            host,
            requests,
            replies,
        } = started.map_err(cannot_start)?;
        let patience = Some(settings.timeout.max(START_TIMEOUT));
        replies.set_read_timeout(patience).map_err(cannot_start)?;
        requests.set_write_timeout(patience).map_err(cannot_start)?;
        let greeting = protocol::send(&requests, task).and_then(|()| protocol::receive(&replies));
        let worker = Worker {
            host: Mutex::new(host),
            requests: Mutex::new(requests),
            flights: Arc::default(),
            timeout: settings.timeout,
            end: OnceLock::new(),
        };
        match greeting {
            Ok(Greeting::Failed(message)) => Err(NoDevice(message)),
            Ok(greeting) => {
                replies.set_read_timeout(None).map_err(cannot_start)?;
                let flights = worker.flights.clone();
                thread::spawn(move || route_replies(replies, &flights));
                Ok((worker, greeting))
            }
            Err(error) => {
                let end = worker.stop(Reason::from(error));
                let message = format!(
                    "opening the device failed: {}\n{}",
                    end.cause(),
                    end.last_output
                );
                Err(NoDevice(message.trim_end().into()))
            }
        }
    }

    /// Sends a plan, and waits for its reply. An error means that the worker is gone, through this
    /// plan or another.
    pub fn execute(
        &self,
        name: &str,
        plan: &Admitted,
        timeout: Duration,
    ) -> Result<Execution, Arc<End>> {
        let (sender, reply) = mpsc::channel();
        let id = {
            let mut flights = self.flights.lock().unwrap();
            let (id, sender) = (flights.next_id, (!flights.closed).then_some(sender));
            flights.next_id += 1;
            flights.plans.insert(id, (name.into(), sender));
            id
        };
        let frame = protocol::frame(&(id, plan.plan(), plan.module_needs()));
        let sent = self.requests.lock().unwrap().write_all(&frame);
        drop(frame);
        if let Err(error) = sent {
            return Err(self.stop(Reason::from(error)));
        }
        let reason = match reply.recv_timeout(timeout) {
            Ok(reply) if reply.tainted => Reason::Tainted(reply.execution),
            Ok(reply) => {
                self.flights.lock().unwrap().plans.remove(&id);
                return Ok(reply.execution);
            }
            Err(RecvTimeoutError::Timeout) => Reason::TimedOut,
            Err(RecvTimeoutError::Disconnected) => Reason::Closed,
        };
        Err(self.stop(reason))
    }

    pub fn has_ended(&self) -> bool {
        self.end.get().is_some()
    }

    /// Frees the device for the next worker.
    pub fn retire(&self) -> Arc<End> {
        self.stop(Reason::Closed)
    }

    pub fn may_have_printed(&self) -> bool {
        let host = self.host.lock().unwrap();
        host.recorder()
            .is_none_or(|it| it.lock().unwrap().has_output())
    }

    /// Drops what has been read of the output so far.
    pub fn forget_output(&self) {
        if let Some(recorder) = self.host.lock().unwrap().recorder() {
            recorder.lock().unwrap().finish();
        }
    }

    /// Ends the process. The first reason given is the one that stands.
    fn stop(&self, reason: Reason) -> Arc<End> {
        let end = self.end.get_or_init(|| {
            let suspects = self
                .flights
                .lock()
                .unwrap()
                .plans
                .values()
                .map(|(name, _)| name.clone())
                .collect();
            let mut host = self.host.lock().unwrap();
            let reachable = match reason {
                Reason::TimedOut => host.check_reachable(self.timeout),
                _ => Ok(()),
            };
            let exit = reachable.and_then(|()| host.end());
            close(&self.flights);
            let trace = exit
                .as_ref()
                .map(|exit| exit.trace.clone())
                .unwrap_or_default();
            let last_output = trace.last_output().to_owned();
            let fault = match (reason, exit) {
                (Reason::Tainted(execution), _) => execution,
                (_, Err(why)) => Execution::Wedged(why),
                (Reason::Closed, Ok(Exit { cause, .. })) => Execution::Crashed {
                    cause,
                    last_output: last_output.clone(),
                },
                (Reason::TimedOut, Ok(_)) => Execution::TimedOut {
                    last_output: last_output.clone(),
                },
            };
            Arc::new(End {
                trace,
                fault,
                last_output,
                suspects,
            })
        });
        end.clone()
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.retire();
    }
}

impl From<io::Error> for Reason {
    fn from(error: io::Error) -> Reason {
        match error.kind() {
            io::ErrorKind::WouldBlock | io::ErrorKind::TimedOut => Reason::TimedOut,
            _ => Reason::Closed,
        }
    }
}

impl End {
    pub fn death(&self) -> UnexplainedDeath {
        UnexplainedDeath {
            cause: self.cause(),
            last_output: self.last_output.clone(),
            cases: self.suspects.clone(),
        }
    }

    pub fn cause(&self) -> String {
        match &self.fault {
            Execution::Crashed { cause, .. } => cause.clone(),
            Execution::TimedOut { .. } => "the worker did not answer in time".into(),
            Execution::DeviceLost(text)
            | Execution::OutOfMemory(text)
            | Execution::Wedged(text) => text.clone(),
            Execution::Invalid(errors) => errors.join("\n"),
            other => format!("{other:?}"),
        }
    }
}

fn route_replies(socket: Socket, flights: &Mutex<Flights>) {
    let mut socket = BufReader::new(socket);
    while let Ok((id, reply)) = protocol::receive::<(u64, PlanReply)>(&mut socket) {
        if let Some((_, Some(sender))) = flights.lock().unwrap().plans.get(&id) {
            let _ = sender.send(reply);
        }
    }
    close(flights);
}

/// Wakes every thread that waits for a reply.
fn close(flights: &Mutex<Flights>) {
    let mut flights = flights.lock().unwrap();
    flights.closed = true;
    for (_, sender) in flights.plans.values_mut() {
        *sender = None;
    }
}
