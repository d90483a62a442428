//! `PIPELINE` and `DERIVE_PIPELINE`, and the shaders that they attach.

use super::shaders::STAGES;
use super::{Named, Parser};
use crate::formats::amber::script::*;
use crate::formats::amber::tokens::{Fault, Result};
use crate::formats::amber::types::Type;
use crate::model::flags;
use crate::model::plan::{Format, ImageKind, Numeric};
use hlslc::builtins::Stage;

/// The colour attachment of a pipeline that binds none.
const DEFAULT_FRAMEBUFFER: &str = "framebuffer";

impl<'a> Parser<'a> {
    pub(super) fn pipeline(&mut self) -> Result<()> {
        let kind = self.tokens.choice(&[
            ("compute", PipelineKind::Compute),
            ("graphics", PipelineKind::Graphics),
            ("raytracing", PipelineKind::RayTracing),
            ("ray_tracing", PipelineKind::RayTracing),
        ])?;
        let name = self.new_name(Named::Pipeline)?;
        self.pipeline_body(name, Pipeline::new(kind))
    }

    pub(super) fn derived_pipeline(&mut self) -> Result<()> {
        let name = self.new_name(Named::Pipeline)?;
        self.tokens.expect("FROM")?;
        let parent = self.named(Named::Pipeline)?;
        self.pipeline_body(name, self.script.pipelines[parent].clone())
    }

    fn pipeline_body(&mut self, name: &'a str, mut pipeline: Pipeline) -> Result<()> {
        let line = self.tokens.line();
        self.tokens.end_line()?;
        let inherited_resolves = std::mem::take(&mut pipeline.resolves);
        self.block("PIPELINE", |parser, command| {
            parser.pipeline_command(command, &mut pipeline)?;
            parser.tokens.end_line()
        })?;
        if pipeline.resolves.is_empty() {
            pipeline.resolves = inherited_resolves;
        }
        self.complete(&mut pipeline)
            .map_err(|message| Fault { line, message })?;
        self.declare(Named::Pipeline, name, self.script.pipelines.len());
        self.script.pipelines.push(pipeline);
        Ok(())
    }

    fn pipeline_command(&mut self, command: &'a str, pipeline: &mut Pipeline) -> Result<()> {
        match command {
            "ATTACH" => self.attach(pipeline),
            "SHADER_OPTIMIZATION" => self.optimisations(pipeline),
            "SUBGROUP" => self.subgroup(pipeline),
            "BIND" => self.bind(pipeline),
            "VERTEX_DATA" => self.vertex_data(pipeline),
            "INDEX_DATA" => self
                .named(Named::Buffer)
                .map(|it| pipeline.index_data = Some(it)),
            "FRAMEBUFFER_SIZE" => {
                pipeline.framebuffer_size = self.tokens.several(|it| it.positive())?;
                Ok(())
            }
            "SET" => self.opencl_only("SET"),
            "COMPILE_OPTIONS" => {
                self.opencl_only("COMPILE_OPTIONS")?;
                self.block("COMPILE_OPTIONS", |_, _| Ok(()))
            }
            _ if pipeline.kind == PipelineKind::RayTracing => self.ray_command(command, pipeline),
            _ => self.state_command(command, &mut pipeline.state),
        }
    }

    /// Passes over the rest of a line that has a meaning only for OpenCL C, whose scripts skip.
    pub(super) fn opencl_only(&mut self, what: &str) -> Result<()> {
        if self.script.needs.not_implemented.is_none() {
            return self.tokens.fail(format!("{what} is only for OpenCL C"));
        }
        while self.tokens.next().is_some() {}
        Ok(())
    }

    /// Checks a pipeline at its end, and gives its attachments their sizes.
    fn complete(&mut self, pipeline: &mut Pipeline) -> std::result::Result<(), String> {
        let has = |stage| pipeline.shaders.iter().any(|shader| shader.stage == stage);
        match pipeline.kind {
            PipelineKind::Compute if !has(Stage::Compute) => {
                return Err("a compute pipeline needs a compute shader".into());
            }
            PipelineKind::Graphics if !has(Stage::Vertex) => {
                return Err("a graphics pipeline needs a vertex shader".into());
            }
            PipelineKind::Graphics if pipeline.colors.is_empty() => {
                let known = self
                    .names
                    .get(&(Named::Buffer, DEFAULT_FRAMEBUFFER))
                    .copied();
                let buffer = known.unwrap_or_else(|| self.default_framebuffer());
                pipeline
                    .colors
                    .insert(0, ColorAttachment { buffer, level: 0 });
            }
            _ => {}
        }
        for (index, extent) in pipeline.attachment_extents() {
            let mut earlier = self
                .script
                .pipelines
                .iter()
                .flat_map(Pipeline::attachment_extents);
            let buffer = &mut self.script.buffers[index];
            if earlier.any(|(other, size)| other == index && size != extent) {
                let name = &buffer.name;
                return Err(format!("`{name}` has another size in an earlier pipeline"));
            }
            buffer.use_for_texels()?;
            buffer.kind = ImageKind::D2;
            buffer.set_extent(extent);
        }
        Ok(())
    }

    /// No command can name this buffer, so pipelines need not share it.
    fn default_framebuffer(&mut self) -> usize {
        let format = Format::Bgra {
            channels: 4,
            numeric: Numeric::Unorm,
        };
        self.script
            .buffers
            .push(Buffer::new(DEFAULT_FRAMEBUFFER, Type::Texel(format)));
        self.script.buffers.len() - 1
    }

    fn attach(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let shader = self.named(Named::Shader)?;
        let mut stage = self.script.shaders[shader].stage;
        if self.tokens.takes("TYPE") {
            stage = self.tokens.choice(&STAGES)?;
        }
        let Some(stage) = stage else {
            return self
                .tokens
                .fail("a multi shader is attached with its TYPE and ENTRY_POINT");
        };
        let place = self.here(place_shader(pipeline, shader, stage))?;
        let attached = &mut pipeline.shaders[place];
        if self.tokens.takes("ENTRY_POINT") {
            attached.entry = self.tokens.word("the entry point's name")?.to_owned();
        }
        while self.tokens.takes("SPECIALIZE") {
            let id = self.tokens.integer()?;
            self.tokens.expect("AS")?;
            let scalar = match self.next_type()? {
                Type::Numbers {
                    scalar,
                    rows: 1,
                    columns: 1,
                    ..
                } if scalar.bits == 32 => scalar,
                _ => {
                    return self
                        .tokens
                        .fail("a specialisation constant is one number of 32 bits");
                }
            };
            let value = self.tokens.number()?;
            if !value.suits(scalar) {
                return self.tokens.fail(format!("{value} is not an integer"));
            }
            attached
                .specialization
                .insert(id, value.to_bits(scalar) as u32);
        }
        Ok(())
    }

    /// Reads the name of a shader that the pipeline has.
    fn attached<'p>(&mut self, pipeline: &'p mut Pipeline) -> Result<&'p mut Attached> {
        let shader = self.named(Named::Shader)?;
        let attached = pipeline
            .shaders
            .iter_mut()
            .find(|attached| attached.shader == shader);
        attached.ok_or_else(|| {
            self.tokens
                .fault("the pipeline has not attached this shader")
        })
    }

    fn optimisations(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let passes = &mut self.attached(pipeline)?.optimisations;
        passes.clear();
        self.block("SHADER_OPTIMIZATION", |parser, word| {
            if !flags::is_optimisation(word) {
                return Err(parser.tokens.unexpected("a pass of spirv-opt", word));
            }
            passes.push(word.to_owned());
            Ok(())
        })
    }

    fn subgroup(&mut self, pipeline: &mut Pipeline) -> Result<()> {
        let attached = self.attached(pipeline)?;
        let size = |word: &str| match word {
            "MIN" => Some(SubgroupSize::Smallest),
            "MAX" => Some(SubgroupSize::Largest),
            _ => {
                let size = word
                    .parse()
                    .ok()
                    .filter(|it: &u32| it.is_power_of_two() && *it <= 128);
                size.map(SubgroupSize::Exactly)
            }
        };
        self.block("SUBGROUP", |parser, key| {
            match key {
                "FULLY_POPULATED" => attached.full_subgroups = parser.tokens.switch()?,
                "VARYING_SIZE" => attached.varying_subgroup_size = parser.tokens.switch()?,
                "REQUIRED_SIZE" => {
                    let what = "MIN, MAX or a power of two up to 128";
                    attached.subgroup_size = Some(parser.tokens.parse(what, size)?);
                }
                _ => return parser.unknown(key, "SUBGROUP"),
            }
            Ok(())
        })
    }
}

/// Returns the shader's place in the pipeline. It replaces an earlier one of its stage, and keeps
/// that one's settings, except in a ray-tracing pipeline, which has many of a stage.
pub(super) fn place_shader(
    pipeline: &mut Pipeline,
    shader: usize,
    stage: Stage,
) -> std::result::Result<usize, String> {
    if PipelineKind::of(stage) != pipeline.kind {
        return Err(format!(
            "a {} pipeline has no {} shader",
            pipeline.kind,
            stage.name()
        ));
    }
    let is_replaced =
        |old: &Attached| old.stage == stage && (old.shader == shader || !stage.is_ray_tracing());
    let place = pipeline
        .shaders
        .iter()
        .position(is_replaced)
        .unwrap_or_else(|| {
            pipeline.shaders.push(Attached::new(shader, stage));
            pipeline.shaders.len() - 1
        });
    pipeline.shaders[place].shader = shader;
    Ok(place)
}
