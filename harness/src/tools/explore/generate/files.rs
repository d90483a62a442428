//! A blueprint as the files of a case: its YAML, its golden, and each stage in both languages.

use super::evaluate::{self, FIRST_PUT, Invocation};
use super::program::{CONSTANTS, GIVEN, SEEN, TOTALS, Type};
use super::work::{self, Work};
use super::{Blueprint, VERSION, name_of, print};
use crate::model::source::Language;
use hlslc::builtins::Stage;
use minijinja::context;
use minijinja::syntax::SyntaxConfig;
use minijinja::value::Serde;
use std::sync::LazyLock;

/// The pixels of the row that the stages before the rasteriser draw to.
const ROW: usize = 64;

impl Blueprint {
    /// Each file's path from the case's folder, and its text. The first is the case itself.
    pub fn files(&self) -> Vec<(String, String)> {
        let Blueprint {
            seed,
            host,
            mix,
            work,
            program,
        } = self;
        let (name, stages) = (name_of(*seed), work::stages(*host));
        let invocations = self.evaluate().expect("only what has a meaning is kept");
        let results = self.buffer_results(&invocations);
        let first_value = |slot: usize, variable: usize| {
            let all = &program.variables[variable].first_values;
            &all[slot % all.len()][..]
        };
        let common = context! {
            name => &name, seed, VERSION, ROW, FIRST_PUT,
            checked_buffers => results.iter().map(|it| it.0).collect::<Vec<_>>(),
            host => host.name(),
            stages => stages.iter().map(|it| it.name()).collect::<Vec<_>>(),
            mix => Serde(mix),
            work => Serde(work),
            slots => work.slots(),
            group_size => work.group_size(),
            given => self.given(),
            constants => yaml(&program.variables[CONSTANTS].kind, first_value(0, CONSTANTS)),
            totals => TOTALS.map(|(_, first)| first).to_vec(),
            values => (!program.values().is_empty()).then(|| self.values(first_value)),
        };
        let mut golden =
            "golden_version: 1\nderivation: Evaluated from the generated program.\nresults:\n"
                .to_owned();
        for (buffer, text) in &results {
            golden += &format!("  {buffer}: {text}\n");
        }
        let mut files = vec![
            (format!("{name}.yaml"), render("case", common.clone())),
            (
                format!("golden/{name}.yaml"),
                golden + &passed_on(*host, work, &invocations),
            ),
        ];
        for (language, extension) in [(Language::Hlsl, "hlsl"), (Language::Glsl, "glsl")] {
            let text = print::print(self, language);
            for stage in &stages {
                let values = context! { stage => stage.name(), program => &text, ..common.clone() };
                files.push((
                    format!("{name}.{}.{extension}", stage.name()),
                    render(extension, values),
                ));
            }
        }
        files
    }

    /// The case's entry for the buffer `given`.
    fn given(&self) -> String {
        let given = &self.program.variables[GIVEN];
        let elements = given.first_values.iter();
        match &self.program.packing {
            Some(packing) => {
                let words: Vec<_> = elements
                    .flat_map(|it| packing.words(&given.kind, it))
                    .collect();
                format!("{{ format: r32_uint, data: {words:?} }}")
            }
            None => format!(
                "{{ data: {} }}",
                list(elements.map(|it| yaml(&given.kind, it)))
            ),
        }
    }

    /// The buffer `values`, where `value` gives a variable's scalars in a slot.
    fn values<'a>(&self, value: impl Fn(usize, usize) -> &'a [i128]) -> String {
        let members = self.program.values();
        list((0..self.work.slots() as usize).map(|slot| {
            let member = |&it: &usize| {
                format!(
                    "v{it}: {}",
                    yaml(&self.program.variables[it].kind, value(slot, it))
                )
            };
            format!(
                "{{ {} }}",
                Vec::from_iter(members.iter().map(member)).join(", ")
            )
        }))
    }

    /// The buffers that the case checks, with what they end as. A compiler may remove a buffer that
    /// is never written, as where every pixel is discarded first, so such a one is left out.
    fn buffer_results(&self, all: &[Invocation]) -> Vec<(&'static str, String)> {
        let program = &self.program;
        let is_changed = |variable: usize| {
            let firsts = program.variables[variable].first_values.iter().cycle();
            all.iter()
                .zip(firsts)
                .any(|(own, first)| own.memory[variable] != *first)
        };
        let mut results = Vec::new();
        if is_changed(SEEN) {
            let elements = all
                .iter()
                .map(|own| yaml(&program.variables[SEEN].kind, &own.memory[SEEN]));
            results.push(("seen", list(elements)));
        }
        let firsts = TOTALS.map(|(_, first)| first);
        let totals: [u32; 6] = std::array::from_fn(|total| {
            let join = |a, it: &Invocation| evaluate::join(total, a, it.totals[total]);
            all.iter().fold(firsts[total], join)
        });
        if totals != firsts {
            results.push(("totals", format!("{totals:?}")));
        }
        if program.values().into_iter().any(is_changed) {
            results.push((
                "values",
                self.values(|slot, variable| &all[slot].memory[variable]),
            ));
        }
        results
    }
}

fn list(items: impl Iterator<Item = String>) -> String {
    format!("[{}]", items.collect::<Vec<_>>().join(", "))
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
        _ => list(parts),
    }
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
            let (colors, width) = (each(&|it| it.outcome()), work.size[0] as usize);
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
