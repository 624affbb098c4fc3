use std::f32::consts::{PI, TAU};

use ballroom_physics::{
    BodyHandle, BodySpec, Engine, JointHandle, JointKind, JointSpec, Kind, Material, Settings, Shape, overlap,
};
use fastrand::Rng;
use glam::{Vec2, vec2};

pub const G: f32 = 9.81;

pub fn room(width: f32, height: f32) -> Engine {
    Engine::new(Settings::new(vec2(width, height)))
}

pub fn weightless(width: f32, height: f32) -> Engine {
    Engine::new(Settings { gravity: Vec2::ZERO, ..Settings::new(vec2(width, height)) })
}

pub fn ball(radius: f32, x: f32, y: f32) -> BodySpec {
    BodySpec::new(Shape::circle(radius).unwrap(), vec2(x, y))
}

pub fn block(width: f32, height: f32, x: f32, y: f32) -> BodySpec {
    BodySpec::new(Shape::rectangle(width, height).unwrap(), vec2(x, y))
}

pub trait Build: Sized {
    fn with(self, change: impl FnOnce(&mut BodySpec)) -> BodySpec;

    fn moving(self, x: f32, y: f32) -> BodySpec {
        self.with(|spec| spec.state.velocity = vec2(x, y))
    }

    fn turned(self, angle: f32) -> BodySpec {
        self.with(|spec| spec.state.angle = angle)
    }

    fn material(self, restitution: f32, friction: f32) -> BodySpec {
        self.with(|spec| spec.material = Material { restitution, friction })
    }

    fn weighing(self, mass: f32) -> BodySpec {
        self.with(|spec| spec.mass = ballroom_physics::Mass::Total(mass))
    }

    fn fixed(self) -> BodySpec {
        self.with(|spec| spec.kind = Kind::Fixed)
    }
}

impl Build for BodySpec {
    fn with(mut self, change: impl FnOnce(&mut BodySpec)) -> BodySpec {
        change(&mut self);
        self
    }
}

pub fn to_ground(engine: &mut Engine, body: BodyHandle, kind: JointKind) -> JointHandle {
    engine.add_joint(JointSpec { a: None, b: Some(body), kind })
}

pub fn run(engine: &mut Engine, seconds: f32) {
    (0..(seconds * 60.0).round() as usize).for_each(|_| engine.step());
    engine.validate();
}

#[track_caller]
pub fn assert_near(actual: f32, expected: f32, tolerance: f32) {
    assert!((actual - expected).abs() <= tolerance, "{actual} is not within {tolerance} of {expected}");
}

pub fn kinetic_energy(engine: &Engine, bodies: &[BodyHandle]) -> f32 {
    let each = bodies.iter().map(|&body| {
        let state = engine.state(body);
        (engine.mass(body) * state.velocity.length_squared() + engine.inertia(body) * state.spin * state.spin) / 2.0
    });
    each.sum()
}

/// By brute force, so it owes nothing to the index.
pub fn deepest_overlap(engine: &Engine, bodies: &[BodyHandle]) -> f32 {
    let placed: Vec<_> = bodies.iter().map(|&body| (&engine.spec(body).shape, engine.pose(body))).collect();
    let circles: Vec<_> = placed.iter().map(|(shape, pose)| (pose.position, shape.reach())).collect();
    let mut deepest = 0.0_f32;
    for (i, &(centre, reach)) in circles.iter().enumerate() {
        for j in (0..i).filter(|&j| centre.distance(circles[j].0) < reach + circles[j].1) {
            deepest = deepest
                .max(overlap(placed[i].0, placed[i].1, placed[j].0, placed[j].1).map_or(0.0, |touch| touch.depth));
        }
    }
    deepest
}

pub fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low + rng.f32() * (high - low)
}

pub fn point_in(rng: &mut Rng, low: f32, high: f32) -> Vec2 {
    vec2(between(rng, low, high), between(rng, low, high))
}

/// Corners round the origin: on an ellipse, which is convex, or at random distances.
pub fn outline(rng: &mut Rng, corners: usize, radius: f32, convex: bool) -> Vec<Vec2> {
    let squash = vec2(1.0, between(rng, 0.5, 1.0));
    let corner = |k| {
        let direction = Vec2::from_angle(TAU * (k as f32 + between(rng, 0.0, 0.4)) / corners as f32);
        direction * squash * if convex { radius } else { between(rng, 0.4 * radius, radius) }
    };
    (0..corners).map(corner).collect()
}

/// A ball, box, hull, concave polygon or capsule that reaches no farther than `radius`.
pub fn any_body(rng: &mut Rng, radius: f32, position: Vec2) -> BodySpec {
    let corners = rng.usize(3..=8);
    let shape = match rng.usize(0..6) {
        0 | 1 => Shape::circle(radius),
        2 => Shape::rectangle(radius * 1.6, radius * between(rng, 0.5, 1.2)),
        3 => Shape::polygon(&outline(rng, corners, radius, true)),
        4 => Shape::polygon(&outline(rng, 7, radius, false)),
        _ => Shape::segment(Vec2::X * radius * -0.6, Vec2::X * radius * 0.6, radius * 0.4),
    };
    BodySpec::new(shape.unwrap(), position).turned(between(rng, -PI, PI))
}

/// Points in rows of `columns`, each a little off its place.
pub fn lattice(rng: &mut Rng, count: usize, columns: usize, pitch: f32) -> Vec<Vec2> {
    (0..count).map(|k| (vec2((k % columns) as f32, (k / columns) as f32) + point_in(rng, 0.46, 0.54)) * pitch).collect()
}

/// The mean time between upward crossings of zero, in a signal sampled every step.
pub fn period(samples: &[f32]) -> f32 {
    let rises = samples.windows(2).enumerate().filter(|(_, pair)| pair[0] < 0.0 && pair[1] >= 0.0);
    let times: Vec<f32> = rises.map(|(step, pair)| (step as f32 + pair[0] / (pair[0] - pair[1])) / 60.0).collect();
    (times[times.len() - 1] - times[0]) / (times.len() - 1) as f32
}

pub fn record(engine: &mut Engine, seconds: f32, mut sample: impl FnMut(&Engine) -> f32) -> Vec<f32> {
    let step = |_| {
        engine.step();
        sample(engine)
    };
    let samples = (0..(seconds * 60.0) as usize).map(step).collect();
    engine.validate();
    samples
}

pub fn highest(samples: &[f32]) -> f32 {
    samples.iter().copied().fold(f32::MIN, f32::max)
}

pub fn lowest(samples: &[f32]) -> f32 {
    samples.iter().copied().fold(f32::MAX, f32::min)
}

/// As likely in each decade.
pub fn log_between(rng: &mut Rng, low: f32, high: f32) -> f32 {
    low * (high / low).powf(rng.f32())
}

/// Runs a case for each seed, and fails with all that went wrong. A case returns whether it holds, and what it saw.
#[track_caller]
pub fn for_seeds(count: u64, case: impl Fn(&mut Rng) -> (bool, String)) {
    let outcomes = (0..count).map(|seed| (seed, case(&mut Rng::with_seed(seed * 7919 + 1))));
    let failures: Vec<_> =
        outcomes.filter(|(_, (holds, _))| !holds).map(|(seed, (_, seen))| format!("{seed}: {seen}")).collect();
    assert!(failures.is_empty(), "{} of {count} fail:\n{}", failures.len(), failures.join("\n"));
}

/// A room whose left 6 m are free, and whose right is a pit of half-metre balls that never sleep.
pub fn beside_a_crowd(count: usize) -> Engine {
    let mut engine = Engine::new(Settings { sleep: false, ..Settings::new(vec2(100.0, 40.0)) });
    engine.add_body(block(1.0, 40.0, 6.5, 20.0).fixed());
    for at in lattice(&mut Rng::with_seed(1), count, 160, 0.56) {
        engine.add_body(ball(0.25, at.x + 7.5, at.y));
    }
    engine
}

pub fn join(engine: &mut Engine, a: Option<BodyHandle>, b: BodyHandle, kind: JointKind) -> JointHandle {
    engine.add_joint(JointSpec { a, b: Some(b), kind })
}
