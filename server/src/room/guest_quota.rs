//! How much guests may add to a room between them. A guest's own quota starts afresh with each new connection.

use std::net::IpAddr;

use ballroom_protocol::ErrorCode;
use ballroom_protocol::PlayerId;
use ballroom_protocol::command::Command;
use ballroom_protocol::message::Refused;
use ballroom_world::Actor;

use super::Room;

impl Room {
    /// Makes sure of space for whatever a command may add. `address` is `None` for the server's own machine.
    pub(super) fn make_space(
        &mut self,
        actor: Actor,
        address: Option<IpAddr>,
        command: &Command,
    ) -> Result<(), Refused> {
        if !self.world().may_grow(actor.player, command) {
            return Ok(());
        }
        let (weight, most) = (self.world().weight(), self.services.limits.max_guest_bodies_per_room);
        let left = (self.charter.hosts_weight + most).saturating_sub(weight);
        if !actor.is_host {
            if left == 0 {
                return Err(
                    ErrorCode::Quota.because(format_args!("guests may add {most} bodies to a room between them"))
                );
            }
            // Nobody takes more than they leave, so there is space for whoever comes next.
            if address.is_some_and(|address| self.weight_added_from(address, actor.player) >= left) {
                return Err(ErrorCode::Quota.because("guests at your address have added their share; remove something"));
            }
        }
        self.owner.claim(weight + 1)
    }

    /// What the guests at an address have added, counting `player` among them from now on.
    fn weight_added_from(&mut self, address: IpAddr, player: PlayerId) -> usize {
        let (world, household) = (self.timeline.world(), self.charter.player_at(Some(address)));
        let builders = &mut self.charter.builders;
        if !builders.contains_key(&player) {
            builders.retain(|&builder, _| world.weight_added_by(builder) > 0);
        }
        builders.insert(player, household);
        let neighbours = builders.iter().filter(|(_, at)| **at == household);
        neighbours.map(|(&builder, _)| world.weight_added_by(builder)).sum()
    }
}
