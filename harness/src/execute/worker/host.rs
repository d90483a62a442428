//! Where a worker process lives: under this process, or [at the far end](super::remote) of a
//! command such as `ssh`.

use crate::execute::trace::{Recorder, Trace};
use crate::support::unix::{self, Socket};
use serde::{Deserialize, Serialize};
use std::io::{self, BufRead, BufReader, PipeWriter, Read};
use std::process::{Child, Command, ExitStatus};
use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// A longer line is taken in pieces.
const LONGEST_LINE: u64 = 1 << 16;
/// How long a killed worker may take to go. One that is stuck in the kernel is abandoned.
pub(super) const EXIT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) trait Host: Send {
    /// Ends the worker, if it still runs. The error says why nothing is known of it.
    fn end(&mut self) -> Result<Exit, String>;

    /// What the worker has printed so far, where that can be seen before it ends.
    fn recorder(&self) -> Option<&Mutex<Recorder>> {
        None
    }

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
    pub trace: Trace,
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
        let trace = self.output.finish();
        Ok(Exit { cause, trace })
    }

    fn recorder(&self) -> Option<&Mutex<Recorder>> {
        Some(&self.output.recorder)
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
    recorder: Arc<Mutex<Recorder>>,
    /// This channel disconnects when the pipe has been read to its end.
    is_open: Receiver<()>,
}

impl Tail {
    pub fn new() -> io::Result<(Tail, PipeWriter)> {
        let (pipe, writer) = io::pipe()?;
        let (open, is_open) = mpsc::channel();
        let recorder = Arc::<Mutex<Recorder>>::default();
        let kept = recorder.clone();
        thread::spawn(move || {
            let (mut pipe, mut line) = (BufReader::new(pipe), Vec::new());
            while let Ok(1..) = (&mut pipe).take(LONGEST_LINE).read_until(b'\n', &mut line) {
                kept.lock().unwrap().add(&line);
                line.clear();
            }
            drop(open);
        });
        Ok((Tail { recorder, is_open }, writer))
    }

    /// All of it, once the process has ended.
    pub fn finish(&self) -> Trace {
        // A child of the process may hold the pipe open.
        let _ = self.is_open.recv_timeout(Duration::from_secs(1));
        self.recorder.lock().unwrap().finish()
    }
}
