//! The reference device: on small cases, on a long loop, and as the invocations grow.

use super::{Measured, lit_file, median, modules, run};
use rspirv::spirv::Op;
use std::path::Path;

const ON_REFERENCE: [&str; 2] = ["--device", "reference"];
const TURNS: u32 = 200_000;

/// `small_cases` took `driver_seconds` on the driver.
pub fn time(scratch: &Path, small_cases: &Path, driver_seconds: f64) {
    let seconds = median_run(small_cases).seconds;
    println!(
        "the reference runs them {:.1} times as fast",
        driver_seconds / seconds
    );

    for threads in [64, 1] {
        let turns = TURNS * if threads == 1 { 16 } else { 1 };
        let source = format!(
            "RWStructuredBuffer<uint> seen : register(u0);
            [numthreads({threads}, 1, 1)] void main(uint id : SV_GroupIndex) {{
                uint x = id;
                for (uint i = 0; i < {turns}; i++) x = (x * 1664525 + i) ^ (x >> 7);
                seen[id] = x;
            }}"
        );
        let turn = |x: u32, i| x.wrapping_mul(1_664_525).wrapping_add(i) ^ x >> 7;
        let expected: Vec<_> = (0..threads).map(|id| (0..turns).fold(id, turn)).collect();
        let seconds = time_one(scratch, &lit_file(&source, &expected)).seconds;
        let executed = instructions_in_loop(&source) as f64 * f64::from(turns * threads);
        println!(
            "a loop in {threads} lanes, on one core: {:.0} million instructions a second",
            executed / seconds / 1e6
        );
    }

    let [few, many] = [2_000, 20_000].map(|groups| {
        let source = "RWStructuredBuffer<uint> seen : register(u0);
            groupshared uint parts[64];
            [numthreads(64, 1, 1)] void main(uint id : SV_GroupIndex, uint group : SV_GroupID) {
                parts[id] = id;
                GroupMemoryBarrierWithGroupSync();
                InterlockedAdd(seen[group % 4], parts[id ^ 1]);
            }";
        let dispatch =
            format!("DispatchParameters: {{ DispatchGroupCount: [{groups}, 1, 1] }}\nBuffers:");
        let file = lit_file(source, &[groups / 4 * (0..64).sum::<u32>(); 4]);
        time_one(scratch, &file.replace("Buffers:", &dispatch))
    });
    println!(
        "ten times the invocations: {:.1} times the time, and {} MB for {}",
        many.seconds / few.seconds,
        many.peak_megabytes,
        few.peak_megabytes
    );
}

fn median_run(cases: &Path) -> Measured {
    let runs = [(); 3].map(|()| run(cases, &ON_REFERENCE));
    Measured {
        seconds: median(runs.iter().map(|it| it.seconds).collect()),
        peak_megabytes: runs.iter().map(|it| it.peak_megabytes).max().unwrap(),
    }
}

fn time_one(scratch: &Path, lit_file: &str) -> Measured {
    let path = scratch.join("one.test");
    std::fs::write(&path, lit_file).unwrap();
    median_run(&path)
}

/// What one turn of the module's only loop executes. Labels and merges do no work, and do not
/// count.
fn instructions_in_loop(source: &str) -> usize {
    let module = rspirv::dr::load_bytes(modules::by_hlslc(source)).unwrap();
    let blocks = module.functions.iter().flat_map(|it| &it.blocks);
    let merge_of = |block: &rspirv::dr::Block| {
        let merge = block
            .instructions
            .iter()
            .find(|it| it.class.opcode == Op::LoopMerge)?;
        Some(merge.operands[0].unwrap_id_ref())
    };
    let merge = blocks.clone().find_map(merge_of);
    let in_loop = blocks
        .skip_while(|it| merge_of(it).is_none())
        .take_while(|it| it.label_id() != merge);
    let instructions = in_loop.flat_map(|it| &it.instructions);
    instructions
        .filter(|it| !matches!(it.class.opcode, Op::LoopMerge | Op::SelectionMerge))
        .count()
}
