//! How much all guests together may add to a room. The world limits each player, but a new connection is a new player.

use std::net::IpAddr;

use ballroom_protocol::message::Refused;
use ballroom_protocol::{ErrorCode, PlayerId};
use ballroom_world::World;

use crate::meta::RoomMeta;

/// Checks that a guest may add something. `address` is `None` for the server's own machine.
pub fn check(
    player: PlayerId,
    address: Option<IpAddr>,
    most: usize,
    world: &World,
    meta: &mut RoomMeta,
) -> Result<(), Refused> {
    let left = (meta.hosts_weight + most).saturating_sub(world.weight());
    if left == 0 {
        return Err(ErrorCode::Quota.because(format_args!("guests may add {most} bodies to a room between them")));
    }
    // Guests at one address may use at most half of what the others have left, so there is space for a newcomer.
    if address.is_some_and(|address| weight_added_from(address, player, world, meta) >= left) {
        return Err(ErrorCode::Quota.because("guests at your address have added their share; remove something"));
    }
    Ok(())
}

/// What the guests at an address have added. `player` counts as one of them from now on.
fn weight_added_from(address: IpAddr, player: PlayerId, world: &World, meta: &mut RoomMeta) -> usize {
    let address = meta.player_at(Some(address));
    if !meta.builders.contains_key(&player) {
        meta.builders.retain(|&builder, _| world.weight_added_by(builder) > 0);
    }
    meta.builders.insert(player, address);
    let same_address = meta.builders.iter().filter(|(_, at)| **at == address);
    same_address.map(|(&builder, _)| world.weight_added_by(builder)).sum()
}
