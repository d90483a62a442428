//! The one table of Vulkan's builtins. The checker, both back ends, `shaderproof check`, `coverage`
//! and the docs read it.

mod needs;
mod table;

pub use table::TABLE;

use needs::{ChangedBy, Needs};
use rspirv::spirv::{BuiltIn, Capability, ExecutionMode, ExecutionModel};

/// A shader stage, by its HLSL name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Stage {
    Vertex,
    Hull,
    Domain,
    Geometry,
    Pixel,
    Compute,
    Amplification,
    Mesh,
    RayGeneration,
    Intersection,
    AnyHit,
    ClosestHit,
    Miss,
    Callable,
}

const STAGES: [(Stage, &str, ExecutionModel); 14] = [
    (Stage::Vertex, "vertex", ExecutionModel::Vertex),
    (Stage::Hull, "hull", ExecutionModel::TessellationControl),
    (
        Stage::Domain,
        "domain",
        ExecutionModel::TessellationEvaluation,
    ),
    (Stage::Geometry, "geometry", ExecutionModel::Geometry),
    (Stage::Pixel, "pixel", ExecutionModel::Fragment),
    (Stage::Compute, "compute", ExecutionModel::GLCompute),
    (
        Stage::Amplification,
        "amplification",
        ExecutionModel::TaskEXT,
    ),
    (Stage::Mesh, "mesh", ExecutionModel::MeshEXT),
    (
        Stage::RayGeneration,
        "raygen",
        ExecutionModel::RayGenerationKHR,
    ),
    (
        Stage::Intersection,
        "intersection",
        ExecutionModel::IntersectionKHR,
    ),
    (Stage::AnyHit, "anyhit", ExecutionModel::AnyHitKHR),
    (
        Stage::ClosestHit,
        "closesthit",
        ExecutionModel::ClosestHitKHR,
    ),
    (Stage::Miss, "miss", ExecutionModel::MissKHR),
    (Stage::Callable, "callable", ExecutionModel::CallableKHR),
];

impl Stage {
    pub fn all() -> impl Iterator<Item = Stage> {
        STAGES.iter().map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        STAGES[self as usize].1
    }

    pub fn from_name(name: &str) -> Option<Stage> {
        Stage::all().find(|stage| stage.name() == name)
    }

    /// What its target profiles begin with, as `ps` in `ps_6_0`. The ray stages are compiled as
    /// `lib`.
    pub fn profile(self) -> &'static str {
        match self {
            Stage::Vertex => "vs",
            Stage::Hull => "hs",
            Stage::Domain => "ds",
            Stage::Geometry => "gs",
            Stage::Pixel => "ps",
            Stage::Compute => "cs",
            Stage::Amplification => "as",
            Stage::Mesh => "ms",
            _ => "lib",
        }
    }

    pub fn execution_model(self) -> ExecutionModel {
        STAGES[self as usize].2
    }

    pub fn from_execution_model(model: ExecutionModel) -> Option<Stage> {
        Stage::all().find(|stage| stage.execution_model() == model)
    }

    pub fn is_ray_tracing(self) -> bool {
        self >= Stage::RayGeneration
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Direction {
    In,
    Out,
}

/// A builtin's component type. Integers and floats have 32 bits, and Vulkan accepts either
/// signedness.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Component {
    Bool,
    Int,
    Uint,
    Float,
}

/// A builtin's type for one vertex or primitive: see [`Builtin::is_arrayed`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    pub component: Component,
    /// 1 for a scalar.
    pub width: u8,
    /// SPIR-V's count of columns, each `width` wide; 1 unless it is a matrix.
    pub columns: u8,
    pub array: Array,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Array {
    No,
    Of(u32),
    AnyLength,
}

/// How many values of a builtin there are in the stages that handle several vertices at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rate {
    Invocation,
    /// An array over the vertices in hull, domain and geometry inputs, and in hull and mesh
    /// outputs.
    Vertex,
    /// An array over the primitives, decorated `PerPrimitiveEXT`, in mesh outputs.
    Primitive,
    /// Decorated `Patch`.
    Patch,
}

/// What a module must declare to use a builtin in one stage.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Requirements {
    pub capabilities: Vec<Capability>,
    pub extensions: Vec<&'static str>,
    /// The lowest SPIR-V 1.x that has the builtin.
    pub spirv_minor: u8,
}

#[derive(Debug)]
pub struct Builtin {
    /// SPIR-V's name.
    pub name: &'static str,
    pub number: u32,
    pub shape: Shape,
    pub rate: Rate,
    pub inputs: &'static [Stage],
    pub outputs: &'static [Stage],
    semantic: Option<&'static str>,
    /// The execution mode of an entry point that writes it.
    pub mode: Option<ExecutionMode>,
    /// Whether only one vendor's extension has it.
    pub vendor: bool,
    needs: Needs,
    changed_by: ChangedBy,
}

impl Builtin {
    pub fn by_number(number: u32) -> Option<&'static Builtin> {
        TABLE.iter().find(|builtin| builtin.number == number)
    }

    pub fn by_name(name: &str) -> Option<&'static Builtin> {
        TABLE.iter().find(|builtin| builtin.name == name)
    }

    /// The builtin as a value to match on; `None` if rspirv does not know its number.
    pub(crate) fn enumerant(&self) -> Option<BuiltIn> {
        BuiltIn::from_u32(self.number)
    }

    pub(crate) fn is(&self, builtin: BuiltIn) -> bool {
        self.number == builtin as u32
    }

    pub fn stages(&self, direction: Direction) -> &'static [Stage] {
        match direction {
            Direction::In => self.inputs,
            Direction::Out => self.outputs,
        }
    }

    pub fn allows(&self, stage: Stage, direction: Direction) -> bool {
        self.stages(direction).contains(&stage)
    }

    /// The `SV_` semantic that names it in `stage`, without an index.
    pub fn semantic(&self, stage: Stage) -> Option<&'static str> {
        if stage.is_ray_tracing() {
            None
        } else if stage == Stage::Geometry && self.is(BuiltIn::InvocationId) {
            Some("SV_GSInstanceID")
        } else {
            self.semantic
        }
    }

    /// Whether the variable is an array of [`Builtin::shape`], over vertices or primitives.
    pub fn is_arrayed(&self, stage: Stage, direction: Direction) -> bool {
        matches!(
            (self.rate, stage, direction),
            (Rate::Vertex, Stage::Hull, _)
                | (Rate::Vertex, Stage::Domain | Stage::Geometry, Direction::In)
                | (Rate::Vertex | Rate::Primitive, Stage::Mesh, Direction::Out)
        )
    }

    /// What a SPIR-V 1.`spirv_minor` module declares for it, beyond what the stage itself needs.
    pub fn requirements(&self, stage: Stage, spirv_minor: u8) -> Requirements {
        self.needs.requirements(stage, spirv_minor)
    }

    /// Whether the value can change while an invocation of `stage` runs. `demotes` says that the
    /// module uses `OpDemoteToHelperInvocation`.
    pub fn is_volatile(&self, stage: Stage, demotes: bool) -> bool {
        self.changed_by.can_happen(stage, demotes)
    }
}

impl std::fmt::Display for Shape {
    /// Writes the type as HLSL spells it.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self.component {
            Component::Bool => "bool",
            Component::Int => "int",
            Component::Uint => "uint",
            Component::Float => "float",
        })?;
        match (self.columns, self.width) {
            (1, 1) => {}
            (1, width) => write!(f, "{width}")?,
            (columns, width) => write!(f, "{columns}x{width}")?,
        }
        match self.array {
            Array::No => Ok(()),
            Array::Of(length) => write!(f, "[{length}]"),
            Array::AnyLength => f.write_str("[N]"),
        }
    }
}
