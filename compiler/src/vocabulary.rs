//! Words that several phases share: chiefly the names of HLSL's built-in types, which the parser
//! must tell from other names and the checker gives meaning to.

/// A scalar type as the source names it. Several can share one machine type. They are in order of
/// rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Prim {
    Bool,
    /// An integer literal without a suffix, which takes its type from its use.
    LiteralInt,
    MinInt,
    MinUint,
    Int16,
    Uint16,
    Int,
    Uint,
    Int64,
    Uint64,
    LiteralFloat,
    MinFloat,
    /// `half` without `-enable-16bit-types`, which is 32 bits wide.
    Half,
    Float16,
    Float,
    Double,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    Scalar,
    Vector(u8),
    /// Rows, then columns.
    Matrix(u8, u8),
}

impl Shape {
    pub fn count(self) -> u32 {
        match self {
            Shape::Scalar => 1,
            Shape::Vector(width) => width.into(),
            Shape::Matrix(rows, columns) => u32::from(rows * columns),
        }
    }
}

fn prim(name: &str) -> Option<Prim> {
    Some(match name {
        "float" | "float32_t" => Prim::Float,
        "uint" | "uint32_t" | "dword" | "uint8_t4_packed" | "int8_t4_packed" => Prim::Uint,
        "int" | "int32_t" => Prim::Int,
        "bool" => Prim::Bool,
        "half" => Prim::Half,
        "double" | "float64_t" => Prim::Double,
        "float16_t" => Prim::Float16,
        "int16_t" => Prim::Int16,
        "uint16_t" => Prim::Uint16,
        "int64_t" => Prim::Int64,
        "uint64_t" => Prim::Uint64,
        "min16float" | "min10float" => Prim::MinFloat,
        "min16int" | "min12int" => Prim::MinInt,
        "min16uint" => Prim::MinUint,
        _ => return None,
    })
}

/// Reads names such as `float`, `uint3` and `half4x2`.
pub fn numeric_type(name: &str) -> Option<(Prim, Shape)> {
    let (suffix, shape) = match *name.as_bytes() {
        [.., rows @ b'1'..=b'4', b'x', columns @ b'1'..=b'4'] => {
            (3, Shape::Matrix(rows - b'0', columns - b'0'))
        }
        [.., width @ b'1'..=b'4'] => (1, Shape::Vector(width - b'0')),
        _ => (0, Shape::Scalar),
    };
    Some((prim(&name[..name.len() - suffix])?, shape))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Dimension {
    D1,
    D2,
    D3,
    Cube,
    Buffer,
    Subpass,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Access {
    Read,
    Write,
    /// A rasteriser-ordered view.
    Ordered,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Texture {
    pub dimension: Dimension,
    pub arrayed: bool,
    pub multisampled: bool,
    pub access: Access,
    /// `vk::SampledTexture*`, which holds its sampler.
    pub combined: bool,
}

impl Texture {
    /// How many numbers locate a point in one layer.
    pub fn axes(self) -> u8 {
        match self.dimension {
            Dimension::D1 | Dimension::Buffer => 1,
            Dimension::D2 | Dimension::Subpass => 2,
            Dimension::D3 | Dimension::Cube => 3,
        }
    }

    /// How many numbers locate a point, with its layer.
    pub fn coordinates(self) -> u8 {
        self.axes() + u8::from(self.arrayed)
    }

    /// How many numbers give its size, with the count of layers.
    pub fn extents(self) -> u8 {
        self.coordinates() - u8::from(self.dimension == Dimension::Cube)
    }

    pub fn has_mips(self) -> bool {
        self.access == Access::Read
            && !self.multisampled
            && !matches!(self.dimension, Dimension::Buffer | Dimension::Subpass)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ObjectKind {
    Texture(Texture),
    Sampler {
        comparison: bool,
    },
    Structured(Access),
    Append,
    Consume,
    Bytes(Access),
    ConstantBuffer,
    TextureBuffer,
    AccelerationStructure,
    RayQuery,
    InputPatch,
    OutputPatch,
    /// A geometry stream, with the number of vertices in a primitive.
    Stream(u8),
}

const ACCESS_PREFIXES: [(&str, Access); 3] = [
    ("RW", Access::Write),
    ("RasterizerOrdered", Access::Ordered),
    ("", Access::Read),
];

const DIMENSIONS: [(&str, Dimension); 6] = [
    ("Texture1D", Dimension::D1),
    ("Texture2D", Dimension::D2),
    ("Texture3D", Dimension::D3),
    ("TextureCube", Dimension::Cube),
    ("Buffer", Dimension::Buffer),
    ("SubpassInput", Dimension::Subpass),
];

const PLAIN_OBJECTS: [(&str, ObjectKind); 14] = [
    ("SamplerState", ObjectKind::Sampler { comparison: false }),
    (
        "SamplerComparisonState",
        ObjectKind::Sampler { comparison: true },
    ),
    ("sampler", ObjectKind::Sampler { comparison: false }),
    ("AppendStructuredBuffer", ObjectKind::Append),
    ("ConsumeStructuredBuffer", ObjectKind::Consume),
    ("ConstantBuffer", ObjectKind::ConstantBuffer),
    ("TextureBuffer", ObjectKind::TextureBuffer),
    (
        "RaytracingAccelerationStructure",
        ObjectKind::AccelerationStructure,
    ),
    ("RayQuery", ObjectKind::RayQuery),
    ("InputPatch", ObjectKind::InputPatch),
    ("OutputPatch", ObjectKind::OutputPatch),
    ("PointStream", ObjectKind::Stream(1)),
    ("LineStream", ObjectKind::Stream(2)),
    ("TriangleStream", ObjectKind::Stream(3)),
];

impl ObjectKind {
    pub fn from_name(name: &str) -> Option<ObjectKind> {
        if let Some((_, kind)) = PLAIN_OBJECTS.iter().find(|(plain, _)| *plain == name) {
            return Some(*kind);
        }
        let (rest, access) = ACCESS_PREFIXES
            .iter()
            .find_map(|(text, access)| Some((name.strip_prefix(text)?, *access)))?;
        match rest {
            "StructuredBuffer" => return Some(ObjectKind::Structured(access)),
            "ByteAddressBuffer" => return Some(ObjectKind::Bytes(access)),
            _ => {}
        }
        let (rest, combined) = rest
            .strip_prefix("Sampled")
            .map_or((rest, false), |rest| (rest, true));
        let (rest, dimension) = match rest.strip_prefix("TextureCUBE") {
            Some(rest) if combined => (rest, Dimension::Cube),
            _ => DIMENSIONS
                .iter()
                .find_map(|(text, kind)| Some((rest.strip_prefix(text)?, *kind)))?,
        };
        let (multisampled, arrayed) = match (rest, dimension) {
            ("", _) => (false, false),
            ("Array", Dimension::D1 | Dimension::D2 | Dimension::Cube) => (false, true),
            ("MS", Dimension::D2 | Dimension::Subpass) => (true, false),
            ("MSArray", Dimension::D2) => (true, true),
            _ => return None,
        };
        let writable = !combined
            && !multisampled
            && !matches!(dimension, Dimension::Cube | Dimension::Subpass);
        let combinable = !matches!(dimension, Dimension::Buffer | Dimension::Subpass);
        ((access == Access::Read || writable) && (!combined || combinable)).then_some(
            ObjectKind::Texture(Texture {
                dimension,
                arrayed,
                multisampled,
                access,
                combined,
            }),
        )
    }

    pub fn name(self) -> String {
        let prefix = |access| {
            ACCESS_PREFIXES
                .iter()
                .find(|row| row.1 == access)
                .map_or("", |row| row.0)
        };
        match self {
            ObjectKind::Structured(access) => format!("{}StructuredBuffer", prefix(access)),
            ObjectKind::Bytes(access) => format!("{}ByteAddressBuffer", prefix(access)),
            ObjectKind::Texture(texture) => [
                prefix(texture.access),
                if texture.combined { "Sampled" } else { "" },
                match (texture.dimension, texture.combined) {
                    (Dimension::Cube, true) => "TextureCUBE",
                    (dimension, _) => DIMENSIONS[dimension as usize].0,
                },
                if texture.multisampled { "MS" } else { "" },
                if texture.arrayed { "Array" } else { "" },
            ]
            .concat(),
            _ => PLAIN_OBJECTS
                .iter()
                .find(|row| row.1 == self)
                .map_or("", |row| row.0)
                .to_owned(),
        }
    }

    pub fn access(self) -> Access {
        match self {
            ObjectKind::Texture(Texture { access, .. })
            | ObjectKind::Structured(access)
            | ObjectKind::Bytes(access) => access,
            ObjectKind::Append | ObjectKind::Consume => Access::Write,
            _ => Access::Read,
        }
    }

    /// Whether a descriptor stands behind it.
    pub fn is_resource(self) -> bool {
        !matches!(
            self,
            ObjectKind::RayQuery
                | ObjectKind::InputPatch
                | ObjectKind::OutputPatch
                | ObjectKind::Stream(_)
        )
    }

    pub fn has_counter(self) -> bool {
        matches!(
            self,
            ObjectKind::Structured(Access::Write | Access::Ordered)
                | ObjectKind::Append
                | ObjectKind::Consume
        )
    }
}

pub fn is_type(name: &str) -> bool {
    numeric_type(name).is_some()
        || is_type_template(name)
        || matches!(
            name,
            "void"
                | "string"
                | "auto"
                | "sampler"
                | "RAY_FLAG"
                | "COMMITTED_STATUS"
                | "CANDIDATE_TYPE"
                | "RayDesc"
                | "BuiltInTriangleIntersectionAttributes"
        )
}

pub fn is_type_template(name: &str) -> bool {
    match name {
        "vector" | "matrix" | "SpirvType" | "SpirvOpaqueType" | "integral_constant" | "Literal"
        | "BufferPointer" | "ext_type" | "ext_result_id" => true,
        _ if name.starts_with("FeedbackTexture") => true,
        _ => name.starts_with(char::is_uppercase) && ObjectKind::from_name(name).is_some(),
    }
}

/// Intrinsics that take their type between angle brackets.
pub fn is_function_template(name: &str) -> bool {
    matches!(
        name,
        "Load"
            | "Store"
            | "RawBufferLoad"
            | "RawBufferStore"
            | "static_pointer_cast"
            | "reinterpret_pointer_cast"
    )
}

/// A descriptor heap of shader model 6.6.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Heap {
    Resources,
    Samplers,
}

impl Heap {
    pub fn name(self) -> &'static str {
        match self {
            Heap::Resources => "ResourceDescriptorHeap",
            Heap::Samplers => "SamplerDescriptorHeap",
        }
    }

    pub fn from_name(name: &str) -> Option<Heap> {
        [Heap::Resources, Heap::Samplers]
            .into_iter()
            .find(|heap| heap.name() == name)
    }
}

/// What an attribute asks of a loop or a branch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Hint {
    #[default]
    None,
    /// `[unroll]` or `[flatten]`
    Straighten,
    /// `[loop]` or `[branch]`
    Keep,
}

/// The kind of a Direct3D register, which HLSL writes as a letter: the `t` of `register(t0)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegisterClass {
    ConstantBuffer,
    /// A read-only texture or buffer.
    ShaderResource,
    Sampler,
    /// A writable texture or buffer.
    UnorderedAccess,
    /// Sixteen bytes of `$Globals`.
    Constant,
    /// An integer constant of Direct3D 9.
    Integer,
}

impl RegisterClass {
    /// The class that a lower-case letter stands for.
    pub fn from_letter(letter: char) -> Option<RegisterClass> {
        Some(match letter {
            'b' => RegisterClass::ConstantBuffer,
            't' => RegisterClass::ShaderResource,
            's' => RegisterClass::Sampler,
            'u' => RegisterClass::UnorderedAccess,
            'c' => RegisterClass::Constant,
            'i' => RegisterClass::Integer,
            _ => return None,
        })
    }

    /// Whether registers of this class hold resources, which have bindings.
    pub fn holds_resources(self) -> bool {
        !matches!(self, RegisterClass::Constant | RegisterClass::Integer)
    }
}
