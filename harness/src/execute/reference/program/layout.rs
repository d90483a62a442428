//! The sizes of types, and where their parts lie.

use super::decode::Decoder;
use super::{OFFSET_BITS, Space};
use crate::execute::reference::stop::{Result, Stop, unsupported};
use crate::execute::reference::value::Scalar;
use crate::spirv::{Annotated, Id, Type};
use rspirv::spirv::{Decoration, Op, StorageClass};
use std::rc::Rc;

/// The most scalars in one value, and in all the values of a shader.
pub(super) const MAX_CELLS: usize = 1 << 22;

/// A type in memory. Its offsets count cells or bytes, as its [`Space`] does.
pub(super) enum Layout {
    Scalar {
        bytes: u8,
    },
    /// Also a vector or a matrix.
    Array {
        element: Rc<Layout>,
        count: Option<u32>,
        stride: u64,
    },
    Struct(Vec<(u64, Rc<Layout>)>),
}

impl Layout {
    /// Adds the offset and the size of each scalar.
    pub fn list_fields(&self, start: u64, fields: &mut Vec<(u64, u8)>) {
        match self {
            Layout::Scalar { bytes } => fields.push((start, *bytes)),
            Layout::Array {
                element,
                count,
                stride,
            } => {
                for index in 0..count.unwrap_or(0) {
                    element.list_fields(start + u64::from(index) * stride, fields);
                }
            }
            Layout::Struct(members) => {
                for (offset, member) in members {
                    member.list_fields(start + offset, fields);
                }
            }
        }
    }
}

/// What a struct's member says of the matrices in it.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct MatrixLayout {
    stride: Option<u32>,
    is_row_major: bool,
}

impl Decoder<'_> {
    /// The type and the count of the parts of a vector, a matrix or an array.
    pub fn repeated(&mut self, id: Id) -> Result<Option<(Id, Option<u32>)>> {
        Ok(match self.index.type_by_id(id) {
            Type::Vector {
                component: part,
                count,
            }
            | Type::Matrix {
                column: part,
                count,
            } => Some((part, Some(count))),
            Type::Array { element, length } => Some((element, Some(self.constant(length)? as u32))),
            Type::RuntimeArray { element } => Some((element, None)),
            _ => None,
        })
    }

    /// How many scalars a type has.
    pub fn cells(&mut self, id: Id) -> Result<usize> {
        if let Some(&known) = self.sizes.get(&id) {
            return Ok(known);
        }
        let index = self.index;
        let cells = match (self.repeated(id)?, index.type_by_id(id)) {
            (Some((part, count)), _) => self.cells(part)? * count.unwrap_or(0) as usize,
            (_, Type::Struct { members }) => members
                .iter()
                .map(|&member| self.cells(member))
                .sum::<Result<_>>()?,
            (_, Type::Float { is_ieee: false, .. }) => {
                return unsupported("floats of other encodings");
            }
            (_, Type::Other) => match index.definition(id).and_then(|it| it.op()) {
                Some(Op::TypeVoid) => 0,
                Some(Op::TypeRayQueryKHR) => 1,
                Some(op) => return unsupported(format!("Op{op:?}")),
                None => return unsupported("a type that is newer than its grammar"),
            },
            _ => 1,
        };
        if cells > MAX_CELLS {
            return Err(Stop::TooLarge(format!(
                "a type has over {MAX_CELLS} scalars"
            )));
        }
        self.sizes.insert(id, cells);
        Ok(cells)
    }

    /// The type of a type's first scalar. Truths, pointers and handles count as integers.
    pub fn scalar(&self, id: Id) -> Scalar {
        let integer = |width, is_signed| Scalar {
            width,
            is_float: false,
            is_signed,
        };
        match self.index.type_by_id(id) {
            Type::Vector {
                component: part, ..
            }
            | Type::Matrix { column: part, .. }
            | Type::Array { element: part, .. }
            | Type::Struct {
                members: &[part, ..],
            } => self.scalar(part),
            Type::Bool => integer(1, false),
            Type::Int { bits, is_signed } => integer(bits as u8, is_signed),
            Type::Float { bits, .. } => Scalar {
                width: bits as u8,
                is_float: true,
                is_signed: true,
            },
            _ => integer(64, false),
        }
    }

    /// The type of the part that `indices` lead to, and the scalars before it.
    pub fn part(&mut self, mut id: Id, indices: &[u32]) -> Result<(Id, usize)> {
        let mut offset = 0;
        for &index in indices {
            if let Some((part, _)) = self.repeated(id)? {
                offset += self.cells(part)? * index as usize;
                id = part;
                continue;
            }
            let members = self.index.member_types(id);
            let Some(&member) = members.get(index as usize) else {
                return unsupported("an invalid index into a composite");
            };
            for &earlier in &members[..index as usize] {
                offset += self.cells(earlier)?;
            }
            id = member;
        }
        Ok((id, offset))
    }

    /// The layout of what a pointer of this space points to.
    pub fn layout(&mut self, id: Id, space: Space) -> Result<Rc<Layout>> {
        self.nested_layout(id, !space.is_in_cells(), MatrixLayout::default())
    }

    /// The layout of a variable that has a binding. Each element of an array is one descriptor.
    pub fn descriptor_layout(&mut self, id: Id, bound: usize) -> Result<Rc<Layout>> {
        let Some(element) = self.index.element_type(id) else {
            return self.layout(id, Space::Buffer);
        };
        Ok(Rc::new(Layout::Array {
            element: self.layout(element, Space::Buffer)?,
            count: Some(bound as u32),
            stride: 1 << OFFSET_BITS,
        }))
    }

    fn nested_layout(
        &mut self,
        id: Id,
        in_bytes: bool,
        matrix: MatrixLayout,
    ) -> Result<Rc<Layout>> {
        if let Some(known) = self.type_layouts.get(&(id, in_bytes, matrix)) {
            return Ok(known.clone());
        }
        let index = self.index;
        let bytes = self.scalar(id).width.div_ceil(8);
        let array = |element, count, stride: u32| Layout::Array {
            element,
            count,
            stride: stride.into(),
        };
        let layout = match (self.repeated(id)?, index.type_by_id(id)) {
            (Some((part, count)), _) if !in_bytes => array(
                self.nested_layout(part, false, matrix)?,
                count,
                self.cells(part)? as u32,
            ),
            (Some((_, count)), Type::Vector { .. }) => {
                let between_rows = matrix.stride.filter(|_| matrix.is_row_major);
                array(
                    Rc::new(Layout::Scalar { bytes }),
                    count,
                    between_rows.unwrap_or(bytes.into()),
                )
            }
            (Some((column, count)), Type::Matrix { .. }) => {
                let Some(stride) = matrix.stride else {
                    return unsupported("a pointer to a matrix whose stride it cannot trace");
                };
                let stride = if matrix.is_row_major {
                    bytes.into()
                } else {
                    stride
                };
                array(self.nested_layout(column, true, matrix)?, count, stride)
            }
            (Some((element, count)), _) => {
                let Some(stride) = index.decoration_value(id, Decoration::ArrayStride) else {
                    return unsupported("an array with no stride in a buffer");
                };
                array(self.nested_layout(element, true, matrix)?, count, stride)
            }
            (None, Type::Struct { members }) => {
                Layout::Struct(self.members(id, members, in_bytes)?)
            }
            _ => Layout::Scalar { bytes },
        };
        let layout = Rc::new(layout);
        self.type_layouts
            .insert((id, in_bytes, matrix), layout.clone());
        Ok(layout)
    }

    fn members(
        &mut self,
        id: Id,
        members: &[Id],
        in_bytes: bool,
    ) -> Result<Vec<(u64, Rc<Layout>)>> {
        let (mut all, mut cells) = (Vec::new(), 0);
        for (number, &member) in (0..).zip(members) {
            let target = Annotated::Member(id, number);
            let matrix = MatrixLayout {
                stride: self
                    .index
                    .decoration_value(target, Decoration::MatrixStride),
                is_row_major: self.index.has_decoration(target, Decoration::RowMajor),
            };
            let offset = match self.index.decoration_value(target, Decoration::Offset) {
                _ if !in_bytes => cells,
                Some(offset) => offset.into(),
                None => return unsupported("a member with no offset in a buffer"),
            };
            let has_matrices = matrix.stride.is_some();
            let matrix = if has_matrices {
                matrix
            } else {
                MatrixLayout::default()
            };
            all.push((offset, self.nested_layout(member, in_bytes, matrix)?));
            if !in_bytes {
                cells += self.cells(member)? as u64;
            }
        }
        Ok(all)
    }

    pub fn space(&self, class: StorageClass) -> Result<Space> {
        use StorageClass::*;
        Ok(match class {
            Output if self.shares_outputs() => Space::Shared,
            Function
            | Private
            | Input
            | Output
            | RayPayloadKHR
            | IncomingRayPayloadKHR
            | HitAttributeKHR
            | CallableDataKHR
            | IncomingCallableDataKHR => Space::Private,
            Workgroup if self.has_explicit_shared => Space::ExplicitShared,
            Workgroup | TaskPayloadWorkgroupEXT => Space::Shared,
            Uniform | StorageBuffer => Space::Buffer,
            PhysicalStorageBuffer => Space::Physical,
            Image => Space::Texel,
            UniformConstant => Space::Handle,
            PushConstant => Space::PushConstants,
            ShaderRecordBufferKHR => Space::ShaderRecord,
            other => return unsupported(format!("the storage class {other:?}")),
        })
    }
}
