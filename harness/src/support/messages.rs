//! Messages between this process and its children, over a socket.

use serde::{Serialize, de::DeserializeOwned};
use std::io::{self, Read, Write};

const LENGTH_BYTES: usize = size_of::<u64>();

/// The message behind its length, so that it can be encoded outside a lock and sent in one write.
pub(crate) fn frame(message: &impl Serialize) -> Vec<u8> {
    let mut bytes =
        postcard::to_extend(message, vec![0; LENGTH_BYTES]).expect("messages are plain data");
    let length = (bytes.len() - LENGTH_BYTES) as u64;
    bytes[..LENGTH_BYTES].copy_from_slice(&length.to_le_bytes());
    bytes
}

pub(crate) fn send(mut socket: impl Write, message: &impl Serialize) -> io::Result<()> {
    socket.write_all(&frame(message))
}

pub(crate) fn receive<T: DeserializeOwned>(mut socket: impl Read) -> io::Result<T> {
    let mut length = [0; LENGTH_BYTES];
    socket.read_exact(&mut length)?;
    // A child with corrupt memory may send any length, so the buffer grows only with what arrives.
    let mut bytes = Vec::new();
    socket
        .take(u64::from_le_bytes(length))
        .read_to_end(&mut bytes)?;
    postcard::from_bytes(&bytes).map_err(io::Error::other)
}
