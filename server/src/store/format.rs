//! Whatever is stored, or sent from node to node, is MessagePack with named fields.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::StoreError;

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect("a record is plain data")
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, StoreError> {
    rmp_serde::from_slice(bytes).map_err(|error| StoreError::Damaged(error.to_string()))
}

/// Reads a record whose `format` is no later than `latest`.
pub fn decode_versioned<T: DeserializeOwned>(bytes: &[u8], latest: u32) -> Result<T, StoreError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let Versioned { format } = decode(bytes)?;
    if format <= latest { decode(bytes) } else { Err(StoreError::Newer(format)) }
}
