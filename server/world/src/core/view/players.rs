//! What an effect can do for a game: place avatars, form teams, and learn who did what.

use std::collections::BTreeMap;

use ballroom_physics::{Bounds, Pose, Shape};
use ballroom_protocol::{
    BodyId, Color, PlayerId,
    scene::{Body, Layout, Scene},
};
use glam::Vec2;

use super::{BodyView, View};
use crate::{
    budget::Usage,
    core::{Credit, Keys, LastTouch, TriggerCause, bodies::collide},
    math::spiral,
    shapes,
};

/// Places tried for a new avatar, and the share of its reach by which it may overlap something there.
const PLACES: u16 = 300;
const ALLOWED_OVERLAP: f32 = 0.05;

/// Avatars and teams.
impl View {
    /// Returns the place nearest to a body's position where it overlaps nothing that it collides with, and can turn
    /// without striking anything that moves. If there is none, it is that position. `own` is the body, if it exists.
    pub(crate) fn free_place(&self, body: &Body, own: Option<BodyId>) -> Vec2 {
        let (wanted, reach) = (Vec2::from(body.position), body.shape.reach());
        let (Ok(shape), Ok(disc)) = (shapes::solid(&body.shape), Shape::circle(reach)) else { return wanted };
        let meets = |shape: &Shape, at: Vec2, is_fixed: bool| {
            self.overlapping(shape, Pose::new(at, body.angle)).any(|(other, touch)| {
                other.is_fixed() == is_fixed
                    && touch.depth > ALLOWED_OVERLAP * reach
                    && Some(other.id()) != own
                    && collide(body, other.description())
            })
        };
        let inside = Bounds::new(Vec2::ZERO, self.size()).grown(-reach);
        let others = (1..PLACES).map(|place| wanted + spiral(place) * reach).filter(|&at| inside.contains(at));
        let mut places = [wanted].into_iter().chain(others);
        places.find(|&at| !meets(&shape, at, true) && !meets(&disc, at, false)).unwrap_or(wanted)
    }

    /// Puts a player in a team and its colour, or with none gives them back their own.
    pub(crate) fn set_team(&mut self, player: PlayerId, team: Option<(usize, Color)>) {
        self.0.set_team(player, team);
    }

    /// Removes a player's avatar, if they have one.
    pub(crate) fn remove_avatar(&mut self, player: PlayerId) {
        let avatar = self.0.players.present.get_mut(&player).and_then(|player| player.avatar.take());
        self.0.remove_bodies(avatar.as_slice());
        self.0.show_player(player);
    }

    /// Has a computer player of this team hold these keys of a steered body, until they are set again.
    pub(crate) fn drive(&mut self, id: BodyId, team: usize, keys: Keys) {
        self.0.driven.entry(id).and_modify(|driven| driven.bot = Some((team, keys)));
    }

    /// Stops every body where it is, with its velocity kept, or lets them go on. Ticks still pass.
    pub(crate) fn freeze(&mut self, is_frozen: bool) {
        self.0.is_frozen = is_frozen;
    }

    pub(crate) fn is_frozen(&self) -> bool {
        self.0.is_frozen
    }
}

/// Who did what.
impl View {
    /// Returns the key presses, strikes and breaks since this was last called.
    pub(crate) fn take_causes(&mut self) -> Vec<TriggerCause> {
        std::mem::take(&mut self.0.events.causes)
    }

    /// Returns the player of the first of these bodies that is an avatar, or else whoever touched one of them last.
    pub(crate) fn credit_of(&self, bodies: &[BodyId]) -> Credit {
        self.0.credit_of(bodies)
    }

    pub(crate) fn credit_of_player(&self, player: PlayerId) -> Credit {
        self.0.credit_of_player(player)
    }

    /// The player and the team's name, as events give them.
    pub(crate) fn name_credit(&self, credit: Credit) -> (Option<PlayerId>, Option<String>) {
        self.0.name_credit(credit)
    }

    pub(crate) fn last_touches(&self) -> &BTreeMap<BodyId, LastTouch> {
        &self.0.touches
    }

    pub(crate) fn set_last_touches(&mut self, touches: BTreeMap<BodyId, LastTouch>) {
        self.0.touches = touches;
    }
}

/// Changes to the scene.
impl View {
    /// Returns the scene's settings, regions and labels.
    pub(crate) fn settings(&self) -> Scene {
        self.0.export_settings()
    }

    pub(crate) fn set_label(&mut self, name: &str, text: String) {
        self.0.environment.set_label(name, text, &mut self.0.props);
    }

    pub(crate) fn recolor(&mut self, id: BodyId, color: Color) {
        self.0.bodies.recolor(id, color);
    }

    /// Returns the bodies and joints as they are now.
    pub(crate) fn layout(&self) -> Layout {
        self.0.layout()
    }

    /// Replaces the scene's own bodies and joints, unless the room has no space for the old and the new together.
    pub(crate) fn rebuild(&mut self, layout: &Layout) {
        let Usage { bytes, .. } = Usage::CIRCLE * (layout.bodies.len() + layout.joints.len());
        if self.0.check_budget(Usage::bytes(bytes)).is_ok() {
            self.0.rebuild(layout);
        }
    }
}

impl BodyView<'_> {
    /// Whether it is a player's or a computer player's, or part of a figure.
    pub(crate) fn is_avatar(self) -> bool {
        self.core.record_of(self.handle).avatar_of.is_some()
    }
}
