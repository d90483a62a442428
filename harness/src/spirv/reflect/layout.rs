//! Where the numbers of a SPIR-V type lie in memory.

use crate::spirv::{Annotated, Id, Index, Type};
use rspirv::spirv::Decoration;
use std::collections::HashMap;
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

/// The layouts of a module's data types. Opaque types have none.
pub(super) struct Layouts<'a> {
    index: &'a Index,
    by_type: HashMap<Id, Arc<Layout>>,
}

impl<'a> Layouts<'a> {
    pub fn of(index: &'a Index) -> Layouts<'a> {
        let mut layouts = Layouts {
            index,
            by_type: HashMap::new(),
        };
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

    fn lay_out(&self, id: Id, declared: Type) -> Option<Layout> {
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
                self.array(id, element, Some(self.index.constant_or_default(length)?))
            }
            Type::RuntimeArray { element } => self.array(id, element, None),
            Type::Struct { members: types } => {
                let mut members = Vec::new();
                for (position, &member_type) in (0..).zip(types) {
                    members.push(self.member(id, position, member_type)?);
                }
                Some(Layout::Struct(members))
            }
            _ => None,
        }
    }

    fn array(&self, id: Id, element: Id, count: Option<u32>) -> Option<Layout> {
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
        Some(Member {
            name: index
                .name(member)
                .map_or_else(|| format!("_{position}"), str::to_owned),
            offset: offset.unwrap_or(0) as usize,
            layout,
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
