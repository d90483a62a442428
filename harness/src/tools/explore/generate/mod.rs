//! From a seed to a case: HLSL, its GLSL twin, and a golden that no device had a part in.
//!
//! ```text
//! seed → mix → program ─┬→ print, inside the stage's template → HLSL and GLSL
//!          └→ work ─────┴→ evaluate → golden
//! ```
//!
//! Nothing here looks at a device, so a seed is the same case everywhere.

mod evaluate;
mod expressions;
mod print;
mod program;
mod statements;
mod work;

use crate::model::source::Language;
use evaluate::{FIRST_PUT, Invocation};
use fastrand::Rng;
use hlslc::builtins::Stage;
use minijinja::context;
use minijinja::syntax::SyntaxConfig;
use program::{CONSTANTS, GIVEN, Program, SEEN, TOTALS, Type};
use serde::Serialize;
use statements::Scope;
use std::sync::LazyLock;
use work::Work;

/// Rises whenever a seed comes to give another case.
pub(crate) const VERSION: u32 = 1;
/// The pixels of the row that the stages before the rasteriser draw to.
const ROW: usize = 64;

/// What a seed's program is made of. Leaving some things out lets the others meet more often.
#[derive(Serialize)]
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

/// A case as its files, by their paths from its folder. The first is the case itself.
pub(crate) struct Generated {
    pub host: Stage,
    pub files: Vec<(String, String)>,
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

pub(crate) fn generate(seed: u64) -> Generated {
    let mut random = Rng::with_seed(seed.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let host = work::choose_host(&mut random);
    let (mix, work) = (
        Mix::random(host, &mut random),
        Work::random(host, &mut random),
    );
    let inputs = work.inputs(host, 0);
    let mut generator = Generator {
        random,
        host,
        mix,
        inputs: inputs.len(),
        program: Program::default(),
        local_types: Vec::new(),
        scope: Scope::default(),
        calls: 0,
    };
    generator.fill_program();
    let Generator { mix, program, .. } = generator;

    let (name, stages) = (name_of(seed), work::stages(host));
    let data = |variable: usize| {
        let own = &program.variables[variable];
        own.first_values
            .iter()
            .map(|values| yaml(&own.kind, values))
            .collect::<Vec<_>>()
    };
    let (golden, checked_buffers) = golden(&program, host, &work);
    let common = context! {
        name => &name, seed, VERSION, ROW, FIRST_PUT, checked_buffers,
        host => host.name(),
        stages => stages.iter().map(|it| it.name()).collect::<Vec<_>>(),
        mix => minijinja::value::Serde(&mix),
        work => minijinja::value::Serde(&work),
        slots => work.slots(),
        group_size => work.group_size(),
        given => data(GIVEN),
        constants => data(CONSTANTS),
        totals => TOTALS.map(|(_, first)| first).to_vec(),
    };
    let mut files = vec![(format!("{name}.yaml"), render("case", common.clone()))];
    files.push((format!("golden/{name}.yaml"), golden));
    for (language, extension) in [(Language::Hlsl, "hlsl"), (Language::Glsl, "glsl")] {
        let inputs: Vec<_> = inputs
            .iter()
            .map(|it| {
                if language == Language::Hlsl {
                    it.0
                } else {
                    it.1
                }
            })
            .collect();
        let text = print::print(&program, language, &inputs, work.group_size());
        for stage in &stages {
            let values = context! { stage => stage.name(), program => &text, ..common.clone() };
            files.push((
                format!("{name}.{}.{extension}", stage.name()),
                render(extension, values),
            ));
        }
    }
    Generated { host, files }
}

fn render(template: &str, values: minijinja::Value) -> String {
    static TEMPLATES: LazyLock<minijinja::Environment> = LazyLock::new(|| {
        let mut all = minijinja::Environment::new();
        let syntax = SyntaxConfig::builder()
            .trim_blocks(true)
            .lstrip_blocks(true)
            .keep_trailing_newline(true)
            .build();
        all.set_syntax(syntax.expect("it is valid"));
        for (name, text) in [
            ("case", include_str!("case.yaml.jinja")),
            ("hlsl", include_str!("stages.hlsl.jinja")),
            ("glsl", include_str!("stages.glsl.jinja")),
        ] {
            all.add_template(name, text).expect("it is valid");
        }
        all
    });
    let rendered = TEMPLATES
        .get_template(template)
        .and_then(|it| it.render(values));
    rendered.expect("the template is given all that it names")
}

/// A value as cases and goldens write it.
fn yaml(kind: &Type, values: &[i128]) -> String {
    let parts = kind
        .split(values)
        .into_iter()
        .map(|(part, own)| yaml(&part, own));
    match kind {
        Type::Vector(_, 1) => values[0].to_string(),
        Type::Struct(..) => {
            let members: Vec<_> = parts
                .enumerate()
                .map(|(index, it)| format!("m{index}: {it}"))
                .collect();
            format!("{{ {} }}", members.join(", "))
        }
        _ => format!("[{}]", parts.collect::<Vec<_>>().join(", ")),
    }
}

/// The golden's text, and which of `seen` and `totals` it has.
fn golden(program: &Program, host: Stage, work: &Work) -> (String, Vec<&'static str>) {
    let start = |slot| {
        Invocation::new(
            program,
            slot as usize,
            work.inputs(host, slot).iter().map(|it| it.2).collect(),
        )
    };
    let mut all: Vec<_> = (0..work.slots()).map(start).collect();
    for group in all.chunks_mut(work.group_size() as usize) {
        evaluate::run(program, &program.phases, group);
    }
    let totals: Vec<_> = (0..TOTALS.len())
        .map(|total| {
            all.iter().fold(TOTALS[total].1, |a, it| {
                evaluate::join(total, a, it.totals[total])
            })
        })
        .collect();
    // Where every pixel is discarded before it writes to a buffer, a compiler may remove the buffer.
    let is_seen_written = all
        .iter()
        .any(|own| own.memory[SEEN].iter().any(|value| *value != 0));
    let are_totals_written = totals != TOTALS.map(|(_, first)| first);
    let mut text =
        "golden_version: 1\nderivation: Evaluated from the generated program.\nresults:\n"
            .to_owned();
    let mut checked = Vec::new();
    if are_totals_written || host != Stage::Pixel {
        checked.push("totals");
        text += &format!("  totals: {totals:?}\n");
    }
    if is_seen_written || host != Stage::Pixel {
        checked.push("seen");
        text += "  seen:\n";
        for own in &all {
            text += &format!(
                "    - {}\n",
                yaml(&program.variables[SEEN].kind, &own.memory[SEEN])
            );
        }
    }
    (text + &passed_on(host, work, &all), checked)
}

/// What the invocations' outcomes and builtin outputs come to, at the end of the pipeline.
fn passed_on(host: Stage, work: &Work, all: &[Invocation]) -> String {
    let each = |value: &dyn Fn(&Invocation) -> u32| {
        all.iter()
            .map(|it| if it.is_discarded { 0 } else { value(it) })
            .collect::<Vec<_>>()
    };
    let mixed = |it: &Invocation| it.outcome() ^ it.put;
    match host {
        Stage::Pixel => {
            let depths: Vec<_> = each(&|it| it.put % 1024)
                .into_iter()
                .map(|it| f64::from(it) / 1024.0)
                .collect();
            let (colors, width) = (each(&Invocation::outcome), work.size[0] as usize);
            format!(
                "  color: {:?}\n  depth: {:?}\n",
                Vec::from_iter(colors.chunks(width)),
                Vec::from_iter(depths.chunks(width))
            )
        }
        Stage::Vertex
        | Stage::Hull
        | Stage::Domain
        | Stage::Geometry
        | Stage::Amplification
        | Stage::Mesh => {
            let mut row = each(&|it| it.outcome() * (it.put % 2));
            row.resize(ROW, 0);
            format!("  color: [{row:?}]\n")
        }
        Stage::Intersection => format!("  returned: {:?}\n", each(&|it| mixed(it) % 128)),
        Stage::AnyHit => format!(
            "  returned: {:?}\n",
            each(&|it| it.outcome().wrapping_add(it.put % 2))
        ),
        _ => format!("  returned: {:?}\n", each(&mixed)),
    }
}
