//! Secrets: host keys, the operator's key, and the tokens that let a player come back.

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use hmac::{Hmac, Mac};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use subtle::ConstantTimeEq;

/// Starts the secret of a signer that uses HMAC. Rooms that were stored without it sign with SHA-256 of the secret and
/// the message. They keep doing so, because their players' tokens and their stored owners were made that way.
const HMAC_PREFIX: &str = "hmac-sha256:";

/// The bytes of a signature that a token carries.
const SIGNATURE_BYTES: usize = 16;

/// The SHA-256 of some bytes, in hexadecimal.
pub fn digest(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// The hash of a key, which is all that is kept of it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct KeyHash(String);

impl KeyHash {
    /// Hashes a key.
    pub fn of(key: &str) -> Self {
        Self(digest(key))
    }

    /// Compares in constant time.
    pub fn matches(&self, key: &str) -> bool {
        self.0.as_bytes().ct_eq(digest(key).as_bytes()).into()
    }

    /// Accepts the key that this is the hash of, as a room's host key, or the operator's.
    pub fn check(&self, key: &str, operator_key: Option<&Self>) -> Result<(), Refused> {
        let is_right = self.matches(key) || operator_key.is_some_and(|operator| operator.matches(key));
        is_right.then_some(()).ok_or_else(|| ErrorCode::WrongKey.because("that is not this room's host key"))
    }
}

/// Who a token stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Identity {
    pub player: PlayerId,
    /// The id of the person's first player.
    pub person: PlayerId,
}

/// Signs identities, so that a room need not remember everyone who might return.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct TokenSigner(String);

impl TokenSigner {
    /// `secret` must be random, and is stored with the room.
    pub fn new(secret: &str) -> Self {
        Self(format!("{HMAC_PREFIX}{secret}"))
    }

    /// A token is `PLAYER-PERSON.SIGNATURE`, or `PLAYER.SIGNATURE` for a person's first player.
    pub(crate) fn sign(&self, Identity { player, person }: Identity) -> String {
        let ids = if player == person { player.to_string() } else { format!("{player}-{person}") };
        format!("{ids}.{}", hex::encode(&self.mac(&ids)[..SIGNATURE_BYTES]))
    }

    /// Whom `token` was signed for.
    pub(crate) fn verify(&self, token: &str) -> Option<Identity> {
        let (ids, _) = token.split_once('.')?;
        let (player, person) = ids.split_once('-').unwrap_or((ids, ids));
        let identity = Identity { player: PlayerId(player.parse().ok()?), person: PlayerId(person.parse().ok()?) };
        bool::from(self.sign(identity).as_bytes().ct_eq(token.as_bytes())).then_some(identity)
    }

    /// A number that stands for `identity` in this room, and does not give it away.
    pub(crate) fn pseudonym(&self, identity: impl std::fmt::Display) -> u32 {
        // No token's message starts with a space.
        let [a, b, c, d, ..] = self.mac(&format!(" {identity}"));
        u32::from_le_bytes([a, b, c, d])
    }

    fn mac(&self, message: &str) -> [u8; 32] {
        match self.0.strip_prefix(HMAC_PREFIX) {
            Some(secret) => {
                let mac = Hmac::<Sha256>::new_from_slice(secret.as_bytes()).expect("HMAC takes a key of any length");
                mac.chain_update(message).finalize().into_bytes().into()
            }
            None => Sha256::new_with_prefix(&self.0).chain_update(message).finalize().into(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_serves_one_player_in_one_room() {
        let signer = TokenSigner::new("one");
        for (player, person) in [(7, 7), (7, 3), (9, 7)] {
            let identity = Identity { player: PlayerId(player), person: PlayerId(person) };
            let token = signer.sign(identity);
            assert_eq!(signer.verify(&token), Some(identity));
            assert_eq!(signer.verify(&token.replacen('7', "8", 1)), None);
            assert_eq!(TokenSigner::new("another").verify(&token), None);
        }
    }

    #[test]
    fn a_new_room_signs_as_rfc_4231_does() {
        let mac = TokenSigner::new("Jefe").mac("what do ya want for nothing?");
        assert_eq!(hex::encode(mac), "5bdcc146bf60754e6a042426089575c75a003f089d2739839dec58b964ec3843");
    }
}
