//! Finds the cases that would match their goldens whatever the shaders did.

use crate::judge::compare::Observed;
use crate::model::plan::{Descriptor, DrawRecord, Plan, Work};

/// Why it shows nothing that `observed` matches the golden, if that is so.
pub(crate) fn why_nothing_is_checked(plan: &Plan, observed: &[Observed]) -> Option<String> {
    let writable = || observed.iter().filter(|it| can_be_written(plan, it.name));
    let why = if plan.passes.iter().all(|pass| is_empty(&pass.work)) {
        "it dispatches, draws and traces nothing"
    } else if writable().next().is_none() {
        "no shader or target can write to what `expect` names"
    } else if writable().all(Observed::is_unwritten) {
        "its golden expects no value to be written"
    } else {
        return None;
    };
    Some(format!("the case checks nothing, since {why}"))
}

fn is_empty(work: &Work) -> bool {
    let draws_nothing = |record: &DrawRecord| match *record {
        DrawRecord::Vertices {
            count, instances, ..
        }
        | DrawRecord::Indexed {
            count, instances, ..
        } => count == 0 || instances == 0,
        DrawRecord::MeshTasks { groups } => groups.contains(&0),
    };
    match work {
        Work::Dispatch { groups, .. } => groups.contains(&0),
        Work::TraceRays(rays) => rays.size.contains(&0),
        Work::Graphics(graphics) => {
            let mut records = graphics.draws.iter().flat_map(|draw| &draw.records);
            records.all(draws_nothing)
        }
    }
}

/// `name` is a buffer's or an image's, or that of a part of an image, such as `depth.stencil`.
fn can_be_written(plan: &Plan, name: &str) -> bool {
    if let Some(index) = plan.buffers.iter().position(|it| it.name == name) {
        let stores = |descriptor| match descriptor {
            Descriptor::StorageBuffer(range) => range.buffer == index,
            Descriptor::StorageTexelBuffer(buffer, _) => buffer == index,
            _ => false,
        };
        return plan.has_addresses() || plan.descriptors().any(stores);
    }
    let is_it = |image: usize| {
        let part = name.strip_prefix(&plan.images[image].name);
        part.is_some_and(|part| part.is_empty() || part.starts_with('.'))
    };
    let stores = |it| matches!(it, Descriptor::StorageImage(view) if is_it(view.image));
    let draws = |work: &Work| match work {
        Work::Graphics(graphics) => graphics
            .targets()
            .chain(graphics.resolve_targets())
            .any(is_it),
        _ => false,
    };
    plan.descriptors().any(stores) || plan.passes.iter().any(|pass| draws(&pass.work))
}
