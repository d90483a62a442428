//! Where a worker process lives: under this process, or [at the far end](super::remote) of a
//! command such as `ssh`.

use crate::support::unix::{self, Socket};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use std::io::{self, PipeWriter, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// How much of a worker's output is kept.
const LAST_OUTPUT_BYTES: usize = 4096;
/// How long a killed worker may take to go. One that is stuck in the kernel is abandoned.
pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) trait Host: Send {
    /// Ends the worker, if it still runs. The error says why nothing is known of it.
    fn end(&mut self) -> Result<Exit, String>;

    /// Fails if the way to the worker has been blocked at any time in the last `period`, so that
    /// the worker's silence says nothing of the driver.
    fn check_reachable(&mut self, _period: Duration) -> Result<(), String> {
        Ok(())
    }
}

/// A worker that has just been started.
pub(super) struct Connection {
    pub host: Box<dyn Host>,
    pub requests: Socket,
    pub replies: Socket,
}

/// How a worker process ended.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Exit {
    pub cause: String,
    pub last_output: String,
}

struct Local {
    child: Child,
    output: Tail,
}

/// Starts `command` as a worker on this machine.
pub(super) fn start_here(mut command: Command) -> io::Result<Connection> {
    let (output, pipe) = Tail::new()?;
    command.stdout(pipe.try_clone()?).stderr(pipe);
    // Ctrl-C must reach only the supervisor, or it would be recorded as the crash of a case.
    let (child, socket) = unix::spawn_with_socket(command)?;
    Ok(Connection {
        host: Box::new(Local { child, output }),
        requests: socket.try_clone()?,
        replies: socket,
    })
}

impl Host for Local {
    fn end(&mut self) -> Result<Exit, String> {
        let cause = match kill(&mut self.child) {
            Some(status) if unix::ended_by_signal(status) => {
                format!("the worker was ended by {status}")
            }
            Some(status) => format!("the worker ended with {status}"),
            None => "the worker stopped answering, and cannot be killed".into(),
        };
        let last_output = self.output.finish();
        Ok(Exit { cause, last_output })
    }
}

/// Kills a process and waits for it. One that is already dying keeps its own status.
pub(super) fn kill(child: &mut Child) -> Option<ExitStatus> {
    let _ = child.kill();
    let deadline = Instant::now() + EXIT_TIMEOUT;
    loop {
        match child.try_wait() {
            Ok(None) if Instant::now() < deadline => thread::sleep(Duration::from_micros(500)),
            status => return status.ok().flatten(),
        }
    }
}

/// The end of what a process writes to a pipe, which a thread keeps draining.
pub(super) struct Tail {
    bytes: Arc<Mutex<VecDeque<u8>>>,
    /// This channel disconnects when the pipe has been read to its end.
    is_open: Receiver<()>,
}

impl Tail {
    pub fn new() -> io::Result<(Tail, PipeWriter)> {
        let (mut pipe, writer) = io::pipe()?;
        let (open, is_open) = mpsc::channel();
        let bytes = Arc::<Mutex<VecDeque<u8>>>::default();
        let kept = bytes.clone();
        thread::spawn(move || {
            let mut chunk = [0; LAST_OUTPUT_BYTES];
            while let Ok(length @ 1..) = pipe.read(&mut chunk) {
                let mut kept = kept.lock().unwrap();
                kept.extend(&chunk[..length]);
                let excess = kept.len().saturating_sub(LAST_OUTPUT_BYTES);
                kept.drain(..excess);
            }
            drop(open);
        });
        Ok((Tail { bytes, is_open }, writer))
    }

    /// The text, once the process has ended.
    pub fn finish(&self) -> String {
        // A child of the process may hold the pipe open.
        let _ = self.is_open.recv_timeout(Duration::from_secs(1));
        String::from_utf8_lossy(self.bytes.lock().unwrap().make_contiguous()).into_owned()
    }
}
