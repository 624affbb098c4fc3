//! Gives each player a body of their own to steer.

use ballroom_protocol::{
    PlayerId,
    scene::{Body, Scene},
};
use glam::Vec2;

use super::Effect;
use crate::{driving::keys_of, room::Room};

/// Avatars in one room. Later players get one when an earlier player leaves.
const MOST: usize = 64;

#[derive(Clone)]
pub(super) struct Avatars {
    template: Body,
}

impl Avatars {
    pub(super) fn load(scene: &Scene, room: &mut Room) -> Option<Self> {
        let template = scene.avatar.clone()?;
        room.offer_controls(keys_of(&template));
        Some(Self { template })
    }

    fn give(&self, player: PlayerId, room: &mut Room) {
        // A little apart, so that those who join together can tell themselves apart.
        let offset = room.random.direction() * 0.4 * self.template.shape.reach();
        let body = Body {
            position: (Vec2::from(self.template.position) + offset).into(),
            color: self.template.color.or(Some(room.players.present[&player].color)),
            ..self.template.clone()
        };
        if let Ok(id) = room.check_space_for(&body).and_then(|()| Ok(room.add_body(body, None)?)) {
            room.bodies.mark_avatar(id, player);
            room.players.present.entry(player).and_modify(|player| player.avatar = Some(id));
            room.show_player(player);
        }
    }
}

impl Effect for Avatars {
    fn export(&self, _: &Room, scene: &mut Scene) {
        scene.avatar = Some(self.template.clone());
    }

    fn before_step(&mut self, room: &mut Room) {
        let (with, without): (Vec<_>, Vec<_>) = (room.players.present.iter())
            .map(|(&id, player)| (id, player.avatar.is_some_and(|avatar| room.bodies.get(avatar).is_some())))
            .partition(|&(_, has_one)| has_one);
        for (player, _) in without.into_iter().take(MOST.saturating_sub(with.len())) {
            self.give(player, room);
        }
    }
}
