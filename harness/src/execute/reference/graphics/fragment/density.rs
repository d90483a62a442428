//! The size of fragments, by the shading rate or by a density map.

use super::Fragments;
use crate::execute::reference::float::Real;
use crate::execute::reference::graphics::Primitive;
use crate::execute::reference::image::sample_index;
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::Key;
use crate::execute::reference::stop::{Result, poison_decides};
use crate::execute::reference::value::{Doubt, Reason};
use rspirv::spirv::BuiltIn;

/// The longest side of a fragment, in pixels.
const LONGEST_SIDE: i64 = 4;
/// The least and the most pixels that one texel of a density map spans.
const TEXEL_SIDES: (u32, u32) = (8, 32);

/// A part of the framebuffer whose fragments have one size.
pub(super) struct Region {
    /// x, y, width and height.
    pub rect: [u32; 4],
    pub fragment_size: [i64; 2],
    pub doubt: Doubt,
}

impl Fragments<'_> {
    /// The regions, which together are `scissor`.
    pub(super) fn regions(
        &self,
        machine: &Machine,
        primitive: &Primitive,
        scissor: [u32; 4],
    ) -> Result<Vec<Region>> {
        let whole = |fragment_size| Region {
            rect: scissor,
            fragment_size,
            doubt: Doubt::NONE,
        };
        if self.shades_each_sample || self.targets.samples > 4 {
            return Ok(vec![whole([1, 1])]);
        }
        match (self.state.density_map, &self.state.shading_rate) {
            (Some(map), _) => self.regions_of_map(machine, map, scissor),
            (None, Some(rate)) if rate.from_primitive => {
                let own = primitive.flat(Key::BuiltIn(BuiltIn::PrimitiveShadingRateKHR, 0));
                let bits = own.unwrap_or_default().bits;
                Ok(vec![whole(
                    [bits >> 2 & 3, bits & 3].map(|power| LONGEST_SIDE.min(1 << power)),
                )])
            }
            (None, Some(rate)) => Ok(vec![whole(
                rate.size.map(|side| i64::from(side).clamp(1, LONGEST_SIDE)),
            )]),
            (None, None) => Ok(vec![whole([1, 1])]),
        }
    }

    /// By Vulkan's "Fragment Density Map Operations".
    fn regions_of_map(
        &self,
        machine: &Machine,
        map: usize,
        scissor: [u32; 4],
    ) -> Result<Vec<Region>> {
        let (image, codec) = (&machine.plan.images[map], &machine.codecs[map]);
        let sides = [0, 1].map(|axis| {
            let side = (self.targets.extent[axis] / image.extent[axis]).next_power_of_two();
            side.clamp(TEXEL_SIDES.0, TEXEL_SIDES.1)
        });
        let spans = |axis: usize| {
            let (side, start) = (sides[axis], scissor[axis]);
            let end = start
                .saturating_add(scissor[axis + 2])
                .min(self.targets.extent[axis]);
            (start / side..end.div_ceil(side)).map(move |texel| {
                let first = start.max(texel * side);
                let length = end.min((texel + 1) * side).saturating_sub(first);
                (i64::from(texel.min(image.extent[axis] - 1)), first, length)
            })
        };
        let layer = self.view.min(image.layers - 1).into();
        let mut regions = Vec::new();
        for (row, y, height) in spans(1) {
            for (column, x, width) in spans(0) {
                let place = sample_index(image, 0, [column, row, layer], 0).unwrap_or(0);
                let texel = codec.read(
                    &machine.memories[machine.image_memory(map)],
                    place * codec.bytes,
                );
                let densities = [0, 1].map(|axis| Real::of(texel[axis], 32).value);
                if !densities
                    .iter()
                    .all(|&density| density > 0.0 && density <= 1.0)
                {
                    return poison_decides("a fragment's area", Doubt::new(Reason::NoValue, 0));
                }
                let asked = densities
                    .map(|density| LONGEST_SIDE.min(1 << (density.recip() as u64).ilog2().min(8)));
                regions.push(Region {
                    rect: [x, y, width, height],
                    // A device may support no area but one pixel.
                    fragment_size: if machine.chooser.lean() < 0.0 {
                        [1, 1]
                    } else {
                        asked
                    },
                    doubt: if asked == [1, 1] {
                        Doubt::NONE
                    } else {
                        Doubt::new(Reason::Density, 0)
                    },
                });
            }
        }
        Ok(regions)
    }
}
