//! What the reference device knows of a readback, beyond its bytes.

use super::Readback;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A driver's readback has none.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Remarks {
    /// What is undefined by the letter, and gives the same values on every known device.
    pub warnings: Vec<String>,
    pub doubts: Vec<Doubted>,
}

/// The bytes of one resource that the specification does not fix, for one cause.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Doubted {
    pub resource: ReadResource,
    pub bytes: Vec<Range<usize>>,
    pub certainty: Certainty,
    /// For bounded floats, an estimate of how far another device may be from these values.
    pub radius: f32,
    /// Whether the choices that an audit tries stand for those of real devices. A value that none
    /// of them changes may then be relied on.
    pub is_tried: bool,
    /// The reason, and the instruction or the source line.
    pub cause: String,
}

/// By its index in the plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum ReadResource {
    Buffer(usize),
    Image(usize),
    Stencil(usize),
}

/// From the most that is promised to the least.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Certainty {
    Bounded,
    /// The implementation chooses.
    Open,
    /// No value is promised.
    Poison,
}

impl Readback {
    pub fn bytes(&self, resource: ReadResource) -> &[u8] {
        let bytes = match resource {
            ReadResource::Buffer(index) => self.buffers.get(index),
            ReadResource::Image(index) => self.images.get(index).map(|it| &it.data),
            ReadResource::Stencil(index) => self.images.get(index).map(|it| &it.stencil),
        };
        bytes.map_or(&[], Vec::as_slice)
    }
    pub fn bytes_mut(&mut self, resource: ReadResource) -> &mut [u8] {
        match resource {
            ReadResource::Buffer(index) => &mut self.buffers[index],
            ReadResource::Image(index) => &mut self.images[index].data,
            ReadResource::Stencil(index) => &mut self.images[index].stencil,
        }
    }

    /// A copy in which the doubted bytes are far from what they were.
    pub fn with_others<'a>(&self, doubts: impl IntoIterator<Item = &'a Doubted>) -> Readback {
        let mut other = self.clone();
        for doubted in doubts {
            let bytes = other.bytes_mut(doubted.resource);
            for offset in doubted.bytes.iter().cloned().flatten() {
                if let Some(byte) = bytes.get_mut(offset) {
                    *byte ^= 0x5B;
                }
            }
        }
        other
    }
}
