//! HLSL's types, interned so that equal types have equal ids.

use super::hir::Attributes;
use crate::parse::ast::{Modifiers, Name};
use crate::scalar::Scalar;
use crate::vocabulary::{Heap, ObjectKind, Prim, Shape};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TypeId(u32);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct StructId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct EnumId(pub usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Type<'a> {
    Void,
    String,
    Numeric(Prim, Shape),
    /// `None` for `[]`.
    Array(TypeId, Option<u32>),
    Struct(StructId),
    Enum(EnumId),
    Object(Object),
    /// An element of a heap, whose value is its index. It converts to any resource.
    Descriptor(Heap),
    Spirv(SpirvType<'a>),
    /// `vk::integral_constant`, and `vk::Literal` around one.
    SpirvOperand {
        ty: TypeId,
        bits: u64,
        literal: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Object {
    pub kind: ObjectKind,
    /// `void` where it has none.
    pub element: TypeId,
    /// The order that the element's type states, for a matrix.
    pub row_major: Option<bool>,
    /// A patch's size or a ray query's flags.
    pub count: u32,
}

/// `vk::SpirvType`, `vk::SpirvOpaqueType` and `vk::ext_type`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct SpirvType<'a> {
    pub opcode: u32,
    pub size: u32,
    pub alignment: u32,
    pub operands: &'a [TypeId],
    /// For `vk::ext_type<n>`, the n of the `vk::ext_type_def` that gives its opcode and operands.
    pub definition: Option<u32>,
}

#[derive(Clone, Copy)]
pub struct Field<'a> {
    /// Empty for a base class and an unnamed bitfield.
    pub name: Name<'a>,
    pub ty: TypeId,
    pub is_base: bool,
    pub modifiers: Modifiers,
    pub row_major: bool,
    pub semantic: Option<Name<'a>>,
    pub attributes: &'a Attributes<'a>,
    pub bit_width: Option<u32>,
    /// From `vk::offset`, `packoffset` or `register(c0)`.
    pub offset: Option<u32>,
}

pub struct Struct<'a> {
    pub name: &'a str,
    pub fields: Vec<Field<'a>>,
    pub complete: bool,
    /// Whether the compiler made the struct, to hold the members of a `cbuffer` or a `tbuffer`.
    pub is_implicit: bool,
    pub summary: Summary,
}

/// What is asked of nested types so often that walking them each time would take exponential time.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    /// Scalars and objects, as an initialiser list counts them.
    pub leaves: u64,
    /// Objects that become variables of their own. An array of plain objects is one variable.
    pub separate_objects: u64,
    pub depth: u32,
    pub has_objects: bool,
    pub has_data: bool,
    pub has_unsized: bool,
    pub has_bitfields: bool,
}

pub struct Enum<'a> {
    pub name: &'a str,
    pub prim: Prim,
    pub scoped: bool,
    /// An enum with no stated type and no negative value computes as an `int` where it fits one,
    /// but is stored with no sign.
    pub has_unsigned_bitfields: bool,
}

pub struct Types<'a> {
    list: Vec<Type<'a>>,
    ids: FxHashMap<Type<'a>, TypeId>,
    pub structs: Vec<Struct<'a>>,
    pub enums: Vec<Enum<'a>>,
}

impl TypeId {
    pub const VOID: TypeId = TypeId(0);
    pub const BOOL: TypeId = TypeId(1);
    pub const INT: TypeId = TypeId(2);
    pub const UINT: TypeId = TypeId(3);
    pub const FLOAT: TypeId = TypeId(4);
}

impl Prim {
    pub fn machine(self) -> Scalar {
        match self {
            Prim::Bool => Scalar::Bool,
            Prim::Int16 => Scalar::I16,
            Prim::Uint16 => Scalar::U16,
            Prim::MinInt | Prim::Int => Scalar::I32,
            Prim::MinUint | Prim::Uint => Scalar::U32,
            Prim::LiteralInt | Prim::Int64 => Scalar::I64,
            Prim::Uint64 => Scalar::U64,
            Prim::Float16 => Scalar::F16,
            Prim::MinFloat | Prim::Half | Prim::Float => Scalar::F32,
            Prim::LiteralFloat | Prim::Double => Scalar::F64,
        }
    }

    pub fn is_literal(self) -> bool {
        matches!(self, Prim::LiteralInt | Prim::LiteralFloat)
    }

    pub fn name(self) -> &'static str {
        #[rustfmt::skip]
        const NAMES: [&str; 16] = [
            "bool", "int", "min16int", "min16uint", "int16_t", "uint16_t", "int", "uint",
            "int64_t", "uint64_t", "float", "min16float", "half", "float16_t", "float", "double",
        ];
        NAMES[self as usize]
    }
}

impl<'a> Types<'a> {
    pub fn new() -> Self {
        let mut types = Types {
            list: Vec::new(),
            ids: FxHashMap::default(),
            structs: Vec::new(),
            enums: Vec::new(),
        };
        types.intern(Type::Void);
        for prim in [Prim::Bool, Prim::Int, Prim::Uint, Prim::Float] {
            types.scalar(prim);
        }
        types
    }

    pub fn intern(&mut self, ty: Type<'a>) -> TypeId {
        *self.ids.entry(ty).or_insert_with(|| {
            self.list.push(ty);
            TypeId(self.list.len() as u32 - 1)
        })
    }

    pub fn get(&self, id: TypeId) -> Type<'a> {
        self.list[id.0 as usize]
    }

    pub fn shaped(&mut self, prim: Prim, shape: Shape) -> TypeId {
        self.intern(Type::Numeric(prim, shape))
    }

    pub fn scalar(&mut self, prim: Prim) -> TypeId {
        self.shaped(prim, Shape::Scalar)
    }

    /// A scalar where `width` is 1.
    pub fn vector(&mut self, prim: Prim, width: u8) -> TypeId {
        self.shaped(
            prim,
            if width == 1 {
                Shape::Scalar
            } else {
                Shape::Vector(width)
            },
        )
    }

    /// An enum counts as its underlying scalar.
    pub fn numeric(&self, id: TypeId) -> Option<(Prim, Shape)> {
        match self.get(id) {
            Type::Numeric(prim, shape) => Some((prim, shape)),
            Type::Enum(index) => Some((self.enums[index.0].prim, Shape::Scalar)),
            _ => None,
        }
    }

    pub fn machine(&self, id: TypeId) -> Option<Scalar> {
        self.numeric(id).map(|(prim, _)| prim.machine())
    }

    pub fn object(&self, id: TypeId) -> Option<Object> {
        if let Type::Object(object) = self.get(id) {
            Some(object)
        } else {
            None
        }
    }

    /// Empty for what is not a struct.
    pub fn fields(&self, id: TypeId) -> &[Field<'a>] {
        if let Type::Struct(id) = self.get(id) {
            &self.structs[id.0].fields
        } else {
            &[]
        }
    }

    /// The type that is left when all array dimensions are taken off.
    pub fn innermost(&self, id: TypeId) -> TypeId {
        if let Type::Array(element, _) = self.get(id) {
            self.innermost(element)
        } else {
            id
        }
    }

    pub fn summary(&self, id: TypeId) -> Summary {
        let data = |leaves| Summary {
            leaves,
            has_data: true,
            ..Summary::default()
        };
        match self.get(id) {
            Type::Void | Type::String | Type::SpirvOperand { .. } => Summary::default(),
            Type::Descriptor(_) => Summary {
                leaves: 1,
                separate_objects: 1,
                has_objects: true,
                ..Summary::default()
            },
            Type::Numeric(_, shape) => data(shape.count().into()),
            Type::Enum(_) | Type::Spirv(_) => data(1),
            Type::Object(_) => Summary {
                leaves: 1,
                separate_objects: 1,
                has_objects: true,
                ..Summary::default()
            },
            Type::Struct(id) => self.structs[id.0].summary,
            Type::Array(element, length) => {
                let inner = self.summary(element);
                let leaves = inner.leaves.saturating_mul(length.unwrap_or(1).into());
                let has_unsized = inner.has_unsized || length.is_none();
                let copies = match self.get(self.innermost(element)) {
                    Type::Struct(_) => length.unwrap_or(1),
                    _ => 1,
                };
                Summary {
                    leaves,
                    separate_objects: inner.separate_objects.saturating_mul(copies.into()),
                    depth: inner.depth + 1,
                    has_unsized,
                    ..inner
                }
            }
        }
    }

    /// Appends the scalar and object types that make up `id`, in the order of an initialiser list.
    pub fn leaves(&mut self, id: TypeId, leaves: &mut Vec<TypeId>) {
        match self.get(id) {
            _ if self.summary(id).leaves == 0 => {}
            Type::Numeric(prim, shape) => leaves.extend(std::iter::repeat_n(
                self.scalar(prim),
                shape.count() as usize,
            )),
            Type::Array(element, length) => {
                (0..length.unwrap_or(1)).for_each(|_| self.leaves(element, leaves))
            }
            Type::Struct(_) => (0..self.fields(id).len())
                .for_each(|field| self.leaves(self.fields(id)[field].ty, leaves)),
            _ => leaves.push(id),
        }
    }

    /// The fields that lead from a struct to one of its base classes.
    pub fn path_to_base(&self, derived: TypeId, base: TypeId) -> Option<Vec<usize>> {
        if derived == base {
            return Some(Vec::new());
        }
        let mut bases = self
            .fields(derived)
            .iter()
            .enumerate()
            .take_while(|(_, field)| field.is_base);
        bases.find_map(|(index, field)| {
            Some([vec![index], self.path_to_base(field.ty, base)?].concat())
        })
    }

    pub fn name(&self, id: TypeId) -> String {
        match self.get(id) {
            Type::Void => "void".into(),
            Type::String => "string".into(),
            Type::Descriptor(heap) => format!("{}[…]", heap.name()),
            Type::Numeric(prim, Shape::Scalar) => prim.name().into(),
            Type::Numeric(prim, Shape::Vector(width)) => format!("{}{width}", prim.name()),
            Type::Numeric(prim, Shape::Matrix(rows, columns)) => {
                format!("{}{rows}x{columns}", prim.name())
            }
            Type::Array(element, length) => {
                let mut name = self.name(element);
                let after_base = self.name(self.innermost(element)).len();
                name.insert_str(
                    after_base,
                    &length.map_or("[]".into(), |length| format!("[{length}]")),
                );
                name
            }
            Type::Struct(id) => self.structs[id.0].name.into(),
            Type::Enum(index) => self.enums[index.0].name.into(),
            Type::Object(object) if object.element == TypeId::VOID => object.kind.name(),
            Type::Object(object) => {
                format!("{}<{}>", object.kind.name(), self.name(object.element))
            }
            Type::Spirv(SpirvType {
                definition: Some(number),
                ..
            }) => format!("vk::ext_type<{number}>"),
            Type::Spirv(spirv) => format!("vk::SpirvType<{}>", spirv.opcode),
            Type::SpirvOperand { .. } => "vk::integral_constant".into(),
        }
    }
}
