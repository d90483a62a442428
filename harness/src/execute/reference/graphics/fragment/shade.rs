//! A batch of quads, through the early tests, the shader and the late ones.

use super::{Fragment, Fragments, Setup};
use crate::execute::reference::choices::Chooser;
use crate::execute::reference::float::Real;
use crate::execute::reference::graphics::Varyings;
use crate::execute::reference::graphics::output::Sample;
use crate::execute::reference::group::{Group, no_services};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::{Detail, Sampling, Step};
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::Result;
use crate::execute::reference::subgroup::Subgroup;
use crate::execute::reference::value::{Reason, Value, has_lane, lanes};
use rspirv::spirv::{BuiltIn, ExecutionMode, GlslStd450Op as Glsl};

impl Fragments<'_> {
    pub(super) fn shade(
        &mut self,
        machine: &mut Machine,
        setup: &Setup,
        batch: &mut [Fragment],
    ) -> Result<()> {
        let tests_early = self
            .group
            .as_ref()
            .is_none_or(|it| it.program.has_mode(ExecutionMode::EarlyFragmentTests));
        let covered = batch.to_vec();
        if tests_early {
            for fragment in batch.iter_mut() {
                self.test(machine, setup, fragment, &Varyings::default())?;
            }
        }
        let Some(mut group) = self
            .group
            .take_if(|_| batch.iter().any(|it| it.coverage != 0))
        else {
            return Ok(());
        };
        let sees_tests = group.program.has_mode(ExecutionMode::PostDepthCoverage);
        let helpers = (0..batch.len())
            .filter(|&lane| batch[lane].coverage == 0)
            .fold(0, |mask, lane| mask | 1 << lane);
        self.run(
            machine,
            &mut group,
            setup,
            if sees_tests { batch } else { &covered },
            helpers,
        )?;
        let subgroup = &group.subgroups[0];
        for (lane, fragment) in batch
            .iter_mut()
            .enumerate()
            .filter(|(_, it)| it.coverage != 0)
        {
            fragment.doubt = fragment.doubt.or(subgroup.steering_doubt(lane));
            if has_lane(subgroup.discarded, lane) {
                continue;
            }
            let outputs = Varyings::of_lane(subgroup, lane);
            if let Some(mask) = outputs.builtin(BuiltIn::SampleMask, 0) {
                fragment.coverage &= mask.bits | u64::MAX << 32;
                fragment.doubt = fragment.doubt.or(mask.doubt);
            }
            if !tests_early {
                self.test(machine, setup, fragment, &outputs)?;
            }
            for bit in lanes(fragment.coverage.into()) {
                self.targets.write_colors(
                    machine,
                    sample_at(setup, fragment, bit),
                    &outputs,
                    &group.program,
                )?;
            }
        }
        self.group = Some(group);
        Ok(())
    }

    fn run(
        &self,
        machine: &mut Machine,
        group: &mut Group,
        setup: &Setup,
        batch: &[Fragment],
        helpers: u128,
    ) -> Result<()> {
        let name = |fragment: &Fragment| {
            let [x, y] = fragment.corner.map(|it| it as u32);
            Name::Fragment {
                x,
                y,
                sample: fragment.sample.unwrap_or(0) as u32,
                primitive: setup.primitive.id,
            }
        };
        let chooser = Chooser::new(machine.chooser.choice);
        machine.layer = setup.layer;
        group.start(machine, batch.iter().map(name), |lane, port, element| {
            self.input(&chooser, setup, &batch[lane], port, element)
        })?;
        group.subgroups[0].become_helpers(helpers);
        group.run(machine, &mut |machine, subgroup, step| match step.detail {
            Detail::Glsl(function) => {
                interpolate_again(&chooser, setup, batch, subgroup, step, function);
                Ok(())
            }
            _ => no_services(machine, subgroup, step),
        })
    }

    /// Takes the samples that fail the depth or the stencil test out of the coverage.
    fn test(
        &self,
        machine: &mut Machine,
        setup: &Setup,
        fragment: &mut Fragment,
        outputs: &Varyings,
    ) -> Result<()> {
        for bit in lanes(fragment.coverage.into()).filter(|_| self.state.depth_stencil.is_some()) {
            let (pixel, sample) = setup.sample_of(fragment.corner, bit);
            let depth = match outputs.builtin(BuiltIn::FragDepth, 0) {
                Some(written) => Real::of(written, 32),
                None => setup.depth(&machine.chooser, setup.location(pixel, sample)),
            };
            let reference = outputs.builtin(BuiltIn::FragStencilRefEXT, 0);
            let passes = self.targets.test(
                machine,
                sample_at(setup, fragment, bit),
                depth,
                reference,
                &setup.viewport,
                setup.is_front,
            )?;
            fragment.doubt = fragment.doubt.or(passes.doubt);
            if !passes.is_true() {
                fragment.coverage &= !(1 << bit);
            }
        }
        Ok(())
    }
}

fn sample_at(setup: &Setup, fragment: &Fragment, bit: usize) -> Sample {
    let ([x, y], sample) = setup.sample_of(fragment.corner, bit);
    Sample {
        place: [x, y, setup.layer.into()],
        sample,
        doubt: fragment.doubt,
    }
}

/// InterpolateAtCentroid, InterpolateAtSample and InterpolateAtOffset.
fn interpolate_again(
    chooser: &Chooser,
    setup: &Setup,
    batch: &[Fragment],
    subgroup: &mut Subgroup,
    step: &Step,
    function: Glsl,
) {
    let program = subgroup.program.clone();
    for lane in lanes(subgroup.active) {
        let fragment = &batch[lane];
        let argument = |part: usize| subgroup.registers.get(step.arguments[1].slot + part, lane);
        let point = match function {
            Glsl::InterpolateAtCentroid => Some(setup.point(fragment, Sampling::Centroid)),
            Glsl::InterpolateAtOffset => Some(
                [0, 1]
                    .map(|axis| setup.center(fragment)[axis] + f64::from(argument(axis).as_f32())),
            ),
            // With one sample, any index means the centre.
            _ if setup.samples.len() == 1 => Some(setup.center(fragment)),
            _ => Some(argument(0).bits as usize)
                .filter(|&it| it < setup.samples.len())
                .map(|it| setup.location(fragment.corner, it)),
        };
        let first = subgroup.get(step.arguments[0], lane).bits as usize;
        let values = (first..).map(|cell| {
            let port = program.inputs.iter().find(|port| port.cell == cell);
            let value = port
                .zip(point)
                .and_then(|(port, point)| setup.interpolate(chooser, port, point));
            value.unwrap_or(Value::poison(Reason::MissingLevel, step.site))
        });
        subgroup.registers.set_all(step.result, lane, values);
    }
}
