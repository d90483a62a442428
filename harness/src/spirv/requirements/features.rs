//! The features that a capability alone does not decide: a device has them for some widths, or for
//! some kinds of memory.

use crate::spirv::{Annotated, DeclaredEntry, Id, Index, Instruction, Type};
use rspirv::spirv::{Decoration, Dim, ExecutionMode, Op, StorageClass};

/// Such as `shaderDenormPreserveFloat16`, for each of the entry point's float controls.
pub(super) fn for_float_controls(index: &Index, entry: &DeclaredEntry) -> Vec<String> {
    use ExecutionMode::*;
    let mut features = Vec::new();
    // A mode may be given once for each width, and the index keeps only one of them.
    for declaration in index.globals().filter(|it| it.is(Op::ExecutionMode)) {
        if let [function, mode, bits] = declaration.operands[..]
            && function == entry.function
            && let Some(
                mode @ (DenormPreserve
                | DenormFlushToZero
                | SignedZeroInfNanPreserve
                | RoundingModeRTE
                | RoundingModeRTZ),
            ) = ExecutionMode::from_u32(mode)
        {
            features.push(format!("shader{mode:?}Float{bits}"));
        }
    }
    features
}

/// Such as `shaderSharedFloat32AtomicAdd`, if the instruction is an atomic that needs a feature.
pub(super) fn for_atomic(index: &Index, instruction: &Instruction) -> Option<String> {
    let operation = match instruction.op()? {
        Op::AtomicFAddEXT => "AtomicAdd",
        Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
        _ if instruction.is_within(Op::AtomicLoad, Op::AtomicXor) => "Atomics",
        _ => return None,
    };
    let pointer = index.pointer_type(instruction.operands[0])?;
    let memory = match pointer.class {
        StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT => "Shared",
        StorageClass::Image => "Image",
        _ => "Buffer",
    };
    match index.type_by_id(pointer.pointee) {
        Type::Int { bits: 64, .. } => Some(format!("shader{memory}Int64Atomics")),
        Type::Float { bits, .. } => Some(format!("shader{memory}Float{bits}{operation}")),
        _ => None,
    }
}

/// Whether a variable is a storage buffer or image without `NonWritable`. In a graphics stage that
/// alone needs the feature for stores (VUID-RuntimeSpirv-NonWritable-06340 and 06341).
pub(super) fn is_writable_storage(index: &Index, variable: Id) -> bool {
    let Some(pointer) = index.pointer_type(variable) else {
        return false;
    };
    let value = index
        .element_type(pointer.pointee)
        .unwrap_or(pointer.pointee);
    let is_writable = |target: Annotated| !index.has_decoration(target, Decoration::NonWritable);
    let is_storage = match index.type_by_id(value) {
        Type::Image(image) => !image.is_sampled && image.dim != Dim::DimSubpassData,
        Type::Struct { members } => {
            let is_buffer = pointer.class == StorageClass::StorageBuffer
                || index.has_decoration(value, Decoration::BufferBlock);
            let mut members = (0..members.len() as u32).map(|it| Annotated::Member(value, it));
            is_buffer && members.any(is_writable)
        }
        _ => false,
    };
    is_storage && is_writable(variable.into())
}
