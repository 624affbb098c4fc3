use ballroom_physics::{BodyHandle, BodySpec, Bounds, Engine, JointKind, Kind, Walls};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

fn are_all_inside(engine: &Engine, bodies: &[BodyHandle], size: f32) -> bool {
    bodies.iter().all(|&body| Bounds::new(Vec2::ZERO, Vec2::splat(size)).contains(engine.pose(body).position))
}

fn heap(spec: BodySpec, count: usize, seconds: f32) -> (Engine, Vec<BodyHandle>) {
    let mut engine = room(40.0, 40.0);
    let bodies: Vec<_> = (0..count).map(|_| engine.add_body(spec.clone())).collect();
    for _ in 0..(seconds * 60.0) as usize {
        engine.step();
        assert!(engine.stats().contacts < 64 * count, "the work is not bounded");
    }
    assert!(are_all_inside(&engine, &bodies, 40.0));
    (engine, bodies)
}

#[test]
fn forty_balls_on_one_spot_part_within_two_seconds_the_same_way_every_time() {
    // The first three are still in the air at the end, and the last lies on the floor throughout.
    for (restitution, height) in [(0.0, 30.0), (0.8, 30.0), (1.0, 30.0), (0.3, 0.3)] {
        let spec = ball(0.3, 20.0, height).material(restitution, 0.5);
        let (engine, balls) = heap(spec.clone(), 40, 2.0);
        assert!(deepest_overlap(&engine, &balls) < 0.03, "{restitution}: {}", deepest_overlap(&engine, &balls));
        assert_eq!(engine.hash(), heap(spec, 40, 2.0).0.hash());
    }
}

#[test]
fn a_thousand_bodies_on_one_spot_part() {
    for spec in [ball(0.2, 20.0, 10.0), block(0.4, 0.4, 20.0, 10.0)] {
        let (engine, bodies) = heap(spec, 1000, 12.0);
        assert!(deepest_overlap(&engine, &bodies) < 0.08, "{}", deepest_overlap(&engine, &bodies));
    }
}

#[test]
fn a_huge_body_keeps_every_contact_with_thousands_of_tiny_ones() {
    let (mut engine, rng) = (room(30.0, 30.0), &mut Rng::with_seed(1));
    let huge = engine.add_body(block(24.0, 1.0, 15.0, 0.5).weighing(20.0));
    let tiny: Vec<_> = lattice(rng, 2000, 200, 0.11)
        .into_iter()
        .map(|at| engine.add_body(ball(0.05, at.x + 4.0, at.y + 1.0)))
        .collect();
    run(&mut engine, 1.0);
    assert!(engine.contacts().iter().filter(|contact| contact.a == huge).count() > 190);
    assert!(deepest_overlap(&engine, &[tiny, vec![huge]].concat()) < 0.02);
}

#[test]
fn a_pile_settles_in_the_far_corner_of_a_vast_world() {
    let (mut engine, rng) = (room(10_000.0, 10_000.0), &mut Rng::with_seed(2));
    let boundary = engine
        .add_boundary(Bounds::new(vec2(9990.0, 9970.0), vec2(10_000.0, 10_000.0)), Walls::Solid { restitution: None });
    let far_off = engine.add_body(ball(0.25, 1.0, 5000.0).moving(0.01, 0.0).with(|spec| spec.gravity_scale = 0.0));
    let creeping = engine.add_body(ball(0.25, 9000.0, 10.0).moving(0.01, 0.0).with(|spec| spec.gravity_scale = 0.0));
    let add =
        |at: Vec2| engine.add_body(any_body(rng, 0.3, at + vec2(9990.0, 9970.0)).with(|spec| spec.boundary = boundary));
    let bodies: Vec<_> = lattice(&mut Rng::with_seed(3), 400, 14, 0.7).into_iter().map(add).collect();
    run(&mut engine, 10.0);
    assert!(are_all_inside(&engine, &bodies, 10_000.0));
    assert!(deepest_overlap(&engine, &bodies) < 0.08, "{}", deepest_overlap(&engine, &bodies));
    assert!(engine.stats().pairs_tested < 400 * 100);
    assert_near(engine.pose(far_off).position.x, 1.1, 0.001);
    assert_near(engine.pose(creeping).position.x, 9000.1, 0.002);
}

/// Whatever is done to a world, no contact may be lost, for then bodies would rest inside each other.
#[test]
fn random_edits_lose_no_contact() {
    for seed in 0..4 {
        let (mut engine, rng) = (room(12.0, 12.0), &mut Rng::with_seed(seed));
        let mut bodies = Vec::new();
        for _ in 0..1500 {
            let (radius, at) = (0.12 * 5.0_f32.powf(rng.f32()), point_in(rng, 1.0, 11.0));
            let (spec, chosen) = (ball(radius, at.x, at.y).material(0.3, 0.5), rng.usize(..bodies.len().max(1)));
            match rng.usize(..12) {
                0..=3 if bodies.len() < 150 => bodies.push(engine.add_body(spec)),
                _ if bodies.is_empty() => {}
                4 | 5 => engine.remove_body(bodies.swap_remove(chosen)),
                6 => engine.set_state(bodies[chosen], spec.state),
                7 => engine.replace(bodies[chosen], block(radius * 1.5, radius, at.x, at.y)),
                8 => engine.set_velocity(bodies[chosen], point_in(rng, -20.0, 20.0), 3.0),
                9 if rng.usize(..20) == 0 => run(&mut engine, 6.0),
                _ => {}
            }
            run(&mut engine, 1.0 / 60.0);
        }
        run(&mut engine, 8.0);
        assert!(are_all_inside(&engine, &bodies, 12.0));
        bodies.iter().for_each(|&body| engine.wake(body));
        engine.step();
        let contacts: Vec<_> = engine.contacts().iter().filter_map(|c| Some((c.a.min(c.b?), c.a.max(c.b?)))).collect();
        let pairs = bodies.iter().flat_map(|&a| bodies.iter().map(move |&b| (a, b))).filter(|(a, b)| a < b);
        let overlapping: Vec<_> = pairs.filter(|&(a, b)| deepest_overlap(&engine, &[a, b]) > 0.0).collect();
        assert!(overlapping.len() > 100);
        for pair in overlapping {
            assert_eq!(contacts.iter().filter(|&&contact| contact == pair).count(), 1, "seed {seed}");
        }
    }
}

#[test]
fn sparse_clusters_of_every_size_lose_no_contact() {
    let (mut engine, rng) = (weightless(5000.0, 5000.0), &mut Rng::with_seed(5));
    let mut pairs = Vec::new();
    for at in lattice(rng, 900, 30, 160.0) {
        let (radius, other, way) =
            (0.05 * 400.0_f32.powf(rng.f32()), 0.05 * 400.0_f32.powf(rng.f32()), Vec2::from_angle(rng.f32() * 6.3));
        let start = at - way * (radius + other + between(rng, 0.1, 2.0));
        engine
            .add_body(ball(other, start.x, start.y).moving(way.x * 2.0, way.y * 2.0).weighing(1.0).material(1.0, 0.0));
        pairs.push((engine.add_body(ball(radius, at.x, at.y).weighing(1.0).material(1.0, 0.0)), way));
    }
    run(&mut engine, 1.2);
    for (struck, way) in pairs {
        assert_near(engine.state(struck).velocity.dot(way), 2.0, 0.01);
    }
}

#[test]
fn many_long_parts_side_by_side_are_no_heap() {
    let mut engine = room(40.0, 62.0);
    let add = |y: f32| {
        engine.add_body(block(38.0, 0.05, 20.0, y).fixed());
        (engine.add_body(ball(0.1, 20.0, y + 0.16)), engine.add_body(block(15.0, 0.05, 10.0, y + 0.1)), y)
    };
    let shelves: Vec<_> = (1..200).map(|k| k as f32 * 0.3).map(add).collect();
    run(&mut engine, 2.0);
    for (ball, plank, y) in shelves {
        assert_near(engine.pose(ball).position.y, y + 0.125, 0.002);
        assert_near(engine.pose(plank).position.y, y + 0.05, 0.002);
    }
}

#[test]
fn sensors_piled_on_one_spot_take_turns_and_all_report_once() {
    let mut engine = weightless(10.0, 10.0);
    (0..1000).for_each(|_| _ = engine.add_body(ball(1.0, 5.0, 5.0).fixed().with(|spec| spec.sensor = true)));
    engine.add_body(ball(0.1, 5.0, 5.0).moving(0.01, 0.0));
    let events = record(&mut engine, 1.0, |engine| engine.contact_events().len() as f32);
    assert!(highest(&events) < 100.0);
    assert_eq!(events.iter().sum::<f32>(), 1000.0);
}

#[test]
fn a_heap_of_fixed_bodies_stops_costing_anything_and_is_still_solid() {
    let mut engine = room(40.0, 40.0);
    for _ in 0..2000 {
        engine.add_body(BodySpec { kind: Kind::Fixed, ..ball(1.0, 20.0, 10.0) });
    }
    (0..3).for_each(|_| engine.step());
    assert_eq!(engine.stats().pairs_tested, 0);

    let dropped = engine.add_body(ball(0.5, 20.0, 13.0));
    (0..90).for_each(|_| engine.step());
    assert!((engine.pose(dropped).position.y - 11.5).abs() < 0.02, "{:?}", engine.pose(dropped));
}

#[test]
fn marbles_on_one_spot_part_no_faster_than_large_balls_do() {
    for radius in [0.004, 0.02] {
        let mut engine = room(400.0 * radius, 400.0 * radius);
        let marbles: Vec<_> = (0..100).map(|_| engine.add_body(ball(radius, 200.0 * radius, radius))).collect();
        let top = |engine: &Engine| marbles.iter().map(|&it| engine.pose(it).position.y).fold(0.0, f32::max);
        assert!(highest(&record(&mut engine, 5.0, top)) < 30.0 * radius);
        assert!(deepest_overlap(&engine, &marbles) < 0.1 * radius);
    }
}

#[test]
fn a_heap_stays_within_the_limit_on_its_contacts_memory_tick_after_tick() {
    let peak = |limit| {
        let (mut engine, rng) = (weightless(1.0, 1.0), &mut Rng::with_seed(5));
        engine.set_crowding_limit(limit);
        for _ in 0..3_000 {
            let (at, velocity) = (point_in(rng, 0.1, 0.9), point_in(rng, -140.0, 140.0));
            engine.add_body(ball(0.001, at.x, at.y).moving(velocity.x, velocity.y).material(1.0, 0.0));
        }
        highest(&record(&mut engine, 0.2, |engine| engine.crowding_bytes() as f32 / 1e6))
    };
    // Each body keeps its ration of contacts, which takes up to 2 KB beyond the limit.
    let (unlimited, limited) = (peak(usize::MAX), peak(0));
    assert!((9.0..9.4 + 6.0).contains(&unlimited) && limited < 6.0, "{unlimited} MB, and {limited} MB");
}

#[test]
fn a_hubs_joints_count_for_the_rows_that_they_take_and_a_meshs_do_not() {
    let bytes_with = |partners: fn(usize) -> Vec<usize>| {
        let mut engine = weightless(300.0, 10.0);
        let balls: Vec<_> = (0..200).map(|index| engine.add_body(ball(0.1, 1.0 + index as f32, 5.0))).collect();
        let mut joints = Vec::new();
        for (index, &b) in balls.iter().enumerate() {
            for a in partners(index).into_iter().map(|other| balls[other]) {
                joints.push(join(&mut engine, Some(a), b, JointKind::Gear { ratio: 1.0 }));
            }
        }
        let bytes = engine.crowded_joint_bytes();
        joints.into_iter().for_each(|joint| engine.remove_joint(joint));
        assert_eq!(engine.crowded_joint_bytes(), 0);
        bytes
    };
    assert_eq!(bytes_with(|index| Vec::from_iter(index.saturating_sub(6)..index)), 0);
    assert!(bytes_with(|index| Vec::from_iter(0..index.min(1))) > 150 * 2_000);
}

#[test]
fn fast_balls_among_heaped_scenery_are_reported_as_overcrowded_and_spare_a_ball_elsewhere() {
    let (mut engine, rng) = (weightless(60.0, 20.0), &mut Rng::with_seed(2));
    for _ in 0..1_500 {
        let (at, velocity) = (point_in(rng, 9.0, 11.0), point_in(rng, -140.0, 140.0));
        engine.add_body(block(4.0, 0.002, at.x, at.y).turned(velocity.x).fixed());
        engine.add_body(ball(0.002, at.y, at.x).moving(velocity.x, velocity.y));
    }
    engine.add_body(block(0.01, 20.0, 50.0, 10.0).fixed());
    let bullet = engine.add_body(ball(0.01, 55.0, 10.0).moving(-190.0, 0.0));
    let tested = record(&mut engine, 0.05, |engine| engine.stats().pairs_tested as f32);
    assert!(engine.stats().overcrowded && engine.pose(bullet).position.x > 50.0);
    // Testing every pair of 3,000 bodies once takes 4.5 million.
    assert!(highest(&tested) < 40e6, "{tested:?}");
}
