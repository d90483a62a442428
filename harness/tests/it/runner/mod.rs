//! The `shaderproof` program, run as a user runs it, on small lit files that are written here.

mod amber;
mod bindings;
mod bisect;
mod bless;
mod check;
mod compilers;
mod coverage;
mod device_limits;
mod discovery;
mod excuses;
mod expectations;
mod explore;
mod export;
mod install;
mod lit;
mod machine_limits;
mod nothing_checked;
mod pages;
mod pipeline_state;
mod planted;
mod portable;
mod private_builtins;
mod readback;
mod reduce;
mod reference;
mod released;
mod remote;
mod reports;
mod schema;
mod setup;
mod shader_forms;
mod skeleton;
mod stale_results;
mod survival;
mod triage;
mod users_files;
mod yaml_cases;

use std::collections::BTreeMap;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::Command;

const PROGRAM: &str = env!("CARGO_BIN_EXE_shaderproof");
/// The manifest of a driver that shares no code with lavapipe, from Debian's `chromium-common`.
const SWIFTSHADER: &str = "/usr/lib/chromium/vk_swiftshader_icd.json";
const FIRST_MARK: u32 = 70_000;

/// A folder to work in.
struct Project(tempfile::TempDir);

struct Finished {
    code: i32,
    /// Standard output, then standard error.
    text: String,
}

impl Finished {
    #[track_caller]
    fn exits(self, code: i32) -> Finished {
        assert_eq!(self.code, code, "{}", self.text);
        self
    }

    /// The first rerun command that was printed.
    fn rerun(&self) -> &str {
        let mut lines = self.text.lines();
        lines
            .find_map(|line| line.strip_prefix("    rerun: "))
            .expect(&self.text)
    }

    #[track_caller]
    fn never_says(self, text: &str) -> Finished {
        assert!(!self.text.contains(text), "`{text}` is in:\n{}", self.text);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Finished {
        assert!(self.text.contains(text), "no `{text}` in:\n{}", self.text);
        self
    }
}

fn finish(command: &mut Command) -> Finished {
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    Finished {
        code: output.status.code().unwrap_or(-1),
        text,
    }
}

/// A test that runs `source` on one group, with `In` holding 1 to 4, and expects these values of
/// `Out`.
fn lit_test(source: &str, expected: &[u32]) -> String {
    let size = expected.len() * 4;
    format!(
        "#--- source.hlsl
[[vk::binding(0)]] StructuredBuffer<uint> In;
[[vk::binding(1)]] RWStructuredBuffer<uint> Out;
{source}
//--- pipeline.yaml
Shaders: [{{ Stage: Compute, Entry: main }}]
Buffers:
  - {{ Name: In, Format: UInt32, Stride: 4, Data: [1, 2, 3, 4] }}
  - {{ Name: Out, Format: UInt32, Stride: 4, FillSize: {size} }}
  - {{ Name: Expected, Format: UInt32, Stride: 4, Data: {expected:?} }}
Results: [{{ Result: Sum, Rule: BufferExact, Actual: Out, Expected: Expected }}]
DescriptorSets:
  - Resources:
    - {{ Name: In, Kind: StructuredBuffer, VulkanBinding: {{ Binding: 0 }} }}
    - {{ Name: Out, Kind: RWStructuredBuffer, VulkanBinding: {{ Binding: 1 }} }}
#--- end
# RUN: split-file %s %t
# RUN: %dxc_target -T cs_6_0 -Fo %t.o %t/source.hlsl
# RUN: %offloader %t/pipeline.yaml %t.o
"
    )
}

/// A test whose module holds the constant `mark`, by which the fault layer picks it.
fn marked_test(mark: u32, passes: bool) -> String {
    lit_test(
        &format!("[numthreads(1, 1, 1)] void main() {{ Out[0] = In[0] + {mark}; }}"),
        &[mark + u32::from(passes)],
    )
}

/// The manifest of the distribution's lavapipe.
fn older_lavapipe() -> String {
    format!(
        "/usr/share/vulkan/icd.d/lvp_icd.{}.json",
        std::env::consts::ARCH
    )
}

fn case_name(index: u32) -> String {
    format!("{index:04}.test")
}

impl Project {
    fn new() -> Project {
        Project(
            tempfile::Builder::new()
                .prefix("shader proof ")
                .tempdir()
                .unwrap(),
        )
    }

    /// A project with lit tests in `cases/`, each marked with [`FIRST_MARK`] and its index.
    fn with_cases(count: u32, passes: impl Fn(u32) -> bool) -> Project {
        let project = Project::new();
        (0..count).for_each(|index| project.set_case(index, passes(index)));
        project
    }

    /// The project that `init` writes, whose one case is `squares`.
    fn initialised() -> Project {
        let project = Project::new();
        project.run("init .").exits(0);
        project
    }

    fn set_case(&self, index: u32, passes: bool) {
        self.write(
            &format!("cases/{}", case_name(index)),
            &marked_test(FIRST_MARK + index, passes),
        );
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, text: &str) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// Replaces `old`, which the file must have, by `new`.
    #[track_caller]
    fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in:\n{text}");
        self.write(name, &text.replace(old, new));
    }

    /// Runs a line of bash, in which `shaderproof` is the program.
    fn shell(&self, line: &str) -> Finished {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let own = Path::new(PROGRAM).with_file_name("");
        let folders = std::iter::once(own).chain(std::env::split_paths(&inherited));
        let mut bash = Command::new("bash");
        bash.current_dir(self.0.path()).args(["-c", line]);
        finish(bash.env("PATH", std::env::join_paths(folders).unwrap()))
    }

    /// Written by another process: a file that any thread of this one has open for writing cannot
    /// be executed.
    fn script(&self, name: &str, body: &str) {
        self.write("script.txt", &format!("#!/bin/bash\n{body}\n"));
        finish(
            Command::new("cp")
                .arg(self.path("script.txt"))
                .arg(self.path(name)),
        )
        .exits(0);
        std::fs::set_permissions(self.path(name), std::fs::Permissions::from_mode(0o755)).unwrap();
    }

    /// `arguments` are split as a shell splits them.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(PROGRAM);
        command
            .current_dir(self.0.path())
            .args(shlex::split(arguments).unwrap());
        command
    }

    fn run(&self, arguments: &str) -> Finished {
        finish(&mut self.command(arguments))
    }

    /// Runs the program under the fault layer, whose counts start again.
    fn run_with_faults(&self, arguments: &str, rules: &str) -> Finished {
        finish(&mut self.command_with_faults(arguments, rules))
    }

    fn command_with_faults(&self, arguments: &str, rules: &str) -> Command {
        let _ = std::fs::remove_dir_all(self.path("layer"));
        let mut command = self.command(arguments);
        command.envs(fault_layer::environment(self.0.path(), rules));
        command
    }

    /// Each case's status, from the `results.csv` in `folder`.
    fn statuses(&self, folder: &str) -> BTreeMap<String, String> {
        let mut builder = csv::ReaderBuilder::new();
        let rows = builder
            .has_headers(false)
            .from_path(self.path(folder).join("results.csv"))
            .unwrap()
            .into_records();
        rows.map(Result::unwrap)
            .map(|row| (row[0].to_owned(), row[1].to_owned()))
            .collect()
    }

    fn status_list(&self, folder: &str) -> Vec<String> {
        self.statuses(folder).into_values().collect()
    }
}

/// The arguments that run exactly these cases of the project's own suite.
fn only(names: &[&str]) -> String {
    let suites = Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .unwrap()
        .join("suites");
    let words = names.iter().flat_map(|name| {
        let file = suites
            .join(name.split('.').next().unwrap())
            .with_extension("yaml");
        [
            file.to_str().unwrap().to_owned(),
            "--case".to_owned(),
            (*name).to_owned(),
        ]
    });
    shlex::try_join(words.collect::<Vec<_>>().iter().map(String::as_str)).unwrap()
}

/// Waits for what another process will do. The deadline only keeps a failure from hanging.
#[track_caller]
fn wait_until(mut condition: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while start.elapsed().as_secs() < 120 {
        if condition() {
            return;
        }
        std::thread::sleep(std::time::Duration::from_millis(2));
    }
    panic!("it never happened");
}

/// Sends a signal, such as `TERM`, and waits until the process has ended.
fn stop(mut child: std::process::Child, signal: &str) {
    let kill = format!("kill -{signal} {}", child.id());
    finish(Command::new("sh").args(["-c", &kill])).exits(0);
    assert!(!child.wait().unwrap().success());
}

fn is_alive(process: u32) -> bool {
    let status =
        std::fs::read_to_string(Path::new("/proc").join(process.to_string()).join("status"));
    status.is_ok_and(|status| !status.contains("(zombie)"))
}
