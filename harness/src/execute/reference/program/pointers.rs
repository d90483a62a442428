//! The steps that make pointers, and those that go through them.

use super::decode::Decoder;
use super::layout::Layout;
use super::{Access, Chain, Detail, Link, Operand, Space, Step};
use crate::execute::reference::stop::{Result, Stop, unsupported};
use crate::execute::reference::value::Value;
use crate::spirv::{Id, Index, Instruction, PointerType, Type};
use rspirv::spirv::{Decoration, MemoryAccess, Op};
use std::collections::HashSet;
use std::rc::Rc;

/// Compilers decorate the index, the pointer or the handle, so any of them counts.
pub(super) fn non_uniform_values(index: &Index) -> HashSet<Id> {
    let results = index.instructions().iter().filter_map(|it| it.result);
    let mut pending: Vec<_> = results
        .filter(|&id| index.has_decoration(id, Decoration::NonUniform))
        .collect();
    let mut all = HashSet::new();
    while let Some(id) = pending.pop() {
        let Some(definition) = index.definition(id).filter(|_| all.insert(id)) else {
            continue;
        };
        match definition.op() {
            Some(Op::SampledImage) => pending.extend(&definition.operands),
            Some(
                Op::Load
                | Op::AccessChain
                | Op::InBoundsAccessChain
                | Op::CopyObject
                | Op::Image
                | Op::ImageTexelPointer,
            ) => pending.push(definition.operands[0]),
            _ => {}
        }
    }
    all
}

impl Decoder<'_> {
    pub fn pointer_type(&self, pointer: Id) -> Result<PointerType> {
        let other = || Stop::Unsupported("untyped pointers".into());
        self.index.pointer_type(pointer).ok_or_else(other)
    }

    fn pointee(&mut self, pointer: Id) -> Result<(Space, Rc<Layout>)> {
        self.operand(pointer)?;
        let PointerType { class, pointee } = self.pointer_type(pointer)?;
        let space = self.space(class)?;
        match self.pointees.get(&pointer) {
            Some(known) => Ok((space, known.clone())),
            None => Ok((space, self.layout(pointee, space)?)),
        }
    }

    /// The distance from what a pointer points to, to its neighbour in an array.
    fn pointer_stride(&mut self, pointer: Id) -> Result<u64> {
        let PointerType { class, pointee } = self.pointer_type(pointer)?;
        if self.space(class)?.is_in_cells() {
            return Ok(self.cells(pointee)? as u64);
        }
        let stride = self
            .index
            .decoration_value(self.type_of(pointer)?, Decoration::ArrayStride);
        stride.map_or_else(
            || unsupported("arithmetic on a pointer with no stride"),
            |it| Ok(it.into()),
        )
    }

    pub fn chain(&mut self, op: Op, instruction: &Instruction) -> Result<Step> {
        let mut step = self.bare_step(op, instruction)?;
        let (base, mut indices) = (instruction.operands[0], &instruction.operands[1..]);
        step.arguments.push(self.operand(base)?);
        let (space, mut layout) = self.pointee(base)?;
        let mut marked = indices.iter().chain(&instruction.result);
        let is_non_uniform = marked.any(|id| self.non_uniform.contains(id));
        let mut chain = Chain {
            space,
            offset: 0,
            links: Vec::new(),
            is_non_uniform,
        };
        if matches!(op, Op::PtrAccessChain | Op::InBoundsPtrAccessChain) {
            let (index, stride) = (self.operand(indices[0])?, self.pointer_stride(base)?);
            chain.links.push(Link {
                index,
                stride,
                count: None,
            });
            indices = &indices[1..];
        }
        for &index in indices {
            layout = match &*layout {
                Layout::Struct(members) => {
                    let (offset, member) = &members[self.constant(index)? as usize];
                    chain.offset += offset;
                    member.clone()
                }
                &Layout::Array {
                    ref element,
                    count,
                    stride,
                } => {
                    // Only a logical pointer must stay within its array.
                    let count = count.filter(|_| space != Space::Physical);
                    chain.links.push(Link {
                        index: self.operand(index)?,
                        stride,
                        count,
                    });
                    element.clone()
                }
                Layout::Scalar { .. } => return unsupported("an index into a scalar"),
            };
        }
        self.pointees
            .extend(instruction.result.map(|id| (id, layout)));
        step.detail = Detail::Chain(chain);
        Ok(step)
    }

    /// `literals` are the memory operands.
    fn access(&mut self, pointer: Id, literals: &[u32]) -> Result<Detail> {
        let (space, layout) = self.pointee(pointer)?;
        let len = self.cells(self.pointer_type(pointer)?.pointee)?;
        let mut fields = Vec::new();
        if !space.is_in_cells() {
            layout.list_fields(0, &mut fields);
        }
        let alignment = match *literals {
            [mask, alignment, ..] if mask & MemoryAccess::ALIGNED.bits() != 0 => alignment.into(),
            _ => 1,
        };
        Ok(Detail::Access(Access {
            space,
            fields,
            len,
            alignment,
        }))
    }

    /// What a step needs to know of its pointer or its image, if it has one.
    pub fn pointer_detail(
        &mut self,
        op: Op,
        instruction: &Instruction,
        step: &Step,
    ) -> Result<Detail> {
        let Some(&first) = instruction
            .operands
            .first()
            .filter(|_| !step.arguments.is_empty())
        else {
            return Ok(Detail::None);
        };
        match op {
            Op::Load | Op::Store => self.access(first, &step.literals),
            Op::AtomicFAddEXT | Op::AtomicFMinEXT | Op::AtomicFMaxEXT => self.access(first, &[]),
            _ if instruction.is_within(Op::AtomicLoad, Op::AtomicXor) => self.access(first, &[]),
            Op::TraceRayKHR | Op::ExecuteCallableKHR => {
                self.access(instruction.operands[instruction.operands.len() - 1], &[])
            }
            Op::PtrDiff => Ok(Detail::Array {
                offset: 0,
                stride: self.pointer_stride(first)?,
            }),
            Op::ArrayLength => {
                if let Layout::Struct(members) = &*self.pointee(first)?.1
                    && let Some((offset, last)) = members.last()
                    && let Layout::Array { stride, .. } = **last
                {
                    return Ok(Detail::Array {
                        offset: *offset,
                        stride,
                    });
                }
                unsupported("OpArrayLength of what has no array")
            }
            _ => Ok(self.image_type(self.type_of(first)?)),
        }
    }

    fn image_type(&self, id: Id) -> Detail {
        match self.index.type_by_id(id) {
            Type::Image(image) => Detail::Image(image),
            Type::SampledImage { image } => self.image_type(image),
            Type::Pointer(pointer) => match self.index.type_by_id(pointer.pointee) {
                Type::Image(image) => Detail::Image(image),
                _ => Detail::None,
            },
            _ => Detail::None,
        }
    }

    /// A store that `instruction` implies.
    pub fn store(
        &mut self,
        instruction: &Instruction,
        pointer: Id,
        value: Operand,
    ) -> Result<Step> {
        let mut step = self.bare_step(Op::Store, instruction)?;
        step.arguments = vec![self.operand(pointer)?, value];
        step.detail = self.access(pointer, &[])?;
        Ok(step)
    }

    pub fn copy_memory(&mut self, instruction: &Instruction) -> Result<()> {
        let (target, source) = (instruction.operands[0], instruction.operands[1]);
        let mut load = self.bare_step(Op::Load, instruction)?;
        load.result = self.allocate(self.pointer_type(source)?.pointee, Value::default())?;
        load.arguments = vec![self.operand(source)?];
        load.detail = self.access(source, &[])?;
        let store = self.store(instruction, target, load.result)?;
        self.program.steps.extend([load, store]);
        Ok(())
    }
}
