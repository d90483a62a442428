//! A case as plain, serialisable data: the keys of docs/cases.md.

mod axes;
mod bound;
mod layer;
mod resources;
mod schema;
mod work;

pub(crate) use axes::Axes;
pub(crate) use bound::{Bound, slot};
pub(crate) use layer::Layer;
pub(crate) use resources::*;
pub(crate) use schema::json_schema;
pub(crate) use work::*;

use crate::judge::compare::{Rule, Value};
use crate::model::plan::{Conservative, Cull, FrontFace, Topology};
use crate::support::yaml::Map;
use hlslc::builtins::Stage;
use layer::layered;
use std::path::PathBuf;

pub(crate) const VERSION: u32 = 2;

layered! {
    /// A whole case, or one layer of it.
    struct Spec {
        version: Option<u32>,
        about: Option<String>,
        proves: Vec<String>,
        include: Vec<PathBuf>,
        axes: Axes,
        /// On an axis's value: its cases do not share the others' golden.
        own_golden: Option<bool>,
        /// Why there is no GLSL.
        no_twin: Option<String>,
        requires: Vec<String>,
        robust_access: Option<bool>,

        buffers: Map<BufferSpec>,
        images: Map<ImageSpec>,
        samplers: Map<SamplerSpec>,
        scenes: Map<SceneSpec>,

        /// What every shader starts from.
        source: Option<ShaderSpec>,
        defines: Map<String>,
        flags: Vec<String>,
        vulkan: Option<String>,
        shader_model: Option<String>,
        /// What a compiler of the HLSL must have. One that lacks any of it skips the case.
        compiler_needs: Vec<String>,
        shaders: Map<ShaderSpec>,
        /// The case's resources for a shader's resource, by its name or as `"SET:BINDING"`.
        bind: Map<Option<Bound>>,
        push_constants: Option<Value>,

        dispatch: Option<DispatchSpec>,
        trace: Option<TraceSpec>,
        draw: Option<Draws>,
        indirect: Option<bool>,
        indices: Option<Vec<u32>>,
        index_bits: Option<u8>,
        attributes: Option<Vec<AttributeSpec>>,
        topology: Option<Topology>,
        primitive_restart: Option<bool>,
        viewports: Option<Vec<ViewportSpec>>,
        front_face: Option<FrontFace>,
        cull: Option<Cull>,
        targets: Option<Vec<Option<String>>>,
        write_masks: Map<String>,
        /// By the name of the target.
        blend: Map<BlendSpec>,
        blend_constants: Option<[f32; 4]>,
        depth_bias: Option<DepthBiasSpec>,
        depth_clamp: Option<bool>,
        depth_stencil: Option<DepthStencilSpec>,
        sample_shading: Option<bool>,
        view_mask: Option<u32>,
        conservative: Option<Conservative>,
        shading_rate: Option<ShadingRateSpec>,
        density_map: Option<String>,

        /// Each is laid over the case to give one pass.
        passes: Vec<Spec>,
        expect: Map<Rule>,
    }
}

layered! {
    struct ShaderSpec {
        /// By default, the shader's name.
        stage: Option<String>,
        hlsl: Option<PathBuf>,
        glsl: Option<PathBuf>,
        /// A module, or its assembly text, to run as it is, whatever the compiler.
        spirv: Option<PathBuf>,
        entry: Option<String>,
        /// The file's entry points share one module, compiled with a `lib_` profile.
        library: Option<bool>,
        defines: Map<String>,
        flags: Vec<String>,
        /// By name or by id.
        specialization: Map<Value>,
        subgroup_size: Option<u32>,
    }
}

impl Spec {
    /// The case as each of its passes sees it.
    pub fn each_pass(&self) -> Vec<Spec> {
        let common = Spec {
            passes: Vec::new(),
            ..self.clone()
        };
        let with = |layer| {
            let mut pass = common.clone();
            pass.overlay(layer);
            pass
        };
        if self.passes.is_empty() {
            vec![common]
        } else {
            self.passes.iter().map(with).collect()
        }
    }

    /// One pass's shaders by name, each laid over `source`.
    pub fn each_shader(&self) -> impl Iterator<Item = (&str, ShaderSpec)> {
        self.shaders.iter().map(|(name, own)| {
            let mut shader = self.source.clone().unwrap_or_default();
            shader.overlay(own);
            shader.stage.get_or_insert_with(|| name.to_owned());
            (name, shader)
        })
    }

    /// The files that this layer names, apart from includes and from those of its passes and axes.
    pub fn paths_mut(&mut self) -> impl Iterator<Item = &mut PathBuf> {
        let shaders = self.source.iter_mut().chain(self.shaders.values_mut());
        let shaders =
            shaders.flat_map(|shader| [&mut shader.hlsl, &mut shader.glsl, &mut shader.spirv]);
        shaders
            .chain(self.images.values_mut().map(|image| &mut image.png))
            .flatten()
    }
}

impl ShaderSpec {
    pub fn stage(&self) -> Result<Stage, String> {
        let name = self.stage.as_deref().unwrap_or_default();
        Stage::from_name(name).ok_or_else(|| {
            let stages: Vec<_> = Stage::all().map(Stage::name).collect();
            format!(
                "`{name}` is not a stage: name the shader, or its `stage`, one of {}",
                stages.join(", ")
            )
        })
    }

    pub fn entry(&self) -> &str {
        self.entry.as_deref().unwrap_or("main")
    }
}
