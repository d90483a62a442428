//! Where the numbers of a SPIR-V type lie in memory.

use super::casts::{Casts, is_address};
use super::constants::Constants;
use crate::spirv::{Annotated, Id, Index, PointerType, Type};
use rspirv::spirv::Decoration;
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Number {
    Uint,
    Sint,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Scalar {
    pub number: Number,
    /// 8, 16, 32 or 64.
    pub bits: u8,
}

impl Scalar {
    pub fn bytes(self) -> usize {
        usize::from(self.bits / 8)
    }
}

/// Such as `uint32` or `float16`.
impl std::fmt::Display for Scalar {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let kind = match self.number {
            Number::Uint => "uint",
            Number::Sint => "int",
            Number::Float => "float",
        };
        write!(f, "{kind}{}", self.bits)
    }
}

/// A matrix is an array of vectors, indexed as the source indexes it. Offsets and strides are in
/// bytes, and are zero in types that have no explicit layout, such as those of stage variables.
#[derive(Clone, Debug, PartialEq)]
pub enum Layout {
    Scalar(Scalar),
    Vector {
        scalar: Scalar,
        count: usize,
        stride: usize,
    },
    /// A runtime array has no `count`.
    Array {
        element: Arc<Layout>,
        count: Option<usize>,
        stride: usize,
    },
    Struct(Vec<Member>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// `_0`, `_1`… where the module has no names.
    pub name: String,
    pub offset: usize,
    pub layout: Arc<Layout>,
    /// For a device address, or an array of them, its key in
    /// [`Reflection::pointees`](super::Reflection::pointees). A type may point to itself.
    pub pointer: Option<u32>,
}

/// What a device address points to.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointee {
    pub layout: Arc<Layout>,
    /// The distance to the next one, in an array of them.
    pub stride: usize,
    /// As [`Member::pointer`], where the pointee is itself an address.
    pub pointer: Option<u32>,
}

impl Layout {
    /// A tightly packed vector, or a scalar for a `count` of one.
    pub fn packed(scalar: Scalar, count: usize) -> Layout {
        match count {
            1 => Layout::Scalar(scalar),
            _ => Layout::Vector {
                scalar,
                count,
                stride: scalar.bytes(),
            },
        }
    }

    /// Where the last number ends. A runtime array counts as empty.
    pub fn size(&self) -> usize {
        let run = |count: usize, stride: usize, last: usize| match count {
            0 => 0,
            _ => (count - 1).saturating_mul(stride).saturating_add(last),
        };
        match self {
            Layout::Scalar(scalar) => scalar.bytes(),
            Layout::Vector {
                scalar,
                count,
                stride,
            } => run(*count, *stride, scalar.bytes()),
            Layout::Array {
                element,
                count,
                stride,
            } => run(count.unwrap_or(0), *stride, element.size()),
            Layout::Struct(members) => members
                .iter()
                .max_by_key(|member| member.offset)
                .map_or(0, |last| last.offset.saturating_add(last.layout.size())),
        }
    }

    pub(crate) fn ends_in_a_runtime_array(&self) -> bool {
        let Layout::Struct(members) = self else {
            return false;
        };
        members
            .last()
            .is_some_and(|last| matches!(*last.layout, Layout::Array { count: None, .. }))
    }

    /// The size of the widest number.
    fn alignment(&self) -> usize {
        match self {
            Layout::Scalar(scalar) | Layout::Vector { scalar, .. } => scalar.bytes(),
            Layout::Array { element, .. } => element.alignment(),
            Layout::Struct(members) => {
                let alignments = members.iter().map(|member| member.layout.alignment());
                alignments.max().unwrap_or(1)
            }
        }
    }

    /// The same numbers of a matrix, with the two indices exchanged.
    pub(crate) fn transposed(&self) -> Option<Layout> {
        let Layout::Array {
            element,
            count,
            stride,
        } = self
        else {
            return None;
        };
        let Layout::Vector {
            scalar,
            count: inner_count,
            stride: inner_stride,
        } = **element
        else {
            return None;
        };
        Some(Layout::Array {
            element: Arc::new(Layout::Vector {
                scalar,
                count: (*count)?,
                stride: *stride,
            }),
            count: Some(inner_count),
            stride: inner_stride,
        })
    }

    /// Whether this is a 64-bit integer, as a pointer is, or two 32-bit ones side by side.
    pub(crate) fn can_hold_an_address(&self) -> bool {
        match *self {
            Layout::Scalar(Scalar { number, bits: 64 })
            | Layout::Vector {
                scalar: Scalar { number, bits: 32 },
                count: 2,
                stride: 4,
            } => number != Number::Float,
            _ => false,
        }
    }

    /// The element and stride of a structured buffer: a block that holds one runtime array and
    /// nothing else.
    pub fn structured_element(&self) -> Option<(&Arc<Layout>, usize)> {
        let Layout::Struct(members) = self else {
            return None;
        };
        let [
            Member {
                offset: 0, layout, ..
            },
        ] = members.as_slice()
        else {
            return None;
        };
        match &**layout {
            Layout::Array {
                element,
                count: None,
                stride,
            } => Some((element, *stride)),
            _ => None,
        }
    }

    /// This matrix, or array of matrices, as a struct member's decorations lay it out.
    fn with_matrix_stride(&self, matrix_stride: usize, row_major: bool) -> Layout {
        let Layout::Array {
            element,
            count,
            stride,
        } = self
        else {
            return self.clone();
        };
        let (element, stride) = match **element {
            Layout::Vector { scalar, count, .. } if row_major => (
                Layout::Vector {
                    scalar,
                    count,
                    stride: matrix_stride,
                },
                scalar.bytes(),
            ),
            Layout::Vector { .. } => (Layout::clone(element), matrix_stride),
            _ => (
                element.with_matrix_stride(matrix_stride, row_major),
                *stride,
            ),
        };
        Layout::Array {
            element: Arc::new(element),
            count: *count,
            stride,
        }
    }
}

/// The starts of the names of the one-member structs that a compiler adds, and no source has. Slang
/// wraps arrays and matrices, and hlslc what a pointer points to.
const WRAPPERS: [&str; 3] = ["_Array_", SLANG_MATRIX, "type.BufferPointer."];
const SLANG_MATRIX: &str = "_MatrixStorage_";

/// The layouts of a module's data types. Opaque types have none.
pub(super) struct Layouts<'a> {
    index: &'a Index,
    constants: &'a Constants<'a>,
    casts: Casts,
    by_type: HashMap<Id, Arc<Layout>>,
    /// The [`Member::pointer`] of each type that is an address, or an array or a wrapper of one.
    pointers: HashMap<Id, Id>,
    /// The types of the addresses that some member holds.
    held: Vec<Id>,
}

impl<'a> Layouts<'a> {
    pub fn of(index: &'a Index, constants: &'a Constants) -> Layouts<'a> {
        let mut layouts = Layouts {
            index,
            constants,
            casts: Casts::of(index),
            by_type: HashMap::new(),
            pointers: HashMap::new(),
            held: Vec::new(),
        };
        for id in index.globals().filter_map(|global| global.result) {
            if is_address(index, id) {
                layouts.pointers.insert(id, id);
            }
        }
        // A composite comes after the data types in it, so one pass is enough.
        for global in index.globals() {
            if let Some(id) = global.result
                && let Some(layout) = layouts.lay_out(id, Type::declared_by(global))
            {
                layouts.by_type.insert(id, Arc::new(layout));
            }
        }
        layouts
    }

    pub fn get(&self, id: Id) -> Option<Arc<Layout>> {
        // In a buffer, a pointer is a device address. Its type may come after the struct that holds
        // it, by way of `OpTypeForwardPointer`.
        if let Type::Pointer(_) = self.index.type_by_id(id) {
            return scalar(Number::Uint, 64).map(Arc::new);
        }
        self.by_type.get(&id).cloned()
    }

    pub fn pointees(&self) -> BTreeMap<Id, Pointee> {
        let pointers = self.held.iter().chain(&self.casts.types);
        pointers
            .filter_map(|&id| Some((id, self.pointee(id)?)))
            .collect()
    }

    fn pointee(&self, pointer: Id) -> Option<Pointee> {
        let Type::Pointer(PointerType { pointee, .. }) = self.index.type_by_id(pointer) else {
            return None;
        };
        let layout = self.get(pointee)?;
        let stride = match self
            .index
            .decoration_value(pointer, Decoration::ArrayStride)
        {
            Some(stride) => stride as usize,
            None => layout.size().checked_next_multiple_of(layout.alignment())?,
        };
        Some(Pointee {
            layout,
            stride,
            pointer: self.pointers.get(&pointee).copied(),
        })
    }

    fn lay_out(&mut self, id: Id, declared: Type) -> Option<Layout> {
        match declared {
            Type::Bool => scalar(Number::Uint, 32),
            Type::Int {
                bits,
                is_signed: false,
            } => scalar(Number::Uint, bits),
            Type::Int {
                bits,
                is_signed: true,
            } => scalar(Number::Sint, bits),
            Type::Float { bits, .. } if bits >= 16 => scalar(Number::Float, bits),
            Type::Vector { component, count } => match *self.get(component)? {
                Layout::Scalar(scalar) => Some(Layout::packed(scalar, count as usize)),
                _ => None,
            },
            Type::Matrix { column, count } => self.array(id, column, Some(count)),
            Type::Array { element, length } => {
                self.array(id, element, Some(self.constants.get(length)?))
            }
            Type::RuntimeArray { element } => self.array(id, element, None),
            Type::Struct { members: types } => {
                let mut members = Vec::new();
                for (position, &member_type) in (0..).zip(types) {
                    members.push(self.member(id, position, member_type)?);
                }
                self.held
                    .extend(members.iter().flat_map(|member| member.pointer));
                self.unwrapped(id, &members)
                    .or(Some(Layout::Struct(members)))
            }
            _ => None,
        }
    }

    /// The layout of what the struct wraps, if it is one of the [`WRAPPERS`].
    fn unwrapped(&mut self, id: Id, members: &[Member]) -> Option<Layout> {
        let name = self.index.name(id)?;
        let [only @ Member { offset: 0, .. }] = members else {
            return None;
        };
        if !WRAPPERS.iter().any(|start| name.starts_with(start)) {
            return None;
        }
        self.pointers
            .extend(only.pointer.map(|pointer| (id, pointer)));
        if name.starts_with(SLANG_MATRIX) && name.contains("_ColMajor") {
            return only.layout.transposed();
        }
        Some(Layout::clone(&only.layout))
    }

    fn array(&mut self, id: Id, element: Id, count: Option<u32>) -> Option<Layout> {
        if let Some(&pointer) = self.pointers.get(&element) {
            self.pointers.insert(id, pointer);
        }
        let stride = self.index.decoration_value(id, Decoration::ArrayStride);
        Some(Layout::Array {
            element: self.get(element)?,
            count: count.map(|count| count as usize),
            stride: stride.unwrap_or(0) as usize,
        })
    }

    fn member(&self, parent: Id, position: u32, member_type: Id) -> Option<Member> {
        let (index, member) = (self.index, Annotated::Member(parent, position));
        let mut layout = self.get(member_type)?;
        if let Some(stride) = index.decoration_value(member, Decoration::MatrixStride) {
            let row_major = index.has_decoration(member, Decoration::RowMajor);
            layout = Arc::new(layout.with_matrix_stride(stride as usize, row_major));
        }
        let offset = index.decoration_value(member, Decoration::Offset);
        let declared_pointer = self.pointers.get(&member_type).copied();
        Some(Member {
            name: index
                .name(member)
                .map_or_else(|| format!("_{position}"), str::to_owned),
            offset: offset.unwrap_or(0) as usize,
            layout,
            pointer: declared_pointer.or(self.casts.of_member(parent, position)),
        })
    }
}

fn scalar(number: Number, bits: u32) -> Option<Layout> {
    match bits {
        8 | 16 | 32 | 64 => Some(Layout::Scalar(Scalar {
            number,
            bits: bits as u8,
        })),
        _ => None,
    }
}
