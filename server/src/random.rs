//! Keys and ids that nobody can guess.

use ballroom_protocol::RoomId;

fn bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    bytes
}

pub fn number() -> u64 {
    u64::from_ne_bytes(bytes())
}

pub fn hex<const BYTES: usize>() -> String {
    hex::encode(bytes::<BYTES>())
}

/// A key of 128 bits.
pub fn key() -> String {
    hex::<16>()
}

/// 96 random bits after `prefix`.
pub fn room_id(prefix: &str) -> RoomId {
    format!("{prefix}{}", hex::<12>()).parse().expect("hexadecimal digits may be in an id")
}
