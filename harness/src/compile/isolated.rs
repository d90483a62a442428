//! shaderc's HLSL front end in a child process, since it crashes on some valid shaders.

use super::{external, glslang};
use crate::model::outcome::{Kind, Outcome, SkipCause};
use crate::model::source::{Code, Source};
use crate::support::process;
use hlslc::builtins::Stage;
use serde::{Deserialize, Serialize};
use std::ffi::OsString;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

/// The child is this executable again, so every `main` that compiles must answer this by calling
/// [`serve`].
pub(crate) const SUBCOMMAND: &str = "shaderproof-glslang";

const REQUEST_FILE: &str = "request";
const REPLY_FILE: &str = "reply";

#[derive(Serialize, Deserialize)]
struct Request {
    path: OsString,
    text: String,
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
    let request = Request {
        path: source.path.clone().into(),
        text: source.text().into_owned(),
        virtual_files: source
            .virtual_files
            .iter()
            .map(|(path, text)| (path.into(), text.clone()))
            .collect(),
        stage: source.stage.map(|stage| stage.name().to_owned()),
        flags: flags.to_vec(),
    };
    let reply = ask(&request, timeout).unwrap_or_else(|error| {
        Err((
            Kind::HarnessError,
            None,
            format!("cannot run shaderc's HLSL front end: {error:#}"),
        ))
    });
    reply.map_err(|(kind, skip_cause, message)| Outcome {
        skip_cause,
        ..Outcome::new(kind, message.trim_end())
    })
}

fn ask(request: &Request, timeout: Duration) -> anyhow::Result<Reply> {
    let scratch = tempfile::tempdir()?;
    std::fs::write(
        scratch.path().join(REQUEST_FILE),
        postcard::to_stdvec(request)?,
    )?;
    let finished = process::run(
        Command::new(std::env::current_exe()?)
            .arg(SUBCOMMAND)
            .arg(scratch.path()),
        timeout,
    )?;
    let fail = |kind, what: String| {
        Err((
            kind,
            None,
            format!("shaderc's HLSL front end {what}\n{}", finished.output),
        ))
    };
    Ok(match finished.status {
        None => fail(
            Kind::CompilerTimeout,
            format!("did not finish in {} s", timeout.as_secs_f64()),
        ),
        Some(status) if status.success() => {
            postcard::from_bytes(&std::fs::read(scratch.path().join(REPLY_FILE))?)?
        }
        Some(status) if external::is_crash(status) => {
            fail(Kind::CompilerCrash, format!("crashed ({status})"))
        }
        Some(status) => anyhow::bail!("{status}\n{}", finished.output),
    })
}

/// Answers the request in `folder`.
pub(crate) fn serve(folder: &Path) -> anyhow::Result<()> {
    let request: Request = postcard::from_bytes(&std::fs::read(folder.join(REQUEST_FILE))?)?;
    let source = Source {
        virtual_files: request
            .virtual_files
            .into_iter()
            .map(|(path, text)| (path.into(), text))
            .collect(),
        stage: request.stage.as_deref().and_then(Stage::from_name),
        flags: request.flags,
        ..Source::new(request.path.into(), Code::Hlsl(request.text))
    };
    let reply: Reply = glslang::compile(&source, &source.flags)
        .map_err(|failure| (failure.kind, failure.skip_cause, failure.message));
    Ok(std::fs::write(
        folder.join(REPLY_FILE),
        postcard::to_stdvec(&reply)?,
    )?)
}
