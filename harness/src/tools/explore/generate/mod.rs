//! From a seed to a case: HLSL, its GLSL twin, and a golden that no device had a part in.
//!
//! ```text
//! seed → mix → program ─┬→ print, inside the stage's template → HLSL and GLSL
//!          └→ work ─────┴→ evaluate → golden
//! ```
//!
//! [`shrink`] edits the program of a case that fails. Nothing here looks at a device, so a seed is
//! the same case everywhere.

mod evaluate;
mod expressions;
mod files;
mod packed;
mod print;
mod program;
mod scopes;
mod shrink;
mod statements;
mod walk;
mod waves;
mod work;

use evaluate::Invocation;
use fastrand::Rng;
use hlslc::builtins::Stage;
use program::{Program, Type};
use serde::Serialize;
use statements::Scope;
use work::Work;

/// Rises whenever a seed comes to give another case.
pub(crate) const VERSION: u32 = 2;
/// The most scalars that a program's invocations compute or move, together.
const MOST_EFFORT: u64 = 200_000;
/// The reference's steps after which a module of a generated program counts as endless. That allows
/// it 50 instructions for each scalar, with no two invocations in step.
pub(crate) const MOST_STEPS: u64 = 50 * MOST_EFFORT;

/// What a seed's program is made of. Leaving some things out lets the others meet more often.
#[derive(Clone, Serialize)]
struct Mix {
    has_16_bits: bool,
    has_64_bits: bool,
    has_floats: bool,
    has_vectors: bool,
    has_aggregates: bool,
    has_control_flow: bool,
    has_atomics: bool,
    has_waves: bool,
    /// Whether the HLSL declares builtins as globals, in place of copying its semantics there.
    has_inline_builtins: bool,
    is_unoptimised: bool,
    /// Whether the buffer `given` is [packed].
    is_packed: bool,
    /// The 2 of Vulkan 1.2.
    vulkan: u32,
    functions: usize,
    joint_phases: usize,
    statements: usize,
    depth: u32,
}

struct Generator {
    random: Rng,
    host: Stage,
    mix: Mix,
    /// How many builtin inputs the stage has.
    inputs: usize,
    program: Program,
    local_types: Vec<Type>,
    scope: Scope,
    /// In the function that is being made.
    calls: usize,
}

/// All that a case's [files](Blueprint::files) are made from.
#[derive(Clone)]
pub(crate) struct Blueprint {
    pub seed: u64,
    /// The stage that runs the program.
    pub host: Stage,
    mix: Mix,
    work: Work,
    program: Program,
}

impl Mix {
    fn random(host: Stage, random: &mut Rng) -> Mix {
        let mut percent = |chance: u32| random.u32(..100) < chance;
        let [
            has_16_bits,
            has_64_bits,
            has_floats,
            has_vectors,
            has_aggregates,
        ] = [25, 30, 45, 60, 65].map(&mut percent);
        let [
            has_control_flow,
            has_atomics,
            has_waves,
            has_inline_builtins,
            is_unoptimised,
        ] = [80, 40, 50, 30, 35].map(&mut percent);
        let is_joint = work::has_workgroups(host) && percent(50);
        Mix {
            has_16_bits,
            has_64_bits,
            has_floats,
            has_vectors,
            has_aggregates,
            has_control_flow,
            has_atomics,
            is_unoptimised,
            is_packed: percent(60),
            has_waves: has_waves && is_joint && host == Stage::Compute,
            has_inline_builtins: has_inline_builtins
                && matches!(host, Stage::Compute | Stage::Vertex),
            vulkan: random.u32(if host > Stage::Compute { 2 } else { 1 }..=3),
            functions: random.usize(..=2),
            joint_phases: if is_joint { random.usize(1..=3) } else { 0 },
            statements: random.usize(2..=7),
            depth: random.u32(1..=3),
        }
    }
}

pub(crate) fn name_of(seed: u64) -> String {
    format!("seed-{seed}")
}

/// The stage that hosts a seed's program, what the program is made of, and the source of the rest.
fn outline(seed: u64) -> (Stage, Mix, Rng) {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let host = work::choose_host(&mut random);
    (host, Mix::random(host, &mut random), random)
}

/// The features that a seed's case cannot do without. Asking costs far less than generating it.
pub(crate) fn features(seed: u64) -> Vec<&'static str> {
    let (host, mix, _) = outline(seed);
    let mut features = work::features(host).to_vec();
    features.extend(mix.has_16_bits.then_some("shaderInt16"));
    features.extend(mix.has_64_bits.then_some("shaderInt64"));
    features
}

pub(crate) fn generate(seed: u64) -> Blueprint {
    let (host, mix, mut random) = outline(seed);
    let work = Work::random(host, &mut random);
    loop {
        let mut generator = Generator {
            random: random.fork(),
            host,
            mix: mix.clone(),
            inputs: work.inputs(host, 0).len(),
            program: Program::default(),
            local_types: Vec::new(),
            scope: Scope::default(),
            calls: 0,
        };
        generator.fill_program();
        let Generator { mix, program, .. } = generator;
        let blueprint = Blueprint {
            seed,
            host,
            mix,
            work: work.clone(),
            program,
        };
        let invocations = blueprint
            .evaluate()
            .expect("it is well defined by its making");
        if invocations.iter().map(|it| it.effort).sum::<u64>() <= MOST_EFFORT {
            return blueprint;
        }
    }
}

impl Blueprint {
    /// The pipeline alone.
    pub fn without_program(&self) -> Blueprint {
        let mut bare = self.clone();
        bare.program.phases.clear();
        bare.program.tidy();
        bare
    }

    /// Every invocation as it ends, by slot. `None` if the program has no meaning.
    fn evaluate(&self) -> Option<Vec<Invocation<'_>>> {
        let start = |slot| {
            let inputs = self.work.inputs(self.host, slot);
            Invocation::new(
                &self.program,
                slot as usize,
                inputs.iter().map(|it| it.2).collect(),
            )
        };
        let mut all: Vec<_> = (0..self.work.slots()).map(start).collect();
        for group in all.chunks_mut(self.work.group_size() as usize) {
            evaluate::run(&self.program.phases, group)?;
        }
        Some(all)
    }
}
