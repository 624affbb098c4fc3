//! Fast bodies meet where they should, miss what they should, and are seen by sensors.

use ballroom_physics::{BodyHandle, BodySpec, ContactEvent, Engine, Kind};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

fn billiard_ball(engine: &mut Engine, radius: f32, at: Vec2, speed: f32) -> BodyHandle {
    engine
        .add_body(ball(radius, at.x, at.y).moving(speed, 0.0).material(1.0, 0.0).with(|spec| spec.gravity_scale = 0.0))
}

/// A cue ball drives one ball into another, which should leave along the line of their centres.
fn combination(engine: &mut Engine, rng: &mut Rng, near: Vec2, radius: f32, speed: f32) -> (bool, String) {
    let (line, apart) = (Vec2::from_angle(between(rng, -1.0, 1.0)), radius * log_between(rng, 0.1, 4.0));
    let lead = 2.0 * radius + speed / 60.0 * between(rng, 1.0, 2.0);
    let cue = billiard_ball(engine, radius, near - Vec2::X * lead, speed);
    billiard_ball(engine, radius, near, 0.0);
    let far = billiard_ball(engine, radius, near + Vec2::X * apart + line * 2.0 * radius, 0.0);
    run(engine, (lead + apart) / speed + 0.05);
    let (velocity, left) = (engine.state(far).velocity / speed, engine.state(cue).velocity / speed);
    let holds = velocity.abs_diff_eq(line * line.x, 0.03) && left.length() < 0.03;
    (
        holds,
        format!("radius {radius} at {speed} m/s, {apart} apart: {velocity}, not {}; the cue has {left}", line * line.x),
    )
}

#[test]
fn a_struck_ball_meets_the_next_at_the_right_angle() {
    for_seeds(300, |rng| {
        let radius = log_between(rng, 0.0025, 5.0);
        let speed = (radius * log_between(rng, 10.0, 1000.0)).min(150.0);
        combination(&mut weightless(400.0 * radius, 400.0 * radius), rng, Vec2::splat(200.0 * radius), radius, speed)
    });
}

#[test]
fn a_hard_pool_shot_is_right_beside_a_crowd() {
    let mut crowd = beside_a_crowd(3000);
    run(&mut crowd, 1.0);
    for_seeds(24, |rng| {
        let speed = between(rng, 1.0, 12.0);
        combination(&mut crowd.clone(), rng, vec2(2.0, 10.0), 0.028575, speed)
    });
}

#[test]
fn a_near_miss_of_any_size_and_speed_is_a_miss() {
    for_seeds(300, |rng| {
        let radius = log_between(rng, 0.0025, 5.0);
        let (speed, clear) = ((radius * log_between(rng, 10.0, 1000.0)).min(150.0), radius * between(rng, 0.05, 0.5));
        let (mut engine, y, kind) = (room(100.0 * radius, 200.0 * radius), 100.0 * radius, rng.usize(..4));
        let obstacle = if rng.bool() {
            block(8.0 * radius, 1.5 * radius, 46.0 * radius, y)
        } else {
            ball(2.0 * radius, 48.0 * radius, y)
        };
        engine.add_body(
            obstacle.with(|spec| (spec.kind, spec.gravity_scale) = ([Kind::Fixed, Kind::Dynamic][kind % 2], 0.0)),
        );
        let start = vec2(51.0 * radius + clear, y + radius * between(rng, 5.0, 40.0));
        let shot =
            if kind < 2 { ball(radius, start.x, start.y) } else { block(2.0 * radius, 2.0 * radius, start.x, start.y) };
        let shot = engine.add_body(shot.moving(0.0, -speed));
        while engine.pose(shot).position.y > y - 5.0 * radius && engine.state(shot).velocity.y <= -speed {
            engine.step();
        }
        let state = engine.state(shot);
        let holds = state.position.y <= y - 5.0 * radius && state.velocity.x.abs() < 1e-3 * speed;
        (holds, format!("kind {kind}, radius {radius} at {speed} m/s, {} radii clear: {state:?}", clear / radius))
    });
}

#[test]
fn a_sensor_sees_what_passes_through_it_and_nothing_else_whichever_moves() {
    for_seeds(400, |rng| {
        let size = log_between(rng, 0.005, 5.0);
        let (speed, mover) = ((size * log_between(rng, 10.0, 2000.0)).min(90.0), rng.usize(..3));
        // The two reach one size up and down, so they touch if they pass less than two apart.
        let (mut engine, offset) = (
            weightless(600.0 * size, 10.0 * size),
            if rng.bool() { between(rng, 0.0, 1.95) } else { between(rng, 2.05, 3.0) },
        );
        let mut shape = |x: f32, y: f32| {
            if rng.bool() { ball(size, x * size, y * size) } else { block(0.2 * size, 2.0 * size, x * size, y * size) }
        };
        let (sensor, solid) = (shape(290.0, 4.0), shape(300.0, 4.0 + offset));
        let moved = |spec: BodySpec, speed: f32| if speed == 0.0 { spec.fixed() } else { spec.moving(speed, 0.0) };
        let speeds = [[speed, 0.0], [0.0, -speed], [speed / 2.0, -speed / 2.0]][mover];
        engine.add_body(moved(sensor, speeds[0]).with(|spec| spec.sensor = true));
        engine.add_body(moved(solid, speeds[1]));
        let began = |engine: &Engine| {
            engine.contact_events().iter().filter(|event| matches!(event, ContactEvent::Began(_))).count() as f32
        };
        let touches: f32 = record(&mut engine, 14.0 * size / speed + 0.04, began).iter().sum();
        (
            touches == f32::from(offset < 2.0),
            format!("{touches} touches of size {size} at {speed} m/s, {offset} apart, mover {mover}"),
        )
    });
}

#[test]
fn a_gas_of_tiny_fast_balls_keeps_its_energy_and_few_contacts() {
    let (mut engine, rng) = (weightless(0.5, 0.5), &mut Rng::with_seed(1));
    let add = |at: Vec2| {
        let velocity = point_in(rng, -5.0, 5.0);
        engine.add_body(ball(0.0025, at.x, at.y).moving(velocity.x, velocity.y).material(1.0, 0.0))
    };
    let balls: Vec<_> = lattice(&mut Rng::with_seed(2), 1600, 40, 0.0125).into_iter().map(add).collect();
    let before = kinetic_energy(&engine, &balls);
    assert!(highest(&record(&mut engine, 2.0, |engine| engine.stats().contacts as f32)) < 3200.0);
    assert_near(kinetic_energy(&engine, &balls) / before, 1.0, 0.01);
}
