//! Compressing the large parts of a record. A world repeats its keys for every body, and shrinks several times over.

use ballroom_protocol::msgpack::{RecordError, decode, encode};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A value as MessagePack, in an LZ4 block.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    lz4_flex::block::compress_prepend_size(&encode(value))
}

pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RecordError> {
    let unpacked = lz4_flex::block::decompress_size_prepended(bytes);
    decode(&unpacked.map_err(|error| RecordError::Damaged(error.to_string()))?)
}
