//! Who may come into a room, and who may read it.

use ballroom_protocol::command::Access;
use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::Actor;

use super::Members;
use crate::config::RoomConfig;
use crate::interface::{Caller, JoinRequest};
use crate::keys::Identity;
use crate::meta::RoomMeta;
use crate::reply::ConnectionId;

/// Who someone that may come in turns out to be.
pub struct Admitted {
    pub is_host: bool,
    /// The player that their `resume` token names.
    pub returning: Option<PlayerId>,
    /// The person that either token names.
    pub person: Option<PlayerId>,
}

pub fn check_join(
    connection: ConnectionId,
    request: &JoinRequest,
    members: &Members,
    meta: &RoomMeta,
    config: &RoomConfig,
) -> Result<Admitted, Refused> {
    let [resumed, other] = [&request.resume, &request.person].map(|token| meta.signer.verify(token.as_ref()?));
    let (returning, person) = (resumed.map(|known| known.player), resumed.or(other).map(|known| known.person));
    let admitted = |is_host| Admitted { is_host, returning, person };
    if let Some(key) = &request.caller.key {
        return meta.host_key.check(key, config.operator_key.as_ref()).map(|()| admitted(true));
    }
    let replaces_member = returning.is_some_and(|player| members.connection_of(player).is_some());
    if [resumed, other].iter().flatten().any(|known| meta.bans.contains(known.person)) {
        Err(kicked())
    } else if meta.locked && person.is_none() {
        Err(locked())
    } else if !replaces_member && members.count_beside(connection) >= config.max_clients {
        Err(ErrorCode::RoomFull.because(format_args!("room full: it holds {} people", members.len())))
    } else {
        Ok(admitted(false))
    }
}

/// Who sends a command over HTTP: the host, the person whose token it has, or else the guest of its address.
pub fn identify_http(caller: &Caller, access: Access, meta: &RoomMeta, config: &RoomConfig) -> Result<Actor, Refused> {
    let actor = match caller.key.as_ref().map(|key| (key, meta.signer.verify(key))) {
        Some((_, Some(Identity { player, person }))) => Actor { player, person, is_host: false },
        Some((key, None)) => {
            meta.host_key.check(key, config.operator_key.as_ref())?;
            Actor::host(meta.host_over_http())
        }
        // A page that has lost its socket pings with no token, to learn whether the server is up.
        None if access == Access::Watch => return Ok(Actor::guest(meta.player_at(caller.address))),
        None if meta.locked => return Err(locked()),
        None => Actor::guest(meta.player_at(caller.address)),
    };
    if meta.bans.covers_http_guest(actor.person) {
        let cause =
            "the host has removed someone at your address; send a player's token as Authorization: Bearer TOKEN";
        return Err(ErrorCode::Kicked.because(cause));
    }
    if meta.bans.contains(actor.person) { Err(kicked()) } else { Ok(actor) }
}

/// A locked room shows itself only to those whom it would let in. `secret` is a key or a player's token.
pub fn check_reader(secret: Option<&str>, meta: &RoomMeta, config: &RoomConfig) -> Result<(), Refused> {
    let is_player = |token| meta.signer.verify(token).is_some_and(|known| !meta.bans.contains(known.person));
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
