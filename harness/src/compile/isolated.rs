//! shaderc in child processes, since glslang crashes on some shaders and prints to standard output
//! on others.
//!
//! glslang takes far longer to set up its built-ins than to compile a small shader. So a child
//! serves one request after another, and there are as many children as compilations at one time.

use super::{external, glslang};
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::source::{Code, Language, Source};
use crate::support::text::complain;
use crate::support::unix::{self, Socket};
use crate::support::{messages, process};
use hlslc::builtins::Stage;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, ErrorKind};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

/// The child is this executable again, with this as its first argument.
const SUBCOMMAND: &str = "shaderproof-glslang";

/// Whether this executable answers [`SUBCOMMAND`]. Unit tests and fuzzers do not, and compile in
/// their own process.
static CAN_SERVE: AtomicBool = AtomicBool::new(false);

static IDLE_SERVERS: Mutex<Vec<Server>> = Mutex::new(Vec::new());

#[derive(Serialize, Deserialize)]
struct Request {
    path: OsString,
    text: String,
    is_glsl: bool,
    virtual_files: Vec<(OsString, String)>,
    stage: Option<String>,
    flags: Vec<String>,
}

/// The module, or the parts of the failure's outcome.
type Reply = Result<Vec<u8>, (Kind, Option<SkipCause>, String)>;

pub(super) fn compile(
    source: &Source,
    flags: &[String],
    timeout: Duration,
) -> Result<Vec<u8>, Outcome> {
    if !CAN_SERVE.load(Ordering::Relaxed) {
        return glslang::compile(source, flags);
    }
    let request = Request {
        path: source.path.clone().into(),
        text: source.text().into_owned(),
        is_glsl: source.language() == Some(Language::Glsl),
        virtual_files: source
            .virtual_files
            .iter()
            .map(|(path, text)| (path.into(), text.clone()))
            .collect(),
        stage: source.stage.map(|stage| stage.name().to_owned()),
        flags: flags.to_vec(),
    };
    let idle = IDLE_SERVERS.lock().unwrap().pop();
    if let Some(server) = idle {
        match server.compile(&request, timeout) {
            // An earlier shader may have damaged the child, so only a new child's crash counts.
            Err(failure) if failure.kind == Kind::CompilerCrash => {}
            result => return result,
        }
    }
    Server::start()
        .map_err(cannot_run)?
        .compile(&request, timeout)
}

fn cannot_run(error: io::Error) -> Outcome {
    Outcome::new(Kind::HarnessError, format!("cannot run shaderc: {error}"))
}

/// A child, as its parent sees it.
struct Server {
    child: Child,
    socket: Socket,
    standard_error: File,
}

impl Server {
    fn start() -> io::Result<Server> {
        let standard_error = tempfile::tempfile()?;
        let mut command = Command::new(std::env::current_exe()?);
        command
            .arg(SUBCOMMAND)
            .stdout(Stdio::null())
            .stderr(standard_error.try_clone()?);
        let (child, socket) = unix::spawn_with_socket(command)?;
        Ok(Server {
            child,
            socket,
            standard_error,
        })
    }

    /// A server that answers becomes idle again, and any other is ended.
    fn compile(self, request: &Request, timeout: Duration) -> Result<Vec<u8>, Outcome> {
        match self.ask(request, timeout) {
            Ok(reply) => {
                IDLE_SERVERS.lock().unwrap().push(self);
                reply.map_err(|(kind, skip_cause, message)| Outcome {
                    skip_cause,
                    ..Outcome::new(kind, message.trim_end())
                })
            }
            Err(error) => Err(self
                .end(request, &error, timeout)
                .unwrap_or_else(cannot_run)),
        }
    }

    fn ask(&self, request: &Request, timeout: Duration) -> io::Result<Reply> {
        self.socket.set_read_timeout(Some(timeout))?;
        self.socket.set_write_timeout(Some(timeout))?;
        messages::send(&self.socket, request)?;
        messages::receive(&self.socket)
    }

    /// Ends a child that gave `error` for an answer. One that is already dying keeps its status.
    fn end(
        mut self,
        request: &Request,
        error: &io::Error,
        timeout: Duration,
    ) -> io::Result<Outcome> {
        self.child.kill()?;
        let status = self.child.wait()?;
        let (kind, what) = match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => (
                Kind::CompilerTimeout,
                format!("did not finish in {} s", timeout.as_secs_f64()),
            ),
            _ if external::is_crash(status) => (Kind::CompilerCrash, format!("crashed ({status})")),
            _ => (Kind::HarnessError, format!("ended with {status}")),
        };
        let language = if request.is_glsl { "GLSL" } else { "HLSL" };
        let output = process::last_output(self.standard_error)?;
        let message = format!("shaderc's {language} front end {what}\n{output}");
        Ok(Outcome::new(kind, message.trim_end()))
    }
}

/// Every `main` that compiles calls this first. In a child it serves requests and never returns.
pub(crate) fn serve_if_child() {
    let argument = std::env::args_os().nth(1);
    if argument.is_some_and(|word| word == SUBCOMMAND) {
        let served = unix::socket_on_stdin().map(serve);
        match served {
            Some(Ok(())) => unix::exit_now(0),
            Some(Err(error)) => complain!("error: {error}"),
            None => complain!("error: only shaderproof itself starts {SUBCOMMAND}"),
        }
        unix::exit_now(2);
    }
    CAN_SERVE.store(true, Ordering::Relaxed);
}

fn serve(socket: Socket) -> io::Result<()> {
    let (sender, requests) = mpsc::channel::<Request>();
    let incoming = socket.try_clone()?;
    // This thread never enters glslang, so the process ends with its parent even if glslang hangs.
    std::thread::spawn(move || {
        while let Ok(request) = messages::receive(&incoming) {
            let _ = sender.send(request);
        }
        unix::exit_now(0)
    });
    for request in requests {
        messages::send(&socket, &answer(request))?;
    }
    Ok(())
}

fn answer(request: Request) -> Reply {
    let code = if request.is_glsl {
        Code::Glsl(request.text)
    } else {
        Code::Hlsl(request.text)
    };
    let source = Source {
        virtual_files: request
            .virtual_files
            .into_iter()
            .map(|(path, text)| (path.into(), text))
            .collect(),
        stage: request.stage.as_deref().and_then(Stage::from_name),
        flags: request.flags,
        ..Source::new(request.path.into(), code)
    };
    glslang::compile(&source, &source.flags)
        .map_err(|failure| (failure.kind, failure.skip_cause, failure.message))
}
