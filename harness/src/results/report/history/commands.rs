//! The commands that narrow down what broke a case between two nights. They are made from the bad
//! night's rerun command, which has the case and the options.

use crate::model::device::Setup;
use crate::results::changes::{Changes, Suspect};
use crate::results::events::Run;
use crate::support::process::command_line;
use crate::support::text::plain;
use regex::Regex;
use std::sync::LazyLock;

const DRIVER_FILES: &str = "VK_DRIVER_FILES";

/// A rerun command, taken apart.
struct Rerun {
    program: String,
    /// A file, or the name of a bundled case.
    subject: String,
    options: Vec<(String, String)>,
}

impl Rerun {
    fn parse(line: &str, name: &str) -> Option<Rerun> {
        let words = shlex::split(line)?;
        let [program, _, subject, options @ ..] = &words[..] else {
            return None;
        };
        let options = options.as_chunks().0.iter().cloned();
        Some(Rerun {
            program: program.clone(),
            subject: if subject == "--bundled" {
                name
            } else {
                subject
            }
            .to_owned(),
            options: options.map(|[option, value]| (option, value)).collect(),
        })
    }

    /// The command `verb` on the case. It lacks the options named in `without`, where `--env` goes
    /// by its variable's name.
    fn with(&self, verb: &str, operands: &[&str], without: &[&str]) -> String {
        let mut words = vec![self.program.as_str()];
        words.extend(verb.split(' ').chain([self.subject.as_str()]));
        words.extend(operands);
        for (option, value) in &self.options {
            let variable = value.split('=').next().filter(|_| option == "--env");
            if option != "--driver-build" && !without.contains(&variable.unwrap_or(option)) {
                words.extend([option.as_str(), value]);
            }
        }
        command_line(words)
    }
}

/// Each command, after a sentence on what it is for.
pub(super) fn for_break(
    good: &Run,
    bad: &Run,
    name: &str,
    changes: &Changes,
) -> Vec<(&'static str, String)> {
    let line = bad.results.get(name).and_then(|it| it.rerun.as_ref());
    let Some(rerun) = line.and_then(|line| Rerun::parse(line, name)) else {
        return Vec::new();
    };
    let has = |suspect| changes.suspects.contains(&suspect);
    let mut commands = Vec::new();
    if has(Suspect::Driver) {
        let without = ["--driver", DRIVER_FILES];
        let range = git_range([good, bad], |run| &run.header.device.driver_info);
        commands.push((
            "With REPO as the driver's repository, BUILD as its build command and BUILT as the \
             manifest that it builds:",
            format!(
                r#"{} {range} --built-driver "$BUILT""#,
                rerun.with("bisect git", &[], &without)
            ),
        ));
        if let (Some(old), Some(new)) = (manifest(good), manifest(bad))
            && old != new
        {
            let purpose = "Or with the manifests of other builds between these two:";
            commands.push((purpose, rerun.with("bisect drivers", &[old, new], &without)));
        }
    }
    if has(Suspect::Compiler) && good.header.compiler.version != bad.header.compiler.version {
        let range = git_range([good, bad], |run| &run.header.compiler.version);
        commands.push((
            "With REPO as the compiler's repository, BUILD as its build command and BUILT as the \
             program that it builds:",
            format!(
                r#"{} {range} --compiler "$BUILT""#,
                rerun.with("bisect git", &[], &["--compiler"])
            ),
        ));
    }
    for variable in changes
        .variables
        .iter()
        .filter(|it| Setup::is_switch(it.name))
    {
        let mut switches: Vec<_> = variable
            .values
            .iter()
            .flatten()
            .flat_map(|it| it.split(','))
            .collect();
        switches.sort();
        switches.dedup();
        let operand = format!("{}={}", variable.name, switches.join(","));
        let command = rerun.with("bisect flags", &[&operand], &[variable.name]);
        commands.push(("To find the switch that matters:", command));
    }
    if commands.is_empty() {
        let purpose = "There is no range to bisect. To find who is at fault:";
        commands.push((purpose, rerun.with("triage", &[], &[])));
    }
    commands
        .into_iter()
        .map(|(purpose, it)| (purpose, plain(&it)))
        .collect()
}

/// The manifest of the run's driver, if the loader was shown only one.
fn manifest(run: &Run) -> Option<&str> {
    let paths = run.header.setup.as_ref()?.variables.get(DRIVER_FILES)?;
    (!paths.contains(':')).then_some(paths)
}

/// The options of `bisect git` for the two runs. Where their versions name no two revisions, each
/// run stands for the last commit before it.
fn git_range(runs: [&Run; 2], version: impl Fn(&Run) -> &String) -> String {
    let [good, bad] = match runs.map(|run| revision(version(run))) {
        [Some(good), Some(bad)] if good != bad => [good, bad],
        _ => runs.map(|run| {
            let before = command_line([&run.header.started]);
            format!(r#""$(git -C "$REPO" rev-list -1 --before={before} HEAD)""#)
        }),
    };
    format!(r#"--repo "$REPO" --good {good} --bad {bad} --build "$BUILD""#)
}

/// The commit that a version names, or the tag of one of Mesa's releases.
fn revision(version: &str) -> Option<String> {
    static COMMIT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\bg?([0-9a-f]{7,40})\b").expect("it is valid"));
    static RELEASE: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"^Mesa (\d+\.\d+\.\d+)( |$)").expect("it is valid"));
    // What follows is shaderproof's own hash of the executable.
    let version = version.split("(build ").next()?;
    let mut commits = COMMIT
        .captures_iter(version)
        .map(|found| found[1].to_owned());
    let commit = commits.find(|it| it.contains(char::is_alphabetic));
    commit.or_else(|| Some(format!("mesa-{}", &RELEASE.captures(version)?[1])))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_is_taken_only_from_a_version_that_names_one() {
        for (version, expected) in [
            (
                "Mesa 26.3.0-devel (git-1a2b3c4d5e) (LLVM 23.1.1)",
                Some("1a2b3c4d5e"),
            ),
            ("Mesa 26.2.3 (LLVM 23.1.1)", Some("mesa-26.2.3")),
            (
                "libdxcompiler.so: 1.8(dev;4640-45018c75) (build 63b7e082)",
                Some("45018c75"),
            ),
            ("0.1.0 (build 63b7e082)", None),
            ("580.178.04 20260101", None),
        ] {
            assert_eq!(revision(version).as_deref(), expected);
        }
    }
}
