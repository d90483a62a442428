//! One worker process, as its supervisor sees it.

use super::protocol::{self, Greeting, PlanReply, Task};
use super::{NoDevice, Settings};
use crate::execute::UnexplainedDeath;
use crate::model::plan::{Admitted, Execution};
use crate::support::unix::{self, Socket};
use std::collections::{BTreeMap, VecDeque};
use std::io::{self, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, OnceLock};
use std::thread;
use std::time::{Duration, Instant};

/// How much of a worker's output is kept.
const LAST_OUTPUT_BYTES: usize = 4096;
/// The least time that opening a device may take, however short the timeout for a plan is.
pub(super) const START_TIMEOUT: Duration = Duration::from_secs(30);
/// How long a killed worker may take to go. One that is stuck in the kernel is abandoned.
const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Worker {
    child: Mutex<Child>,
    socket: Mutex<Socket>,
    flights: Arc<Mutex<Flights>>,
    output: Arc<Mutex<VecDeque<u8>>>,
    /// This channel disconnects when all of the output has been read.
    output_open: Mutex<Receiver<()>>,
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
    /// What the plan that caused the end is charged with.
    pub fault: Execution,
    pub last_output: String,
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
        let cannot_start = |error| {
            NoDevice(format!(
                "cannot start the worker {}: {error}",
                settings.executable.display()
            ))
        };
        let worker = Worker::spawn(settings).map_err(cannot_start)?;
        let socket = worker
            .socket
            .lock()
            .unwrap()
            .try_clone()
            .map_err(cannot_start)?;
        socket
            .set_read_timeout(Some(settings.timeout.max(START_TIMEOUT)))
            .map_err(cannot_start)?;
        socket
            .set_write_timeout(Some(settings.timeout.max(START_TIMEOUT)))
            .map_err(cannot_start)?;
        match protocol::send(&socket, task).and_then(|()| protocol::receive(&socket)) {
            Ok(Greeting::Failed(message)) => Err(NoDevice(message)),
            Ok(greeting) => {
                socket.set_read_timeout(None).map_err(cannot_start)?;
                let flights = worker.flights.clone();
                thread::spawn(move || route_replies(socket, &flights));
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

    fn spawn(settings: &Settings) -> io::Result<Worker> {
        let (pipe, pipe_input) = io::pipe()?;
        let mut command = Command::new(&settings.executable);
        command
            .args(&settings.arguments)
            .envs([crate::execute::vulkan::LAYER_ENVIRONMENT])
            .envs(settings.environment.iter().cloned())
            .stdout(pipe_input.try_clone()?)
            .stderr(pipe_input);
        // Ctrl-C must reach only the supervisor, or it would be recorded as the crash of a case.
        let (child, socket) = unix::spawn_with_socket(command)?;
        let output = Arc::<Mutex<VecDeque<u8>>>::default();
        let (open, output_open) = mpsc::channel();
        let tail = output.clone();
        thread::spawn(move || {
            keep_tail(pipe, &tail);
            drop(open);
        });
        Ok(Worker {
            child: Mutex::new(child),
            socket: Mutex::new(socket),
            flights: Arc::default(),
            output,
            output_open: Mutex::new(output_open),
            end: OnceLock::new(),
        })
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
        let sent = self.socket.lock().unwrap().write_all(&frame);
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
    pub fn retire(&self) {
        self.stop(Reason::Closed);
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
            let status = self.kill();
            close(&self.flights);
            let _ = self
                .output_open
                .lock()
                .unwrap()
                .recv_timeout(Duration::from_secs(1));
            let last_output =
                String::from_utf8_lossy(self.output.lock().unwrap().make_contiguous()).into_owned();
            let fault = match reason {
                Reason::Closed => Execution::Crashed {
                    cause: describe(status),
                    last_output: last_output.clone(),
                },
                Reason::TimedOut => Execution::TimedOut {
                    last_output: last_output.clone(),
                },
                Reason::Tainted(execution) => execution,
            };
            Arc::new(End {
                fault,
                last_output,
                suspects,
            })
        });
        end.clone()
    }

    /// Kills the process and waits for it. One that is already dying keeps its own status.
    fn kill(&self) -> Option<ExitStatus> {
        let mut child = self.child.lock().unwrap();
        let _ = child.kill();
        let deadline = Instant::now() + EXIT_TIMEOUT;
        loop {
            match child.try_wait() {
                Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_micros(500)),
                status => return status.ok().flatten(),
            }
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if !self.has_ended() {
            self.kill();
        }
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
            Execution::DeviceLost(text) | Execution::OutOfMemory(text) => text.clone(),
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

fn keep_tail(mut pipe: io::PipeReader, tail: &Mutex<VecDeque<u8>>) {
    let mut chunk = [0; LAST_OUTPUT_BYTES];
    while let Ok(length @ 1..) = pipe.read(&mut chunk) {
        let mut tail = tail.lock().unwrap();
        tail.extend(&chunk[..length]);
        let excess = tail.len().saturating_sub(LAST_OUTPUT_BYTES);
        tail.drain(..excess);
    }
}

fn describe(status: Option<ExitStatus>) -> String {
    match status {
        Some(status) if unix::ended_by_signal(status) => {
            format!("the worker was ended by {status}")
        }
        Some(status) => format!("the worker ended with {status}"),
        None => "the worker stopped answering, and cannot be killed".into(),
    }
}
