//! The index against brute force, while bodies move, sleep, come and go.

use std::collections::BTreeSet;

use ballroom_physics::{BodyHandle, Bounds, Engine, overlap};
use fastrand::Rng;
use glam::Vec2;

use crate::support::*;

fn check(engine: &Engine, bodies: &[BodyHandle], rng: &mut Rng) -> usize {
    let near = engine.pose(bodies[rng.usize(..bodies.len())]).position + point_in(rng, -1.0, 1.0);
    let placed = || bodies.iter().map(|&body| (body, &engine.spec(body).shape, engine.pose(body)));

    let margin = rng.f32();
    let expected = placed().filter(|(_, shape, pose)| shape.nearest(pose.to_local(near)).distance <= margin);
    let found = engine.at_point(near, margin);
    assert_eq!(BTreeSet::from_iter(found.iter().map(|hit| hit.0)), expected.map(|hit| hit.0).collect());
    assert!(found.is_sorted_by_key(|hit| hit.1));

    let size = 0.2 * 50.0_f32.powf(rng.f32());
    let probe = any_body(rng, size, near);
    let expected =
        placed().filter(|(_, shape, pose)| overlap(&probe.shape, probe.state.pose(), shape, *pose).is_some());
    let overlapping =
        BTreeSet::from_iter(engine.overlapping(&probe.shape, probe.state.pose()).into_iter().map(|hit| hit.0));
    assert_eq!(overlapping, expected.map(|hit| hit.0).collect());

    let range = Bounds::new(near, near + point_in(rng, -9.0, 9.0));
    let expected =
        placed().filter(|(_, shape, pose)| shape.piece_count() == 1 && shape.bounds(*pose).intersects(range));
    let found = engine.in_bounds(range).into_iter().filter(|&body| engine.spec(body).shape.piece_count() == 1);
    assert_eq!(BTreeSet::from_iter(found), expected.map(|hit| hit.0).collect());

    // With only one body wanted, a ray cannot stop early; the nearest of those hits is the first.
    let end = near + point_in(rng, -30.0, 30.0);
    let in_reach = placed().filter(|(_, shape, pose)| shape.bounds(*pose).intersects(Bounds::new(near, end)));
    let each = in_reach.filter_map(|(body, ..)| engine.cast_ray(near, end, |other| other == body));
    assert_eq!(
        engine.cast_ray(near, end, |_| true).map(|hit| hit.fraction),
        each.map(|hit| hit.fraction).reduce(f32::min)
    );
    overlapping.len()
}

#[test]
fn every_query_agrees_with_brute_force() {
    for (seed, size) in [(1, 30.0), (2, 3000.0)] {
        let (mut engine, rng) = (room(size, size), &mut Rng::with_seed(seed));
        let add = |engine: &mut Engine, rng: &mut Rng| {
            let corner = if rng.usize(..4) == 0 { Vec2::splat(size - 30.0) } else { Vec2::ZERO };
            let (radius, at, velocity) =
                (0.1 * 12.0_f32.powf(rng.f32()), corner + point_in(rng, 1.5, 28.5), point_in(rng, -15.0, 15.0));
            let spec = any_body(rng, radius, at).moving(velocity.x, velocity.y);
            engine.add_body(if rng.usize(..8) == 0 { spec.fixed() } else { spec })
        };
        let mut bodies: Vec<_> = (0..250).map(|_| add(&mut engine, rng)).collect();
        let mut hits = 0;
        for step in 0..400 {
            if step % 7 == 0 {
                engine.remove_body(bodies.swap_remove(rng.usize(..bodies.len())));
                bodies.push(add(&mut engine, rng));
                let (moved, at) = (bodies[rng.usize(..bodies.len())], point_in(rng, 2.0, 28.0));
                engine.set_state(moved, ball(1.0, at.x, at.y).state);
            }
            hits += check(&engine, &bodies, rng);
            engine.step();
        }
        assert!(hits > 1000);
    }
}

#[test]
fn the_cells_hold_every_body_once() {
    let (mut engine, rng) = (weightless(30.0, 30.0), &mut Rng::with_seed(4));
    let spots = lattice(rng, 400, 20, 1.5);
    spots.iter().for_each(|at| _ = engine.add_body(ball(0.02 * 30.0_f32.powf(rng.f32()), at.x, at.y)));
    engine.step();
    let cells = engine.cells();
    assert_eq!(cells.iter().map(|cell| cell.count).sum::<usize>(), 400);
    assert!(spots.iter().all(|&at| cells.iter().any(|cell| cell.bounds.grown(1e-4).contains(at))));
}
