//! All that is particular to Unix: process groups, signals, sockets between processes, and the
//! files that describe the system. A port to another system starts by replacing this module.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::low_level;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;

/// One end of a two-way channel between processes.
pub(crate) type Socket = std::os::unix::net::UnixStream;

/// Starts `command` with a socket as its standard input, and returns the other end.
///
/// The child leads a process group of its own, so the terminal's Ctrl-C does not reach it.
pub(crate) fn spawn_with_socket(mut command: Command) -> io::Result<(Child, Socket)> {
    let (ours, theirs) = Socket::pair()?;
    let child = command
        .stdin(OwnedFd::from(theirs))
        .process_group(0)
        .spawn()?;
    Ok((child, ours))
}

/// The child's end of [`spawn_with_socket`], or `None` if standard input is no socket.
pub(crate) fn socket_on_stdin() -> Option<Socket> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().is_ok().then_some(socket)
}

/// A process group that is killed when this value is dropped, and also if this process is killed.
///
/// No destructor runs after SIGKILL. So a shell leads the group, and waits on a pipe from this
/// process. However the pipe closes, the shell then kills its group.
pub(crate) struct ProcessGroup {
    guard: Child,
}

impl ProcessGroup {
    pub fn new() -> io::Result<ProcessGroup> {
        let guard = shell("read -r _; kill -KILL 0")
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(ProcessGroup { guard })
    }

    /// Starts `command` in the group. Its own children will be in the group too.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.guard.id() as i32).spawn()
    }
}

impl Drop for ProcessGroup {
    fn drop(&mut self) {
        // `wait` closes the guard's pipe first.
        let _ = self.guard.wait();
    }
}

/// The command that runs `script` in the system's shell.
pub(crate) fn shell(script: &str) -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", script]);
    command
}

pub(crate) fn ended_by_signal(status: ExitStatus) -> bool {
    status.signal().is_some()
}

/// Whether a wrapping shell says that its child died of a signal, as 128 plus the signal's number.
pub(crate) fn shell_reports_signal(status: ExitStatus) -> bool {
    status.code().is_some_and(|code| (129..160).contains(&code))
}

/// On SIGINT, SIGTERM or SIGHUP, calls `clean_up` with the signal's name, on a thread of its own.
/// The process then dies of that signal, as a shell expects.
pub(crate) fn before_termination(clean_up: impl FnOnce(&str) + Send + 'static) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM, SIGHUP])?;
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            clean_up(low_level::signal_name(signal).unwrap_or("a signal"));
            let _ = low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

/// Makes a write past the limit on file sizes fail like one to a full disk. By default it kills
/// the process.
pub(crate) fn survive_file_size_limit() -> io::Result<()> {
    signal_hook::flag::register(SIGXFSZ, Arc::default()).map(drop)
}

/// Ends the process without exit handlers, which may wait forever for a driver's stuck thread.
pub(crate) fn exit_now(code: i32) -> ! {
    low_level::exit(code)
}

/// The distribution, the kernel and the architecture, for a bug report.
pub(crate) fn describe_system() -> String {
    let read = |path| std::fs::read_to_string(path).unwrap_or_default();
    let release = read("/etc/os-release");
    let name = release
        .lines()
        .find_map(|line| line.strip_prefix("PRETTY_NAME="))
        .unwrap_or(std::env::consts::OS);
    format!(
        "{}, kernel {}, {}",
        name.trim_matches('"'),
        read("/proc/sys/kernel/osrelease").trim(),
        std::env::consts::ARCH
    )
}
