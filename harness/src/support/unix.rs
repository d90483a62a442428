//! All that is particular to Unix: process groups, signals, sockets between processes, and the
//! files that describe the system. A port to another system starts by replacing this module.

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};
use signal_hook::low_level;
use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, RwLock};

/// Whether the file has a second name, which a change in place would change too.
pub(crate) fn is_hard_linked(file: &std::fs::File) -> io::Result<bool> {
    Ok(std::os::unix::fs::MetadataExt::nlink(&file.metadata()?) > 1)
}

/// One end of a two-way channel between processes.
pub(crate) type Socket = std::os::unix::net::UnixStream;

/// Starts `command` with a socket as its standard input, and returns the other end.
///
/// The child leads a process group of its own, so the terminal's Ctrl-C does not reach it.
pub(crate) fn spawn_with_socket(mut command: Command) -> io::Result<(Child, Socket)> {
    let (ours, theirs) = Socket::pair()?;
    let child = command.stdin(stream(theirs)).process_group(0).spawn()?;
    Ok((child, ours))
}

/// A socket as one of a child's standard streams.
pub(crate) fn stream(socket: Socket) -> Stdio {
    OwnedFd::from(socket).into()
}

/// The child's end of [`spawn_with_socket`], or `None` if standard input is no socket.
pub(crate) fn socket_on_stdin() -> Option<Socket> {
    let socket = Socket::from(io::stdin().as_fd().try_clone_to_owned().ok()?);
    socket.local_addr().is_ok().then_some(socket)
}

/// A script that runs when this value is dropped, and also if this process is killed.
///
/// No destructor runs after SIGKILL. So a shell waits on a pipe from this process, and runs the
/// script however the pipe closes. It leads a process group of its own.
pub(crate) struct LastWill {
    shell: Child,
}

impl LastWill {
    /// The script has `arguments` as `$1` and so on.
    pub fn new(script: &str, arguments: &[&OsStr]) -> io::Result<LastWill> {
        let shell = shell(&format!("trap '' HUP INT TERM; read -r _; {script}"))
            .arg("shaderproof")
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0)
            .spawn()?;
        Ok(LastWill { shell })
    }
}

impl Drop for LastWill {
    fn drop(&mut self) {
        // `wait` closes the pipe first.
        let _ = self.shell.wait();
    }
}

/// A process group that is killed when this value is dropped, and also if this process is killed.
pub(crate) struct ProcessGroup {
    leader: LastWill,
}

impl ProcessGroup {
    pub fn new() -> io::Result<ProcessGroup> {
        let leader = LastWill::new("kill -KILL 0", &[])?;
        Ok(ProcessGroup { leader })
    }

    /// Starts `command` in the group. Its own children will be in the group too.
    pub fn spawn(&self, command: &mut Command) -> io::Result<Child> {
        command.process_group(self.leader.shell.id() as i32).spawn()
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

type CleanUp = Box<dyn FnOnce(&str) + Send>;

static CLEAN_UPS: Mutex<Vec<CleanUp>> = Mutex::new(Vec::new());
static TERMINATION: RwLock<()> = RwLock::new(());

/// On SIGINT, SIGTERM or SIGHUP, calls what [`before_termination`] was given and then `last`, on a
/// thread of its own. The process then dies of that signal, as a shell expects.
pub(crate) fn handle_termination(last: fn()) -> io::Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([SIGINT, SIGTERM])?;
    if !runs_under_nohup() {
        signals.add_signal(SIGHUP)?;
    }
    std::thread::spawn(move || {
        if let Some(signal) = signals.forever().next() {
            for clean_up in CLEAN_UPS.lock().expect("no panic holds it").drain(..).rev() {
                clean_up(low_level::signal_name(signal).unwrap_or("a signal"));
            }
            let _no_more_files = TERMINATION.write();
            last();
            let _ = low_level::emulate_default_handler(signal);
            std::process::exit(128 + signal);
        }
    });
    Ok(())
}

/// Whether this process was started with SIGHUP ignored, which a handler would undo.
fn runs_under_nohup() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    let mask = mask.and_then(|digits| u64::from_str_radix(digits.trim(), 16).ok());
    mask.is_some_and(|mask| mask & 1 << (SIGHUP - 1) != 0)
}

/// Adds to what [`handle_termination`] does. `clean_up` gets the signal's name.
pub(crate) fn before_termination(clean_up: impl FnOnce(&str) + Send + 'static) {
    let mut all = CLEAN_UPS.lock().expect("no panic holds it");
    all.push(Box::new(clean_up));
}

/// Keeps a signal from ending the process while the value lives, so that no file is left half made.
pub(crate) fn delay_termination() -> impl Sized {
    TERMINATION.read()
}

/// For a child that ends with its parent. A service manager signals both at once, and the parent
/// must not take the child's end for a crash.
pub(crate) fn ignore_termination() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, Arc::default())?;
    }
    Ok(())
}

/// The shared libraries that this process has loaded.
pub(crate) fn loaded_libraries() -> BTreeSet<PathBuf> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let code = maps.lines().filter(|line| line.contains(" r-xp "));
    let paths = code.filter_map(|line| Some(&line[line.find('/')?..]));
    paths
        .filter(|path| path.contains(".so"))
        .map(PathBuf::from)
        .collect()
}

/// Whether this process could have `bytes` more of memory, by its own limit and its control
/// group's.
pub(crate) fn has_memory_for(bytes: u64) -> bool {
    let limit = std::fs::read_to_string("/sys/fs/cgroup/memory.max").unwrap_or_default();
    let fits_group = limit.trim().parse().ok().is_none_or(|most| bytes <= most);
    // Pages that are reserved and never touched cost nothing.
    let mut trial = Vec::<u8>::new();
    let is_reserved = usize::try_from(bytes).is_ok_and(|it| trial.try_reserve_exact(it).is_ok());
    std::hint::black_box(trial);
    fits_group && is_reserved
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
