//! Writes cases that compare a compiler with DXC. `scripts/differential` runs them.
//!
//! A probe is a small generated function that returns an integer. DXC compiles a batch of probes to
//! DXIL with all operands known, which folds each to a constant, and those constants are the
//! golden. DXIL is the judge because it decides what HLSL means where DXC's back ends differ. A
//! probe that DXC refuses, or does not fold, is left out.

mod grammar;

use grammar::Grammar;
use std::error::Error;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

const USAGE: &str = "usage: differential DXC FOLDER FIRST-SEED BATCHES";
const PROBES_IN_A_BATCH: usize = 100;
const DEPTH: u32 = 3;
/// What `N(k)` gives.
const NUMBERS: &str =
    "0, 1, 2, 3, 4, 5, 6, 7, -5, -1, 31, 33, 305419896, -70000, 2147483647, -2147483648";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Batch {
    name: String,
    flags: Vec<&'static str>,
    /// The case's rule of comparison.
    rule: &'static str,
    probes: Vec<String>,
}

impl Batch {
    fn generate(grammar: &Grammar, seed: u64) -> Batch {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut flags = vec![
            "-no-warnings",
            "-HV",
            ["2018", "2021", "202x"][seed as usize % 3],
        ];
        if random.bool() {
            flags.push("-enable-16bit-types");
        }
        let (start, rule) = if seed % 8 == 7 {
            ("near", "{ absolute: 2 }")
        } else {
            ("exact", "exact")
        };
        let probes = (0..PROBES_IN_A_BATCH).map(|_| grammar.expand(start, DEPTH, &mut random));
        Batch {
            name: format!("seed-{seed}"),
            flags,
            rule,
            probes: probes.collect(),
        }
    }

    /// Probe i is on line i + 1 of the file `probes`, as far as messages go.
    fn source(&self) -> String {
        let mut text = format!(
            "#define NUMBERS {NUMBERS}\n{}",
            include_str!("prelude.hlsl")
        );
        text += "#line 1 \"probes\"\n";
        for (index, probe) in self.probes.iter().enumerate() {
            text += &format!("int Probe{index}() {{ {probe} }}\n");
        }
        text += "[numthreads(1, 1, 1)] void main() {\n";
        for index in 0..self.probes.len() {
            text += &format!("  seen[{index}] = Probe{index}();\n");
        }
        text + "}\n"
    }

    /// Drops the probes that DXC refuses, and returns the DXIL of the rest. `None` if DXC fails in
    /// another way.
    fn compile_with(&mut self, dxc: &str, path: &Path) -> Result<Option<String>> {
        loop {
            fs::write(path, self.source())?;
            // DXC hangs on some sources.
            let output = Command::new("timeout")
                .args(["10", dxc])
                .args(["-T", "cs_6_6", "-Vd", "-DFOLDED"])
                .args(&self.flags)
                .arg(path)
                .output()
                .map_err(|error| format!("cannot run {dxc}: {error}"))?;
            if output.status.success() {
                return Ok(Some(String::from_utf8(output.stdout)?));
            }
            let messages = String::from_utf8_lossy(&output.stderr);
            let refused: Vec<_> = messages.lines().filter_map(refused_probe).collect();
            let before = self.probes.len();
            self.keep(|index| !refused.contains(&index));
            if self.probes.len() == before {
                return Ok(None);
            }
        }
    }

    fn keep(&mut self, is_kept: impl Fn(usize) -> bool) {
        let numbered = self.probes.drain(..).enumerate();
        let kept = numbered.filter(|(index, _)| is_kept(*index));
        self.probes = kept.map(|(_, probe)| probe).collect();
    }

    fn case(&self) -> String {
        let Batch {
            name,
            flags,
            rule,
            probes,
        } = self;
        format!(
            "no_twin: It compares with DXC.\n\
             vulkan: \"1.2\"\n\
             shader_model: \"6.6\"\n\
             flags: {flags:?}\n\
             axes:\n  operands:\n\
             \x20   loaded: {{ buffers: {{ numbers: {{ data: [{NUMBERS}] }} }} }}\n\
             \x20   constant: {{ defines: {{ CONSTANT: 1 }} }}\n\
             shaders: {{ compute: {{ hlsl: {name}.hlsl }} }}\n\
             buffers: {{ seen: {{ count: {} }} }}\n\
             dispatch: {{ groups: [1, 1, 1] }}\n\
             expect: {{ seen: {rule} }}\n",
            probes.len()
        )
    }
}

/// The probe that a line such as `probes:12:5: error: …` blames.
fn refused_probe(message: &str) -> Option<usize> {
    let (line, rest) = message.strip_prefix("probes:")?.split_once(':')?;
    if !rest.contains("error:") {
        return None;
    }
    line.parse::<usize>().ok()?.checked_sub(1)
}

/// The index and the value of a line of DXIL that stores a constant. The operands of the call are
/// the opcode, the handle, the index, the offset and the value.
fn stored_constant(line: &str) -> Option<(usize, i32)> {
    let (_, operands) = line.split_once("call void @dx.op.rawBufferStore.i32(")?;
    let operands: Vec<_> = operands.split(", ").collect();
    let number = |position: usize| operands.get(position)?.strip_prefix("i32 ");
    Some((number(2)?.parse().ok()?, number(4)?.parse().ok()?))
}

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [dxc, folder, first, count] = &arguments[..] else {
        return Err(USAGE.into());
    };
    let (first, count): (u64, u64) = (first.parse()?, count.parse()?);
    let [suites, golden] = ["suites", "golden"].map(|name| PathBuf::from(folder).join(name));
    fs::create_dir_all(&suites)?;
    fs::create_dir_all(&golden)?;
    let grammar = Grammar::new();
    let mut kept = 0;
    for seed in first..first + count {
        let mut batch = Batch::generate(&grammar, seed);
        let source = suites.join(format!("{}.hlsl", batch.name));
        let dxil = batch.compile_with(dxc, &source)?.unwrap_or_default();
        let mut folded: Vec<_> = dxil.lines().filter_map(stored_constant).collect();
        if folded.is_empty() {
            eprintln!("DXC gives no values for {}", source.display());
            continue;
        }
        folded.sort();
        batch.keep(|index| folded.iter().any(|(probe, _)| *probe == index));
        let values: Vec<_> = folded.iter().map(|(_, value)| value).collect();
        let file = format!("{}.yaml", batch.name);
        fs::write(&source, batch.source())?;
        fs::write(suites.join(&file), batch.case())?;
        fs::write(
            golden.join(&file),
            format!(
                "golden_version: 1\nderivation: DXC's DXIL.\nresults: {{ seen: {values:?} }}\n"
            ),
        )?;
        kept += values.len();
    }
    println!(
        "DXC gives values for {kept} of {} probes",
        count as usize * PROBES_IN_A_BATCH
    );
    Ok(())
}
