//! Gives each player a body of their own to steer.

use ballroom_physics::{Bounds, Kinematics, Pose};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    scene::{Body, Scene},
};
use glam::Vec2;

use super::{Effect, Loaded};
use crate::{
    check::{Checked, Checker, table},
    core::{BodyView, View, collide, keys_of},
    math::{spiral, ticks},
};

/// Avatars in one room. Later players get one when an earlier player leaves.
const MAX_AVATARS: usize = 64;
/// Ticks between searches for an avatar that is stuck in a wall.
const RESCUE_EVERY: u64 = ticks(0.25);
/// Places tried for one, on a spiral that covers the room.
const RESCUE_PLACES: u16 = 1_000;

#[derive(Clone)]
pub(super) struct Avatars {
    template: Body,
    /// Whether the scene has teams, whose roster gives out the avatars.
    has_teams: bool,
}

impl Effect for Avatars {
    fn check(checker: &Checker) -> Checked {
        table("avatar", checker.scene.avatar.as_ref().map_or(Ok(()), |avatar| checker.template(avatar)))
    }

    fn load(scene: &Scene, view: &mut View) -> Loaded<Self> {
        let Some(template) = scene.avatar.clone() else { return Ok(None) };
        view.offer_controls(keys_of(&template));
        Ok(Some(Self { template, has_teams: !scene.teams.is_empty() }))
    }

    fn export(&self, _: &View, scene: &mut Scene) {
        scene.avatar = Some(self.template.clone());
    }

    fn is_at_rest(&self) -> bool {
        true
    }

    fn before_step(&mut self, view: &mut View) {
        if self.has_teams {
            return;
        }
        let without = view.players().filter(|(_, player)| player.avatar.is_none_or(|id| view.body(id).is_none()));
        let without: Vec<(PlayerId, Color)> = without.map(|(id, player)| (id, player.color)).collect();
        let vacancies = MAX_AVATARS.saturating_sub(view.players().count() - without.len());
        for (player, color) in without.into_iter().take(vacancies) {
            // A little apart, so that those who join together can tell themselves apart.
            let offset = view.random().direction() * 0.4 * self.template.shape.reach();
            let position = (Vec2::from(self.template.position) + offset).into();
            let body = Body { position, color: self.template.color.or(Some(color)), ..self.template.clone() };
            let body = Body { position: view.free_place(&body, None).into(), ..body };
            let Some(id) = view.spawn(body, Some(player)) else { break };
            view.set_avatar(player, id);
        }
    }

    fn after_step(&mut self, view: &mut View) {
        if !view.tick().is_multiple_of(RESCUE_EVERY) {
            return;
        }
        // One at a time, since the search is long.
        let stuck = view.players().filter_map(|(_, player)| view.body(player.avatar?)).find(|avatar| {
            view.bodies_near(avatar.pose().position, 0.0).any(|other| is_wall(other, avatar.description()))
        });
        if let Some((id, Some(state))) = stuck.map(BodyView::id).map(|id| (id, nearest_free_place(id, view))) {
            view.teleport(id, state);
        }
    }
}

fn is_wall(other: BodyView, avatar: &Body) -> bool {
    other.is_fixed() && collide(other.description(), avatar)
}

/// Finds a place for an avatar that has been walled in, as by a new maze.
fn nearest_free_place(id: BodyId, view: &View) -> Option<Kinematics> {
    let avatar = view.body(id)?;
    let (Pose { position: stuck_at, angle }, size, shape) = (avatar.pose(), view.size(), avatar.shape());
    let inside = Bounds::new(Vec2::ZERO, size).grown(-shape.reach());
    let place = |place| stuck_at + spiral(place) * size.length() / f32::from(RESCUE_PLACES).sqrt();
    let is_free = |&place: &Vec2| {
        inside.contains(place)
            && !view.overlapping(shape, Pose::new(place, angle)).any(|(other, _)| is_wall(other, avatar.description()))
    };
    let position = (1..=RESCUE_PLACES).map(place).find(is_free)?;
    // A search that was cut short finds every place free.
    view.has_tests_left().then_some(Kinematics { position, angle, ..Kinematics::default() })
}
