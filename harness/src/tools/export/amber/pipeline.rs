//! A pass as an Amber pipeline: its shaders, and what is bound to it.

use super::{Lack, WORDS, Writer, number, refuse_if, values};
use crate::model::plan::*;
use crate::spirv::{Editor, Index};
use hlslc::builtins::Stage;

/// Amber's names for these are the plan's own.
pub(super) fn word(value: impl serde::Serialize) -> String {
    serde_json::to_string(&value)
        .unwrap_or_default()
        .trim_matches('"')
        .to_owned()
}

pub(super) fn on(is_on: bool) -> &'static str {
    if is_on { "on" } else { "off" }
}

pub(super) struct WrittenPass {
    pub pipeline: String,
    /// The commands that come before its first run.
    pub clear: String,
    pub run: String,
}

impl Writer<'_> {
    pub(super) fn pass(&mut self, index: usize) -> Result<WrittenPass, Lack> {
        let (pass, name) = (&self.plan.passes[index], format!("pipeline_{index}"));
        let (mut body, mut shaders, mut clear) = (String::new(), Vec::new(), String::new());
        let traces = matches!(pass.work, Work::TraceRays(_));
        for (position, shader) in pass.shaders.iter().enumerate() {
            let own = self.shader(
                format!("{}_{index}_{position}", shader.stage.name()),
                shader,
            )?;
            if traces {
                refuse_if(
                    !shader.specialization.is_empty(),
                    "a specialised ray shader",
                )?;
            } else {
                body += &attachment(&own, shader)?;
            }
            shaders.push(own);
        }
        for binding in &pass.bindings {
            body += &self.binding(binding, traces)?;
        }
        if !pass.push_constants.is_empty() {
            let push = self.data(
                format!("push_constants_{index}_"),
                &pass.push_constants,
                WORDS,
            )?;
            body += &format!("  BIND BUFFER {push} AS push_constant\n");
        }
        let (kind, run) = match &pass.work {
            Work::Dispatch {
                base: [0, 0, 0],
                groups: [x, y, z],
            } => ("compute", format!("RUN {name} {x} {y} {z}\n")),
            Work::Dispatch { .. } => return Err("a dispatch with a base group".into()),
            Work::TraceRays(rays) => (
                // Amber's manual spells it otherwise than its parser does.
                "raytracing",
                self.ray_tables(&name, rays, &shaders, &mut body)?,
            ),
            Work::Graphics(graphics) => {
                if pass
                    .shaders
                    .iter()
                    .all(|shader| shader.stage != Stage::Pixel)
                {
                    let empty = self.declare(
                        "SHADER fragment",
                        "empty".into(),
                        "GLSL\n#version 450\nvoid main() {}\nEND\n".into(),
                    );
                    body += &format!("  ATTACH {empty}\n");
                }
                clear = self.targets(&name, graphics, &mut body)?;
                ("graphics", self.draws(&name, graphics, &mut body)?)
            }
        };
        Ok(WrittenPass {
            pipeline: format!("PIPELINE {kind} {name}\n{body}END\n\n"),
            clear,
            run,
        })
    }

    fn shader(&mut self, name: String, shader: &Shader) -> Result<String, Lack> {
        let kind = match shader.stage {
            Stage::Vertex => "vertex",
            Stage::Hull => "tessellation_control",
            Stage::Domain => "tessellation_evaluation",
            Stage::Geometry => "geometry",
            Stage::Pixel => "fragment",
            Stage::Compute => "compute",
            Stage::RayGeneration => "ray_generation",
            Stage::Intersection => "intersection",
            Stage::AnyHit => "any_hit",
            Stage::ClosestHit => "closest_hit",
            Stage::Miss => "miss",
            Stage::Callable => "callable",
            Stage::Amplification | Stage::Mesh => {
                return Err(format!("the {} stage", shader.stage.name()));
            }
        };
        let module =
            alone_as_main(&self.plan.modules[shader.module], shader).ok_or("this module")?;
        // Amber's source ends at the first `END`, which only a name or a string could hold.
        let (text, version) = (
            module.disassembly().replace("END", "End"),
            module.minor_version(),
        );
        Ok(self.declare(
            &format!("SHADER {kind}"),
            name,
            format!("SPIRV-ASM TARGET_ENV spv1.{version}\n{text}\nEND\n"),
        ))
    }

    fn binding(&mut self, binding: &Binding, traces: bool) -> Result<String, Lack> {
        let Binding {
            set,
            binding,
            descriptors,
        } = binding;
        let (mut names, mut kind, mut role) = (Vec::new(), "BUFFER", String::new());
        for descriptor in descriptors {
            let name;
            (name, role) = match *descriptor {
                Descriptor::UniformBuffer(range) => {
                    (self.buffer(range.buffer, None)?, " AS uniform".into())
                }
                Descriptor::StorageBuffer(range) => {
                    (self.buffer(range.buffer, None)?, " AS storage".into())
                }
                Descriptor::UniformTexelBuffer(index, format) => (
                    self.buffer(index, Some(format))?,
                    " AS uniform_texel_buffer".into(),
                ),
                Descriptor::StorageTexelBuffer(index, format) => (
                    self.buffer(index, Some(format))?,
                    " AS storage_texel_buffer".into(),
                ),
                Descriptor::SampledImage(view) => (self.texture(view)?, " AS sampled_image".into()),
                Descriptor::StorageImage(view) => (self.texture(view)?, " AS storage_image".into()),
                Descriptor::CombinedImageSampler { image, sampler } => (
                    self.texture(image)?,
                    format!(
                        " AS combined_image_sampler SAMPLER {}",
                        self.sampler(sampler)?
                    ),
                ),
                Descriptor::Sampler(index) => {
                    kind = "SAMPLER";
                    (self.sampler(index)?, String::new())
                }
                Descriptor::AccelerationStructure(index) if traces && descriptors.len() == 1 => {
                    kind = "ACCELERATION_STRUCTURE";
                    (self.acceleration_structure(index)?, String::new())
                }
                Descriptor::AccelerationStructure(_) => {
                    return Err("this use of an acceleration structure".into());
                }
                Descriptor::InputAttachment(_) => return Err("an input attachment".into()),
            };
            names.push(name);
        }
        let ranges: Vec<_> = descriptors
            .iter()
            .filter_map(|it| it.buffer_range())
            .collect();
        let mut parts = String::new();
        if ranges.iter().any(|&range| range != range.buffer.into()) {
            let list = |number: &dyn Fn(BufferRange) -> u64| {
                ranges
                    .iter()
                    .map(|&it| format!(" {}", number(it)))
                    .collect::<String>()
            };
            parts = format!(
                " DESCRIPTOR_OFFSET{} DESCRIPTOR_RANGE{}",
                list(&BufferRange::start),
                list(&|it| it.bytes(&self.plan.buffers))
            );
        }
        let (array, names) = (if names.len() > 1 { "_ARRAY" } else { "" }, names.join(" "));
        Ok(format!(
            "  BIND {kind}{array} {names}{role} DESCRIPTOR_SET {set} BINDING {binding}{parts}\n"
        ))
    }

    fn texture(&mut self, view: ImageView) -> Result<String, Lack> {
        let (resource, image) = (
            ReadResource::Image(view.image),
            &self.plan.images[view.image],
        );
        let (format, [width, height, depth]) = (image.format, image.extent);
        refuse_if(
            image.mip_levels > 1 || image.samples > 1,
            "the contents of mip levels or samples",
        )?;
        if let Some((name, _)) = self.resources.get(&resource) {
            return Ok(name.clone());
        }
        let size = match image.kind {
            ImageKind::D1 => format!("DIM_1D WIDTH {width}"),
            ImageKind::D2 => format!("DIM_2D WIDTH {width} HEIGHT {height}"),
            ImageKind::D3 => format!("DIM_3D WIDTH {width} HEIGHT {height} DEPTH {depth}"),
            _ => return Err("an array or a cube of images".into()),
        };
        let bytes = match &image.initial {
            _ if !format.is_color() => return Err("a depth texture".into()),
            ImageContents::Texels(bytes) => bytes.clone(),
            ImageContents::Cleared(ClearValue::Color(words))
                if *words == [0; 4] || format.numbers().0.bits == 32 =>
            {
                let texel = words.map(u32::to_le_bytes);
                texel.as_flattened()[..format.bytes().min(16)]
                    .repeat((width * height * depth) as usize)
            }
            ImageContents::Cleared(_) => {
                return Err(format!("this first value of an image of {format}"));
            }
        };
        let text = format!(
            "DATA_TYPE {format} {size} DATA\n{}\nEND",
            values(&bytes, format)?
        );
        let name = self.declare("IMAGE", self.name_of(resource), text);
        self.resources.insert(resource, (name.clone(), format));
        Ok(name)
    }

    fn sampler(&mut self, index: usize) -> Result<String, Lack> {
        let sampler = &self.plan.samplers[index];
        refuse_if(sampler.lod_bias != 0.0, "a sampler's bias")?;
        let mut text = format!(
            "MAG_FILTER {} MIN_FILTER {}",
            word(sampler.mag_filter),
            word(sampler.min_filter)
        );
        for (axis, mode) in "UVW".chars().zip(sampler.address) {
            let mode = match mode {
                AddressMode::Clamp => "clamp_to_edge",
                AddressMode::Repeat => "repeat",
                AddressMode::Mirror => "mirrored_repeat",
                AddressMode::Border => "clamp_to_border",
                AddressMode::MirrorOnce => "mirror_clamp_to_edge",
            };
            text += &format!(" ADDRESS_MODE_{axis} {mode}");
        }
        let border = [
            "float_transparent_black",
            "int_transparent_black",
            "float_opaque_black",
            "int_opaque_black",
            "float_opaque_white",
            "int_opaque_white",
        ][sampler.border as usize];
        let [least, most] = sampler.lod_range.map(|it| number(it.min(1000.0)));
        text += &format!(" BORDER_COLOR {border} MIN_LOD {least} MAX_LOD {most}");
        if sampler.unnormalized {
            text += " UNNORMALIZED_COORDS";
        }
        if let Some(op) = sampler.compare {
            text += &format!(" COMPARE on COMPARE_OP {}", word(op));
        }
        Ok(self.declare("SAMPLER", format!("sampler_{index}_"), text))
    }
}

/// Amber wants one stage in a module, and a ray shader has no other name there than `main`.
fn alone_as_main(module: &Module, shader: &Shader) -> Option<Module> {
    let index = Index::of(&module.words).ok()?;
    let (entry, mut editor) = (
        index.entry(shader.stage, &shader.entry)?,
        Editor::new(&index),
    );
    if index.entries().len() > 1 {
        editor.keep_only_entry(entry);
    }
    editor.rename_entry(entry, "main");
    editor.finish().ok()
}

/// The lines that attach a shader to its pipeline.
fn attachment(name: &str, shader: &Shader) -> Result<String, Lack> {
    let mut lines = format!("  ATTACH {name}");
    for (id, bytes) in &shader.specialization {
        let word = bytes[..]
            .try_into()
            .map_err(|_| "a specialisation constant that is not 32 bits wide")?;
        lines += &format!(" SPECIALIZE {id} AS uint32 {}", u32::from_le_bytes(word));
    }
    if shader.full_subgroups
        || shader.varying_subgroup_size
        || shader.required_subgroup_size.is_some()
    {
        // Amber wants a switch's feature even where the switch is off.
        let settings = [
            shader
                .full_subgroups
                .then(|| "FULLY_POPULATED on".to_owned()),
            shader
                .varying_subgroup_size
                .then(|| "VARYING_SIZE on".to_owned()),
            shader
                .required_subgroup_size
                .map(|size| format!("REQUIRED_SIZE {size}")),
        ];
        let settings = Vec::from_iter(settings.into_iter().flatten()).join("\n    ");
        lines += &format!("\n  SUBGROUP {name}\n    {settings}\n  END");
    }
    Ok(lines + "\n")
}
