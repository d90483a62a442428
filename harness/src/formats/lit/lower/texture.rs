//! Textures and samplers.

use super::{Lowering, push};
use crate::formats::lit::pipeline::{self, Address, CompareFunction, Dimensions, SamplerKind};
use crate::model::plan::{
    AddressMode, CompareOp, Filter, Image, ImageContents, ImageKind, Sampler,
};
use std::ops::Range;

/// A pipeline holds each slice's mip levels together, and a plan each level's slices. These are the
/// pipeline's ranges of bytes, in the plan's order.
fn subresources(size: Dimensions, texel: usize) -> Vec<Range<usize>> {
    let texels = |level: u32| {
        [size.width, size.height, size.depth].map(|side| (side >> level).max(1) as usize)
    };
    let levels: Vec<usize> = (0..size.mip_levels)
        .map(|level| texels(level).iter().product::<usize>() * texel)
        .collect();
    let chain: usize = levels.iter().sum();
    let (mut ranges, mut start) = (Vec::new(), 0);
    for length in levels {
        for slice in 0..size.array_slices as usize {
            let first = slice * chain + start;
            ranges.push(first..first + length);
        }
        start += length;
    }
    ranges
}

fn texel_size(buffer: &pipeline::Buffer) -> usize {
    buffer.format.size() * buffer.channels as usize
}

/// Reorders texels from the plan's order to the pipeline's. `bytes` are as many as the buffer has.
pub(super) fn by_slice(buffer: &pipeline::Buffer, mut bytes: &[u8]) -> Vec<u8> {
    let mut reordered = bytes.to_vec();
    for range in buffer
        .output_props
        .iter()
        .flat_map(|size| subresources(*size, texel_size(buffer)))
    {
        let (part, rest) = bytes.split_at(range.len());
        reordered[range].copy_from_slice(part);
        bytes = rest;
    }
    reordered
}

impl Lowering<'_> {
    /// Adds an image to the plan for each element of a resource array, and returns their indices.
    /// `shape` is what follows `Texture` in the resource's kind.
    pub(super) fn textures(
        &mut self,
        buffer: usize,
        shape: &str,
        read_back: bool,
    ) -> Result<Vec<usize>, String> {
        let description = &self.pipeline.buffers[buffer];
        let size = description
            .output_props
            .ok_or("a texture needs OutputProps")?;
        let Dimensions {
            width,
            height,
            depth,
            mip_levels,
            array_slices: layers,
        } = size;
        let (kind, fits) = match shape {
            "1D" => (ImageKind::D1, [height, depth, layers] == [1; 3]),
            "1DArray" => (ImageKind::D1Array, [height, depth] == [1; 2]),
            "2D" => (ImageKind::D2, [depth, layers] == [1; 2]),
            "2DArray" => (ImageKind::D2Array, depth == 1),
            "3D" => (ImageKind::D3, layers == 1),
            "Cube" => (
                ImageKind::Cube,
                width == height && depth == 1 && layers == 6,
            ),
            "CubeArray" => (
                ImageKind::CubeArray,
                width == height && depth == 1 && layers % 6 == 0,
            ),
            _ => return Err(format!("`Texture{shape}` is not a kind of resource")),
        };
        let format = description.format.texel(description.channels)?;
        let length = self.contents[buffer].data[0].len();
        let texels = [width, height, depth, layers]
            .into_iter()
            .fold(1u64, |all, side| all.saturating_mul(side.into()));
        if !fits
            || texels == 0
            || !(1..=width.max(height).max(depth).ilog2() + 1).contains(&mip_levels)
        {
            return Err(format!("its OutputProps are not those of a Texture{shape}"));
        }
        let ranges = if texels <= length as u64 {
            subresources(size, texel_size(description))
        } else {
            Vec::new()
        };
        if ranges.is_empty() || ranges.iter().map(Range::len).sum::<usize>() != length {
            return Err(format!("its {length} bytes do not match its OutputProps"));
        }
        let elements = self.elements(buffer).into_iter().map(|(name, bytes)| {
            let initial = ImageContents::Texels(
                ranges
                    .iter()
                    .map(|range| &bytes[range.clone()])
                    .collect::<Vec<_>>()
                    .concat(),
            );
            let extent = [width, height, depth];
            Image {
                name,
                format,
                kind,
                extent,
                layers,
                mip_levels,
                samples: 1,
                initial,
                read_back,
            }
        });
        Ok(elements
            .map(|image| push(&mut self.plan.images, image))
            .collect())
    }

    pub(super) fn sampler(&mut self, name: &str) -> Result<usize, String> {
        let found = self
            .pipeline
            .samplers
            .iter()
            .find(|sampler| sampler.name == name);
        let sampler = found.ok_or_else(|| format!("no sampler is named `{name}`"))?;
        let filter = |filter| match filter {
            pipeline::Filter::Nearest => Filter::Nearest,
            pipeline::Filter::Linear => Filter::Linear,
        };
        let compare = match sampler.comparison_op {
            CompareFunction::Never => None,
            CompareFunction::Less => Some(CompareOp::Less),
            CompareFunction::Equal => Some(CompareOp::Equal),
            CompareFunction::LessEqual => Some(CompareOp::LessOrEqual),
            CompareFunction::Greater => Some(CompareOp::Greater),
            CompareFunction::NotEqual => Some(CompareOp::NotEqual),
            CompareFunction::GreaterEqual => Some(CompareOp::GreaterOrEqual),
            CompareFunction::Always => Some(CompareOp::Always),
        };
        if compare.is_some() != (sampler.kind == SamplerKind::SamplerComparison) {
            return Err(
                "a sampler has a ComparisonOp exactly when its Kind is SamplerComparison".into(),
            );
        }
        let sampler = Sampler {
            min_filter: filter(sampler.min_filter),
            mag_filter: filter(sampler.mag_filter),
            mip_filter: Filter::Nearest,
            address: [match sampler.address {
                Address::Clamp => AddressMode::Clamp,
                Address::Repeat => AddressMode::Repeat,
                Address::Mirror => AddressMode::Mirror,
                Address::Border => AddressMode::Border,
                Address::MirrorOnce => AddressMode::MirrorOnce,
            }; 3],
            border: Default::default(),
            unnormalized: false,
            lod_bias: sampler.lod_bias,
            lod_range: [sampler.min_lod, sampler.max_lod.unwrap_or(f32::MAX)],
            compare,
        };
        Ok(push(&mut self.plan.samplers, sampler))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_plan_takes_every_slice_of_one_level_first() {
        let size = Dimensions {
            width: 2,
            height: 2,
            depth: 1,
            mip_levels: 2,
            array_slices: 2,
        };
        assert_eq!(subresources(size, 1), [0..4, 5..9, 4..5, 9..10]);
    }
}
