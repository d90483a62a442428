//! What a plan does, step by step.
//!
//! Only the last contents of a resource are read back. To see them between two passes, a plan
//! copies the resource to another that it reads back:
//!
//! ```text
//! Run(0)                      the first pass writes buffer 0
//! CopyBuffer { 0 → 1 }        buffer 1 keeps what it wrote
//! Run(1)                      the second pass writes buffer 0 again
//! ```

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Command {
    /// Runs the pass with this index. A pass may run any number of times.
    Run(usize),
    /// Writes bytes into a buffer.
    Update {
        buffer: usize,
        offset: u64,
        data: Vec<u8>,
    },
    /// Fills one mip level of an image, in all of its layers and aspects.
    Clear {
        image: usize,
        level: u32,
        value: ClearValue,
    },
    /// Copies as many bytes as the smaller buffer has.
    CopyBuffer { from: usize, to: usize },
    /// Copies all aspects of the first mip level, between images of one format and size.
    CopyImage { from: usize, to: usize },
    /// Fills the main aspect of an image's first mip level from tightly packed texels.
    CopyToImage { buffer: usize, image: usize },
    /// The reverse of `CopyToImage`.
    CopyFromImage { image: usize, buffer: usize },
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClearValue {
    /// The bits of a `VkClearColorValue`: integers for integer formats, and otherwise floats.
    Color([u32; 4]),
    DepthStencil {
        depth: f32,
        stencil: u8,
    },
}
