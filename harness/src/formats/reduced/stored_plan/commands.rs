//! The stored commands of a plan.

use crate::model::plan;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum Command {
    Run(usize),
    Update {
        buffer: usize,
        offset: u64,
        data: Vec<u8>,
    },
    Clear {
        image: usize,
        level: u32,
        value: ClearValue,
    },
    CopyBuffer {
        from: usize,
        to: usize,
    },
    CopyImage {
        from: usize,
        to: usize,
    },
    CopyToImage {
        buffer: usize,
        image: usize,
    },
    CopyFromImage {
        image: usize,
        buffer: usize,
    },
}

impl From<plan::Command> for Command {
    fn from(value: plan::Command) -> Self {
        match value {
            plan::Command::Run(pass) => Self::Run(pass),
            plan::Command::Update {
                buffer,
                offset,
                data,
            } => Self::Update {
                buffer,
                offset,
                data,
            },
            plan::Command::Clear {
                image,
                level,
                value,
            } => Self::Clear {
                image,
                level,
                value: value.into(),
            },
            plan::Command::CopyBuffer { from, to } => Self::CopyBuffer { from, to },
            plan::Command::CopyImage { from, to } => Self::CopyImage { from, to },
            plan::Command::CopyToImage { buffer, image } => Self::CopyToImage { buffer, image },
            plan::Command::CopyFromImage { image, buffer } => Self::CopyFromImage { image, buffer },
        }
    }
}

impl From<Command> for plan::Command {
    fn from(value: Command) -> Self {
        match value {
            Command::Run(pass) => Self::Run(pass),
            Command::Update {
                buffer,
                offset,
                data,
            } => Self::Update {
                buffer,
                offset,
                data,
            },
            Command::Clear {
                image,
                level,
                value,
            } => Self::Clear {
                image,
                level,
                value: value.into(),
            },
            Command::CopyBuffer { from, to } => Self::CopyBuffer { from, to },
            Command::CopyImage { from, to } => Self::CopyImage { from, to },
            Command::CopyToImage { buffer, image } => Self::CopyToImage { buffer, image },
            Command::CopyFromImage { image, buffer } => Self::CopyFromImage { image, buffer },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) enum ClearValue {
    Color([u32; 4]),
    DepthStencil { depth: f32, stencil: u8 },
}

impl From<plan::ClearValue> for ClearValue {
    fn from(value: plan::ClearValue) -> Self {
        match value {
            plan::ClearValue::Color(bits) => Self::Color(bits),
            plan::ClearValue::DepthStencil { depth, stencil } => {
                Self::DepthStencil { depth, stencil }
            }
        }
    }
}

impl From<ClearValue> for plan::ClearValue {
    fn from(value: ClearValue) -> Self {
        match value {
            ClearValue::Color(bits) => Self::Color(bits),
            ClearValue::DepthStencil { depth, stencil } => Self::DepthStencil { depth, stencil },
        }
    }
}
