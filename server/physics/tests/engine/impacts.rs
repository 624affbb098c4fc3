//! Impacts on supported bodies and at several points.

use ballroom_physics::{BodySpec, Engine, JointKind, Pose, Shape};
use fastrand::Rng;
use glam::vec2;

use crate::support::*;

/// Drops a ball of radius `size` and 1 kg from 16 radii onto `top`, and returns its rebound over the right one.
fn rebound_share(engine: &mut Engine, x: f32, top: f32, size: f32, restitution: f32) -> f32 {
    let (drop, start) = (16.0 * size, top + 17.0 * size);
    let body = engine.add_body(ball(size, x, start).weighing(1.0).material(restitution, 0.5));
    let fall = (2.0 * drop / G).sqrt();
    run(engine, fall * 1.2);
    let heights = record(engine, fall * 1.5, |engine| {
        engine.pose(body).position.y + engine.state(body).velocity.y.max(0.0).powi(2) / (2.0 * G)
    });
    (highest(&heights) - top - size) / (restitution * restitution * drop)
}

#[test]
fn a_ball_bounces_off_planks_on_the_floor_as_off_the_floor() {
    for_seeds(30, |rng| {
        let (size, mass, layers) =
            (log_between(rng, 0.01, 10.0), log_between(rng, 0.003, 30.0), log_between(rng, 1.0, 20.0) as usize);
        let (mut engine, restitution) = (room(40.0 * size, 40.0 * size), between(rng, 0.5, 1.0));
        for k in 0..layers {
            engine.add_body(block(5.0 * size, 0.5 * size, 20.0 * size, 0.5 * size * (k as f32 + 0.5)).weighing(mass));
        }
        let share =
            rebound_share(&mut engine, size * between(rng, 19.0, 21.0), 0.5 * size * layers as f32, size, restitution);
        (
            (share - 1.0).abs() < 0.1,
            format!("radius {size} on {layers} of {mass} kg, e {restitution}: {share} of the rebound"),
        )
    });
}

#[test]
fn a_ball_bounces_off_a_sleeping_plank_a_jointed_one_and_one_beside_a_crowd() {
    let plank = || block(0.6, 0.05, 2.0, 0.025).weighing(0.3);
    let (mut asleep, mut jointed, mut crowded) = (room(4.0, 4.0), room(4.0, 4.0), beside_a_crowd(5000));
    for engine in [&mut asleep, &mut crowded] {
        engine.add_body(plank());
        run(engine, 2.0);
        assert_near(rebound_share(engine, 2.0, 0.05, 0.12, 0.8), 1.0, 0.05);
    }
    let shelf = jointed.add_body(plank().with(|spec| spec.state.position.y = 1.0));
    to_ground(&mut jointed, shelf, JointKind::Weld { anchor: vec2(1.7, 1.0) });
    assert_near(rebound_share(&mut jointed, 2.1, 1.025, 0.12, 0.8), 1.0, 0.05);
}

#[test]
fn a_heavy_block_with_no_restitution_stops_dead_on_light_ones() {
    for_seeds(30, |rng: &mut Rng| {
        let (size, ratio, crates) = (log_between(rng, 0.02, 20.0), log_between(rng, 1.0, 1000.0), rng.usize(1..=3));
        let (mut engine, drop) = (room(20.0 * size, 20.0 * size), between(rng, 1.0, 8.0) * size);
        (0..crates)
            .for_each(|k| _ = engine.add_body(block(size, size, 10.0 * size, size * (k as f32 + 0.5)).weighing(1.0)));
        let rest = size * (crates as f32 + 0.5);
        let anvil = engine.add_body(block(size, size, size * between(rng, 9.9, 10.1), rest + drop).weighing(ratio));
        let fall = (2.0 * drop / G).sqrt();
        let heights = record(&mut engine, 1.0 + 3.0 * fall, |engine| (engine.pose(anvil).position.y - rest) / size);
        let (sunk, hop) = (-lowest(&heights), highest(&heights[(fall * 60.0) as usize + 1..]));
        (sunk < 0.08 && hop < 0.03, format!("{ratio}:1 on {crates} of {size} m, from {drop}: sinks {sunk}, hops {hop}"))
    });
}

#[test]
fn a_heavy_block_stops_dead_whenever_in_the_substep_it_lands() {
    for drop in (0..200).map(|k| 0.5 + k as f32 * 0.0001) {
        let mut engine = room(8.0, 8.0);
        engine.add_body(block(0.5, 0.5, 4.0, 0.25).weighing(1.0));
        let anvil = engine.add_body(block(0.5, 0.5, 4.02, 0.75 + drop).weighing(15.0));
        let speeds = record(&mut engine, 0.5, |engine| engine.state(anvil).velocity.y);
        assert!(highest(&speeds) < 0.3, "from {drop} it rises at {}", highest(&speeds));
    }
}

#[test]
fn a_flat_landing_on_two_points_rises_flat() {
    for_seeds(30, |rng| {
        let (size, restitution, aside) =
            (log_between(rng, 0.02, 20.0), between(rng, 0.5, 1.0), between(rng, -0.25, 0.25));
        let (mut engine, kind) = (room(10.0 * size, 10.0 * size), rng.usize(..3));
        let pillars: &[(f32, f32)] =
            if kind == 1 { &[(4.7, 0.1), (5.3, 0.1)] } else { &[(5.0, if kind == 0 { 0.75 } else { 3.0 })] };
        pillars
            .iter()
            .for_each(|(x, width)| _ = engine.add_body(block(width * size, size, x * size, size / 2.0).fixed()));
        let bar = |width: f32, height: f32, x: f32, y: f32| {
            (Shape::rectangle(width * size, height * size).unwrap(), Pose::new(vec2(x, y) * size, 0.0))
        };
        let parts = if kind == 2 {
            vec![bar(1.2, 0.2, aside, 0.4), bar(0.1, 0.8, -0.4, -0.1), bar(0.1, 0.8, 0.4, -0.1)]
        } else {
            vec![bar(1.0, 1.0, 0.0, 0.0)]
        };
        let spec = BodySpec::new(Shape::compound(parts).unwrap(), vec2(5.0 + aside * 0.8, 4.5) * size);
        let body = engine.add_body(spec.material(restitution, 0.5));
        let fall = (6.0 * size / G).sqrt();
        run(&mut engine, fall * (1.0 + restitution));
        let (state, right) = (engine.state(body), 3.0 * restitution * restitution);
        let share = (state.position.y / size - 1.5) / right;
        (
            (share - 1.0).abs() < 0.04 && state.angle.abs() < 0.03,
            format!("kind {kind}, {size} m, {aside} aside: rises {share}, turns {}", state.angle),
        )
    });
}

#[test]
fn impacts_in_a_heap_of_elastic_bodies_never_add_energy() {
    for_seeds(8, |rng| {
        let mut engine = room(4.0, 30.0);
        let add = |at| {
            let radius = between(rng, 0.1, 0.3);
            engine.add_body(
                any_body(rng, radius, at).weighing(log_between(rng, 0.1, 10.0)).material(between(rng, 0.0, 1.0), 0.4),
            )
        };
        let bodies: Vec<_> = lattice(&mut Rng::with_seed(1), 40, 5, 0.8).into_iter().map(add).collect();
        let energy = |engine: &Engine| {
            let height = |body| engine.pose(body).to_world(engine.spec(body).shape.centroid()).y;
            kinetic_energy(engine, &bodies)
                + bodies.iter().map(|&body| engine.mass(body) * G * height(body)).sum::<f32>()
        };
        let energies = record(&mut engine, 6.0, energy);
        let rise = highest(&energies.windows(2).map(|pair| pair[1] - pair[0]).collect::<Vec<_>>()) / energies[0];
        (rise < 0.01, format!("one tick adds {rise} of the energy"))
    });
}

#[test]
fn an_overlap_parts_without_keeping_speed() {
    for_seeds(20, |rng| {
        let (size, count) = (log_between(rng, 0.005, 20.0), rng.usize(2..=6));
        let mut engine = room(40.0 * size, 40.0 * size);
        let boxes: Vec<_> = (0..count)
            .map(|k| engine.add_body(block(2.0 * size, size, 20.0 * size, size * (0.3 + 0.7 * k as f32))))
            .collect();
        let tops =
            record(&mut engine, 8.0, |engine| engine.pose(boxes[count - 1]).position.y / size + 0.5 - count as f32);
        let (hop, end) = (highest(&tops), tops[tops.len() - 1]);
        (hop < 0.2 && end.abs() < 0.05, format!("{count} of {size} m rise {hop} too far, and end {end} off"))
    });
}
