//! Effects: the optional parts of a scene, each of which acts on the [`Room`].
//!
//! To add one:
//! 1. Describe it in the scene schema (`ballroom_protocol::scene`), and check its values in `check.rs`.
//! 2. Write a module here that implements [`Effect`], and list it in [`load`].
//! 3. If it is seen, give it a `Prop`, and a painter in the viewer.
//!
//! Saving, rewinding and the wire then work without being told about it.

mod avatars;
mod cloth;
mod dots;
mod emitters;
mod figures;
mod obstacles;
mod overlays;
pub(crate) mod triggers;
mod velocities;
mod weather;

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hasher},
};

use ballroom_protocol::{PropId, command::Command, scene::Scene};
use dyn_clone::DynClone;
use glam::Vec2;

use crate::{Actor, Outcome, Refusal, hands::HandId, room::Room};

/// The effects that a checked scene asks for, in the order in which they act.
pub(crate) fn load(scene: &Scene, room: &mut Room) -> Vec<Box<dyn Effect>> {
    let effects = [
        boxed(avatars::Avatars::load(scene, room)),
        boxed(weather::Weather::load(scene, room)),
        boxed(figures::Figures::load(scene, room)),
        boxed(cloth::Cloths::load(scene, room)),
        boxed(dots::Dots::load(scene, room)),
        boxed(emitters::Emitters::load(scene, room)),
        boxed(triggers::Triggers::load(scene, room)),
        boxed(Some(overlays::Overlays::load(room))),
        boxed(Some(velocities::Velocities::load(room))),
    ];
    effects.into_iter().flatten().collect()
}

fn boxed(effect: Option<impl Effect + 'static>) -> Option<Box<dyn Effect>> {
    Some(Box::new(effect?))
}

fn hash_floats(values: impl IntoIterator<Item = f32>, hasher: &mut DefaultHasher) {
    values.into_iter().for_each(|value| hasher.write_u32(value.to_bits()));
}

/// The moments at which an effect can act. It implements those that it needs.
#[expect(unused_variables, reason = "the names document the hooks")]
pub(crate) trait Effect: DynClone + Send + Sync {
    /// Writes itself, as it is now, into a scene. This is also how it is saved.
    fn export(&self, room: &Room, scene: &mut Scene);

    /// Acts before the bodies move: the time to push them.
    fn before_step(&mut self, room: &mut Room) {}

    /// Acts after the bodies have moved.
    fn after_step(&mut self, room: &mut Room) {}

    /// Brings up to date whatever is only looked at. It must not change how the room goes on.
    fn before_frame(&mut self, room: &mut Room) {}

    /// Adds its point sets, each under the id of its prop.
    fn points(&self, points: &mut BTreeMap<PropId, Vec<Vec2>>) {}

    /// Adds whatever of its state affects the future.
    fn hash(&self, hasher: &mut DefaultHasher) {}

    /// About how many circles would take as much memory as it does.
    fn weight(&self) -> usize {
        0
    }

    /// Offered a hand that closed on no body; says whether it took it. `room.hands` then tells where the hand goes.
    fn grab(&mut self, room: &mut Room, hand: HandId, at: Vec2) -> bool {
        false
    }

    /// Told that a hand has opened, or left.
    fn release(&mut self, room: &mut Room, hand: HandId) {}

    /// Offered a tap before any body is; says whether it used it up.
    fn tap(&mut self, room: &mut Room, actor: Actor, at: Vec2) -> bool {
        false
    }

    /// Told of a cutting stroke; says whether it cut anything.
    fn cut(&mut self, room: &mut Room, from: Vec2, to: Vec2) -> bool {
        false
    }

    /// Offered a command that the room has no meaning for; answers if it has one.
    fn command(&mut self, room: &mut Room, actor: Actor, command: &Command) -> Option<Result<Outcome, Refusal>> {
        None
    }
}

dyn_clone::clone_trait_object!(Effect);
