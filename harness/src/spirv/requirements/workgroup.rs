//! The size of a workgroup, and of the memory that it shares.

use super::{Requirements, used_variables};
use crate::spirv::reflect::Constants;
use crate::spirv::{DeclaredEntry, Id, Index, Type};
use hlslc::builtins::Stage;
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Workgroup {
    /// A side that cannot be worked out is zero.
    pub size: [u32; 3],
    pub shared_bytes: u64,
    /// The size of the payload from an amplification shader to its mesh shaders.
    pub payload_bytes: u64,
    /// The most vertices and primitives that a mesh shader gives.
    pub outputs: [u32; 2],
}

impl Requirements {
    /// The workgroup of an entry point under these specialisation constants. A stage without
    /// workgroups has an empty one.
    pub fn workgroup(&self, stage: Stage, name: &str, constants: &[(u32, Vec<u8>)]) -> Workgroup {
        let index = &self.index;
        let has_workgroups = matches!(stage, Stage::Compute | Stage::Amplification | Stage::Mesh);
        let Some(entry) = index.entry(stage, name).filter(|_| has_workgroups) else {
            return Workgroup::default();
        };
        let constants = Constants::of(index, constants);
        let count = |mode| index.mode(entry, mode).and_then(|it| it.first().copied());
        let mut workgroup = Workgroup {
            size: size(index, entry, &constants),
            outputs: [
                ExecutionMode::OutputVertices,
                ExecutionMode::OutputPrimitivesEXT,
            ]
            .map(|mode| count(mode).unwrap_or(0)),
            ..Workgroup::default()
        };
        let mut layouts = Layouts {
            index,
            constants,
            known: HashMap::new(),
        };
        for variable in used_variables(index, entry) {
            let Some(pointer) = index.pointer_type(variable) else {
                continue;
            };
            let total = match pointer.class {
                StorageClass::Workgroup => &mut workgroup.shared_bytes,
                StorageClass::TaskPayloadWorkgroupEXT => &mut workgroup.payload_bytes,
                _ => continue,
            };
            let layout = layouts.of(pointer.pointee);
            // Blocks, which are laid out explicitly, all lie over one another.
            *total = if index.has_decoration(pointer.pointee, Decoration::Block) {
                layout.bytes.max(*total)
            } else {
                layout.end_after(*total)
            };
        }
        workgroup
    }
}

/// A constant that is the builtin WorkgroupSize takes precedence over the execution modes.
fn size(index: &Index, entry: &DeclaredEntry, constants: &Constants) -> [u32; 3] {
    let is_size = |id| index.builtin(id) == Some(BuiltIn::WorkgroupSize as u32);
    let builtin = index.globals().find(|it| it.result.is_some_and(is_size));
    let ids = builtin
        .map(|it| &it.operands[..])
        .or(index.mode(entry, ExecutionMode::LocalSizeId));
    match (ids, index.mode(entry, ExecutionMode::LocalSize)) {
        (Some(&[x, y, z]), _) => [x, y, z].map(|id| constants.get(id).unwrap_or(0)),
        (_, Some(&[x, y, z])) => [x, y, z],
        _ => [0; 3],
    }
}

#[derive(Clone, Copy)]
struct Layout {
    bytes: u64,
    alignment: u64,
}

impl Layout {
    /// Where a value of this layout ends, if it is put in the first place from `offset` on.
    fn end_after(self, offset: u64) -> u64 {
        let start = offset
            .div_ceil(self.alignment)
            .saturating_mul(self.alignment);
        start.saturating_add(self.bytes)
    }

    fn stride(self) -> u64 {
        Layout { bytes: 0, ..self }.end_after(self.bytes)
    }
}

/// Types as std430 lays them out, which is the most that Vulkan lets a device take for them.
struct Layouts<'a> {
    index: &'a Index,
    constants: Constants<'a>,
    known: HashMap<Id, Layout>,
}

impl Layouts<'_> {
    fn of(&mut self, id: Id) -> Layout {
        if let Some(known) = self.known.get(&id) {
            return *known;
        }
        let (bytes, alignment) = match self.index.type_by_id(id) {
            Type::Int { bits, .. } | Type::Float { bits, .. } => {
                (u64::from(bits / 8), u64::from(bits / 8))
            }
            Type::Vector { component, count } => {
                let (bytes, count) = (self.of(component).bytes, u64::from(count));
                (
                    bytes.saturating_mul(count),
                    bytes.saturating_mul(count.next_power_of_two()),
                )
            }
            Type::Matrix { column, count } => self.list(id, column, count),
            Type::Array { element, length } => {
                self.list(id, element, self.constants.get(length).unwrap_or(0))
            }
            Type::Struct { members } => self.structure(id, members),
            _ => (4, 4),
        };
        let layout = Layout {
            bytes,
            alignment: alignment.max(1),
        };
        self.known.insert(id, layout);
        layout
    }

    fn list(&mut self, id: Id, element: Id, count: u32) -> (u64, u64) {
        let element = self.of(element);
        let stated = self.index.decoration_value(id, Decoration::ArrayStride);
        let stride = stated.map_or(element.stride(), u64::from);
        (stride.saturating_mul(count.into()), element.alignment)
    }

    fn structure(&mut self, id: Id, members: &[Id]) -> (u64, u64) {
        let (mut end, mut alignment) = (0u64, 1);
        for (position, &member) in (0..).zip(members) {
            let member = self.of(member);
            let target = crate::spirv::Annotated::Member(id, position);
            end = match self.index.decoration_value(target, Decoration::Offset) {
                Some(offset) => end.max(member.bytes.saturating_add(offset.into())),
                None => member.end_after(end),
            };
            alignment = member.alignment.max(alignment);
        }
        (end, alignment)
    }
}
