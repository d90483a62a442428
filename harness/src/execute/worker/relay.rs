//! The far end of `--worker-command`: `shaderproof worker --relay`.
//!
//! A crash and a dropped connection look alike from afar: both are silence. So the command does not
//! start the worker itself, but this relay, which never loads a driver. It starts the worker,
//! passes its bytes on, and reports how it ended. Only such a report is ever charged to a driver.
//!
//! ```text
//! supervisor ── ssh ──→ relay ── socket ──→ worker
//!            ←─ Bytes, Alive, Ended ─┘
//! ```

use super::host::{self, Connection, Exit};
use super::protocol;
use crate::support::text::complain;
use crate::support::unix;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::net::Shutdown;
use std::thread;
use std::time::Duration;

/// The start of the relay's first line. What comes before it is a login shell's chatter.
pub(super) const GREETING: &str = "shaderproof relay ";
/// The rest of that line. Messages do not describe themselves, so both ends must have been built
/// from the same sources, which build.rs hashes.
pub(super) const VERSION: &str = concat!(env!("CARGO_PKG_VERSION"), "+", env!("WORKER_SOURCES"));

const HEARTBEAT: Duration = Duration::from_millis(250);
const CHUNK_BYTES: usize = 16 << 10;

/// The supervisor's first message: the variables for the worker. All that follows is the worker's.
pub(super) type Launch = Vec<(OsString, OsString)>;

#[derive(Serialize, Deserialize)]
pub(super) enum Relayed {
    /// A part of what the worker said.
    Bytes(Vec<u8>),
    /// The connection works.
    Alive,
    /// The relay's input has ended, so it kills the worker.
    Dismissed,
    /// The last message.
    Ended(Exit),
}

/// The relay's `main`.
pub fn relay() -> ! {
    if let Err(error) = pass_on() {
        complain!("error: the relay cannot go on: {error}");
        unix::exit_now(2)
    }
    unix::exit_now(0)
}

fn pass_on() -> io::Result<()> {
    if io::stdin().is_terminal() {
        return Err(io::Error::other(
            "it has a terminal, which would change its bytes",
        ));
    }
    writeln!(io::stdout(), "\n{GREETING}{VERSION}")?;
    let settings = super::Settings {
        environment: protocol::receive::<Launch>(io::stdin())?,
        ..super::Settings::new(std::env::current_exe()?)
    };
    let Connection {
        mut host,
        mut requests,
        mut replies,
    } = host::start_here(settings.local_command())?;
    thread::spawn(move || {
        let _ = copy(io::stdin(), |bytes| requests.write_all(bytes));
        let _ = send(&Relayed::Dismissed);
        // This also ends the copying of replies.
        let _ = requests.shutdown(Shutdown::Both);
    });
    thread::spawn(|| {
        while send(&Relayed::Alive).is_ok() {
            thread::sleep(HEARTBEAT);
        }
        unix::exit_now(0)
    });
    let _ = copy(&mut replies, |bytes| send(&Relayed::Bytes(bytes.to_vec())));
    send(&Relayed::Ended(host.end().map_err(io::Error::other)?))
}

fn copy(mut source: impl Read, mut sink: impl FnMut(&[u8]) -> io::Result<()>) -> io::Result<()> {
    let mut chunk = [0; CHUNK_BYTES];
    while let length @ 1.. = source.read(&mut chunk)? {
        sink(&chunk[..length])?;
    }
    Ok(())
}

fn send(message: &Relayed) -> io::Result<()> {
    let mut output = io::stdout().lock();
    protocol::send(&mut output, message)?;
    output.flush()
}
