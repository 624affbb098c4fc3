//! Scenes of any size, the same on every run.

use std::f64::consts::{PI, TAU};

use serde_json::{Value, json};

/// A weightless room with one resting ball, called `ball`, at [5, 5].
pub fn one_ball() -> Value {
    json!({
        "world": { "size": [32, 18], "gravity": [0, 0] },
        "bodies": [{ "name": "ball", "shape": { "circle": 0.5 }, "position": [5, 5] }],
    })
}

/// A command that adds a small ball.
pub fn spawn(x: f32, y: f32) -> Value {
    json!({ "type": "spawn", "body": { "shape": { "circle": 0.1 }, "position": [x, y] } })
}

/// Elastic, weightless balls of 0.1 to 0.35 m that cover 30% of a square and move at up to 5 m/s.
pub fn gas(count: usize) -> Value {
    let mut random = fastrand::Rng::with_seed(1);
    let side = (count as f64 * mean_area(0.1, 0.35) / 0.3).sqrt();
    let columns = (count as f64).sqrt().ceil() as usize;
    let ball = |index| {
        let (radius, speed, heading) = (0.1 + 0.25 * random.f64(), 5.0 * random.f64(), TAU * random.f64());
        json!({
            "shape": { "circle": radius },
            "position": lattice(index, columns, side / columns as f64),
            "velocity": [speed * heading.cos(), speed * heading.sin()],
            "restitution": 1,
            "friction": 0,
        })
    };
    let bodies: Vec<_> = (0..count).map(ball).collect();
    json!({ "world": { "size": [side, side], "gravity": [0, 0], "sleep": false }, "bodies": bodies })
}

/// Balls of 0.15 to 0.3 m that fall into a pile 40 deep, and never sleep.
pub fn pit(count: usize) -> Value {
    const PITCH: f64 = 0.62;
    let mut random = fastrand::Rng::with_seed(1);
    let width = count as f64 / 40.0 * (mean_area(0.15, 0.3) / 0.82).sqrt();
    let columns = (width / PITCH) as usize;
    let ball = |index| {
        json!({
            "shape": { "circle": 0.15 + 0.15 * random.f64() },
            "position": lattice(index, columns, PITCH),
            "velocity": [random.f64() - 0.5, 0],
            "restitution": 0.3,
        })
    };
    let bodies: Vec<_> = (0..count).map(ball).collect();
    let height = count.div_ceil(columns) as f64 * PITCH + 2.0;
    json!({ "world": { "size": [width, height], "sleep": false }, "bodies": bodies })
}

fn mean_area(least: f64, most: f64) -> f64 {
    PI * (least * least + least * most + most * most) / 3.0
}

fn lattice(index: usize, columns: usize, pitch: f64) -> [f64; 2] {
    [index % columns, index / columns].map(|cell| (cell as f64 + 0.5) * pitch)
}
