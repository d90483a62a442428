//! Where a run's events go.

use crate::results::events::{Event, Run};
use crate::results::log::Log;
use crate::results::report::{self, Terminal};
use std::time::Instant;

/// Passes each event to the log, the run in memory and the terminal.
pub(crate) struct EventRecorder {
    pub run: Run,
    /// The log, or `None` where no folder was asked for.
    log: Option<Log>,
    terminal: Terminal,
    started: Instant,
    /// Why no more cases are to be started.
    stopped: Option<String>,
}

impl EventRecorder {
    pub fn new(run: Run, log: Option<Log>, verbose: bool) -> EventRecorder {
        EventRecorder {
            terminal: Terminal::start(&run, verbose),
            run,
            log,
            started: Instant::now(),
            stopped: None,
        }
    }

    pub fn record(&mut self, event: Event) {
        // After a failed write the log may end in half a line, which must stay its last.
        if let Some(Err(error)) = self.log.as_mut().map(|log| log.append(&event)) {
            self.log = None;
            self.stop(format!("{error:#}"));
        }
        if let Event::Result(result) = &event {
            self.terminal.show(result, &self.run);
        }
        self.run.apply(event);
    }

    pub fn stop(&mut self, why: String) {
        self.stopped.get_or_insert(why);
    }

    pub fn is_stopped(&self) -> bool {
        self.stopped.is_some()
    }

    /// Closes the log, writes the reports, and prints the summary.
    pub fn finish(&mut self) {
        self.record(Event::End {
            seconds: self.started.elapsed().as_secs_f64(),
            stopped: self.stopped.clone(),
        });
        if let Some(Err(error)) = self.log.as_ref().map(|_| report::write_all(&self.run)) {
            self.stop(format!("{error:#}"));
        }
        self.run.stopped = self.stopped.clone();
        self.terminal.finish(&self.run, self.log.is_some());
    }
}
