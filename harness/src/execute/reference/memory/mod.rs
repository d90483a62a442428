//! The bytes of a buffer or an image, with the doubt on each and who last touched it.

mod aliases;
mod races;
mod shadow;

pub(super) use aliases::Aliases;
pub(super) use races::{Accessor, Clock, History, Invocation, Order, Race, Storage, Touch, Visit};
pub(super) use shadow::Shadow;

use super::value::{Doubt, Value};

pub(super) struct Memory {
    pub name: String,
    pub bytes: Vec<u8>,
    pub doubts: Shadow<Doubt>,
    pub storage: Storage,
    /// Present while a pass that may write the memory runs.
    pub history: Option<History>,
}

impl Memory {
    pub fn new(name: String, bytes: Vec<u8>, storage: Storage) -> Memory {
        Memory {
            name,
            bytes,
            doubts: Shadow::new(Doubt::NONE),
            storage,
            history: None,
        }
    }

    /// The scalar of `size` bytes at `offset`.
    pub fn read(&self, offset: usize, size: usize) -> Value {
        let mut bytes = [0; 8];
        bytes[..size].copy_from_slice(&self.bytes[offset..][..size]);
        Value {
            bits: u64::from_le_bytes(bytes),
            doubt: self.doubt(offset, size),
        }
    }

    /// A radius means something only for the very scalar that was written with it.
    pub fn doubt(&self, offset: usize, size: usize) -> Doubt {
        let first = self.doubts.get(offset);
        if self.doubts.is_untouched() {
            return first;
        }
        let others = (offset + 1..offset + size).map(|at| self.doubts.get(at));
        others.fold(first, |joint, own| {
            if own == joint {
                joint
            } else {
                joint.as_bits().or(own.as_bits())
            }
        })
    }

    pub fn write(&mut self, offset: usize, size: usize, value: Value) {
        self.bytes[offset..][..size].copy_from_slice(&value.bits.to_le_bytes()[..size]);
        self.doubts.fill(offset..offset + size, value.doubt);
    }

    /// Writes bytes that are exact.
    pub fn write_bytes(&mut self, offset: usize, bytes: &[u8]) {
        self.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
        self.doubts.fill(offset..offset + bytes.len(), Doubt::NONE);
    }

    /// Takes the first `size` bytes of another memory.
    pub fn copy_from(&mut self, source: &Memory, size: usize) {
        self.write_bytes(0, &source.bytes[..size]);
        for (offset, doubt) in source
            .doubts
            .changed()
            .take_while(|(offset, _)| *offset < size)
        {
            self.doubts.fill(offset..offset + 1, doubt);
        }
    }
}
