//! The Vulkan memory model, in which accesses and barriers state what decorations otherwise imply.
//!
//! Every access to memory that invocations share is non-private, so barriers order it, and every
//! barrier makes writes available and visible. An access to a coherent resource does that itself.

use super::{Id, Words, Writer};
use crate::intrinsics::{Intrinsic, Lowering, Operand};
use crate::ir::{Function, Value};
use rspirv::spirv::{
    Decoration, ImageOperands, MemoryAccess, MemorySemantics, Op, Scope, StorageClass,
};

impl Writer<'_> {
    fn is_decorated(&self, function: &Function, pointer: Value, decoration: Decoration) -> bool {
        match function.root(pointer) {
            Value::Global(id) => self.module.globals[id].has(decoration),
            _ => false,
        }
    }

    /// The scope of all the device's invocations. In this model, `Device` would need a feature.
    pub(super) fn device_scope(&self) -> Scope {
        if self.options.vulkan_memory_model {
            Scope::QueueFamily
        } else {
            Scope::Device
        }
    }

    /// The memory operands of a load or a store, under either model.
    pub(super) fn memory_operands(
        &mut self,
        function: &Function,
        pointer: Value,
        is_store: bool,
    ) -> Words {
        use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
        let Some((space, held)) = self.module.as_pointer(self.type_of(function, pointer)) else {
            return Words::new();
        };
        let (mut mask, mut words) = (MemoryAccess::NONE, Words::new());
        if space == PhysicalStorageBuffer {
            mask |= MemoryAccess::ALIGNED;
            words.push(self.widest_scalars[held]);
        }
        if self.options.vulkan_memory_model {
            let has = |decoration| self.is_decorated(function, pointer, decoration);
            if has(Decoration::Volatile) {
                mask |= MemoryAccess::VOLATILE;
            }
            if matches!(space, Workgroup | StorageBuffer | PhysicalStorageBuffer)
                && !has(Decoration::NonWritable)
            {
                mask |= MemoryAccess::NON_PRIVATE_POINTER;
                if has(Decoration::Coherent) {
                    mask |= if is_store {
                        MemoryAccess::MAKE_POINTER_AVAILABLE
                    } else {
                        MemoryAccess::MAKE_POINTER_VISIBLE
                    };
                    words.push(self.uint(Scope::QueueFamily as u32));
                }
            }
        }
        if !mask.is_empty() {
            words.insert(0, mask.bits());
        }
        words
    }

    /// The image operands that a read or a write of a storage image needs.
    pub(super) fn texel_operands(
        &mut self,
        function: &Function,
        image: Value,
        op: Op,
    ) -> (ImageOperands, Option<Id>) {
        let flag = match op {
            _ if !self.options.vulkan_memory_model => return (ImageOperands::NONE, None),
            Op::ImageRead => ImageOperands::MAKE_TEXEL_VISIBLE,
            Op::ImageWrite => ImageOperands::MAKE_TEXEL_AVAILABLE,
            _ => return (ImageOperands::NONE, None),
        };
        if !self.is_decorated(function, image, Decoration::Coherent) {
            return (ImageOperands::NON_PRIVATE_TEXEL, None);
        }
        (
            ImageOperands::NON_PRIVATE_TEXEL | flag,
            Some(self.uint(Scope::QueueFamily as u32)),
        )
    }

    /// The operands of a barrier in this model. `None` for any other intrinsic or model.
    pub(super) fn barrier_operands(&mut self, intrinsic: Intrinsic, op: Op) -> Option<Vec<Id>> {
        if !self.options.vulkan_memory_model
            || !matches!(op, Op::ControlBarrier | Op::MemoryBarrier)
        {
            return None;
        }
        let Lowering::Core(_, [.., Operand::Constant(scope), Operand::Constant(semantics)]) =
            intrinsic.row().lowering
        else {
            return None;
        };
        let mut semantics = MemorySemantics::from_bits_retain(*semantics)
            | MemorySemantics::ACQUIRE_RELEASE
            | MemorySemantics::MAKE_AVAILABLE
            | MemorySemantics::MAKE_VISIBLE;
        if intrinsic == Intrinsic::PatchBarrier {
            semantics |= MemorySemantics::OUTPUT_MEMORY;
        }
        let scope = if *scope == Scope::Device as u32 {
            Scope::QueueFamily
        } else {
            Scope::Workgroup
        };
        let numbers = [Scope::Workgroup as u32, scope as u32, semantics.bits()];
        Some(
            numbers[usize::from(op == Op::MemoryBarrier)..]
                .iter()
                .map(|number| self.uint(*number))
                .collect(),
        )
    }
}
