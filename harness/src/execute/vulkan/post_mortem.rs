//! The worker's side of a [trace](crate::execute::trace).

use crate::execute::trace::{BACKTRACE_MARK, CALL_MARK};
use std::io::Write;

const MOST_FRAMES: usize = 64;

unsafe extern "C" {
    static stdout: *mut libc::FILE;
}

/// Lives as long as one of the calls in which drivers do their real work, and so crash or hang.
pub(super) struct Call;

impl Call {
    pub fn start(function: &str) -> Call {
        mark(function);
        Call
    }
}

impl Drop for Call {
    fn drop(&mut self) {
        mark("");
    }
}

fn mark(function: &str) {
    let _ = std::io::stderr().write_all(format!("{CALL_MARK}{function}\n").as_bytes());
}

/// From now on a crash prints its backtrace, and loses nothing that the driver has printed. Call it
/// before any other thread starts.
pub(crate) fn prepare_for_crashes() {
    // SAFETY: no other thread uses `stdout` yet. A `sigaction` of zeros is valid, and the handler
    // has the signature that it needs without `SA_SIGINFO`. The first `backtrace` loads the
    // unwinder, which a handler may not do.
    unsafe {
        libc::setvbuf(stdout, std::ptr::null_mut(), libc::_IOLBF, 0);
        libc::backtrace([std::ptr::null_mut()].as_mut_ptr(), 1);
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = print_backtrace as *const () as usize;
        action.sa_flags = libc::SA_ONSTACK | libc::SA_RESETHAND;
        for signal in [
            libc::SIGSEGV,
            libc::SIGBUS,
            libc::SIGILL,
            libc::SIGFPE,
            libc::SIGABRT,
        ] {
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

/// The process then dies of the signal, whose action is the default again.
extern "C" fn print_backtrace(signal: libc::c_int) {
    let mut frames = [std::ptr::null_mut(); MOST_FRAMES];
    // SAFETY: each pointer comes with its own length, and none of these calls allocates or locks.
    unsafe {
        libc::write(
            libc::STDERR_FILENO,
            BACKTRACE_MARK.as_ptr().cast(),
            BACKTRACE_MARK.len(),
        );
        let count = libc::backtrace(frames.as_mut_ptr(), MOST_FRAMES as libc::c_int);
        libc::backtrace_symbols_fd(frames.as_ptr(), count, libc::STDERR_FILENO);
        libc::raise(signal);
    }
}
