//! What a world uses, and what each player has added to it.

use ballroom_protocol::{PlayerId, command::Command};

use super::{World, check_command};
use crate::{actor::Actor, budget::Usage};

impl World {
    /// How many moving bodies would make snapshots as large as this world's may be.
    pub fn traffic(&self) -> usize {
        self.body_count() + self.effects.iter().map(|effect| effect.traffic()).sum::<usize>()
    }

    /// All that counts against the [budget](crate::WorldLimits::budget): bodies, joints and effects, what can be undone, and
    /// what has been removed since the last step.
    pub fn usage(&self) -> Usage {
        self.core.usage()
    }

    /// What the bodies and joints that one player has added use.
    pub fn usage_of(&self, player: PlayerId) -> Usage {
        self.core.usage_of(player)
    }

    /// How many moving circles would use as much as the world's bodies, joints and effects do.
    pub fn weight(&self) -> usize {
        self.core.content().in_bodies()
    }

    /// What a copy of the world weighs. Where bodies lie in heaps, their contacts make that more than its weight.
    pub fn copy_weight(&self) -> usize {
        self.core.copy_weight()
    }

    /// What those contacts add to the weight that a loaded room is allowed memory for.
    pub fn crowding_weight(&self) -> usize {
        self.core.crowding_weight()
    }

    /// The weight of what one player has added.
    pub fn weight_added_by(&self, player: PlayerId) -> usize {
        self.usage_of(player).in_bodies()
    }

    /// The square metres that the bodies which one player has added cover.
    pub fn area_added_by(&self, player: PlayerId) -> f32 {
        self.core.area_added_by(player)
    }

    /// The square metres of water that one player has poured.
    pub fn area_poured_by(&self, player: PlayerId) -> f32 {
        self.effects.iter().map(|effect| effect.area_poured_by(player)).sum()
    }

    /// How many ties a player has. A tie is a joint of theirs on a loose body that is not theirs.
    pub fn ties_of(&self, player: PlayerId) -> usize {
        self.core.ties_of(player)
    }

    /// How many ties a command would add.
    pub fn ties_in(&self, actor: Actor, command: &Command) -> usize {
        check_command(command).map_or(0, |()| self.core.ties_in(actor, command))
    }

    /// Removes a player's ties, and the water that they poured. It cannot be undone.
    pub fn remove_ties_and_water_of(&mut self, player: PlayerId) {
        self.quiet_steps = 0;
        self.core.remove_ties_of(player);
        self.for_each_effect(|effect, view| effect.remove_poured_by(view, player));
    }

    /// Removes the bodies, joints and water that a player has added. It cannot be undone.
    pub fn remove_added_by(&mut self, player: PlayerId) {
        self.remove_ties_and_water_of(player);
        self.core.remove_added_by(player);
    }

    /// Keeps triggers, avatars and figures from adding what would take the [weight](Self::weight) past this, and
    /// rations contacts that would. It is not saved.
    pub fn set_growth_limit(&mut self, weight: usize) {
        self.core.set_growth_limit(weight);
    }
}
