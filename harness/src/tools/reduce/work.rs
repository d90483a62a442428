//! Smaller work for a plan: fewer commands, stages, groups, draws, instances and vertices, and
//! shorter buffers.

use crate::model::plan::{Descriptor, DrawRecord, Plan, Work};
use hlslc::builtins::Stage;

/// The plan with the `position`th of its possible edits, or `None` past the last.
pub(super) fn smaller(plan: &Plan, position: usize) -> Option<Plan> {
    let mut plan = plan.clone();
    let mut seen = 0;
    // Says whether an edit that is possible is the one to make.
    let mut is_chosen = |possible: bool| {
        seen += usize::from(possible);
        possible && seen == position + 1
    };
    drop_one(&mut plan.commands, 1, &mut is_chosen);
    for pass in &mut plan.passes {
        let mut counts: Vec<(&mut u32, u32)> = Vec::new();
        match &mut pass.work {
            Work::Dispatch { groups, .. } => {
                counts.extend(groups.iter_mut().map(|count| (count, 1)))
            }
            Work::TraceRays(rays) => {
                drop_one(&mut rays.miss, 0, &mut is_chosen);
                drop_one(&mut rays.callable, 0, &mut is_chosen);
                drop_one(&mut rays.hit, 0, &mut is_chosen);
                for group in rays.hit.iter_mut().map(|record| &mut record.shader) {
                    let has_several = group.shaders().count() > 1;
                    for shader in [&mut group.closest_hit, &mut group.any_hit] {
                        shader.take_if(|_| is_chosen(has_several));
                    }
                }
                counts.extend(rays.size.iter_mut().map(|count| (count, 1)));
            }
            Work::Graphics(graphics) => {
                let is_optional = |stage| matches!(stage, Stage::Geometry | Stage::Amplification);
                pass.shaders.retain(|it| !is_chosen(is_optional(it.stage)));
                drop_one(&mut graphics.draws, 1, &mut is_chosen);
                let primitive = graphics.topology.vertices().max(1);
                for draw in &mut graphics.draws {
                    drop_one(&mut draw.records, 1, &mut is_chosen);
                    for record in &mut draw.records {
                        match record {
                            DrawRecord::Vertices {
                                count, instances, ..
                            }
                            | DrawRecord::Indexed {
                                count, instances, ..
                            } => {
                                counts.extend([(count, primitive), (instances, 1)]);
                            }
                            DrawRecord::MeshTasks { groups } => {
                                counts.extend(groups.iter_mut().map(|count| (count, 1)))
                            }
                        }
                    }
                }
            }
        }
        for (count, unit) in counts {
            if is_chosen(*count >= 2 * unit) {
                *count = (*count / unit).div_ceil(2) * unit;
            }
        }
    }
    // Vulkan asks of other buffers that they hold all that is declared, whether or not it is read.
    let resizable: Vec<_> = (0..plan.buffers.len())
        .map(|index| is_storage(&plan, index))
        .collect();
    for (buffer, resizable) in plan.buffers.iter_mut().zip(resizable) {
        let half = (buffer.data.len() / 2).next_multiple_of(16);
        if is_chosen(resizable && half < buffer.data.len()) {
            buffer.data.truncate(half);
        }
    }
    (seen > position).then_some(plan)
}

/// Leaves `least` items at the least.
fn drop_one<T>(items: &mut Vec<T>, least: usize, is_chosen: &mut impl FnMut(bool) -> bool) {
    for index in 0..items.len() {
        if is_chosen(items.len() > least) {
            items.remove(index);
            return;
        }
    }
}

fn is_storage(plan: &Plan, buffer: usize) -> bool {
    plan.descriptors()
        .any(|descriptor| descriptor == Descriptor::StorageBuffer(buffer.into()))
}
