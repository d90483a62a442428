//! A ray-tracing pipeline, its libraries and its shader binding tables as one pass.

use super::{Lowering, Result};
use crate::formats::amber::script::{GroupPlace, Pipeline, PipelineKind};
use crate::model::plan::*;
use hlslc::builtins::Stage;
use std::collections::HashMap;

/// The shaders of a pipeline and of all that it links.
#[derive(Default)]
struct Linked {
    shaders: Vec<Shader>,
    libraries: Vec<Library>,
    /// Where the shaders of each library start in `shaders`, by its index among the pipelines.
    starts: HashMap<usize, usize>,
}

impl Lowering<'_> {
    pub(super) fn trace(
        &self,
        pipeline: &Pipeline,
        [generation, miss, hit, callable]: &[Vec<GroupPlace>; 4],
        size: [u32; 3],
    ) -> Result<(Vec<Shader>, Work)> {
        let shaders = self.shaders(pipeline, PipelineKind::RayTracing)?;
        let mut linked = Linked {
            shaders,
            ..Linked::default()
        };
        self.link(pipeline, None, &mut linked)?;
        // A group's name, and its shaders with their places in the pass.
        let members = |place: &GroupPlace| {
            let holder = place
                .pipeline
                .map_or(pipeline, |it| &self.script.pipelines[it]);
            let start = place.pipeline.map_or(0, |it| linked.starts[&it]);
            let (name, places) = &holder.rays.groups[place.group];
            let shaders = places
                .iter()
                .map(|&it| (holder.shaders[it].stage, start + it));
            (name.clone(), shaders.collect::<Vec<_>>())
        };
        let general = |table: &[GroupPlace], stage: Stage| -> Result<Vec<_>> {
            let record = |(name, shaders): (String, Vec<_>)| match shaders[..] {
                [(own, shader)] if own == stage => Ok(Record {
                    shader,
                    data: Vec::new(),
                }),
                _ => Err(format!("the group `{name}` is not one {} shader", stage.name()).into()),
            };
            table.iter().map(members).map(record).collect()
        };
        let hit = hit
            .iter()
            .map(members)
            .map(|(name, shaders)| hit_record(&name, &shaders));
        let rays = &pipeline.rays;
        let tracing = RayTracing {
            size,
            max_recursion: rays.max_recursion.unwrap_or(1),
            ray_generation: general(generation, Stage::RayGeneration)?.remove(0),
            miss: general(miss, Stage::Miss)?,
            hit: hit.collect::<Result<_>>()?,
            callable: general(callable, Stage::Callable)?,
            libraries: (!linked.libraries.is_empty()).then_some(Libraries {
                max_payload_bytes: rays.max_payload_bytes,
                max_attribute_bytes: rays.max_attribute_bytes,
                list: linked.libraries,
            }),
        };
        Ok((linked.shaders, Work::TraceRays(tracing)))
    }

    /// Adds the libraries of `pipeline`, which is the library `parent` or else the whole pipeline.
    fn link(&self, pipeline: &Pipeline, parent: Option<usize>, linked: &mut Linked) -> Result<()> {
        for &index in &pipeline.rays.libraries {
            let (library, start) = (&self.script.pipelines[index], linked.shaders.len());
            linked
                .shaders
                .extend(self.shaders(library, PipelineKind::RayTracing)?);
            linked.starts.entry(index).or_insert(start);
            linked.libraries.push(Library {
                shaders: (start..linked.shaders.len()).collect(),
                parent,
            });
            self.link(library, Some(linked.libraries.len() - 1), linked)?;
        }
        Ok(())
    }
}

fn hit_record(name: &str, shaders: &[(Stage, usize)]) -> Result<Record<HitGroup>> {
    let mut group = HitGroup::default();
    for &(stage, shader) in shaders {
        let slot = match stage {
            Stage::ClosestHit => &mut group.closest_hit,
            Stage::AnyHit => &mut group.any_hit,
            Stage::Intersection => &mut group.intersection,
            _ => return Err(format!("the group `{name}` is no hit group").into()),
        };
        if slot.replace(shader).is_some() {
            return Err(format!("the group `{name}` has two {} shaders", stage.name()).into());
        }
    }
    Ok(Record {
        shader: group,
        data: Vec::new(),
    })
}
