//! A script of either dialect, with its names resolved to indices.

use super::checks::Check;
use super::needs::Needs;
use super::state::State;
use super::types::{Element, Number, Padding, Type};
use crate::compile::Target;
use crate::model::plan::{AccelerationStructure, Descriptor, Format, ImageKind, Sampler, Topology};
use crate::model::source::Code;
use hlslc::builtins::Stage;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// The width and the height of a framebuffer that is given no size.
const DEFAULT_FRAMEBUFFER_SIZE: u32 = 250;

#[derive(Default)]
pub(super) struct Script {
    pub needs: Needs,
    pub virtual_files: Vec<(PathBuf, String)>,
    pub shaders: Vec<Shader>,
    pub buffers: Vec<Buffer>,
    pub samplers: Vec<Sampler>,
    pub scenes: Vec<AccelerationStructure>,
    pub pipelines: Vec<Pipeline>,
    pub steps: Vec<Step>,
    /// The files on disk that the script names.
    pub files: Vec<PathBuf>,
}

pub(super) struct Shader {
    pub path: PathBuf,
    /// A module with several stages has none of its own.
    pub stage: Option<Stage>,
    pub code: Code,
    pub target: Option<Target>,
}

/// Bytes with a type. A pipeline may use them as a buffer or as an image.
pub(super) struct Buffer {
    pub name: String,
    pub declared: Type,
    pub padding: Padding,
    /// Of elements.
    pub count: usize,
    pub contents: Contents,
    pub kind: ImageKind,
    pub extent: [u32; 3],
    pub mip_levels: u32,
    pub samples: u32,
}

/// What a buffer holds at first. It is kept in this short form until the case runs.
#[derive(PartialEq)]
pub(super) enum Contents {
    Unwritten,
    Numbers(Vec<Number>),
    Fill(Number),
    Series { start: Number, step: Number },
    BinaryFile(PathBuf),
    PngFile(PathBuf),
}

impl Buffer {
    pub fn new(name: impl Into<String>, declared: Type) -> Buffer {
        Buffer {
            name: name.into(),
            declared,
            padding: Padding::Std430,
            count: 0,
            contents: Contents::Unwritten,
            kind: ImageKind::D2,
            extent: [1; 3],
            mip_levels: 1,
            samples: 1,
        }
    }

    pub fn element(&self) -> Element {
        self.declared.element(self.padding)
    }

    /// Gives the buffer an element for each texel of `extent`.
    pub fn set_extent(&mut self, extent: [u32; 3]) {
        self.extent = extent;
        self.count = extent
            .into_iter()
            .fold(1, |count: usize, side| count.saturating_mul(side as usize));
    }

    pub fn set_numbers(&mut self, numbers: Vec<Number>) -> Result<(), String> {
        let element = self.element();
        check_numbers(&element, &numbers)?;
        self.count = element.count_for(numbers.len());
        self.contents = Contents::Numbers(numbers);
        Ok(())
    }

    /// Marks the buffer as one that holds texels, and returns their format.
    pub fn use_for_texels(&mut self) -> Result<Format, String> {
        self.padding = Padding::None;
        let no_format = || format!("the type of `{}` is no format of texels", self.name);
        self.declared.format().ok_or_else(no_format)
    }
}

/// Refuses a fraction in the place of an integer.
pub(super) fn check_numbers(element: &Element, numbers: &[Number]) -> Result<(), String> {
    match element
        .run()
        .zip(numbers)
        .find(|(field, number)| !number.suits(field.scalar))
    {
        Some((_, number)) => Err(format!("{number} is not an integer, as the type requires")),
        None => Ok(()),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub(super) enum PipelineKind {
    Compute,
    Graphics,
    RayTracing,
}

impl PipelineKind {
    pub fn of(stage: Stage) -> PipelineKind {
        match stage {
            Stage::Compute => PipelineKind::Compute,
            _ if stage.is_ray_tracing() => PipelineKind::RayTracing,
            _ => PipelineKind::Graphics,
        }
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Pipeline {
    pub kind: PipelineKind,
    pub shaders: Vec<Attached>,
    /// By set and binding. The indices in them are the script's, and a buffer's stands for an
    /// image too.
    pub bindings: BTreeMap<(u32, u32), Vec<Descriptor>>,
    pub push_constants: PushConstants,
    pub framebuffer_size: [u32; 2],
    /// By location.
    pub colors: BTreeMap<u32, ColorAttachment>,
    pub depth_stencil: Option<usize>,
    /// For the multisampled colour attachments, in order.
    pub resolves: Vec<usize>,
    pub vertex_data: Vec<VertexData>,
    pub index_data: Option<usize>,
    pub state: State,
    pub rays: Rays,
}

impl Pipeline {
    pub fn new(kind: PipelineKind) -> Pipeline {
        Pipeline {
            kind,
            shaders: Vec::new(),
            bindings: BTreeMap::new(),
            push_constants: PushConstants::Bytes(Vec::new()),
            framebuffer_size: [DEFAULT_FRAMEBUFFER_SIZE; 2],
            colors: BTreeMap::new(),
            depth_stencil: None,
            resolves: Vec::new(),
            vertex_data: Vec::new(),
            index_data: None,
            state: State::default(),
            rays: Rays::default(),
        }
    }

    /// Each attachment's buffer, with the size that the framebuffer gives its first mip level.
    pub fn attachment_extents(&self) -> Vec<(usize, [u32; 3])> {
        let colors = self
            .colors
            .values()
            .map(|color| (color.buffer, color.level));
        let others = self
            .depth_stencil
            .iter()
            .chain(&self.resolves)
            .map(|&buffer| (buffer, 0));
        let extent = |level: u32| {
            let [width, height] = self
                .framebuffer_size
                .map(|side| side.saturating_mul(1 << level));
            [width, height, 1]
        };
        colors
            .chain(others)
            .map(|(buffer, level)| (buffer, extent(level)))
            .collect()
    }
}

#[derive(Clone, PartialEq)]
pub(super) struct Attached {
    pub shader: usize,
    pub stage: Stage,
    pub entry: String,
    /// Each constant's bits, by its id.
    pub specialization: BTreeMap<u32, u32>,
    pub optimisations: Vec<String>,
    pub subgroup_size: Option<SubgroupSize>,
    pub full_subgroups: bool,
    pub varying_subgroup_size: bool,
}

impl Attached {
    pub fn new(shader: usize, stage: Stage) -> Attached {
        Attached {
            shader,
            stage,
            entry: "main".into(),
            specialization: BTreeMap::new(),
            optimisations: Vec::new(),
            subgroup_size: None,
            full_subgroups: false,
            varying_subgroup_size: false,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum SubgroupSize {
    Exactly(u32),
    Smallest,
    Largest,
}

#[derive(Clone, PartialEq)]
pub(super) enum PushConstants {
    Bytes(Vec<u8>),
    /// What this buffer holds when the pipeline runs.
    Buffer(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct ColorAttachment {
    pub buffer: usize,
    /// Less than 32.
    pub level: u32,
}

#[derive(Clone, PartialEq)]
pub(super) struct VertexData {
    pub buffer: usize,
    pub location: u32,
    pub per_instance: bool,
    pub format: Format,
    pub offset: u32,
    /// By default, the size of the buffer's elements.
    pub stride: Option<u32>,
}

#[derive(Clone, Default, PartialEq)]
pub(super) struct Rays {
    /// Each group's name, with its shaders as places in [`Pipeline::shaders`].
    pub groups: Vec<(String, Vec<usize>)>,
    pub tables: BTreeMap<String, Vec<GroupPlace>>,
    /// The pipelines that this one links.
    pub libraries: Vec<usize>,
    pub is_library: bool,
    pub max_payload_bytes: u32,
    pub max_attribute_bytes: u32,
    pub max_recursion: Option<u32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct GroupPlace {
    /// The library that has the group, or `None` for the pipeline itself.
    pub pipeline: Option<usize>,
    pub group: usize,
}

pub(super) struct Step {
    pub line: usize,
    pub action: Action,
}

pub(super) enum Action {
    SetClearColor {
        pipeline: usize,
        color: [f32; 4],
    },
    SetClearDepth {
        pipeline: usize,
        depth: f32,
    },
    SetClearStencil {
        pipeline: usize,
        stencil: u8,
    },
    Clear {
        pipeline: usize,
    },
    Copy {
        from: usize,
        to: usize,
    },
    /// The buffer grows if the bytes reach past its end.
    Write {
        buffer: usize,
        offset: usize,
        bytes: Vec<u8>,
    },
    Run {
        pipeline: usize,
        work: Work,
    },
    Check(Check),
    Repeat {
        count: u32,
        steps: Vec<Step>,
    },
}

pub(super) enum Work {
    Dispatch([u32; 3]),
    Draw(Drawing),
    /// The tables are for ray generation, misses, hits and callable shaders.
    Trace {
        tables: [Vec<GroupPlace>; 4],
        size: [u32; 3],
    },
}

pub(super) enum Drawing {
    /// The area is x, y, width and height in normalised device coordinates.
    Rectangle {
        area: [f32; 4],
        topology: Topology,
    },
    Grid {
        area: [f32; 4],
        cells: [u32; 2],
    },
    Array {
        topology: Topology,
        is_indexed: bool,
        /// With indices, this is added to each of them.
        first: u32,
        count: u32,
        first_instance: u32,
        instances: u32,
    },
}

/// An area in pixels as one in normalised device coordinates.
pub(super) fn normalised([x, y, width, height]: [f32; 4], framebuffer: [u32; 2]) -> [f32; 4] {
    let [across, down] = framebuffer.map(|side| side as f32);
    [
        x / across * 2.0 - 1.0,
        y / down * 2.0 - 1.0,
        width / across * 2.0,
        height / down * 2.0,
    ]
}
