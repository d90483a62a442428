//! Which images an entry point samples with which samplers.

use super::Requirements;
use crate::spirv::{Function, Id, Index};
use hlslc::builtins::Stage;
use rspirv::spirv::{Decoration, Op};
use std::collections::BTreeSet;

/// A set and a binding, or `None` for a resource that comes through a parameter or a choice.
type Slot = Option<(u32, u32)>;

impl Requirements {
    /// The slots of the image and of the sampler, for each filtered read.
    pub fn sampled_pairs(&self, stage: Stage, name: &str) -> BTreeSet<(Slot, Slot)> {
        let index = &self.index;
        let functions = index
            .entry(stage, name)
            .map(|it| index.call_tree(it.function));
        let mut pairs = BTreeSet::new();
        for it in functions.into_iter().flatten().flat_map(Function::body) {
            if it.is_within(
                Op::ImageSampleImplicitLod,
                Op::ImageSampleProjDrefExplicitLod,
            ) || it.is_within(
                Op::ImageSparseSampleImplicitLod,
                Op::ImageSparseSampleDrefExplicitLod,
            ) {
                let (image, sampler) = match index.definition(it.operands[0]) {
                    Some(pair) if pair.is(Op::SampledImage) => (pair.operands[0], pair.operands[1]),
                    _ => (it.operands[0], it.operands[0]),
                };
                pairs.insert((slot(index, image), slot(index, sampler)));
            }
        }
        pairs
    }
}

fn slot(index: &Index, value: Id) -> Slot {
    let load = index.definition(value).filter(|it| it.is(Op::Load))?;
    let variable = index.pointer(load.operands[0])?.root;
    let set = index.decoration_value(variable, Decoration::DescriptorSet)?;
    Some((set, index.decoration_value(variable, Decoration::Binding)?))
}
