//! Reads back a multisampled image. No copy can read one, and a resolve would blend its samples. So
//! a compute shader fetches each sample as four 32-bit channels, and the host packs those in the
//! image's format.

use super::Result;
use super::compute::Dispatch;
use super::descriptors::{Bound, Slot, SlotContents};
use super::images::{DeviceImage, LAYOUT};
use super::scope::Scope;
use super::shaders::{self, Stages};
use crate::model::plan::{self, Channel, Execution, Format, Numeric, Shader, Texels};
use ash::vk;
use hlslc::builtins::Stage;
use rspirv::binary::Assemble;
use rspirv::dr::{self, Operand};
use rspirv::spirv::{self, Decoration, StorageClass};

pub(super) const FETCHED_BYTES: usize = 16;

/// Records the dispatch that writes every sample of one aspect to `fetched`.
pub(super) fn fetch(
    scope: &mut Scope,
    image: &DeviceImage,
    aspect: vk::ImageAspectFlags,
    fetched: vk::Buffer,
) -> Result<()> {
    let numeric = match aspect {
        vk::ImageAspectFlags::STENCIL => Numeric::Uint,
        _ => image.plan.format.numeric(),
    };
    if matches!(numeric, Numeric::Srgb | Numeric::Ufloat) {
        let format = image.plan.format;
        return Err(Execution::Unsupported(format!(
            "a way to read back the samples of {format}, which shaderproof cannot pack"
        )));
    }
    let module = shaders::module(
        scope,
        &module(image.plan, numeric).expect("the shader is well formed"),
    )?;
    let stages = Stages::new(&[Shader::new(0, Stage::Compute, "main")], &[module])?;
    let view = vk::DescriptorImageInfo::default()
        .image_view(image.layers_view(scope, aspect, 0)?)
        .image_layout(LAYOUT);
    let buffer = vk::DescriptorBufferInfo::default()
        .buffer(fetched)
        .range(vk::WHOLE_SIZE);
    let slot = |binding, kind, contents| Slot {
        set: 0,
        binding,
        kind,
        count: 1,
        contents,
    };
    let slots = [
        slot(
            0,
            vk::DescriptorType::SAMPLED_IMAGE,
            SlotContents {
                images: vec![view],
                ..SlotContents::default()
            },
        ),
        slot(
            1,
            vk::DescriptorType::STORAGE_BUFFER,
            SlotContents {
                buffers: vec![buffer],
                ..SlotContents::default()
            },
        ),
    ];
    let bound = Bound::from_slots(scope, &slots, vk::ShaderStageFlags::COMPUTE, &[])?;
    let [width, height, _] = image.plan.extent;
    let groups = [width, height, image.plan.layers];
    Dispatch::new(scope, &stages, bound.layout, [0; 3], groups)?.record(scope, &bound)
}

/// The fetching shader, in which one invocation for each texel stores its samples.
fn module(image: &plan::Image, numeric: Numeric) -> std::result::Result<Vec<u32>, dr::Error> {
    let mut b = dr::Builder::new();
    b.set_version(1, 3);
    b.capability(spirv::Capability::Shader);
    b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let (void, uint) = (b.type_void(), b.type_int(32, 0));
    let channel = match numeric {
        Numeric::Uint => uint,
        Numeric::Sint => b.type_int(32, 1),
        _ => b.type_float(32, None),
    };
    let (uint3, sample_type) = (b.type_vector(uint, 3), b.type_vector(channel, 4));
    let image_type = b.type_image(
        channel,
        spirv::Dim::Dim2D,
        0,
        1,
        1,
        1,
        spirv::ImageFormat::Unknown,
        None,
    );
    let array = b.type_runtime_array(sample_type);
    let block = b.type_struct([array]);
    b.decorate(
        array,
        Decoration::ArrayStride,
        [Operand::LiteralBit32(FETCHED_BYTES as u32)],
    );
    b.decorate(block, Decoration::Block, []);
    b.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
    let [source, fetched, id] = [
        (StorageClass::UniformConstant, image_type),
        (StorageClass::StorageBuffer, block),
        (StorageClass::Input, uint3),
    ]
    .map(|(class, pointee)| {
        let pointer = b.type_pointer(None, class, pointee);
        b.variable(pointer, None, class, None)
    });
    for (binding, variable) in [(0, source), (1, fetched)] {
        b.decorate(
            variable,
            Decoration::DescriptorSet,
            [Operand::LiteralBit32(0)],
        );
        b.decorate(
            variable,
            Decoration::Binding,
            [Operand::LiteralBit32(binding)],
        );
    }
    b.decorate(
        id,
        Decoration::BuiltIn,
        [Operand::BuiltIn(spirv::BuiltIn::GlobalInvocationId)],
    );
    let sample_pointer = b.type_pointer(None, StorageClass::StorageBuffer, sample_type);
    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    let texel = b.load(uint3, None, id, None, [])?;
    let source = b.load(image_type, None, source, None, [])?;
    let zero = b.constant_bit32(uint, 0);
    let (mut first, mut stride) = (zero, image.samples);
    for axis in 0..3 {
        let (coordinate, factor) = (
            b.composite_extract(uint, None, texel, [axis])?,
            b.constant_bit32(uint, stride),
        );
        let term = b.i_mul(uint, None, coordinate, factor)?;
        first = b.i_add(uint, None, first, term)?;
        stride *= image.extent[axis as usize];
    }
    for sample in 0..image.samples {
        let sample = b.constant_bit32(uint, sample);
        let value = b.image_fetch(
            sample_type,
            None,
            source,
            texel,
            Some(spirv::ImageOperands::SAMPLE),
            [Operand::IdRef(sample)],
        )?;
        let index = b.i_add(uint, None, first, sample)?;
        let place = b.access_chain(sample_pointer, None, fetched, [zero, index])?;
        b.store(place, value, None, [])?;
    }
    b.ret()?;
    b.end_function()?;
    b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", [id]);
    b.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(b.module().assemble())
}

/// Turns the fetched samples of both aspects into texels of `format`.
pub(super) fn pack(format: Format, main: &[u8], stencil: &[u8]) -> Texels {
    Texels {
        data: pack_samples(main, format),
        stencil: pack_samples(stencil, Format::S8Uint),
    }
}

fn pack_samples(fetched: &[u8], format: Format) -> Vec<u8> {
    let components = format.components();
    let mut packed = Vec::new();
    for sample in fetched.chunks_exact(FETCHED_BYTES) {
        let mut texel = 0u128;
        for component in &components {
            let place = match component.channel {
                Channel::Green => 1,
                Channel::Blue => 2,
                Channel::Alpha => 3,
                _ => 0,
            };
            let word = u32::from_le_bytes(sample.as_chunks().0[place]);
            let (value, bits) = (f64::from(f32::from_bits(word)), component.bits);
            let code = match (component.numeric, bits) {
                (Numeric::Unorm, _) => (value * f64::from((1 << bits) - 1)).round() as i64,
                (Numeric::Snorm, _) => (value * f64::from((1 << (bits - 1)) - 1)).round() as i64,
                (Numeric::Float, 16) => half::f16::from_f64(value).to_bits().into(),
                _ => word.into(),
            };
            texel |= (code as u128 & ((1 << bits) - 1)).unbounded_shl(component.first_bit);
        }
        let bytes = texel.to_le_bytes().into_iter().chain(std::iter::repeat(0));
        packed.extend(bytes.take(format.bytes()));
    }
    packed
}
