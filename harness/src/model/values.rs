//! The bytes of a readback, with the names and the types that make them values.

use crate::model::plan::{
    Buffer, Command, Descriptor, Format, Image, Plan, ReadResource, Readback,
};
use crate::spirv::reflect::{Layout, Number, Reflection, ResourceKind, Scalar};
use std::collections::{BTreeSet, HashSet};
use std::sync::Arc;

/// A buffer, or one aspect and level of an image, as it was read back.
#[derive(Clone, Debug)]
pub(crate) struct NamedValues<'a> {
    pub name: String,
    pub shape: Shape,
    pub bytes: &'a [u8],
    /// Whether the order and the repetition of the elements mean nothing.
    pub is_set: bool,
    pub addresses: Addresses,
}

impl<'a> NamedValues<'a> {
    pub fn new(name: String, shape: Shape, bytes: &'a [u8]) -> NamedValues<'a> {
        NamedValues {
            name,
            shape,
            bytes,
            is_set: false,
            addresses: Addresses::default(),
        }
    }
}

/// How a resource's bytes divide into elements.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    pub element: Arc<Layout>,
    pub stride: usize,
    pub extent: Extent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Extent {
    /// A constant buffer, or another block that is not an array.
    Block,
    Elements(usize),
    /// `layers` also counts the slices of a 3D image.
    Pixels {
        layers: usize,
        height: usize,
        width: usize,
        samples: usize,
    },
}

impl Shape {
    pub fn elements(element: Arc<Layout>, stride: usize, count: usize) -> Shape {
        Shape {
            element,
            stride,
            extent: Extent::Elements(count),
        }
    }

    /// One block, padded to 16 bytes. If it ends in a runtime array, that has `trailing` elements.
    pub fn block(block: &Layout, trailing: usize) -> Shape {
        let mut block = block.clone();
        if let Layout::Struct(members) = &mut block
            && let Some(last) = members.last_mut()
            && let Layout::Array { count, .. } = Arc::make_mut(&mut last.layout)
        {
            count.get_or_insert(trailing);
        }
        let padded = block.size().checked_next_multiple_of(16);
        Shape {
            element: Arc::new(block),
            stride: padded.unwrap_or(usize::MAX),
            extent: Extent::Block,
        }
    }

    /// The main aspect of one mip level.
    pub fn of_level(image: &Image, level: u32) -> Shape {
        let [width, height, depth] = image.level_extent(level).map(|length| length as usize);
        Shape {
            element: Arc::new(image.format.layout()),
            stride: image.format.bytes(),
            extent: Extent::Pixels {
                layers: depth * image.layers as usize,
                height,
                width,
                samples: image.samples as usize,
            },
        }
    }

    /// The stencil of one mip level.
    pub fn of_stencil(image: &Image, level: u32) -> Shape {
        Shape {
            element: unsigned(8),
            stride: 1,
            ..Shape::of_level(image, level)
        }
    }

    /// The lengths of the nested lists that hold the elements, outermost first.
    fn lengths(&self) -> Vec<usize> {
        match self.extent {
            Extent::Block => Vec::new(),
            Extent::Elements(count) => vec![count],
            Extent::Pixels {
                layers,
                height,
                width,
                samples,
            } => {
                let several = |count: usize| (count > 1).then_some(count);
                several(layers)
                    .into_iter()
                    .chain([height, width])
                    .chain(several(samples))
                    .collect()
            }
        }
    }

    pub fn count(&self) -> usize {
        self.lengths().into_iter().fold(1, usize::saturating_mul)
    }

    pub fn size(&self) -> usize {
        self.count().saturating_mul(self.stride)
    }

    /// The whole resource as one value.
    pub fn layout(&self) -> Arc<Layout> {
        let (mut layout, mut stride) = (self.element.clone(), self.stride);
        for count in self.lengths().into_iter().rev() {
            layout = Arc::new(Layout::Array {
                element: layout,
                count: Some(count),
                stride,
            });
            stride = stride.saturating_mul(count);
        }
        layout
    }
}

fn unsigned(bits: u8) -> Arc<Layout> {
    let number = Number::Uint;
    Arc::new(Layout::Scalar(Scalar { number, bits }))
}

/// The [addresses](Buffer::address) in one buffer.
#[derive(Clone, Debug, Default)]
pub(crate) struct Addresses {
    /// The offsets that may hold one.
    pub places: BTreeSet<usize>,
    /// The names of the plan's buffers, which they may point into.
    pub buffers: Vec<String>,
}

impl Addresses {
    pub fn in_buffer(plan: &Plan, index: usize) -> Addresses {
        Addresses {
            places: plan.buffers[index].addresses.iter().copied().collect(),
            buffers: plan.buffers.iter().map(|it| it.name.clone()).collect(),
        }
    }

    /// The buffer, and the offset in it, that the address at byte `at` points to.
    pub fn target(&self, bytes: &[u8], at: usize) -> Option<(&str, u64)> {
        self.places.get(&at)?;
        let (index, offset) = Buffer::addressed(bytes, at)?;
        Some((self.buffers.get(index)?, offset))
    }
}

/// The type with which the shaders write a buffer.
pub(crate) enum Declared {
    Texels(Format),
    Block(Arc<Layout>),
}

impl Declared {
    /// A copy of a buffer has the type of its original.
    pub fn of(plan: &Plan, mut buffer: usize) -> Option<Declared> {
        for command in plan.commands.iter().rev() {
            if let Command::CopyBuffer { from, to } = *command
                && to == buffer
            {
                buffer = from;
                break;
            }
        }
        for pass in &plan.passes {
            for binding in &pass.bindings {
                for descriptor in &binding.descriptors {
                    match *descriptor {
                        Descriptor::StorageTexelBuffer(index, format) if index == buffer => {
                            return Some(Declared::Texels(format));
                        }
                        Descriptor::StorageBuffer(range) if range == buffer.into() => {}
                        _ => continue,
                    }
                    let reflections = pass.shaders.iter().filter_map(|shader| {
                        let module = plan.modules.get(shader.module)?;
                        Reflection::specialised(&module.words, &shader.specialization).ok()
                    });
                    for resource in reflections.flat_map(|reflection| reflection.resources) {
                        if let ResourceKind::StorageBuffer(block) = resource.kind
                            && (resource.set, resource.binding) == (binding.set, binding.binding)
                        {
                            return Some(Declared::Block(block));
                        }
                    }
                }
            }
        }
        None
    }

    /// The shape that this type gives a buffer of `size` bytes, if it accounts for all of them.
    fn shape(&self, size: usize) -> Option<Shape> {
        let (element, stride) = match self {
            Declared::Texels(format) => (Arc::new(format.layout()), format.bytes()),
            Declared::Block(block) => match block.structured_element() {
                Some((element, stride)) => (element.clone(), stride),
                None => return whole_block(block, size),
            },
        };
        let is_whole = size.checked_rem(stride) == Some(0) && element.size() <= stride;
        is_whole.then(|| Shape::elements(element, stride, size / stride))
    }
}

fn whole_block(block: &Layout, size: usize) -> Option<Shape> {
    let mut trailing = 0;
    if let Layout::Struct(members) = block
        && let Some(last) = members.last()
        && let Layout::Array { stride, .. } = *last.layout
    {
        trailing = size.checked_sub(last.offset)?.checked_div(stride)?;
    }
    let shape = Shape::block(block, trailing);
    (shape.element.size() == size).then_some(Shape {
        stride: size,
        ..shape
    })
}

/// A buffer, or one aspect and level of an image, that a plan reads back.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub name: String,
    pub resource: ReadResource,
    /// The offset in the resource's bytes.
    pub start: usize,
    pub shape: Shape,
}

impl Part {
    /// An image is typed by its format, and a buffer as the modules declare it, or else as words.
    /// A name that is taken gets a `'`.
    pub fn all_of(plan: &Plan) -> Vec<Part> {
        let mut all = Vec::new();
        for (index, buffer) in plan
            .buffers
            .iter()
            .enumerate()
            .filter(|(_, it)| it.read_back)
        {
            let size = buffer.data.len();
            let word: u8 = if size % 4 == 0 { 4 } else { 1 };
            let words =
                || Shape::elements(unsigned(8 * word), word.into(), size / usize::from(word));
            let declared = Declared::of(plan, index).and_then(|declared| declared.shape(size));
            all.push(Part {
                name: buffer.name.clone(),
                resource: ReadResource::Buffer(index),
                start: 0,
                shape: declared.unwrap_or_else(words),
            });
        }
        for (index, image) in plan
            .images
            .iter()
            .enumerate()
            .filter(|(_, it)| it.read_back)
        {
            all.extend(levels(
                image,
                &image.name,
                ReadResource::Image(index),
                Shape::of_level,
            ));
            if image.format.has_second_aspect() {
                let name = format!("{}.stencil", image.name);
                all.extend(levels(
                    image,
                    &name,
                    ReadResource::Stencil(index),
                    Shape::of_stencil,
                ));
            }
        }
        let mut taken = HashSet::new();
        for part in &mut all {
            while !taken.insert(part.name.clone()) {
                part.name.push('\'');
            }
        }
        all
    }

    /// `None` if the readback does not hold all of the part.
    pub fn bytes<'a>(&self, readback: &'a Readback) -> Option<&'a [u8]> {
        readback
            .bytes(self.resource)
            .get(self.start..)?
            .get(..self.shape.size())
    }
}

/// Each [`Part`] of `plan`, as it was read back.
pub(crate) fn by_reflection<'a>(plan: &Plan, readback: &'a Readback) -> Vec<NamedValues<'a>> {
    let values = |part: Part| {
        let bytes = part.bytes(readback)?;
        let addresses = match part.resource {
            ReadResource::Buffer(index) => Addresses::in_buffer(plan, index),
            _ => Addresses::default(),
        };
        Some(NamedValues {
            addresses,
            ..NamedValues::new(part.name, part.shape, bytes)
        })
    };
    Part::all_of(plan).into_iter().filter_map(values).collect()
}

/// The mip levels of one aspect.
fn levels(
    image: &Image,
    name: &str,
    resource: ReadResource,
    shape_of: fn(&Image, u32) -> Shape,
) -> Vec<Part> {
    let (mut levels, mut start) = (Vec::new(), 0);
    for level in 0..image.mip_levels {
        let shape = shape_of(image, level);
        let name = match level {
            0 => name.to_owned(),
            _ => format!("{name}.mip{level}"),
        };
        let size = shape.size();
        levels.push(Part {
            name,
            resource,
            start,
            shape,
        });
        start += size;
    }
    levels
}
