//! What a supervisor and a worker say to each other, over a socket that is the worker's standard
//! input. Drivers print to standard output and error, so neither of those can carry it.

use crate::model::device::{DeviceInfo, Validation};
use crate::model::plan::Execution;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};

/// The supervisor's first message. After `Open`, each message is an id, an admitted plan, and
/// what its modules need.
#[derive(Serialize, Deserialize)]
pub(super) enum Task {
    List,
    Open {
        device: Option<String>,
        validation: Validation,
    },
}

/// The worker's first message. After `Opened`, each message is an id and a [`PlanReply`].
#[derive(Serialize, Deserialize)]
pub(super) enum Greeting {
    Devices(Vec<DeviceInfo>),
    Opened {
        device: Box<DeviceInfo>,
        validation: bool,
    },
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct PlanReply {
    pub execution: Execution,
    /// Another plan in this worker may be the cause, and the worker must be replaced.
    pub tainted: bool,
}

const LENGTH_BYTES: usize = size_of::<u64>();

/// The message behind its length, so that it can be encoded outside a lock and sent in one write.
pub(super) fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut bytes =
        postcard::to_extend(message, vec![0; LENGTH_BYTES]).expect("messages are plain data");
    let length = (bytes.len() - LENGTH_BYTES) as u64;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub(super) fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    socket.write_all(&frame(message))
}

pub(super) fn receive<T: DeserializeOwned>(mut socket: impl Read) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    socket.read_exact(&mut length)?;
    // A worker with corrupt memory may send any length, so the buffer grows only with what arrives.
    let mut bytes = Vec::new();
    socket
        .take(u64::from_le_bytes(length))
        .read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
