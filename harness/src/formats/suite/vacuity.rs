//! Finds the cases that would match their goldens whatever the shaders did.

use crate::judge::compare::{Observed, Value};
use crate::model::plan::{Descriptor, Plan, Work};

/// Why it shows nothing that `observed` matches the golden, if that is so.
pub(crate) fn why_nothing_is_checked(plan: &Plan, observed: &[Observed]) -> Option<String> {
    let why = if plan.passes.iter().all(|pass| pass.work.is_empty()) {
        "it dispatches, draws and traces nothing"
    } else if !observed.iter().any(|it| can_be_written(plan, it.name)) {
        "no shader or target can write to what `expect` names"
    } else {
        return None;
    };
    Some(format!("the case checks nothing, since {why}"))
}

/// Whether a golden's value is all poison, or an empty set. That catches a stray write, but it also
/// holds where the shaders never ran.
pub(super) fn expects_no_write(value: &Value) -> bool {
    match value {
        Value::List(items) => items.iter().all(expects_no_write),
        Value::Map(fields) => fields.iter().all(|(_, field)| expects_no_write(field)),
        _ => *value == Value::poison(),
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
