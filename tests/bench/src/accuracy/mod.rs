//! Ordinary scenes with known answers, run alike in all three engines with their default settings.

mod contacts;
mod joints;

use anyhow::Result;

use crate::{
    engines::{Bench, ENGINES, Tracks},
    scene::{Body, Scene, Shape, State, Xy},
    scores::{Scores, rounded},
};

/// Runs a scene for some ticks in the engine on trial.
type Run<'a> = &'a dyn Fn(&Scene, usize) -> Result<Tracks>;

/// Returns how far the engine is from the right answer.
type Case = fn(Run) -> Result<f32>;

/// What each case measures, and the most of it that counts as right.
const CASES: [(&str, Case, f32); 16] = [
    ("A real-size Jenga tower: height lost, %", |run| contacts::tower(run, 0), 5.0),
    ("The same beside 5,000 balls", |run| contacts::tower(run, 5000), 5.0),
    ("Twenty toy planks: height lost, %", contacts::planks, 5.0),
    ("A ball on a plank on the floor: error in its rebound, %", contacts::ball_on_plank, 20.0),
    ("A block dropped on one a fifth of its mass: cm sunk or bounced", |run| contacts::anvil(run, 5.0), 10.0),
    ("On one a hundredth of its mass", |run| contacts::anvil(run, 100.0), 5.0),
    ("A box that lands flat, off a pedestal's middle: rad/s of spin", contacts::flat_landing, 0.3),
    ("A straight combination at pool: error in speed, %", contacts::straight_shot, 10.0),
    ("A cut combination: error in angle, degrees", contacts::cut_shot, 3.0),
    ("A pinball that clears a corner by 3 mm: cm/s sideways", contacts::near_miss, 1.0),
    ("Two ragdolls that start in each other: m/s after a second", joints::ragdolls, 1.0),
    ("A wrecking ball, 100 times a link: stretch, %", joints::wrecking_ball, 5.0),
    ("A weight on a string, 1,000 times a link: stretch, %", joints::string, 2.0),
    ("A welded beam: droop, % of its length", joints::beam, 2.0),
    ("A 5 Hz spring after 10 s: swing lost, %", joints::spring, 20.0),
    ("A desk-size cradle after ten periods: swing lost, %", joints::cradle, 10.0),
];

pub fn run(bench: &Bench, scores: &mut Scores) -> Result<()> {
    scores.table(&["Error in ordinary scenes", "Ballroom", "Box2D", "rapier", "Right if"]);
    let mut right = [0; 3];
    for (name, case, tolerance) in CASES {
        let mut errors = [0.0; 3];
        for ((engine, error), right) in ENGINES.iter().zip(&mut errors).zip(&mut right) {
            *error = case(&|scene, ticks| engine(&bench.lasting(ticks), scene))?;
            *right += usize::from(*error <= tolerance);
        }
        let target = scores.judge(errors[0].into(), ..=f64::from(tolerance), &format!("≤ {tolerance}"));
        let [ours, box2d, rapier] = errors.map(|error| rounded(error.into()));
        scores.row(&[name, &ours, &box2d, &rapier, &target]);
    }
    let [ours, box2d, rapier] = right.map(|count| format!("**{count}**"));
    scores.row(&[&format!("Right, of {}", CASES.len()), &ours, &box2d, &rapier, ""]);
    Ok(())
}

fn named(name: impl ToString, shape: Shape, position: Xy) -> Body {
    Body { name: Some(name.to_string()), ..Body::new(shape, position) }
}

fn weightless(size: Xy, bodies: Vec<Body>) -> Scene {
    let mut scene = Scene::new(size, bodies);
    scene.world.gravity = [0.0; 2];
    scene
}

fn most<'a>(states: impl IntoIterator<Item = &'a State>, measure: impl Fn(&State) -> f32) -> f32 {
    states.into_iter().map(measure).fold(f32::MIN, f32::max)
}

fn percent_off(value: f32, right: f32) -> f32 {
    100.0 * (value / right - 1.0).abs()
}
