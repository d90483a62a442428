//! Images and samplers.

use super::{Fault, fault};
use crate::formats::suite::spec::{ImageSpec, KindName, SamplerSpec, Spec};
use crate::judge::compare::{POISON, Spread, Value, encode, number_at};
use crate::judge::golden::read_picture;
use crate::model::plan::{
    AddressMode, ClearValue, Filter, Format, Image, ImageContents, ImageKind, Numeric, Readback,
    Sampler,
};
use crate::model::values::Shape;
use crate::spirv::reflect::Number;

/// The image without its contents.
pub(super) fn describe(name: &str, spec: &ImageSpec) -> Result<Image, Fault> {
    let problem = |text: &str| fault(name, format!("the image `{name}` {text}"));
    let format = spec.format.ok_or_else(|| problem("needs a `format`"))?.0;
    let (extent, usual_kind) = match spec.size.as_deref() {
        Some(&[width]) => ([width, 1, 1], KindName::D1),
        Some(&[width, height]) => ([width, height, 1], KindName::D2),
        Some(&[width, height, depth]) => ([width, height, depth], KindName::D3),
        _ => return Err(problem("needs a `size` of one, two or three numbers")),
    };
    let kind = match (spec.kind.unwrap_or(usual_kind), usual_kind, spec.layers) {
        (KindName::D1, KindName::D1, None) => ImageKind::D1,
        (KindName::D1, KindName::D1, _) => ImageKind::D1Array,
        (KindName::D2, KindName::D2, None) => ImageKind::D2,
        (KindName::D2, KindName::D2, _) => ImageKind::D2Array,
        (KindName::D3, KindName::D3, None) => ImageKind::D3,
        (KindName::Cube, KindName::D2, None | Some(6)) => ImageKind::Cube,
        (KindName::CubeArray, KindName::D2, Some(layers)) if layers % 6 == 0 => {
            ImageKind::CubeArray
        }
        _ => {
            return Err(problem(
                "has a `kind` that does not suit its `size` and `layers`",
            ));
        }
    };
    let layers = spec
        .layers
        .unwrap_or(if kind == ImageKind::Cube { 6 } else { 1 });
    let (samples, mip_levels) = (
        spec.samples.unwrap_or(1),
        1 + spec.mips.as_ref().map_or(0, Vec::len) as u32,
    );
    if extent.contains(&0) || layers == 0 || !samples.is_power_of_two() || samples > 64 {
        return Err(problem(
            "has a size of zero, or a number of `samples` that is not a power of two up to 64",
        ));
    }
    if extent.iter().all(|length| length.ilog2() + 1 < mip_levels) {
        return Err(problem("has more `mips` than its size allows"));
    }
    let initial = ImageContents::Texels(Vec::new());
    Ok(Image {
        name: name.to_owned(),
        format,
        kind,
        extent,
        layers,
        mip_levels,
        samples,
        initial,
        read_back: false,
    })
}

pub(super) fn total_size(spec: &Spec) -> Result<usize, Fault> {
    spec.images.iter().try_fold(0usize, |total, (name, image)| {
        Ok(total.saturating_add(describe(name, image)?.bytes() as usize))
    })
}

pub(super) fn create(spec: &Spec) -> Result<Vec<Image>, Fault> {
    let create = |(index, (name, own)): (usize, (&str, &ImageSpec))| {
        let image = describe(name, own)?;
        let initial =
            contents(&image, own).map_err(|error| fault(name, format!("{name}{error}")))?;
        let read_back = spec
            .expect
            .keys()
            .filter_map(|key| part(spec, key))
            .any(|part| part.index == index);
        Ok(Image {
            initial,
            read_back,
            ..image
        })
    };
    spec.images.iter().enumerate().map(create).collect()
}

fn contents(image: &Image, spec: &ImageSpec) -> Result<ImageContents, String> {
    let texels = |level: u32, value: &Value| {
        let shape = Shape::of_level(image, level);
        let mut bytes = vec![POISON; shape.size()];
        encode(value, &shape.layout(), &mut bytes, Spread::Refused).map(|()| bytes)
    };
    let is_rgba8 = matches!(
        image.format,
        Format::Color {
            channels: 4,
            bits: 8,
            ..
        }
    ) && image.kind == ImageKind::D2;
    let mut bytes = match (&spec.clear, &spec.data, &spec.png) {
        (clear, None, None) if image.mip_levels == 1 => {
            return cleared(image.format, clear.as_ref(), spec.clear_stencil)
                .map(ImageContents::Cleared);
        }
        _ if image.samples > 1 => return Err(": a multisampled image can only be cleared".into()),
        (None, Some(data), None) => texels(0, data)?,
        (None, None, Some(png)) if is_rgba8 => {
            read_picture(png, (image.extent[0], image.extent[1]))
                .map_err(|error| format!(": {error}"))?
        }
        _ => return Err(
            ": give one of `clear`, `data` and, for 2D 8-bit RGBA, `png`; `mips` need the last two"
                .into(),
        ),
    };
    for (level, data) in (1..).zip(spec.mips.iter().flatten()) {
        bytes.extend(texels(level, data).map_err(|error| format!(".mip{level}{error}"))?);
    }
    Ok(ImageContents::Texels(bytes))
}

/// Without a value, colour is cleared to poison and depth to 1.
fn cleared(
    format: Format,
    value: Option<&Value>,
    stencil: Option<u8>,
) -> Result<ClearValue, String> {
    let (scalar, channels) = format.numbers();
    let mut texel = [POISON; 32];
    if let Some(value) = value {
        encode(value, &format.layout(), &mut texel, Spread::Allowed)?;
    }
    let number = |channel: usize| number_at(&texel, channel * scalar.bytes(), scalar);
    let largest_code =
        2f64.powi(i32::from(scalar.bits) - i32::from(scalar.number == Number::Sint)) - 1.0;
    Ok(match format {
        Format::Color { bits: 64, .. } => {
            return Err(": an image of 64-bit channels needs `data`".into());
        }
        Format::Color { numeric, .. } => {
            ClearValue::Color(std::array::from_fn(|channel| match numeric {
                _ if channel >= channels => 0,
                Numeric::Unorm | Numeric::Snorm => {
                    ((number(channel) / largest_code) as f32).to_bits()
                }
                Numeric::Float => (number(channel) as f32).to_bits(),
                _ => number(channel) as i64 as u32,
            }))
        }
        _ => {
            let scale = if format == Format::D16Unorm {
                largest_code
            } else {
                1.0
            };
            let depth = value.map_or(1.0, |_| (number(0) / scale) as f32);
            ClearValue::DepthStencil {
                depth,
                stencil: stencil.unwrap_or(POISON),
            }
        }
    })
}

/// What `NAME`, `NAME.stencil` or `NAME.mipN` stands for.
pub(super) struct Part {
    index: usize,
    image: Image,
    level: u32,
    is_stencil: bool,
}

pub(super) fn part(spec: &Spec, key: &str) -> Option<Part> {
    let (name, suffix) = if spec.images.get(key).is_some() {
        (key, "mip0")
    } else {
        key.rsplit_once('.')?
    };
    let image = describe(name, spec.images.get(name)?).ok()?;
    let is_stencil = suffix == "stencil" && image.format == Format::D32FloatS8Uint;
    let level = if is_stencil {
        0
    } else {
        suffix.strip_prefix("mip")?.parse().ok()?
    };
    (level < image.mip_levels).then_some(Part {
        index: spec.images.position(name)?,
        image,
        level,
        is_stencil,
    })
}

impl Part {
    pub fn observe<'a>(&self, readback: &'a Readback) -> Option<(Shape, &'a [u8])> {
        let texels = readback.images.get(self.index)?;
        if self.is_stencil {
            return Some((Shape::of_stencil(&self.image, self.level), &texels.stencil));
        }
        let shape = Shape::of_level(&self.image, self.level);
        let start = (0..self.level)
            .map(|level| Shape::of_level(&self.image, level).size())
            .sum();
        Some((shape, texels.data.get(start..)?))
    }
}

pub(super) fn sampler(spec: &SamplerSpec) -> Sampler {
    let filter = spec.filter.unwrap_or(Filter::Nearest);
    Sampler {
        min_filter: spec.min_filter.unwrap_or(filter),
        mag_filter: filter,
        mip_filter: spec.mip_filter.unwrap_or(Filter::Nearest),
        address: [spec.address.unwrap_or(AddressMode::Clamp); 3],
        border: Default::default(),
        unnormalized: false,
        lod_bias: spec.lod_bias.unwrap_or(0.0),
        lod_range: spec.lod_range.unwrap_or([0.0, 1000.0]),
        compare: spec.compare,
    }
}
