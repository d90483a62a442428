//! Where an image's texels lie, and how they are cleared.

mod codec;
mod cube;
mod sample;

pub(super) use codec::{Codec, Texel};
pub(super) use sample::{Lookup, Sampling};

use super::machine::Machine;
use super::stop::Result;
use super::value::Value;
use crate::model::plan::{ClearValue, Image, ImageKind};

/// The number of a sample among all of an image's. `place` is x, y and then the layer or the slice.
pub(super) fn sample_index(
    image: &Image,
    level: u32,
    place: [i64; 3],
    sample: u32,
) -> Option<usize> {
    let [width, height, depth] = image.level_extent(level).map(i64::from);
    let sides = [width, height, depth * i64::from(image.layers)];
    let is_inside = (0..3).all(|axis| (0..sides[axis]).contains(&place[axis]));
    (is_inside && level < image.mip_levels && sample < image.samples).then(|| {
        let earlier: u64 = (0..level).map(|level| image.level_samples(level)).sum();
        let texel = ((place[2] * height + place[1]) * width + place[0]) as usize;
        earlier as usize + texel * image.samples as usize + sample as usize
    })
}

/// The coordinates of a texel within one layer or face.
pub(super) fn dimensions(kind: ImageKind) -> usize {
    match kind {
        ImageKind::D1 | ImageKind::D1Array => 1,
        ImageKind::D3 => 3,
        _ => 2,
    }
}

impl Machine<'_> {
    pub fn clear(&mut self, index: usize, level: u32, value: ClearValue) -> Result<()> {
        let (image, codecs) = (&self.plan.images[index], self.codecs.clone());
        let first = sample_index(image, level, [0; 3], 0).unwrap_or(0);
        let samples = first..first + image.level_samples(level) as usize;
        let texel = match value {
            ClearValue::Color(words) => words.map(|word| codecs[index].widen(word)),
            ClearValue::DepthStencil { depth, stencil } => {
                if image.format.has_second_aspect() {
                    let memory = self.stencil_memory(index);
                    self.memories[memory].write_bytes(first, &vec![stencil; samples.len()]);
                }
                [if image.format.has_depth() {
                    Value::float(depth)
                } else {
                    Value::exact(stencil)
                }; 4]
            }
        };
        let (memory, size) = (self.image_memory(index), codecs[index].bytes);
        let memory = &mut self.memories[memory];
        codecs[index].write(memory, first * size, texel, 0xF, &self.chooser)?;
        let bytes = memory.bytes[first * size..][..size].to_vec();
        let doubts: Vec<_> = (0..size)
            .map(|byte| memory.doubts.get(first * size + byte))
            .collect();
        memory.write_bytes(first * size, &bytes.repeat(samples.len()));
        for (byte, doubt) in doubts
            .into_iter()
            .enumerate()
            .filter(|(_, doubt)| !doubt.is_exact())
        {
            samples
                .clone()
                .for_each(|sample| *memory.doubts.get_mut(sample * size + byte) = doubt);
        }
        Ok(())
    }
}
