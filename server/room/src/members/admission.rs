//! Who may come into a room, and who may read it.

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};

use super::Members;
use crate::config::RoomConfig;
use crate::interface::JoinRequest;
use crate::meta::RoomMeta;
use crate::reply::ConnectionId;

/// Who someone that may come in turns out to be.
pub struct Admitted {
    pub is_host: bool,
    /// The player that their token names.
    pub returning: Option<PlayerId>,
}

pub fn check_join(
    connection: ConnectionId,
    request: &JoinRequest,
    members: &Members,
    meta: &RoomMeta,
    config: &RoomConfig,
) -> Result<Admitted, Refused> {
    let returning = request.resume.as_ref().and_then(|token| meta.signer.verify(token));
    if let Some(key) = &request.caller.key {
        return meta.host_key.check(key, config.operator_key.as_ref()).map(|()| Admitted { is_host: true, returning });
    }
    let replaces_member = returning.is_some_and(|player| members.connection_of(player).is_some());
    if returning.is_some_and(|player| meta.kicked.contains(&player)) {
        Err(kicked())
    } else if meta.locked && returning.is_none() {
        Err(locked())
    } else if !replaces_member && members.count_beside(connection) >= config.max_clients {
        Err(ErrorCode::RoomFull.because(format_args!("room full: it holds {} people", members.len())))
    } else {
        Ok(Admitted { is_host: false, returning })
    }
}

/// A locked room shows itself only to those whom it would let in. `secret` is a key or a player's token.
pub fn check_reader(secret: Option<&str>, meta: &RoomMeta, config: &RoomConfig) -> Result<(), Refused> {
    let is_player = |token| meta.signer.verify(token).is_some_and(|player| !meta.kicked.contains(&player));
    let is_host = |key| meta.host_key.check(key, config.operator_key.as_ref()).is_ok();
    let may_read = !meta.locked || secret.is_some_and(|secret| is_player(secret) || is_host(secret));
    may_read.then_some(()).ok_or_else(locked)
}

pub fn kicked() -> Refused {
    ErrorCode::Kicked.because("the host has removed you from this room")
}

pub fn locked() -> Refused {
    ErrorCode::Locked.because("the host has locked this room")
}
