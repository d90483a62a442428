//! The near end of `--worker-command`. [`super::relay`] is the far one, and explains both.

use super::host::{self, Connection, EXIT_TIMEOUT, Exit, Host, Tail};
use super::process::START_TIMEOUT;
use super::protocol;
use super::relay::{GREETING, Launch, Relayed, VERSION};
use crate::support::unix::{self, ProcessGroup, Socket};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::Shutdown;
use std::process::Child;
use std::sync::{Arc, Condvar, Mutex};
use std::thread;
use std::time::{Duration, Instant};

/// A relay that is silent for this long, a dozen heartbeats, cannot be reached.
const STALL: Duration = Duration::from_secs(3);
const MAX_CHATTER_BYTES: u64 = 1 << 20;

struct Remote {
    command: String,
    child: Child,
    /// The command may be a pipeline, whose every process ends when this is dropped.
    group: Option<ProcessGroup>,
    requests: Socket,
    /// What the command itself says, such as ssh's reason for giving up.
    errors: Tail,
    news: Arc<(Mutex<News>, Condvar)>,
}

/// What has come from the relay.
#[derive(Default)]
struct News {
    last_heard: Option<Instant>,
    /// When the last long silence ended.
    last_stall: Option<Instant>,
    exit: Option<Exit>,
    is_closed: bool,
    is_dismissed: bool,
}

/// Runs `command`, which is a line of shell, with the relay's arguments after it.
pub(super) fn start(command: &str, environment: &Launch) -> io::Result<Connection> {
    let (errors, pipe) = Tail::new()?;
    let (requests, their_input) = Socket::pair()?;
    let (messages, their_output) = Socket::pair()?;
    let group = ProcessGroup::new()?;
    let child = group.spawn(
        unix::shell(&format!("{} worker --relay", command.trim_end()))
            .stdin(unix::stream(their_input))
            .stdout(unix::stream(their_output))
            .stderr(pipe),
    )?;
    let mut remote = Remote {
        command: command.to_owned(),
        child,
        group: Some(group),
        requests: requests.try_clone()?,
        errors,
        news: Arc::default(),
    };
    let mut messages = BufReader::new(messages);
    if let Err(why) = check_version(&mut messages) {
        return Err(io::Error::other(remote.give_up(&why)));
    }
    let (replies, to_replies) = Socket::pair()?;
    let news = remote.news.clone();
    thread::spawn(move || listen(messages, to_replies, &news));
    protocol::send(&requests, environment)?;
    Ok(Connection {
        host: Box::new(remote),
        requests,
        replies,
    })
}

fn check_version(messages: &mut BufReader<Socket>) -> Result<(), String> {
    let _ = messages.get_ref().set_read_timeout(Some(START_TIMEOUT));
    let lines = messages.take(MAX_CHATTER_BYTES).split(b'\n');
    let mut lines = lines.map_while(Result::ok);
    let theirs = lines.find_map(|line| Some(line.strip_prefix(GREETING.as_bytes())?.to_vec()));
    let _ = messages.get_ref().set_read_timeout(None);
    match theirs.as_deref().map(String::from_utf8_lossy) {
        Some(theirs) if theirs == VERSION => Ok(()),
        Some(theirs) => Err(format!(
            "its version is {theirs}, and this program's is {VERSION}"
        )),
        None => Err(format!("no shaderproof of version {VERSION} answered")),
    }
}

/// Sorts the relay's messages, until there are no more.
fn listen(mut messages: impl Read, mut replies: Socket, (news, changed): &(Mutex<News>, Condvar)) {
    while let Ok(message) = protocol::receive(&mut messages) {
        let now = Instant::now();
        let mut news = news.lock().unwrap();
        if news
            .last_heard
            .replace(now)
            .is_some_and(|last| now - last > STALL)
        {
            news.last_stall = Some(now);
        }
        changed.notify_all();
        match message {
            Relayed::Bytes(bytes) => {
                drop(news);
                let _ = replies.write_all(&bytes);
            }
            Relayed::Alive => {}
            Relayed::Dismissed => news.is_dismissed = true,
            Relayed::Ended(exit) => {
                news.exit = Some(exit);
                break;
            }
        }
    }
    news.lock().unwrap().is_closed = true;
    changed.notify_all();
}

impl Remote {
    /// Ends the command, and returns `why` with the command's own last words.
    fn give_up(&mut self, why: &str) -> String {
        self.close();
        match self.errors.finish().last_output().trim() {
            "" => why.to_owned(),
            said => format!("{why} ({said})"),
        }
    }

    fn close(&mut self) {
        self.group.take();
        host::kill(&mut self.child);
    }

    fn lost(&mut self, how: &str) -> String {
        self.give_up(&format!("the connection through `{}` {how}", self.command))
    }

    /// Waits until `is_due` holds or the connection closes, for at most `timeout`. Returns whether
    /// `is_due` holds.
    fn wait(&self, timeout: Duration, is_due: impl Fn(&News) -> bool) -> bool {
        let (news, changed) = &*self.news;
        let goes_on = |news: &mut News| !news.is_closed && !is_due(news);
        let waited = changed.wait_timeout_while(news.lock().unwrap(), timeout, goes_on);
        is_due(&waited.unwrap().0)
    }
}

impl Host for Remote {
    fn end(&mut self) -> Result<Exit, String> {
        if self.group.is_some() && self.news.0.lock().unwrap().is_dismissed {
            return Err(self.lost("was lost on the way there"));
        }
        // The relay takes the end of its input for the order to kill the worker.
        let _ = self.requests.shutdown(Shutdown::Write);
        self.wait(EXIT_TIMEOUT + STALL, |news| news.exit.is_some());
        let exit = self.news.0.lock().unwrap().exit.clone();
        let exit = exit.ok_or_else(|| self.lost("was lost"))?;
        self.close();
        Ok(exit)
    }

    fn check_reachable(&mut self, period: Duration) -> Result<(), String> {
        let asked = Instant::now();
        let answers = self.wait(STALL, |news| {
            news.last_heard > Some(asked) || news.exit.is_some()
        });
        let last_stall = self.news.0.lock().unwrap().last_stall;
        if !answers || last_stall.is_some_and(|end| asked.saturating_duration_since(end) < period) {
            return Err(self.lost("stalled"));
        }
        Ok(())
    }
}
