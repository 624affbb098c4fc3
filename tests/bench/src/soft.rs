//! Cloth beside rapier's nearest equivalent, and dots.

use rapier2d::prelude::*;
use serde_json::json;

use crate::{
    engines::{Bench, TICK},
    scores::{Scores, rounded},
};

/// Knots along each side of the sheet, and metres between them.
const KNOTS: usize = 100;
const SPACING: f32 = 0.1;
/// The top-left corner, high enough that no sheet reaches the floor.
const CORNER: [f32; 2] = [15.0, 99.0];
/// Per second. It lets both sheets come to rest, where their stretch is measured.
const DAMPING: f32 = 1.0;

/// A quarter of a tick.
const BUDGET_MS: f64 = 250.0 * TICK as f64;

pub fn run(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    for (name, pins) in [("its top edge", (0..KNOTS).collect()), ("two corners", vec![0, KNOTS - 1])] {
        let runs = [
            ballroom_cloth(bench, &pins)?,
            rapier_cloth(bench, &pins, IntegrationParameters::default().num_solver_iterations),
            rapier_cloth(bench, &pins, 24),
        ];
        let title = format!("A 100×100 cloth hung by {name}");
        scores.table(&[&title, "Ballroom", "rapier", "rapier, 24 substeps", "Target"]);
        let mut row = |name: &str, figures: [f64; 3], most: f64, target: &str| {
            let ([ours, rapier, finer], target) = (figures.map(rounded), scores.judge(figures[0], ..=most, target));
            scores.row(&[name, &ours, &rapier, &finer, &target]);
        };
        let times = runs.each_ref().map(|(time, _)| *time);
        let target = format!("≤ {}, and half of rapier's", rounded(BUDGET_MS));
        row("milliseconds a step", times, BUDGET_MS.min(times[1] / 2.0), &target);
        for (index, name) in ["mean stretch, %", "worst stretch, %"].into_iter().enumerate() {
            let stretches = runs.each_ref().map(|(_, knots)| f64::from(stretch(knots)[index]));
            row(name, stretches, stretches[1], "≤ rapier's");
        }
    }

    scores.heading("50,000 dots, milliseconds a step");
    for (name, balls) in [("under fireworks", 0), ("with 20 balls among them too", 20)] {
        let ball = json!({"shape": {"circle": 0.6}, "position": [16, 9], "restitution": 1, "friction": 0});
        let scene = json!({
            "world": {"size": [32, 18], "gravity": [0, 0]},
            "fireworks": {"auto": 0.3},
            "fills": [{"count": balls, "size": [30, 16], "body": ball, "speed": [4, 10]}],
            "dots": [{"rows": vec!["#".repeat(250); 200], "position": [16, 9], "size": [30, 16]}],
        });
        scores.at_most(name, bench.ballroom(&scene, 1)?.step_ms.mean, BUDGET_MS);
    }
    Ok(())
}

/// The two knots of each thread.
fn threads() -> impl Iterator<Item = [usize; 2]> {
    let across = (0..KNOTS * KNOTS).filter(|knot| knot % KNOTS < KNOTS - 1).map(|knot| [knot, knot + 1]);
    across.chain((0..KNOTS * (KNOTS - 1)).map(|knot| [knot, knot + KNOTS]))
}

/// The mean and the worst that a thread is too long, in percent.
fn stretch(knots: &[[f32; 3]]) -> [f32; 2] {
    let length = |[a, b]: [usize; 2]| (0..3).map(|axis| (knots[a][axis] - knots[b][axis]).powi(2)).sum::<f32>().sqrt();
    let stretches: Vec<f32> = threads().map(|thread| 100.0 * (length(thread) / SPACING - 1.0).max(0.0)).collect();
    [stretches.iter().sum::<f32>() / stretches.len() as f32, stretches.into_iter().fold(0.0, f32::max)]
}

fn ballroom_cloth(bench: &Bench, pins: &[usize]) -> anyhow::Result<(f64, Vec<[f32; 3]>)> {
    let side = (KNOTS - 1) as f32 * SPACING;
    let pins: Vec<_> = pins.iter().map(|column| json!({"knot": [column, 0]})).collect();
    let cloth =
        json!({"position": CORNER, "size": [side, side], "knots": [KNOTS, KNOTS], "pins": pins, "damping": DAMPING});
    let outcome = bench.ballroom(&json!({"world": {"size": [40, 100]}, "cloths": [cloth]}), 1)?;
    let (seen, depths) = outcome.points[0].split_at(KNOTS * KNOTS);
    Ok((outcome.step_ms.mean, seen.iter().zip(depths).map(|(&[x, y], &[z, _])| [x, y, z]).collect()))
}

/// Point masses with no colliders, tied by stiff springs. Rope joints cost as much, and stretch far more.
fn rapier_cloth(bench: &Bench, pins: &[usize], substeps: usize) -> (f64, Vec<[f32; 3]>) {
    let mut world = PhysicsWorld::new();
    (world.gravity, world.integration_parameters.dt) = ([0.0, -9.81].into(), TICK);
    world.integration_parameters.num_solver_iterations = substeps;
    let knot = |knot: usize| {
        let at = [CORNER[0] + (knot % KNOTS) as f32 * SPACING, CORNER[1] - (knot / KNOTS) as f32 * SPACING];
        let start = if pins.contains(&knot) { RigidBodyBuilder::fixed() } else { RigidBodyBuilder::dynamic() };
        let body = start.translation(at.into()).additional_mass(0.01).lock_rotations().linear_damping(DAMPING);
        world.bodies.insert(body.can_sleep(false))
    };
    let knots: Vec<_> = (0..KNOTS * KNOTS).map(knot).collect();
    for [a, b] in threads() {
        world.insert_impulse_joint(knots[a], knots[b], SpringJointBuilder::new(SPACING, 1e6, 10.0));
    }
    let times = bench.time(|| world.step());
    (times.mean, knots.into_iter().map(|knot| world.bodies[knot].translation()).map(|at| [at.x, at.y, 0.0]).collect())
}
