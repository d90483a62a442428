//! Finds the integers in memory that a module uses as pointers.
//!
//! hlslc keeps a `vk::BufferPointer` as a 64-bit integer, and GLSL may keep an address in a
//! `uvec2`. Only the cast says what such a member points to:
//!
//! ```text
//! %member = OpAccessChain %to_ulong %push %zero
//!   %bits = OpLoad %ulong %member
//!  %entry = OpConvertUToPtr %to_Entry %bits       so member 0 of the block points to an Entry
//! ```

use crate::spirv::{Id, Index, Type};
use rspirv::spirv::{Capability, Op, StorageClass};
use std::collections::{BTreeSet, HashMap, HashSet};

/// A struct's type, and the position of a member in it.
type MemberId = (Id, u32);

#[derive(Default)]
pub(super) struct Casts {
    /// The pointer types that each member is cast to.
    by_member: HashMap<MemberId, BTreeSet<Id>>,
    /// The pointer types that anything is cast to.
    pub types: BTreeSet<Id>,
}

impl Casts {
    pub fn of(index: &Index) -> Casts {
        let mut casts = Casts::default();
        if !index.has_capability(Capability::PhysicalStorageBufferAddresses) {
            return casts;
        }
        let mut stored = HashMap::<Id, Vec<Id>>::new();
        for store in index.instructions().iter().filter(|it| it.is(Op::Store)) {
            let values = stored.entry(store.operands[0]).or_default();
            values.push(store.operands[1]);
        }
        for cast in index.instructions() {
            if matches!(cast.op(), Some(Op::ConvertUToPtr | Op::Bitcast))
                && let Some(pointer) = cast.result_type
                && is_address(index, pointer)
            {
                casts.types.insert(pointer);
                for member in origins(index, &stored, cast.operands[0]) {
                    casts.by_member.entry(member).or_default().insert(pointer);
                }
            }
        }
        casts
    }

    /// The pointer type that a member is cast to, if there is just one.
    pub fn of_member(&self, parent: Id, position: u32) -> Option<Id> {
        let types = self.by_member.get(&(parent, position))?;
        types.first().copied().filter(|_| types.len() == 1)
    }
}

/// Whether the type is a pointer that holds a device address.
pub(super) fn is_address(index: &Index, id: Id) -> bool {
    match index.type_by_id(id) {
        Type::Pointer(pointer) => pointer.class == StorageClass::PhysicalStorageBuffer,
        _ => false,
    }
}

/// The members that `value` may have been read from. `stored` has what is stored to each pointer.
fn origins(index: &Index, stored: &HashMap<Id, Vec<Id>>, value: Id) -> Vec<MemberId> {
    let (mut members, mut pending, mut seen) = (Vec::new(), vec![value], HashSet::new());
    while let Some(value) = pending.pop() {
        let Some(definition) = index.definition(value).filter(|_| seen.insert(value)) else {
            continue;
        };
        match (definition.op(), &definition.operands[..]) {
            // In a sum, the address is taken to come before the offset.
            (Some(Op::CopyObject | Op::Bitcast | Op::IAdd | Op::ISub), &[from, ..]) => {
                pending.push(from);
            }
            (Some(Op::Select), [_, choices @ ..]) => pending.extend(choices),
            (Some(Op::Phi), pairs) => pending.extend(pairs.iter().step_by(2)),
            (Some(Op::CompositeExtract), &[composite, ref path @ ..]) => {
                let path = path.iter().map(|&step| Some(step));
                members.extend(last_member(index, index.type_of(composite), path));
            }
            (Some(Op::Load), &[pointer, ..]) => {
                pending.extend(stored.get(&pointer).into_iter().flatten());
                pending.push(pointer);
            }
            (Some(Op::AccessChain | Op::InBoundsAccessChain), &[base, ref path @ ..]) => {
                let whole = index.pointer_type(base).map(|pointer| pointer.pointee);
                match last_member(index, whole, path.iter().map(|&step| index.constant(step))) {
                    Some(member) => members.push(member),
                    None => pending.push(base),
                }
            }
            _ => {}
        }
    }
    members
}

/// The innermost member on the way into a value of the type `whole`. A step into an array need not
/// be constant.
fn last_member(
    index: &Index,
    whole: Option<Id>,
    path: impl Iterator<Item = Option<u32>>,
) -> Option<MemberId> {
    let (mut current, mut last) = (whole?, None);
    for step in path {
        current = match index.element_type(current) {
            Some(element) => element,
            None => {
                last = Some((current, step?));
                *index.member_types(current).get(step? as usize)?
            }
        };
    }
    last
}
