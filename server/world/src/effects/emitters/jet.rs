//! A jet that pushes. A few tracers a second fly down the middle of the spray, and stand for all its particles.

use ballroom_protocol::{
    prop::{EMITTER_SAMPLE_TICKS, JetImpact},
    scene::{Boundary, Span, Spray},
};
use glam::Vec2;

use crate::{
    core::{AirImpulse, View},
    math::{TICK, angle_of, direction},
};

/// How far from a tracer light things feel it, in screen heights.
const WAKE_RADIUS: f32 = 0.05;
/// The share of a tracer's velocity that it gives them.
const WAKE: f32 = 0.2;
/// Metres a second. However light a body is, one tracer changes its speed by no more.
const MAX_SPEED_CHANGE: f32 = 3.0;

#[derive(Clone, Copy)]
struct Tracer {
    position: Vec2,
    velocity: Vec2,
    age: f32,
    slot: usize,
}

#[derive(Clone)]
pub(super) struct Jet {
    flying: Vec<Tracer>,
    /// For each sample of the emitter's path, what its tracer hit.
    pub(super) impacts: Vec<JetImpact>,
}

fn mean([least, greatest]: Span) -> f32 {
    least.midpoint(greatest)
}

impl Jet {
    pub(super) fn new(samples: usize) -> Self {
        Self {
            flying: Vec::new(),
            impacts: vec![JetImpact { flight_time: JetImpact::NEVER, normal_angle: 0.0 }; samples],
        }
    }

    /// `source` is where the emitter is, if it is running.
    pub(super) fn step(&mut self, view: &mut View, source: Option<Vec2>, spray: &Spray, force: f32) {
        let [least, greatest] = spray.acceleration.map(Vec2::from);
        let acceleration = least.midpoint(greatest) + view.gravity() * spray.gravity_scale;
        let (wind, taken) = (view.wind(), 1.0 - libm::expf(-spray.drag * TICK));
        self.flying.retain_mut(|tracer| {
            let (from, before) = (tracer.position, tracer.velocity);
            tracer.velocity += acceleration * TICK + (wind - before) * taken;
            tracer.position += before.midpoint(tracer.velocity) * TICK;
            let hit = strike(view, from, tracer, force * EMITTER_SAMPLE_TICKS as f32 * TICK);
            if let Some((share, normal)) = hit {
                self.impacts[tracer.slot] =
                    JetImpact { flight_time: tracer.age + share * TICK, normal_angle: angle_of(normal) };
            }
            tracer.age += TICK;
            hit.is_none() && tracer.age < spray.life[1]
        });

        if view.tick().is_multiple_of(EMITTER_SAMPLE_TICKS) {
            let radius = WAKE_RADIUS * view.screen_height();
            let wake = |tracer: &Tracer| AirImpulse {
                centre: tracer.position,
                radius,
                outward: 0.0,
                onward: WAKE * tracer.velocity,
            };
            self.flying.iter().for_each(|tracer| view.add_air_impulse(wake(tracer)));

            let (slot, samples) = ((view.tick() / EMITTER_SAMPLE_TICKS) as usize, self.impacts.len());
            self.impacts[(slot + 2) % samples].flight_time = JetImpact::NEVER;
            let velocity = direction(spray.angle) * mean(spray.speed);
            self.flying.extend(source.map(|position| Tracer { position, velocity, age: 0.0, slot: slot % samples }));
        }
    }
}

/// Pushes the first thing on a tracer's way. Returns how far along the way that is, and its surface's normal.
fn strike(view: &mut View, from: Vec2, tracer: &Tracer, impulse: f32) -> Option<(f32, Vec2)> {
    let to = tracer.position;
    let Some((body, hit)) = view.cast_ray(from, to, |body| !body.is_sensor()) else {
        let lands = to.y < 0.0 && from.y >= 0.0 && view.boundary() == Boundary::Bounce;
        return lands.then(|| (from.y / (from.y - to.y), Vec2::Y));
    };
    if body.is_free() {
        let (id, pieces, impulse) =
            (body.id(), body.shape().piece_count(), impulse.min(MAX_SPEED_CHANGE * body.mass()));
        // Finding its mass took a look at each piece.
        let _ = view.spend(pieces);
        view.apply_impulse(id, tracer.velocity.normalize_or_zero() * impulse, hit.point);
    }
    Some((hit.fraction, hit.normal))
}
