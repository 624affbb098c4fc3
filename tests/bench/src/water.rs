//! A breaking dam, beside LiquidFun.

use serde_json::json;

use crate::{
    engines::{Bench, LiquidFun, Outcome},
    scores::{Scores, rounded},
};

const SPACING: f32 = 0.1;
const GRAVITY: f64 = 9.81;
/// With its own advice, 3, LiquidFun squashes this water by a quarter.
const PEER_ITERATIONS: f32 = 8.0;

/// A column of water over half of a tank's floor.
struct Dam {
    columns: f32,
    /// Of the pool that it becomes, in particles.
    depth: f32,
    /// The seed's gap between the column and the wall.
    left: f32,
}

impl Dam {
    fn new(particles: f32, depth: f32, bench: &Bench) -> Self {
        let left = fastrand::Rng::with_seed(bench.seed).f32() * SPACING / 2.0;
        Self { columns: (particles / (2.0 * depth)).round(), depth, left }
    }

    fn tank(&self) -> [f32; 2] {
        [2.0 * self.columns * SPACING, 3.0 * self.depth * SPACING + 3.0]
    }

    /// Ballroom on one thread and LiquidFun, back to back.
    fn run(&self, bench: &Bench, peer: &LiquidFun) -> anyhow::Result<[Outcome; 2]> {
        let (&Self { columns, depth, left }, [width, height]) = (self, self.tank());
        let size = [columns * SPACING, 2.0 * depth * SPACING];
        let liquid = json!({"position": [left + size[0] / 2.0, size[1] / 2.0], "size": size, "spacing": SPACING});
        let ours = bench.ballroom(&json!({"world": {"size": self.tank(), "sleep": false}, "liquids": [liquid]}), 1)?;
        Ok([ours, peer.run([width, height, left, columns, 2.0 * depth, SPACING, PEER_ITERATIONS, bench.ticks as f32])?])
    }

    /// The height of the centre of mass, over that of a flat pool. At rest, that is the share of its volume kept.
    fn height(&self, outcome: &Outcome) -> f64 {
        mean(&outcome.liquids[0].positions, |[_, y]| y) / self.flat_height()
    }

    fn flat_height(&self) -> f64 {
        f64::from(self.depth * SPACING / 2.0)
    }

    /// The share that is left of the energy that the column had over a flat pool.
    fn energy(&self, outcome: &Outcome) -> f64 {
        self.height(outcome) - 1.0 + squared_speed(outcome) / (2.0 * GRAVITY * self.flat_height())
    }

    fn escaped(&self, outcome: &Outcome) -> f64 {
        let is_inside = |at: &&[f32; 2]| at.iter().zip(self.tank()).all(|(value, most)| (0.0..=most).contains(value));
        f64::from(2.0 * self.columns * self.depth)
            - outcome.liquids[0].positions.iter().filter(is_inside).count() as f64
    }
}

fn mean(vectors: &[[f32; 2]], measure: impl Fn([f64; 2]) -> f64) -> f64 {
    vectors.iter().map(|vector| measure(vector.map(f64::from))).sum::<f64>() / vectors.len() as f64
}

fn squared_speed(outcome: &Outcome) -> f64 {
    mean(&outcome.liquids[0].velocities, |[x, y]| x * x + y * y)
}

pub fn run(bench: &Bench, scores: &mut Scores) -> anyhow::Result<()> {
    let peer = LiquidFun::build()?;
    scores.table(&["A breaking dam, ms a step on one thread", "Ballroom", "LiquidFun", "Times as fast", "Target"]);
    for (name, particles) in [("20,000 particles", 20_000.0), ("50,000 particles", 50_000.0)] {
        let [ours, theirs] = Dam::new(particles, 30.0, bench).run(bench, &peer)?.map(|outcome| outcome.step_ms.mean);
        let target = scores.judge(theirs / ours, 5.0.., "≥ 5");
        scores.row(&[name, &rounded(ours), &rounded(theirs), &rounded(theirs / ours), &target]);
    }

    scores.table(&["A dam of 3,000 particles", "Ballroom", "LiquidFun", "Target"]);
    for depth in [30.0, 60.0] {
        let dam = Dam::new(3_000.0, depth, bench);
        let (early, late) = (dam.run(&bench.lasting(180), &peer)?, dam.run(&bench.lasting(2_700), &peer)?);
        let mut row = |name: &str, [ours, theirs]: [f64; 2], wanted, target: &str| {
            let target = scores.judge(ours, wanted, target);
            scores.row(&[&format!("{depth} deep: {name}"), &rounded(ours), &rounded(theirs), &target]);
        };
        row("energy left after 3 s", early.each_ref().map(|it| dam.energy(it)), 0.6..=1.0, "≥ 0.6");
        row("volume after 45 s", late.each_ref().map(|it| dam.height(it)), 0.98..=1.02, "1 ± 2%");
        row("rms speed then, m/s", late.each_ref().map(|it| squared_speed(it).sqrt()), 0.0..=0.01, "≤ 0.01");
        row("particles that escaped", late.each_ref().map(|it| dam.escaped(it)), 0.0..=0.0, "0");
    }
    Ok(())
}
