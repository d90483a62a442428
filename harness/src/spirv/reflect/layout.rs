//! Where the numbers of a SPIR-V type lie in memory.

use super::Annotations;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, Word};
use std::collections::HashMap;
use std::sync::Arc;

const MAX_NESTING: u32 = 256;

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

/// A matrix is an array of vectors, indexed as the source indexes it. Offsets and strides are in bytes, and are zero in
/// types that have no explicit layout, such as those of stage variables.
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

    /// The element and stride of a structured buffer: a block that holds one runtime array and nothing else.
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
#[derive(Default)]
pub(super) struct Layouts {
    with_depth: HashMap<Word, (Arc<Layout>, u32)>,
}

impl Layouts {
    pub fn get(&self, id: Word) -> Option<&Arc<Layout>> {
        self.with_depth.get(&id).map(|entry| &entry.0)
    }

    /// Types come in the module's order, so a type can only refer to earlier ones.
    pub fn add(
        &mut self,
        ty: &Instruction,
        notes: &Annotations,
        constants: &HashMap<Word, u32>,
    ) -> Option<()> {
        let id = ty.result_id?;
        let literal =
            |index: usize| super::literal(ty.operands.get(index)?).map(|value| value as usize);
        let part = |index: usize| self.get(ty.operands.get(index)?.id_ref_any()?).cloned();
        let scalar = |number, bits: usize| {
            [8, 16, 32, 64]
                .contains(&bits)
                .then_some(Layout::Scalar(Scalar {
                    number,
                    bits: bits as u8,
                }))
        };
        let array = |count| {
            let stride = notes.number(id, None, Decoration::ArrayStride).unwrap_or(0) as usize;
            Some(Layout::Array {
                element: part(0)?,
                count,
                stride,
            })
        };
        let layout = match ty.class.opcode {
            Op::TypeBool => scalar(Number::Uint, 32)?,
            Op::TypeInt => scalar(
                if literal(1)? == 0 {
                    Number::Uint
                } else {
                    Number::Sint
                },
                literal(0)?,
            )?,
            Op::TypeFloat if literal(0)? >= 16 => scalar(Number::Float, literal(0)?)?,
            // In a buffer, a pointer is a device address.
            Op::TypePointer => scalar(Number::Uint, 64)?,
            Op::TypeVector => {
                let Layout::Scalar(scalar) = *part(0)? else {
                    return None;
                };
                Layout::packed(scalar, literal(1)?)
            }
            Op::TypeMatrix => array(Some(literal(1)?))?,
            Op::TypeArray => array(Some(
                *constants.get(&ty.operands.get(1)?.id_ref_any()?)? as usize
            ))?,
            Op::TypeRuntimeArray => array(None)?,
            Op::TypeStruct => Layout::Struct(
                (0..ty.operands.len())
                    .map(|index| Some(member(id, index as u32, part(index)?, notes)))
                    .collect::<Option<_>>()?,
            ),
            _ => return None,
        };
        let parts = ty
            .operands
            .iter()
            .filter_map(Operand::id_ref_any)
            .filter_map(|id| self.with_depth.get(&id));
        let depth = parts.map(|part| part.1 + 1).max().unwrap_or(0);
        (depth <= MAX_NESTING).then(|| drop(self.with_depth.insert(id, (Arc::new(layout), depth))))
    }
}

fn member(parent: Word, index: u32, layout: Arc<Layout>, notes: &Annotations) -> Member {
    let number = |decoration| {
        notes
            .number(parent, Some(index), decoration)
            .map(|value| value as usize)
    };
    let row_major = notes.has(parent, Some(index), Decoration::RowMajor);
    Member {
        name: notes
            .name(parent, Some(index))
            .map_or_else(|| format!("_{index}"), str::to_owned),
        offset: number(Decoration::Offset).unwrap_or(0),
        layout: match number(Decoration::MatrixStride) {
            Some(stride) => Arc::new(layout.with_matrix_stride(stride, row_major)),
            None => layout,
        },
    }
}
