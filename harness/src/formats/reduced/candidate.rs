//! A case on its way to being reduced.

use super::{Frozen, stored_plan};
use crate::model::plan::{Command, HitGroup, Pass, Work};
use crate::model::source::{Code, Source};
use crate::spirv::Index;
use crate::support::files;
use crate::support::text::counted;

#[derive(Clone, PartialEq)]
pub(crate) struct Candidate {
    pub sources: Vec<Source>,
    pub frozen: Frozen,
}

impl Candidate {
    /// A library stands once for each of its stages, and is edited as one.
    pub fn with_code(&self, index: usize, code: Code) -> Candidate {
        let mut edited = self.clone();
        for source in &mut edited.sources {
            if *source == self.sources[index] {
                source.code = code.clone();
            }
        }
        edited
    }

    /// Such as "12 lines and 40 instructions".
    pub fn size(&self) -> String {
        let (mut lines, mut instructions) = (0, 0);
        for (index, Source { code, .. }) in self.sources.iter().enumerate() {
            match code {
                _ if self.sources[..index].iter().any(|it| it.code == *code) => {}
                Code::Binary(module) => {
                    instructions += Index::of(&module.words).map_or(0, |it| it.instructions().len())
                }
                Code::Hlsl(text) | Code::Glsl(text) | Code::Assembly(text) => {
                    lines += text.lines().count()
                }
            }
        }
        match (counted(lines, "line"), counted(instructions, "instruction")) {
            (lines, _) if instructions == 0 => lines,
            (_, instructions) if lines == 0 => instructions,
            (lines, instructions) => format!("{lines} and {instructions}"),
        }
    }

    pub fn hash(&self) -> String {
        let stored = stored_plan::File::from(self.frozen.clone());
        let plan = postcard::to_stdvec(&stored).unwrap_or_default();
        files::hash(self.sources.iter().map(|it| it.code.bytes()).chain([plan]))
    }

    /// Drops the passes that no command runs, and the shaders and sources that nothing names.
    pub fn without_unused(mut self) -> Candidate {
        let Frozen { plan, names } = &mut self.frozen;
        let mut runs: Vec<_> = plan
            .commands
            .iter_mut()
            .filter_map(|command| match command {
                Command::Run(pass) => Some(pass),
                _ => None,
            })
            .collect();
        let used: Vec<_> = runs.iter().map(|it| **it).collect();
        keep_used(names, &mut used.clone().iter_mut().collect::<Vec<_>>());
        keep_used(&mut plan.passes, &mut runs);
        for Pass { shaders, work, .. } in &mut plan.passes {
            if let Work::TraceRays(table) = work
                && table.libraries.is_none()
            {
                let mut uses = vec![&mut table.ray_generation.shader];
                uses.extend(
                    table
                        .miss
                        .iter_mut()
                        .chain(&mut table.callable)
                        .map(|it| &mut it.shader),
                );
                for record in &mut table.hit {
                    let HitGroup {
                        closest_hit,
                        any_hit,
                        intersection,
                    } = &mut record.shader;
                    uses.extend([closest_hit, any_hit, intersection].into_iter().flatten());
                }
                keep_used(shaders, &mut uses);
            }
        }
        let shaders = plan.passes.iter_mut().flat_map(|pass| &mut pass.shaders);
        keep_used(
            &mut self.sources,
            &mut shaders.map(|it| &mut it.module).collect::<Vec<_>>(),
        );
        self
    }
}

/// Keeps the items that `uses` index, and makes those index them still.
fn keep_used<T>(items: &mut Vec<T>, uses: &mut [&mut usize]) {
    for index in (0..items.len()).rev() {
        if uses.iter().all(|it| **it != index) {
            items.remove(index);
            uses.iter_mut()
                .filter(|it| ***it > index)
                .for_each(|it| **it -= 1);
        }
    }
}
