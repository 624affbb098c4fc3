//! Secrets: host keys, the operator's key, and the tokens that let a player come back.

use ballroom_protocol::PlayerId;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Random bytes from the operating system.
pub fn random_bytes<const BYTES: usize>() -> [u8; BYTES] {
    let mut bytes = [0; BYTES];
    getrandom::fill(&mut bytes).expect("the operating system provides random numbers");
    bytes
}

pub fn random_hex<const BYTES: usize>() -> String {
    hex::encode(random_bytes::<BYTES>())
}

/// A fresh key of 128 bits.
pub fn new_key() -> String {
    random_hex::<16>()
}

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// All that is kept of a key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyHash(String);

impl KeyHash {
    pub fn of(key: &str) -> Self {
        Self(digest(key))
    }

    /// Compares in constant time.
    pub fn matches(&self, key: &str) -> bool {
        self.0.as_bytes().ct_eq(digest(key).as_bytes()).into()
    }
}

/// Signs player ids, so that a room need not remember everyone who might return.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TokenSigner(String);

impl TokenSigner {
    pub fn random() -> Self {
        Self(new_key())
    }

    pub fn sign(&self, player: PlayerId) -> String {
        let signature = digest(format!("{}{player}", self.0));
        format!("{player}.{}", &signature[..32])
    }

    /// A number that stands for `identity` here, and does not give it away.
    pub fn pseudonym(&self, identity: impl std::fmt::Display) -> u32 {
        let hash = Sha256::digest(format!("{} {identity}", self.0));
        u32::from_le_bytes([hash[0], hash[1], hash[2], hash[3]])
    }

    /// The player whom `token` was signed for.
    pub fn verify(&self, token: &str) -> Option<PlayerId> {
        let player = PlayerId(token.split_once('.')?.0.parse().ok()?);
        bool::from(self.sign(player).as_bytes().ct_eq(token.as_bytes())).then_some(player)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_serves_one_player_in_one_room() {
        let signer = TokenSigner::random();
        let token = signer.sign(PlayerId(7));
        assert_eq!(signer.verify(&token), Some(PlayerId(7)));
        assert_eq!(signer.verify(&token.replacen('7', "8", 1)), None);
        assert_eq!(TokenSigner::random().verify(&token), None);
    }
}
