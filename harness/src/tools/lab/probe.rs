//! Runs instrumented modules, to find out whether a result rests on undefined behaviour.

use super::instrument;
use crate::execute::Isolation;
use crate::formats::interface::binds_less_than_a_block;
use crate::model::plan::{Binding, Buffer, Descriptor, Plan, Readback};
use crate::run::Device;
use std::collections::BTreeSet;

/// What makes a result undefined. The numbers of the first four are the indices of their flags.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
pub(crate) enum Hazard {
    #[strum(to_string = "an access out of bounds")]
    OutOfBounds = 1,
    #[strum(to_string = "an integer division by zero")]
    DivisionByZero,
    #[strum(to_string = "a shift by the whole width or more")]
    WideShift,
    #[strum(to_string = "a loop that may never end")]
    EndlessLoop,
    #[strum(to_string = "uninitialised memory or an unwritten output")]
    Uninitialised,
    /// The probes take a block's type for its bounds, so they cannot see such an access.
    #[strum(to_string = "a possible access out of bounds, in a block larger than its bound range")]
    ShortBinding,
}

/// What memory holds before the shader writes it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    Zeros,
    Garbage,
}

/// One run, with the hazards that it flagged. `Err` says why there was none.
pub(crate) fn probe(
    device: &Device,
    plan: &Plan,
    fill: Fill,
) -> Result<(Readback, BTreeSet<Hazard>), String> {
    let mut probed = plan.clone();
    let taken = plan
        .passes
        .iter()
        .flat_map(|pass| &pass.bindings)
        .filter(|binding| binding.set == 0);
    let binding = taken.map(|binding| binding.binding + 1).max().unwrap_or(0);
    for module in &mut probed.modules {
        module.words = instrument::instrument(&module.words, binding, fill)?;
    }
    let descriptors = vec![Descriptor::StorageBuffer(plan.buffers.len().into())];
    probed.passes.iter_mut().for_each(|pass| {
        pass.bindings.push(Binding {
            set: 0,
            binding,
            descriptors: descriptors.clone(),
        })
    });
    probed.buffers.push(Buffer {
        name: "hazards".into(),
        data: vec![0; 4 * instrument::FLAGS as usize],
        read_back: true,
        addresses: Vec::new(),
    });
    probed.robust_access |= device.info().has("robustBufferAccess");
    match device.run(&probed, Isolation::Once) {
        Ok(mut readback) => {
            let flags = readback.buffers.pop().unwrap_or_default();
            let flagged = [
                Hazard::OutOfBounds,
                Hazard::DivisionByZero,
                Hazard::WideShift,
                Hazard::EndlessLoop,
            ];
            let is_set = |hazard: &Hazard| {
                flags
                    .get(4 * *hazard as usize)
                    .is_some_and(|flag| *flag != 0)
            };
            Ok((readback, flagged.into_iter().filter(is_set).collect()))
        }
        Err(outcome) => Err(format!("the instrumented module did not run: {outcome}")),
    }
}

/// `plan` gives a right result on `device`. It has read uninitialised memory if other contents
/// there make it wrong.
pub(crate) fn undefined_behaviour(
    device: &Device,
    plan: &Plan,
    is_right: impl Fn(&Readback) -> bool,
) -> Result<BTreeSet<Hazard>, String> {
    let mut hazards = BTreeSet::new();
    if !plan.robust_access && binds_less_than_a_block(plan)? {
        hazards.insert(Hazard::ShortBinding);
    }
    let mut all_right = true;
    for fill in [Fill::Zeros, Fill::Garbage] {
        let (readback, flagged) = probe(device, plan, fill)?;
        all_right &= is_right(&readback);
        hazards.extend(flagged);
    }
    // A loop that the probe cut short explains a wrong result too.
    hazards.extend(
        (!all_right && !hazards.contains(&Hazard::EndlessLoop)).then_some(Hazard::Uninitialised),
    );
    Ok(hazards)
}
