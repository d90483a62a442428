//! From HLSL's types to the IR's. A type has one form as a value, and another under each buffer
//! layout.

use super::Lowerer;
use crate::check::layout::{self, Rule};
use crate::check::types::{Type, TypeId};
use crate::ir::{self, Annotation};
use crate::scalar::Scalar;
use crate::vocabulary::{ObjectKind, Shape};
use rspirv::spirv::Decoration;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Layout {
    pub rule: Rule,
    /// The order of the matrices that are not inside a struct.
    pub row_major: bool,
}

/// Whether the IR has a matrix type for it. Other matrices are vectors, or arrays of vectors.
pub fn is_native_matrix(scalar: Scalar, shape: Shape) -> bool {
    scalar.is_float() && matches!(shape, Shape::Matrix(2.., 2..))
}

fn literal(member: &ir::Member, decoration: Decoration) -> Option<u32> {
    ir::find(&member.decorations, decoration as u32)?
        .first()
        .copied()
}

impl Lowerer<'_, '_> {
    pub(super) fn value_type(&mut self, ty: TypeId) -> ir::TypeId {
        self.lowered_type(ty, None)
    }

    pub(super) fn lowered_type(&mut self, ty: TypeId, layout: Option<Layout>) -> ir::TypeId {
        if let Some(known) = self.lowered_types.get(&(ty, layout)) {
            return *known;
        }
        for (_, attributes) in self
            .type_attributes
            .iter()
            .filter(|(marked, _)| *marked == ty)
        {
            self.require(attributes);
        }
        let lowered = self.new_type(ty, layout);
        let lowered = self.module.add_type(lowered);
        self.lowered_types.insert((ty, layout), lowered);
        lowered
    }

    fn stride(&mut self, ty: TypeId, layout: Option<Layout>) -> u32 {
        layout.map_or(0, |layout| {
            self.layouts
                .extent(&self.types, ty, layout.rule, layout.row_major)
                .stride
        })
    }

    fn new_type(&mut self, ty: TypeId, layout: Option<Layout>) -> ir::Type {
        if let Some((prim, shape)) = self.types.numeric(ty) {
            // A `bool` has no size in SPIR-V.
            let scalar = if layout.is_some() && prim.machine() == Scalar::Bool {
                Scalar::U32
            } else {
                prim.machine()
            };
            let Layout { rule, row_major } = layout.unwrap_or(Layout {
                rule: Rule::Scalar,
                row_major: true,
            });
            return match (shape, layout::stored_vectors(shape, rule, row_major)) {
                (Shape::Matrix(rows, columns), _) if is_native_matrix(scalar, shape) => {
                    ir::Type::Matrix(scalar, rows, columns)
                }
                (_, Some((count, length))) => ir::Type::Array {
                    element: self.module.vector(scalar, length),
                    length: count.into(),
                    stride: self.stride(ty, layout),
                },
                _ if shape.count() == 1 => ir::Type::Scalar(scalar),
                _ => ir::Type::Vector(scalar, shape.count() as u8),
            };
        }
        match self.types.get(ty) {
            Type::Array(_, None) if self.types.summary(ty).has_objects => ir::Type::Handle,
            Type::Array(element, length) => ir::Type::Array {
                element: self.lowered_type(element, layout),
                length: length.unwrap_or(0),
                stride: self.stride(ty, layout),
            },
            Type::Struct(_) => {
                ir::Type::Struct(self.struct_type(ty, layout.map(|layout| layout.rule)))
            }
            Type::Object(object) => match object.kind {
                ObjectKind::InputPatch | ObjectKind::OutputPatch => ir::Type::Array {
                    element: self.value_type(object.element),
                    length: object.count,
                    stride: 0,
                },
                ObjectKind::Stream(_) => ir::Type::Scalar(Scalar::U32),
                _ => ir::Type::Handle,
            },
            Type::Descriptor(_) => ir::Type::Scalar(Scalar::U32),
            Type::Spirv(mut spirv) => {
                if let Some(number) = spirv.definition {
                    let Some(defined) = self.defined_types.get(&number) else {
                        self.error(
                            self.span,
                            format!("no call defines `vk::ext_type<{number}>`"),
                        );
                        return ir::Type::Scalar(Scalar::U32);
                    };
                    spirv = *defined;
                    // A definition that reaches itself through a struct finds this, and so ends.
                    let placeholder = self.module.scalar(Scalar::U32);
                    self.lowered_types.insert((ty, layout), placeholder);
                }
                let operands = spirv
                    .operands
                    .iter()
                    .flat_map(|operand| self.type_operands(*operand))
                    .collect();
                ir::Type::Spirv {
                    opcode: spirv.opcode,
                    operands,
                }
            }
            _ => ir::Type::Void,
        }
    }

    fn type_operands(&mut self, operand: TypeId) -> Vec<ir::TypeOperand> {
        match self.types.get(operand) {
            Type::SpirvOperand {
                ty,
                bits,
                literal: true,
            } => {
                let words = self
                    .types
                    .machine(ty)
                    .map_or(1, |scalar| scalar.bits().div_ceil(32));
                (0..words)
                    .map(|word| ir::TypeOperand::Literal((bits >> (32 * word)) as u32))
                    .collect()
            }
            Type::SpirvOperand { ty, bits, .. } => {
                let ty = self.value_type(ty);
                vec![ir::TypeOperand::Constant(
                    self.module.add_constant(ty, ir::ConstantKind::Scalar(bits)),
                )]
            }
            Type::Object(object) => vec![ir::TypeOperand::Type(self.resource_type(object, None).1)],
            _ => vec![ir::TypeOperand::Type(self.value_type(operand))],
        }
    }

    pub(super) fn struct_type(&mut self, ty: TypeId, rule: Option<Rule>) -> ir::Struct {
        let fields = self.types.fields(ty).to_vec();
        let placed = rule.map(|rule| (rule, self.layouts.of_struct(&self.types, ty, rule)));
        if let Some((span, fault)) = placed.as_ref().and_then(|(_, layout)| layout.fault) {
            self.error(span, format!("this member {fault}"));
        }
        let mut members = Vec::new();
        for (index, (field, storage)) in fields
            .iter()
            .zip(layout::storage(&self.types, &fields))
            .enumerate()
        {
            if (storage.member as usize) < members.len() {
                continue;
            }
            let name = if field.is_base {
                "base"
            } else {
                field.name.text
            };
            let mut member = match &placed {
                Some((rule, layout)) => self.member(
                    name,
                    storage.ty,
                    Layout {
                        rule: *rule,
                        row_major: field.row_major,
                    },
                    layout.offsets[index],
                ),
                None => ir::Member {
                    name: name.to_owned(),
                    ty: self.value_type(storage.ty),
                    decorations: Vec::new(),
                    is_placed: false,
                },
            };
            // A semantic's decorations go to its variable.
            if field.semantic.is_none() {
                member
                    .decorations
                    .extend(super::decorations(field.attributes));
            }
            member.is_placed = rule.is_some() && field.offset.is_some();
            members.push(member);
        }
        if rule == Some(Rule::Registers) {
            self.make_room_after_matrices(&mut members);
        }
        ir::Struct {
            name: self.types.name(ty),
            is_block: false,
            members,
        }
    }

    /// Direct3D lets a member use the rest of a matrix's last register. In SPIR-V a `ColMajor`
    /// matrix owns all of that, but an array of its vectors, which lies the same way, does not.
    fn make_room_after_matrices(&mut self, members: &mut [ir::Member]) {
        let offset = |member: &ir::Member| literal(member, Decoration::Offset);
        let mut order: Vec<_> = (0..members.len()).collect();
        order.sort_by_key(|index| offset(&members[*index]));
        for pair in order.windows(2) {
            if offset(&members[pair[1]]).is_some_and(|next| next % 16 != 0) {
                let member = &mut members[pair[0]];
                member.ty = self.with_last_matrix_as_array(member.ty, &mut member.decorations);
            }
        }
    }

    /// `decorations` are those of the member that has the type, or an array of it.
    fn with_last_matrix_as_array(
        &mut self,
        ty: ir::TypeId,
        decorations: &mut Vec<Annotation>,
    ) -> ir::TypeId {
        let is_by_columns = ir::find(decorations, Decoration::ColMajor as u32).is_some();
        let changed = match self.module.ty(ty).clone() {
            ir::Type::Matrix(scalar, rows, columns) if is_by_columns => {
                let stride = ir::find(decorations, Decoration::MatrixStride as u32)
                    .map_or(0, |operands| operands[0]);
                let of_matrices = [Decoration::ColMajor as u32, Decoration::MatrixStride as u32];
                decorations.retain(|decoration| !of_matrices.contains(&decoration.number));
                ir::Type::Array {
                    element: self.module.vector(scalar, columns),
                    length: rows.into(),
                    stride,
                }
            }
            ir::Type::Array {
                element,
                length,
                stride,
            } => ir::Type::Array {
                element: self.with_last_matrix_as_array(element, decorations),
                length,
                stride,
            },
            ir::Type::Struct(mut definition) => {
                let members = definition.members.iter_mut();
                if let Some(last) = members.max_by_key(|member| literal(member, Decoration::Offset))
                {
                    last.ty = self.with_last_matrix_as_array(last.ty, &mut last.decorations);
                }
                ir::Type::Struct(definition)
            }
            _ => return ty,
        };
        self.module.add_type(changed)
    }

    pub(super) fn member(
        &mut self,
        name: &str,
        ty: TypeId,
        layout: Layout,
        offset: u32,
    ) -> ir::Member {
        let mut decorations = vec![Annotation::decoration(Decoration::Offset, &[offset])];
        let innermost = self.types.innermost(ty);
        if self
            .types
            .numeric(innermost)
            .is_some_and(|(prim, shape)| is_native_matrix(prim.machine(), shape))
        {
            // HLSL's rows are SPIR-V's columns.
            let order = if layout.row_major {
                Decoration::ColMajor
            } else {
                Decoration::RowMajor
            };
            decorations.push(Annotation::decoration(
                Decoration::MatrixStride,
                &[self.stride(innermost, Some(layout))],
            ));
            decorations.push(Annotation::decoration(order, &[]));
        }
        ir::Member {
            name: name.to_owned(),
            ty: self.lowered_type(ty, Some(layout)),
            decorations,
            is_placed: false,
        }
    }
}
