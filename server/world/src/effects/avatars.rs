//! Gives each player a body of their own to steer.

use ballroom_physics::{BodyHandle, Bounds, Pose, State};
use ballroom_protocol::{
    BodyId, PlayerId,
    scene::{Body, Scene},
};
use glam::Vec2;

use super::Effect;
use crate::{driving::keys_of, room::Room, ticks};

/// Avatars in one room. Later players get one when an earlier player leaves.
const MOST: usize = 64;
/// Ticks between looks for an avatar that is stuck in a wall.
const RESCUE_EVERY: u64 = ticks(0.25);
/// Places tried for one, on a spiral that covers the room.
const RESCUE_PLACES: u16 = 1_000;
/// Radians between those places. It spreads them evenly, as it does a sunflower's seeds.
const GOLDEN_ANGLE: f32 = 2.399_963;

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

/// Moves an avatar that has been walled in, as by a new maze, to the nearest free place. Says whether it had to look.
fn rescue(id: BodyId, room: &mut Room) -> bool {
    let Some(record) = room.bodies.get(id) else { return false };
    let is_wall = |other: BodyHandle| {
        let other = &room.record_of(other).body;
        other.fixed
            && !other.sensor
            && !other.ignores.contains(&record.body.layer)
            && !record.body.ignores.contains(&other.layer)
    };
    let Pose { position: stuck_at, angle } = room.engine.pose(record.handle);
    if !room.engine.at_point(stuck_at, 0.0).into_iter().any(|(other, _)| is_wall(other)) {
        return false;
    }
    let (shape, size) = (&room.engine.spec(record.handle).shape, room.stage.size());
    let inside = Bounds::new(Vec2::ZERO, size).grown(-shape.reach());
    let place = |turn: f32| {
        stuck_at + Vec2::from_angle(turn * GOLDEN_ANGLE) * size.length() * (turn / f32::from(RESCUE_PLACES)).sqrt()
    };
    let is_free = |&place: &Vec2| {
        inside.contains(place)
            && !room.engine.overlapping(shape, Pose::new(place, angle)).into_iter().any(|(other, _)| is_wall(other))
    };
    if let Some(position) = (1..=RESCUE_PLACES).map(f32::from).map(place).find(is_free) {
        room.teleport(id, State { position, angle, ..State::default() });
    }
    true
}

impl Effect for Avatars {
    fn export(&self, _: &Room, scene: &mut Scene) {
        scene.avatar = Some(self.template.clone());
    }

    fn after_step(&mut self, room: &mut Room) {
        if room.tick.is_multiple_of(RESCUE_EVERY) {
            let avatars: Vec<BodyId> = room.players.present.values().filter_map(|player| player.avatar).collect();
            // One at a time, since the search is long.
            avatars.into_iter().any(|id| rescue(id, room));
        }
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
