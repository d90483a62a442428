//! Drives `git bisect` in a worktree of its own, which has its own state of bisection too.

use super::judge::{Judge, Mark};
use crate::compile::{Compiler, Route};
use crate::model::exit::{CouldNotTest, Exit};
use crate::run::Device;
use crate::run::options::{DeviceOptions, seconds};
use crate::support::text::{one_line, plain, say};
use crate::support::unix::{self, LastWill};
use crate::support::{process, scratch};
use crate::tools::lab::Subject;
use anyhow::{Context, bail};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::{Arc, Mutex};
use std::time::Duration;

#[derive(clap::Args, Debug)]
#[group(id = "git")]
pub(crate) struct Arguments {
    /// The compiler's or the driver's repository. Its checkout is left as it is
    #[arg(long, value_name = "DIR")]
    repo: PathBuf,
    /// A revision where the case passes
    #[arg(long, value_name = "REV")]
    good: String,
    /// A later revision where it fails
    #[arg(long, value_name = "REV")]
    bad: String,
    /// A shell command that builds a revision, in the root of its checkout
    #[arg(long, value_name = "COMMAND")]
    build: String,
    /// A revision that takes longer to build is skipped
    #[arg(long, value_name = "SECONDS", default_value = "7200", value_parser = seconds)]
    build_timeout: Duration,
    /// The compiler that the build leaves. With --built-driver, a compiler named as for `run`
    #[arg(
        long,
        value_name = "PATH_IN_REPO",
        required_unless_present = "built_driver"
    )]
    compiler: Option<String>,
    /// Give the compiler this flag too
    #[arg(
        long = "compiler-flag",
        value_name = "FLAG",
        allow_hyphen_values = true
    )]
    flags: Vec<String>,
    /// To bisect a driver: the ICD manifest that the build leaves
    #[arg(long, value_name = "PATH_IN_REPO", conflicts_with = "driver")]
    built_driver: Option<String>,
    #[command(flatten)]
    subject: Subject,
    #[command(flatten)]
    device: DeviceOptions,
}

fn git(folder: &Path, arguments: &[&str]) -> anyhow::Result<String> {
    let mut command = Command::new("git");
    // A hook or an alias may have pointed these at the user's own checkout.
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"]
        .iter()
        .for_each(|name| _ = command.env_remove(name));
    let output = command
        .arg("-C")
        .arg(folder)
        .args(arguments)
        .output()
        .context("cannot run git")?;
    if !output.status.success() {
        bail!(
            "git {}: {}",
            arguments.join(" "),
            String::from_utf8_lossy(&[output.stderr, output.stdout].concat()).trim()
        );
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
}

/// A checkout in a temporary folder. It goes when this is dropped, or however the process ends.
struct Worktree {
    path: PathBuf,
    _removal: Arc<Mutex<Option<LastWill>>>,
}

/// Removes the worktree `$2` of the repository `$1`. A build that is being killed may still write.
const REMOVE_WORKTREE: &str = r#"unset GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
    rm -rf "$2" || { sleep 1; rm -rf "$2"; }
    git -C "$1" worktree remove --force --force "$2""#;

impl Worktree {
    fn add(repo: &Path, revision: &str) -> anyhow::Result<Worktree> {
        let path = scratch::folder()?.keep();
        let removal = LastWill::new(REMOVE_WORKTREE, &[repo.as_os_str(), path.as_os_str()])?;
        let removal = Arc::new(Mutex::new(Some(removal)));
        let on_signal = Arc::downgrade(&removal);
        unix::before_termination(move |_| {
            if let Some(removal) = on_signal.upgrade() {
                removal.lock().expect("no panic holds it").take();
            }
        });
        let place = path.to_string_lossy();
        git(repo, &["worktree", "add", "--detach", &place, revision])?;
        Ok(Worktree {
            path,
            _removal: removal,
        })
    }

    fn git(&self, arguments: &[&str]) -> anyhow::Result<String> {
        git(&self.path, arguments)
    }
}

struct Bisection<'a> {
    arguments: &'a Arguments,
    worktree: Worktree,
    compiler: Compiler,
    /// The device, which is opened anew for each revision of a driver.
    device: Option<Device>,
}

pub(super) fn command(arguments: &Arguments) -> anyhow::Result<Exit> {
    let cases = arguments.subject.cases()?;
    let commit = |name: &str| {
        git(
            &arguments.repo,
            &[
                "rev-parse",
                "--verify",
                "--end-of-options",
                &format!("{name}^{{commit}}"),
            ],
        )
    };
    let (good, bad) = (commit(&arguments.good)?, commit(&arguments.bad)?);
    if git(
        &arguments.repo,
        &["merge-base", "--is-ancestor", &bad, &good],
    )
    .is_ok()
    {
        bail!("--bad must come after --good");
    }
    let product = arguments.product();
    if Path::new(product).is_absolute() || Path::new(product).iter().any(|part| part == "..") {
        bail!("`{product}` must be a path inside the repository, from its root");
    }
    let worktree = Worktree::add(&arguments.repo, &bad)?;
    let (route, device) = match (&arguments.built_driver, &arguments.compiler) {
        (Some(_), name) => (
            name.as_deref()
                .unwrap_or("hlslc")
                .parse()
                .map_err(anyhow::Error::msg)?,
            None,
        ),
        (None, _) => (
            Route::External(worktree.path.join(product)),
            Some(Device::open(
                arguments.device.settings()?.without_driver_caches(),
            )?),
        ),
    };
    let compiler = Compiler {
        route,
        flags: arguments.flags.clone(),
        timeout: arguments.device.guard.timeout,
    };
    let mut bisection = Bisection {
        arguments,
        worktree,
        compiler,
        device,
    };

    if let Err(why) = bisection.build(&bad)? {
        bail!(CouldNotTest(format!("the bad end cannot be tested: {why}")));
    }
    let mut judge = Judge::at_bad_end(
        cases,
        bisection.device.as_ref().expect("it is built"),
        &bisection.compiler,
    )?;
    say!("{} bad: {}", &bad[..12], plain(&judge.description));
    match bisection.mark(&good, &mut judge)? {
        Mark::Good => bisection.search(&good, &bad, &mut judge),
        Mark::Bad => bail!("the good end is not good: the case fails there in the same way"),
        Mark::Skip(why) => bail!(CouldNotTest(format!(
            "the good end cannot be tested: {why}"
        ))),
    }
}

impl Arguments {
    fn product(&self) -> &str {
        self.built_driver
            .as_deref()
            .or(self.compiler.as_deref())
            .expect("one is required")
    }
}

impl Bisection<'_> {
    /// The inner error says why the revision cannot be tested.
    fn build(&mut self, revision: &str) -> anyhow::Result<Result<(), String>> {
        let (arguments, product) = (self.arguments, self.arguments.product());
        if arguments.built_driver.is_some() {
            // The build replaces the driver that the worker has loaded.
            self.device = None;
        }
        self.worktree
            .git(&["checkout", "--quiet", "--force", "--detach", revision])?;
        // Otherwise a build that leaves nothing would have the last revision's product tested in
        // its place.
        if self
            .worktree
            .git(&["ls-files", "--error-unmatch", "--", product])
            .is_err()
        {
            let _ = std::fs::remove_file(self.worktree.path.join(product));
        }
        let built = process::run(
            unix::shell(&arguments.build).current_dir(&self.worktree.path),
            arguments.build_timeout,
        )?;
        if !built.succeeded() {
            return Ok(Err(format!("it does not build\n{}", built.output)));
        }
        if !self.worktree.path.join(product).exists() {
            return Ok(Err(format!("its build leaves no {product}")));
        }
        if arguments.built_driver.is_some() {
            let settings = arguments
                .device
                .settings()?
                .without_driver_caches()
                .with_driver(self.worktree.path.join(product));
            match Device::open(settings) {
                Ok(device) => self.device = Some(device),
                Err(error) => return Ok(Err(error.to_string())),
            }
        }
        Ok(Ok(()))
    }

    fn mark(&mut self, revision: &str, judge: &mut Judge) -> anyhow::Result<Mark> {
        if self.arguments.built_driver.is_some() {
            judge.forget_modules();
        }
        let mark = match self.build(revision)? {
            Ok(()) => judge.mark(self.device.as_ref().expect("it is built"), &self.compiler)?,
            Err(why) => Mark::Skip(why),
        };
        say!("{} {mark}", &revision[..12]);
        Ok(mark)
    }

    fn search(&mut self, good: &str, bad: &str, judge: &mut Judge) -> anyhow::Result<Exit> {
        self.worktree
            .git(&["bisect", "start", "--no-checkout", bad, good])?;
        let mut skipped = BTreeSet::new();
        loop {
            let left = self.worktree.git(&[
                "rev-list",
                "--topo-order",
                "refs/bisect/bad",
                "--not",
                "--glob=refs/bisect/good-*",
            ])?;
            let left: Vec<_> = left.lines().collect();
            match left[..] {
                [culprit] => return self.confirm(culprit, judge),
                [newest, .., oldest]
                    if left[1..].iter().all(|commit| skipped.contains(*commit)) =>
                {
                    say!(
                        "\nRevisions that cannot be tested hide the first bad commit. \
                         It is one of these:"
                    );
                    left.iter().rev().try_for_each(|commit| self.show(commit))?;
                    say!(
                        "{}..{newest}",
                        self.worktree.git(&["rev-parse", &format!("{oldest}^")])?
                    );
                    return Ok(Exit::CouldNotTest);
                }
                _ => {}
            }
            let revision = self.worktree.git(&["rev-parse", "BISECT_HEAD"])?;
            match self.mark(&revision, judge)? {
                Mark::Good => self.tell("good", &revision)?,
                Mark::Bad => self.tell("bad", &revision)?,
                Mark::Skip(_) if skipped.insert(revision.clone()) => {
                    self.tell("skip", &revision)?
                }
                Mark::Skip(_) => bail!(CouldNotTest(format!(
                    "git offers {revision} again, which cannot be tested"
                ))),
            }
        }
    }

    /// git calls it a failure when only skipped commits are left.
    fn tell(&self, mark: &str, revision: &str) -> anyhow::Result<()> {
        let told = self.worktree.git(&["bisect", mark, revision]);
        let has_only_skipped = || {
            self.worktree
                .git(&["bisect", "log"])
                .is_ok_and(|log| log.contains("only skipped commits"))
        };
        if told.is_ok() || has_only_skipped() {
            Ok(())
        } else {
            told.map(drop)
        }
    }

    fn show(&self, commit: &str) -> anyhow::Result<()> {
        say!(
            "  {}",
            one_line(&self.worktree.git(&[
                "log",
                "-1",
                "--no-show-signature",
                "--format=%h %s (%an, %as)",
                commit
            ])?)
        );
        Ok(())
    }

    /// Builds and tests the culprit and its parent again, so that a stale build or a lucky run
    /// cannot name an innocent commit.
    fn confirm(&mut self, culprit: &str, judge: &mut Judge) -> anyhow::Result<Exit> {
        say!("Confirming it against its parent:");
        let parent = self.worktree.git(&["rev-parse", &format!("{culprit}^")])?;
        if self.mark(&parent, judge)? != Mark::Good || self.mark(culprit, judge)? != Mark::Bad {
            bail!(CouldNotTest(format!(
                "the search ended at {}, but testing it again beside its parent does not bear that \
                 out",
                &culprit[..12]
            )));
        }
        say!(
            "\nThe first bad commit, after {} runs on the device:",
            judge.device_runs
        );
        self.show(culprit)?;
        say!("{culprit}");
        Ok(Exit::AsExpected)
    }
}
