//! The bytes that a script's buffer starts with, and the image that it makes.

use crate::formats::amber::script::{Buffer, Contents};
use crate::judge::golden::read_picture;
use crate::model::plan::{Channel, ClearValue, Format, Image, ImageContents, ImageKind, Numeric};
use std::io::Read;

/// The buffer's size must be within the limit.
pub(super) fn first_contents(buffer: &Buffer) -> Result<Vec<u8>, String> {
    let (element, count) = (buffer.element(), buffer.count);
    let mut bytes = match &buffer.contents {
        Contents::Unwritten => Vec::new(),
        Contents::Numbers(numbers) => element.encode(count, numbers.iter().copied()),
        Contents::Fill(number) => element
            .encode(count.min(1), std::iter::repeat(*number))
            .repeat(count),
        Contents::Series { start, step } => element.encode(
            count,
            std::iter::successors(Some(*start), |last| Some(last.plus(*step))),
        ),
        Contents::BinaryFile(path) => {
            let mut bytes = Vec::new();
            let wanted = (count * element.size) as u64;
            std::fs::File::open(path)
                .and_then(|file| file.take(wanted).read_to_end(&mut bytes))
                .map_err(|error| format!("{}: {error}", path.display()))?;
            bytes
        }
        Contents::PngFile(path) => read_picture(path, (buffer.extent[0], buffer.extent[1]))?,
    };
    bytes.resize(count * element.size, 0);
    Ok(bytes)
}

/// An image of one level and one sample, which is all zero.
pub(super) fn blank_image(
    name: String,
    format: Format,
    kind: ImageKind,
    extent: [u32; 3],
) -> Image {
    let zero = match format.is_color() {
        true => ClearValue::Color([0; 4]),
        false => ClearValue::DepthStencil {
            depth: 0.0,
            stencil: 0,
        },
    };
    Image {
        name,
        format,
        kind,
        extent,
        layers: 1,
        mip_levels: 1,
        samples: 1,
        initial: ImageContents::Cleared(zero),
        read_back: false,
    }
}

/// The buffer as an image, without its contents.
pub(super) fn describe(buffer: &Buffer) -> Result<Image, String> {
    let no_format = || format!("the type of `{}` is no format of texels", buffer.name);
    let format = buffer.declared.format().ok_or_else(no_format)?;
    Ok(Image {
        mip_levels: buffer.mip_levels,
        samples: buffer.samples,
        ..blank_image(buffer.name.clone(), format, buffer.kind, buffer.extent)
    })
}

/// `bytes` are the buffer's. As in Amber, each mip level takes as many of the first as it needs.
pub(super) fn image_contents(image: &Image, buffer: &Buffer, bytes: &[u8]) -> ImageContents {
    let stride = buffer.element().size;
    let first = bytes.get(..stride).unwrap_or_default();
    // Samples and a second aspect can only be cleared.
    let is_uniform = || bytes.chunks_exact(stride).all(|texel| texel == first);
    if image.samples > 1 || image.format.has_second_aspect() && is_uniform() {
        return ImageContents::Cleared(clear_value(image.format, first));
    }
    let main_aspects = || {
        bytes
            .chunks_exact(stride)
            .flat_map(|texel| &texel[..image.format.bytes()])
    };
    let mut texels = Vec::new();
    for level in 0..image.mip_levels {
        let end = texels.len() + image.level_bytes(level) as usize;
        texels.extend(main_aspects().take(end - texels.len()));
        texels.resize(end, 0);
    }
    ImageContents::Texels(texels)
}

fn clear_value(format: Format, texel: &[u8]) -> ClearValue {
    let (mut color, mut depth) = ([0; 4], 0.0);
    for component in format.components() {
        let value = component.value(texel);
        let bits = match component.numeric {
            Numeric::Uint | Numeric::Sint => value as i64 as u32,
            _ => (value as f32).to_bits(),
        };
        match component.channel {
            Channel::Red => color[0] = bits,
            Channel::Green => color[1] = bits,
            Channel::Blue => color[2] = bits,
            Channel::Alpha => color[3] = bits,
            Channel::Depth => depth = value as f32,
            Channel::Exponent | Channel::Stencil => {}
        }
    }
    match format.is_color() {
        true => ClearValue::Color(color),
        false => ClearValue::DepthStencil {
            depth,
            stencil: texel.last().copied().unwrap_or(0),
        },
    }
}
