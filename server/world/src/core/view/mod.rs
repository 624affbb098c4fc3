//! The core as an effect sees it: queries, forces, spawning, and a way to be seen.

mod actions;
mod obstacles;
mod players;
mod queries;

use ballroom_physics::{BodyHandle, Kind, Kinematics, Pose, Shape};
use ballroom_protocol::{BodyId, scene::Body};
use glam::Vec2;
use ref_cast::RefCast;

pub(crate) use self::obstacles::{Nearby, bounds_of};
use super::Core;

/// All that an effect can do to the core. `queries.rs`, `actions.rs` and `players.rs` list its methods.
#[derive(RefCast)]
#[repr(transparent)]
pub(crate) struct View(Core);

impl Core {
    pub(crate) fn view(&self) -> &View {
        View::ref_cast(self)
    }

    /// Starts an effect's turn, with a fresh allowance of tests.
    pub(crate) fn view_mut(&mut self) -> &mut View {
        self.start_effect_turn();
        View::ref_cast_mut(self)
    }
}

/// One body, read-only.
#[derive(Clone, Copy)]
pub(crate) struct BodyView<'a> {
    core: &'a Core,
    handle: BodyHandle,
}

impl<'a> BodyView<'a> {
    pub(crate) fn id(self) -> BodyId {
        self.core.id_of(self.handle)
    }

    /// The body as it was added, so its position is where it started.
    pub(crate) fn description(self) -> &'a Body {
        &self.core.record_of(self.handle).body
    }

    /// Its name and its tag, once each.
    pub(crate) fn words(self) -> impl Iterator<Item = &'a str> {
        let Body { name, tag, .. } = self.description();
        name.as_deref().into_iter().chain(tag.as_deref().filter(|_| tag != name))
    }

    pub(crate) fn is_called(self, word: &str) -> bool {
        self.words().any(|own| own == word)
    }

    /// Whether forces move it.
    pub(crate) fn is_free(self) -> bool {
        self.core.engine.spec(self.handle).kind == Kind::Dynamic
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.core.engine.spec(self.handle).kind == Kind::Fixed
    }

    pub(crate) fn is_asleep(self) -> bool {
        self.core.engine.is_asleep(self.handle)
    }

    pub(crate) fn is_sensor(self) -> bool {
        self.core.engine.spec(self.handle).sensor
    }

    pub(crate) fn shape(self) -> &'a Shape {
        &self.core.engine.spec(self.handle).shape
    }

    pub(crate) fn state(self) -> Kinematics {
        self.core.engine.state(self.handle)
    }

    pub(crate) fn pose(self) -> Pose {
        self.core.engine.pose(self.handle)
    }

    pub(crate) fn centre_of_mass(self) -> Vec2 {
        self.core.centre_of_mass(self.handle)
    }

    pub(crate) fn mass(self) -> f32 {
        self.core.engine.mass(self.handle)
    }

    pub(crate) fn inertia(self) -> f32 {
        self.core.engine.inertia(self.handle)
    }
}
