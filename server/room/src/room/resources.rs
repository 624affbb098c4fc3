//! Keeps a room within its quotas, whether it grows by a command, by a new scene or by its own triggers.

use ballroom_protocol::command::Cost;
use ballroom_protocol::message::Refused;

use super::commands::Sender;
use super::{Room, busy};
use crate::members::guest_quota::Resource;
use crate::source::SceneSource;

/// About what one body adds to a save.
const STORED_BYTES_PER_WEIGHT: usize = 256;

/// A world is not told of a limit that is further off than this, so that its history need not record each change in it.
const DISTANT_LIMIT: usize = 20_000;

/// About how much of a store a scene and a world of this weight take, at most.
pub fn stored_bytes(source: &SceneSource, weight: usize) -> usize {
    source.bytes() + weight * STORED_BYTES_PER_WEIGHT
}

impl Room {
    /// Checks a command's cost, before it is carried out.
    pub(super) fn charge(&mut self, cost: Cost, sender: Sender) -> Result<(), Refused> {
        let (world, actor) = (self.timeline.world(), sender.actor);
        let growth = match cost {
            Cost::Free => return Ok(()),
            Cost::Cpu if self.is_stopping => return Err(busy()),
            Cost::Cpu => return self.quota.check_cpu(),
            Cost::Temporary => return self.quota.reserve(world.usage().in_bodies()),
            Cost::Growth(command) => world.growth_of(actor, command),
        };
        if growth.weight == 0 {
            return Ok(());
        }
        self.check_share(sender, &[(Resource::Weight, growth.weight as f64), (Resource::Area, growth.area.into())])?;
        self.quota.reserve_storage(growth.weight * STORED_BYTES_PER_WEIGHT)?;
        self.quota.reserve(self.world().usage().in_bodies() + growth.weight)
    }

    /// Checks that the room may start over as a world of this weight.
    pub(super) fn reserve_for_scene(&mut self, source: &SceneSource, weight: usize) -> Result<(), Refused> {
        let now = stored_bytes(&self.source, self.world().weight());
        self.quota.reserve_storage(stored_bytes(source, weight).saturating_sub(now))?;
        self.quota.reserve(weight)?;
        self.counted_weight = weight;
        Ok(())
    }

    /// Counts what the world has gained or lost, and tells it and its history how much they may hold.
    pub(super) fn update_limits(&mut self) {
        // The usage also has what can be undone, and what has been removed but is freed only by a step.
        let (weight, usage) = (self.world().weight(), self.world().usage().in_bodies());
        // The world has grown already. The limit below keeps it from growing further than is left.
        let _ = self.quota.reserve((usage + self.world().crowding_weight()).min(self.quota.ceiling()));
        let growth = weight.saturating_sub(std::mem::replace(&mut self.counted_weight, weight));
        if growth > 0 {
            let _ = self.quota.reserve_storage(self.quota.storage_left().min(growth * STORED_BYTES_PER_WEIGHT));
        }
        let spare = self.quota.ceiling().saturating_sub(usage).min(self.quota.storage_left() / STORED_BYTES_PER_WEIGHT);
        self.timeline.set_growth_limit(if spare > DISTANT_LIMIT { usize::MAX } else { weight + spare });
        self.timeline.set_allowance(self.quota.reserve_history(self.timeline.wanted_weight()));
    }
}
