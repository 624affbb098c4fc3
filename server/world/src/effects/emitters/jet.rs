//! A jet that pushes. A few parcels a second fly down the middle of the spray, and stand for all its particles.

use ballroom_protocol::{
    prop::EMITTER_SAMPLE_TICKS,
    scene::{Boundary, Span, Spray},
};
use glam::Vec2;

use crate::{TICK, air::Puff, room::Room};

/// The flight time that says "hit nothing": longer than any particle lives.
const NO_HIT: f32 = 16.0;
/// How far from a parcel light things feel it, in screen heights.
const WAKE_RADIUS: f32 = 0.05;
/// The share of a parcel's velocity that it gives them.
const WAKE: f32 = 0.2;
/// Metres a second. However light a body is, one parcel changes its speed by no more.
const HARDEST_KNOCK: f32 = 3.0;

#[derive(Clone, Copy)]
struct Parcel {
    position: Vec2,
    velocity: Vec2,
    age: f32,
    slot: usize,
}

#[derive(Clone)]
pub(super) struct Jet {
    flying: Vec<Parcel>,
    /// For each sample of the emitter's path: how long its parcel flew, and the angle of the surface's normal.
    hits: Vec<Vec2>,
}

fn mean([least, greatest]: Span) -> f32 {
    least.midpoint(greatest)
}

impl Jet {
    pub(super) fn new(samples: usize) -> Self {
        Self { flying: Vec::new(), hits: vec![Vec2::new(NO_HIT, 0.0); samples] }
    }

    pub(super) fn hits(&self) -> impl Iterator<Item = Vec2> {
        self.hits.iter().copied()
    }

    /// `source` is where the emitter is, if it is running.
    pub(super) fn step(&mut self, room: &mut Room, source: Option<Vec2>, spray: &Spray, force: f32) {
        let [least, greatest] = spray.acceleration.map(Vec2::from);
        let acceleration = least.midpoint(greatest) + room.stage.gravity() * spray.gravity_scale;
        let (wind, taken) = (room.wind(), 1.0 - (-spray.drag * TICK).exp());
        self.flying.retain_mut(|parcel| {
            let (from, before) = (parcel.position, parcel.velocity);
            parcel.velocity += acceleration * TICK + (wind - before) * taken;
            parcel.position += before.midpoint(parcel.velocity) * TICK;
            let hit = strike(room, from, parcel, force * EMITTER_SAMPLE_TICKS as f32 * TICK);
            if let Some((share, normal)) = hit {
                self.hits[parcel.slot] = Vec2::new(parcel.age + share * TICK, normal.to_angle());
            }
            parcel.age += TICK;
            hit.is_none() && parcel.age < spray.life[1]
        });

        if room.tick.is_multiple_of(EMITTER_SAMPLE_TICKS) {
            let radius = WAKE_RADIUS * room.stage.screen_height();
            let wake = |parcel: &Parcel| Puff {
                centre: parcel.position,
                radius,
                outward: 0.0,
                onward: WAKE * parcel.velocity,
            };
            room.air.puffs.extend(self.flying.iter().map(wake));

            let (slot, samples) = ((room.tick / EMITTER_SAMPLE_TICKS) as usize, self.hits.len());
            self.hits[(slot + 2) % samples].x = NO_HIT;
            let velocity = Vec2::from_angle(spray.angle) * mean(spray.speed);
            self.flying.extend(source.map(|position| Parcel { position, velocity, age: 0.0, slot: slot % samples }));
        }
    }
}

/// Knocks the first thing on a parcel's way. Returns how far along the way that is, and its surface's normal.
fn strike(room: &mut Room, from: Vec2, parcel: &Parcel, impulse: f32) -> Option<(f32, Vec2)> {
    let to = parcel.position;
    let Some(hit) = room.engine.cast_ray(from, to, |body| !room.engine.spec(body).sensor) else {
        let lands = to.y < 0.0 && from.y >= 0.0 && room.stage.settings.boundary == Boundary::Bounce;
        return lands.then(|| (from.y / (from.y - to.y), Vec2::Y));
    };
    if room.record_of(hit.body).is_free() {
        let impulse = impulse.min(HARDEST_KNOCK * room.engine.mass(hit.body));
        room.engine.apply_impulse(hit.body, parcel.velocity.normalize_or_zero() * impulse, hit.point);
    }
    Some((hit.fraction, hit.normal))
}
