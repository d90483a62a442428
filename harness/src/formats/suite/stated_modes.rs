//! The modes that no readback can tell. A case that claims one looks for it in the module, or else
//! it would pass with a compiler that drops it.

use crate::model::modes::{Marker, ModeCell, Proof};
use crate::model::plan::Plan;
use crate::spirv::Index;
use rspirv::spirv::ExecutionMode;

/// A module may leave out a promise about the depth, but not make another.
const DEPTH_PROMISES: [Marker; 3] = [
    Marker::Execution(ExecutionMode::DepthGreater),
    Marker::Execution(ExecutionMode::DepthLess),
    Marker::Execution(ExecutionMode::DepthUnchanged),
];

pub(super) fn check(plan: &Plan, claims: &[ModeCell]) -> Result<(), String> {
    let is_unobservable = |cell: &&ModeCell| matches!(cell.mode().proof, Proof::None(_));
    for cell in claims.iter().filter(is_unobservable) {
        let shaders = plan.passes.iter().flat_map(|pass| &pass.shaders);
        let indices: Vec<_> = shaders
            .filter(|shader| shader.stage == cell.stage)
            .flat_map(|shader| Index::of(&plan.modules[shader.module].words))
            .collect();
        let has = |marker: Marker| {
            let mut instructions = indices.iter().flat_map(|index| index.instructions());
            instructions.any(|it| marker.is_stated_by(it))
        };
        let (claimed, stage) = (cell.mode().marker, cell.stage.name());
        if indices.is_empty() || has(claimed) {
            continue;
        }
        if !DEPTH_PROMISES.contains(&claimed) {
            return Err(format!(
                "the case proves {cell}, and the {stage} shader's module lacks it"
            ));
        }
        if let Some(other) = DEPTH_PROMISES.into_iter().find(|it| has(*it)) {
            return Err(format!(
                "the case proves {cell}, and the {stage} shader's module has {other}"
            ));
        }
    }
    Ok(())
}
