//! MessagePack with named fields, the format of everything that is sent on a socket, stored, or passed between nodes.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// Why a record cannot be read.
#[derive(Clone, Debug, thiserror::Error)]
pub enum RecordError {
    /// Its format is later than any that this release knows.
    #[error("it was written by a newer Ballroom (format {0}); upgrade to open it")]
    Newer(u32),
    /// It is not what it should be, for this reason.
    #[error("it is damaged ({0}) and has been left as it is")]
    Damaged(String),
}

/// The bytes of a value.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    // Enough for most messages, which would otherwise grow several times.
    let mut bytes = Vec::with_capacity(256);
    rmp_serde::encode::write_named(&mut bytes, value).expect("a record is plain data");
    bytes
}

/// Reads a record.
pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, RecordError> {
    rmp_serde::from_slice(bytes).map_err(|error| RecordError::Damaged(error.to_string()))
}

/// Reads a record whose field `format` is no later than `latest`.
pub fn decode_versioned<T: DeserializeOwned>(bytes: &[u8], latest: u32) -> Result<T, RecordError> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    let Versioned { format } = decode(bytes)?;
    if format <= latest { decode(bytes) } else { Err(RecordError::Newer(format)) }
}
