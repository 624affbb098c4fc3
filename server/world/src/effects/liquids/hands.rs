//! What players do to the water: stirring, splashing, pouring and soaking it up.

use std::collections::BTreeMap;

use ballroom_liquid::Stirrer;
use ballroom_physics::Bounds;
use ballroom_protocol::PlayerId;
use glam::Vec2;

use super::{pool::Pool, stream::Outflow};
use crate::{
    core::{AirImpulse, HandId, View},
    math::{TICK, ticks},
};

/// Screen heights that a finger's stirring, a tap's splash and a sponge reach.
const STIR_RADIUS: f32 = 0.05;
const SPLASH_RADIUS: f32 = 0.08;
/// Screen heights a second: the fastest that a finger drags the water, and the speed of a splash.
const MAX_STIR_SPEED: f32 = 0.9;
const SPLASH_SPEED: f32 = 0.7;
/// The share of the way to a pointer that its stirrer moves in a tick. Pointers arrive in jerks.
const SMOOTHING: f32 = 0.35;
/// The width of a poured stream in screen heights, and its speed in screen heights a second unless one is given.
const POUR_WIDTH: f32 = 0.04;
const POUR_SPEED: f32 = 0.3;
/// How long one command pours for.
const POUR_TICKS: u64 = ticks(0.25);

#[derive(Clone, Default)]
pub(super) struct Hands {
    /// The pointers that are down and hold nothing, and where each one's stirrer is.
    pub(super) stirring: BTreeMap<HandId, Vec2>,
    pub(super) pouring: BTreeMap<Option<PlayerId>, Pouring>,
}

#[derive(Clone, Copy)]
pub(super) struct Pouring {
    pub(super) at: Vec2,
    target: Vec2,
    velocity: Vec2,
    /// That of its particles.
    pub(super) tag: u16,
    stream: Outflow,
    until: u64,
}

impl Hands {
    /// Starts a player's stream, or moves it and keeps it going.
    pub(super) fn pour(
        &mut self,
        player: Option<PlayerId>,
        tag: u16,
        target: Vec2,
        velocity: Option<Vec2>,
        view: &View,
    ) {
        let downwards = view.gravity().normalize_or(Vec2::NEG_Y) * POUR_SPEED * view.screen_height();
        let (at, stream) = self.pouring.get(&player).map_or((target, Outflow::default()), |old| (old.at, old.stream));
        let (velocity, until) = (velocity.unwrap_or(downwards), view.tick() + POUR_TICKS);
        self.pouring.insert(player, Pouring { at, target, velocity, tag, stream, until });
    }

    /// `space` is how many more particles players may pour.
    pub(super) fn step(&mut self, pool: &mut Pool, mut space: usize, view: &mut View) {
        let screen = view.screen_height();
        self.pouring.retain(|_, pouring| view.tick() <= pouring.until);
        for pouring in self.pouring.values_mut() {
            pouring.at = pouring.at.lerp(pouring.target, SMOOTHING);
            let mut new = pouring.stream.advance(&pool.fluid, pouring.at, pouring.velocity, POUR_WIDTH * screen, view);
            new.truncate(space);
            space -= new.len();
            pool.add(new, pouring.velocity, pouring.tag, view);
        }
        let spacing = pool.fluid.settings().spacing;
        let radius = (STIR_RADIUS * screen).max(3.0 * spacing);
        for (&hand, position) in &mut self.stirring {
            let moved = view.hand_position(hand).map_or(Vec2::ZERO, |at| (at - *position) * SMOOTHING);
            *position += moved;
            let (reach, cells) = (Bounds::around(*position, Vec2::splat(radius)), (radius / spacing) as usize);
            if moved.length() > 0.01 * spacing && pool.fluid.is_near(reach.min, reach.max) && view.spend(cells * cells)
            {
                let velocity = (moved / TICK).clamp_length_max(MAX_STIR_SPEED * screen);
                pool.fluid.stirrers.push(Stirrer { position: *position, radius, velocity });
                pool.wake();
            }
        }
    }
}

pub(super) fn splash(at: Vec2, view: &View) -> AirImpulse {
    let (speed, up) = (SPLASH_SPEED * view.screen_height(), -view.gravity().normalize_or_zero());
    AirImpulse { centre: at, radius: SPLASH_RADIUS * view.screen_height(), outward: speed, onward: up * speed }
}
