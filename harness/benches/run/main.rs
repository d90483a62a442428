//! Times `shaderproof run` beside a bare Vulkan loop over the same modules, and that loop over
//! hlslc's modules beside shaderc's. Then times the reference device. Validation and driver caches
//! are off.
//!
//! `cargo bench --bench run [-- CASES]`. Both sides are whole processes on the default device, and
//! take turns.

mod bare;
mod modules;
mod reference;

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

const BARE: &str = "bare-loop";
const THREADS_IN_A_GROUP: u32 = 4;

/// `SHADERPROOF` names it where the built programs have moved to another machine.
fn program() -> String {
    std::env::var("SHADERPROOF").unwrap_or_else(|_| env!("CARGO_BIN_EXE_shaderproof").into())
}

fn main() {
    let arguments: Vec<String> = std::env::args()
        .skip(1)
        .filter(|word| word != "--bench")
        .collect();
    if let [mode, device, folder] = &arguments[..]
        && mode == BARE
    {
        return bare::run(device.parse().unwrap(), Path::new(folder));
    }
    let cases = arguments.first().map_or(1000, |count| {
        count.parse().expect("the argument is a count of cases")
    });
    let devices =
        shaderproof::worker::devices(&shaderproof::worker::Settings::new(program())).unwrap();
    let device = shaderproof::worker::choose(&devices, None).unwrap();
    println!(
        "{} ({}), {} threads, validation and driver caches off",
        device.name,
        device.driver_info,
        threads()
    );

    let scratch = tempfile::tempdir().unwrap();
    let [one, many, more] = [1, cases, cases * 10].map(|count| write_suite(scratch.path(), count));
    let harness = |suite: &Path| run(&suite.join("suites"), &[]);
    let bare = |suite: &Path| {
        let mut command = Command::new(std::env::current_exe().unwrap());
        measure(
            command
                .args([BARE, &device.index.to_string()])
                .arg(suite.join("modules")),
        )
    };
    let side_by_side = |suite: &Path, format: &str, rounds| {
        let (ours, theirs): (Vec<_>, Vec<_>) = (0..rounds)
            .map(|_| (run(&suite.join(format), &[]).seconds, bare(suite).seconds))
            .unzip();
        (median(ours), median(theirs))
    };

    let (ours, theirs) = side_by_side(&one, "suites", 21);
    println!(
        "one case, median of 21: {:.1} ms, the bare loop {:.1} ms",
        ours * 1e3,
        theirs * 1e3
    );
    let throughput = |format, what| {
        let (ours, theirs) = side_by_side(&many, format, 3);
        let (rate, bare_rate) = (f64::from(cases) / ours, f64::from(cases) / theirs);
        let share = 100.0 * rate / bare_rate;
        println!(
            "{cases} {what}, median of 3: {rate:.0} a second, the bare loop {bare_rate:.0} \
             ({share:.0}%)"
        );
        ours
    };
    throughput("lit", "lit files");
    let ours = throughput("suites", "YAML cases");
    reference::time(scratch.path(), &many.join("suites"), ours);
    let Measured {
        seconds,
        peak_megabytes,
    } = harness(&more);
    println!(
        "{} cases: {:.1} times as long, {peak_megabytes} MB at the peak without the worker",
        cases * 10,
        seconds / ours
    );

    let folders = modules::write_workloads(scratch.path(), cases / 5);
    let rounds: Vec<_> = (0..3)
        .map(|_| folders.each_ref().map(|(_, folder)| bare(folder).seconds))
        .collect();
    for (index, (compiler, _)) in folders.iter().enumerate() {
        let seconds = median(rounds.iter().map(|round| round[index]).collect());
        println!(
            "the bare loop over {} larger modules from {compiler}, median of 3: {seconds:.2} s",
            cases / 5
        );
    }
}

fn threads() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

/// Distinct cases with their goldens, and the modules that hlslc makes of them.
fn write_suite(scratch: &Path, count: u32) -> PathBuf {
    let root = scratch.join(count.to_string());
    ["suites", "golden", "lit", "modules"]
        .iter()
        .for_each(|folder| std::fs::create_dir_all(root.join(folder)).unwrap());
    for index in 0..count {
        let source = format!(
            "RWStructuredBuffer<uint> seen : register(u0);
            [numthreads({THREADS_IN_A_GROUP}, 1, 1)]
            void main(uint3 id : SV_DispatchThreadID) {{ seen[id.x] = id.x * 3 + {index}; }}"
        );
        let case = format!(
            "about: Number {index}.\nvulkan: '1.1'\nshaders: {{ compute: {{ hlsl: {index}.hlsl }} \
             }}\ndispatch: {{ groups: [1, 1, 1] }}\n\
            buffers: {{ seen: {{ count: {THREADS_IN_A_GROUP} }} }}\nexpect: {{ seen: exact }}\n"
        );
        let values: Vec<_> = (0..THREADS_IN_A_GROUP)
            .map(|thread| thread * 3 + index)
            .collect();
        let golden = format!(
            "golden_version: 1\nderivation: Arithmetic.\nresults: {{ seen: {values:?} }}\n"
        );
        let write = |name: String, bytes: &[u8]| std::fs::write(root.join(name), bytes).unwrap();
        write(format!("suites/{index}.hlsl"), source.as_bytes());
        write(format!("suites/{index}.yaml"), case.as_bytes());
        write(format!("golden/{index}.yaml"), golden.as_bytes());
        write(
            format!("lit/{index}.test"),
            lit_file(&source, &values).as_bytes(),
        );
        write(format!("modules/{index}.spv"), &modules::by_hlslc(&source));
    }
    root
}

fn lit_file(source: &str, expected: &[u32]) -> String {
    let size = 4 * expected.len();
    format!(
        "#--- source.hlsl
{source}
//--- pipeline.yaml
Shaders: [{{ Stage: Compute, Entry: main }}]
Buffers:
  - {{ Name: seen, Format: UInt32, Stride: 4, FillSize: {size} }}
  - {{ Name: Expected, Format: UInt32, Stride: 4, Data: {expected:?} }}
Results: [{{ Result: Seen, Rule: BufferExact, Actual: seen, Expected: Expected }}]
DescriptorSets:
  - Resources: [{{ Name: seen, Kind: RWStructuredBuffer, VulkanBinding: {{ Binding: 0 }} }}]
#--- end
# RUN: split-file %s %t
# RUN: %dxc_target -T cs_6_0 -Fo %t.o %t/source.hlsl
# RUN: %offloader %t/pipeline.yaml %t.o
"
    )
}

/// Times `shaderproof run` on a folder of cases.
fn run(cases: &Path, options: &[&str]) -> Measured {
    let mut command = Command::new(program());
    command.arg("run").arg(cases).args(options);
    command.args(["--validation", "off", "--out"]);
    measure(command.arg(cases.with_extension("out")))
}

struct Measured {
    seconds: f64,
    peak_megabytes: u64,
}

fn measure(command: &mut Command) -> Measured {
    command
        .envs(
            shaderproof::worker::Settings::new("")
                .without_driver_caches()
                .environment,
        )
        .stdout(Stdio::null());
    let start = Instant::now();
    let mut child = command.spawn().unwrap();
    // The kernel's count for a child that has ended includes that child's own children.
    let status = format!("/proc/{}/status", child.id());
    let watcher = std::thread::spawn(move || {
        let kilobytes = || {
            std::thread::sleep(std::time::Duration::from_millis(10));
            let text = std::fs::read_to_string(&status).ok()?;
            text.split_once("VmHWM:")?
                .1
                .split_whitespace()
                .next()?
                .parse::<u64>()
                .ok()
        };
        std::iter::from_fn(kilobytes).last().unwrap_or(0)
    });
    assert!(child.wait().unwrap().success(), "{command:?} failed");
    Measured {
        seconds: start.elapsed().as_secs_f64(),
        peak_megabytes: watcher.join().unwrap() / 1024,
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
