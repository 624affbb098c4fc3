//! Runs through every stage, validated after each tick. The short one is also run with debug assertions on.

use ballroom_physics::{BodyHandle, Engine, JointKind, Kind, Motor, Spring, Stiffness};
use fastrand::Rng;
use glam::Vec2;

use crate::support::*;

fn edit_at_random(engine: &mut Engine, bodies: &mut Vec<BodyHandle>, rng: &mut Rng) {
    let (radius, at) = (log_between(rng, 0.02, 0.4), point_in(rng, 0.5, 2.5));
    let (velocity, kind) =
        (point_in(rng, -8.0, 8.0), [Kind::Fixed, Kind::Scripted, Kind::Dynamic][rng.usize(..8).min(2)]);
    let spec = any_body(rng, radius, at).material(rng.f32() * f32::from(rng.bool()), 0.5).with(|spec| {
        (spec.kind, spec.sensor, spec.report_contacts) = (kind, rng.usize(..10) == 0, rng.bool());
        spec.state.velocity = if kind == Kind::Dynamic { velocity } else { Vec2::ZERO };
    });
    let [a, b] = [(); 2].map(|()| rng.usize(..bodies.len().max(1)));
    match rng.usize(..8) {
        _ if bodies.len() < 8 => bodies.push(engine.add_body(spec)),
        0 | 1 => bodies.push(engine.add_body(spec)),
        2 | 3 => engine.remove_body(bodies.swap_remove(a)),
        4 => engine.replace(bodies[a], spec),
        5 => engine.set_state(bodies[a], spec.state),
        _ => {
            let anchors = [a, b].map(|body| engine.pose(bodies[body]).position);
            let (anchor, length) = (anchors[1], anchors[0].distance(anchors[1]).max(0.1));
            let kinds = [
                JointKind::Hinge {
                    anchor,
                    limits: Some([-1.0, 1.0]),
                    motor: Some(Motor { speed: 2.0, strength: 0.1 }),
                },
                JointKind::Weld { anchor },
                JointKind::Rope { anchors, length },
                JointKind::Spring {
                    anchors,
                    length,
                    spring: Spring { stiffness: Stiffness::Hertz(4.0), damping_ratio: 0.1 },
                },
            ];
            join(engine, Some(bodies[a]), bodies[b], kinds[rng.usize(..4)]);
        }
    }
}

fn edit_and_step(engine: &mut Engine, seed: u64, ticks: usize) {
    let (rng, mut bodies) = (&mut Rng::with_seed(seed), Vec::new());
    for _ in 0..ticks {
        edit_at_random(engine, &mut bodies, rng);
        engine.step();
        engine.validate();
    }
}

#[test]
fn a_few_random_edits_keep_every_invariant() {
    edit_and_step(&mut room(3.0, 3.0), 100, 50);
    edit_and_step(&mut beside_a_crowd(1500), 101, 10);
}

#[test]
fn many_random_edits_keep_every_invariant() {
    (0..30).for_each(|seed| edit_and_step(&mut room(3.0, 3.0), seed, 200));
    (0..6).for_each(|seed| edit_and_step(&mut beside_a_crowd(1500), seed, 150));
}
