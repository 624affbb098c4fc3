//! Joints hold under heavy loads, and keep their energy.

use std::f32::consts::TAU;

use ballroom_physics::{BodyHandle, Engine, Filter, JointKind, Spring, Stiffness};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

const NO_CONTACTS: Filter = Filter { category: 1, mask: 0 };

/// Links of 1 kg from `top` to `top + span`, and at the end a weight, which is returned.
fn chain(engine: &mut Engine, top: Vec2, span: Vec2, links: usize, weight: f32, kind: usize) -> BodyHandle {
    let (step, mut last) = (span / links as f32, None);
    for link in 0..links + usize::from(kind == 0) {
        let (start, end) = (top + step * link as f32, top + step * (link + 1) as f32);
        let (anchors, length) = ([start, end], step.length());
        let (spec, joint) = match kind {
            0 if link == links => {
                (ball(length, start.x, start.y), JointKind::Hinge { anchor: start, limits: None, motor: None })
            }
            0 => {
                let bar =
                    block(length, length / 5.0, start.midpoint(end).x, start.midpoint(end).y).turned(step.to_angle());
                (bar, JointKind::Hinge { anchor: start, limits: None, motor: None })
            }
            1 => (ball(length * 0.3, end.x, end.y), JointKind::Rod { anchors, length }),
            _ => (ball(length * 0.3, end.x, end.y), JointKind::Rope { anchors, length }),
        };
        let mass = if link + 1 == links + usize::from(kind == 0) { weight } else { 1.0 };
        let body = engine.add_body(spec.weighing(mass).with(|spec| spec.filter = NO_CONTACTS));
        join(engine, last, body, joint);
        last = Some(body);
    }
    last.unwrap()
}

#[test]
fn a_chain_under_a_heavy_weight_swings_without_stretching() {
    for_seeds(30, |rng| {
        let (length, links, weight) = (log_between(rng, 0.5, 50.0), rng.usize(3..=25), log_between(rng, 5.0, 1000.0));
        let (angle, kind, top) = (between(rng, 0.0, 1.5), rng.usize(..3), Vec2::splat(2.0 * length));
        let mut engine = room(4.0 * length, 4.0 * length);
        let end = chain(&mut engine, top, Vec2::from_angle(angle).rotate(Vec2::NEG_Y) * length, links, weight, kind);
        let longest = highest(&record(&mut engine, 8.0, |engine| engine.pose(end).position.distance(top))) / length;
        (
            longest < 1.025,
            format!("{links} links of kind {kind}, {length} m, {weight}:1, from {angle}: {longest} as long"),
        )
    });
}

#[test]
fn a_string_holds_beside_a_crowd_and_when_its_weight_is_thrown() {
    let (mut engine, top) = (beside_a_crowd(5000), vec2(3.0, 8.0));
    let end = chain(&mut engine, top, vec2(0.0, -2.0), 20, 1000.0, 1);
    assert!(highest(&record(&mut engine, 2.0, |engine| engine.pose(end).position.distance(top))) < 2.03);
    engine.set_velocity(end, vec2(1.0, 5.0), 0.0);
    let longest = highest(&record(&mut engine, 3.0, |engine| engine.pose(end).position.distance(top)));
    assert!(longest < 2.1, "{longest}");
}

#[test]
fn a_welded_beam_does_not_droop() {
    for_seeds(20, |rng| {
        let (length, count, tip) = (log_between(rng, 0.1, 10.0), rng.usize(2..=10), log_between(rng, 1.0, 1000.0));
        let (mut engine, mut last, y) = (room(20.0 * length, 20.0 * length), None, 15.0 * length);
        for k in 0..count {
            let spec = block(length, length / 5.0, length * (2.5 + k as f32), y);
            let plank = engine.add_body(spec.weighing(if k + 1 == count { tip } else { 1.0 }));
            join(&mut engine, last, plank, JointKind::Weld { anchor: vec2(length * (2.0 + k as f32), y) });
            last = Some(plank);
        }
        let droop = (y - lowest(&record(&mut engine, 5.0, |engine| engine.pose(last.unwrap()).position.y)))
            / (length * count as f32);
        (droop < 0.02, format!("{count} planks of {length} m, the last {tip}:1, droop by {droop} of their length"))
    });
}

#[test]
fn a_spring_with_no_damping_rings_on_at_its_frequency() {
    for_seeds(20, |rng| {
        let (hertz, mass, size) =
            (log_between(rng, 0.5, 25.0), log_between(rng, 0.001, 1000.0), log_between(rng, 0.05, 20.0));
        let mut engine = weightless(10.0 * size, 10.0 * size);
        let anchors = [vec2(1.0, 5.0) * size, vec2(3.1, 5.0) * size];
        let body = engine.add_body(ball(0.1 * size, anchors[1].x, anchors[1].y).weighing(mass));
        let spring = Spring { stiffness: Stiffness::Hertz(hertz), damping_ratio: 0.0 };
        to_ground(&mut engine, body, JointKind::Spring { anchors, length: 2.0 * size, spring });
        let stretches = record(&mut engine, 20.0, |engine| engine.pose(body).position.x / size - 3.0);
        let speed = engine.state(body).velocity.x / size;
        let (swing, rate) = (stretches[1199].hypot(speed / (TAU * hertz)) / 0.1, 1.0 / period(&stretches) / hertz);
        (
            (swing - 1.0).abs() < 0.1 && (rate - 1.0).abs() < 0.01,
            format!("{hertz} Hz has {swing} of the swing, {rate} of the rate"),
        )
    });
}

#[test]
fn a_pendulum_of_any_length_keeps_a_wide_swing() {
    for_seeds(24, |rng| {
        let (length, angle) = (log_between(rng, 0.05, 30.0), between(rng, 0.3, 2.8));
        let (mut engine, top) = (room(4.0 * length, 4.0 * length), Vec2::splat(2.0 * length));
        let start = top + Vec2::from_angle(angle).rotate(Vec2::NEG_Y) * length;
        let bob = engine.add_body(ball(length / 12.0, start.x, start.y));
        let kinds = [
            JointKind::Rod { anchors: [top, start], length },
            JointKind::Hinge { anchor: top, limits: None, motor: None },
        ];
        let kind = rng.usize(..2);
        to_ground(&mut engine, bob, kinds[kind]);
        let swing = TAU * (length / G).sqrt();
        run(&mut engine, 20.0 * swing);
        let kept = (highest(&record(&mut engine, 3.0 * swing, |engine| engine.pose(bob).position.y)) - length)
            / (start.y - length);
        ((kept - 1.0).abs() < 0.03, format!("kind {kind}, {length} m from {angle} keeps {kept} of its energy"))
    });
}

/// Five balls `gap` radii apart, of which the first is drawn back. Returns each with the top of its rod.
fn cradle(engine: &mut Engine, length: f32, gap: f32) -> [(BodyHandle, Vec2); 5] {
    std::array::from_fn(|k| {
        let top = vec2(3.0 + k as f32 * (2.0 + gap) / 12.0, 4.0) * length;
        let start = top + Vec2::from_angle(if k == 0 { -0.6 } else { 0.0 }).rotate(Vec2::NEG_Y) * length;
        let bob = engine.add_body(ball(length / 12.0, start.x, start.y).material(1.0, 0.0));
        to_ground(engine, bob, JointKind::Rod { anchors: [top, start], length });
        (bob, top)
    })
}

#[test]
fn a_cradle_of_any_size_still_swings_after_ten_periods() {
    for_seeds(12, |rng| {
        let (length, gap) = (log_between(rng, 0.06, 6.0), if rng.bool() { 0.0 } else { 0.001 });
        let mut engine = room(8.0 * length, 8.0 * length);
        let (last, top) = cradle(&mut engine, length, gap)[4];
        let swing = TAU * (length / G).sqrt() * 1.023;
        run(&mut engine, 9.0 * swing);
        let out = highest(&record(&mut engine, swing, |engine| Vec2::NEG_Y.angle_to(engine.pose(last).position - top)));
        ((out - 0.6).abs() < 0.05, format!("{length} m with gaps of {gap} swings to {out}"))
    });
}

#[test]
fn a_cradle_gains_no_energy_however_long_it_runs() {
    for (length, gap) in [(0.12, 0.0), (1.0, 0.0), (1.0, 0.01), (7.0, 0.03)] {
        let mut engine = room(8.0 * length, 8.0 * length);
        let bobs = cradle(&mut engine, length, gap).map(|(bob, _)| bob);
        let energy = |engine: &Engine| {
            let lift = |&bob| engine.mass(bob) * G * (engine.pose(bob).position.y - 3.0 * length);
            kinetic_energy(engine, &bobs) + bobs.iter().map(lift).sum::<f32>()
        };
        let before = energy(&engine);
        run(&mut engine, 200.0 * length.sqrt());
        assert_near(energy(&engine) / before, 0.97, 0.05);
    }
}

/// Ten hinged boxes, 1.7 times `size` tall. Returns them and the hinges.
fn ragdoll(engine: &mut Engine, at: Vec2, size: f32) -> (Vec<BodyHandle>, Vec<ballroom_physics::JointHandle>) {
    let mut parts = vec![(None, 0.0, 1.2, 0.3, 0.6, 0.0), (Some(0), 0.0, 1.62, 0.2, 0.24, 1.5)];
    for x in [-0.02, 0.02] {
        let arm = parts.len();
        parts.extend([(Some(0), x, 1.3, 0.1, 0.32, 1.45), (Some(arm), x, 1.0, 0.08, 0.32, 1.15)]);
        parts.extend([(Some(0), x, 0.7, 0.14, 0.46, 0.92), (Some(arm + 2), x, 0.25, 0.1, 0.46, 0.48)]);
    }
    let (mut bodies, mut hinges) = (Vec::new(), Vec::new());
    for (parent, x, y, width, height, pivot) in parts {
        let body = engine.add_body(block(width * size, height * size, at.x + x * size, at.y + y * size));
        let kind = JointKind::Hinge { anchor: at + vec2(x, pivot) * size, limits: Some([-1.0, 1.0]), motor: None };
        hinges.extend(parent.map(|parent: usize| join(engine, Some(bodies[parent]), body, kind)));
        bodies.push(body);
    }
    (bodies, hinges)
}

#[test]
fn ragdolls_that_start_in_each_other_part_gently() {
    for_seeds(16, |rng: &mut Rng| {
        let (size, copies, apart) = (log_between(rng, 0.1, 10.0), rng.usize(1..=4), between(rng, 0.0, 0.15));
        let mut engine = weightless(100.0 * size, 100.0 * size);
        let dolls: Vec<_> =
            (0..copies).map(|k| ragdoll(&mut engine, vec2(50.0 + apart * k as f32, 50.0) * size, size)).collect();
        let speeds = |engine: &Engine| {
            dolls.iter().flat_map(|doll| &doll.0).map(|&it| engine.state(it).velocity.length()).collect::<Vec<_>>()
        };
        let fastest = highest(&record(&mut engine, 5.0, |engine| highest(&speeds(engine)))[60..]) / size;
        let gaps = dolls
            .iter()
            .flat_map(|doll| &doll.1)
            .map(|&hinge| engine.joint_anchors(hinge))
            .map(|[a, b]| a.distance(b) / size);
        let gap = gaps.fold(0.0, f32::max);
        (
            fastest < 1.0 && gap < 0.02,
            format!("{copies} of size {size}, {apart} apart: speed {fastest}, hinges open {gap}"),
        )
    });
}

#[test]
fn a_ragdoll_that_starts_in_the_floor_comes_out() {
    let mut engine = room(10.0, 10.0);
    engine.add_body(block(10.0, 2.0, 5.0, 1.0).fixed());
    let (parts, _) = ragdoll(&mut engine, vec2(5.0, 1.7), 1.0);
    run(&mut engine, 4.0);
    assert!(parts.iter().all(|&part| engine.spec(part).shape.bounds(engine.pose(part)).min.y > 1.99));
}

#[test]
fn jointed_bodies_that_are_free_to_part_do() {
    for_seeds(10, |rng| {
        let size = log_between(rng, 0.01, 1.0);
        let mut engine = room(40.0 * size, 40.0 * size);
        let bobs = [19.7, 20.3].map(|x| {
            let bob = engine.add_body(block(size, size, x * size, 10.0 * size).with(|spec| spec.gravity_scale = 0.0));
            to_ground(
                &mut engine,
                bob,
                JointKind::Slider { anchor: vec2(x, 10.0) * size, axis: Vec2::X, limits: None, motor: None },
            );
            bob
        });
        let fastest = highest(&record(&mut engine, 3.0, |engine| engine.state(bobs[1]).velocity.x)) / size;
        let overlap = deepest_overlap(&engine, &bobs) / size;
        (overlap < 0.01 && fastest < 1.0, format!("{size} m: {overlap} is left, and they reached {fastest}"))
    });
}
