use ballroom_physics::{BodySpec, Engine, JointKind, Kind, Kinematics, Pose, Settings, Shape};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

/// Floors whose top is at y = 1, each made of many pieces.
fn tiled_floors() -> Vec<Vec<BodySpec>> {
    let tiles = || (0..160).map(|k| block(0.5, 0.5, 0.25 + k as f32 / 2.0, 0.75).fixed());
    let compound = Shape::compound(tiles().map(|tile| (tile.shape, Pose::new(tile.state.position, 0.0)))).unwrap();
    let chain = |radius: f32| {
        let points: Vec<_> = (0..=160).map(|k| vec2(k as f32 / 2.0, 1.0 - radius)).collect();
        vec![BodySpec::new(Shape::chain(&points, false, radius).unwrap(), Vec2::ZERO).fixed()]
    };
    vec![tiles().collect(), vec![BodySpec::new(compound, Vec2::ZERO).fixed()], chain(0.0), chain(0.1)]
}

#[test]
fn nothing_catches_on_a_seam() {
    for (index, floor) in tiled_floors().into_iter().enumerate() {
        for speed in [0.3, 2.0, 11.0, 35.0] {
            for (kind, slider) in [
                ball(0.3, 2.1, 1.3),
                block(0.8, 0.6, 2.1, 1.3),
                ball(0.3, 2.1, 1.3).with(|spec| spec.material.restitution = 0.9),
            ]
            .into_iter()
            .enumerate()
            {
                // Ten times the weight presses it into the floor, as steering into a wall does.
                let mut engine =
                    Engine::new(Settings { gravity: vec2(0.0, -100.0), ..Settings::new(vec2(80.0, 10.0)) });
                floor.iter().for_each(|piece| _ = engine.add_body(piece.clone()));
                let body = engine.add_body(slider.moving(speed, 0.0).with(|spec| spec.material.friction = 0.0));
                let heights = record(&mut engine, 2.0, |engine| engine.pose(body).position.y);
                let case = format!("floor {index}, slider {kind}, {speed} m/s: {:?}", engine.state(body));
                assert!((engine.state(body).velocity.x - speed).abs() < 0.01 + speed * 0.002, "{case}");
                assert!(highest(&heights) < 1.302, "{case}");
            }
        }
    }
}

#[test]
fn a_ball_that_lands_by_a_seam_bounces_straight() {
    for floor in tiled_floors() {
        for x in (0..25).map(|k| 10.0 + k as f32 * 0.02) {
            let mut engine = room(80.0, 10.0);
            floor.iter().for_each(|piece| _ = engine.add_body(piece.clone()));
            let body = engine.add_body(ball(0.3, x, 6.0).material(0.9, 0.0));
            run(&mut engine, 1.5);
            let velocity = engine.state(body).velocity;
            assert!(velocity.x.abs() < 0.03 && velocity.y > 3.0, "at {x}: {velocity}");
        }
    }
}

#[test]
fn a_real_step_still_stops_a_box_and_a_ladder_leans_on_a_ledge() {
    let mut engine = room(20.0, 10.0);
    engine.add_body(block(10.0, 1.0, 5.0, 0.5).fixed());
    engine.add_body(block(10.0, 1.03, 15.0, 0.515).fixed());
    engine.add_body(block(1.0, 1.0, 3.5, 1.5).fixed());
    let slider = engine.add_body(block(1.0, 0.2, 8.0, 1.1).moving(1.0, 0.0).material(0.0, 0.0));
    let along = Vec2::from_angle(0.5);
    let centre = vec2(3.0, 2.0) + along.perp() * 0.05 - along * (1.0 / along.y - 1.5);
    let ladder = engine.add_body(block(3.0, 0.1, centre.x, centre.y).turned(0.5).material(0.0, 2.0));
    run(&mut engine, 4.0);
    assert!((9.3..9.505).contains(&engine.pose(slider).position.x));
    assert!(engine.pose(ladder).position.abs_diff_eq(centre, 0.01) && engine.is_asleep(ladder));
}

#[test]
fn no_shot_passes_through_a_spinning_flipper() {
    let (rng, pivot, mut struck) = (&mut Rng::with_seed(7), vec2(50.0, 50.0), 0);
    for shot in 0..1000 {
        let mut engine = weightless(100.0, 100.0);
        let spin = if rng.bool() { 30.0 } else { -30.0 };
        let blade = Shape::polygon(&[vec2(0.0, -0.05), vec2(2.0, -0.05), vec2(2.0, 0.05), vec2(0.0, 0.05)]).unwrap();
        let spec = BodySpec::new(blade, pivot)
            .turned(between(rng, -3.0, 3.0))
            .with(|spec| (spec.kind, spec.state.spin) = (Kind::Scripted, spin));
        let flipper = engine.add_body(spec);
        let start = pivot + Vec2::from_angle(between(rng, -3.0, 3.0)) * between(rng, 2.4, 3.4);
        let velocity = (pivot + point_in(rng, -1.0, 1.0) - start).normalize() * between(rng, 5.0, 60.0);
        let radius = between(rng, 0.03, 0.25);
        let spec = if shot % 3 == 0 {
            block(radius * 2.0, radius * 2.0, start.x, start.y)
        } else {
            ball(radius, start.x, start.y)
        };
        let body = engine.add_body(spec.moving(velocity.x, velocity.y).material(rng.f32(), 0.3));

        // Seen from the flipper, passing through is crossing its centre line while within its length.
        let seen = |engine: &Engine| engine.pose(flipper).to_local(engine.pose(body).position);
        for _ in 0..30 {
            let before = seen(&engine);
            engine.step();
            let after = seen(&engine);
            let is_within = |spot: Vec2| spot.x > 0.3 && spot.length() < 1.9;
            assert!(
                !(is_within(before) && is_within(after) && before.y * after.y < 0.0),
                "shot {shot}: {before} to {after}"
            );
        }
        struck += usize::from(engine.state(body).velocity != velocity);
    }
    assert!(struck > 600, "only {struck} shots met the flipper");
}

fn ring(radius: f32) -> BodySpec {
    let points: Vec<_> = (0..12).map(|k| Vec2::from_angle(k as f32 * std::f32::consts::TAU / 12.0) * radius).collect();
    BodySpec::new(Shape::chain(&points, true, 0.0).unwrap(), vec2(50.0, 50.0))
}

#[test]
fn a_violent_gas_stays_inside_a_ring_of_bare_segments() {
    for kind in [Kind::Fixed, Kind::Scripted] {
        let (mut engine, rng) = (weightless(100.0, 100.0), &mut Rng::with_seed(3));
        engine.add_body(ring(4.0).with(|spec| (spec.kind, spec.state.spin) = (kind, 3.0)));
        let add = |at: Vec2| {
            let (radius, velocity) = (between(rng, 0.05, 0.3), point_in(rng, -60.0, 60.0));
            let spec = if rng.bool() { ball(radius, at.x, at.y) } else { block(radius, radius * 1.5, at.x, at.y) };
            engine.add_body(spec.moving(velocity.x, velocity.y).material(1.0, 0.0))
        };
        let bodies: Vec<_> =
            lattice(&mut Rng::with_seed(1), 49, 7, 0.7).into_iter().map(|at| at + 47.5).map(add).collect();
        run(&mut engine, 20.0);
        let outside = bodies.iter().filter(|&&body| engine.pose(body).position.distance(vec2(50.0, 50.0)) > 4.0);
        assert_eq!(outside.count(), 0, "{kind:?}");
    }
}

#[test]
fn a_pull_cannot_force_a_body_or_what_it_crushes_through_a_thin_wall() {
    let mut engine = weightless(20.0, 20.0);
    engine.add_body(block(0.1, 20.0, 10.0, 10.0).fixed());
    let crushed = engine.add_body(block(0.2, 0.6, 9.8, 10.0).weighing(0.01));
    let held = engine.add_body(block(1.0, 1.0, 8.0, 10.0).weighing(100.0));
    let (anchor, target) = (vec2(8.0, 10.0), vec2(15.0, 10.0));
    let kind = JointKind::Pull { anchor, target, hertz: 8.0, damping_ratio: 1.0, max_force: 1e5, max_torque: 1e4 };
    let pull = to_ground(&mut engine, held, kind);
    let reach = record(&mut engine, 3.0, |engine| engine.pose(held).position.x.max(engine.pose(crushed).position.x));
    assert!(highest(&reach) < 9.95, "{}", highest(&reach));
    engine.remove_joint(pull);
    run(&mut engine, 0.2);
    assert!(engine.state(held).velocity.length() < 1.0, "{:?}", engine.state(held));
}

#[test]
fn a_scripted_platform_carries_its_load_and_a_teleported_wall_is_met() {
    let mut engine = room(40.0, 10.0);
    let platform = engine.add_body(block(4.0, 0.2, 5.0, 2.0).with(|spec| spec.kind = Kind::Scripted));
    let load = engine.add_body(block(1.0, 1.0, 5.0, 2.6));
    run(&mut engine, 2.0);
    assert!(engine.is_asleep(load));
    engine.set_velocity(platform, vec2(1.0, 0.5), 0.0);
    run(&mut engine, 2.0);
    assert!(engine.state(load).velocity.abs_diff_eq(vec2(1.0, 0.5), 0.01));

    let wall = engine.add_body(block(0.2, 10.0, 30.0, 5.0).fixed());
    engine.step();
    engine.set_state(wall, Kinematics { position: vec2(8.1, 5.0), ..Kinematics::default() });
    run(&mut engine, 1.0);
    assert_near(engine.pose(load).position.x, 7.5, 0.01);
}
