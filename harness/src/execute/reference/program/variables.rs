//! Gives each variable its place in memory.

use super::decode::{Decoder, gather};
use super::layout::MAX_CELLS;
use super::{Detail, OFFSET_BITS, Operand, Space, Step, Variable};
use crate::execute::reference::stop::{Result, Stop, unsupported};
use crate::execute::reference::value::{Reason, Value};
use crate::spirv::{Annotated, Id, Index, Instruction, PointerType};
use rspirv::spirv::{Decoration, Op, StorageClass};

/// Whether the shared variables are blocks, which all lie over the same bytes.
pub(super) fn has_explicit_shared(index: &Index) -> bool {
    let variables = index.globals().filter(|it| it.is(Op::Variable));
    let mut types = variables.filter_map(|it| index.pointer_type(it.result?));
    types.any(|it| {
        it.class == StorageClass::Workgroup && index.has_decoration(it.pointee, Decoration::Block)
    })
}

impl Decoder<'_> {
    /// Sets `pointer`, the slot of the variable's own id.
    pub fn place_variable(&mut self, variable: &Instruction, pointer: Operand) -> Result<()> {
        let id = variable.result.unwrap_or_default();
        let own @ PointerType { class, pointee } = self.pointer_type(id)?;
        let address = match self.space(class)? {
            Space::Private | Space::Shared => self.place_in_cells(variable, own)? as u64,
            Space::Buffer | Space::Handle => self.bind(id, own)?,
            Space::ExplicitShared => {
                let mut fields = Vec::new();
                self.cells(pointee)?;
                self.layout(pointee, Space::ExplicitShared)?
                    .list_fields(0, &mut fields);
                let ends = fields
                    .iter()
                    .map(|&(offset, bytes)| offset as usize + usize::from(bytes));
                // The blocks share their bytes, so one that no code uses may zero them.
                let mut all = self
                    .entry
                    .interface
                    .iter()
                    .filter_map(|&id| self.index.definition(id));
                let has_initialiser =
                    all.any(|it| matches!(it.operands[..], [own, _] if own == class as u32));
                let (size, is_zeroed) = &mut self.program.explicit_shared;
                *size = ends.fold(*size, usize::max);
                *is_zeroed = has_initialiser;
                1 << OFFSET_BITS
            }
            _ => 1 << OFFSET_BITS,
        };
        self.program.slots[pointer.slot] = Value::exact(address);
        Ok(())
    }

    /// Returns the first cell.
    fn place_in_cells(&mut self, variable: &Instruction, own: PointerType) -> Result<usize> {
        let contents = self.first_contents(variable, own.pointee)?;
        let element = match self.index.element_type(own.pointee) {
            Some(element) => Some(self.cells(element)?),
            None => None,
        };
        let is_shared = self.space(own.class)? == Space::Shared;
        let program = &mut self.program;
        let (cells, variables) = match is_shared {
            true => (&mut program.shared, &mut program.shared_variables),
            false => (&mut program.slots, &mut program.globals),
        };
        let start = cells.len();
        if start + contents.len() > MAX_CELLS {
            return Err(Stop::TooLarge(format!(
                "a shader has over {MAX_CELLS} scalars"
            )));
        }
        cells.extend(contents);
        if own.class != StorageClass::Function {
            let id = variable.result.unwrap_or_default();
            let name = self
                .index
                .name(id)
                .map_or_else(|| format!("%{id}"), str::to_owned);
            variables.push(Variable {
                name,
                class: own.class,
                cells: start..cells.len(),
                element,
            });
        }
        Ok(start)
    }

    fn first_contents(&mut self, variable: &Instruction, pointee: Id) -> Result<Vec<Value>> {
        Ok(match variable.operands.get(1) {
            Some(&initialiser) => {
                let Operand { slot, len, .. } = self.operand(initialiser)?;
                self.program.slots[slot..][..len].to_vec()
            }
            None => {
                vec![Value::poison(Reason::Unwritten, self.site(variable)); self.cells(pointee)?]
            }
        })
    }

    /// The step that gives a function's variable its first contents, on each call.
    pub fn start_variable(&mut self, variable: &Instruction) -> Result<Step> {
        let mut step = self.bare_step(Op::CopyObject, variable)?;
        let pointee = self
            .pointer_type(variable.result.unwrap_or_default())?
            .pointee;
        let (start, len) = (
            self.program.slots[step.result.slot].bits as usize,
            self.cells(pointee)?,
        );
        match variable.operands.get(1) {
            Some(&initialiser) => {
                step.detail =
                    Detail::Moves(gather([(self.operand(initialiser)?.slot, len)], start));
            }
            None => {
                (step.op, step.result) = (
                    Op::Variable,
                    Operand {
                        slot: start,
                        len,
                        ..step.result
                    },
                )
            }
        }
        Ok(step)
    }

    /// Returns the pointer to the variable's first descriptor.
    fn bind(&mut self, id: Id, own: PointerType) -> Result<u64> {
        let number = |decoration| self.index.decoration_value(id, decoration);
        let place = number(Decoration::DescriptorSet).zip(number(Decoration::Binding));
        let bindings = &self.pass.bindings;
        let Some(position) = bindings
            .iter()
            .position(|it| Some((it.set, it.binding)) == place)
        else {
            return unsupported("a resource to which nothing is bound");
        };
        let descriptors = &bindings[position].descriptors;
        let layout = self.descriptor_layout(own.pointee, descriptors.len())?;
        self.pointees.insert(id, layout);
        if !self.is_read_only(id, own.pointee) {
            self.program.written.extend(descriptors);
        }
        let earlier: usize = bindings[..position]
            .iter()
            .map(|it| it.descriptors.len())
            .sum();
        Ok((earlier as u64 + 1) << OFFSET_BITS)
    }

    fn is_read_only(&self, variable: Id, pointee: Id) -> bool {
        let block = self.index.element_type(pointee).unwrap_or(pointee);
        let members = self.index.member_types(block).len() as u32;
        let is_fixed = |member| {
            self.index
                .has_decoration(Annotated::Member(block, member), Decoration::NonWritable)
        };
        self.index.has_decoration(variable, Decoration::NonWritable)
            || members > 0 && (0..members).all(is_fixed)
    }
}
