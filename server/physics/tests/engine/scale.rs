//! Bodies from 5 mm to 100 m stack, roll and collide alike.

use ballroom_physics::{BodyHandle, Engine, Settings};
use fastrand::Rng;
use glam::{Vec2, vec2};

use crate::support::*;

fn top_of(engine: &Engine, bodies: &[BodyHandle]) -> f32 {
    highest(&bodies.iter().map(|&body| engine.spec(body).shape.bounds(engine.pose(body)).max.y).collect::<Vec<_>>())
}

/// Layers of one long block and three short ones by turns, a little askew. Each layer is `height` high.
fn jenga(engine: &mut Engine, rng: &mut Rng, x: f32, height: f32, layers: usize) -> Vec<BodyHandle> {
    let mut blocks = Vec::new();
    for layer in 0..layers {
        let (x, y) = (x + height * between(rng, -0.033, 0.033), height * (layer as f32 + 0.5));
        let row: &[(f32, f32)] =
            if layer % 2 == 1 { &[(0.0, 5.0)] } else { &[(-1.68, 1.667), (0.0, 1.667), (1.68, 1.667)] };
        blocks.extend(row.iter().map(|(dx, width)| engine.add_body(block(width * height, height, x + dx * height, y))));
    }
    blocks
}

#[test]
fn a_jenga_tower_of_any_size_stands() {
    for_seeds(16, |rng| {
        let (height, layers) = (log_between(rng, 0.005, 20.0), rng.usize(10..=24));
        let mut engine = room(100.0 * height, 60.0 * height);
        let blocks = jenga(&mut engine, rng, 50.0 * height, height, layers);
        run(&mut engine, 10.0);
        let share = top_of(&engine, &blocks) / (height * layers as f32);
        ((share - 1.0).abs() < 0.02, format!("{layers} layers of {height} m stand {share} as high"))
    });
}

#[test]
fn thin_planks_and_tall_columns_keep_their_height() {
    for_seeds(24, |rng| {
        let (height, count) = (log_between(rng, 0.005, 100.0), rng.usize(5..=30));
        let width = height * log_between(rng, 1.0, 20.0);
        let mut engine = room(40.0 * width, 40.0 * height);
        let add =
            |k| engine.add_body(block(width, height, width * between(rng, 19.99, 20.01), height * (k as f32 + 0.5)));
        let planks: Vec<_> = (0..count).map(add).collect();
        run(&mut engine, 10.0);
        let share = top_of(&engine, &planks) / (height * count as f32);
        ((share - 1.0).abs() < 0.02, format!("{count} of {width} by {height} m stand {share} as high"))
    });
}

/// The mean depth of the overlaps between balls, over their diameter.
fn mean_overlap(engine: &Engine, balls: &[BodyHandle], radius: f32) -> f32 {
    let centres: Vec<Vec2> = balls.iter().map(|&ball| engine.pose(ball).position).collect();
    let distances =
        (0..centres.len()).flat_map(|a| (0..a).map(move |b| (a, b))).map(|(a, b)| centres[a].distance(centres[b]));
    let overlaps: Vec<f32> = distances.map(|distance| 1.0 - distance / (2.0 * radius)).filter(|&it| it > 0.0).collect();
    assert!(overlaps.len() > balls.len(), "they are no pile");
    overlaps.iter().sum::<f32>() / overlaps.len() as f32
}

fn pour(engine: &mut Engine, count: usize, columns: usize, radius: f32) -> Vec<BodyHandle> {
    let places = lattice(&mut Rng::with_seed(count as u64), count, columns, 2.4 * radius);
    places.into_iter().map(|at| engine.add_body(ball(radius, at.x, at.y + 10.0 * radius).material(0.3, 0.3))).collect()
}

#[test]
fn marbles_fill_a_jar_and_come_to_rest() {
    for (count, columns, radius) in
        [(200, 8, 0.008), (200, 14, 0.0025), (2000, 40, 0.008), (2000, 60, 0.0025), (500, 20, 0.03)]
    {
        let mut engine = room(2.4 * radius * columns as f32, 200.0 * radius);
        let marbles = pour(&mut engine, count, columns, radius);
        run(&mut engine, 8.0);
        let overlap = mean_overlap(&engine, &marbles, radius);
        assert!(overlap < 0.02, "{count} of {radius} m overlap by {overlap}");
        assert_eq!(engine.stats().awake, 0, "{count} of {radius} m");
    }
}

#[test]
fn toys_beside_a_crowd_are_right_and_the_crowd_keeps_its_long_steps() {
    let (mut engine, mut crowd) = (beside_a_crowd(5000), beside_a_crowd(5000));
    let blocks = jenga(&mut engine, &mut Rng::with_seed(1), 3.0, 0.015, 18);
    engine.add_body(block(0.1, 2.0, 0.4 + 0.05, 1.0).fixed());
    let marbles = pour(&mut engine, 400, 20, 0.008);
    run(&mut engine, 5.0);
    run(&mut crowd, 5.0);
    assert_near(top_of(&engine, &blocks), 0.27, 0.005);
    assert!(mean_overlap(&engine, &marbles, 0.008) < 0.02);
    assert!(engine.stats().work < crowd.stats().work * 2, "{:?} against {:?}", engine.stats(), crowd.stats());
}

#[test]
fn a_tower_stands_a_kilometre_from_the_origin_and_is_still_there_after_it_has_slept() {
    let mut engine = room(1100.0, 10.0);
    let blocks = jenga(&mut engine, &mut Rng::with_seed(1), 1000.0, 0.015, 18);
    engine.add_body(ball(0.5, 10.0, 5.0).material(1.0, 0.0));
    run(&mut engine, 20.0);
    assert!(engine.is_asleep(blocks[0]));
    engine.wake(blocks[0]);
    let tops = record(&mut engine, 3.0, |engine| top_of(engine, &blocks));
    assert!(lowest(&tops) > 0.265 && highest(&tops) < 0.271, "{} to {}", lowest(&tops), highest(&tops));
}

#[test]
fn a_disc_of_any_size_rolls_down_a_ramp_at_the_same_rate() {
    for_seeds(16, |rng| {
        let (radius, slope) = (log_between(rng, 0.0025, 50.0), between(rng, 0.05, 0.5));
        let gravity = vec2(slope.sin(), -slope.cos()) * G;
        let mut engine = Engine::new(Settings { gravity, ..Settings::new(vec2(20.0 + 4.0 * radius, 4.0 * radius)) });
        let disc = engine.add_body(ball(radius, 2.0 * radius, radius));
        run(&mut engine, 2.0);
        let share = engine.state(disc).velocity.x / (2.0 / 3.0 * gravity.x * 2.0);
        ((share - 1.0).abs() < 0.01, format!("radius {radius} has {share} of the speed"))
    });
}

#[test]
fn dominoes_of_any_size_all_fall() {
    for_seeds(12, |rng| {
        let height = log_between(rng, 0.03, 30.0);
        let mut engine = room(20.0 * height, 3.0 * height);
        let add = |k| {
            engine
                .add_body(block(height / 6.0, height, height * (2.0 + 0.6 * k as f32), height / 2.0).material(0.0, 0.4))
        };
        let dominoes: Vec<_> = (0..15).map(add).collect();
        let shove = engine.mass(dominoes[0]) * 0.15 * (G * height).sqrt();
        engine.apply_impulse(dominoes[0], Vec2::X * shove, vec2(2.0, 0.9) * height);
        run(&mut engine, 2.0 + 9.0 * height.sqrt());
        let top = top_of(&engine, &dominoes) / height;
        (top < 0.6, format!("dominoes of {height} m end {top} as high"))
    });
}

/// Where a stack, a ball that is dropped on it and a box that slides end up, in units of `scale`.
fn outcome(scale: f32) -> Vec<Vec2> {
    let mut engine = Engine::new(Settings { gravity: vec2(0.0, -G * scale), ..Settings::new(vec2(8.0, 4.0) * scale) });
    let plank = |k| block(0.3 * scale, 0.04 * scale, 2.0 * scale, (0.02 + 0.04 * k as f32) * scale);
    let others = [
        ball(0.05 * scale, 2.0 * scale, 1.5 * scale).material(0.6, 0.5),
        block(0.1 * scale, 0.1 * scale, 4.0 * scale, 0.05 * scale).moving(3.0 * scale, 0.0),
    ];
    let bodies: Vec<_> = (0..12).map(plank).chain(others).map(|spec| engine.add_body(spec)).collect();
    run(&mut engine, 0.7);
    bodies.iter().map(|&body| engine.pose(body).position / scale).collect()
}

#[test]
fn scaling_lengths_and_gravity_together_changes_nothing() {
    for scale in [0.1, 10.0] {
        for (scaled, plain) in outcome(scale).into_iter().zip(outcome(1.0)) {
            assert!(scaled.abs_diff_eq(plain, 0.002), "at {scale}: {scaled} against {plain}");
        }
    }
}
