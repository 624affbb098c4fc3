use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

#[test]
fn an_elastic_gas_keeps_its_energy() {
    for seed in 0..40 {
        let (mut engine, rng) = (weightless(8.0, 8.0), &mut Rng::with_seed(seed));
        let add = |at: Vec2| {
            let velocity = point_in(rng, -5.0, 5.0);
            engine.add_body(ball(between(rng, 0.1, 0.4), at.x, at.y).moving(velocity.x, velocity.y).material(1.0, 0.0))
        };
        let balls: Vec<_> = lattice(&mut Rng::with_seed(seed), 50, 8, 1.0).into_iter().map(add).collect();
        let before = kinetic_energy(&engine, &balls);
        run(&mut engine, 60.0);
        assert_near(kinetic_energy(&engine, &balls) / before, 1.0, 0.005);
    }
}

#[test]
fn equal_balls_swap_velocities_however_slowly_they_meet() {
    for speed in [0.02, 0.1, 0.2, 5.0, 60.0] {
        let mut engine = weightless(400.0, 10.0);
        let start = 0.5 + speed * 0.503;
        let left = engine.add_body(ball(0.5, 200.0 - start, 5.0).moving(speed, 0.0).material(1.0, 0.5));
        let right = engine.add_body(ball(0.5, 200.0 + start, 5.0).moving(-speed, 0.0).material(1.0, 0.5));
        run(&mut engine, 2.0);
        assert_near(engine.state(left).velocity.x, -speed, speed * 0.01);
        assert_near(engine.state(right).velocity.x, speed, speed * 0.01);
        assert_near(engine.pose(right).position.x, 200.5 + speed * 1.497, 0.002);
    }
}

#[test]
fn unequal_masses_part_as_momentum_and_restitution_say() {
    for restitution in [0.0, 0.4, 1.0] {
        let mut engine = weightless(100.0, 10.0);
        let heavy = engine.add_body(ball(0.5, 48.0, 5.0).moving(3.0, 0.0).weighing(5.0).material(restitution, 0.0));
        let light = engine.add_body(block(0.6, 0.6, 51.0, 5.0).moving(-1.0, 0.0).weighing(2.0));
        run(&mut engine, 2.0);
        let common = (5.0 * 3.0 - 2.0) / 7.0;
        assert_near(engine.state(heavy).velocity.x, common - restitution * 4.0 * 2.0 / 7.0, 0.005);
        assert_near(engine.state(light).velocity.x, common + restitution * 4.0 * 5.0 / 7.0, 0.005);
    }
}

#[test]
fn a_glancing_blow_sends_the_struck_ball_along_the_line_of_centres() {
    let mut engine = weightless(200.0, 200.0);
    engine.add_body(ball(0.5, 90.3, 100.0).moving(40.0, 0.0).material(1.0, 0.0));
    let struck = engine.add_body(ball(0.5, 100.0, 100.5).material(1.0, 0.0));
    run(&mut engine, 1.0);
    let line = Vec2::from_angle(0.5_f32.asin());
    assert!(engine.state(struck).velocity.abs_diff_eq(line * 40.0 * line.x, 0.02), "{:?}", engine.state(struck));
}

#[test]
fn a_fast_near_miss_is_a_miss() {
    for obstacle in [ball(0.5, 50.0, 5.0), block(1.0, 1.0, 50.0, 5.0)] {
        for (offset, shot) in
            (0..10).flat_map(|k| [ball(0.2, 0.0, 0.0), block(0.4, 0.4, 0.0, 0.0)].map(|shot| (k as f32 / 10.0, shot)))
        {
            let mut engine = weightless(200.0, 10.0);
            engine.add_body(obstacle.clone().fixed());
            let shot =
                engine.add_body(shot.moving(60.0, 0.0).with(|spec| spec.state.position = vec2(40.0 + offset, 5.73)));
            run(&mut engine, 0.5);
            assert_eq!(engine.state(shot).velocity, vec2(60.0, 0.0), "from {offset}");
        }
    }
}

/// The top of each flight, from the height and speed just after it starts to fall.
fn apexes(height: f32, restitution: f32, count: usize) -> Vec<f32> {
    let mut engine = room(10.0, 40.0);
    let body = engine.add_body(ball(0.25, 5.0, height + 0.25).material(restitution, 0.5));
    let (mut apexes, mut was_rising) = (Vec::new(), false);
    for _ in 0..count * 400 {
        engine.step();
        let state = engine.state(body);
        if was_rising && state.velocity.y <= 0.0 {
            apexes.push(state.position.y - 0.25 + state.velocity.y.powi(2) / (2.0 * G));
        }
        was_rising = state.velocity.y > 0.0;
    }
    assert!(apexes.len() >= count, "only {} bounces", apexes.len());
    apexes[..count].to_vec()
}

#[test]
fn an_elastic_ball_returns_to_its_height_a_hundred_times() {
    for height in [0.3, 1.0, 2.37, 5.0, 11.1, 30.0] {
        apexes(height, 1.0, 100).into_iter().for_each(|apex| assert_near(apex, height, 0.01));
    }
}

#[test]
fn each_bounce_keeps_the_square_of_the_restitution() {
    for (bounce, apex) in apexes(5.0, 0.7, 6).into_iter().enumerate() {
        assert_near(apex, 5.0 * 0.49_f32.powi(bounce as i32 + 1), 0.003);
    }
}

#[test]
fn a_box_that_lands_flat_rises_flat() {
    let mut engine = room(10.0, 10.0);
    let body = engine.add_body(block(1.0, 0.5, 5.0, 2.25).material(0.8, 0.5));
    let heights = record(&mut engine, 1.5, |engine| engine.pose(body).position.y);
    assert_near(highest(&heights[45..]), 0.25 + 2.0 * 0.64, 0.01);
    assert_near(engine.pose(body).angle, 0.0, 1e-3);
}

#[test]
fn a_dull_box_that_lands_flat_stays_where_it_fell() {
    for height in [2.0, 5.3, 8.5] {
        let mut engine = room(10.0, 10.0);
        let body = engine.add_body(block(1.0, 1.0, 5.0, height + 0.5));
        let tilts = record(&mut engine, 3.0, |engine| engine.pose(body).angle.abs());
        assert!(highest(&tilts) < 0.01, "{}", highest(&tilts));
        assert_near(engine.pose(body).position.x, 5.0, 0.005);
    }
}

#[test]
fn a_blow_passes_down_a_row_of_touching_balls() {
    let mut engine = weightless(100.0, 10.0);
    let striker = engine.add_body(ball(0.5, 40.0, 5.0).moving(3.0, 0.0).material(1.0, 0.0));
    let row: Vec<_> = (0..4).map(|k| engine.add_body(ball(0.5, 44.0 + k as f32, 5.0).material(1.0, 0.0))).collect();
    run(&mut engine, 2.0);
    assert_near(engine.state(row[3]).velocity.x, 3.0, 0.01);
    [striker, row[0], row[1], row[2]]
        .into_iter()
        .for_each(|body| assert_near(engine.state(body).velocity.x, 0.0, 0.01));
}
