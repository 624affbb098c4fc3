//! Holds guests to their [shares](crate::members::guest_quota), and in `main` clears up after those who have gone.

use ballroom_protocol::PlayerId;
use ballroom_protocol::command::{Command, Cost};
use ballroom_protocol::message::Refused;

use super::Room;
use super::commands::Sender;
use crate::TICK_RATE;
use crate::history::WorldInput;
use crate::members::guest_quota::{GuestQuota, Resource};

/// The steps for which a guest's ties and water outlast them in `main`: enough for a reload, or a script's next request.
const ABSENCE: u64 = 60 * TICK_RATE;

impl Room {
    /// Checks that the sender may add this much, and notes whether they are a guest who builds.
    pub(super) fn check_share(&mut self, sender: Sender, growth: &[(Resource, f64)]) -> Result<(), Refused> {
        let Sender { actor, address, .. } = sender;
        if actor.is_host {
            // What a player added before they showed the key is the host's too.
            self.meta.builders.remove(&actor.person);
            return Ok(());
        }
        self.members.absent_since.remove(&actor.person);
        let (max_weight, is_main) = (self.config.max_guest_weight, self.id.is_main());
        let guests = GuestQuota { max_weight, is_main, world: self.timeline.world(), members: &self.members };
        guests.check(actor.person, address, growth, &mut self.meta)
    }

    /// Checks what a command takes of the shares that only `main` has, and that its [`Cost`] does not cover.
    pub(super) fn check_share_of_main(&mut self, sender: Sender, command: &Command) -> Result<(), Refused> {
        let (world, actor) = (self.timeline.world(), sender.actor);
        let growth = match command {
            _ if !self.id.is_main() => None,
            // A stream's amount is known only as it runs, so the last one may pass the share a little.
            Command::Pour { .. } => Some((Resource::Water, 0.0)),
            _ if actor.is_host => None,
            // A drag scales from the sizes that it began with, so even a scale under 1 may enlarge.
            Command::Transform(_) if command.policy().cost == Cost::Temporary => {
                Some((Resource::Area, world.growth_of(actor, command).area.into())).filter(|&(_, area)| area > 0.0)
            }
            _ => Some((Resource::Ties, world.ties_in(actor, command) as f64)).filter(|&(_, ties)| ties > 0.0),
        };
        growth.map_or(Ok(()), |growth| self.check_share(sender, &[growth]))
    }

    /// In `main`, makes space for what a guest has just added.
    pub(super) fn remove_leftovers(&mut self, player: PlayerId) {
        let (max_weight, is_main) = (self.config.max_guest_weight, self.id.is_main());
        while let Some(departed) = (GuestQuota { max_weight, is_main, world: self.world(), members: &self.members })
            .next_to_remove(player, &self.meta)
        {
            self.timeline.perform(WorldInput::RemoveAddedBy(departed));
            self.meta.builders.remove(&departed);
            self.saves.note_unlogged_edit();
        }
    }

    /// In `main`, once a second, removes the ties and the water of guests who have been gone for long enough.
    pub(super) fn remove_absent_guests_ties_and_water(&mut self) {
        let now = self.meta.tick;
        if !self.id.is_main() || !now.is_multiple_of(TICK_RATE) {
            return;
        }
        let (world, members) = (self.timeline.world(), &mut self.members);
        let holds_any = |builder| world.ties_of(builder) > 0 || world.area_poured_by(builder) > 0.0;
        let absent = self.meta.builders.keys().filter(|&&builder| !members.is_connected(builder) && holds_any(builder));
        members.absent_since =
            absent.map(|&builder| (builder, *members.absent_since.get(&builder).unwrap_or(&now))).collect();
        for (guest, _) in members.absent_since.extract_if(.., |_, since| *since + ABSENCE <= now) {
            self.timeline.perform(WorldInput::RemoveTiesAndWaterOf(guest));
            self.saves.note_change();
        }
    }
}
